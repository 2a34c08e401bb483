//! The functions of C's library and runtime that clang calls by itself, or that a kernel declares without defining them.

mod complex;
mod numbers;
mod process;
mod strings;

use super::core::prelude::*;

pub use self::process::reserved_name;

pub const TABLES: &[&[Row]] = &[complex::ROWS, numbers::ROWS, process::ROWS, strings::ROWS];

/// Checks the declaration, given a letter for each argument and the result: `p`ointer, `i`nteger or `f`loat.
fn declared<'c>(s: &Site<'_, 'c>, letters: &str) -> Result<'c> {
    let letter = |ty: Type| match ty.kind() {
        TypeKind::Pointer(_) => 'p',
        TypeKind::Integer(8 | 16 | 32 | 64) => 'i',
        TypeKind::Float(Element::F32 | Element::F64) => 'f',
        _ => '?',
    };
    let given = s.op.operands().into_iter().chain(s.op.results()).map(|value| letter(value.ty()));
    s.require(s.op.results().len() == 1 && given.eq(letters.chars()), "its declaration is not that of C's library")
}
