//! A window's row and column have 64 bits, and a message's have 32. What is far outside the matrix must stay outside.

use crate::{analysis::bounds::Bounds, idioms::inputs_of, prelude::*};

/// What stands for a number that does not fit. It is still beyond any matrix after [`NEAR`] is added or taken away.
const FAR: i64 = 1 << 30;
pub const NEAR: i128 = 1 << 29;

/// A row or a column as a sum, so that what a loop adds to it in each round need not be clamped.
pub struct CornerSum<'c> {
    /// The term that may not fit.
    pub wide: Option<Value<'c>>,
    narrow: Vec<Value<'c>>,
}

impl<'c> CornerSum<'c> {
    /// `may_part` says whether a term is aligned well enough to be added to a clamped number.
    pub fn of(mut rest: Value<'c>, bounds: impl Fn(Value<'c>) -> Bounds, may_part: impl Fn(Value<'c>) -> bool) -> Self {
        const MAX_TERMS: usize = 4;
        if magnitude(bounds(rest)) <= i32::MAX.into() {
            return Self::fitting(rest);
        }
        let (mut narrow, mut room) = (vec![], NEAR);
        while let Some([x, y]) = inputs_of(AluOp::Add, rest).filter(|_| narrow.len() < MAX_TERMS) {
            let choices = [(y, x), (x, y)].into_iter().filter(|&(term, _)| may_part(term));
            let mut choices = choices.map(|(term, other)| (term, other, room - magnitude(bounds(term))));
            let Some((term, other, left)) = choices.find(|&(.., left)| left >= 0) else { break };
            (rest, room) = (other, left);
            narrow.push(term);
        }
        Self { wide: Some(rest), narrow }
    }

    pub fn fitting(value: Value<'c>) -> Self {
        Self { wide: None, narrow: vec![value] }
    }

    pub fn build(self, window: Op<'c>, b: &Builder<'c>) -> Value<'c> {
        // Beside the term, since nothing hoists a comparison.
        let clamped = self.wide.map(|term| {
            let [low, high] = halves(b.after_value(term), term);
            let fits = b.icmp(IntRelation::Eq, high, b.alu_by(AluOp::Ashr, low, 31));
            b.select(fits, low, b.int(low.shape(), FAR))
        });
        b.before(window);
        let narrow = self.narrow.into_iter().rev().map(|term| b.cast(CastOp::Trunc, term, Element::I32));
        clamped.into_iter().chain(narrow).reduce(|x, y| b.add(x, y)).expect("a term")
    }
}

/// The low and the high dword. Some devices with 2D block messages take five instructions to compare 64 bits.
pub fn halves<'c>(b: &Builder<'c>, number: Value<'c>) -> [Value<'c>; 2] {
    [0, 1].map(|half| b.slice(b.bitcast(number, Element::I32), half, 1))
}

pub fn magnitude((least, greatest): Bounds) -> i128 {
    greatest.max(-least)
}
