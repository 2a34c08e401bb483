//! The options with which Intel's compiler builds the wrapper.

use genx_diagnostics::{Checked, require};
use genx_visa::{Kernel, VariableKind};

use crate::{Job, quirks::Quirks, spirv::stack_bytes};

/// Asks for 256 registers. Older compilers know only this spelling.
pub const LARGE_REGISTER_FILE: &str = "-ze-opt-large-register-file";

/// Unless told otherwise, older compilers give a thread no more private memory than this, however much it uses.
const DEFAULT_STACK_BYTES: u32 = 8192;

/// Splits flags for the finalizer at their spaces.
pub fn finalizer_flags(flags: &str) -> Checked<Vec<String>> {
    // The options are split into words twice on their way, so no quoting would arrive whole.
    require!(!flags.contains(['\'', '"', '\\']), "a finalizer option cannot hold a quote or `\\`: {flags}");
    Ok(flags.split_whitespace().map(str::to_owned).collect())
}

impl Job<'_> {
    /// The options that `ocloc` or a GPU runtime needs to build [`Self::spirv`].
    pub fn build_options(&self) -> String {
        let mut options = vec!["-vc-codegen".to_owned()];
        match self.registers {
            count if count == self.device.default_registers => {}
            256 => options.push(LARGE_REGISTER_FILE.to_owned()),
            count => options.push(format!("-ze-exp-register-file-size={count}")),
        }
        let stack = self.program.kernels.iter().map(stack_bytes).max().filter(|&bytes| bytes > DEFAULT_STACK_BYTES);
        options.extend(stack.map(|bytes| format!("-stateless-stack-mem-size={bytes}")));
        let quirks = Quirks::of(self.device);
        // Debian 12's turns a fill into moves, and drops those whose result is only read indirectly.
        let loses_fills = quirks.is_known_to_debian && self.program.bodies().any(has_address_register);
        let needed = [quirks.pads_short_messages.then_some("-enableHalfLSC"), loses_fills.then_some("-nospillcleanup")];
        let flags = needed.into_iter().flatten().chain(self.finalizer_flags.iter().map(String::as_str));
        options.extend(flags.map(|flag| format!("-Xfinalizer {flag}")));
        options.join(" ")
    }
}

fn has_address_register(body: &Kernel) -> bool {
    body.variables.iter().any(|variable| matches!(variable.kind, VariableKind::Address { .. }))
}
