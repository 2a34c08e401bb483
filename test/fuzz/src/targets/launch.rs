//! What a launch is given: `genx-run`'s options and arrays, and the runtime's objects and parameters.

use std::{io::Write, sync::LazyLock};

use fastrand::Rng;
use genx::{
    argument::{self, Given},
    npy,
};
use genx_driver::{Argument, Device, Grid, OpLevel, Simulation, Target};
use genx_runtime::{KernelInterface, Object};

use super::{check_clear, short_launch};
use crate::{Outcome, pick};

/// Kernels with every kind of argument, for a narrow and a wide device.
static KERNELS: LazyLock<[Simulation; 2]> = LazyLock::new(|| {
    ["dg2", "bmg"].map(|name| {
        let target = Target::new(Device::by_name(name).expect("the device exists"));
        let compiled = genx_driver::compile(include_bytes!("../../corpus/arguments.mlir"), "arguments.mlir", target);
        compiled.and_then(|compiled| Simulation::of(&compiled)).expect("the kernels compile")
    })
});

fn launch(kernel: &str, grid: Grid, arguments: &[Argument], rng: &mut Rng) -> Outcome {
    let outcome = pick(rng, &*KERNELS).run(Some(kernel), grid, arguments);
    outcome.map(|_| "ran").or_else(|diagnostics| check_clear(&diagnostics).map(|()| "read"))
}

/// Each line is the name of an option and its value.
pub fn options(input: &[u8], rng: &mut Rng) -> Outcome {
    let (text, mut kernel, mut grid, mut arguments) = (String::from_utf8_lossy(input), "", short_launch(), vec![]);
    for (option, value) in text.lines().filter_map(|line| line.split_once(' ')) {
        let taken = match option {
            "kernel" => Some(value).map(|name| kernel = name),
            "groups" => argument::sizes(value).ok().map(|sizes| grid.groups = sizes),
            "threads" => argument::sizes(value).ok().map(|sizes| grid.threads = sizes),
            "out" => argument::output(value).ok().map(drop),
            "target" => value.parse::<Target>().ok().map(drop),
            _ => argument::given(value).ok().map(|given| match given {
                Given::Literal(argument) => arguments.push(argument),
                Given::File(..) => arguments.push(Argument::Buffer { bytes: vec![0; 256], dimensions: vec![4, 16] }),
            }),
        };
        if taken.is_none() {
            return Ok("refused");
        }
    }
    grid.threads = pick(rng, OpLevel::ALL).1.hardware_threads(grid.threads).unwrap_or(grid.threads);
    // A large grid rightly takes long, unless its first group fails.
    if grid.groups.iter().any(|&size| size > 8) {
        grid.step_limit = 1;
    }
    launch(kernel, grid, &arguments, rng)
}

/// The input is the header of a `.npy` file, which most often gets as much data as its numbers multiply to.
pub fn array(input: &[u8], rng: &mut Rng) -> Outcome {
    let version = *pick(rng, &[1, 1, 2, 3]);
    let length = &(input.len() as u32).to_le_bytes()[..if version == 1 { 2 } else { 4 }];
    let header = String::from_utf8_lossy(input);
    let numbers = header.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    let needed = numbers.fold(1, usize::saturating_mul).min(1 << 20);
    let data = vec![1; *pick(rng, &[needed, needed, needed, needed, 0, 64, 1024])];
    let mut bytes = [b"\x93NUMPY", &[version, 0][..], length, input, &data].concat();
    if rng.u8(..8) == 0 {
        bytes[rng.usize(..12).min(9 + input.len())] = rng.u8(..);
    }
    let mut file = tempfile::NamedTempFile::with_suffix(".npy").expect("a temporary file can be made");
    file.write_all(&bytes).expect("a temporary file can be written");
    let prefix = pick(rng, &["", "", "norm:", "image1d:", "image2d:", "image3d:norm:"]);
    let Ok(Given::File(path, image)) = argument::given(&format!("{prefix}{}", file.path().display())) else {
        unreachable!("the name ends in .npy")
    };
    match npy::read(&path, image) {
        Ok((_, array)) => launch(if rng.bool() { "matrix" } else { "image" }, short_launch(), &[array], rng),
        Err(diagnostics) => check_clear(&diagnostics).map(|()| "refused"),
    }
}

pub fn object_samples() -> Vec<Vec<u8>> {
    use genx_runtime::HostArgument::{Memref, Value};
    let lists = [
        vec![Memref { rank: 2, takes_descriptor: true }, Memref { rank: 1, takes_descriptor: false }],
        vec![Value { rows: 1, lanes: 1, bits: 32 }, Memref { rank: 0, takes_descriptor: true }],
        vec![Value { rows: 3, lanes: 5, bits: 1 }, Value { rows: 2, lanes: 3, bits: 24 }],
    ];
    let object = |arguments| {
        let kernels =
            vec![KernelInterface { name: "k".into(), lanes_per_thread: 1, arguments, takes_shared_memory: false }];
        Object { device: "pvc".into(), registers: 128, kernels, visa: String::new(), origins: vec![], zebin: vec![] }
            .to_bytes()
    };
    lists.map(object).into()
}

/// Unpacks the host's parameters for each kernel, in every number that a host could pass.
pub fn object(input: &[u8], _: &mut Rng) -> Outcome {
    let Some(object) = Object::from_bytes(input) else { return Ok("refused") };
    let unpack = |(kernel, count): (&KernelInterface, usize)| {
        let read = |index, bytes| {
            assert!(index < count, "the runtime reads parameter {index} of {count}");
            vec![0xa5; bytes]
        };
        kernel.inputs(count, read).is_ok()
    };
    let launches = object.kernels.iter().flat_map(|kernel| (0..40).map(move |count| (kernel, count)));
    Ok(if launches.filter(|&launch| unpack(launch)).count() > 0 { "unpacked" } else { "read" })
}
