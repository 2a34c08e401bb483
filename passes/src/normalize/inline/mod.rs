//! Inlines most calls. [`linkage`] says which stay, and [`splice`] copies the bodies.
//!
//! Each function that the module has is only a template. Kernels take in their callees from the top down, and a callee
//! that stays is a new function, which does the same. So no body is copied more often than the result holds it.

mod linkage;
mod names;
mod splice;

use genx_dialects::{FloatMode, Symbol};
use indexmap::{IndexMap, IndexSet};

use self::{
    linkage::{Linkage, Version},
    names::Names,
    splice::splice,
};
use super::{NO_INLINE, require_translated, traps::is_exit};
use crate::prelude::*;

struct Inliner<'a, 'c> {
    b: &'a Builder<'c>,
    linkage: Linkage<'c>,
    names: Names,
    /// The callees that stay, in the order in which they were found.
    versions: IndexMap<Version<'c>, String>,
    /// The kernels, and the functions of `genx.implicit`. They are not copied, but changed in place.
    kept: IndexSet<Function<'c>>,
    /// How many calls have been inlined.
    frames: u32,
}

pub const PASS: Pass = Pass {
    name: "genx-inline",
    summary: "Inline calls, and make a subroutine or a stack function of each callee that stays",
    options: &[],
    run: |context| require_translated(context).and_then(|()| context.edit(run)),
};

fn run<'c>(module: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    let linkage = Linkage::of(module)?;
    let (templates, names) = (linkage.functions(), Names::of(module, &linkage));
    let kept = templates.iter().copied().filter(|function| function.is_kernel()).collect();
    let mut inliner = Inliner { b, linkage, names, versions: IndexMap::new(), kept, frames: 0 };
    let (mut kept, mut versions) = (0, 0);
    loop {
        if let Some(&function) = inliner.kept.get_index(kept) {
            kept += 1;
            inliner.complete(function, inliner.linkage.version_of_kernel(function), calls_in(function))?;
        } else if let Some((&version, name)) = inliner.versions.get_index(versions) {
            versions += 1;
            b.at_end(module.blocks()[0]).locate(version.template.0.location());
            inliner.instantiate(version, &name.clone())?;
        } else {
            break;
        }
    }
    let spent = templates.into_iter().filter(|function| !inliner.kept.contains(function));
    b.erase_all(&spent.map(|function| function.0).collect::<Vec<_>>());
    Ok(())
}

fn calls_in(function: Function<'_>) -> Vec<Op<'_>> {
    function.ops().into_iter().filter(|op| op.get::<genx::Call>().is_some()).collect()
}

impl<'c> Inliner<'_, 'c> {
    fn instantiate(&mut self, version: Version<'c>, name: &str) -> Result<'c> {
        let (b, template) = (self.b, version.template);
        let ([inputs, results], is_defined) = (template.signature(), !template.0.blocks().is_empty());
        let function = if is_defined { b.function(name, &inputs, &results) } else { b.declaration(name, &[], &[]) };
        // Nothing says which mode the caller of a stack function has.
        let default = (version.on_stack && version.runner.changes_mode).then_some(FloatMode::DEFAULT);
        if let Some(mode) = template.float_mode().or(default) {
            b.set_attribute(function.0, Function::FLOAT_MODE, mode);
        }
        b.set_attribute(function.0, if version.on_stack { Function::STACK_FUNCTION } else { NO_INLINE }, ());
        if !is_defined {
            return Ok(());
        }
        b.reserve_as(function, template);
        let (callee, arguments) = (Some(Symbol(template.name())), function.entry().arguments());
        let call =
            b.at_end(function.entry()).op_with(genx::Call { callee, address: None, stack: None, arguments }, &results);
        let exit = template.0.blocks().into_iter().rfind(|&block| is_exit(block));
        b.locate(exit.map_or(template.0, Block::terminator).location()).op(Terminator::Return(call.results()));
        self.frames += 1;
        let calls = splice(call, template, self.frames, b);
        self.complete(function, version, calls)
    }

    /// Inlines what it should of the `calls` in `function`, and names the functions that are left.
    fn complete(&mut self, function: Function<'c>, version: Version<'c>, calls: Vec<Op<'c>>) -> Result<'c> {
        // Calls can multiply ops without bound, so they are counted before any is made.
        let (mut sizes, mut total) = (FxHashMap::default(), 0_usize);
        for &call in &calls {
            total = total.saturating_add(self.linkage.inlined_ops(call, version, 1, &mut sizes)?);
            limits::INLINED_OPS.check(total).map_err(|limit| call.error(limit))?;
        }
        // From the last call back, so that the ops after each move only once.
        let mut pending = calls;
        while let Some(call) = pending.pop() {
            if let Some(callee) = self.linkage.inlined_callee(call, version) {
                check_signature(call, callee)?;
                self.b.reserve_as(function, callee);
                self.frames += 1;
                pending.extend(splice(call, callee, self.frames, self.b));
            }
        }
        for op in function.ops() {
            let Some((attribute, named)) = self.linkage.symbol(op) else { continue };
            let version = match op.get::<genx::Call>() {
                _ if op.get::<genx::Implicit>().is_some() => {
                    self.kept.insert(named);
                    continue;
                }
                Some(_) => check_signature(op, named).map(|()| self.linkage.version_for_call(named, version))?,
                None => self.linkage.version_for_address(named),
            };
            let name = self.versions.entry(version).or_insert_with(|| self.names.choose(version, &self.linkage));
            self.b.set_attribute(op, attribute, Symbol(name.clone()));
        }
        Ok(())
    }
}

/// No verifier compares a `genx.call` with its callee.
fn check_signature<'c>(call: Op<'c>, callee: Function<'c>) -> Result<'c> {
    let given =
        [call.operands(), call.results()].map(|values| values.into_iter().map(Value::shape).collect::<Vec<_>>());
    let fits = callee.0.blocks().is_empty() || given == callee.signature() && !callee.is_kernel();
    if fits { Ok(()) } else { Err(call.error("this call does not fit its callee")) }
}
