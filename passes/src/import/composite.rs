//! Fast composite: kernels that are linked later, and that pass values in the registers of their arguments.

use genx_dialects::{
    Function, Parameter, Terminator, genx,
    ir::{Builder, Op, Result, Type, Value},
};

use super::{
    kernel::Kernel,
    llvm::argument_text,
    program::{function_text, identifier, name_of},
    rules::{self, Row, Rule::*},
    site::Site,
    types::{Checked, Lanes},
};
use crate::composite::{Composite, INPUT, OUTPUT};

pub const ROWS: &[Row] = &[("llvm.genx.{output,output.1}", Effect(output))];

pub fn is_callable(function: Op) -> bool {
    has_any(function, ["CMCallable", "VCCallable"])
}

fn has_any(function: Op, keys: [&str; 2]) -> bool {
    keys.iter().any(|key| function_text(function, key).is_some())
}

/// Gives the new `kernel`, which has received its arguments, the part that `source` has in a composite.
pub fn begin<'c>(source: Op<'c>, arguments: &[Vec<Value<'c>>], kernel: Function<'c>, b: &Builder<'c>) -> Result<'c> {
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

/// Makes a global with a byte offset one more argument, and gives that unless the initializer counts instead.
pub fn bind<'c>(kernel: &Kernel<'_, 'c>, global: Op<'c>, ty: Type<'c>, is_undef: bool) -> Checked<Option<Value<'c>>> {
    let Some(text) = ["genx_byte_offset", "VCByteOffset"].iter().find_map(|key| function_text(global, key)) else {
        return Ok(None);
    };
    let offset = text.parse::<u16>().map_err(|_| format!("has the byte offset `{text}`, which is in no register"))?;
    let function = kernel.function.0;
    // A kernel that has its signature already is only providing for its callees.
    if kernel.function.is_kernel() {
        let fault = "has a byte offset, so the kernel must use it if a function that is not inlined does";
        return if Composite::of(function).is_part() { Err(fault.into()) } else { Ok(None) };
    }
    let Some(lanes) = Lanes::of(ty).ok().filter(|lanes| offset > 0 && lanes.bits >= 8 && lanes.spare_bits() == 0)
    else {
        return if offset == 0 {
            Ok(None)
        } else {
            Err("has a byte offset, so it must be a scalar or a vector".into())
        };
    };
    let (mut composite, index) = (Composite::of(function), Function(function).entry().arguments().len());
    composite.bind(index, offset.into());
    composite.attach(function, kernel.b);
    Ok(Some(kernel.add_parameter(lanes, Parameter::VALUE)?).filter(|_| is_undef || composite.is_part()))
}

fn is_output(op: Op) -> bool {
    rules::name_of(op).starts_with("llvm.genx.output")
}

/// The calls in a block give the output arguments their values, in order.
fn output<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let earlier = s.op.block().ops().into_iter().take_while(|&op| op != s.op).filter(|&op| is_output(op));
    leave(s, OUTPUT, earlier.map(Op::operand_count).sum())
}

/// Leaves the operands in the arguments that have one of `directions`, after `skipped` of those.
fn leave<'c>(s: &Site<'_, 'c>, directions: i32, skipped: usize) -> Result<'c> {
    let function = s.kernel.function;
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
pub fn call<'c>(mut s: Site<'_, 'c>, callee: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    s.name = name_of(callee);
    s.require(s.name == identifier(&s.name), "the name of a callable kernel must be an identifier")?;
    let is_in_kernel =
        s.kernel.is_entry_point && s.kernel.callers.borrow().len() == 1 && s.op.optional_result().is_none();
    s.require(is_in_kernel && is_last(s.op), "a call of a callable kernel must come right before the kernel's return")?;
    leave(&s, INPUT | OUTPUT, 0)?;
    s.b.op(genx::CompositeCall { callee: s.name.clone() });
    s.b.op(Terminator::Return(vec![]));
    s.kernel.enter(s.kernel.block_after(s.kernel.block()));
    Ok(vec![])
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

/// Wherever a part of a composite ends, it leaves its bound globals in their registers.
pub fn finish<'c>(kernel: Function<'c>, b: &Builder<'c>) {
    let composite = Composite::of(kernel.0);
    let is_call = |op: &Op| op.get::<genx::CompositeCall>().is_some();
    let returns = kernel.0.blocks().into_iter().filter(|block| block.terminator().name() == "func.return");
    let ends: Vec<_> =
        returns.map(|block| block.ops().into_iter().find(is_call).unwrap_or(block.terminator())).collect();
    for (index, argument) in kernel.entry().arguments().into_iter().enumerate() {
        let store = argument.sole_use().and_then(|usage| usage.user.get::<genx::Store>());
        let is_new = composite.offset(index).is_some() && composite.direction(index) == 0 && composite.is_part();
        let Some(genx::Store { access, address, .. }) = store.filter(|_| is_new) else { continue };
        for &end in &ends {
            let value =
                b.before(end).value(genx::Load { access, address, mask: None, passthru: None }, argument.shape());
            b.op(genx::Output { argument: index as u32, value });
        }
        let mut shared = Composite::of(kernel.0);
        shared.share(index, INPUT | OUTPUT);
        shared.attach(kernel.0, b);
    }
}
