use std::{fmt, iter::successors};

use genx_diagnostics::Refusal;
use melior::ir::{self, OperationRef, RegionLike, operation::OperationLike};
use mlir_sys::{MlirOperation, mlirOperationGetAttributeByName};

use super::{Attr, AttrValue, Block, Error, Ir, Location, Spec, Value, glue, text};
use crate::View;

handle! {
    /// An op of any dialect. [`Op::get`] and [`Op::view`] give ours by name.
    Op(OperationRef<'c, 'c>, MlirOperation)
}

impl<'c> Op<'c> {
    #[inline]
    pub fn name(self) -> &'c str {
        // SAFETY: the context owns the name, and the glue gives only UTF-8.
        unsafe { str::from_utf8_unchecked(text::bytes_of(glue::genxOpName(self))) }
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
        Location(self.0.location())
    }

    /// MLIR's folder takes the location from a constant that it moves, so the error may be at an op around this one.
    pub fn error(self, refusal: impl Into<Refusal>) -> Error<'c> {
        let unknown = Location(self.ir().make(ir::Location::unknown));
        let outward = successors(Some(self), |op| op.0.parent_operation().map(Op));
        outward.map(Op::location).find(|&location| location != unknown).unwrap_or(unknown).error(refusal)
    }

    pub fn unsupported(self, message: impl fmt::Display) -> Error<'c> {
        self.error(Refusal::unsupported(message))
    }

    pub fn ir(self) -> Ir<'c> {
        Ir(self.0.context())
    }

    pub fn operand_count(self) -> usize {
        self.0.operand_count()
    }

    pub fn operand(self, index: usize) -> Value<'c> {
        Value(self.0.operand(index).unwrap_or_else(|_| panic!("{} has no operand {index}", self.name())))
    }

    pub fn operands(self) -> Vec<Value<'c>> {
        self.0.operands().map(Value).collect()
    }

    /// The first result, if there is one.
    pub fn optional_result(self) -> Option<Value<'c>> {
        self.0.results().next().map(|result| Value(result.into()))
    }

    /// The first result of an op that has one.
    pub fn result(self) -> Value<'c> {
        self.optional_result().unwrap_or_else(|| panic!("{} has no result", self.name()))
    }

    pub fn results(self) -> Vec<Value<'c>> {
        self.0.results().map(|result| Value(result.into())).collect()
    }

    pub fn successors(self) -> Vec<Block<'c>> {
        self.0.successors().map(Block).collect()
    }

    /// The attribute `name`, if it is present and is a `T`.
    pub fn attribute<T: AttrValue<'c>>(self, name: &str) -> Option<T> {
        // SAFETY: it is null or belongs to the op's context. melior would allocate an error for each that is absent.
        unsafe { Attr::from_nullable(mlirOperationGetAttributeByName(self.raw(), text::to_ref(name))) }?.get()
    }

    /// As [`Self::attribute`], for what an upstream op keeps in a form of its own.
    pub fn property<T: AttrValue<'c>>(self, name: &str) -> Option<T> {
        // SAFETY: it is null or belongs to the op's context.
        unsafe { Attr::from_nullable(glue::genxProperty(self, text::to_ref(name))) }?.get()
    }

    /// The blocks of all regions, in order.
    pub fn blocks(self) -> Vec<Block<'c>> {
        self.entries().into_iter().flat_map(|first| successors(first, |block| block.next())).collect()
    }

    /// The first block of each region; `None` for an empty one.
    pub fn entries(self) -> Vec<Option<Block<'c>>> {
        self.0.regions().map(|region| region.first_block().map(Block)).collect()
    }

    /// The ops directly inside this one, as they are now.
    pub fn children(self) -> Vec<Op<'c>> {
        self.blocks().into_iter().flat_map(Block::ops).collect()
    }

    /// The ops in its regions, at any depth.
    pub fn descendants(self) -> Vec<Self> {
        let (mut all, mut next) = (self.children(), 0);
        while let Some(op) = all.get(next) {
            all.extend(op.children());
            next += 1;
        }
        all
    }

    /// The block of an op that has not been erased.
    pub fn block(self) -> Block<'c> {
        Block(self.0.block().expect("an erased op has no block"))
    }

    /// Whether the op is in no block: erased, or a top-level module.
    pub fn is_detached(self) -> bool {
        self.0.block().is_none()
    }

    pub fn next(self) -> Option<Op<'c>> {
        self.0.block().and_then(|_| self.0.next_in_block()).map(Self)
    }

    pub fn previous(self) -> Option<Op<'c>> {
        // SAFETY: it is null, or in the op's block. melior's accessor is a `todo!()`.
        self.0.block().and_then(|_| unsafe { Self::from_nullable(glue::genxPrevious(self)) })
    }

    /// Whether both ops are in one block, and this one is first. After a move, MLIR numbers the whole block anew.
    pub fn is_before(self, other: Op<'c>) -> bool {
        self.block() == other.block() && self.0.is_before_in_block(other.0)
    }

    /// The op must use no value from outside.
    pub fn bytecode(self) -> Vec<u8> {
        self.0.write_bytecode()
    }

    /// Whether the op has no side effects and may run where it did not before.
    pub fn is_pure(self) -> bool {
        glue::genxIsPure(self)
    }

    /// Whether erasing the op would change nothing.
    pub fn is_dead(self) -> bool {
        glue::genxIsDead(self)
    }
}
