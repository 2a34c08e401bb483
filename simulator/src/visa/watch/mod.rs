//! What the checks and the trace must know of each instruction.

mod claims;
mod operands;
mod trace;
mod undefined;

pub(super) use claims::{check_arguments, reaches};
use genx_visa::{Dpas, Mark};
pub(super) use operands::guesses;

use self::trace::Trace;
use super::thread::Thread;
use crate::core::barrier::Barriers;
use crate::core::error::Trap;
use crate::core::interface::Interpreter;
use crate::core::watch::{Executed, Watcher};

/// Executes the thread's next instruction.
pub(super) fn step(thread: &mut Thread<'_>, barriers: &mut Barriers, watcher: &mut Watcher<'_>) -> Result<(), Trap> {
    let (site, marks) = (thread.site(), thread.marks());
    watcher.begin_step(&mut thread.base, site);
    let [is_volatile, is_padded] = [marks.contains(&Mark::Volatile), marks.contains(&Mark::Padded)];
    let (is_guess, owners) = (thread.routine.guesses[thread.next], Mark::owners_among(marks));
    let executed = Executed { site, is_volatile, is_padded, is_guess, owners };
    marks.contains(&Mark::LanesMeet).then(|| watcher.lanes_meet(&thread.base));
    let mut trace = watcher.traces(&thread.base).then(|| Trace::before(thread, watcher.shadow(&thread.base)));
    if watcher.checks.memory {
        claims::check_instruction(thread, marks, &mut watcher.reporter);
    }
    let Watcher { definedness, reporter, .. } = watcher;
    let moves_undefined = definedness.as_mut().is_some_and(|it| undefined::before(thread, it, reporter));
    if let Some(log) = &mut thread.base.log {
        log.wants_elements = moves_undefined || trace.is_some();
    }

    let outcome = thread.step(barriers);

    trace.iter_mut().for_each(|trace| trace.note_accesses(thread, watcher.shadow(&thread.base)));
    if watcher.checks.memory && !marks.is_empty() {
        claims::check_accesses(thread, marks, executed, &mut watcher.reporter);
    }
    watcher.end_step(&mut thread.base, executed);
    if let Some(trace) = trace {
        watcher.show(&thread.base, site, trace.finish(thread, watcher.shadow(&thread.base), outcome.is_ok()));
    }
    outcome
}

/// Both threads have done the `dpasw` that they waited at, and still stand on it.
pub(super) fn ran_pair(pair: &[Thread<'_>; 2], dpas: &Dpas, watcher: &mut Watcher<'_>) {
    watcher.definedness.iter_mut().for_each(|definedness| undefined::ran_pair(pair, dpas, definedness));
    for thread in pair {
        if watcher.traces(&thread.base) {
            let values = Trace::of_product(thread, dpas).finish(thread, watcher.shadow(&thread.base), true);
            watcher.show(&thread.base, thread.site(), values);
        }
    }
}
