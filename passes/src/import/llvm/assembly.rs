//! Calls of inline assembly.

use genx_dialects::{
    assembly::{Constraint, Constraints},
    ir::Spec,
};

use crate::import::core::prelude::*;

pub const ROWS: &[Row] = &[("llvm.inline_asm", Many(assembly))];

/// C has no vectors of `i1`, so a predicate may come and go as the lowest bits of integers.
fn assembly<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let [text, written] = ["asm_string", "constraints"].map(|name| s.op.attribute::<String>(name).unwrap_or_default());
    let (b, constraints, declared) = (s.b, s.check(Constraints::parse(&written))?, s.result_parts()?);
    let given = (0..s.op.operand_count()).map(|index| s.operand(index)).collect::<Result<Vec<_>>>()?;

    let mut resolved = constraints.resolved();
    let mut passed = |shape: Shape| match resolved.next() {
        Some(Constraint::Predicate) if shape.element.is_integer() => shape.with_element(Element::I1),
        _ => shape,
    };
    let outputs: Vec<_> = declared.iter().map(|part| passed(part.shape)).collect();
    let shapes: Vec<_> = given.iter().map(|input| passed(input.shape())).collect();
    s.check(constraints.check(&text, &outputs, &shapes))?;

    let inputs = given.into_iter().zip(shapes).map(|(input, shape)| b.resize(CastOp::Zext, input, shape.element));
    let asm = genx::Asm { text, constraints: constraints.to_string(), inputs: inputs.collect() };
    let types: Vec<_> = outputs.into_iter().map(|shape| b.ir().ty(shape)).collect();
    let results = b.create(asm.state(b.ir()), &types).results().into_iter().zip(declared);
    Ok(results.map(|(result, part)| part.wrap(b, b.resize(CastOp::Zext, result, part.shape.element))).collect())
}
