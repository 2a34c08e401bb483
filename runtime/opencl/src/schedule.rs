//! Queues and events. A command runs in the call that makes it ready, on the caller's thread.

use std::{
    collections::VecDeque,
    sync::{Arc, LazyLock, OnceLock},
    time::Instant,
};

use genx_environment::output::say;
use opencl_sys::*;

use crate::{
    abi::{Callback, Enqueuing, Handle, Notice},
    driver::Driver,
    error::{Result, error},
};

/// In nanoseconds.
pub fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64 + 1
}

#[derive(Clone, Copy)]
pub struct Outcome {
    /// `CL_COMPLETE`, or an error.
    pub status: cl_int,
    pub started: u64,
    pub ended: u64,
}

/// The end of a command, which outlasts the handle to its event.
#[derive(Clone, Default)]
pub struct Completion(Arc<OnceLock<Outcome>>);

impl Completion {
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.get().copied()
    }

    pub fn status(&self) -> cl_int {
        self.outcome().map_or(CL_SUBMITTED, |outcome| outcome.status)
    }

    /// Says whether it had not ended before.
    pub fn end(&self, status: cl_int, started: u64) -> bool {
        self.0.set(Outcome { status, started, ended: now() }).is_ok()
    }
}

pub struct Event {
    /// A user's event has none.
    pub queue: Option<Handle>,
    pub kind: cl_command_type,
    pub queued: u64,
    pub completion: Completion,
}

pub struct Queue {
    pub properties: cl_command_queue_properties,
    /// The last barrier, or in order the last command.
    pub fence: Option<Completion>,
    /// The commands that have yet to run.
    pub unfinished: Vec<Completion>,
}

type Work = Box<dyn FnOnce(&mut Driver) -> Result + Send>;

struct Command {
    /// It fails if one of these does.
    needs: Vec<Completion>,
    follows: Vec<Completion>,
    work: Work,
    completion: Completion,
}

#[derive(Default)]
pub struct Schedule {
    waiting: VecDeque<Command>,
    /// Each with its event, and the status that it asks for.
    pub callbacks: Vec<(Completion, Handle, cl_int, Callback)>,
    /// What the call in progress waits for before it returns.
    pub awaited: Vec<Completion>,
}

impl Schedule {
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty()
    }
}

impl Command {
    fn is_ready(&self) -> bool {
        self.needs.iter().chain(&self.follows).all(|other| other.outcome().is_some())
    }

    fn run(self, driver: &mut Driver) -> Result {
        let started = now();
        let outcome = match self.needs.iter().all(|other| other.status() == CL_COMPLETE) {
            true => (self.work)(driver),
            false => Err(error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command that it waits for has failed")),
        };
        self.completion.end(outcome.as_ref().map_or_else(|error| error.code, |()| CL_COMPLETE), started);
        outcome
    }
}

impl Driver {
    /// If the command runs at once and fails, so does the call.
    pub fn enqueue(
        &mut self,
        (queue, is_blocking): (Handle, bool),
        kind: cl_command_type,
        Enqueuing { waits, event }: Enqueuing,
        work: impl FnOnce(&mut Driver) -> Result + Send + 'static,
    ) -> Result {
        let completion_of = |event| Ok(self.objects.get::<Event>(event)?.completion.clone());
        let needs = waits.read(CL_INVALID_EVENT_WAIT_LIST)?.into_iter().map(completion_of).collect::<Result<Vec<_>>>();
        let needs = needs.map_err(|fault| error(CL_INVALID_EVENT_WAIT_LIST, fault.message))?;
        let (state, completion, queued) = (self.objects.get::<Queue>(queue)?, Completion::default(), now());
        state.unfinished.retain(|other| other.outcome().is_none());
        let follows_all = needs.is_empty() && matches!(kind, CL_COMMAND_MARKER | CL_COMMAND_BARRIER);
        let follows = if follows_all { state.unfinished.clone() } else { Vec::from_iter(state.fence.clone()) };
        if kind == CL_COMMAND_BARRIER || state.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
            state.fence = Some(completion.clone());
        }
        state.unfinished.push(completion.clone());
        let command = Command { needs, follows, work: Box::new(work), completion: completion.clone() };
        if command.is_ready() {
            command.run(self)?;
        } else {
            self.schedule.waiting.push_back(command);
            self.schedule.awaited.extend(is_blocking.then(|| completion.clone()));
        }
        event.set_with(|| self.objects.add(Event { queue: Some(queue), kind, queued, completion }, Some(queue)));
        Ok(())
    }

    /// A command can only wait for earlier ones, so one pass finds all.
    pub fn run_ready_commands(&mut self) {
        for command in std::mem::take(&mut self.schedule.waiting) {
            if !command.is_ready() {
                self.schedule.waiting.push_back(command);
            } else if let Err(fault) = command.run(self) {
                say(format_args!("genx: a command has failed: {}", fault.message));
            }
        }
        let due = self.schedule.callbacks.extract_if(.., |(completion, _, wanted, _)| completion.status() <= *wanted);
        for (completion, event, wanted, callback) in due {
            let status = Some(completion.status()).filter(|&status| status < 0).unwrap_or(wanted);
            self.notices.push(Notice::Status(callback, event, status));
        }
    }
}
