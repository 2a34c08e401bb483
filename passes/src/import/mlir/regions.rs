//! The ops that hold a block of other ops.

use genx_dialects::ir::{Op, Result, Value};
use rustc_hash::FxHashSet;

use super::element_place;
use crate::import::{
    atomics::retry,
    program::all_within,
    rules::{self, Row, Rule::*},
    site::Site,
    types::parts,
    walk::ValueMap,
};

pub const ROWS: &[Row] = &[("vector.mask", Many(masked)), ("memref.generic_atomic_rmw", One(generic_update))];

/// The ops whose rules heed [`enclosing_mask`].
const MASKABLE: [&str; 7] =
    ["transfer_read", "transfer_write", "gather", "reduction", "multi_reduction", "contract", "outerproduct"];

/// The mask of the `vector.mask` around the op, if there is one.
pub fn enclosing_mask<'c>(s: &Site<'_, 'c>) -> Option<Value<'c>> {
    let parent = s.op.block().parent();
    (parent.name() == "vector.mask").then(|| s.parts_of(parent.operand(0))[0])
}

fn masked<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let block = s.op.blocks()[0];
    for op in block.ops().into_iter().filter(|&op| op != block.terminator()) {
        let is_known = op.name().strip_prefix("vector.").is_some_and(|name| MASKABLE.contains(&name));
        s.require(is_known, format_args!("`{}` cannot be masked", op.name()))?;
    }
    let mut results = translate_body(s, vec![])?;
    if let (Ok(passthru), [result]) = (s.carried(1), &mut results[..]) {
        s.require(s.carried(0)?.shape().lanes == result.shape().lanes, "a passthru needs a mask of the result's size")?;
        *result = s.b.select(s.carried(0)?, *result, passthru);
    }
    Ok(results)
}

fn generic_update<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    retry(s, element_place(s, 0)?, s.result()?, None, |old| Ok(translate_body(s, vec![old])?[0]))
}

/// Translates the op's one block here, and gives the parts of what it yields.
fn translate_body<'c>(s: &Site<'_, 'c>, arguments: Vec<Value<'c>>) -> Result<'c, Vec<Value<'c>>> {
    let block = s.op.blocks()[0];
    let within = all_within(s.op);
    let own_blocks: FxHashSet<_> = within.iter().map(|op| op.block()).collect();
    let used = within.into_iter().chain([s.op]).flat_map(Op::operands);
    let outer = used.filter(|value| !own_blocks.contains(&value.block()));
    let mut values: ValueMap = outer.map(|value| (value, s.parts_of(value).to_vec())).collect();
    values.extend(block.arguments().into_iter().zip(arguments.into_iter().map(|argument| vec![argument])));
    for op in block.ops().into_iter().filter(|&op| op != block.terminator()) {
        s.b.locate(op.location());
        let mut results = rules::apply(Site::new(s.kernel, op, &values))?.into_iter();
        for source in op.results() {
            values.insert(source, results.by_ref().take(s.check(parts(source.ty()))?.len()).collect());
        }
    }
    Ok(block.terminator().operands().iter().flat_map(|yielded| &values[yielded]).copied().collect())
}
