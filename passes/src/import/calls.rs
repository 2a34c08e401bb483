//! Calls in every language. One of a function that is only declared may have a rule; any other stays a call.

use super::{
    core::{Rules, is_marked_for_stack_calls, name_of, prelude::*},
    invoke_simd, libc, llvm, spirv,
};

pub const ROWS: &[Row] = &[
    ("{func,llvm,genx}.call func.call_indirect", Control(call)),
    ("func.constant genx.function_address", One(|s| s.translator.function_address(s.op, s.symbol()?))),
];

fn call<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let (s, callee) = (frame.site(op), frame.translator.source.symbol(op));
    if op.get::<genx::Call>().is_some_and(|call| call.stack.is_some()) {
        return Err(op.error("this call has been lowered, so it cannot be imported"));
    }
    if let Some(callee) = callee.filter(|&callee| llvm::composite::is_callable(callee)) {
        return llvm::composite::call(&Site { name: name_of(callee).into(), ..s }).map(|()| vec![]);
    }
    if callee.is_some_and(|callee| callee.blocks().is_empty() && name_of(callee).contains(invoke_simd::BUILTIN)) {
        let results = invoke_simd::call(&Site { name: "invoke_simd".into(), ..s });
        frame.has_calls = true;
        return results;
    }
    if let Some(name) = callee.and_then(|callee| builtin(callee, s.translator.rules)) {
        return Site { name: name.into(), ..s }.apply_by_name();
    }
    let address = callee.is_none().then(|| s.operand(0)).transpose()?;
    s.require(
        address.is_none_or(|address| address.shape() == Element::I64.scalar()),
        "the address of a function has 64 bits",
    )?;
    // A function that is defined cannot read its variable arguments.
    let defined =
        callee.filter(|callee| !callee.blocks().is_empty()).map(|callee| Function(callee).entry().arguments());
    let (first, given) = (address.iter().len(), op.operands());
    let fits = defined
        .iter()
        .flatten()
        .enumerate()
        .all(|(index, taken)| given.get(index).map(|it| it.ty()) == Some(taken.ty()));
    s.require(fits, "the arguments are not those that the callee takes")?;
    let pass = |index| llvm::pass_argument(&s, callee.unwrap_or(op), index - first, index);
    let arguments = (first..defined.map_or(given.len(), |taken| taken.len())).map(pass).collect::<Result<Vec<_>>>()?;
    frame.call(op, callee, address, arguments.concat())
}

/// The name of the rule for `function`, if it has one.
fn builtin(function: Op, rules: &Rules) -> Option<String> {
    let name = function.blocks().is_empty().then(|| name_of(function))?;
    let in_library = || (!name.contains('.') && !is_marked_for_stack_calls(function)).then(|| name.clone());
    let builtin = libc::reserved_name(&name).map(str::to_owned).or_else(|| spirv::builtin_name(&name, rules));
    // One of SPIR-V's without a rule is refused by its own name.
    builtin.or_else(in_library).filter(|name| rules.get(name).is_some() || name.starts_with("__spirv_"))
}
