//! What each op does to one lane, as the op descriptions in `dialects/ods` give it.

mod atomic;
mod cast;
pub mod float;
mod integer;
mod product;
mod relation;

pub use atomic::{ATOMIC_UPDATES, AtomicUpdate};
pub use cast::{Cast, Sign};
pub use float::{FLOAT_OPS, FloatOp};
pub use integer::{INTEGER_OPS, IntegerOp, Operands};
pub use product::{Precision, Product};
pub use relation::{FLOAT_RELATIONS, INTEGER_RELATIONS, Relation};

/// What is known of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Bits(u64),
    /// A NaN of any sign and payload.
    Nan,
    /// So many bytes into a block of memory. Only the simulator knows the number.
    Address {
        block: usize,
        offset: i64,
    },
    Unspecified,
}

impl Lane {
    pub fn bits(self) -> Option<u64> {
        match self {
            Self::Bits(bits) => Some(bits),
            _ => None,
        }
    }
}
