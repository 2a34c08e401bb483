//! The six stages, the pipeline that runs those which a module still needs, and what happens around each pass.

use std::{collections::HashSet, sync::LazyLock};

use genx_diagnostics::{Diagnostic, Severity};
use genx_dialects::ir::{Builder, Op, Pass, PassContext, PassOption};

use crate::{
    Heeded, Options, Progress, Stage, Target, TargetOption, assign, emulate, import, legalize, marks, memory, optimize,
    pass,
    progress::{Lowering, LoweringScope},
};

struct StageInfo {
    stage: Stage,
    /// The first pass runs all of the stage.
    passes: &'static [&'static [Pass]],
    /// The stage that must be done before this one can be.
    needs: Option<Stage>,
    /// The passes that check what IR after this stage must hold. `genx-assign` checks its own input.
    checks: &'static [&'static str],
}

const STAGES: [StageInfo; 6] = {
    use Stage::*;
    const CHECKS: [&str; 3] = ["genx-check-imported", "genx-check-memory", "genx-check-arithmetic"];
    [
        StageInfo { stage: Import, passes: &[import::PASSES, import::TRANSLATION], needs: None, checks: &[CHECKS[0]] },
        StageInfo {
            stage: Optimize,
            passes: &[optimize::PASSES, optimize::vectorize::STEPS],
            needs: Some(Import),
            checks: &[CHECKS[0]],
        },
        StageInfo { stage: Memory, passes: &[memory::PASSES], needs: Some(Import), checks: &[CHECKS[0], CHECKS[1]] },
        StageInfo { stage: Emulate, passes: &[emulate::PASSES], needs: Some(Memory), checks: &CHECKS },
        StageInfo { stage: Legalize, passes: &[legalize::PASSES], needs: Some(Emulate), checks: &[] },
        StageInfo { stage: Assign, passes: &[assign::PASSES], needs: Some(Legalize), checks: &[] },
    ]
};

impl StageInfo {
    fn whole(&self) -> &'static Pass {
        &self.passes[0][0]
    }
}

const PIPELINE: Pass = Pass {
    name: "genx-pipeline",
    summary: "Run the stages that the module has yet to go through, down to the visa dialect",
    options: Target::OPTIONS,
    run: |context| {
        Target::of(context)?;
        let progress = Lowering::current().progress;
        if let Some(stage) = progress.stage {
            check_stored(context, stage, progress.fixed)?;
        }
        let pending = STAGES.iter().filter(|info| Some(info.stage) > progress.stage);
        pass::sequence(context, pending.map(StageInfo::whole))?;
        context.edit(|module, _| assign::check_module(module))
    },
};

/// Users edit IR, so its record proves nothing.
fn check_stored(context: &mut PassContext, stage: Stage, fixed: Options) -> Option<()> {
    if context.pipeline(&STAGES[stage as usize].checks.join(",")).is_none() {
        return context.fail(format_args!("this IR is past `genx-{stage}`, but is not as that stage leaves it"));
    }
    let device = Target::of(context)?.device.name;
    context.edit(|module, _| {
        if stage >= Stage::Legalize && fixed.device.is_none() {
            let doubt = format!("this IR does not record its device; the code is right only if that was {device}");
            module.location().relay(&[Diagnostic::new(Severity::Warning, None, doubt)]);
        }
        Ok(())
    })
}

/// Each pass once, with the first stage that has it.
static ROWS: LazyLock<Vec<(&Pass, Option<&StageInfo>)>> = LazyLock::new(|| {
    let mut seen = HashSet::from([pass::CSE.name]);
    let of_stages =
        STAGES.iter().flat_map(|info| info.passes.iter().copied().flatten().map(move |pass| (pass, Some(info))));
    [(&PIPELINE, None)].into_iter().chain(of_stages).filter(|(pass, _)| seen.insert(pass.name)).collect()
});

/// All our passes, as a pass manager is to run them.
pub fn passes() -> impl Iterator<Item = &'static Pass> {
    static PASSES: LazyLock<Vec<Pass>> = LazyLock::new(|| {
        let taken = TargetOption::ALL.iter().filter(|option| option.heeded != Heeded::AfterPasses);
        let described: Vec<_> = taken.map(TargetOption::for_pass).collect();
        let wrap = |&(pass, _): &(&Pass, _)| {
            let takes = |option: &&PassOption| pass.options.iter().any(|own| own.name == option.name);
            Pass { options: Vec::from_iter(described.iter().filter(takes).copied()).leak(), run, ..*pass }
        };
        ROWS.iter().map(wrap).collect()
    });
    PASSES.iter()
}

/// Runs any of our passes.
fn run(context: &mut PassContext) -> Option<()> {
    let &(pass, info) = ROWS.iter().find(|row| row.0.name == context.name()).expect("the pass is ours");
    let is_outermost = !Lowering::has_begun();
    let _guard = if is_outermost { Some(start(context)?) } else { None };
    match info {
        Some(info) if info.whole().name == pass.name => {
            record(context, |progress| progress.fix(Lowering::current().options, info.stage))?;
            (pass.run)(context)?;
            if Lowering::current().progress.stage >= info.needs {
                record(context, |progress| progress.stage = Some(info.stage))?;
            }
        }
        Some(info) if is_outermost && !pass.options.is_empty() && !info.checks.contains(&pass.name) => {
            (pass.run)(context)?;
            record(context, |progress| progress.fix(Lowering::current().options, info.stage))?;
        }
        _ => (pass.run)(context)?,
    }
    if is_outermost { annotate(context, marks::store) } else { Some(()) }
}

/// Reads the options and the module's record, once for all the passes within this one.
fn start(context: &mut PassContext) -> Option<LoweringScope> {
    let given = Options::among(context.options());
    let lowering = context.edit(|module, _| {
        let progress = Progress::of(module)?;
        let options = given.and_then(|given| progress.resume(given)).map_err(|fault| module.error(fault))?;
        Ok(Lowering { options, progress })
    })?;
    let guard = lowering.begin();
    annotate(context, marks::restore).map(|()| guard)
}

fn record(context: &mut PassContext, change: impl FnOnce(&mut Progress)) -> Option<()> {
    let mut progress = Lowering::current().progress;
    change(&mut progress);
    Lowering::advance(progress);
    annotate(context, |module, b| progress.record(module, b))
}

/// Makes an edit that gives the simplifier nothing to do.
fn annotate(context: &mut PassContext, edit: impl for<'c> FnOnce(Op<'c>, &Builder<'c>)) -> Option<()> {
    let is_simplified = context.is_simplified();
    context.edit(|module, b| {
        edit(module, b);
        Ok(())
    })?;
    context.set_simplified(is_simplified);
    Some(())
}
