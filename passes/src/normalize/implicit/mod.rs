//! Only a kernel has launch coordinates, implicit arguments, SLM and its own copies of globals. A function that uses
//! some gets them as further arguments. All functions whose address is taken get the same ones.

mod prologue;

use genx_dialects::GlobalKind;
use indexmap::IndexMap;

use super::require_translated;
use crate::{
    analysis::calls::CallGraph,
    prelude::*,
    subgroup::{ONCE, is_done_once},
};

/// Ops without operands, by their descriptions.
type Inputs<'c> = IndexMap<String, Op<'c>>;

pub const PASS: Pass = Pass {
    name: "genx-pass-implicit-arguments",
    summary: "Hand callees what only a kernel has, and set up the globals that each thread has its own of",
    options: &[],
    run: |context| require_translated(context).and_then(|()| context.edit(run)),
};

fn run<'c>(module: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    let (graph, functions) = (CallGraph::of(module), Function::all_in(module));
    let asked: FxHashMap<_, _> = functions.iter().map(|&function| (function, implicit_functions(function))).collect();
    let names: FxHashSet<_> = asked.values().flatten().collect();
    let (initializers, others): (Vec<_>, Vec<_>) = functions.into_iter().partition(|it| names.contains(&it.name()));
    let kernels = || others.iter().copied().filter(|function| function.is_kernel());
    kernels().for_each(|kernel| graph.reachable([kernel]).into_iter().for_each(|callee| b.reserve_as(kernel, callee)));
    hand_down(graph, &others, b);

    let initializers = initializers.into_iter().map(|function| (function.name(), function)).collect();
    if !names.is_empty() {
        kernels().try_for_each(|kernel| prologue::build(kernel, &initializers, &asked[&kernel], b))?;
    }
    b.erase_all(&initializers.into_values().map(|function| function.0).collect::<Vec<_>>());

    let globals = module.children().into_iter().filter_map(Op::get::<genx::Global>);
    let data = globals.filter(|global| matches!(global.kind, GlobalKind::Constant | GlobalKind::Variable));
    let data = data.map(|global| global.name).collect();
    others.into_iter().for_each(|function| share_addresses(function, &data, b));
    Ok(())
}

/// Those that `function` names in a `genx.implicit`.
fn implicit_functions(function: Function) -> FxHashSet<String> {
    function.ops().into_iter().filter_map(|op| Some(op.get::<genx::Implicit>()?.function.0)).collect()
}

/// It replaces the calls, so the `graph` is spent.
fn hand_down<'c>(graph: CallGraph<'c>, functions: &[Function<'c>], b: &Builder<'c>) {
    let callees = functions.iter().copied().filter(|function| !function.is_kernel());
    let wants: FxHashMap<_, _> = callees.map(|function| (function, kernel_inputs(function))).collect();
    let needs_of = |function: Function<'c>| -> Inputs<'c> {
        let peers = if graph.address_taken.contains(&function) { graph.address_taken.clone() } else { vec![function] };
        graph.reachable(peers).into_iter().filter_map(|function| wants.get(&function)).flatten().cloned().collect()
    };
    if wants.values().all(Vec::is_empty) {
        return;
    }
    let needs: FxHashMap<_, _> = functions.iter().chain(&graph.address_taken).map(|&it| (it, needs_of(it))).collect();

    for &function in functions {
        let first_call = graph.calls_in(function).first().copied().filter(|call| call.block() == function.entry());
        b.before(first_call.unwrap_or(function.entry().terminator()));
        let provide = |input: Op<'c>| match function.is_kernel() {
            true => b.copy(input).result(),
            false => b.add_argument(function.entry(), input.result().shape()),
        };
        let provided: FxHashMap<_, _> = needs[&function].iter().map(|(name, &input)| (name, provide(input))).collect();
        wants.get(&function).into_iter().flatten().for_each(|(name, op)| b.replace_uses(op.result(), provided[name]));
        for &op in graph.calls_in(function) {
            let mut call: genx::Call = op.get().expect("a call");
            let needs = graph.targets(op).first().and_then(|callee| needs.get(callee)).into_iter().flatten();
            call.arguments.extend(needs.map(|(name, _)| provided[name]));
            let (is_once, call) = (is_done_once(op), b.rebuild(op, call));
            is_once.then(|| b.set_attribute(call, ONCE, ()));
        }
        b.update_signature(function, &function.signature()[1]);
    }
    b.erase_all(&wants.into_values().flatten().map(|(_, op)| op).collect::<Vec<_>>());
}

/// Takes the address of each of the globals named `data` once, so that a table goes into registers at most once.
fn share_addresses<'c>(function: Function<'c>, data: &FxHashSet<String>, b: &Builder<'c>) {
    let (mut addresses, entry) = (FxHashMap::default(), function.entry());
    for op in function.ops() {
        let Some(name) = op.get::<genx::AddressOf>().map(|it| it.name).filter(|name| data.contains(name)) else {
            continue;
        };
        match *addresses.entry(name).or_insert(op) {
            first if first != op => b.replace(op, first.result()),
            _ if op.block() != entry => b.move_before(op, entry.terminator()),
            _ => {}
        }
    }
}

fn kernel_inputs(function: Function<'_>) -> Vec<(String, Op<'_>)> {
    let is_anywhere = |op: Op| {
        use View::*;
        matches!(op.view(), Constant(_) | Undef(_) | FunctionAddress(_) | AddressOf(_) | Stack(_) | PrivateBase(_))
    };
    let is_input = |&op: &Op| op.operand_count() == 0 && op.results().len() == 1 && op.is_pure() && !is_anywhere(op);
    let describe = |op: Op| format!("{:?} {}", op.view(), op.result().ty());
    function.ops().into_iter().filter(is_input).map(|op| (describe(op), op)).collect()
}
