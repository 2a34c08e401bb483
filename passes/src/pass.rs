//! The usual shapes of a pass.

use std::cell::Cell;

use genx_dialects::{
    Function,
    ir::{Builder, Op, PassContext, Result},
};

use crate::{Target, adopt::adopt};

/// Runs passes by name, and hands each those of this pass's options that it takes.
pub fn sequence<'a>(context: &mut PassContext, names: impl IntoIterator<Item = &'a str>) -> Option<()> {
    let mut passes = vec![];
    for name in names {
        let taken = crate::passes().find(|pass| pass.name == name).map_or(&[][..], |pass| pass.options);
        let options = context.options().iter().filter(|given| taken.iter().any(|option| option.name == given.0));
        let options: Vec<_> = options.map(|(option, value)| format!("{option}={value}")).collect();
        passes.push(if options.is_empty() { name.to_owned() } else { format!("{name}{{{}}}", options.join(" ")) });
    }
    context.pipeline(&passes.join(","))
}

/// Lets `edit` change each function.
pub fn each_function(
    context: &mut PassContext,
    edit: impl for<'c> Fn(Function<'c>, &Builder<'c>) -> Result<'c>,
) -> Option<()> {
    context.edit(|module, b| Function::all_in(module).into_iter().try_for_each(|function| edit(function, b)))
}

/// As [`each_function`], for a pass that takes [`Target::OPTIONS`].
pub fn each_function_for_target(
    context: &mut PassContext,
    edit: impl for<'c> Fn(Function<'c>, &Builder<'c>, &Target) -> Result<'c>,
) -> Option<()> {
    let target = Target::of(context)?;
    each_function(context, |function, b| edit(function, b, &target.within(function)))
}

thread_local! {
    /// The fingerprint of the module when it last had nothing left to fold or simplify.
    static SIMPLIFIED: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Whether the module is as [`mark_simplified`] left it.
pub fn is_simplified(context: &PassContext) -> bool {
    SIMPLIFIED.get() == Some(context.fingerprint())
}

/// Spares later passes the greedy driver, which costs much even when it changes nothing.
pub fn mark_simplified(context: &PassContext) {
    SIMPLIFIED.set(Some(context.fingerprint()));
}

/// Applies `pattern` until nothing changes.
pub fn rewrite(
    context: &mut PassContext,
    pattern: impl for<'c> Fn(Op<'c>, &Builder<'c>) -> Result<'c, bool>,
) -> Option<()> {
    if is_simplified(context) && !context.edit(|module, b| rewrite_once(module, b, &pattern))? {
        return Some(());
    }
    context.rewrite(|op, b| Ok(adopt(op, b).map(|value| b.replace(op, value)).is_some() || pattern(op, b)?))
}

/// Applies `pattern` to the first op within `parent` that it fits, and says whether there was one.
fn rewrite_once<'c>(
    parent: Op<'c>,
    b: &Builder<'c>,
    pattern: &impl Fn(Op<'c>, &Builder<'c>) -> Result<'c, bool>,
) -> Result<'c, bool> {
    for op in parent.children() {
        if pattern(op, b.before(op))? || rewrite_once(op, b, pattern)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// As [`rewrite`], for a pass that takes [`Target::OPTIONS`].
pub fn rewrite_for_target(
    context: &mut PassContext,
    pattern: impl for<'c> Fn(Op<'c>, &Builder<'c>, &Target) -> Result<'c, bool>,
) -> Option<()> {
    let target = Target::of(context)?;
    rewrite(context, |op, b| pattern(op, b, &target))
}

/// Checks a stage's postcondition: `fault` says what is wrong with an op that should not be left.
pub fn postcondition(context: &mut PassContext, fault: impl for<'c> Fn(Op<'c>) -> Option<String>) -> Option<()> {
    each_function(context, |function, _| {
        function.ops().into_iter().try_for_each(|op| fault(op).map_or(Ok(()), |fault| Err(op.error(fault))))
    })
}
