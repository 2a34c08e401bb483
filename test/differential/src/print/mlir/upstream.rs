//! One instruction in upstream's `arith`, `math` or `vector` dialect, where an op there means the same.

use super::Printer;
use super::instruction::literal;
use crate::program::{Instruction, Op, Value};
use crate::types::{Element, Region};

/// Upstream's names for lane-by-lane ops. Its `fptosi` and `fptoui` are left out, because they do not clamp.
const NAMES: &[(&str, &str)] = &[
    ("add", "arith.addi"),
    ("sub", "arith.subi"),
    ("mul", "arith.muli"),
    ("sdiv", "arith.divsi"),
    ("udiv", "arith.divui"),
    ("srem", "arith.remsi"),
    ("urem", "arith.remui"),
    ("and", "arith.andi"),
    ("or", "arith.ori"),
    ("xor", "arith.xori"),
    ("shl", "arith.shli"),
    ("lshr", "arith.shrui"),
    ("ashr", "arith.shrsi"),
    ("smin", "arith.minsi"),
    ("smax", "arith.maxsi"),
    ("umin", "arith.minui"),
    ("umax", "arith.maxui"),
    ("abs", "math.absi"),
    ("ctpop", "math.ctpop"),
    ("ctlz", "math.ctlz"),
    ("cttz", "math.cttz"),
    ("fadd", "arith.addf"),
    ("fsub", "arith.subf"),
    ("fmul", "arith.mulf"),
    ("fdiv", "arith.divf"),
    ("fma", "math.fma"),
    ("sqrt", "math.sqrt"),
    ("fneg", "arith.negf"),
    ("fabs", "math.absf"),
    ("fmin", "arith.minnumf"),
    ("fmax", "arith.maxnumf"),
    ("floor", "math.floor"),
    ("ceil", "math.ceil"),
    ("ftrunc", "math.trunc"),
    ("roundeven", "math.roundeven"),
    ("math round", "math.round"),
    ("math rem", "arith.remf"),
    ("math copysign", "math.copysign"),
    ("math minimum", "arith.minimumf"),
    ("math maximum", "arith.maximumf"),
    ("zext", "arith.extui"),
    ("sext", "arith.extsi"),
    ("trunc", "arith.trunci"),
    ("sitofp", "arith.sitofp"),
    ("uitofp", "arith.uitofp"),
];

fn renamed(name: &str) -> Option<&'static str> {
    NAMES.iter().find(|names| names.0 == name).map(|names| names.1)
}

impl Printer<'_> {
    pub(super) fn upstream(&self, Instruction { op, inputs, index, mask, result }: &Instruction) -> Option<String> {
        let result = result.filter(|_| index.is_none() && mask.is_none())?;
        let (names, ty) = (self.names(inputs), result.ty);
        let from = inputs.first().map_or(ty, |input| input.ty);
        let widens = ty.element.bits().cmp(&from.element.bits());
        let text = match op {
            Op::Constant(lanes) => format!("arith.constant {}", literal(ty, lanes)),
            Op::Integer(op) => format!("{} {names} : {ty}", renamed(op.name)?),
            Op::Float(op) => format!("{} {names} : {ty}", renamed(op.name)?),
            Op::Cast(_) if from.element.is_float() && ty.element.is_float() && widens.is_ne() => {
                format!("arith.{} {names} : {from} to {ty}", if widens.is_gt() { "extf" } else { "truncf" })
            }
            Op::Cast(cast) => format!("{} {names} : {from} to {ty}", renamed(&cast.name())?),
            Op::Bitcast if widens.is_eq() => format!("arith.bitcast {names} : {from} to {ty}"),
            Op::Bitcast if from.lanes > 1 && ty.lanes > 1 => format!("vector.bitcast {names} : {from} to {ty}"),
            Op::Compare(relation) => {
                format!(
                    "arith.cmp{} {}, {names} : {from}",
                    if from.element.is_float() { 'f' } else { 'i' },
                    relation.name
                )
            }
            Op::Select => format!("arith.select {names} : {}, {ty}", Element::I1.by(ty.lanes)),
            Op::Any if from.lanes > 1 => format!("vector.reduction <or>, {names} : {from} into i1"),
            Op::All if from.lanes > 1 => format!("vector.reduction <and>, {names} : {from} into i1"),
            Op::Read(region) => self.upstream_read(inputs[0], *region, result)?,
            Op::Write(region) => self.upstream_write(inputs[0], inputs[1], *region)?,
            Op::Shuffle(picks) if ty.lanes > 1 && inputs.len() == 2 && inputs.iter().all(|it| it.ty.lanes > 1) => {
                format!("vector.shuffle {names} {picks:?} : {from}, {}", inputs[1].ty)
            }
            _ => return None,
        };
        Some(format!("{} = {text}", self.name(result)))
    }

    fn upstream_read(&self, source: Value, region: Region, Value { ty, .. }: Value) -> Option<String> {
        let (name, from, offset) = (self.name(source), source.ty, region.offset);
        let picks: Vec<_> = (0..ty.lanes).map(|lane| region.position(lane)).collect();
        Some(match (from.lanes, ty.lanes) {
            (1, 1) => return None,
            (1, _) => format!("vector.broadcast {name} : {from} to {ty}"),
            (_, 1) => format!("vector.extract {name}[{offset}] : {ty} from {from}"),
            (_, lanes) if region == Region::row(offset, lanes, 1) => format!(
                "vector.extract_strided_slice {name} {{offsets = [{offset}], sizes = [{lanes}], strides = [1]}} : {from} to {ty}"
            ),
            _ => format!("vector.shuffle {name}, {name} {picks:?} : {from}, {from}"),
        })
    }

    fn upstream_write(&self, base: Value, part: Value, region: Region) -> Option<String> {
        let (ty, offset, names) = (base.ty, region.offset, self.names(&[part, base]));
        let mut picks: Vec<_> = (part.ty.lanes..part.ty.lanes + ty.lanes).collect();
        (0..part.ty.lanes).for_each(|lane| picks[region.position(lane) as usize] = lane);
        Some(match (ty.lanes, part.ty.lanes) {
            (1, _) => return None,
            (_, 1) => format!("vector.insert {names}[{offset}] : {} into {ty}", part.ty),
            (_, lanes) if region == Region::row(offset, lanes, 1) => format!(
                "vector.insert_strided_slice {names} {{offsets = [{offset}], strides = [1]}} : {} into {ty}",
                part.ty
            ),
            _ => format!("vector.shuffle {names} {picks:?} : {}, {ty}", part.ty),
        })
    }
}
