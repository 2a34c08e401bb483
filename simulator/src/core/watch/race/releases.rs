//! Sets of the releases by which groups hand their accesses to later ones.

use std::ops::Range;

/// Chains and counters need one run. With more than this, the narrowest gap is filled.
const MAX_RUNS: usize = 64;

/// The numbers of some releases, in ascending runs.
#[derive(Clone, Default)]
pub(super) struct Releases(Vec<Range<usize>>);

impl Releases {
    pub fn of(number: usize) -> Self {
        Self(Vec::from_iter(Some(number..number + 1)))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those among `numbers`, the latest first.
    pub fn among(&self, numbers: Range<usize>) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(move |run| run.start.max(numbers.start)..run.end.min(numbers.end)).rev()
    }

    pub fn join(&mut self, other: &Self) {
        if other.is_empty() || self.0 == other.0 {
            return;
        }
        self.0.extend_from_slice(&other.0);
        self.0.sort_by_key(|run| run.start);
        self.0.dedup_by(|next, run| {
            let touches = next.start <= run.end;
            run.end = if touches { run.end.max(next.end) } else { run.end };
            touches
        });
        while self.0.len() > MAX_RUNS {
            let narrowest = (1..self.0.len()).min_by_key(|&next| self.0[next].start - self.0[next - 1].end);
            let next = narrowest.expect("there are several runs");
            self.0[next - 1].end = self.0.remove(next).end;
        }
    }
}
