//! Registers and instructions that only some devices have.

use genx_dialects::{
    AluOp::{SaddSat, UaddSat},
    Axis, Coordinate,
    genx::RecodeOp,
};
use genx_visa::Predefined;

use super::expr::Expr;
use crate::{prelude::*, small_floats};

/// Without a media walker, a thread's origin is its group's id.
pub fn thread_origin<'b, 'c>(_: Op, read: genx::ReadRegister, b: &'b Builder<'c>, _: &Device) -> Option<Expr<'b, 'c>> {
    let launch = genx::Launch { coordinate: Coordinate::GroupId, axis: walker_axis(read.name)? };
    Some(Expr { b, value: b.value(launch, Element::I32.scalar()) }.resize(Element::I16))
}

pub fn walker_axis(register: Predefined) -> Option<Axis> {
    match register {
        Predefined::ThreadX => Some(Axis::X),
        Predefined::ThreadY => Some(Axis::Y),
        _ => None,
    }
}

pub fn recode<'c>(_: Op, genx::Recode { kind, inputs }: genx::Recode<'c>, b: &Builder<'c>, _: &Device) -> Value<'c> {
    match kind {
        RecodeOp::FromBf8 => small_floats::e5m2_to_half(b, inputs[0]),
        RecodeOp::FromHf8 => small_floats::e4m3_to_half(b, inputs[0]),
        RecodeOp::ToBf8 => small_floats::half_to_e5m2(b, inputs[0]),
        _ => small_floats::from_half(b, inputs[0], small_floats::E4M3),
    }
}

pub fn dot_product<'b, 'c>(_: Op, dp4a: genx::Dp4a<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let (accumulator, lanes) = (Expr { b, value: dp4a.accumulator }, dp4a.a.shape().lanes);
    let byte = |dwords, index| {
        let bytes = b.read(b.bitcast(dwords, Element::I8), Region::strided(index, lanes, 4), lanes);
        accumulator.with(bytes).cast(if dp4a.signed_inputs { CastOp::Sext } else { CastOp::Zext }, Element::I32)
    };
    let product = |index| byte(dp4a.a, index) * byte(dp4a.b, index);
    let dot = (1..4).fold(product(0), |sum, index| sum + product(index));
    match (dp4a.saturate, dp4a.signed_inputs, dp4a.signed_result) {
        (false, ..) => accumulator + dot,
        (_, true, true) => accumulator.binary(SaddSat, dot),
        (_, true, false) => (accumulator + dot).unless(accumulator.binary(SaddSat, dot).lt(0), 0),
        (_, false, true) => accumulator.binary(UaddSat, dot).umin(i32::MAX),
        (_, false, false) => accumulator.binary(UaddSat, dot),
    }
}

/// An exclusive or of products of the inputs.
pub fn boolean_function<'b, 'c>(_: Op, bfn: genx::Bfn<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let (table, inputs) = (bfn.table, [bfn.x, bfn.y, bfn.z].map(|value| Expr { b, value }));
    let has_term = |&term: &usize| (0..8).filter(|row| row & !term == 0 && table >> row & 1 == 1).count() % 2 == 1;
    let product = |term: usize| {
        let factors = (0..3).filter(|input| term >> input & 1 == 1).map(|input| inputs[input]);
        factors.reduce(|x, y| x & y).unwrap_or_else(|| inputs[0].constant(-1))
    };
    (0..8).filter(has_term).map(product).reduce(|x, y| x ^ y).unwrap_or_else(|| inputs[0].constant(0))
}

/// The fields of `%sr0` that say where the thread runs, without the gaps between them.
pub fn hardware_id<'b, 'c>(_: Op, _: genx::HardwareId, b: &'b Builder<'c>, device: &Device) -> Expr<'b, 'c> {
    let read = |register: Predefined| {
        let value = b.value(genx::ReadRegister { name: register, offset: 0 }, Element::I32.scalar());
        Expr { b, value }
    };
    if device.hardware_id_bits.is_empty() {
        return read(Predefined::HardwareId);
    }
    let state = read(Predefined::Sr0);
    let append = |(id, taken): (Expr<'b, 'c>, u32), field: &std::ops::Range<u32>| {
        let width = field.end - field.start;
        (id | ((state >> (field.start - taken)) & (((1_u32 << width) - 1) << taken)), taken + width)
    };
    device.hardware_id_bits.iter().fold((state.constant(0), 0), append).0
}
