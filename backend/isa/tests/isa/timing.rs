//! The timing model, on code whose cycles can be counted by hand.

use genx_isa::{
    Pipe,
    timing::{Replay, Stall, TimingModel},
};

use crate::{iga, isa};

/// Each of the `threads` runs the lines once.
fn replay(lines: impl IntoIterator<Item = String>, threads: usize) -> Replay {
    let pvc = isa("pvc");
    let code = iga::assemble(pvc, &[], &lines.into_iter().map(|line| line + "\n").collect::<String>());
    let instructions: Vec<_> = pvc.instructions(&code).map(|(_, instruction)| instruction.unwrap()).collect();
    let path: Vec<_> = (0..instructions.len() as u32).collect();
    TimingModel::new(pvc, instructions.iter()).replay(vec![&path[..]; threads], threads, TimingModel::CACHE_HIT)
}

fn sums(wait: &str) -> impl Iterator<Item = String> {
    (0..20).map(move |index| format!("add (16|M0) r{}.0<1>:f r{index}.0<1;1,0>:f 1.0:f {wait}", index + 1))
}

fn stalled(replay: &Replay, cause: Stall) -> u64 {
    replay.spent.iter().map(|spent| spent.stalls[cause as usize]).sum()
}

#[test]
fn a_thread_waits_for_each_result_that_it_says_it_needs() {
    assert_eq!(replay(sums(""), 1).cycles, 20);
    let chain = replay(sums("{F@1}"), 1);
    assert_eq!((chain.cycles, stalled(&chain, Stall::Arithmetic)), (19 * 11 + 1, 19 * 10));
}

#[test]
fn other_threads_fill_the_waits_until_the_pipe_is_full() {
    assert_eq!(replay(sums("{F@1}"), 8).cycles, 19 * 11 + 8);
    let full = replay(sums(""), 8);
    assert_eq!((full.cycles, full.busy[Pipe::Float as usize]), (8 * 20, 8 * 20));
}

#[test]
fn a_load_is_waited_for_where_its_token_is() {
    let lines = [
        "send.ugm (1|M0) r3 r4 null:0 0x0 0x0210B580 {$1}",
        "mov (16|M0) r9.0<1>:f 0.0:f",
        "mov (16|M0) r8.0<1>:f r3.0<1;1,0>:f {$1.dst}",
    ];
    let load = replay(lines.map(str::to_owned), 1);
    assert_eq!(load.spent[2].stalls[Stall::Memory as usize], u64::from(TimingModel::CACHE_HIT) - 2);
}

#[test]
fn products_are_bound_by_the_systolic_array() {
    let product = |sums: u32, options: &str| format!("dpas.8x8 (16|M0) r{sums}:f r{sums}:f r80:hf r90.0:hf {options}");
    let chained = replay([(8, "{Atomic}"), (16, "{Atomic}"), (24, "{$1}")].map(|(sums, it)| product(sums, it)), 1);
    assert_eq!((chained.cycles, chained.busy[Pipe::Systolic as usize]), (2 * 8 + 1, 3 * 8));
    let dependent = replay([(); 3].map(|()| product(8, "{$1}")), 1);
    assert_eq!(dependent.cycles, 2 * 33 + 1);
}
