//! The xegpu dialect, on devices with and without 2D block messages and dpas.

mod blocks;
mod guards;
mod lane_ids;
mod levels;
mod products;
mod random;
mod scattered;
mod shared;
mod workgroups;

use std::fmt::Debug;

use bytemuck::Pod;
use genx_driver::OpLevel;

use crate::{
    harness::*,
    text::{mlir, store_flat},
};

/// One with 2D block messages and 16-lane dpas, and one with neither. `GENX_TEST_ALL` asks for every device.
fn some_devices() -> Vec<&'static Device> {
    if tests_all() { devices().collect() } else { vec![device("pvc"), device("dg2")] }
}

/// Checks the last buffer after one thread has run `source`.
#[track_caller]
fn check<T: Pod + PartialEq + Debug>(source: &str, arguments: &[Argument], expected: &[T]) {
    assert_computes(some_devices(), source, arguments, expected);
}

fn at_level(level: OpLevel) -> Target {
    let mut target = Target::new(device("pvc"));
    target.conventions.op_level = level;
    target
}

/// The instructions of the first loop that has a 2D block message.
fn loop_body(visa: &str) -> Vec<&str> {
    let lines: Vec<_> = visa.lines().map(str::trim).collect();
    let target = |line: &str| lines.iter().position(|label| label.strip_suffix(':') == line.rsplit(' ').next());
    let jumps = lines.iter().enumerate().filter(|(_, line)| line.contains("jmp"));
    let mut loops = jumps.filter_map(|(at, line)| Some(&lines[target(line).filter(|&start| start < at)?..=at]));
    let body = loops.find(|body| body.iter().any(|line| line.contains("block2d"))).unwrap();
    body.iter().copied().filter(|line| line.contains("(M")).collect()
}

fn count(instructions: &[&str], opcode: &str) -> usize {
    instructions.iter().filter(|line| line.starts_with(opcode)).count()
}

/// The number of the line that ends in `// here`.
fn marked_line(source: &str) -> usize {
    1 + source.lines().position(|line| line.ends_with("// here")).unwrap()
}
