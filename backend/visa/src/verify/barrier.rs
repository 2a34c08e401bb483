//! Split and named barriers.

use genx_diagnostics::Checked;

use super::Verifier;
use crate::SplitBarrier;

impl Verifier<'_> {
    pub(super) fn split_barrier(self, half: SplitBarrier) -> Checked {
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
}
