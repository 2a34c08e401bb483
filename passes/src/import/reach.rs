//! What a function can reach through symbols. Only that, and nothing else in the module, may shape its code.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use genx_diagnostics::limits;
use genx_dialects::{
    FloatMode,
    ir::{Op, Result, TypeKind, Value},
};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{
    calls::float_mode,
    divergence, printf,
    program::{Program, is_function, name_of},
    rules,
    types::{CONSTANT_SPACE, GENERIC_SPACE, GLOBAL_SPACE, lane_type},
};

/// Bounds the memory of [`Known::reaches`], since many functions may each reach many others.
const MAX_KEPT: usize = 1 << 22;

/// The attribute by which `op` takes the address of a function or a global, if it does.
pub fn address_attribute(op: Op) -> Option<&'static str> {
    match op.name() {
        "llvm.mlir.addressof" => Some("global_name"),
        "memref.get_global" => Some("name"),
        "func.constant" => Some("value"),
        "genx.function_address" => Some("function"),
        _ => None,
    }
}

/// What the kernel that runs a function means for the function's code. Kernels share a callee if they agree on this.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Setting<'c> {
    /// Whether LLVM's constant address space holds a global, which may have to live in private memory.
    pub has_constant_tables: bool,
    /// Whether some function has another floating-point mode than the default.
    pub changes_mode: bool,
    /// The constants that a pointer for `%s` may point into.
    pub constants: Vec<Op<'c>>,
    /// The functions that may run through an address.
    pub addressed: Vec<Op<'c>>,
    /// The kernel itself. The code for a surface depends on the indices that callers pass.
    kernel: Option<Op<'c>>,
}

/// What one function or global does itself.
#[derive(Default)]
struct Facts<'c> {
    symbols: IndexSet<Op<'c>>,
    addressed: IndexSet<Op<'c>>,
    diverges: bool,
    calls_by_address: bool,
    /// Whether it may get a pointer that another kernel has stored.
    receives_pointers: bool,
    prints_pointers: bool,
    uses_constant_space: bool,
    uses_surfaces: bool,
}

#[derive(Default)]
pub struct Known<'c> {
    facts: RefCell<FxHashMap<Op<'c>, Rc<Facts<'c>>>>,
    reaches: RefCell<FxHashMap<Op<'c>, Rc<Reach<'c>>>>,
    /// The symbols in all of `reaches`.
    kept: Cell<usize>,
    of_all_kernels: RefCell<Option<Rc<Setting<'c>>>>,
}

/// Some functions, and the functions and globals that they name, directly or not.
pub struct Reach<'c> {
    symbols: IndexSet<Op<'c>>,
    facts: Vec<Rc<Facts<'c>>>,
}

impl<'c> Reach<'c> {
    fn of(program: &Program<'c>, roots: impl IntoIterator<Item = Op<'c>>) -> Self {
        let (mut symbols, mut facts) = (IndexSet::from_iter(roots), Vec::<Rc<Facts>>::new());
        while let Some(&symbol) = symbols.get_index(facts.len()) {
            let mut known = program.known.facts.borrow_mut();
            let own = known.entry(symbol).or_insert_with(|| Rc::new(Facts::of(program, symbol)));
            symbols.extend(&facts.push_mut(Rc::clone(own)).symbols);
        }
        Self { symbols, facts }
    }

    /// Each function that is not inlined has a reach of its own, so a chain of them takes time in its square.
    pub fn check_distances(&self) -> Result<'c> {
        let mut distances = vec![0_u32];
        for (index, facts) in self.facts.iter().enumerate() {
            // The symbols are in the order in which they were first named.
            for &named in &facts.symbols {
                if self.symbols.get_index(distances.len()) == Some(&named) {
                    let distance = distances[index] + u32::from(is_function(named));
                    distances.push(distance);
                    limits::CALL_DISTANCE.check(distance).map_err(|limit| named.error(limit))?;
                }
            }
        }
        Ok(())
    }

    /// Whether some function has a branch that lanes take one by one.
    pub fn diverges(&self) -> bool {
        self.any(|facts| facts.diverges)
    }

    fn any(&self, holds: fn(&Facts) -> bool) -> bool {
        self.facts.iter().any(|facts| holds(facts))
    }

    fn setting(&self, program: &Program<'c>) -> Setting<'c> {
        let symbols = || self.symbols.iter().copied();
        let addressed = Reach::of(program, self.facts.iter().flat_map(|facts| facts.addressed.iter().copied()));
        Setting {
            has_constant_tables: symbols().any(|op| op.attribute("addr_space") == Some(CONSTANT_SPACE)),
            changes_mode: symbols().any(|op| matches!(float_mode(op), Ok(Some(mode)) if mode != FloatMode::DEFAULT)),
            constants: symbols().filter(|op| op.attribute::<()>("constant").is_some()).collect(),
            addressed: addressed.symbols.into_iter().filter(|&op| is_function(op)).collect(),
            kernel: None,
        }
    }

    /// The part of `setting` that matters to these functions.
    pub fn narrow(&self, setting: &Setting<'c>) -> Setting<'c> {
        Setting {
            has_constant_tables: setting.has_constant_tables && self.any(|facts| facts.uses_constant_space),
            changes_mode: setting.changes_mode,
            constants: if self.any(|facts| facts.prints_pointers) { setting.constants.clone() } else { vec![] },
            addressed: self.symbols.iter().copied().filter(|op| setting.addressed.contains(op)).collect(),
            kernel: setting.kernel.filter(|_| self.any(|facts| facts.uses_surfaces)),
        }
    }
}

impl<'c> Program<'c> {
    pub fn reach(&self, function: Op<'c>) -> Rc<Reach<'c>> {
        let mut reaches = self.known.reaches.borrow_mut();
        if let Some(reach) = reaches.get(&function) {
            return Rc::clone(reach);
        }
        let reach = Rc::new(Reach::of(self, [function]));
        if self.known.kept.replace(self.known.kept.get() + reach.facts.len()) > MAX_KEPT {
            reaches.clear();
            self.known.kept.set(reach.facts.len());
        }
        reaches.insert(function, Rc::clone(&reach));
        reach
    }

    /// For a function whose address is taken, which is good in every kernel, whatever mode that has.
    pub fn setting_of_all_kernels(&self) -> Rc<Setting<'c>> {
        let all = || Reach::of(self, self.kernels.iter().copied()).setting(self);
        let find = || Rc::new(Setting { changes_mode: true, ..all() });
        Rc::clone(self.known.of_all_kernels.borrow_mut().get_or_insert_with(find))
    }

    pub fn setting_of(&self, kernel: Op<'c>) -> Setting<'c> {
        let reach = self.reach(kernel);
        if reach.any(|facts| facts.calls_by_address) {
            return Setting::clone(&self.setting_of_all_kernels());
        }
        let mut setting = Setting { kernel: Some(kernel), ..reach.setting(self) };
        if reach.any(|facts| facts.prints_pointers) && reach.any(|facts| facts.receives_pointers) {
            setting.constants = self.setting_of_all_kernels().constants.clone();
        }
        setting
    }
}

impl<'c> Facts<'c> {
    fn of(program: &Program<'c>, symbol: Op<'c>) -> Self {
        let mut facts = Self::default();
        facts.gather(program, symbol);
        facts
    }

    fn gather(&mut self, program: &Program<'c>, parent: Op<'c>) {
        for op in parent.children() {
            if let Some(symbol) = address_attribute(op).and_then(|attribute| program.symbol(op, attribute)) {
                self.symbols.insert(symbol);
                self.addressed.extend(is_function(symbol).then_some(symbol));
            } else if op.name().ends_with(".call") || op.name() == "func.call_indirect" {
                let callee = program.symbol(op, "callee");
                self.symbols.extend(callee);
                self.calls_by_address |= callee.is_none();
                self.prints_pointers |= callee.is_some_and(printf::is_printf)
                    && op.operands().into_iter().skip(1).any(|value| space_of(value).is_some());
                self.prints_pointers |= callee.is_some_and(|callee| name_of(callee) == "puts");
            }
            self.diverges |= divergence::starts_at(op);
            self.receives_pointers |= op.name() == "llvm.inttoptr" || loads_pointer(op);
            self.uses_constant_space |= program.has_constant_tables
                && op.operands().into_iter().any(|value| space_of(value) == Some(CONSTANT_SPACE));
            self.uses_surfaces |= is_surface_message(op);
            self.gather(program, op);
        }
    }
}

fn loads_pointer(op: Op) -> bool {
    op.name() == "llvm.load"
        && op.result().ty().shape().is_none()
        && matches!(space_of(op.operand(0)), Some(GLOBAL_SPACE | GENERIC_SPACE))
}

fn is_surface_message(op: Op) -> bool {
    const MARKS: [&str; 5] = [".oword.", ".scaled", ".dword.atomic", ".untyped.atomic", ".bti"];
    match op.name() {
        "llvm.call_intrinsic" => {
            let name = rules::name_of(op);
            MARKS.iter().any(|mark| name.contains(mark))
        }
        name => name.starts_with("lsc.surface_"),
    }
}

fn space_of(value: Value) -> Option<u32> {
    if let TypeKind::Pointer(space) = lane_type(value.ty()).kind() { Some(space) } else { None }
}
