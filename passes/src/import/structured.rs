//! Structured control flow, which upstream's passes turn into branches.

use genx_dialects::{
    AluOp, Element,
    ir::{Attr, Builder, Op, OpState, Result, Running, Use},
};

use super::program::all_within;

pub fn flatten(running: &mut Running) -> Option<()> {
    let has_any = running.edit(|module, b| {
        let ops = all_within(module);
        ops.iter().filter(|op| op.name() == "scf.index_switch").try_for_each(|&switch| clamp_index(switch, b))?;
        Ok(ops.iter().any(|op| op.name().starts_with("scf.") || op.name().starts_with("affine.")))
    })?;
    if has_any { running.upstream("lower-affine,convert-scf-to-cf").and_then(|()| running.verify()) } else { Some(()) }
}

/// Upstream compares only the low 32 bits, so a larger index must not be left to look like a case.
fn clamp_index<'c>(switch: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    const LIMIT: i64 = i32::MAX as i64;
    let cases = switch.attribute("cases").and_then(Attr::numbers).unwrap_or_default();
    if cases.into_iter().any(|case| !(1 - LIMIT..LIMIT).contains(&(case as i64))) {
        return Err(switch.error(format_args!("the magnitude of a case must be less than {LIMIT}")));
    }
    let cast = |value, ty| b.create(OpState::new(b.ir(), "arith.index_cast").operand(value), &[ty]).result();
    let index = switch.operand(0);
    b.before(switch);
    let number = cast(index, b.ir().ty(Element::I64.scalar()));
    let clamped = b.alu_by(AluOp::Smax, b.alu_by(AluOp::Smin, number, LIMIT), -LIMIT);
    b.set_operand(Use { user: switch, index: 0 }, cast(clamped, index.ty()));
    Ok(())
}
