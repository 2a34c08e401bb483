//! Small shapes in the IR that several passes look for or build.

use crate::prelude::*;

/// The inputs of the op that defines `value`, if it is of that kind.
pub fn inputs_of<const N: usize>(kind: AluOp, value: Value<'_>) -> Option<[Value<'_>; N]> {
    value.defined_by::<genx::Alu>().filter(|alu| alu.kind == kind)?.inputs.try_into().ok()
}

/// `x`, if `value` is `x` with every bit flipped.
pub fn negation_of(value: Value<'_>) -> Option<Value<'_>> {
    let [x, mask] = inputs_of(AluOp::Xor, value)?;
    (mask.splat_bits()? == value.shape().element.all_ones()).then_some(x)
}

/// What `value` is a zero or sign extension of.
pub fn extension_input(value: Value<'_>) -> Option<Value<'_>> {
    let genx::Cast { kind, input } = value.defined_by()?;
    matches!(kind, CastOp::Zext | CastOp::Sext).then_some(input)
}

/// The vector and the lane of it that `value` repeats.
pub fn uniform_source(value: Value<'_>) -> Option<(Value<'_>, u32)> {
    let read = value.defined_by::<genx::Read>().filter(|read| read.index.is_none())?;
    (read.region.uniform_stride(value.shape().lanes) == Some(0)).then_some((read.source, read.region.offset))
}

/// The value that holds the bits of `value` in the same register file.
pub fn without_bitcasts(mut value: Value<'_>) -> Value<'_> {
    while let Some(genx::Bitcast { input }) = value.defined_by()
        && input.shape().is_mask() == value.shape().is_mask()
    {
        value = input;
    }
    value
}

/// Whether [`edges_into`] sees every way into `block` from another.
pub fn is_entered_by_branches(block: Block) -> bool {
    block.predecessors().iter().all(|from| from.terminator().get::<Terminator>().is_some())
}

/// The edges that lead to `block`. One may come more than once.
pub fn edges_into(block: Block<'_>) -> Vec<Edge<'_>> {
    block.predecessors().into_iter().flat_map(Block::edges).filter(|edge| edge.target == block).collect()
}

/// The argument of a block that a branch passes this operand for.
pub fn parameter_for(usage: Use<'_>) -> Option<Value<'_>> {
    let parameters: Vec<_> = usage.user.successors().into_iter().flat_map(|block| block.arguments()).collect();
    // A branch's operands end with those of its successors.
    parameters.get((usage.index + parameters.len()).checked_sub(usage.user.operand_count())?).copied()
}

/// What the branches to a block pass for one of its arguments.
pub fn incoming(argument: Value<'_>) -> Vec<Value<'_>> {
    let block = argument.block();
    let position = block.arguments().iter().position(|&each| each == argument).expect("a block's argument");
    edges_into(block).into_iter().map(|edge| edge.arguments[position]).collect()
}

/// Builds copies of `ops` on the values that `replaced` has for their inputs, and adds their results to it.
pub fn replay<'c>(
    ops: impl IntoIterator<Item = Op<'c>>,
    replaced: &mut FxHashMap<Value<'c>, Value<'c>>,
    b: &Builder<'c>,
) {
    for op in ops {
        let user = b.copy(op);
        for (index, input) in op.operands().iter().enumerate() {
            replaced.get(input).into_iter().for_each(|&value| b.set_operand(Use { user, index }, value));
        }
        replaced.extend(op.results().into_iter().zip(user.results()));
    }
}

/// Moves `op` and all that follows it to a new block.
pub fn split_block<'c>(op: Op<'c>, b: &Builder<'c>) -> Block<'c> {
    let moved: Vec<_> = std::iter::successors(Some(op), |op| op.next()).collect();
    let block = b.append_block(op.block().parent());
    b.move_block_after(block, op.block());
    let anchor = b.at_end(block).op(Terminator::Return(vec![]));
    moved.into_iter().for_each(|op| b.move_before(op, anchor));
    b.erase(anchor);
    block
}

/// The vector that a read or a write indexes at run time.
pub fn indexed(op: Op<'_>) -> Option<Value<'_>> {
    match op.view() {
        View::Read(read) => read.index.map(|_| read.source),
        View::Write(write) => write.index.map(|_| write.base),
        _ => None,
    }
}

/// Whether the low dword of a 64-bit result is the same op on the low dwords of its inputs.
pub fn keeps_low_dword(alu: &genx::Alu) -> bool {
    use AluOp::*;
    matches!(alu.kind, Add | Sub | Mul | And | Or | Xor)
        || alu.kind == Shl && alu.inputs[1].splat_bits().is_some_and(|count| count < 32)
}

/// Whether each lane of the result comes from the same lane of the inputs.
pub fn is_lanewise(op: Op) -> bool {
    matches!(
        op.view(),
        View::Alu(_) | View::Cast(_) | View::Icmp(_) | View::Fcmp(_) | View::Select(_) | View::Recode(_)
    )
}
