use std::iter::successors;

use mlir_sys::*;

use super::{Block, Location, Op, Spec, Type};
use crate::Shape;

handle! {
    /// An op's result or a block's argument.
    Value(MlirValue)
}
printed_by!(Value, mlirValuePrint);

/// Operand number `index` of `user`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'c> {
    pub user: Op<'c>,
    pub index: usize,
}

impl<'c> Value<'c> {
    pub fn ty(self) -> Type<'c> {
        Type::wrap(unsafe { mlirValueGetType(self.raw) })
    }

    /// The shape of a value that is known to have a `genx` type, as those of verified `genx` and `lsc` ops do.
    pub fn shape(self) -> Shape {
        self.ty().shape().unwrap_or_else(|| panic!("{} is not a genx type", self.ty()))
    }

    pub fn location(self) -> Location<'c> {
        Location::wrap(unsafe { mlirValueGetLocation(self.raw) })
    }

    /// The op of which this is a result.
    pub fn definition(self) -> Option<Op<'c>> {
        unsafe { mlirValueIsAOpResult(self.raw).then(|| Op::wrap(mlirOpResultGetOwner(self.raw))) }
    }

    /// The defining op, if it is an `S`.
    pub fn defined_by<S: Spec<'c>>(self) -> Option<S> {
        self.definition()?.get()
    }

    /// The block that this is an argument of, or that holds its definition.
    pub fn block(self) -> Block<'c> {
        self.definition().map_or_else(|| Block::wrap(unsafe { mlirBlockArgumentGetOwner(self.raw) }), Op::block)
    }

    /// The uses as they are now, in no useful order.
    pub fn uses(self) -> Vec<Use<'c>> {
        self.raw_uses().map(Self::to_use).collect()
    }

    /// Whether some use passes `test`. Unlike [`Self::uses`], it looks no further than the first that does.
    pub fn has_use(self, test: impl FnMut(Use<'c>) -> bool) -> bool {
        self.raw_uses().map(Self::to_use).any(test)
    }

    /// The only use, if there is exactly one.
    pub fn sole_use(self) -> Option<Use<'c>> {
        let mut uses = self.raw_uses();
        uses.next().filter(|_| uses.next().is_none()).map(Self::to_use)
    }

    pub fn is_used(self) -> bool {
        self.raw_uses().next().is_some()
    }

    fn raw_uses(self) -> impl Iterator<Item = MlirOpOperand> {
        let present = |operand: MlirOpOperand| (!operand.ptr.is_null()).then_some(operand);
        let first = present(unsafe { mlirValueGetFirstUse(self.raw) });
        successors(first, move |&operand| present(unsafe { mlirOpOperandGetNextUse(operand) }))
    }

    fn to_use(raw: MlirOpOperand) -> Use<'c> {
        unsafe {
            Use { user: Op::wrap(mlirOpOperandGetOwner(raw)), index: mlirOpOperandGetOperandNumber(raw) as usize }
        }
    }
}
