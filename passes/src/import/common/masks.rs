//! Which accesses a divergent branch masks. Only the source can tell a vector's lanes from the pieces of a copy,
//! an aggregate or a matrix, which may be as many as the branch's by chance.

use std::iter::successors;

use crate::{
    import::{core::prelude::*, types::dimensions},
    normalize::{FRAME, PER_LANE, WHOLE},
};

/// Applies `rule`. If the op moves a vector of one dimension, its accesses are only for the lanes that are on. Any other op
/// happens as a whole, even if it takes gathers or scatters.
pub fn per_lane<'c, T>(s: &Site<'_, 'c>, rule: impl FnOnce(&Site<'_, 'c>) -> Result<'c, T>) -> Result<'c, T> {
    let has_lanes = moves_one_dimension(s.op);
    annotate(s, rule, |op| match op.view() {
        View::Gather(_) | View::Scatter(_) if !has_lanes => s.b.set_attribute(op, WHOLE, ()),
        View::Load(_) | View::Store(_) | View::LoadWindow(_) | View::StoreWindow(_) if has_lanes => {
            s.b.set_attribute(op, PER_LANE, ());
        }
        _ => {}
    })
}

/// The same for a store that may be an assignment in CM.
pub fn assignment<'c>(s: &Site<'_, 'c>, rule: impl FnOnce(&Site<'_, 'c>) -> Result<'c>) -> Result<'c> {
    let note = |op: Op<'c>| op.get::<genx::Store>().into_iter().for_each(|_| s.b.set_attribute(op, FRAME, 0_u32));
    if moves_one_dimension(s.op) { annotate(s, rule, note) } else { rule(s) }
}

fn moves_one_dimension(op: Op) -> bool {
    op.operands().into_iter().chain(op.results()).map(|value| dimensions(value.ty()).len()).max() == Some(1)
}

/// Applies `rule`, and shows `note` each op that it has built.
fn annotate<'c, T>(
    s: &Site<'_, 'c>,
    rule: impl FnOnce(&Site<'_, 'c>) -> Result<'c, T>,
    note: impl Fn(Op<'c>),
) -> Result<'c, T> {
    let start = s.b.undef(Element::I1.scalar()).definition().expect("a result");
    let built = rule(s)?;
    let blocks = successors(Some(start.block()), |&block| block.next().filter(|_| block != s.b.block()));
    successors(start.next(), |op| op.next()).chain(blocks.skip(1).flat_map(Block::ops)).for_each(note);
    s.b.erase(start);
    Ok(built)
}
