//! `vector.mask`, which holds the op that it masks.

use crate::import::core::prelude::*;

pub const ROWS: &[Row] = &[("vector.mask", Control(masked))];

/// The ops whose rules heed [`enclosing_mask`].
const MASKABLE: [&str; 7] =
    ["transfer_read", "transfer_write", "gather", "reduction", "multi_reduction", "contract", "outerproduct"];

/// The mask of the `vector.mask` around the op, if there is one.
pub fn enclosing_mask<'c>(s: &Site<'_, 'c>) -> Option<Value<'c>> {
    source_mask(s.op).map(|mask| s.parts_of(mask)[0])
}

fn around(op: Op<'_>) -> Option<Op<'_>> {
    Some(op.block().parent()).filter(|parent| parent.name() == "vector.mask")
}

/// As [`enclosing_mask`], as the source has it.
pub fn source_mask(op: Op<'_>) -> Option<Value<'_>> {
    around(op).map(|parent| parent.operand(0))
}

/// The op within a `vector.mask`; any other as it is.
pub fn masked_op(op: Op<'_>) -> Op<'_> {
    if op.name() == "vector.mask" { op.children()[0] } else { op }
}

/// The `vector.mask` around `op`, or else `op`.
pub fn with_mask(op: Op<'_>) -> Op<'_> {
    around(op).unwrap_or(op)
}

fn masked<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let (s, block) = (frame.site(op), op.blocks()[0]);
    for op in block.ops().into_iter().filter(|&op| op != block.terminator()) {
        let is_known = op.name().strip_prefix("vector.").is_some_and(|name| MASKABLE.contains(&name));
        s.support(is_known, format_args!("`{}` cannot be masked", op.name()))?;
    }
    let mut results = frame.translate_block(block, vec![])?;
    let s = frame.site(op);
    if let (Ok(passthru), [result]) = (s.carried(1), &mut results[..]) {
        s.support(s.carried(0)?.shape().lanes == result.shape().lanes, "a passthru needs a mask of the result's size")?;
        *result = s.b.select(s.carried(0)?, *result, passthru);
    }
    Ok(results)
}
