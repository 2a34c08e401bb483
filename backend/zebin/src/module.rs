//! What a device binary holds. The tables by which ELF links its parts are made when it is written.

use object::elf::{SHF_ALLOC, SHF_EXECINSTR};

use crate::{KernelInfo, ZeInfo};

/// Declares an enum for a number in the file, with room for the numbers that we do not know.
macro_rules! numbers {
    ($(#[$meta:meta])* pub enum $name:ident: $number:ty { $($(#[$doc:meta])* $variant:ident = $value:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$doc])* $variant,)*
            Other($number),
        }

        impl $name {
            pub(crate) fn from_number(number: $number) -> Self {
                match number {
                    $($value => Self::$variant,)*
                    other => Self::Other(other),
                }
            }

            pub(crate) fn number(self) -> $number {
                match self {
                    $(Self::$variant => $value,)*
                    Self::Other(other) => other,
                }
            }
        }
    };
}

/// The kernels, functions and globals of one compiled module.
#[derive(Clone, Debug, PartialEq)]
pub struct ZeModule {
    /// 1, or 2 for the GPUs after Xe3.
    pub abi_version: u8,
    pub info: ZeInfo,
    /// What the code was built for.
    pub notes: Vec<CompatibilityNote>,
    pub sections: Vec<Section>,
    pub symbols: Vec<ElfSymbol>,
}

impl Default for ZeModule {
    fn default() -> Self {
        Self { abi_version: 1, info: ZeInfo::default(), notes: vec![], sections: vec![], symbols: vec![] }
    }
}

impl ZeModule {
    pub fn kernel(&self, name: &str) -> Option<&KernelInfo> {
        self.info.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The native code of a kernel, with the zeros that pad it.
    pub fn code(&self, kernel: &str) -> Option<&[u8]> {
        self.sections.iter().find(|section| section.kernel() == Some(kernel)).map(|section| &section.bytes[..])
    }
}

/// Code, data, or anything else that the file carries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub name: String,
    pub kind: SectionKind,
    /// ELF's `SHF_` bits.
    pub flags: u64,
    /// 0 or a power of two.
    pub align: u64,
    pub bytes: Vec<u8>,
    /// The size of a section of [`SectionKind::Zeros`], which has no bytes in the file.
    pub zeros: u64,
    pub relocations: Vec<Relocation>,
    /// For [`SectionKind::GtpinInfo`], the index in [`ZeModule::symbols`] of the code that it describes.
    pub subject: Option<usize>,
}

impl Section {
    const KERNEL_PREFIX: &str = ".text.";

    pub fn new(name: impl Into<String>, kind: SectionKind, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), kind, flags: 0, align: 0, bytes, zeros: 0, relocations: vec![], subject: None }
    }

    pub fn of_kernel(kernel: &str, code: Vec<u8>) -> Self {
        let flags = SHF_ALLOC.0 | SHF_EXECINSTR.0;
        Self { flags, ..Self::new([Self::KERNEL_PREFIX, kernel].concat(), SectionKind::Program, code) }
    }

    /// The kernel whose code it is.
    pub fn kernel(&self) -> Option<&str> {
        self.name.strip_prefix(Self::KERNEL_PREFIX)
    }
}

numbers! {
    pub enum SectionKind: u32 {
        /// Code, data or debug information.
        Program = 1,
        Notes = 7,
        Zeros = 8,
        /// What the driver builds the kernels from again, if they are for another GPU.
        Spirv = 0xff00_0009,
        GtpinInfo = 0xff00_0012,
        VisaAssembly = 0xff00_0013,
        /// The build options, or the values of specialization constants.
        Miscellaneous = 0xff00_0014,
    }
}

/// A named place in a section, or one that the loader must find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ElfSymbol {
    pub name: String,
    pub kind: SymbolKind,
    pub binding: SymbolBinding,
    /// An index into [`ZeModule::sections`]. It is `None` if the module does not define the symbol.
    pub section: Option<usize>,
    pub offset: u64,
    pub bytes: u64,
}

numbers! {
    pub enum SymbolKind: u8 {
        Untyped = 0,
        Data = 1,
        Function = 2,
        Section = 3,
    }
}

numbers! {
    pub enum SymbolBinding: u8 {
        Local = 0,
        Global = 1,
    }
}

/// A place in a section at which the loader puts the address of a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    pub kind: RelocationKind,
    /// An index into [`ZeModule::symbols`].
    pub symbol: usize,
    /// Without one, the loader adds what a data section already holds there.
    pub addend: Option<i64>,
}

numbers! {
    pub enum RelocationKind: u32 {
        Address = 1,
        LowHalf = 2,
        HighHalf = 3,
        PerThreadPayloadOffset = 4,
        GlobalImmediate = 5,
        /// A send whose index into the binding table is patched.
        Send = 6,
        Address16 = 7,
    }
}

/// An entry of `.note.intelgt.compat`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompatibilityNote {
    pub kind: NoteKind,
    /// A little-endian dword, or for [`NoteKind::ZebinVersion`] text that ends in a NUL.
    pub bytes: Vec<u8>,
}

numbers! {
    pub enum NoteKind: u32 {
        ProductFamily = 1,
        CoreFamily = 2,
        /// The steppings, and the compiler that made the file.
        TargetMetadata = 3,
        ZebinVersion = 4,
        VisaAbiVersion = 5,
        /// It overrides the first three.
        IpVersion = 6,
        IndirectAccessDetection = 7,
        IndirectAccessBuffer = 8,
    }
}
