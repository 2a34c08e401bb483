//! The container: a relocatable ELF file of 64 bits.

mod read;
mod write;

use object::elf::{Machine, SectionType};
pub(crate) use read::read;
pub(crate) use write::write;

const EM_INTELGT: Machine = Machine(205);
const SHT_ZE_INFO: SectionType = SectionType(0xff00_0011);

const INFO_SECTION: &str = ".ze_info";
const NOTES_SECTION: &str = ".note.intelgt.compat";
const NOTE_OWNER: &[u8] = b"IntelGT";
