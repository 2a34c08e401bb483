//! The check for races.

use genx_simulator::{Checks, FindingKind};

use crate::{Test, on};

const WRITE: &str = "add (1) r(0,0)<1> x(0,0)<0;1,0> 7:ud\nlsc_store.ugm (1) flat[buffer]:a64 r:d32t";
const READ: &str = "lsc_load.ugm (1) r:d32t flat[buffer]:a64";
const UPDATE: &str = "lsc_atomic_iinc.ugm (1) %null:d32 flat[buffer]:a64 %null %null";
const FENCE: &str = "lsc_fence.ugm.none.gpu";

fn threads(count: u32) -> Test {
    Test { threads: [count, 1, 1], ..on("pvc") }
}

fn groups(count: u32) -> Test {
    Test { groups: [count, 1, 1], ..on("pvc") }
}

/// The threads, or the groups, run one part each. The first dword of `x` has the number of the part.
fn parts(parts: &[&str]) -> String {
    let start = "add (1) x(0,0)<1> id(0,0)<0;1,0> %group_id_x(0,0)<0;1,0>\n";
    let part = |(number, lines): (usize, &&str)| {
        format!("cmp.ne (1) p x(0,0)<0;1,0> {number}:ud\n(p) jmp (1) past{number}\n{lines}\npast{number}:\n")
    };
    start.to_owned() + &parts.iter().enumerate().map(part).collect::<String>()
}

/// The first thread runs `first`, all run `between`, and the second thread runs `second`.
fn in_turn(first: &str, between: &str, second: &str) -> String {
    format!("{}{between}\n{}", parts(&[first]), parts(&["", second]).replace("past", "after"))
}

fn in_shared(lines: &str) -> String {
    lines.replace(".ugm", ".slm").replace("flat[buffer]:a64", "flat[y]:a32").replace("none.gpu", "none.group")
}

#[test]
fn a_race_names_both_accesses() {
    let write = "LOC 3\nlsc_store.slm (1) flat[y]:a32 x:d32x16t";
    let read = "LOC 9\nshl (8) y(0,0)<1> x(0,8)<1;1,0> 2:ud\nsetp (M1_NM, 16) q 0xf0:uw\n(q) lsc_load.slm (8) r:d32 flat[y]:a32";
    let findings = threads(2).findings(&format!("FILE \"k.c\"\n{}", parts(&[write, read])));
    let [finding] = &findings[..] else { panic!("{findings:#?}") };
    assert_eq!(
        finding.message,
        "data race: this read at offset 48 of shared local memory races with another thread's write"
    );
    assert_eq!((finding.kind, finding.thread, finding.lane), (FindingKind::Race, [1, 0, 0], Some(4)));
    assert_eq!(finding.notes[0].message, "that write is by group [0, 0, 0], thread [0, 0, 0], lane 12");
    assert_eq!([&finding.site, &finding.notes[0].site].map(|site| site.location.as_ref().unwrap().line), [9, 3]);
}

#[test]
fn a_barrier_orders_threads_and_not_groups() {
    for (first, second) in
        [(WRITE, READ), (READ, WRITE), (WRITE, WRITE), (UPDATE, READ), (READ, UPDATE), (WRITE, UPDATE)]
    {
        for place in [str::to_owned, in_shared] {
            threads(2).finds(&place(&in_turn(first, "", second)), &["another thread's"]);
            threads(2).finds(&place(&in_turn(first, "sbarrier.signal", second)), &["another thread's"]);
            threads(2).is_clean(&place(&in_turn(first, &format!("{FENCE}\nbarrier"), second)));
        }
        groups(2).finds(&in_turn(first, "barrier", second), &["another group's", "by group [0, 0, 0]"]);
        groups(2).is_clean(&in_shared(&in_turn(first, "", second)));
    }
    for both in [READ, UPDATE] {
        Test { groups: [3, 1, 1], ..threads(4) }.is_clean(both);
    }
}

#[test]
fn a_barrier_hands_on_only_the_writes_that_a_fence_on_their_memory_follows() {
    for (first, second) in [(WRITE, READ), (WRITE, WRITE), (UPDATE, READ), (WRITE, UPDATE)] {
        let late = &format!("barrier\n{FENCE}");
        for between in ["barrier", late, "lsc_fence.slm.none.group\nbarrier", "fence_local.E\nbarrier"] {
            threads(2).finds(&in_turn(first, between, second), &["no fence on global memory"]);
        }
        let (first, second) = (&in_shared(first), &in_shared(second));
        for between in ["barrier", &format!("{FENCE}\nbarrier"), "fence_global.E\nbarrier"] {
            threads(2).finds(&in_turn(first, between, second), &["no fence on shared local memory"]);
        }
        threads(2).is_clean(&in_turn(first, "fence_local.E\nbarrier", second));
    }
    // Another thread's fence does not wait for the write.
    threads(2).finds(&in_turn(WRITE, "barrier", &format!("{FENCE}\n{READ}")), &["no fence"]);
    threads(2).is_clean(&in_turn(READ, "barrier", WRITE));
}

#[test]
fn what_follows_a_signal_is_not_ordered_by_its_wait() {
    let (signal, wait) = ("sbarrier.signal\n", "sbarrier.wait");
    threads(2).finds(&format!("{signal}{}", in_turn(WRITE, wait, READ)), &["data race"]);
    threads(2).is_clean(&in_turn(WRITE, &format!("{FENCE}\n{signal}{wait}"), READ));
}

#[test]
fn the_last_of_many_readers_cannot_write() {
    threads(8)
        .finds(&format!("{READ}\n{}", parts(&["", "", "", "", "", "", "", WRITE])), &["this write", "thread's read"]);
}

#[test]
fn a_named_barrier_orders_only_its_own_threads() {
    let meet = |threads| format!("nbarrier.signal 1:ub {threads}:ub\nnbarrier.wait 1:ub");
    let (produce, consume) =
        ("nbarrier.signal 1:ub 1:uw 1:ub 1:ub", "nbarrier.signal 1:ub 2:uw 1:ub 1:ub\nnbarrier.wait 1:ub");
    let (producer, consumer) = (&format!("{WRITE}\n{FENCE}\n{produce}"), &format!("{consume}\n{READ}"));
    threads(2).is_clean(&parts(&[producer, consumer]));
    threads(3).finds(&parts(&[producer, consumer, READ]), &["thread [2, 0, 0]"]);
    // The third reader does not come to the barrier.
    let (reader, writer) = (&format!("{READ}\n{}", meet(3)), &format!("{}\n{WRITE}", meet(3)));
    threads(4).finds(&parts(&[reader, reader, READ, writer]), &["by group [0, 0, 0], thread [2, 0, 0]"]);
}

#[test]
fn neighbouring_bytes_do_not_race() {
    let own_byte =
        "add (1) buffer(0,0)<1> buffer(0,0)<0;1,0> id(0,0)<0;1,0>\nlsc_store.ugm (1) flat[buffer]:a64 x:d8c32";
    threads(8).is_clean(own_byte);
    threads(8).finds(&format!("{own_byte}\nlsc_load.ugm (1) r:d8c32 flat[buffer+1]:a64"), &["offset 1 of buffer 0"]);
}

#[test]
fn blocks_race_where_they_overlap() {
    let store = |y| format!("lsc_store_block2d.ugm (1) flat[buffer,63,15,63,0,{y}] x:d32.1x16x4nn");
    groups(2).is_clean(&parts(&[&store(0), &store(4)]));
    groups(2).finds(&parts(&[&store(0), &store(3)]), &["offset 192 of buffer 0"]);
}

#[test]
fn writes_of_one_value_do_not_race() {
    let same = "lsc_store.ugm (1) flat[buffer]:a64 y:d32t";
    Test { groups: [2, 1, 1], ..threads(4) }.is_clean(&format!("{same}\n{READ}"));
    // Writing back what was there races with a write of something else.
    let back = "mov (1) y(0,0)<1> 1000:ud\nlsc_store.ugm (1) flat[buffer]:a64 y:d32t";
    threads(2).finds(&parts(&[back, WRITE]), &["this write"]);
    assert!(!threads(2).findings(&parts(&[same, &format!("{same}\n{WRITE}")])).is_empty());
}

#[test]
fn a_fence_and_a_flag_order() {
    let flag = "add (1) y_uq(0,0)<1> buffer(0,0)<0;1,0> 64:uw";
    let atomics = [
        "lsc_atomic_store.ugm (1) %null:d32 flat[y_uq]:a64 x %null",
        "lsc_atomic_load.ugm (1) r:d32 flat[y_uq]:a64 %null %null",
    ];
    let volatiles =
        ["lsc_store.ugm (1) flat[y_uq]:a64 x:d32t //.volatile", "lsc_load.ugm (1) r:d32t flat[y_uq]:a64 //.volatile"];
    for [raise, poll] in [atomics, volatiles] {
        let consumer =
            &format!("{flag}\nspin:\n{poll}\ncmp.eq (1) q r(0,0)<0;1,0> 1016:ud\n(q) jmp (1) spin\n{FENCE}\n{READ}");
        let producer = |steps: [&str; 3]| format!("{flag}\n{}", steps.join("\n"));
        for test in [threads(2), groups(2)] {
            test.is_clean(&parts(&[&producer([WRITE, FENCE, raise]), consumer]));
            test.finds(&parts(&[&producer([WRITE, "", raise]), consumer]), &["offset 0 "]);
            test.finds(&parts(&[&producer([FENCE, WRITE, raise]), consumer]), &["offset 0 "]);
        }
        threads(2).is_clean(&parts(&[consumer, &producer([WRITE, FENCE, raise])]));

        let (whole, narrow) = (producer([WRITE, FENCE, raise]), |lines: &str| lines.replace(".gpu", ".group"));
        threads(2).is_clean(&narrow(&parts(&[&whole, consumer])));
        groups(2).finds(&parts(&[&narrow(&whole), consumer]), &["scope of the device comes between that write"]);
        groups(2).finds(&parts(&[&whole, &narrow(consumer)]), &["scope of the device comes between the read"]);
        threads(2).finds(&parts(&[&whole, &consumer.replace(FENCE, "")]), &["between the read of the flag"]);
    }
}

#[test]
fn a_flag_tells_only_of_what_was_released_at_it() {
    let at = |offset| format!("add (1) y_uq(0,0)<1> buffer(0,0)<0;1,0> {offset}:uw");
    let raise = |flag| format!("{FENCE}\n{}\nlsc_atomic_store.ugm (1) %null:d32 flat[y_uq]:a64 x %null", at(flag));
    let see = |flag| format!("{}\nlsc_atomic_load.ugm (1) r:d32 flat[y_uq]:a64 %null %null\n{FENCE}", at(flag));
    let (writer, reader) = (&format!("{WRITE}\n{}", raise(64)), &format!("{}\n{READ}", see(68)));
    groups(3).finds(&parts(&[writer, &raise(68), reader]), &["by group [0, 0, 0]"]);
    groups(3).is_clean(&parts(&[writer, &format!("{}\n{}", see(64), raise(68)), reader]));
    groups(2).finds(&parts(&[&format!("{}\n{writer}", raise(68)), reader]), &["by group [0, 0, 0]"]);
}

#[test]
fn the_last_group_may_read_all_and_reset_the_count() {
    let lines = format!(
        "mad (1) x(0,0)<1> %group_id_x(0,0)<0;1,0> 2:uw id(0,0)<0;1,0>
        shl (1) x(0,1)<1> x(0,0)<0;1,0> 2:ud
        add (1) y_uq(0,0)<1> buffer(0,0)<0;1,0> x(0,1)<0;1,0>
        lsc_store.ugm (1) flat[y_uq]:a64 x:d32t
        {FENCE}
        barrier
        cmp.ne (1) p id(0,0)<0;1,0> 0:uw
        (p) ret (1)
        add (1) y_uq(0,0)<1> buffer(0,0)<0;1,0> 64:uw
        lsc_atomic_iinc.ugm (1) r:d32 flat[y_uq]:a64 %null %null
        cmp.ne (1) p r(0,0)<0;1,0> 1019:ud
        (p) ret (1)
        {FENCE}
        lsc_load.ugm (1) r:d32x8t flat[buffer]:a64
        lsc_store.ugm (1) flat[y_uq]:a64 x:d32t"
    );
    let test = Test { groups: [4, 1, 1], ..threads(2) };
    test.is_clean(&lines);
    test.finds(&lines.replace("barrier", ""), &["this read", "by group [0, 0, 0], thread [1, 0, 0]"]);
}

#[test]
fn a_lock_orders_what_it_guards() {
    let lines = in_shared(&format!(
        "lsc_store.slm (1) flat[y]:a32 y:d32x2t
        {FENCE}
        barrier
        mov (1) x(0,0)<1> 1:ud
        take:
        lsc_atomic_icas.slm (1) r:d32 flat[y+4]:a32 y x
        cmp.ne (1) p r(0,0)<0;1,0> 0:ud
        (p) jmp (1) take
        {FENCE}
        {READ}
        add (1) r(0,0)<1> r(0,0)<0;1,0> 1:ud
        lsc_store.slm (1) flat[y]:a32 r:d32t
        {FENCE}
        lsc_atomic_store.slm (1) %null:d32 flat[y+4]:a32 y %null"
    ));
    threads(4).is_clean(&lines);
    assert!(!threads(4).findings(&lines.replace("lsc_fence.slm.none.group", "")).is_empty());
}

#[test]
fn the_first_guess_of_an_exchange_may_be_stale() {
    threads(4).is_clean(&format!(
        "{READ}\nadd (1) x(0,0)<1> r(0,0)<0;1,0> 1:ud\nlsc_atomic_icas.ugm (1) r:d32 flat[buffer]:a64 r x"
    ));
}

#[test]
fn a_history_that_is_full_says_so_and_starts_anew() {
    let far = "lsc_store.slm (1) flat[y]:a32 x:d32t";
    let kinds = |history_bytes, lines: &[&str]| {
        let (mut findings, mut checks) = (vec![], Checks::ALL);
        (checks.undefined, checks.history_bytes) = (false, history_bytes);
        threads(3).observe(&(parts(lines) + "ret (1)"), &mut findings, |it| it.checks = checks).unwrap();
        findings.iter().map(|finding| finding.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(100, &[WRITE, READ]), [FindingKind::Unchecked]);
    // There is room for one page of lines.
    assert_eq!(kinds(2500, &[&format!("{far}\n{READ}"), WRITE, READ]), [FindingKind::Race, FindingKind::Unchecked]);
}

#[test]
fn checks_can_end_after_the_first_groups_and_say_how_many_are_left() {
    let found = |steps| {
        let (mut findings, mut checks) = (vec![], Checks::ALL);
        (checks.undefined, checks.steps) = (false, steps);
        let outcome = groups(3)
            .observe(&(parts(&[READ, READ, WRITE]) + "ret (1)"), &mut findings, |it| it.checks = checks)
            .unwrap();
        assert_eq!((findings.len(), outcome.buffer[0]), (1, 9));
        findings.remove(0)
    };
    assert!(found(10).message.contains("1 of 3 groups are not checked"));
    assert_eq!((found(100).kind, found(100).group), (FindingKind::Race, [2, 0, 0]));
}
