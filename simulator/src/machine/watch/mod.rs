//! What the checks and the trace must know of each instruction.

mod trace;
mod undefined;

use std::borrow::Cow;

use genx_visa::Mark;

use self::trace::Trace;
use self::undefined::Probe;
use super::thread::Thread;
use crate::alu::Product;
use crate::core::FindingKind;
use crate::core::barrier::Barriers;
use crate::core::error::Trap;
use crate::core::interface::Interpreter;
use crate::core::watch::{Culprit, Executed, Reporter, Watcher};

/// Executes the thread's next instruction.
pub(super) fn step(thread: &mut Thread<'_>, barriers: &mut Barriers, watcher: &mut Watcher<'_>) -> Result<(), Trap> {
    let (site, decoded) = (thread.site(), thread.decoded());
    watcher.begin_step(&mut thread.base, site);
    let [is_volatile, is_padded] = [Mark::Volatile, Mark::Padded].map(|mark| decoded.has_mark(mark));
    let executed = Executed { site, is_volatile, is_padded, is_guess: decoded.is_guess, owners: None };
    let culprit = Culprit { site, thread: thread.base.index, lane: None };
    if let Some(problem) = watcher.checks.operands.then(|| thread.code.checked(decoded).broken_rule).flatten() {
        watcher.reporter.say(FindingKind::Operand, culprit, || format!("illegal operands: {problem}"));
    }
    if watcher.checks.dependences {
        check_dependences(thread, culprit, &mut watcher.reporter);
    }
    let trace = watcher.traces(&thread.base).then(|| Trace::before(thread, watcher.shadow(&thread.base)));

    let Watcher { definedness, reporter, .. } = watcher;
    let mut probe = definedness.as_mut().map(|definedness| Probe::new(thread, definedness, reporter));
    let moves_undefined = probe.as_mut().is_some_and(|probe| probe.instruction(thread));
    thread.base.log.iter_mut().for_each(|log| log.wants_elements = moves_undefined);
    let outcome = thread
        .execute(barriers, |thread, step, lanes| probe.iter_mut().for_each(|probe| probe.step(thread, step, lanes)));

    watcher.end_step(&mut thread.base, executed);
    if let Some(trace) = trace {
        watcher.show(&thread.base, site, trace.finish(thread, watcher.shadow(&thread.base), outcome.is_ok()));
    }
    outcome
}

/// Both threads are about to do the `dpasw` that they waited at.
pub(super) fn shared_product(pair: &[Thread<'_>; 2], product: &Product, watcher: &mut Watcher<'_>) {
    if let Some(definedness) = &mut watcher.definedness {
        let threads = pair.each_ref().map(|thread| (thread.base.index, &thread.registers[..], thread.lanes().mask()));
        product.follow_shared(threads, definedness, pair[0].code.isa.grf_bytes(), pair[0].site());
    }
}

fn check_dependences(thread: &mut Thread<'_>, culprit: Culprit, reporter: &mut Reporter<'_>) {
    let (isa, decoded) = (thread.code.isa, thread.decoded());
    let dynamic = || Cow::Owned(isa.usage(&decoded.instruction, &thread.address_state(thread.written(thread.lanes()))));
    // A fused thread that is off still waits, but touches no register.
    let usage = match thread.divergence.is_on {
        true => thread.code.checked(decoded).usage.as_ref().map_or_else(dynamic, Cow::Borrowed),
        false => Cow::default(),
    };
    let (scoreboard, last) = &mut **thread.scoreboard.get_or_insert_default();
    if std::mem::replace(last, thread.next) + 1 != thread.next {
        scoreboard.jump();
    }
    if let Some(hazard) = scoreboard.issue(isa, culprit.site, &decoded.instruction, usage) {
        reporter.report(FindingKind::Dependence, culprit, hazard.earlier, |reporter| {
            (format!("missing wait: {hazard}"), vec![reporter.note(hazard.earlier, "the earlier instruction is here")])
        });
    }
}
