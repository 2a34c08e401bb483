//! The systolic matrix product.

use super::{Lane, float};
use crate::types::Element;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    U2,
    S2,
    U4,
    S4,
    U8,
    S8,
    Bf16,
    F16,
}

impl Precision {
    pub const INTEGERS: [Self; 6] = [Self::U2, Self::S2, Self::U4, Self::S4, Self::U8, Self::S8];

    pub fn bits(self) -> u32 {
        2 << (self as u32 / 2)
    }

    pub fn float(self) -> Option<Element> {
        [(Self::Bf16, Element::BF16), (Self::F16, Element::F16)]
            .into_iter()
            .find(|float| float.0 == self)
            .map(|float| float.1)
    }

    /// Its number in Intel's intrinsics.
    pub fn intrinsic_code(self) -> u32 {
        self as u32 + 3
    }

    /// Element `index` of those that the dwords hold.
    fn read(self, dwords: &[Lane], index: u32) -> Option<f64> {
        let (bit, count) = (index * self.bits(), 1 << self.bits());
        let bits = dwords[bit as usize / 32].bits()? >> (bit % 32) & (count - 1);
        let is_negative = matches!(self, Self::S2 | Self::S4 | Self::S8) && bits >= count / 2;
        match self.float() {
            Some(element) => float::number(element, Lane::Bits(bits)),
            None => Some(bits as f64 - if is_negative { count as f64 } else { 0.0 }),
        }
    }
}

/// `a` is in dwords, row by row. Each dword of `b` has consecutive rows of one column.
#[derive(Clone, Copy)]
pub struct Product {
    pub a: Precision,
    pub b: Precision,
    pub rows: u32,
}

impl Product {
    /// The columns of `a`, which are the rows of `b`.
    pub fn inner(self) -> u32 {
        8 * (32 / self.a.bits().max(self.b.bits())).min(8)
    }

    /// The hardware rounds sums of floats in its own way, so they are specified only if no order of them could round.
    pub fn apply(self, a: &[Lane], b: &[Lane], addend: Lane, (row, column): (u32, u32), columns: u32) -> Option<Lane> {
        let packed = 32 / self.b.bits();
        let product = |k: u32| {
            Some(
                self.a.read(a, row * self.inner() + k)?
                    * self.b.read(b, (k / packed * columns + column) * packed + k % packed)?,
            )
        };
        let mut terms = (0..self.inner()).map(product).collect::<Option<Vec<_>>>()?;
        if self.a.float().is_none() {
            return Some(Lane::Bits(Element::I32.wrap(i128::from(addend.bits()?) + terms.iter().sum::<f64>() as i128)));
        }
        terms.push(float::number(Element::F32, addend).filter(|addend| addend.to_bits() != (-0.0_f64).to_bits())?);
        let is_exact = terms.iter().all(|term| term.fract() == 0.0)
            && terms.iter().map(|term| term.abs()).sum::<f64>() < 16_777_216.0;
        is_exact.then(|| float::nearest(Element::F32, terms.iter().sum()))
    }
}
