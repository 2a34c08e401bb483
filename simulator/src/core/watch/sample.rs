//! The paths that the first threads of a launch take, and the bytes that they move.

use crate::core::log::{AccessKind, Event, Log};
use crate::core::memory::Area;

/// No further group is recorded after so many steps, and a group is cut short at four times as many.
const STEPS: usize = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sample {
    /// For each thread, the sites that it has executed.
    pub paths: Vec<Vec<u32>>,
    /// Their number.
    pub steps: usize,
    /// The bytes that those have loaded and stored: in global, in shared local and in private memory.
    pub bytes: [[u64; 2]; 3],
    /// Where the running group's threads start in `paths`, if it is recorded.
    group: Option<usize>,
}

impl Sample {
    pub(super) fn wants_more(&self) -> bool {
        self.steps < STEPS
    }

    /// Tells whether it records the group.
    pub(super) fn start_group(&mut self, threads: usize) -> bool {
        self.group = self.wants_more().then_some(self.paths.len());
        self.paths.extend(self.group.into_iter().flat_map(|_| vec![Vec::new(); threads]));
        self.group.is_some()
    }

    pub(super) fn step(&mut self, thread: usize, site: u32) {
        self.group = self.group.filter(|_| self.steps < 4 * STEPS);
        if let Some(first) = self.group {
            self.paths[first + thread].push(site);
            self.steps += 1;
        }
    }

    pub(super) fn follow(&mut self, log: &Log<'_>) {
        for event in log.events.iter().filter(|_| self.group.is_some()) {
            let Event::Access(access) = event else { continue };
            let [loaded, stored] = &mut self.bytes[match access.cells.area() {
                Area::Buffer(_) => 0,
                Area::Shared => 1,
                Area::Private => 2,
            }];
            *loaded += access.cells.len() as u64 * u64::from(access.action != AccessKind::Store);
            *stored += access.cells.len() as u64 * u64::from(access.action != AccessKind::Load);
        }
    }
}
