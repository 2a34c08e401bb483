//! The `llvm.genx.simdcf` intrinsics. Those of CM's front end mark branches; `goto` and `join` carry their own masks.

use crate::{import::core::prelude::*, normalize::FRAME};

pub const ROWS: &[Row] = &[
    ("llvm.genx.simdcf.any", One(any)),
    ("llvm.genx.simdcf.predicate", One(gate)),
    ("llvm.genx.unmask.begin", One(|s| unmask(s, false).map(|()| s.b.int(Element::I32.scalar(), 0)))),
    ("llvm.genx.unmask.end", Effect(|s| unmask(s, true))),
    ("llvm.genx.simdcf.goto", Many(goto)),
    ("llvm.genx.simdcf.join", Many(join)),
    ("llvm.genx.simdcf.get.em", One(|s| predicate(s, 0))),
    ("llvm.genx.simdcf.savemask", One(|s| Ok(s.b.bitcast(widened(s, predicate(s, 0)?, 32), Element::I32)))),
    ("llvm.genx.simdcf.{unmask,remask}", One(mask_from_bits)),
];

fn predicate<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Value<'c>> {
    let value = s.operand(index)?;
    let fits = value.shape().is_mask() && value.shape().lanes <= 32;
    s.require(fits, format_args!("argument {index} must be a predicate of at most 32 lanes"))?;
    Ok(value)
}

fn any<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let is_branch = |usage: &Use| usage.user.name() == "llvm.cond_br" && s.op.next() == Some(usage.user);
    let uses = s.op.optional_result().map(Value::uses).unwrap_or_default();
    s.support(uses.iter().all(is_branch), "the result must go straight to a branch")?;
    let op = s.b.op_with(genx::Diverge { lanes: predicate(s, 0)? }, &[Element::I1.scalar()]);
    s.b.set_attribute(op, FRAME, 0_u32);
    Ok(op.result())
}

/// The first argument in the lanes that are on, and the second in the others.
fn gate<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let [value, neutral] = s.operands()?;
    Ok(s.b.select(s.b.value(genx::ActiveLanes {}, value.shape().mask()), value, neutral))
}

fn unmask<'c>(s: &Site<'_, 'c>, ends: bool) -> Result<'c> {
    s.b.op(genx::Unmask { ends });
    Ok(())
}

/// The execution mask, the resume mask, and the lanes of the first that the second has too.
fn masks<'c>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; 3]> {
    let (execution, resume) = (predicate(s, 0)?, predicate(s, 1)?);
    s.require(resume.shape().lanes <= execution.shape().lanes, "the resume mask is wider than the execution mask")?;
    Ok([execution, resume, s.b.slice(execution, 0, resume.shape().lanes)])
}

fn goto<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, [execution, resume, active], condition) = (s.b, masks(s)?, predicate(s, 2)?);
    s.require(condition.shape() == resume.shape(), "the condition must have the type of the resume mask")?;
    let staying = b.and(active, condition);
    let waiting = b.or(resume, b.and(active, b.not(condition)));
    Ok(vec![b.insert(execution, staying, 0), waiting, b.not(b.vote(VoteOp::Any, staying))])
}

fn join<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, [execution, resume, active]) = (s.b, masks(s)?);
    let joined = b.or(active, resume);
    Ok(vec![b.insert(execution, joined, 0), b.not(b.vote(VoteOp::Any, joined))])
}

fn mask_from_bits<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (bits, Shape { lanes, .. }) = (s.operand(1)?, s.result()?);
    s.require(bits.shape() == Element::I32.scalar() && lanes <= 32, "takes an i32, and gives at most 32 lanes")?;
    Ok(s.b.slice(s.b.bitcast(bits, Element::I1), 0, lanes))
}

fn widened<'c>(s: &Site<'_, 'c>, mask: Value<'c>, lanes: u32) -> Value<'c> {
    s.b.insert(s.b.int(Element::I1.vector(lanes), 0), mask, 0)
}
