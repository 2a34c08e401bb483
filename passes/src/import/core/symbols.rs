//! The symbols that the translated module will have: its `genx.global` ops, and the names of its functions.

use genx_diagnostics::require;
use genx_dialects::GlobalKind;
use indexmap::IndexMap;

use super::{SourceModule, is_function, name_of, reach::Setting};
use crate::{
    normalize::{INSTANCE_SEPARATOR, identifier},
    prelude::*,
};

/// A table that starts on a register moves in blocks.
const USEFUL_ALIGN: u64 = 64;

/// Leaves room for a number.
const LONGEST_STEM: usize = genx_visa::LONGEST_SYMBOL - 16;

#[derive(Default)]
pub struct Symbols<'c> {
    globals: Vec<genx::Global>,
    /// What each global of the source is called now.
    names: FxHashMap<Op<'c>, String>,
    taken: FxHashSet<String>,
    initial_bytes: u64,
    /// The functions that are called or addressed and not specialized, with their names.
    requested: IndexMap<(Op<'c>, Setting<'c>), String>,
    /// The function that gives the address of each global that the binary cannot hold.
    pub(super) implicit: FxHashMap<Op<'c>, String>,
    /// The globals whose functions are being built, each for the initializer of the one before it.
    unfinished: Vec<Op<'c>>,
}

impl<'c> Symbols<'c> {
    /// Starts with the kernels, and the globals that are ours already.
    pub fn of(source: &SourceModule<'c>) -> Result<'c, Self> {
        let mut taken = FxHashSet::default();
        if let Some(&kernel) = source.kernels.iter().find(|&&kernel| !taken.insert(source.kernel_name(kernel))) {
            return Err(kernel.error(format_args!("two kernels are named `{}`", source.kernel_name(kernel))));
        }
        let globals: Vec<genx::Global> = source.members.iter().filter_map(|op| op.get()).collect();
        taken.extend(source.members.iter().filter(|&&op| is_function(op)).map(|&op| name_of(op)));
        taken.extend(globals.iter().map(|global| global.name.clone()));
        Ok(Self { globals, taken, ..Self::default() })
    }

    /// Puts the globals at the start of `module`.
    pub fn build_globals(&mut self, module: Op<'c>, b: &Builder<'c>) {
        b.at_start(module.blocks()[0]).locate(module.location());
        self.globals.drain(..).for_each(|global| _ = b.op(global));
    }

    /// A name for one more translation of `source`.
    pub(super) fn function_name(&mut self, source: Op<'c>) -> String {
        let numbered = (self.taken.len()..).map(|number| format!("{}{INSTANCE_SEPARATOR}{number}", name_of(source)));
        self.first_free(numbered)
    }

    pub(super) fn request(&mut self, function: Op<'c>, setting: Setting<'c>) -> String {
        let key = (function, setting);
        if !self.requested.contains_key(&key) {
            let name = self.function_name(function);
            self.requested.insert(key.clone(), name);
        }
        self.requested[&key].clone()
    }

    /// The function that was requested after `index` others.
    pub(super) fn requested(&self, index: usize) -> Option<(Op<'c>, Setting<'c>, String)> {
        self.requested.get_index(index).map(|((function, setting), name)| (*function, setting.clone(), name.clone()))
    }

    pub fn is_implicit(&self, source: Op<'c>) -> bool {
        self.implicit.contains_key(&source)
    }

    /// A name for the function that gives the address of `source`.
    pub(super) fn begin_implicit(&mut self, source: Op<'c>) -> Checked<String> {
        require!(!self.unfinished.contains(&source), "the initializer of `{}` depends on itself", name_of(source));
        self.unfinished.push(source);
        limits::CALL_NESTING.check(self.unfinished.len())?;
        Ok(self.function_name(source))
    }

    pub(super) fn end_implicit(&mut self, name: String) {
        self.implicit.extend(self.unfinished.pop().map(|source| (source, name)));
    }

    /// A global's name in the binary: the source's own, if that is an identifier and free.
    fn name(&mut self, source: Op<'c>) -> String {
        if !self.is_defined(source) {
            let name = self.new_name(&name_of(source));
            self.names.insert(source, name);
        }
        self.names[&source].clone()
    }

    fn new_name(&mut self, wanted: &str) -> String {
        let mut stem = identifier(wanted);
        stem.truncate(LONGEST_STEM);
        let numbered = (self.taken.len()..).map(|number| format!("{stem}_{number}"));
        self.first_free([stem.clone()].into_iter().chain(numbered))
    }

    fn first_free(&mut self, mut names: impl Iterator<Item = String>) -> String {
        names.find(|name| self.taken.insert(name.clone())).expect("the numbers do not end")
    }

    pub fn is_defined(&self, source: Op<'c>) -> bool {
        self.names.contains_key(&source)
    }

    /// Counts `bytes` of initial values, before they are made.
    pub fn reserve(&mut self, bytes: u64) -> Checked {
        self.initial_bytes = self.initial_bytes.saturating_add(bytes);
        Ok(limits::INITIAL_BYTES.check(self.initial_bytes)?)
    }

    /// Adds the global that `source` declares, which is `bytes` long and starts with `data`.
    pub fn define(
        &mut self,
        source: Op<'c>,
        bytes: u64,
        align: u64,
        mut data: Vec<u8>,
        pointers: impl IntoIterator<Item = (u64, Op<'c>)>,
    ) -> Checked {
        let (most_bytes, most_align) = (genx_visa::Global::MAX_BYTES, genx_visa::Global::MAX_ALIGN);
        if bytes > most_bytes.into() || align > most_align.into() {
            return Err(Refusal::limit(format_args!(
                "has more than {most_bytes} bytes, or an alignment of more than {most_align}"
            )));
        }
        let is_constant = source.attribute::<()>("constant").is_some();
        data.truncate(data.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        let (places, targets) = pointers.into_iter().map(|(place, target)| (place as i32, self.name(target))).unzip();
        let name = self.name(source);
        self.globals.push(genx::Global {
            name,
            kind: if is_constant { GlobalKind::Constant } else { GlobalKind::Variable },
            bytes: bytes.max(1) as u32,
            align: align.max(1 << bytes.clamp(8, USEFUL_ALIGN).ilog2()) as u32,
            data,
            places,
            targets,
        });
        Ok(())
    }

    /// The address of a global that has been defined.
    pub fn address(&self, source: Op<'c>, b: &Builder<'c>) -> Value<'c> {
        let name = self.names[&source].clone();
        let align = self.globals.iter().rfind(|global| global.name == name).map_or(1, |global| global.align);
        b.value(genx::AddressOf { name, align }, Element::I64.scalar())
    }

    /// The bytes of a constant, but for the zeros at its end.
    pub fn constant_data(&self, name: &str) -> Option<Vec<u8>> {
        let global = self.globals.iter().rfind(|global| global.name == name && global.kind != GlobalKind::Variable);
        global.map(|global| global.data.clone())
    }

    /// The name of a string for the host, and its number among those of its kind. It gains a NUL.
    pub fn string(&mut self, kind: GlobalKind, text: &[u8]) -> (String, usize) {
        let alike = || self.globals.iter().filter(|global| global.kind == kind);
        if let Some((number, known)) = alike().enumerate().find(|(_, global)| global.data == text) {
            return (known.name.clone(), number);
        }
        let number = alike().count();
        let (name, bytes) = (self.new_name(&format!("{kind}_{number}")), text.len() as u32 + 1);
        let (data, places, targets) = (text.into(), vec![], vec![]);
        self.globals.push(genx::Global { name: name.clone(), kind, bytes, align: 1, data, places, targets });
        (name, number)
    }
}
