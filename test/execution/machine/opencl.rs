//! What Intel's compiler makes of OpenCL C. It shows what the instructions and the payload mean, since we had no part in it.

use std::fs;

use genx_driver::{Checks, Element, Grid, Outcome, Simulation};
use genx_visa::Fp64;
use tempfile::TempDir;

use crate::{
    harness::{Argument, Device, buffer, device, dwords, tests_all, vector, zeros},
    intel::Release,
};

/// Two groups, in each of which the last thread has idle lanes.
const GROUP: usize = 56;
const ITEMS: usize = 2 * GROUP;

/// The binary of `kernels.cl`, with subgroups of so many `lanes`.
pub fn build(device: &Device, lanes: usize) -> Vec<u8> {
    let folder = TempDir::with_prefix("genx-").unwrap();
    fs::write(folder.path().join("in.cl"), include_str!("kernels.cl")).unwrap();
    let options = format!("-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt -DLANES={lanes}");
    let mut command = Release::Current.compile_command();
    command.args(["-file", "in.cl", "-device", device.name, "-options", &options]);
    let output = command.args(["-output", "out", "-output_no_suffix"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    fs::read(folder.path().join("out.bin")).unwrap()
}

pub fn grid() -> Grid {
    let mut grid = Grid::default();
    (grid.groups, grid.threads, grid.checks) = ([2, 1, 1], [GROUP as u32, 1, 1], Checks::ALL);
    grid
}

pub fn arguments() -> [Argument; 2] {
    [buffer(&dwords(ITEMS)), zeros::<u32>(ITEMS)]
}

/// Gives the result of a work-item, from the input, its id, and the size of a subgroup.
type Reference = fn(&[u32], usize, usize) -> u32;

pub const KERNELS: [(&str, Reference); 13] = [
    ("collatz", |input, id, _| collatz(input[id] % 1000 + 1)),
    ("divide", |input, id, _| divide(input[id], input[id ^ 1] >> (input[id] % 31) | 1)),
    ("wide", |input, id, _| wide([0, 1, 2, 3].map(|other| input[id ^ other].into()))),
    ("narrow", |input, id, _| narrow(input[id], input[id ^ 1])),
    ("floats", |input, id, _| {
        let (a, b) = ((input[id] % 10000 + 1) as f32, (input[id ^ 1] % 777 + 1) as f32);
        (a / b).mul_add(a.sqrt(), (b / 3.0).floor()).to_bits()
    }),
    ("doubles", |input, id, _| {
        let (a, b) = (f64::from(input[id]) + 1.0, f64::from(input[id ^ 1]) + 1.0);
        fold((a / b).mul_add(a.sqrt(), b).to_bits())
    }),
    ("small_array", |input, id, _| shuffled(input[id], 4)),
    ("large_array", |input, id, _| shuffled(input[id], 300)),
    ("spills", |input, id, _| spills(input, id)),
    ("group_sums", |input, id, _| {
        let first = id / GROUP * GROUP;
        sum(&input[first..=id]).wrapping_add(*input[first..][..GROUP].iter().max().unwrap())
    }),
    ("subgroups", |input, id, lanes| {
        let first = id - id % GROUP % lanes;
        let all = &input[first..(first + lanes).min(id / GROUP * GROUP + GROUP)];
        sum(&[sum(all), *input[first..=id].iter().max().unwrap(), all[input[id] as usize % 8]])
    }),
    ("calls", |input, id, _| recursive(input[id] as usize % 6, (id % GROUP) as u32)),
    ("prints", |input, id, _| input[id]),
];

fn sum(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

fn fold(bits: u64) -> u32 {
    (bits ^ bits >> 32) as u32
}

fn collatz(mut n: u32) -> u32 {
    let mut steps = 0;
    while n != 1 && (n.is_multiple_of(2) || steps <= 100) {
        (n, steps) = (if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 }, steps + 1);
    }
    steps
}

fn divide(a: u32, b: u32) -> u32 {
    let [unsigned_high, signed_high] = [(u64::from(a) * u64::from(b)) >> 32, (i64::from(a as i32) * -77) as u64 >> 32];
    sum(&[
        a / b,
        (a % b).wrapping_mul(3),
        (a as i32 / (b >> 1 | 2) as i32) as u32,
        unsigned_high as u32,
        signed_high as u32,
    ])
}

fn wide([w, x, y, z]: [u64; 4]) -> u32 {
    let a = w << 32 | x;
    let b = (y << 32 | z) >> (a % 61) | 1;
    let signed = [a as i64 >> (b & 63), (a as i64).max(b as i64)].map(|term| term as u64);
    let terms = [a.wrapping_mul(b), a / b, a.rotate_left(b as u32 % 64), b.leading_zeros().into()];
    fold(terms.into_iter().chain(signed).fold(0, u64::wrapping_add))
}

fn narrow(a: u32, b: u32) -> u32 {
    let (x, y) = (a.to_le_bytes(), b.to_le_bytes());
    let bytes = [0, 1, 2, 3].map(|index| x[3 - index].wrapping_mul(y[index]).wrapping_add(x[index].abs_diff(y[index])));
    let [low, high] = [0, 16].map(|shift| u32::from(((a >> shift) as i16).saturating_add((b >> shift) as i16) as u16));
    u32::from_le_bytes(bytes) ^ (high << 16 | low) ^ a.count_ones()
}

fn shuffled(x: u32, size: u32) -> u32 {
    let element =
        |index: u32| sum(&[x.wrapping_mul(index), (0..5).filter(|i| (x >> i) % size == index).map(|i| i + 1).sum()]);
    element(x % size).wrapping_add(element((x >> 3) % size))
}

fn spills(input: &[u32], id: usize) -> u32 {
    let mut live: Vec<_> = (0..140).map(|index| input[(id + index) % 64]).collect();
    for index in (0..input[0] % 2 + 2).flat_map(|_| 0..140) {
        live[index] = live[index].wrapping_add(live[(index + 37) % 140] >> 3);
    }
    live.into_iter().fold(0, |all, value| all ^ value)
}

fn recursive(n: usize, id: u32) -> u32 {
    const PRIMES: [u32; 6] = [2, 3, 5, 7, 11, 13];
    if n < 2 { PRIMES[n] } else { recursive(n - 1, id) * PRIMES[n] + recursive(n - 2, id) + id }
}

/// Also requires that no check finds anything.
fn run(simulation: &Simulation, kernel: &str, grid: Grid, arguments: &[Argument], context: &str) -> Outcome {
    let outcome =
        simulation.run(Some(kernel), grid, arguments).unwrap_or_else(|fault| panic!("{kernel} {context}: {fault}"));
    assert!(outcome.findings.is_empty(), "{kernel} {context}: {:#?}", outcome.findings[0]);
    outcome
}

fn dwords_of(outcome: &Outcome, index: usize) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(outcome.buffers[index].as_ref().unwrap())
}

fn check_kernels(device: &Device, lanes: usize) {
    let (simulation, input) = (Simulation::of_zebin(build(device, lanes), "out.bin").unwrap(), dwords(ITEMS));
    let context = format!("on {} with {lanes} lanes", device.name);
    for (kernel, reference) in KERNELS.into_iter().filter(|kernel| kernel.0 != "doubles" || device.fp64 != Fp64::None) {
        let outcome = run(&simulation, kernel, grid(), &arguments(), &context);
        let expected: Vec<_> = (0..ITEMS).map(|id| reference(&input, id, lanes)).collect();
        assert_eq!(dwords_of(&outcome, 1), expected, "{kernel} {context}");
        let printed = if kernel == "prints" { "item 3: 1.5\nitem 43: 21.5\nitem 83: 41.5\n" } else { "" };
        assert_eq!(String::from_utf8_lossy(&outcome.printed), printed, "{kernel} {context}");
    }
    check_arguments(&simulation, &context);
}

/// A structure, shared memory and a vector, and ids in three dimensions.
fn check_arguments(simulation: &Simulation, context: &str) {
    let (mut grid, [xs, ys, zs]) = (grid(), [10, 6, 4]);
    (grid.groups, grid.threads) = ([2, 2, 2], [5, 3, 2]);
    let line = Argument::Value { shape: Element::I64.vector(2), bytes: [3_u64, 1000].map(u64::to_le_bytes).concat() };
    let arguments = [zeros::<u32>((xs * ys * zs) as usize), line, Argument::Shared { bytes: 120 }, vector(&[1_u16, 7])];
    let mirrored = |id: u32, size: u32| id / size * size + size - 1 - id % size;
    let expected = (0..xs * ys * zs).map(|item| {
        let other = mirrored(item % xs, 5) + 100 * mirrored(item / xs % ys, 3) + 10000 * mirrored(item / xs / ys, 2);
        other * 3 + 1000 + 7 * (2 + zs + 3)
    });
    assert_eq!(
        dwords_of(&run(simulation, "arguments", grid, &arguments, context), 0),
        expected.collect::<Vec<_>>(),
        "{context}"
    );
}

/// Each device has its usual number of lanes, and with `GENX_TEST_ALL` the other too.
macro_rules! devices {
    ($($name:ident: $lanes:literal,)*) => {$(
        #[test]
        fn $name() {
            let all = [$lanes, 48 - $lanes];
            all[..1 + usize::from(tests_all())].iter().for_each(|&lanes| check_kernels(device(stringify!($name)), lanes));
        }
    )*};
}

devices! { tgllp: 16, dg2: 32, mtl: 16, pvc: 32, bmg: 16, lnl: 32, ptl: 32, }
