//! Leaves only the ways of moving predicate lanes that flag registers have.
//!
//! A predicate is kept in parts of 32 lanes. Whole parts can be read, written and cast to or from an `i32`, and a guard
//! can use an aligned slice of one. Anything else goes through a word per lane.

use crate::{bales::is_branch_vote, planning::pieces::PREDICATE_PART as PART, prelude::*};

pub const PASS: Pass = Pass {
    name: "genx-lower-predicates",
    summary: "Leave only the moves and casts of predicates that flag registers have",
    options: &[],
    run: |context| pass::rewrite(context, &[PATTERNS]),
};

lowerings! {
    static PATTERNS() = {
        "read-predicate-lanes": genx::Read => read_lanes,
        "write-predicate-lanes": genx::Write => write_lanes,
        "bitcast-predicate": genx::Bitcast => bitcast,
        "vote-on-bits": genx::Vote => vote,
    }
}

fn is_native_read(op: Op, read: &genx::Read) -> bool {
    let (lanes, offset) = (op.result().shape().lanes, read.region.offset);
    let is_guard_slice =
        || offset.is_multiple_of(lanes.next_power_of_two()) && op.result().uses().into_iter().all(is_guard);
    read.index.is_none() && read.region.is_contiguous(lanes) && (offset.is_multiple_of(PART) || is_guard_slice())
}

pub fn is_native_write(write: &genx::Write) -> bool {
    let (lanes, offset) = (write.part.shape().lanes, write.region.offset);
    let ends_a_part = lanes.is_multiple_of(PART) || offset + lanes == write.base.shape().lanes || write.base.is_undef();
    let is_plain = write.index.is_none() && write.mask.is_none() && write.region.is_contiguous(lanes);
    is_plain && offset.is_multiple_of(PART) && ends_a_part
}

pub fn is_native_bitcast(from: Shape, to: Shape) -> bool {
    from.is_mask() == to.is_mask() || [from, to].contains(&Element::I32.scalar())
}

/// The only predicate that a message, or an op on other lanes, takes is the one that guards it.
fn is_guard(Use { user, .. }: Use) -> bool {
    match user.view() {
        View::Select(_) | View::Write(_) => !user.result().shape().is_mask(),
        _ => user.name().starts_with("lsc."),
    }
}

fn read_lanes<'c>(op: Op<'c>, read: genx::Read<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let shape = Some(op.result().shape()).filter(|shape| shape.is_mask() && !is_native_read(op, &read))?;
    let genx::Read { source, region, index } = read;
    let compare = source.definition().filter(|op| matches!(op.view(), View::Icmp(_) | View::Fcmp(_)));
    if let Some(compare) =
        compare.filter(|_| index.is_none() && (source.shape().lanes == 1 || source.sole_use().is_some()))
    {
        let inputs: Vec<_> = compare.operands().into_iter().map(|input| b.read(input, region, shape.lanes)).collect();
        return Some(b.copy_with(compare, &inputs, shape));
    }
    let read = genx::Read { source: spread(source, b), region, index: index.map(|index| b.add(index, index)) };
    Some(gather(b.value(read, shape.with_element(Element::I16)), b))
}

fn write_lanes<'c>(_: Op, write: genx::Write<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let shape = Some(write.base.shape()).filter(|shape| shape.is_mask() && !is_native_write(&write))?;
    let genx::Write { base, part, region, index, mask } = write;
    let lanes = part.shape().lanes;
    if let Some(rest) = base.literal().filter(|_| index.is_none() && mask.is_none() && region.is_whole(lanes, lanes)) {
        let kept =
            b.and(widened(part, shape.lanes, b), b.constant(Literal::from_fn(shape, |lane| (lane < lanes).into())));
        let rest = Literal::from_fn(shape, |lane| if lane < lanes { 0 } else { rest.lane(lane) });
        return Some(b.or(kept, b.constant(rest)));
    }
    let (base, part, index) = (spread(base, b), spread(part, b), index.map(|index| b.add(index, index)));
    Some(gather(b.value(genx::Write { base, part, region, index, mask }, base.shape()), b))
}

fn bitcast<'c>(op: Op<'c>, genx::Bitcast { input }: genx::Bitcast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let shape = Some(op.result().shape()).filter(|&shape| !is_native_bitcast(input.shape(), shape))?;
    Some(if shape.is_mask() { from_bits(input, b) } else { resized(b.concat(&words_of(input, b)), shape, b) })
}

/// A word per lane.
fn spread<'c>(predicate: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    let words = predicate.shape().with_element(Element::I16);
    let compare = predicate.defined_by::<genx::Icmp>().filter(|compare| compare.relation == IntRelation::Ne);
    match compare {
        Some(genx::Icmp { lhs, rhs, .. }) if lhs.shape() == words && rhs.splat_bits() == Some(0) => lhs,
        _ if predicate.is_undef() => b.undef(words),
        _ => b.select(predicate, b.int(words, -1), b.int(words, 0)),
    }
}

fn gather<'c>(words: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    b.icmp_to(IntRelation::Ne, words, 0)
}

/// `value` followed by unspecified lanes.
fn widened<'c>(value: Value<'c>, lanes: u32, b: &Builder<'c>) -> Value<'c> {
    b.insert(b.undef(value.shape().with_lanes(lanes)), value, 0)
}

/// The first bytes of `value`, with unspecified ones added as needed, as `shape`.
fn resized<'c>(value: Value<'c>, shape: Shape, b: &Builder<'c>) -> Value<'c> {
    let bytes = widened(b.bitcast(value, Element::I8), shape.bytes().max(value.shape().bytes()), b);
    b.bitcast(b.slice(bytes, 0, shape.bytes()), shape.element)
}

/// An `i32` for each part. The bits past the last lane are unspecified.
fn words_of<'c>(predicate: Value<'c>, b: &Builder<'c>) -> Vec<Value<'c>> {
    let whole = widened(predicate, predicate.shape().lanes.next_multiple_of(PART), b);
    (0..whole.shape().lanes / PART).map(|part| b.bitcast(b.slice(whole, part * PART, PART), Element::I32)).collect()
}

fn from_bits<'c>(bits: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    let lanes = bits.shape().bits() as u32;
    let words = resized(bits, Element::I32.vector(lanes.div_ceil(PART)), b);
    let parts: Vec<_> = (0..words.shape().lanes).map(|part| b.bitcast(b.slice(words, part, 1), Element::I1)).collect();
    b.slice(b.concat(&parts), 0, lanes)
}

fn vote<'c>(op: Op<'c>, genx::Vote { kind, input }: genx::Vote<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    if is_branch_vote(op) {
        return None;
    }
    let (combine, hide, relation, neutral) = match kind {
        VoteOp::Any => (AluOp::Or, AluOp::And, IntRelation::Ne, 0),
        VoteOp::All => (AluOp::And, AluOp::Or, IntRelation::Eq, -1),
    };
    let mut words = words_of(input, b);
    let padding = input.shape().lanes.wrapping_neg() % PART;
    let real_lanes = i64::from(u32::MAX >> padding);
    let last = words.pop().map(|last| b.alu_by(hide, last, real_lanes ^ neutral));
    let combined =
        words.into_iter().chain(last).reduce(|x, y| b.alu(combine, &[x, y])).expect("a predicate has a lane");
    Some(b.icmp_to(relation, combined, neutral))
}
