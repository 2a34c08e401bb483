//! What each instruction op does, in the terms of the vISA model.

use genx_dialects::{Cache, DpasShape, Instruction, Message, Operand, StateKind, Tile, View, visa};
use genx_visa::*;

use super::{Outcome, operands::Variables, system};

pub fn convert<'c>(instruction: &Instruction<'c>, variables: &mut Variables<'c, '_>) -> Outcome<Operation> {
    let operands = &instruction.operands[..];
    Ok(match instruction.operation {
        View::VisaAlu(ref alu) => Operation::Alu(self::alu(alu, operands, variables)?),
        View::VisaDpas(visa::Dpas { shape }) => Operation::Dpas(dpas(shape, operands, variables)?),
        View::VisaDpasw(visa::Dpasw { shape }) => Operation::Dpasw(dpas(shape, operands, variables)?),
        View::VisaSync(ref sync) => system::sync(sync, operands, variables)?,
        View::VisaMovePredefined(ref copy) => system::move_predefined(copy, instruction, variables)?,
        View::VisaFlushCaches(visa::FlushCaches { caches }) => {
            Operation::LegacyFence(LegacyFence { space: Space::Global, commit: true, flushes: caches })
        }
        View::VisaLsc(ref message) => match (lsc(message, operands, variables)?, message.message.channels) {
            (lsc, 0) => Operation::Lsc(lsc),
            (lsc, channels) => Operation::LscQuad(lsc, Channels(channels as u8)),
        },
        View::VisaLscTile(visa::LscTile { tile, cache }) => {
            Operation::Block2d(block_2d(tile, cache.map(Cache::caching).unwrap_or_default(), operands, variables)?)
        }
        View::VisaLscFence(visa::LscFence { unit, flush, scope }) => {
            Operation::LscFence(LscFence { space: unit.space(), op: flush, scope })
        }
        View::VisaLegacy(visa::Legacy { message, update: None }) if message.channels != 0 => {
            Operation::LegacyChannels(legacy_channels(message, operands, variables)?)
        }
        View::VisaLegacy(visa::Legacy { message, update: None }) => {
            Operation::LegacyScattered(legacy_scattered(message, operands, variables)?)
        }
        View::VisaLegacy(visa::Legacy { message, update: Some(update) }) => {
            Operation::LegacyAtomic(legacy_atomic(message, update, operands, variables)?)
        }
        View::VisaLegacyBlock(visa::LegacyBlock { space, owords, aligned }) => {
            let (space, operands) = legacy_space(space, operands, variables)?;
            let (direction, data) = transfer(operands);
            let (address, data) = (variables.scalar(operands[1])?, variables.raw(data, None)?);
            Operation::LegacyBlock(LegacyBlock { direction, space, owords, unaligned: !aligned, address, data })
        }
        View::VisaLegacyFence(ref fence) => {
            Operation::LegacyFence(LegacyFence { space: unnamed_space(fence.space), commit: true, flushes: 0 })
        }
        View::VisaUnit(ref unit) => Operation::Unit(super::units::convert(unit, operands, variables)?),
        View::VisaBarrier(_) => Operation::Barrier,
        _ => return Err("is not a vISA instruction"),
    })
}

fn alu<'c>(alu: &visa::Alu, operands: &[Operand<'c>], variables: &mut Variables<'c, '_>) -> Outcome<Alu> {
    let opcode = alu.opcode;
    let (destinations, sources) = operands.split_at(opcode.info().destinations);
    Ok(Alu {
        opcode,
        saturate: alu.saturate,
        destinations: destinations.iter().map(|&operand| variables.destination(operand)).collect::<Outcome<_>>()?,
        sources: sources.iter().map(|&operand| variables.source(operand)).collect::<Outcome<_>>()?,
    })
}

fn dpas<'c>(shape: DpasShape, operands: &[Operand<'c>], variables: &mut Variables<'c, '_>) -> Outcome<Dpas> {
    Ok(Dpas {
        a_precision: shape.a,
        b_precision: shape.b,
        depth: 8,
        rows: shape.rows,
        destination: variables.raw(operands[0], None)?,
        accumulator: variables.raw(operands[1], None)?,
        b: variables.raw(operands[2], None)?,
        a: variables.element(operands[3])?,
    })
}

/// A message stores its last operand if it has one, and otherwise loads into its first.
fn transfer<'c>(operands: &[Operand<'c>]) -> (Direction, Operand<'c>) {
    match operands[operands.len() - 1] {
        data if data == Operand::NULL => (Direction::Load, operands[0]),
        data => (Direction::Store, data),
    }
}

/// A surface is named by an operand instead.
fn unnamed_space(space: genx_dialects::Space) -> Space {
    if space == genx_dialects::Space::Slm { Space::Shared } else { Space::Global }
}

/// The memory that an LSC message addresses, and its operands other than a surface.
fn lsc_space<'a, 'c>(
    space: genx_dialects::Space,
    operands: &'a [Operand<'c>],
    variables: &mut Variables<'c, '_>,
) -> Outcome<(Space, &'a [Operand<'c>])> {
    let Some((kind, (&surface, rest))) = space.state().zip(operands.split_last()) else {
        return Ok((unnamed_space(space), operands));
    };
    let space = match (kind, variables.scalar(surface)?) {
        (StateKind::BindlessSurface, offset) => Space::Bindless(offset),
        (_, index @ Scalar::Immediate(number)) => {
            Space::reserved(number.bits() as u32).unwrap_or(Space::Binding(index))
        }
        (_, index) => Space::Binding(index),
    };
    Ok((space, rest))
}

/// The same for a legacy message.
fn legacy_space<'a, 'c>(
    space: genx_dialects::Space,
    operands: &'a [Operand<'c>],
    variables: &Variables<'c, '_>,
) -> Outcome<(Space, &'a [Operand<'c>])> {
    match space.state().and(operands.split_last()) {
        Some((&surface, rest)) => Ok((variables.surface(surface)?, rest)),
        None => Ok((unnamed_space(space), operands)),
    }
}

fn lsc<'c>(lsc: &visa::Lsc, operands: &[Operand<'c>], variables: &mut Variables<'c, '_>) -> Outcome<Lsc> {
    let Message { space, data, vector, scale, offset, .. } = lsc.message;
    let (space, operands) = lsc_space(space, operands, variables)?;
    let mut raw = |operand| variables.raw(operand, None);
    let access = match (lsc.update, transfer(operands)) {
        (Some(update), _) => LscAccess::Atomic {
            op: update,
            destination: raw(operands[0])?,
            sources: [raw(operands[2])?, raw(operands[3])?],
        },
        (None, (Direction::Load, destination)) => LscAccess::Load { destination: raw(destination)? },
        (None, (Direction::Store, data)) => LscAccess::Store { data: raw(data)? },
    };
    let size = if space == Space::Global { AddressSize::A64 } else { AddressSize::A32 };
    Ok(Lsc {
        access,
        space,
        caching: lsc.cache.map(Cache::caching).unwrap_or_default(),
        address: LscAddress { addresses: raw(operands[1])?, size, scale, offset },
        shape: LscShape { size: data, vector, transposed: lsc.block },
    })
}

fn block_2d<'c>(
    tile: Tile,
    caching: Caching,
    operands: &[Operand<'c>],
    variables: &mut Variables<'c, '_>,
) -> Outcome<Block2d> {
    let (direction, data) = transfer(operands);
    Ok(Block2d {
        direction,
        caching,
        shape: tile.block_shape(),
        data: variables.raw(data, None)?,
        base: variables.element(operands[1])?,
        width: variables.scalar(operands[2])?,
        height: variables.scalar(operands[3])?,
        pitch: variables.scalar(operands[4])?,
        x: variables.scalar(operands[5])?,
        y: variables.scalar(operands[6])?,
        offsets: [0; 2],
    })
}

fn legacy_scattered<'c>(
    message: Message,
    operands: &[Operand<'c>],
    variables: &mut Variables<'c, '_>,
) -> Outcome<LegacyScattered> {
    let (space, operands) = legacy_space(message.space, operands, variables)?;
    let (bytes, is_scaled) = (message.data.memory_bytes(), space != Space::Global);
    let block_bytes = if is_scaled || bytes < 4 { 1 } else { bytes };
    let (direction, data) = transfer(operands);
    Ok(LegacyScattered {
        direction,
        space,
        block_bytes,
        blocks: bytes / block_bytes,
        offset: is_scaled.then_some(Scalar::Immediate(Immediate::new(Type::UD, 0))),
        addresses: variables.raw(operands[1], None)?,
        data: variables.raw(data, Type::integer(if is_scaled { 4 } else { block_bytes }, false))?,
    })
}

fn legacy_channels<'c>(
    message: Message,
    operands: &[Operand<'c>],
    variables: &mut Variables<'c, '_>,
) -> Outcome<LegacyChannels> {
    let (space, operands) = legacy_space(message.space, operands, variables)?;
    let (direction, data) = transfer(operands);
    Ok(LegacyChannels {
        direction,
        space,
        channels: Channels(message.channels as u8),
        offset: Scalar::Immediate(Immediate::new(Type::UD, 0)),
        addresses: variables.raw(operands[1], None)?,
        data: variables.raw(data, Some(Type::UD))?,
    })
}

fn legacy_atomic<'c>(
    message: Message,
    update: AtomicOp,
    operands: &[Operand<'c>],
    variables: &mut Variables<'c, '_>,
) -> Outcome<LegacyAtomic> {
    let (space, operands) = legacy_space(message.space, operands, variables)?;
    let signed = matches!(update, AtomicOp::Smin | AtomicOp::Smax);
    let ty = if update.is_float() { Some(Type::F) } else { Type::integer(message.data.register_bytes(), signed) };
    Ok(LegacyAtomic {
        op: update,
        space,
        bytes: message.data.memory_bytes(),
        addresses: variables.raw(operands[1], None)?,
        destination: variables.raw(operands[0], ty)?,
        sources: [variables.raw(operands[2], ty)?, variables.raw(operands[3], ty)?],
    })
}
