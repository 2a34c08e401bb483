//! Memory that is loaded with a program.

use genx_device::keywords;
use serde::{Deserialize, Serialize};

/// A variable, a constant or a string, whose address the loader puts into the code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Global {
    pub name: String,
    pub kind: GlobalKind,
    pub bytes: u32,
    pub align: u32,
    /// Its first bytes when it is loaded. The rest are zeros.
    pub data: Vec<u8>,
    /// In rising order.
    pub pointers: Vec<GlobalPointer>,
}

/// The loader adds the address of the global `target` to the 64-bit integer at `offset`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GlobalPointer {
    pub offset: u32,
    pub target: String,
}

keywords! {
    /// Who uses a global.
    #[non_exhaustive]
    pub enum GlobalKind {
        Variable = "variable",
        Constant = "constant",
        /// Only the host reads it, where the print buffer holds its address.
        String = "string",
        /// Only the host reads it, where the print buffer holds its number among these.
        NumberedString = "numbered_string",
    }
}

impl Global {
    /// The largest size of one global.
    pub const MAX_BYTES: u32 = genx_diagnostics::limits::GLOBAL_BYTES.most as u32;
    /// Runtimes load each section of data at the start of a page.
    pub const MAX_ALIGN: u32 = 4096;

    /// All its bytes, before any address is added.
    pub fn image(&self) -> Vec<u8> {
        let mut image = self.data.clone();
        image.resize(self.bytes as usize, 0);
        image
    }
}
