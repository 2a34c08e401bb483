//! Split and named barriers.

use super::{Check, Verifier};
use crate::{Scalar, SplitBarrier};

impl Verifier<'_> {
    pub(super) fn split_barrier(self, half: SplitBarrier) -> Check {
        let id = match half {
            SplitBarrier::Signal | SplitBarrier::Wait => return Ok(()),
            SplitBarrier::NamedWait { id } => id,
            SplitBarrier::NamedSignal { id, role, producers, consumers } => {
                self.integer_below("the role", role, 3)?;
                self.integer("the number of producers", producers)?;
                self.integer("the number of consumers", consumers)?;
                id
            }
        };
        self.has(self.device.named_barriers, "named barriers")?;
        self.integer_below("the barrier's id", id, SplitBarrier::IDS)
    }

    /// The value of a variable is checked when it runs.
    pub(super) fn integer_below(self, what: &str, scalar: Scalar, end: u32) -> Check {
        if let Scalar::Immediate(immediate) = scalar {
            require!(immediate.bits() < end.into(), "{what} is {}, and must be less than {end}", immediate.bits());
        }
        self.integer(what, scalar)
    }

    pub(super) fn integer(self, what: &str, scalar: Scalar) -> Check {
        let ty = self.scalar(scalar)?;
        require!(ty.is_integer() && ty.bytes() <= 4 && ty.packed_lanes().is_none(), "{what} cannot have type {ty}");
        Ok(())
    }
}
