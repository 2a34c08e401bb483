//! Checks what marks say of an access: the array that it is meant for, and its alignment.

use genx_visa::{Alu, Destination, InputKind, Kernel, Mark, Operation, Origin, Region, Source, VarId};
use rustc_hash::FxHashMap;

use crate::core::FindingKind;
use crate::core::interface::Interpreter;
use crate::core::lanes::Mask;
use crate::core::log::{Access, AccessKind, Event, is_compare_swap};
use crate::core::memory::{Area, MemoryTarget};
use crate::core::watch::{Culprit, Executed, Reporter};
use crate::visa::alu::{AluForm, sources};
use crate::visa::thread::Thread;

/// The simulator's own buffers are aligned to no more than this, where a GPU's start on a page.
const BUFFER_ALIGNMENT: u64 = 64;

/// The bytes that each address variable of a kernel or a function may reach.
pub(crate) fn reaches(body: &Kernel) -> FxHashMap<VarId, i64> {
    let reach = |(&index, marks): (&usize, &Vec<Mark>)| {
        let Operation::Alu(alu) = &body.instructions[index].operation else { return None };
        let Destination::Address { variable, .. } = alu.destinations[0] else { return None };
        if let &Mark::Within { end, .. } = marks.last()? { Some((variable, end)) } else { None }
    };
    body.marks.iter().filter_map(reach).collect()
}

/// Looks at the next instruction.
pub(super) fn check_instruction(thread: &mut Thread<'_>, marks: &[Mark], reporter: &mut Reporter<'_>) {
    let instruction = thread.instruction();
    let culprit = Culprit { site: thread.site(), thread: thread.base.index, lane: None };
    match &instruction.operation {
        Operation::Alu(alu)
            if marks.contains(&Mark::Frame) && matches!(AluForm::of(alu, instruction.execution), AluForm::Lanes) =>
        {
            let start = thread.computation(alu, 1, Mask(1), Mask(1)).map(|and| and.lane(0).0 as u32);
            thread.callers.last_mut().into_iter().zip(start).for_each(|(call, start)| call.frame = Some(start));
        }
        Operation::Alu(alu) if !thread.routine.reaches.is_empty() => check_indices(thread, alu, reporter),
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

fn check_indices(thread: &Thread<'_>, alu: &Alu, reporter: &mut Reporter<'_>) {
    let instruction = thread.instruction();
    let mask = thread.written(alu, instruction, thread.chosen(instruction));
    let mut check = |origin, region, mask: Mask| {
        let Origin::Indirect { address, element, ty, .. } = origin else { return None };
        let bytes = *thread.routine.reaches.get(&address)?;
        let places = thread.places(origin, region, mask).ok()?;
        for lane in mask.lanes() {
            let pointer = thread.variables.addresses[thread.address_index(address, element, region, lane)]?;
            let offset = places[lane] as i64 - thread.routine.slot(pointer.variable).start as i64;
            if offset + i64::from(ty.bytes()) > bytes {
                let culprit = Culprit { site: thread.site(), thread: thread.base.index, lane: Some(lane as u32) };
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

/// Looks at what the instruction has logged.
pub(super) fn check_accesses(thread: &Thread<'_>, marks: &[Mark], executed: Executed, reporter: &mut Reporter<'_>) {
    let mut previous = None;
    for event in thread.base.log.iter().flat_map(|log| &log.events) {
        let Event::Access(access) = event else { continue };
        let culprit = Culprit { site: executed.site, thread: thread.base.index, lane: access.carrier.lane(0) };
        check_bounds(thread, access, marks, executed, culprit, reporter);
        // A lane's later elements follow its first.
        if previous.replace(access.carrier) != Some(access.carrier) {
            marks.iter().for_each(|&mark| check_alignment(access, mark, culprit, reporter));
        }
    }
}

fn check_bounds(
    thread: &Thread<'_>,
    Access { action, cells, carrier, .. }: &Access<'_>,
    marks: &[Mark],
    executed: Executed,
    culprit: Culprit,
    reporter: &mut Reporter<'_>,
) -> Option<()> {
    let first = match (cells.area(), thread.callers.last()) {
        (Area::Buffer(_), _) => return None,
        (Area::Shared, _) | (Area::Private, None) => cells.offset() as i64,
        (Area::Private, Some(call)) => (cells.address() as u32).wrapping_sub(call.frame?).cast_signed().into(),
    };
    let last = first + cells.len() as i64;
    // An atomic on a narrow element exchanges the dword around it.
    let is_cell = executed.is_guess || matches!(*action, AccessKind::Atomic(op, _) if is_compare_swap(op));
    let spare = if is_cell && cells.len() == 4 { 3 } else { 0 };
    let mut nearest = None;
    for &mark in marks {
        let (start, end) = match mark {
            Mark::Within { start, end } => (start, end),
            Mark::WithinArgument { index, start, end } => {
                let array = thread.base.memory.bindings.shared_arrays.get(&(index as usize))?;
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
pub(crate) fn check_arguments(thread: &Thread<'_>, reporter: &mut Reporter<'_>) {
    let kernel = thread.routine.kernel;
    let site = kernel.instructions.iter().position(|each| each.location.is_some()).unwrap_or(0) as u32;
    for input in kernel.inputs.iter().filter(|input| input.kind == InputKind::Argument && input.bytes == 8) {
        let address = thread.get(thread.routine.slot(input.variable).start, 8);
        if let Some(&[Mark::Aligned { multiple, .. }]) = kernel.input_marks.get(&input.variable).map(Vec::as_slice)
            && let Ok(cells) = thread.base.memory.at(MemoryTarget::Global, address, 0, 1)
            && is_misaligned(address, cells.offset() as u64, multiple)
        {
            reporter.say(FindingKind::Alignment, Culprit { site, thread: thread.base.index, lane: None }, || {
                let (name, offset, area) = (&kernel.name, cells.offset(), cells.area());
                let place = format!("offset {offset} of {area}, which is not at a multiple of {multiple}");
                format!("false alignment: an argument of kernel '{name}' points to {place}")
            });
        }
    }
}
