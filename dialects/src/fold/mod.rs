//! Folding: an op's result as a constant or as a value that exists already.

mod evaluate;
mod freeze;

use crate::{
    AluOp, CastOp, Function, Literal, Region, Shape, View, VoteOp, genx,
    ir::{Op, Value},
};

pub enum Folded<'c> {
    Value(Value<'c>),
    Literal(Literal),
}

/// Folding a chain of writes into a wider constant would store a copy of it per write.
const WIDEST_PATCHED_CONSTANT: u32 = 256;

pub fn fold(op: Op) -> Option<Folded> {
    let (view, result) = (op.view(), op.result());
    if may_round(&view, result.shape()) && !Function::rounds_to_nearest(op) {
        return None;
    }
    let folded = constant(&view, result.shape(), &Value::literal)
        .map(Folded::Literal)
        .or_else(|| identity(view, result.shape()));
    // In unreachable code an op can be its own input.
    folded.filter(|folded| !matches!(folded, Folded::Value(value) if *value == result))
}

/// The result of `op`, if the values that `known` has a literal for decide it.
pub fn evaluate<'c>(op: Op<'c>, known: &dyn Fn(Value<'c>) -> Option<Literal>) -> Option<Literal> {
    let (view, shape) = (op.view(), op.optional_result()?.ty().shape()?);
    if may_round(&view, shape) && !Function::rounds_to_nearest(op) { None } else { constant(&view, shape, known) }
}

fn may_round(view: &View, shape: Shape) -> bool {
    shape.element.is_float() && matches!(view, View::Alu(_) | View::Cast(_))
}

fn constant<'c>(view: &View<'c>, shape: Shape, known: &dyn Fn(Value<'c>) -> Option<Literal>) -> Option<Literal> {
    let lanewise = |inputs: &[Value<'c>], evaluate: &dyn Fn(&[u64]) -> Option<u64>| {
        lanewise(shape, &inputs.iter().map(|&input| known(input)).collect::<Option<Vec<_>>>()?, evaluate)
    };
    match *view {
        View::Alu(genx::Alu { kind, ref inputs, .. }) => {
            lanewise(inputs, &|lanes| evaluate::alu(kind, shape.element, lanes))
        }
        View::Cast(genx::Cast { kind, input }) => {
            lanewise(&[input], &|lanes| evaluate::cast(kind, input.shape().element, shape.element, lanes[0]))
        }
        View::Icmp(genx::Icmp { relation, lhs, rhs }) => {
            lanewise(&[lhs, rhs], &|lanes| Some(evaluate::icmp(relation, lhs.shape().element, lanes).into()))
        }
        View::Select(genx::Select { condition, on_true, on_false }) => {
            lanewise(&[condition, on_false, on_true], &|lanes| Some(lanes[1 + lanes[0] as usize]))
        }
        View::Vote(genx::Vote { kind, input }) => {
            Some(Literal::splat(shape, known(input)?.as_splat().unwrap_or((kind == VoteOp::Any).into())))
        }
        View::Bitcast(genx::Bitcast { input }) => Some(known(input)?.bitcast(shape)),
        View::Read(genx::Read { source, region, index }) => {
            let source = known(source).filter(|source| index.is_none() || source.as_splat().is_some())?;
            Some(Literal::from_fn(shape, |lane| source.lane(region.element(lane))))
        }
        View::Write(genx::Write { base, part, region, index: None, mask: None }) => {
            let part = known(part).filter(|_| shape.lanes <= WIDEST_PATCHED_CONSTANT)?;
            let mut lanes: Vec<_> = known(base)?.lanes().collect();
            for (element, bits) in region.elements(part.shape().lanes).zip(part.lanes()) {
                lanes[element as usize] = bits;
            }
            Some(Literal::from_fn(shape, |lane| lanes[lane as usize]))
        }
        _ => None,
    }
}

fn lanewise(shape: Shape, inputs: &[Literal], evaluate: impl Fn(&[u64]) -> Option<u64>) -> Option<Literal> {
    let lane = |lane| evaluate(&inputs.iter().map(|input| input.lane(lane)).collect::<Vec<_>>());
    if inputs.iter().all(|input| input.as_splat().is_some()) {
        return Some(Literal::splat(shape, lane(0)?));
    }
    let lanes = (0..shape.lanes).map(lane).collect::<Option<Vec<_>>>()?;
    Some(Literal::from_fn(shape, |lane| lanes[lane as usize]))
}

fn identity(view: View, shape: Shape) -> Option<Folded> {
    let value = match view {
        View::Alu(genx::Alu { kind, inputs, .. }) => return alu_identity(kind, &inputs, shape),
        View::Freeze(genx::Freeze { input }) => return freeze::fold(input),
        View::Cast(genx::Cast { kind: CastOp::Trunc, input }) => {
            let extension = input.defined_by::<genx::Cast>()?;
            matches!(extension.kind, CastOp::Zext | CastOp::Sext).then_some(extension.input)?
        }
        View::Cast(genx::Cast { kind: CastOp::ClampSs | CastOp::ClampUu, input })
        | View::Vote(genx::Vote { input, .. }) => input,
        View::Bitcast(genx::Bitcast { input }) if input.shape() == shape => input,
        View::Bitcast(genx::Bitcast { input }) => input.defined_by::<genx::Bitcast>()?.input,
        View::Select(genx::Select { condition, on_true, on_false }) => match condition.splat_bits() {
            Some(0) => on_false,
            Some(_) => on_true,
            None if on_true.is_undef() => on_false,
            None => (on_true == on_false || on_false.is_undef()).then_some(on_true)?,
        },
        View::Read(genx::Read { source, region, index }) => {
            is_all_in_order(region, index, shape, source.shape()).then_some(source)?
        }
        View::Write(write) => write_identity(write, shape)?,
        _ => return None,
    };
    (value.shape() == shape).then_some(Folded::Value(value))
}

fn alu_identity<'c>(kind: AluOp, inputs: &[Value<'c>], shape: Shape) -> Option<Folded<'c>> {
    use AluOp::*;
    let &[x, y] = inputs else {
        let inner = inputs[0].defined_by::<genx::Alu>().filter(|inner| inner.kind == kind)?;
        return match kind {
            Fneg | Bitreverse => Some(Folded::Value(inner.inputs[0])),
            Fabs | Abs | Fsat | Floor | Ceil | Ftrunc | Roundeven => Some(Folded::Value(inputs[0])),
            _ => None,
        };
    };
    let zero = || Folded::Literal(Literal::splat(shape, 0));
    let all_ones = shape.element.all_ones();
    match (kind, y.splat_bits()) {
        (Sub | Xor, _) if x == y => Some(zero()),
        (And | Or | Smin | Smax | Umin | Umax, _) if x == y => Some(Folded::Value(x)),
        (Add | Sub | Or | Xor | Shl | Lshr | Ashr | Rotl | Umax, Some(0)) | (Mul | Udiv, Some(1)) => {
            Some(Folded::Value(x))
        }
        (Mul | And | Umin | Umulh | Smulh, Some(0)) | (Urem, Some(1)) => Some(zero()),
        (And | Umin, Some(bits)) if bits == all_ones => Some(Folded::Value(x)),
        (Or | Umax, Some(bits)) if bits == all_ones => Some(Folded::Value(y)),
        (Fmul | Fdiv, Some(bits)) if shape.element.float_value(bits) == 1.0 => Some(Folded::Value(x)),
        (Fadd, Some(bits)) if bits == shape.element.sign_bit() => Some(Folded::Value(x)),
        (Fsub, Some(0)) => Some(Folded::Value(x)),
        _ => None,
    }
}

fn write_identity(genx::Write { base, part, region, index, mask }: genx::Write, shape: Shape) -> Option<Value> {
    let writes_back = |read: genx::Read| (read.source, read.region, read.index) == (base, region, index);
    if part.is_undef() || mask.and_then(Value::splat_bits) == Some(0) || part.defined_by().is_some_and(writes_back) {
        return Some(base);
    }
    (is_all_in_order(region, index, part.shape(), shape) && (mask.is_none() || base.is_undef())).then_some(part)
}

/// A region as large as its vector leaves one index no room to be anything but zero. Rows with an index each can
/// still change places.
fn is_all_in_order(region: Region, index: Option<Value>, part: Shape, whole: Shape) -> bool {
    region.is_whole(part.lanes, whole.lanes) && index.is_none_or(|index| index.shape().lanes == 1)
}
