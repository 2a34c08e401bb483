//! Runs many lane-by-lane formulas in one kernel.

use genx_driver::{Element, Shape};

use crate::harness::*;

/// The bits of `%x`, `%y` and `%z` in one lane.
pub type Inputs = [u64; 3];

/// The lanes that one thread works on, unless a test needs another number.
pub const LANES: u32 = 16;

/// `genx` ops that make `%r` from `%x`, `%y` and `%z`. `!in`, `!out` and `!mask` are the types of the inputs, of the
/// result and of a predicate.
#[derive(Clone)]
pub struct Formula {
    pub text: String,
    pub result: Element,
}

impl Formula {
    pub fn new(result: Element, text: impl Into<String>) -> Self {
        Self { text: text.into(), result }
    }

    /// The op `name` on the first `arity` inputs.
    pub fn op(element: Element, name: &str, arity: usize, flags: &str) -> Self {
        Self::new(element, format!("%r = genx.{name} {} {flags} : !in", ["%x", "%y", "%z"][..arity].join(", ")))
    }

    /// `expected` gives the bits of a lane, with any above them, or `None` if they are unspecified.
    pub fn expect(self, expected: impl Fn(Inputs) -> Option<u64> + 'static) -> Check {
        Check { formula: self, expected: Box::new(expected) }
    }
}

pub struct Check {
    formula: Formula,
    expected: Box<dyn Fn(Inputs) -> Option<u64>>,
}

/// Asserts that all results have the expected bits, or are NaN where that is expected.
pub fn check(device: &'static Device, shape: Shape, checks: &[Check], inputs: &[Inputs]) {
    let formulas: Vec<_> = checks.iter().map(|check| check.formula.clone()).collect();
    for (Check { formula, expected }, results) in checks.iter().zip(evaluate(device, shape, &formulas, inputs)) {
        let is_nan = |bits| formula.result.is_float() && formula.result.float_value(bits).is_nan();
        for (&input, result) in inputs.iter().zip(results) {
            let Some(expected) = expected(input).map(|bits| bits & formula.result.all_ones()) else { continue };
            assert!(
                result == expected || (is_nan(result) && is_nan(expected)),
                "on {}, `{}` from {shape} to {} gives {result:#x} for {input:x?}, not {expected:#x}",
                device.name,
                formula.text,
                formula.result
            );
        }
    }
}

/// For each formula, its result for each input.
pub fn evaluate(device: &'static Device, shape: Shape, formulas: &[Formula], inputs: &[Inputs]) -> Vec<Vec<u64>> {
    let lanes = shape.lanes as usize;
    let threads = inputs.len().div_ceil(lanes);
    let column = |index: usize| {
        let lanes = inputs.iter().cycle().take(threads * lanes).map(|input| input[index]);
        buffer(&bytes_of(lanes, shape.element.bytes() as usize))
    };
    let kernel = compile(&source(shape, formulas), device).groups([threads as u32, 1, 1]);
    let results = kernel.run(&[column(0), column(1), column(2), zeros::<u64>(threads * lanes * formulas.len())]);
    let results = results.get::<u8>(3);
    let unpack = |(index, formula): (usize, &Formula)| {
        let slots = results.chunks(8 * lanes).skip(index).step_by(formulas.len());
        let lanes = slots.flat_map(|slot| slot.chunks(formula.result.bytes() as usize).take(lanes));
        lanes.map(lane_of).collect()
    };
    formulas.iter().enumerate().map(unpack).collect()
}

/// Each formula is a function. A thread stores its results one after another, in slots of a qword per lane.
fn source(input: Shape, formulas: &[Formula]) -> String {
    let (slot, alignment) = (8 * input.lanes as usize, 1 << input.bytes().trailing_zeros().min(3));
    let pointer = "i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}";
    let mut functions = String::new();
    let mut kernel = format!(
        "func.func @run(%xs: {pointer}, %ys: {pointer}, %zs: {pointer}, %rs: {pointer}) attributes {{genx.kernel}} {{
           %group = genx.launch group_id x
           %thread = genx.zext %group : i32 to i64
           %input_size = genx.constant {} : i64
           %input_offset = genx.mul %thread, %input_size : i64
           %slots_size = genx.constant {} : i64
           %slots_offset = genx.mul %thread, %slots_size : i64
           %slots = genx.add %rs, %slots_offset : i64\n",
        input.bytes(),
        slot * formulas.len()
    );
    for name in ["x", "y", "z"] {
        kernel += &format!(
            "%{name}.at = genx.add %{name}s, %input_offset : i64
             %{name} = genx.load <global, align {alignment}> %{name}.at : (i64) -> {input}\n"
        );
    }
    for (index, Formula { text, result }) in formulas.iter().enumerate() {
        let output = input.with_element(*result);
        let function = format!(
            "func.func private @f{index}(%x: !in, %y: !in, %z: !in) -> !out {{\n{text}\nreturn %r : !out\n}}\n"
        );
        let types = [("!in", input), ("!out", output), ("!mask", input.mask())];
        functions += &types.iter().fold(function, |text, (name, shape)| text.replace(name, &shape.to_string()));
        kernel += &format!(
            "%r{index} = call @f{index}(%x, %y, %z) : ({input}, {input}, {input}) -> {output}
             %offset{index} = genx.constant {} : i64
             %slot{index} = genx.add %slots, %offset{index} : i64
             genx.store <global, align 8> %slot{index}, %r{index} : (i64, {output}) -> ()\n",
            slot * index
        );
    }
    format!("{functions}{kernel}return\n}}")
}
