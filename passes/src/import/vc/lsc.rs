//! The untyped messages of the load/store cache, by their public names and by those inside Intel's compiler.

use genx_dialects::{Cache, CachePolicy, DataSize, FenceFlush, FenceUnit, Scope};

use super::{
    atomic_loops,
    requests::{self, LOAD, fetch, merge, quad},
    surfaces::dword,
};
use crate::{
    access::{
        data::{from_payload, to_payload},
        per_lane::{MessageAction, MessageForm, PerLane},
        request::Request,
    },
    import::core::prelude::*,
};

pub const ROWS: &[Row] = &[
    ("llvm.genx.lsc.load{,.quad}.{stateless,slm,bti,bindless}", One(|s| load(s, public(s, LOAD, 10, 11)?, None))),
    (
        "llvm.genx.lsc.load.merge{,.quad}.{stateless,slm,bti,bindless}",
        One(|s| load(s, public(s, LOAD, 10, 11)?, Some(s.operand(12)?))),
    ),
    (
        "llvm.genx.lsc.store{,.quad}.{stateless,slm,bti,bindless}",
        Effect(|s| store(s, public(s, MessageAction::Store, 10, 12)?, 11)),
    ),
    (
        "llvm.genx.lsc.prefetch.{stateless,slm,bti,bindless}",
        Effect(|s| prefetch(s, public(s, MessageAction::Prefetch, 10, 11)?)),
    ),
    ("llvm.genx.lsc.xatomic.{stateless,slm,bti,bindless}", One(|s| atomic(s, public(s, update(s)?, 10, 13)?, 11, 14))),
    ("llvm.genx.lsc.atomic.{stateless,slm,bti,bindless}", One(|s| atomic(s, public(s, update(s)?, 11, 10)?, 12, 14))),
    ("llvm.vc.internal.lsc.load{,.quad}.{ugm,slm,bti,bss}", One(|s| load(s, internal(s, LOAD)?, Some(s.operand(9)?)))),
    (
        "llvm.vc.internal.lsc.store{,.quad}.{ugm,slm,bti,bss}",
        Effect(|s| store(s, internal(s, MessageAction::Store)?, 9)),
    ),
    (
        "llvm.vc.internal.lsc.prefetch{,.quad}.{ugm,bti,bss}",
        Effect(|s| prefetch(s, internal(s, MessageAction::Prefetch)?)),
    ),
    ("llvm.vc.internal.lsc.atomic.{ugm,slm,bti,bss}", One(|s| atomic(s, internal(s, update(s)?)?, 9, 11))),
    ("llvm.genx.lsc.fence", Effect(fence)),
];

/// Where the data sizes `d8`, `d16` and `d16u32h` have an element. Our messages have it at the start of a dword.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Packing {
    Packed(Element),
    UpperHalf,
}

impl Packing {
    /// For the data size in operand number `index`.
    fn of<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Option<Self>> {
        Ok(match s.constant(index)? {
            1 => Some(Self::Packed(Element::I8)),
            2 => Some(Self::Packed(Element::I16)),
            7 => Some(Self::UpperHalf),
            _ => None,
        })
    }

    /// Data of the shape `given`, as a lane for each address.
    fn lanes<'c>(self, s: &Site<'_, 'c>, request: &Request<'c>, given: Shape) -> Result<'c, Shape> {
        let element = if let Self::Packed(element) = self { element } else { Element::I32 };
        let lanes = request.fields.address.shape().with_element(element);
        let fits = request.fields.form.message.vector == 1 && !request.is_block && given.bits() == lanes.bits();
        s.require(fits, format_args!("this data size moves one element at each address, as a {lanes}"))?;
        Ok(lanes)
    }
}

type Placed<'c> = (Request<'c>, Option<Packing>);

/// The address and the surface are the operands of these numbers.
fn public<'c>(s: &Site<'_, 'c>, action: MessageAction, address: usize, surface: usize) -> Result<'c, Placed<'c>> {
    let message = message(s, 6, 4)?;
    let message = if is_quad(s) { quad(s, message, 9)? } else { Message { vector: vector(s, 7)?, ..message } };
    let fields = fields(s, action, message, address, surface, cache(s, 2)?)?;
    let is_block = is_transposed(s, 8)?;
    s.require(!is_block || fields.address.shape().lanes == 1, "a transposed message takes one address")?;
    Ok((Request { fields, is_block }, Packing::of(s, 6)?))
}

fn internal<'c>(s: &Site<'_, 'c>, action: MessageAction) -> Result<'c, Placed<'c>> {
    let is_atomic = matches!(action, MessageAction::Atomic(_));
    let size = if is_atomic { 3 } else { 2 };
    s.choice(size - 1, "address size", 1, &[(); 3])?;
    let message = match message(s, size, 7)? {
        message if is_atomic => message,
        message if is_quad(s) => quad(s, message, 3)?,
        message => Message { vector: vector(s, 3)?, ..message },
    };
    let fields = fields(s, action, message, 6, 5, cache_vector(s, 4)?)?;
    let has_base = message.space.state().is_none() && s.operand(5)?.splat_bits() != Some(0);
    s.support(!has_base, "only a base address of 0 is supported")?;
    let is_wide = matches!(message.data, DataSize::D32 | DataSize::D64) && message.channels == 0;
    let is_block = is_wide && !is_atomic && fields.address.shape().lanes == 1;
    Ok((Request { fields, is_block }, Packing::of(s, size)?))
}

fn is_quad(s: &Site) -> bool {
    s.name.contains(".quad.")
}

/// The data size is operand number `size`. The scale is number `scale`, and the offset follows it.
fn message<'c>(s: &Site<'_, 'c>, size: usize, scale: usize) -> Result<'c, Message> {
    use DataSize::*;
    let space = match s.suffix() {
        "slm" => Space::Slm,
        "bti" => Space::Surface,
        "bindless" | "bss" => Space::Bindless,
        _ => Space::Global,
    };
    let data = s.choice(size, "data size", 1, &[D8u32, D16u32, D32, D64, D8u32, D16u32, D16u32])?;
    Ok(Message { scale: s.constant(scale)? as u32, offset: s.constant(scale + 1)? as i32, ..Message::new(space, data) })
}

fn vector<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, u32> {
    s.choice(index, "vector size", 1, &[1, 2, 3, 4, 8, 16, 32, 64])
}

fn fields<'c>(
    s: &Site<'_, 'c>,
    action: MessageAction,
    message: Message,
    address: usize,
    surface: usize,
    cache: Option<Cache>,
) -> Result<'c, PerLane<'c>> {
    let address = s.b.resize(CastOp::Zext, s.operand(address)?, message.space.address());
    let surface = message.space.state().map(|_| dword(s, surface)).transpose()?;
    let (form, mask) = (MessageForm { action, message, is_legacy: false }, s.mask(0, address.shape().lanes)?);
    Ok(PerLane { form, address, mask, data: vec![], cache, surface })
}

pub fn is_transposed<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, bool> {
    s.choice(index, "data order", 1, &[false, true])
}

/// The policies for L1 and L3, from operand number `first` on.
pub fn cache<'c>(s: &Site<'_, 'c>, first: usize) -> Result<'c, Option<Cache>> {
    let policy = |index| s.choice(index, "cache policy", 0, CachePolicy::ALL);
    Ok(unless_default(policy(first)?, policy(first + 1)?))
}

/// The policies for L1 and L3, as the lanes of operand number `index`.
pub fn cache_vector<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Option<Cache>> {
    let numbers = s.operand(index)?.literal().map(|literal| literal.lanes().collect::<Vec<_>>()).unwrap_or_default();
    match numbers.into_iter().map(|number| CachePolicy::ALL.get(number as usize)).collect::<Vec<_>>()[..] {
        [Some(&l1), Some(&l3)] => Ok(unless_default(l1, l3)),
        _ => Err(s.error(format_args!("argument {index} must be two constant cache policies"))),
    }
}

fn unless_default(l1: CachePolicy, l3: CachePolicy) -> Option<Cache> {
    (l1 != CachePolicy::Default || l3 != CachePolicy::Default).then_some(Cache { l1, l3 })
}

fn load<'c>(s: &Site<'_, 'c>, (request, place): Placed<'c>, old: Option<Value<'c>>) -> Result<'c, Value<'c>> {
    let (b, result) = (s.b, s.result()?);
    let Some(place) = place else { return fetch(s, request, old, result) };
    let (mask, lanes) = (request.fields.mask, place.lanes(s, &request, result)?);
    let dwords = fetch(s, request, None, lanes.with_element(Element::I32))?;
    let found = match place {
        Packing::Packed(element) => from_payload(b, dwords, element),
        Packing::UpperHalf => b.alu_by(AluOp::Shl, dwords, 16),
    };
    let old = old.filter(|old| old.shape() == result && !old.is_undef());
    Ok(b.bitcast(old.map_or(found, |old| merge(s, mask, found, b.bitcast(old, lanes.element))), result.element))
}

fn store<'c>(s: &Site<'_, 'c>, (request, place): Placed<'c>, index: usize) -> Result<'c> {
    let value = s.operand(index)?;
    let Some(place) = place else { return requests::store(s, request, value) };
    let value = s.b.bitcast(value, place.lanes(s, &request, value.shape())?.element);
    let dwords = if place == Packing::UpperHalf { s.b.alu_by(AluOp::Lshr, value, 16) } else { to_payload(s.b, value) };
    requests::store(s, request, dwords)
}

/// SLM has no cache to bring data into.
fn prefetch<'c>(s: &Site<'_, 'c>, (request, _): Placed<'c>) -> Result<'c> {
    if request.fields.form.message.space != Space::Slm {
        request.build(s.b, Element::I32.scalar());
    }
    Ok(())
}

fn update<'c>(s: &Site<'_, 'c>) -> Result<'c, MessageAction> {
    use AtomicOp::*;
    #[rustfmt::skip]
    const UPDATES: [AtomicOp; 19] = [
        Inc, Dec, Load, Exchange, Add, Sub, Smin, Smax, Umin, Umax, CompareExchange, Fadd, Fsub, Fmin, Fmax,
        FcompareExchange, And, Or, Xor,
    ];
    s.choice(1, "atomic operation", 8, &UPDATES).map(MessageAction::Atomic)
}

/// The inputs start at operand number `first`.
fn atomic<'c>(s: &Site<'_, 'c>, (mut request, place): Placed<'c>, first: usize, old: usize) -> Result<'c, Value<'c>> {
    s.require(!request.is_block, "an atomic message cannot be transposed")?;
    s.require(place.is_none(), "an atomic message takes d16u32, d32 or d64 data")?;
    let (MessageAction::Atomic(update), old) = (request.fields.form.action, s.operand(old)?) else { unreachable!() };
    request.fields.data = (0..update.inputs()).map(|index| s.operand(first + index)).collect::<Result<_>>()?;
    if atomic_loops::may_need_one(update, &request.fields) {
        return atomic_loops::portable(s, update, &request, old);
    }
    fetch(s, request, Some(old), s.result()?)
}

/// The predicate is ignored, since an extra fence changes no result.
fn fence<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    use FenceUnit::*;
    let (flush, scope) = (s.choice(2, "fence operation", 0, FenceFlush::ALL)?, s.choice(3, "scope", 0, Scope::ALL)?);
    if s.constant(1)? == 2 {
        s.b.op(crate::access::units::image_fence(flush, scope));
        return Ok(());
    }
    s.b.op(match s.choice(1, "unit", 0, &[Ugm, Ugm, Ugm, Slm])? {
        Ugm => lsc::Fence { unit: Ugm, flush, scope },
        Slm => lsc::Fence { unit: Slm, flush: FenceFlush::None, scope: Scope::Group },
    });
    Ok(())
}
