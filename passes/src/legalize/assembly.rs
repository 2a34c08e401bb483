//! Writes the constants that inline assembly takes as immediates into its text, now that they are all folded.

use genx_dialects::assembly::{Constraint, Constraints, substitute};

use crate::prelude::*;

pub const PASS: Pass = Pass {
    name: "genx-write-immediates",
    summary: "Write the constants that inline assembly takes as immediates into its text",
    options: &[],
    run: |context| pass::walk(context, PATTERNS),
};

lowerings! {
    static PATTERNS() = {
        "write-immediates": genx::Asm => write_immediates,
    }
}

fn write_immediates<'c>(op: Op<'c>, asm: genx::Asm<'c>, b: &Builder<'c>) -> Result<'c> {
    b.rebuild(op, with_immediates(asm).map_err(|refusal| op.error(refusal.about("inline assembly")))?);
    Ok(())
}

fn with_immediates(asm: genx::Asm<'_>) -> Checked<genx::Asm<'_>> {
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
    Ok(genx::Asm { text: substitute(&asm.text, &operands)?, constraints: constraints.to_string(), inputs })
}

fn immediate(value: Value) -> Option<String> {
    let (bits, element) = match (value.splat_bits()?, value.shape().element) {
        (_, Element::BF16) => return None,
        // The hardware has no immediates of one byte.
        (bits, Element::I8) => (u64::from(bits as i8 as u16), Element::I16),
        other => other,
    };
    Some(format!("{bits:#x}:{}", element.visa_type(true)))
}
