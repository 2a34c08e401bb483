//! Shared virtual memory: the older way to reach global memory by address.

use super::requests::merge;
use crate::import::{core::prelude::*, llvm::pointee};

pub const ROWS: &[Row] = &[
    ("llvm.genx.svm.block.ld", One(|s| load_block(s, 16))),
    ("llvm.genx.svm.block.ld.unaligned", One(|s| load_block(s, 4))),
    ("llvm.genx.svm.block.st", Effect(store_block)),
    ("llvm.genx.svm.gather", One(|s| gather(s, 3, blocks))),
    ("llvm.genx.svm.scatter", Effect(|s| scatter(s, 3, blocks))),
    ("llvm.genx.gather.private", One(|s| gather(s, 3, elements))),
    ("llvm.genx.scatter.private", Effect(|s| scatter(s, 3, elements))),
    ("llvm.genx.svm.gather4.scaled", One(|s| gather(s, 5, channels))),
    ("llvm.genx.svm.scatter4.scaled", Effect(|s| scatter(s, 5, channels))),
    ("llvm.genx.svm.atomic.{add,sub,and,or,xor,inc,dec,fmin,fmax,min,max,imin,imax,xchg,cmpxchg,fcmpwr}", One(atomic)),
];

fn access(align: u32) -> Access {
    Access { space: Space::Global, align, is_volatile: false }
}

fn address<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Value<'c>> {
    Ok(s.b.resize(CastOp::Zext, s.operand(index)?, Element::I64))
}

fn load_block<'c>(s: &Site<'_, 'c>, align: u32) -> Result<'c, Value<'c>> {
    let load = genx::Load { access: access(align), address: address(s, 0)?, mask: None, passthru: None };
    Ok(s.b.value(load, s.result()?))
}

fn store_block<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    s.b.op(genx::Store { access: access(16), address: address(s, 0)?, value: s.operand(1)?, mask: None });
    Ok(())
}

/// One element at each address.
struct Block<'c> {
    access: Access,
    address: Value<'c>,
    mask: Option<Value<'c>>,
    /// Where the elements are in the data.
    region: Region,
}

/// Dwords and qwords lie block after block. For smaller elements a block is a byte, and each address has a dword or more.
fn blocks<'c>(s: &Site<'_, 'c>, data: Shape) -> Result<'c, Vec<Block<'c>>> {
    let (first, blocks) = (address(s, 2)?, s.choice(1, "the log2 block count", 0, &[1_u32, 2, 4, 8])?);
    let (lanes, size) = (first.shape().lanes, data.element.bytes());
    let count = if size < 4 { blocks.div_ceil(size) } else { blocks };
    let (mask, room) = (s.mask(0, lanes)?, data.lanes / lanes);
    let fits = data.lanes.is_multiple_of(lanes) && [count, count.max(4 / size)].contains(&room);
    s.require(fits, format_args!("{data} does not hold {} bytes for each of {lanes} addresses", count * size))?;
    let block = |index: u32| Block {
        access: access(if size < 4 { 1 } else { size }),
        address: s.b.alu_by(AluOp::Add, first, (index * size).into()),
        mask,
        region: if size < 4 { Region::strided(index, lanes, room) } else { Region::run(index * lanes, lanes) },
    };
    Ok((0..count).map(block).collect())
}

/// Those of the four dwords at each address whose bits are set in operand 1, one channel after another.
fn channels<'c>(s: &Site<'_, 'c>, data: Shape) -> Result<'c, Vec<Block<'c>>> {
    let (chosen, base, offsets) = (s.constant(1)?, address(s, 3)?, address(s, 4)?);
    let (lanes, wanted) = (offsets.shape().lanes, (0..4).filter(|channel| chosen >> channel & 1 != 0));
    s.require(s.constant(2)? == 0 && base.shape().lanes == 1, "the scale must be 0, and the base one address")?;
    let fits = data.element.bytes() == 4 && data.lanes == lanes * wanted.clone().count() as u32;
    s.require(fits, format_args!("{data} does not hold the channels of {lanes} addresses"))?;
    let (mask, first) = (s.mask(0, lanes)?, s.b.add(s.b.splat(base, lanes), offsets));
    let block = |(index, channel): (u32, i64)| Block {
        access: access(4),
        address: s.b.alu_by(AluOp::Add, first, 4 * channel),
        mask,
        region: Region::run(index * lanes, lanes),
    };
    Ok((0..).zip(wanted).map(block).collect())
}

/// The elements of an array that operand 1 points to, by their indices.
fn elements<'c>(s: &Site<'_, 'c>, data: Shape) -> Result<'c, Vec<Block<'c>>> {
    let (array, indices, size) = (pointee(s, 1)?, s.operand(2)?, data.element.bytes());
    let fits = indices.shape().lanes == data.lanes && array.address.shape().lanes == 1;
    s.require(fits && !indices.shape().element.is_float(), "expected one pointer, and an index for each lane")?;
    let offsets = s.b.alu_by(AluOp::Mul, s.b.resize(CastOp::Sext, indices, array.space.address()), size.into());
    Ok(vec![Block {
        access: Access { space: array.space, align: size, is_volatile: false },
        address: s.b.add(s.b.splat(array.address, data.lanes), offsets),
        mask: s.mask(0, data.lanes)?,
        region: Region::run(0, data.lanes),
    }])
}

/// Says where the elements of data of some shape are.
type Blocking = for<'c> fn(&Site<'_, 'c>, Shape) -> Result<'c, Vec<Block<'c>>>;

fn gather<'c>(s: &Site<'_, 'c>, data_operand: usize, layout: Blocking) -> Result<'c, Value<'c>> {
    let (b, old) = (s.b, s.operand(data_operand)?);
    Ok(layout(s, old.shape())?.into_iter().fold(old, |data, Block { access, address, mask, region }| {
        let lanes = address.shape().lanes;
        let passthru = mask.filter(|_| !old.is_undef()).map(|_| b.read(old, region, lanes));
        b.write(data, b.value(genx::Gather { access, address, mask, passthru }, old.shape().with_lanes(lanes)), region)
    }))
}

fn scatter<'c>(s: &Site<'_, 'c>, data_operand: usize, layout: Blocking) -> Result<'c> {
    let data = s.operand(data_operand)?;
    for Block { access, address, mask, region } in layout(s, data.shape())? {
        s.b.op(genx::Scatter { access, address, value: s.b.read(data, region, address.shape().lanes), mask });
    }
    Ok(())
}

/// The update that a legacy atomic is named after, and its inputs, which start at operand number `first`.
pub fn legacy_update<'c>(s: &Site<'_, 'c>, name: &str, first: usize) -> Result<'c, (AtomicOp, Vec<Value<'c>>)> {
    let update = match name {
        "min" => AtomicOp::Umin,
        "max" => AtomicOp::Umax,
        "imin" => AtomicOp::Smin,
        "imax" => AtomicOp::Smax,
        "xchg" => AtomicOp::Exchange,
        "cmpxchg" => AtomicOp::CompareExchange,
        "fcmpwr" => AtomicOp::FcompareExchange,
        name => AtomicOp::from_keyword(name).expect("the other rows have our names"),
    };
    let mut inputs = (0..update.inputs()).map(|index| s.operand(first + index)).collect::<Result<Vec<_>>>()?;
    // Unlike in LSC, the new value comes first. Intel's compiler lacks `svm.atomic.fcmpwr`, which follows vISA instead.
    if inputs.len() == 2 && s.name != "llvm.genx.svm.atomic.fcmpwr" {
        inputs.reverse();
    }
    Ok((update, inputs))
}

fn atomic<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (update, inputs) = legacy_update(s, s.suffix(), 2)?;
    let (shape, old) = (s.result()?, s.operand(2 + inputs.len())?);
    let mask = s.mask(0, shape.lanes)?;
    let found = s.b.value(genx::Atomic { update, space: Space::Global, address: address(s, 1)?, inputs, mask }, shape);
    Ok(merge(s, mask, found, old))
}
