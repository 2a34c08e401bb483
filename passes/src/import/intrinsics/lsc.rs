//! The messages of the load/store cache.

use genx_dialects::{
    AtomicOp, Cache, CachePolicy, CastOp, DataSize, Element, FenceFlush, FenceUnit, Message, Scope, Shape, Space, Tile,
    ir::{Result, Value},
    lsc,
};

use super::svm::merge;
use crate::import::{
    rules::{Row, Rule::*},
    site::Site,
};

pub const ROWS: &[Row] = &[
    ("llvm.genx.lsc.load.{stateless,slm}", One(|s| load(s, None))),
    ("llvm.genx.lsc.load.merge.{stateless,slm}", One(|s| load(s, Some(s.operand(12)?)))),
    ("llvm.genx.lsc.store.{stateless,slm}", Effect(store)),
    ("llvm.genx.lsc.prefetch.stateless", Effect(prefetch)),
    ("llvm.genx.lsc.xatomic.{stateless,slm}", One(atomic)),
    ("llvm.genx.lsc.load2d.stateless", One(|s| Ok(s.b.value(tile_load(s)?, s.result()?)))),
    ("llvm.genx.lsc.store2d.stateless", Effect(store_tile)),
    ("llvm.genx.lsc.prefetch2d.stateless", Effect(prefetch_tile)),
    ("llvm.genx.lsc.fence", Effect(fence)),
];

/// What the first eleven operands of a load, store, prefetch or atomic say.
struct Request<'c> {
    message: Message,
    address: Value<'c>,
    mask: Option<Value<'c>>,
    cache: Option<Cache>,
    is_block: bool,
}

impl<'c> Request<'c> {
    fn of(s: &Site<'_, 'c>) -> Result<'c, Self> {
        use DataSize::*;
        s.require(!matches!(s.constant(6)?, 1 | 2), "d8 and d16 data are not supported; use d8u32 or d16u32")?;
        let message = Message {
            space: if s.suffix() == "slm" { Space::Slm } else { Space::Global },
            data: s.choice(6, "data size", 3, &[D32, D64, D8u32, D16u32])?,
            vector: s.choice(7, "vector size", 1, &[1, 2, 3, 4, 8, 16, 32, 64])?,
            scale: s.constant(4)? as u32,
            offset: s.constant(5)? as i32,
            channels: 0,
        };
        let address = s.b.resize(CastOp::Zext, s.operand(10)?, message.space.address());
        let (lanes, is_block) = (address.shape().lanes, is_transposed(s, 8)?);
        s.require(!is_block || lanes == 1, "a transposed message takes one address")?;
        Ok(Self { message, address, mask: s.mask(0, lanes)?, cache: cache(s, 2)?, is_block })
    }

    /// How the message sees data of the shape `given`: a scattered one takes an element of its own size per lane.
    fn data(&self, s: &Site<'_, 'c>, given: Shape) -> Result<'c, Shape> {
        let size = self.message.data.register_bytes();
        let lanes = self.address.shape().lanes * self.message.vector;
        let fits = !given.is_mask() && given.bytes() == size * lanes;
        s.require(fits, format_args!("the message moves {} bytes, which is not the size of {given}", size * lanes))?;
        let whole = if size == 4 { Element::I32 } else { Element::I64 };
        Ok(if self.is_block || given.element.bytes() == size { given } else { whole.vector(lanes) })
    }

    fn input(&self, s: &Site<'_, 'c>, value: Value<'c>) -> Result<'c, Value<'c>> {
        Ok(s.b.bitcast(value, self.data(s, value.shape())?.element))
    }
}

fn is_transposed<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, bool> {
    s.choice(index, "data order", 1, &[false, true])
}

/// The policies for L1 and L3, from operand number `first` on.
fn cache<'c>(s: &Site<'_, 'c>, first: usize) -> Result<'c, Option<Cache>> {
    let policy = |index| s.choice(index, "cache policy", 0, CachePolicy::ALL);
    let (l1, l3) = (policy(first)?, policy(first + 1)?);
    Ok((l1 != CachePolicy::Default || l3 != CachePolicy::Default).then_some(Cache { l1, l3 }))
}

fn load<'c>(s: &Site<'_, 'c>, old: Option<Value<'c>>) -> Result<'c, Value<'c>> {
    let (request @ Request { message, address, mask, cache, .. }, result) = (Request::of(s)?, s.result()?);
    let (shape, is_volatile) = (request.data(s, result)?, false);
    let old = old.filter(|old| mask.is_some() && !old.is_undef()).map(|old| request.input(s, old)).transpose()?;
    let loaded = if request.is_block {
        let loaded = s.b.value(lsc::LoadBlock { message, address, mask, cache, is_volatile }, shape);
        old.map_or(loaded, |old| merge(s, mask, loaded, old))
    } else {
        s.b.value(lsc::Load { message, address, mask, passthru: old, cache, is_volatile }, shape)
    };
    Ok(s.b.bitcast(loaded, result.element))
}

fn store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let request @ Request { message, address, mask, cache, .. } = Request::of(s)?;
    let value = request.input(s, s.operand(11)?)?;
    if request.is_block {
        s.b.op(lsc::StoreBlock { message, address, value, mask, cache });
    } else {
        s.b.op(lsc::Store { message, address, value, mask, cache });
    }
    Ok(())
}

fn prefetch<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let Request { message, address, mask, cache, is_block } = Request::of(s)?;
    s.b.op(lsc::Prefetch { message, address, mask, cache, block: is_block });
    Ok(())
}

fn atomic<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    use AtomicOp::*;
    #[rustfmt::skip]
    const UPDATES: [AtomicOp; 19] = [
        Inc, Dec, Load, Exchange, Add, Sub, Smin, Smax, Umin, Umax, CompareExchange, Fadd, Fsub, Fmin, Fmax,
        FcompareExchange, And, Or, Xor,
    ];
    let (request @ Request { message, address, mask, cache, .. }, result) = (Request::of(s)?, s.result()?);
    s.require(!request.is_block, "an atomic message cannot be transposed")?;
    let update = s.choice(1, "atomic operation", 8, &UPDATES)?;
    let inputs = (0..update.inputs()).map(|index| request.input(s, s.operand(11 + index)?)).collect::<Result<_>>()?;
    let found = s.b.value(lsc::Atomic { update, message, address, inputs, mask, cache }, request.data(s, result)?);
    let old = s.operand(14)?;
    let merged = if old.is_undef() { found } else { merge(s, mask, found, request.input(s, old)?) };
    Ok(s.b.bitcast(merged, result.element))
}

/// The operands that the three 2D messages share.
fn tile_load<'c>(s: &Site<'_, 'c>) -> Result<'c, lsc::LoadTile<'c>> {
    let count = |index| s.constant(index).map(|count| count as u32);
    Ok(lsc::LoadTile {
        tile: Tile {
            element_bytes: s.choice(3, "data size", 1, &[1, 2, 4, 8])?,
            transpose: is_transposed(s, 4)?,
            blocks: count(5)?,
            width: count(6)?,
            height: count(7)?,
            vnni: count(8)? != 0,
        },
        base: s.b.resize(CastOp::Zext, s.operand(9)?, Element::I64),
        last_byte: s.operand(10)?,
        last_row: s.operand(11)?,
        last_pitch: s.operand(12)?,
        x: s.operand(13)?,
        y: s.operand(14)?,
        // The message has one lane, however many the predicate has.
        mask: s.mask(0, s.operand(0)?.shape().lanes)?.map(|mask| s.b.slice(mask, 0, 1)),
        cache: cache(s, 1)?,
    })
}

fn store_tile<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let lsc::LoadTile { tile, base, last_byte, last_row, last_pitch, x, y, mask, cache } = tile_load(s)?;
    s.b.op(lsc::StoreTile { tile, base, last_byte, last_row, last_pitch, x, y, value: s.operand(15)?, mask, cache });
    Ok(())
}

fn prefetch_tile<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let lsc::LoadTile { tile, base, last_byte, last_row, last_pitch, x, y, mask, cache } = tile_load(s)?;
    s.b.op(lsc::PrefetchTile { tile, base, last_byte, last_row, last_pitch, x, y, mask, cache });
    Ok(())
}

/// The predicate is ignored, since an extra fence changes no result.
fn fence<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    use FenceUnit::*;
    let (flush, scope) = (s.choice(2, "fence operation", 0, FenceFlush::ALL)?, s.choice(3, "scope", 0, Scope::ALL)?);
    s.b.op(match s.choice(1, "unit", 0, &[Ugm, Ugm, Ugm, Slm])? {
        Ugm => lsc::Fence { unit: Ugm, flush, scope },
        Slm => lsc::Fence { unit: Slm, flush: FenceFlush::None, scope: Scope::Group },
    });
    Ok(())
}
