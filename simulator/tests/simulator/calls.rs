//! Divergent subroutines, and stack calls.

use genx_simulator::FaultKind;

use crate::{from_dwords, on};

/// The start of a function that takes and gives one register.
fn function(name: &str) -> String {
    format!(
        ".version 4.2
        .global_function {name}
        .decl n v_type=G type=ud num_elts=16 align=GRF
        .decl p v_type=P num_elts=16
        .kernel_attr ArgSize=1
        .kernel_attr RetValSize=1"
    )
}

#[test]
fn lanes_enter_and_leave_a_subroutine_on_their_own() {
    let lines = "mov (8) r(0,0)<1> 0:ud
        setp (M1_NM, 32) p 0x3c:ud
        setp (M1_NM, 32) q 0x0f:ud
        (p) call (8) inner
        add (8) r(0,0)<1> r(0,0)<1;1,0> 100:ud
        ---
        .function inner
        inner:
        add (8) r(0,0)<1> r(0,0)<1;1,0> 1:ud
        (q) goto (8) late
        ret (8)
        late:
        add (8) r(0,0)<1> r(0,0)<1;1,0> 10:ud
        ret (8)";
    on("pvc").gives(lines, &[100, 100, 111, 111, 101, 101, 100, 100]);
    on("pvc").gives(&lines.replace("0x3c", "0"), &[100; 8]);
    on("pvc")
        .gives(&lines.replace("(q) goto (8) late\n        ret", "(!q) ret"), &[100, 100, 111, 111, 101, 101, 100, 100]);
    on("pvc").faults(&lines.replace("ret (8)", "ret (2)"), FaultKind::BadBranch);
}

#[test]
fn each_lane_recurses_to_its_own_depth() {
    let lines = format!(
        "mov (8) %arg(0,0)<1> x(0,0)<1;1,0>
        fcall (8) factorial 1 1
        mov (8) r(0,0)<1> %retval(0,0)<1;1,0>
        ---
        {}
        mov (8) n(0,0)<1> %arg(0,0)<1;1,0>
        cmp.gt (8) p n(0,0)<1;1,0> 0:ud
        add (8) %arg(0,0)<1> n(0,0)<1;1,0> -1:d
        (p) fcall (8) factorial 1 1
        (p) mul (8) %retval(0,0)<1> %retval(0,0)<1;1,0> n(0,0)<1;1,0>
        (!p) mov (8) %retval(0,0)<1> 1:ud
        fret (8)",
        function("factorial")
    );
    for device in ["skl", "pvc"] {
        on(device).gives(&lines, &[1, 1, 2, 6, 24, 120, 720, 5040]);
    }
    assert_eq!(on("pvc").run(&lines).statistics.per_instruction[5..], [8; 7]);
    let fault = on("pvc").faults(&lines.replace("(p) fcall", "fcall"), FaultKind::CallDepth);
    assert_eq!(fault.instruction, "fcall (M1, 8) factorial 1 1");
}

#[test]
fn a_function_is_called_by_its_address() {
    let call = |address: &str, registers: &str| {
        format!(
            "faddr twice y(0,0)<1>
            faddr square y(0,1)<1>
            mov (1) %arg(0,0)<1> 7:ud
            ifcall (M1_NM, 1) {address}<0;1,0> {registers}
            mov (1) r(0,0)<1> %retval(0,0)<0;1,0>
            ---
            {}
            shl (1) %retval(0,0)<1> %arg(0,0)<0;1,0> 1:ud
            fret (1)
            {}
            mul (1) %retval(0,0)<1> %arg(0,0)<0;1,0> %arg(0,0)<0;1,0>
            fret (1)",
            function("twice"),
            function("square")
        )
    };
    on("dg2").gives(&call("y(0,0)", "1 1"), &[14]);
    on("dg2").gives(&call("y(0,1)", "1 1"), &[49]);
    on("dg2").faults(&call("y(0,2)", "1 1"), FaultKind::BadBranch);
    on("dg2").faults(&call("y(0,0)", "2 1"), FaultKind::BadBranch);
}

#[test]
fn a_call_passes_the_stack_and_only_the_registers_that_it_names() {
    let lines = format!(
        ".decl base v_type=G type=uq num_elts=1
        .implicit_UNDEFINED_12 base offset=144 size=8
        or (1) y(0,0)<1> %sr0(0,0)<0;1,0> %msg0(0,0)<0;1,0>
        add (1) y(0,0)<1> y(0,0)<0;1,0> 8188:ud
        add (1) %sp(0,0)<1> base(0,0)<0;1,0> y(0,0)<0;1,0>
        mov (32) %arg(0,0)<1> 5:ud
        fcall (16) push 1 1
        add (1) y_uq(0,0)<1> %sp(0,0)<0;1,0> -4:q
        lsc_load.ugm (1) r:d32 flat[y_uq]:a64
        mov (1) r(0,1)<1> %retval(0,0)<0;1,0>
        mov (1) r(0,2)<1> %retval(1,0)<0;1,0>
        mov (1) r(0,3)<1> %arg(0,0)<0;1,0>
        ---
        {}
        .decl top v_type=G type=uq num_elts=1 align=GRF
        mov (1) top(0,0)<1> %sp(0,0)<0;1,0>
        lsc_store.ugm (1) flat[top]:a64 %arg:d32
        add (1) %sp(0,0)<1> %sp(0,0)<0;1,0> 4:uq
        mov (1) %retval(0,0)<1> %arg(1,0)<0;1,0>
        mov (1) %retval(1,0)<1> 5:ud
        fret (16)",
        function("push")
    );
    let r = from_dwords(&on("pvc").run(&lines).r);
    assert!(r[0] == 5 && !r[1..4].contains(&5), "{r:?}");
    on("pvc").faults(&lines.replace("8188", "8192"), FaultKind::OutOfBounds);
}
