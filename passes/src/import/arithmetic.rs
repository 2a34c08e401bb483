//! Constants, conversions, comparisons, and the ops that are one `genx` op.

use genx_dialects::{
    AluOp::{self, *},
    CastOp, FloatRelation, IntRelation, Literal,
    ir::{Attr, Builder, Result, Value},
};

use super::{
    rules::{Row, Rule::*},
    site::{ESCAPING_SLM, Site},
    types::{Checked, Lanes},
};

pub const ROWS: &[Row] = &[
    ("llvm.mlir.constant arith.constant index.constant index.bool.constant", Many(constant)),
    ("llvm.mlir.zero", Many(|s| Ok(s.result_parts()?.iter().map(|part| s.b.int(part.shape, 0)).collect()))),
    (
        "llvm.mlir.{undef,poison} ub.poison",
        Many(|s| Ok(s.result_parts()?.iter().map(|part| part.undef(s.b)).collect())),
    ),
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
    ("llvm.{fpext,fptrunc} arith.{extf,truncf}", One(change_format)),
    ("{llvm,arith}.sitofp", One(|s| Ok(s.b.cast(CastOp::Sitofp, s.extended(0, true)?, s.result()?.element)))),
    ("{llvm,arith}.uitofp", One(|s| Ok(s.b.cast(CastOp::Uitofp, s.extended(0, false)?, s.result()?.element)))),
    ("{llvm,arith}.fptosi", One(|s| to_integer(s, CastOp::Fptosi))),
    ("{llvm,arith}.fptoui", One(|s| to_integer(s, CastOp::Fptoui))),
    ("llvm.{intr,genx}.fptosi.sat", One(|s| Ok(s.b.cast(CastOp::Fptosi, s.operand(0)?, s.result()?.element)))),
    ("llvm.{intr,genx}.fptoui.sat", One(|s| Ok(s.b.cast(CastOp::Fptoui, s.operand(0)?, s.result()?.element)))),
    ("{llvm,arith,vector}.bitcast", One(bitcast)),
    ("llvm.icmp arith.cmpi index.cmp", One(compare_integers)),
    ("llvm.fcmp arith.cmpf", One(compare_floats)),
    ("{llvm,arith}.select", Many(select)),
];

/// Builds `kind` on the first operands.
pub fn alu<'c>(s: &Site<'_, 'c>, kind: AluOp) -> Result<'c, Value<'c>> {
    let inputs = (0..kind.arity()).map(|index| s.carried(index)).collect::<Result<Vec<_>>>()?;
    Ok(match s.operand_lanes(0)? {
        lanes if lanes.spare_bits() == 0 => s.b.alu_with(kind, &inputs, s.fastmath()),
        lanes => narrow_alu(s.b, kind, &inputs, lanes),
    })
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

/// Constants of these types, filled in turn from the numbers in `attr`.
pub fn constants<'c>(b: &Builder<'c>, attr: Option<Attr<'c>>, parts: &[Lanes]) -> Checked<Vec<Value<'c>>> {
    let count: usize = parts.iter().map(|part| part.shape.lanes as usize).sum();
    // The type of an integer attribute may be narrower than the constant's.
    let numbers = attr.and_then(|attr| attr.get::<i64>().map(|number| vec![number as u64]).or_else(|| attr.numbers()));
    let numbers = numbers.filter(|numbers| [1, count].contains(&numbers.len()));
    let mut numbers = numbers.ok_or("this form of constant is not supported")?.into_iter().cycle();
    let mut fill = |part: &Lanes| {
        let lane = |_| numbers.next().unwrap_or(0) & (u64::MAX >> (64 - part.bits));
        b.constant(Literal::from_fn(part.shape, lane))
    };
    Ok(parts.iter().map(&mut fill).collect())
}

fn constant<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    s.check(constants(s.b, s.op.attribute("value"), &s.result_parts()?))
}

pub fn extension(is_signed: bool) -> CastOp {
    if is_signed { CastOp::Sext } else { CastOp::Zext }
}

fn resize<'c>(s: &Site<'_, 'c>, is_signed: bool) -> Result<'c, Value<'c>> {
    let to = s.result_lanes()?;
    Ok(to.wrap(s.b, s.b.resize(extension(is_signed), s.extended(0, is_signed)?, to.shape.element)))
}

fn change_format<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    s.require(s.number("roundingmode").unwrap_or(0) == 0, "only rounding to nearest even is supported")?;
    Ok(s.b.cast(CastOp::Fconvert, s.operand(0)?, s.result()?.element))
}

fn to_integer<'c>(s: &Site<'_, 'c>, kind: CastOp) -> Result<'c, Value<'c>> {
    let to = s.result_lanes()?;
    Ok(to.wrap(s.b, s.b.cast(kind, s.operand(0)?, to.shape.element)))
}

fn bitcast<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (from, to, value) = (s.operand_lanes(0)?, s.result_lanes()?, s.carried(0)?);
    Ok(if from == to { value } else { from.repack(s.b, value, to) })
}

fn compare_integers<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    // Both upstream dialects number the relations as we do.
    let relation = s.op.attribute("predicate").or_else(|| IntRelation::from_keyword(&s.keyword("pred")));
    let relation = relation.ok_or_else(|| s.error("unknown predicate"))?;
    let is_signed = relation.keyword().starts_with('s');
    let (lhs, rhs) = (s.extended(0, is_signed)?, s.extended(1, is_signed)?);
    s.require(lhs.ty() == rhs.ty(), ESCAPING_SLM)?;
    Ok(s.b.icmp(relation, lhs, rhs))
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
        s.require(on_true.ty() == on_false.ty(), ESCAPING_SLM)?;
        Ok(s.b.select(condition, on_true, on_false))
    };
    s.parts_of(s.source(1)?).iter().zip(s.parts_of(s.source(2)?)).map(choose).collect()
}
