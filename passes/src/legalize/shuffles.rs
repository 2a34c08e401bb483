//! Turns shuffles into region writes.

use crate::{
    analysis::picks::{Pick, picks_of},
    planning::shuffles::{Move, plan},
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-lower-shuffles",
    summary: "Turn each shuffle into a few region writes",
    options: &[],
    run: |context| pass::rewrite(context, &[PATTERNS]),
};

lowerings! {
    static PATTERNS() = {
        "shuffle-by-writes": genx::Shuffle => lower,
    }
}

fn lower<'c>(op: Op<'c>, shuffle: genx::Shuffle<'c>, b: &Builder<'c>) -> Value<'c> {
    let mut picks = picks_of(&shuffle);
    let base = take_base(&mut picks, &shuffle.sources, op.result().shape(), b);
    let number = |pick: Pick| Some((shuffle.sources.iter().position(|&source| source == pick.source)?, pick.lane));
    let apply =
        |whole, Move { source, from, to, lanes }| b.write(whole, b.read(shuffle.sources[source], from, lanes), to);
    plan(picks.into_iter().map(|pick| number(pick?)).collect()).into_iter().fold(base, apply)
}

/// The value to start from. The picks that it satisfies are cleared.
fn take_base<'c>(picks: &mut [Option<Pick<'c>>], sources: &[Value<'c>], shape: Shape, b: &Builder<'c>) -> Value<'c> {
    let stays = |lane: usize, pick: &Pick, source| pick.source == source && pick.lane as usize == lane;
    let staying = |source| {
        picks.iter().enumerate().filter(|(lane, pick)| pick.is_some_and(|pick| stays(*lane, &pick, source))).count()
    };
    if let Some(&source) = sources.iter().find(|&&source| source.shape() == shape && 2 * staying(source) > picks.len())
    {
        picks.iter_mut().enumerate().for_each(|(lane, pick)| _ = pick.take_if(|pick| stays(lane, pick, source)));
        return source;
    }

    let literals: Vec<_> = sources.iter().filter_map(|&source| Some((source, source.literal()?))).collect();
    let take_constant = |pick: &mut Option<Pick>| {
        let (_, literal) = literals.iter().find(|(source, _)| pick.is_some_and(|pick| pick.source == *source))?;
        Some(literal.lane(pick.take()?.lane))
    };
    let constants: Vec<_> = picks.iter_mut().map(take_constant).collect();
    match constants.iter().flatten().next() {
        // What a shift brings in is only a few lanes, and filling all would take longer.
        Some(&fill) if let Some((start, lanes)) = short_run(&constants, fill).filter(|_| !shape.is_mask()) => {
            b.insert(b.undef(shape), b.int(shape.with_lanes(lanes), fill as i64), start)
        }
        Some(&fill) => b.constant(Literal::from_fn(shape, |lane| constants[lane as usize].unwrap_or(fill))),
        None => b.undef(shape),
    }
}

/// The start and the length of the constants, if they are equal and one small instruction can write them.
fn short_run(constants: &[Option<u64>], fill: u64) -> Option<(u32, u32)> {
    let (start, lanes) = (constants.iter().position(Option::is_some)?, constants.iter().flatten().count());
    let is_run = constants[start..start + lanes].iter().all(|&constant| constant == Some(fill));
    (is_run && lanes.is_power_of_two() && 2 * lanes <= constants.len()).then_some((start as u32, lanes as u32))
}
