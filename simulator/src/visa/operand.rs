//! Reads and writes regions, immediates and predicates.

use genx_visa::{Destination, Execution, Origin, Region, Scalar, Source, Type, VarId};

use crate::alu::{Values, unpack};
use crate::core::FaultKind;
use crate::core::error::Trap;
use crate::core::lanes::{LaneBits, MAX_LANES, Mask};
use crate::visa::thread::{Pointer, Thread};

/// Where each lane of a region starts in the register file.
pub(crate) type Places = [usize; MAX_LANES];

impl Thread<'_> {
    pub(crate) fn read(&self, source: Source, mask: Mask, into: &mut Values) -> Result<(), Trap> {
        match source {
            Source::Region { origin, region, modifier } => {
                let (places, ty) = (self.places(origin, region, mask)?, self.type_at(origin));
                (into.ty, into.modifier) = (ty, modifier);
                mask.lanes().for_each(|lane| into.bits[lane] = self.get(places[lane], ty.bytes()));
            }
            Source::Immediate(immediate) => {
                (into.ty, into.modifier) = (immediate.ty().unpacked(), None);
                mask.lanes().for_each(|lane| into.bits[lane] = unpack(immediate.ty(), immediate.bits(), lane));
            }
            _ => unreachable!("the verifier allows only regions and immediates here"),
        }
        Ok(())
    }

    pub(crate) fn write(
        &mut self,
        destination: Destination,
        execution: Execution,
        mask: Mask,
        bits: &LaneBits,
    ) -> Result<(), Trap> {
        match destination {
            Destination::Region { origin, stride } => {
                let (places, bytes) =
                    (self.places(origin, Region::strided(stride), mask)?, self.type_at(origin).bytes());
                mask.lanes().for_each(|lane| self.set(places[lane], bytes, bits[lane]));
            }
            Destination::Predicate(variable) => {
                let packed = mask.lanes().fold(0, |packed, lane| packed | (bits[lane] as u32 & 1) << lane);
                self.write_predicate(variable, execution.mask_offset, mask, packed);
            }
            Destination::Address { .. } => unreachable!("only addr_add writes addresses"),
        }
        Ok(())
    }

    pub(crate) fn write_predicate(&mut self, variable: VarId, offset: u32, mask: Mask, bits: u32) {
        self.variables.write_predicate(self.routine.slot(variable).start, offset, mask, bits);
    }

    pub(crate) fn scalar(&self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::Immediate(immediate) => immediate.bits(),
            Scalar::Element(element) => {
                let (at, ty) = self.routine.element(element);
                self.get(at, ty.bytes())
            }
        }
    }

    pub(crate) fn type_at(&self, origin: Origin) -> Type {
        match origin {
            Origin::Direct(element) => self.routine.slot(element.variable).ty,
            Origin::Indirect { ty, .. } => ty,
        }
    }

    /// Locates the lanes in `mask`. The verifier has checked direct regions; indirect ones are checked here.
    pub(crate) fn places(&self, origin: Origin, region: Region, mask: Mask) -> Result<Places, Trap> {
        let bytes = self.type_at(origin).bytes() as usize;
        let row = |lane: usize| lane >> region.width.ilog2();
        let distance = |lane: usize| {
            let column = lane & (region.width as usize - 1);
            (row(lane) * region.vertical_stride.unwrap_or(0) as usize + column * region.stride as usize) * bytes
        };
        let mut places = [0; MAX_LANES];
        match origin {
            Origin::Direct(element) => {
                let (start, _) = self.routine.element(element);
                mask.lanes().for_each(|lane| places[lane] = start + distance(lane));
            }
            Origin::Indirect { address, element, offset, .. } => {
                for lane in mask.lanes() {
                    let pointer = self.variables.addresses[self.address_index(address, element, region, lane)];
                    places[lane] = self.follow(pointer, offset, distance(lane), bytes)?;
                }
            }
        }
        Ok(places)
    }

    /// Which of the thread's addresses a lane of an indirect region goes by.
    pub(crate) fn address_index(&self, address: VarId, element: u32, region: Region, lane: usize) -> usize {
        let row = if region.vertical_stride.is_none() { lane >> region.width.ilog2() } else { 0 };
        self.routine.slot(address).start + element as usize + row
    }

    /// The place of `bytes` that lie `distance` into a region that starts `offset` past `pointer`.
    fn follow(&self, pointer: Option<Pointer>, offset: i32, distance: usize, bytes: usize) -> Result<usize, Trap> {
        let pointer =
            pointer.ok_or_else(|| FaultKind::OutOfBounds.trap("an indirect region uses an undefined address"))?;
        let (slot, grf) = (self.routine.slot(pointer.variable), self.routine.grf() as isize);
        let start = (slot.start - slot.owner.start) as isize + isize::from(pointer.offset) + offset as isize;
        let (at, size) = (start + distance as isize, slot.owner.len() as isize);
        let (kind, problem) = if at < 0 || at + bytes as isize > size {
            (FaultKind::OutOfBounds, "is out of bounds")
        } else if at % bytes as isize != 0 {
            (FaultKind::Misaligned, "is misaligned")
        } else if at / grf - start.div_euclid(grf) > 1 {
            (FaultKind::Misaligned, "spans more than two registers")
        } else {
            return Ok(slot.owner.start + at as usize);
        };
        let name = self.routine.kernel.variable_name(self.routine.kernel.root(pointer.variable).0);
        Err(kind.trap(format!("an indirect region {problem} at byte {at} of '{name}', which has {size} bytes")))
    }
}
