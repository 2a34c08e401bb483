//! Branches, and the execution mask.

use genx_visa::{Execution, Instruction, Label, Predefined, Scalar};

use crate::core::FaultKind;
use crate::core::error::Trap;
use crate::core::lanes::Mask;
use crate::visa::thread::Thread;

/// Where the 32 lanes are, within one call.
pub(crate) struct Divergence {
    /// The execution mask.
    pub active: u32,
    /// Whether the call had more than one lane, and so said which lanes must return.
    pub has_call_mask: bool,
    /// The lanes that a `goto` turned off, each with the instruction at which they run again.
    waiting: Vec<(usize, u32)>,
}

impl Divergence {
    pub fn scalar(active: u32) -> Self {
        Self { active, has_call_mask: false, waiting: Vec::new() }
    }

    pub fn of_lanes(active: u32) -> Self {
        Self { has_call_mask: true, ..Self::scalar(active) }
    }

    pub fn has_waiting_lanes(&self) -> bool {
        !self.waiting.is_empty()
    }
}

/// The bits of the execution mask that a branch looks at, and those of them that its predicate chose.
///
/// With one lane, the whole thread follows that lane's predicate.
pub(crate) fn branch_lanes(execution: Execution, chosen: Mask) -> (u32, u32) {
    match execution.size {
        1 => (u32::MAX, chosen.0.wrapping_neg()),
        size => (Mask::first(size).0 << execution.mask_offset, chosen.0 << execution.mask_offset),
    }
}

impl Thread<'_> {
    pub(crate) fn set_active(&mut self, lanes: u32) {
        self.divergence.active = lanes;
        self.set(self.routine.predefined(Predefined::Ce0).start, 4, lanes.into());
    }

    /// Turns on the lanes that wait for the next instruction.
    #[inline]
    pub(crate) fn join(&mut self) {
        if let Some(index) = self.divergence.waiting.iter().position(|&(place, _)| place == self.next) {
            let (_, lanes) = self.divergence.waiting.swap_remove(index);
            self.set_active(self.divergence.active | lanes);
        }
    }

    fn park(&mut self, lanes: u32, place: usize) {
        self.set_active(self.divergence.active & !lanes);
        match self.divergence.waiting.iter_mut().find(|(other, _)| *other == place) {
            Some((_, waiting)) => *waiting |= lanes,
            None => self.divergence.waiting.extend((lanes != 0).then_some((place, lanes))),
        }
    }

    /// With no lane left to run, goes on to the nearest instruction for which some wait.
    pub(crate) fn skip_to_join(&mut self) -> Result<(), Trap> {
        let ahead = self.divergence.waiting.iter().map(|&(place, _)| place).filter(|&place| place > self.next);
        let lost = || FaultKind::BadBranch.trap("a jump has passed the label at which the lanes of a goto wait");
        self.next = ahead.min().ok_or_else(lost)?;
        Ok(())
    }

    pub(crate) fn goto(&mut self, label: Label, instruction: &Instruction, chosen: Mask) -> Result<(), Trap> {
        let (seen, chosen) = branch_lanes(instruction.execution, chosen);
        let (target, active) = (self.routine.target(label), self.divergence.active & seen);
        let (taken, staying) = (active & chosen, active & !chosen);
        if taken == 0 && instruction.predicate.is_some() {
            self.next += 1;
        } else if target < self.next {
            self.park(staying, self.next + 1);
            self.next = target;
        } else {
            self.park(taken, target);
            if staying == 0 && taken != 0 {
                return self.skip_to_join();
            }
            self.next += 1;
        }
        Ok(())
    }

    pub(crate) fn switch(&mut self, index: Scalar, labels: &[Label]) -> Result<(), Trap> {
        let index = self.scalar(index);
        let beyond =
            || FaultKind::BadBranch.trap(format!("the index is {index}, and the switch has {} labels", labels.len()));
        self.next = self.routine.target(*labels.get(index as usize).ok_or_else(beyond)?);
        Ok(())
    }
}
