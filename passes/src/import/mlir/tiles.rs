//! The elements that a load or a store of a vector moves, as a box in the memref that its views were cut from.
//!
//! A 2D block message needs the whole matrix: a tile's own address is seldom aligned, and its rows are too short.

use super::{
    accesses::Dimension,
    descriptor::{Descriptor, index},
    linear::{Linear, box_of, kept_dimensions},
    masked::source_mask,
};
use crate::import::{
    core::{numbers, prelude::*},
    types::dimensions,
};

pub struct Tile<'c> {
    root: Value<'c>,
    /// For each dimension of `root`.
    pub starts: Vec<Linear<'c>>,
    /// For each dimension of the vector; none where it repeats one element.
    pub axes: Vec<Option<Axis<'c>>>,
}

#[derive(Clone)]
pub struct Axis<'c> {
    pub size: u32,
    pub along: usize,
    /// No element is moved from the least of these on.
    pub limits: Vec<Linear<'c>>,
}

/// For each of the `count` dimensions of the vector that `op` moves, which one it follows of a memref of this `rank`.
pub fn followed_dimensions(op: Op, rank: usize, count: usize) -> Option<Vec<Option<usize>>> {
    let innermost = || Some((rank.checked_sub(count)?..rank).map(Some).collect());
    op.attribute("permutation_map").and_then(Attr::picked_dimensions).or_else(innermost)
}

impl<'c> Tile<'c> {
    /// `None` unless `op` is a transfer, a `vector.load` or a `vector.store` of a memref's elements, whose mask is a box.
    pub fn of(op: Op<'c>) -> Option<Self> {
        let (source, vector) = match op.name() {
            "vector.transfer_read" | "vector.load" => (0, op.result()),
            "vector.transfer_write" | "vector.store" => (1, op.operand(0)),
            _ => return None,
        };
        let (view, sizes) = (op.operand(source), dimensions(vector.ty()));
        let (TypeKind::MemRef(memref), TypeKind::Vector(_, lane)) = (view.ty().kind(), vector.ty().kind()) else {
            return None;
        };
        let (rank, is_transfer) = (memref.sizes.len(), op.name().contains("transfer"));
        let map = followed_dimensions(op, rank, sizes.len())?;
        let mask = is_transfer.then(|| op.operand_group(3).pop().or_else(|| source_mask(op))).flatten();
        let (bounds, in_bounds) = (mask.map_or(Some(vec![]), box_of)?, numbers(op, "in_bounds"));
        let indices: Vec<_> = op.operands()[source + 1..][..rank].iter().map(|&index| Linear::of(index)).collect();

        let axis = |(at, (&along, &size)): (usize, (&Option<usize>, &u32))| {
            // A mask has its dimensions in the memref's order.
            let bound = bounds.get(map.iter().flatten().filter(|&&other| Some(other) < along).count()).cloned();
            let rest = (in_bounds.get(at) == Some(&0)).then_some(Linear::size(view, along?).plus(&indices[along?], -1));
            Some(Axis {
                size,
                along: along?,
                limits: bound.iter().chain(&rest).flat_map(|it| it.limits(size)).collect(),
            })
        };
        let axes = map.iter().zip(&sizes).enumerate().map(axis).collect();
        (memref.element == lane).then(|| Self { root: view, starts: indices.clone(), axes }.in_root())
    }

    fn in_root(mut self) -> Self {
        let is_cut =
            |op: &Op| op.name() == "memref.subview" && numbers(*op, "static_strides").iter().all(|&step| step == 1);
        while let Some(op) = self.root.definition().filter(is_cut) {
            let (mut starts, kept) = (Linear::mixed(op, "static_offsets", op.operand_group(1)), kept_dimensions(op));
            kept.iter().zip(&self.starts).for_each(|(&at, start)| starts[at] = starts[at].clone().plus(start, 1));
            self.axes.iter_mut().flatten().for_each(|axis| axis.along = kept[axis.along]);
            (self.root, self.starts) = (op.operand(0), starts);
        }
        self
    }

    /// Whether nothing is moved along dimension `at` of the vector from `bound` on.
    pub fn stops_at(&self, at: usize, bound: &Linear<'c>) -> bool {
        let stops = |axis: &Axis<'c>| bound.limits(axis.size).iter().all(|limit| axis.limits.contains(limit));
        self.axes[at].as_ref().is_some_and(stops)
    }

    /// Whether its rows are whole bytes, if so many elements share one.
    pub fn is_in_whole_bytes(&self, per_byte: i64) -> bool {
        let TypeKind::MemRef(memref) = self.root.ty().kind() else { return false };
        let Some((Some(1), outer)) = memref.strides.split_last() else { return false };
        let (last, is_multiple) = (outer.len(), |number: &Option<i64>| number.is_some_and(|it| it % per_byte == 0));
        let fits = |axis: &Axis| {
            let is_within = |limit: &Linear| limit.is_multiple(per_byte);
            axis.along == last && i64::from(axis.size) % per_byte == 0 && axis.limits.iter().all(is_within)
        };
        outer.iter().chain([&memref.offset]).all(is_multiple)
            && self.starts[last].is_multiple(per_byte)
            && self.axes.iter().flatten().any(fits)
    }

    /// The memref as far as it is moved, where the vector starts in it, and the vector's dimensions.
    pub fn locate(&self, s: &Site<'_, 'c>) -> Result<'c, (Descriptor<'c>, Vec<Value<'c>>, Vec<Dimension>)> {
        /// Keeps the sum of a start and a limit from overflowing.
        const FAR: i64 = 1 << 32;
        let (b, mut memref) = (s.b, Descriptor::of_value(s, self.root)?);
        let starts = self.starts.iter().map(|start| start.build(s)).collect::<Result<Vec<_>>>()?;
        for &Axis { along, ref limits, .. } in self.axes.iter().flatten() {
            for limit in limits {
                let (start, end) = (&self.starts[along], limit.clone().plus(&self.starts[along], 1));
                let end = match start.as_number() {
                    _ if end == Linear::size(self.root, along) => continue,
                    None if !end.shares_terms_with(start) => end.build(s)?,
                    _ => b.add(starts[along], b.alu(AluOp::Smin, &[limit.build(s)?, index(b, FAR)])),
                };
                memref.sizes[along] = b.alu(AluOp::Smin, &[memref.sizes[along], end]);
            }
        }
        let dimension =
            |axis: &Axis| Dimension { size: axis.size, along: Some(axis.along), is_in_bounds: axis.limits.is_empty() };
        Ok((memref, starts, self.axes.iter().flatten().map(dimension).collect()))
    }
}
