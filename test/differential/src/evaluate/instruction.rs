//! One instruction, on all its lanes.

use super::memory::{Byte, Span, Use, decode, overwrite};
use super::{Shared, Thread, Undefined};
use crate::meaning::{AtomicUpdate, Lane};
use crate::program::{Access, Instruction, Op, Value};
use crate::types::{Element, Region, Space, Type};

type Lanes = Result<Vec<Lane>, Undefined>;

impl Thread {
    pub(super) fn execute(&self, instruction: &Instruction, shared: &mut Shared) -> Lanes {
        let inputs = &instruction.inputs;
        let result = instruction.result.unwrap_or_else(|| inputs[1]);
        let Type { element, lanes } = result.ty;
        let whole = |input: usize| &self.values[inputs[input].id];
        let by_lane =
            |apply: &dyn Fn(&[Lane]) -> Lane| (0..lanes).map(|lane| apply(&self.lane_of_each(inputs, lane))).collect();
        Ok(match instruction.op {
            Op::Constant(ref bits) => bits.iter().copied().map(Lane::Bits).collect(),
            Op::Undef => vec![Lane::Unspecified; lanes as usize],
            Op::Integer(op) => by_lane(&|x| op.apply(element, x)),
            Op::Float(op) => by_lane(&|x| op.apply(element, x)),
            Op::Cast(cast) => by_lane(&|x| cast.apply(inputs[0].ty.element, element, x[0])),
            Op::Compare(relation) => by_lane(&|x| relation.apply(inputs[0].ty.element, x[0], x[1])),
            Op::Select => by_lane(&|x| x[0].bits().map_or(Lane::Unspecified, |bit| if bit == 1 { x[1] } else { x[2] })),
            Op::Bitcast => bitcast(whole(0), inputs[0].ty.element, element),
            Op::Any => vec![vote(whole(0), u64::max)],
            Op::All => vec![vote(whole(0), u64::min)],
            Op::Read(region) => {
                self.positions(instruction, region, lanes)?.into_iter().map(|position| whole(0)[position]).collect()
            }
            Op::Write(region) => self.write(instruction, region)?,
            Op::Shuffle(ref picks) => {
                let sources = self.get_all(inputs).concat();
                picks.iter().map(|&pick| usize::try_from(pick).map_or(Lane::Unspecified, |at| sources[at])).collect()
            }
            Op::Dpas(shape) => {
                let (columns, addend) =
                    (lanes / shape.rows, |lane| inputs.get(2).map_or(Lane::Bits(0), |&sums| self.lane(sums, lane)));
                let sum =
                    |lane| shape.apply(whole(0), whole(1), addend(lane), (lane / columns, lane % columns), columns);
                (0..lanes).map(|lane| sum(lane).unwrap_or(Lane::Unspecified)).collect()
            }
            Op::Launch(coordinate, axis) => vec![Lane::Bits(self.coordinates[coordinate as usize][axis].into())],
            Op::Allocate { space, bytes, align } => {
                let mut allocate = || shared.memory.allocate(space, align, vec![Byte::Unspecified; bytes as usize]);
                vec![if space == Space::Slm {
                    *shared.slm.entry(result.id).or_insert_with(allocate)
                } else {
                    allocate()
                }]
            }
            Op::Own { bytes, align, .. } => {
                let span = Span { space: Space::Global, address: whole(0)[0], align, skip: 0, bytes };
                shared.memory.touch(span, Use::WrittenBy(self.number))?;
                vec![span.address]
            }
            Op::Load(access) => self.load(instruction, access, result.ty, shared)?,
            Op::Store(access) => self.store(instruction, access, shared)?,
            Op::Atomic { update, space, contended } => {
                let how = if contended { Use::Updated(update.name, element) } else { Use::WrittenBy(self.number) };
                self.update(instruction, update, (space, how), result.ty, shared)?
            }
        })
    }

    fn lane_of_each(&self, values: &[Value], lane: u32) -> Vec<Lane> {
        values.iter().map(|&value| self.lane(value, lane)).collect()
    }

    /// Where in the instruction's first input each lane of a region lies.
    fn positions(&self, instruction: &Instruction, region: Region, lanes: u32) -> Result<Vec<usize>, Undefined> {
        let whole = instruction.inputs[0].ty;
        let size = i128::from(whole.element.bytes());
        let position = |lane: u32| {
            let moved = match instruction.index {
                Some(index) => Element::I16.signed(self.lane(index, lane / region.width % index.ty.lanes).bits()?),
                None => 0,
            };
            let position = i128::from(region.position(lane)) + moved / size;
            (moved % size == 0 && (0..whole.lanes.into()).contains(&position)).then_some(position as usize)
        };
        (0..lanes).map(|lane| position(lane).ok_or(Undefined)).collect()
    }

    fn write(&self, instruction: &Instruction, region: Region) -> Lanes {
        let (mut result, part) = (self.values[instruction.inputs[0].id].clone(), instruction.inputs[1]);
        for (lane, position) in (0..).zip(self.positions(instruction, region, part.ty.lanes)?) {
            match self.is_enabled(instruction.mask, lane) {
                Some(true) => result[position] = self.lane(part, lane),
                Some(false) => {}
                None => result[position] = Lane::Unspecified,
            }
        }
        Ok(result)
    }

    /// The memory of each enabled lane.
    fn spans(&self, instruction: &Instruction, access: Access, data: Type) -> Result<Vec<(u32, Span)>, Undefined> {
        let (addresses, bytes) = (instruction.inputs[0], data.element.bytes());
        let mut spans = Vec::new();
        for lane in 0..data.lanes {
            if self.is_enabled(instruction.mask, lane).ok_or(Undefined)? {
                let (own, skip) = if addresses.ty.lanes == 1 { (0, lane * bytes) } else { (lane, 0) };
                let address = self.lane(addresses, own);
                spans.push((lane, Span { space: access.space, address, align: access.align, skip, bytes }));
            }
        }
        Ok(spans)
    }

    fn load(&self, instruction: &Instruction, access: Access, data: Type, shared: &mut Shared) -> Lanes {
        let mut result = match instruction.inputs.get(1) {
            Some(passthru) => self.values[passthru.id].clone(),
            None => vec![Lane::Unspecified; data.lanes as usize],
        };
        for (lane, span) in self.spans(instruction, access, data)? {
            result[lane as usize] = decode(data.element, shared.memory.touch(span, Use::ReadBy(self.number))?);
        }
        Ok(result)
    }

    fn store(&self, instruction: &Instruction, access: Access, shared: &mut Shared) -> Lanes {
        let value = instruction.inputs[1];
        let spans = self.spans(instruction, access, value.ty)?;
        for &(lane, span) in &spans {
            if spans.iter().any(|(_, other)| overlap_in_part(span, *other)) {
                return Err(Undefined);
            }
            overwrite(
                shared.memory.touch(span, Use::WrittenBy(self.number))?,
                value.ty.element,
                self.lane(value, lane),
            );
            shared.memory.give(span, &[self.lane(value, lane)]);
        }
        Ok(Vec::new())
    }

    fn update(
        &self,
        instruction: &Instruction,
        update: &AtomicUpdate,
        (space, how): (Space, Use),
        data: Type,
        shared: &mut Shared,
    ) -> Lanes {
        let spans = self.spans(instruction, Access { space, align: data.element.bytes(), volatile: false }, data)?;
        let mut result = vec![Lane::Unspecified; data.lanes as usize];
        for &(lane, span) in &spans {
            let operands = self.lane_of_each(&instruction.inputs[1..], lane);
            let bytes = shared.memory.touch(span, how)?;
            let old = decode(data.element, bytes);
            // The loop that stands for an atomic which the device lacks would branch on these.
            if operands.iter().chain([&old]).any(|lane| matches!(lane, Lane::Unspecified)) {
                return Err(Undefined);
            }
            let new = update.apply(data.element, old, &operands);
            overwrite(bytes, data.element, new);
            let is_alone = spans.iter().filter(|(_, other)| other.address == span.address).count() == 1;
            match how {
                Use::WrittenBy(_) if is_alone => result[lane as usize] = old,
                _ if update.commutes => {}
                _ => return Err(Undefined),
            }
        }
        Ok(result)
    }
}

/// The dialect says which lane wins only among lanes with one address.
fn overlap_in_part(a: Span, b: Span) -> bool {
    match (a.address, b.address) {
        (Lane::Address { block, offset }, Lane::Address { block: other_block, offset: other }) => {
            block == other_block && (1..a.bytes.into()).contains(&offset.abs_diff(other))
        }
        _ => false,
    }
}

fn vote(lanes: &[Lane], combine: fn(u64, u64) -> u64) -> Lane {
    let bits = lanes.iter().map(|lane| lane.bits()).reduce(|a, b| Some(combine(a?, b?)));
    bits.flatten().map_or(Lane::Unspecified, Lane::Bits)
}

fn bitcast(lanes: &[Lane], from: Element, to: Element) -> Vec<Lane> {
    let bits_of = |lane: Lane| (0..from.bits()).map(move |position| lane.bits().map(|bits| bits >> position & 1));
    let bits: Vec<_> = lanes.iter().copied().flat_map(bits_of).collect();
    let lane_of = |bits: &[Option<u64>]| bits.iter().rev().try_fold(0, |lane, &bit| Some(lane << 1 | bit?));
    bits.chunks(to.bits() as usize).map(|bits| lane_of(bits).map_or(Lane::Unspecified, Lane::Bits)).collect()
}
