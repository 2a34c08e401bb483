//! Matrices in shared local memory, which may be strided, column-major or stored block by block.

use genx_dialects::ir::MemDesc;

use crate::{
    access::{address::advance, transfer::Transfer},
    analysis::alignment::Alignments,
    import::{
        common::{lanes::pick, masks::per_lane},
        core::prelude::*,
        mlir::{
            descriptor::{Descriptor, mixed},
            positions,
        },
        types::{descriptors::element_of, dimensions},
    },
};

pub const ROWS: &[Row] = &[
    ("xegpu.create_mem_desc", Many(|s| Ok(vec![Descriptor::of(s, 0)?.start]))),
    ("xegpu.load_matrix", One(|s| per_lane(s, load))),
    ("xegpu.store_matrix", Effect(|s| per_lane(s, store))),
];

/// Shorter runs are gathered rather than moved as blocks.
const LEAST_RUN_BYTES: u32 = 32;

/// Index `i` along a dimension is `i / block * outer + i % block * inner` elements from the start.
#[derive(Clone, Copy)]
struct Axis {
    block: u32,
    inner: i64,
    outer: i64,
}

impl Axis {
    /// The strides give the order of the dimensions, both within a block and among the blocks.
    fn all_of(ty: &MemDesc) -> Checked<Vec<Self>> {
        let numbers = |list: Attr| {
            let positive = |bits| i32::try_from(bits).ok().filter(|&number| number > 0).map(|number| number as u32);
            let numbers = list.numbers().and_then(|list| list.into_iter().map(positive).collect::<Option<Vec<_>>>());
            numbers
                .filter(|list| list.len() == ty.sizes.len())
                .ok_or("a layout needs a positive number for each dimension")
        };
        let sizes: Vec<_> = ty.sizes.iter().map(|&size| size as u32).collect();
        let strides = ty.strides.map(numbers).transpose()?;
        let strides = strides.map_or(positions::strides(&sizes), |list| list.into_iter().map(i64::from).collect());
        let mut axes: Vec<_> = strides.iter().map(|&stride| Self { block: 1, inner: stride, outer: stride }).collect();
        let Some(blocks) = ty.block.map(numbers).transpose()?.filter(|blocks| *blocks != sizes) else {
            return Ok(axes);
        };
        let mut order: Vec<_> = (0..axes.len()).collect();
        order.sort_by_key(|&at| (strides[at], sizes[at]));
        let (mut inner, mut outer) = (1, blocks.iter().fold(1_i64, |all, &block| all.saturating_mul(block.into())));
        for (rank, &at) in order.iter().enumerate() {
            let extent = order.get(rank + 1).map_or(sizes[at].into(), |&next| strides[next] / strides[at]);
            let block = i64::from(blocks[at]);
            if extent % block != 0 || strides[order[0]] != 1 {
                return Err("blocks must divide the matrix, and one of its strides must be 1".into());
            }
            axes[at] = Self { block: blocks[at], inner, outer };
            (inner, outer) = (inner.saturating_mul(block), outer.saturating_mul(extent / block));
        }
        Ok(axes)
    }

    fn offset<'c>(self, b: &Builder<'c>, index: Value<'c>) -> Value<'c> {
        let part = |kind, stride| b.alu_by(AluOp::Mul, b.alu_by(kind, index, self.block.into()), stride);
        b.add(part(AluOp::Udiv, self.outer), part(AluOp::Urem, self.inner))
    }

    /// How many of `size` indices from `first` on are sure to be evenly spaced, time after time.
    fn evenly_spaced(self, first: Value, size: u32) -> u32 {
        let is_linear = self.inner.saturating_mul(self.block.into()) == self.outer;
        if is_linear { size } else { 1 << (size | self.block | Alignments::of_expression(first)).trailing_zeros() }
    }
}

/// The accesses that move `data`, each with its lanes of `data`. The descriptor is operand number `operand`.
fn accesses<'c>(s: &Site<'_, 'c>, operand: usize, data: Value<'c>) -> Result<'c, Vec<(Transfer<'c>, Vec<i64>)>> {
    let (b, source) = (s.b, s.source(operand)?);
    let ty = source.ty().mem_desc().ok_or_else(|| s.error("needs a matrix descriptor"))?;
    let (element, axes) = (s.check(element_of(&ty.sizes, ty.element))?, s.check(Axis::all_of(&ty))?);
    let (lanes, mut sizes) = (s.check(Lanes::of(data.ty()))?.shape.lanes, dimensions(data.ty()));
    let offsets = mixed(s, "const_offsets", &s.op.operands()[operand + 1..]);
    s.require(offsets.len() == axes.len(), "needs an offset for each dimension")?;
    if sizes.len() < 2 {
        // A scalar or a row lies along the dimension whose elements are neighbours.
        let along = (0..axes.len()).rev().min_by_key(|&at| axes[at].inner);
        sizes = (0..axes.len()).map(|at| if Some(at) == along { lanes } else { 1 }).collect();
    }
    s.require(sizes.len() == axes.len(), "the vector and the descriptor differ in rank")?;
    let firsts: Vec<_> = offsets.iter().map(|&offset| b.cast(CastOp::Trunc, offset, Element::I32)).collect();
    let access = Access { space: Space::Slm, align: element.bytes(), is_volatile: false };
    let transfer = |terms: Vec<Value<'c>>, lanes| {
        let elements = terms.into_iter().reduce(|x, y| b.add(x, y)).expect("a descriptor has a dimension");
        let start = b.splat(s.parts_of(source)[0], elements.shape().lanes);
        let address = b.add(start, b.alu_by(AluOp::Mul, elements, element.bytes().into()));
        Transfer { access, address, mask: None, shape: element.vector(lanes), is_store: false, data: None }
    };

    let boxed: Vec<_> = (0..axes.len()).map(|at| axes[at].evenly_spaced(firsts[at], sizes[at])).collect();
    let runs = runs_in_box(&axes, &boxed, &sizes);
    if runs[0].1.len() as u32 * element.bytes() < LEAST_RUN_BYTES {
        let term = |at: usize| {
            let indices = b.add(b.splat(firsts[at], sizes[at]), b.steps(Element::I32.vector(sizes[at]), 1));
            pick(b, &[axes[at].offset(b, indices)], &positions::coordinates(&sizes, at))
        };
        return Ok(vec![(transfer((0..axes.len()).map(term).collect(), lanes), (0..lanes.into()).collect())]);
    }
    let counts: Vec<_> = sizes.iter().zip(&boxed).map(|(size, boxed)| size / boxed).collect();
    let steps: Vec<_> =
        positions::strides(&sizes).into_iter().zip(&boxed).map(|(step, &size)| step * i64::from(size)).collect();
    let mut accesses = vec![];
    for corner in positions::walk(0, &counts, &steps) {
        let index = |at: usize| advance(b, firsts[at], corner / positions::strides(&sizes)[at] % i64::from(sizes[at]));
        let first = transfer((0..axes.len()).map(|at| axes[at].offset(b, index(at))).collect(), 1);
        for (offset, lanes) in &runs {
            let address = advance(b, first.address, offset * i64::from(element.bytes()));
            let run = Transfer { address, shape: element.vector(lanes.len() as u32), ..first };
            accesses.push((run, lanes.iter().map(|lane| corner + lane).collect()));
        }
    }
    Ok(accesses)
}

/// The runs of neighbours in memory within a box of a vector that has `sizes`: where each starts, and its lanes.
fn runs_in_box(axes: &[Axis], boxed: &[u32], sizes: &[u32]) -> Vec<(i64, Vec<i64>)> {
    let offsets = positions::walk(0, boxed, &axes.iter().map(|axis| axis.inner).collect::<Vec<_>>());
    let mut elements: Vec<_> = offsets.into_iter().zip(positions::slice(sizes, &[], boxed)).collect();
    elements.sort_unstable();
    let runs = elements.chunk_by(|before, after| before.0 + 1 == after.0);
    runs.map(|run| (run[0].0, run.iter().map(|element| element.1).collect())).collect()
}

fn load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (transfers, lanes): (Vec<_>, Vec<_>) = accesses(s, 0, s.op.result())?.into_iter().unzip();
    let loaded: Vec<_> = transfers.into_iter().filter_map(|transfer| transfer.build(s.b)).collect();
    Ok(pick(s.b, &[s.b.concat(&loaded)], &positions::inverse(&lanes.concat())))
}

fn store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let value = s.operand(0)?;
    for (transfer, lanes) in accesses(s, 1, s.source(0)?)? {
        Transfer { is_store: true, data: Some(pick(s.b, &[value], &lanes)), ..transfer }.build(s.b);
    }
    Ok(())
}
