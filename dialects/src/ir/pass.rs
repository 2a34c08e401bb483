//! Passes written in Rust, as MLIR's pass manager and `genx-opt` see them.

use std::{
    collections::BTreeSet,
    ffi::c_void,
    sync::{Mutex, OnceLock},
};

use genx_diagnostics::{Checked, Refusal};
use melior::ir::operation::OperationLike;
use mlir_sys::*;

use super::{Builder, Op, Pattern, Result, budget, glue, hooks::guarded, pattern, text};

/// A pass on a module.
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    pub options: &'static [PassOption],
    /// Returns `None` once an error has been emitted.
    pub run: fn(&mut PassContext) -> Option<()>,
}

/// An option of a pass, given as `name=value`.
#[derive(Clone, Copy)]
pub struct PassOption {
    pub name: &'static str,
    pub help: &'static str,
}

/// A pass at work. It changes the module in steps, and no handle survives from one step to the next.
pub struct PassContext {
    name: &'static str,
    pass: *mut c_void,
    module: MlirOperation,
    options: Vec<(&'static str, String)>,
}

/// Lets `run` apply upstream's `passes` to `module`, unless they would crash.
pub type UpstreamGuard = fn(module: Op, passes: &str, run: &dyn Fn() -> Option<()>) -> Checked<Option<()>>;

static UPSTREAM_GUARD: OnceLock<UpstreamGuard> = OnceLock::new();

/// Sets the guard of every [`PassContext::upstream`], if there is none yet.
pub fn guard_upstream_passes(guard: UpstreamGuard) {
    UPSTREAM_GUARD.get_or_init(|| guard);
}

impl PassContext {
    /// Upstream's code frees only what is within the module.
    fn module(&self) -> Op<'_> {
        // SAFETY: the module is alive while its pass runs.
        unsafe { Op::from_raw(self.module) }
    }

    /// The name of the pass.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The options that were given, by name.
    pub fn options(&self) -> &[(&'static str, String)] {
        &self.options
    }

    /// Emits an error at the module.
    pub fn fail<T>(&self, refusal: impl Into<Refusal>) -> Option<T> {
        self.module().error(refusal).emit();
        None
    }

    /// Lets `edit` read and change the module.
    pub fn edit<T>(&mut self, edit: impl for<'c> FnOnce(Op<'c>, &Builder<'c>) -> Result<'c, T>) -> Option<T> {
        let module = self.module();
        // SAFETY: the module is alive while its pass runs.
        let rewriter = unsafe { mlirIRRewriterCreate(module.ir().raw()) };
        // SAFETY: the rewriter outlives the builder, and `edit` can keep no handle, since it is generic in `'c`.
        let builder = unsafe { Builder::new(rewriter, module.location()) };
        let outcome = guarded(module.location(), || edit(module, &builder));
        let has_edited = builder.has_edited();
        drop(builder);
        if has_edited {
            self.set_simplified(false);
        }
        // SAFETY: its only user is gone.
        unsafe { mlirIRRewriterDestroy(rewriter) };
        outcome
    }

    /// Applies `patterns` with MLIR's greedy driver, until nothing changes. The driver also folds, removes dead code and
    /// simplifies branches. `run` calls a rule on an op, and says whether the rule applied.
    pub fn rewrite<R>(
        &mut self,
        patterns: impl IntoIterator<Item = Pattern<R>>,
        run: impl for<'c> Fn(&R, Op<'c>, &Builder<'c>) -> Result<'c, bool>,
    ) -> Option<()> {
        self.set_simplified(false);
        // SAFETY: handles exist only within a step, and each step borrows `self` mutably.
        unsafe { pattern::apply_greedily(self.module(), patterns, run) }
    }

    /// Whether no pass has changed the module since [`Self::set_simplified`]. MLIR's analysis manager keeps this.
    pub fn is_simplified(&self) -> bool {
        // SAFETY: the pass is running.
        unsafe { glue::genxIsSimplified(self.pass) }
    }

    /// Records whether the module has nothing left to fold or simplify. Any change clears it.
    pub fn set_simplified(&mut self, is_simplified: bool) {
        // SAFETY: the pass is running.
        unsafe { glue::genxSetSimplified(self.pass, is_simplified) }
    }

    /// Verifies the module now. A pass calls this if bad input can make what it builds invalid.
    pub fn verify(&mut self) -> Option<()> {
        self.module().0.verify().then_some(())
    }

    /// Runs other passes, given as for `--pass-pipeline` but without the outer `builtin.module(...)`.
    pub fn pipeline(&mut self, passes: &str) -> Option<()> {
        // SAFETY: the pass is running, and `self` is borrowed mutably, so there are no handles.
        unsafe { glue::genxRunPipeline(self.pass, text::to_ref(passes)) }.then_some(())
    }

    /// As [`Self::pipeline`], for upstream's passes on a user's IR. Their crash becomes an error.
    pub fn upstream(&mut self, passes: &str) -> Option<()> {
        let run = || {
            let mut has_error = false;
            // SAFETY: the pass is running, and the guard keeps no handle to anything within the module.
            match unsafe { glue::genxRunUpstream(self.pass, self.module, text::to_ref(passes), &mut has_error) } {
                false if !has_error => {
                    self.fail(Refusal::unsupported(format_args!("MLIR's `{passes}` fails on this module")))
                }
                is_done => is_done.then_some(()),
            }
        };
        let guarded = UPSTREAM_GUARD.get().map_or_else(|| Ok(run()), |guard| guard(self.module(), passes, &run));
        guarded.unwrap_or_else(|refusal| self.fail(refusal))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn genxRunPass(
    pass: &Pass,
    context: *mut c_void,
    module: MlirOperation,
    values: *const MlirStringRef,
) -> bool {
    let options = pass.options.iter().enumerate();
    // SAFETY: the glue passes a value for each option.
    let options =
        options.map(|(index, option)| (option.name, unsafe { text::from_ref(*values.add(index)) }.into_owned()));
    let mut context = PassContext {
        name: pass.name,
        pass: context,
        module,
        options: options.filter(|(_, value)| !value.is_empty()).collect(),
    };
    // SAFETY: the module is alive while its pass runs.
    let location = unsafe { Op::from_raw(module) }.location();
    budget::within(location, || guarded(location, || Ok((pass.run)(&mut context))).flatten().is_some())
}

/// Makes `passes`, and the upstream passes that we use, known by name. A name that is known already is skipped.
pub fn register_passes(passes: impl IntoIterator<Item = &'static Pass>) {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().expect("registering does not panic");
    if names.is_empty() {
        // SAFETY: the lock keeps our threads from changing the registry at once.
        unsafe { glue::genxRegisterUpstreamPasses() };
    }
    for pass in passes.into_iter().filter(|pass| names.insert(pass.name)) {
        let describe =
            |option: &PassOption| glue::OptionInfo { name: text::to_ref(option.name), help: text::to_ref(option.help) };
        let options = pass.options.iter().map(describe).collect::<Vec<_>>().leak();
        let info = glue::PassInfo {
            pass: std::ptr::from_ref(pass).cast(),
            name: text::to_ref(pass.name),
            summary: text::to_ref(pass.summary),
            options: options.as_ptr(),
            option_count: options.len(),
        };
        // SAFETY: all that `info` points to is static.
        unsafe { glue::genxRegisterPass(info) };
    }
}
