//! Steps that load and store at overlapping and computed addresses, in each kind of memory.

use super::buffers::Purpose;
use super::{Generator, weighted};
use crate::meaning::{ATOMIC_UPDATES, AtomicUpdate, Relation};
use crate::program::{Access, Language, Op, Statement, Value};
use crate::types::{Element, Region, Space, Type};

const OWNED_KINDS: &[&str] = &["other", "rt_async_stack", "rt_sync_stack", "rt_software_stack", "rt_hot_zone"];

/// Memory of one thread, which steps access at random and the kernel's end copies out.
#[derive(Clone, Copy)]
pub struct Area {
    space: Space,
    address: Value,
    align: u32,
    ty: Type,
    /// In shared local memory, the same area of the next thread in the group.
    next_thread: Option<Value>,
}

impl Generator {
    pub(super) fn create_areas(&mut self) {
        for _ in 0..self.pick(&[0, 0, 1, 1, 1, 2]) {
            let element = self.any_element();
            let lanes = self.any_width() * self.rng.u32(1..=3) + self.pick(&[0, 0, 1, 5, 8]);
            let (ty, align) = (element.by(lanes.clamp(8, 300)), self.pick(&[8, 16, 16, 64]));
            let spaces = [Space::Global, Space::Global, Space::Private, Space::Private, Space::Slm];
            let shares = self.thread.is_some() && self.chance(if self.has_work_items() { 15 } else { 60 });
            let space = if shares { Space::Slm } else { self.pick(&spaces) };
            let (address, next_thread) = match space {
                Space::Private => (self.private_area(ty.bytes(), align), None),
                Space::Slm => self.slm_area(ty.bytes(), align),
                _ => (self.global_area(ty, align), None),
            };
            if space != Space::Global {
                // One that all work-items fill alike may be shared between them.
                let is_constant = self.has_work_items() && self.chance(30);
                let contents = if is_constant { self.random_constant(ty) } else { self.input(ty) };
                self.store(Access { space, align, volatile: false }, address, None, contents);
            }
            self.areas.push(Area { space, address, align, ty, next_thread });
        }
    }

    fn global_area(&mut self, ty: Type, align: u32) -> Value {
        let address = self.reserve(Purpose::Output, ty, align);
        if self.chance(40) {
            return address;
        }
        let own = Op::Own { kind: self.pick(OWNED_KINDS), bytes: ty.bytes(), align };
        self.emit(own, &[address], address.ty)
    }

    /// Some lie within an array that is too large for registers.
    fn private_area(&mut self, bytes: u32, align: u32) -> Value {
        let (before, after) = if self.chance(30) {
            (self.rng.u32(0..64) * align, if self.has_work_items() { 512 } else { 8192 })
        } else {
            (0, 0)
        };
        let array = Op::Allocate { space: Space::Private, bytes: before + bytes + after, align };
        let array = self.emit(array, &[], Element::I64.by(1));
        self.with_constant("add", array, before)
    }

    fn slm_area(&mut self, bytes: u32, align: u32) -> (Value, Option<Value>) {
        let (stride, threads) = (bytes.next_multiple_of(align), self.group_size());
        let block = Op::Allocate { space: Space::Slm, bytes: stride * (threads - 1) + bytes, align };
        let block = self.emit(block, &[], Element::I32.by(1));
        let Some(thread) = self.thread else { return (block, None) };
        let next = self.with_constant("add", thread.in_group, 1);
        let next = self.with_constant("urem", next, threads);
        (self.slice(block, thread.in_group, stride), Some(self.slice(block, next, stride)))
    }

    pub(super) fn output_areas(&mut self) {
        self.exchange_step();
        for Area { space, address, align, ty, .. } in self.areas.clone() {
            if space != Space::Global {
                let contents = self.load(Access { space, align, volatile: false }, address, None, ty);
                self.output(contents);
            }
        }
    }

    /// A type that fits in `area`.
    fn type_within(&mut self, area: Area, element: Element) -> Type {
        let (most, lanes) = ((area.ty.bytes() / element.bytes()).min(300), self.any_width());
        element.by(if lanes <= most && self.chance(85) { lanes } else { self.rng.u32(1..=most.min(8)) })
    }

    /// A multiple of `align` that is at most `slack` bytes past `base`.
    fn address_after(&mut self, base: Value, align: u32, slack: u32) -> Value {
        let fixed = self.rng.u32(0..=slack / align) * align;
        match self.rng.u32(0..20) {
            0..8 => {
                let (fixed, element) = (fixed * self.rng.u32(0..2), self.pick(&[Element::I32, base.ty.element]));
                let offset = self.bounded_multiple(element.by(1), align, slack - fixed);
                let moved = self.advanced(base, offset);
                self.with_constant("add", moved, fixed)
            }
            8 => {
                let inputs = [self.value(base.ty.mask()), self.with_constant("add", base, fixed), base];
                self.emit(Op::Select, &inputs, base.ty)
            }
            _ => self.with_constant("add", base, fixed),
        }
    }

    /// An address in `area` for each lane of `ty`. No two elements overlap in part.
    fn lane_addresses(&mut self, area: Area, ty: Type, align: u32, must_differ: bool) -> Value {
        let step = align.max(ty.element.bytes());
        let slack = area.ty.bytes() - ty.element.bytes();
        let stride = self.pick(&[1, 1, 2, 3]);
        let mut places: Vec<_> = (0..=slack / step).collect();
        let offsets = self.pick(&[Element::I32, area.address.ty.element]).by(ty.lanes);
        let (offsets, last) = match self.rng.u32(0..3) {
            0 if !must_differ => (self.bounded_multiple(offsets, step, slack), slack),
            1 if ((ty.lanes - 1) * stride) < places.len() as u32 => {
                (self.constant(offsets, |lane| (lane * stride * step).into()), (ty.lanes - 1) * stride * step)
            }
            _ => {
                self.rng.shuffle(&mut places);
                let offset = |lane: u32| (places[lane as usize % places.len()] * step).into();
                (self.constant(offsets, offset), slack / step * step)
            }
        };
        let base = self.address_after(area.address, align, slack - last);
        let bases = self.emit(Op::Read(Region::row(0, ty.lanes, 0)), &[base], base.ty.element.by(ty.lanes));
        self.advanced(bases, offsets)
    }

    /// Loads from or stores to a random part of `area`.
    fn access_area(&mut self, area: Area, stores: bool) {
        let element = if self.chance(80) { area.ty.element } else { self.any_element() };
        let (ty, align) = (self.type_within(area, element), self.alignment(element).min(area.align));
        let align = if self.chance(50) { align.min(element.bytes()) } else { align };
        let address = match self.chance(35) {
            true => self.lane_addresses(area, ty, align, false),
            false => self.address_after(area.address, align, area.ty.bytes() - ty.bytes()),
        };
        let (access, mask) = (self.access(area.space, align), self.optional_mask(30, ty.lanes));
        if stores {
            let value = self.value(ty);
            self.store(access, address, mask, value);
        } else {
            let value = self.load(access, address, mask, ty);
            self.offer(value);
        }
    }

    pub(super) fn access_step(&mut self) {
        if let Some(&area) = self.rng.choice(&self.areas) {
            for _ in 0..self.rng.u32(1..=2) {
                let stores = self.chance(55);
                self.access_area(area, stores);
            }
        } else if self.chance(30) {
            let (space, ty) =
                (self.pick(&[Space::Global, Space::Constant]), self.any_element().by(self.rng.u32(8..64)));
            let address = self.reserve(Purpose::Input(space), ty, 16);
            self.access_area(Area { space, address, align: 16, ty, next_thread: None }, false);
        }
    }

    /// Reads, between two barriers, what the next thread has written.
    pub(super) fn exchange_step(&mut self) {
        let theirs = self.areas.iter().find_map(|&area| Some(Area { address: area.next_thread?, ..area }));
        if let Some(area) = theirs.filter(|_| self.depth == 0) {
            self.statements.push(Statement::Barrier);
            self.access_area(area, false);
            self.statements.push(Statement::Barrier);
        }
    }

    /// An access whose masked-off lanes lie beyond the end of the buffer.
    pub(super) fn tail_step(&mut self) {
        let value = self.any_value();
        let (ty, present) = (value.ty, self.rng.u32(1..=value.ty.lanes));
        let contents = self.random_bytes(ty.element.by(present));
        let (buffer, numbers) = (self.new_buffer(Space::Global, contents), Element::I32.by(ty.lanes));
        let count = match self.chance(60) {
            true => self.bounded(Element::I32.by(1), present),
            false => self.constant(Element::I32.by(1), |_| present.into()),
        };
        let inputs =
            [self.constant(numbers, i128::from), self.emit(Op::Read(Region::row(0, ty.lanes, 0)), &[count], numbers)];
        let mask = Some(self.emit(Op::Compare(Relation::of_integers("ult")), &inputs, ty.mask()));
        let align = self.alignment(ty.element);
        let access = self.access(Space::Global, align);
        if self.thread.is_none() && self.chance(50) {
            self.store(access, buffer, mask, value);
        } else {
            let loaded = self.load(access, buffer, mask, ty);
            self.offer(loaded);
        }
    }

    /// An element for which the device has atomics in `space`, or can emulate them.
    fn atomic_element(&mut self, update: &AtomicUpdate, space: Space) -> Element {
        use Element::*;
        let elements: &[_] = if update.on_floats { &[F32, F32, F16, F64] } else { &[I32, I32, I64, I16, I8] };
        let element = self.pick(elements);
        let is_possible = match (space, element.bytes()) {
            (Space::Global, 1) => false,
            (Space::Global, 2) => self.device.lsc_max_lanes.is_some() || self.device.legacy_atomics_16,
            (Space::Slm, 8) => self.device.slm_atomic_cas64,
            _ => true,
        };
        if is_possible && self.has_arithmetic()(element) { element } else { elements[0] }
    }

    fn atomic(&mut self, area: Area, update: &'static AtomicUpdate, element: Element, contended: bool) -> Value {
        let (ty, is_llvm) = (self.type_within(area, element), self.program.language == Language::Llvm);
        let ty = if is_llvm { element.by(ty.lanes.min(4)) } else { ty };
        let addresses = self.lane_addresses(area, ty, element.bytes(), !contended);
        let mut inputs = vec![addresses];
        inputs.extend((0..update.inputs).map(|_| self.value(ty)));
        if update.inputs == 2 {
            // So that some lanes find what they expect.
            let (access, some) = (self.access(area.space, element.bytes()), self.optional_mask(100, ty.lanes));
            inputs[1] = self.emit_with(Op::Load(access), &inputs[..2], [None, some], ty);
        }
        let mask = self.optional_mask(if is_llvm { 0 } else { 30 }, ty.lanes);
        let old = self.emit_with(Op::Atomic { update, space: area.space, contended }, &inputs, [None, mask], ty);
        let Some(mask) = mask.filter(|_| !contended) else { return old };
        let inputs = [mask, old, self.value(ty)];
        self.emit(Op::Select, &inputs, ty)
    }

    pub(super) fn atomic_step(&mut self) {
        if let Some(&area) = self.rng.choice(&self.areas) {
            let is_lacking =
                |update: &AtomicUpdate| self.program.language == Language::Llvm && update.name == "fcompare_exchange";
            let update = weighted(&mut self.rng, ATOMIC_UPDATES, |update| (!is_lacking(update)).into());
            let element = self.atomic_element(update, area.space);
            let old = self.atomic(area, update, element, false);
            if self.chance(75) {
                self.offer(old);
            }
        }
    }

    /// Lanes of all threads update the same few counters.
    pub(super) fn contended_step(&mut self) {
        let update = weighted(&mut self.rng, ATOMIC_UPDATES, |update| update.commutes.into());
        let ty = self.atomic_element(update, Space::Global).by(self.rng.u32(1..=40));
        let contents = self.random_bytes(ty);
        let address = self.new_buffer(Space::Global, contents);
        self.atomic(Area { space: Space::Global, address, align: 64, ty, next_thread: None }, update, ty.element, true);
    }
}
