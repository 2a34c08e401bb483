//! What the fuzzer gives input to.

mod launch;
mod source;
mod visa;
mod zebin;

use fastrand::Rng;
use genx_driver::{Device, Diagnostics, Grid, Severity};

use crate::{Finding, Target, mutate::Form, pick};

const COMPILING: &[&str] = &["refused", "verified", "imported", "compiled"];
const LAUNCHING: &[&str] = &["refused", "read", "ran"];

pub const TARGETS: &[Target] = &[
    Target {
        name: "mlir",
        extension: "mlir",
        stages: COMPILING,
        samples: source::mlir_samples,
        form: Form::Text,
        run: |input, rng| source::compile(input, "input.mlir", rng),
    },
    Target {
        name: "llvm",
        extension: "ll",
        stages: COMPILING,
        samples: |corpus| source::valid(corpus, "ll"),
        form: Form::Text,
        run: |input, rng| source::compile(input, "input.ll", rng),
    },
    Target {
        name: "bytecode",
        extension: "mlirbc",
        stages: COMPILING,
        samples: source::bytecode_samples,
        form: Form::Bytes,
        run: |input, rng| source::compile(input, "input.mlirbc", rng),
    },
    Target {
        name: "bitcode",
        extension: "bc",
        stages: COMPILING,
        samples: source::bitcode_samples,
        form: Form::Bytes,
        run: |input, rng| source::compile(input, "input.bc", rng),
    },
    Target {
        name: "spirv",
        extension: "spv",
        stages: COMPILING,
        samples: |corpus| corpus.with_extension("spv"),
        form: Form::Spirv,
        run: |input, rng| source::compile(input, "input.spv", rng),
    },
    Target {
        name: "passes",
        extension: "mlir",
        stages: &["refused", "verified", "passed"],
        samples: source::lowered_samples,
        form: Form::Text,
        run: source::run_pass,
    },
    Target {
        name: "visa",
        extension: "visaasm",
        stages: &["refused", "parsed", "verified", "ran"],
        samples: visa::samples,
        form: Form::Text,
        run: visa::run,
    },
    Target {
        name: "assembly",
        extension: "asm",
        stages: COMPILING,
        samples: visa::assembly_samples,
        form: Form::Text,
        run: visa::compile_assembly,
    },
    Target {
        name: "zebin",
        extension: "zebin",
        stages: LAUNCHING,
        samples: zebin::samples,
        form: Form::Bytes,
        run: zebin::run,
    },
    Target {
        name: "machine",
        extension: "code",
        stages: LAUNCHING,
        samples: zebin::code_samples,
        form: Form::Bytes,
        run: zebin::run_code,
    },
    Target {
        name: "options",
        extension: "launch",
        stages: LAUNCHING,
        samples: |corpus| corpus.with_extension("launch"),
        form: Form::Text,
        run: launch::options,
    },
    Target {
        name: "npy",
        extension: "npy",
        stages: LAUNCHING,
        samples: |corpus| corpus.with_extension("header"),
        form: Form::Text,
        run: launch::array,
    },
    Target {
        name: "runtime",
        extension: "object",
        stages: &["refused", "read", "unpacked"],
        samples: |_| launch::object_samples(),
        form: Form::Text,
        run: launch::object,
    },
];

fn any_device(rng: &mut Rng) -> &'static Device {
    pick(rng, Device::all())
}

/// A launch that ends soon, whatever the kernel does.
fn short_launch() -> Grid {
    let mut grid = Grid::default();
    (grid.step_limit, grid.jobs) = (2000, 1.try_into().ok());
    grid
}

/// An error is a finding if it blames the compiler, or says nothing.
fn check_clear(diagnostics: &Diagnostics) -> Result<(), Finding> {
    let mut errors = diagnostics.0.iter().filter(|each| each.severity == Severity::Error).peekable();
    if errors.peek().is_none() {
        return Err(Finding::new("a failure without an error", &diagnostics.to_string()));
    }
    if let Some(late) = errors.clone().find(|error| error.message.contains("runs out of time")) {
        return Err(Finding::new("hang", &late.message));
    }
    let internal = errors.find_map(|error| error.message.split_once("internal compiler error"));
    internal.map_or(Ok(()), |(_, why)| Err(Finding::new("internal compiler error", why.trim_start_matches(": "))))
}

/// It must also name a file, and if `needs_line` a line.
fn check_located(diagnostics: &Diagnostics, needs_line: bool) -> Result<(), Finding> {
    check_clear(diagnostics)?;
    let first = diagnostics.0.iter().find(|each| each.severity == Severity::Error);
    // LLVM upgrades old intrinsics after it has read the whole file, and its fatal errors have no place.
    let needs_line = needs_line && !first.is_some_and(|error| error.message.contains("reader of LLVM IR gives up"));
    let lost = first.filter(|error| error.position.as_ref().is_none_or(|at| needs_line && at.line == 0));
    lost.map_or(Ok(()), |error| Err(Finding::new("no location", &error.message)))
}
