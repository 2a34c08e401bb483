//! Threads, groups, control flow and arguments.

use genx_diagnostics::{ErrorKind, Refusal};
use genx_simulator::{Argument, Error, FaultKind, Launch, Memory, run};
use genx_visa::{Device, parse};

use crate::{Test, dwords, from_dwords, on};

#[test]
fn a_thread_knows_its_place() {
    let lines = ".decl size v_type=G type=ud num_elts=3
        .decl count v_type=G type=ud num_elts=3
        .implicit_LOCAL_SIZE size offset=144 size=12
        .implicit_GROUP_COUNT count offset=160 size=12
        lsc_atomic_iinc.ugm (1) %null:d32 flat[buffer]:a64 %null %null
        mov (1) r(0,0)<1> %r0(0,1)<0;1,0>
        mov (2) r(0,1)<1> %r0(0,6)<1;1,0>
        mov (1) r(0,3)<1> %group_id_y(0,0)<0;1,0>
        mov (2) r(0,4)<1> id(0,1)<1;1,0>
        mov (2) r(0,6)<1> size(0,1)<1;1,0>
        mov (2) r(0,8)<1> count(0,0)<1;1,0>";
    let outcome = Test { groups: [2, 3, 4], threads: [1, 5, 6], ..on("pvc") }.run(lines);
    assert_eq!(from_dwords(&outcome.r)[..10], [1, 2, 3, 2, 4, 5, 5, 6, 2, 3]);
    assert_eq!(from_dwords(&outcome.buffer)[0], 1000 + 24 * 30);
}

#[test]
fn a_barrier_orders_the_threads_of_a_group() {
    let reverse = |barrier: &str| {
        let lines = format!(
            "mul (1) y(0,0)<1> id(0,0)<0;1,0> 4:uw
            lsc_store.slm (1) flat[y]:a32 y:d32t
            {barrier}
            add (1) x(0,0)<1> (-)y(0,0)<0;1,0> 12:d
            lsc_load.slm (1) r:d32t flat[x]:a32
            add (1) buffer(0,0)<1> buffer(0,0)<0;1,0> y(0,0)<0;1,0>
            lsc_store.ugm (1) flat[buffer]:a64 r:d32t"
        );
        Test { threads: [4, 1, 1], buffer: vec![0; 16], ..on("pvc") }.run(&lines).buffer
    };
    assert_eq!(reverse("lsc_fence.slm.none.group\nbarrier"), dwords([12, 8, 4, 0]));
    assert_ne!(reverse(""), dwords([12, 8, 4, 0]));
}

#[test]
fn a_barrier_that_a_thread_skips_is_a_deadlock() {
    let lines = "cmp.eq (1) p id(0,0)<0;1,0> 0:uw\n(p) jmp (1) skip\nbarrier\nskip:";
    let fault = Test { threads: [2, 1, 1], ..on("dg2") }.faults(lines, FaultKind::Deadlock);
    assert_eq!((fault.instruction.as_str(), fault.thread), ("barrier", [1, 0, 0]));
}

#[test]
fn a_thread_can_spin_on_the_store_of_another() {
    let lines = "cmp.eq (1) p id(0,0)<0;1,0> 1:uw
        (p) lsc_store.ugm (1) flat[buffer]:a64 x:d32
        spin:
        lsc_atomic_load.ugm (1) r:d32 flat[buffer]:a64 %null %null
        cmp.ne (1) p r(0,0)<0;1,0> 0:ud
        (p) jmp (1) spin";
    Test { threads: [2, 1, 1], ..on("pvc") }.gives(lines, &[0]);
    on("pvc").faults(lines, FaultKind::StepLimit);
}

#[test]
fn loops_and_calls_are_counted() {
    let lines = "mov (1) r(0,0)<1> 1:ud
        again:
        call (1) triple
        cmp.lt (1) p r(0,0)<0;1,0> 50:ud
        (p) jmp (1) again
        ret (1)
        .function triple
        triple:
        mul (1) r(0,0)<1> r(0,0)<0;1,0> 3:ud";
    let outcome = on("skl").run(lines);
    assert_eq!(from_dwords(&outcome.r)[0], 81);
    assert_eq!(outcome.statistics.per_instruction, [1, 0, 4, 4, 4, 1, 0, 4, 4, 4]);
    assert_eq!(outcome.statistics.instructions, 26);
}

#[test]
fn each_thread_has_its_own_private_memory() {
    let lines = |offset: u32| {
        format!(
            ".decl private v_type=G type=uq num_elts=1 align=GRF
            .implicit_UNDEFINED_12 private offset=2240 size=8
            .kernel_attr SpillMemOffset=100
            add (1) x(0,0)<1> id(0,0)<0;1,0> 1:uw
            lsc_store.ugm (1) flat[private+{offset}]:a64 x:d32t
            barrier
            lsc_load.ugm (1) r:d32t flat[private+{offset}]:a64
            lsc_atomic_iadd.ugm (1) %null:d32 flat[buffer]:a64 r %null
            mov (1) r_uq(0,0)<1> private(0,0)<0;1,0>"
        )
    };
    let test = Test { threads: [3, 1, 1], ..on("pvc") };
    let outcome = test.run(&lines(96));
    assert_eq!((from_dwords(&outcome.buffer)[0], outcome.r[0] % 64), (1006, 0));
    assert!(test.faults(&lines(100), FaultKind::OutOfBounds).message.contains("private memory"));
}

#[test]
fn a_launch_must_fit_its_kernel() {
    let program = parse(".kernel k\n.decl n v_type=G type=d num_elts=1\n.input n offset=128 size=4\nret (1)").unwrap();
    let mut memory = Memory::new();
    let (buffer, value) = (Argument::Buffer(memory.add(&[])), Argument::Value(vec![0; 4]));
    let cases = [
        ("j", [1; 3], vec![value.clone()], "there is no kernel 'j'; the kernels are: k"),
        ("k", [1; 3], vec![], "kernel 'k' takes 1 arguments, not 0"),
        ("k", [1; 3], vec![buffer], "argument 0 takes 4 bytes, and a buffer's address has 8"),
        ("k", [1, 0, 1], vec![value.clone()], "the numbers of groups and threads must be at least 1"),
        ("k", [13, 5, 1], vec![value], "a group on pvc has at most 64 threads, not 65"),
    ];
    for (kernel, threads, arguments, message) in cases {
        let kind = if message.contains("at most") { ErrorKind::Limit } else { ErrorKind::BadInput };
        let launch = Launch::new(kernel, [1; 3], threads, arguments);
        assert_eq!(
            run(&program, Device::by_name("pvc").unwrap(), &launch, &mut memory),
            Err(Error::Launch(Refusal { kind, message: message.into() }))
        );
    }
}
