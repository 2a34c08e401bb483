//! Which functions call which.

use indexmap::IndexSet;

use crate::prelude::*;

pub struct CallGraph<'c> {
    by_name: FxHashMap<String, Function<'c>>,
    /// The `genx.call` ops of each function.
    calls: FxHashMap<Op<'c>, Vec<Op<'c>>>,
    /// What an indirect call may reach.
    pub address_taken: Vec<Function<'c>>,
}

impl<'c> CallGraph<'c> {
    /// The graph of all functions of an imported module, with or without a body.
    pub fn of(module: Op<'c>) -> Self {
        let functions = module.children().into_iter().filter(|op| op.name() == "func.func").map(Function);
        Self::among(&functions.collect::<Vec<_>>())
    }

    pub fn among(functions: &[Function<'c>]) -> Self {
        let by_name: FxHashMap<_, _> = functions.iter().map(|&function| (function.name(), function)).collect();
        let mut calls = FxHashMap::<_, Vec<_>>::default();
        let mut address_taken = IndexSet::new();
        for function in functions {
            for op in function.ops() {
                if op.name() == "genx.call" {
                    calls.entry(function.0).or_default().push(op);
                } else if let Some(genx::FunctionAddress { function: name }) = op.get() {
                    address_taken.extend(by_name.get(&name.0));
                }
            }
        }
        Self { by_name, calls, address_taken: address_taken.into_iter().collect() }
    }

    pub fn calls_in(&self, function: Function<'c>) -> &[Op<'c>] {
        self.calls.get(&function.0).map_or(&[], Vec::as_slice)
    }

    /// The function that a call names, if it is direct.
    pub fn callee(&self, call: Op<'c>) -> Option<Function<'c>> {
        let View::Call(genx::Call { callee, .. }) = call.view() else { return None };
        self.by_name.get(&callee?.0).copied()
    }

    /// The functions that a call may enter.
    pub fn targets(&self, call: Op<'c>) -> Vec<Function<'c>> {
        self.callee(call).map_or_else(|| self.address_taken.clone(), |callee| vec![callee])
    }

    /// `roots`, and every function that may run while one of them does.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Function<'c>>) -> IndexSet<Function<'c>> {
        self.reachable_through(roots, |_| true)
    }

    /// As [`Self::reachable`], but only entering the functions that pass `may_enter`.
    pub fn reachable_through(
        &self,
        roots: impl IntoIterator<Item = Function<'c>>,
        may_enter: impl Fn(Function<'c>) -> bool,
    ) -> IndexSet<Function<'c>> {
        let (mut reached, mut next) = (IndexSet::from_iter(roots), 0);
        while let Some(&function) = reached.get_index(next) {
            let targets = self.calls_in(function).iter().flat_map(|&call| self.targets(call));
            reached.extend(targets.filter(|&target| may_enter(target)));
            next += 1;
        }
        reached
    }
}

/// Whether the calls have been packed, and use the stack. If they use none, packing them again changes nothing.
pub fn has_stack(functions: &[Function]) -> bool {
    let is_of_stack =
        |op: Op| op.get::<genx::Stack>().is_some() || op.get().is_some_and(|call: genx::Call| call.stack.is_some());
    functions.iter().any(|function| function.ops().into_iter().any(is_of_stack))
}
