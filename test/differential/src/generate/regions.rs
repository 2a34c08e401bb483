//! Steps that move lanes.

use itertools::Itertools;

use super::Generator;
use crate::program::{Op, Value};
use crate::types::{Element, Region, Type};

impl Generator {
    /// A value with at least the lanes of `part`.
    pub(super) fn wider(&mut self, part: Type) -> Value {
        self.value_where(
            |ty| ty.element == part.element && ty.lanes > part.lanes,
            |this| {
                let lanes = part.lanes * this.pick(&[1, 2, 2, 2, 3, 4]) + this.pick(&[0, 0, 0, 1, 3, 8]);
                part.element.by(lanes.min(300).max(part.lanes))
            },
        )
    }

    /// A region of `lanes` that fits in `whole` lanes.
    fn region(&mut self, lanes: u32, whole: u32, must_be_distinct: bool) -> Region {
        let widths: Vec<_> = (1..=lanes).filter(|&width| lanes.is_multiple_of(width)).collect();
        loop {
            let width = if self.chance(50) { lanes } else { self.pick(&widths) };
            let stride = self.pick(&[0, 1, 1, 1, 1, 1, 2, 2, 3, 4, 8]);
            let (row, any) = (width * stride, self.rng.u32(0..=2 * width + 8));
            let vstride =
                if width == lanes { 0 } else { self.pick(&[0, 1, row, 2 * row, row.next_power_of_two(), any]) };
            let region = Region { offset: 0, vstride, width, stride };
            let Some(slack) = whole.checked_sub(region.position(lanes - 1) + 1) else { continue };
            if !must_be_distinct || (0..lanes).map(|lane| region.position(lane)).all_unique() {
                let (offset, unit) = (self.rng.u32(0..=slack), self.pick(&[1, 1, 4, 8, 16]));
                return Region { offset: if self.chance(15) { slack } else { offset / unit * unit }, ..region };
            }
        }
    }

    /// A region of `whole`, and perhaps an index that keeps it inside.
    fn place(&mut self, lanes: u32, whole: Type, is_written: bool) -> (Region, Option<Value>) {
        let mut region = self.region(lanes, whole.lanes, is_written);
        let is_pinned = region.position(lanes - 1) - region.offset + 1 == whole.lanes;
        if !self.chance(if is_pinned || whole.element == Element::I1 { 4 } else { 25 }) {
            return (region, None);
        }
        let indices = if self.chance(45) { lanes / region.width } else { 1 };
        if indices > 1 && self.chance(80) {
            region.vstride = 0;
        }
        if self.chance(60) {
            region.offset = 0;
        }
        let size = whole.element.bytes();
        let below = if self.chance(30) { region.offset } else { 0 };
        let above = whole.lanes - region.position(lanes - 1) - 1;
        let (step, added) = (
            self.pick(&[size, size, size, 16, 32].map(|step| if step > above * size { size } else { step })),
            if self.chance(25) { self.rng.u32(0..=above) } else { 0 },
        );
        let index = self.bounded_multiple(Element::I16.by(indices), step, (below + above - added) * size);
        (region, Some(self.with_constant("add", index, (i64::from(added) - i64::from(below)) * i64::from(size))))
    }

    pub(super) fn read(&mut self, source: Value, lanes: u32) -> Value {
        let (region, index) = self.place(lanes, source.ty, false);
        let part = self.emit_with(Op::Read(region), &[source], [index, None], source.ty.element.by(lanes));
        self.offer(part)
    }

    fn write_at(&mut self, base: Value, part: Value, (region, index): (Region, Option<Value>)) -> Value {
        let mask = self.optional_mask(35, part.ty.lanes);
        let result = self.emit_with(Op::Write(region), &[base, part], [index, mask], base.ty);
        self.offer(result)
    }

    /// Writes `part` somewhere in a wider value.
    pub(super) fn write(&mut self, part: Value) -> Value {
        let base = match self.rng.u32(0..20) {
            extra @ 0..2 => self.emit(Op::Undef, &[], part.ty.element.by(part.ty.lanes + 3 * extra)),
            _ => self.wider(part.ty),
        };
        let place = self.place(part.ty.lanes, base.ty, true);
        self.write_at(base, part, place)
    }

    pub(super) fn read_step(&mut self) {
        let lanes = self.any_width();
        let mut source = self.any_value();
        if source.ty.lanes < lanes && self.chance(60) {
            source = self.wider(source.ty.element.by(lanes));
        }
        self.read(source, lanes);
    }

    pub(super) fn write_step(&mut self) {
        let part = self.any_value();
        self.write(part);
    }

    /// `base` with one region replaced by something computed from its regions, which may overlap that one.
    pub(super) fn update(&mut self, base: Value) -> Value {
        let lanes = Some(self.any_width()).filter(|&lanes| lanes <= base.ty.lanes);
        let lanes = lanes.unwrap_or_else(|| self.rng.u32(1..=base.ty.lanes));
        let (place, ty) = (self.place(lanes, base.ty, true), base.ty.element.by(lanes));
        let mut part = match self.chance(50) {
            true => self.emit_with(Op::Read(place.0), &[base], [place.1, None], ty),
            false => self.read(base, lanes),
        };
        if self.has_arithmetic()(ty.element) && self.chance(75) {
            part = self.operation(part, |this| if this.chance(60) { this.read(base, lanes) } else { this.value(ty) });
        }
        self.write_at(base, part, place)
    }

    pub(super) fn update_step(&mut self) {
        let part = self.any_type();
        let mut value = self.wider(part);
        for _ in 0..self.rng.u32(1..=2) {
            value = self.update(value);
        }
    }

    /// Joins or interleaves parts by writing them into an undefined value. Now and then one is left out.
    pub(super) fn assemble_step(&mut self) {
        let part = self.any_type();
        let (count, interleaves) = (self.rng.u32(2..=4).min(300 / part.lanes), self.chance(40));
        let mut whole = self.emit(Op::Undef, &[], part.element.by(part.lanes * count));
        let mut order: Vec<_> = (0..count).collect();
        self.rng.shuffle(&mut order);
        let left_out = usize::from(self.chance(10));
        for &place in &order[left_out..] {
            let (offset, stride) = if interleaves { (place, count) } else { (place * part.lanes, 1) };
            let inputs = [whole, self.value(part)];
            whole = self.emit(Op::Write(Region::row(offset, part.lanes, stride)), &inputs, whole.ty);
        }
        self.offer(whole);
    }

    pub(super) fn shuffle_step(&mut self) {
        let mut sources = vec![self.any_value()];
        let element = sources[0].ty.element;
        for _ in 0..self.rng.u32(0..=2) {
            sources.push(self.value_where(|ty| ty.element == element, |this| element.by(this.any_width())));
        }
        let available = sources.iter().map(|source| source.ty.lanes as i32).sum();
        let (lanes, longest_run) = (self.any_width(), self.pick(&[1, 4, 16, 64]));
        let mut picks = Vec::new();
        while picks.len() < lanes as usize {
            let (start, stride) = (self.rng.i32(0..available), self.pick(&[1, 1, 1, 2, 0, -1]));
            let (length, is_unspecified) = (self.rng.i32(1..=longest_run), self.chance(2));
            picks.extend(
                (0..length).map(|at| if is_unspecified { -1 } else { (start + at * stride).rem_euclid(available) }),
            );
        }
        picks.truncate(lanes as usize);
        self.compute(Op::Shuffle(picks), &sources, element.by(lanes));
    }
}
