//! The messages from before LSC.

use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use crate::{
    AtomicOp, Direction, LegacyAtomic, LegacyBlock, LegacyChannels, LegacyScattered, Raw, Space, Type, VariableKind,
    reads_unaligned_svm_blocks,
};

const fn address_type(space: Space) -> Type {
    match space {
        Space::Global => Type::UQ,
        _ => Type::UD,
    }
}

impl Verifier<'_> {
    pub(super) fn legacy_block(self, block: &LegacyBlock) -> Checked {
        self.legacy_space(block.space)?;
        self.has(
            block.space != Space::Shared || self.device.slm_oword_messages,
            "oword messages on shared local memory",
        )?;
        self.has(
            block.space != Space::Global || !block.unaligned || reads_unaligned_svm_blocks(self.device),
            "svm_block_ld.unaligned",
        )?;
        one_of("the number of owords", block.owords, &[1, 2, 4, 8])?;
        require!(block.direction == Direction::Load || !block.unaligned, "a block store must be aligned");
        one_of("the address's type", self.scalar(block.address)?, &[address_type(block.space)])?;
        self.raw(block.data, 16 * block.owords).map(drop)
    }

    pub(super) fn legacy_scattered(self, message: &LegacyScattered, lanes: u32) -> Checked {
        let LegacyScattered { space, block_bytes, blocks, .. } = *message;
        self.legacy_addresses(message.addresses, space, lanes, 16)?;
        one_of("the block size", block_bytes, if space == Space::Global { &[1, 4, 8] } else { &[1, 8] })?;
        let counts: &[u32] = match (block_bytes, lanes) {
            (8, _) if space != Space::Global => &[1],
            (4, 8) => &[1, 2, 4, 8],
            (8, 16) => &[1, 2],
            (1, _) | (_, 8..) => &[1, 2, 4],
            _ => &[1],
        };
        one_of("the number of blocks", blocks, counts)?;
        let ty = self.raw(message.data, lanes * (blocks * block_bytes).max(4))?;
        match (space, message.offset) {
            (Space::Global, None) if block_bytes == 1 => one_of("the size of the data's type", ty.bytes(), &[1, 2, 4]),
            (Space::Global, None) => one_of("the size of the data's type", ty.bytes(), &[block_bytes]),
            (Space::Shared, None) if block_bytes == 8 => {
                self.has(self.device.slm_qword_messages, "qword messages")?;
                one_of("the size of the data's type", ty.bytes(), &[block_bytes])
            }
            (_, None) if block_bytes == 8 => Err("qword messages take only %slm".to_owned().into()),
            (_, Some(offset)) if space != Space::Global && block_bytes == 1 => {
                one_of("the offset's type", self.scalar(offset)?, &[Type::UD])?;
                one_of("the data's type", ty, &[Type::UD, Type::D, Type::F])
            }
            _ => Err("scaled messages have an offset, and svm messages have none".to_owned().into()),
        }
    }

    pub(super) fn legacy_channels(self, message: &LegacyChannels, lanes: u32) -> Checked {
        // The finalizer counts only whole registers in the length of an svm message.
        let is_wide = message.space == Space::Global && self.device.grf_bytes > 32;
        one_of("execution size", lanes, if is_wide { &[16] } else { &[8, 16] })?;
        self.legacy_addresses(message.addresses, message.space, lanes, 16)?;
        one_of("the offset's type", self.scalar(message.offset)?, &[address_type(message.space)])?;
        require!((1..16).contains(&message.channels.0), "a message has one to four channels");
        let bytes = (message.channels.count() - 1) * LegacyChannels::channel_pitch(lanes, self.device) + 4 * lanes;
        one_of("the data's type", self.raw(message.data, bytes)?, &[Type::UD, Type::D, Type::F])
    }

    pub(super) fn legacy_atomic(self, atomic: &LegacyAtomic, lanes: u32) -> Checked {
        let LegacyAtomic { op, space, bytes, .. } = *atomic;
        self.legacy_addresses(atomic.addresses, space, lanes, if space == Space::Global { 8 } else { 16 })?;
        require!(op.legacy_name().is_some(), "legacy messages have no atomic {op}");
        one_of("the size", bytes, if space == Space::Global && !op.is_float() { &[2, 4, 8] } else { &[2, 4] })?;
        self.has(bytes != 2 || self.device.legacy_atomics_16, "16-bit atomics")?;
        let signed = matches!(op, AtomicOp::Smin | AtomicOp::Smax);
        // The hardware has these, but the checks in the finalizers take them for other operations.
        let is_misread = signed || op.is_float() || op == AtomicOp::CompareExchange;
        require!(space == Space::Global || bytes != 2 || !is_misread, "dword_atomic.16 cannot do {op}");
        let expected = if op.is_float() { Some(Type::F) } else { Type::integer(bytes.max(4), signed) };
        let types = self.atomic_operands(op, atomic.destination, atomic.sources, lanes * bytes.max(4))?;
        types.into_iter().try_for_each(|ty| one_of("the data's type", ty, expected.as_slice()))
    }

    fn legacy_space(self, space: Space) -> Checked {
        match space {
            Space::Binding(_) | Space::Bindless(_) => {
                return Err("only LSC messages take a binding table index".to_owned().into());
            }
            Space::Surface(variable) => require!(
                matches!(self.kernel.state(variable), Some(VariableKind::Surface { .. })),
                "'{}' is no surface",
                self.kernel.variable_name(variable)
            ),
            _ => {}
        }
        self.has(self.device.legacy_messages, "legacy messages")
    }

    fn legacy_addresses(self, addresses: Raw, space: Space, lanes: u32, most_lanes: u32) -> Checked {
        self.legacy_space(space)?;
        require!(lanes <= most_lanes, "this message takes at most {most_lanes} lanes");
        let ty = address_type(space);
        one_of("the addresses' type", self.raw(addresses, lanes * ty.bytes())?, &[ty])
    }
}
