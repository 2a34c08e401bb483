//! The `genx.global` ops that the module will have.

use std::cell::{Cell, RefCell};

use genx_dialects::{
    Element, GlobalKind, genx,
    ir::{Builder, Op, Value},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    program::{identifier, is_function, name_of},
    types::Checked,
};

/// A table that starts on a register moves in blocks.
const USEFUL_ALIGN: u64 = 64;

/// Leaves room for a number.
const LONGEST_STEM: usize = genx_visa::LONGEST_SYMBOL - 16;

#[derive(Default)]
pub struct Globals<'c> {
    list: RefCell<Vec<genx::Global>>,
    /// What each global of the source is called now.
    names: RefCell<FxHashMap<Op<'c>, String>>,
    taken: RefCell<FxHashSet<String>>,
    initial_bytes: Cell<u64>,
}

impl<'c> Globals<'c> {
    /// Starts with those that the source has already.
    pub fn among(members: &[Op<'c>]) -> Self {
        let list: Vec<genx::Global> = members.iter().filter_map(|op| op.get()).collect();
        let functions = members.iter().filter(|&&op| is_function(op)).map(|&op| name_of(op));
        let taken = functions.chain(list.iter().map(|global| global.name.clone())).collect();
        Self { list: RefCell::new(list), taken: RefCell::new(taken), ..Self::default() }
    }

    /// Puts them at the start of `module`.
    pub fn build(&self, module: Op<'c>, b: &Builder<'c>) {
        b.at_start(module.blocks()[0]).locate(module.location());
        self.list.take().into_iter().for_each(|global| _ = b.op(global));
    }

    /// The name in the binary: the source's own, if that is an identifier and free.
    pub fn name(&self, source: Op<'c>) -> String {
        self.names.borrow_mut().entry(source).or_insert_with(|| self.new_name(&name_of(source))).clone()
    }

    /// Keeps `name` for a function, if no global and no function of the source has it.
    pub fn claim(&self, name: &str) -> bool {
        self.taken.borrow_mut().insert(name.to_owned())
    }

    fn new_name(&self, wanted: &str) -> String {
        let mut stem = identifier(wanted);
        stem.truncate(LONGEST_STEM);
        let mut taken = self.taken.borrow_mut();
        let mut names = [stem.clone()].into_iter().chain((taken.len()..).map(|number| format!("{stem}_{number}")));
        names.find(|name| taken.insert(name.clone())).expect("the numbers do not end")
    }

    pub fn is_defined(&self, source: Op<'c>) -> bool {
        self.names.borrow().contains_key(&source)
    }

    /// Counts `bytes` of initial values, before they are made.
    pub fn reserve(&self, bytes: u64) -> Checked<()> {
        self.initial_bytes.update(|sum| sum.saturating_add(bytes));
        Ok(genx_diagnostics::limits::INITIAL_BYTES.check(self.initial_bytes.get())?)
    }

    /// Adds the global that `source` declares, which is `bytes` long and starts with `data`.
    pub fn define(
        &self,
        source: Op<'c>,
        bytes: u64,
        align: u64,
        mut data: Vec<u8>,
        pointers: impl IntoIterator<Item = (u64, Op<'c>)>,
    ) -> Checked<()> {
        let (most_bytes, most_align) = (genx_visa::Global::MAX_BYTES, genx_visa::Global::MAX_ALIGN);
        if bytes > most_bytes.into() || align > most_align.into() {
            return Err(format!("has more than {most_bytes} bytes, or an alignment of more than {most_align}"));
        }
        let is_constant = source.attribute::<()>("constant").is_some();
        data.truncate(data.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        let (places, targets) = pointers.into_iter().map(|(place, target)| (place as i32, self.name(target))).unzip();
        self.list.borrow_mut().push(genx::Global {
            name: self.name(source),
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
        let (name, list) = (self.name(source), self.list.borrow());
        let align = list.iter().rfind(|global| global.name == name).map_or(1, |global| global.align);
        b.value(genx::AddressOf { name, align }, Element::I64.scalar())
    }

    /// The bytes of a constant, but for the zeros at its end.
    pub fn constant_data(&self, name: &str) -> Option<Vec<u8>> {
        let list = self.list.borrow();
        let global = list.iter().rfind(|global| global.name == name && global.kind != GlobalKind::Variable);
        global.map(|global| global.data.clone())
    }

    /// The name of a string for the host, and its number among those of its kind. It gains a NUL.
    pub fn string(&self, kind: GlobalKind, text: &[u8]) -> (String, usize) {
        let mut list = self.list.borrow_mut();
        let alike = || list.iter().filter(|global| global.kind == kind);
        if let Some((number, known)) = alike().enumerate().find(|(_, global)| global.data == text) {
            return (known.name.clone(), number);
        }
        let number = alike().count();
        let (name, bytes) = (self.new_name(&format!("{kind}_{number}")), text.len() as u32 + 1);
        let (data, places, targets) = (text.into(), vec![], vec![]);
        list.push(genx::Global { name: name.clone(), kind, bytes, align: 1, data, places, targets });
        (name, number)
    }
}
