//! What a factor of a product was extended, spread or loaded from, and which lanes of a masked product count.

use super::{linear::Linear, masked::masked_op, tiles::Tile};
use crate::{
    idioms::parameter_for,
    import::{
        core::{numbers, prelude::*},
        types::{dimensions, lane_type},
    },
};

#[derive(Clone)]
pub struct Factor<'c> {
    pub source: Value<'c>,
    /// For each dimension of `source`, the loop that it follows; none where one element serves.
    pub loops: Vec<Option<usize>>,
    pub is_unsigned: bool,
}

impl<'c> Factor<'c> {
    pub fn whole(source: Value<'c>, loops: &[usize]) -> Self {
        Self {
            source,
            loops: loops.iter().copied().map(Some).collect(),
            is_unsigned: lane_type(source.ty()).is_unsigned(),
        }
    }

    /// Looks through broadcasts, transpositions and one extension.
    pub fn of(source: Value<'c>, loops: impl IntoIterator<Item = usize>) -> Self {
        let (mut factor, mut is_extended) = (Self::whole(source, &Vec::from_iter(loops)), false);
        while let Some(op) = factor.source.definition().filter(|op| op.operand_count() == 1 && op.blocks().is_empty()) {
            let (from, to) = (dimensions(op.operand(0).ty()), dimensions(factor.source.ty()));
            let has_plain_lanes =
                Lanes::of(op.operand(0).ty()).is_ok() && lane_type(op.operand(0).ty()).small_float().is_none();
            match op.name() {
                "arith.extf" | "arith.extsi" | "arith.extui" if !is_extended && has_plain_lanes => {
                    (is_extended, factor.is_unsigned) = (true, op.name() == "arith.extui");
                }
                "vector.broadcast" => factor.loops.drain(..to.len() - from.len()).for_each(drop),
                "vector.transpose" => {
                    let pairs = numbers(op, "permutation").into_iter().zip(factor.loops.clone());
                    pairs.for_each(|(at, each)| factor.loops[at as usize] = each);
                }
                "vector.shape_cast" if from.iter().filter(|&&it| it > 1).eq(to.iter().filter(|&&it| it > 1)) => {
                    let mut kept = to.iter().zip(factor.loops).filter(|(size, _)| **size > 1).map(|(_, each)| each);
                    factor.loops =
                        from.iter().map(|&size| (size > 1).then(|| kept.next()).flatten().flatten()).collect();
                }
                _ => break,
            }
            factor.source = op.operand(0);
        }
        let map = read_by(factor.source)
            .and_then(|op| op.attribute("permutation_map"))
            .and_then(Attr::picked_dimensions)
            .unwrap_or_default();
        for (at, size) in dimensions(factor.source.ty()).into_iter().enumerate() {
            factor.loops[at].take_if(|_| size == 1 || map.get(at) == Some(&None));
        }
        factor
    }

    /// Whether it was loaded with zeros from `bound` on, along this loop. A matrix is padded with zeros for poison too.
    pub fn is_zero_from(&self, each: usize, bound: &Linear<'c>) -> bool {
        let is_zero = |op: Op| op.name() == "ub.poison" && self.loops.len() > 1 || numbers(op, "value") == [0];
        let mut source = self.source;
        // These keep a zero.
        while let Some(op) = source
            .definition()
            .filter(|op| ["arith.extf", "arith.truncf", "arith.sitofp", "arith.uitofp"].contains(&op.name()))
        {
            source = op.operand(0);
        }
        let read = read_by(source).filter(|op| op.operand_group(2)[0].definition().is_some_and(is_zero));
        let has_zero = lane_type(source.ty()).small_float() != Some(genx_dialects::ir::SmallFloat::E8M0);
        let at = self.loops.iter().position(|&it| it == Some(each)).filter(|_| has_zero);
        read.and_then(Tile::of).zip(at).is_some_and(|(tile, at)| tile.stops_at(at, bound))
    }
}

/// The `vector.transfer_read` that gives `vector`, perhaps under a mask without a passthru.
fn read_by(vector: Value<'_>) -> Option<Op<'_>> {
    let op = vector.definition().filter(|op| op.name() != "vector.mask" || op.operand_count() == 1)?;
    Some(masked_op(op)).filter(|op| op.name() == "vector.transfer_read")
}

/// Whether no lane of `vector` from `bound` on, along dimension `at`, has an effect.
pub fn is_dead_from<'c>(vector: Value<'c>, at: usize, bound: &Linear<'c>) -> bool {
    const MAX_VALUES: usize = 64;
    let (mut pending, mut seen) = (vec![vector], FxHashSet::default());
    // A bound that is computed anew between the product and the store would be another.
    let is_fixed_at = |block: Block<'c>| {
        let cfg = Cfg::from_entry(block.parent().blocks()[0]);
        let precedes = |input: Value| {
            cfg.number(input.block()).zip(cfg.number(block)).is_some_and(|(x, y)| x != y && cfg.dominates(x, y))
        };
        bound.inputs().all(precedes)
    };
    while let Some(value) = pending.pop() {
        for usage @ Use { user, index } in value.uses() {
            let next = match user.name() {
                "vector.transfer_write" if index == 0 && Tile::of(user).is_some_and(|it| it.stops_at(at, bound)) => {
                    continue;
                }
                "vector.yield" => Some(user.block().parent().results()[index]),
                "vector.contract" | "vector.outerproduct" if index == 2 => Some(user.result()),
                "vector.multi_reduction" if index == 1 => Some(user.result()),
                "cf.br" | "cf.cond_br" => parameter_for(usage).filter(|to| is_fixed_at(to.block())),
                // Other lanes could divide by zero.
                name if name.ends_with('i') && (name.contains("div") || name.contains("rem")) => None,
                name if name.starts_with("arith.") || name.starts_with("math.") => {
                    Some(user.result()).filter(|_| user.results().len() == 1)
                }
                _ => None,
            };
            match next {
                Some(next) if seen.len() < MAX_VALUES => pending.extend(seen.insert(next).then_some(next)),
                _ => return false,
            }
        }
    }
    true
}
