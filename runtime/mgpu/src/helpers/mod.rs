//! C functions that test programs call on the host to make inputs and check results. They have the names and types
//! that programs written for intel/mlir-extensions expect, with `llvm.emit_c_interface`.
#![allow(unsafe_code)]

mod memref;
mod numerics;

use std::convert::identity;

use half::{bf16, f16};
pub use memref::Unranked;

use genx_environment::output::print;

use crate::or_exit;

/// Defines the helpers for one element type, given its conversions from and to `f32`.
macro_rules! helpers {
    ($suffix:literal, $narrow:expr, $widen:expr) => {
        const _: () = {
            #[unsafe(export_name = concat!("_mlir_ciface_fillResource1D", $suffix))]
            unsafe extern "C" fn fill(memref: &Unranked, value: f32) {
                let element = $narrow(value);
                // SAFETY: the caller passes live memrefs of the types that the name says.
                unsafe { memref.elements() }.write(|| element);
            }

            /// Only the lowest bit of an `i1` is defined.
            #[unsafe(export_name = concat!("_mlir_ciface_fillResource1DRandom", $suffix))]
            unsafe extern "C" fn fill_randomly(memref: &Unranked, low: f32, high: f32, is_whole: u8) {
                let mut draw = numerics::uniform(low, high, is_whole & 1 == 1);
                // SAFETY: the caller passes live memrefs of the types that the name says.
                unsafe { memref.elements() }.write(|| $narrow(draw()));
            }

            #[unsafe(export_name = concat!("_mlir_ciface_allclose", $suffix))]
            unsafe extern "C" fn are_close(actual: &Unranked, expected: &Unranked) -> bool {
                // SAFETY: the caller passes live memrefs of the types that the name says.
                let (actual, expected) = unsafe { (actual.elements(), expected.elements()) };
                numerics::are_close(&actual.read($widen), &expected.read(identity))
            }

            #[unsafe(export_name = concat!("_mlir_ciface_printAllclose", $suffix))]
            unsafe extern "C" fn print_whether_close(actual: &Unranked, expected: &Unranked) {
                // SAFETY: it asks what this function does.
                let are_close = unsafe { are_close(actual, expected) };
                print(if are_close { b"[ALLCLOSE: TRUE]\n" } else { b"[ALLCLOSE: FALSE]\n" });
            }

            #[unsafe(export_name = concat!("_mlir_ciface_printMaxError", $suffix))]
            unsafe extern "C" fn print_largest_errors(xs: &Unranked, ys: &Unranked) {
                // SAFETY: the caller passes live memrefs of the types that the name says.
                let [xs, ys] = [xs, ys].map(|memref| unsafe { memref.elements() }.read($widen));
                print(numerics::largest_errors(&xs, &ys).as_bytes());
            }
        };
    };
}

helpers!("F16", f16::from_f32, f16::to_f32);
helpers!("BF16", bf16::from_f32, bf16::to_f32);
helpers!("F32", identity::<f32>, identity::<f32>);

/// Adds the product of `a` and `b` to `c`, which holds `f32`, and then lets `round` change each result.
///
/// # Safety
/// The memrefs are live, and the first two hold `T`.
unsafe fn gemm<T: Copy + Into<f32>>(memrefs: [&Unranked; 3], round: impl Fn(f32) -> f32) {
    // SAFETY: the caller promises that.
    let [a, b, c] = memrefs.map(|memref| unsafe { memref.elements() });
    let mut sums = c.read(identity);
    or_exit(numerics::multiply_add((&a.sizes, &a.read(T::into)), (&b.sizes, &b.read(T::into)), (&c.sizes, &mut sums)));
    let mut sums = sums.into_iter();
    c.write(|| round(sums.next().expect("there is a sum for each element")));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _mlir_ciface_gemmF16F16F32(a: &Unranked, b: &Unranked, c: &Unranked) {
    // SAFETY: the caller passes live memrefs of the types that the name says.
    unsafe { gemm::<f16>([a, b, c], identity) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _mlir_ciface_gemmF16F16F16(a: &Unranked, b: &Unranked, c: &Unranked) {
    // SAFETY: the caller passes live memrefs of the types that the name says.
    unsafe { gemm::<f16>([a, b, c], |sum| f16::from_f32(sum).into()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _mlir_ciface_gemmBF16BF16F32(a: &Unranked, b: &Unranked, c: &Unranked) {
    // SAFETY: the caller passes live memrefs of the types that the name says.
    unsafe { gemm::<bf16>([a, b, c], identity) }
}
