//! Checks what marks say of an access: the array that it is meant for, and its alignment.

use genx_visa::{Alu, Destination, InputKind, Mark, Operation, Origin, Region, Source, VarId};
use rustc_hash::FxHashMap;

use super::Executed;
use super::operands::is_compare_swap;
use super::report::{Culprit, Reporter};
use crate::FindingKind;
use crate::alu::{Form, sources};
use crate::layout::Code;
use crate::log::{Access, Action, Event, Log};
use crate::memory::{Area, Target};
use crate::thread::{Mask, Thread};

/// The simulator's own buffers are aligned to no more than this, where a GPU's start on a page.
const BUFFER_ALIGNMENT: u64 = 64;

pub(super) struct Claims {
    /// The bytes that each address variable may reach, by the first site of its function.
    reaches: FxHashMap<(usize, VarId), i64>,
    /// The low half of the address of a called function's private memory, by the thread and the depth of the call.
    frames: FxHashMap<(usize, usize), u32>,
}

impl Claims {
    pub fn new(code: &Code<'_>) -> Self {
        let mut reaches = FxHashMap::default();
        for layout in code.layouts() {
            for (&index, marks) in &layout.kernel.marks {
                if let Operation::Alu(alu) = &layout.kernel.instructions[index].operation
                    && let (Destination::Address { variable, .. }, Some(&Mark::Within { end, .. })) =
                        (alu.destinations[0], marks.last())
                {
                    reaches.insert((layout.first_site, variable), end);
                }
            }
        }
        Self { reaches, frames: FxHashMap::default() }
    }

    /// Looks at the next instruction.
    pub fn before(&mut self, thread: &Thread<'_>, marks: &[Mark], reporter: &mut Reporter<'_>) {
        let (instruction, depth) = (thread.instruction(), thread.callers.len());
        let culprit = Culprit { site: thread.site(), thread: thread.index, lane: None };
        match &instruction.operation {
            Operation::Call(_) | Operation::StackCall(..) => _ = self.frames.remove(&(thread.index, depth + 1)),
            Operation::Alu(alu)
                if marks.contains(&Mark::Frame) && matches!(Form::of(alu, instruction.execution), Form::Lanes) =>
            {
                let first = thread.computation(alu, 1, Mask(1), Mask(1)).map(|and| and.lane(0).0 as u32);
                self.frames.extend(first.ok().map(|start| ((thread.index, depth), start)));
            }
            Operation::Alu(alu) if !self.reaches.is_empty() => self.check_indices(thread, alu, reporter),
            _ => {}
        }
        for &mark in marks {
            match mark {
                Mark::Outside { offset, bytes } => overrun_in_registers(reporter, culprit, offset, bytes.into()),
                Mark::Misaligned { multiple } => reporter.say(FindingKind::Alignment, culprit, || {
                    format!("false alignment: this access to a private array is not at a multiple of {multiple}")
                }),
                _ => {}
            }
        }
    }

    fn check_indices(&self, thread: &Thread<'_>, alu: &Alu, reporter: &mut Reporter<'_>) {
        let instruction = thread.instruction();
        let mask = thread.written(alu, instruction, thread.chosen(instruction));
        let mut check = |origin, region, mask: Mask| {
            let Origin::Indirect { address, element, ty, .. } = origin else { return None };
            let bytes = *self.reaches.get(&(thread.layout.first_site, address))?;
            let places = thread.places(origin, region, mask).ok()?;
            for lane in mask.lanes() {
                let pointer = thread.variables.addresses[thread.address_index(address, element, region, lane)]?;
                let offset = places[lane] as i64 - thread.layout.slot(pointer.variable).start as i64;
                if offset + i64::from(ty.bytes()) > bytes {
                    let culprit = Culprit { site: thread.site(), thread: thread.index, lane: Some(lane as u32) };
                    overrun_in_registers(reporter, culprit, offset, bytes);
                }
            }
            Some(())
        };
        for (source, mask) in sources(alu, instruction.execution.size, mask) {
            if let Source::Region { origin, region, .. } = source {
                check(origin, region, mask);
            }
        }
        if let Destination::Region { origin, stride } = alu.destinations[0] {
            check(origin, Region::strided(stride), mask);
        }
    }

    pub fn follow(&self, thread: &Thread<'_>, log: &Log<'_>, executed: Executed, reporter: &mut Reporter<'_>) {
        let mut previous = None;
        for event in &log.events {
            let Event::Access(access) = event else { continue };
            let culprit = Culprit { site: executed.site, thread: thread.index, lane: access.carrier.lane(0) };
            self.check_bounds(thread, access, executed, culprit, reporter);
            // A lane's later elements follow its first.
            if previous.replace(access.carrier) != Some(access.carrier) {
                executed.marks.iter().for_each(|&mark| check_alignment(access, mark, culprit, reporter));
            }
        }
    }

    fn check_bounds(
        &self,
        thread: &Thread<'_>,
        Access { action, cells, carrier, .. }: &Access<'_>,
        executed: Executed,
        culprit: Culprit,
        reporter: &mut Reporter<'_>,
    ) -> Option<()> {
        let first = match (cells.area(), thread.callers.len()) {
            (Area::Buffer(_), _) => return None,
            (Area::Shared, _) | (Area::Private, 0) => cells.offset() as i64,
            (Area::Private, depth) => {
                (cells.address() as u32).wrapping_sub(*self.frames.get(&(thread.index, depth))?).cast_signed().into()
            }
        };
        let last = first + cells.len() as i64;
        // An atomic on a narrow element exchanges the dword around it.
        let is_cell = executed.is_guess || matches!(*action, Action::Atomic(op, _) if is_compare_swap(op));
        let spare = if is_cell && cells.len() == 4 { 3 } else { 0 };
        let mut nearest = None;
        for &mark in executed.marks {
            let (start, end) = match mark {
                Mark::Within { start, end } => (start, end),
                Mark::WithinArgument { index, start, end } => {
                    let array = reporter.launch.shared_arrays.get(&(index as usize))?;
                    let place = |byte: i64| byte.saturating_add(array.start.into()).min(array.end.into());
                    (place(start), place(end))
                }
                _ => continue,
            };
            let excess = start.saturating_sub(first).max(last.saturating_sub(end));
            nearest = nearest.into_iter().chain([(excess, start, end)]).min();
        }
        let (_, start, end) = nearest.filter(|&(excess, ..)| excess > spare)?;
        let lane = carrier.lane(if first < start { 0 } else { end.saturating_sub(first).max(0) as usize });
        reporter.say(FindingKind::Overrun, Culprit { lane, ..culprit }, || {
            let (length, area) = (cells.len(), cells.area());
            let (offset, size) = (first.saturating_sub(start), end.saturating_sub(start));
            format!("out-of-bounds access: {length} bytes at offset {offset} of an array of {size} bytes in {area}")
        });
        Some(())
    }
}

fn overrun_in_registers(reporter: &mut Reporter<'_>, culprit: Culprit, offset: i64, bytes: i64) {
    reporter.say(FindingKind::Overrun, culprit, || {
        format!("out-of-bounds access: at offset {offset} of an array or a vector of {bytes} bytes in registers")
    });
}

fn check_alignment(
    Access { cells, carrier, .. }: &Access<'_>,
    mark: Mark,
    culprit: Culprit,
    reporter: &mut Reporter<'_>,
) {
    let Mark::Aligned { multiple, remainder, pitch } = mark else { return };
    let distance = u64::from(remainder) + u64::from(carrier.lane(0).unwrap_or(0)) * u64::from(pitch);
    let [address, offset] = [cells.address(), cells.offset() as u64].map(|place| place.wrapping_sub(distance));
    if is_misaligned(address, offset, multiple) {
        reporter.say(FindingKind::Alignment, culprit, || {
            format!("false alignment: offset {} of {} is not at a multiple of {multiple}", offset as i64, cells.area())
        });
    }
}

fn is_misaligned(address: u64, offset: u64, multiple: u32) -> bool {
    let multiple = u64::from(multiple);
    !address.is_multiple_of(multiple.min(BUFFER_ALIGNMENT))
        || !(address.is_multiple_of(multiple) || offset.is_multiple_of(multiple))
}

/// Looks at the arguments of a thread that is about to start.
pub(super) fn check_arguments(thread: &Thread<'_>, reporter: &mut Reporter<'_>) {
    let kernel = thread.layout.kernel;
    let site = kernel.instructions.iter().position(|each| each.location.is_some()).unwrap_or(0) as u32;
    for input in kernel.inputs.iter().filter(|input| input.kind == InputKind::Argument && input.bytes == 8) {
        let address = thread.get(thread.layout.slot(input.variable).start, 8);
        if let Some(&[Mark::Aligned { multiple, .. }]) = kernel.input_marks.get(&input.variable).map(Vec::as_slice)
            && let Ok(cells) = thread.memory.at(Target::Global, address, 0, 1)
            && is_misaligned(address, cells.offset() as u64, multiple)
        {
            reporter.say(FindingKind::Alignment, Culprit { site, thread: thread.index, lane: None }, || {
                let (name, offset, area) = (&kernel.name, cells.offset(), cells.area());
                let place = format!("offset {offset} of {area}, which is not at a multiple of {multiple}");
                format!("false alignment: an argument of kernel '{name}' points to {place}")
            });
        }
    }
}
