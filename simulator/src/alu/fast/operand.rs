//! Direct regions and immediates. Loops here and in the arithmetic go over a constant `N` lanes, so that they vectorise.

use std::array::from_fn;

use genx_visa::{Modifier, Type};

use crate::core::lanes::{MAX_LANES, Mask, little_endian};

/// The `N` for an execution size. The lanes beyond that size repeat the first ones, and are never written.
pub(super) fn padded(lanes: u32) -> u32 {
    if lanes == 1 { 1 } else { lanes.max(8) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Input {
    pub ty: Type,
    pub modifier: Option<Modifier>,
    pub place: Place,
}

/// Places count bytes of the register file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Immediate(u64),
    Scalar(usize),
    Contiguous(usize),
    /// A start, and each lane's distance from it.
    Scattered(usize, [u16; MAX_LANES]),
}

impl Input {
    pub const ZERO: Self = Self { ty: Type::UB, modifier: None, place: Place::Immediate(0) };

    pub fn immediate(ty: Type, bits: u64) -> Self {
        Self { ty, modifier: None, place: Place::Immediate(bits) }
    }

    /// Each of the `lanes` has the element with its `index` from `start` on.
    pub fn region(start: usize, ty: Type, lanes: u32, index: impl Fn(u32) -> u32) -> Self {
        let index = |lane: u32| index(lane % lanes);
        let place = if (0..lanes).all(|lane| index(lane) == 0) {
            Place::Scalar(start)
        } else if (0..padded(lanes)).all(|lane| index(lane) == lane) {
            Place::Contiguous(start)
        } else {
            Place::Scattered(start, from_fn(|lane| (index(lane as u32) * ty.bytes()) as u16))
        };
        Self { ty, modifier: None, place }
    }

    /// Where that lane starts, unless it is an immediate.
    #[inline]
    pub fn at(&self, lane: usize) -> Option<usize> {
        match &self.place {
            Place::Immediate(_) => None,
            Place::Scalar(start) => Some(*start),
            Place::Contiguous(start) => Some(start + lane * self.ty.bytes() as usize),
            Place::Scattered(start, distances) => Some(start + usize::from(distances[lane])),
        }
    }

    /// The bits of that lane, before the modifier.
    #[inline]
    pub fn lane(&self, lane: usize, registers: &[u8]) -> u64 {
        match self.place {
            Place::Immediate(bits) => bits,
            _ => self.at(lane).map_or(0, |at| little_endian(&registers[at..], self.ty.bytes())),
        }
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
pub(crate) fn lanes<const N: usize, T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; N] {
    let mut values = [T::default(); N];
    for (lane, into) in values.iter_mut().enumerate() {
        *into = value(lane);
    }
    values
}

#[derive(Clone, Copy)]
pub(crate) enum Output {
    Region {
        start: usize,
        ty: Type,
        stride: usize,
    },
    /// Of a comparison, only whether it holds.
    None,
}

impl Output {
    /// Where that lane starts, and its size.
    #[inline]
    pub fn at(self, lane: usize) -> Option<(usize, u32)> {
        let Self::Region { start, ty, stride } = self else { return None };
        Some((start + lane * stride * ty.bytes() as usize, ty.bytes()))
    }

    pub fn ty(self) -> Type {
        if let Self::Region { ty, .. } = self { ty } else { Type::UB }
    }

    #[inline(always)]
    pub fn write<const N: usize>(self, bits: &[u64; N], mask: Mask, registers: &mut [u8]) {
        let Self::Region { start, ty, stride } = self else { return };
        let into = &mut registers[start..];
        match ty.bytes() {
            1 => scatter::<N, 1>(bits, mask, stride, into),
            2 => scatter::<N, 2>(bits, mask, stride, into),
            4 => scatter::<N, 4>(bits, mask, stride, into),
            _ => scatter::<N, 8>(bits, mask, stride, into),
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
