//! From pvc on, the ALU reads bytes only as its first source and within one register, and cannot write them packed. So
//! arithmetic on bytes is done in words, and stays there from one op to the next.

use genx_dialects::{
    AluOp::*,
    CastOp::{Sext, Trunc, Zext},
    Element::{I8, I16, I32},
};

use crate::{analysis::bounds::bounds, prelude::*};

const MIN_LANES: u32 = 8;
const GRF_BYTES: u32 = 64;

pub const PASS: Pass = Pass {
    name: "genx-widen-bytes",
    summary: "Compute on bytes in words, where the device has no arithmetic on bytes",
    options: Target::OPTIONS,
    run: |context| if Target::of(context)?.device.byte_alu { Some(()) } else { pass::walk(context, PATTERNS) },
};

optimizations! {
    static PATTERNS() = {
        "bytes-in-words": genx::Alu[Add, Sub, And, Or, Xor, Shl, Lshr, Ashr, Umin, Umax, Smin, Smax] => compute,
        "compare-words": genx::Icmp => compare,
        "select-words": genx::Select => select,
        "extend-words": genx::Cast[Zext, Sext] => extend,
    }
}

/// What the upper byte of a word must be. `None` if anything will do.
type Extension = Option<CastOp>;

fn is_bytes(value: Value) -> bool {
    value.shape().element == I8 && value.shape().lanes >= MIN_LANES
}

/// Words that have the lanes of `value`, if there is a cheaper way to them than its extension.
fn known_words<'c>(value: Value<'c>, extension: Extension, b: &Builder<'c>) -> Option<Value<'c>> {
    let lanes = value.shape().lanes;
    match value.definition()?.view() {
        View::Cast(genx::Cast { kind: Trunc, input }) if input.shape().element == I16 => {
            let allowed = match extension {
                Some(Zext) => 0..=255,
                Some(_) => -128..=127,
                None => return Some(input),
            };
            bounds(input).filter(|it| allowed.contains(it.start()) && allowed.contains(it.end())).map(|_| input)
        }
        View::Read(genx::Read { source, region, index: None }) => {
            if source.defined_by::<genx::Cast>().is_some()
                && let Some(all) = known_words(source, extension, b)
            {
                return Some(b.read(all, region, lanes));
            }
            // A window that crosses registers takes an instruction for each power of two. Its neighbours share the words.
            let (start, end) = (region.offset / GRF_BYTES * GRF_BYTES, region.offset + lanes);
            let crosses = region.is_contiguous(lanes) && end > start + GRF_BYTES && !region.offset.is_multiple_of(16);
            crosses.then(|| {
                let around =
                    b.slice(source, start, end.next_multiple_of(GRF_BYTES / 2).min(source.shape().lanes) - start);
                b.slice(b.cast(extension.unwrap_or(Zext), around, I16), region.offset - start, lanes)
            })
        }
        _ => None,
    }
}

fn words<'c>(value: Value<'c>, extension: Extension, b: &Builder<'c>) -> Value<'c> {
    known_words(value, extension, b).unwrap_or_else(|| b.cast(extension.unwrap_or(Zext), value, I16))
}

/// Whether the bytes lie one after the other, in whole dwords.
fn is_packed(value: Value) -> bool {
    let lanes = value.shape().lanes;
    lanes.is_multiple_of(4)
        && match value.definition().map(Op::view) {
            Some(View::Read(read)) => {
                read.index.is_none() && read.region.is_contiguous(lanes) && read.region.offset % 4 == 0
            }
            Some(View::Cast(_) | View::Select(_)) => false,
            Some(View::Constant(constant)) => constant.value.as_splat().is_some(),
            _ => true,
        }
}

fn compute<'c>(_: Op, alu: genx::Alu<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let [x, y] = alu.inputs.try_into().ok().filter(|&[x, _]: &[Value; 2]| is_bytes(x))?;
    let [first, second] = match alu.kind {
        And | Or | Xor if is_packed(x) && is_packed(y) => {
            return Some(b.bitcast(b.alu(alu.kind, &[x, y].map(|input| b.bitcast(input, I32))), I8));
        }
        Lshr | Umin | Umax => [Some(Zext); 2],
        Smin | Smax => [Some(Sext); 2],
        Ashr => [Some(Sext), Some(Zext)],
        Shl => [None, Some(Zext)],
        _ => [None; 2],
    };
    Some(b.cast(Trunc, b.alu(alu.kind, &[words(x, first, b), words(y, second, b)]), I8))
}

fn compare<'c>(_: Op, genx::Icmp { relation, lhs, rhs }: genx::Icmp<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let extension = Some(if relation.is_signed() { Sext } else { Zext });
    is_bytes(lhs).then(|| b.icmp(relation, words(lhs, extension, b), words(rhs, extension, b)))
}

fn select<'c>(_: Op, select: genx::Select<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let sides = [select.on_true, select.on_false];
    let [on_true, on_false] = is_bytes(select.on_true).then(|| sides.map(|side| words(side, None, b)))?;
    Some(b.cast(Trunc, b.select(select.condition, on_true, on_false), I8))
}

fn extend<'c>(op: Op<'c>, genx::Cast { kind, input }: genx::Cast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let words = is_bytes(input).then(|| known_words(input, Some(kind), b))??;
    Some(b.resize(kind, words, op.result().shape().element))
}
