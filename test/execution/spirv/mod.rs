//! What DPC++ makes of the sources in `modules`. `scripts/esimd-modules` makes it again.

mod esimd;
mod left_out;
mod sycl;

use genx_driver::Linking;

use crate::harness::*;

#[track_caller]
fn link(module: &[u8], linking: &Linking, device: &'static Device) -> TestKernel {
    try_link(module, linking, Target::new(device)).unwrap_or_else(|errors| panic!("on {}:\n{errors}", device.name))
}

/// The kernel of the function object `name`.
fn kernel_of(module: &TestKernel, name: &str) -> TestKernel {
    module.clone().named(&format!("_ZTS{}{name}", name.len()))
}
