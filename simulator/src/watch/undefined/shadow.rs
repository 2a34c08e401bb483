//! Which bits of variables and memory are undefined, and where those came from.

use std::ops::Range;

use genx_visa::Predefined;

use crate::layout::Layout;
use crate::thread::{Mask, little_endian};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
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
/// reader, so until then it is [`Origin::UNREAD`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Origin(u32);

impl Origin {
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
pub(super) struct Doubt {
    pub bits: u64,
    /// It means nothing without bits.
    pub origin: Origin,
}

impl Doubt {
    pub const NONE: Self = Self { bits: 0, origin: Origin::UNREAD };
    pub const UNWRITTEN: Self = Self { bits: u64::MAX, origin: Origin::UNREAD };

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
pub(super) struct Bytes {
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
    pub fn first_doubt(&self, mut range: Range<usize>) -> Option<(usize, Origin)> {
        range.find(|&at| self.defined[at] != u8::MAX).map(|at| (at, Origin(self.origins[at / 4])))
    }

    /// Of the 1, 2, 4 or 8 bytes at `at`.
    #[inline]
    pub fn get(&self, at: usize, bytes: u32) -> Doubt {
        match !little_endian(&self.defined[at..], bytes) & u64::MAX >> (64 - 8 * bytes) {
            0 => Doubt::NONE,
            bits => Doubt { bits, origin: Origin(self.origins[(at + bits.trailing_zeros() as usize / 8) / 4]) },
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
    fn blame(&mut self, at: usize, origin: Origin) {
        let has_earlier_doubt = || self.defined[at & !3..at].iter().any(|&byte| byte != u8::MAX);
        if !(Origin(self.origins[at / 4]).is(Cause::Division) && has_earlier_doubt()) {
            self.origins[at / 4] = origin.0;
        }
    }

    #[inline]
    pub fn define(&mut self, range: Range<usize>) {
        self.defined[range].fill(u8::MAX);
    }

    pub fn lose(&mut self, range: Range<usize>, origin: Origin) {
        self.origins[range.start / 4..range.end.div_ceil(4)].fill(origin.0);
        self.defined[range].fill(0);
    }

    /// Copies `range` of `from` to `to`. What nothing has read before gets `origin`.
    pub fn copy(&mut self, to: usize, from: &Self, range: Range<usize>, origin: Origin) {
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

/// The shadow of one thread's [`Variables`](crate::thread::Variables).
#[derive(Clone)]
pub(in crate::watch) struct Shadow {
    pub(super) registers: Bytes,
    pub(super) predicates: Vec<Doubt>,
    pub(super) addresses: Vec<Doubt>,
}

impl Shadow {
    /// An address that nothing has written is a fault anyway, so these start without doubt.
    fn undefined(layout: &Layout<'_>) -> Self {
        let (predicates, addresses) = (vec![Doubt::UNWRITTEN; layout.predicates], vec![Doubt::NONE; layout.addresses]);
        Self { registers: Bytes::undefined(layout.register_bytes), predicates, addresses }
    }

    /// What the hardware fills counts as defined, even where the simulator has only garbage for it.
    pub(super) fn at_start(kernel: &Layout<'_>) -> Self {
        use Predefined::*;
        let mut shadow = Self::undefined(kernel);
        let is_given = |it: &&Predefined| !matches!(it, Arguments | Results | BindlessSurface | BindlessSampler);
        Predefined::ALL.iter().filter(is_given).for_each(|&it| shadow.registers.define(kernel.predefined(it)));
        for input in &kernel.kernel.inputs {
            shadow.registers.define(kernel.slot(input.variable).owner.clone());
        }
        shadow
    }

    pub(super) fn of_call(&self, callee: &Layout<'_>) -> Self {
        let mut shadow = Self::undefined(callee);
        shadow.inherit(self, callee);
        shadow
    }

    /// Takes over the predefined variables.
    pub(super) fn inherit(&mut self, from: &Self, layout: &Layout<'_>) {
        self.registers.inherit(&from.registers, layout.predefined_bytes);
    }

    /// As [`Variables::write_predicate`](crate::thread::Variables::write_predicate).
    pub(super) fn write_predicate(&mut self, index: usize, offset: u32, mask: Mask, doubt: Doubt) {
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
