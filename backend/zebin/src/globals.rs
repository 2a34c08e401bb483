//! The globals in the data sections.

use genx_abi::{Global, GlobalKind, GlobalPointer};
use genx_diagnostics::{Checked, limits};

use crate::{ElfSymbol, Section, ZeModule};

const SECTIONS: [(&str, GlobalKind); 5] = [
    (".data.global", GlobalKind::Variable),
    (".bss.global", GlobalKind::Variable),
    (".data.const", GlobalKind::Constant),
    (".bss.const", GlobalKind::Constant),
    (".data.const.string", GlobalKind::String),
];

impl ZeModule {
    /// Each has the alignment that its place in its section gives it.
    pub fn globals(&self) -> Checked<Vec<Global>> {
        let globals = self.symbols.iter().filter(|symbol| symbol.bytes > 0).filter_map(|symbol| {
            let section = &self.sections[symbol.section?];
            let &(_, kind) = SECTIONS.iter().find(|(name, _)| section.name == *name)?;
            Some(self.global(symbol, section, kind))
        });
        globals.collect()
    }

    fn global(&self, symbol: &ElfSymbol, section: &Section, kind: GlobalKind) -> Checked<Global> {
        let &ElfSymbol { ref name, offset: start, bytes, .. } = symbol;
        limits::GLOBAL_BYTES.check(bytes)?;
        let pointers = section.relocations.iter().filter_map(|relocation| {
            let offset = relocation.offset.checked_sub(start).filter(|&offset| offset < bytes)?;
            Some(GlobalPointer { offset: offset as u32, target: self.symbols[relocation.symbol].name.clone() })
        });
        let mut pointers = Vec::from_iter(pointers);
        pointers.sort_by_key(|pointer| pointer.offset);
        let data = section.bytes.iter().skip(start as usize).take(bytes as usize).copied().collect();
        let align = 1 << (start | u64::from(Global::MAX_ALIGN)).trailing_zeros();
        Ok(Global { name: name.clone(), kind, bytes: bytes as u32, align, data, pointers })
    }
}
