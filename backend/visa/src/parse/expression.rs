//! Constant expressions, with the operators of C. As in Intel's grammar, `|` binds tighter than `^`, and that than `&`.

use super::Parser;
use super::cursor::{Result, unsigned};
use genx_diagnostics::limits;

type Operator = (&'static str, fn(i64, i64) -> Option<i64>);

/// From the loosest binding to the tightest.
const LEVELS: [&[Operator]; 8] = [
    &[("&", |a, b| Some(a & b))],
    &[("^", |a, b| Some(a ^ b))],
    &[("|", |a, b| Some(a | b))],
    &[("==", |a, b| Some((a == b).into())), ("!=", |a, b| Some((a != b).into()))],
    &[
        ("<=", |a, b| Some((a <= b).into())),
        (">=", |a, b| Some((a >= b).into())),
        ("<", |a, b| Some((a < b).into())),
        (">", |a, b| Some((a > b).into())),
    ],
    &[
        ("<<", |a, b| a.checked_shl(b.try_into().ok()?)),
        (">>>", |a, b| a.cast_unsigned().checked_shr(b.try_into().ok()?).map(u64::cast_signed)),
        (">>", |a, b| a.checked_shr(b.try_into().ok()?)),
    ],
    &[("+", i64::checked_add), ("-", i64::checked_sub)],
    &[("*", i64::checked_mul), ("/", i64::checked_div), ("%", i64::checked_rem)],
];

/// The first level after the comparisons.
const SHIFTS: usize = 5;

impl Parser<'_> {
    /// An expression that fits `T`. It compares only within parentheses, since a `>` may close a region.
    pub(super) fn expression<T: TryFrom<i64>>(&mut self) -> Result<T> {
        let start = self.cursor;
        T::try_from(self.binary(0, 0)?).or_else(|_| start.error("the number is out of range"))
    }

    /// The token `before`, then an expression.
    pub(super) fn expression_after<T: TryFrom<i64>>(&mut self, before: &str) -> Result<T> {
        self.cursor.expect(before)?;
        self.expression()
    }

    fn conditional(&mut self, depth: u32) -> Result<i64> {
        let condition = self.binary(0, depth)?;
        if !self.cursor.eat("?") {
            return Ok(condition);
        }
        let chosen = self.binary(0, depth)?;
        self.cursor.expect(":")?;
        self.conditional(depth + 1).map(|otherwise| if condition != 0 { chosen } else { otherwise })
    }

    fn binary(&mut self, level: usize, depth: u32) -> Result<i64> {
        let Some(operators) = LEVELS.get(level) else { return self.unary(depth) };
        let mut left = self.binary(level + 1, depth)?;
        if depth == 0 && level + 1 == SHIFTS {
            return Ok(left);
        }
        loop {
            let start = self.cursor;
            let Some((name, apply)) = operators.iter().find(|(name, _)| self.cursor.eat(name)) else { return Ok(left) };
            let right = self.binary(level + 1, depth)?;
            left = apply(left, right).map_or_else(|| start.error(format!("{left} {name} {right} has no value")), Ok)?;
        }
    }

    /// A number, a size or an expression in parentheses, after any signs.
    pub(super) fn unary(&mut self, depth: u32) -> Result<i64> {
        if let Err(limit) = limits::EXPRESSION_NESTING.check(depth) {
            self.cursor.error(limit)
        } else if self.cursor.eat("-") {
            self.unary(depth + 1).map(i64::wrapping_neg)
        } else if self.cursor.eat("~") {
            self.unary(depth + 1).map(|value| !value)
        } else if self.cursor.eat("!") {
            self.unary(depth + 1).map(|value| (value == 0).into())
        } else if self.cursor.eat("%sizeof") {
            self.size_of()
        } else if self.cursor.eat("(") {
            let value = self.conditional(depth + 1)?;
            self.cursor.expect(")").map(|()| value)
        } else {
            self.cursor.word("a number", b"", unsigned).map(u64::cast_signed)
        }
    }

    fn size_of(&mut self) -> Result<i64> {
        let (is_enclosed, start) = (self.cursor.eat("("), self.cursor);
        let bytes = if self.cursor.word("", b"", |name| (name == "GRF").then_some(())).is_ok() {
            self.device.map(|device| device.grf_bytes.into())
        } else {
            let variable = self.variable()?;
            self.kernel.shape(variable).map(|(ty, elements)| i64::from(ty.bytes()) * i64::from(elements))
        };
        if is_enclosed {
            self.cursor.expect(")")?;
        }
        bytes.map_or_else(|| start.error("its size is not known"), Ok)
    }
}
