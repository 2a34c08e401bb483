//! What a kernel can reach through symbols. Only that, and nothing else in the module, may shape its code.

use super::{SourceModule, is_function, is_in_registers, name_of, operation_name};
use crate::{
    import::types::{CONSTANT_SPACE, GENERIC_SPACE, GLOBAL_SPACE, lane_type},
    planning::graph::Graph,
    prelude::*,
};

/// What the kernel that runs a function means for the function's code. Kernels share a callee if they agree on this.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Setting<'c> {
    /// Whether LLVM's constant address space holds a global, which may have to live in private memory.
    pub has_constant_tables: bool,
    /// The constants that a pointer for `%s` may point into.
    pub constants: Vec<Op<'c>>,
}

impl<'c> Setting<'c> {
    fn among(symbols: &[Op<'c>]) -> Self {
        Self {
            has_constant_tables: symbols.iter().any(|&symbol| is_constant_table(symbol)),
            constants: symbols.iter().copied().filter(|op| op.attribute::<()>("constant").is_some()).collect(),
        }
    }
}

/// What one function or global does itself.
#[derive(Default)]
struct Facts<'c> {
    callees: Vec<Op<'c>>,
    calls_by_address: bool,
    /// Whether it may get a pointer that another kernel has stored.
    receives_pointers: bool,
    prints_pointers: bool,
    uses_constant_space: bool,
    /// Whether it traps, or uses a global in registers or the lane of scalar code: what no subroutine can do.
    needs_kernel: bool,
    diverges: bool,
}

pub struct Reach<'c> {
    /// The kernels, and the functions and globals that they name, directly or not.
    symbols: Graph<Op<'c>>,
    facts: FxHashMap<Op<'c>, Facts<'c>>,
    recursive: FxHashSet<Op<'c>>,
    /// These hold what does so itself or through others.
    needs_kernel: FxHashSet<Op<'c>>,
    diverges: FxHashSet<Op<'c>>,
    prints_pointers: FxHashSet<Op<'c>>,
    uses_constant_space: FxHashSet<Op<'c>>,
    /// For a function whose address is taken, which is good in every kernel.
    pub of_all_kernels: Setting<'c>,
    /// The kinds of op that the symbols hold.
    pub op_names: FxHashSet<&'c str>,
}

impl<'c> Reach<'c> {
    pub fn of(source: &SourceModule<'c>) -> Self {
        let (mut facts, mut op_names) = (FxHashMap::<_, Facts>::default(), FxHashSet::default());
        let has_constant_tables = source.members.iter().any(|&member| is_constant_table(member));
        let symbols = Graph::explore(source.kernels.iter().copied(), |symbol| {
            let (ops, facts) = (symbol.descendants(), facts.entry(symbol).or_default());
            op_names.extend(ops.iter().map(|op| op.name()));
            let is_in_constant_space = |value| space_of(value) == Some(CONSTANT_SPACE);
            facts.uses_constant_space =
                has_constant_tables && ops.iter().flat_map(|op| op.operands()).any(is_in_constant_space);
            ops.into_iter().filter_map(|op| facts.note(source, op)).collect()
        });
        let calls = Graph::explore(facts.keys().copied(), |symbol| facts[&symbol].callees.clone());
        Self {
            recursive: calls.on_cycles(),
            needs_kernel: calls.reaching(|symbol| facts[&symbol].needs_kernel),
            diverges: symbols.reaching(|symbol| facts[&symbol].diverges),
            prints_pointers: symbols.reaching(|symbol| facts[&symbol].prints_pointers),
            uses_constant_space: symbols.reaching(|symbol| facts[&symbol].uses_constant_space),
            of_all_kernels: Setting::among(&Vec::from_iter(symbols.reached_from(source.kernels.clone()).into_keys())),
            symbols,
            facts,
            op_names,
        }
    }

    pub fn recurses(&self, function: Op<'c>) -> bool {
        self.recursive.contains(&function)
    }

    /// Whether `callee` cannot do its work in `caller` unless it is inlined.
    pub fn needs_inlining(&self, caller: Op<'c>, callee: Op<'c>) -> bool {
        self.needs_kernel.contains(&callee) || self.diverges.contains(&caller)
    }

    pub fn setting_of(&self, kernel: Op<'c>) -> Result<'c, Setting<'c>> {
        let reached = self.symbols.reached_from([kernel]);
        // Later passes take time in the square of a chain of calls.
        let mut distances = FxHashMap::<_, u32>::default();
        for (&symbol, namer) in &reached {
            let distance = namer.map_or(0, |namer| distances[&namer] + u32::from(is_function(symbol)));
            limits::CALL_DISTANCE.check(distance).map_err(|limit| symbol.error(limit))?;
            distances.insert(symbol, distance);
        }
        let symbols = Vec::from_iter(reached.into_keys());
        let any = |holds: fn(&Facts) -> bool| symbols.iter().any(|symbol| holds(&self.facts[symbol]));
        if any(|facts| facts.calls_by_address) {
            return Ok(self.of_all_kernels.clone());
        }
        let mut setting = Setting::among(&symbols);
        if any(|facts| facts.prints_pointers) && any(|facts| facts.receives_pointers) {
            setting.constants.clone_from(&self.of_all_kernels.constants);
        }
        Ok(setting)
    }

    /// The part of `setting` that matters to `function`.
    pub fn narrow(&self, setting: &Setting<'c>, function: Op<'c>) -> Setting<'c> {
        Setting {
            has_constant_tables: setting.has_constant_tables && self.uses_constant_space.contains(&function),
            constants: if self.prints_pointers.contains(&function) { setting.constants.clone() } else { vec![] },
        }
    }
}

impl<'c> Facts<'c> {
    /// Takes in `op`, and gives the symbol that it names.
    fn note(&mut self, source: &SourceModule<'c>, op: Op<'c>) -> Option<Op<'c>> {
        self.receives_pointers |= op.name() == "llvm.inttoptr" || loads_pointer(op);
        self.needs_kernel |= matches!(op.name(), "llvm.intr.trap" | "llvm.intr.ubsantrap" | "cf.assert");
        self.diverges |= matches!(&*operation_name(op), "genx.simd_if" | "genx.simd_loop" | "llvm.genx.simdcf.any");
        let symbol = source.symbol(op);
        self.needs_kernel |= symbol.is_some_and(is_in_registers) || operation_name(op) == "llvm.genx.lane.id";
        if op.name().ends_with(".call") || op.name() == "func.call_indirect" {
            self.callees.extend(symbol);
            self.calls_by_address |= symbol.is_none();
            let declared = symbol.filter(|callee| callee.blocks().is_empty()).map(name_of).unwrap_or_default();
            let has_pointers = || op.operands().into_iter().skip(1).any(|value| space_of(value).is_some());
            let asserts = declared.contains("assert");
            self.needs_kernel |= asserts || declared == "abort";
            self.prints_pointers |= asserts || declared == "puts" || declared.contains("printf") && has_pointers();
        }
        symbol
    }
}

fn is_constant_table(symbol: Op) -> bool {
    symbol.attribute("addr_space") == Some(CONSTANT_SPACE)
}

fn loads_pointer(op: Op) -> bool {
    op.name() == "llvm.load"
        && op.result().ty().shape().is_none()
        && matches!(space_of(op.operand(0)), Some(GLOBAL_SPACE | GENERIC_SPACE))
}

fn space_of(value: Value) -> Option<u32> {
    if let TypeKind::Pointer(space) = lane_type(value.ty()).kind() { Some(space) } else { None }
}
