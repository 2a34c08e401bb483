//! Kernels for one work-item. Most are what Intel's front end makes of `kernels.cl`, by `scripts/opencl-modules`.

mod builtins;
mod checks;
mod kernels;
mod mlir;

use genx_driver::{Linking, OpLevel};

pub use self::builtins::tested_builtins;
use crate::harness::*;

fn for_lanes(name: &str) -> Target {
    let mut target = Target::new(device(name));
    target.conventions.op_level = OpLevel::Lane;
    target
}

fn opencl_kernels(device: &str) -> TestKernel {
    let linked = try_link(include_bytes!("kernels.spv"), &Linking::default(), for_lanes(device));
    linked.unwrap_or_else(|errors| panic!("on {device}:\n{errors}")).checked()
}

/// From 0 to 999, in no order.
fn numbers(count: usize) -> Vec<i32> {
    (0..count as i32).map(|index| (index * index * 31 + index * 57 + 11) % 1000).collect()
}
