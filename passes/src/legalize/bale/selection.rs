//! The vISA opcode for each op, and what it lets its sources and destination take in.

use genx_dialects::{
    AluOp, CastOp, Element, ElementType, FloatRelation, Form, IntRelation, Literal, Modifier, Operand, Region, Shape,
    View, Whole, genx,
    ir::{Op, Value},
};
use genx_visa::{Device, Opcode, Relation};

use super::{
    alu::Bale,
    sources::{Immediates, Reading, bits_of},
    ternary,
    views::{flags, guard, look_through},
};
use crate::{
    analysis::bounds::word_extension,
    bales::region_of,
    legalize::predicates::is_native_bitcast,
    patterns::{negation_of, without_bitcasts},
    planning::{
        constants::{packed, packed_floats},
        pieces::PREDICATE_PART,
    },
};

/// The bale that makes the result of `op` as a new value.
pub fn select<'c>(op: Op<'c>, device: &Device) -> Option<Bale<'c>> {
    let result = op.optional_result()?;
    let shape = result.ty().shape()?;
    match op.view() {
        View::Icmp(_) | View::Fcmp(_) => compare(op, ElementType::Bool),
        View::Freeze(genx::Freeze { input }) => Some(copy(input)),
        view if shape.is_mask() => on_predicates(view, result),
        View::Constant(genx::Constant { value }) => constant(result, &value),
        View::Read(_) => copy_of_view(result),
        View::Alu(alu) if shape.element.is_float() => float(alu, shape, device),
        View::Alu(alu) => integer(alu, shape, device),
        View::Cast(cast) => self::cast(cast, result, device),
        View::Select(select) => Some(choose(select, shape)),
        View::Bitcast(genx::Bitcast { input })
            if input.shape().is_mask() && is_native_bitcast(input.shape(), shape) =>
        {
            Some(Bale::new(Opcode::Mov, ElementType::Ud, 1, vec![flags(input)]))
        }
        view => super::special::select(view, shape),
    }
}

/// The op that defines `value`, if it can move into its only user.
pub fn absorbable(value: Value<'_>) -> Option<Op<'_>> {
    value
        .definition()
        .filter(|op| op.is_pure() && value.sole_use().is_some_and(|usage| usage.user.block() == op.block()))
}

/// A move of the bits of `value`.
pub fn copy(value: Value<'_>) -> Bale<'_> {
    let shape = value.shape();
    if shape.is_mask() {
        return Bale::new(Opcode::Or, ElementType::Bool, shape.lanes, vec![flags(value); 2]);
    }
    Bale::new(Opcode::Mov, ElementType::of(shape.element.as_integer(), false), shape.lanes, vec![bits_of(value)])
}

/// The move that does a read or a truncation.
pub fn copy_of_view(value: Value<'_>) -> Option<Bale<'_>> {
    let bale = copy(value);
    Some(Bale { sources: vec![look_through(bale.sources[0], bale.lanes)?.0], ..bale })
}

fn constant<'c>(result: Value<'c>, literal: &Literal) -> Option<Bale<'c>> {
    if literal.as_splat().is_some() {
        return Some(copy(result));
    }
    let (ty, bits) = packed(literal).or_else(|| packed_floats(literal))?;
    let shape = literal.shape();
    Some(Bale::new(Opcode::Mov, ElementType::of(shape.element, true), shape.lanes, vec![Operand::immediate(ty, bits)]))
}

fn on_predicates<'c>(view: View<'c>, result: Value<'c>) -> Option<Bale<'c>> {
    let lanes = result.shape().lanes;
    let (opcode, sources) = match view {
        View::Alu(_) if let Some(input) = negation_of(result) => (Opcode::Not, vec![flags(input)]),
        View::Alu(genx::Alu { kind, inputs, .. }) => (logic(kind)?, inputs.into_iter().map(flags).collect()),
        View::Read(_) => return Some(copy(result)).filter(|bale| bale.sources[0].value != Some(result)),
        View::Constant(genx::Constant { value }) if lanes <= PREDICATE_PART => {
            let ty = if lanes <= 16 { ElementType::Uw } else { ElementType::Ud };
            (Opcode::Setp, vec![Operand::immediate(ty, (0..).zip(value.lanes()).map(|(lane, bit)| bit << lane).sum())])
        }
        View::Bitcast(genx::Bitcast { input }) if is_native_bitcast(input.shape(), result.shape()) => (
            Opcode::Setp,
            vec![Operand::direct(without_bitcasts(input), ElementType::Ud, Region::strided(0, lanes, 0))],
        ),
        _ => return None,
    };
    Some(Bale::new(opcode, ElementType::Bool, lanes, sources))
}

fn logic(kind: AluOp) -> Option<Opcode> {
    match kind {
        AluOp::And => Some(Opcode::And),
        AluOp::Or => Some(Opcode::Or),
        AluOp::Xor => Some(Opcode::Xor),
        _ => None,
    }
}

fn integer<'c>(genx::Alu { kind, mut inputs, .. }: genx::Alu<'c>, shape: Shape, device: &Device) -> Option<Bale<'c>> {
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
    let factor = Reading { narrowest: if device.multi_address_bytes { 1 } else { 2 }, ..wrapping };
    let exact = |signed| number(signed).unextended();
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
        // Bytes are shifted as words, but words are not sure to be shifted as dwords.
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
    let sources = match kind {
        Abs => vec![first.modified(inputs[0], Modifier::Abs)],
        Sub if let Some(bits) = inputs[1].splat_bits() => {
            vec![first.source(inputs[0]), second.immediate(&Literal::splat(shape, bits.wrapping_neg()))?]
        }
        Mul if let Some(sources) = with_word_factor([inputs[0], inputs[1]], first) => sources,
        Sub | SsubSat | UsubSat => vec![first.source(inputs[0]), second.negated(inputs[1])],
        _ => [first, second].into_iter().zip(inputs).map(|(reading, input)| reading.source(input)).collect(),
    };
    let bale = Bale::new(opcode, ElementType::of(shape.element, first.signed), shape.lanes, sources);
    Some(Bale { saturate: matches!(kind, SaddSat | UaddSat | SsubSat | UsubSat), ..bale })
}

/// A product of dwords takes two instructions for each register, and one with a word takes one.
fn with_word_factor<'c>([x, y]: [Value<'c>; 2], reading: Reading) -> Option<Vec<Operand<'c>>> {
    let (shape, is_dword) =
        (x.shape(), |value: Value<'c>| reading.source(value).value == Some(without_bitcasts(value)));
    let low_words = |value| {
        let ty = ElementType::of(Element::I16, word_extension(value)? == CastOp::Sext);
        Some(Operand::direct(without_bitcasts(value), ty, Region::strided(0, shape.lanes, 2)))
    };
    (shape.element == Element::I32 && shape.lanes > 1 && is_dword(x) && is_dword(y)).then_some(())?;
    [[x, y], [y, x]].into_iter().find_map(|[other, small]| Some(vec![reading.source(other), low_words(small)?]))
}

fn float<'c>(genx::Alu { kind, inputs, .. }: genx::Alu<'c>, shape: Shape, device: &Device) -> Option<Bale<'c>> {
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
        (Fabs, _) => vec![reading.modified(inputs[0], Modifier::Abs)],
        (Fsub, Some(bits)) => {
            vec![
                reading.source(inputs[0]),
                Operand::immediate(ElementType::of(shape.element, true), bits ^ shape.element.sign_bit()),
            ]
        }
        (Fsub, None) => vec![reading.source(inputs[0]), reading.negated(inputs[1])],
        _ => inputs.into_iter().map(|input| reading.source(input)).collect(),
    };
    Some(Bale {
        saturate: kind == Fsat,
        ..Bale::new(opcode, ElementType::of(shape.element, true), shape.lanes, sources)
    })
}

fn saturated_float<'c>(input: Value<'c>, device: &Device) -> Option<Bale<'c>> {
    let bale = select(absorbable(input)?, device)?;
    matches!(bale.opcode, Opcode::Add | Opcode::Mul | Opcode::Mad).then_some(Bale { saturate: true, ..bale })
}

fn cast<'c>(genx::Cast { kind, input }: genx::Cast<'c>, result: Value<'c>, device: &Device) -> Option<Bale<'c>> {
    use CastOp::*;
    let (from, shape) = (input.shape().element, result.shape());
    let (from_signed, to_signed) =
        (matches!(kind, Sext | ClampSs | ClampSu | Sitofp), matches!(kind, Sext | ClampSs | ClampUs | Fptosi));
    let ty = ElementType::of(shape.element, to_signed);
    let saturate = matches!(kind, ClampSs | ClampSu | ClampUs | ClampUu | Fptosi | Fptoui);
    if matches!(kind, Trunc | ClampSs | ClampSu)
        && from.bytes() <= 4
        && let Some(inner) = absorbable(input).and_then(|op| select(op, device))
        && if saturate { is_exact_sum(&inner) } else { may_truncate(&inner) }
    {
        let ty = if saturate { ty } else { ElementType::of(shape.element, inner.ty().is_signed()) };
        return Some(Bale { saturate, destination: Operand::bare(Form::Whole(Whole { ty })), ..inner });
    }
    let reading = match (kind, shape.element) {
        _ if from == Element::I1 => return None,
        (Trunc, _) => return copy_of_view(result),
        _ if [from, shape.element].contains(&Element::BF16) => Reading::PLAIN,
        _ if from.is_float() => Reading::FLOAT,
        // A byte does not convert to every type in one move.
        (_, Element::F16 | Element::F64 | Element::I64) => Reading::number(from_signed).unextended(),
        _ => Reading::number(from_signed),
    };
    let source = Reading { immediates: Immediates::None, ..reading }.source(input);
    Some(Bale { saturate, ..Bale::new(Opcode::Mov, ty, shape.lanes, vec![source]) })
}

/// Whether a narrower destination keeps the low bits of the result.
fn may_truncate(bale: &Bale) -> bool {
    use Opcode::*;
    !bale.saturate && matches!(bale.opcode, Add | Mul | And | Or | Xor | Shl | Shr | Asr | Min | Max | Sel)
}

/// Whether the bale adds numbers so small that its signed result cannot wrap.
fn is_exact_sum(bale: &Bale) -> bool {
    let is_small = |source: &Operand| match source.form {
        Form::Immediate(immediate) => immediate.ty.bytes() < bale.ty().bytes(),
        form => region_of(form, 1).is_some_and(|direct| direct.ty.bytes() < bale.ty().bytes()),
    };
    bale.opcode == Opcode::Add && !bale.saturate && bale.sources.iter().all(is_small)
}

fn choose<'c>(genx::Select { condition, on_true, on_false }: genx::Select<'c>, shape: Shape) -> Bale<'c> {
    let makes_mask = (on_true.splat_bits(), on_false.splat_bits()) == (Some(shape.element.all_ones()), Some(0));
    let compares_alike = |op: &Op| op.get::<genx::Icmp>().is_some_and(|compare| compare.lhs.shape() == shape);
    let as_compare = absorbable(condition).filter(|op| makes_mask && shape.element.bytes() <= 4 && compares_alike(op));
    if let Some(bale) = as_compare.and_then(|op| compare(op, ElementType::of(shape.element, true))) {
        return bale;
    }
    // Integers pass every bit unchanged, but not every device with doubles can select qwords.
    let (element, sources) = match shape.element {
        Element::F64 => (Element::F64, [on_true, on_false].map(|value| Reading::PLAIN.source(value))),
        element => (element.as_integer(), [on_true, on_false].map(bits_of)),
    };
    Bale {
        guard: Some(guard(condition)),
        ..Bale::new(Opcode::Sel, ElementType::of(element, false), shape.lanes, sources.into())
    }
}

fn compare(op: Op<'_>, ty: ElementType) -> Option<Bale<'_>> {
    let shape = op.operand(0).shape();
    let (relation, reading) = match op.view() {
        View::Icmp(genx::Icmp { relation, .. }) => {
            use IntRelation::*;
            let number = Reading::number(relation.is_signed() || matches!(relation, Eq | Ne));
            let relation = match relation {
                Eq => Relation::Eq,
                Ne => Relation::Ne,
                Slt | Ult => Relation::Lt,
                Sle | Ule => Relation::Le,
                Sgt | Ugt => Relation::Gt,
                Sge | Uge => Relation::Ge,
            };
            // The finalizer sizes a general destination by the sources.
            (
                relation,
                if shape.element == Element::I64 || ty != ElementType::Bool { number.unextended() } else { number },
            )
        }
        View::Fcmp(genx::Fcmp { relation, .. }) => {
            use FloatRelation::*;
            let native = [
                (Oeq, Relation::Eq),
                (Une, Relation::Ne),
                (Olt, Relation::Lt),
                (Ole, Relation::Le),
                (Ogt, Relation::Gt),
                (Oge, Relation::Ge),
            ];
            (native.into_iter().find(|pair| pair.0 == relation)?.1, Reading::FLOAT)
        }
        _ => return None,
    };
    let sources = op.operands().into_iter().map(|input| reading.source(input)).collect();
    (!shape.is_mask()).then(|| Bale::new(Opcode::Cmp(relation), ty, shape.lanes, sources))
}
