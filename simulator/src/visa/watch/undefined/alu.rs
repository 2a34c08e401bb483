//! Carries doubts from the sources of an ALU instruction to its results, before it runs.

use std::ops::Range;

use genx_visa::{Alu, Destination, Mark, Opcode, Origin, Region, Source};

use super::Probe;
use crate::alu::undefined::{Doubtful, Doubts, Hazard, NO_DOUBTS, Partial, boolean};
use crate::core::lanes::{MAX_LANES, Mask};
use crate::core::watch::undefined::{Cause, Doubt, Provenance};
use crate::visa::alu::{AluForm, destinations, sources};

impl Probe<'_, '_> {
    /// `guard` has the lanes whose predicate is undefined.
    pub(super) fn alu(&mut self, alu: &Alu, guard: Doubt) {
        let (thread, execution) = (self.thread, self.instruction.execution);
        let guard = if alu.opcode == Opcode::Add3o { Doubt::NONE } else { guard };
        let mask = Mask(thread.written(alu, self.instruction, thread.chosen(self.instruction)).0 | guard.bits as u32);
        let marks = thread.marks();
        let marked = marks.iter().rev().find_map(|mark| match mark {
            Mark::Undefined => Some(Doubt { bits: u64::MAX, origin: Provenance::new(Cause::Source, self.site) }),
            Mark::Frozen => Some(Doubt::NONE),
            _ => None,
        });
        let hazard = Hazard::of(alu.opcode, marks);
        match AluForm::of(alu, execution) {
            AluForm::Lanes
                if marked.is_none() && hazard.is_none() && !guard.exists() && self.stays_defined(alu, mask) => {}
            AluForm::Lanes => self.lanes(alu, mask, guard, marked, hazard),
            AluForm::Addresses { variable, element } => {
                self.addresses(alu, thread.routine.slot(variable).start + element as usize, mask, guard);
            }
            AluForm::FromPredicate(predicate) => {
                let (own, declared) = (self.predicate(predicate), u64::from(thread.declared_bits(predicate).0));
                let beyond = Doubt { bits: 0xffff & !declared, origin: Provenance::new(Cause::Leftover, self.site) };
                let doubt = own.with(own.bits & declared).and(beyond);
                self.write(alu.destinations[0], mask, &[marked.unwrap_or(doubt); MAX_LANES]);
            }
            AluForm::PredicateLogic(destination) => {
                let doubt = marked.unwrap_or_else(|| self.predicate_logic(alu).and(guard));
                self.shadow.write_predicate(thread.routine.slot(destination).start, execution.mask_offset, mask, doubt);
            }
            AluForm::ToPredicate(destination, written) => {
                let doubt = marked.unwrap_or_else(|| self.read(alu.sources[0], Mask(1))[0]);
                self.shadow.write_predicate(
                    thread.routine.slot(destination).start,
                    execution.mask_offset,
                    written,
                    doubt,
                );
            }
        }
    }

    /// The usual case: all that direct regions span is defined. It then defines the result, and tells so.
    #[inline]
    fn stays_defined(&mut self, alu: &Alu, mask: Mask) -> bool {
        let execution = self.instruction.execution;
        let is_defined = |&source: &Source| match source {
            Source::Region { origin, region, .. } => {
                self.span(origin, region).is_some_and(|span| self.shadow.registers.is_defined(span))
            }
            _ => true,
        };
        let is_plain = !matches!(alu.opcode, Opcode::Sad2 | Opcode::Sad2add | Opcode::Plane);
        if !is_plain || !alu.sources.iter().all(is_defined) {
            return false;
        }
        for destination in destinations(alu, self.instruction) {
            match destination {
                Destination::Region { origin, stride }
                    if let Some(span) = self.span(origin, Region::strided(stride)) =>
                {
                    if mask.0 == Mask::first(execution.size).0 && (stride == 1 || execution.size == 1) {
                        self.shadow.registers.define(span);
                    } else if !self.shadow.registers.is_defined(span) {
                        self.write(destination, mask, &NO_DOUBTS);
                    }
                }
                Destination::Predicate(variable) => {
                    let index = self.thread.routine.slot(variable).start;
                    self.shadow.write_predicate(index, execution.mask_offset, mask, Doubt::NONE);
                }
                _ => self.write(destination, mask, &NO_DOUBTS),
            }
        }
        true
    }

    /// From the first byte of a direct region to its last.
    #[inline]
    fn span(&self, origin: Origin, Region { vertical_stride, width, stride }: Region) -> Option<Range<usize>> {
        let Origin::Direct(element) = origin else { return None };
        let ((start, ty), rows) =
            (self.thread.routine.element(element), self.instruction.execution.size >> width.ilog2());
        let last = rows.checked_sub(1)? * vertical_stride? + (width - 1) * stride;
        Some(start..start + ((last + 1) * ty.bytes()) as usize)
    }

    fn lanes(&mut self, alu: &Alu, mask: Mask, guard: Doubt, marked: Option<Doubt>, hazard: Option<Hazard>) {
        let (thread, lanes) = (self.thread, self.instruction.execution.size);
        let mut doubts = [NO_DOUBTS; 4];
        for ((source, mask), doubts) in sources(alu, lanes, mask).zip(&mut doubts) {
            *doubts = self.read(source, mask);
        }
        // Whatever it holds, a value cancels itself.
        let marked = marked.or((alu.opcode == Opcode::Xor && alu.sources[0] == alu.sources[1]).then_some(Doubt::NONE));
        let mut results = [[marked.unwrap_or(Doubt::NONE); MAX_LANES]; 2];
        if marked.is_none() {
            let Ok(computation) = thread.computation(alu, lanes, thread.chosen(self.instruction), mask) else { return };
            let old = |lane| self.old(alu.destinations[0], lane);
            results = Doubtful::new(&computation, &doubts).results(mask, guard, hazard, self.site, old);
        }
        for (destination, doubts) in destinations(alu, self.instruction).zip(&results) {
            self.write(destination, mask, doubts);
        }
    }

    /// The bits of a lane of a region, and those of them that are undefined.
    fn old(&self, destination: Destination, lane: usize) -> Option<(u64, u64)> {
        let Destination::Region { origin, stride } = destination else { return None };
        let places = self.thread.places(origin, Region::strided(stride), Mask(1 << lane)).ok()?;
        let (at, bytes) = (places[lane], self.thread.type_at(origin).bytes());
        Some((self.thread.get(at, bytes), self.shadow.undefined_bits(at, bytes)))
    }

    /// The lanes of the result, from the instruction's first on.
    fn predicate_logic(&self, alu: &Alu) -> Doubt {
        let (mut all, mut values) = (Doubt::NONE, [Partial::known(0); 3]);
        for (source, value) in alu.sources.iter().zip(&mut values) {
            if let Source::Predicate(variable) = *source {
                let (doubt, bits) = (self.predicate(variable), self.predicate_bits(variable));
                (all, *value) = (all.and(doubt), Partial::new(bits.into(), doubt.bits, 32, false));
            }
        }
        let unknown = match alu.opcode {
            Opcode::And => boolean(0x88, values),
            Opcode::Or => boolean(0xee, values),
            _ => all.bits,
        };
        all.with(unknown >> self.instruction.execution.mask_offset)
    }

    fn addresses(&mut self, alu: &Alu, destination: usize, mask: Mask, guard: Doubt) {
        let mut sums = self.read(alu.sources[1], mask);
        for lane in mask.lanes() {
            sums[lane] = sums[lane].and(guard.with(guard.bits >> lane & 1));
            if let Source::Address { variable, element, width } = alu.sources[0] {
                let base = self.thread.routine.slot(variable).start + element as usize + lane % width as usize;
                sums[lane] = sums[lane].and(self.shadow.addresses[base]);
            }
        }
        mask.lanes().for_each(|lane| self.shadow.addresses[destination + lane] = sums[lane]);
    }

    fn read(&mut self, source: Source, mask: Mask) -> Doubts {
        let mut doubts = NO_DOUBTS;
        if let Source::Region { origin, region, .. } = source {
            self.each_lane(origin, region, mask, |probe, lane, at, bytes| {
                doubts[lane] = probe.shadow.registers.get(at, bytes).read_at(probe.site);
            });
        }
        doubts
    }

    fn write(&mut self, destination: Destination, mask: Mask, doubts: &Doubts) {
        match destination {
            Destination::Region { origin, stride } => {
                self.each_lane(origin, Region::strided(stride), mask, |probe, lane, at, bytes| {
                    probe.shadow.registers.set(at, bytes, doubts[lane]);
                });
            }
            Destination::Predicate(variable) => {
                let lanes = mask.lanes().map(|lane| doubts[lane].with((doubts[lane].bits & 1) << lane));
                let (index, offset) =
                    (self.thread.routine.slot(variable).start, self.instruction.execution.mask_offset);
                self.shadow.write_predicate(index, offset, mask, lanes.fold(Doubt::NONE, Doubt::and));
            }
            Destination::Address { .. } => {}
        }
    }

    /// Visits each lane with its place and size, after a look at the addresses of an indirect region. If the region
    /// is at fault, the instruction says so itself.
    fn each_lane(
        &mut self,
        origin: Origin,
        region: Region,
        mask: Mask,
        mut visit: impl FnMut(&mut Self, usize, usize, u32),
    ) {
        if let Origin::Indirect { address, element, .. } = origin {
            for lane in mask.lanes() {
                let doubt = self.shadow.addresses[self.thread.address_index(address, element, region, lane)];
                self.require(doubt, Some(lane), "an index into registers depends on an undefined value");
            }
        }
        if let Ok(places) = self.thread.places(origin, region, mask) {
            mask.lanes().for_each(|lane| visit(self, lane, places[lane], self.thread.type_at(origin).bytes()));
        }
    }
}
