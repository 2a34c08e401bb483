//! The pass from `gpu.module` to `gpu.binary`.

use std::fmt::Write;

use genx_dialects::{
    Function,
    ir::{Builder, Op, OpState, PassContext, Result},
};
use genx_passes::{OpLevel, Options, Target};
use genx_runtime::Object;

use super::{
    launch,
    packing::{self, Packing},
};
use crate::{Diagnostics, Ocloc, Refusal, compile::compile_trusted, declared};

type Built = std::result::Result<Object, Diagnostics>;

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
            let target = target(module, given)?;
            let build = || object(module, target, ocloc.as_ref(), is_simulated);
            match if target.conventions.op_level == OpLevel::Thread { packed(module, b, build) } else { build() } {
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

/// Without a `device`, the options add to what the module itself asks for.
fn target(module: Op<'_>, given: Options) -> Result<'_, Target> {
    let declared = if given.device.is_none() { declared::target_of(module)? } else { None };
    given.or(declared.map(Target::chosen).unwrap_or_default()).target().map_err(|fault| module.error(fault))
}

/// No kernel may fail for having been packed unasked, as one does that is too large for several lanes.
fn packed<'c>(module: Op<'c>, b: &Builder<'c>, build: impl Fn() -> Built) -> Built {
    let mut kernels = packing::choose(module);
    kernels.retain(|(kernel, _)| !Function(*kernel).describes_work_item());
    kernels.iter().for_each(|&(kernel, _)| b.set_attribute(kernel, Function::WORK_ITEMS, ()));
    kernels.retain(|&(_, packing)| packing == Packing::Harmless);
    build().or_else(|failure| {
        kernels.iter().for_each(|&(kernel, _)| b.remove_attribute(kernel, Function::WORK_ITEMS));
        if kernels.is_empty() { Err(failure) } else { build() }
    })
}

/// The module is compiled in a context of its own, so that the stages see nothing of the host code.
fn object(module: Op, target: Target, ocloc: Option<&Ocloc>, is_simulated: bool) -> Built {
    let compiled = &compile_trusted(&module.bytecode(), "kernels.mlirbc", target)?;
    let finish = |ocloc: &Ocloc| {
        if is_simulated { ocloc.traced_zebin(compiled) } else { Ok((ocloc.zebin(compiled)?, vec![])) }
    };
    let (zebin, origins) = ocloc.map(finish).transpose()?.unzip();
    module.location().relay(compiled.diagnostics());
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
