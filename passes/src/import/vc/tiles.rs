//! The 2D block messages to global memory.

use genx_dialects::{
    Tile,
    lsc::{LoadTile, PrefetchTile, StoreTile},
};

use super::{
    lsc::{cache, cache_vector, is_transposed},
    requests::merge,
    surfaces::dword,
};
use crate::import::core::prelude::*;

pub const ROWS: &[Row] = &[
    ("llvm.genx.lsc.load2d.stateless", One(|s| Ok(s.b.value(public(s)?, s.result()?)))),
    ("llvm.genx.lsc.store2d.stateless", Effect(|s| store(s, public(s)?, 15))),
    ("llvm.genx.lsc.prefetch2d.stateless", Effect(|s| prefetch(s, public(s)?))),
    ("llvm.{genx,vc.internal}.lsc.load.2d.ugm.desc{,.transpose,.vnni}", One(|s| load(s, described(s)?, 8))),
    ("llvm.{genx,vc.internal}.lsc.store.2d.ugm.desc", Effect(|s| store(s, described(s)?, 8))),
    ("llvm.{genx,vc.internal}.lsc.prefetch.2d.ugm.desc", Effect(|s| prefetch(s, described(s)?))),
    ("llvm.vc.internal.lsc.load.block.2d.ugm{,.transposed,.vnni}", One(|s| load(s, internal(s)?, 14))),
    ("llvm.vc.internal.lsc.store.block.2d.ugm", Effect(|s| store(s, internal(s)?, 14))),
    ("llvm.vc.internal.lsc.prefetch.block.2d.ugm", Effect(|s| prefetch(s, internal(s)?))),
];

/// The number of blocks is operand number `first`, and the width and the height follow. The name may turn the tile.
fn tile<'c>(s: &Site<'_, 'c>, element_bytes: u32, first: usize) -> Result<'c, Tile> {
    let count = |index| s.constant(first + index).map(|count| count as u32);
    let (transpose, vnni) = (s.suffix().starts_with("transpose"), s.suffix() == "vnni");
    Ok(Tile { element_bytes, blocks: count(0)?, width: count(1)?, height: count(2)?, transpose, vnni })
}

fn element_bytes<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, u32> {
    s.choice(index, "data size", 1, &[1, 2, 4, 8])
}

/// The message has one lane, however many the predicate has.
fn mask<'c>(s: &Site<'_, 'c>) -> Result<'c, Option<Value<'c>>> {
    Ok(s.mask(0, s.operand(0)?.shape().lanes)?.map(|mask| s.b.slice(mask, 0, 1)))
}

/// A message whose base is operand number `first`, and whose sizes and position follow.
fn in_operands<'c>(s: &Site<'_, 'c>, tile: Tile, first: usize) -> Result<'c, LoadTile<'c>> {
    Ok(LoadTile {
        tile,
        base: s.b.resize(CastOp::Zext, s.operand(first)?, Element::I64),
        last_byte: dword(s, first + 1)?,
        last_row: dword(s, first + 2)?,
        last_pitch: dword(s, first + 3)?,
        x: dword(s, first + 4)?,
        y: dword(s, first + 5)?,
        mask: mask(s)?,
        cache: None,
    })
}

/// Adds operand number `first` to the column, and the next to the row.
fn moved<'c>(s: &Site<'_, 'c>, load: LoadTile<'c>, first: usize) -> Result<'c, LoadTile<'c>> {
    let sum = |position, index| Ok(s.b.add(position, dword(s, index)?));
    Ok(LoadTile { x: sum(load.x, first)?, y: sum(load.y, first + 1)?, ..load })
}

fn public<'c>(s: &Site<'_, 'c>) -> Result<'c, LoadTile<'c>> {
    let (transpose, vnni) = (is_transposed(s, 4)?, s.constant(8)? != 0);
    let tile = Tile { transpose, vnni, ..tile(s, element_bytes(s, 3)?, 5)? };
    Ok(LoadTile { cache: cache(s, 1)?, ..in_operands(s, tile, 9)? })
}

fn internal<'c>(s: &Site<'_, 'c>) -> Result<'c, LoadTile<'c>> {
    let load = in_operands(s, tile(s, element_bytes(s, 1)?, 3)?, 6)?;
    moved(s, LoadTile { cache: cache_vector(s, 2)?, ..load }, 12)
}

/// The base, the sizes and the position are the first dwords of a descriptor. The data's type gives the element.
fn described<'c>(s: &Site<'_, 'c>) -> Result<'c, LoadTile<'c>> {
    let (b, descriptor) = (s.b, s.operand(5)?);
    s.require(descriptor.shape() == Element::I32.vector(16), "the descriptor must be 16 lanes of i32")?;
    let [last_byte, last_row, last_pitch, x, y] = [2, 3, 4, 5, 6].map(|lane| b.slice(descriptor, lane, 1));
    let base = b.bitcast(b.slice(descriptor, 0, 2), Element::I64);
    let (tile, cache) = (tile(s, s.operand(8)?.shape().element.bytes(), 2)?, cache_vector(s, 1)?);
    moved(s, LoadTile { tile, base, last_byte, last_row, last_pitch, x, y, mask: mask(s)?, cache }, 6)
}

fn load<'c>(s: &Site<'_, 'c>, load: LoadTile<'c>, old: usize) -> Result<'c, Value<'c>> {
    let (old, mask) = (s.operand(old)?, load.mask);
    Ok(merge(s, mask, s.b.value(load, old.shape()), old))
}

fn store<'c>(s: &Site<'_, 'c>, load: LoadTile<'c>, value: usize) -> Result<'c> {
    let LoadTile { tile, base, last_byte, last_row, last_pitch, x, y, mask, cache } = load;
    s.b.op(StoreTile { tile, base, last_byte, last_row, last_pitch, x, y, value: s.operand(value)?, mask, cache });
    Ok(())
}

fn prefetch<'c>(s: &Site<'_, 'c>, load: LoadTile<'c>) -> Result<'c> {
    let LoadTile { tile, base, last_byte, last_row, last_pitch, x, y, mask, cache } = load;
    s.b.op(PrefetchTile { tile, base, last_byte, last_row, last_pitch, x, y, mask, cache });
    Ok(())
}
