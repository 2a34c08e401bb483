//! Follows undefined bits from register to register, and reports those that reach an address or a branch.

use genx_device::Direction;
use genx_isa::message::Message;
use genx_isa::{Elements, PredicateControl};
use genx_visa::{Mark, Opcode};

use crate::alu::fast::{Input, Output};
use crate::alu::undefined::{Doubtful, Doubts, Hazard, NO_DOUBTS};
use crate::core::interface::Interpreter;
use crate::core::lanes::{MAX_LANES, Mask};
use crate::core::memory::MemoryTarget;
use crate::core::watch::undefined::{Cause, Definedness, Doubt, Provenance, Shadow, report};
use crate::core::watch::{Culprit, Reporter};
use crate::machine::micro::{Compute, Lanes, Micro};
use crate::machine::registers::{ADDRESSES, flag_window};
use crate::machine::thread::{Thread, evaluate};
use crate::machine::translate::{Action, Send};

/// A look at the instruction that a thread is about to execute.
pub(super) struct Probe<'p, 'd, 'r> {
    definedness: &'p mut Definedness<'d>,
    reporter: &'p mut Reporter<'r>,
    thread: usize,
    site: u32,
    /// The enabled lanes whose predicate is undefined.
    guard: Doubt,
}

impl<'p, 'd, 'r> Probe<'p, 'd, 'r> {
    #[inline]
    pub fn new(thread: &Thread<'_>, definedness: &'p mut Definedness<'d>, reporter: &'p mut Reporter<'r>) -> Self {
        let (site, index) = (thread.site(), thread.base.index);
        let guard = guard(thread, definedness.shadow(index)).read_at(site);
        Self { definedness, reporter, thread: index, site, guard }
    }

    fn shadow(&mut self) -> &mut Shadow {
        self.definedness.shadow_mut(self.thread)
    }

    fn get(&self, at: usize, bytes: u32) -> Doubt {
        self.definedness.shadow(self.thread).registers.get(at, bytes).read_at(self.site)
    }

    fn require(&mut self, doubt: Doubt, lane: Option<usize>, message: &str) {
        if doubt.exists() {
            let culprit = Culprit { site: self.site, thread: self.thread, lane: lane.map(|lane| lane as u32) };
            report(self.reporter, culprit, doubt.origin, message);
        }
    }

    /// All but the steps of an ALU instruction. Tells whether it may move undefined bits in a 2D block.
    #[inline]
    pub fn instruction(&mut self, thread: &Thread<'_>) -> bool {
        const BRANCH: &str = "a branch depends on an undefined value";
        match thread.action() {
            Action::Product(product) => {
                let site = self.site;
                product.follow(&thread.registers, self.shadow(), thread.lanes().mask(), site);
            }
            Action::Branch(branch) if thread.divergence.is_on => {
                self.require(self.guard, Some(self.guard.bits.trailing_zeros() as usize), BRANCH);
                self.require(branch.register.map_or(Doubt::NONE, |at| self.get(at, 4)), None, BRANCH);
            }
            Action::Send(send) => return self.send(thread, send).unwrap_or(false),
            _ => {}
        }
        false
    }

    /// `None` if the message is at fault, which it then says itself.
    fn send(&mut self, thread: &Thread<'_>, send: &Send) -> Option<bool> {
        const ADDRESS: &str = "an address depends on an undefined value";
        let ((message, operands), mask) = (thread.message(send).ok()?, thread.lanes().mask());
        if message.is_load() && operands.response.is_empty() {
            return None;
        }
        self.require(
            self.guard,
            Some(self.guard.bits.trailing_zeros() as usize),
            "a mask depends on an undefined value",
        );
        for (lane, at, bytes) in operands.addresses(message, mask) {
            self.require(self.get(at, bytes), lane, ADDRESS);
        }
        match message {
            _ if mask.0 == 0 => {}
            Message::Block2d { direction, .. } => {
                let header = operands.payload(0, 32).ok()?.start;
                if direction == Direction::Store {
                    return Some(!self.shadow().registers.is_defined(operands.sources[1].clone()));
                }
                let base = thread.base.memory.at(MemoryTarget::Global, thread.get(header, 8), 0, 1).ok()?;
                return Some(self.definedness.has_unwritten(base.area()));
            }
            _ => {}
        }
        None
    }

    /// Before that step runs.
    #[inline]
    pub fn step(&mut self, thread: &Thread<'_>, step: &Micro, lanes: Lanes) {
        let mask = Mask(thread.written(lanes).0 | self.guard.bits as u32);
        match step {
            Micro::Compute(compute) => self.compute(thread, compute, lanes, mask),
            Micro::Constant(at, bytes) => self.shadow().registers.define(*at..at + bytes.len()),
            Micro::ChannelEnable => {}
            Micro::Gather(elements, temporary) | Micro::Scatter(elements, temporary) => {
                self.indirect(thread, *elements, *temporary, matches!(step, Micro::Scatter(..)), thread.written(lanes));
            }
            Micro::MathMacro(step) => {
                let mut doubts = NO_DOUBTS;
                for lane in mask.lanes() {
                    let doubt =
                        step.sources.iter().fold(Doubt::NONE, |doubt, (source, _)| doubt.and(self.lane(source, lane)));
                    doubts[lane] = doubt.with(u64::MAX * u64::from(doubt.exists()));
                    let destination = &step.destination.0;
                    destination
                        .at(lane)
                        .into_iter()
                        .for_each(|at| self.shadow().registers.set(at, destination.ty.bytes(), doubts[lane]));
                }
                step.flag.into_iter().for_each(|flag| self.write_flag(flag, mask, &doubts));
            }
        }
    }

    fn lane(&self, source: &Input, lane: usize) -> Doubt {
        source.at(lane).map_or(Doubt::NONE, |at| self.get(at, source.ty.bytes()))
    }

    fn indirect(&mut self, thread: &Thread<'_>, elements: Elements, temporary: usize, is_written: bool, mask: Mask) {
        let bytes = elements.ty.bytes();
        for lane in mask.lanes() {
            let doubt = self.get(ADDRESSES + 2 * elements.address_word(lane as u32).unwrap_or(0), 2);
            self.require(doubt, Some(lane), "an index into registers depends on an undefined value");
        }
        let Ok(places) = thread.indirect_places(elements, mask) else { return };
        for lane in mask.lanes() {
            let mut ends = [places[lane], temporary + lane * bytes as usize];
            ends.rotate_left(is_written.into());
            let doubt = self.get(ends[0], bytes);
            self.shadow().registers.set(ends[1], bytes, doubt);
        }
    }

    #[inline]
    fn compute(&mut self, thread: &Thread<'_>, compute: &Compute, lanes: Lanes, mask: Mask) {
        let marks = &thread.decoded().origin.marks;
        let marked = marks.iter().rev().find_map(|mark| match mark {
            Mark::Undefined => Some(Doubt { bits: u64::MAX, origin: Provenance::new(Cause::Source, self.site) }),
            Mark::Frozen => Some(Doubt::NONE),
            _ => None,
        });
        let (hazard, guard) =
            (Hazard::of(compute.opcode, marks), compute.chooser.map_or(self.guard, |bit| self.flag(bit)));
        let registers = &self.definedness.shadow(self.thread).registers;
        let is_plain = hazard.is_none() && !guard.exists();
        let is_defined =
            is_plain && (compute.is_constant || compute.spans.iter().all(|span| registers.is_defined(span.clone())));
        match marked {
            None if is_defined => self.define(compute, mask),
            Some(doubt) => self.write(compute, mask, &[[doubt; MAX_LANES]; 2]),
            None => {
                let mut doubts = [NO_DOUBTS; 4];
                for (source, doubts) in compute.sources.iter().zip(&mut doubts) {
                    mask.lanes().for_each(|lane| doubts[lane] = self.lane(source, lane));
                }
                let computation =
                    compute.computation(&thread.registers, thread.control(), compute.chosen(&thread.registers, lanes));
                // A comparison writes the flag that is its predicate, so what a lane keeps by being off is known.
                let predicate =
                    thread.decoded().instruction.predicate.filter(|it| it.control == PredicateControl::Lane);
                let kept = predicate
                    .filter(|_| matches!(compute.opcode, Opcode::Cmp(_)))
                    .map(|it| (u64::from(it.inverted), 0));
                let old = |lane| {
                    let written = compute.outputs[0].at(lane);
                    written.map(|(at, bytes)| (thread.get(at, bytes), self.get(at, bytes).bits)).or(kept)
                };
                let results = Doubtful::new(&computation, &doubts).results(mask, guard, hazard, self.site, old);
                self.write(compute, mask, &results);
            }
        }
    }

    /// The usual case.
    #[inline]
    fn define(&mut self, compute: &Compute, mask: Mask) {
        for output in compute.outputs {
            let (Some((start, bytes)), Some((last, _))) = (output.at(0), output.at(compute.lanes as usize - 1)) else {
                continue;
            };
            let (span, registers) = (start..last + bytes as usize, &mut self.shadow().registers);
            if mask.0 == Mask::first(compute.lanes).0 && span.len() == (compute.lanes * bytes) as usize {
                registers.define(span);
            } else if !registers.is_defined(span) {
                self.write_output(output, mask, &NO_DOUBTS);
            }
        }
        compute.flag.into_iter().for_each(|flag| self.set_flag(flag, mask, Doubt::NONE));
    }

    fn write(&mut self, compute: &Compute, mask: Mask, results: &[Doubts; 2]) {
        compute.outputs.iter().zip(results).for_each(|(&output, doubts)| self.write_output(output, mask, doubts));
        compute
            .flag
            .into_iter()
            .for_each(|flag| self.write_flag(flag, mask, &results[usize::from(compute.opcode == Opcode::Add3o)]));
    }

    fn write_output(&mut self, output: Output, mask: Mask, doubts: &Doubts) {
        for (lane, (at, bytes)) in mask.lanes().filter_map(|lane| Some((lane, output.at(lane)?))) {
            self.shadow().registers.set(at, bytes, doubts[lane]);
        }
    }

    /// The undefined lanes from that bit of the flags on.
    fn flag(&self, bit: usize) -> Doubt {
        let (at, shift) = flag_window(bit);
        let doubt = self.get(at, 8);
        doubt.with(doubt.bits >> shift & u64::from(u32::MAX))
    }

    fn write_flag(&mut self, bit: usize, mask: Mask, doubts: &Doubts) {
        let lanes = mask.lanes().map(|lane| doubts[lane].with((doubts[lane].bits & 1) << lane));
        self.set_flag(bit, mask, lanes.fold(Doubt::NONE, Doubt::and));
    }

    fn set_flag(&mut self, bit: usize, mask: Mask, doubt: Doubt) {
        let ((at, shift), registers) = (flag_window(bit), &mut self.shadow().registers);
        let old = registers.get(at, 4);
        let bits = doubt.bits << shift | old.bits & !(u64::from(mask.0) << shift);
        registers.set(at, 4, doubt.and(old).with(bits));
    }
}

/// The enabled lanes in which the undefined bits of the flag can change the predicate.
#[inline]
fn guard(thread: &Thread<'_>, shadow: &Shadow) -> Doubt {
    let instruction = &thread.decoded().instruction;
    let Some(predicate) = instruction.predicate else { return Doubt::NONE };
    let (at, _) = flag_window(instruction.first_flag_bit() as usize);
    let doubt = shadow.registers.get(at, 4);
    if !doubt.exists() && !matches!(predicate.control, PredicateControl::AnyVertical | PredicateControl::AllVertical) {
        return Doubt::NONE;
    }
    let with = |fill: u64| {
        evaluate(predicate, instruction, |at| {
            thread.get(at, 8) & !shadow.undefined_bits(at, 8) | fill & shadow.undefined_bits(at, 8)
        })
    };
    doubt.with(((with(0) ^ with(u64::MAX)) & thread.lanes().enabled.0).into())
}
