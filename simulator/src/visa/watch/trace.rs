//! The values that an instruction reads and writes, as text.

use std::ops::Range;

use genx_visa::{Alu, Destination, Dpas, Operation, Origin, Raw, Region, Source, Type, VarId};

use super::operands::steering;
use crate::core::lanes::Mask;
use crate::core::log::{AccessKind, Event};
use crate::core::watch::number;
use crate::core::watch::undefined::Shadow;
use crate::visa::alu::{AluForm, destinations, sources};
use crate::visa::routine::Slot;
use crate::visa::thread::Thread;

/// One instruction: what it has read, and where to find what it writes.
#[derive(Default)]
pub(super) struct Trace {
    lines: Vec<String>,
    results: Vec<Operand>,
    /// Of a message, the variables that hold its result, and its data or first operand, and its second operand.
    payloads: [Option<VarId>; 3],
}

struct Operand {
    name: String,
    place: Place,
}

/// Where the lanes are. Those that are `None` are off.
enum Place {
    Registers(Type, Vec<Option<usize>>),
    /// Integers of so many bytes that are best read in hexadecimal.
    Steering(u32, Vec<Option<usize>>),
    /// The index of a predicate, and some of its lanes.
    Predicate(usize, Range<u32>),
    Addresses(Vec<Option<usize>>),
}

fn each_lane(mask: Mask, lanes: u32, place: impl Fn(usize) -> usize) -> Vec<Option<usize>> {
    (0..(lanes as usize).max(mask.lanes().last().map_or(0, |last| last + 1)))
        .map(|lane| mask.has(lane).then(|| place(lane)))
        .collect()
}

impl Trace {
    pub fn before(thread: &Thread<'_>, shadow: Option<&Shadow>) -> Self {
        let (instruction, mut trace, mut read) = (thread.instruction(), Self::default(), Vec::new());
        let (execution, chosen) = (instruction.execution, thread.chosen(instruction));
        let mask = Mask(chosen.0 & thread.enabled(execution).0);
        if let Some(predicate) = instruction.predicate {
            read.push(predicate_of(
                thread,
                predicate.variable,
                predicate.reduction.is_some().then(|| thread.declared_bits(predicate.variable)),
            ));
        }
        steering(thread, mask, &mut |operand| {
            let (mask, lanes) = operand.lanes.map_or((Mask(1), 1), |mask| (mask, execution.size));
            let places = each_lane(mask, lanes, |lane| operand.start + lane * operand.bytes as usize);
            read.push(named(thread, operand.variable, Place::Steering(operand.bytes, places)));
        });
        match &instruction.operation {
            Operation::Alu(alu) => trace.alu(thread, alu, thread.written(alu, instruction, chosen), &mut read),
            Operation::Dpas(dpas) => {
                trace = Self::of_product(thread, dpas);
                read.extend(factors(thread, dpas, dpas.a_bytes()));
            }
            Operation::Dpasw(dpas) => read.extend(factors(thread, dpas, dpas.first_share(thread.routine.device))),
            operation => trace.payloads = payloads(operation).map(|raw| (!raw.is_null()).then_some(raw.variable)),
        }
        trace.lines = read.iter().map(|operand| operand.line("=", thread, shadow)).collect();
        trace
    }

    /// Only the result of a `dpas`.
    pub fn of_product(thread: &Thread<'_>, dpas: &Dpas) -> Self {
        Self { results: vec![sums(thread, dpas, dpas.destination)], ..Self::default() }
    }

    fn alu(&mut self, thread: &Thread<'_>, alu: &Alu, mask: Mask, read: &mut Vec<Operand>) {
        let (instruction, lanes) = (thread.instruction(), thread.instruction().execution.size);
        let form = AluForm::of(alu, instruction.execution);
        for (source, mask) in sources(alu, lanes, mask) {
            read.extend(match (source, &form) {
                (Source::Region { origin, region, .. }, _) if source.is_scalar(lanes) && mask.0 != 0 => {
                    region_of(thread, origin, region, Mask(1), 1)
                }
                (Source::Region { origin, region, .. }, _) => region_of(thread, origin, region, mask, lanes),
                (Source::Predicate(variable), AluForm::FromPredicate(_)) => {
                    Some(predicate_of(thread, variable, Some(thread.declared_bits(variable))))
                }
                (Source::Predicate(variable), _) => Some(predicate_of(thread, variable, None)),
                _ => None,
            });
        }
        self.results.extend(destinations(alu, instruction).filter_map(|destination| match destination {
            Destination::Region { origin, stride } => region_of(thread, origin, Region::strided(stride), mask, lanes),
            Destination::Predicate(variable) => Some(predicate_of(thread, variable, None)),
            Destination::Address { variable, element } => {
                let first = thread.routine.slot(variable).start + element as usize;
                Some(named(thread, variable, Place::Addresses(each_lane(mask, lanes, |lane| first + lane))))
            }
        }));
    }

    /// Takes from the thread's log which registers a message has moved.
    pub fn note_accesses(&mut self, thread: &Thread<'_>, shadow: Option<&Shadow>) {
        let mut moved = [const { Vec::new() }; 3];
        for event in thread.base.log.iter().flat_map(|log| &log.events) {
            match event {
                Event::Filled(range) => moved[0].push(range.clone()),
                Event::Access(access) => {
                    moved[usize::from(access.action == AccessKind::Store)].push(access.registers.clone());
                    if let AccessKind::Atomic(_, operands) = access.action {
                        let ranges = operands.map(|at| at.map(|at| at as usize..at as usize + access.cells.len()));
                        moved[1..].iter_mut().zip(ranges).for_each(|(moved, range)| moved.extend(range));
                    }
                }
                _ => {}
            }
        }
        let [result, data @ ..] = [0, 1, 2].map(|index| elements(thread, self.payloads[index]?, &moved[index]));
        self.lines.extend(data.iter().flatten().map(|operand| operand.line("=", thread, shadow)));
        self.results.extend(result);
    }

    /// An instruction that is at fault has not run, and has no results.
    pub fn finish(mut self, thread: &Thread<'_>, shadow: Option<&Shadow>, has_run: bool) -> Vec<String> {
        self.lines.extend(self.results.iter().filter(|_| has_run).map(|operand| operand.line("<-", thread, shadow)));
        self.lines
    }
}

/// As [`Trace::payloads`].
fn payloads(operation: &Operation) -> [Raw; 3] {
    use genx_visa::LscAccess::*;
    match *operation {
        Operation::Lsc(lsc) | Operation::LscQuad(lsc, _) | Operation::LscStrided(lsc, _) => match lsc.access {
            Load { destination: data } | Store { data } => [data; 3],
            Atomic { destination, sources: [first, second], .. } => [destination, first, second],
        },
        Operation::Block2d(block) => [block.data; 3],
        Operation::LegacyBlock(block) => [block.data; 3],
        Operation::LegacyScattered(message) => [message.data; 3],
        Operation::LegacyChannels(message) => [message.data; 3],
        Operation::LegacyAtomic(atomic) => [atomic.destination, atomic.sources[0], atomic.sources[1]],
        Operation::Unit(ref message) => {
            let data = Some(message.payload("data")).filter(|data| !data.is_null());
            [message.result, data.unwrap_or(message.payload("value")), message.payload("expected")]
        }
        _ => [Raw::NULL; 3],
    }
}

fn named(thread: &Thread<'_>, variable: VarId, place: Place) -> Operand {
    Operand { name: thread.routine.kernel.variable_name(variable).to_owned(), place }
}

/// The instruction's own lanes of a predicate, or else those that are `declared`.
fn predicate_of(thread: &Thread<'_>, variable: VarId, declared: Option<Mask>) -> Operand {
    let execution = thread.instruction().execution;
    let own = execution.mask_offset..execution.mask_offset + execution.size;
    let lanes = declared.map_or(own, |declared| 0..declared.0.count_ones());
    named(thread, variable, Place::Predicate(thread.routine.slot(variable).start, lanes))
}

fn region_of(thread: &Thread<'_>, origin: Origin, region: Region, mask: Mask, lanes: u32) -> Option<Operand> {
    let places = thread.places(origin, region, mask).ok()?;
    let place = Place::Registers(thread.type_at(origin), each_lane(mask, lanes, |lane| places[lane]));
    Some(match origin {
        Origin::Direct(element) => named(thread, element.variable, place),
        Origin::Indirect { address, .. } => {
            Operand { name: format!("r[{}]", thread.routine.kernel.variable_name(address)), place }
        }
    })
}

/// The elements of a variable from the first to the last that one of `ranges` touches. The base of an alias may end
/// within one of them, which is then left out.
fn elements(thread: &Thread<'_>, variable: VarId, ranges: &[Range<usize>]) -> Option<Operand> {
    let Slot { ty, ref owner, .. } = *thread.routine.slot(variable);
    let size = ty.bytes() as usize;
    let indices = |range: &Range<usize>| range.start / size..range.end.div_ceil(size).min(owner.end / size);
    let touched = ranges.iter().filter(|range| !range.is_empty()).map(indices);
    let (first, end) = (touched.clone().map(|range| range.start).min()?, touched.clone().map(|range| range.end).max()?);
    let mut places = vec![None; end - first];
    touched.flatten().for_each(|element| places[element - first] = Some(element * size));
    Some(named(thread, variable, Place::Registers(ty, places)))
}

fn sums(thread: &Thread<'_>, dpas: &Dpas, raw: Raw) -> Operand {
    let ty = thread.routine.slot(raw.variable).ty;
    run(thread, raw.variable, thread.routine.raw(raw), dpas.rows * thread.instruction().execution.size * ty.bytes(), ty)
}

/// The addend, `b` and so many bytes of `a`. Floats are unpacked, and integers stay in their dwords.
fn factors(thread: &Thread<'_>, dpas: &Dpas, a_bytes: u32) -> impl Iterator<Item = Operand> + use<> {
    use genx_visa::Precision;
    let ty = match dpas.a_precision {
        Precision::F16 => Type::HF,
        Precision::Bf16 => Type::BF,
        Precision::Tf32 => Type::F,
        _ => Type::UD,
    };
    let b_bytes = dpas.b_bytes(thread.instruction().execution.size);
    let b = run(thread, dpas.b.variable, thread.routine.raw(dpas.b), b_bytes, ty);
    let a = run(thread, dpas.a.variable, thread.routine.element(dpas.a).0, a_bytes, ty);
    (!dpas.accumulator.is_null()).then(|| sums(thread, dpas, dpas.accumulator)).into_iter().chain([b, a])
}

fn run(thread: &Thread<'_>, variable: VarId, start: usize, bytes: u32, ty: Type) -> Operand {
    let places = (start..start + bytes as usize).step_by(ty.bytes() as usize).map(Some).collect();
    named(thread, variable, Place::Registers(ty, places))
}

impl Operand {
    fn line(&self, sign: &str, thread: &Thread<'_>, shadow: Option<&Shadow>) -> String {
        let in_registers = |at: usize, bytes: u32, ty: Option<Type>| {
            number(thread.get(at, bytes), shadow.map_or(0, |shadow| shadow.undefined_bits(at, bytes)), bytes, ty)
        };
        let each = |places: &[Option<usize>], text: &dyn Fn(usize) -> String| {
            places.iter().map(|place| place.map_or(".".to_owned(), text)).collect::<Vec<_>>().join(" ")
        };
        let lanes = match &self.place {
            Place::Registers(ty, places) => each(places, &|at| in_registers(at, ty.bytes(), Some(*ty))),
            Place::Steering(bytes, places) => each(places, &|at| in_registers(at, *bytes, None)),
            Place::Addresses(places) => each(places, &|index| match thread.variables.addresses[index] {
                Some(pointer) => {
                    format!("&{}[{}]", thread.routine.kernel.variable_name(pointer.variable), pointer.offset)
                }
                None => "?".to_owned(),
            }),
            Place::Predicate(index, lanes) => {
                let (bits, undefined) =
                    (thread.variables.predicates[*index], shadow.map_or(0, |it| it.undefined_lanes(*index)));
                lanes
                    .clone()
                    .map(|lane| if undefined >> lane & 1 != 0 { '?' } else { ['0', '1'][(bits >> lane & 1) as usize] })
                    .collect()
            }
        };
        format!("{} {sign} {lanes}", self.name)
    }
}
