//! Messages and `dpas` as instructions. Their payloads start on a register, so only such regions are folded in.

use genx_dialects::{ElementType, Form, Instruction, Operand, Whole};
use genx_visa::Opcode;

use super::{
    Baler,
    alu::Bale,
    sources::Reading,
    substitute,
    views::{guard, look_through},
};
use crate::{access::request::Request, bales::region_of, idioms::without_bitcasts, prelude::*};

const NULL: Operand = Operand::NULL;

impl<'c> Baler<'c> {
    /// The instruction for `op`, if it is a message or `dpas`.
    pub(super) fn message(&self, op: Op<'c>, b: &Builder<'c>) -> Option<Instruction<'c>> {
        if op.attribute::<()>("is_volatile").is_some() {
            crate::marks::mark(b, genx_visa::Mark::Volatile);
        }
        let payloads = Payloads { baler: self, op, b };
        let lsc = |message, block, update, cache| View::from(visa::Lsc { message, block, update, cache });
        let legacy = |message, update| View::from(visa::Legacy { message, update });
        let tile = |tile, cache| View::from(visa::LscTile { tile, cache });
        let bare = |operation: View<'c>| Instruction::new(operation, 1, vec![NULL]);
        Some(match op.view() {
            View::LscLoad(lsc::Load { message, address, mask, passthru, cache, .. }) => {
                payloads.per_lane(lsc(message, false, None, cache), message, address, &[None], mask, passthru)
            }
            View::LscLegacyLoad(lsc::LegacyLoad { message, address, mask, passthru, .. }) => {
                payloads.per_lane(legacy(message, None), message, address, &[None], mask, passthru)
            }
            View::LscStore(lsc::Store { message, address, value, mask, cache }) => {
                payloads.per_lane(lsc(message, false, None, cache), message, address, &[Some(value)], mask, None)
            }
            View::LscLegacyStore(lsc::LegacyStore { message, address, value, mask }) => {
                payloads.per_lane(legacy(message, None), message, address, &[Some(value)], mask, None)
            }
            View::LscAtomic(lsc::Atomic { update, message, address, inputs, mask, cache }) => payloads.per_lane(
                lsc(message, false, Some(update), cache),
                message,
                address,
                &pair(&inputs),
                mask,
                None,
            ),
            View::LscLegacyAtomic(lsc::LegacyAtomic { update, message, address, inputs, mask }) => {
                payloads.per_lane(legacy(message, Some(update)), message, address, &pair(&inputs), mask, None)
            }
            View::LscPrefetch(lsc::Prefetch { message, address, mask, cache, block }) => {
                payloads.per_lane(lsc(message, block, None, cache), message, address, &[None], mask, None)
            }
            View::LscLoadBlock(lsc::LoadBlock { message, address, mask, cache, .. }) => {
                payloads.block(lsc(message, true, None, cache), vec![payloads.whole(address)], None, mask)
            }
            View::LscStoreBlock(lsc::StoreBlock { message, address, value, mask, cache }) => {
                payloads.block(lsc(message, true, None, cache), vec![payloads.whole(address)], Some(value), mask)
            }
            View::LscLoadTile(load) => payloads.block(tile(load.tile, load.cache), payloads.surface(), None, load.mask),
            View::LscPrefetchTile(load) => {
                payloads.block(tile(load.tile, load.cache), payloads.surface(), None, load.mask)
            }
            View::LscStoreTile(store) => {
                payloads.block(tile(store.tile, store.cache), payloads.surface(), Some(store.value), store.mask)
            }
            View::LscLegacyLoadBlock(load) => payloads.owords(load.space, load.aligned, load.address, None)?,
            View::LscLegacyStoreBlock(store) => payloads.owords(store.space, true, store.address, Some(store.value))?,
            View::LscFence(lsc::Fence { unit, flush, scope }) => bare(visa::LscFence { unit, flush, scope }.into()),
            View::LscLegacyFence(lsc::LegacyFence { space }) => bare(visa::LegacyFence { space }.into()),
            View::LscUnit(unit) => payloads.unit(&unit),
            View::Barrier(_) => bare(visa::Barrier {}.into()),
            View::Dpas(dpas) => payloads.dpas(dpas)?,
            view => {
                Request::of_surface(op).map(|request| payloads.on_surface(request)).or_else(|| payloads.system(view))?
            }
        })
    }

    /// If `op` writes whole registers that a message made, has that message put them there. Says whether it did.
    pub(super) fn write_from_message(&self, op: Op<'c>, b: &Builder<'c>) -> bool {
        let Some(genx::Write { base, part, region, index: None, mask: None }) = op.get() else { return false };
        let (shape, grf) = (part.shape(), self.device.grf_bytes);
        let start = region.offset * shape.element.bytes();
        let fills_registers =
            region.is_contiguous(shape.lanes) && start.is_multiple_of(grf) && shape.bytes().is_multiple_of(grf);
        let made = without_bitcasts(part);
        let Some(maker) = made.definition().filter(|maker| maker.block() == op.block()) else { return false };
        // The write moves up to the message, which must not take it above another use of the base.
        let base = if base.is_undef() { None } else { Some(without_bitcasts(base)) };
        let base_is_ready = base.is_none_or(|base| base.sole_use().is_some() && self.cfg.is_available(base, maker));
        if !fills_registers
            || !base_is_ready
            || part.sole_use().is_none()
            || made.sole_use().is_none()
            || !is_plain_maker(maker, grf)
        {
            return false;
        }
        let Some(mut instruction) = self.message(maker, b.before(maker)) else { return false };
        let ty = made.shape().element.visa_type(false);
        let base = base.unwrap_or_else(|| b.undef(op.result().shape()));
        instruction.operands[0] = Operand::direct(base, ty, Region::run(start / ty.bytes(), made.shape().lanes));
        substitute(op, instruction, b);
        if part != made {
            erase_bitcasts(part, b);
        }
        b.erase(maker);
        true
    }
}

/// Whether `op` writes exactly its result, and keeps nothing of an older value.
fn is_plain_maker(op: Op, grf: u32) -> bool {
    match op.view() {
        View::LscLoad(lsc::Load { passthru, address, .. }) => passthru.is_none() && 4 * address.shape().lanes >= grf,
        View::LscSurfaceLoad(lsc::SurfaceLoad { block, passthru, address, .. }) => {
            block || (passthru.is_none() && 4 * address.shape().lanes >= grf)
        }
        view => {
            matches!(view, View::LscLoadBlock(_) | View::LscLoadTile(_) | View::LscLegacyLoadBlock(_) | View::Dpas(_))
        }
    }
}

fn erase_bitcasts<'c>(mut value: Value<'c>, b: &Builder<'c>) {
    while let Some(op) = value.definition().filter(|op| op.get::<genx::Bitcast>().is_some() && op.is_dead()) {
        value = op.operand(0);
        b.erase(op);
    }
}

pub fn pair<'c>(inputs: &[Value<'c>]) -> [Option<Value<'c>>; 2] {
    [0, 1].map(|index| inputs.get(index).copied())
}

/// Makes the operands of one message.
pub(super) struct Payloads<'a, 'c> {
    pub baler: &'a Baler<'c>,
    pub op: Op<'c>,
    pub b: &'a Builder<'c>,
}

impl<'c> Payloads<'_, 'c> {
    pub fn per_lane(
        &self,
        operation: View<'c>,
        message: Message,
        address: Value<'c>,
        data: &[Option<Value<'c>>],
        mask: Option<Value<'c>>,
        passthru: Option<Value<'c>>,
    ) -> Instruction<'c> {
        // However few lanes run, a message has room for a register of dwords in each channel.
        let room = self.baler.device.grf_bytes / 4;
        let with_room = |value: Value<'c>, channels| {
            self.payload(value, value.shape().element, value.shape().lanes.max(room * channels))
        };
        let result = self.op.optional_result().filter(|result| result.is_used() || data.len() == 1);
        let destination = result.map_or(NULL, |result| {
            let shape = result.shape();
            let base = passthru.map_or_else(|| self.b.undef(shape), without_bitcasts);
            let region = Region::run(0, shape.lanes.max(room * message.vector));
            Operand::direct(base, shape.element.visa_type(false), region)
        });
        let data = data.iter().map(|value| value.map_or(NULL, |value| with_room(value, message.vector)));
        let operands = [destination, with_room(address, 1)].into_iter().chain(data).chain(mask.map(guard));
        Instruction::new(operation, address.shape().lanes, operands.collect())
    }

    pub fn block(
        &self,
        operation: View<'c>,
        place: Vec<Operand<'c>>,
        data: Option<Value<'c>>,
        mask: Option<Value<'c>>,
    ) -> Instruction<'c> {
        let data = data.map_or(NULL, |value| self.whole(value));
        let operands = [self.new_value()].into_iter().chain(place).chain([data]).chain(mask.map(guard));
        Instruction::new(operation, 1, operands.collect())
    }

    fn owords(
        &self,
        space: Space,
        aligned: bool,
        address: Value<'c>,
        data: Option<Value<'c>>,
    ) -> Option<Instruction<'c>> {
        let mut place = self.scalar(address);
        if space == Space::Slm && aligned {
            // These messages count owords.
            let shift = Bale::new(Opcode::Shr, ElementType::UD, 1, vec![place, Operand::immediate(ElementType::UW, 4)]);
            place = self.computed(shift)?;
        }
        let owords = data.or(self.op.optional_result())?.shape().bytes() / 16;
        Some(self.block(visa::LegacyBlock { space, owords, aligned }.into(), vec![place], data, None))
    }

    /// The scalar that `bale` gives, just before the message.
    pub fn computed(&self, bale: Bale<'c>) -> Option<Operand<'c>> {
        let (shape, (bale, split)) = (Element::of(bale.ty()).scalar(), self.baler.split(&bale)?);
        Some(self.scalar(self.b.value(bale.into_instruction(split), shape)))
    }

    pub fn dpas(&self, genx::Dpas { shape, a, b, accumulator }: genx::Dpas<'c>) -> Option<Instruction<'c>> {
        let accumulator = accumulator.filter(|sum| sum.splat_bits() != Some(0)).map_or(NULL, |sum| self.whole(sum));
        let factor = |value: Value<'c>| self.payload(value, Element::I32, value.shape().bytes() / 4);
        let operands = vec![self.new_value(), accumulator, factor(b), factor(a)];
        Some(Instruction::new(visa::Dpas { shape }, self.baler.device.dpas_lanes?, operands))
    }

    /// The base, which has to be in a register, and the five numbers after it.
    fn surface(&self) -> Vec<Operand<'c>> {
        let number = |value: Value<'c>| {
            if value.splat_bits().is_some() { Reading::PLAIN.source(value) } else { self.scalar(value) }
        };
        [self.scalar(self.op.operand(0))]
            .into_iter()
            .chain((1..6).map(|index| number(self.op.operand(index))))
            .collect()
    }

    pub fn new_value(&self) -> Operand<'c> {
        let whole = |result: Value| Operand::bare(Form::Whole(Whole { ty: result.shape().element.visa_type(false) }));
        self.op.optional_result().map_or(NULL, whole)
    }

    pub fn whole(&self, value: Value<'c>) -> Operand<'c> {
        self.payload(value, value.shape().element, value.shape().lanes)
    }

    /// `value` as `element`s, in place if it is a run of another value that starts on a register.
    pub fn payload(&self, value: Value<'c>, element: Element, room: u32) -> Operand<'c> {
        let (ty, lanes) = (element.visa_type(false), value.shape().bytes() / element.bytes());
        let starts_a_register = |region: Region| {
            region.is_contiguous(lanes) && (region.offset * ty.bytes()).is_multiple_of(self.baler.device.grf_bytes)
        };
        let (root, offset) = self.in_place(
            Operand::direct(without_bitcasts(value), ty, Region::run(0, lanes)),
            lanes,
            starts_a_register,
        );
        Operand::direct(root.unwrap_or(value), ty, Region::run(offset, room))
    }

    /// One integer from anywhere in a register, which a stride of 0 says.
    pub fn scalar(&self, value: Value<'c>) -> Operand<'c> {
        let ty = value.shape().element.visa_type(false);
        let (root, offset) =
            self.in_place(Operand::direct(without_bitcasts(value), ty, Region::run(0, 1)), 1, |_| true);
        Operand::direct(root.unwrap_or(value), ty, Region { offset, vstride: 0, width: 1, stride: 0 })
    }

    /// The furthest value, and the element in it, at which the operand's lanes form a region that `suits`.
    fn in_place(
        &self,
        mut operand: Operand<'c>,
        lanes: u32,
        suits: impl Fn(Region) -> bool,
    ) -> (Option<Value<'c>>, u32) {
        while let Some((inner @ Operand { form: Form::Direct(direct), value: Some(root), .. }, view)) =
            look_through(operand, lanes)
            && suits(direct.region())
            && !self.baler.is_updated_between(root, view, self.op)
        {
            operand = inner;
        }
        (operand.value, region_of(operand.form, lanes).map_or(0, |direct| direct.offset))
    }
}
