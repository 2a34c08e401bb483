//! A message carries each byte or word in a dword. Where it can, arithmetic stays in those dwords, and nothing packs them.

use genx_dialects::{CastOp::Zext, DataSize};

use crate::{idioms::extension_input, prelude::*};

/// How many ops before a store are computed in dwords.
const DEPTH: u32 = 3;

pub const PASS: Pass = Pass {
    name: "genx-keep-in-dwords",
    summary: "Compute on the dwords in which messages carry bytes and words",
    options: &[],
    run: |context| pass::walk(context, PATTERNS),
};

optimizations! {
    static PATTERNS() = {
        "extend-loaded": genx::Cast[Zext] => extend_loaded,
        "compare-loaded": genx::Icmp => compare_loaded,
        "store-unpacked": lsc::Store => store_unpacked,
    }
}

fn size_of(message: Message) -> Option<u32> {
    matches!(message.data, DataSize::D8u32 | DataSize::D16u32).then(|| message.data.memory_bytes())
}

/// The dwords whose low parts are the lanes of `value`.
fn unpacked(value: Value<'_>) -> Option<Value<'_>> {
    let Shape { element, lanes } = value.shape();
    let dwords = match value.definition()?.view() {
        View::Cast(genx::Cast { kind: CastOp::Trunc, input }) => input,
        View::Read(genx::Read { source, region, index: None }) => {
            let is_low = region.offset == 0 && (lanes == 1 || region.uniform_stride(lanes)? * element.bytes() == 4);
            source.defined_by::<genx::Bitcast>().filter(|_| is_low)?.input
        }
        _ => return None,
    };
    (dwords.shape() == Element::I32.vector(lanes) && element.is_integer() && element.bits() >= 8).then_some(dwords)
}

/// Likewise, if a load has filled their other bits with zeros.
fn loaded(value: Value<'_>) -> Option<Value<'_>> {
    let dwords = unpacked(value)?;
    let load = dwords.defined_by::<lsc::Load>().filter(|load| load.passthru.is_none())?;
    // Nothing depends on the lanes of work-items that are off.
    let fills_all = load.mask.is_none() || Function(dwords.block().parent()).lanes().is_some();
    (fills_all && size_of(load.message)? == value.shape().element.bytes()).then_some(dwords)
}

fn extend_loaded<'c>(op: Op<'c>, cast: genx::Cast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let to = op.result().shape().element;
    loaded(cast.input).filter(|_| to.bytes() >= 4).map(|dwords| b.resize(Zext, dwords, to))
}

fn compare_loaded<'c>(_: Op, genx::Icmp { relation, lhs, rhs }: genx::Icmp<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let first = loaded(lhs).filter(|_| !relation.is_signed())?;
    let second = loaded(rhs).or_else(|| Some(b.int(first.shape(), rhs.splat_bits()? as i64)))?;
    Some(b.icmp(relation, first, second))
}

fn store_unpacked<'c>(op: Op<'c>, store: lsc::Store<'c>, b: &Builder<'c>) -> Option<()> {
    let narrow =
        extension_input(store.value).filter(|it| Some(it.shape().element.bits() / 8) == size_of(store.message))?;
    has_dwords(narrow, DEPTH).then(|| b.set_operand(Use { user: op, index: 1 }, in_dwords(narrow, b)))
}

/// Whether the lanes can be had in the low parts of dwords, by no more instructions than they take now.
fn has_dwords(value: Value, depth: u32) -> bool {
    use AluOp::*;
    let is_free = |input: Value| input.splat_bits().is_some() || has_dwords(input, depth - 1);
    unpacked(value).is_some()
        || value.defined_by::<genx::Alu>().is_some_and(|alu| {
            let keeps_low_bits = matches!(alu.kind, Add | Sub | And | Or | Xor);
            depth > 0 && keeps_low_bits && value.sole_use().is_some() && alu.inputs.into_iter().all(is_free)
        })
}

fn in_dwords<'c>(value: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    match value.defined_by::<genx::Alu>() {
        Some(alu) => b.alu(alu.kind, &Vec::from_iter(alu.inputs.into_iter().map(|input| in_dwords(input, b)))),
        None => unpacked(value).unwrap_or_else(|| b.cast(CastOp::Sext, value, Element::I32)),
    }
}
