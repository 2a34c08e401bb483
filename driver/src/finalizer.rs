//! What a caller may ask of Intel's finalizer.

use crate::{Compiled, Diagnostics};

impl Compiled {
    /// Adds flags for the finalizer, apart by spaces, to [`Self::build_options`].
    pub fn pass_to_finalizer(&mut self, flags: &str) -> Result<(), Diagnostics> {
        // The options are split into words twice on their way, so no quoting would arrive whole.
        if flags.contains(['\'', '"', '\\']) {
            return Err(Diagnostics::error(format_args!("a finalizer option cannot hold a quote or `\\`: {flags}")));
        }
        self.finalizer_flags.extend(flags.split_whitespace().map(str::to_owned));
        Ok(())
    }

    /// Lets the finalizer widen byte variables even where registers are short.
    pub fn drop_widening_hints(&mut self) {
        self.program.kernels.iter_mut().for_each(|kernel| kernel.unwidened.clear());
    }
}
