//! Arithmetic, regions and memory in the `genx` dialect.

use genx_diagnostics::{Checked, require};

use super::{check_address, check_atomic, check_shape, check_writable};
use crate::{
    Access, AtomicOp, CastOp, DpasShape, MathFunction, Region, Shape, View, genx,
    ir::{Op, Value},
};

pub fn verify(op: Op) -> Checked {
    let result = || op.result().shape();
    match op.view() {
        View::Alu(genx::Alu { kind, inputs, .. }) => check_arity(&inputs, kind.arity()),
        View::Math(genx::Math { function, inputs, .. }) => {
            use MathFunction::*;
            check_arity(&inputs, 1 + usize::from(matches!(function, Pow | Atan2 | Rem | Copysign | Minimum | Maximum)))
        }
        View::Cast(genx::Cast { kind, input }) => check_cast(kind, input.shape(), result()),
        View::Bitcast(genx::Bitcast { input }) => {
            require!(
                input.shape().bits() == result().bits(),
                "changes {} bits to {}",
                input.shape().bits(),
                result().bits()
            );
            Ok(())
        }
        View::Dpas(dpas) => check_dpas(dpas, result()),
        View::Read(genx::Read { source, region, index }) => check_region(region, index, result(), source.shape()),
        View::Write(write) => check_write(write, result()),
        View::Shuffle(shuffle) => check_shuffle(shuffle, result()),
        View::Alloca(genx::Alloca { align, .. }) | View::Slm(genx::Slm { align, .. }) => check_alignment(align),
        View::AddressOf(genx::AddressOf { align, .. }) => check_alignment(align),
        View::Global(global) => super::program::check_global(global),
        View::Asm(asm) => super::program::check_assembly(op, asm),
        View::Own(genx::Own { owned, .. }) => check_alignment(owned.align),
        View::Load(genx::Load { access, address, mask, passthru }) => {
            check_access(access, address, mask, result())?;
            check_shape("a passthru", passthru, result())
        }
        View::Gather(genx::Gather { access, address, mask, passthru }) => {
            check_access(access, address, mask, result())?;
            check_shape("a passthru", passthru, result())?;
            check_lane_addresses(address, result())
        }
        View::Store(genx::Store { access, address, value, mask }) => {
            check_access(access, address, mask, value.shape())?;
            check_writable(access.space)
        }
        View::Scatter(genx::Scatter { access, address, value, mask }) => {
            check_access(access, address, mask, value.shape())?;
            check_lane_addresses(address, value.shape())?;
            check_writable(access.space)
        }
        View::Atomic(genx::Atomic { update, space, address, inputs, mask }) => {
            let element = result().element;
            let moves_bits = matches!(update, AtomicOp::Load | AtomicOp::Exchange);
            require!(moves_bits || update.is_float() == element.is_float(), "`{update:#}` does not apply to {element}");
            check_atomic(update, &inputs, result())?;
            check_address(space, address)?;
            check_lane_addresses(address, result())?;
            check_shape("a mask", mask, result().mask())?;
            if update == AtomicOp::Load { Ok(()) } else { check_writable(space) }
        }
        view => super::system::verify(op, view),
    }
}

pub fn check_arity(inputs: &[Value], arity: usize) -> Checked {
    require!(inputs.len() == arity, "takes {arity} inputs, not {}", inputs.len());
    Ok(())
}

fn check_cast(kind: CastOp, from: Shape, to: Shape) -> Checked {
    use CastOp::*;
    require!(from.lanes == to.lanes, "changes {} lanes to {}", from.lanes, to.lanes);
    let (from, to) = (from.element, to.element);
    let possible = match kind {
        Zext | Sext => from.bits() < to.bits(),
        Trunc => from.bits() > to.bits(),
        ClampSs | ClampSu | ClampUs | ClampUu => from.bits() >= to.bits() && to.bits() > 1,
        Fconvert => from != to,
        Sitofp | Uitofp | Fptosi | Fptoui => true,
    };
    require!(possible, "cannot turn {from} into {to}");
    Ok(())
}

pub fn check_dpas(dpas: genx::Dpas, result: Shape) -> Checked {
    let DpasShape { rows, .. } = dpas.shape;
    require!((1..=8).contains(&rows), "needs 1 to 8 rows, not {rows}");
    require!(result.lanes == 8 * rows || result.lanes == 16 * rows, "needs 8 or 16 columns in each of {rows} rows");
    let accumulator_lanes = dpas.accumulator.map_or(result.lanes, |accumulator| accumulator.shape().lanes);
    require!(accumulator_lanes == result.lanes, "needs an accumulator of {} lanes", result.lanes);
    Ok(())
}

fn check_region(region: Region, index: Option<Value>, part: Shape, whole: Shape) -> Checked {
    require!(part.element == whole.element, "mixes {} with {}", part.element, whole.element);
    require!(
        region.width > 0 && part.lanes.is_multiple_of(region.width),
        "needs a width that divides {} lanes",
        part.lanes
    );
    let end = region.end(part.lanes);
    require!(end <= whole.lanes.into(), "reaches element {} of {whole}", end - 1);
    let (indices, rows) = (index.map_or(1, |index| index.shape().lanes), part.lanes / region.width);
    require!(indices == 1 || indices == rows, "needs one index, or one for each of {rows} rows");
    Ok(())
}

fn check_write(genx::Write { base, part, region, index, mask }: genx::Write, result: Shape) -> Checked {
    check_shape("a base", Some(base), result)?;
    check_region(region, index, part.shape(), result)?;
    let placed_together = part.shape().lanes / index.map_or(1, |index| index.shape().lanes);
    require!(region.is_injective(placed_together), "writes one element from two lanes");
    check_shape("a mask", mask, part.shape().mask())
}

fn check_shuffle(genx::Shuffle { sources, picks }: genx::Shuffle, result: Shape) -> Checked {
    require!(sources.iter().all(|source| source.shape().element == result.element), "mixes element types");
    require!(picks.len() == result.lanes as usize, "has {} picks for {} lanes", picks.len(), result.lanes);
    let available: i64 = sources.iter().map(|source| i64::from(source.shape().lanes)).sum();
    let stray = picks.iter().find(|&&pick| !(-1..available).contains(&pick.into()));
    stray.map_or(Ok(()), |pick| Err(format!("picks lane {pick} of {available}").into()))
}

fn check_alignment(align: u32) -> Checked {
    require!(align.is_power_of_two(), "needs an alignment that is a power of two, not {align}");
    Ok(())
}

fn check_access(access: Access, address: Value, mask: Option<Value>, data: Shape) -> Checked {
    check_alignment(access.align)?;
    check_address(access.space, address)?;
    check_shape("a mask", mask, data.mask())
}

fn check_lane_addresses(address: Value, data: Shape) -> Checked {
    require!(address.shape().lanes == data.lanes, "needs an address for each of {} lanes", data.lanes);
    Ok(())
}
