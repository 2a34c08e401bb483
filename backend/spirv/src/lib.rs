//! SPIR-V as an input: the kernel subset with Intel's extensions, as DPC++ and clang emit it.
//!
//! That SPIR-V is LLVM IR in another encoding. So [`restate`] turns it back, and all that follows is shared with LLVM IR:
//! LLVM's verifier checks the types, and an instruction that LLVM lacks becomes the call `__spirv_<name>` that those front
//! ends have in their own IR.

mod entry;
mod instruction;
mod link;
mod module;
mod parse;
mod restate;

pub use entry::{EntryPoint, Pointee};
pub use module::Module;
pub use restate::{Restated, restate};

/// The values of specialization constants by their ids, as the bits of their types.
pub type Specialization = std::collections::BTreeMap<u32, u64>;

/// The build options that take away what a kernel would otherwise allow. Decorations still hold.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Strictness {
    /// `-ffp-contract=off`
    pub never_fuses: bool,
    /// `-cl-fp32-correctly-rounded-divide-sqrt`
    pub divides_exactly: bool,
}

type Id = rspirv::spirv::Word;

/// Whether `bytes` start as SPIR-V does, in either byte order.
pub fn is_spirv(bytes: &[u8]) -> bool {
    let magic = rspirv::spirv::MAGIC_NUMBER;
    bytes.starts_with(&magic.to_le_bytes()) || bytes.starts_with(&magic.to_be_bytes())
}
