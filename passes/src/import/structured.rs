//! Structured control flow, which upstream's passes turn into branches, and the mending that those need.

use genx_dialects::{
    AluOp, Element, IntRelation,
    ir::{Attr, Builder, Op, OpState, Result, Running, Use},
};

use super::{program::all_within, switch::number_of_case};

/// Tells the source's own divisions from those that `lower-affine` makes.
const WRITTEN: &str = "genx.written";

pub fn flatten(running: &mut Running) -> Option<()> {
    let has_any = running.edit(|module, b| {
        let ops = all_within(module);
        let has_any = ops.iter().any(|op| op.name().starts_with("scf.") || op.name().starts_with("affine."));
        for op in ops {
            match op.name() {
                "scf.index_switch" => fit_cases(op, b)?,
                "memref.alloca_scope" => dissolve_scope(op, b),
                "arith.divsi" if has_any => b.set_attribute(op, WRITTEN, ()),
                _ => {}
            }
        }
        Ok(has_any)
    })?;
    if !has_any {
        return Some(());
    }
    running.upstream("lower-affine,convert-scf-to-cf")?;
    running.edit(|module, b| {
        all_within(module).into_iter().filter(|op| op.name() == "arith.divsi").for_each(|op| mend_ceildiv(op, b));
        Ok(())
    })?;
    running.verify()
}

/// Upstream compares only the low 32 bits. So a larger index must not be left to look like a case, and if a case is that
/// large, the switch goes by their numbers.
fn fit_cases<'c>(switch: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    const LIMIT: i64 = i32::MAX as i64;
    let cases = switch.attribute("cases").and_then(Attr::numbers).unwrap_or_default();
    let cast = |value, ty| b.create(OpState::new(b.ir(), "arith.index_cast").operand(value), &[ty]).result();
    let index = switch.operand(0);
    b.before(switch);
    let number = cast(index, b.ir().ty(Element::I64.scalar()));
    let fitted = if cases.iter().all(|&case| (1 - LIMIT..LIMIT).contains(&(case as i64))) {
        b.alu_by(AluOp::Smax, b.alu_by(AluOp::Smin, number, LIMIT), -LIMIT)
    } else {
        let numbers: Vec<_> = (0..cases.len()).map(|number| number.to_string()).collect();
        let numbers = b.ir().parse_attribute(&format!("array<i64: {}>", numbers.join(", ")));
        b.set_attribute(switch, "cases", numbers.ok_or_else(|| switch.error("cannot number the cases"))?);
        number_of_case(b, cases.iter().map(|&case| b.icmp_to(IntRelation::Eq, number, case as i64)))
    };
    b.set_operand(Use { user: switch, index: 0 }, cast(fitted, index.ty()));
    Ok(())
}

/// The scope has one block, in which upstream could make no branch. It frees nothing, since each `alloca` has its own memory.
fn dissolve_scope<'c>(scope: Op<'c>, b: &Builder<'c>) {
    let mut ops = scope.children();
    let yielded = ops.pop().map(Op::operands).unwrap_or_default();
    ops.into_iter().for_each(|op| b.move_before(op, scope));
    scope.results().into_iter().zip(yielded).for_each(|(result, value)| b.replace_uses(result, value));
    b.erase(scope);
}

/// For `a ceildiv b`, upstream divides `a <= 0 ? -a : a - 1`. Of the least integer, that is right only without a sign.
fn mend_ceildiv<'c>(division: Op<'c>, b: &Builder<'c>) {
    if division.attribute::<()>(WRITTEN).is_some() {
        return b.remove_attribute(division, WRITTEN);
    }
    let choice = division.operand(0).definition().filter(|op| op.name() == "arith.select");
    let test = choice.and_then(|choice| choice.operand(0).definition());
    if test.is_some_and(|test| {
        test.attribute("predicate") == Some(IntRelation::Sle) && test.location() == division.location()
    }) {
        let unsigned = OpState::new(b.ir(), "arith.divui").operand(division.operand(0)).operand(division.operand(1));
        b.replace(division, b.before(division).create(unsigned, &[division.result().ty()]).result());
    }
}
