//! Barriers and fences.

use genx_visa::{FenceScope, LegacyFence, LscFence, Mark, Reach, Space, SplitBarrier};

use super::thread::Thread;
use crate::core::barrier::Barriers;
use crate::core::error::Trap;

impl Thread<'_> {
    pub(crate) fn barrier(&mut self, barriers: &mut Barriers) -> Result<(), Trap> {
        self.base.signal_group(barriers)?;
        self.base.wait_for_group(barriers)
    }

    pub(crate) fn split_barrier(&mut self, half: SplitBarrier, barriers: &mut Barriers) -> Result<(), Trap> {
        match half {
            SplitBarrier::Wait => return self.base.wait_for_group(barriers),
            SplitBarrier::NamedWait { id } => return self.base.wait(self.scalar(id), barriers),
            SplitBarrier::Signal => self.base.signal_group(barriers)?,
            SplitBarrier::NamedSignal { id, role, producers, consumers } => {
                let [id, role, producers, consumers] = [id, role, producers, consumers].map(|each| self.scalar(each));
                self.base.signal_named(id, role, (producers, consumers), barriers)?;
            }
        }
        self.next += 1;
        Ok(())
    }

    pub(crate) fn lsc_fence(&mut self, LscFence { space, scope, .. }: LscFence) {
        self.fence(match (space, scope) {
            (Space::Shared, _) => &[Reach::Shared],
            (_, FenceScope::Group | FenceScope::Local) => &[Reach::Global],
            _ => &[Reach::Global, Reach::OtherGroups],
        });
    }

    /// Images count as global memory.
    pub(crate) fn typed_fence(&mut self) {
        self.fence(&[Reach::Global, Reach::OtherGroups]);
    }

    pub(crate) fn legacy_fence(&mut self, LegacyFence { space, .. }: LegacyFence) {
        self.fence(match space {
            _ if !self.routine.device.slm_fence => Reach::ALL,
            Space::Shared => &[Reach::Shared],
            _ => &[Reach::Global, Reach::OtherGroups],
        });
    }

    /// Code that relies on more than the source asked for is at fault, although it works.
    fn fence(&mut self, reaches: &[Reach]) {
        let marks = self.marks();
        self.base.fence(|reach| reaches.contains(&reach) && !marks.contains(&Mark::Excludes(reach)));
    }
}
