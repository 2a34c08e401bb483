//! Structured control flow, which upstream's passes turn into branches.

use super::indices::lower_indices;
use crate::prelude::*;

pub fn flatten(context: &mut PassContext) -> Option<()> {
    let has_any = context.edit(|module, b| {
        let ops = module.descendants();
        ops.iter().filter(|op| op.name() == "memref.alloca_scope").for_each(|&scope| dissolve(scope, b));
        Ok(ops.iter().any(|op| op.name().starts_with("scf.") || op.name().starts_with("affine.")))
    })?;
    if !has_any {
        return Some(());
    }
    lower_indices(context)?;
    context.upstream("convert-scf-to-cf")?;
    context.verify()
}

/// The scope has one block, in which upstream could make no branch. It frees nothing, since each `alloca` has its own memory.
fn dissolve<'c>(scope: Op<'c>, b: &Builder<'c>) {
    let mut ops = scope.children();
    let yielded = ops.pop().map(Op::operands).unwrap_or_default();
    ops.into_iter().for_each(|op| b.move_before(op, scope));
    scope.results().into_iter().zip(yielded).for_each(|(result, value)| b.replace_uses(result, value));
    b.erase(scope);
}
