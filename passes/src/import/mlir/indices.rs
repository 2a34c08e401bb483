//! Upstream lowers two things wrongly for large indices: `scf.index_switch`, and `ceildiv` in the affine dialect.
//!
//! Host code needs the same mending, so only upstream's ops are built here.

use genx_dialects::ir::OpState;

use crate::prelude::*;

/// Tells the source's own divisions from those that `lower-affine` makes.
const WRITTEN: &str = "genx.written";

/// Lowers the affine dialect, and leaves only switches that `convert-scf-to-cf` gets right.
pub fn lower_indices(context: &mut PassContext) -> Option<()> {
    let has_affine = context.edit(|module, b| {
        let ops = module.descendants();
        ops.iter().filter(|op| op.name() == "scf.index_switch").try_for_each(|&switch| fit_cases(switch, b))?;
        let has_affine = ops.iter().any(|op| op.name().starts_with("affine."));
        ops.into_iter().filter(|&op| has_affine && is_division(op)).for_each(|op| b.set_attribute(op, WRITTEN, ()));
        Ok(has_affine)
    })?;
    if !has_affine {
        return Some(());
    }
    context.upstream("lower-affine")?;
    context.edit(|module, b| {
        module.descendants().into_iter().filter(|&op| is_division(op)).for_each(|op| mend_ceildiv(op, b));
        Ok(())
    })
}

fn is_division(op: Op) -> bool {
    op.name() == "arith.divsi"
}

fn arith<'c>(b: &Builder<'c>, name: &'static str, operands: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
    b.create(operands.iter().copied().fold(OpState::new(b.ir(), name), OpState::operand), &[ty]).result()
}

/// Upstream compares only the low 32 bits. So a larger index must not be left to look like a case, and if a case is that
/// large, the switch goes by their numbers.
fn fit_cases<'c>(switch: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    const LIMIT: i64 = i32::MAX as i64;
    let (index, cases) = (switch.operand(0), switch.attribute("cases").and_then(Attr::numbers).unwrap_or_default());
    let parse = |text: String| b.ir().parse_attribute(&text).ok_or_else(|| switch.error("cannot number the cases"));
    let constant = |number: i64| {
        let state = OpState::new(b.ir(), "arith.constant").attribute("value", parse(format!("{number} : index"))?);
        Ok(b.create(state, &[index.ty()]).result())
    };
    b.before(switch);
    let fitted = if cases.iter().all(|&case| (1 - LIMIT..LIMIT).contains(&(case as i64))) {
        let capped = arith(b, "arith.minsi", &[index, constant(LIMIT)?], index.ty());
        arith(b, "arith.maxsi", &[capped, constant(-LIMIT)?], index.ty())
    } else {
        let numbers: Vec<_> = (0..cases.len()).map(|number| number.to_string()).collect();
        b.set_attribute(switch, "cases", parse(format!("array<i64: {}>", numbers.join(", ")))?);
        (0..).zip(cases).try_fold(constant(-1)?, |other, (number, case)| {
            let test = OpState::new(b.ir(), "arith.cmpi").operand(index).operand(constant(case as i64)?);
            let matches = b
                .create(test.attribute("predicate", IntRelation::Eq as i64), &[b.ir().ty(Element::I1.scalar())])
                .result();
            Ok(arith(b, "arith.select", &[matches, constant(number)?, other], index.ty()))
        })?
    };
    b.set_operand(Use { user: switch, index: 0 }, fitted);
    Ok(())
}

/// For `a ceildiv b`, upstream divides `a <= 0 ? -a : a - 1`. Of the least integer, that is right only without a sign.
fn mend_ceildiv<'c>(division: Op<'c>, b: &Builder<'c>) {
    if division.attribute::<()>(WRITTEN).is_some() {
        return b.remove_attribute(division, WRITTEN);
    }
    let made_with_it = |op: &Op| op.location() == division.location();
    let choice = division.operand(0).definition().filter(|op| op.name() == "arith.select");
    let test = choice.and_then(|choice| choice.operand(0).definition()).filter(made_with_it);
    if test.is_some_and(|test| test.attribute("predicate") == Some(IntRelation::Sle)) {
        b.replace(division, arith(b.before(division), "arith.divui", &division.operands(), division.result().ty()));
    }
}
