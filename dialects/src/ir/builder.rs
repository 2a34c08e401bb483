//! Every change to the IR.

use std::cell::{Cell, RefCell};

use mlir_sys::*;

use super::{Attr, AttrValue, Block, Ir, Location, Op, OpState, Spec, Type, Use, Value, budget, glue, text};
use crate::Shape;

/// Creates ops at an insertion point, with one source location, and edits those that exist.
pub struct Builder<'c> {
    raw: MlirRewriterBase,
    location: Cell<Location<'c>>,
    erased: RefCell<Vec<Op<'c>>>,
    /// The ops that MLIR's walk driver holds iterators to.
    pinned: RefCell<Vec<Op<'c>>>,
    has_edited: Cell<bool>,
}

impl<'c> Builder<'c> {
    /// # Safety
    /// `raw` outlives the builder, and no handle of lifetime `'c` is used after the builder is dropped.
    pub(super) unsafe fn new(raw: MlirRewriterBase, location: Location<'c>) -> Self {
        Self {
            raw,
            location: Cell::new(location),
            erased: RefCell::default(),
            pinned: RefCell::default(),
            has_edited: Cell::new(false),
        }
    }

    pub(super) fn has_edited(&self) -> bool {
        self.has_edited.get()
    }

    /// Every method that changes the IR calls this.
    fn note_edit(&self) {
        self.has_edited.set(true);
    }

    /// Runs `edit`, which can neither move nor erase `ops`, nor add or move a block.
    pub(super) fn pinning<T>(&self, ops: impl Iterator<Item = Op<'c>>, edit: impl FnOnce() -> T) -> T {
        let before = self.pinned.borrow().len();
        self.pinned.borrow_mut().extend(ops);
        let outcome = edit();
        self.pinned.borrow_mut().truncate(before);
        outcome
    }

    fn assert_unpinned(&self, op: Op<'c>) {
        assert!(!self.pinned.borrow().contains(&op), "moving or erasing {}, which a walk is at", op.name());
    }

    pub fn ir(&self) -> Ir<'c> {
        self.location.get().ir()
    }

    /// The location that new ops get.
    pub fn location(&self) -> Location<'c> {
        self.location.get()
    }

    pub fn locate(&self, location: Location<'c>) -> &Self {
        budget::move_to(location);
        self.location.set(location);
        self
    }

    /// Inserts before `op` from now on, with its location.
    pub fn before(&self, op: Op<'c>) -> &Self {
        assert!(!op.is_detached(), "inserting before an erased op");
        unsafe { mlirRewriterBaseSetInsertionPointBefore(self.raw, op.raw) };
        self.locate(op.location())
    }

    /// Inserts after `op` from now on, with its location.
    pub fn after(&self, op: Op<'c>) -> &Self {
        assert!(!op.is_detached(), "inserting after an erased op");
        unsafe { mlirRewriterBaseSetInsertionPointAfter(self.raw, op.raw) };
        self.locate(op.location())
    }

    /// Inserts at the first place where `value` is available, with its location.
    pub fn after_value(&self, value: Value<'c>) -> &Self {
        value.definition().map_or_else(|| self.at_start(value.block()).locate(value.location()), |op| self.after(op))
    }

    pub fn at_start(&self, block: Block<'c>) -> &Self {
        unsafe { mlirRewriterBaseSetInsertionPointToStart(self.raw, block.raw) };
        self
    }

    pub fn at_end(&self, block: Block<'c>) -> &Self {
        unsafe { mlirRewriterBaseSetInsertionPointToEnd(self.raw, block.raw) };
        self
    }

    /// Builds an op with one result.
    pub fn value(&self, spec: impl Spec<'c>, shape: Shape) -> Value<'c> {
        self.create(spec.state(self.ir()), &[self.ir().ty(shape)]).result()
    }

    /// Builds an op with no result.
    pub fn op(&self, spec: impl Spec<'c>) -> Op<'c> {
        self.create(spec.state(self.ir()), &[])
    }

    pub fn create(&self, state: OpState<'c>, results: &[Type<'c>]) -> Op<'c> {
        budget::spend_op();
        self.note_edit();
        let entry = |&(name, attr): &(&str, Attr)| glue::Attribute { name: text::to_ref(name), value: attr.raw };
        let attributes: Vec<_> = state.attributes.iter().map(entry).collect();
        let raw = glue::OpState {
            name: text::to_ref(state.name),
            operands: state.operands.as_ptr().cast(),
            results: results.as_ptr().cast(),
            successors: state.successors.as_ptr().cast(),
            attributes: attributes.as_ptr(),
            operand_count: state.operands.len(),
            result_count: results.len(),
            successor_count: state.successors.len(),
            attribute_count: attributes.len(),
            region_count: state.has_region.into(),
        };
        Op::wrap(unsafe { mlirRewriterBaseInsert(self.raw, glue::genxCreate(self.location().raw, &raw)) })
    }

    /// Inserts a copy of `op`, with the same operands and location.
    pub fn copy(&self, op: Op<'c>) -> Op<'c> {
        budget::spend_op();
        self.note_edit();
        Op::wrap(unsafe { mlirRewriterBaseClone(self.raw, op.raw) })
    }

    /// Inserts a copy of `op` with as many other operands, and returns its one result, which has `shape`.
    pub fn copy_with(&self, op: Op<'c>, operands: &[Value<'c>], shape: Shape) -> Value<'c> {
        let copy = self.copy(op);
        for (index, &operand) in operands.iter().enumerate() {
            self.set_operand(Use { user: copy, index }, operand);
        }
        self.set_shape(copy.result(), shape);
        copy.result()
    }

    /// Adds an empty block to the end of the first region of `parent`.
    pub fn append_block(&self, parent: Op<'c>) -> Block<'c> {
        self.note_edit();
        assert!(self.pinned.borrow().is_empty(), "changing the blocks that a walk is in");
        unsafe {
            assert!(mlirOperationGetNumRegions(parent.raw) > 0, "{} has no region", parent.name());
            let block = mlirBlockCreate(0, std::ptr::null(), std::ptr::null());
            mlirRegionAppendOwnedBlock(mlirOperationGetRegion(parent.raw, 0), block);
            Block::wrap(block)
        }
    }

    /// Moves `block` so that it is printed right after `previous`.
    pub fn move_block_after(&self, block: Block<'c>, previous: Block<'c>) {
        self.note_edit();
        assert!(self.pinned.borrow().is_empty(), "changing the blocks that a walk is in");
        assert!(block != previous);
        unsafe {
            mlirBlockDetach(block.raw);
            mlirRegionInsertOwnedBlockAfter(mlirBlockGetParentRegion(previous.raw), previous.raw, block.raw);
        }
    }

    pub fn add_argument(&self, block: Block<'c>, shape: Shape) -> Value<'c> {
        self.note_edit();
        Value::wrap(unsafe { mlirBlockAddArgument(block.raw, self.ir().ty(shape).raw, self.location().raw) })
    }

    /// Removes the first `count` arguments of `block`, which are unused. No handle to them may be used again.
    pub fn remove_arguments(&self, block: Block<'c>, count: usize) {
        self.note_edit();
        assert!(!block.arguments()[..count].iter().any(|argument| argument.is_used()), "removing a used argument");
        (0..count).for_each(|_| unsafe { mlirBlockEraseArgument(block.raw, 0) });
    }

    /// Changes a value's type in place. The caller mends its definition and its uses.
    pub fn set_shape(&self, value: Value<'c>, shape: Shape) {
        self.note_edit();
        unsafe { mlirValueSetType(value.raw, self.ir().ty(shape).raw) }
    }

    pub fn move_before(&self, op: Op<'c>, anchor: Op<'c>) {
        assert!(!op.is_detached() && !anchor.is_detached(), "moving an erased op");
        if op != anchor {
            self.assert_unpinned(op);
            self.note_edit();
            unsafe { mlirRewriterBaseMoveOpBefore(self.raw, op.raw, anchor.raw) }
        }
    }

    pub fn set_operand(&self, Use { user, index }: Use<'c>, value: Value<'c>) {
        assert!(index < user.operand_count());
        self.modify(user, || unsafe { mlirOperationSetOperand(user.raw, index as isize, value.raw) });
    }

    pub fn set_attribute(&self, op: Op<'c>, name: &str, value: impl AttrValue<'c>) {
        let attr = value.to_attr(self.ir());
        self.modify(op, || unsafe { mlirOperationSetAttributeByName(op.raw, text::to_ref(name), attr.raw) });
    }

    pub fn set_location(&self, op: Op<'c>, location: Location<'c>) {
        self.modify(op, || unsafe { mlirOperationSetLocation(op.raw, location.raw) });
    }

    fn modify(&self, op: Op<'c>, change: impl FnOnce()) {
        self.note_edit();
        unsafe { mlirRewriterBaseStartOpModification(self.raw, op.raw) };
        change();
        unsafe { mlirRewriterBaseFinalizeOpModification(self.raw, op.raw) };
    }

    pub fn replace_uses(&self, old: Value<'c>, new: Value<'c>) {
        assert!(old.ty() == new.ty(), "replacing a {} with a {}", old.ty(), new.ty());
        if old != new {
            self.note_edit();
            unsafe { mlirRewriterBaseReplaceAllUsesWith(self.raw, old.raw, new.raw) }
        }
    }

    /// Replaces the result of `op`, and erases it.
    pub fn replace(&self, op: Op<'c>, value: Value<'c>) {
        self.replace_uses(op.result(), value);
        self.erase(op);
    }

    /// Erases an op whose results are unused. Handles to it stay valid, but it has no operands and no block.
    pub fn erase(&self, op: Op<'c>) {
        self.erase_all(&[op]);
    }

    /// Erases ops that only use each other's results, in whatever order.
    pub fn erase_all(&self, ops: &[Op<'c>]) {
        for op in ops {
            assert!(!op.is_detached(), "erasing {} twice", op.name());
            self.assert_unpinned(*op);
            self.note_edit();
            unsafe { glue::genxRetire(self.raw, op.raw) };
        }
        for op in ops {
            assert!(!op.results().into_iter().any(Value::is_used), "erasing {}, which is in use", op.name());
        }
        self.erased.borrow_mut().extend(ops);
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // An op that gained a use after it was erased is leaked, so that the use does not dangle.
        for op in self.erased.take().into_iter().filter(|op| !op.results().into_iter().any(Value::is_used)) {
            unsafe { mlirOperationDestroy(op.raw) };
        }
    }
}
