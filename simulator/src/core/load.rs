//! What a runtime does before a launch: gives globals their memory.

use std::collections::HashMap;

use genx_abi::Global;
use genx_diagnostics::Checked;

use crate::core::{Buffer, Memory, limits};

/// The globals of a program, each with its buffer.
#[derive(Clone, Debug)]
pub(crate) struct LoadedGlobals(pub(super) Vec<(Global, Buffer)>);

impl LoadedGlobals {
    /// Each of their pointers must lie in its global, and name one of them.
    pub fn new(globals: Vec<Global>, memory: &mut Memory) -> Checked<Self> {
        limits::check_globals(&globals)?;
        let buffers: Vec<_> = globals.iter().map(|global| memory.add_aligned(&global.image(), global.align)).collect();
        let loaded = Self(globals.into_iter().zip(buffers).collect());
        let addresses = loaded.addresses();
        for (global, buffer) in loaded.0.iter().filter(|(global, _)| !global.pointers.is_empty()) {
            let mut image = global.image();
            for pointer in &global.pointers {
                let place = image[pointer.offset as usize..].first_chunk_mut().expect("a verified pointer");
                *place = u64::from_le_bytes(*place).wrapping_add(addresses[&*pointer.target]).to_le_bytes();
            }
            memory.overwrite(*buffer, &image);
        }
        Ok(loaded)
    }

    pub fn buffer(&self, name: &str) -> Option<Buffer> {
        self.0.iter().find(|(global, _)| global.name == name).map(|&(_, buffer)| buffer)
    }

    pub fn addresses(&self) -> HashMap<&str, u64> {
        self.0.iter().map(|(global, buffer)| (&*global.name, buffer.address())).collect()
    }
}
