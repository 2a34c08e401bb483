//! The lanes of an instruction, and the integers in them.

pub(crate) const MAX_LANES: usize = 32;

/// The bits of each lane.
pub(crate) type LaneBits = [u64; MAX_LANES];

/// A set of an instruction's lanes.
#[derive(Clone, Copy)]
pub(crate) struct Mask(pub u32);

impl Mask {
    pub fn first(lanes: u32) -> Self {
        Self(u32::MAX >> (32 - lanes))
    }

    pub fn has(self, lane: usize) -> bool {
        self.0 >> lane & 1 != 0
    }

    pub fn lanes(self) -> impl Iterator<Item = usize> {
        (0..(32 - self.0.leading_zeros()) as usize).filter(move |&lane| self.has(lane))
    }
}

/// The first 1, 2, 4 or 8 bytes as an integer.
#[inline(always)]
pub(crate) fn little_endian(from: &[u8], bytes: u32) -> u64 {
    #[inline(always)]
    fn sized<const N: usize>(from: &[u8]) -> u64 {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(&from[..N]);
        u64::from_le_bytes(bytes)
    }
    match bytes {
        1 => sized::<1>(from),
        2 => sized::<2>(from),
        4 => sized::<4>(from),
        _ => sized::<8>(from),
    }
}

#[inline(always)]
pub(crate) fn set_little_endian(into: &mut [u8], bytes: u32, value: u64) {
    let value = value.to_le_bytes();
    match bytes {
        1 => into[0] = value[0],
        2 => into[..2].copy_from_slice(&value[..2]),
        4 => into[..4].copy_from_slice(&value[..4]),
        _ => into[..8].copy_from_slice(&value),
    }
}

/// The number that the low `bits` (1 to 64) of `value` stand for.
pub(crate) fn extend(value: i128, bits: u32, signed: bool) -> i128 {
    let top = (value as u64) << (64 - bits);
    if signed { (top as i64 >> (64 - bits)).into() } else { (top >> (64 - bits)).into() }
}
