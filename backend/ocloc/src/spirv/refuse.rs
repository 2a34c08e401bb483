//! What vISA can say, and the way through `ocloc` cannot carry.

use genx_diagnostics::{Diagnostics, Refusal};
use genx_visa::{GlobalKind, Kernel};

use crate::Job;

pub(super) fn check(kernel: &Kernel, job: &Job) -> Result<(), Diagnostics> {
    let has_numbered = job.program.globals.iter().any(|global| global.kind == GlobalKind::NumberedString);
    let obstacles = [
        (job.is_for_cm_runtime, "is for the CM runtime"),
        (kernel.attributes.is_composite(), "is a part of a fast composite"),
        (has_numbered, "is in a module that numbers its strings with `llvm.genx.print.format.index`"),
    ];
    let Some((_, obstacle)) = obstacles.into_iter().find(|&(applies, _)| applies) else { return Ok(()) };
    let message = format!("kernel '{}' {obstacle}, which only vISA can carry, not SPIR-V or a zebin", kernel.name);
    Err(kernel.error(Refusal::unsupported(message)))
}

/// Their binary must be [mended](crate::work_items), which a driver that builds the SPIR-V would not do.
pub(super) fn work_items(kernel: &Kernel) -> Result<(), Diagnostics> {
    let message =
        || format!("kernel '{}' has a work-item in each lane, which a zebin can carry, but not SPIR-V", kernel.name);
    kernel.attributes.work_item_lanes.map_or(Ok(()), |_| Err(kernel.error(Refusal::unsupported(message()))))
}
