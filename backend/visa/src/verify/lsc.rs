//! LSC messages.

use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use crate::{
    AddressSize, AtomicOp, Block2d, Caching, Channels, DataSize, Direction, FenceOp, FenceScope, Lsc, LscAccess,
    LscAddress, LscFence, LscShape, Raw, Scalar, Space, Type,
};

const MAX_DATA_REGISTERS: u32 = 8;

impl Verifier<'_> {
    pub(super) fn lsc(self, lsc: &Lsc, lanes: u32, addresses: u32) -> Checked {
        self.has(self.device.lsc_max_lanes.is_some(), "LSC messages")?;
        self.has(Some(lanes) <= self.device.lsc_max_lanes, format_args!("LSC messages of {lanes} lanes"))?;
        self.lsc_address(lsc.address, lsc.space, addresses)?;
        let bytes = self.lsc_shape(lsc.shape, lanes)?;
        let controls = &self.device.cache_controls;
        let legal = match lsc.access {
            LscAccess::Load { destination } => {
                require!(lsc.space != Space::Shared || !destination.is_null(), "shared local memory has no prefetch");
                self.optional_raw(destination, bytes)?;
                controls.load
            }
            LscAccess::Store { data } => self.raw(data, bytes).map(|_| controls.store)?,
            LscAccess::Atomic { op, destination, sources } => {
                self.lsc_atomic(op, lsc.shape, lsc.space)?;
                self.atomic_operands(op, destination, sources, bytes)?;
                controls.atomic
            }
        };
        require!(
            lsc.space != Space::Shared || lsc.caching == Caching::default(),
            "shared local memory has no cache controls"
        );
        self.caching(lsc.caching, legal)
    }

    pub(super) fn lsc_quad(self, lsc: &Lsc, channels: Channels, lanes: u32) -> Checked {
        require!((1..16).contains(&channels.0), "a message has one to four channels");
        one_of("the vector size", lsc.shape.vector, &[channels.count()])?;
        one_of("the data size of a quad", lsc.shape.size, &[DataSize::D32])?;
        let is_prefix = (channels.0 + 1).is_power_of_two();
        require!(is_prefix || !matches!(lsc.access, LscAccess::Store { .. }), "a quad stores x, xy, xyz or xyzw");
        per_lane_transfer(lsc)?;
        self.lsc(lsc, lanes, lanes)
    }

    pub(super) fn lsc_strided(self, lsc: &Lsc, pitch: Option<Scalar>, lanes: u32) -> Checked {
        pitch.map_or(Ok(()), |pitch| self.integer("the pitch", pitch))?;
        per_lane_transfer(lsc)?;
        self.lsc(lsc, lanes, 1)
    }

    fn lsc_address(self, address: LscAddress, space: Space, lanes: u32) -> Checked {
        let (size, types) = match space {
            Space::Global => (AddressSize::A64, [Type::UQ, Type::Q]),
            Space::Shared | Space::Stateless => (AddressSize::A32, [Type::UD, Type::D]),
            Space::Binding(index) => {
                self.integer_below("the binding table index", index, 256)?;
                (AddressSize::A32, [Type::UD, Type::D])
            }
            Space::Bindless(offset) => {
                self.integer("the offset of the surface state", offset)?;
                (AddressSize::A32, [Type::UD, Type::D])
            }
            Space::Surface(_) => return Err("only legacy messages take a surface".to_owned().into()),
        };
        one_of("the address size", address.size, &[size])?;
        require!(address.scale == 1, "no finalizer can scale an address");
        one_of("the addresses' type", self.raw(address.addresses, lanes * size.bytes())?, &types)
    }

    /// The bytes in the payload of a legal shape.
    fn lsc_shape(self, shape: LscShape, lanes: u32) -> Checked<u32> {
        use DataSize::*;
        if shape.transposed {
            one_of("the execution size of a transposed message", lanes, &[1])?;
            one_of("the data size of a transposed message", shape.size, &[D32, D64])?;
            one_of("the vector size", shape.vector, &[1, 2, 3, 4, 8, 16, 32, 64])?;
        } else {
            one_of("the data size", shape.size, &[D8u32, D16u32, D32, D64])?;
            one_of(
                "the vector size",
                shape.vector,
                if matches!(shape.size, D32 | D64) { &[1, 2, 3, 4, 8] } else { &[1] },
            )?;
        }
        let bytes = shape.payload_bytes(lanes, self.device);
        let registers = bytes.div_ceil(self.device.grf_bytes);
        require!(
            registers <= MAX_DATA_REGISTERS,
            "the data takes {registers} registers, and may take {MAX_DATA_REGISTERS}"
        );
        Ok(bytes)
    }

    fn lsc_atomic(self, op: AtomicOp, shape: LscShape, space: Space) -> Checked {
        use DataSize::*;
        require!(shape.vector == 1 && !shape.transposed, "an atomic has one element per lane, and is not transposed");
        one_of("the data size of an atomic", shape.size, &[D16u32, D32, D64])?;
        let adds_floats = matches!(op, AtomicOp::Fadd | AtomicOp::Fsub);
        let exists = match (space == Space::Shared, shape.size) {
            (true, D64) => op == AtomicOp::CompareExchange && self.device.slm_atomic_cas64,
            (false, D64) => !op.is_float() || (adds_floats && self.device.atomic_add_f64),
            (false, D32) => true,
            _ => !adds_floats,
        };
        self.has(exists, format_args!("atomic {op} on {} in {}", shape.size, space.unit()))
    }

    /// The types of the operands that are present.
    pub(super) fn atomic_operands(
        self,
        op: AtomicOp,
        destination: Raw,
        sources: [Raw; 2],
        bytes: u32,
    ) -> Checked<Vec<Type>> {
        let (used, unused) = sources.split_at(op.inputs());
        let complete = used.iter().all(|source| !source.is_null()) && unused.iter().all(|&source| source == Raw::NULL);
        require!(complete, "this atomic takes {} data operands", op.inputs());
        let returned = self.optional_raw(destination, bytes)?;
        used.iter().map(|&source| self.raw(source, bytes)).chain(returned.map(Ok)).collect()
    }

    fn caching(self, caching: Caching, legal: &[Caching]) -> Checked {
        self.has(legal.contains(&caching), format_args!("cache controls {caching} for this message"))
    }

    pub(super) fn block_2d(self, block: &Block2d, lanes: u32) -> Checked {
        self.has(self.device.block_2d, "2D block messages")?;
        one_of("execution size", lanes, &[1])?;
        block.shape.check(block.direction)?;
        one_of("the base's type", self.scalar(Scalar::Element(block.base))?, &[Type::UQ, Type::Q])?;
        for parameter in [block.width, block.height, block.pitch, block.x, block.y] {
            one_of("a parameter's type", self.scalar(parameter)?, &[Type::UD, Type::D])?;
        }
        for (coordinate, offset) in [block.x, block.y].into_iter().zip(block.offsets).filter(|&(_, offset)| offset != 0)
        {
            self.has(self.device.lsc_immediate_offsets, "immediate offsets in 2D blocks")?;
            require!(matches!(coordinate, Scalar::Element(_)), "only a variable takes an offset");
            require!((-512..512).contains(&offset), "offset {offset} is outside -512 to 511");
        }
        let (bytes, controls) = (block.shape.payload_bytes(self.device), &self.device.cache_controls);
        match block.direction {
            Direction::Load => {
                self.optional_raw(block.data, bytes).and_then(|_| self.caching(block.caching, controls.load))
            }
            Direction::Store => self.raw(block.data, bytes).and_then(|_| self.caching(block.caching, controls.store)),
        }
    }

    pub(super) fn lsc_fence(self, fence: &LscFence) -> Checked {
        self.has(self.device.lsc_max_lanes.is_some(), "LSC messages")?;
        let is_plain = (fence.op, fence.scope) == (FenceOp::None, FenceScope::Group);
        require!(fence.space == Space::Global || is_plain, "a fence on shared local memory is .none.group");
        Ok(())
    }
}

fn per_lane_transfer(lsc: &Lsc) -> Checked {
    require!(
        !lsc.shape.transposed && !matches!(lsc.access, LscAccess::Atomic { .. }),
        "this message is a load or a store, and is not transposed"
    );
    Ok(())
}
