use std::iter::successors;

use melior::ir::{self, ValueLike, operation::OperationResult};
use mlir_sys::*;

use super::{Block, Location, Op, Spec, Type, narrow};
use crate::Shape;

handle! {
    /// An op's result or a block's argument.
    Value(ir::Value<'c, 'c>, MlirValue)
}

/// Operand number `index` of `user`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'c> {
    pub user: Op<'c>,
    pub index: usize,
}

impl<'c> Value<'c> {
    pub fn ty(self) -> Type<'c> {
        Type(self.0.r#type())
    }

    /// The shape of a value that is known to have a `genx` type, as those of verified `genx` and `lsc` ops do.
    pub fn shape(self) -> Shape {
        self.ty().shape().unwrap_or_else(|| panic!("{} is not a genx type", self.ty()))
    }

    pub fn location(self) -> Location<'c> {
        Location(self.0.location())
    }

    /// The op of which this is a result.
    pub fn definition(self) -> Option<Op<'c>> {
        narrow(self.0, ValueLike::is_operation_result).map(|result: OperationResult| Op(result.owner()))
    }

    /// The defining op, if it is an `S`.
    pub fn defined_by<S: Spec<'c>>(self) -> Option<S> {
        self.definition()?.get()
    }

    /// The block that this is an argument of, or that holds its definition.
    pub fn block(self) -> Block<'c> {
        // SAFETY: what is no result is an argument. melior's owner would not outlive this call.
        self.definition().map_or_else(|| unsafe { Block::from_raw(mlirBlockArgumentGetOwner(self.raw())) }, Op::block)
    }

    /// The uses as they are now, in no useful order.
    pub fn uses(self) -> Vec<Use<'c>> {
        self.each_use().collect()
    }

    /// Whether some use passes `test`, which must not change the uses. It looks no further than the first that does.
    pub fn has_use(self, test: impl FnMut(Use<'c>) -> bool) -> bool {
        self.each_use().any(test)
    }

    /// The only use, if there is exactly one.
    pub fn sole_use(self) -> Option<Use<'c>> {
        let mut uses = self.each_use();
        uses.next().filter(|_| uses.next().is_none())
    }

    pub fn is_used(self) -> bool {
        // SAFETY: the value is allocated.
        unsafe { !mlirValueGetFirstUse(self.raw()).ptr.is_null() }
    }

    fn each_use(self) -> impl Iterator<Item = Use<'c>> {
        let present = |operand: MlirOpOperand| (!operand.ptr.is_null()).then_some(operand);
        // SAFETY: an operand is stored in its op, which stays allocated for `'c` even if it is erased meanwhile.
        unsafe {
            let first = present(mlirValueGetFirstUse(self.raw()));
            successors(first, move |&operand| present(mlirOpOperandGetNextUse(operand))).map(|operand| Use {
                user: Op::from_raw(mlirOpOperandGetOwner(operand)),
                index: mlirOpOperandGetOperandNumber(operand) as usize,
            })
        }
    }
}
