//! The ops on vectors that upstream deals out rightly, and on what terms. Its patterns pair the tiles of the operands
//! off in order, and never ask where they lie.

use super::deal::{Cut, Deal};
use crate::{import::types::lane_type, prelude::*};

/// How a vector is dealt out.
#[derive(Clone, Debug)]
pub struct Dealt {
    pub deal: Deal,
    /// All its elements are equal, so any tile can stand for another.
    pub is_splat: bool,
}

impl Dealt {
    pub fn require(&self, deal: &Deal, what: &str) -> Checked {
        let fits = self.deal == *deal || self.is_splat && self.deal.is_like(deal);
        require(
            fits,
            &format!(
                "{what} has {}",
                if self.deal.is_whole() { "no layout to match" } else { "another layout than it needs" }
            ),
        )
    }
}

pub fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(Refusal::unsupported(fault)) }
}

/// Checks an op that has one vector result, whose layout says `result`. Says whether that is a splat.
pub fn check(op: Op, operands: &[Dealt], result: &Deal) -> Checked<bool> {
    let numbers = |name| op.attribute(name).and_then(Attr::numbers).unwrap_or_default();
    let gives =
        |cuts: Vec<Cut>| require(cuts == result.0, "the layout of its result does not follow from its operands'");
    let counts_from_zero =
        || require(!result.is_shifted(), "its layout cannot count from the start of an `sg_id_range`");
    match op.name() {
        "arith.constant" if numbers("value").len() == 1 => {
            // Upstream makes only one tile of it, and a reduction takes only one of its accumulator.
            let needs_all = |Use { user, index }| user.name() != "vector.multi_reduction" || index != 1;
            let is_enough = result.rounds() == 1 || !op.result().has_use(needs_all);
            require(is_enough, "the layout of a splat cannot give a subgroup several tiles")?;
            return Ok(true);
        }
        "arith.constant" => {
            let is_index = matches!(lane_type(op.result().ty()).kind(), TypeKind::Index);
            let is_known = result.is_whole() || is_index && is_ramp(&numbers("value"), &result.sizes());
            require(
                is_known,
                "a constant with a layout must be a splat, or indices that rise evenly in a line or in several rows",
            )?;
            counts_from_zero()?;
        }
        "vector.step" | "vector.constant_mask" | "vector.create_mask" => counts_from_zero()?,
        "vector.broadcast" => {
            let source = &operands[0].deal;
            require(
                source.rounds() == result.rounds(),
                "its layout gives a subgroup more tiles than the source's does",
            )?;
            let stretched = |(from, to): (&Cut, &Cut)| if from.size == 1 { *from } else { *to };
            let kept = source.0.iter().zip(&result.0[result.0.len() - source.0.len()..]).map(stretched);
            operands[0].require(&Deal(kept.collect()), "the source")?;
            return Ok(operands[0].is_splat || source.sizes().iter().all(|&size| size == 1));
        }
        "vector.shape_cast" => {
            let [from, to] = [&operands[0].deal, result].map(|deal| deal.0.iter().filter(|cut| cut.size > 1));
            require(
                from.eq(to),
                "with a layout it can only add or drop dimensions of size 1, and must cut the others alike",
            )?;
        }
        "vector.transpose" => {
            let (source, permutation) = (&operands[0].deal.0, numbers("permutation"));
            gives(permutation.iter().map(|&at| source[at as usize]).collect())?;
            let keeps_order = permutation.iter().filter(|&&at| source[at as usize].rounds() > 1).is_sorted();
            require(
                keeps_order,
                "its layout gives a subgroup several tiles along both of the dimensions that it swaps",
            )?;
        }
        "vector.multi_reduction" => {
            let (reduced, source) = (numbers("reduction_dims"), &operands[0].deal.0);
            let is_local = reduced.iter().all(|&at| source[at as usize].is_whole());
            require(is_local, "the layout cuts a dimension that it reduces")?;
            gives((0..).zip(source).filter(|(at, _)| !reduced.contains(at)).map(|(_, &cut)| cut).collect())?;
            operands[1].require(result, "the accumulator")?;
            let is_known = result.rounds() == 1 || operands[1].is_splat;
            require(is_known, "its layout gives a subgroup several tiles, so the accumulator must be a splat")?;
        }
        "xegpu.dpas" => {
            let (&[_, inner], &[depth, _], &[rows, columns]) =
                (&operands[0].deal.0[..], &operands[1].deal.0[..], &result.0[..])
            else {
                return Err("with a layout, its operands must have two dimensions".into());
            };
            require(inner.is_whole() && depth.is_whole(), "the layout of a factor cuts the inner dimension")?;
            operands[0].require(&Deal(vec![rows, inner]), "the first factor")?;
            operands[1].require(&Deal(vec![depth, columns]), "the second factor")?;
            operands.get(2).map_or(Ok(()), |accumulator| accumulator.require(result, "the accumulator"))?;
        }
        "xegpu.convert_layout" => {
            require(operands[0].deal == *result, "it cannot move tiles to the subgroups of another layout")?
        }
        name if name.starts_with("arith.") || name.starts_with("math.") => {
            require(
                operands.iter().all(|operand| !operand.deal.0.is_empty()),
                "with a layout, all its operands must be vectors",
            )?;
            operands.iter().try_for_each(|operand| operand.require(result, "an operand"))?;
            return Ok(operands.iter().all(|operand| operand.is_splat));
        }
        _ => return Err(Refusal::unsupported(UNKNOWN)),
    }
    Ok(false)
}

pub const UNKNOWN: &str = "it cannot have a layout, or take a value that has one";

/// Upstream takes the step along a single row for the step between rows.
fn is_ramp(numbers: &[u64], sizes: &[i64]) -> bool {
    let (&[columns] | &[2..=i64::MAX, columns]) = sizes else { return false };
    let rises_evenly = |step: usize, within: usize| {
        let pairs = numbers.chunks(within).flat_map(|run| run.iter().zip(run.iter().skip(step)));
        pairs.map(|(before, after)| after.wrapping_sub(*before)).is_sorted_by(|x, y| x == y)
    };
    !numbers.is_empty() && rises_evenly(1, columns as usize) && rises_evenly(columns as usize, numbers.len())
}
