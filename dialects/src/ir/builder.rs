//! Every change to the IR.

use std::{
    cell::{Cell, OnceCell, RefCell},
    mem,
};

use melior::{
    RewriterBase,
    ir::{
        self, BlockLike, Operation, RegionLike, ValueLike,
        operation::{OperationLike, OperationMutLike, OperationRefMut},
    },
};
use mlir_sys::{MlirRewriterBase, mlirRewriterBaseInsert};

use super::{Attr, AttrValue, Block, Ir, Location, Op, OpState, Spec, Type, Use, Value, budget, glue, text};
use crate::Shape;

/// Creates ops at an insertion point, with one source location, and edits those that exist.
pub struct Builder<'c> {
    raw: MlirRewriterBase,
    location: Cell<Location<'c>>,
    erased: RefCell<Vec<Op<'c>>>,
    /// Holds the erased arguments.
    graveyard: OnceCell<ir::Block<'c>>,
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
            graveyard: OnceCell::new(),
            pinned: RefCell::default(),
            has_edited: Cell::new(false),
        }
    }

    fn rewriter(&self) -> RewriterBase<'c, '_> {
        // SAFETY: it outlives the builder.
        unsafe { RewriterBase::from_raw(self.raw) }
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

    fn note_edit_of_blocks(&self) {
        assert!(self.pinned.borrow().is_empty(), "changing the blocks that a walk is in");
        self.note_edit();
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
        self.rewriter().set_insertion_point_before(op.0);
        self.locate(op.location())
    }

    /// Inserts after `op` from now on, with its location.
    pub fn after(&self, op: Op<'c>) -> &Self {
        assert!(!op.is_detached(), "inserting after an erased op");
        self.rewriter().set_insertion_point_after(op.0);
        self.locate(op.location())
    }

    /// Inserts at the first place where `value` is available, with its location.
    pub fn after_value(&self, value: Value<'c>) -> &Self {
        value.definition().map_or_else(|| self.at_start(value.block()).locate(value.location()), |op| self.after(op))
    }

    pub fn at_start(&self, block: Block<'c>) -> &Self {
        self.rewriter().set_insertion_point_to_start(block.0);
        self
    }

    pub fn at_end(&self, block: Block<'c>) -> &Self {
        self.rewriter().set_insertion_point_to_end(block.0);
        self
    }

    /// The block that new ops go into.
    pub fn block(&self) -> Block<'c> {
        // SAFETY: blocks live as long as the callback does.
        let block = unsafe { ir::BlockRef::from_option_raw(self.rewriter().insertion_block().to_raw()) };
        Block(block.expect("the builder stands nowhere"))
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
        let entry = |&(name, attr): &(&str, Attr)| glue::Attribute { name: text::to_ref(name), value: attr.raw() };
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
            region_count: state.regions,
        };
        // SAFETY: the arrays are as long as their counts, and a handle is laid out as the C API's struct. melior's
        // builder would drop an attribute of the wrong kind, and leave a dictionary in the context for each op.
        unsafe { Op::from_raw(mlirRewriterBaseInsert(self.raw, glue::genxCreate(self.location(), &raw))) }
    }

    /// Inserts a copy of `op`, with the same operands and location.
    pub fn copy(&self, op: Op<'c>) -> Op<'c> {
        budget::spend_op();
        self.note_edit();
        Op(self.rewriter().clone_op(op.0))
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
        self.append_block_to(parent, 0)
    }

    /// Adds an empty block to the end of region number `region`.
    pub fn append_block_to(&self, parent: Op<'c>, region: usize) -> Block<'c> {
        self.note_edit_of_blocks();
        let region = parent.0.region(region).unwrap_or_else(|_| panic!("{} has no region {region}", parent.name()));
        Block(region.append_block(ir::Block::new(&[])))
    }

    /// Moves `block` so that it is printed right after `previous`.
    pub fn move_block_after(&self, block: Block<'c>, previous: Block<'c>) {
        assert!(block != previous);
        self.note_edit_of_blocks();
        // SAFETY: every block is in a region, and this one is again at once.
        let (block, region) = unsafe { block.0.detach() }.zip(previous.0.parent_region()).expect("blocks in regions");
        region.insert_block_after(previous.0, block);
    }

    pub fn add_argument(&self, block: Block<'c>, shape: Shape) -> Value<'c> {
        self.note_edit();
        Value(block.0.add_argument(self.ir().ty(shape).0, self.location().0))
    }

    /// Changes a value's type in place. The caller mends its definition and its uses.
    pub fn set_shape(&self, value: Value<'c>, shape: Shape) {
        self.set_type(value, self.ir().ty(shape));
    }

    /// As [`Self::set_shape`], for a type of any dialect.
    pub fn set_type(&self, value: Value<'c>, ty: Type<'c>) {
        self.note_edit();
        value.0.set_type(ty.0);
    }

    pub fn move_before(&self, op: Op<'c>, anchor: Op<'c>) {
        assert!(!op.is_detached() && !anchor.is_detached(), "moving an erased op");
        if op != anchor {
            self.assert_unpinned(op);
            self.note_edit();
            self.rewriter().move_op_before(op.0, anchor.0);
        }
    }

    pub fn set_operand(&self, Use { user, index }: Use<'c>, value: Value<'c>) {
        assert!(index < user.operand_count());
        self.modify(user, |op| op.set_operand(index, value.0));
    }

    pub fn set_attribute(&self, op: Op<'c>, name: &str, value: impl AttrValue<'c>) {
        let attr = value.to_attr(self.ir());
        self.modify(op, |op| op.set_attribute(name, attr.0));
    }

    /// Removes an attribute that the op's definition does not require, if it is there.
    pub fn remove_attribute(&self, op: Op<'c>, name: &str) {
        self.modify(op, |op| _ = op.remove_attribute(name));
    }

    pub fn set_location(&self, op: Op<'c>, location: Location<'c>) {
        self.modify(op, |op| op.set_location(location.0));
    }

    fn modify(&self, op: Op<'c>, change: impl FnOnce(&mut OperationRefMut<'c, 'c>)) {
        self.note_edit();
        self.rewriter().start_op_modification(op.0);
        // SAFETY: the op is allocated, and no Rust reference points into it.
        change(&mut unsafe { OperationRefMut::from_raw(op.raw()) });
        self.rewriter().finalize_op_modification(op.0);
    }

    pub fn replace_uses(&self, old: Value<'c>, new: Value<'c>) {
        assert!(old.ty() == new.ty(), "replacing a {} with a {}", old.ty(), new.ty());
        if old != new {
            self.note_edit();
            self.rewriter().replace_all_uses_with(old.0, new.0);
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
            // SAFETY: the op is in a block. melior would free it under its handles.
            unsafe { glue::genxRetire(self.raw, *op) };
        }
        for op in ops {
            assert!(!op.results().into_iter().any(Value::is_used), "erasing {}, which is in use", op.name());
        }
        self.erased.borrow_mut().extend(ops);
    }

    /// Erases an unused argument from its block. The caller mends the branches. Handles to it stay valid.
    pub fn erase_argument(&self, argument: Value<'c>) {
        assert!(!argument.is_used(), "erasing an argument that is in use");
        self.note_edit();
        let graveyard = self.graveyard.get_or_init(|| ir::Block::new(&[]));
        // SAFETY: the graveyard keeps the argument allocated until the builder is dropped.
        let was_argument = unsafe { glue::genxRetireArgument(argument, graveyard.to_raw()) };
        assert!(was_argument, "erasing what is no argument of a block");
    }
}

/// Whether an op refers to an erased one, or to anything within it.
fn is_needed(op: Op) -> bool {
    let is_block_needed = |block: Block| {
        let is_referred_to = block.0.predecessor_count() > 0 || block.arguments().into_iter().any(Value::is_used);
        is_referred_to || block.ops().into_iter().any(is_needed)
    };
    op.0.results().any(|result| Value(result.into()).is_used()) || op.blocks().into_iter().any(is_block_needed)
}

/// What has gained a use since it was erased is leaked, so that the use does not dangle.
impl Drop for Builder<'_> {
    fn drop(&mut self) {
        let is_used = |graves: &ir::Block| {
            (0..graves.argument_count()).flat_map(|at| graves.argument(at)).any(|it| Value(it.into()).is_used())
        };
        if self.graveyard.get().is_some_and(is_used) {
            mem::forget(self.graveyard.take());
        }
        for op in self.erased.take().into_iter().filter(|&op| !is_needed(op)) {
            // SAFETY: it is in no block, nothing refers to it, and no handle is used from now on.
            drop(unsafe { Operation::from_raw(op.raw()) });
        }
    }
}
