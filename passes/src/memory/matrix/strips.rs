//! Part of a window, moved by a loop of masked accesses. This is the version that seldom runs, so it is not quick but
//! short, and it leaves the registers to the other: it works in place, and nothing that can leave its loop is a vector.

use std::iter::successors;

use genx_dialects::Window;
use indexmap::IndexSet;

use super::{corners::halves, windows::Located};
use crate::{access::address::advance, idioms::split_block, planning::tiles::Placed, prelude::*};

/// The addresses of more would take registers that a matrix product may not have to spare.
const MAX_LANES: u32 = 16;

/// A rectangle in a window, in row-major runs of `lanes` elements.
struct Strips<'c> {
    at: Located<'c>,
    /// Its first row and column.
    first: [u32; 2],
    rows: u32,
    /// A power of two, if there are several rows.
    in_a_row: u32,
    lanes: u32,
}

/// Moves a load, and the views of its data, down to the first user. Once it is a loop, nothing else can reorder it.
pub fn sink<'c>(b: &Builder<'c>, message: Op<'c>) {
    const MAX_STEPS: usize = 256;
    let Some(data) = message.optional_result() else { return };
    let (mut moved, mut next) = (IndexSet::from([data]), message);
    for op in successors(message.next(), |op| op.next()).take(MAX_STEPS) {
        next = op;
        match (op.operands().iter().any(|operand| moved.contains(operand)), op.view()) {
            (true, View::Read(_) | View::Bitcast(_) | View::Shuffle(_)) => _ = moved.insert(op.result()),
            (
                false,
                View::LscLoadTile(_) | View::LscPrefetchTile(_) | View::LoadWindow(_) | View::PrefetchWindow(_),
            ) => {}
            (false, _) if op.is_pure() => {}
            _ => break,
        }
    }
    moved.into_iter().filter_map(Value::definition).filter(|&op| op != next).for_each(|op| b.move_before(op, next));
}

/// Replaces the 2D block `message` that moves the tile `placed` of a window. A prefetch is left out.
pub fn replace_message<'c>(b: &Builder<'c>, message: Op<'c>, at: Located<'c>, placed: Placed, grf_bytes: u32) {
    let (tile, size) = (placed.tile, at.window.element_bytes);
    let (width, first) = (placed.row_bytes() / size, [placed.row, placed.byte / size]);
    let lanes = width.min(MAX_LANES);
    let strips = Strips { at, first, rows: tile.height, in_a_row: tile.blocks * width / lanes, lanes };
    let part =
        |index, mask: u32, bytes: u32| b.alu_by(AluOp::Mul, b.alu_by(AluOp::And, index, mask.into()), bytes.into());
    match message.view() {
        View::LscStoreTile(store) => strips.store(b, message, store.value),
        View::LscLoadTile(_) if tile.transpose => strips.load(b, message, |whole, strip, [row, column]| {
            let index = b.add(b.alu_by(AluOp::Mul, row, 4), part(column, !(lanes - 1), size * tile.height));
            let [dwords, strip] = [whole, strip].map(|value| b.bitcast(value, Element::I32));
            b.bitcast(write_at(b, dwords, strip, tile.height, index), whole.shape().element)
        }),
        View::LscLoadTile(_) => strips.load(b, message, |whole, strip, [row, column]| {
            let packed = if tile.vnni { 4 / size } else { 1 };
            let down = b.add(part(row, !(packed - 1), width * size), part(row, packed - 1, size));
            let block = b.alu_by(AluOp::Lshr, column, width.ilog2().into());
            let block = b.alu_by(AluOp::Mul, block, (placed.loaded_bytes(grf_bytes) / tile.blocks).into());
            write_at(b, whole, strip, packed, b.add(b.add(block, down), part(column, width - lanes, packed * size)))
        }),
        _ => b.erase(message),
    }
}

/// Replaces `op`, which loads or stores a window of one row.
pub fn replace_line<'c>(b: &Builder<'c>, op: Op<'c>, at: Located<'c>) {
    let Window { columns, element_bytes, .. } = at.window;
    let lanes = (2..=MAX_LANES).rfind(|&lanes| columns.is_multiple_of(lanes)).unwrap_or(1);
    let strips = Strips { at, first: [0, 0], rows: 1, in_a_row: columns / lanes, lanes };
    match op.get::<genx::StoreWindow>() {
        Some(store) => strips.store(b, op, store.value),
        None => strips.load(b, op, |whole, strip, [_, column]| {
            write_at(b, whole, strip, 1, b.alu_by(AluOp::Mul, column, element_bytes.into()))
        }),
    }
}

fn write_at<'c>(b: &Builder<'c>, base: Value<'c>, part: Value<'c>, stride: u32, index: Value<'c>) -> Value<'c> {
    let region = Region::strided(0, part.shape().lanes, stride);
    b.value(genx::Write { base, part, region, index: Some(index), mask: None }, base.shape())
}

impl<'c> Strips<'c> {
    /// Replaces `op`. `place` puts a strip, which is at this row and column of the rectangle, into the result.
    fn load(&self, b: &Builder<'c>, op: Op<'c>, place: impl FnOnce(Value<'c>, Value<'c>, [Value<'c>; 2]) -> Value<'c>) {
        let shape = op.result().shape();
        let loaded = self.repeat(b, op, vec![b.before(op).undef(shape)], |number, whole| {
            let ((access, address, mask), shape) = (self.elements(b, number), shape.with_lanes(self.lanes));
            let strip =
                b.value(genx::Gather { access, address, mask: Some(mask), passthru: Some(b.int(shape, 0)) }, shape);
            vec![place(whole[0], strip, self.start(b, number))]
        });
        b.replace(op, loaded[0]);
    }

    /// Replaces `op`. The strips follow each other in `source`.
    fn store(&self, b: &Builder<'c>, op: Op<'c>, source: Value<'c>) {
        let shape = source.shape().with_lanes(self.lanes);
        self.repeat(b, op, vec![], |number, _| {
            let (access, address, mask) = self.elements(b, number);
            let index = Some(b.alu_by(AluOp::Mul, number, shape.bytes().into()));
            let value = b.value(genx::Read { source, region: Region::run(0, self.lanes), index }, shape);
            b.op(genx::Scatter { access, address, value, mask: Some(mask) });
            vec![]
        });
        b.erase(op);
    }

    /// Builds a loop before `op`. `round` gets the strip's number as an `i16` and what is carried, and gives that anew.
    fn repeat(
        &self,
        b: &Builder<'c>,
        op: Op<'c>,
        initial: Vec<Value<'c>>,
        round: impl FnOnce(Value<'c>, &[Value<'c>]) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let (head, rest) = (op.block(), split_block(op, b));
        let body = b.append_block(head.parent());
        b.move_block_after(body, head);
        let arguments = [vec![b.at_end(head).locate(op.location()).int(Element::I16.scalar(), 0)], initial].concat();
        let state: Vec<_> = arguments.iter().map(|value| b.add_argument(body, value.shape())).collect();
        b.op(Terminator::Jump(Edge { target: body, arguments }));
        let next = advance(b.at_end(body), state[0], 1);
        let carried = round(state[0], &state[1..]);
        let again = Edge { target: body, arguments: [&[next], &carried[..]].concat() };
        let goes_on = b.icmp_to(IntRelation::Ult, next, (self.rows * self.in_a_row).into());
        b.op(Terminator::Branch(goes_on, [again, Edge { target: rest, arguments: vec![] }]));
        carried
    }

    /// The row and the column of a strip in the rectangle.
    fn start(&self, b: &Builder<'c>, number: Value<'c>) -> [Value<'c>; 2] {
        let in_a_row = self.in_a_row.next_power_of_two();
        let across = b.alu_by(AluOp::And, number, (in_a_row - 1).into());
        [b.alu_by(AluOp::Lshr, number, in_a_row.ilog2().into()), b.alu_by(AluOp::Mul, across, self.lanes.into())]
    }

    /// How to reach each element of a strip, and whether it is in the matrix.
    fn elements(&self, b: &Builder<'c>, number: Value<'c>) -> (Access, Value<'c>, Value<'c>) {
        let (&Self { at, lanes, first, .. }, [row, column]) = (self, self.start(b, number));
        let (space, size) = (at.window.space, at.window.element_bytes);
        let (row, column) = (advance(b, row, first[0]), advance(b, column, first[1]));
        let ((top, rows), (left, columns)) = (overlap(b, at.row, at.height), overlap(b, at.column, at.width));
        // As an unsigned number, a place before the overlap is beyond it.
        let shift = b.select(b.icmp(IntRelation::Ult, b.sub(row, top), rows), b.sub(column, left), columns);
        let steps = b.steps(Element::I16.vector(lanes), 1);
        let mask = b.icmp(IntRelation::Ult, b.add(steps, b.splat(shift, lanes)), b.splat(columns, lanes));
        let wide = |number| b.resize(CastOp::Zext, number, space.address());
        let bytes = |elements| wide(b.alu_by(AluOp::Mul, elements, size.into()));
        let corner = b.add(at.base, bytes(b.add(b.mul(at.row, at.pitch), at.column)));
        let start = b.add(b.add(corner, b.mul(wide(row), bytes(at.pitch))), bytes(wide(column)));
        // The mask keeps the offsets from becoming a wide constant, which would be live in the other version too.
        let offsets = bytes(b.select(mask, steps, b.int(steps.shape(), 0)));
        (Access { space, align: size, is_volatile: false }, b.add(b.splat(start, lanes), offsets), mask)
    }
}

/// Along an axis on which a window is at `start`, its first place that lies in the matrix, and how many do.
fn overlap<'c>(b: &Builder<'c>, start: Value<'c>, size: Value<'c>) -> (Value<'c>, Value<'c>) {
    let place = |edge| {
        let [low, high] = halves(b, b.sub(edge, start));
        let near = b.alu_by(AluOp::Umin, b.or(low, b.neg(b.alu_by(AluOp::Umin, high, 1))), i16::MAX.into());
        b.cast(CastOp::Trunc, b.and(near, b.not(b.alu_by(AluOp::Ashr, high, 31))), Element::I16)
    };
    let (first, end) = (place(b.int(start.shape(), 0)), place(size));
    (first, b.alu_by(AluOp::Smax, b.sub(end, first), 0))
}
