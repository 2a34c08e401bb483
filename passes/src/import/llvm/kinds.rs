//! The kernel arguments that are no plain values: handles, and what the runtime fills in.

use genx_dialects::{Axis, Coordinate, Parameter, ParameterRole, SurfaceAccess};

use super::arguments::argument_text;
use crate::{
    import::{
        common::launch::KernelSignature,
        types::{
            Lanes,
            handles::{self, Handle},
        },
    },
    prelude::*,
};

/// A `VCArgumentKind` has a category in these low bits, and above them the number of an implicit argument.
const CATEGORY_BITS: u32 = 3;
const SAMPLER: u32 = 1;
const SURFACE: u32 = 2;

const PRINT_BUFFER: u32 = 11;

/// The implicit arguments by number, and the coordinates that some are.
const IMPLICIT: &[(u32, &str, Option<Coordinate>)] = &[
    (1, "the local size", Some(Coordinate::LocalSize)),
    (2, "the group count", Some(Coordinate::GroupCount)),
    (3, "the local id", Some(Coordinate::LocalId)),
    (4, "the scoreboard's deltas", None),
    (5, "the scoreboard's surface", None),
    (6, "the scoreboard's dependency count", None),
    (PRINT_BUFFER, "the printf buffer", None),
    (12, "the base of all threads' private memory", None),
    (13, "a field of a `byval` argument", None),
    (14, "the address of a `byval` argument", None),
    (15, "the buffer of implicit arguments", None),
    (16, "a pseudo input", None),
    (17, "the assert buffer", None),
    (18, "the indirect data buffer", None),
    (19, "the scratch buffer", None),
    (23, "the synchronization buffer", None),
];

/// The value of argument number `index` of `function`, if it is a handle or implicit.
pub fn receive_by_kind<'c>(
    signature: &mut KernelSignature<'_, 'c>,
    index: usize,
    argument: Value<'c>,
) -> Checked<Option<Value<'c>>> {
    let (b, function) = (signature.s.b, signature.s.op);
    let text = argument_text(function, index, "VCArgumentKind");
    let parse = |text: String| text.parse().map_err(|_| format!("\"VCArgumentKind\" must be a number, not `{text}`"));
    let kind: u32 = text.map_or(Ok(0), parse)?;
    if kind >> CATEGORY_BITS != 0 {
        return implicit(b, kind >> CATEGORY_BITS, argument).map(Some);
    }
    let Some((role, access)) = handle(function, index, argument, kind)? else { return Ok(None) };
    let shape = Lanes::of(argument.ty())?.shape;
    if shape != Element::I32.scalar() && !matches!(argument.ty().kind(), TypeKind::Pointer(_)) {
        // A general argument that cannot be a handle is a plain value, whatever its description says.
        let fault = format!("`{role}` must be an i32 or a pointer, not {}", argument.ty());
        return if kind == 0 { Ok(None) } else { Err(fault.into()) };
    }
    let index = signature.add(Element::I32.scalar(), Parameter { role, access, ..Parameter::VALUE })?;
    Ok(Some(b.resize(CastOp::Zext, index, shape.element)))
}

fn handle(function: Op, index: usize, argument: Value, kind: u32) -> Checked<Option<Handle>> {
    use ParameterRole::*;
    let text = |key| argument_text(function, index, key);
    let described = text("VCArgumentDesc").and_then(|text| handles::of_description(&text));
    let typed = || handles::of_target_type(argument.ty()).or_else(|| handles::of_pointee(&text("genx.pointee")?));
    Ok(match (kind, described.or_else(typed)) {
        (SAMPLER, _) => Some((Sampler, SurfaceAccess::ReadWrite)),
        (SURFACE, None | Some((Sampler, _))) => Some((Buffer, SurfaceAccess::ReadWrite)),
        (0 | SURFACE, Some((Image2d, access))) if text("VCMediaBlockIO").is_some() => Some((Image2dMediaBlock, access)),
        (0 | SURFACE, handle) => handle,
        _ => return Err(Refusal::unsupported(format_args!("the argument kind {kind} is not supported"))),
    })
}

/// The host passes nothing for an implicit argument. One that nothing reads costs nothing, whatever it is.
fn implicit<'c>(b: &Builder<'c>, number: u32, argument: Value<'c>) -> Checked<Value<'c>> {
    let lanes = Lanes::of(argument.ty())?;
    match IMPLICIT.iter().find(|row| row.0 == number) {
        _ if !argument.is_used() => Ok(lanes.undef(b)),
        Some(&(PRINT_BUFFER, ..)) if lanes.shape == Element::I64.scalar() => {
            Ok(b.value(genx::PrintBuffer {}, lanes.shape))
        }
        Some(&(_, name, Some(coordinate))) => {
            if lanes.shape.lanes > 3 || lanes.shape.element.is_float() {
                return Err(format!("{name} must be up to three integers, not {}", argument.ty()).into());
            }
            let axes = Axis::ALL.iter().take(lanes.shape.lanes as usize);
            let each = axes.map(|&axis| b.value(genx::Launch { coordinate, axis }, Element::I32.scalar()));
            Ok(lanes.wrap(b, b.resize(CastOp::Zext, b.concat(&each.collect::<Vec<_>>()), lanes.shape.element)))
        }
        Some((_, name, None)) => {
            Err(Refusal::unsupported(format_args!("a kernel cannot be given {name} as an implicit argument")))
        }
        None => Err(format!("there is no implicit argument number {number}").into()),
    }
}
