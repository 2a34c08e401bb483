//! Direct regions and immediates. Loops here and in the arithmetic go over a constant `N` lanes, so that they vectorise.

use std::array::from_fn;

use genx_visa::{Destination, Element, Execution, Modifier, Origin, Region, Scalar, Source, Type};

use crate::core::lanes::{MAX_LANES, Mask, little_endian};
use crate::visa::routine::Routine;
use crate::visa::thread::VariableStorage;

/// The `N` for an execution size. The lanes beyond that size repeat the first ones, and are never written.
pub(super) fn padded(lanes: u32) -> u32 {
    if lanes == 1 { 1 } else { lanes.max(8) }
}

#[derive(Clone, Copy)]
pub(super) struct Input {
    pub ty: Type,
    pub modifier: Option<Modifier>,
    pub place: Place,
}

/// Places count bytes of the register file.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Immediate(u64),
    Scalar(usize),
    Contiguous(usize),
    /// A start, and each lane's distance from it. A region spans at most two registers.
    Scattered(usize, [u8; MAX_LANES]),
}

/// The place and type of an element, unless it is of a predefined variable, to which an access may mean more.
fn declared(element: Element, routine: &Routine<'_>) -> Option<(usize, Type)> {
    Some(routine.element(element)).filter(|&(start, _)| start >= routine.registers.lasting_bytes)
}

impl Input {
    pub const ZERO: Self = Self { ty: Type::UB, modifier: None, place: Place::Immediate(0) };

    pub fn new(source: Source, lanes: u32, routine: &Routine<'_>) -> Option<Self> {
        match source {
            Source::Immediate(immediate) if immediate.ty().packed_lanes().is_none() => {
                Some(Self { ty: immediate.ty(), modifier: None, place: Place::Immediate(immediate.bits()) })
            }
            Source::Region { origin: Origin::Direct(element), region, modifier } => {
                let ((start, ty), Region { vertical_stride, width, stride }) = (declared(element, routine)?, region);
                let vertical_stride = vertical_stride?;
                let index = |lane: u32| lane % lanes / width * vertical_stride + lane % lanes % width * stride;
                let place = if (0..lanes).all(|lane| index(lane) == 0) {
                    Place::Scalar(start)
                } else if (0..padded(lanes)).all(|lane| index(lane) == lane) {
                    Place::Contiguous(start)
                } else {
                    Place::Scattered(start, from_fn(|lane| (index(lane as u32) * ty.bytes()) as u8))
                };
                Some(Self { ty, modifier, place })
            }
            _ => None,
        }
    }

    pub fn of_scalar(scalar: Scalar, routine: &Routine<'_>) -> Option<Self> {
        let source = match scalar {
            Scalar::Element(element) => Source::direct(element, Region::SCALAR),
            Scalar::Immediate(immediate) => Source::Immediate(immediate),
        };
        Self::new(source, 1, routine)
    }

    /// The bits of each lane, before the modifier.
    #[inline(always)]
    pub fn bits<const N: usize>(&self, registers: &[u8]) -> [u64; N] {
        match (&self.place, self.ty.bytes()) {
            (&Place::Immediate(bits), _) => [bits; N],
            (&Place::Scalar(at), bytes) => [little_endian(&registers[at..], bytes); N],
            (place, 1) => gather::<N, 1>(place, registers),
            (place, 2) => gather::<N, 2>(place, registers),
            (place, 4) => gather::<N, 4>(place, registers),
            (place, _) => gather::<N, 8>(place, registers),
        }
    }
}

#[inline(always)]
fn gather<const N: usize, const BYTES: usize>(place: &Place, registers: &[u8]) -> [u64; N] {
    match place {
        Place::Scattered(start, distances) => {
            lanes(|lane| little_endian(&registers[start + usize::from(distances[lane])..], BYTES as u32))
        }
        &Place::Contiguous(start) => {
            let elements = &registers[start..].as_chunks::<BYTES>().0[..N];
            lanes(|lane| little_endian(&elements[lane], BYTES as u32))
        }
        Place::Immediate(_) | Place::Scalar(_) => unreachable!("these have one value for all lanes"),
    }
}

/// As [`from_fn`], but always inlined, and so compiled for the same host features as its caller.
#[inline(always)]
pub(super) fn lanes<const N: usize, T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; N] {
    let mut values = [T::default(); N];
    for (lane, into) in values.iter_mut().enumerate() {
        *into = value(lane);
    }
    values
}

#[derive(Clone, Copy)]
pub(super) enum Output {
    Region { start: usize, ty: Type, stride: usize },
    Predicate { index: usize, offset: u32 },
}

impl Output {
    pub fn new(destination: Destination, execution: Execution, routine: &Routine<'_>) -> Option<Self> {
        match destination {
            Destination::Region { origin: Origin::Direct(element), stride } => {
                declared(element, routine).map(|(start, ty)| Self::Region { start, ty, stride: stride as usize })
            }
            Destination::Predicate(variable) => {
                Some(Self::Predicate { index: routine.slot(variable).start, offset: execution.mask_offset })
            }
            _ => None,
        }
    }

    pub fn ty(self) -> Type {
        if let Self::Region { ty, .. } = self { ty } else { Type::UB }
    }

    #[inline(always)]
    pub fn write<const N: usize>(self, bits: &[u64; N], mask: Mask, variables: &mut VariableStorage) {
        match self {
            Self::Region { start, ty, stride } => {
                let into = &mut variables.registers[start..];
                match ty.bytes() {
                    1 => scatter::<N, 1>(bits, mask, stride, into),
                    2 => scatter::<N, 2>(bits, mask, stride, into),
                    4 => scatter::<N, 4>(bits, mask, stride, into),
                    _ => scatter::<N, 8>(bits, mask, stride, into),
                }
            }
            Self::Predicate { index, offset } => {
                let packed = (0..N).fold(0, |packed, lane| packed | (bits[lane] as u32 & 1) << lane);
                variables.write_predicate(index, offset, mask, packed);
            }
        }
    }
}

#[inline(always)]
fn scatter<const N: usize, const BYTES: usize>(bits: &[u64; N], mask: Mask, stride: usize, into: &mut [u8]) {
    let elements = into.as_chunks_mut::<BYTES>().0;
    if stride == 1 && mask.0 == Mask::first(N as u32).0 {
        for (element, bits) in elements[..N].iter_mut().zip(bits) {
            element.copy_from_slice(&bits.to_le_bytes()[..BYTES]);
        }
    } else {
        for lane in mask.lanes() {
            elements[lane * stride].copy_from_slice(&bits[lane].to_le_bytes()[..BYTES]);
        }
    }
}
