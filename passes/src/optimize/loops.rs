//! Two ways to copy the header of a loop: to its end, and to the way in.

use crate::{idioms::replay, prelude::*};

/// The most ops that are written twice: of a test, and of a whole round.
const MAX_ROTATED: usize = 8;
const MAX_PEELED: usize = 256;
/// Fewer zeros are quicker to write than a round is to fetch.
const MIN_ZERO_BYTES: u32 = 1024;

pub const ROTATE: Pass = Pass {
    name: "genx-rotate-loops",
    summary: "Make loops test at their end",
    options: &[],
    run: |context| pass::each_function(context, rotate),
};

pub const PEEL: Pass = Pass {
    name: "genx-peel-loops",
    summary: "Run the first round of a dpas loop before it, so that its accumulators need no clearing",
    options: &[],
    run: |context| pass::each_function(context, peel),
};

/// Turns a loop that tests before each round into one that tests after it, which saves each round a jump and a block.
fn rotate<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let cfg = Cfg::of(function);
    // Outer loops come first, so what is said of the later ones still holds.
    for number in headers(&cfg) {
        let (inside, ops) = (sources(number, true, &cfg), cfg.blocks[number].ops());
        let is_short_test = ops.len() <= MAX_ROTATED && ops[..ops.len() - 1].iter().all(|op| op.is_pure());
        if let [latch] = inside[..]
            && let Some(Terminator::Jump(_)) = latch.terminator().get()
            && let Some(header) = is_short_test.then(|| Header::of(number, &cfg)).flatten()
        {
            header.copy_to(latch, b);
        }
    }
    Ok(())
}

/// Runs the first round of a matrix product before its loop, where `dpas` needs no accumulator, so that none is cleared.
fn peel<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let cfg = Cfg::of(function);
    for number in headers(&cfg) {
        let body = cfg.blocks[number];
        let (&[before], true) = (&sources(number, false, &cfg)[..], sources(number, true, &cfg) == [body]) else {
            continue;
        };
        let Some(mut entry) = before.edges().into_iter().find(|edge| edge.target == body) else { continue };
        let cleared =
            body.arguments().into_iter().zip(&entry.arguments).filter(|(_, first)| first.splat_bits() == Some(0));
        let bytes: u32 = cleared.filter(|&(sum, _)| is_accumulator(sum)).map(|(sum, _)| sum.shape().bytes()).sum();
        if bytes >= MIN_ZERO_BYTES
            && body.ops().len() <= MAX_PEELED
            && let Some(header) = Header::of(number, &cfg)
        {
            let first = b.append_block(function.0);
            b.move_block_after(first, before);
            b.change_terminator(before, |terminator| {
                let edge = terminator.edges_mut().iter_mut().find(|edge| edge.target == body).expect("the way in");
                entry = std::mem::replace(edge, Edge { target: first, arguments: vec![] });
            });
            b.at_end(first).op(Terminator::Jump(entry));
            header.copy_to(first, b);
        }
    }
    Ok(())
}

fn headers(cfg: &Cfg) -> Vec<usize> {
    (0..cfg.blocks.len()).filter(|&block| cfg.is_header(block)).collect()
}

/// A block for each edge to a header from inside its loop, or from outside.
fn sources<'c>(header: usize, is_inside: bool, cfg: &Cfg<'c>) -> Vec<Block<'c>> {
    let chosen = cfg.predecessors[header].iter().filter(|&&from| cfg.loops(from).contains(header) == is_inside);
    chosen.map(|&from| cfg.blocks[from]).collect()
}

fn is_accumulator(value: Value) -> bool {
    value.uses().into_iter().any(|Use { user, .. }| match user.view() {
        View::Dpas(dpas) => dpas.accumulator == Some(value),
        View::Read(_) | View::Bitcast(_) => is_accumulator(user.result()),
        _ => false,
    })
}

/// A header with one edge into its loop and one out of it.
struct Header<'c> {
    block: Block<'c>,
    /// For each edge, the header's values that are used beyond it, and where.
    uses: [Vec<(Value<'c>, Vec<Use<'c>>)>; 2],
}

impl<'c> Header<'c> {
    fn of(number: usize, cfg: &Cfg<'c>) -> Option<Self> {
        let (header, is_inside) = (cfg.blocks[number], |block: usize| cfg.loops(block).contains(number));
        let (Terminator::Branch(..), &[first, second]) = (header.terminator().get()?, &cfg.successors[number][..])
        else {
            return None;
        };
        if is_inside(first) == is_inside(second) {
            return None;
        }
        let (inward, exit) = if is_inside(first) { (0, second) } else { (1, first) };
        let edge_before = |usage: &Use<'c>| match cfg.number(usage.user.block())? {
            block if is_inside(block) => Some(inward),
            block => (cfg.predecessors[exit] == [number] && cfg.dominates(exit, block)).then_some(1 - inward),
        };
        let mut uses = [vec![], vec![]];
        for value in header.arguments().into_iter().chain(header.ops().into_iter().flat_map(|op| op.results())) {
            let mut beyond = [vec![], vec![]];
            for usage in value.uses().into_iter().filter(|usage| usage.user.block() != header) {
                beyond[edge_before(&usage)?].push(usage);
            }
            for (all, these) in uses.iter_mut().zip(beyond).filter(|(_, these)| !these.is_empty()) {
                all.push((value, these));
            }
        }
        Some(Self { block: header, uses })
    }

    /// Replaces the jump from `from` to the header with a copy of the header.
    fn copy_to(self, from: Block<'c>, b: &Builder<'c>) {
        b.change_terminator(self.block, |terminator| {
            for (edge, uses) in terminator.edges_mut().iter_mut().zip(&self.uses) {
                let between = b.append_block(self.block.parent());
                b.move_block_after(between, self.block);
                let receive = |value: &Value<'c>| b.add_argument(between, value.shape());
                let onward = Edge { target: edge.target, arguments: edge.arguments.iter().map(receive).collect() };
                for (value, uses) in uses {
                    let argument = receive(value);
                    uses.iter().for_each(|&usage| b.set_operand(usage, argument));
                    edge.arguments.push(*value);
                }
                b.at_end(between).op(Terminator::Jump(onward));
                edge.target = between;
            }
        });
        let jump = from.terminator();
        let mut next_round: FxHashMap<_, _> = self.block.arguments().into_iter().zip(jump.operands()).collect();
        replay(self.block.ops(), &mut next_round, b.before(jump));
        b.erase(jump);
    }
}
