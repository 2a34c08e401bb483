use std::iter::successors;

use mlir_sys::*;

use super::{Op, Value};

handle! {
    /// A basic block.
    Block(MlirBlock)
}
printed_by!(Block, mlirBlockPrint);

impl<'c> Block<'c> {
    /// The ops as they are now, in order.
    pub fn ops(self) -> Vec<Op<'c>> {
        successors(self.first_op(), |op| op.next()).collect()
    }

    pub fn first_op(self) -> Option<Op<'c>> {
        Op::wrap_optional(unsafe { mlirBlockGetFirstOperation(self.raw) })
    }

    /// The last op of a block that ends in a terminator.
    pub fn terminator(self) -> Op<'c> {
        // The LLVM dialect admits unknown ops, and the verifier lets those end a block.
        let known = Op::wrap_optional(unsafe { mlirBlockGetTerminator(self.raw) });
        known.or_else(|| self.ops().pop()).expect("a verified block is not empty")
    }

    pub fn arguments(self) -> Vec<Value<'c>> {
        unsafe {
            (0..mlirBlockGetNumArguments(self.raw)).map(|i| Value::wrap(mlirBlockGetArgument(self.raw, i))).collect()
        }
    }

    pub fn successors(self) -> Vec<Block<'c>> {
        self.terminator().successors()
    }

    /// A block for each edge that leads here.
    pub fn predecessors(self) -> Vec<Block<'c>> {
        let count = unsafe { mlirBlockGetNumPredecessors(self.raw) };
        (0..count).map(|index| Self::wrap(unsafe { mlirBlockGetPredecessor(self.raw, index) })).collect()
    }

    /// The op whose region holds this block.
    pub fn parent(self) -> Op<'c> {
        Op::wrap(unsafe { mlirBlockGetParentOperation(self.raw) })
    }

    /// The block after this one in its region.
    pub fn next(self) -> Option<Self> {
        Self::wrap_optional(unsafe { mlirBlockGetNextInRegion(self.raw) })
    }
}
