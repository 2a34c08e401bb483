//! The safe typed layer over MLIR. All `unsafe` code of the compiler is here.
//!
//! Handles ([`Op`], [`Value`], [`Block`]) are `Copy` and carry the lifetime `'c` of one callback: a pass, a pattern, a
//! verifier or [`Module::inspect`]. Nothing that a handle can reach is freed within that lifetime, because
//! [`Builder::erase`] only detaches an op and frees it when the callback has returned. Upstream code that does free
//! ops runs only between callbacks.
#![allow(unsafe_code)]

/// Declares a handle that compares and hashes by identity.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name<'c> {
            pub(super) raw: $raw,
            scope: std::marker::PhantomData<&'c ()>,
        }

        #[allow(dead_code, reason = "not every handle is optional somewhere")]
        impl $name<'_> {
            #[inline]
            pub(super) fn wrap(raw: $raw) -> Self {
                Self::wrap_optional(raw).expect(concat!("a null ", stringify!($name)))
            }

            #[inline]
            pub(super) fn wrap_optional(raw: $raw) -> Option<Self> {
                (!raw.ptr.is_null()).then_some(Self { raw, scope: std::marker::PhantomData })
            }
        }

        impl PartialEq for $name<'_> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.raw.ptr == other.raw.ptr
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.raw.ptr.hash(state);
            }
        }
    };
}

/// Implements `Display` and `Debug` through one of MLIR's print functions.
macro_rules! printed_by {
    ($name:ident, $print:ident) => {
        impl std::fmt::Display for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&super::text::printed(|callback, data| unsafe { $print(self.raw, callback, data) }))
            }
        }

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

mod admit;
mod attribute;
mod block;
mod budget;
mod builder;
mod context;
mod diagnostic;
mod exchange;
#[macro_use]
pub(crate) mod generated;
mod glue;
mod hooks;
mod literal;
mod location;
mod op;
mod opt;
mod pass;
mod pattern;
mod text;
mod trial;
mod types;
mod upstream;
mod value;
mod xegpu;

pub use attribute::{Attr, AttrValue};
pub use block::Block;
pub use builder::Builder;
pub use context::{Context, Module};
pub use exchange::{bytecode_of, register_dialects};
pub use generated::{OpState, Spec};
pub use genx_diagnostics::{Diagnostic, Position, Severity};
pub use location::{Error, Location, Result};
pub use op::Op;
pub use opt::{Opt, llvm_version, opt_main};
pub use pass::{Pass, PassContext, PassOption, register_passes};
pub use pattern::{Outcome, Pattern, PatternKind, PatternSet, Root};
pub use types::{Ir, Type};
pub use upstream::{MemRef, TypeKind, TypeLayout};
pub use value::{Use, Value};
pub use xegpu::{MemDesc, SubgroupLayout, TensorDesc};

pub use crate::language::is_binary;
