//! Runs many lane-by-lane formulas in one kernel.

use std::fmt::Write;

use genx_driver::{Element, Shape};

use crate::harness::*;

/// The bits of `%x`, `%y` and `%z` in one lane.
pub type Inputs = [u64; 3];

/// The lanes that one thread works on, unless a test needs another number.
pub const LANES: u32 = 16;

/// `genx` ops that make `%r` from `%x`, `%y` and `%z`. `!in`, `!out` and `!mask` are the types of the inputs, of the
/// result and of a predicate.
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
    let formulas: Vec<_> = checks.iter().map(|check| &check.formula).collect();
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
pub fn evaluate(device: &'static Device, shape: Shape, formulas: &[&Formula], inputs: &[Inputs]) -> Vec<Vec<u64>> {
    let count = inputs.len().next_multiple_of(shape.lanes as usize);
    let column = |index: usize| {
        let lanes = inputs.iter().cycle().take(count).map(|input| input[index].to_le_bytes());
        buffer(&lanes.flat_map(|bytes| bytes.into_iter().take(shape.element.bytes() as usize)).collect::<Vec<_>>())
    };
    let kernel = compile(&source(shape, formulas, count), device).groups([count as u32 / shape.lanes, 1, 1]);
    let results = kernel.run(&[column(0), column(1), column(2), zeros::<u64>(count * formulas.len())]).get::<u8>(3);
    let lane = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let unpack = |(bytes, formula): (&[u8], &&Formula)| {
        bytes.chunks(formula.result.bytes() as usize).take(inputs.len()).map(lane).collect()
    };
    results.chunks(8 * count).zip(formulas).map(unpack).collect()
}

/// Each formula is a function, whose results go to a section of `count` qwords.
fn source(input: Shape, formulas: &[&Formula], count: usize) -> String {
    let pointer = "i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}";
    let mut functions = String::new();
    let mut kernel = format!(
        "func.func @run(%xs: {pointer}, %ys: {pointer}, %zs: {pointer}, %rs: {pointer}) attributes {{genx.kernel}} {{
           %group = genx.launch group_id x\n"
    );
    for name in ["x", "y", "z"] {
        let access = address(&mut kernel, name, &format!("{name}s"), input, 0);
        writeln!(kernel, "%{name} = genx.load {access} : (i64) -> {input}").unwrap();
    }
    for (index, formula) in formulas.iter().enumerate() {
        let output = input.with_element(formula.result);
        let function = format!(
            "func.func private @f{index}(%x: !in, %y: !in, %z: !in) -> !out {{\n{}\nreturn %r : !out\n}}\n",
            formula.text
        );
        let types = [("!in", input), ("!out", output), ("!mask", input.mask())];
        functions += &types.iter().fold(function, |text, (name, shape)| text.replace(name, &shape.to_string()));
        let access = address(&mut kernel, &format!("r{index}"), "rs", output, 8 * count * index);
        writeln!(kernel, "%r{index} = call @f{index}(%x, %y, %z) : ({input}, {input}, {input}) -> {output}").unwrap();
        writeln!(kernel, "genx.store {access}, %r{index} : (i64, {output}) -> ()").unwrap();
    }
    format!("{functions}{kernel}return\n}}")
}

/// Adds the ops that find this thread's lanes in the array at `start` in `buffer`, and returns the access to them.
fn address(kernel: &mut String, name: &str, buffer: &str, shape: Shape, start: usize) -> String {
    let bytes = shape.bytes();
    writeln!(
        kernel,
        "%{name}.size = genx.constant {bytes} : i32
         %{name}.start = genx.constant {start} : i32
         %{name}.within = genx.mul %group, %{name}.size : i32
         %{name}.offset = genx.add %{name}.within, %{name}.start : i32
         %{name}.wide = genx.zext %{name}.offset : i32 to i64
         %{name}.at = genx.add %{buffer}, %{name}.wide : i64"
    )
    .unwrap();
    format!("<global, align {}> %{name}.at", 1 << bytes.trailing_zeros().min(4))
}
