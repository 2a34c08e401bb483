//! Which bits of registers and memory are undefined, and where those came from.

use std::ops::Range;

use crate::core::lanes::{Mask, little_endian};
use crate::core::log::RegisterFile;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Variable = 1,
    Shared,
    Private,
    Leftover,
    Source,
    Global,
    Division,
    Assumption,
}

/// A cause and the instruction that brought it into play. Of a variable that nothing has written, that is the first
/// reader, so until then it is [`Provenance::UNREAD`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Provenance(u32);

impl Provenance {
    pub const UNREAD: Self = Self(0);

    pub fn new(cause: Cause, site: u32) -> Self {
        Self(site << 4 | cause as u32)
    }

    /// What it is for a value that the instruction at `site` reads.
    pub fn or(self, cause: Cause, site: u32) -> Self {
        if self == Self::UNREAD { Self::new(cause, site) } else { self }
    }

    pub fn site(self) -> u32 {
        self.0 >> 4
    }

    pub fn is(self, cause: Cause) -> bool {
        self.0 & 15 == cause as u32
    }

    pub fn explanation(self) -> &'static str {
        const BY_CAUSE: [&str; 8] = [
            "it comes from a variable, or a part of one, that is read here before anything has written it",
            "it comes from shared local memory that is read here before anything has written it",
            "it comes from private memory that is read here before anything has written it",
            "it comes from bits that are left undefined here",
            "it comes from an `undef`, a poison or an uninitialised variable that is used here",
            "it comes from memory of `gpu.alloc` that is read here before anything has written it",
            "integer division by zero",
            "false alignment: the address is not as aligned as is assumed here",
        ];
        BY_CAUSE[(self.0 & 15) as usize - Cause::Variable as usize]
    }
}

/// The undefined bits of a value, or the undefined lanes of a predicate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubt {
    pub bits: u64,
    /// It means nothing without bits.
    pub origin: Provenance,
}

impl Doubt {
    pub const NONE: Self = Self { bits: 0, origin: Provenance::UNREAD };
    pub const UNWRITTEN: Self = Self { bits: u64::MAX, origin: Provenance::UNREAD };

    pub fn exists(self) -> bool {
        self.bits != 0
    }

    pub fn with(self, bits: u64) -> Self {
        Self { bits, ..self }
    }

    /// The bits of both, with the origin of the first that has any.
    pub fn and(self, other: Self) -> Self {
        if self.exists() { self } else { other }.with(self.bits | other.bits)
    }

    pub fn read_at(self, site: u32) -> Self {
        Self { origin: self.origin.or(Cause::Variable, site), ..self }
    }
}

/// The shadow of a register file or a memory. All zeros is undefined, so the host need not touch what is not used.
#[derive(Clone)]
pub(crate) struct Bytes {
    defined: Vec<u8>,
    /// One for each dword.
    origins: Vec<u32>,
}

impl Bytes {
    pub fn undefined(bytes: usize) -> Self {
        Self { defined: vec![0; bytes], origins: vec![0; bytes.div_ceil(4)] }
    }

    #[inline]
    pub fn is_defined(&self, range: Range<usize>) -> bool {
        let (dwords, rest) = self.defined[range].as_chunks();
        let all = dwords.iter().fold(u32::MAX, |all, &dword| all & u32::from_le_bytes(dword));
        all == u32::MAX && rest.iter().all(|&byte| byte == u8::MAX)
    }

    /// Whether no bit in `range` is defined, and each has its origin.
    pub fn is_lost(&self, range: Range<usize>) -> bool {
        !self.origins[range.start / 4..range.end.div_ceil(4)].contains(&0)
            && self.defined[range].iter().all(|&byte| byte == 0)
    }

    /// The first byte in `range` that has undefined bits.
    pub fn first_doubt(&self, mut range: Range<usize>) -> Option<(usize, Provenance)> {
        range.find(|&at| self.defined[at] != u8::MAX).map(|at| (at, Provenance(self.origins[at / 4])))
    }

    /// Of the 1, 2, 4 or 8 bytes at `at`.
    #[inline]
    pub fn get(&self, at: usize, bytes: u32) -> Doubt {
        match !little_endian(&self.defined[at..], bytes) & u64::MAX >> (64 - 8 * bytes) {
            0 => Doubt::NONE,
            bits => Doubt { bits, origin: Provenance(self.origins[(at + bits.trailing_zeros() as usize / 8) / 4]) },
        }
    }

    #[inline]
    pub fn set(&mut self, at: usize, bytes: u32, Doubt { bits, origin }: Doubt) {
        for (at, bits) in (at..at + bytes as usize).zip(bits.to_le_bytes()) {
            self.defined[at] = !bits;
            if bits != 0 {
                self.blame(at, origin);
            }
        }
    }

    /// A dword has one origin, and the padding beside a narrow quotient must not hide that it is a division's.
    #[inline]
    fn blame(&mut self, at: usize, origin: Provenance) {
        let has_earlier_doubt = || self.defined[at & !3..at].iter().any(|&byte| byte != u8::MAX);
        if !(Provenance(self.origins[at / 4]).is(Cause::Division) && has_earlier_doubt()) {
            self.origins[at / 4] = origin.0;
        }
    }

    #[inline]
    pub fn define(&mut self, range: Range<usize>) {
        self.defined[range].fill(u8::MAX);
    }

    pub fn lose(&mut self, range: Range<usize>, origin: Provenance) {
        self.origins[range.start / 4..range.end.div_ceil(4)].fill(origin.0);
        self.defined[range].fill(0);
    }

    /// Copies `range` of `from` to `to`. What nothing has read before gets `origin`.
    pub fn copy(&mut self, to: usize, from: &Self, range: Range<usize>, origin: Provenance) {
        self.defined[to..][..range.len()].copy_from_slice(&from.defined[range.clone()]);
        if !from.is_defined(range.clone()) {
            for (to, at) in (to..).zip(range).filter(|&(_, at)| from.defined[at] != u8::MAX) {
                self.origins[to / 4] = Some(from.origins[at / 4]).filter(|&old| old != 0).unwrap_or(origin.0);
            }
        }
    }

    /// Takes over the first `bytes` of `from`, which are whole dwords.
    fn inherit(&mut self, from: &Self, bytes: usize) {
        self.defined[..bytes].copy_from_slice(&from.defined[..bytes]);
        self.origins[..bytes / 4].copy_from_slice(&from.origins[..bytes / 4]);
    }
}

/// The shadow of a [`RegisterFile`].
#[derive(Clone)]
pub(crate) struct Shadow {
    pub registers: Bytes,
    pub predicates: Vec<Doubt>,
    pub addresses: Vec<Doubt>,
    lasting_bytes: usize,
}

impl Shadow {
    /// An address that nothing has written is a fault anyway, so these start without doubt.
    pub fn undefined(RegisterFile { bytes, lasting_bytes, predicates, addresses }: RegisterFile) -> Self {
        let (predicates, addresses) = (vec![Doubt::UNWRITTEN; predicates], vec![Doubt::NONE; addresses]);
        Self { registers: Bytes::undefined(bytes), predicates, addresses, lasting_bytes }
    }

    /// Gives way to the shadow of a callee or a caller, which takes over the registers that last. Returns the old one.
    pub(super) fn hand_over(&mut self, mut next: Self) -> Self {
        next.registers.inherit(&self.registers, self.lasting_bytes);
        std::mem::replace(self, next)
    }

    /// Gives the lanes in `mask`, which start at that `offset` of a predicate, the bits of `doubt`.
    pub fn write_predicate(&mut self, index: usize, offset: u32, mask: Mask, doubt: Doubt) {
        let (old, mask) = (self.predicates[index], u64::from(mask.0));
        self.predicates[index] = doubt.with((doubt.bits & mask) << offset).and(old.with(old.bits & !(mask << offset)));
    }

    pub fn undefined_bits(&self, at: usize, bytes: u32) -> u64 {
        self.registers.get(at, bytes).bits
    }

    pub fn undefined_lanes(&self, predicate: usize) -> u32 {
        self.predicates[predicate].bits as u32
    }
}
