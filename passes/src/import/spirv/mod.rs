//! The `__spirv_*` functions that front ends call without defining them.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use genx_dialects::{AluOp::*, Axis, Coordinate, MathFunction, Scope};
use genx_visa::{Mark, Reach};

use super::{
    common::{arithmetic::alu, floats::math, lanes::extract},
    core::prelude::*,
    vc::{convert_16_bits, native_power, round_to_tf32},
};

pub const ROWS: &[Row] = &[
    ("__spirv_{BuiltIn,}LocalInvocationId{,_x,_y,_z}", One(|s| coordinate(s, Coordinate::LocalId))),
    ("__spirv_{BuiltIn,}WorkgroupId{,_x,_y,_z}", One(|s| coordinate(s, Coordinate::GroupId))),
    ("__spirv_{BuiltIn,}WorkgroupSize{,_x,_y,_z}", One(|s| coordinate(s, Coordinate::LocalSize))),
    ("__spirv_{BuiltIn,}NumWorkgroups{,_x,_y,_z}", One(|s| coordinate(s, Coordinate::GroupCount))),
    ("__spirv_{BuiltIn,}GlobalSize{,_x,_y,_z}", One(|s| in_threads(s, Coordinate::GroupCount))),
    (
        "__spirv_{BuiltIn,}GlobalInvocationId{,_x,_y,_z}",
        One(|s| Ok(s.b.add(in_threads(s, Coordinate::GroupId)?, coordinate(s, Coordinate::LocalId)?))),
    ),
    ("__spirv_{BuiltIn,}GlobalOffset{,_x,_y,_z}", One(|s| Ok(s.b.int(s.result()?, 0)))),
    ("__spirv_ControlBarrier", Effect(control_barrier)),
    ("__spirv_MemoryBarrier", Effect(|s| memory_barrier(s, 0))),
    ("__spirv_{ConvertFToBF16INTEL,ConvertBF16ToFINTEL}", One(|s| convert_16_bits(s, Element::BF16))),
    ("__spirv_RoundFToTF32INTEL", One(round_to_tf32)),
    ("__spirv_Ordered", One(|s| compare(s, FloatRelation::Ord))),
    ("__spirv_Unordered", One(|s| compare(s, FloatRelation::Uno))),
    (
        "__spirv_ocl_{exp,exp2,expm1,log,log2,log10,log1p,sin,cos,tan,asin,acos,atan,sinh,cosh,tanh,asinh,acosh,atanh} \
         __spirv_ocl_{erf,erfc,cbrt,rsqrt,round,pow,atan2,copysign} __spirv_ocl_{native,half}_{tan,rsqrt}",
        One(|s| library(s, MathFunction::from_keyword(last_word(s)).expect("the names above are keywords"))),
    ),
    ("__spirv_ocl_fmod", One(|s| library(s, MathFunction::Rem))),
    ("__spirv_ocl_powr", One(real_power)),
    ("__spirv_ocl_{native,half}_powr", One(native_power)),
    (
        "__spirv_ocl_{fma,sqrt,fabs,fmin,fmax,floor,ceil}",
        One(|s| alu(s, AluOp::from_keyword(last_word(s)).expect("the names above are ops"))),
    ),
    ("__spirv_ocl_mad", One(|s| alu(s, Fma))),
    ("__spirv_ocl_trunc", One(|s| alu(s, Ftrunc))),
    ("__spirv_ocl_{rint,roundne}", One(|s| alu(s, Roundeven))),
    ("__spirv_ocl_popcount", One(|s| alu(s, Ctpop))),
    ("__spirv_ocl_clz", One(|s| alu(s, Ctlz))),
    ("__spirv_ocl_ctz", One(|s| alu(s, Cttz))),
    ("__spirv_ocl_s_abs", One(|s| alu(s, Abs))),
    ("__spirv_ocl_s_min", One(|s| alu(s, Smin))),
    ("__spirv_ocl_s_max", One(|s| alu(s, Smax))),
    ("__spirv_ocl_u_min", One(|s| alu(s, Umin))),
    ("__spirv_ocl_u_max", One(|s| alu(s, Umax))),
    ("__spirv_ocl_{native,half}_sin", One(|s| alu(s, NativeSin))),
    ("__spirv_ocl_{native,half}_cos", One(|s| alu(s, NativeCos))),
    ("__spirv_ocl_{native,half}_sqrt", One(|s| alu(s, NativeSqrt))),
    ("__spirv_ocl_{native,half}_recip", One(|s| alu(s, NativeInv))),
    ("__spirv_ocl_{native,half}_divide", One(|s| s.operands().map(|[x, y]| s.b.fmul(x, s.b.alu(NativeInv, &[y]))))),
    ("__spirv_ocl_{native,half}_exp2", One(|s| alu(s, NativeExp2))),
    ("__spirv_ocl_{native,half}_exp", One(|s| Ok(s.b.alu(NativeExp2, &[times(s, s.operand(0)?, LOG2_E)?])))),
    ("__spirv_ocl_{native,half}_exp10", One(|s| Ok(s.b.alu(NativeExp2, &[times(s, s.operand(0)?, LOG2_10)?])))),
    ("__spirv_ocl_{native,half}_log2", One(|s| alu(s, NativeLog2))),
    ("__spirv_ocl_{native,half}_log", One(|s| times(s, alu(s, NativeLog2)?, LN_2))),
    ("__spirv_ocl_{native,half}_log10", One(|s| times(s, alu(s, NativeLog2)?, LOG10_2))),
];

/// The row for a call of a builtin, whose name may be mangled as in C++.
pub fn builtin_name(callee: &str) -> Option<String> {
    let (mangling, name) = callee.split_once("__spirv_")?;
    let length = match mangling {
        "" => name.len(),
        _ => mangling.strip_prefix("_Z")?.parse::<usize>().ok()?.checked_sub("__spirv_".len())?,
    };
    // Some also name their result type.
    Some(format!("__spirv_{}", name.get(..length)?.split("_R").next()?))
}

fn last_word<'a>(s: &'a Site) -> &'a str {
    s.name.rsplit('_').next().unwrap_or_default()
}

/// The axis is the end of the name, or else the argument.
fn coordinate<'c>(s: &Site<'_, 'c>, coordinate: Coordinate) -> Result<'c, Value<'c>> {
    let along = |&axis| s.b.value(genx::Launch { coordinate, axis }, Element::I32.scalar());
    let value = match Axis::from_keyword(last_word(s)) {
        Some(axis) => along(&axis),
        None => extract(s, s.b.concat(&Axis::ALL.iter().map(along).collect::<Vec<_>>()), s.operand(0)?, 1)?,
    };
    Ok(s.b.resize(CastOp::Zext, value, s.result()?.element))
}

fn in_threads<'c>(s: &Site<'_, 'c>, groups: Coordinate) -> Result<'c, Value<'c>> {
    Ok(s.b.mul(coordinate(s, groups)?, coordinate(s, Coordinate::LocalSize)?))
}

/// SPIR-V's scopes, from the widest on. A subgroup is one thread.
const SCOPES: [Option<Scope>; 5] = [Some(Scope::System), Some(Scope::Gpu), Some(Scope::Group), None, None];

fn memory_barrier<'c>(s: &Site<'_, 'c>, scope: usize) -> Result<'c> {
    let semantics = s.constant(scope + 1).unwrap_or(-1);
    let unnamed = [(0x100, Reach::Shared), (0x200, Reach::Global)].into_iter().filter(|(bit, _)| semantics & bit == 0);
    if let Some(scope) = s.choice(scope, "scope", 0, &SCOPES)? {
        crate::marks::marked(s.b, unnamed.map(|(_, memory)| Mark::Excludes(memory)), || s.b.op(genx::Fence { scope }));
    }
    Ok(())
}

fn control_barrier<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    memory_barrier(s, 1)?;
    if s.choice(0, "execution scope", 2, &SCOPES[2..])?.is_some() {
        s.b.op(genx::Barrier {});
    }
    Ok(())
}

fn compare<'c>(s: &Site<'_, 'c>, relation: FloatRelation) -> Result<'c, Value<'c>> {
    let ([x, y], result) = (s.operands()?, s.result()?);
    // As in OpenCL, a lane of a vector is all ones.
    let extension = if result.lanes == 1 { CastOp::Zext } else { CastOp::Sext };
    Ok(s.b.resize(extension, s.b.fcmp(relation, x, y), result.element))
}

fn library<'c>(s: &Site<'_, 'c>, function: MathFunction) -> Result<'c, Value<'c>> {
    let inputs = (0..s.op.operand_count().max(1)).map(|index| s.operand(index)).collect::<Result<Vec<_>>>()?;
    let mut fastmath = s.fastmath();
    if s.name.contains("native_") || s.name.contains("half_") {
        fastmath |= FastMath::AFN;
    }
    Ok(math(s.b, function, &inputs, fastmath))
}

/// `exp(y * log(x))`, which unlike `pow` is a NaN wherever that product is.
fn real_power<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    use FloatRelation::*;
    let (b, [x, y]) = (s.b, s.operands()?);
    s.require(x.shape().element.is_float(), "the arguments must be floats")?;
    let is = |relation, value, number| b.fcmp(relation, value, b.float(x.shape(), number));
    let zero_times_infinity = b.and(is(Oeq, y, 0.0), b.or(is(Oeq, x, 0.0), is(Oeq, x, f64::INFINITY)));
    let infinity_times_zero = b.and(is(Ueq, b.fabs(y), f64::INFINITY), is(Oeq, x, 1.0));
    let is_nan = b.or(is(Ult, x, 0.0), b.or(zero_times_infinity, infinity_times_zero));
    Ok(b.select(is_nan, b.float(x.shape(), f64::NAN), math(b, MathFunction::Pow, &[b.fabs(x), y], s.fastmath())))
}

fn times<'c>(s: &Site<'_, 'c>, x: Value<'c>, factor: f64) -> Result<'c, Value<'c>> {
    s.require(x.shape().element.is_float(), "the argument must be a float")?;
    Ok(s.b.fmul(x, s.b.float(x.shape(), factor)))
}
