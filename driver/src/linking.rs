//! What a SPIR-V module is compiled with.

use genx_diagnostics::Diagnostics;
use genx_spirv::{EntryPoint, Module};
pub use genx_spirv::{Specialization, Strictness};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Linking {
    /// More SPIR-V modules, each with its name in messages. They define what the first imports, and may have kernels.
    pub modules: Vec<(String, Vec<u8>)>,
    /// A specialization constant that is not here keeps its default.
    pub specialization: Specialization,
    pub strictness: Strictness,
}

impl Linking {
    /// What these modules say of their kernels.
    pub fn entry_points(&self) -> Result<Vec<EntryPoint>, Diagnostics> {
        let read = |(name, bytes): &(String, Vec<u8>)| Module::read(bytes, name).map(|module| module.entry_points());
        let each = self.modules.iter().map(read).collect::<Result<Vec<_>, _>>();
        each.map(|entries| entries.concat()).map_err(|error| Diagnostics(vec![error]))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.modules.is_empty() && self.specialization.is_empty()
    }
}
