//! One instruction in the `genx` dialect.

use itertools::Itertools;

use super::Printer;
use crate::program::{Access, Instruction, Op, Value};
use crate::types::{Element, Region, Space, Type};

const COORDINATES: [&str; 4] = ["local_id", "local_size", "group_id", "group_count"];

impl Printer<'_> {
    pub(super) fn instruction(&self, instruction: &Instruction) -> String {
        let Instruction { op, inputs, index, mask, result } = instruction;
        let names = self.names(inputs);
        let Value { id, ty } = result.unwrap_or_else(|| inputs[1]);
        let from = inputs.first().map_or(ty, |input| input.ty);
        let clause = |keyword: &str, value: Option<&Value>| {
            value.map_or(String::new(), |&value| format!(" {keyword} {}", self.name(value)))
        };
        let options = clause("at", index.as_ref()) + &clause("if", mask.as_ref());
        let signature =
            |operands: Vec<Value>| format!("({}) -> ({})", super::types(&operands), super::types(result.as_slice()));
        let ending = format!("{options} : {}", signature(instruction.operands().collect()));
        let text = match op {
            Op::Constant(lanes) => format!("constant {}", literal(ty, lanes)),
            Op::Undef => format!("undef : {ty}"),
            Op::Integer(op) => format!("{} {names} : {ty}", op.name),
            Op::Float(op) => format!("{} {names} : {ty}", op.name),
            Op::Cast(cast) => format!("{} {names} : {from} to {ty}", cast.name()),
            Op::Bitcast => format!("bitcast {names} : {from} to {ty}"),
            Op::Compare(relation) if from.element.is_float() => format!("fcmp {} {names} : {from}", relation.name),
            Op::Compare(relation) => format!("icmp {} {names} : {from}", relation.name),
            Op::Select => format!("select {names} : {ty}"),
            Op::Any => format!("any {names} : {from}"),
            Op::All => format!("all {names} : {from}"),
            Op::Read(pattern) => format!("read {names} {}{ending}", region(pattern)),
            Op::Write(pattern) => format!("write {names} {}{ending}", region(pattern)),
            Op::Shuffle(picks) => format!("shuffle {names} {picks:?}{ending}"),
            Op::Dpas(shape) => {
                let [a, b] = [shape.a, shape.b].map(|precision| format!("{precision:?}").to_lowercase());
                format!("dpas <a = {a}, b = {b}, rows = {}> {names}{ending}", shape.rows)
            }
            Op::Launch(coordinate, axis) => {
                format!("launch {} {}", COORDINATES[*coordinate as usize], ["x", "y", "z"][*axis])
            }
            Op::Allocate { space: Space::Slm, bytes, align } => format!("slm \"block{id}\" {bytes} align {align}"),
            Op::Allocate { bytes, align, .. } => format!("alloca {bytes} align {align}"),
            Op::Own { kind, bytes, align } => format!("own {names} <kind = {kind}, bytes = {bytes}, align = {align}>"),
            Op::Load(how) => {
                let operands = inputs[..1].iter().chain(mask).chain(&inputs[1..]).copied().collect();
                let mnemonic = if from.lanes == 1 { "load" } else { "gather" };
                let (address, passthru) = (self.name(inputs[0]), clause("else", inputs.get(1)));
                format!("{mnemonic} {} {address}{options}{passthru} : {}", access(how), signature(operands))
            }
            Op::Store(how) => {
                format!("{} {} {names}{ending}", if from.lanes == 1 { "store" } else { "scatter" }, access(how))
            }
            Op::Atomic { update, space, .. } => format!("atomic {} {space} {names}{ending}", update.name),
        };
        format!("{}genx.{text}", self.assignment(result.as_slice()))
    }
}

fn region(Region { offset, vstride, width, stride }: &Region) -> String {
    format!("<{offset} [{vstride}, {width}, {stride}]>")
}

fn access(Access { space, align, volatile }: &Access) -> String {
    format!("<{space}, align {align}{}>", if *volatile { ", volatile = true" } else { "" })
}

pub fn literal(ty: Type, lanes: &[u64]) -> String {
    let number = |&bits: &u64| match ty.element {
        Element::I1 => (bits == 1).to_string(),
        element if element.is_float() => format!("{bits:#X}"),
        element => element.signed(bits).to_string(),
    };
    match lanes {
        [only] if ty.element == Element::I1 => number(only),
        [only] => format!("{} : {ty}", number(only)),
        _ if lanes.iter().all_equal() => format!("dense<{}> : {ty}", number(&lanes[0])),
        _ => format!("dense<[{}]> : {ty}", lanes.iter().map(number).format(", ")),
    }
}
