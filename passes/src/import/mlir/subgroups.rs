//! The ops of the gpu dialect in which work-items share values.

use super::positions;
use crate::{
    import::{
        common::{
            lanes::pick,
            reductions::Combiner,
            subgroups::{Among, USUAL_LANES, fold_group, in_clusters, in_group, in_subgroup, require_work_items},
        },
        core::prelude::*,
        types::dimensions,
    },
    subgroup::{exchange, first_active_lane, in_lane, own_lane, pool, share},
};

pub const ROWS: &[Row] = &[
    ("gpu.shuffle", Many(shuffle)),
    ("gpu.rotate", Many(rotate)),
    ("gpu.subgroup_broadcast", Many(broadcast)),
    ("gpu.subgroup_reduce", One(subgroup_reduce)),
    ("gpu.all_reduce", Control(all_reduce)),
    ("gpu.warp_execute_on_lane_0", Control(on_first_lane)),
];

fn shuffle<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, offset, width) = (s.b, s.operand(1)?, s.operand(2)?);
    require_width(s, width.splat_bits().unwrap_or(0))?;
    let source = match &*s.keyword("mode") {
        "xor" => b.xor(own_lane(b), offset),
        "up" => b.sub(own_lane(b), offset),
        "down" => b.add(own_lane(b), offset),
        _ => offset,
    };
    let is_within = |lane| b.icmp(IntRelation::Ult, lane, width);
    Ok(vec![exchange(b, s.of_any_width(0)?.0, source), b.and(is_within(source), is_within(own_lane(b)))])
}

fn require_width<'c>(s: &Site<'_, 'c>, width: u64) -> Result<'c> {
    require_work_items(s, width.min(32) as u32)?;
    let most = s.frame.unit.function.lanes().unwrap_or(USUAL_LANES);
    s.support(width <= most.into(), format_args!("this takes {width} work-items, and a subgroup has {most}"))
}

fn rotate<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, [offset, width]) = (s.b, ["offset", "width"].map(|name| s.number(name).unwrap_or(0)));
    require_width(s, width as u64)?;
    let within = b.alu_by(AluOp::And, b.alu_by(AluOp::Add, own_lane(b), offset), width - 1);
    let source = b.or(within, b.alu_by(AluOp::And, own_lane(b), -width));
    Ok(vec![exchange(b, s.of_any_width(0)?.0, source), b.icmp_to(IntRelation::Ult, own_lane(b), width)])
}

fn broadcast<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let given = (s.op.operand_count() > 1).then(|| s.operand(1)).transpose()?;
    require_width(s, given.and_then(Value::splat_bits).map_or(0, |lane| lane + 1))?;
    let first = first_active_lane(s.b);
    let lane = given.map_or(first, |lane| exchange(s.b, lane, first));
    Ok(s.parts_of(s.source(0)?).iter().map(|&part| exchange(s.b, part, lane)).collect())
}

fn subgroup_reduce<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (own, combiner) = (s.operand(0)?, Combiner::named(s, &s.keyword("op"))?);
    let cluster =
        s.number("cluster_size").map(|size| [size, s.number("cluster_stride").unwrap_or(1)].map(|it| it as u32));
    require_width(s, cluster.map_or(0, |[size, stride]| u64::from(size) * u64::from(stride)))?;
    Ok(match cluster {
        Some([size, stride]) => in_clusters(s.b, &combiner, own, size, stride),
        None => in_subgroup(s.b, &combiner, Among::All, own, own),
    })
}

fn all_reduce<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, s) = (frame.b, frame.site(op));
    let own = s.operand(0)?;
    if s.translator.conventions.op_level.lanes_per_thread() > 1 {
        require_work_items(&s, USUAL_LANES)?;
    }
    let Some(&body) = op.blocks().first() else {
        let combiner = Combiner::named(&s, &s.keyword("op"))?;
        return Ok(vec![in_group(&s, &combiner, Among::All, own, combiner.neutral(own.shape()))?]);
    };
    Ok(vec![fold_group(b, own, |x, y| {
        let (exits, last) = frame.translate_region(body, vec![x, y])?;
        let join = b.block_after(last);
        for (block, values) in exits {
            b.at_end(block).op(Terminator::Jump(frame.edge(op, join, values)?));
        }
        b.at_end(join);
        Ok(join.arguments().first().copied().unwrap_or(x))
    })?])
}

/// For each element of each lane, where it is in the `whole` vector that is dealt out in blocks of `part`.
fn places(whole: Value, part: Value) -> Vec<i64> {
    let [whole, part] = [whole, part].map(|value| dimensions(value.ty()));
    let (strides, lanes) =
        (positions::strides(&whole), Vec::from_iter(whole.iter().zip(&part).map(|(all, own)| all / own)));
    let of_lanes = strides.iter().zip(&part).map(|(stride, &size)| stride * i64::from(size));
    positions::walk(0, &[&part[..], &lanes].concat(), &Vec::from_iter(strides.iter().copied().chain(of_lanes)))
}

/// The region sees only values that are the same in all lanes, so it is code for the whole thread.
fn on_first_lane<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, s, body) = (frame.b, frame.site(op), op.blocks()[0]);
    let (lanes, yielded) = (s.number("warp_size").unwrap_or(0), body.terminator().operands());
    require_width(&s, lanes as u64)?;
    let of_first = |parts: &[Value<'c>]| Vec::from_iter(parts.iter().map(|&part| in_lane(b, part, 0)));
    let is_dealt = |whole: Value<'c>, part: Value<'c>| {
        let is_plain = || Lanes::of(whole.ty()).is_ok() && Function::LANE_COUNTS.contains(&(lanes as u32));
        s.support(whole.ty() == part.ty() || is_plain(), "only plain vectors can be dealt out, to 8, 16 or 32 lanes")?;
        Ok(whole.ty() != part.ty())
    };
    let gather = |(whole, part): (Value<'c>, Value<'c>)| {
        let pooled =
            || pick(b, &[pool(b, s.parts_of(part)[0], lanes as u32)], &positions::inverse(&places(whole, part)));
        Ok(if is_dealt(whole, part)? { vec![pooled()] } else { of_first(s.parts_of(part)) })
    };
    let arguments =
        body.arguments().into_iter().zip(op.operands().split_off(1)).map(gather).collect::<Result<Vec<_>>>()?;
    let dealt =
        yielded.iter().zip(op.results()).map(|(&whole, part)| is_dealt(whole, part)).collect::<Result<Vec<_>>>()?;
    let used = op.descendants().into_iter().flat_map(Op::operands).filter(|&value| frame.is_translated(value));
    let outer: indexmap::IndexMap<_, _> = used.map(|value| (value, frame.parts_of(value).to_vec())).collect();

    outer.iter().for_each(|(&value, parts)| frame.rebind(value, of_first(parts)));
    let [region, join] = b.new_blocks();
    let before = b.block();
    b.at_end(region);
    let (exits, _) = frame.translate_region(body, arguments.concat())?;
    for (block, values) in exits {
        b.at_end(block).op(Terminator::Jump(frame.edge(op, join, values)?));
    }
    let skipped = Edge {
        target: join,
        arguments: join.arguments().iter().map(|it| b.at_end(before).undef(it.shape())).collect(),
    };
    let is_first = b.at_end(before).icmp_to(IntRelation::Eq, own_lane(b), 0);
    b.op(Terminator::Branch(is_first, [Edge { target: region, arguments: vec![] }, skipped]));
    let counts: Vec<_> = yielded.iter().map(|&value| frame.parts_of(value).len()).collect();
    outer.into_iter().for_each(|(value, parts)| frame.rebind(value, parts));

    b.at_end(join);
    let (mut wholes, mut results) = (of_first(&join.arguments()).into_iter(), vec![]);
    for (((&whole, part), is_dealt), count) in yielded.iter().zip(op.results()).zip(dealt).zip(counts) {
        let deal = |all| if is_dealt { share(b, pick(b, &[all], &places(whole, part)), lanes as u32) } else { all };
        results.extend(wholes.by_ref().take(count).map(deal));
    }
    Ok(results)
}
