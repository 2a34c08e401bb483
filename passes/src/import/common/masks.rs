//! Which loads and stores a divergent branch masks. Only the source can tell a vector's lanes from the pieces of a copy,
//! an aggregate or a matrix, which may be as many as the branch's by chance.

use std::iter::successors;

use crate::{
    import::{core::prelude::*, types::dimensions},
    normalize::{FRAME, PER_LANE},
};

/// Applies `rule`. If the op moves a vector of one dimension, its loads and stores are only for the lanes that are on.
pub fn per_lane<'c, T>(s: &Site<'_, 'c>, rule: impl FnOnce(&Site<'_, 'c>) -> Result<'c, T>) -> Result<'c, T> {
    annotate(s, rule, |access| s.b.set_attribute(access, PER_LANE, ()))
}

/// The same for a store that may be an assignment in CM.
pub fn assignment<'c>(s: &Site<'_, 'c>, rule: impl FnOnce(&Site<'_, 'c>) -> Result<'c>) -> Result<'c> {
    annotate(s, rule, |store| s.b.set_attribute(store, FRAME, 0_u32))
}

fn annotate<'c, T>(
    s: &Site<'_, 'c>,
    rule: impl FnOnce(&Site<'_, 'c>) -> Result<'c, T>,
    note: impl Fn(Op<'c>),
) -> Result<'c, T> {
    if s.op.operands().into_iter().chain(s.op.results()).map(|value| dimensions(value.ty()).len()).max() != Some(1) {
        return rule(s);
    }
    let start = s.b.undef(Element::I1.scalar()).definition().expect("a result");
    let built = rule(s)?;
    let is_access =
        |op: &Op| matches!(op.view(), View::Load(_) | View::Store(_) | View::LoadWindow(_) | View::StoreWindow(_));
    successors(start.next(), |op| op.next()).filter(is_access).for_each(note);
    s.b.erase(start);
    Ok(built)
}
