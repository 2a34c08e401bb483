//! Split and named barriers, fences, hints, and the thread's own registers.

use genx_dialects::{Scope, genx::SyncOp};
use genx_visa::Predefined::{self, *};

use crate::import::core::prelude::*;

pub const ROWS: &[Row] = &[
    ("llvm.genx.sbarrier", Effect(|s| sync(s, if signals(s)? { SyncOp::BarrierSignal } else { SyncOp::BarrierWait }))),
    ("llvm.genx.nbarrier", Effect(named_barrier)),
    ("llvm.genx.nbarrier.arrive", Effect(|s| sync(s, SyncOp::NamedSignal))),
    ("llvm.genx.wait", Effect(|s| sync(s, SyncOp::WaitDependencies))),
    ("llvm.genx.yield", Effect(|s| sync(s, SyncOp::YieldThread))),
    ("llvm.genx.cache.flush", Effect(|s| sync(s, SyncOp::FlushSampler))),
    ("llvm.genx.fence", Effect(fence)),
    ("llvm.genx.thread.x", One(|s| read_register(s, ThreadX))),
    ("llvm.genx.thread.y", One(|s| read_register(s, ThreadY))),
    ("llvm.genx.get.color", One(|s| read_register(s, Color))),
    ("llvm.genx.timestamp llvm.intr.{readcyclecounter,readsteadycounter}", One(|s| read_register(s, Timestamp))),
    ("llvm.genx.r0", One(|s| read_register(s, R0))),
    ("llvm.genx.sr0", One(|s| read_register(s, Sr0))),
    ("llvm.genx.ce0", One(|s| read_register(s, Ce0))),
    ("llvm.genx.get.hwid", One(|s| Ok(s.b.value(genx::HardwareId {}, Element::I32.scalar())))),
    ("llvm.genx.set.sr0.2", Effect(|s| write_operand(s, Sr0, 2))),
    ("llvm.genx.set.pause", Effect(|s| write_operand(s, Timestamp, Predefined::PAUSE_COUNTER))),
    ("llvm.genx.dummy.mov", Effect(|s| write_operand(s, Null, 0))),
    ("llvm.genx.read.predef.reg", One(|s| read_register(s, numbered(s)?))),
    ("llvm.genx.write.predef.reg", One(write_numbered)),
    ("llvm.intr.debugtrap", Effect(raise_exception)),
];

fn signals<'c>(s: &Site<'_, 'c>) -> Result<'c, bool> {
    Ok(s.constant(0)? != 0)
}

fn sync<'c>(s: &Site<'_, 'c>, kind: SyncOp) -> Result<'c> {
    s.b.op(genx::Sync { kind, inputs: (0..kind.arity()).map(|index| s.operand(index)).collect::<Result<_>>()? });
    Ok(())
}

/// Each thread is both a producer and a consumer.
fn named_barrier<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (id, threads) = (s.operand(1)?, s.operand(2)?);
    s.b.op(if signals(s)? {
        genx::Sync { kind: SyncOp::NamedSignal, inputs: vec![id, s.b.int(id.shape(), 0), threads, threads] }
    } else {
        genx::Sync { kind: SyncOp::NamedWait, inputs: vec![id] }
    });
    Ok(())
}

fn fence<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let mask = s.constant(0)? as u32;
    let [is_slm_only, flushes_l1, is_scheduling_only] = [5, 6, 7].map(|bit| mask >> bit & 1 == 1);
    if is_scheduling_only {
        return sync(s, SyncOp::SchedulingFence);
    }
    s.b.op(genx::Fence { scope: if is_slm_only { Scope::Group } else { Scope::Gpu } });
    let caches = mask >> 1 & 0xf | u32::from(flushes_l1) << 4;
    if caches != 0 && !is_slm_only {
        s.b.op(genx::FlushCaches { caches });
    }
    Ok(())
}

/// The variable that the first argument names, as the finalizer numbers them.
fn numbered<'c>(s: &Site<'_, 'c>) -> Result<'c, Predefined> {
    #[rustfmt::skip]
    const VARIABLES: [Predefined; 21] = [
        Null, ThreadX, ThreadY, GroupIdX, GroupIdY, GroupIdZ, Timestamp, R0, Arguments, Results, StackPointer,
        FramePointer, HardwareId, Sr0, Cr0, Ce0, Dbg0, Color, ImplicitArguments, LocalIds, Msg0,
    ];
    s.choice(0, "predefined register", 0, &VARIABLES)
}

/// The result, from the start of `register`. What lies beyond its end is undefined.
pub fn read_register<'c>(s: &Site<'_, 'c>, register: Predefined) -> Result<'c, Value<'c>> {
    let (b, result, (ty, elements)) = (s.b, s.result()?, register.shape());
    let element = Element::integer(8 * ty.bytes()).expect("a register holds integers");
    let whole = result.reinterpreted(element).filter(|_| !result.is_mask());
    let whole = whole.ok_or_else(|| s.error(format_args!("{register} cannot be read as {result}")))?;
    let (mut value, mut offset) = (b.undef(whole), 0);
    while let Some(log) = (whole.lanes.min(elements) - offset).checked_ilog2() {
        let read = genx::ReadRegister { name: register, offset };
        value = b.insert(value, b.value(read, element.vector(1 << log)), offset);
        offset += 1 << log;
    }
    Ok(b.bitcast(value, result.element))
}

fn write<'c>(s: &Site<'_, 'c>, register: Predefined, offset: u32, value: Value<'c>) {
    s.b.op(genx::WriteRegister { name: register, offset, value });
}

fn write_operand<'c>(s: &Site<'_, 'c>, register: Predefined, offset: u32) -> Result<'c> {
    write(s, register, offset, s.b.resize(CastOp::Zext, s.operand(0)?, Element::I32));
    Ok(())
}

fn write_numbered<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (register, value) = (numbered(s)?, s.operand(1)?);
    s.require(value.shape().bits().is_multiple_of(32), "a register is written in whole dwords")?;
    let dwords = s.b.bitcast(value, Element::I32);
    for offset in 0..dwords.shape().lanes.min(register.shape().1) {
        write(s, register, offset, s.b.slice(dwords, offset, 1));
    }
    Ok(value)
}

/// A debugger that is attached stops the thread here.
fn raise_exception<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    const SOFTWARE_EXCEPTION: i64 = 1 << 29;
    let exceptions = s.b.value(genx::ReadRegister { name: Cr0, offset: 1 }, Element::I32.scalar());
    write(s, Cr0, 1, s.b.alu_by(AluOp::Or, exceptions, SOFTWARE_EXCEPTION));
    Ok(())
}
