//! Stage 6: values get variables, and each piece of a bale becomes an instruction.

mod branches;
mod calls;
mod coalesce;
mod control;
mod demand;
mod entry;
mod gotos;
mod instructions;
mod mode;
mod program;
mod state;
mod variables;
mod widening;

use genx_dialects::ir::{OpState, Spec};

pub(crate) use self::demand::PEAK_AT_TILES;
use self::{calls::Links, coalesce::Classes, demand::Demands, variables::Writer};
pub use self::{demand::LinePressure, program::ASSEMBLY_OUTPUTS, widening::NO_WIDENING};
use crate::{analysis::calls::CallGraph, bales::is_ready_to_assign, composite::Composite, prelude::*};

pub const PASSES: &[Pass] = &[Pass {
    name: "genx-assign",
    summary: "Stage 6: coalesce values into variables, and make a visa.kernel with one op per vISA instruction",
    options: Target::OPTIONS,
    run: |context| {
        let target = Target::of(context)?;
        context.edit(|module, b| assign_all(module, b, &target))
    },
}];

fn assign_all<'c>(module: Op<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let graph = CallGraph::of(module);
    let functions: Vec<_> = module.children().into_iter().filter(|op| op.name() == "func.func").map(Function).collect();
    let links = Links::new(&graph);
    let (mut kernels, mut demands) = (vec![], Demands::default());
    for &function in functions.iter().filter(|function| function.is_kernel() || function.is_stack_function()) {
        let has_body = !function.0.blocks().is_empty();
        if function.is_kernel() && !has_body {
            return Err(function.0.error(format_args!("kernel '{}' has no body", function.name())));
        }
        let reached = graph.reachable([function]);
        reached.iter().try_for_each(|each| each.require_shapes())?;
        let unit = b.before(function.0).create(header(function, b, target).with_region(), &[]);
        let barriers = reached.iter().filter_map(|each| each.0.attribute::<u32>(Function::NAMED_BARRIERS)).max();
        barriers.into_iter().for_each(|count| b.set_attribute(unit, Function::NAMED_BARRIERS, count));
        for name in [Function::SOURCE_TYPE, Function::LANES, Function::GROUP_SIZE] {
            function.0.attribute::<Attr>(name).into_iter().for_each(|value| b.set_attribute(unit, name, value));
        }
        Composite::of(function.0).attach(unit, b);
        if has_body {
            assign(function, unit, links.clone(), &mut demands, b, &target.within(function))?;
        }
        kernels.extend(function.is_kernel().then_some((function, unit)));
    }
    kernels.into_iter().for_each(|(kernel, unit)| demand::note(kernel, unit, &demands, &graph, b, target));
    if let Some(stray) = functions.first().filter(|_| !functions.iter().any(|function| function.is_kernel())) {
        return Err(stray.0.error(format_args!("'{}' is not a kernel, and no kernel calls it", stray.name())));
    }
    functions.into_iter().for_each(|function| b.erase(function.0));
    Ok(())
}

/// The stage's postcondition for the module as a whole. Export checks what is in each kernel.
pub fn check_module(module: Op<'_>) -> Result<'_> {
    let (mut names, mut has_kernel) = (FxHashSet::default(), false);
    for op in module.children() {
        let name = match op.view() {
            View::VisaKernel(visa::Kernel { name, .. }) => {
                has_kernel = true;
                name
            }
            View::VisaFunction(visa::Function { name, .. }) => name,
            View::Global(_) => continue,
            _ => return Err(op.error(format_args!("`{}` cannot stand beside kernels that are assigned", op.name()))),
        };
        if let Some(name) = names.replace(name) {
            return Err(op.error(format_args!("two kernels or functions are named `{name}`")));
        }
    }
    if has_kernel { Ok(()) } else { Err(module.error("there is no kernel")) }
}

fn header<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> OpState<'c> {
    let (name, [signature, results]) = (function.name(), function.signature());
    if !function.is_kernel() {
        let registers = |shapes: Vec<Shape>| calls::registers(shapes.first().copied(), target);
        let (argument_registers, result_registers) = (registers(signature), registers(results));
        return visa::Function { name, argument_registers, result_registers }.state(b.ir());
    }
    let (parameters, slm_bytes, private_bytes) =
        (function.parameters(), function.slm_bytes(), function.private_bytes());
    visa::Kernel { name, signature, parameters, slm_bytes, private_bytes }.state(b.ir())
}

/// Writes a kernel or a stack function into `unit`, with a copy of each subroutine that it needs.
fn assign<'c>(
    function: Function<'c>,
    unit: Op<'c>,
    mut links: Links<'_, 'c>,
    demands: &mut Demands<'c>,
    b: &Builder<'c>,
    target: &Target,
) -> Result<'c> {
    let entry = b.append_block(unit);
    let subroutines = links.declare_subroutines(function, entry, b);
    write(function, unit, &links, demands, b, target)?;
    for subroutine in subroutines {
        let header = visa::Subroutine { name: subroutine.name() }.state(b.ir()).with_region();
        let nested = b.before(entry.terminator()).locate(subroutine.0.location()).create(header, &[]);
        b.append_block(nested);
        write(subroutine, nested, &links, demands, b, target)?;
    }
    Ok(())
}

fn write<'c>(
    function: Function<'c>,
    unit: Op<'c>,
    links: &Links<'_, 'c>,
    demands: &mut Demands<'c>,
    b: &Builder<'c>,
    target: &Target,
) -> Result<'c> {
    let cfg = Cfg::of(function);
    check(function, &cfg)?;
    let classes = Classes::of(&cfg);
    let mut writer = Writer::new(function, unit, links, &classes, target, b);
    let arguments = writer.declare_arguments();
    (writer.arguments, writer.overwritten) = (arguments.clone(), program::overwritten_arguments(function)?);
    writer.find_indexed(&cfg);
    writer.write_body(&cfg)?;
    writer.forbid_widening(&cfg);
    demands.insert(function, writer.demand(&cfg));
    writer.finish_entry(&arguments)
}

/// The legalize stage's postcondition.
fn check<'c>(function: Function<'c>, cfg: &Cfg<'c>) -> Result<'c> {
    let is_packed = |shapes: &Vec<Shape>| shapes.len() <= 1 && shapes.iter().all(|shape| !shape.is_mask());
    if !function.is_kernel() && !function.signature().iter().all(is_packed) {
        return Err(function.0.error(format_args!("'{}' must go through `genx-pack-calls` first", function.name())));
    }
    let stray = cfg.ops().into_iter().find(|&op| !is_ready_to_assign(op));
    stray.map_or(Ok(()), |op| Err(op.error(format_args!("'{}' cannot be emitted; it is not a bale", op.name()))))
}
