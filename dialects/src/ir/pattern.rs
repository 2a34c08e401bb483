//! Rewrite patterns written in Rust, and MLIR's drivers for them.
//!
//! A table is a slice of [`Pattern`]s, usually written with [`lowerings!`](crate::lowerings) or one of its siblings.
//! Each row becomes a `RewritePattern` of its name for each of its roots.

use std::{
    collections::{HashMap, HashSet},
    ffi::c_void,
    marker::PhantomData,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};

use genx_diagnostics::{Checked, Refusal};
use mlir_sys::*;

use super::{Builder, Op, Result, Value, budget, glue, hooks::guarded, text};

/// A row of a table. `R` is what the table holds for each pattern, such as a function.
#[derive(Clone, Copy)]
pub struct Pattern<R> {
    pub name: &'static str,
    /// The names of the ops that it is offered. Their dialects need not be loaded.
    pub roots: &'static [&'static str],
    pub kind: PatternKind,
    pub rule: R,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternKind {
    /// The one rule for its ops. A second one in the same set is an error.
    Lowering,
    /// One of any number. Those with the same root are tried in the order of the set, until one applies.
    Optimization,
    /// One of any number. It changes nothing, but may refuse its op.
    Check,
}

impl<R> Pattern<R> {
    pub fn map<S>(self, convert: impl FnOnce(R) -> S) -> Pattern<S> {
        Pattern { name: self.name, roots: self.roots, kind: self.kind, rule: convert(self.rule) }
    }

    /// Refuses patterns that cannot form a set: two of one name, a missing or misspelt root, or two lowerings of one op.
    pub fn check_all(patterns: &[Self]) -> Checked {
        let (mut names, mut lowerings) = (HashSet::new(), HashMap::new());
        for Self { name, roots, kind, .. } in patterns {
            if !names.insert(name) {
                return Err(Refusal::bug(format_args!("two patterns are named `{name}`")));
            }
            if roots.is_empty() {
                return Err(Refusal::bug(format_args!("the pattern `{name}` has no root")));
            }
            let is_ours = |root: &str| matches!(root.split_once('.'), Some(("genx" | "lsc" | "visa", _)));
            if let Some(root) = roots.iter().find(|root| !crate::View::has_op(root) && is_ours(root)) {
                return Err(Refusal::bug(format_args!("the root `{root}` of `{name}` is no op")));
            }
            for root in roots.iter().filter(|_| *kind == PatternKind::Lowering) {
                if let Some(other) = lowerings.insert(root, name) {
                    return Err(Refusal::bug(format_args!("both `{other}` and `{name}` lower `{root}`")));
                }
            }
        }
        Ok(())
    }
}

/// Patterns that MLIR has frozen. Build a set once for a run of a pass, and apply it as often as needed, even from
/// within one of its own patterns.
///
/// Each way to apply it takes `run`, which calls a rule on an op and says whether the rule applied.
pub struct PatternSet<'c, R> {
    raw: *mut c_void,
    rules: Vec<R>,
    scope: PhantomData<Op<'c>>,
}

impl<'c, R> PatternSet<'c, R> {
    /// A set for the ops in `module`, which is also where an error in the patterns is reported.
    pub fn new(module: Op<'c>, patterns: impl IntoIterator<Item = Pattern<R>>) -> Result<'c, Self> {
        Self::freeze(module, patterns, false)
    }

    fn freeze(module: Op<'c>, patterns: impl IntoIterator<Item = Pattern<R>>, is_greedy: bool) -> Result<'c, Self> {
        let patterns = Vec::from_iter(patterns);
        Pattern::check_all(&patterns).map_err(|refusal| module.error(refusal))?;
        let mut infos = vec![];
        for (rule, Pattern { name, roots, .. }) in patterns.iter().enumerate() {
            let name = text::to_ref(name);
            infos.extend(roots.iter().map(|root| glue::PatternInfo { name, root: text::to_ref(root), rule }));
        }
        // SAFETY: the names are static, and nothing else of `infos` is kept.
        let raw = unsafe { glue::genxFreezePatterns(module.ir().raw(), infos.as_ptr(), infos.len(), is_greedy) };
        Ok(Self { raw, rules: patterns.into_iter().map(|pattern| pattern.rule).collect(), scope: PhantomData })
    }

    /// Offers `op` to its patterns, and says whether one applied. A rule may change the IR in any way.
    pub fn apply(&self, op: Op<'c>, run: impl FnMut(&R, Op<'c>) -> Result<'c, bool>) -> Result<'c, bool> {
        // SAFETY: MLIR's applicator frees nothing, and does not look at the op once a rule has applied.
        self.until_failure(run, |callback| unsafe { glue::genxApplyPatterns(self.raw, op.raw(), callback) })
    }

    /// Offers each of `ops` to its patterns, in their order, until there is an error.
    pub fn apply_to_each(
        &self,
        ops: impl IntoIterator<Item = Op<'c>>,
        mut run: impl FnMut(&R, Op<'c>) -> Result<'c, bool>,
    ) -> Result<'c> {
        ops.into_iter().try_for_each(|op| self.apply(op, &mut run).map(drop))
    }

    /// Offers each op within `parent` to its patterns once, with MLIR's walk driver: block by block as they stand,
    /// and the ops in an op's regions before that op. It skips unreachable blocks, and what a rule puts before its op.
    ///
    /// The driver holds on to the next op, so a rule cannot move or erase that, and cannot add a block.
    pub fn walk(
        &self,
        parent: Op<'c>,
        b: &Builder<'c>,
        mut run: impl FnMut(&R, Op<'c>) -> Result<'c, bool>,
    ) -> Result<'c> {
        let run = |rule: &R, op: Op<'c>| {
            let around = std::iter::successors(Some(op), |op| (*op != parent).then(|| op.block().parent())).skip(1);
            b.pinning(around.chain(op.next()), || run(rule, op))
        };
        // SAFETY: the driver frees nothing, and the ops that its iterators are at stay where they are.
        let walk = |callback| unsafe { glue::genxWalkPatterns(self.raw, parent.raw(), callback) };
        assert!(self.until_failure(run, walk)?, "walking an empty block");
        Ok(())
    }

    /// Calls a driver that cannot be stopped. After an error or a panic, which must not unwind into C++, no rule runs.
    fn until_failure(
        &self,
        mut run: impl FnMut(&R, Op<'c>) -> Result<'c, bool>,
        driver: impl FnOnce(glue::PatternCallback) -> bool,
    ) -> Result<'c, bool> {
        let mut outcome = Ok(Ok(false));
        let offer = |rule: usize, op, _| {
            if let Ok(Ok(_)) = outcome {
                outcome = catch_unwind(AssertUnwindSafe(|| run(&self.rules[rule], op)));
            }
            !matches!(outcome, Ok(Ok(false)))
        };
        let answer = with_callback(offer, driver);
        outcome.unwrap_or_else(|panic| resume_unwind(panic)).map(|_| answer)
    }
}

impl<R> Drop for PatternSet<'_, R> {
    fn drop(&mut self) {
        // SAFETY: the set owns it, and a driver that uses it borrows the set.
        unsafe { glue::genxDestroyPatterns(self.raw) }
    }
}

/// Runs MLIR's greedy driver on `module`. Each call of `run` is a callback of its own, with its own handles.
///
/// # Safety
/// The driver frees ops, so no handle to anything within `module` may be used again.
pub(super) unsafe fn apply_greedily<R>(
    module: Op,
    patterns: impl IntoIterator<Item = Pattern<R>>,
    run: impl for<'c> Fn(&R, Op<'c>, &Builder<'c>) -> Result<'c, bool>,
) -> Option<()> {
    let set = guarded(module.location(), || PatternSet::freeze(module, patterns, true))?;
    let mut has_failed = false;
    let offer = |rule: usize, op: Op, rewriter| {
        if has_failed || budget::is_overspent() {
            return false;
        }
        // SAFETY: the driver's rewriter outlives this call, and `run` can keep no handle, since it is generic in `'c`.
        let builder = unsafe { Builder::new(rewriter, op.location()) };
        let applied = guarded(op.location(), || run(&set.rules[rule], op, &builder));
        has_failed = applied.is_none();
        applied.unwrap_or(false)
    };
    // SAFETY: the caller gives up its handles.
    with_callback(offer, |callback| unsafe { glue::genxApplyGreedily(set.raw, module.raw(), callback) });
    (!has_failed).then_some(())
}

/// Lets C++ call `offer`, with a rule's number and an op, for as long as `driver` runs.
fn with_callback<'c, F: FnMut(usize, Op<'c>, MlirRewriterBase) -> bool, T>(
    mut offer: F,
    driver: impl FnOnce(glue::PatternCallback) -> T,
) -> T {
    unsafe extern "C" fn call<'c, F: FnMut(usize, Op<'c>, MlirRewriterBase) -> bool>(
        offer: *mut c_void,
        rule: usize,
        op: MlirOperation,
        rewriter: MlirRewriterBase,
    ) -> bool {
        // SAFETY: it is the `F` below. A nested application has a callback of its own, so this is the only borrow.
        unsafe { (*offer.cast::<F>())(rule, Op::from_raw(op), rewriter) }
    }
    driver(glue::PatternCallback { call: call::<F>, state: (&raw mut offer).cast() })
}

/// What a pattern's function is handed for its op: the struct of one of our ops, or a view of several ops.
pub trait Root<'c>: Sized {
    /// The ops that this may stand for.
    const OPS: &'static [&'static str];

    /// If this gives `None`, the pattern does not apply.
    fn read(op: Op<'c>) -> Option<Self>;
}

/// For a row that names its ops.
impl<'c> Root<'c> for Op<'c> {
    const OPS: &'static [&'static str] = &[];

    fn read(op: Op<'c>) -> Option<Self> {
        Some(op)
    }
}

/// What a pattern's function may return.
pub trait PatternOutcome<'c> {
    /// Finishes the rewrite of `op`, and says whether there was one.
    fn finish(self, op: Op<'c>, b: &Builder<'c>) -> Result<'c, bool>;
}

/// The function has rewritten the op.
impl<'c> PatternOutcome<'c> for () {
    fn finish(self, _: Op<'c>, _: &Builder<'c>) -> Result<'c, bool> {
        Ok(true)
    }
}

/// Whether the function has changed the IR.
impl<'c> PatternOutcome<'c> for bool {
    fn finish(self, _: Op<'c>, _: &Builder<'c>) -> Result<'c, bool> {
        Ok(self)
    }
}

/// The value replaces the op.
impl<'c> PatternOutcome<'c> for Value<'c> {
    fn finish(self, op: Op<'c>, b: &Builder<'c>) -> Result<'c, bool> {
        b.replace(op, self);
        Ok(true)
    }
}

/// `None` says that the pattern does not apply.
impl<'c, T: PatternOutcome<'c>> PatternOutcome<'c> for Option<T> {
    fn finish(self, op: Op<'c>, b: &Builder<'c>) -> Result<'c, bool> {
        self.map_or(Ok(false), |outcome| outcome.finish(op, b))
    }
}

/// An error stops the pass.
impl<'c, T: PatternOutcome<'c>> PatternOutcome<'c> for Result<'c, T> {
    fn finish(self, op: Op<'c>, b: &Builder<'c>) -> Result<'c, bool> {
        self?.finish(op, b)
    }
}

/// The function has only checked the op, which is where a refusal is reported.
impl<'c> PatternOutcome<'c> for Checked {
    fn finish(self, op: Op<'c>, _: &Builder<'c>) -> Result<'c, bool> {
        self.map(|()| false).map_err(|refusal| op.error(refusal))
    }
}

/// Declares a table of [lowerings](PatternKind::Lowering).
///
/// A row has a name, a [`Root`] and a function. Brackets after the root narrow it to some ops, by kind or by name. The
/// function gets the op, the root, a builder that stands before the op, and the context if the table names a type for
/// one. That type may borrow handles of lifetime `'c`. The function returns an [`PatternOutcome`].
///
/// ```
/// use genx_dialects::{AluOp::Sub, genx, ir::{Builder, Op, Value}, lowerings};
///
/// lowerings! {
///     static PATTERNS(&u32) = {
///         "subtract-by-adding": genx::Alu[Sub] => subtract,
///     }
/// }
///
/// fn subtract<'c>(op: Op<'c>, alu: genx::Alu<'c>, b: &Builder<'c>, max_lanes: &u32) -> Option<Value<'c>> {
///     let shape = Some(op.result().shape()).filter(|shape| shape.lanes > *max_lanes)?;
///     Some(b.add(alu.inputs[0], b.add(b.not(alu.inputs[1]), b.int(shape, 1))))
/// }
///
/// assert_eq!(PATTERNS[0].roots, ["genx.sub"]);
/// ```
#[macro_export]
macro_rules! lowerings {
    ($($tables:tt)*) => { $crate::pattern_tables! { Lowering $($tables)* } };
}

/// Declares a table of [optimizations](PatternKind::Optimization), as [`lowerings!`] does one of lowerings.
#[macro_export]
macro_rules! optimizations {
    ($($tables:tt)*) => { $crate::pattern_tables! { Optimization $($tables)* } };
}

/// Declares a table of [checks](PatternKind::Check), as [`lowerings!`] does one of lowerings.
#[macro_export]
macro_rules! checks {
    ($($tables:tt)*) => { $crate::pattern_tables! { Check $($tables)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! pattern_tables {
    ($kind:ident $($(#[$doc:meta])* $visibility:vis static $table:ident $context:tt = {
        $($name:literal: $root:ty $([$($op:tt),+ $(,)?])? => $function:path,)*
    })*) => {$(
        $(#[$doc])*
        $visibility static $table: &[$crate::ir::Pattern<$crate::pattern_tables!(@type $context)>] = &[$(
            $crate::ir::Pattern {
                name: $name,
                roots: $crate::pattern_tables!(@roots $root $([$($op),+])?),
                kind: $crate::ir::PatternKind::$kind,
                rule: $crate::pattern_tables!(@rule $context $root, $function),
            }
        ),*];
    )*};
    (@type ($($context:ty)?)) => {
        for<'c> fn($crate::ir::Op<'c>, &$crate::ir::Builder<'c> $(, $context)?) -> $crate::ir::Result<'c, bool>
    };
    (@roots $root:ty) => { <$root as $crate::ir::Root>::OPS };
    (@roots $root:ty [$($op:tt),+]) => { &[$($crate::pattern_tables!(@name $op)),+] };
    (@name $name:literal) => { $name };
    (@name $kind:ident) => { $kind.op_name() };
    (@rule () $root:ty, $function:path) => { $crate::pattern_tables!(@closure $root, $function,) };
    (@rule ($context:ty) $root:ty, $function:path) => { $crate::pattern_tables!(@closure $root, $function, context) };
    (@closure $root:ty, $function:path, $($context:ident)?) => {
        |op, b $(, $context)?| match <$root as $crate::ir::Root>::read(op) {
            Some(root) => $crate::ir::PatternOutcome::finish($function(op, root, b.before(op) $(, $context)?), op, b),
            None => Ok(false),
        }
    };
}
