//! MLIR, LLVM IR and SPIR-V, through the whole pipeline or one pass.

use std::{fs::File, io::Write, path::Path, process::Command};

use fastrand::Rng;
use genx_dialects::is_binary;
use genx_driver::{Device, Diagnostics, Memrefs, OpLevel, Simulation, Target, confine::with_module};

use super::{any_device, check_clear, check_located};
use crate::{Finding, Outcome, corpus::Corpus, pick};

const STAGES: [&str; 6] =
    ["genx-import", "genx-optimize", "genx-memory", "genx-emulate", "genx-legalize", "genx-assign"];

/// The files, and some of the differential tester's programs, which are rich in our own ops.
pub fn mlir_samples(corpus: &Corpus) -> Vec<Vec<u8>> {
    let files = valid(corpus, "mlir");
    let cases = (0..).map(|seed| genx_differential::Case::new(seed, &Device::all()[0]));
    let programs = cases.filter(|case| case.extension() == "mlir").map(|case| case.source().into_bytes());
    let programs: Vec<_> = programs.filter(|program| program.len() < 6000).take(files.len() / 8).collect();
    [files, programs].concat()
}

/// Without the files that test the verifiers, since mutants of those get no further.
pub fn valid(corpus: &Corpus, extension: &str) -> Vec<Vec<u8>> {
    let mut files = corpus.with_extension(extension);
    files.retain(|text| is_valid(text, &format!("input.{extension}")));
    files
}

pub fn bytecode_samples(corpus: &Corpus) -> Vec<Vec<u8>> {
    let write = |text: &Vec<u8>| with_module(text, "input.mlir", |module| module.inspect(|op| Ok(op.bytecode())));
    corpus.with_extension("mlir").iter().flat_map(write).map(|(bytecode, _)| bytecode).collect()
}

pub fn bitcode_samples(corpus: &Corpus) -> Vec<Vec<u8>> {
    let assemble = |text: &Vec<u8>| {
        let mut file = tempfile::NamedTempFile::new().ok()?;
        file.write_all(text).ok()?;
        let mut assembler = Command::new(Path::new(genx_dialects::LLVM_PREFIX).join("bin/llvm-as"));
        let output = assembler.stdin(File::open(&file).ok()?).output().ok()?;
        output.status.success().then_some(output.stdout)
    };
    corpus.with_extension("ll").iter().filter_map(assemble).collect()
}

/// Each file as it is after some of the stages.
pub fn lowered_samples(corpus: &Corpus) -> Vec<Vec<u8>> {
    let rng = &mut Rng::with_seed(0);
    let lower = |text: Vec<u8>| {
        let device = any_device(rng).name;
        let stages = STAGES[1..rng.usize(1..=STAGES.len())].iter().map(|stage| format!(",{stage}{{device={device}}}"));
        let passes = STAGES[0].to_owned() + &stages.collect::<String>();
        let lowered = with_module(&text, "input.mlir", |module| module.run(&passes).map(|()| module.to_string()));
        lowered.map_or(text, |(lowered, _)| lowered.into_bytes())
    };
    valid(corpus, "mlir").into_iter().map(lower).filter(|text| text.len() < 16 << 10).collect()
}

/// Mostly the defaults, since other options suit few kernels.
fn any_target(rng: &mut Rng) -> Target {
    let mut target = Target::new(any_device(rng));
    match rng.u8(..16) {
        0 => target.registers = *pick(rng, target.device.register_counts),
        1 => target.max_lanes = 16,
        2 => target.cm_runtime = true,
        3 => target.always_fuse = true,
        4 => target.conventions.memrefs = pick(rng, Memrefs::ALL).1,
        5 | 6 => target.conventions.op_level = pick(rng, OpLevel::ALL).1,
        _ => {}
    }
    target
}

pub fn compile(input: &[u8], name: &str, rng: &mut Rng) -> Outcome {
    let target = any_target(rng);
    let at_target = |finding: Finding| Finding { details: format!("{}\nwith {target}", finding.details), ..finding };
    let outcome = match genx_driver::compile(input, name, target) {
        Ok(compiled) => {
            compiled.report(None);
            let faults = [compiled.spirv().err(), Simulation::of(&compiled).err()];
            faults.iter().flatten().try_for_each(check_clear).map(|()| "compiled")
        }
        Err(diagnostics) => judge(input, name, target, &diagnostics),
    };
    outcome.map_err(at_target)
}

fn judge(input: &[u8], name: &str, target: Target, diagnostics: &Diagnostics) -> Outcome {
    check_located(diagnostics, has_lines(input) && !name.ends_with("bc") && !name.ends_with("spv"))?;
    let import = format!("genx-import{{{}}}", target.conventions);
    let stage = match with_module(input, name, |module| Some(module.run(&import).is_some())) {
        Ok((true, _)) => "imported",
        Ok((false, _)) => "verified",
        Err(_) => "refused",
    };
    // A debug build verifies the IR after each pass. A release build would go on with it.
    match diagnostics.0.iter().find(|each| stage == "imported" && each.message.contains("' op ")) {
        Some(invalid) => Err(Finding::new("a pass made invalid IR", &invalid.message)),
        None => Ok(stage),
    }
}

/// A text that gives locations of its own may say that one is unknown.
fn has_lines(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    !is_binary(input) && !text.contains("loc(") && !text.contains("!dbg")
}

/// As `genx-opt` does, which lets any pass meet the IR of any stage.
pub fn run_pass(input: &[u8], rng: &mut Rng) -> Outcome {
    let pass = *pick(rng, &genx_passes::passes().collect::<Vec<_>>());
    let takes_device = pass.options.iter().any(|option| option.name == "device");
    let pass =
        if takes_device { format!("{}{{device={}}}", pass.name, any_device(rng).name) } else { pass.name.into() };
    let check = |errors| if has_lines(input) { check_located(&errors, true) } else { check_clear(&errors) };
    let outcome = match with_module(input, "input.mlir", |module| Some(module.run(&pass).is_some())) {
        Ok((true, _)) => Ok("passed"),
        Ok((false, diagnostics)) => check(Diagnostics(diagnostics)).map(|()| "verified"),
        Err(diagnostics) => check(diagnostics).map(|()| "refused"),
    };
    outcome.map_err(|finding| Finding { details: format!("{}\nin {pass}", finding.details), ..finding })
}

fn is_valid(input: &[u8], name: &str) -> bool {
    with_module(input, name, |_| Some(())).is_ok()
}
