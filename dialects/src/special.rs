//! What the verifier and the passes both ask of the ops of `GenxSpecial.td`.

use crate::{
    Element,
    genx::{self, RecodeOp},
};

impl RecodeOp {
    /// The elements of the inputs and of the result.
    pub const fn signature(self) -> (&'static [Element], Element) {
        use Element::*;
        match self {
            Self::ToTf32 => (&[F32], I32),
            Self::ToBf8 | Self::ToHf8 => (&[F16], I8),
            Self::FromBf8 | Self::FromHf8 => (&[I8], F16),
            Self::SrndF16 => (&[F32, I16], F16),
            Self::SrndBf8 => (&[F16, I8], I8),
        }
    }
}

impl<'c> From<genx::Dpasw<'c>> for genx::Dpas<'c> {
    fn from(genx::Dpasw { shape, a, b, accumulator }: genx::Dpasw<'c>) -> Self {
        Self { shape, a, b, accumulator }
    }
}
