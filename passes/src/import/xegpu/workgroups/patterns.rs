//! The ops for which a subgroup's share takes more than other types. Their values have those types already.

use super::{
    Dealer, Step,
    deal::{Cut, Deal, corners},
    exchange::narrow,
    flows::{used, uses_of},
    loops::deal_of,
};
use crate::import::mlir::upstream::{Upstream, extents, spelled};
use crate::{
    import::{
        core::numbers,
        mlir::{descriptor::DYNAMIC, tiles::followed_dimensions},
        types::lane_type,
    },
    prelude::*,
};

lowerings! {
    pub static PATTERNS(&mut Dealer<'c>) = {
        "deal-constant": Op["arith.constant"] => constant,
        "deal-steps": Op["vector.step"] => steps,
        "deal-mask": Op["vector.create_mask", "vector.constant_mask"] => mask,
        "deal-slice": Op["vector.extract_strided_slice", "vector.insert_strided_slice"] => slice,
        "deal-reduction": Op["vector.multi_reduction", "vector.contract", "xegpu.dpas"] => reduction,
        "deal-block": Op["xegpu.load_nd", "xegpu.store_nd", "xegpu.prefetch_nd"] => block,
        "deal-matrix": Op["xegpu.load_matrix", "xegpu.store_matrix"] => matrix,
        "deal-transfer": Op["vector.load", "vector.store", "vector.transfer_read", "vector.transfer_write"] => transfer,
    }
}

/// A splat, integers that rise evenly along each dimension, or else a part of the whole.
fn constant<'c>(op: Op<'c>, _: Op, b: &Builder<'c>, dealer: &mut Dealer<'c>) -> Value<'c> {
    let (b, deal, ty, values) = (Upstream(b), &dealer.steps[&op].cuts, op.result().ty(), numbers(op, "value"));
    let (share, element) = (extents(op.result()), lane_type(ty));
    let sizes = deal.whole_of(&share);
    let text = op.attribute::<Attr>("value").map(|value| value.to_string()).unwrap_or_default();
    let text = text.rsplit_once(" : ").map_or("", |(value, _)| value);
    if values.len() == 1 {
        return b.literal(text, ty);
    }
    let is_wide = matches!(element.kind(), TypeKind::Index | TypeKind::Integer(8..=64));
    match slopes(&values, &sizes).filter(|_| is_wide && !element.is_unsigned()) {
        Some(slopes) => ramp(b, values[0], &slopes, deal, ty),
        None => narrow(b, b.literal(text, b.vector(&sizes, ty)), &Deal::whole(sizes.len()), deal),
    }
}

/// The difference between neighbours along each dimension, if it is always the same.
fn slopes(values: &[i64], sizes: &[i64]) -> Option<Vec<i64>> {
    let distance = |at: usize| if sizes[at] == 1 { 0 } else { sizes[at + 1..].iter().product::<i64>() as usize };
    let slope = |at| Some(values.get(distance(at))?.wrapping_sub(values[0]));
    let slopes: Vec<_> = (0..sizes.len()).map(slope).collect::<Option<_>>()?;
    let predicted = corners(sizes, &vec![1; sizes.len()]).into_iter().map(|index| along(values[0], &slopes, index));
    predicted.eq(values.iter().copied()).then_some(slopes)
}

fn along(first: i64, slopes: &[i64], index: impl IntoIterator<Item = i64>) -> i64 {
    slopes.iter().zip(index).fold(first, |sum, (slope, at)| sum.wrapping_add(slope.wrapping_mul(at)))
}

/// The first owner's share as a constant, plus what the subgroup's own has more.
fn ramp<'c>(b: Upstream<'_, 'c>, first: i64, slopes: &[i64], deal: &Deal, ty: Type<'c>) -> Value<'c> {
    let TypeKind::Vector(share, element) = ty.kind() else { unreachable!("only vectors are dealt out") };
    let value = |index: Vec<i64>| along(first, slopes, index.into_iter().zip(&deal.0).map(|(at, cut)| cut.place(at)));
    let values: Vec<_> = corners(&share, &vec![1; share.len()]).into_iter().map(value).collect();
    let lowest = b.literal(format_args!("dense<{values:?}>"), b.vector(&[values.len() as i64], ty));
    let terms = deal.0.iter().zip(slopes).map(|(&cut, &slope)| b.arith_by("arith.muli", b.place(cut, 0), slope));
    let more = terms.reduce(|x, y| b.arith("arith.addi", x, y)).expect("a dimension is cut");
    let more = if more.ty() == element { more } else { b.plain("arith.index_cast", &[more], element) };
    b.arith("arith.addi", b.reshape(lowest, &share), b.plain("vector.broadcast", &[more], ty))
}

fn steps<'c>(op: Op<'c>, _: Op, b: &Builder<'c>, dealer: &mut Dealer<'c>) -> Value<'c> {
    ramp(Upstream(b), 0, &[1], &dealer.steps[&op].cuts, op.result().ty())
}

/// A share keeps the order of its elements, so those below a bound are its first.
fn mask<'c>(op: Op<'c>, _: Op, b: &Builder<'c>, dealer: &mut Dealer<'c>) -> Value<'c> {
    let b = Upstream(b);
    let bounds = op.operands().into_iter().chain(numbers(op, "mask_dim_sizes").into_iter().map(|bound| b.index(bound)));
    let own = |(bound, &cut): (Value<'c>, &Cut)| {
        let bound = b.arith_by("arith.maxsi", bound, 0);
        let rounds = b.arith_by("arith.muli", b.arith_by("arith.divui", bound, cut.period()), cut.tile);
        let rest = b.arith("arith.subi", b.arith_by("arith.remui", bound, cut.period()), b.place(cut, 0));
        b.arith("arith.addi", rounds, b.arith_by("arith.minsi", b.arith_by("arith.maxsi", rest, 0), cut.tile))
    };
    b.plain("vector.create_mask", &bounds.zip(&dealer.steps[&op].cuts.0).map(own).collect::<Vec<_>>(), op.result().ty())
}

fn slice<'c>(op: Op<'c>, _: Op, b: &Builder<'c>, dealer: &mut Dealer<'c>) {
    for name in ["offsets", "sizes"].into_iter().filter(|name| op.attribute::<Attr>(name).is_some()) {
        b.set_attribute(op, name, dealer.steps[&op].cuts.share_of(&numbers(op, name)));
    }
}

/// Where a reduced loop is cut, each subgroup reduces its share. Then all get those results, and reduce them.
fn reduction<'c>(op: Op<'c>, _: Op, b: &Builder<'c>, dealer: &mut Dealer<'c>) -> Result<'c, bool> {
    let (b, Step { loops, cuts }, result) = (Upstream(b), dealer.steps[&op].clone(), op.result());
    let parts: Vec<_> = loops.reduced().map(|at| Cut { tile: 1, ..cuts.0[at] }).filter(|cut| !cut.is_whole()).collect();
    if parts.is_empty() {
        return Ok(false);
    }
    let kind = op.attribute("kind").unwrap_or_else(|| b.attr("#vector.kind<add>"));
    let (given, uses) = (uses_of(op).nth(if op.name() == "vector.multi_reduction" { 1 } else { 2 }), result.uses());
    let start = given.map_or_else(|| neutral(b, kind, result.ty()).expect("a sum"), used);
    if let Some((given, neutral)) = given.zip(neutral(b, kind, result.ty())) {
        b.set_operand(given, neutral);
    }
    let (anchor, share) = (op.next().expect("a terminator follows"), extents(result));
    b.after(op);
    let partial =
        b.plain("vector.broadcast", &[result], b.vector(&[vec![1; parts.len()], share.clone()].concat(), result.ty()));
    let kept = deal_of(&loops.result, share.len(), &cuts).0;
    let [from, to] = [parts.clone(), vec![Cut::WHOLE; parts.len()]].map(|parts| Deal([parts, kept.clone()].concat()));
    let all = dealer.convert(b, anchor, op, partial, [&from, &to])?;
    let state = b.state("vector.multi_reduction", &[all, start]).attribute("kind", kind);
    let state = state.attribute("reduction_dims", b.array(&Vec::from_iter(0..parts.len() as i64)));
    let total = b.create(state, &[result.ty()]).result();
    uses.into_iter().for_each(|usage| b.set_operand(usage, total));
    Ok(true)
}

/// What a reduction starts from if its accumulator is to count once. For the other kinds, counting again changes nothing.
fn neutral<'c>(b: Upstream<'_, 'c>, kind: Attr, ty: Type<'c>) -> Option<Value<'c>> {
    let element = lane_type(ty);
    let is_integer = matches!(element.kind(), TypeKind::Integer(_) | TypeKind::Index);
    let number = match (kind.to_string().trim_start_matches("#vector.kind"), is_integer) {
        ("<add>" | "<xor>", true) => "0",
        ("<add>", false) => "-0.0",
        ("<mul>", true) => "1",
        ("<mul>", false) => "1.0",
        _ => return None,
    };
    Some(if ty == element { b.literal(number, ty) } else { b.literal(format_args!("dense<{number}>"), ty) })
}

/// Replaces an access with one for each tile. `access` gets its sizes and the offset of each loop, and builds it on other data.
fn by_tiles<'c>(
    op: Op<'c>,
    b: Upstream<'_, 'c>,
    dealer: &mut Dealer<'c>,
    access: impl Fn(&Step, &[Value<'c>]) -> Op<'c>,
) {
    let step = &dealer.steps[&op];
    let (data, links) =
        op.optional_result().map_or((op.operand(0), &step.loops.operands[0]), |it| (it, &step.loops.result));
    let is_prefetch = op.name() == "xegpu.prefetch_nd";
    let deal = deal_of(links, extents(data).len(), &step.cuts);
    let share = if is_prefetch { deal.share_of(&extents(data)) } else { extents(data) };
    let tile = deal.tile_in(&share);
    let build = |corner: Vec<i64>| {
        let mut offsets = vec![b.index(0); step.cuts.0.len()];
        for ((link, &cut), &at) in links.iter().zip(&deal.0).zip(&corner) {
            link.iter().for_each(|link| offsets[link.at] = b.place(cut, at));
        }
        let stored = (op.results().is_empty() && !is_prefetch).then(|| b.slice(data, &corner, &tile));
        let user = access(step, &offsets);
        stored.into_iter().for_each(|part| b.set_operand(Use { user, index: 0 }, part));
        user.results().into_iter().for_each(|part| b.set_type(part, b.vector(&tile, part.ty())));
        user
    };
    let ops: Vec<_> = corners(&share, &tile).into_iter().map(build).collect();
    if let Some(access) = dealer.accesses.remove(&op) {
        dealer.accesses.insert(ops[0], access);
    }
    if op.optional_result().is_some() {
        b.replace_uses(data, b.join(&ops.into_iter().map(Op::result).collect::<Vec<_>>(), &share));
    }
    b.erase(op);
}

/// A descriptor keeps the workgroup's block, and each access casts it to one tile.
fn block<'c>(op: Op<'c>, _: Op, b: &Builder<'c>, dealer: &mut Dealer<'c>) {
    let (b, index) = (Upstream(b), usize::from(op.name() == "xegpu.store_nd"));
    let ty = op.operand(index).ty().tensor_desc().expect("a block descriptor");
    by_tiles(op, b, dealer, |Step { loops, cuts }, offsets| {
        let (links, space) = (&loops.operands[index], if ty.is_in_slm { "slm" } else { "global" });
        let deal = deal_of(links, ty.sizes.len(), cuts);
        let narrow = b.ty(&format!(
            "!xegpu.tensor_desc<{}{}, #xegpu.block_tdesc_attr<memory_space = {space}, array_length = {} : i64, boundary_check = {}>>",
            spelled(&deal.tile_in(&deal.share_of(&ty.sizes))),
            ty.element,
            ty.array_length,
            ty.is_checked
        ));
        let mut operands = vec![b.plain("builtin.unrealized_conversion_cast", &[op.operand(index)], narrow)];
        operands.extend(links.iter().flatten().map(|link| b.arith_by("arith.muli", offsets[link.at], link.scale)));
        let state = b
            .state("xegpu.update_nd_offset", &operands)
            .attribute("const_offsets", b.array(&vec![DYNAMIC; links.len()]));
        let (moved, user) = (b.create(state, &[narrow]).result(), b.copy(op));
        b.set_operand(Use { user, index }, moved);
        user
    });
}

fn matrix<'c>(op: Op<'c>, _: Op, b: &Builder<'c>, dealer: &mut Dealer<'c>) {
    let (b, is_load) = (Upstream(b), op.optional_result().is_some());
    by_tiles(op, b, dealer, |_, offsets| {
        let mut operands = op.operands();
        let mut dynamic = operands.split_off(if is_load { 1 } else { 2 }).into_iter();
        for (number, &offset) in numbers(op, "const_offsets").into_iter().zip(offsets) {
            let given = (number == DYNAMIC).then(|| dynamic.next()).flatten().unwrap_or_else(|| b.index(number));
            operands.push(b.arith("arith.addi", given, offset));
        }
        let state = b.state(if is_load { "xegpu.load_matrix" } else { "xegpu.store_matrix" }, &operands);
        let types = Vec::from_iter(op.optional_result().map(Value::ty));
        b.create(state.attribute("const_offsets", b.array(&vec![DYNAMIC; offsets.len()])), &types)
    });
}

fn transfer<'c>(op: Op<'c>, _: Op, b: &Builder<'c>, dealer: &mut Dealer<'c>) {
    let (b, source) = (Upstream(b), usize::from(op.results().is_empty()));
    let TypeKind::MemRef(memref) = op.operand(source).ty().kind() else { unreachable!("`Loops` has checked it") };
    by_tiles(op, b, dealer, |_, offsets| {
        let map = followed_dimensions(op, memref.sizes.len(), offsets.len()).expect("`Loops` has checked the rank");
        let indices = map.into_iter().zip(offsets).filter_map(|(along, &offset)| Some((source + 1 + along?, offset)));
        let moved: Vec<_> =
            indices.map(|(index, offset)| (index, b.arith("arith.addi", op.operand(index), offset))).collect();
        let user = b.copy(op);
        moved.into_iter().for_each(|(index, value)| b.set_operand(Use { user, index }, value));
        user
    });
}
