//! A vector that is indexed at run time must be in registers all at once. One that would fill the file goes through memory.

use crate::{access::transfer::Transfer, prelude::*};

pub const PASS: Pass = Pass {
    name: "genx-index-in-memory",
    summary: "Index in private memory the vectors that are too large for the registers",
    options: Target::OPTIONS,
    run: |context| pass::require_imported(context).and_then(|()| pass::each_function_for_target(context, run)),
};

/// The finalizer needs some beside the vector, for the instruction and its spills.
const SPARE_REGISTERS: u32 = 8;
const WHOLE: Access = Access { space: Space::Private, align: 64, is_volatile: false };

/// A read or a write with an index.
struct Indexed<'c> {
    op: Op<'c>,
    vector: Value<'c>,
    region: Region,
    index: Value<'c>,
    /// What a write puts there, and in which lanes.
    part: Option<Value<'c>>,
    mask: Option<Value<'c>>,
}

fn run<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let room = (target.registers - SPARE_REGISTERS) * target.device.grf_bytes;
    let bytes = |indexed: &Indexed| indexed.vector.shape().bytes();
    let large = Vec::from_iter(function.ops().into_iter().filter_map(Indexed::of).filter(|it| bytes(it) > room));
    let Some(largest) = large.iter().max_by_key(|it| bytes(it)) else { return Ok(()) };
    limits::INDEXED_BYTES.check(bytes(largest)).map_err(|limit| largest.op.error(limit))?;
    b.before(function.entry().ops()[0]).locate(largest.op.location());
    let copy = b.value(genx::Alloca { bytes: bytes(largest), align: WHOLE.align }, Element::I64.scalar());
    let mut held = None;
    // Each is looked at afresh, since its operands may be the results of earlier ones.
    for indexed in large.iter().filter_map(|it| Indexed::of(it.op)) {
        let (b, block) = (b.before(indexed.op), indexed.op.block());
        if held != Some((indexed.vector, block)) {
            b.op(genx::Store { access: WHOLE, address: copy, value: indexed.vector, mask: None });
        }
        held = Some((indexed.replace_with_access(copy, b), block));
    }
    Ok(())
}

impl<'c> Indexed<'c> {
    fn of(op: Op<'c>) -> Option<Self> {
        match op.view() {
            View::Read(genx::Read { source: vector, region, index }) => {
                Some(Self { op, vector, region, index: index?, part: None, mask: None })
            }
            View::Write(genx::Write { base: vector, part, region, index, mask }) => {
                Some(Self { op, vector, region, index: index?, part: Some(part), mask })
            }
            _ => None,
        }
    }

    /// `copy` is the address of the vector. Returns what is there afterwards.
    fn replace_with_access(self, copy: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        let (whole, shape) = (self.vector.shape(), self.part.unwrap_or(self.op.result()).shape());
        let (size, row) = (whole.element.bytes(), shape.lanes / self.index.shape().lanes);
        let moves = b.read(self.index, Region { offset: 0, vstride: 1, width: row, stride: 0 }, shape.lanes);
        let places = Literal::from_fn(moves.shape(), |lane| (self.region.element(lane) * size).into());
        // A stray index harms nothing in registers, and must not here.
        let offsets = b.alu_by(AluOp::Umin, b.add(moves, b.constant(places)), (whole.bytes() - size).into());
        let address = b.add(b.splat(copy, shape.lanes), b.cast(CastOp::Zext, offsets, Element::I64));
        let (access, is_store) = (Access { align: size, ..WHOLE }, self.part.is_some());
        let read = Transfer { access, address, mask: self.mask, shape, is_store, data: self.part }.build(b);
        let reload = || b.value(genx::Load { access: WHOLE, address: copy, mask: None, passthru: None }, whole);
        let result = read.unwrap_or_else(reload);
        b.replace(self.op, result);
        if is_store { result } else { self.vector }
    }
}
