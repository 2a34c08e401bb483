//! Follows undefined bits from register to register, and reports those that reach an address or a branch.

mod alu;

use genx_isa::message::Message;
use genx_visa::{Direction, Dpas, Execution, Instruction, Operation, Reduction, Scalar, UnitAction, VarId};

use super::operands::{is_prefetch, steering};
use crate::core::interface::Interpreter;
use crate::core::lanes::Mask;
use crate::core::memory::MemoryTarget;
use crate::core::watch::undefined::{Definedness, Doubt, Shadow, report};
use crate::core::watch::{Culprit, Reporter};
use crate::visa::thread::Thread;

/// Looks at what the next instruction reads from registers. Tells whether it may move undefined bits in a 2D block.
pub(super) fn before(thread: &Thread<'_>, definedness: &mut Definedness<'_>, reporter: &mut Reporter<'_>) -> bool {
    let (shadow, instruction) = (definedness.shadow_mut(thread.base.index), thread.instruction());
    let mut probe = Probe { thread, instruction, site: thread.site(), shadow, reporter };
    let guard = probe.guard();
    match &instruction.operation {
        Operation::Alu(alu) => probe.alu(alu, guard),
        operation if is_prefetch(operation) => {}
        operation => {
            let mask = Mask(thread.chosen(instruction).0 & probe.watched_lanes().0);
            probe.steer(guard, mask);
            match operation {
                Operation::Dpas(dpas) => {
                    let product = thread.routine.product(dpas, instruction.execution.size);
                    product.follow(&thread.variables.registers, shadow, mask, thread.site());
                }
                Operation::FunctionAddress { destination, .. } => {
                    let (at, ty) = thread.routine.element(*destination);
                    shadow.registers.define(at..at + ty.bytes() as usize);
                }
                Operation::Block2d(block) if block.direction == Direction::Store => {
                    let start = thread.routine.raw(block.data);
                    let bytes = block.shape.payload_bytes(thread.routine.device) as usize;
                    return !shadow.registers.is_defined(start..start + bytes);
                }
                Operation::Block2d(block) => {
                    let base =
                        thread.base.memory.at(MemoryTarget::Global, thread.scalar(Scalar::Element(block.base)), 0, 1);
                    return base.is_ok_and(|base| definedness.has_unwritten(base.area()));
                }
                Operation::Unit(send) if send.op.action == UnitAction::Send && mask.0 != 0 => {
                    let Ok((message, operands)) = thread.raw_message(send) else { return false };
                    for (lane, at, bytes) in operands.addresses(message, mask) {
                        probe.require(
                            probe.shadow.registers.get(at, bytes),
                            lane,
                            "an address depends on an undefined value",
                        );
                    }
                    return matches!(message, Message::Block2d { .. });
                }
                _ => {}
            }
        }
    }
    false
}

pub(super) fn ran_pair(pair: &[Thread<'_>; 2], dpas: &Dpas, definedness: &mut Definedness<'_>) {
    let (routine, execution) = (pair[0].routine, pair[0].instruction().execution);
    let threads = pair.each_ref().map(|it| (it.base.index, &it.variables.registers[..], it.enabled(execution)));
    routine.product(dpas, execution.size).follow_shared(threads, definedness, routine.device.grf_bytes, pair[0].site());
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
            let culprit =
                Culprit { site: self.site, thread: self.thread.base.index, lane: lane.map(|lane| lane as u32) };
            report(self.reporter, culprit, doubt.read_at(self.site).origin, message);
        }
    }

    fn predicate(&self, variable: VarId) -> Doubt {
        self.shadow.predicates[self.thread.routine.slot(variable).start].read_at(self.site)
    }

    fn predicate_bits(&self, variable: VarId) -> u32 {
        self.thread.variables.predicates[self.thread.routine.slot(variable).start]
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
