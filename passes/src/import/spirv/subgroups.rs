//! Shuffles, ballots and blocks in a subgroup.

use genx_dialects::Combination;

use crate::{
    access::transfer::Transfer,
    import::{
        common::subgroups::{as_ballot, lanes_below, require_stated_size},
        core::prelude::*,
        llvm::pointee,
    },
    subgroup::{ballot, exchange, first_active_lane, in_lane, is_active, lane_count, own_lane, reduce},
};

pub const ROWS: &[Row] = &[
    ("__spirv_GroupNonUniformShuffle", One(|s| shuffle(s, 1, |_, lane| lane))),
    ("__spirv_GroupNonUniformShuffleXor", One(|s| shuffle(s, 1, |b, bits| b.xor(own_lane(b), bits)))),
    ("__spirv_GroupNonUniformShuffleUp", One(|s| shuffle(s, 1, |b, distance| b.sub(own_lane(b), distance)))),
    ("__spirv_GroupNonUniformShuffleDown", One(|s| shuffle(s, 1, |b, distance| b.add(own_lane(b), distance)))),
    ("__spirv_GroupNonUniformRotateKHR", One(rotate)),
    ("__spirv_GroupNonUniformBroadcastFirst", One(|s| Ok(exchange(s.b, value(s, 1)?, first_active_lane(s.b))))),
    ("__spirv_SubgroupShuffleINTEL", One(|s| shuffle(s, 0, |_, lane| lane))),
    ("__spirv_SubgroupShuffleXorINTEL", One(|s| shuffle(s, 0, |b, bits| b.xor(own_lane(b), bits)))),
    ("__spirv_SubgroupShuffleDownINTEL", One(|s| shift(s, |b, distance| b.add(own_lane(b), distance)))),
    (
        "__spirv_SubgroupShuffleUpINTEL",
        One(|s| shift(s, |b, distance| b.sub(b.add(own_lane(b), lane_count(b)), distance))),
    ),
    (
        "__spirv_GroupNonUniformElect",
        One(|s| require_stated_size(s).map(|()| s.b.icmp(IntRelation::Eq, own_lane(s.b), first_active_lane(s.b)))),
    ),
    ("__spirv_GroupNonUniformAllEqual", One(all_equal)),
    ("__spirv_GroupNonUniformBallot", One(|s| Ok(as_ballot(s.b, ballot(s.b, Some(scalar(s, 1, Element::I1)?)))))),
    ("__spirv_GroupNonUniformInverseBallot", One(|s| bit(s, own_lane(s.b)))),
    ("__spirv_GroupNonUniformBallotBitExtract", One(|s| bit(s, scalar(s, 2, Element::I32)?))),
    ("__spirv_GroupNonUniformBallotBitCount", One(count_bits)),
    ("__spirv_GroupNonUniformBallotFindLSB", One(|s| Ok(s.b.alu(AluOp::Cttz, &[bits(s, 1)?])))),
    (
        "__spirv_GroupNonUniformBallotFindMSB",
        One(|s| Ok(s.b.alu_by(AluOp::Xor, s.b.alu(AluOp::Ctlz, &[bits(s, 1)?]), 31))),
    ),
    ("__spirv_SubgroupBlockReadINTEL", One(|s| Ok(block(s, s.result()?, None)?.expect("a load has a result")))),
    ("__spirv_SubgroupBlockWriteINTEL", Effect(|s| block(s, s.operand(1)?.shape(), Some(s.operand(1)?)).map(drop))),
];

fn value<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Value<'c>> {
    require_stated_size(s).and_then(|()| s.operand(index))
}

/// Operand number `index`, as an integer of that width.
fn scalar<'c>(s: &Site<'_, 'c>, index: usize, element: Element) -> Result<'c, Value<'c>> {
    let given = value(s, index)?;
    s.require(
        given.shape().lanes == 1 && given.shape().element.is_integer(),
        format_args!("argument {index} must be an integer"),
    )?;
    Ok(s.b.resize(CastOp::Zext, given, element))
}

type Source = for<'c> fn(&Builder<'c>, Value<'c>) -> Value<'c>;

/// The operand after the value, which is number `index`, gives the `source` lane.
fn shuffle<'c>(s: &Site<'_, 'c>, index: usize, source: Source) -> Result<'c, Value<'c>> {
    Ok(exchange(s.b, value(s, index)?, source(s.b, scalar(s, index + 1, Element::I32)?)))
}

fn rotate<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, lane) = (s.b, own_lane(s.b));
    let cluster = if s.op.operand_count() > 3 { scalar(s, 3, Element::I32)? } else { lane_count(b) };
    let within = b.and(b.add(lane, scalar(s, 2, Element::I32)?), b.alu_by(AluOp::Sub, cluster, 1));
    Ok(exchange(b, value(s, 1)?, b.or(within, b.and(lane, b.neg(cluster)))))
}

/// The `source` counts the lanes of the first operand, and then those of the second.
fn shift<'c>(s: &Site<'_, 'c>, source: Source) -> Result<'c, Value<'c>> {
    let (b, source) = (s.b, source(s.b, scalar(s, 2, Element::I32)?));
    let [first, second] = s.operands()?.map(|value| exchange(b, value, source));
    Ok(b.select(b.icmp(IntRelation::Ult, source, lane_count(b)), first, second))
}

fn all_equal<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, own) = (s.b, value(s, 1)?);
    let first = exchange(b, own, first_active_lane(b));
    let same = if own.shape().element.is_float() {
        b.fcmp(FloatRelation::Oeq, own, first)
    } else {
        b.icmp(IntRelation::Eq, own, first)
    };
    Ok(reduce(b, Combination::And, b.or(b.not(is_active(b)), b.vote(VoteOp::All, same))))
}

/// Those that stand for a lane, of the ballot in operand number `index`.
fn bits<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Value<'c>> {
    let all = value(s, index)?;
    s.require(all.shape() == Element::I32.vector(4), "a ballot is four dwords")?;
    Ok(s.b.and(s.b.slice(all, 0, 1), lanes_below(s.b, lane_count(s.b))))
}

fn bit<'c>(s: &Site<'_, 'c>, lane: Value<'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.cast(CastOp::Trunc, s.b.lshr(bits(s, 1)?, lane), Element::I1))
}

fn count_bits<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, all) = (s.b, bits(s, 2)?);
    let own = s.choice(1, "group operation", 0, &[None, Some(1), Some(0)])?;
    let counted = own.map_or(all, |own| b.and(all, lanes_below(b, b.alu_by(AluOp::Add, own_lane(b), own))));
    Ok(b.alu(AluOp::Ctpop, &[counted]))
}

/// Element `e` of lane `l` is element `e * size + l` of the block.
fn block<'c>(s: &Site<'_, 'c>, shape: Shape, stored: Option<Value<'c>>) -> Result<'c, Option<Value<'c>>> {
    require_stated_size(s)?;
    let (b, start, size) = (s.b, pointee(s, 0)?, shape.element.bytes());
    s.require(start.address.shape().lanes == 1 && !shape.is_mask(), "expected a pointer, and integers")?;
    let in_bytes = |count| b.alu_by(AluOp::Mul, b.resize(CastOp::Zext, count, start.space.address()), size.into());
    let (own, pitch) = (b.add(in_lane(b, start.address, 0), in_bytes(own_lane(b))), in_bytes(lane_count(b)));
    let element = |index: u32| {
        let access = Access { space: start.space, align: size, is_volatile: false };
        let (address, data) =
            (b.add(own, b.alu_by(AluOp::Mul, pitch, index.into())), stored.map(|it| b.slice(it, index, 1)));
        Transfer { access, address, mask: None, shape: shape.with_lanes(1), is_store: stored.is_some(), data }.build(b)
    };
    let loaded = Vec::from_iter((0..shape.lanes).filter_map(element));
    Ok(stored.is_none().then(|| b.concat(&loaded)))
}
