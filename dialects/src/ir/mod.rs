//! The safe typed layer over melior.
//!
//! Handles ([`Op`], [`Value`], [`Block`]) wrap melior's references. They are `Copy` and carry the lifetime `'c` of one
//! callback: a pass, a pattern, a verifier or [`Module::inspect`]. Nothing that a handle can reach is freed within that
//! lifetime, because [`Builder::erase`] only detaches an op and frees it when the callback has returned. Upstream code
//! that does free ops runs only between callbacks.
//!
//! MLIR's C API is called directly only where melior lacks the function, or where a comment names melior's trap.
#![allow(unsafe_code)]
#![allow(improper_ctypes, improper_ctypes_definitions, reason = "a handle is laid out as the C API's struct")]

/// Declares a wrapper of one of melior's references that compares and hashes by identity. It is laid out as the C API's
/// struct, so the glue takes and gives it as it is.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($inner:ty, $raw:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name<'c>(pub(super) $inner);

        const _: () = assert!(size_of::<$name>() == size_of::<$raw>());

        #[allow(dead_code, reason = "not every handle comes from the C API")]
        impl<'c> $name<'c> {
            /// # Safety
            /// It is null, or stays allocated for `'c`.
            #[inline]
            pub(super) unsafe fn from_nullable(raw: $raw) -> Option<Self> {
                // SAFETY: the caller vouches for it.
                (!raw.ptr.is_null()).then(|| Self(unsafe { <$inner>::from_raw(raw) }))
            }

            /// # Safety
            /// It stays allocated for `'c`.
            #[inline]
            pub(super) unsafe fn from_raw(raw: $raw) -> Self {
                // SAFETY: the caller vouches for it.
                unsafe { Self::from_nullable(raw) }.expect(concat!("a null ", stringify!($name)))
            }

            #[inline]
            pub(super) fn raw(self) -> $raw {
                self.0.to_raw()
            }
        }

        impl PartialEq for $name<'_> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.raw().ptr == other.raw().ptr
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.raw().ptr.hash(state);
            }
        }

        impl std::fmt::Display for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                // melior fails at text that is no UTF-8.
                self.0.fmt(f).or_else(|_| f.write_str("\u{fffd}"))
            }
        }

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

mod attribute;
mod block;
mod budget;
mod builder;
mod context;
mod diagnostic;
#[macro_use]
pub(crate) mod generated;
mod glue;
mod hooks;
mod literal;
mod location;
mod op;
mod pass;
mod pattern;
mod source;
mod text;
mod tools;
mod types;
mod upstream;
mod value;
mod xegpu;

pub use attribute::{Attr, AttrValue, attribute};
pub use block::Block;
pub use builder::Builder;
pub use context::{Context, Module, bytecode_of, register_dialects};
pub use generated::{OpState, Spec};
pub use genx_diagnostics::{Diagnostic, Position, Severity};
pub use hooks::cause_of;
pub use location::{Error, Location, Result};
pub use op::Op;
pub use pass::{Pass, PassContext, PassOption, UpstreamGuard, guard_upstream_passes, register_passes};
pub use pattern::{Pattern, PatternKind, PatternOutcome, PatternSet, Root};
pub use source::{LlvmModule, Peak, Peaks};
pub use tools::{Opt, llvm_version, serve_editor};
pub use types::{Ir, Type};
pub use upstream::{MemRef, SmallFloat, TypeKind, TypeLayout};
pub use value::{Use, Value};
pub use xegpu::{MemDesc, SubgroupLayout, TensorDesc};

/// Collects what one of melior's indexed accessors gives below `count`.
#[inline]
fn listed<T, U>(
    count: usize,
    get: impl Fn(usize) -> std::result::Result<T, melior::Error>,
    wrap: impl Fn(T) -> U,
) -> Vec<U> {
    (0..count).map(|index| wrap(get(index).expect("the index is below the count"))).collect()
}

/// One of melior's conversions to a subtype, if `is` says that it fits. A failed one would print the whole object.
#[inline]
fn narrow<T, U: TryFrom<T>>(general: T, is: impl FnOnce(&T) -> bool) -> Option<U> {
    is(&general).then(|| general.try_into().ok())?
}
