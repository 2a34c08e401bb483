//! Loads and stores of vectors. A matrix moves as windows, in the order of memory, and is rearranged in registers.

use genx_dialects::{CachePolicy, Window};

use super::{
    accesses::{Dimension, VectorAccess},
    descriptor::{Descriptor, index},
    masked::{enclosing_mask, with_mask},
    positions,
    tiles::Tile,
};
use crate::import::{
    common::{
        lanes::{first_lanes, pick},
        masks::per_lane,
    },
    core::prelude::*,
    types::dimensions,
};

pub const ROWS: &[Row] = &[
    ("vector.{load,transfer_read}", One(|s| per_lane(s, read))),
    ("vector.{store,transfer_write}", Effect(|s| per_lane(s, write))),
];

const OTHER_ELEMENTS: &str = "the vector and the memref must have the same element type";

/// Fewer rows are as quick to move one by one.
const LEAST_ROWS: u32 = 4;
/// How many rounds of its loop ahead a factor of a product is prefetched.
const PREFETCH_DISTANCE: i64 = 3;

fn is_transfer(s: &Site) -> bool {
    s.suffix().starts_with("transfer")
}

fn read<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, ty) = (s.b, s.result_type()?);
    let mut padding = is_transfer(s).then(|| s.values_of(&s.op.operand_group(2))[0]);
    if dimensions(ty).len() > 1 {
        // Products rely on this: see `Factor::is_zero_from`.
        padding = padding.map(|it| if it.is_undef() { b.int(it.shape(), 0) } else { it });
    }
    let Some(moved) = Moved::of(s, ty)? else {
        let (access, mask) = by_rows(s, 0, ty)?;
        let lanes = s.check(Lanes::of_any_width(ty))?;
        s.require(!is_transfer(s) || lanes == access.memref.lanes(lanes.count()), OTHER_ELEMENTS)?;
        return Ok(access.load(mask, padding));
    };
    let loaded = moved.load(padding);
    Ok(pick(b, &[loaded], &moved.places()))
}

fn write<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (ty, (vector, lanes)) = (s.source(0)?.ty(), s.of_any_width(0)?);
    if let Some(moved) = Moved::of(s, ty)? {
        moved.store(pick(s.b, &[vector], &positions::inverse(&moved.places())));
        return Ok(());
    }
    let (access, mask) = by_rows(s, 1, ty)?;
    // Elements of another size are written as their bytes, which only a run that is in bounds gives a meaning.
    let own = access.memref.lanes(1);
    let is_bytes = lanes.spare_bits() == 0 && own.spare_bits() == 0 && !lanes.shape.is_mask();
    s.require(!is_transfer(s) || lanes.bits == own.bits || is_bytes && access.is_plain_run(), OTHER_ELEMENTS)?;
    access.store(vector, mask);
    Ok(())
}

/// The access as `permutation_map` and `in_bounds` say, and its mask for each lane.
fn by_rows<'s, 'a, 'c>(
    s: &'s Site<'a, 'c>,
    operand: usize,
    ty: Type<'c>,
) -> Result<'c, (VectorAccess<'s, 'a, 'c>, Option<Value<'c>>)> {
    let plain = VectorAccess::plain(s, operand, ty)?;
    if !is_transfer(s) {
        return Ok((plain, None));
    }
    let map = s.op.attribute("permutation_map").and_then(Attr::picked_dimensions).unwrap_or_default();
    let axes = dimensions(ty).into_iter().zip(map).zip(s.numbers("in_bounds"));
    let axes: Vec<_> = axes.map(|((size, along), flag)| Dimension { size, along, is_in_bounds: flag != 0 }).collect();
    // It comes with the dimensions in the memref's order, and lacks those that repeat.
    let spread = |mask| {
        let step = |axis: &Dimension| {
            let inside = axes.iter().filter(|other| other.along > axis.along).map(|other| i64::from(other.size));
            axis.along.map_or(0, |_| inside.product())
        };
        let (sizes, steps): (Vec<_>, Vec<_>) = axes.iter().map(|axis| (axis.size, step(axis))).unzip();
        pick(s.b, &[mask], &positions::walk(0, &sizes, &steps))
    };
    let mask = s.values_of(&s.op.operand_group(3)).pop().or_else(|| enclosing_mask(s)).map(spread);
    Ok((plain.with_axes(axes), mask))
}

fn explain(s: &Site, rule: &str) {
    s.b.location().remark(format_args!("2D block messages cannot make this access: {rule}"));
}

/// A [`Tile`] in the order in which it is moved: any other dimensions, then the rows, then the columns.
struct Moved<'s, 'a, 'c> {
    s: &'s Site<'a, 'c>,
    tile: Tile<'c>,
    memref: Descriptor<'c>,
    starts: Vec<Value<'c>>,
    axes: Vec<Dimension>,
    /// Those of one element, where `memref` holds the bytes that several share.
    packed: Option<Lanes>,
}

impl<'s, 'a, 'c> Moved<'s, 'a, 'c> {
    /// `None` for a line of whole bytes, and for what is no tile.
    fn of(s: &'s Site<'a, 'c>, ty: Type<'c>) -> Result<'c, Option<Self>> {
        let (lanes, is_matrix) = (s.check(Lanes::of_any_width(ty))?, dimensions(ty).len() > 1);
        let Some(tile) = Tile::of(s.op).filter(|tile| tile.axes.iter().any(Option::is_some) && lanes.limbs() == 1)
        else {
            if is_matrix && is_transfer(s) {
                explain(s, "its mask is not from `vector.create_mask`, or its elements are not the memref's");
            }
            return Ok(None);
        };
        let is_packed = lanes.spare_bits() > 0;
        if !(if is_packed { tile.is_in_whole_bytes((8 / lanes.bits).into()) } else { is_matrix }) {
            return Ok(None);
        }
        let (mut memref, mut starts, mut axes) = tile.locate(s)?;
        let is_column =
            |axis: &Dimension| axis.size > 1 && axis.along.is_some_and(|at| memref.strides[at].splat_bits() == Some(1));
        axes.sort_by_key(|axis| (is_column(axis), axis.size >= LEAST_ROWS, axis.along));
        let packed = is_packed.then(|| {
            let (per_byte, last) = (8 / lanes.bits, axes.len() - 1);
            axes[last].size /= per_byte;
            let column = starts.last_mut().expect("a dimension");
            *column = s.b.alu_by(AluOp::Ashr, *column, per_byte.ilog2().into());
            memref = memref.in_bytes(s.b);
            lanes
        });
        Ok(Some(Self { s, tile, memref, starts, axes, packed }))
    }

    /// For each lane of the source's vector, its place in the order in which it is moved.
    fn places(&self) -> Vec<i64> {
        let sizes = self.sizes();
        let (strides, all) = (positions::strides(&sizes), dimensions(self.vector().ty()));
        let step = |along| self.axes.iter().position(|axis| axis.along == Some(along)).map_or(0, |at| strides[at]);
        positions::walk(
            0,
            &all,
            &Vec::from_iter(self.tile.axes.iter().map(|axis| axis.as_ref().map_or(0, |it| step(it.along)))),
        )
    }

    fn vector(&self) -> Value<'c> {
        self.s.op.optional_result().unwrap_or_else(|| self.s.op.operand(0))
    }

    /// In the source's elements.
    fn sizes(&self) -> Vec<u32> {
        let mut sizes: Vec<_> = self.axes.iter().map(|axis| axis.size).collect();
        *sizes.last_mut().expect("a dimension") *= self.packed.map_or(1, |lanes| 8 / lanes.bits);
        sizes
    }

    fn by_rows(&self) -> VectorAccess<'s, 'a, 'c> {
        VectorAccess::along(self.s, self.memref.clone(), self.starts.clone(), self.axes.clone())
    }

    /// A window for each step along the other dimensions, unless the rows are better moved as they are.
    fn windows(&self) -> Option<Vec<genx::LoadWindow<'c>>> {
        let (b, memref, (others, &[rows, columns])) = (self.s.b, &self.memref, self.axes.split_last_chunk()?);
        let (down, across) = rows.along.zip(columns.along).filter(|_| rows.size >= LEAST_ROWS)?;
        let is_inside = self.axes.iter().all(|axis| axis.is_in_bounds);
        // Narrower elements in global memory are seldom proven to lie on dwords, which a window can test.
        let is_block = memref.element.bytes() >= 4 || memref.space != Space::Global || memref.element.is_mask();
        let fault = match memref.strides[across].splat_bits() {
            _ if is_inside && is_block && memref.strides[down].splat_bits() == Some(columns.size.into()) => {
                return None;
            }
            _ if memref.space != Space::Global => Some("it is not in global memory"),
            _ if memref.element.is_mask() => Some("its elements are `i1`"),
            Some(1) => None,
            _ => Some("no dimension of the vector has the stride 1"),
        };
        fault.inspect(|rule| explain(self.s, rule)).is_none().then_some(())?;

        let (space, element_bytes, [l1, l3]) = (memref.space, memref.element.bytes(), [CachePolicy::Default; 2]);
        let window = Window { space, element_bytes, rows: rows.size, columns: columns.size, is_inside, l1, l3 };
        let sizes: Vec<_> = others.iter().map(|axis| axis.size).collect();
        let steps: Vec<_> = (0..sizes.len()).map(|at| positions::coordinates(&sizes, at)).collect();
        let locate = |number: usize| {
            let (mut starts, height, mut row) = (self.starts.clone(), memref.sizes[down], self.starts[down]);
            for (axis, steps) in others.iter().zip(&steps) {
                let at = axis.along.expect("it follows the memref");
                starts[at] = b.alu_by(AluOp::Add, starts[at], steps[number]);
                if !axis.is_in_bounds {
                    row = b.select(b.icmp(IntRelation::Slt, starts[at], memref.sizes[at]), row, height);
                }
            }
            [down, across].into_iter().for_each(|at| starts[at] = index(b, 0));
            let (base, width, pitch) = (memref.address(b, &starts), memref.sizes[across], memref.strides[down]);
            genx::LoadWindow { window, base, height, width, pitch, row, column: self.starts[across] }
        };
        Some((0..sizes.iter().product::<u32>() as usize).map(locate).collect())
    }

    fn load(&self, padding: Option<Value<'c>>) -> Value<'c> {
        let (b, zero) = (self.s.b, self.s.b.int(self.memref.element, 0));
        let (loaded, outside) = match self.windows() {
            Some(windows) => {
                windows.iter().for_each(|window| self.prefetch(window));
                let lanes = windows[0].window.rows * windows[0].window.columns;
                let parts: Vec<_> = windows.into_iter().map(|it| b.value(it, zero.shape().with_lanes(lanes))).collect();
                (pick(b, &parts, &Vec::from_iter(0..i64::from(lanes) * parts.len() as i64)), Some(zero))
            }
            None if self.packed.is_some() => (self.by_rows().load(None, Some(zero)), Some(zero)),
            None => (self.by_rows().load(None, padding), padding),
        };
        let lanes = self.sizes().iter().product();
        let loaded = self
            .packed
            .map_or(loaded, |own| Lanes::from(loaded.shape()).repack(b, loaded, Lanes::integers(lanes, own.bits)));
        let padding = padding.filter(|&it| Some(it) != outside && it.splat_bits() != Some(0) && !it.is_undef());
        padding.and_then(|padding| Some(b.select(self.inside()?, loaded, b.splat(padding, lanes)))).unwrap_or(loaded)
    }

    /// Which lanes are moved, unless all are.
    fn inside(&self) -> Option<Value<'c>> {
        let (b, sizes) = (self.s.b, self.sizes());
        let along = |(number, axis): (usize, &Dimension)| {
            let at = axis.along.filter(|_| !axis.is_in_bounds)?;
            let lanes: Vec<_> = positions::coordinates(&sizes, number)
                .iter()
                .map(|lane| lane / i64::from(sizes[number] / axis.size))
                .collect();
            Some(pick(b, &[first_lanes(b, b.sub(self.memref.sizes[at], self.starts[at]), axis.size)], &lanes))
        };
        self.axes.iter().enumerate().filter_map(along).reduce(|x, y| b.and(x, y))
    }

    /// Asks for the window of a later round, in a loop that multiplies matrices and has no prefetch of its own.
    fn prefetch(&self, &genx::LoadWindow { window, base, height, width, pitch, row, column }: &genx::LoadWindow<'c>) {
        let (b, body, [.., rows, columns]) = (self.s.b, with_mask(self.s.op).block(), &self.axes[..]) else { return };
        let per_byte = self.packed.map_or(1, |lanes| 8 / i64::from(lanes.bits));
        let step = |axis: &Dimension| axis.along.map_or(0, |at| self.tile.starts[at].step_in(body));
        let [down, across] = [step(rows), step(columns) / per_byte].map(|step| step.wrapping_mul(PREFETCH_DISTANCE));
        if [down, across] == [0, 0] || !super::products::is_in(body) {
            return;
        }
        // It does no harm wherever it lands, so its corner needs no care.
        let (window, row, column) = (
            Window { is_inside: true, ..window },
            b.alu_by(AluOp::Add, row, down),
            b.alu_by(AluOp::Add, column, across),
        );
        b.op(genx::PrefetchWindow { window, base, height, width, pitch, row, column });
    }

    fn store(&self, vector: Value<'c>) {
        let (b, lanes) = (self.s.b, vector.shape().lanes);
        let pack =
            |own: Lanes| Lanes::integers(lanes, own.bits).repack(b, vector, Lanes::integers(lanes * own.bits / 8, 8));
        let vector = self.packed.map_or(vector, pack);
        let Some(windows) = self.windows() else { return self.by_rows().store(vector, None) };
        for (number, genx::LoadWindow { window, base, height, width, pitch, row, column }) in (0..).zip(windows) {
            let value = b.slice(vector, number * window.rows * window.columns, window.rows * window.columns);
            b.op(genx::StoreWindow { window, base, height, width, pitch, row, column, value });
        }
    }
}
