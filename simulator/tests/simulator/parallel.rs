//! Groups on several host threads, and memory that the host lends.

use std::num::NonZeroUsize;

use genx_simulator::{Argument, Error, FaultKind, Launch, Memory, Statistics, run};
use genx_visa::{Device, parse};

use crate::{dwords, floats, from_dwords};

const GROUPS: u32 = 120;

/// Each group has its number in `n`, and the addresses of that dword of the buffers `a` and `b` in `at_a` and `at_b`.
/// It idles for 3,000 steps first, so that the launch is worth several host threads.
fn launch(lines: &str, memory: &mut Memory, arguments: Vec<Argument>, jobs: usize) -> Result<Statistics, Error> {
    let declare = |names: &[&str], ty| {
        names.iter().map(|name| format!(".decl {name} v_type=G type={ty} num_elts=1 align=GRF\n")).collect::<String>()
    };
    let text = format!(
        ".kernel k
        {}{}{}.decl p v_type=P num_elts=1
        .input a offset=128 size=8
        .input b offset=192 size=8
        mad (1) n(0,0)<1> %group_id_z(0,0)<0;1,0> 5:uw %group_id_y(0,0)<0;1,0>
        mad (1) n(0,0)<1> n(0,0)<0;1,0> 6:uw %group_id_x(0,0)<0;1,0>
        shl (1) v(0,0)<1> n(0,0)<0;1,0> 2:ud
        add (1) at_a(0,0)<1> a(0,0)<0;1,0> v(0,0)<0;1,0>
        add (1) at_b(0,0)<1> b(0,0)<0;1,0> v(0,0)<0;1,0>
        mov (1) v(0,0)<1> 1000:ud
        idle:
        add (1) v(0,0)<1> v(0,0)<0;1,0> -1:d
        cmp.ne (1) p v(0,0)<0;1,0> 0:ud
        (p) jmp (1) idle
        {lines}
        ret (1)",
        declare(&["a", "b", "at_a", "at_b"], "uq"),
        declare(&["n", "v"], "ud"),
        declare(&["x"], "f"),
    );
    let mut launch = Launch::new("k", [6, 5, 4], [1; 3], arguments);
    // Far less than all groups take together.
    (launch.step_limit, launch.jobs) = (50_000, NonZeroUsize::new(jobs));
    run(&parse(&text).unwrap(), Device::by_name("pvc").unwrap(), &launch, memory)
}

/// The result and the buffers, which start as zeros. They must not depend on the number of jobs.
#[track_caller]
fn outcome(lines: &str) -> (Result<Statistics, Error>, [Vec<u32>; 2]) {
    let [first, rest @ ..] = [1, 2, 7].map(|jobs| {
        let mut memory = Memory::new();
        let buffers = [(); 2].map(|()| memory.add(&[0; 4 * GROUPS as usize + 4]));
        let result = launch(lines, &mut memory, buffers.map(Argument::Buffer).into(), jobs);
        (result, buffers.map(|buffer| from_dwords(&memory.read(buffer))))
    });
    rest.iter().for_each(|other| assert_eq!(*other, first, "{lines}"));
    first
}

fn each_group(value: impl FnMut(u32) -> u32) -> Vec<u32> {
    (0..GROUPS).map(value).chain([0]).collect()
}

#[test]
fn groups_see_their_own_stores_and_are_all_counted() {
    let (statistics, [a, b]) = outcome(
        "lsc_store.ugm (1) flat[at_a]:a64 n:d32
        lsc_store.ugm (1) flat[at_a+1]:a64 n:d8c32
        lsc_load.ugm (1) v:d32 flat[at_a]:a64
        lsc_store.ugm (1) flat[at_b]:a64 v:d32",
    );
    assert_eq!([a, b], [(); 2].map(|()| each_group(|n| n * 0x101)));
    assert_eq!(statistics.unwrap().instructions, u64::from(GROUPS) * 3011);
}

#[test]
fn the_last_group_to_store_wins() {
    assert_eq!(outcome("lsc_store.ugm (1) flat[a]:a64 n:d32").1[0][0], GROUPS - 1);
}

#[test]
fn a_group_sees_the_stores_of_earlier_ones() {
    let (_, [sums, _]) = outcome(
        "lsc_load.ugm (1) v:d32 flat[at_a]:a64
        add (1) v(0,0)<1> v(0,0)<0;1,0> n(0,0)<0;1,0>
        lsc_store.ugm (1) flat[at_a+4]:a64 v:d32",
    );
    assert_eq!(sums[1..], each_group(|n| n * (n + 1) / 2)[..GROUPS as usize]);
}

#[test]
fn a_late_store_to_a_buffer_that_was_only_read_is_seen() {
    let (_, [_, seen]) = outcome(
        "cmp.eq (1) p n(0,0)<0;1,0> 50:ud
        (p) lsc_store.ugm (1) flat[a]:a64 n:d32
        lsc_load.ugm (1) v:d32 flat[a]:a64
        lsc_store.ugm (1) flat[at_b]:a64 v:d32",
    );
    assert_eq!(seen, each_group(|n| if n < 50 { 0 } else { 50 }));
}

#[test]
fn a_group_can_wait_for_an_earlier_one() {
    let (statistics, [turn, _]) = outcome(
        "spin:
        lsc_load.ugm (1) v:d32 flat[a]:a64
        cmp.ne (1) p v(0,0)<0;1,0> n(0,0)<0;1,0>
        (p) jmp (1) spin
        add (1) v(0,0)<1> n(0,0)<0;1,0> 1:ud
        lsc_store.ugm (1) flat[a]:a64 v:d32",
    );
    assert_eq!((statistics.map(drop), turn[0]), (Ok(()), GROUPS));
}

#[test]
fn atomics_keep_the_order_of_the_groups() {
    let (_, [sums, tickets]) = outcome(
        "lsc_atomic_iinc.ugm (1) v:d32 flat[a]:a64 %null %null
        lsc_store.ugm (1) flat[at_b]:a64 v:d32
        mov (1) x(0,0)<1> n(0,0)<0;1,0>
        sqrt (1) x(0,0)<1> x(0,0)<0;1,0>
        lsc_atomic_fadd.ugm (1) %null:d32 flat[a+4]:a64 x %null",
    );
    assert_eq!(tickets, each_group(|n| n));
    assert_eq!(sums[1..2], floats([(0..GROUPS).map(|n| (n as f32).sqrt()).sum()]));
}

#[test]
fn the_lowest_faulting_group_is_reported_and_no_later_one_stores() {
    let (result, [stored, _]) = outcome(
        "lsc_store.ugm (1) flat[at_a]:a64 n:d32
        cmp.ge (1) p n(0,0)<0;1,0> 77:ud
        (p) lsc_load.ugm (1) v:d32 flat[b+4096]:a64",
    );
    assert!(matches!(&result, Err(Error::Fault(fault)) if fault.group == [5, 2, 2]), "{result:?}");
    assert_eq!(stored, each_group(|n| if n <= 77 { n } else { 0 }));
}

#[test]
fn the_hosts_bytes_are_a_buffer_at_their_own_address() {
    let bytes = dwords(0..GROUPS + 1);
    let address = bytes.as_ptr().addr() as u64;
    let mut memory = Memory::new();
    let (mapped, own) = (memory.map(bytes), memory.add(&[0; 4 * GROUPS as usize]));
    assert_eq!(mapped.address(), address);
    let mut copy = |offset: u64| {
        let arguments = vec![Argument::Value((address + offset).to_le_bytes().into()), Argument::Buffer(own)];
        let lines = "lsc_load.ugm (1) v:d32 flat[at_a]:a64
            lsc_store.ugm (1) flat[at_b]:a64 v:d32
            lsc_store.ugm (1) flat[at_a]:a64 n:d32";
        launch(lines, &mut memory, arguments, 2).map(|_| [own, mapped].map(|buffer| memory.read(buffer)))
    };
    assert_eq!(copy(4), Ok([dwords(1..GROUPS + 1), dwords([0].into_iter().chain(0..GROUPS))]));
    let beyond = copy(8);
    let Err(Error::Fault(fault)) = &beyond else { panic!("{beyond:?}") };
    assert_eq!(fault.message, "out-of-bounds access: 4 bytes at offset 484 of buffer 0, which has 484 bytes");
    assert!(matches!(copy(1 << 40), Err(Error::Fault(fault)) if fault.kind == FaultKind::OutOfBounds));
}

#[test]
fn many_buffers_do_not_hide_the_hosts_bytes() {
    let mut memory = Memory::new();
    let mapped = memory.map(vec![0_u8; 4 * GROUPS as usize]);
    while memory.add(&[]).address() < mapped.address() {}
    launch("lsc_store.ugm (1) flat[at_a]:a64 n:d32", &mut memory, vec![Argument::Buffer(mapped); 2], 1).unwrap();
    assert_eq!(memory.read(mapped), dwords(0..GROUPS));
}
