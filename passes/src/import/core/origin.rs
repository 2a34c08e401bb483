//! What the source calls an op, and where it has it.

use std::{borrow::Cow, iter::successors};

use genx_diagnostics::limits;
use genx_dialects::ir::Op;

/// The name of an op. A call of an intrinsic is named as the LLVM dialect names those that it has ops for.
pub fn operation_name(op: Op<'_>) -> Cow<'_, str> {
    let Some(intrinsic) = (op.name() == "llvm.call_intrinsic").then(|| op.attribute::<String>("intrin")).flatten()
    else {
        return op.name().into();
    };
    let is_type = |word: &str| {
        let size = word.strip_prefix(['v', 'i', 'f', 'p']).or(word.strip_prefix("bf"));
        size.is_some_and(|size| size.starts_with(|digit: char| digit.is_ascii_digit())) || word.starts_with("sl_")
    };
    // A conversion may name a type itself, as `cast.to.bf16` does.
    let mut words: Vec<_> = intrinsic.split('.').skip(1).collect();
    let types = (1..words.len()).find(|&at| is_type(words[at]) && !matches!(words[at - 1], "to" | "from" | "rounding"));
    words.truncate(types.unwrap_or(words.len()));
    let family = if matches!(words.first(), Some(&("genx" | "vc"))) { "" } else { "intr." };
    format!("llvm.{family}{}", words.join(".")).into()
}

fn has_position(op: Op) -> bool {
    op.location().position().is_some_and(|position| position.line > 0)
}

fn user(op: Op<'_>) -> Option<Op<'_>> {
    Some(op.optional_result()?.uses().last()?.user)
}

/// If the reader of LLVM IR has made `op` for a constant, or for a member of one: an instruction that has the constant in it.
pub fn user_of_constant(op: Op<'_>) -> Option<Op<'_>> {
    let is_constant = |op: Op| {
        let builds_constants = op.name().starts_with("llvm.mlir.") || op.name().starts_with("llvm.insert");
        builds_constants && !has_position(op)
    };
    // In unreachable code, an op can be its own user.
    let users = successors(Some(op).filter(|&op| is_constant(op)), |&op| user(op));
    let mut users = users.take(limits::AGGREGATE_PARTS.most as usize);
    // Constant expressions have no position either, and in bitcode nothing may have one.
    users.clone().find(|&op| has_position(op)).or_else(|| users.find(|&op| !is_constant(op)))
}

/// `op`, or if it has no position, as a constant of LLVM IR has none, an op that uses it or else its function.
pub fn located(op: Op<'_>) -> Op<'_> {
    if has_position(op) {
        return op;
    }
    user(op).filter(|_| op.name().starts_with("llvm.mlir.")).map_or_else(|| op.block().parent(), located)
}
