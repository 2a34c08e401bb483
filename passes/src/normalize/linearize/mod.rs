//! Replaces the branches that each lane takes on its own with masks, and with branches that the whole thread takes.

mod masking;
mod span;

use super::{FRAME, PER_LANE, WHOLE, require_translated, traps::is_exit};
use crate::{planning::spans::BlockOrder, prelude::*};

/// A branch on a `genx.diverge`.
#[derive(Clone, Copy)]
struct Divergence<'c> {
    /// Those that take the first edge.
    lanes: Value<'c>,
    /// The call whose assignments it masks; `None` for all.
    frame: Option<u32>,
}

impl<'c> Divergence<'c> {
    /// The one that `block` ends in.
    fn after(block: Block<'c>) -> Option<Self> {
        let Terminator::Branch(condition, _) = block.terminator().get()? else { return None };
        let genx::Diverge { lanes } = condition.defined_by()?;
        (lanes.shape().lanes > 1).then_some(Self { lanes, frame: condition.definition()?.attribute(FRAME) })
    }
}

pub const PASS: Pass = Pass {
    name: "genx-linearize",
    summary: "Turn the branches that each lane takes on its own into masks",
    options: &[],
    run: |context| require_translated(context).and_then(|()| pass::each_function(context, run)),
};

fn run<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    if function.ops().iter().any(|op| matches!(op.name(), "genx.diverge" | "genx.unmask")) {
        let cfg = Cfg::of(function);
        let unmasked = take_unmasked(&cfg, b)?;
        let order = cfg.layout(|number| is_exit(cfg.blocks[number]));
        let blocks: Vec<_> = order.iter().map(|&number| cfg.blocks[number]).collect();
        let divergent = (0..blocks.len()).filter(|&place| Divergence::after(blocks[place]).is_some());
        for span in BlockOrder::new(cfg.successors_in(&order)).spans_around(divergent) {
            span::rewrite(&blocks[span], &unmasked, b)?;
        }
    }
    function.ops().into_iter().for_each(|op| settle(op, b));
    Ok(())
}

/// Erases each `genx.unmask`, and gives the ops that stood between them.
fn take_unmasked<'c>(cfg: &Cfg<'c>, b: &Builder<'c>) -> Result<'c, FxHashSet<Op<'c>>> {
    let (mut unmasked, mut is_unmasked) = (FxHashSet::default(), false);
    for op in cfg.ops() {
        match op.get() {
            Some(genx::Unmask { ends }) if ends == is_unmasked => {
                is_unmasked = !ends;
                b.erase(op);
            }
            Some(_) => return Err(op.error("unmasked regions must begin and end in turn")),
            None if !is_unmasked => {}
            None if op.get::<genx::Diverge>().is_some() => return Err(op.error("cannot branch in an unmasked region")),
            None => _ = unmasked.insert(op),
        }
    }
    Ok(unmasked)
}

/// What no divergent branch is around happens in all lanes.
fn settle<'c>(op: Op<'c>, b: &Builder<'c>) {
    match op.view() {
        View::Diverge(genx::Diverge { lanes }) => b.replace(op, b.before(op).vote(VoteOp::Any, lanes)),
        View::ActiveLanes(_) => b.replace(op, b.before(op).int(op.result().shape(), 1)),
        View::Unmask(_) => b.erase(op),
        View::Gather(_) | View::Scatter(_) => b.remove_attribute(op, WHOLE),
        View::Load(_) | View::Store(_) | View::LoadWindow(_) | View::StoreWindow(_) | View::Slm(_) => {
            [PER_LANE, FRAME].into_iter().for_each(|name| b.remove_attribute(op, name));
        }
        _ => {}
    }
}
