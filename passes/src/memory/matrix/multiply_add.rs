//! A matrix product without dpas.

use genx_dialects::Product;

use crate::{access::address::advance, idioms::split_block, prelude::*};

/// A product with more multiplications is a loop over its factors in private memory.
const MAX_UNROLLED: u64 = 1 << 17;
/// The most rows and columns of the result that one run of that loop sums.
const BLOCK: [u32; 2] = [8, 16];
/// The bytes that one access copies.
const CHUNK: u32 = 256;

/// Adds the product of a column of A and a row of B for each step along the inner dimension.
pub fn multiply<'c>(b: &Builder<'c>, op: Op<'c>, matmul: &genx::Matmul<'c>) -> Value<'c> {
    let (Product { inner, columns, .. }, shape) = (matmul.product, op.result().shape());
    let element = if shape.element.is_float() && shape.element.bytes() < 4 { Element::F32 } else { shape.element };
    let start = matmul.accumulator.unwrap_or_else(|| b.int(shape, 0));
    if u64::from(inner) * u64::from(shape.lanes) > MAX_UNROLLED {
        return in_a_loop(b, op, matmul, start, element);
    }
    let [left, right] = [matmul.a, matmul.b].map(|factor| b.convert(factor, element));
    let sum = (0..inner).fold(b.convert(start, element), |sum, step| {
        let x = b.read(left, Region { offset: step, vstride: inner, width: columns, stride: 0 }, shape.lanes);
        accumulate(b, x, b.read(right, Region::strided(step * columns, columns, 1), shape.lanes), sum)
    });
    b.convert(sum, shape.element)
}

fn accumulate<'c>(b: &Builder<'c>, x: Value<'c>, y: Value<'c>, sum: Value<'c>) -> Value<'c> {
    if x.shape().element.is_float() { b.fma(x, y, sum) } else { b.add(b.mul(x, y), sum) }
}

/// A matrix in private memory.
struct Stored<'a, 'c> {
    b: &'a Builder<'c>,
    address: Value<'c>,
    shape: Shape,
    columns: u32,
}

impl<'a, 'c> Stored<'a, 'c> {
    fn new(b: &'a Builder<'c>, matrix: Value<'c>, columns: u32) -> Self {
        let (shape, address) = (matrix.shape(), Space::Private.address().scalar());
        let stored =
            Self { b, address: b.value(genx::Alloca { bytes: shape.bytes(), align: 64 }, address), shape, columns };
        stored.chunks().for_each(|(address, first, lanes)| stored.store(address, b.slice(matrix, first, lanes)));
        stored
    }

    fn chunks(&self) -> impl Iterator<Item = (Value<'c>, u32, u32)> {
        let (size, all) = (self.shape.element.bytes(), self.shape.lanes);
        let chunk =
            move |first: u32| (advance(self.b, self.address, first * size), first, (all - first).min(CHUNK / size));
        (0..all).step_by((CHUNK / size) as usize).map(chunk)
    }

    fn access(&self) -> Access {
        Access { space: Space::Private, align: self.shape.element.bytes(), is_volatile: false }
    }

    fn at(&self, row: Value<'c>, column: Value<'c>) -> Value<'c> {
        let b = self.b;
        let bytes = b.alu_by(
            AluOp::Mul,
            b.add(b.alu_by(AluOp::Mul, row, self.columns.into()), column),
            self.shape.element.bytes().into(),
        );
        b.add(self.address, b.resize(CastOp::Zext, bytes, self.address.shape().element))
    }

    fn load(&self, address: Value<'c>, lanes: u32) -> Value<'c> {
        self.b.value(
            genx::Load { access: self.access(), address, mask: None, passthru: None },
            self.shape.with_lanes(lanes),
        )
    }

    fn store(&self, address: Value<'c>, value: Value<'c>) {
        self.b.op(genx::Store { access: self.access(), address, value, mask: None });
    }
}

fn in_a_loop<'c>(
    b: &Builder<'c>,
    op: Op<'c>,
    matmul: &genx::Matmul<'c>,
    start: Value<'c>,
    element: Element,
) -> Value<'c> {
    let Product { rows, inner, columns } = matmul.product;
    let [height, width] = [(rows, BLOCK[0]), (columns, BLOCK[1])]
        .map(|(size, most)| (1..=most).rfind(|part| size % part == 0).unwrap_or(1));
    let [left, right, sums] =
        [(matmul.a, inner), (matmul.b, columns), (start, columns)].map(|(it, columns)| Stored::new(b, it, columns));
    let (head, rest) = (op.block(), split_block(op, b));
    let zero = b.at_end(head).locate(op.location()).int(Element::I32.scalar(), 0);
    let next = |counter, step: u32, end: u32| {
        let next = advance(b, counter, step);
        (next, b.icmp_to(IntRelation::Ult, next, end.into()))
    };
    b.repeat([zero], |[top]| {
        b.repeat([zero], |[column]| {
            let of_rows = |matrix: &Stored<'_, 'c>, column, lanes| {
                let rows: Vec<_> =
                    (0..height).map(|row| matrix.load(matrix.at(advance(b, top, row), column), lanes)).collect();
                b.convert(b.concat(&rows), element)
            };
            let [_, sum] = b.repeat([zero, of_rows(&sums, column, width)], |[step, sum]| {
                let x =
                    b.read(of_rows(&left, step, 1), Region { offset: 0, vstride: 1, width, stride: 0 }, height * width);
                let y = b.convert(right.load(right.at(step, column), width), element);
                let (step, goes_on) = next(step, 1, inner);
                ([step, accumulate(b, x, b.read(y, Region::strided(0, width, 1), height * width), sum)], goes_on)
            });
            let sum = b.convert(sum, sums.shape.element);
            (0..height)
                .for_each(|row| sums.store(sums.at(advance(b, top, row), column), b.slice(sum, row * width, width)));
            let (column, goes_on) = next(column, width, columns);
            ([column], goes_on)
        });
        let (top, goes_on) = next(top, height, rows);
        ([top], goes_on)
    });
    b.op(Terminator::Jump(Edge { target: rest, arguments: vec![] }));
    b.before(op);
    b.concat(&Vec::from_iter(sums.chunks().map(|(address, _, lanes)| sums.load(address, lanes))))
}
