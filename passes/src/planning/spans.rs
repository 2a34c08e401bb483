//! Runs of blocks that control enters only at the first, and leaves only for the block after the last.

use std::ops::Range;

/// A control-flow graph whose blocks are numbered in the order in which they stand.
pub struct BlockOrder {
    pub successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
}

impl BlockOrder {
    pub fn new(successors: Vec<Vec<usize>>) -> Self {
        let mut predecessors = vec![vec![]; successors.len()];
        for (block, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&target| predecessors[target].push(block));
        }
        Self { successors, predecessors }
    }

    /// The least span that holds `blocks`.
    pub fn span_around(&self, mut blocks: Range<usize>) -> Range<usize> {
        loop {
            let grown = self.widened(&blocks);
            if grown == blocks {
                return blocks;
            }
            blocks = grown;
        }
    }

    pub fn is_span(&self, blocks: &Range<usize>) -> bool {
        self.widened(blocks) == *blocks
    }

    /// Spans that share no block, in order, and that hold all of `blocks`, which are in order too.
    pub fn spans_around(&self, blocks: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = vec![];
        for block in blocks {
            if spans.last().is_some_and(|last| last.contains(&block)) {
                continue;
            }
            let mut span = self.span_around(block..block + 1);
            while let Some(earlier) = spans.pop_if(|earlier| earlier.end > span.start) {
                span = self.span_around(earlier.start.min(span.start)..span.end);
            }
            spans.push(span);
        }
        spans
    }

    pub fn predecessors(&self, block: usize) -> &[usize] {
        &self.predecessors[block]
    }

    /// Takes in the other end of each edge that breaks the rule.
    fn widened(&self, blocks: &Range<usize>) -> Range<usize> {
        let targets = blocks.clone().flat_map(|block| &self.successors[block]).map(|&target| target..target);
        let sources = blocks.clone().skip(1).flat_map(|block| &self.predecessors[block]).map(|&from| from..from + 1);
        targets.chain(sources).fold(blocks.clone(), |all, more| all.start.min(more.start)..all.end.max(more.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_break_takes_in_its_whole_loop_and_an_if_only_its_arms() {
        let successors = [&[1, 2][..], &[3], &[3], &[4], &[5], &[6, 7], &[4], &[]];
        let layout = BlockOrder::new(successors.map(<[_]>::to_vec).into());
        assert_eq!(layout.spans_around([0, 5]), [0..3, 4..7]);
        assert!(!layout.is_span(&(1..2)) && layout.is_span(&(2..3)));
    }
}
