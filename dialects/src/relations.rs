//! The algebra of comparisons.

use std::cmp::Ordering;

use crate::{FloatRelation, IntRelation};

impl IntRelation {
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// Whether the relation holds between inputs in that order.
    pub const fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }

    /// The relation that holds exactly when this one does not.
    pub const fn negated(self) -> Self {
        use IntRelation::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The same test with the inputs exchanged.
    pub const fn swapped(self) -> Self {
        use IntRelation::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }
}

impl FloatRelation {
    /// The relation that holds exactly when this one does not.
    pub const fn negated(self) -> Self {
        use FloatRelation::*;
        [Une, Ueq, Uge, Ugt, Ule, Ult, Uno, One, Oeq, Oge, Ogt, Ole, Olt, Ord][self as usize]
    }

    /// The same test with the inputs exchanged.
    pub const fn swapped(self) -> Self {
        use FloatRelation::*;
        [Oeq, One, Ogt, Oge, Olt, Ole, Ord, Ueq, Une, Ugt, Uge, Ult, Ule, Uno][self as usize]
    }
}
