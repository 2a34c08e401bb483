//! Control flow that is more than plain branches: SIMD control flow, switches, calls, and floating-point modes.

mod calls;
mod divergence;
mod inlining;
mod modes;
mod random;
mod switches;

use crate::harness::*;

/// Checks the last buffer after one thread has run `source`, on every device. Gives the vISA for pvc.
#[track_caller]
fn check<T: bytemuck::Pod + PartialEq + std::fmt::Debug>(
    source: &str,
    arguments: &[Argument],
    expected: &[T],
) -> String {
    assert_computes(devices(), source, arguments, expected);
    compile(source, device("pvc")).visa()
}

/// A file that the lit tests also take through Intel's finalizers.
macro_rules! input {
    ($name:literal) => {
        include_str!(concat!("../../lit/control/Inputs/", $name))
    };
}
use input;
