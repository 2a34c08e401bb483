//! The level above a subgroup: a workgroup's work is dealt out.

use super::workgroups;
use crate::{Conventions, OpLevel, prelude::*};

pub fn distribute(context: &mut PassContext) -> Option<()> {
    let conventions = Conventions::current();
    context.edit(|module, _| module.descendants().into_iter().try_for_each(check_places))?;
    if conventions.op_level == OpLevel::Lane { Some(()) } else { workgroups::distribute(context, conventions.op_level) }
}

fn check_places(op: Op<'_>) -> Result<'_> {
    if op.name().starts_with("xegpu.") && has_open_place(op) {
        return Err(op.error(format_args!("`{}` cannot take the number {}", op.name(), i64::MIN)));
    }
    Ok(())
}

/// In a list of constants, the least number stands for the next operand. Upstream does not verify that there is one.
fn has_open_place(op: Op) -> bool {
    let lists =
        ["const_offsets", "const_shape", "const_strides"].map(|name| op.attribute(name).and_then(Attr::numbers));
    let places = lists.into_iter().flatten().flatten().filter(|&bits| bits as i64 == i64::MIN).count();
    places > op.operands().into_iter().filter(|operand| matches!(operand.ty().kind(), TypeKind::Index)).count()
}
