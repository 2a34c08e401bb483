//! The natural loops of a graph, as a tree. All takes linear time and room, however deep they nest.

use std::{iter::successors, ops::Range};

use super::cfg::subtrees;

#[derive(Default)]
pub struct LoopForest {
    /// For each block, the header of the innermost loop around it. A header's is that of the loop around its own.
    parents: Vec<Option<usize>>,
    is_header: Vec<bool>,
    depths: Vec<usize>,
    /// For each block, its place in an order in which each loop stands in one piece. A header's reaches to its loop's end.
    places: Vec<Range<usize>>,
    /// For each header, the number after that of its loop's last block.
    ends: Vec<usize>,
}

impl LoopForest {
    /// The blocks are numbered in reverse postorder.
    pub fn of(predecessors: &[Vec<usize>], dominates: impl Fn(usize, usize) -> bool) -> Self {
        let count = predecessors.len();
        let (mut parents, mut is_header) = (vec![None; count], vec![false; count]);
        // For each block, the header of a loop around it, on the way to the outermost one that is known.
        let (mut outer, mut ends) = (Vec::from_iter(0..count), Vec::from_iter(1..=count));
        for header in (0..count).rev() {
            let is_latch = |&block: &usize| block >= header && dominates(header, block);
            let mut pending = Vec::from_iter(predecessors[header].iter().copied().filter(is_latch));
            is_header[header] = !pending.is_empty();
            while let Some(mut block) = pending.pop() {
                while outer[block] != block {
                    outer[block] = outer[outer[block]];
                    block = outer[block];
                }
                if block != header {
                    (parents[block], outer[block], ends[header]) =
                        (Some(header), header, ends[header].max(ends[block]));
                    pending.extend(&predecessors[block]);
                }
            }
        }
        let mut depths = vec![0; count];
        for block in 0..count {
            depths[block] = parents[block].map_or(0, |parent| depths[parent]) + usize::from(is_header[block]);
        }
        // With a root above all blocks.
        let tree = Vec::from_iter([None].iter().chain(&parents).map(|parent| parent.map_or(0, |header| header + 1)));
        Self { places: subtrees(&tree).split_off(1), parents, is_header, depths, ends }
    }

    pub fn around(&self, block: usize) -> Loops<'_> {
        Loops { forest: self, block }
    }

    pub fn place(&self, block: usize) -> usize {
        self.places[block].start
    }

    /// The numbers of a loop's blocks, if they follow one another.
    pub fn run(&self, header: usize) -> Option<Range<usize>> {
        Some(header..self.ends[header]).filter(|run| run.len() == self.places[header].len())
    }
}

/// The loops that hold a block, by the numbers of their headers.
#[derive(Clone, Copy)]
pub struct Loops<'a> {
    forest: &'a LoopForest,
    block: usize,
}

impl<'a> Loops<'a> {
    pub fn depth(self) -> usize {
        self.forest.depths[self.block]
    }

    pub fn is_empty(self) -> bool {
        self.depth() == 0
    }

    pub fn contains(self, header: usize) -> bool {
        self.forest.is_header[header] && self.forest.places[header].contains(&self.forest.place(self.block))
    }

    pub fn innermost(self) -> Option<usize> {
        if self.forest.is_header[self.block] { Some(self.block) } else { self.forest.parents[self.block] }
    }

    pub fn outwards(self) -> impl Iterator<Item = usize> + use<'a> {
        successors(self.innermost(), move |&header| self.forest.parents[header])
    }

    /// Those that do not also hold the block of `others`, from the innermost on.
    pub fn beyond(self, others: Self) -> impl Iterator<Item = usize> + use<'a> {
        self.outwards().take_while(move |&header| !others.contains(header))
    }
}
