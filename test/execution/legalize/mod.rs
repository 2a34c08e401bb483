//! Baling, splitting and coalescing, on kernels in the genx dialect.

mod constants;
mod indexed;
mod loops;
mod modifiers;
mod parts;
mod predicates;
mod regions;
mod selection;
mod widths;
mod workarounds;

use std::fmt::Debug;

use bytemuck::Pod;

use crate::harness::*;

/// A kernel in which `body` makes `%y` from the vector `%x` and the scalar `%n : i32`.
/// In `body`, `!x` and `!y` are the types of `%x` and `%y`.
fn kernel<X: Lane, Y: Lane>(x_lanes: usize, y_lanes: usize, body: &str) -> String {
    let (x, y) = (X::ELEMENT.vector(x_lanes as u32), Y::ELEMENT.vector(y_lanes as u32));
    let pointer = "i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}";
    format!(
        "!x = {x}
        !y = {y}
        func.func @test(%in: {pointer}, %out: {pointer}, %n: i32) attributes {{genx.kernel}} {{
          %x = genx.load <global, align 64> %in : (i64) -> !x
          {body}
          genx.store <global, align 64> %out, %y : (i64, !y) -> ()
          return
        }}"
    )
}

/// The vISA of [`kernel`] for the device `name`.
#[track_caller]
fn visa_for<X: Lane, Y: Lane>(x_lanes: usize, y_lanes: usize, body: &str, name: &str) -> String {
    compile(&kernel::<X, Y>(x_lanes, y_lanes, body), device(name)).visa()
}

/// Runs [`kernel`] on every device with `%n` set to `n`.
#[track_caller]
fn check_with<X: Lane, Y: Lane + Pod + PartialEq + Debug>(body: &str, x: &[X], n: i32, expected: &[Y]) {
    for device in devices() {
        let kernel = compile(&kernel::<X, Y>(x.len(), expected.len(), body), device);
        let results = kernel.run(&[buffer(x), zeros::<Y>(expected.len()), value(n)]);
        assert_eq!(results.get::<Y>(1), expected);
    }
}

#[track_caller]
fn check<X: Lane, Y: Lane + Pod + PartialEq + Debug>(body: &str, x: &[X], expected: &[Y]) {
    check_with(body, x, 0, expected);
}

/// Distinct values of both signs, in no order.
fn scrambled(count: usize) -> Vec<i32> {
    (0..count as i32).map(|index| (index * 7919 + 13) % 10007 - 5000).collect()
}

fn lanes<T>(count: usize, lane: impl FnMut(usize) -> T) -> Vec<T> {
    (0..count).map(lane).collect()
}

/// The instructions of `visa` whose opcode is `opcode`.
fn instructions<'a>(visa: &'a str, opcode: &str) -> Vec<&'a str> {
    visa.lines().filter(|line| line.split_whitespace().take(2).any(|word| word == opcode)).collect()
}
