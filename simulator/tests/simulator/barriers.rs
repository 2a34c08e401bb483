//! Split and named barriers, and `dpasw`.

use genx_simulator::FaultKind;

use crate::{Test, dwords, from_dwords, on};

/// Each thread stores its id plus 10, runs `between`, and puts what the other of its pair stored in the buffer.
fn swap(between: &str) -> String {
    format!(
        "shl (1) y(0,0)<1> id(0,0)<0;1,0> 2:ud
        add (1) r(0,0)<1> id(0,0)<0;1,0> 10:ud
        lsc_store.slm (1) flat[y]:a32 r:d32t
        {between}
        xor (1) x(0,0)<1> y(0,0)<0;1,0> 4:ud
        lsc_load.slm (1) r:d32t flat[x]:a32
        add (1) buffer(0,0)<1> buffer(0,0)<0;1,0> y(0,0)<0;1,0>
        lsc_store.ugm (1) flat[buffer]:a64 r:d32t"
    )
}

fn four_threads() -> Test {
    Test { threads: [4, 1, 1], buffer: vec![0; 16], ..on("pvc") }
}

#[test]
fn only_the_wait_of_a_split_barrier_orders() {
    let swapped = dwords([11, 10, 13, 12]);
    let run = |lines| four_threads().run(&swap(lines)).buffer;
    assert_eq!(run("sbarrier.signal\nyield\nwait 0:ub\nsbarrier.wait\nsbarrier.signal\nsbarrier.wait"), swapped);
    assert_ne!(run("sbarrier.signal"), swapped);
}

#[test]
fn named_barriers_join_some_threads() {
    let pair = "shr (1) x_ub(0,0)<1> id(0,0)<0;1,0> 1:ud";
    let both = format!("{pair}\nnbarrier.signal x_ub(0,0)<0;1,0> 2:ub\nnbarrier.wait x_ub(0,0)<0;1,0>");
    assert_eq!(four_threads().run(&swap(&both)).buffer, dwords([11, 10, 13, 12]));
    // The even threads consume what the odd ones produce.
    let one_way = format!(
        "{pair}
        and (1) x_uw(0,1)<1> id(0,0)<0;1,0> 1:uw
        add (1) x_uw(0,1)<1> (-)x_uw(0,1)<0;1,0> 2:w
        nbarrier.signal x_ub(0,0)<0;1,0> x_uw(0,1)<0;1,0> 1:ub 1:ub
        cmp.eq (1) p x_uw(0,1)<0;1,0> 1:uw
        (p) ret (1)
        nbarrier.wait x_ub(0,0)<0;1,0>"
    );
    assert_eq!(four_threads().run(&swap(&one_way)).buffer, dwords([11, 0, 13, 0]));
}

#[test]
fn a_barrier_that_is_misused_is_a_fault() {
    for lines in [
        "sbarrier.wait",
        "sbarrier.signal\nsbarrier.signal",
        "nbarrier.signal 1:ub 5:ub",
        "nbarrier.wait x(2,0)<0;1,0>",
        "add (1) x(0,0)<1> id(0,0)<0;1,0> 2:ud\nnbarrier.signal 1:ub x(0,0)<0;1,0>",
        "nbarrier.signal 1:ub 1:uw 1:ub 1:ub",
    ] {
        four_threads().faults(lines, FaultKind::BadBarrier);
    }
    four_threads().faults("nbarrier.signal id(0,0)<0;1,0> 2:ub\nnbarrier.wait id(0,0)<0;1,0>", FaultKind::Deadlock);
}

#[test]
fn a_pair_of_threads_shares_the_rows_of_dpasw() {
    // Thread t has rows of 10t + 1 and 10t + 2, and `b` is all ones.
    let lines = "mad (32) x_ub(0,0)<1> id(0,0)<0;1,0> 10:uw 1:uw
        add (32) x_ub(1,0)<1> x_ub(0,0)<1;1,0> 1:uw
        dpasw.u8.u8.8.3 (8) r.0 %null.0 y.0 x(0,0)";
    let pair = Test { threads: [2, 1, 1], y: vec![1; 256], ..on("dg2") };
    assert_eq!(from_dwords(&pair.run(lines).r)[..24], *[[32; 8], [64; 8], [352; 8]].as_flattened());
    on("dg2").faults(lines, FaultKind::Deadlock);
}

const IF_THIRD: &str = "cmp.eq (1) p id(0,0)<0;1,0> 2:uw\n(p) jmp (1) third";

#[test]
fn a_deadlock_says_who_waits_and_who_has_ended() {
    let lines = format!("FILE \"k.c\"\n{IF_THIRD}\nLOC 5\nbarrier\nthird:\nLOC 9");
    let fault = four_threads().faults(&lines, FaultKind::Deadlock);
    let notes: Vec<_> = fault.notes.iter().map(|it| (it.site.location.as_ref().unwrap().line, &*it.message)).collect();
    assert_eq!(
        notes,
        [(5, "waiting here: threads [0, 0, 0] to [1, 0, 0], [3, 0, 0]"), (9, "ended here: thread [2, 0, 0]")]
    );
}

#[test]
fn the_step_limit_says_who_keeps_the_others_waiting() {
    let fault = four_threads().faults(&format!("{IF_THIRD}\nbarrier\nthird:\njmp (1) third"), FaultKind::StepLimit);
    assert_eq!(fault.notes[1].message, "still running here: thread [2, 0, 0]");
}

#[test]
fn threads_must_meet_at_one_barrier_instruction() {
    let apart = |barrier| format!("{IF_THIRD}\n{barrier}\nret (1)\nthird:\n{barrier}");
    let who =
        ["different barrier instructions", "here: threads [0, 0, 0] to [1, 0, 0], [3, 0, 0]", "here: thread [2, 0, 0]"];
    four_threads().finds(&apart("barrier"), &who);
    four_threads().finds(&apart("sbarrier.signal\nsbarrier.wait"), &who);
    four_threads().is_clean(&apart("nbarrier.signal 0:ub 4:ub\nnbarrier.wait 0:ub"));
    four_threads().is_clean("barrier\nsbarrier.signal\nsbarrier.wait\nbarrier");
}

#[test]
fn all_threads_must_signal_a_split_barrier() {
    let lines = format!("{IF_THIRD}\nsbarrier.signal\nthird:");
    four_threads().finds(&lines, &["only some threads", "ended here: thread [2, 0, 0]"]);
}
