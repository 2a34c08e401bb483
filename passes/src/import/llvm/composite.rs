//! Fast composite: kernels that are linked later, and that pass values in the registers of their arguments.

use super::arguments::argument_text;
use crate::{
    composite::{Composite, INPUT, OUTPUT},
    import::core::{function_text, operation_name, prelude::*},
    normalize::identifier,
};

pub const ROWS: &[Row] = &[("llvm.genx.{output,output.1}", Effect(output))];

pub fn is_callable(function: Op) -> bool {
    has_any(function, ["CMCallable", "VCCallable"])
}

fn has_any(function: Op, keys: [&str; 2]) -> bool {
    keys.iter().any(|key| function_text(function, key).is_some())
}

/// Gives the new `kernel`, which has received its arguments, the part that `source` has in a composite.
pub fn describe<'c>(source: Op<'c>, arguments: &[Vec<Value<'c>>], kernel: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let mut composite = Composite::of(source);
    composite.is_callable |= is_callable(source);
    composite.is_entry |= has_any(source, ["CMEntry", "VCFCEntry"]);
    let parameters = kernel.entry().arguments();
    for (index, parts) in arguments.iter().enumerate() {
        let parameter = parameters.iter().position(|&parameter| parts[..] == [parameter]);
        match (argument_text(source, index, "VCArgumentIOKind").as_deref().map(str::parse), parameter) {
            (None | Some(Ok(0)), _) => {}
            (Some(Ok(direction @ 1..=3)), Some(parameter)) => composite.share(parameter, direction),
            _ => {
                return Err(source.error(format_args!(
                    "argument {index}: \"VCArgumentIOKind\" must be 0, or 1 to 3 on a value that the host passes"
                )));
            }
        }
    }
    composite.attach(kernel.0, b);
    Ok(())
}

/// If `global` has a byte offset, gives that to the function that makes it, with an argument of its type.
pub fn bind<'c>(function: Function<'c>, global: Op<'c>, ty: Type<'c>, b: &Builder<'c>) -> Checked {
    let Some(text) = ["genx_byte_offset", "VCByteOffset"].iter().find_map(|key| function_text(global, key)) else {
        return Ok(());
    };
    let offset = text.parse::<u16>().map_err(|_| format!("has the byte offset `{text}`, which is in no register"))?;
    if offset > 0 {
        let lanes = Lanes::of(unwrapped(ty)).ok().filter(|lanes| lanes.bits >= 8 && lanes.spare_bits() == 0);
        b.add_argument(function.entry(), lanes.ok_or("has a byte offset, so it must be a scalar or a vector")?.shape);
        let mut composite = Composite::of(function.0);
        composite.bind(0, offset.into());
        composite.attach(function.0, b);
    }
    Ok(())
}

/// ESIMD's `simd` is a class around a vector.
fn unwrapped(ty: Type<'_>) -> Type<'_> {
    match ty.kind() {
        TypeKind::Struct(fields) if fields.len() == 1 => unwrapped(fields[0]),
        _ => ty,
    }
}

fn is_output(op: Op) -> bool {
    operation_name(op).starts_with("llvm.genx.output")
}

/// The calls in a block give the output arguments their values, in order.
fn output<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let earlier = s.op.block().ops().into_iter().take_while(|&op| op != s.op).filter(|&op| is_output(op));
    leave(s, OUTPUT, earlier.map(Op::operand_count).sum())
}

/// Leaves the operands in the arguments that have one of `directions`, after `skipped` of those.
fn leave<'c>(s: &Site<'_, 'c>, directions: i32, skipped: usize) -> Result<'c> {
    let function = s.frame.unit.function;
    let (composite, arguments) = (Composite::of(function.0), function.entry().arguments());
    let mut shared = (0..arguments.len()).filter(|&index| composite.direction(index) & directions != 0).skip(skipped);
    for index in 0..s.op.operand_count() {
        let value = s.operand(index)?;
        let argument = shared.next().filter(|&number| arguments[number].ty() == value.ty() && !value.shape().is_mask());
        let unfit = || s.error(format_args!("the kernel's next shared argument must be a {}", value.shape()));
        s.b.op(genx::Output { argument: argument.ok_or_else(unfit)? as u32, value });
    }
    Ok(())
}

/// A call of a callable kernel. What that leaves in the shared arguments is final, so the thread returns after it.
pub fn call<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    s.require(s.name == identifier(&s.name), "the name of a callable kernel must be an identifier")?;
    let is_in_kernel = s.frame.unit.function.is_kernel() && s.frame.depth == 0 && s.op.optional_result().is_none();
    s.support(is_in_kernel && is_last(s.op), "a call of a callable kernel must come right before the kernel's return")?;
    leave(s, INPUT | OUTPUT, 0)?;
    s.b.op(genx::CompositeCall { callee: s.name.to_string() });
    s.b.op(Terminator::Return(vec![]));
    s.b.at_end(s.b.block_after(s.b.block()));
    Ok(())
}

fn is_last(call: Op) -> bool {
    let is_idle = |op: Op| op.name() == "llvm.br" || op.is_pure() && op.next().is_some() || is_output(op);
    let mut seen = vec![];
    let mut next = call.next();
    while let Some(op) = next.filter(|&op| op.name() != "llvm.return" && is_idle(op) && !seen.contains(&op)) {
        seen.push(op);
        next = op.next().or_else(|| op.successors().first()?.ops().first().copied());
    }
    next.is_some_and(|op| op.name() == "llvm.return")
}
