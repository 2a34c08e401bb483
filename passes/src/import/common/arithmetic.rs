//! Constants, conversions, comparisons, and the ops that are one `genx` op.

use genx_dialects::AluOp::*;

use super::{integers::Integer, subgroups::has_work_items};
use crate::import::{
    core::{ESCAPING_SLM, function_text, prelude::*},
    types::unstored_bits,
};
use crate::subgroup::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP};

pub const ROWS: &[Row] = &[
    ("{llvm.mlir,arith,complex}.constant index.constant index.bool.constant", Many(constant)),
    ("llvm.mlir.zero", Many(|s| Ok(s.result_parts()?.iter().map(|part| s.b.int(part.shape, 0)).collect()))),
    ("llvm.mlir.{undef,poison} ub.poison", Many(|s| s.undefined_results())),
    ("index.sizeof", One(|s| Ok(s.b.int(s.result()?, 64)))),
    ("llvm.add arith.addi index.add", One(|s| alu(s, Add))),
    ("llvm.sub arith.subi index.sub", One(|s| alu(s, Sub))),
    ("llvm.mul arith.muli index.mul", One(|s| alu(s, Mul))),
    ("llvm.sdiv arith.divsi index.divs", One(|s| alu(s, Sdiv))),
    ("llvm.udiv arith.divui index.divu", One(|s| alu(s, Udiv))),
    ("llvm.srem arith.remsi index.rems", One(|s| alu(s, Srem))),
    ("llvm.urem arith.remui index.remu", One(|s| alu(s, Urem))),
    ("llvm.and arith.andi index.and", One(|s| alu(s, And))),
    ("llvm.or arith.ori index.or", One(|s| alu(s, Or))),
    ("llvm.xor arith.xori index.xor", One(|s| alu(s, Xor))),
    ("llvm.shl arith.shli index.shl", One(|s| alu(s, Shl))),
    ("llvm.lshr arith.shrui index.shru", One(|s| alu(s, Lshr))),
    ("llvm.ashr arith.shrsi index.shrs", One(|s| alu(s, Ashr))),
    ("llvm.intr.smin arith.minsi index.mins", One(|s| alu(s, Smin))),
    ("llvm.intr.smax arith.maxsi index.maxs", One(|s| alu(s, Smax))),
    ("llvm.intr.umin arith.minui index.minu", One(|s| alu(s, Umin))),
    ("llvm.intr.umax arith.maxui index.maxu", One(|s| alu(s, Umax))),
    ("llvm.intr.sadd.sat", One(|s| alu(s, SaddSat))),
    ("llvm.intr.uadd.sat", One(|s| alu(s, UaddSat))),
    ("llvm.intr.ssub.sat", One(|s| alu(s, SsubSat))),
    ("llvm.intr.usub.sat", One(|s| alu(s, UsubSat))),
    ("llvm.intr.abs llvm.genx.absi math.absi", One(|s| alu(s, Abs))),
    ("llvm.intr.ctpop math.ctpop", One(|s| alu(s, Ctpop))),
    ("llvm.intr.ctlz llvm.genx.lzd math.ctlz", One(|s| alu(s, Ctlz))),
    ("llvm.intr.cttz math.cttz", One(|s| alu(s, Cttz))),
    ("llvm.intr.bitreverse llvm.genx.bfrev", One(|s| alu(s, Bitreverse))),
    ("llvm.fadd arith.addf", One(|s| alu(s, Fadd))),
    ("llvm.fsub arith.subf", One(|s| alu(s, Fsub))),
    ("llvm.fmul arith.mulf", One(|s| alu(s, Fmul))),
    ("llvm.fdiv llvm.genx.ieee.div arith.divf", One(|s| alu(s, Fdiv))),
    ("llvm.fneg arith.negf", One(|s| alu(s, Fneg))),
    ("llvm.intr.{fma,fmuladd} math.fma", One(|s| alu(s, Fma))),
    ("llvm.intr.sqrt llvm.genx.ieee.sqrt math.sqrt", One(|s| alu(s, Sqrt))),
    ("llvm.intr.fabs llvm.genx.absf math.absf", One(|s| alu(s, Fabs))),
    ("llvm.intr.minnum arith.minnumf", One(|s| alu(s, Fmin))),
    ("llvm.intr.maxnum arith.maxnumf", One(|s| alu(s, Fmax))),
    ("llvm.intr.floor llvm.genx.rndd math.floor", One(|s| alu(s, Floor))),
    ("llvm.intr.ceil llvm.genx.rndu math.ceil", One(|s| alu(s, Ceil))),
    ("llvm.intr.trunc llvm.genx.rndz math.trunc", One(|s| alu(s, Ftrunc))),
    ("llvm.intr.{roundeven,rint,nearbyint} llvm.genx.rnde math.roundeven", One(|s| alu(s, Roundeven))),
    ("llvm.{zext,trunc,inttoptr} arith.{extui,trunci,index_castui} index.castu", One(|s| resize(s, false))),
    ("llvm.sext arith.{extsi,index_cast} index.casts", One(|s| resize(s, true))),
    ("llvm.ptrtoint", One(|s| s.operand(0).and_then(|_| resize(s, false)))),
    ("{llvm,arith,vector,complex}.bitcast", One(bitcast)),
    ("llvm.icmp arith.cmpi index.cmp", One(compare_integers)),
    ("llvm.fcmp arith.cmpf", One(compare_floats)),
    ("{llvm,arith}.select", Many(select)),
];

/// Builds `kind` on the first operands.
pub fn alu<'c>(s: &Site<'_, 'c>, kind: AluOp) -> Result<'c, Value<'c>> {
    let lanes = s.of_any_width(0)?.1;
    if lanes == lanes.shape.into() {
        let inputs = (0..kind.arity()).map(|index| s.carried(index)).collect::<Result<Vec<_>>>()?;
        let result = as_opencl_allows(s, kind, &inputs).unwrap_or_else(|| s.b.alu_with(kind, &inputs, s.fastmath()));
        if result.shape().lanes == 1 && matches!(kind, Add | Sub | Mul | Shl) {
            keep_promises(s, result);
        }
        return Ok(result);
    }
    // Only LLVM's own intrinsics take wide integers.
    if s.is_call() && !s.name.starts_with("llvm.intr.") {
        (0..kind.arity()).try_for_each(|index| s.operand_lanes(index).map(drop))?;
    }
    let inputs = (0..kind.arity()).map(|index| Integer::operand(s, index)).collect::<Result<Vec<_>>>()?;
    Ok(inputs[0].alu(kind, &inputs[1..].iter().collect::<Vec<_>>()).value())
}

/// OpenCL lets a quotient of floats be off by 2.5 ulp and a root by 3, unless the program is built to round them right.
fn as_opencl_allows<'c>(s: &Site<'_, 'c>, kind: AluOp, inputs: &[Value<'c>]) -> Option<Value<'c>> {
    let (b, shape) = (s.b, inputs[0].shape());
    let is_inexact = matches!(kind, Fdiv | Sqrt) && shape.element == Element::F32 && has_work_items(s);
    is_inexact.then(|| function_text(s.frame.unit.source, "inexact-divide-sqrt"))??;
    let &[x, y] = inputs else { return Some(b.alu(NativeSqrt, inputs)) };
    // The scale keeps the reciprocal of a very large or very small divisor in range.
    let (size, power) = (b.alu(Fabs, &[y]), |exponent: i32| b.float(shape, f64::from(exponent).exp2()));
    let of_small = b.select(b.fcmp(FloatRelation::Olt, size, power(-96)), power(32), power(0));
    let scale = b.select(b.fcmp(FloatRelation::Ogt, size, power(96)), power(-32), of_small);
    let scaled = || b.fmul(b.alu_with(Fdiv, &[x, b.fmul(y, scale)], FastMath::ARCP), scale);
    let needs_no_scale =
        s.fastmath().intersects(FastMath::ARCP | FastMath::AFN) || scale.literal() == power(0).literal();
    Some(if needs_no_scale { b.alu_with(Fdiv, inputs, s.fastmath() | FastMath::ARCP) } else { scaled() })
}

/// An index can be taken apart only if it does not wrap.
fn keep_promises<'c>(s: &Site<'_, 'c>, result: Value<'c>) {
    // The LLVM dialect has a bit for each, and `arith` a name.
    let (bits, names) = (s.op.property::<u32>("overflowFlags").unwrap_or(0), s.keyword("overflowFlags"));
    for (bit, name, promise) in [(1, "nsw", NO_SIGNED_WRAP), (2, "nuw", NO_UNSIGNED_WRAP)] {
        if let Some(op) = result.definition().filter(|_| bits & bit != 0 || names.contains(name)) {
            s.b.set_attribute(op, promise, ());
        }
    }
}

/// Builds `kind` on integers that may be narrower than their carriers.
pub fn narrow_alu<'c>(b: &Builder<'c>, kind: AluOp, inputs: &[Value<'c>], lanes: Lanes) -> Value<'c> {
    let apply = |prepare: &dyn Fn(Value<'c>) -> Value<'c>| {
        b.alu(kind, &inputs.iter().map(|&input| prepare(input)).collect::<Vec<_>>())
    };
    let result = match kind {
        _ if lanes.spare_bits() == 0 => b.alu(kind, inputs),
        Sdiv | Srem | Ashr | Smin | Smax | Abs => apply(&|input| lanes.signed(b, input)),
        SaddSat | UaddSat | SsubSat | UsubSat => lanes.shift(b, Lshr, apply(&|input| lanes.shift(b, Shl, input))),
        Bitreverse => lanes.shift(b, Lshr, b.alu(kind, inputs)),
        Ctlz => b.alu_by(Sub, b.alu(kind, inputs), lanes.spare_bits()),
        Cttz => b.alu_by(Umin, b.alu(kind, inputs), lanes.bits.into()),
        _ => b.alu(kind, inputs),
    };
    lanes.wrap(b, result)
}

/// The numbers in `attr`, each in so many limbs. The type of an integer attribute may be narrower than its constant's.
pub fn limbs_in(attr: Attr, limbs: u32) -> Checked<Vec<u64>> {
    match (attr.numbers(), attr.get::<i64>()) {
        (Some(numbers), Some(narrow)) if numbers.len() == 1 || limbs == 1 => {
            Ok((0..limbs).map(|limb| if limb == 0 { narrow } else { narrow >> 63 } as u64).collect())
        }
        (Some(numbers), _) => Ok(numbers),
        _ if attr.to_string().starts_with("dense_resource") => {
            Err(format!("the data of `{attr}` is missing, or has another size").into())
        }
        _ => Err(Refusal::unsupported(UNKNOWN_CONSTANT)),
    }
}

const UNKNOWN_CONSTANT: &str = "this form of constant is not supported";

/// Constants of these types, filled in turn from the numbers in `attr`.
pub fn constants<'c>(b: &Builder<'c>, attr: Option<Attr<'c>>, parts: &[Lanes]) -> Checked<Vec<Value<'c>>> {
    let count: usize = parts.iter().map(|part| part.shape.lanes as usize).sum();
    let limbs = parts.first().map_or(1, |part| part.limbs());
    let numbers = limbs_in(attr.ok_or(UNKNOWN_CONSTANT)?, limbs)?;
    if ![limbs as usize, count].contains(&numbers.len()) {
        return Err(Refusal::unsupported(UNKNOWN_CONSTANT));
    }
    let mut numbers = numbers.into_iter().cycle();
    let mut fill = |part: &Lanes| {
        b.constant(Literal::from_fn(part.shape, |lane| numbers.next().unwrap_or(0) & part.used_bits(lane)))
    };
    Ok(parts.iter().map(&mut fill).collect())
}

fn constant<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let values = s.check(constants(s.b, s.op.attribute("value"), &s.result_parts()?))?;
    Ok(match unstored_bits(s.result_type()?) {
        0 => values,
        bits => vec![s.b.alu_by(Shl, values[0], bits.into())],
    })
}

pub fn extension(is_signed: bool) -> CastOp {
    if is_signed { CastOp::Sext } else { CastOp::Zext }
}

fn resize<'c>(s: &Site<'_, 'c>, is_signed: bool) -> Result<'c, Value<'c>> {
    Ok(Integer::operand(s, 0)?.resize(s.result_of_any_width()?.bits, is_signed).value())
}

fn bitcast<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let ((value, from), to) = (s.of_any_width(0)?, s.result_of_any_width()?);
    let (tail, new_tail) = (unstored_bits(s.source(0)?.ty()), unstored_bits(s.result_type()?));
    s.support(tail == new_tail, "the bits of a `tf32` cannot be cast")?;
    Ok(if from == to { value } else { from.repack(s.b, value, to) })
}

fn compare_integers<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    // Both upstream dialects number the relations as we do.
    let relation = s.op.attribute("predicate").or_else(|| IntRelation::from_keyword(&s.keyword("pred")));
    let relation = relation.ok_or_else(|| s.error("unknown predicate"))?;
    s.support(s.of_any_width(0)?.0.ty() == s.of_any_width(1)?.0.ty(), ESCAPING_SLM)?;
    Integer::pair(s).map(|[lhs, rhs]| lhs.compare(relation, &rhs))
}

fn compare_floats<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    use FloatRelation::*;
    // Between `false`, which is 0, and `true`.
    const RELATIONS: [FloatRelation; 14] = [Oeq, Ogt, Oge, Olt, Ole, One, Ord, Ueq, Ugt, Uge, Ult, Ule, Une, Uno];
    let ([lhs, rhs], number) = (s.operands()?, s.number("predicate").unwrap_or(0));
    Ok(match RELATIONS.get((number as usize).wrapping_sub(1)) {
        Some(&relation) => s.b.fcmp(relation, lhs, rhs),
        None => s.b.int(lhs.shape().mask(), (number != 0).into()),
    })
}

fn select<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let condition = s.operand(0)?;
    let choose = |(&on_true, &on_false): (&Value<'c>, &Value<'c>)| {
        s.support(on_true.ty() == on_false.ty(), ESCAPING_SLM)?;
        // Each lane of the condition chooses all the limbs of a wide integer.
        let (lanes, choices) = (on_true.shape().lanes, condition.shape().lanes);
        let spread = || s.b.read(condition, Region { offset: 0, vstride: 1, width: lanes / choices, stride: 0 }, lanes);
        Ok(s.b.select(if [1, lanes].contains(&choices) { condition } else { spread() }, on_true, on_false))
    };
    s.parts_of(s.source(1)?).iter().zip(s.parts_of(s.source(2)?)).map(choose).collect()
}
