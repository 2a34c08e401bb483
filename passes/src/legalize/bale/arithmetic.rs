//! The opcode for each arithmetic op, and what it lets its sources take in.

use genx_dialects::{Modifier, Operand};
use genx_visa::Opcode;

use super::{
    alu::Bale,
    selection::{absorbable, select},
    sources::{Immediates, Reading, low_words},
    ternary,
};
use crate::{
    idioms::{extension_input, inputs_of, without_bitcasts},
    prelude::*,
};

pub fn logic(kind: AluOp) -> Option<Opcode> {
    match kind {
        AluOp::And => Some(Opcode::And),
        AluOp::Or => Some(Opcode::Or),
        AluOp::Xor => Some(Opcode::Xor),
        _ => None,
    }
}

pub fn integer<'c>(
    genx::Alu { kind, mut inputs, .. }: genx::Alu<'c>,
    shape: Shape,
    device: &Device,
) -> Option<Bale<'c>> {
    use AluOp::*;
    if let (Add | Sub, &[x, y]) = (kind, &inputs[..])
        && let Some(bale) = ternary::select([x, y], kind == Sub, shape, device)
    {
        return Some(bale);
    }
    let is_qword = shape.element == Element::I64;
    let number = |signed| if is_qword { Reading::number(signed).unextended() } else { Reading::number(signed) };
    // Only the low bits of the result count, so a source may be extended either way and may wrap in a modifier.
    let wrapping = if is_qword {
        number(true)
    } else {
        Reading { modifiers: true, immediates: Immediates::Narrow, ..number(true) }
    };
    let count = Reading { immediates: Immediates::Narrow, ..number(false) };
    let factor = Reading { narrowest: if device.byte_alu { 1 } else { 2 }, ..wrapping };
    let exact = |signed| number(signed).unextended();
    // The hardware masks a count itself.
    if let (Shl | Lshr | Ashr | Rotl, Element::I32) = (kind, shape.element)
        && let Some([count, _]) = inputs_of(And, inputs[1]).filter(|[_, mask]| mask.splat_bits() == Some(31))
    {
        inputs[1] = count;
    }
    if kind == Add && is_qword && inputs[0].defined_by::<genx::Cast>().is_some() {
        inputs.swap(0, 1);
    }
    let (opcode, [first, second]) = match kind {
        // One source stays 64 bits wide, so that the sum is.
        Add if is_qword => (Opcode::Add, [wrapping, Reading { narrowest: 4, ..Reading::number(true) }]),
        Add | Sub => (Opcode::Add, [wrapping; 2]),
        Mul => (Opcode::Mul, [factor; 2]),
        Smulh | Umulh => (Opcode::Mulh, [exact(kind == Smulh); 2]),
        Sdiv | Udiv => (Opcode::Div, [exact(kind == Sdiv); 2]),
        Srem | Urem => (Opcode::Mod, [exact(kind == Srem); 2]),
        And | Or | Xor => (logic(kind)?, [number(false); 2]),
        Shl if is_qword => (Opcode::Shl, [Reading { narrowest: 4, ..Reading::number(true) }, count]),
        // Bytes are shifted as words, but before pvc words are not sure to be shifted as dwords.
        Shl if !device.byte_alu && inputs[1].splat_bits().is_some() => {
            (Opcode::Shl, [Reading { sext: true, ..number(false) }, count])
        }
        Shl => (Opcode::Shl, [if shape.element == Element::I16 { number(false) } else { exact(false) }, count]),
        Lshr => (Opcode::Shr, [number(false), count]),
        Ashr => (Opcode::Asr, [Reading { zext: false, ..number(true) }, count]),
        Rotl => (Opcode::Rol, [exact(false); 2]),
        Smin | Umin => (Opcode::Min, [number(kind == Smin); 2]),
        Smax | Umax => (Opcode::Max, [number(kind == Smax); 2]),
        SaddSat | SsubSat => (Opcode::Add, [exact(true); 2]),
        UaddSat | UsubSat => (Opcode::Add, [exact(false); 2]),
        Abs => (Opcode::Mov, [exact(true); 2]),
        Ctpop => (Opcode::Cbit, [exact(false); 2]),
        Ctlz => (Opcode::Lzd, [exact(false); 2]),
        Bitreverse => (Opcode::Bfrev, [exact(false); 2]),
        _ => return None,
    };
    // The finalizer would move bytes out of the second source.
    let is_bytes = |input: Value| extension_input(input).is_some_and(|it| it.shape().element == Element::I8);
    if matches!(kind, Add | And | Or | Xor | Smin | Smax | Umin | Umax)
        && !is_qword
        && is_bytes(inputs[1])
        && !device.byte_alu
    {
        inputs.swap(0, 1);
    }
    let sources = match kind {
        Abs => vec![first.modified(inputs[0], Some(Modifier::Abs))],
        Sub if let Some(bits) = inputs[1].splat_bits() => {
            vec![first.source(inputs[0]), second.immediate(&Literal::splat(shape, bits.wrapping_neg()))?]
        }
        Mul if let Some(sources) = with_word_factor([inputs[0], inputs[1]], first) => sources,
        Sub | SsubSat | UsubSat => vec![first.source(inputs[0]), second.negated(inputs[1])],
        _ => [first, second].into_iter().zip(inputs).map(|(reading, input)| reading.source(input)).collect(),
    };
    let bale = Bale::new(opcode, shape.element.visa_type(first.signed), shape.lanes, sources);
    Some(Bale { saturate: matches!(kind, SaddSat | UaddSat | SsubSat | UsubSat), ..bale })
}

/// A product of dwords takes two instructions for each register, and one with a word takes one.
fn with_word_factor<'c>([x, y]: [Value<'c>; 2], reading: Reading) -> Option<Vec<Operand<'c>>> {
    let is_dword = |value: Value<'c>| reading.source(value).value == Some(without_bitcasts(value));
    (x.shape().element == Element::I32 && is_dword(x) && is_dword(y)).then_some(())?;
    [[x, y], [y, x]].into_iter().find_map(|[other, small]| Some(vec![reading.source(other), low_words(small)?]))
}

pub fn float<'c>(genx::Alu { kind, inputs, .. }: genx::Alu<'c>, shape: Shape, device: &Device) -> Option<Bale<'c>> {
    use AluOp::*;
    let opcode = match kind {
        Fsat if let Some(bale) = saturated_float(inputs[0], device) => return Some(bale),
        Fneg | Fabs | Fsat => Opcode::Mov,
        Fadd | Fsub => Opcode::Add,
        Fmul => Opcode::Mul,
        Fma => Opcode::Mad,
        Fdiv => Opcode::Divm,
        Sqrt => Opcode::Sqrtm,
        Fmin => Opcode::Min,
        Fmax => Opcode::Max,
        Floor => Opcode::Rndd,
        Ceil => Opcode::Rndu,
        Ftrunc => Opcode::Rndz,
        Roundeven => Opcode::Rnde,
        NativeInv => Opcode::Inv,
        NativeSqrt => Opcode::Sqrt,
        NativeRsqrt => Opcode::Rsqrt,
        NativeExp2 => Opcode::Exp,
        NativeLog2 => Opcode::Log,
        NativeSin => Opcode::Sin,
        NativeCos => Opcode::Cos,
        _ => return None,
    };
    let reading = if kind == Fma { Reading { immediates: Immediates::None, ..Reading::FLOAT } } else { Reading::FLOAT };
    let sources = match (kind, inputs.last()?.splat_bits()) {
        (Fneg, _) => vec![reading.negated(inputs[0])],
        (Fabs, _) => vec![reading.modified(inputs[0], Some(Modifier::Abs))],
        (Fsub, Some(bits)) => {
            vec![
                reading.source(inputs[0]),
                Operand::immediate(shape.element.visa_type(true), bits ^ shape.element.sign_bit()),
            ]
        }
        (Fsub, None) => vec![reading.source(inputs[0]), reading.negated(inputs[1])],
        _ => inputs.into_iter().map(|input| reading.source(input)).collect(),
    };
    Some(Bale { saturate: kind == Fsat, ..Bale::new(opcode, shape.element.visa_type(true), shape.lanes, sources) })
}

fn saturated_float<'c>(input: Value<'c>, device: &Device) -> Option<Bale<'c>> {
    let bale = select(absorbable(input)?, device)?;
    matches!(bale.opcode, Opcode::Add | Opcode::Mul | Opcode::Mad).then_some(Bale { saturate: true, ..bale })
}
