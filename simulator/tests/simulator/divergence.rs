//! `goto`, the execution mask and `switchjmp`.

use genx_simulator::FaultKind;

use crate::{Test, dwords, from_dwords, on};

/// `r` is zero, and `p` holds in the odd lanes of 16.
const START: &str = "mov (16) r(0,0)<1> 0:ud\nsetp (M1_NM, 32) p 0xaaaa:ud";

#[test]
fn each_lane_takes_its_own_way_through_a_loop() {
    let collatz = "mov (16) r(0,0)<1> 0:ud
        again:
        cmp.eq (16) p x(0,0)<1;1,0> 1:ud
        (p) goto (16) done
        and (16) y(0,0)<1> x(0,0)<1;1,0> 1:ud
        cmp.eq (16) p y(0,0)<1;1,0> 0:ud
        (p) goto (16) even
        mad (16) x(0,0)<1> x(0,0)<1;1,0> 3:uw 1:uw
        goto (16) next
        even:
        shr (16) x(0,0)<1> x(0,0)<1;1,0> 1:ud
        next:
        add (16) r(0,0)<1> r(0,0)<1;1,0> 1:ud
        cmp.lt (16) p r(0,0)<1;1,0> 18:ud
        (p) goto (16) again
        add (16) r(0,0)<1> r(0,0)<1;1,0> 100:ud
        done:
        add (16) r(0,0)<1> r(0,0)<1;1,0> 1000:ud";
    let steps = [0, 1, 7, 2, 5, 8, 16, 3, 118, 6, 14, 9, 9, 17, 17, 4];
    Test { x: dwords(1..=16), ..on("pvc") }.gives(collatz, &steps.map(|steps| 1000 + steps));
}

#[test]
fn the_mask_holds_back_all_but_no_mask_instructions() {
    let masked = |lines: &str, expected: &[u32]| {
        on("pvc").gives(&format!("{START}\n(p) goto (16) end\n{lines}\nend:"), expected)
    };
    masked("mov (4) r(0,0)<1> 7:ud", &[7, 0, 7, 0]);
    masked("mov (M1_NM, 4) r(0,0)<1> 7:ud", &[7; 4]);
    masked("mov (M5, 4) r(0,0)<1> 7:ud", &[7; 4]);
    masked("mov (1) r(0,0)<1> %ce0(0,0)<0;1,0>", &[0xffff_5555]);
    masked("(p) sel (4) r(0,0)<1> 1:ud 2:ud", &[2, 0, 2, 0]);
    masked("setp (32) q 0xf:ud\nmov (1) r(0,0)<1> q", &[0xf]);
    masked("cmp.eq (4) p 0:ud 0:ud\nmov (1) r(0,0)<1> p", &[0xaaaf]);
    masked(
        "mov (M1_NM, 4) y(0,0)<1> 0:ud\nlsc_store.slm (4) flat[y]:a32 x:d32\nlsc_load.slm (1) r:d32 flat[y]:a32",
        &[2],
    );
}

#[test]
fn code_that_no_lane_runs_is_skipped_up_to_the_nearest_join() {
    let lines = format!(
        "{START}
        (p) goto (16) near
        (!p) goto (16) far
        mov (M1_NM, 4) r(0,0)<1> 100:ud
        near:
        add (4) r(0,0)<1> r(0,0)<1;1,0> 1:ud
        far:
        add (4) r(0,0)<1> r(0,0)<1;1,0> 10:ud"
    );
    on("pvc").gives(&lines, &[10, 11, 10, 11]);
    on("pvc").gives(&lines.replace("(!p) goto (16)", "(!p) goto (1)"), &[10, 11, 10, 11]);
    on("pvc").gives(&lines.replace("(!p) goto (16)", "(p) goto (1)"), &[111; 4]);
}

#[test]
fn lanes_that_a_jump_leaves_behind_are_a_fault() {
    let lines = format!("{START}\n(p) goto (16) left\njmp (1) past\nleft:\npast:\nret (16)");
    on("pvc").faults(&lines, FaultKind::BadBranch);
}

#[test]
fn a_kernel_ends_when_its_last_lanes_return() {
    let run = |first: &str| on("pvc").run(&format!("{START}\n{first} ret (16)\nmov (4) r(0,0)<1> 7:ud")).r;
    assert_eq!(from_dwords(&run("(p)"))[..4], [7, 0, 7, 0]);
    assert_eq!(run(""), [0; 128]);
}

#[test]
fn a_switch_picks_a_label() {
    let switch = |index| {
        format!(
            "mov (1) r(0,0)<1> 0:ud
            switchjmp (1) x(0,{index})<0;1,0> (none, two, one)
            two:
            add (1) r(0,0)<1> r(0,0)<0;1,0> 1:ud
            one:
            add (1) r(0,0)<1> r(0,0)<0;1,0> 1:ud
            none:"
        )
    };
    for (index, additions) in [0, 2, 1].into_iter().enumerate() {
        on("pvc").gives(&switch(index), &[additions]);
    }
    on("pvc").faults(&switch(3), FaultKind::BadBranch);
}
