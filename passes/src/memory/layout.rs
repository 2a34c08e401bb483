//! Gives SLM blocks and private arrays their addresses.

use std::ops::Range;

use crate::{
    access::{
        address::advance,
        bounds::{ArrayPlace, Calls, mark_accesses, marked_bytes},
    },
    planning::footprints::{Footprint, USEFUL_ALIGN, place},
    prelude::*,
};

/// The alignment of `genx.private_base`.
pub const PRIVATE_ALIGN: u32 = 64;
pub const MAX_PRIVATE_BYTES: u32 = 1 << 30;

pub const PASS: Pass = Pass {
    name: "genx-lay-out-memory",
    summary: "Give each SLM block and private array its address",
    options: Target::OPTIONS,
    run: |context| {
        let target = Target::of(context)?;
        pass::require_imported(context)?;
        context.edit(|module, b| run(module, b, &target))
    },
};

fn run<'c>(module: Op<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let (functions, mut blocks, mut arrays) = (Function::all_in(module), vec![], vec![]);
    for &function in &functions {
        blocks.extend(lay_out_slm(function, b, target)?);
        lay_out_private(function, b)?;
        let parameters = (0..).zip(function.entry().arguments().into_iter().zip(function.parameters()));
        let in_slm = parameters.filter(|(_, (_, parameter))| parameter.space == Space::Slm);
        arrays.extend(in_slm.map(|(index, (address, _))| (address, ArrayPlace::Argument(index))));
    }
    for (op, span) in &blocks {
        let bytes = 0..(span.end - span.start) as i64;
        arrays.push((op.result(), ArrayPlace::Fixed { offset: span.start, slack: 0, bytes }));
    }
    if !arrays.is_empty() {
        mark_accesses(&arrays, &Calls::among(&functions), b);
    }
    for (op, span) in blocks {
        b.replace(op, b.before(op).int(Element::I32.scalar(), span.start as i64));
    }
    Ok(())
}

/// The blocks follow the bytes that the kernel has reserved already. Gives each `genx.slm` with its bytes.
fn lay_out_slm<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c, Vec<(Op<'c>, Range<u64>)>> {
    let (mut names, mut footprints, mut uses) = (vec![], vec![], vec![]);
    for op in function.ops() {
        let Some(genx::Slm { name, bytes, align }) = op.get() else { continue };
        let index = names.iter().position(|known| *known == name).unwrap_or(names.len());
        if index == names.len() {
            names.push(name);
            footprints.push(Footprint { bytes: 0, align });
        }
        footprints[index] =
            Footprint { bytes: footprints[index].bytes.max(bytes.into()), align: footprints[index].align.max(align) };
        uses.push((op, index));
    }
    let ((offsets, end), device) = (place(&footprints, function.slm_bytes()), target.device);
    if end > device.slm_bytes.into() {
        let largest = uses.iter().max_by_key(|(_, index)| footprints[*index].bytes).map_or(function.0, |(op, _)| *op);
        return Err(largest.error(Refusal::limit(format_args!(
            "`{}` needs {end} bytes of shared local memory, and {} has {}",
            function.name(),
            device.name,
            device.slm_bytes
        ))));
    }
    b.set_attribute(function.0, Function::SLM_BYTES, end as u32);
    Ok(uses.into_iter().map(|(op, index)| (op, offsets[index]..offsets[index] + footprints[index].bytes)).collect())
}

fn lay_out_private<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let arrays: Vec<(Op, genx::Alloca)> = function.ops().into_iter().filter_map(|op| Some((op, op.get()?))).collect();
    // An array that is more aligned than the base finds its place at run time, within some slack.
    let slack = |array: &genx::Alloca| array.align.saturating_sub(PRIVATE_ALIGN);
    let footprint = |array: &genx::Alloca| Footprint {
        bytes: u64::from(array.bytes) + u64::from(slack(array)),
        align: array.align.min(PRIVATE_ALIGN),
    };
    let footprints: Vec<_> = arrays.iter().map(|(_, array)| footprint(array)).collect();
    let (offsets, end) = place(&footprints, function.private_bytes());
    if end > MAX_PRIVATE_BYTES.into() {
        let name = function.name();
        return Err(function.0.error(Refusal::limit(format_args!(
            "`{name}` needs {end} bytes of private memory per thread, and the limit is {MAX_PRIVATE_BYTES}"
        ))));
    }
    let placed = arrays.iter().zip(&offsets).map(|((op, array), &offset)| {
        let bytes = marked_bytes(*op).unwrap_or(0..array.bytes.into());
        (op.result(), ArrayPlace::Fixed { offset, slack: slack(array), bytes })
    });
    // A callee counts from its own private memory.
    mark_accesses(&placed.collect::<Vec<_>>(), &Calls::default(), b);
    for ((op, array), offset) in arrays.into_iter().zip(offsets) {
        let base = b.before(op).value(genx::PrivateBase {}, Element::I64.scalar());
        let latest = advance(b, base, offset as u32 + slack(&array));
        b.replace(op, if slack(&array) == 0 { latest } else { b.alu_by(AluOp::And, latest, -i64::from(array.align)) });
    }
    b.set_attribute(function.0, Function::PRIVATE_BYTES, (end as u32).next_multiple_of(USEFUL_ALIGN));
    Ok(())
}
