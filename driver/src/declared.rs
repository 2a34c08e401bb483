//! The target that a source file asks for.

use genx_dialects::ir::{Attr, Op, Result};
use genx_ocloc::LARGE_REGISTER_FILE;
use genx_passes::{Progress, Target};
use genx_visa::Device;

/// What `module` was lowered for, or else what the `#xevm.target`s of its GPU modules say, if there are any.
pub(crate) fn target_of(module: Op<'_>) -> Result<'_, Option<Target>> {
    let fixed = Progress::of(module)?.fixed;
    if fixed.device.is_some() {
        return fixed.target().map(Some).map_err(|fault| module.error(fault));
    }
    let mut found: Option<Target> = None;
    for (owner, attribute, chip) in xevm_targets(module) {
        let device = Device::by_name(&chip).map_err(|unknown| owner.unsupported(unknown))?;
        let target = found.get_or_insert(Target::new(device));
        if target.device != device {
            let first = target.device.name;
            return Err(owner.error(format_args!("there are targets for both {first} and {chip}; choose a device")));
        }
        if attribute.to_string().contains(LARGE_REGISTER_FILE) {
            target.registers = device.register_counts.iter().copied().fold(target.registers, u32::max);
        }
    }
    Ok(found)
}

fn xevm_targets(op: Op<'_>) -> Vec<(Op<'_>, Attr<'_>, String)> {
    if op.name() == "builtin.module" {
        return op.children().into_iter().flat_map(xevm_targets).collect();
    }
    let targets: Vec<Attr> = op.attribute("targets").unwrap_or_default();
    targets.into_iter().filter_map(|target| Some((op, target, target.xevm_chip()?))).collect()
}
