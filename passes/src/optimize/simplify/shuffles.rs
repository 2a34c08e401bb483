//! Shuffles of shuffles, and shuffles that are regions or constants.

use crate::{
    analysis::picks::{Pick, picks_of},
    prelude::*,
};

pub fn collapse<'c>(_: Op, shuffle: genx::Shuffle<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let shape = shuffle.sources[0].shape().with_lanes(shuffle.picks.len() as u32);
    let picks = look_through_shuffles(picks_of(&shuffle));
    let mut sources: Vec<Value> = vec![];
    for pick in picks.iter().flatten() {
        if !sources.contains(&pick.source) {
            sources.push(pick.source);
        }
    }

    if sources.is_empty() {
        return Some(b.undef(shape));
    }
    if let Some(literals) = sources.iter().map(|source| source.literal()).collect::<Option<Vec<_>>>() {
        let bits = |pick: Pick| {
            literals[sources.iter().position(|&source| source == pick.source).unwrap_or(0)].lane(pick.lane)
        };
        return Some(b.constant(Literal::from_fn(shape, |lane| picks[lane as usize].map_or(0, bits))));
    }
    if let [source] = sources[..]
        && let Some(region) = fit_with_gaps(&picks, source.shape().lanes)
    {
        return Some(b.read(source, region, shape.lanes));
    }
    if sources == shuffle.sources {
        return None;
    }
    let start =
        |source| sources.iter().take_while(|&&other| other != source).map(|other| other.shape().lanes).sum::<u32>();
    Some(b.shuffle(
        &sources,
        picks.iter().map(|pick| pick.map_or(-1, |pick| (start(pick.source) + pick.lane) as i32)).collect(),
    ))
}

/// Takes lanes from the sources of each shuffle that has no other user.
fn look_through_shuffles(mut picks: Vec<Option<Pick>>) -> Vec<Option<Pick>> {
    let mut seen = vec![];
    while let Some(source) = picks.iter().flatten().map(|pick| pick.source).find(|source| !seen.contains(source)) {
        seen.push(source);
        let inner = match source.definition().map(|op| op.view()) {
            Some(View::Shuffle(inner)) if source.sole_use().is_some() => picks_of(&inner),
            _ => continue,
        };
        for pick in picks.iter_mut().filter(|pick| pick.is_some_and(|pick| pick.source == source)) {
            *pick = pick.and_then(|pick| inner[pick.lane as usize]);
        }
    }
    picks
}

/// A region with these picks. With unspecified lanes, only a single row is looked for.
fn fit_with_gaps(picks: &[Option<Pick>], source_lanes: u32) -> Option<Region> {
    if let Some(elements) = picks.iter().map(|pick| pick.map(|pick| pick.lane)).collect::<Option<Vec<_>>>() {
        return Region::fit(&elements);
    }
    let lanes = picks.len() as u32;
    let known = (0..).zip(picks).filter_map(|(lane, pick)| Some((lane, pick.as_ref()?.lane)));
    let (first_lane, first) = known.clone().next()?;
    let stride = known
        .clone()
        .nth(1)
        .map_or(Some(0), |(lane, element)| Some(element.checked_sub(first)? / (lane - first_lane)))?;
    let region = Region::strided(first.checked_sub(first_lane * stride)?, lanes, stride);
    (region.end(lanes) <= source_lanes.into()
        && known.into_iter().all(|(lane, element)| region.element(lane) == element))
    .then_some(region)
}
