//! From bytes, which may be anything, to a module.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
};

use genx_diagnostics::{Checked, Refusal, require};
use object::{
    LittleEndian as LE, SectionIndex,
    elf::{self, FileHeader64, Rel64, Rela64, SectionHeader64},
    read::elf::{FileHeader, NoteIterator, SectionHeader, SectionTable, Sym},
};

use super::{EM_INTELGT, INFO_SECTION, NOTE_OWNER, NOTES_SECTION, SHT_ZE_INFO};
use crate::{
    CompatibilityNote, ElfSymbol, NoteKind, Relocation, RelocationKind, Section, SectionKind, SymbolBinding,
    SymbolKind, ZeInfo, ZeModule,
};

/// Names and sections may share their bytes, so a small file could unfold into a huge module.
const MAX_GROWTH: usize = 16;

type Header = FileHeader64<LE>;

pub(crate) fn read(file: &[u8]) -> Checked<ZeModule> {
    let header = header(file)?;
    let table = header.sections(LE, file).map_err(damaged)?;
    let reader = Reader { file, table, room: Cell::new(file.len().saturating_mul(MAX_GROWTH)) };
    let (mut module, mut infos) = (ZeModule { abi_version: header.e_ident.abi_version, ..<_>::default() }, vec![]);
    // Where each section of the file is in the module, if it is.
    let mut places = HashMap::new();
    for (index, header) in table.enumerate() {
        let name = reader.name(table.section_name(LE, header))?;
        match header.sh_type(LE) {
            elf::SHT_NULL | elf::SHT_STRTAB | elf::SHT_SYMTAB | elf::SHT_REL | elf::SHT_RELA => {}
            SHT_ZE_INFO => infos.push(header.data(LE, file).map_err(damaged)?),
            elf::SHT_NOTE if name == NOTES_SECTION => module.notes.extend(reader.notes(header)?),
            _ => {
                places.insert(index, module.sections.len());
                module.sections.push(reader.section(name, header)?);
            }
        }
    }
    let [info] = infos[..] else {
        return Err(format!("it has {} sections {INFO_SECTION}, not one", infos.len()).into());
    };
    module.info = ZeInfo::parse(info)?;
    module.symbols = reader.symbols(&places)?;
    for header in table.iter().filter(|header| matches!(header.sh_type(LE), elf::SHT_REL | elf::SHT_RELA)) {
        let target = places.get(&header.info_link(LE)).ok_or("it has relocations for no section")?;
        module.sections[*target].relocations.extend(reader.relocations(header)?);
    }
    check(&module).map(|()| module)
}

fn header(file: &[u8]) -> Checked<&Header> {
    require!(file.starts_with(&elf::ELFMAG), "it is not an ELF file");
    if file.get(elf::ELFMAG.len()) == Some(&elf::ELFCLASS32.0) {
        return Err(Refusal::unsupported("it is an ELF file of 32 bits, not 64"));
    }
    let header = Header::parse(file).map_err(damaged)?;
    let is_ours = header.is_little_endian() && header.e_machine(LE) == EM_INTELGT;
    require!(is_ours, "it is an ELF file for machine {}, not a zebin for an Intel GPU", header.e_machine(LE).0);
    Ok(header)
}

/// All that one part names must be there.
fn check(module: &ZeModule) -> Checked {
    let with_code: HashSet<_> = module.sections.iter().filter_map(Section::kernel).collect();
    for kernel in &module.info.kernels {
        require!(with_code.contains(&*kernel.name), "it has no code for kernel '{}'", kernel.name);
    }
    for Section { name, bytes, relocations, subject, .. } in &module.sections {
        let mut symbols = relocations.iter().map(|relocation| relocation.symbol).chain(*subject);
        require!(symbols.all(|symbol| symbol < module.symbols.len()), "its section {name} names no symbol");
        let is_inside = |relocation: &Relocation| relocation.offset < bytes.len() as u64;
        require!(relocations.iter().all(is_inside), "it has a relocation past the end of section {name}");
    }
    Ok(())
}

fn damaged(error: object::Error) -> Refusal {
    Refusal::bad_input(format_args!("it is damaged: {error}"))
}

/// The index in the module of the symbol with that number in the file, where 0 is none.
fn symbol_index(number: u32) -> usize {
    (number as usize).wrapping_sub(1)
}

struct Reader<'a> {
    file: &'a [u8],
    table: SectionTable<'a, Header>,
    /// How many more bytes may be copied out of the file.
    room: Cell<usize>,
}

impl<'a> Reader<'a> {
    fn take(&self, bytes: object::Result<&'a [u8]>) -> Checked<&'a [u8]> {
        let bytes = bytes.map_err(damaged)?;
        self.room.set(self.room.get().checked_sub(bytes.len()).ok_or("it is damaged: its parts overlap")?);
        Ok(bytes)
    }

    fn name(&self, bytes: object::Result<&'a [u8]>) -> Checked<String> {
        Ok(str::from_utf8(self.take(bytes)?).map_err(|_| "it has a name that is not UTF-8")?.to_owned())
    }

    fn section(&self, name: String, header: &SectionHeader64<LE>) -> Checked<Section> {
        let kind = SectionKind::from_number(header.sh_type(LE).0);
        Ok(Section {
            flags: header.sh_flags(LE).0,
            align: header.sh_addralign(LE),
            zeros: if kind == SectionKind::Zeros { header.sh_size(LE) } else { 0 },
            subject: (kind == SectionKind::GtpinInfo && header.sh_info(LE) > 0)
                .then(|| symbol_index(header.sh_info(LE))),
            ..Section::new(name, kind, self.take(header.data(LE, self.file))?.to_vec())
        })
    }

    fn notes(&self, header: &SectionHeader64<LE>) -> Checked<Vec<CompatibilityNote>> {
        let notes = NoteIterator::<Header>::new(LE, 4, self.take(header.data(LE, self.file))?).map_err(damaged)?;
        let notes = notes.map(|note| {
            let note = note.map_err(damaged)?;
            require!(
                note.name().eq_ignore_ascii_case(NOTE_OWNER),
                "its {NOTES_SECTION} has a note that is not Intel's"
            );
            Ok(CompatibilityNote { kind: NoteKind::from_number(note.n_type(LE).0), bytes: note.desc().to_vec() })
        });
        notes.collect()
    }

    fn symbols(&self, places: &HashMap<SectionIndex, usize>) -> Checked<Vec<ElfSymbol>> {
        let table = self.table.symbols(LE, self.file, elf::SHT_SYMTAB).map_err(damaged)?;
        let symbols = table.enumerate().skip(1).map(|(index, symbol)| {
            let name = self.name(table.symbol_name(LE, symbol))?;
            let section =
                table.symbol_section(LE, symbol, index).map_err(damaged)?.and_then(|index| places.get(&index));
            require!(section.is_some() || symbol.is_undefined(LE), "its symbol '{name}' is in no section");
            Ok(ElfSymbol {
                name,
                kind: SymbolKind::from_number(symbol.st_type().0),
                binding: SymbolBinding::from_number(symbol.st_bind().0),
                section: section.copied(),
                offset: symbol.st_value(LE),
                bytes: symbol.st_size(LE),
            })
        });
        symbols.collect()
    }

    fn relocations(&self, header: &SectionHeader64<LE>) -> Checked<Vec<Relocation>> {
        let relocation = |offset, info: u64, addend| {
            let (kind, symbol) = (RelocationKind::from_number(info as u32), symbol_index((info >> 32) as u32));
            Relocation { offset, kind, symbol, addend }
        };
        self.take(header.data(LE, self.file))?;
        Ok(if header.sh_type(LE) == elf::SHT_REL {
            let entries: &[Rel64<LE>] = header.data_as_array(LE, self.file).map_err(damaged)?;
            entries.iter().map(|it| relocation(it.r_offset.get(LE), it.r_info.get(LE), None)).collect()
        } else {
            let entries: &[Rela64<LE>] = header.data_as_array(LE, self.file).map_err(damaged)?;
            entries
                .iter()
                .map(|it| relocation(it.r_offset.get(LE), it.r_info.get(LE), Some(it.r_addend.get(LE))))
                .collect()
        })
    }
}
