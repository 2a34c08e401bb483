//! vISA text, as a file for the simulator and as inline assembly.

use fastrand::Rng;
use genx_driver::{Argument, Element, Simulation, Target};
use genx_visa::{Input, InputKind, Type};

use super::{any_device, check_clear, check_located, short_launch, source};
use crate::{Finding, Outcome, corpus::Corpus};

/// Every form of instruction, each after the devices that have it and a `|`.
const FORMS: &str = include_str!("../../../../backend/visa/tests/visa/forms.txt");

/// What the forms name.
fn declarations() -> String {
    let types = Type::ALL.iter().filter(|ty| ty.suits_variables());
    let view = |ty: &Type| format!(".decl v{ty} v_type=G type={ty} num_elts={} alias=<bytes, 0>\n", 1024 / ty.bytes());
    ".decl bytes v_type=G type=ub num_elts=1024 align=GRF\n".to_owned()
        + &types.map(view).collect::<String>()
        + ".decl small v_type=G type=ud num_elts=(%sizeof GRF > 16 ? 2 * 2 : 1 << 2) align=dword\n\
           .decl p8 v_type=P num_elts=8\n.decl p32 v_type=P num_elts=32\n.decl a4 v_type=A num_elts=4\n\
           .decl t2 v_type=T num_elts=2\n.decl s1 v_type=S num_elts=1\n"
}

/// Each form, after just the declarations that it needs, so that most mutations fall on it.
fn forms() -> impl Iterator<Item = String> {
    let declarations = declarations();
    FORMS.lines().filter_map(|line| line.split_once(" | ")).map(move |(_, form)| {
        let words = crate::tokens::split(form);
        let is_named = |name: &str| name == "bytes" || words.iter().any(|word| word.split('.').next() == Some(name));
        let needed = declarations.split_inclusive('\n').filter(|line| line.split(' ').nth(1).is_some_and(is_named));
        format!("{}{form}\nend:\n", needed.collect::<String>())
    })
}

/// What the compiler makes of the corpus, and each form in a kernel whose registers hold the address of a buffer.
pub fn samples(corpus: &Corpus) -> Vec<Vec<u8>> {
    let rng = &mut Rng::with_seed(0);
    let compile = |source: Vec<u8>| genx_driver::compile(&source, "input", Target::new(any_device(rng))).ok();
    let compiled =
        ["mlir", "ll"].into_iter().flat_map(|extension| corpus.with_extension(extension)).filter_map(compile);
    let kernels = forms().map(|form| {
        let form = form.replacen("align=GRF\n", "align=GRF\n.input bytes offset=64 size=1024\n", 1);
        format!(".kernel k\n{form}ret (M1, 1)\n")
    });
    let texts = compiled.map(|compiled| compiled.visa()).filter(|text| text.len() < 12 << 10).chain(kernels);
    texts.map(String::into_bytes).chain(corpus.with_extension("visaasm")).collect()
}

pub fn run(input: &[u8], rng: &mut Rng) -> Outcome {
    let (text, device) = (String::from_utf8_lossy(input), any_device(rng));
    let simulation = match Simulation::of_visa(&text, "input.visaasm", device) {
        Ok(simulation) => simulation,
        Err(diagnostics) => return check_located(&diagnostics, true).map(|()| "refused"),
    };
    let program = genx_visa::parse_for(&text, device).expect("the simulation has read it");
    let printed = program.to_string();
    let is_legal = genx_visa::verify(&program, device).is_ok();
    if is_legal && let Err(error) = genx_visa::parse(&printed) {
        return Err(Finding::new("what is printed does not parse", &format!("{error}\n{printed}")));
    }
    let kernel = program.kernels.first();
    let inputs = kernel.iter().flat_map(|kernel| &kernel.inputs).filter(|input| input.kind == InputKind::Argument);
    let arguments: Vec<_> = inputs.map(|input| argument_for(input, rng)).collect();
    let mut grid = short_launch();
    (grid.groups[0], grid.threads[0]) = (rng.u32(1..=2), rng.u32(1..=2));
    match simulation.run(kernel.map(|kernel| kernel.name.as_str()), grid, &arguments) {
        Ok(outcome) => Ok(outcome.profile()).map(|_| "ran"),
        Err(diagnostics) => check_clear(&diagnostics).map(|()| if is_legal { "verified" } else { "parsed" }),
    }
}

fn argument_for(input: &Input, rng: &mut Rng) -> Argument {
    if input.bytes == 8 || (input.bytes == 4 && rng.bool()) {
        return Argument::Buffer { bytes: vec![1; 4096], dimensions: vec![4096] };
    }
    let (length, most) = (input.bytes.min(4096), *crate::pick(rng, &[0, 1, 255]));
    Argument::Value { shape: Element::I8.vector(length), bytes: (0..length).map(|_| rng.u8(..=most)).collect() }
}

/// The first line of a sample is its constraints, and the rest its text.
pub fn assembly_samples(corpus: &Corpus) -> Vec<Vec<u8>> {
    let written = corpus.with_extension("asm");
    let forms: Vec<_> = forms().map(|form| format!("=r,r,i,cr\n{form}").into_bytes()).collect();
    let as_many = written.iter().cloned().cycle().take(forms.len());
    as_many.chain(forms).collect()
}

pub fn compile_assembly(input: &[u8], rng: &mut Rng) -> Outcome {
    let (constraints, text) = input.split_at(input.iter().position(|&byte| byte == b'\n').unwrap_or(input.len()));
    let [constraints, text] = [constraints, text].map(|bytes| bytes.iter().map(|byte| format!("\\{byte:02X}")));
    let (constraints, text): (String, String) = (constraints.collect(), text.collect());
    let source = if rng.bool() {
        format!(
            "define spir_kernel void @k(ptr addrspace(1) %out, <8 x i32> %x, <8 x i1> %p) {{
               %y = call <8 x i32> asm \"{text}\", \"{constraints}\"(<8 x i32> %x, i32 5, <8 x i1> %p)
               store <8 x i32> %y, ptr addrspace(1) %out
               ret void
             }}"
        )
    } else {
        format!(
            "func.func @k(%out: memref<vector<8xi32>>, %x: vector<8xi32>, %p: vector<8xi1>) attributes {{genx.kernel}} {{
               %five = arith.constant 5 : i32
               %y = genx.asm \"{text}\", \"{constraints}\" (%x, %five, %p)
                 : (vector<8xi32>, i32, vector<8xi1>) -> vector<8xi32>
               memref.store %y, %out[] : memref<vector<8xi32>>
               return
             }}"
        )
    };
    source::compile(source.as_bytes(), if source.starts_with("define") { "input.ll" } else { "input.mlir" }, rng)
}
