//! Loads, stores, atomics, messages and private arrays.

mod accesses;
mod atomics;
mod fences;
mod llvm;
mod messages;
mod padding;
mod promotion;
mod script;

use crate::harness::*;

fn lsc_devices() -> impl Iterator<Item = &'static Device> {
    devices().filter(|device| device.lsc_max_lanes.is_some())
}

/// The cases that `device` takes when each is run on only one in `ways` devices, or with `GENX_TEST_ALL` set on all.
fn share<T>(cases: impl IntoIterator<Item = T>, device: &Device, ways: usize) -> impl Iterator<Item = T> {
    let ways = if tests_all() { 1 } else { ways };
    cases.into_iter().skip(turn(device) % ways).step_by(ways)
}

/// A number that differs from device to device, to vary the cases with.
fn turn(device: &Device) -> usize {
    devices().position(|other| other == device).unwrap()
}

/// A target that leaves every private array in memory.
fn without_promotion(device: &'static Device) -> Target {
    let mut target = Target::new(device);
    target.promote_array_registers = 0;
    target
}

/// A kernel whose arguments are pointers, except those that name their type.
fn kernel(arguments: &[&str], body: &str) -> String {
    let pointer = ": i64 {genx.parameter = #genx.parameter<role = pointer>}";
    let declare = |name: &&str| format!("{name}{}", if name.contains(':') { "" } else { pointer });
    let arguments: Vec<_> = arguments.iter().map(declare).collect();
    format!("func.func @test({}) attributes {{genx.kernel}} {{\n{body}\nreturn\n}}", arguments.join(", "))
}

/// How many lines of the vISA contain `text`.
fn count(kernel: &TestKernel, text: &str) -> usize {
    kernel.visa().lines().filter(|line| line.contains(text)).count()
}

fn ty(element: &str, lanes: usize) -> String {
    if lanes == 1 { element.to_owned() } else { format!("vector<{lanes}x{element}>") }
}
