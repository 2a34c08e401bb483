//! What rules can tell of a value by looking at it, which is what must get across a call that will be inlined.

use crate::{idioms::inputs_of, prelude::*};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Known {
    Constant(Literal),
    Undef(Shape),
    Address { global: String, align: u32, offset: u64 },
    Nothing(Shape),
}

impl Known {
    pub fn of(value: Value) -> Self {
        let (base, offset) = displacement(value);
        match (value.literal(), base.defined_by()) {
            (Some(literal), _) => Self::Constant(literal),
            (_, Some(genx::AddressOf { name, align })) => Self::Address { global: name, align, offset },
            _ if value.is_undef() => Self::Undef(value.shape()),
            _ => Self::Nothing(value.shape()),
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Constant(literal) => literal.shape(),
            Self::Address { .. } => Element::I64.scalar(),
            Self::Undef(shape) | Self::Nothing(shape) => *shape,
        }
    }

    /// A value that has `passed` a call, built anew if that shows what it is.
    pub fn reveal<'c>(&self, passed: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        match self.clone() {
            Self::Constant(literal) => b.constant(literal),
            Self::Undef(shape) => b.undef(shape),
            Self::Address { global, align, offset } => {
                let start = b.value(genx::AddressOf { name: global, align }, passed.shape());
                if offset == 0 { start } else { b.alu_by(AluOp::Add, start, offset as i64) }
            }
            Self::Nothing(_) => passed,
        }
    }
}

/// The start of a sum of constants, and their total.
pub fn displacement(mut address: Value<'_>) -> (Value<'_>, u64) {
    // An index times a stride has not been folded yet.
    let product = |distance| {
        let [index, stride] = inputs_of(AluOp::Mul, distance)?;
        Some(index.splat_bits()?.wrapping_mul(stride.splat_bits()?))
    };
    let mut offset = 0_u64;
    while let Some([base, distance]) = inputs_of(AluOp::Add, address)
        && let Some(distance) = distance.splat_bits().or_else(|| product(distance))
    {
        (address, offset) = (base, offset.wrapping_add(distance));
    }
    (address, offset)
}
