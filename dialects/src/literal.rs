//! Constants.

use crate::{Shape, genx, ir::Value};

/// The bits of each lane of a constant, extended with zeros.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    shape: Shape,
    /// One entry if all lanes are equal.
    lanes: Vec<u64>,
}

impl Literal {
    /// Keeps as many low bits as the element has.
    pub fn splat(shape: Shape, bits: u64) -> Self {
        Self { shape, lanes: vec![bits & shape.element.all_ones()] }
    }

    pub fn from_fn(shape: Shape, mut bits: impl FnMut(u32) -> u64) -> Self {
        let lanes: Vec<_> = (0..shape.lanes).map(|lane| bits(lane) & shape.element.all_ones()).collect();
        if lanes.iter().all(|&bits| bits == lanes[0]) { Self::splat(shape, lanes[0]) } else { Self { shape, lanes } }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The bits that all lanes have, if they are equal.
    pub fn as_splat(&self) -> Option<u64> {
        (self.lanes.len() == 1).then(|| self.lanes[0])
    }

    pub fn lane(&self, lane: u32) -> u64 {
        self.as_splat().unwrap_or_else(|| self.lanes[lane as usize])
    }

    pub fn lanes(&self) -> impl Iterator<Item = u64> {
        (0..self.shape.lanes).map(|lane| self.lane(lane))
    }

    /// The same bits in a shape of the same size.
    pub fn bitcast(&self, shape: Shape) -> Self {
        let (from, to) = (u64::from(self.shape.element.bits()), u64::from(shape.element.bits()));
        let step = from.min(to);
        Self::from_fn(shape, |lane| {
            (0..to).step_by(step as usize).fold(0, |bits, shift| {
                let position = u64::from(lane) * to + shift;
                bits | (self.lane((position / from) as u32) >> (position % from)) << shift
            })
        })
    }
}

impl Value<'_> {
    /// The value of a `genx.constant`.
    pub fn literal(self) -> Option<Literal> {
        self.defined_by::<genx::Constant>().map(|constant| constant.value)
    }

    /// The bits of a constant whose lanes are all equal.
    pub fn splat_bits(self) -> Option<u64> {
        self.literal()?.as_splat()
    }

    pub fn is_undef(self) -> bool {
        self.defined_by::<genx::Undef>().is_some()
    }
}
