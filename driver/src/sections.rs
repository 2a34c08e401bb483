//! The globals in a device binary's data sections.

use std::error::Error;

use genx_visa::{Global, GlobalKind, GlobalPointer};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};

const SECTIONS: [(&str, GlobalKind); 5] = [
    (".data.global", GlobalKind::Variable),
    (".bss.global", GlobalKind::Variable),
    (".data.const", GlobalKind::Constant),
    (".bss.const", GlobalKind::Constant),
    (".data.const.string", GlobalKind::String),
];

/// Each has the alignment that its place in its section gives it.
pub(crate) fn globals(binary: &[u8]) -> Result<Vec<Global>, Box<dyn Error>> {
    let file = object::File::parse(binary)?;
    let mut globals = vec![];
    for symbol in file.symbols().filter(|symbol| symbol.size() > 0) {
        let Some(section) = symbol.section_index().map(|index| file.section_by_index(index)).transpose()? else {
            continue;
        };
        let Some(&(_, kind)) = SECTIONS.iter().find(|(name, _)| section.name() == Ok(*name)) else { continue };
        let (start, bytes) = (symbol.address(), u32::try_from(symbol.size())?);
        let data = section.data()?.iter().skip(start as usize).take(bytes as usize).copied().collect();
        let mut pointers = vec![];
        for (place, relocation) in section.relocations() {
            let offset = place.checked_sub(start).filter(|&offset| offset < bytes.into());
            if let (Some(offset), RelocationTarget::Symbol(target)) = (offset, relocation.target()) {
                let target = file.symbol_by_index(target)?.name()?.to_owned();
                pointers.push(GlobalPointer { offset: offset as u32, target });
            }
        }
        pointers.sort_by_key(|pointer| pointer.offset);
        let align = 1 << (start | u64::from(Global::MAX_ALIGN)).trailing_zeros();
        globals.push(Global { name: symbol.name()?.to_owned(), kind, bytes, align, data, pointers });
    }
    Ok(globals)
}

/// The first of `wanted` that the binary does not hold as the code expects.
pub(crate) fn missing<'a>(wanted: &'a [Global], built: &[Global]) -> Option<&'a Global> {
    let is_built = |global: &Global| {
        built.iter().any(|other| {
            (&other.name, other.kind, &other.pointers) == (&global.name, global.kind, &global.pointers)
                && other.align >= global.align
                && other.image().starts_with(&global.image())
        })
    };
    wanted.iter().find(|global| !is_built(global))
}
