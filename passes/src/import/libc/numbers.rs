//! `math.h`. Nothing sets `errno`.

use genx_dialects::MathFunction;

use super::declared;
use crate::import::{
    common::floats::{math, power_of_ten},
    core::prelude::*,
    llvm::scale,
};

pub const ROWS: &[Row] = &[
    (
        "{exp,exp2,expm1,log,log2,log10,log1p,sin,cos,tan,asin,acos,atan,sinh,cosh,tanh,asinh,acosh,atanh}{,f} \
         {erf,erfc,cbrt,round}{,f}",
        One(|s| library(s, "ff", by_name(s, MathFunction::from_keyword))),
    ),
    ("{pow,atan2,copysign}{,f}", One(|s| library(s, "fff", by_name(s, MathFunction::from_keyword)))),
    ("fmod{,f}", One(|s| library(s, "fff", MathFunction::Rem))),
    ("{sqrt,fabs,floor,ceil}{,f}", One(|s| alu(s, "ff", by_name(s, AluOp::from_keyword)))),
    ("{fmin,fmax}{,f}", One(|s| alu(s, "fff", by_name(s, AluOp::from_keyword)))),
    ("fma{,f}", One(|s| alu(s, "ffff", AluOp::Fma))),
    ("trunc{,f}", One(|s| alu(s, "ff", AluOp::Ftrunc))),
    ("{rint,nearbyint,roundeven}{,f}", One(|s| alu(s, "ff", AluOp::Roundeven))),
    ("exp10{,f}", One(|s| declared(s, "ff").and_then(|()| power_of_ten(s)))),
    ("{ldexp,scalbn}{,f}", One(|s| declared(s, "fif").and_then(|()| scale(s)))),
];

/// What has the function's name, which for `float` has an `f` after it.
fn by_name<T>(s: &Site, from_keyword: fn(&str) -> Option<T>) -> T {
    from_keyword(&s.name).or_else(|| from_keyword(s.name.strip_suffix('f')?)).expect("the names above are keywords")
}

fn library<'c>(s: &Site<'_, 'c>, letters: &str, function: MathFunction) -> Result<'c, Value<'c>> {
    declared(s, letters).map(|()| math(s.b, function, &s.values_of(&s.op.operands()), s.fastmath()))
}

fn alu<'c>(s: &Site<'_, 'c>, letters: &str, kind: AluOp) -> Result<'c, Value<'c>> {
    declared(s, letters).map(|()| s.b.alu_with(kind, &s.values_of(&s.op.operands()), s.fastmath()))
}
