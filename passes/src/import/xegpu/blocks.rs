//! Block descriptors. Each is a matrix and a place in it. For one of rank 1 the matrix is a line: one row, and no pitch.

use genx_dialects::{Window, ir::TensorDesc};

use super::{cache_hints, lanes, memory, scattered::prefetch_lines};
use crate::{
    access::transfer::Transfer,
    import::{
        common::{lanes::pick, masks::per_lane, subgroups::for_subgroup},
        core::prelude::*,
        mlir::{
            descriptor::{Descriptor, index, mixed},
            positions,
        },
        types::{
            descriptors::{element_of, space_of},
            dimensions,
        },
    },
};

pub const ROWS: &[Row] = &[
    ("xegpu.create_nd_tdesc", Many(create)),
    ("xegpu.update_nd_offset", Many(|s| Ok(BlockDescriptor::moved(s, 0)?.parts))),
    ("xegpu.load_nd", One(|s| per_lane(s, load))),
    ("xegpu.store_nd", Effect(|s| per_lane(s, store))),
    ("xegpu.prefetch_nd", Effect(prefetch)),
];

fn create<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, ty) = (s.b, s.result_type()?.tensor_desc().filter(|ty| !ty.is_scattered));
    let ty = ty.ok_or_else(|| s.error("needs a block descriptor"))?;
    let source = memory(s, 0, s.check(element_of(&ty.sizes, ty.element))?, space_of(&ty))?;
    s.require(source.space.address() == space_of(&ty).address(), "the memory spaces differ")?;
    let given = |group, name, default: &[Value<'c>]| {
        Some(mixed(s, name, &s.op.operand_group(group))).filter(|given| !given.is_empty()).unwrap_or(default.to_vec())
    };
    let (sizes, mut strides) = (given(2, "const_shape", &source.sizes), given(3, "const_strides", &source.strides));
    let offsets = given(1, "const_offsets", &vec![index(b, 0); sizes.len()]);
    let rank = sizes.len();
    let agree = rank >= ty.sizes.len() && strides.len() == rank && offsets.len() == rank;
    s.require(agree, "needs a size, a stride and an offset for each dimension of the source")?;
    s.support(strides[rank - 1].splat_bits().is_none_or(|stride| stride == 1), "the innermost stride must be 1")?;
    strides[rank - 1] = index(b, 1);
    let source = Descriptor { sizes, strides, ..source };
    let (Descriptor { sizes, strides, .. }, (outer, place)) = (&source, offsets.split_at(rank - ty.sizes.len()));
    let (base, width) = (source.address(b, outer), sizes[rank - 1]);
    if let &[row, column] = place {
        return Ok(vec![base, sizes[rank - 2], width, strides[rank - 2], row, column]);
    }
    // A line that the source lacks is empty.
    let keep = |width, (&offset, &size)| b.select(b.icmp(IntRelation::Ult, offset, size), width, index(b, 0));
    Ok(vec![base, outer.iter().zip(sizes).fold(width, keep), place[0]])
}

struct BlockDescriptor<'c> {
    ty: TensorDesc<'c>,
    element: Element,
    parts: Vec<Value<'c>>,
}

impl<'c> BlockDescriptor<'c> {
    /// Operand number `operand`, moved by the offsets that follow it.
    fn moved(s: &Site<'_, 'c>, operand: usize) -> Result<'c, Self> {
        let (b, source) = (s.b, s.source(operand)?);
        let ty = source
            .ty()
            .tensor_desc()
            .filter(|ty| !ty.is_scattered)
            .ok_or_else(|| s.error("needs a block descriptor"))?;
        let (element, mut parts) = (s.check(element_of(&ty.sizes, ty.element))?, s.parts_of(source).to_vec());
        match (&mixed(s, "const_offsets", &s.op.operands()[operand + 1..])[..], &mut parts[..]) {
            ([], _) => {}
            (&[across], [_, _, column]) => *column = b.add(*column, across),
            (&[down, across], [_, _, _, _, row, column]) => {
                (*row, *column) = (b.add(*row, down), b.add(*column, across))
            }
            _ => return Err(s.error("needs an offset for each dimension of the descriptor")),
        }
        Ok(Self { ty, element, parts })
    }

    /// As [`Self::moved`], for an access.
    fn accessed(s: &Site<'_, 'c>, operand: usize) -> Result<'c, Self> {
        let mut block = Self::moved(s, operand)?;
        for_subgroup(s, &mut block.parts).map(|()| block)
    }

    /// Those that are dealt out to the lanes as one row. A line is dealt out in turn.
    fn columns(&self) -> u32 {
        self.ty.sizes.get(1).map_or(1, |&columns| columns as u32)
    }

    fn lanes(&self) -> u32 {
        (self.ty.sizes.iter().product::<i64>() * self.ty.array_length) as u32
    }

    /// All blocks of the array side by side.
    fn window(&self, s: &Site<'_, 'c>) -> genx::LoadWindow<'c> {
        let (rows, [base, height, width, pitch, row, column]) = match self.parts[..] {
            [base, width, column] => (1, [base, index(s.b, 1), width, index(s.b, 0), index(s.b, 0), column]),
            _ => (self.ty.sizes[0] as u32, std::array::from_fn(|part| self.parts[part])),
        };
        let (space, element_bytes, [l1, l3]) = (space_of(&self.ty), self.element.bytes(), cache_hints(s));
        let window =
            Window { space, element_bytes, rows, columns: self.lanes() / rows, is_inside: !self.ty.is_checked, l1, l3 };
        genx::LoadWindow { window, base, height, width, pitch, row, column }
    }

    /// The address of the first element, if the descriptor has rank 1.
    fn line_start(&self, b: &Builder<'c>) -> Option<Value<'c>> {
        let &[base, _, column] = &self.parts[..] else { return None };
        let elements = b.resize(CastOp::Sext, column, base.shape().element);
        Some(b.add(base, b.alu_by(AluOp::Mul, elements, self.element.bytes().into())))
    }

    /// A line as a plain load, if it needs no check.
    fn plain_line(&self, b: &Builder<'c>) -> Option<Transfer<'c>> {
        let address = (!self.ty.is_checked).then(|| self.line_start(b))??;
        let access = Access { space: space_of(&self.ty), align: self.element.bytes(), is_volatile: false };
        Some(Transfer {
            access,
            address,
            mask: None,
            shape: self.element.vector(self.lanes()),
            is_store: false,
            data: None,
        })
    }
}

fn load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let block = BlockDescriptor::accessed(s, 0)?;
    if s.result()?.lanes == block.lanes() {
        return load_whole(
            s,
            &block,
            s.op.attribute::<()>("packed").and(dimensions(s.result_type()?).pop()).unwrap_or(1),
        );
    }
    // Packing changes nothing in the column that a lane gets.
    let columns = if s.numbers("transpose") == [1, 0] { block.ty.sizes[0] as u32 } else { block.columns() };
    lanes::dealt(s, load_whole(s, &block, 1)?, columns)
}

/// So many rows are `packed` into one.
fn load_whole<'c>(s: &Site<'_, 'c>, block: &BlockDescriptor<'c>, packed: u32) -> Result<'c, Value<'c>> {
    let (b, load, shape) = (s.b, block.window(s), s.result()?.with_lanes(block.lanes()));
    if block.ty.sizes.len() == 1 {
        return Ok(block.plain_line(s.b).and_then(|line| line.build(b)).unwrap_or_else(|| b.value(load, shape)));
    }
    let (count, rows) = (block.ty.array_length as u32, load.window.rows);
    let (mut sizes, mut steps) = ([rows, load.window.columns / count], [load.window.columns.into(), 1]);
    let next_block = sizes[1].into();
    if s.numbers("transpose") == [1, 0] {
        sizes.reverse();
        steps.reverse();
    }
    s.require(sizes[0].is_multiple_of(packed), format_args!("cannot pack {} rows by {packed}", sizes[0]))?;
    let steps = [next_block, steps[0] * i64::from(packed), steps[1], steps[0]];
    Ok(pick(b, &[b.value(load, shape)], &positions::walk(0, &[count, sizes[0] / packed, sizes[1], packed], &steps)))
}

fn store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (block, value) = (BlockDescriptor::accessed(s, 1)?, s.operand(0)?);
    s.support(block.ty.array_length == 1, "cannot store an array of blocks")?;
    let is_whole = value.shape().lanes == block.lanes();
    let value = if is_whole { value } else { lanes::whole(s, value, block.lanes(), block.columns())? };
    if let Some(line) = block.plain_line(s.b) {
        Transfer { is_store: true, data: Some(value), ..line }.build(s.b);
    } else {
        let genx::LoadWindow { window, base, height, width, pitch, row, column } = block.window(s);
        s.b.op(genx::StoreWindow { window, base, height, width, pitch, row, column, value });
    }
    Ok(())
}

fn prefetch<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (b, block) = (s.b, BlockDescriptor::accessed(s, 0)?);
    let genx::LoadWindow { window, base, height, width, pitch, row, column } = block.window(s);
    if let Some(start) = block.line_start(b) {
        prefetch_lines(s, window.space, start, window.columns * window.element_bytes);
    } else {
        b.op(genx::PrefetchWindow { window, base, height, width, pitch, row, column });
    }
    Ok(())
}
