//! Partial linearization: which blocks run one after another under masks, and which keep their branches.
//!
//! A *span* reaches from a branch that lanes take on their own to where they meet again. It is cut into *arms*, each
//! with one mask. Within an arm branches stay as they are, but for the spans in it.

use std::{collections::BTreeSet, ops::Range};

/// A reducible graph whose blocks are numbered so that only back edges lead backward. Each loop stands in one piece,
/// and ends in its only latch.
pub struct Flow {
    pub successors: Vec<Vec<usize>>,
    /// For each header, the block after its loop.
    pub loop_ends: Vec<Option<usize>>,
}

#[derive(Debug, PartialEq)]
pub struct Span {
    pub blocks: Range<usize>,
    /// The first has all the lanes that come to the span.
    pub arms: Range<usize>,
    pub outer_arm: Option<usize>,
    /// Whether it is a loop that lanes leave at different times. Only such a span has several exits.
    pub is_loop: bool,
    pub exits: Vec<usize>,
}

#[derive(Debug, PartialEq)]
pub struct Arm {
    pub blocks: Range<usize>,
    pub span: usize,
    /// If there are several, only its last block or loop leads to them.
    pub targets: Vec<usize>,
}

/// Outer spans and arms come before inner ones.
#[derive(Default)]
pub struct Plan {
    pub spans: Vec<Span>,
    pub arms: Vec<Arm>,
    /// The innermost arm of each block.
    pub arm_of: Vec<Option<usize>>,
}

/// A block, or a whole loop, among the others of one loop's body.
struct Node {
    blocks: Range<usize>,
    is_loop: bool,
    targets: BTreeSet<usize>,
    /// The first block that leads here.
    first_source: usize,
    diverges: bool,
}

/// Blocks that all the lanes of one mask enter, and whether they are the inside of the loop that the first one heads.
type Stretch = (Range<usize>, bool);

struct Planner<'a> {
    flow: &'a Flow,
    diverges: &'a [bool],
    first_sources: Vec<usize>,
    divergent_loops: Vec<bool>,
    plan: Plan,
    pending: Vec<(Stretch, Option<usize>)>,
}

impl Plan {
    /// `diverges` says of each block whether lanes may leave it in different ways.
    pub fn of(flow: &Flow, diverges: &[bool]) -> Self {
        let count = flow.successors.len();
        let mut first_sources = Vec::from_iter(0..count);
        for (from, targets) in flow.successors.iter().enumerate() {
            targets.iter().for_each(|&target| first_sources[target] = first_sources[target].min(from));
        }
        let (plan, pending) = (Self { arm_of: vec![None; count], ..Self::default() }, vec![((0..count, false), None)]);
        let mut planner = Planner { flow, diverges, first_sources, divergent_loops: vec![false; count], plan, pending };
        for (header, end) in (0..count).rev().filter_map(|header| Some((header, flow.loop_ends[header]?))) {
            planner.divergent_loops[header] = spans_among(&planner.nodes((header..end, true)), false).is_none();
        }
        while let Some((stretch, arm)) = planner.pending.pop() {
            planner.plan_stretch(stretch, arm);
        }
        planner.plan
    }

    /// Whether a way from within `arm` to `target` leaves it.
    pub fn leaves(&self, arm: usize, target: usize) -> bool {
        !self.arms[arm].blocks.contains(&target) || self.is_way_back(arm, target)
    }

    /// Whether that way starts another round of the arm's span.
    pub fn is_way_back(&self, arm: usize, target: usize) -> bool {
        let span = &self.spans[self.arms[arm].span];
        span.is_loop && span.blocks.start == target
    }

    /// The arm that the edge from block `from` leaves, if it leaves one.
    pub fn left_by(&self, from: usize, target: usize) -> Option<usize> {
        self.arm_of[from].filter(|&arm| self.leaves(arm, target))
    }

    /// The spans around `arm`, from the innermost on, that a way to `target` leaves.
    pub fn spans_left(&self, arm: usize, target: usize) -> impl Iterator<Item = &Span> {
        let span_of = |arm: usize| &self.spans[self.arms[arm].span];
        std::iter::successors(Some(span_of(arm)), move |span| span.outer_arm.map(span_of))
            .take_while(move |span| !span.blocks.contains(&target))
    }
}

impl Planner<'_> {
    fn nodes(&self, (blocks, is_inside): Stretch) -> Vec<Node> {
        let (mut nodes, mut start) = (vec![], blocks.start);
        while start < blocks.end {
            let loop_end = self.flow.loop_ends[start].filter(|_| !is_inside || start != blocks.start);
            let (own, is_loop) = (start..loop_end.unwrap_or(start + 1), loop_end.is_some());
            let all = own.clone().flat_map(|block| &self.flow.successors[block]).copied();
            let targets: BTreeSet<_> = all.filter(|target| !is_loop || !own.contains(target)).collect();
            let diverges =
                targets.len() > 1 && if is_loop { self.divergent_loops[start] } else { self.diverges[start] };
            let first_source = self.first_sources[std::mem::replace(&mut start, own.end)];
            nodes.push(Node { blocks: own, is_loop, targets, first_source, diverges });
        }
        nodes
    }

    fn plan_stretch(&mut self, stretch: Stretch, arm: Option<usize>) {
        let nodes = self.nodes(stretch);
        let spans = spans_among(&nodes, true).expect("lanes meet again before the last node");
        let mut next = 0;
        for span in spans.into_iter().chain(std::iter::once(nodes.len()..nodes.len())) {
            for node in nodes[next..span.start].iter().filter(|node| node.is_loop) {
                if self.divergent_loops[node.blocks.start] {
                    self.add_span(&self.nodes((node.blocks.clone(), true)), arm, true);
                } else {
                    self.pending.push(((node.blocks.clone(), true), arm));
                }
            }
            next = span.end;
            if !span.is_empty() {
                self.add_span(&nodes[span], arm, false);
            }
        }
    }

    fn add_span(&mut self, mut nodes: &[Node], outer_arm: Option<usize>, is_loop: bool) {
        let (Plan { spans, arms, arm_of }, blocks) = (&mut self.plan, blocks_of(nodes));
        let (first, all) = (arms.len(), nodes.iter().flat_map(|node| &node.targets).copied());
        let exits: BTreeSet<_> = all.filter(|target| !blocks.contains(target)).collect();
        while !nodes.is_empty() {
            let (count, targets) = longest_arm(if arms.len() == first && !is_loop { &nodes[..1] } else { nodes });
            let own = blocks_of(&nodes[..count]);
            arm_of[own.clone()].fill(Some(arms.len()));
            self.pending.push(((own.clone(), !nodes[0].is_loop), Some(arms.len())));
            arms.push(Arm { blocks: own, span: spans.len(), targets });
            nodes = &nodes[count..];
        }
        spans.push(Span { blocks, arms: first..arms.len(), outer_arm, is_loop, exits: exits.into_iter().collect() });
    }
}

fn blocks_of(nodes: &[Node]) -> Range<usize> {
    nodes[0].blocks.start..nodes[nodes.len() - 1].blocks.end
}

/// How many of the first `nodes` can share a mask, and where they lead.
fn longest_arm(nodes: &[Node]) -> (usize, Vec<usize>) {
    let (start, mut open, mut longest) = (nodes[0].blocks.start, BTreeSet::<usize>::new(), (0, vec![]));
    for (index, node) in nodes.iter().enumerate().take_while(|(index, node)| *index == 0 || node.first_source >= start)
    {
        open.remove(&node.blocks.start);
        let takes_all = open.is_empty();
        open.extend(&node.targets);
        if takes_all || open.len() <= 1 {
            longest = (index + 1, open.iter().copied().collect());
        }
    }
    longest
}

/// The least runs of nodes with one way in and one way out that hold those which diverge. `None` if lanes leave the
/// `nodes` in different ways. The last node may do so if it `may_fork`.
fn spans_among(nodes: &[Node], may_fork: bool) -> Option<Vec<Range<usize>>> {
    let mut spans: Vec<Range<usize>> = vec![];
    for divergent in (0..nodes.len() - usize::from(may_fork)).filter(|&index| nodes[index].diverges) {
        if spans.last().is_some_and(|last| last.contains(&divergent)) {
            continue;
        }
        let (mut span, mut open) = (divergent..divergent, BTreeSet::<usize>::new());
        while span.end <= divergent || open.len() > 1 {
            let node = nodes.get(span.end)?;
            if span.is_empty() || node.first_source >= nodes[span.start].blocks.start {
                open.remove(&node.blocks.start);
                open.extend(&node.targets);
                span.end += 1;
                continue;
            }
            let mut start = nodes.partition_point(|earlier| earlier.blocks.end <= node.first_source);
            while let Some(earlier) = spans.pop_if(|earlier| earlier.end > start) {
                start = start.min(earlier.start);
            }
            (span, open) = (start..start, BTreeSet::new());
        }
        spans.push(span);
    }
    Some(spans)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The blocks of each arm of each span.
    fn arms(successors: &[&[usize]], divergent: &[usize]) -> Vec<Vec<(usize, usize)>> {
        let blocks = 0..successors.len();
        let latch = |header| (header..successors.len()).find(|&latch| successors[latch].contains(&header));
        let loop_ends = blocks.clone().map(|header| Some(latch(header)? + 1)).collect();
        let flow = Flow { successors: successors.iter().map(|targets| targets.to_vec()).collect(), loop_ends };
        let plan = Plan::of(&flow, &Vec::from_iter(blocks.map(|block| divergent.contains(&block))));
        let of_span =
            |span: &Span| plan.arms[span.arms.clone()].iter().map(|arm| (arm.blocks.start, arm.blocks.end)).collect();
        plan.spans.iter().map(of_span).collect()
    }

    #[test]
    fn a_uniform_loop_under_a_divergent_branch_stays_a_loop() {
        assert_eq!(arms(&[&[1, 4], &[2], &[2, 3], &[4], &[]], &[0]), [[(0, 1), (1, 4)]]);
    }

    #[test]
    fn a_divergent_branch_leaves_its_loop_uniform() {
        assert_eq!(arms(&[&[1], &[2, 3], &[3], &[1, 4], &[]], &[1]), [[(1, 2), (2, 3)]]);
    }

    #[test]
    fn a_uniform_exit_under_a_divergent_branch_makes_the_loop_divergent() {
        assert_eq!(arms(&[&[1], &[2, 3], &[3, 4], &[1], &[]], &[1]), [[(1, 2), (2, 3), (3, 4)]]);
    }

    #[test]
    fn a_span_takes_in_the_branch_that_leads_into_it() {
        assert_eq!(arms(&[&[1, 2], &[2, 3], &[3], &[]], &[1]), [[(0, 1), (1, 2), (2, 3)]]);
    }
}
