//! Only a kernel has launch coordinates, implicit arguments, SLM and its own copies of globals. A function that uses
//! some gets them as further arguments. All functions whose address is taken get the same ones.

use genx_dialects::{
    Function, Shape, View, genx,
    ir::{Op, Result, Value},
};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::{
    analysis::calls::CallGraph,
    import::{kernel::Kernel, rules, site::Site, types::Lanes, walk::ValueMap},
};

/// Something that a function gets from the kernel that runs it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need<'c> {
    /// One part of the address or descriptor of this source global.
    Global(Op<'c>, usize),
    /// The result of an op without operands, by its description.
    Input(String),
}

/// For each need, an op that gives it in a kernel, and the shape of the value.
type Needs<'c> = IndexMap<Need<'c>, (Op<'c>, Shape)>;

impl<'c> Kernel<'_, 'c> {
    /// Values that stand for the result of `op`, which refers to `global`, until the function has its arguments.
    pub(super) fn await_global(&self, op: Op<'c>, global: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
        let parts = Site::new(self, op, &ValueMap::default()).result_parts()?;
        let stand_in = |(index, part): (usize, Lanes)| {
            // Unlike `undef`, it is nothing that a rule could look through.
            let value = self.b.value(genx::Stack {}, part.shape);
            self.awaited.borrow_mut().push((Need::Global(global, index), op, value));
            value
        };
        Ok(parts.into_iter().enumerate().map(stand_in).collect())
    }

    /// Each value that has to come from the kernel, with what it is and an op that gives it there.
    fn wants(&self) -> Vec<(Need<'c>, Op<'c>, Value<'c>)> {
        let inputs = self.function.ops().into_iter().filter(|&op| !self.is_entry_point && is_kernel_input(op));
        let inputs = inputs.map(|op| (Need::Input(format!("{:?} {}", op.view(), op.result().ty())), op, op.result()));
        self.awaited.borrow().iter().cloned().chain(inputs).collect()
    }

    fn provide(&self, need: &Need<'c>, op: Op<'c>) -> Result<'c, Value<'c>> {
        self.in_entry(|| match *need {
            Need::Global(_, part) => Ok(rules::apply(Site::new(self, op, &ValueMap::default()))?[part]),
            Need::Input(_) => Ok(self.b.copy(op).result()),
        })
    }
}

fn is_kernel_input(op: Op) -> bool {
    let is_anywhere = || {
        use View::*;
        matches!(op.view(), Constant(_) | Undef(_) | FunctionAddress(_) | AddressOf(_) | Stack(_) | PrivateBase(_))
    };
    op.operand_count() == 0 && op.results().len() == 1 && op.is_pure() && !is_anywhere()
}

/// Lets each kernel provide what its callees need. If that finds no further function, which the initializer of a
/// global can, it also adds the arguments.
pub fn hand_down<'c>(units: &[Kernel<'_, 'c>], declarations: &[Function<'c>]) -> Result<'c> {
    let functions: Vec<_> = units.iter().map(|unit| unit.function).chain(declarations.iter().copied()).collect();
    let wants: FxHashMap<_, _> = units.iter().map(|unit| (unit.function, unit.wants())).collect();
    let needs_of = |graph: &CallGraph<'c>, function: Function<'c>| -> Needs<'c> {
        let peers = if graph.address_taken.contains(&function) { graph.address_taken.clone() } else { vec![function] };
        let all = graph.reachable(peers).into_iter().filter_map(|function| wants.get(&function)).flatten();
        all.map(|(need, op, value)| (need.clone(), (*op, value.shape()))).collect()
    };

    let mut provided = FxHashMap::<_, FxHashMap<_, _>>::default();
    let mut graph = CallGraph::among(&functions);
    loop {
        for kernel in units.iter().filter(|unit| unit.is_entry_point) {
            let values = provided.entry(kernel.function).or_default();
            for (need, (op, _)) in needs_of(&graph, kernel.function) {
                values.insert(need.clone(), kernel.provide(&need, op)?);
            }
            graph.reachable([kernel.function]).iter().for_each(|callee| kernel.reserve_slm(callee.slm_bytes()));
        }
        let known = std::mem::replace(&mut graph, CallGraph::among(&functions)).address_taken.len();
        if graph.address_taken.len() == known {
            break;
        }
    }
    let (b, program) = (units[0].b, units[0].program);
    if program.callees.get(functions.len() - program.kernels.len()).is_some() {
        return Ok(());
    }

    let needs: FxHashMap<_, _> = functions.iter().map(|&function| (function, needs_of(&graph, function))).collect();
    for unit in units.iter().filter(|unit| !unit.is_entry_point) {
        let receive =
            |(need, &(_, shape)): (&Need<'c>, _)| (need.clone(), b.add_argument(unit.function.entry(), shape));
        let values: FxHashMap<_, _> = needs[&unit.function].iter().map(receive).collect();
        for (need, _, value) in &wants[&unit.function] {
            b.replace(value.definition().expect("a stand-in or an input"), values[need]);
        }
        provided.insert(unit.function, values);
        unit.write_signature();
    }
    for unit in units {
        for &op in graph.calls_in(unit.function) {
            let mut call: genx::Call = op.get().expect("a call");
            let needs = graph.targets(op).first().map(|callee| needs[callee].keys()).into_iter().flatten();
            call.arguments.extend(needs.map(|need| provided[&unit.function][need]));
            b.rebuild(op, call);
        }
    }
    Ok(())
}
