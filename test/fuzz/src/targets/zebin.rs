//! Device binaries, and the machine code in them.

use std::sync::LazyLock;

use fastrand::Rng;
use genx_driver::{Argument, Checks, Simulation, Zebin};
use genx_isa::Isa;
use genx_zebin::ZeModule;

use super::{check_clear, short_launch};
use crate::{Finding, Outcome, corpus::Corpus, pick};

/// One kernel, which takes two buffers, as Intel's compiler builds it for an old and a new device.
const BINARIES: [&[u8]; 2] = [include_bytes!("../../binaries/dg2.zebin"), include_bytes!("../../binaries/bmg.zebin")];

static MODULES: LazyLock<[ZeModule; 2]> =
    LazyLock::new(|| BINARIES.map(|bytes| Zebin::read(bytes.into()).expect("the sample is whole").into_module()));

pub fn samples(_: &Corpus) -> Vec<Vec<u8>> {
    BINARIES.map(Vec::from).into()
}

pub fn run(input: &[u8], rng: &mut Rng) -> Outcome {
    let simulation = match Simulation::of_zebin(input.to_vec(), "input.zebin") {
        Ok(simulation) => simulation,
        Err(diagnostics) => return check_clear(&diagnostics).map(|()| "refused"),
    };
    let mut grid = short_launch();
    (grid.threads, grid.timed) = ([rng.u32(1..40), 1, 1], rng.bool());
    grid.checks = *pick(rng, &[Checks::NONE, Checks::ALL]);
    let arguments = [(); 2].map(|()| Argument::Buffer { bytes: vec![1; 1024], dimensions: vec![] });
    match simulation.run(None, grid, &arguments) {
        Ok(outcome) => Ok(outcome.profile()).map(|_| "ran"),
        Err(diagnostics) => check_clear(&diagnostics).map(|()| "read"),
    }
}

/// The first byte says which binary the code after it is for.
pub fn code_samples(_: &Corpus) -> Vec<Vec<u8>> {
    let code = |(module, index): (&ZeModule, u8)| {
        [&[index], module.code(&module.info.kernels[0].name).expect("the kernel has code")].concat()
    };
    MODULES.iter().zip(0..).map(code).collect()
}

/// Any device decodes the code. Then it runs in the place of its binary's own.
pub fn run_code(input: &[u8], rng: &mut Rng) -> Outcome {
    let Some((&index, code)) = input.split_first() else { return Ok("refused") };
    if let Some(isa) = Isa::of(super::any_device(rng)) {
        isa.disassemble(code);
        for mut instruction in isa.instructions(code).filter_map(|(_, instruction)| instruction.ok()) {
            // A compact form may set bits that mean nothing for its opcode.
            instruction.options.compacted = false;
            let again = isa.encode(&instruction).map(|bytes| isa.decode(&bytes));
            if again != Ok(Ok(instruction)) {
                return Err(Finding::new(
                    "an instruction is encoded as another",
                    &format!("{}\n{again:?}", instruction.opcode),
                ));
            }
        }
    }
    let mut module = MODULES[usize::from(index) % MODULES.len()].clone();
    let kernel = module.sections.iter_mut().find(|section| section.kernel().is_some()).expect("it has a kernel");
    kernel.bytes = code.to_vec();
    Zebin::write(&module).map_or(Ok("refused"), |zebin| run(zebin.bytes(), rng))
}
