use std::{fmt, iter::successors};

use genx_diagnostics::Refusal;
use mlir_sys::*;

use super::{Attr, AttrValue, Block, Error, Ir, Location, Spec, Value, glue, text};
use crate::View;

handle! {
    /// An op of any dialect. [`Op::get`] and [`Op::view`] give ours by name.
    Op(MlirOperation)
}
printed_by!(Op, mlirOperationPrint);

impl<'c> Op<'c> {
    #[inline]
    pub fn name(self) -> &'c str {
        unsafe { str::from_utf8_unchecked(text::bytes_of(glue::genxOpName(self.raw))) }
    }

    /// The operands and attributes, if this is an `S`.
    pub fn get<S: Spec<'c>>(self) -> Option<S> {
        S::of(self)
    }

    /// The operands and attributes, for matching on the kind of op.
    pub fn view(self) -> View<'c> {
        View::of(self).unwrap_or(View::Other)
    }

    pub fn location(self) -> Location<'c> {
        Location::wrap(unsafe { mlirOperationGetLocation(self.raw) })
    }

    /// MLIR's folder takes the location from a constant that it moves, so the error may be at an op around this one.
    pub fn error(self, refusal: impl Into<Refusal>) -> Error<'c> {
        let unknown = Location::wrap(unsafe { mlirLocationUnknownGet(self.ir().raw) });
        let outward =
            successors(Some(self), |op| Op::wrap_optional(unsafe { mlirOperationGetParentOperation(op.raw) }));
        outward.map(Op::location).find(|&location| location != unknown).unwrap_or(unknown).error(refusal)
    }

    pub fn unsupported(self, message: impl fmt::Display) -> Error<'c> {
        self.error(Refusal::unsupported(message))
    }

    pub fn ir(self) -> Ir<'c> {
        Ir::wrap(unsafe { mlirOperationGetContext(self.raw) })
    }

    pub fn operand_count(self) -> usize {
        unsafe { mlirOperationGetNumOperands(self.raw) as usize }
    }

    pub fn operand(self, index: usize) -> Value<'c> {
        assert!(index < self.operand_count(), "{} has no operand {index}", self.name());
        Value::wrap(unsafe { mlirOperationGetOperand(self.raw, index as isize) })
    }

    pub fn operands(self) -> Vec<Value<'c>> {
        (0..self.operand_count()).map(|index| self.operand(index)).collect()
    }

    /// The first result, if there is one.
    pub fn optional_result(self) -> Option<Value<'c>> {
        unsafe { (mlirOperationGetNumResults(self.raw) > 0).then(|| Value::wrap(mlirOperationGetResult(self.raw, 0))) }
    }

    /// The first result of an op that has one.
    pub fn result(self) -> Value<'c> {
        self.optional_result().unwrap_or_else(|| panic!("{} has no result", self.name()))
    }

    pub fn results(self) -> Vec<Value<'c>> {
        let count = unsafe { mlirOperationGetNumResults(self.raw) };
        (0..count).map(|index| Value::wrap(unsafe { mlirOperationGetResult(self.raw, index) })).collect()
    }

    pub fn successors(self) -> Vec<Block<'c>> {
        let count = unsafe { mlirOperationGetNumSuccessors(self.raw) };
        (0..count).map(|index| Block::wrap(unsafe { mlirOperationGetSuccessor(self.raw, index) })).collect()
    }

    /// The attribute `name`, if it is present and is a `T`.
    pub fn attribute<T: AttrValue<'c>>(self, name: &str) -> Option<T> {
        Attr::wrap_optional(unsafe { mlirOperationGetAttributeByName(self.raw, text::to_ref(name)) })?.get()
    }

    /// The blocks of all regions, in order.
    pub fn blocks(self) -> Vec<Block<'c>> {
        self.entries().into_iter().flat_map(|first| successors(first, |block| block.next())).collect()
    }

    /// The first block of each region; `None` for an empty one.
    pub fn entries(self) -> Vec<Option<Block<'c>>> {
        let first = |index| unsafe { mlirRegionGetFirstBlock(mlirOperationGetRegion(self.raw, index)) };
        (0..unsafe { mlirOperationGetNumRegions(self.raw) }).map(|index| Block::wrap_optional(first(index))).collect()
    }

    /// The ops directly inside this one, as they are now.
    pub fn children(self) -> Vec<Op<'c>> {
        self.blocks().into_iter().flat_map(Block::ops).collect()
    }

    /// The block of an op that has not been erased.
    pub fn block(self) -> Block<'c> {
        Block::wrap(unsafe { mlirOperationGetBlock(self.raw) })
    }

    /// Whether the op is in no block: erased, or a top-level module.
    pub fn is_detached(self) -> bool {
        unsafe { mlirOperationGetBlock(self.raw).ptr.is_null() }
    }

    pub fn next(self) -> Option<Op<'c>> {
        if self.is_detached() { None } else { Self::wrap_optional(unsafe { mlirOperationGetNextInBlock(self.raw) }) }
    }

    pub fn previous(self) -> Option<Op<'c>> {
        if self.is_detached() { None } else { Self::wrap_optional(unsafe { glue::genxPrevious(self.raw) }) }
    }

    /// Whether both ops are in one block, and this one is first. After a move, MLIR numbers the whole block anew.
    pub fn is_before(self, other: Op<'c>) -> bool {
        self.block() == other.block() && unsafe { mlirOperationIsBeforeInBlock(self.raw, other.raw) }
    }

    /// Whether the op has no side effects and may run where it did not before.
    pub fn is_pure(self) -> bool {
        unsafe { glue::genxIsPure(self.raw) }
    }

    /// Whether erasing the op would change nothing.
    pub fn is_dead(self) -> bool {
        unsafe { glue::genxIsDead(self.raw) }
    }
}
