//! The xegpu dialect, on devices with and without 2D block messages and dpas.

mod blocks;
mod levels;
mod products;
mod scattered;
mod shared;

use std::fmt::Debug;

use bytemuck::Pod;

use crate::{harness::*, import::mlir};

/// With both, and with only the narrower dpas. `GENX_TEST_ALL` asks for every device.
fn some_devices() -> Vec<&'static Device> {
    if std::env::var_os("GENX_TEST_ALL").is_some() { devices().collect() } else { vec![device("pvc"), device("dg2")] }
}

/// Checks the last buffer after one thread has run `source`.
#[track_caller]
fn check<T: Pod + PartialEq + Debug>(source: &str, arguments: &[Argument], expected: &[T]) {
    for device in some_devices() {
        let found = compile(source, device).run(arguments).get::<T>(arguments.len() - 1);
        assert_eq!(found, expected, "on {}:\n{source}", device.name);
    }
}

/// Lines that store `%r`, a vector of these sizes and elements, at the start of the 1-D memref `%out`.
fn store_flat(sizes: &str, element: &str) -> String {
    let lanes: usize = sizes.split('x').map(|size| size.parse::<usize>().unwrap()).product();
    format!(
        "\n%flat = vector.shape_cast %r : vector<{sizes}x{element}> to vector<{lanes}x{element}>
         vector.store %flat, %out[%c0] : memref<{lanes}x{element}>, vector<{lanes}x{element}>"
    )
}

/// The instructions of the kernel's one loop.
fn loop_body(visa: &str) -> Vec<&str> {
    let lines: Vec<_> = visa.lines().map(str::trim).collect();
    let target = |line: &str| lines.iter().position(|label| label.strip_suffix(':') == line.rsplit(' ').next());
    let jumps = lines.iter().enumerate().filter(|(_, line)| line.contains("jmp"));
    let (start, end) =
        jumps.filter_map(|(at, line)| Some((target(line).filter(|&start| start < at)?, at))).next().unwrap();
    lines[start..=end].iter().copied().filter(|line| line.contains("(M")).collect()
}

fn count(instructions: &[&str], opcode: &str) -> usize {
    instructions.iter().filter(|line| line.starts_with(opcode)).count()
}
