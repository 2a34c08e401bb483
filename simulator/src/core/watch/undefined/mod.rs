//! Follows undefined bits through the memory of a group, and reports those that reach global memory. An instruction set
//! follows them from register to register, and into addresses and branches.

mod global;
mod memory;
mod shadow;

pub(crate) use shadow::{Cause, Doubt, Provenance, Shadow};

use self::shadow::Bytes;
use super::{Culprit, Executed, Reporter};
use crate::core::FindingKind;
use crate::core::dispatch::Dispatch;
use crate::core::log::{Event, Log};
use crate::core::memory::{Area, Unwritten};

/// The shadows of one group.
pub(crate) struct Definedness<'a> {
    unwritten: &'a mut Unwritten,
    at_start: Shadow,
    private_bytes: usize,
    shared_bytes: usize,
    shared: Bytes,
    threads: Vec<Shadows>,
}

struct Shadows {
    variables: Shadow,
    /// Those of the stack calls that it is in.
    callers: Vec<Shadow>,
    private: Bytes,
}

impl<'a> Definedness<'a> {
    pub(super) fn new(at_start: Shadow, dispatch: &Dispatch<'_>, unwritten: &'a mut Unwritten) -> Self {
        let (private_bytes, shared_bytes) = (dispatch.private.len(), dispatch.shared.len());
        Self { unwritten, at_start, private_bytes, shared_bytes, shared: Bytes::undefined(0), threads: Vec::new() }
    }

    pub(super) fn start_group(&mut self, threads: usize) {
        self.shared = Bytes::undefined(self.shared_bytes);
        self.threads.clear();
        self.threads.resize_with(threads, || Shadows {
            variables: self.at_start.clone(),
            callers: Vec::new(),
            private: Bytes::undefined(self.private_bytes),
        });
    }

    /// That of the registers of the thread with this index.
    pub fn shadow(&self, thread: usize) -> &Shadow {
        &self.threads[thread].variables
    }

    pub fn shadow_mut(&mut self, thread: usize) -> &mut Shadow {
        &mut self.threads[thread].variables
    }

    /// Whether a load from there may give undefined bits.
    pub fn has_unwritten(&mut self, area: Area) -> bool {
        self.unwritten.of(area).is_some()
    }

    pub(super) fn follow(&mut self, thread: usize, log: &Log<'_>, executed: Executed, reporter: &mut Reporter<'_>) {
        let Shadows { variables, callers, private } = &mut self.threads[thread];
        for event in &log.events {
            match event {
                Event::Access(access) => {
                    let registers = &mut variables.registers;
                    match access.cells.area() {
                        Area::Shared => memory::follow(access, registers, &mut self.shared, executed),
                        Area::Private => memory::follow(access, registers, private, executed),
                        area @ Area::Buffer(_) => {
                            let (replaced, writes) = (&log.replaced[access.replaced..], self.unwritten.of(area));
                            if let Some(leak) = global::follow(access, replaced, registers, writes, executed) {
                                leak.report(access, executed.site, thread, reporter);
                            }
                        }
                    }
                }
                Event::Filled(range) => variables.registers.define(range.clone()),
                Event::Clobbered(range) => {
                    variables.registers.lose(range.clone(), Provenance::new(Cause::Leftover, executed.site))
                }
                Event::Lost(range) => variables.registers.lose(range.clone(), Provenance::UNREAD),
                Event::PredicateLost(index) => variables.predicates[*index] = Doubt::UNWRITTEN,
                Event::Called(file) => callers.push(variables.hand_over(Shadow::undefined(*file))),
                Event::Returned => _ = variables.hand_over(callers.pop().expect("a return follows a call")),
                Event::Fenced(_) | Event::Signalled { .. } | Event::Passed(_) => {}
            }
        }
    }
}

/// `message` says how the bits are used. Where making them is the fault, the finding is there.
pub(crate) fn report(
    reporter: &mut Reporter<'_>,
    culprit: Culprit,
    origin: Provenance,
    message: impl std::fmt::Display,
) {
    let faults = [(Cause::Division, FindingKind::Division), (Cause::Assumption, FindingKind::Alignment)];
    if let Some((_, kind)) = faults.into_iter().find(|&(cause, _)| origin.is(cause)) {
        return reporter.report(kind, Culprit { site: origin.site(), ..culprit }, origin.site(), |reporter| {
            (origin.explanation().to_owned(), vec![reporter.note(culprit.site, format!("as a result, {message}"))])
        });
    }
    reporter.report(FindingKind::Undefined, culprit, culprit.site, |reporter| {
        (message.to_string(), vec![reporter.note(origin.site(), origin.explanation())])
    });
}
