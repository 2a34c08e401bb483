//! A loop that reduces a tile in each round combines the tiles lane by lane instead, and the result is reduced once.

use super::{
    masked::masked_op,
    upstream::{Upstream, extents},
};
use crate::{
    import::{core::numbers, types::Lanes},
    prelude::*,
};

/// The most that the loop may carry for it.
const MAX_BYTES: u32 = 1024;
/// The kinds for which neither the order counts, nor how often the first value is taken.
const KINDS: [&str; 8] = [
    "arith.minnumf",
    "arith.maxnumf",
    "arith.minimumf",
    "arith.maximumf",
    "arith.minsi",
    "arith.maxsi",
    "arith.minui",
    "arith.maxui",
];

pub fn sink<'c>(module: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    // A product has no registers to spare.
    let is_product = |op: &Op| matches!(masked_op(*op).name(), "vector.contract" | "xegpu.dpas");
    for around in module.descendants().into_iter().filter(|op| op.name() == "scf.for") {
        if !around.children().iter().any(is_product) {
            (0..around.results().len()).for_each(|number| _ = carry_tile(around, number, Upstream(b)));
        }
    }
    Ok(())
}

/// Does so if result `number` of the loop is only the accumulator of a reduction.
fn carry_tile<'c>(around: Op<'c>, number: usize, b: Upstream<'_, 'c>) -> Option<()> {
    let (body, first) = (around.blocks()[0], Use { user: around, index: 3 + number });
    let (carried, last, start) = (body.arguments()[1 + number], around.results()[number], around.operand(first.index));
    let reduction = carried.sole_use().filter(|it| it.index == 1 && it.user.name() == "vector.multi_reduction")?.user;
    reduction.result().sole_use().filter(|it| it.user == body.terminator() && it.index == number)?;
    let (tile, kind) = (reduction.operand(0), reduction.attribute::<Attr>("kind")?.to_string());
    let combine = KINDS.into_iter().find(|name| kind == format!("#vector.kind<{}>", &name["arith.".len()..]))?;
    Lanes::of(tile.ty()).ok().filter(|lanes| lanes.shape.bytes() <= MAX_BYTES)?;

    b.ir().load_dialect("arith");
    b.before(around).locate(reduction.location());
    let (reduced, uses) = (numbers(reduction, "reduction_dims"), last.uses());
    let kept = (0..).zip(extents(tile)).map(|(at, size)| if reduced.contains(&at) { 1 } else { size });
    let spread = if extents(start).is_empty() { start } else { b.reshape(start, &Vec::from_iter(kept)) };
    b.set_operand(first, b.plain("vector.broadcast", &[spread], tile.ty()));
    [carried, last].into_iter().for_each(|value| b.set_type(value, tile.ty()));
    let once = b.after(around).copy(reduction);
    [last, start].into_iter().enumerate().for_each(|(index, value)| b.set_operand(Use { user: once, index }, value));
    uses.into_iter().for_each(|usage| b.set_operand(usage, once.result()));
    b.before(reduction).set_type(reduction.result(), tile.ty());
    b.replace(reduction, b.arith(combine, carried, tile));
    Some(())
}
