//! The `genx`, `lsc` and `visa` dialects, and a safe typed layer over MLIR.
//!
//! The ops and attributes are defined once, in `ods/`. Each op appears here as a plain struct of its operands and
//! attributes, which serves both to read an op and to build one:
//!
//! ```
//! use genx_dialects::{genx, ir::{Builder, Context, Op}};
//!
//! fn swap_sides<'c>(op: Op<'c>, b: &Builder<'c>) {
//!     if let Some(genx::Select { condition, on_true, on_false }) = op.get() {
//!         let swapped = genx::Select { condition: b.before(op).not(condition), on_true: on_false, on_false: on_true };
//!         b.replace(op, b.value(swapped, on_true.shape()));
//!     }
//! }
//!
//! let context = Context::default();
//! let module = context.parse(b"%size = genx.launch local_size y", "size.mlir").unwrap();
//! let launch = module.inspect(|module| Ok(module.children()[0].get::<genx::Launch>())).flatten().unwrap();
//! assert_eq!(launch.axis.keyword(), "y");
//! ```

#[macro_use]
pub mod ir;

pub mod assembly;
mod control;
pub mod fold;
mod instruction;
mod keywords;
mod language;
mod literal;
mod messages;
mod region;
mod relations;
mod shape;
mod special;
mod state;
mod unit;
mod verbs;
mod verify;

pub use control::{Edge, Function, Symbol, Terminator, switch_edges};
pub use instruction::{Form, Instruction, Operand};
pub use language::{Language, is_binary};
pub use literal::Literal;
pub use melior;
pub use shape::{Element, Shape};

use ir::{
    Attr, AttrValue, Ir, Op, OpState, Spec, Value,
    generated::{Field, OpReader},
};

/// The keywords and records that our attributes hold.
pub mod values {
    use super::*;
    pub use crate::keywords::*;

    include!(concat!(env!("OUT_DIR"), "/attributes.rs"));
}
pub use values::*;

include!(concat!(env!("OUT_DIR"), "/ops.rs"));

pub use genx::{AluOp, CastOp, VoteOp};

/// The installation of LLVM and MLIR that this was built with.
pub const LLVM_PREFIX: &str = env!("GENX_LLVM_PREFIX");

/// Each dialect's name and its page of the manual, in Markdown.
pub const REFERENCE: &[(&str, &str)] = &[
    ("genx", include_str!(concat!(env!("OUT_DIR"), "/genx.md"))),
    ("lsc", include_str!(concat!(env!("OUT_DIR"), "/lsc.md"))),
    ("visa", include_str!(concat!(env!("OUT_DIR"), "/visa.md"))),
];

bitflags::bitflags! {
    /// The liberties that may be taken with a floating-point op, as in LLVM.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FastMath: u32 {
        const REASSOC = 1;
        const NNAN = 2;
        const NINF = 4;
        const NSZ = 8;
        const ARCP = 16;
        const CONTRACT = 32;
        const AFN = 64;
    }
}
