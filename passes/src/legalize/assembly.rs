//! Writes the constants that inline assembly takes as immediates into its text, now that they are all folded.

use genx_dialects::{
    Element, ElementType, Function,
    assembly::{Constraint, Constraints, substitute},
    genx,
    ir::{Builder, Op, Result, Spec, Value},
};

pub fn write_immediates<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let mut all = function.ops().into_iter().filter_map(|op| Some((op, op.get()?)));
    all.try_for_each(|(op, asm)| {
        rewrite(op, asm, b).map_err(|fault| op.error(format_args!("inline assembly: {fault}")))
    })
}

fn rewrite<'c>(op: Op<'c>, asm: genx::Asm<'c>, b: &Builder<'c>) -> std::result::Result<(), String> {
    let mut constraints = Constraints::parse(&asm.constraints)?;
    let outputs = constraints.outputs.len();
    let (mut operands, mut inputs): (Vec<_>, _) =
        ((0..outputs).map(|number| format!("${{{number}}}")).collect(), vec![]);
    for (constraint, input) in std::mem::take(&mut constraints.inputs).into_iter().zip(asm.inputs) {
        let text = match constraint {
            Constraint::Immediate => immediate(input),
            Constraint::Number => {
                let unfit = || format!("the constraint `n` of ${} needs a constant", operands.len());
                Some(input.shape().element.signed(input.splat_bits().ok_or_else(unfit)?).to_string())
            }
            _ => None,
        };
        operands.push(text.unwrap_or_else(|| {
            constraints.inputs.push(constraint);
            inputs.push(input);
            format!("${{{}}}", outputs + inputs.len() - 1)
        }));
    }
    let asm = genx::Asm { text: substitute(&asm.text, &operands)?, constraints: constraints.to_string(), inputs };
    let types: Vec<_> = op.results().into_iter().map(Value::ty).collect();
    let results = b.before(op).create(asm.state(b.ir()), &types).results();
    op.results().into_iter().zip(results).for_each(|(old, new)| b.replace_uses(old, new));
    b.erase(op);
    Ok(())
}

fn immediate(value: Value) -> Option<String> {
    let (bits, element) = match (value.splat_bits()?, value.shape().element) {
        (_, Element::BF16) => return None,
        // The hardware has no immediates of one byte.
        (bits, Element::I8) => (u64::from(bits as i8 as u16), Element::I16),
        other => other,
    };
    Some(format!("{bits:#x}:{}", ElementType::of(element, true)))
}
