//! The pass from `gpu.module` to `gpu.binary`.

use std::fmt::Write;

use genx_dialects::{Function, ir::{Builder, Op, OpState, PassContext, Result}};
use genx_passes::{OpLevel, Options, Target};
use genx_runtime::Object;

use super::{launch, packing::{self, Packing}};
use crate::{Compiled, Diagnostics, Ocloc, Refusal, compile::compile_trusted, declared};

pub fn convert_all(context: &mut PassContext) -> Option<()> {
    let options = context.options().to_vec();
    let option = |name| options.iter().find(|option| option.0 == name).map(|option| option.1.as_str());
    let ocloc = match option("format") {
        None | Some("visa") => None,
        Some("zebin" | "machine") => Some(Ocloc::find(option("ocloc").map(Into::into))),
        Some(other) => return context.fail(format_args!("`format` is `visa`, `zebin` or `machine`, not `{other}`")),
    };
    let is_simulated = option("format") != Some("zebin");
    let given = Options::among(&options).map_or_else(|fault| context.fail(fault), Some)?;
    context.edit(|top, b| {
        for module in gpu_modules(top) {
            let (target, is_default_level) = target(module, given)?;
            let compiled = if is_default_level { compile_packed(module, target, b) } else { compile(module, target) };
            match compiled.and_then(|compiled| object(module, &compiled, ocloc.as_ref(), is_simulated)) {
                Ok(object) => replace(module, &object, b)?,
                Err(Diagnostics(diagnostics)) => {
                    module.location().relay(&diagnostics);
                    return Ok(None);
                }
            }
        }
        // Such objects are for the simulator, so no shipped program pays for this.
        if is_simulated {
            super::checks::insert(top, b);
        }
        Ok(Some(()))
    })?
}

fn gpu_modules(op: Op<'_>) -> Vec<Op<'_>> {
    match op.name() {
        "gpu.module" => vec![op],
        "builtin.module" => op.children().into_iter().flat_map(gpu_modules).collect(),
        _ => vec![],
    }
}

/// Without a `device`, the options add to what the module itself asks for. Also says whether neither names a level.
fn target(module: Op<'_>, given: Options) -> Result<'_, (Target, bool)> {
    let declared = if given.device.is_none() { declared::target_of(module)? } else { None };
    let target = given.or(declared.map(Target::chosen).unwrap_or_default()).target().map_err(|fault| module.error(fault))?;
    Ok((target, given.op_level.is_none() && target.conventions.op_level == OpLevel::Thread))
}

/// The module is compiled in a context of its own, so that the stages see nothing of the host code.
fn compile(module: Op, target: Target) -> std::result::Result<Compiled, Diagnostics> {
    compile_trusted(&module.bytecode(), "kernels.mlirbc", target)
}

/// A kernel that is too large for several lanes must not fail for having been packed unasked.
fn compile_packed<'c>(module: Op<'c>, target: Target, b: &Builder<'c>) -> std::result::Result<Compiled, Diagnostics> {
    let mut kernels = packing::choose(module);
    kernels.retain(|(kernel, _)| !Function(*kernel).describes_work_item());
    kernels.iter().for_each(|&(kernel, _)| b.set_attribute(kernel, Function::WORK_ITEMS, ()));
    kernels.retain(|&(_, packing)| packing == Packing::Harmless);
    match compile(module, target) {
        Err(_) if !kernels.is_empty() => {
            kernels.iter().for_each(|&(kernel, _)| b.remove_attribute(kernel, Function::WORK_ITEMS));
            compile(module, target)
        }
        outcome => outcome,
    }
}

fn object(module: Op, compiled: &Compiled, ocloc: Option<&Ocloc>, is_simulated: bool) -> std::result::Result<Object, Diagnostics> {
    let target = compiled.target;
    module.location().relay(compiled.diagnostics());
    let finish = |ocloc: &Ocloc| {
        if is_simulated { ocloc.traced_zebin(compiled) } else { Ok((ocloc.zebin(compiled)?, vec![])) }
    };
    let (zebin, origins) = ocloc.map(finish).transpose()?.unzip();
    module.location().relay(&compiled.spill_warnings(zebin.as_ref()));
    Ok(Object {
        device: target.device.name.to_owned(),
        registers: target.registers,
        kernels: launch::describe(module, compiled)?,
        visa: compiled.visa(),
        origins: origins.unwrap_or_default(),
        zebin: zebin.map(|zebin| zebin.bytes().to_vec()).unwrap_or_default(),
    })
}

/// An object needs a target that stock tools know, and `#xevm.target` is upstream's for Intel GPUs.
fn replace<'c>(module: Op<'c>, object: &Object, b: &Builder<'c>) -> Result<'c> {
    let mut objects = format!("[#gpu.object<#xevm.target<chip = \"{}\">, bin = \"", object.device);
    object.to_bytes().iter().for_each(|byte| write!(objects, "\\{byte:02X}").expect("a string takes any text"));
    objects += "\">]";
    let parse =
        |text| b.ir().parse_attribute(text).ok_or_else(|| module.error(Refusal::bug("cannot make the gpu.binary")));
    let binary = OpState::new(b.ir(), "gpu.binary")
        .optional_attribute("sym_name", module.attribute::<String>("sym_name"))
        .attribute("offloadingHandler", parse("#gpu.select_object")?)
        .attribute("objects", parse(&objects)?);
    b.before(module).create(binary, &[]);
    b.erase(module);
    Ok(())
}
