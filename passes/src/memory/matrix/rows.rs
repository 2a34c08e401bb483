//! A window as a masked access for each row, which needs nothing of the matrix but aligned elements.

use super::windows::Located;
use crate::{
    access::{address::advance, transfer::Transfer},
    prelude::*,
};

pub fn load<'c>(b: &Builder<'c>, at: Located<'c>, shape: Shape) -> Value<'c> {
    let zeros = b.int(shape.with_lanes(at.window.columns), 0);
    let load = |row: Transfer<'c>| Transfer { data: row.mask.map(|_| zeros), ..row }.build(b);
    b.concat(&rows(b, at, shape.element).into_iter().filter_map(load).collect::<Vec<_>>())
}

pub fn store<'c>(b: &Builder<'c>, at: Located<'c>, value: Value<'c>) {
    let columns = at.window.columns;
    for (number, row) in (0..).zip(rows(b, at, value.shape().element)) {
        Transfer { is_store: true, data: Some(b.slice(value, number * columns, columns)), ..row }.build(b);
    }
}

fn rows<'c>(b: &Builder<'c>, at: Located<'c>, element: Element) -> Vec<Transfer<'c>> {
    let (window, shape) = (at.window, element.vector(at.window.columns));
    let access = Access { space: window.space, align: element.bytes(), is_volatile: false };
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
    (0..window.rows).map(row).collect()
}
