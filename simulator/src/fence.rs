//! Fences. Every access is visible at once, so they matter only to the check for races.

use genx_visa::{FenceScope, LegacyFence, LscFence, Reach, Space};

use crate::log::Event;
use crate::thread::Thread;

impl Thread<'_> {
    pub(crate) fn lsc_fence(&mut self, LscFence { space, scope, .. }: LscFence) {
        self.record(Event::Fenced(match (space, scope) {
            (Space::Shared, _) => &[Reach::Shared],
            (_, FenceScope::Group | FenceScope::Local) => &[Reach::Global],
            _ => &[Reach::Global, Reach::OtherGroups],
        }));
    }

    /// Images count as global memory.
    pub(crate) fn typed_fence(&mut self) {
        self.record(Event::Fenced(&[Reach::Global, Reach::OtherGroups]));
    }

    pub(crate) fn legacy_fence(&mut self, LegacyFence { space, .. }: LegacyFence) {
        self.record(Event::Fenced(match space {
            _ if !self.layout.device.slm_fence => Reach::ALL,
            Space::Shared => &[Reach::Shared],
            _ => &[Reach::Global, Reach::OtherGroups],
        }));
    }
}
