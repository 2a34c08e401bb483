//! Makes one access of those of neighbouring bytes.

use indexmap::IndexMap;

use super::{WINDOW, place::Place};
use crate::{
    access::{address::advance, transfer::Transfer},
    analysis::alignment::Alignments,
    marks::take_assumption,
    optimize::vectorize::Variation,
    prelude::*,
};

const DWORD: i64 = 4;
/// The most bytes of one message: for a thread, for all of a subgroup's work-items alike, and for each of them.
const MAX_BLOCK: i64 = 256;
const MAX_UNIFORM: i64 = 64;
const MAX_VARYING: i64 = 16;

/// The loads or the stores that can be joined, each run by rising address.
pub fn runs<'c>(places: &[Place<'c>], is_store: bool, variation: &Variation<'c>) -> Vec<Vec<Op<'c>>> {
    let mut families = IndexMap::<_, Vec<usize>>::new();
    for (index, place) in places.iter().enumerate().filter(|(_, place)| place.is_store == is_store) {
        // Where neighbouring lanes have neighbouring elements, the access is a block already.
        if place.bytes.is_some_and(|bytes| variation.step(place.base) != Some(bytes)) {
            families.entry((place.base, place.space, place.bytes)).or_default().push(index);
        }
    }
    let mut runs = vec![];
    for ((base, _, bytes), mut family) in families {
        let most = match variation.is_uniform(base) {
            true if variation.has_lanes() => MAX_UNIFORM,
            true => MAX_BLOCK,
            false => MAX_VARYING,
        };
        let bytes = bytes.expect("they are whole");
        family.sort_by_key(|&index| places[index].offset);
        for neighbours in family.chunk_by(|&x, &y| places[x].distance_to(&places[y]) == Some(bytes)) {
            let mut rest = neighbours;
            while let [first, ..] = rest {
                let longest = if is_aligned(places[*first].op) { rest.len().min((most / bytes) as usize) } else { 1 };
                let fits = |&count: &usize| count as i64 * bytes % DWORD == 0 && may_meet(&rest[..count], places);
                let run = rest.split_off(..(2..=longest).rev().find(fits).unwrap_or(1)).expect("it is within the rest");
                runs.extend((run.len() > 1).then(|| run.iter().map(|&index| places[index].op).collect()));
            }
        }
    }
    runs
}

fn is_aligned(op: Op) -> bool {
    Transfer::of(op).is_some_and(|it| i64::from(it.access.align.max(Alignments::of_expression(it.address))) >= DWORD)
}

/// Whether the loads can move up to their first, or the stores down to their last.
fn may_meet(run: &[usize], places: &[Place]) -> bool {
    let (first, last) = run.iter().fold((usize::MAX, 0), |(first, last), &index| (first.min(index), last.max(index)));
    let is_free = |&index: &usize| {
        let passed = if places[index].is_store { index + 1..last } else { first..index };
        passed.into_iter().all(|other| !places[other].conflicts_with(&places[index]))
    };
    last - first <= WINDOW && run.iter().all(is_free)
}

pub fn join<'c>(run: &[Op<'c>], b: &Builder<'c>) {
    run.iter().for_each(|&op| _ = take_assumption(b, op));
    // An earlier join may have replaced operands that were loaded.
    let transfers = Vec::from_iter(run.iter().filter_map(|&op| Transfer::of(op)));
    let Transfer { access, shape, is_store, .. } = transfers[0];
    let place =
        (0..run.len()).reduce(|x, y| if run[x].is_before(run[y]) == is_store { y } else { x }).expect("several");
    let address = advance(b.before(run[place]), transfers[place].address, -i64::from(shape.bytes()) * place as i64);
    let elements = shape.with_lanes(shape.lanes * run.len() as u32);
    let all = if shape.element.bytes() < 4 { Element::I32.vector(elements.bytes() / 4) } else { elements };
    let stored = Vec::from_iter(transfers.iter().filter_map(|it| Some(b.bitcast(it.data?, shape.element))));
    let data = is_store.then(|| b.bitcast(b.concat(&stored), all.element));
    let access = Access { align: access.align.max(DWORD as u32), ..access };
    let Some(loaded) = (Transfer { access, address, shape: all, data, ..transfers[0] }).build(b) else {
        return b.erase_all(run);
    };
    for (&load, index) in run.iter().zip(0..) {
        let own = b.before(load).slice(b.bitcast(loaded, shape.element), index * shape.lanes, shape.lanes);
        b.replace(load, b.bitcast(own, load.result().shape().element));
    }
}
