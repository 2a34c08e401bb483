//! The dialects' keywords, in the terms of the vISA model.

use genx_dialects as ir;
use genx_visa as model;

macro_rules! translations {
    ($($name:ident: $from:ident => $to:ident { $($($case:ident)|+ => $same:ident),* $(,)? })*) => {$(
        pub fn $name(keyword: ir::$from) -> model::$to {
            match keyword {
                $($(ir::$from::$case)|+ => model::$to::$same,)*
            }
        }
    )*};
}

translations! {
    ty: ElementType => Type {
        Ub | Bool => UB, B => B, Uw => UW, W => W, Ud => UD, D => D, Uq => UQ, Q => Q,
        Hf => HF, Bf => BF, F => F, Df => DF, V => V, Uv => UV, Vf => VF,
    }
    input: Input => InputKind {
        Argument => Argument, LocalId => LocalId, LocalSize => LocalSize, GroupCount => GroupCount,
        PrivateBase => PrivateBase,
        PrintBuffer => PrintBuffer,
    }
    precision: Precision => Precision {
        U2 => U2, S2 => S2, U4 => U4, S4 => S4, U8 => U8, S8 => S8, Bf16 => BF, F16 => HF, Tf32 => TF32,
    }
    data_size: DataSize => DataSize { D8u32 => D8U32, D16u32 => D16U32, D32 => D32, D64 => D64 }
    cache: CachePolicy => Cache {
        Default => Default, Uncached => Uncached, Cached => Cached, WriteBack => WriteBack,
        WriteThrough => WriteThrough, Streaming => Streaming, ReadInvalidate => ReadInvalidate,
        ConstantCached => ConstantCached,
    }
    atomic: AtomicOp => AtomicOp {
        Load => Load, Exchange => Store, CompareExchange => CompareSwap, Inc => Increment, Dec => Decrement,
        Add => Add, Sub => Sub, Smin => SignedMin, Smax => SignedMax, Umin => UnsignedMin, Umax => UnsignedMax,
        And => And, Or => Or, Xor => Xor, Fadd => FloatAdd, Fsub => FloatSub, Fmin => FloatMin, Fmax => FloatMax,
        FcompareExchange => FloatCompareSwap,
    }
    fence_unit: FenceUnit => Space { Ugm => Global, Slm => Shared }
    fence_flush: FenceFlush => FenceOp {
        None => None, Evict => Evict, Invalidate => Invalidate, Discard => Discard, Clean => Clean, FlushL3 => FlushL3,
    }
    scope: Scope => FenceScope {
        Group => Group, Local => Local, Tile => Tile, Gpu => Gpu, Gpus => Gpus, System => SystemRelease,
        SystemAcquire => SystemAcquire,
    }
}

/// A surface is named by an operand instead.
pub fn space(space: ir::Space) -> model::Space {
    if space == ir::Space::Slm { model::Space::Shared } else { model::Space::Global }
}

pub fn caching(controls: Option<ir::Cache>) -> model::Caching {
    controls.map(|ir::Cache { l1, l3 }| model::Caching { l1: cache(l1), l3: cache(l3) }).unwrap_or_default()
}

pub fn block_shape(ir::Tile { element_bytes, blocks, width, height, transpose, vnni }: ir::Tile) -> model::BlockShape {
    let size = match element_bytes {
        1 => model::DataSize::D8,
        2 => model::DataSize::D16,
        4 => model::DataSize::D32,
        _ => model::DataSize::D64,
    };
    model::BlockShape { size, blocks, width, height, transposed: transpose, vnni }
}

pub fn modifier(modifier: ir::Modifier) -> Option<model::Modifier> {
    match modifier {
        ir::Modifier::None => None,
        ir::Modifier::Neg => Some(model::Modifier::Negate),
        ir::Modifier::Abs => Some(model::Modifier::Abs),
        ir::Modifier::NegAbs => Some(model::Modifier::NegatedAbs),
        ir::Modifier::Not => Some(model::Modifier::Not),
    }
}
