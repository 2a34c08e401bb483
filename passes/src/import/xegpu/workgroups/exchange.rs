//! Turns a subgroup's share under one deal into that under another: in its registers, or through shared local memory.

use super::{
    barriers::{Access, Accesses},
    deal::{Deal, corners, gcd},
};
use crate::import::mlir::upstream::{Upstream, extents, spelled};
use crate::{
    import::{
        mlir::descriptor::DYNAMIC,
        types::{Lanes, lane_type},
    },
    prelude::*,
};

/// Half of what the smallest devices have. A larger vector passes through in parts.
const MAX_BUFFER_BYTES: i64 = 32 << 10;

/// The part of `share` that is the subgroup's under `to`, which `from` includes.
pub fn narrow<'c>(b: Upstream<'_, 'c>, share: Value<'c>, from: &Deal, to: &Deal) -> Value<'c> {
    let changed = from.0.iter().zip(&to.0).enumerate().filter(|(_, (from, to))| from != to);
    changed.fold(share, |share, (at, (_, &cut))| {
        let mut sizes = extents(share);
        let (outer, inner) = (sizes[..at].iter().product::<i64>(), sizes[at + 1..].iter().product::<i64>());
        let [rounds, tile] = [outer * sizes[at] / cut.period(), cut.tile * inner];
        let by_owner = b.transpose(b.reshape(share, &[rounds, cut.owners, tile]), &[1, 0, 2]);
        let state =
            b.state("vector.extract", &[by_owner, b.owner(cut)]).attribute("static_position", b.array(&[DYNAMIC]));
        sizes[at] /= cut.owners;
        b.reshape(b.create(state, &[b.vector(&[rounds, tile], share.ty())]).result(), &sizes)
    })
}

/// The shared local memory that all exchanges of a function use in turn.
pub struct Buffer<'c> {
    entry: Block<'c>,
    memory: Option<(Value<'c>, i64)>,
}

impl<'c> Buffer<'c> {
    pub fn new(entry: Block<'c>) -> Self {
        Self { entry, memory: None }
    }

    /// Builds before `anchor`, which all subgroups must get to, and notes the accesses that need barriers.
    pub fn exchange(
        &mut self,
        b: Upstream<'_, 'c>,
        anchor: Op<'c>,
        share: Value<'c>,
        [from, to]: [&Deal; 2],
        accesses: &mut Accesses<'c>,
    ) -> Checked<Value<'c>> {
        let lanes = Lanes::of(lane_type(share.ty()))?;
        let (sizes, bytes) = (from.whole_of(&extents(share)), i64::from(lanes.shape.bytes()));
        let band = band(&sizes, MAX_BUFFER_BYTES / bytes);
        let location = b.location();
        let memory = self.reserve(b, band.iter().product::<i64>() * bytes);
        b.before(anchor).locate(location);
        let (stored, restore) = in_whole_bytes(b, share, lanes);
        let ty = b.ty(&format!("memref<{}{}, 3>", spelled(&band), lane_type(stored.ty())));
        let passage =
            Passage { b, anchor, view: b.plain("memref.view", &[memory, b.index(0)], ty), band: &band, sizes: &sizes };

        let [given, taken] = [from, to].map(|deal| passage.pieces(deal));
        let piece = b.vector(&taken.sizes, stored.ty());
        let mut pieces = vec![b.plain("ub.poison", &[], piece); taken.corners.len()];
        for first in corners(&sizes, &band) {
            let stores = given.corners.iter().filter_map(|corner| {
                let part = b.slice(stored, corner, &given.sizes);
                let store = |place: &[_]| b.create(b.state("vector.store", &[&[part], place].concat()), &[]);
                passage.if_within(&first, from, corner, &[], store)
            });
            accesses.extend(stores.collect::<Vec<_>>().first().map(|&op| (op, Access::of_buffer(memory, true))));
            let loads = taken.corners.iter().zip(&mut pieces).filter_map(|(corner, loaded)| {
                let load = |place: &[_]| b.create(b.state("vector.load", place), &[piece]);
                passage.if_within(&first, to, corner, &[*loaded], load).inspect(|op| *loaded = op.result())
            });
            accesses.extend(loads.collect::<Vec<_>>().first().map(|&op| (op, Access::of_buffer(memory, false))));
        }
        let joined = b.join(&pieces, &to.share_of(&sizes));
        Ok(restore
            .into_iter()
            .fold(joined, |value, (name, like)| b.plain(name, &[value], b.vector(&extents(value), like))))
    }

    /// Moves the builder.
    fn reserve(&mut self, b: Upstream<'_, 'c>, bytes: i64) -> Value<'c> {
        let ty = |bytes| b.ty(&format!("memref<{bytes}xi8, 3>"));
        let allocate = || {
            let state = b.state("memref.alloca", &[]).operands([]).with_segments();
            (b.at_start(self.entry).create(state, &[ty(0)]).result(), 0)
        };
        let (memory, reserved) = self.memory.get_or_insert_with(allocate);
        *reserved = bytes.max(*reserved);
        b.set_type(*memory, ty(*reserved));
        *memory
    }
}

/// The largest part of a vector of `sizes` that divides it, and has at most so many elements.
fn band(sizes: &[i64], most: i64) -> Vec<i64> {
    let mut band = sizes.to_vec();
    for at in 0..band.len() {
        let others = band.iter().product::<i64>() / band[at];
        band[at] = (1..=sizes[at].min(most / others)).rfind(|part| sizes[at] % part == 0).unwrap_or(1);
    }
    band
}

/// `share` with lanes that memory holds one by one, and the casts that lead back.
fn in_whole_bytes<'c>(
    b: Upstream<'_, 'c>,
    share: Value<'c>,
    lanes: Lanes,
) -> (Value<'c>, Vec<(&'static str, Type<'c>)>) {
    let carrier = 8 * lanes.shape.bytes();
    if lanes.bits == carrier {
        return (share, vec![]);
    }
    let [bits, wide] = [lanes.bits, carrier].map(|bits| b.vector(&extents(share), b.ty(&format!("i{bits}"))));
    let cast = "builtin.unrealized_conversion_cast";
    (b.plain("arith.extui", &[b.plain(cast, &[share], bits)], wide), vec![("arith.trunci", bits), (cast, share.ty())])
}

/// A vector of `sizes` on its way through a `view` of the buffer, a `band` at a time.
struct Passage<'a, 'c> {
    b: Upstream<'a, 'c>,
    anchor: Op<'c>,
    view: Value<'c>,
    band: &'a [i64],
    sizes: &'a [i64],
}

/// Parts of a share, none of which crosses the end of a tile or of a band.
struct Pieces {
    sizes: Vec<i64>,
    corners: Vec<Vec<i64>>,
}

impl<'c> Passage<'_, 'c> {
    fn pieces(&self, deal: &Deal) -> Pieces {
        let share = deal.share_of(self.sizes);
        let sizes: Vec<_> =
            deal.tile_in(&share).into_iter().zip(self.band).map(|(tile, &band)| gcd(tile, band)).collect();
        Pieces { corners: corners(&share, &sizes), sizes }
    }

    /// Lets `access` move the piece at `corner` of the share, in the subgroups where it lies in the band at `first`.
    fn if_within(
        &self,
        first: &[i64],
        deal: &Deal,
        corner: &[i64],
        otherwise: &[Value<'c>],
        access: impl FnOnce(&[Value<'c>]) -> Op<'c>,
    ) -> Option<Op<'c>> {
        let (b, mut place, mut tests) = (self.b, vec![self.view], vec![]);
        for (at, &cut) in deal.0.iter().enumerate() {
            let is_within =
                |owner| (0..self.band[at]).contains(&(cut.place(corner[at]) + owner * cut.tile - first[at]));
            (0..cut.owners).any(is_within).then_some(())?;
            let offset = *place.push_mut(b.arith_by("arith.subi", b.place(cut, corner[at]), first[at]));
            if !(0..cut.owners).all(is_within) {
                let offset = b.plain("arith.index_cast", &[offset], b.ty("i32"));
                tests.push(b.icmp_to(IntRelation::Ult, offset, self.band[at]));
            }
        }
        Some(match tests.into_iter().reduce(|x, y| b.and(x, y)) {
            Some(is_within) => b.when(self.anchor, is_within, otherwise, || access(&place).results()),
            None => access(&place),
        })
    }
}
