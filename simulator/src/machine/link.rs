//! What the driver's linker does: gives each section an address, and writes those into the code and the data.

use genx_abi::{Global, GlobalKind};
use genx_diagnostics::{Checked, Refusal, limits, require};
use genx_zebin::{KernelInfo, Relocation, RelocationKind, Section, SectionKind, ZeModule};

use super::binary::{Binary, FUNCTION_HOLDER};
use super::payload::{IMPLICIT_BYTES_SYMBOL, Layout};
use crate::core::Memory;
use crate::core::load::LoadedGlobals;

/// Each is loaded as one global: a section, and right behind it the one with its zeros. Symbols may reach across.
const SEGMENTS: [(&str, &str, GlobalKind); 3] = [
    (".data.global", ".bss.global", GlobalKind::Variable),
    (".data.const", ".bss.const", GlobalKind::Constant),
    (".data.const.string", "", GlobalKind::String),
];

const MAX_CODE_BYTES: usize = 32 << 20;
/// Sections of code start at multiples of this, and none at 0.
const CODE_ALIGNMENT: usize = 4096;

/// A section of code as it runs.
pub(super) struct Linked {
    pub section: usize,
    pub address: u32,
    pub bytes: Vec<u8>,
}

fn is_code(section: &Section) -> bool {
    section.kind == SectionKind::Program && (section.name == ".text" || section.kernel().is_some())
}

fn named<'a>(module: &'a ZeModule, name: &str) -> Option<&'a Section> {
    module.sections.iter().find(|section| section.name == name && !name.is_empty())
}

fn size(section: Option<&Section>) -> u64 {
    section.map_or(0, |section| section.zeros.max(section.bytes.len() as u64))
}

pub(super) fn load_data(module: &ZeModule, memory: &mut Memory) -> Checked<LoadedGlobals> {
    let code_bytes: usize =
        module.sections.iter().filter(|it| is_code(it)).map(|it| it.bytes.len() + CODE_ALIGNMENT).sum();
    if code_bytes > MAX_CODE_BYTES {
        return Err(Refusal::limit(format!("the simulator loads at most {} MB of code", MAX_CODE_BYTES >> 20)));
    }
    let global = |&(name, zeros, kind): &(&str, &str, GlobalKind)| {
        let (section, zeros) = (named(module, name), named(module, zeros));
        let (bytes, data) = (size(section).saturating_add(size(zeros)), section.map_or(vec![], |it| it.bytes.clone()));
        let global =
            Global { name: name.into(), kind, bytes: bytes as u32, align: Global::MAX_ALIGN, data, pointers: vec![] };
        section.or(zeros).map(|_| Ok(limits::GLOBAL_BYTES.check(bytes).map(|_| global)?))
    };
    let globals = LoadedGlobals::new(SEGMENTS.iter().filter_map(global).collect::<Checked<_>>()?, memory)?;
    for section in
        SEGMENTS.iter().filter_map(|segment| named(module, segment.0)).filter(|it| !it.relocations.is_empty())
    {
        let buffer = globals.buffer(&section.name).expect("it was just loaded");
        let mut bytes = memory.read(buffer);
        for relocation in &section.relocations {
            let held = bytes
                .get(relocation.offset as usize..)
                .and_then(<[u8]>::first_chunk)
                .map_or(0, |&it| i64::from_le_bytes(it));
            let address = address_of(module, relocation, &globals)?;
            patch(&mut bytes, relocation, address.wrapping_add_signed(relocation.addend.unwrap_or(held)))?;
        }
        memory.overwrite(buffer, &bytes);
    }
    Ok(globals)
}

/// The kernel's section first, then those of the functions that it may call.
pub(super) fn code(binary: &Binary, kernel: &KernelInfo, globals: &LoadedGlobals) -> Checked<Vec<Linked>> {
    let (module, layout) = (&binary.module, Layout::of(binary, kernel)?);
    let sections = || module.sections.iter().enumerate().filter(|(_, section)| is_code(section));
    let own = sections().find(|(_, section)| section.kernel() == Some(&kernel.name)).ok_or("it has no code")?;
    let shared = sections().filter(|(_, section)| section.kernel().is_none_or(|name| name == FUNCTION_HOLDER));
    let link = |(index, section): (usize, &Section)| {
        let mut bytes = section.bytes.clone();
        for relocation in &section.relocations {
            let value = match &*module.symbols[relocation.symbol].name {
                _ if relocation.kind == RelocationKind::PerThreadPayloadOffset => {
                    layout.loaded_cross_thread_bytes().into()
                }
                "__INTEL_PER_THREAD_OFF" => layout.loaded_cross_thread_bytes().into(),
                IMPLICIT_BYTES_SYMBOL => layout.implicit_bytes.into(),
                _ => address_of(module, relocation, globals)?,
            };
            patch(&mut bytes, relocation, value.wrapping_add_signed(relocation.addend.unwrap_or(0)))?;
        }
        Ok(Linked { section: index, address: code_address(module, index), bytes })
    };
    [own].into_iter().chain(shared).map(link).collect()
}

fn code_address(module: &ZeModule, section: usize) -> u32 {
    let before = module.sections[..section].iter().filter(|section| is_code(section));
    before.fold(CODE_ALIGNMENT, |address, section| (address + section.bytes.len() + 1).next_multiple_of(CODE_ALIGNMENT))
        as u32
}

fn address_of(module: &ZeModule, relocation: &Relocation, globals: &LoadedGlobals) -> Checked<u64> {
    let wanted = &module.symbols[relocation.symbol];
    let defined = [wanted].into_iter().chain(&module.symbols).find(|it| it.name == wanted.name && it.section.is_some());
    let address = defined.and_then(|symbol| {
        let (index, section) = symbol.section.map(|index| (index, &module.sections[index]))?;
        let start = match SEGMENTS.iter().find(|segment| segment.1 == section.name) {
            _ if is_code(section) => code_address(module, index).into(),
            Some(segment) => globals.buffer(segment.0)?.address() + size(named(module, segment.0)),
            None => globals.buffer(&section.name)?.address(),
        };
        Some(start.wrapping_add(symbol.offset))
    });
    address.ok_or_else(|| format!("it needs the symbol '{}', which it does not define", wanted.name).into())
}

fn patch(bytes: &mut [u8], relocation: &Relocation, value: u64) -> Checked {
    let value = value.to_le_bytes();
    let part = match relocation.kind {
        RelocationKind::Address => &value[..],
        RelocationKind::LowHalf | RelocationKind::PerThreadPayloadOffset => &value[..4],
        RelocationKind::HighHalf => &value[4..],
        RelocationKind::Address16 => &value[..2],
        kind => return Err(Refusal::unsupported(format!("the simulator has no relocations of the kind {kind:?}"))),
    };
    let place = bytes.get_mut(relocation.offset as usize..).unwrap_or_default();
    require!(place.len() >= part.len(), "a relocation at byte {} lies outside its section", relocation.offset);
    place[..part.len()].copy_from_slice(part);
    Ok(())
}
