//! From a module to bytes: its own sections, then the symbols, the relocations, `.ze_info`, the notes and the names.

use genx_diagnostics::{Checked, Refusal, require};
use object::{
    LittleEndian as LE, U16, U32, U64,
    elf::{
        self, FileHeader64, SectionFlags, SectionHeader64, SectionType, Sym64, SymbolBind, SymbolInfo, SymbolSection,
    },
    pod,
};

use super::{EM_INTELGT, INFO_SECTION, NOTE_OWNER, NOTES_SECTION, SHT_ZE_INFO};
use crate::{CompatibilityNote, ElfSymbol, Section, SymbolBinding, ZeModule};

/// Each section starts at a multiple of this in the file. A loader copies it to where its own alignment holds.
const FILE_ALIGN: usize = 8;

pub(crate) fn write(module: &ZeModule) -> Checked<Vec<u8>> {
    let ZeModule { abi_version, info, notes, sections, symbols } = module;
    // ELF wants the local symbols first.
    let (mut order, exported): (Vec<_>, Vec<_>) =
        (0..symbols.len()).partition(|&index| symbols[index].binding == SymbolBinding::Local);
    let first_exported = order.len() as u32 + 1;
    order.extend(exported);
    let mut numbers = vec![0; symbols.len()];
    order.iter().zip(1..).for_each(|(&index, number)| numbers[index] = number);
    let number_of = |symbol: usize| numbers.get(symbol).copied().ok_or("it names a symbol that it lacks");

    let mut file = ElfFile::new();
    for section in sections {
        let subject = section.subject.map_or(Ok(0), number_of)?;
        let header = file.add(&section.name, SectionType(section.kind.number()), &section.bytes);
        header.sh_flags.set(LE, SectionFlags(section.flags));
        header.sh_addralign.set(LE, section.align);
        header.sh_size.set(LE, section.bytes.len() as u64 + section.zeros);
        header.sh_info.set(LE, subject);
    }

    let mut entries = vec![0; size_of::<Sym64<LE>>()];
    for symbol in order.iter().map(|&index| &symbols[index]) {
        require!(
            symbol.section.is_none_or(|index| index < sections.len()),
            "its symbol '{}' is in no section",
            symbol.name
        );
        entries.extend(pod::bytes_of(&symbol_entry(symbol, file.name(&symbol.name))));
    }
    let symbol_table = file.headers.len();
    let header = file.add(".symtab", elf::SHT_SYMTAB, &entries);
    header.sh_info.set(LE, first_exported);
    header.sh_entsize.set(LE, size_of::<Sym64<LE>>() as u64);

    for (Section { name, relocations, .. }, target) in sections.iter().zip(1..) {
        for (prefix, kind, entry_bytes) in [(".rel", elf::SHT_REL, 16), (".rela", elf::SHT_RELA, 24)] {
            let mut entries = vec![];
            for relocation in relocations.iter().filter(|each| each.addend.is_some() == (kind == elf::SHT_RELA)) {
                let info = u64::from(number_of(relocation.symbol)?) << 32 | u64::from(relocation.kind.number());
                let fields = [relocation.offset, info].into_iter().chain(relocation.addend.map(i64::cast_unsigned));
                entries.extend(fields.flat_map(u64::to_le_bytes));
            }
            if !entries.is_empty() {
                let header = file.add(&[prefix, name].concat(), kind, &entries);
                header.sh_link.set(LE, symbol_table as u32);
                header.sh_info.set(LE, target);
                header.sh_entsize.set(LE, entry_bytes);
            }
        }
    }

    file.add(INFO_SECTION, SHT_ZE_INFO, info.to_string().as_bytes());
    if !notes.is_empty() {
        file.add(NOTES_SECTION, elf::SHT_NOTE, &Vec::from_iter(notes.iter().flat_map(note_entry)));
    }
    file.finish(symbol_table, *abi_version)
}

fn symbol_entry(symbol: &ElfSymbol, name: u32) -> Sym64<LE> {
    Sym64 {
        st_name: U32::new(LE, name),
        st_info: SymbolInfo::new(SymbolBind(symbol.binding.number()), elf::SymbolType(symbol.kind.number())),
        st_other: elf::SymbolOther(0),
        st_shndx: U16::new(LE, SymbolSection(symbol.section.map_or(0, |index| index + 1) as u16)),
        st_value: U64::new(LE, symbol.offset),
        st_size: U64::new(LE, symbol.bytes),
    }
}

fn note_entry(CompatibilityNote { kind, bytes }: &CompatibilityNote) -> Vec<u8> {
    let header = [NOTE_OWNER.len() as u32 + 1, bytes.len() as u32, kind.number()].map(u32::to_le_bytes);
    let mut entry = [header.as_flattened(), NOTE_OWNER, b"\0", bytes].concat();
    entry.resize(entry.len().next_multiple_of(4), 0);
    entry
}

/// A file in the making. One table holds the names of its sections and of its symbols, as the driver expects.
struct ElfFile {
    bytes: Vec<u8>,
    headers: Vec<SectionHeader64<LE>>,
    names: Vec<u8>,
}

impl ElfFile {
    fn new() -> Self {
        Self { bytes: vec![0; size_of::<FileHeader64<LE>>()], headers: vec![zeroed()], names: vec![0] }
    }

    fn name(&mut self, name: &str) -> u32 {
        let offset = self.names.len() as u32;
        self.names.extend(name.bytes().chain([0]));
        offset
    }

    /// Gives the offset at which they start.
    fn append(&mut self, bytes: &[u8]) -> u64 {
        let offset = self.bytes.len().next_multiple_of(FILE_ALIGN);
        self.bytes.resize(offset, 0);
        self.bytes.extend(bytes);
        offset as u64
    }

    fn add(&mut self, name: &str, kind: SectionType, bytes: &[u8]) -> &mut SectionHeader64<LE> {
        let name = self.name(name);
        self.add_named(name, kind, bytes)
    }

    fn add_named(&mut self, name: u32, kind: SectionType, bytes: &[u8]) -> &mut SectionHeader64<LE> {
        let (sh_offset, sh_size) = (U64::new(LE, self.append(bytes)), U64::new(LE, bytes.len() as u64));
        let (sh_name, sh_type) = (U32::new(LE, name), U32::new(LE, kind));
        self.headers.push_mut(SectionHeader64 { sh_name, sh_type, sh_offset, sh_size, ..zeroed() })
    }

    fn finish(mut self, symbol_table: usize, abi_version: u8) -> Checked<Vec<u8>> {
        let (name, names, most) = (self.name(".strtab"), self.headers.len(), elf::SHN_LORESERVE);
        if names + 1 >= most.into() {
            return Err(Refusal::limit(format_args!(
                "it needs {} sections, and must have fewer than {most}",
                names + 1
            )));
        }
        let table = std::mem::take(&mut self.names);
        self.add_named(name, elf::SHT_STRTAB, &table);
        self.headers[symbol_table].sh_link.set(LE, names as u32);

        let (headers, mut header) = (std::mem::take(&mut self.headers), zeroed::<FileHeader64<LE>>());
        let ident = &mut header.e_ident;
        (ident.magic, ident.class, ident.data) = (elf::ELFMAG, elf::ELFCLASS64, elf::ELFDATA2LSB);
        (ident.version, ident.abi_version) = (elf::EV_CURRENT, abi_version);
        header.e_type.set(LE, elf::ET_REL);
        header.e_machine.set(LE, EM_INTELGT);
        header.e_version.set(LE, elf::EV_CURRENT.0.into());
        header.e_ehsize.set(LE, size_of::<FileHeader64<LE>>() as u16);
        header.e_shoff.set(LE, self.append(pod::bytes_of_slice(&headers)));
        header.e_shentsize.set(LE, size_of::<SectionHeader64<LE>>() as u16);
        header.e_shnum.set(LE, headers.len() as u16);
        header.e_shstrndx.set(LE, SymbolSection(names as u16));
        self.bytes[..size_of_val(&header)].copy_from_slice(pod::bytes_of(&header));
        Ok(self.bytes)
    }
}

fn zeroed<Header: pod::Pod>() -> Header {
    *pod::from_bytes(&[0; 64]).expect("a header has 64 bytes, and any alignment").0
}
