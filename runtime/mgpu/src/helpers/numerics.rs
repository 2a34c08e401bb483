//! What the helpers compute, on `f32`.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use genx_diagnostics::Diagnostics;

use crate::Result;

const ABSOLUTE_TOLERANCE: f32 = 1e-4;
const RELATIVE_TOLERANCE: f32 = 1e-3;

/// Uniform numbers from `low` to `high`. Each call has the next seed, so that every run of a program draws the same.
pub fn uniform(low: f32, high: f32, is_whole: bool) -> impl FnMut() -> f32 {
    static SEED: AtomicU64 = AtomicU64::new(0);
    let mut generator = fastrand::Rng::with_seed(SEED.fetch_add(1, Relaxed)).fork();
    move || {
        let number = low + (high - low) * generator.f32();
        if is_whole { number as i32 as f32 } else { number }
    }
}

/// A NaN is close only to a NaN, and an infinity only to itself.
pub fn are_close(actual: &[f32], expected: &[f32]) -> bool {
    let is_close = |(&actual, &expected): (&f32, &f32)| {
        let error = (actual - expected).abs();
        let is_near = error.is_finite() && error <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * expected.abs();
        is_near || actual == expected || (actual.is_nan() && expected.is_nan())
    };
    actual.len() == expected.len() && actual.iter().zip(expected).all(is_close)
}

/// A line each for the first pair with the largest absolute error, and with the largest relative one.
pub fn largest_errors(xs: &[f32], ys: &[f32]) -> String {
    let line = |kind: &str, scale: fn(f32, f32) -> f32| {
        let error = |(&x, &y): (&f32, &f32)| if x == y { 0.0 } else { ((x - y) / scale(x, y)).abs() };
        let largest = xs.iter().zip(ys).map(error).enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        largest.map(|(at, error)| format!("Max {kind} error {error} at idx={at} (i={}, j={})\n", xs[at], ys[at]))
    };
    [line("absolute", |_, _| 1.0), line("relative", |x, y| x.abs().max(y.abs()))].into_iter().flatten().collect()
}

/// Adds the product of `a` and `b` to `c`. Each comes with its sizes.
pub fn multiply_add(a: (&[usize], &[f32]), b: (&[usize], &[f32]), c: (&[usize], &mut [f32])) -> Result {
    let refuse = || Diagnostics::error(format!("gemm cannot add the product of {:?} and {:?} to {:?}", a.0, b.0, c.0));
    let (&[m, k], &[_, n]) = (a.0, b.0) else { return Err(refuse()) };
    if b.0 != [k, n] || c.0 != [m, n] {
        return Err(refuse());
    }
    assert_eq!([a.1.len(), b.1.len(), c.1.len()], [m * k, k * n, m * n]);
    let (a, b, c, short, long) = (a.1.as_ptr(), b.1.as_ptr(), c.1.as_mut_ptr(), k as isize, n as isize);
    // SAFETY: each slice has just the elements of its row-major matrix, as asserted, and `c` is borrowed alone.
    unsafe { matrixmultiply::sgemm(m, k, n, 1.0, a, short, 1, b, long, 1, 1.0, c, long, 1) };
    Ok(())
}
