use std::iter::successors;

use melior::ir::{BlockLike, BlockRef};
use mlir_sys::MlirBlock;

use super::{Op, Value, listed};

handle! {
    /// A basic block.
    Block(BlockRef<'c, 'c>, MlirBlock)
}

impl<'c> Block<'c> {
    /// The ops as they are now, in order.
    pub fn ops(self) -> Vec<Op<'c>> {
        successors(self.first_op(), |op| op.next()).collect()
    }

    pub fn first_op(self) -> Option<Op<'c>> {
        self.0.first_operation().map(Op)
    }

    /// The last op of a block that ends in a terminator.
    pub fn terminator(self) -> Op<'c> {
        // The LLVM dialect admits unknown ops, and the verifier lets those end a block.
        self.0.terminator().map(Op).or_else(|| self.ops().pop()).expect("a verified block is not empty")
    }

    pub fn arguments(self) -> Vec<Value<'c>> {
        listed(self.0.argument_count(), |index| self.0.argument(index), |argument| Value(argument.into()))
    }

    /// Its arguments, and the results of its ops.
    pub fn values(self) -> Vec<Value<'c>> {
        self.arguments().into_iter().chain(self.ops().into_iter().flat_map(Op::results)).collect()
    }

    pub fn successors(self) -> Vec<Block<'c>> {
        self.terminator().successors()
    }

    /// A block for each edge that leads here.
    pub fn predecessors(self) -> Vec<Block<'c>> {
        listed(self.0.predecessor_count(), |index| self.0.predecessor(index), Self)
    }

    /// The op whose region holds this block.
    pub fn parent(self) -> Op<'c> {
        Op(self.0.parent_operation().expect("a block is in an op"))
    }

    /// The block after this one in its region.
    pub fn next(self) -> Option<Self> {
        self.0.next_in_region().map(Self)
    }
}
