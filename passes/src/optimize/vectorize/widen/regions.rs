//! The ops that move elements within a work-item's vectors.

use genx_dialects::Combination;

use super::Widener;
use crate::{prelude::*, subgroup::combine};

impl<'c> Widener<'_, 'c> {
    /// `None` if `op` is not one of them.
    pub(super) fn rearrangement(&self, op: Op<'c>) -> Option<Value<'c>> {
        let (b, shape) = (self.b, op.optional_result()?.shape());
        Some(match op.view() {
            View::Read(read) => self.read(read, shape),
            View::Write(write) => self.write(write),
            View::Bitcast(genx::Bitcast { input }) => self.reinterpret(self.all(input), shape.element),
            View::Shuffle(genx::Shuffle { sources, picks }) => {
                let lanes = self.lanes as i32;
                let picks =
                    picks.into_iter().flat_map(|pick| (0..lanes).map(move |lane| (pick * lanes + lane).max(-1)));
                b.shuffle(&Vec::from_iter(sources.into_iter().map(|source| self.all(source))), picks.collect())
            }
            View::Vote(genx::Vote { kind, input }) => {
                let (all, combination) =
                    (self.all(input), if kind == VoteOp::Any { Combination::Or } else { Combination::And });
                (0..input.shape().lanes)
                    .map(|index| self.element(all, index))
                    .reduce(|x, y| combine(b, combination, x, y))?
            }
            _ => return None,
        })
    }

    /// The parts of a region of `count` elements that lie in one line and have one index: the first element of each
    /// in the region, their number, and where those of all lanes are.
    fn lines(&self, region: Region, count: u32, index: Option<Value<'c>>) -> impl Iterator<Item = (u32, u32, Region)> {
        let stride = region.uniform_stride(count).filter(|_| index.is_none_or(|index| index.shape().lanes == 1));
        let (length, stride) = match stride {
            _ if index.is_some_and(|index| !self.forms.is_uniform(index)) => (1, 0),
            Some(stride) => (count, stride),
            None => (region.width, region.stride),
        };
        let lanes = self.lanes;
        (0..count).step_by(length as usize).map(move |first| {
            (
                first,
                length,
                Region { offset: region.element(first) * lanes, vstride: stride * lanes, width: lanes, stride: 1 },
            )
        })
    }

    /// The `line` that row number `row` of `index` moves, in a vector of `element`s for all lanes.
    fn moved(&self, line: Region, index: Option<Value<'c>>, row: u32, element: Element) -> (Region, Option<Value<'c>>) {
        let (b, Some(index)) = (self.b, index) else { return (line, None) };
        let (row, scaled) = (row.min(index.shape().lanes - 1), |index| b.alu_by(AluOp::Mul, index, self.lanes.into()));
        if self.forms.is_uniform(index) {
            return (line, Some(scaled(b.slice(self.first(index), row, 1))));
        }
        let rows = scaled(self.element(self.all(index), row));
        (Region::run(line.offset, 1), Some(b.add(rows, b.steps(rows.shape(), element.bytes().into()))))
    }

    fn read(&self, genx::Read { source, region, index }: genx::Read<'c>, shape: Shape) -> Value<'c> {
        let (b, is_table) = (self.b, self.forms.is_uniform(source));
        let source = if is_table { self.first(source) } else { self.all(source) };
        let part = |(first, length, line): (u32, u32, Region)| {
            let (region, index) = match index.filter(|_| is_table) {
                Some(index) => {
                    let row = (first / region.width).min(index.shape().lanes - 1);
                    (Region::run(region.element(first), 1), Some(self.element(self.all(index), row)))
                }
                None => self.moved(line, index, first / region.width, shape.element),
            };
            b.value(genx::Read { source, region, index }, self.widened(shape.with_lanes(length)))
        };
        b.concat(&Vec::from_iter(self.lines(region, shape.lanes, index).map(part)))
    }

    fn write(&self, genx::Write { base, part, region, index, mask }: genx::Write<'c>) -> Value<'c> {
        let (b, shape, parts, masks) = (self.b, part.shape(), self.all(part), mask.map(|mask| self.all(mask)));
        self.lines(region, shape.lanes, index).fold(self.all(base), |base, (first, length, line)| {
            let own = |all| b.slice(all, first * self.lanes, length * self.lanes);
            let (region, index) = self.moved(line, index, first / region.width, shape.element);
            b.value(genx::Write { base, part: own(parts), region, index, mask: masks.map(own) }, base.shape())
        })
    }

    /// Each lane's bits as elements of another size.
    pub(super) fn reinterpret(&self, all: Value<'c>, to: Element) -> Value<'c> {
        let (b, from, lanes) = (self.b, all.shape().element, self.lanes);
        let (count, parts) = (all.shape().lanes / lanes, from.bits().max(to.bits()) / from.bits().min(to.bits()));
        let elements = || (0..count).map(|index| self.element(all, index));
        if parts == 1 {
            b.bitcast(all, to)
        } else if from != Element::I1 && to != Element::I1 {
            // Where each of the narrow elements is in the wide ones.
            let places = (0..all.shape().bytes() / from.bytes().min(to.bytes())).map(|place| {
                let (element, lane) = (place / lanes, place % lanes);
                ((element / parts * lanes + lane) * parts + element % parts) as i32
            });
            let mut picks = Vec::from_iter(places);
            if from.bits() > to.bits() {
                return b.shuffle(&[b.bitcast(all, to)], picks);
            }
            picks.clone().into_iter().zip(0..).for_each(|(place, pick)| picks[place as usize] = pick);
            b.bitcast(b.shuffle(&[all], picks), to)
        } else if to == Element::I1 {
            let part = |whole, bit: u32| {
                b.icmp_to(IntRelation::Ne, b.alu_by(AluOp::And, b.bitcast(whole, from.as_integer()), 1 << bit), 0)
            };
            b.concat(&Vec::from_iter(elements().flat_map(|whole| (0..parts).map(move |index| part(whole, index)))))
        } else {
            let bit = |(&set, place): (&Value<'c>, i64)| {
                b.alu_by(AluOp::Shl, b.cast(CastOp::Zext, set, to.as_integer()), place)
            };
            let join = |bits: &[Value<'c>]| {
                bits.iter().zip(0..).map(bit).reduce(|x, y| b.or(x, y)).expect("there are several")
            };
            b.concat(&Vec::from_iter(
                Vec::from_iter(elements()).chunks(parts as usize).map(|parts| b.bitcast(join(parts), to)),
            ))
        }
    }
}
