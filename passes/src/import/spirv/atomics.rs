//! Atomic updates. SPIR-V has the scope and the ordering before the values, and OpenCL C after them or not at all.

use genx_dialects::Scope;

use super::{
    barriers::{fence, scope},
    names::{Number, first_parameter},
};
use crate::import::{
    core::{name_of, prelude::*},
    llvm::pointee,
};

pub const ROWS: &[Row] = &[
    (
        "__spirv_Atomic{Load,Store,Exchange,CompareExchange,CompareExchangeWeak,IIncrement,IDecrement,IAdd,ISub} \
         __spirv_Atomic{SMin,UMin,SMax,UMax,And,Or,Xor,FAddEXT,FMinEXT,FMaxEXT}",
        Many(of_spirv),
    ),
    (
        "opencl.atomic_{inc,dec,xchg,cmpxchg,load,store,exchange} opencl.atomic_{,fetch_}{add,sub,min,max,and,or,xor}",
        Many(of_opencl),
    ),
];

/// The bits of SPIR-V's semantics that include each half of an ordering.
const ACQUIRES: i64 = 0x1a;
const RELEASES: i64 = 0x1c;

fn of_spirv<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    use AtomicOp::*;
    let update = match s.name.trim_start_matches("__spirv_Atomic").trim_end_matches("EXT") {
        "Store" => Exchange,
        "CompareExchange" | "CompareExchangeWeak" => CompareExchange,
        "IIncrement" => Inc,
        "IDecrement" => Dec,
        name => {
            AtomicOp::from_keyword(&name.trim_start_matches('I').to_lowercase()).expect("the other rows have our names")
        }
    };
    let inputs = if update == CompareExchange { vec![5, 4] } else { Vec::from_iter(3..3 + update.inputs()) };
    atomic(s, update, &inputs, scope(s, 1)?, s.constant(2).unwrap_or(-1))
}

fn of_opencl<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    const RELAXED: i64 = 0;
    let name = s.name.trim_start_matches("opencl.atomic_");
    let sign = match (first_parameter(&name_of(s.symbol()?)), name.trim_start_matches("fetch_")) {
        (Some(Number::Float), "add" | "sub" | "min" | "max") => "f",
        (Some(Number::Signed), "min" | "max") => "s",
        (_, "min" | "max") => "u",
        _ => "",
    };
    let update = match name.trim_start_matches("fetch_") {
        "xchg" | "store" => AtomicOp::Exchange,
        "cmpxchg" => AtomicOp::CompareExchange,
        name => AtomicOp::from_keyword(&format!("{sign}{name}")).expect("the other rows have our names"),
    };
    // Those of OpenCL 1 are always relaxed, and the later ones only if they say so.
    let is_ordered = name.starts_with("fetch_") || ["load", "store", "exchange"].contains(&name);
    let is_relaxed = !is_ordered || s.constant(1 + update.inputs()).is_ok_and(|order| order == RELAXED);
    atomic(s, update, &Vec::from_iter(1..=update.inputs()), Some(Scope::Gpu), if is_relaxed { 0 } else { -1 })
}

fn atomic<'c>(
    s: &Site<'_, 'c>,
    update: AtomicOp,
    inputs: &[usize],
    scope: Option<Scope>,
    semantics: i64,
) -> Result<'c, Vec<Value<'c>>> {
    let (inputs, result) =
        (inputs.iter().map(|&index| s.operand(index)).collect::<Result<Vec<_>>>()?, s.op.optional_result());
    let shape = inputs.first().map_or_else(|| s.result(), |input| Ok(input.shape()))?;
    let suits = matches!(update, AtomicOp::Load | AtomicOp::Exchange) || update.is_float() == shape.element.is_float();
    s.require(suits && inputs.iter().all(|input| input.shape() == shape), "this update does not apply to these types")?;
    let fenced = |half| if semantics & half == 0 { Ok(()) } else { fence(s, scope, -1) };
    fenced(RELEASES)?;
    let old = pointee(s, 0)?.atomic(s, update, &inputs, shape)?;
    fenced(ACQUIRES).map(|()| Vec::from_iter(result.map(|_| old)))
}
