//! A window as an access for each row: blocks where it lies inside its matrix and on dwords, and else lanes under masks.

use genx_dialects::Window;

use super::{versions, windows::Located};
use crate::{
    access::{address::advance, transfer::Transfer},
    analysis::alignment::Alignments,
    prelude::*,
};

/// With fewer, a test costs more than masks do.
const LEAST_TESTED_ROWS: u32 = 4;
/// What a block message needs of its address.
const BLOCK_ALIGN: u32 = 4;

/// Whether the rows of the window are to be tested for lying on dwords: that is not proven, but is likely.
pub fn may_be_aligned<'c>(at: Located<'c>, proven: &Alignments<'c>, hoped: &Alignments<'c>) -> bool {
    let is_aligned = |known: &Alignments<'c>| {
        let on_dwords = |elements| known.multiple(elements) * at.window.element_bytes >= BLOCK_ALIGN;
        known.multiple(at.base) >= BLOCK_ALIGN && on_dwords(at.pitch) && on_dwords(at.column)
    };
    at.window.element_bytes < BLOCK_ALIGN && !is_aligned(proven) && is_aligned(hoped)
}

/// Leaves `op` for when its rows can move as blocks, and makes a copy for when they cannot. Says whether it did.
pub fn test<'c>(b: &Builder<'c>, op: Op<'c>, at: Located<'c>, tests_alignment: bool) -> bool {
    let (b, Window { rows, columns, element_bytes, is_inside, .. }) = (b.before(op), at.window);
    if rows < LEAST_TESTED_ROWS || is_inside && !tests_alignment {
        return false;
    }
    let fits = |(start, size, count): (_, _, u32)| {
        let last = i64::from(count - 1);
        b.icmp(IntRelation::Ult, start, b.alu_by(AluOp::Add, b.alu_by(AluOp::Smax, size, last), -last))
    };
    let is_aligned = || {
        let [base, pitch, column] =
            [at.base, at.pitch, at.column].map(|value| b.resize(CastOp::Zext, value, Element::I32));
        let bits = b.or(base, b.alu_by(AluOp::Mul, b.or(pitch, column), element_bytes.into()));
        b.icmp_to(IntRelation::Eq, b.alu_by(AluOp::And, bits, (BLOCK_ALIGN - 1).into()), 0)
    };
    let bounds =
        [(at.row, at.height, rows), (at.column, at.width, columns)].into_iter().filter(|_| !is_inside).map(fits);
    let holds = bounds.chain(tests_alignment.then(is_aligned)).reduce(|x, y| b.and(x, y)).expect("something to test");
    versions::branch(&versions::Guarded::Stretch { last: op }, holds, b);
    b.set_attribute(op, "window", Window { is_inside: true, ..at.window });
    true
}

pub fn load<'c>(b: &Builder<'c>, at: Located<'c>, shape: Shape, is_aligned: bool) -> Value<'c> {
    let zeros = b.int(shape.with_lanes(at.window.columns), 0);
    let load = |row: Transfer<'c>| Transfer { data: row.mask.map(|_| zeros), ..row }.build(b);
    b.concat(&rows(b, at, shape.element, is_aligned).into_iter().filter_map(load).collect::<Vec<_>>())
}

pub fn store<'c>(b: &Builder<'c>, at: Located<'c>, value: Value<'c>, is_aligned: bool) {
    for (number, row) in (0..).zip(rows(b, at, value.shape().element, is_aligned)) {
        let lanes = row.shape.lanes;
        Transfer { is_store: true, data: Some(b.slice(value, number * lanes, lanes)), ..row }.build(b);
    }
}

fn rows<'c>(b: &Builder<'c>, at: Located<'c>, element: Element, is_aligned: bool) -> Vec<Transfer<'c>> {
    let (window, shape) = (at.window, element.vector(at.window.columns));
    let access = Access {
        space: window.space,
        align: if is_aligned { BLOCK_ALIGN } else { element.bytes() },
        is_volatile: false,
    };
    let bytes = |elements| {
        b.alu_by(AluOp::Mul, b.resize(CastOp::Sext, elements, window.space.address()), element.bytes().into())
    };
    // As an unsigned number, a negative index is beyond any end.
    let is_before = |index, end| b.icmp(IntRelation::Ult, index, end);
    let [height, width] = [at.height, at.width].map(|size| b.alu_by(AluOp::Smax, size, 0));
    let columns = b.add(b.splat(at.column, shape.lanes), b.steps(shape.with_element(Element::I64), 1));
    let in_columns = is_before(columns, b.splat(width, shape.lanes));
    let (first, pitch) = (b.add(at.base, bytes(b.add(b.mul(at.row, at.pitch), at.column))), bytes(at.pitch));
    let row = |number: u32| {
        let address = b.add(first, b.alu_by(AluOp::Mul, pitch, number.into()));
        let mask = || b.and(in_columns, b.splat(is_before(advance(b, at.row, number), height), shape.lanes));
        Transfer { access, address, mask: (!window.is_inside).then(mask), shape, is_store: false, data: None }
    };
    if window.is_inside && at.pitch.splat_bits() == Some(window.columns.into()) {
        return vec![Transfer { shape: element.vector(window.rows * window.columns), ..row(0) }];
    }
    (0..window.rows).map(row).collect()
}
