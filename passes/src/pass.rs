//! The usual shapes of a pass.

use std::cell::OnceCell;

use either::Either;
use genx_dialects::ir::{Pattern, PatternSet};

use crate::{adopt, analysis::alignment::Alignments, prelude::*};

/// Upstream's elimination of common subexpressions, as a step of a sequence.
pub const CSE: Pass = Pass { name: "cse", summary: "", options: &[], run: |context| context.pipeline("cse") };

/// Runs passes in order, with this pass's options.
pub fn sequence<'a>(context: &mut PassContext, passes: impl IntoIterator<Item = &'a Pass>) -> Option<()> {
    context.pipeline(&Vec::from_iter(passes.into_iter().map(|pass| pass.name)).join(","))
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

/// Lets `edit` change each function with the patterns of `table`, which are frozen once.
pub fn each_function_with<R: Copy>(
    context: &mut PassContext,
    table: &[Pattern<R>],
    edit: impl for<'c> Fn(Function<'c>, &Builder<'c>, &PatternSet<'c, R>) -> Result<'c>,
) -> Option<()> {
    context.edit(|module, b| {
        let patterns = PatternSet::new(module, table.iter().copied())?;
        Function::all_in(module).into_iter().try_for_each(|function| edit(function, b, &patterns))
    })
}

/// The rule of a pattern whose table has no context.
type Rule = for<'c> fn(Op<'c>, &Builder<'c>) -> Result<'c, bool>;
/// The rule of a pattern whose table has the context `&Facts`.
type RuleWithFacts<T> = for<'c> fn(Op<'c>, &Builder<'c>, &Facts<'c, T>) -> Result<'c, bool>;

/// The usual context of a walk: the function, and what the pass has `given` for it, such as the target.
pub struct Facts<'c, T = Target> {
    function: Function<'c>,
    pub given: T,
    alignments: OnceCell<Alignments<'c>>,
}

impl<'c, T> Facts<'c, T> {
    /// Those of the function as it was when they were first asked for.
    pub fn alignments(&self) -> &Alignments<'c> {
        self.alignments.get_or_init(|| Alignments::of(self.function, &Cfg::of(self.function)))
    }
}

/// Offers each op to the patterns of `table` once, with the walk driver.
pub fn walk(context: &mut PassContext, table: &[Pattern<Rule>]) -> Option<()> {
    each_function_with(context, table, |function, b, set| set.walk(function.0, b, |rule, op| rule(op, b)))
}

/// As [`walk`], for patterns that take [`Facts`], with what `give` makes of each function.
pub fn walk_with<T>(
    context: &mut PassContext,
    table: &[Pattern<RuleWithFacts<T>>],
    give: impl Fn(Function) -> T,
) -> Option<()> {
    each_function_with(context, table, |function, b, set| {
        let facts = Facts { function, given: give(function), alignments: OnceCell::new() };
        set.walk(function.0, b, |rule, op| rule(op, b, &facts))
    })
}

/// As [`walk_with`], given the target.
pub fn walk_for_target(context: &mut PassContext, table: &[Pattern<RuleWithFacts<Target>>]) -> Option<()> {
    let target = Target::of(context)?;
    walk_with(context, table, |function| target.within(function))
}

/// Applies the patterns of `tables` with the greedy driver, until nothing changes.
pub fn rewrite(context: &mut PassContext, tables: &[&[Pattern<Rule>]]) -> Option<()> {
    rewrite_with(context, tables, |pattern, op, b| (pattern.rule)(op, b))
}

/// As [`rewrite`], for patterns that take a context, which `run` hands them.
pub fn rewrite_with<R: Copy>(
    context: &mut PassContext,
    tables: &[&[Pattern<R>]],
    run: impl for<'c> Fn(&Pattern<R>, Op<'c>, &Builder<'c>) -> Result<'c, bool>,
) -> Option<()> {
    let patterns = || tables.concat().into_iter().map(|pattern| pattern.map(|_| pattern));
    // The greedy driver costs much even when it changes nothing.
    if context.is_simplified() {
        let applies = context.edit(|module, b| {
            let set = PatternSet::new(module, patterns())?;
            rewrite_first(module, &|op| set.apply(op, |pattern, op| run(pattern, op, b)))
        })?;
        if !applies {
            return Some(());
        }
    }
    let adoptions = adopt::PATTERNS.iter().map(|pattern| pattern.map(Either::Left));
    context.rewrite(adoptions.chain(patterns().map(|pattern| pattern.map(Either::Right))), |rule, op, b| match rule {
        Either::Left(adopt) => adopt(op, b),
        Either::Right(pattern) => run(pattern, op, b),
    })
}

/// Offers the ops within `parent` to `rewrite` until it takes one, and says whether it did.
fn rewrite_first<'c>(parent: Op<'c>, rewrite: &impl Fn(Op<'c>) -> Result<'c, bool>) -> Result<'c, bool> {
    for op in parent.children() {
        if rewrite(op)? || rewrite_first(op, rewrite)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Checks a stage's postcondition: `fault` says what is wrong with an op that should not be left.
pub fn postcondition<F: Into<Refusal>>(context: &mut PassContext, fault: impl Fn(Op) -> Option<F>) -> Option<()> {
    each_function(context, |function, _| {
        function.ops().into_iter().try_for_each(|op| fault(op).map_or(Ok(()), |fault| Err(op.error(fault))))
    })
}

pub fn is_ours(op: Op) -> bool {
    op.name().starts_with("genx.") || op.name().starts_with("lsc.")
}

/// Whether `op` may be in a function between stage 1 and baling.
pub fn is_imported(op: Op) -> bool {
    let within_stage = ["simd_if", "simd_loop", "diverge", "active_lanes", "unmask", "trap", "implicit", "simt_lane"];
    let is_left = op.name().strip_prefix("genx.").is_some_and(|name| within_stage.contains(&name));
    is_ours(op) && !is_left || op.get::<Terminator>().is_some()
}

/// The precondition of a pass that must see every access, which other dialects' ops would hide.
pub fn require_imported(context: &mut PassContext) -> Option<()> {
    postcondition(context, |op| {
        (!is_imported(op)).then(|| format!("`{}` must go through `genx-import` first", op.name()))
    })
}
