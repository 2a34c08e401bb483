//! An `alloca` gives the same memory each time it runs, so what it gave last time must be out of use by then.

use std::iter::successors;

use indexmap::IndexSet;

use crate::{analysis::liveness::Liveness, idioms::parameter_for, import::core::is_function, prelude::*};

/// Whether a loop brings the memref that `allocation` gives, or a view of it, back to `allocation` and on to a use.
pub fn outlives_its_round(allocation: Op) -> bool {
    let (aliases, function) = (aliases(allocation.result()), allocation.block().parent());
    if !is_function(function) || aliases.iter().all(|alias| alias.definition().is_some()) {
        return false;
    }
    let cfg = Cfg::of(Function(function));
    let liveness = Liveness::of(&cfg);
    let outermost =
        |user| successors(Some(user), |op: &Op| Some(op.block().parent())).find(|op| op.block().parent() == function);
    aliases.into_iter().filter(|alias| cfg.number(alias.block()).is_some()).any(|alias| {
        let users = alias.uses().into_iter().filter_map(|usage| outermost(usage.user));
        liveness.range_to(&cfg, alias, users).contains(liveness.reads_at(allocation))
    })
}

/// The memrefs that may lie in `memref`.
fn aliases(memref: Value<'_>) -> IndexSet<Value<'_>> {
    let (mut aliases, mut next) = (IndexSet::from([memref]), 0);
    while let Some(&alias) = aliases.get_index(next) {
        for usage in alias.uses() {
            let is_memref = |result: &Value| matches!(result.ty().kind(), TypeKind::MemRef(_));
            aliases.extend(usage.user.results().into_iter().filter(is_memref).chain(parameter_for(usage)));
        }
        next += 1;
    }
    aliases
}
