//! The functions of C's library and runtime that clang calls by itself, or that a kernel declares without defining them.

mod complex;
mod numbers;
mod strings;

use genx_dialects::{
    Element,
    ir::{Op, Result, Type, TypeKind},
};

use super::{
    rules::{self, Row},
    site::Site,
};

pub const TABLES: &[&[Row]] = &[complex::ROWS, numbers::ROWS, strings::ROWS];

/// The function that `op` calls, if it is one of these. Other rows have a dot in their names, or are SPIR-V's builtins.
pub fn function_name(op: Op) -> Option<String> {
    let callee: String = matches!(op.name(), "llvm.call" | "func.call").then(|| op.attribute("callee"))??;
    (!callee.contains('.') && !callee.starts_with("__spirv_") && rules::exists(&callee)).then_some(callee)
}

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
