//! The build options of OpenCL and of Intel's compiler, as far as they change what a kernel is given.

use genx_driver::{Device, Diagnostics, OpLevel, Options, Strictness, Target};
use genx_spirv::EntryPoint;

use crate::Result;

const LARGE_FILE: [&str; 4] =
    ["-ze-opt-large-register-file", "-doubleGRF", "-cl-intel-256-GRF-per-thread", "-ze-intel-256-GRF-per-thread"];
const AUTOMATIC: [&str; 2] = ["-ze-intel-enable-auto-large-GRF-mode", "-cl-intel-enable-auto-large-GRF-mode"];
const FUSES: [&str; 3] = ["-cl-mad-enable", "-cl-unsafe-math-optimizations", "-cl-fast-relaxed-math"];

pub struct BuildOptions {
    pub target: Target,
    /// Whether a kernel that would spill gets more registers.
    pub chooses_registers: bool,
    pub strictness: Strictness,
}

impl BuildOptions {
    /// The other words only allow or tune what changes no result. All kernels get the most registers that one asks for.
    pub fn of<'a>(
        words: impl Iterator<Item = &'a str>,
        entries: &[EntryPoint],
        device: &'static Device,
    ) -> Result<Self> {
        let (mut options, mut chooses_registers, mut strictness) = (Options::default(), false, Strictness::default());
        (options.device, options.op_level) = (Some(device), Some(OpLevel::Lane));
        options.registers = entries.iter().filter_map(|entry| entry.registers).max();
        for word in words.map(|word| word.trim_matches(['\'', '"'])) {
            let count = word.strip_prefix("-ze-exp-register-file-size=").and_then(|count| count.parse().ok());
            let largest = device.register_counts.last().copied().filter(|_| LARGE_FILE.contains(&word));
            options.registers = options.registers.max(count).max(largest);
            options.always_fuse = options.always_fuse.or(FUSES.contains(&word).then_some(true));
            strictness.never_fuses |= word.ends_with("fp-contract=off");
            strictness.divides_exactly |= word.ends_with("fp32-correctly-rounded-divide-sqrt");
            chooses_registers |= AUTOMATIC.contains(&word);
        }
        Ok(Self { target: options.target().map_err(Diagnostics::error)?, chooses_registers, strictness })
    }
}
