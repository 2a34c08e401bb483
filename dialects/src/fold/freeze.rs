//! Most values have no unspecified lanes, and need no copy to freeze them.

use super::Folded;
use crate::{AluOp, Function, Literal, View, ir::Value};

/// How far to look for the origins of a value.
const DEPTH: u32 = 6;

pub fn fold(input: Value) -> Option<Folded> {
    if input.is_undef() {
        return Some(Folded::Literal(Literal::splat(input.shape(), 0)));
    }
    is_settled(input, DEPTH).then_some(Folded::Value(input))
}

/// Whether every use of `value` is sure to see the same lanes, whatever is done to the ops before it. A load is not:
/// its memory may become a value that starts undefined.
fn is_settled(value: Value, depth: u32) -> bool {
    let Some(op) = value.definition() else { return is_kernel_argument(value) };
    let inputs_are = || depth > 0 && op.operands().into_iter().all(|input| is_settled(input, depth - 1));
    match op.view() {
        View::Constant(_) | View::Launch(_) | View::Freeze(_) => true,
        View::Alu(alu) => {
            use AluOp::*;
            !matches!(alu.kind, Sdiv | Udiv | Srem | Urem | Shl | Lshr | Ashr) && inputs_are()
        }
        View::Read(read) => read.index.is_none() && inputs_are(),
        View::Cast(_) | View::Bitcast(_) | View::Icmp(_) | View::Fcmp(_) | View::Select(_) | View::Vote(_) => {
            inputs_are()
        }
        _ => false,
    }
}

fn is_kernel_argument(value: Value) -> bool {
    let function = Function(value.block().parent());
    function.is_kernel() && function.entry() == value.block()
}
