//! The words that every pass speaks: handles to the IR, the dialects, errors, and the target.

pub use genx_diagnostics::{Checked, Refusal, limits};
pub use genx_dialects::{
    Access, AluOp, AtomicOp, CastOp, Edge, Element, FastMath, FloatRelation, Function, IntRelation, Literal, Message,
    Region, Shape, Space, Terminator, View, VoteOp, genx,
    ir::{Attr, Block, Builder, Op, Pass, PassContext, Result, Type, TypeKind, Use, Value},
    lowerings, lsc, optimizations, visa,
};
pub use genx_visa::Device;
pub use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use crate::{Target, analysis::cfg::Cfg, pass};
