//! Follows undefined bits through a group, and reports those that reach global memory, an address or a branch.

mod alu;
mod bits;
mod dpas;
mod global;
mod memory;
mod rules;
mod shadow;

pub(super) use shadow::Shadow;

use std::mem::replace;

use genx_visa::{Direction, Dpas, Execution, Instruction, Operation, Reduction, Scalar, VarId};

use self::shadow::{Bytes, Cause, Doubt, Origin};
use super::Executed;
use super::operands::{is_prefetch, steering};
use super::report::{Culprit, Reporter};
use crate::FindingKind;
use crate::layout::Layout;
use crate::log::{Event, Log};
use crate::memory::{Area, Target, Unwritten};
use crate::thread::{Mask, Thread};

/// The shadows of one group.
pub(super) struct Definedness<'a> {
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
    pub fn new(kernel: &Layout<'_>, private_bytes: usize, unwritten: &'a mut Unwritten) -> Self {
        let (at_start, shared_bytes) = (Shadow::at_start(kernel), kernel.kernel.slm_bytes as usize);
        Self { unwritten, at_start, private_bytes, shared_bytes, shared: Bytes::undefined(0), threads: Vec::new() }
    }

    pub fn start_group(&mut self, threads: usize) {
        self.shared = Bytes::undefined(self.shared_bytes);
        self.threads.clear();
        self.threads.resize_with(threads, || Shadows {
            variables: self.at_start.clone(),
            callers: Vec::new(),
            private: Bytes::undefined(self.private_bytes),
        });
    }

    pub fn shadow(&self, thread: &Thread<'_>) -> &Shadow {
        &self.threads[thread.index].variables
    }

    /// Looks at what the next instruction reads from registers. Tells whether it may move undefined bits in a 2D block.
    pub fn before(&mut self, thread: &Thread<'_>, reporter: &mut Reporter<'_>) -> bool {
        let (shadow, instruction) = (&mut self.threads[thread.index].variables, thread.instruction());
        let mut probe = Probe { thread, instruction, site: thread.site(), shadow, reporter };
        let guard = probe.guard();
        match &instruction.operation {
            Operation::Alu(alu) => probe.alu(alu, guard),
            operation if is_prefetch(operation) => {}
            operation => {
                let mask = Mask(thread.chosen(instruction).0 & probe.watched_lanes().0);
                probe.steer(guard, mask);
                match operation {
                    Operation::Dpas(dpas) => shadow.multiply(thread, dpas, None, mask),
                    Operation::FunctionAddress { destination, .. } => {
                        let (at, ty) = thread.layout.element(*destination);
                        shadow.registers.define(at..at + ty.bytes() as usize);
                    }
                    Operation::Block2d(block) if block.direction == Direction::Store => {
                        let start = thread.layout.raw(block.data);
                        let bytes = block.shape.payload_bytes(thread.layout.device) as usize;
                        return !shadow.registers.is_defined(start..start + bytes);
                    }
                    Operation::Block2d(block) => {
                        let base = thread.memory.at(Target::Global, thread.scalar(Scalar::Element(block.base)), 0, 1);
                        return base.is_ok_and(|base| self.unwritten.of(base.area()).is_some());
                    }
                    _ => {}
                }
            }
        }
        false
    }

    pub fn ran_pair(&mut self, pair: &[Thread<'_>; 2], dpas: &Dpas) {
        let share = dpas.first_share(pair[0].layout.device);
        let shares = pair.iter().zip([share, dpas.a_bytes() - share]);
        let a = shares.flat_map(|(thread, bytes)| self.shadow(thread).a(thread, dpas, bytes)).collect();
        for thread in pair {
            let mask = thread.enabled(thread.instruction().execution);
            self.threads[thread.index].variables.multiply(thread, dpas, Some(&a), mask);
        }
    }

    pub fn follow(&mut self, thread: &Thread<'_>, log: &Log<'_>, executed: Executed, reporter: &mut Reporter<'_>) {
        let Shadows { variables, callers, private } = &mut self.threads[thread.index];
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
                                leak.report(access, executed.site, thread.index, reporter);
                            }
                        }
                    }
                }
                Event::Filled(range) => variables.registers.define(range.clone()),
                Event::Clobbered(range) => {
                    variables.registers.lose(range.clone(), Origin::new(Cause::Leftover, executed.site))
                }
                Event::Lost(range) => variables.registers.lose(range.clone(), Origin::UNREAD),
                Event::PredicateLost(index) => variables.predicates[*index] = Doubt::UNWRITTEN,
                Event::Called => callers.push(replace(variables, variables.of_call(thread.layout))),
                Event::Returned => {
                    let callee = replace(variables, callers.pop().expect("a return follows a call"));
                    variables.inherit(&callee, thread.layout);
                }
                Event::Fenced(_) | Event::Signalled { .. } | Event::Passed(_) => {}
            }
        }
    }
}

/// `message` says how the bits are used. Where making them is the fault, the finding is there.
fn report(reporter: &mut Reporter<'_>, culprit: Culprit, origin: Origin, message: impl std::fmt::Display) {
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

/// A look at the instruction that a thread is about to execute.
struct Probe<'a, 'r> {
    thread: &'a Thread<'a>,
    instruction: &'a Instruction,
    site: u32,
    shadow: &'a mut Shadow,
    reporter: &'a mut Reporter<'r>,
}

impl Probe<'_, '_> {
    fn require(&mut self, doubt: Doubt, lane: Option<usize>, message: &str) {
        if doubt.exists() {
            let culprit = Culprit { site: self.site, thread: self.thread.index, lane: lane.map(|lane| lane as u32) };
            report(self.reporter, culprit, doubt.read_at(self.site).origin, message);
        }
    }

    fn predicate(&self, variable: VarId) -> Doubt {
        self.shadow.predicates[self.thread.layout.slot(variable).start].read_at(self.site)
    }

    fn predicate_bits(&self, variable: VarId) -> u32 {
        self.thread.variables.predicates[self.thread.layout.slot(variable).start]
    }

    fn is_branch(&self) -> bool {
        use Operation::*;
        let operation = &self.instruction.operation;
        matches!(operation, Jump(_) | Switch { .. } | Goto(_) | Call(_) | StackCall(..) | Return | StackReturn)
    }

    /// The lanes whose predicate matters. A branch of one lane takes the whole thread, whatever the execution mask.
    fn watched_lanes(&self) -> Mask {
        let execution = self.instruction.execution;
        let no_mask = match self.instruction.operation {
            _ if !self.is_branch() => execution.no_mask,
            Operation::Call(_) => execution.no_mask || execution.size == 1,
            _ => execution.size == 1,
        };
        self.thread.enabled(Execution { no_mask, ..execution })
    }

    /// Those of the watched lanes whose predicate is undefined.
    #[inline]
    fn guard(&self) -> Doubt {
        let Some(predicate) = self.instruction.predicate else { return Doubt::NONE };
        let doubt = self.predicate(predicate.variable);
        let lanes = match predicate.reduction {
            None => doubt.bits >> self.instruction.execution.mask_offset,
            Some(reduction) => {
                let (bits, declared) =
                    (self.predicate_bits(predicate.variable), self.thread.declared_bits(predicate.variable).0);
                let (deciding, undefined) = (if reduction == Reduction::Any { bits } else { !bits }, doubt.bits as u32);
                u64::MAX * u64::from(undefined & declared != 0 && deciding & declared & !undefined == 0)
            }
        };
        doubt.with(lanes & u64::from(self.watched_lanes().0))
    }

    /// The lane of the predicate that is to blame for a guard.
    fn blamed_lane(&self, guard: Doubt) -> usize {
        let reduced = self.instruction.predicate.filter(|predicate| predicate.reduction.is_some());
        reduced.map_or(guard, |predicate| self.predicate(predicate.variable)).bits.trailing_zeros() as usize
    }

    /// Requires all that says whether an instruction happens, and where it goes.
    fn steer(&mut self, guard: Doubt, mask: Mask) {
        let [whether, whither] = match self.instruction.operation {
            _ if self.is_branch() => ["a branch depends on an undefined value"; 2],
            Operation::SplitBarrier(_) => ["a barrier depends on an undefined value"; 2],
            _ => ["a mask depends on an undefined value", "an address depends on an undefined value"],
        };
        self.require(guard, Some(self.blamed_lane(guard)), whether);
        steering(self.thread, mask, &mut |operand| {
            for (lane, at) in operand.places() {
                self.require(self.shadow.registers.get(at, operand.bytes), Some(lane), whither);
            }
        });
    }
}
