//! Which bits of an ALU result the undefined bits of its sources can change.

mod bits;
mod dpas;

use std::array::from_fn;
use std::cell::OnceCell;

pub(crate) use bits::{Partial, boolean};
use genx_visa::{Mark, Opcode, Relation, Type};

use super::{Computation, holds};
use crate::core::lanes::{MAX_LANES, Mask};
use crate::core::watch::undefined::{Cause, Doubt, Provenance};

const ALL: u64 = u64::MAX;

pub(crate) type Doubts = [Doubt; MAX_LANES];

pub(crate) const NO_DOUBTS: Doubts = [Doubt::NONE; MAX_LANES];

/// How defined sources can give an undefined result. It is no fault yet: the lane may be padding, or be computed ahead
/// of the test that guards it.
#[derive(Clone, Copy)]
pub(crate) enum Hazard {
    Quotient,
    /// The first step of a division that is built from other instructions.
    Reciprocal,
    Rounding,
}

impl Hazard {
    #[inline]
    pub fn of(opcode: Opcode, marks: &[Mark]) -> Option<Self> {
        match opcode {
            Opcode::Div | Opcode::Mod => Some(Self::Quotient),
            Opcode::Inv if marks.contains(&Mark::Divisor) => Some(Self::Reciprocal),
            Opcode::And if marks.contains(&Mark::Assumed) => Some(Self::Rounding),
            _ => None,
        }
    }

    fn strikes(self, Computation { sources: [a, b, ..], .. }: &Computation, lane: usize) -> Option<Cause> {
        match self {
            Self::Quotient => (b.ty.is_integer() && b.bits[lane] == 0).then_some(Cause::Division),
            Self::Reciprocal => (a.bits[lane] == 0).then_some(Cause::Division),
            Self::Rounding => ((a.bits[lane] & !b.bits[lane]) as u16 != 0).then_some(Cause::Assumption),
        }
    }
}

/// A computation, and the doubts about each of its sources.
pub(crate) struct Doubtful<'a> {
    computation: &'a Computation,
    doubts: &'a [Doubts; 4],
    /// The same with all undefined bits 0, and with all 1.
    extremes: OnceCell<Box<[Computation; 2]>>,
}

impl<'a> Doubtful<'a> {
    pub fn new(computation: &'a Computation, doubts: &'a [Doubts; 4]) -> Self {
        Self { computation, doubts, extremes: OnceCell::new() }
    }

    /// The doubts about both results in the lanes of `mask`, for the instruction at `site`. `guard` has the lanes whose
    /// predicate is undefined, and `old` gives the bits that such a lane may keep, and those of them that are undefined.
    pub fn results(
        &self,
        mask: Mask,
        guard: Doubt,
        hazard: Option<Hazard>,
        site: u32,
        old: impl Fn(usize) -> Option<(u64, u64)>,
    ) -> [Doubts; 2] {
        let mut results = [NO_DOUBTS; 2];
        for lane in mask.lanes() {
            let [mut low, mut high] = self.lane(lane);
            if let Some(cause) = hazard.and_then(|hazard| hazard.strikes(self.computation, lane)) {
                low = low.and(Doubt { bits: ALL, origin: Provenance::new(cause, site) });
            }
            if guard.bits >> lane & 1 != 0 {
                let either = match self.computation.opcode {
                    Opcode::Sel => self.selected(lane),
                    _ => old(lane).map_or(ALL, |(bits, undefined)| undefined | (bits ^ self.computation.lane(lane).0)),
                };
                (low, high) = (guard.with(either).and(low), guard.with(ALL));
            }
            (results[0][lane], results[1][lane]) = (low.read_at(site), high);
        }
        results
    }

    /// The doubts about the two results of [`Computation::lane`].
    fn lane(&self, lane: usize) -> [Doubt; 2] {
        use Opcode::*;
        let Computation { opcode, chosen, ref sources, .. } = *self.computation;
        let own = |lane: usize| self.doubts.iter().fold(Doubt::NONE, |doubt, source| doubt.and(source[lane]));
        let (doubt, low, high) = match opcode {
            Dp2 | Dp3 | Dp4 | Dph | Line | Plane | Sad2 | Sad2add => (self.across_lanes(lane), ALL, 0),
            _ if !own(lane).exists() => (Doubt::NONE, 0, 0),
            Mov | Movs | Setp => (own(lane), self.moved(0, lane), 0),
            Sel => {
                let source = usize::from(!chosen.has(lane));
                (self.doubts[source][lane], self.moved(source, lane), 0)
            }
            // A remainder is the dividend less the quotient times that very zero.
            Mul | Mad | Madw | Mulh if own(lane).origin.is(Cause::Division) => (own(lane), ALL, ALL),
            _ if sources[0].ty.is_float() || self.computation.saturate => (own(lane), ALL, ALL),
            _ => {
                let unknown = self.integer(lane);
                (
                    own(lane),
                    unknown,
                    if opcode == Add3o { ALL } else { unknown >> 32 & if opcode == Subb { 1 } else { ALL } },
                )
            }
        };
        [low, high].map(|bits| doubt.with(if doubt.exists() { bits } else { 0 }))
    }

    /// The undefined bits of a lane of `sel` that may take either source.
    fn selected(&self, lane: usize) -> u64 {
        let mut swapped = self.computation.clone();
        swapped.chosen.0 = !swapped.chosen.0;
        self.moved(0, lane) | self.moved(1, lane) | (self.computation.lane(lane).0 ^ swapped.lane(lane).0)
    }

    fn source(&self, index: usize, lane: usize) -> Partial {
        Partial::of(&self.computation.sources[index], lane, self.doubts[index][lane].bits)
    }

    fn moved(&self, source: usize, lane: usize) -> u64 {
        let (values, to, bits) =
            (&self.computation.sources[source], self.computation.result, self.doubts[source][lane].bits);
        match bits {
            0 => 0,
            _ if self.computation.saturate => ALL,
            _ if values.ty.is_integer() && to.is_integer() => self.source(source, lane).unknown,
            _ if values.ty == to && values.modifier.is_none() => bits,
            _ => ALL,
        }
    }

    fn integer(&self, lane: usize) -> u64 {
        use Opcode::*;
        let [a, b, c] = from_fn(|index| self.source(index, lane));
        match self.computation.opcode {
            And => boolean(0x88, [a, b, c]),
            Or => boolean(0xee, [a, b, c]),
            Xor | Not => a.unknown | b.unknown,
            Bfn(table) => boolean(table, [a, b, c]),
            Add | Addc | Add3 | Add3o => (a + b + c).unknown,
            Subb => (a + -b).unknown,
            Avg => (a + b + Partial::known(1)).unknown >> 1,
            Mul | Mad | Madw => (a * b + c).unknown,
            Mulh => (a * b).unknown >> 32,
            Dp4a => (0..4).fold(a, |sum, byte| sum + self.byte(1, lane, byte) * self.byte(2, lane, byte)).unknown,
            Cmp(Relation::Eq | Relation::Ne) => ALL * u64::from(!a.surely_differs(b)),
            Cmp(relation) => ALL * u64::from(self.decides(relation, lane).is_none()),
            opcode @ (Min | Max) => {
                let (first, second) =
                    if opcode == Min { (Relation::Le, Relation::Ge) } else { (Relation::Ge, Relation::Le) };
                match [first, second].map(|relation| self.decides(relation, lane)) {
                    [Some(true), _] => a.unknown,
                    [_, Some(true)] => b.unknown,
                    _ => a.either(b),
                }
            }
            Shl | Shr | Asr | Rol | Ror if a.possible() == 0 => 0,
            Shl | Shr | Asr | Rol | Ror if b.unknown & 63 == 0 => self.between_extremes(lane),
            Bfe | Bfi if (a.unknown | b.unknown) & 31 == 0 => self.between_extremes(lane),
            Bfrev => self.between_extremes(lane),
            // These never fall, or never rise, when a bit is set.
            Lzd | Cbit => 63 * u64::from(self.between_extremes(lane) != 0),
            Fbl | Fbh if self.computation.sources[0].ty == Type::UD => {
                ALL * u64::from(self.between_extremes(lane) != 0)
            }
            _ => ALL,
        }
    }

    fn byte(&self, source: usize, lane: usize, byte: u32) -> Partial {
        let values = &self.computation.sources[source];
        let [bits, unknown] = [values.bits[lane], self.doubts[source][lane].bits].map(|bits| bits >> (8 * byte));
        Partial::new(bits, unknown, 8, values.ty.is_signed())
    }

    /// Whether the order of the first two sources is that relation, if their undefined bits do not matter to it.
    fn decides(&self, relation: Relation, lane: usize) -> Option<bool> {
        let [[a_least, a_most], [b_least, b_most]] = [0, 1].map(|index| {
            let values = &self.computation.sources[index];
            self.source(index, lane).range(values.ty != Type::UQ || values.modifier.is_some())
        });
        let [first, last] = [a_least.cmp(&b_most), a_most.cmp(&b_least)].map(|order| holds(relation, Some(order)));
        (first == last).then_some(first)
    }

    /// The bits in which the results of the two extremes differ. If each bit of the result is a copy of one bit of a
    /// source, those are the undefined ones.
    fn between_extremes(&self, lane: usize) -> u64 {
        let is_modified = |index: usize| self.computation.sources[index].modifier.is_some();
        if (0..4).any(|index| is_modified(index) && self.doubts[index][lane].exists()) {
            return ALL;
        }
        let [least, greatest] = &**self.extremes.get_or_init(|| {
            Box::new([0, ALL].map(|fill| {
                let mut extreme = self.computation.clone();
                for (values, doubts) in extreme.sources.iter_mut().zip(self.doubts) {
                    values.bits = from_fn(|lane| values.bits[lane] & !doubts[lane].bits | fill & doubts[lane].bits);
                }
                extreme
            }))
        });
        least.lane(lane).0 ^ greatest.lane(lane).0
    }

    /// The doubt about any lane of the sources that goes into this one of the result.
    fn across_lanes(&self, lane: usize) -> Doubt {
        use Opcode::*;
        let (four, u) = (lane & !3, lane / 8 * 16 + lane % 8);
        let first = |count: usize| (four..four + count).collect::<Vec<_>>();
        let lanes = match self.computation.opcode {
            Dp2 => vec![first(2); 2],
            Dp3 => vec![first(3); 2],
            Dp4 => vec![first(4); 2],
            Dph => vec![first(3), first(4)],
            Line => vec![vec![0, 3], vec![lane]],
            Plane => vec![vec![0, 1, 3], vec![u, u + 8]],
            _ if lane % 2 == 1 => return Doubt::UNWRITTEN,
            _ => vec![vec![lane, lane + 1], vec![lane, lane + 1], vec![lane]],
        };
        let doubts = self.doubts.iter().zip(&lanes).flat_map(|(doubts, lanes)| lanes.iter().map(|&lane| doubts[lane]));
        doubts.fold(Doubt::NONE, Doubt::and)
    }
}
