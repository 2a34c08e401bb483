//! Starts the threads of one group and takes them through their barriers.

use crate::core::actor::Actor;
use crate::core::barrier::Barriers;
use crate::core::dispatch::Dispatch;
use crate::core::error::Trap;
use crate::core::interface::{Executable, Interpreter};
use crate::core::launch::{grid, id_in};
use crate::core::log::Event;
use crate::core::memory::{Area, GlobalMemory, MemoryView, Window};
use crate::core::thread::{State, ThreadBase};
use crate::core::watch::{Watcher, whereabouts};
use crate::core::{Error, Fault, FaultKind, Site};

/// Long enough that a missing barrier shows, yet a thread that spins on another's store lets it run.
const STEPS_PER_TURN: u32 = 10_000;

/// One group of a launch. It shares nothing with others but global memory.
pub(super) struct Group<'a, E> {
    pub code: &'a E,
    pub dispatch: &'a Dispatch<'a>,
    /// Its place among the groups, with x changing fastest.
    pub number: u64,
}

impl<E: Executable> Group<'_, E> {
    fn id(&self) -> [u32; 3] {
        id_in(self.dispatch.launch.groups, self.number)
    }

    /// Runs every thread to its end, and adds to the count of each instruction.
    ///
    /// Now and then it tells `is_wanted` the number of its steps so far, and leaves off if the answer is no.
    pub fn run(
        &self,
        global: &GlobalMemory<'_>,
        counts: &mut [u64],
        mut watcher: Option<&mut Watcher<'_>>,
        mut is_wanted: impl FnMut(u64) -> bool,
    ) -> Result<(), Error> {
        let Dispatch { launch, bindings, shared, private, .. } = self.dispatch;
        let mut shared = shared.clone();
        let shared = Window::direct(Area::Shared, 0, &mut shared);
        let mut private: Vec<_> = grid(launch.threads).map(|id| (id, private.clone())).collect();
        let places: Vec<_> = (private.iter_mut().enumerate())
            .map(|(index, (id, bytes))| (*id, Window::direct(Area::Private, self.code.private_start(index), bytes)))
            .collect();
        let (group, view) = (self.id(), |private| MemoryView { global, shared: &shared, private, bindings });
        let bases = places.iter().enumerate().map(|(index, (id, private))| ThreadBase::new(view(private), *id, index));
        let mut threads: Vec<_> = bases.map(|base| self.code.start(base, group)).collect();

        watcher.iter_mut().for_each(|watcher| watcher.start_group(self.number, &mut threads));

        let (mut barriers, mut steps_left) = (Barriers::new(threads.len()), launch.step_limit);
        while is_wanted(launch.step_limit - steps_left) {
            for index in 0..threads.len() {
                let thread = &mut threads[index];
                let stepper = watcher.as_deref_mut().filter(|_| thread.base().log.is_some());
                self.take_turn(thread, &mut barriers, counts, &mut steps_left, stepper)
                    .map_err(|trap| self.fault(&threads, index, trap))?;
            }
            release(&mut threads, &mut barriers, watcher.as_deref_mut());
            if threads.iter().all(|thread| thread.base().state != State::Running) {
                self.finish(&threads)?;
                watcher.iter_mut().for_each(|watcher| watcher.end_group(self.number, &threads));
                break;
            }
            watcher.iter_mut().for_each(|watcher| watcher.progress(self.number, launch.step_limit - steps_left));
        }
        Ok(())
    }

    /// No thread can run, so each must have ended.
    fn finish<'t>(&self, threads: &[impl Interpreter<'t>]) -> Result<(), Error> {
        let Some(waiting) = threads.iter().find(|thread| thread.base().state != State::Ended) else { return Ok(()) };
        let cause = match threads.iter().find(|thread| thread.base().state == State::Ended) {
            _ if waiting.base().state == State::AtPair => {
                "the other thread of the fused pair does not reach this instruction".to_owned()
            }
            Some(ended) => format!(
                "{} ended without reaching this barrier",
                self.dispatch.launch.name_threads(&[[ended.base().index; 2]])
            ),
            None => "every thread waits, and no barrier opens".to_owned(),
        };
        Err(self.fault(threads, waiting.base().index, FaultKind::Deadlock.trap(format!("deadlock: {cause}"))))
    }

    fn take_turn<'t>(
        &self,
        thread: &mut impl Interpreter<'t>,
        barriers: &mut Barriers,
        counts: &mut [u64],
        steps_left: &mut u64,
        mut watcher: Option<&mut Watcher<'_>>,
    ) -> Result<(), Trap> {
        for _ in 0..STEPS_PER_TURN {
            if thread.base().state != State::Running {
                break;
            }
            thread.skip_to_executable();
            let limit = self.dispatch.launch.step_limit;
            let exhausted =
                || FaultKind::StepLimit.trap(format!("the group reached the step limit of {limit} instructions"));
            *steps_left = steps_left.checked_sub(1).ok_or_else(exhausted)?;
            counts[thread.site() as usize] += 1;
            match &mut watcher {
                Some(watcher) => thread.step_watched(barriers, watcher)?,
                None => thread.step(barriers)?,
            }
        }
        Ok(())
    }

    /// The fault of the thread with that `index`.
    fn fault<'t>(&self, threads: &[impl Interpreter<'t>], index: usize, Trap { kind, message, lane }: Trap) -> Error {
        let Site { instruction, line, location, owners } = self.code.site(threads[index].site());
        let launch = self.dispatch.launch;
        let some_wait = threads.iter().any(|thread| matches!(thread.base().state, State::AtBarrier(_) | State::AtPair));
        let is_held_up = matches!(kind, FaultKind::Deadlock | FaultKind::StepLimit) && some_wait;
        let notes =
            if is_held_up { whereabouts(threads.iter(), launch, &|site| self.code.site(site)) } else { Vec::new() };
        let Actor { group, thread, work_items, .. } = launch.actor(self.id(), index, lane, owners);
        Error::Fault(Box::new(Fault { kind, message, instruction, line, location, group, thread, work_items, notes }))
    }
}

/// Lets those threads go on whose pair has come, or whose barrier has opened.
fn release<'t, T: Interpreter<'t>>(threads: &mut [T], barriers: &mut Barriers, mut watcher: Option<&mut Watcher<'_>>) {
    for pair in threads.as_chunks_mut().0 {
        if pair.iter().all(|thread| thread.base().state == State::AtPair) && T::run_pair(pair, watcher.as_deref_mut()) {
            pair.iter_mut().for_each(wake);
        }
    }
    for thread in threads {
        if let State::AtBarrier(id) = thread.base().state
            && barriers.pass(id, thread.base().index)
        {
            thread.base_mut().record(Event::Passed(id));
            wake(thread);
        }
    }
}

fn wake<'t>(thread: &mut impl Interpreter<'t>) {
    thread.base_mut().state = State::Running;
    thread.resume();
}
