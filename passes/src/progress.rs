//! How far a module has been lowered, and with which options. The module records both, so that stored IR can go on.

use std::cell::Cell;

use crate::{Heeded, Options, TargetOption, analysis::calls::has_stack, prelude::*};

genx_device::keywords! {
    /// A stage of the pipeline. They compare in the order in which they run.
    pub enum Stage {
        Import = "import",
        Optimize = "optimize",
        Memory = "memory",
        Emulate = "emulate",
        Legalize = "legalize",
        Assign = "assign",
    }
}

/// The module's attributes. Their values are part of the stored format.
const STAGE: &str = "genx.stage";
const OPTIONS: &str = "genx.options";

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The last stage that is done.
    pub stage: Option<Stage>,
    /// The options that can no longer change.
    pub fixed: Options,
}

impl Progress {
    /// What `module` records. Where its ops show that it is further on, they count.
    pub fn of(module: Op<'_>) -> Result<'_, Self> {
        let stage = recorded(module, STAGE, |text| {
            Stage::from_name(text).ok_or_else(|| format!("`{text}` is not one of {}", Stage::KEYWORDS.join(", ")))
        })?;
        let fixed = recorded(module, OPTIONS, str::parse::<Options>)?.unwrap_or_default();
        Ok(Self { stage: stage.max(evident_stage(module)), fixed: fixed.only(is_recorded) })
    }

    /// The options to go on with, if someone has `given` these.
    pub fn resume(self, given: Options) -> std::result::Result<Options, String> {
        // The products of one device run the same code.
        let is_same_device = self.fixed.device.map(|device| device.name) == given.device.map(|device| device.name);
        let fixed = Options { device: self.fixed.device.filter(|_| !is_same_device), ..self.fixed };
        match fixed.conflict(given) {
            Some((name, [old, new])) => Err(format!(
                "this IR was lowered with `{name}={old}`, so it cannot go on with `{name}={new}`; start from its source"
            )),
            None => Ok(given.or(self.fixed)),
        }
    }

    /// Fixes the options that are given, and the defaults that `stage` or an earlier one heeds.
    pub(crate) fn fix(&mut self, given: Options, stage: Stage) {
        let is_due = |option: &TargetOption| matches!(option.heeded, Heeded::From(first) if first <= stage);
        let defaults = given.target().map_or_else(|_| given.conventions().into(), Options::from);
        self.fixed = given.only(is_recorded).or(defaults.only(is_due));
    }

    pub(crate) fn record<'c>(self, module: Op<'c>, b: &Builder<'c>) {
        b.set_attribute(module, OPTIONS, self.fixed.to_string());
        self.stage.into_iter().for_each(|stage| b.set_attribute(module, STAGE, stage.to_string()));
    }
}

fn is_recorded(option: &TargetOption) -> bool {
    matches!(option.heeded, Heeded::From(_))
}

fn recorded<'c, T>(
    module: Op<'c>,
    name: &str,
    parse: fn(&str) -> std::result::Result<T, String>,
) -> Result<'c, Option<T>> {
    let read = |attribute: Attr| parse(&attribute.get::<String>().ok_or("it must be a string")?);
    module.attribute(name).map(read).transpose().map_err(|fault| module.error(format_args!("in `{name}`: {fault}")))
}

/// The stage whose work has left ops that the stages up to it cannot take. Any other IR can go through a stage again.
fn evident_stage(module: Op) -> Option<Stage> {
    let is_visa = |op: Op| op.name().starts_with("visa.");
    let functions = Function::all_in(module);
    if module.children().into_iter().any(is_visa) {
        Some(Stage::Assign)
    } else if functions.iter().any(|function| function.ops().into_iter().any(is_visa)) {
        Some(Stage::Legalize)
    } else {
        has_stack(&functions).then_some(Stage::Optimize)
    }
}

/// What a pass that a user has asked for shares with those that it runs.
#[derive(Clone, Copy)]
pub(crate) struct Lowering {
    /// Those that were given, and those that the module records.
    pub options: Options,
    pub progress: Progress,
}

thread_local! {
    /// Set just while such a pass runs. MLIR runs its passes on the same thread, and can hand them nothing but text.
    static LOWERING: Cell<Option<Lowering>> = const { Cell::new(None) };
}

impl Lowering {
    pub fn has_begun() -> bool {
        LOWERING.get().is_some()
    }

    pub fn current() -> Self {
        LOWERING.get().expect("a pass is running")
    }

    /// Makes this the current one, for as long as the result lives.
    pub fn begin(self) -> LoweringScope {
        LOWERING.set(Some(self));
        LoweringScope
    }

    pub fn advance(progress: Progress) {
        LOWERING.set(Some(Self { progress, ..Self::current() }));
    }
}

pub(crate) struct LoweringScope;

impl Drop for LoweringScope {
    fn drop(&mut self) {
        LOWERING.set(None);
    }
}
