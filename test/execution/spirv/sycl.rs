//! Kernels that are not ESIMD, as the default level runs them: a work-item to a thread.

use genx_driver::Linking;

use super::{kernel_of, link};
use crate::harness::*;

const SPIRV: &[u8] = include_bytes!("modules/sycl.spv");

#[test]
fn a_group_scans_and_the_library_computes() {
    for device in devices() {
        let module = link(SPIRV, &Linking::default(), device).groups([2, 1, 1]).threads([3, 1, 1]).checked();
        let sums = kernel_of(&module, "Scan").run(&[buffer(&[1, 2, 3, 4, 5, 6])]);
        assert_eq!(sums.get::<i32>(0), [1, 3, 6, 4, 9, 15]);
        let inputs = [0.0, 0.5, 1.5, 3.0, 7.5, 255.0_f32];
        for (found, x) in kernel_of(&module, "Library").run(&[buffer(&inputs)]).get::<f32>(0).into_iter().zip(inputs) {
            let expected = x.hypot(4.0) + x.clamp(1.0, 2.0) + (x as u32).count_ones() as f32 + x;
            assert!((found / expected - 1.0).abs() < 1e-6, "{x} gives {found}, not {expected}");
        }
    }
}

#[test]
fn a_specialization_constant_has_its_default_or_the_value_that_is_given() {
    for (given, factor) in [(None, 3), (Some(-5_i32), -5)] {
        let mut linking = Linking::default();
        linking.specialization.extend(given.map(|value| (0, u64::from(value as u32))));
        let kernel = kernel_of(&link(SPIRV, &linking, device("pvc")), "Scale");

        assert_eq!(kernel.run(&[buffer(&[7])]).get::<i32>(0), [7 * factor]);
    }
}
