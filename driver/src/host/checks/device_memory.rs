//! Finds the host's accesses that may be to device memory. The runtime tells which are, so too many cost only time.

use std::collections::{HashMap, HashSet};

use genx_dialects::{
    Symbol,
    ir::{Op, Type, TypeKind, Use, Value},
};

/// The memrefs and pointers that may come from a `gpu.alloc` without `host_shared`, where the host `ops` access them.
pub fn accesses<'c>(ops: &[Op<'c>]) -> Vec<Use<'c>> {
    let flow = DataFlow::of(ops);
    let is_on_device = |op: &&Op| op.name() == "gpu.alloc" && op.attribute::<()>("hostShared").is_none();
    let mut pending: Vec<_> = ops.iter().filter(is_on_device).map(|op| op.result()).collect();
    let (mut reached, mut accesses) = (HashSet::new(), vec![]);
    while let Some(value) = pending.pop() {
        if !reached.insert(value) {
            continue;
        }
        for usage in value.uses().into_iter().filter(|usage| flow.places.contains_key(&usage.user)) {
            match flow.onward(usage) {
                Some(values) => pending.extend(values),
                None if is_address(value.ty()) => accesses.push(usage),
                None => {}
            }
        }
    }
    accesses.sort_by_key(|usage| (flow.places[&usage.user], usage.index));
    accesses
}

fn is_address(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Pointer(_)) || ty.to_string().starts_with("memref<")
}

fn is_access(name: &str) -> bool {
    const WORDS: &str = "load store copy dealloc atomic cmpxchg transfer gather scatter dma memcpy memmove memset";
    WORDS.split(' ').any(|word| name.contains(word))
}

fn callee(op: Op) -> Option<String> {
    op.attribute("callee").map(|Symbol(name)| name)
}

struct DataFlow<'c> {
    places: HashMap<Op<'c>, usize>,
    /// Those that the module defines.
    functions: HashMap<String, Op<'c>>,
    calls: HashMap<String, Vec<Op<'c>>>,
    /// Where a value of each type may turn up once it is stored, or is passed to or from a function's address.
    unknown: HashMap<Type<'c>, Vec<Value<'c>>>,
}

impl<'c> DataFlow<'c> {
    fn of(ops: &[Op<'c>]) -> Self {
        let (mut functions, mut calls, mut unknown) = (HashMap::new(), HashMap::new(), HashMap::new());
        for &op in ops {
            let mut arrivals = vec![];
            match (op.name(), op.blocks().first()) {
                ("func.func" | "llvm.func", Some(entry)) => {
                    functions.insert(op.attribute("sym_name").unwrap_or_default(), op);
                    arrivals = entry.arguments();
                }
                _ if let Some(name) = callee(op) => calls.entry(name).or_insert_with(Vec::new).push(op),
                (name, _) if is_access(name) => arrivals = op.results(),
                _ => {}
            }
            arrivals.into_iter().for_each(|value| unknown.entry(value.ty()).or_insert_with(Vec::new).push(value));
        }
        Self { places: ops.iter().copied().zip(0..).collect(), functions, calls, unknown }
    }

    /// The values that may be, or be made from, the one that is used here. `None` if its memory is accessed.
    fn onward(&self, Use { user, index }: Use<'c>) -> Option<Vec<Value<'c>>> {
        let (ty, parent) = (user.operand(index).ty(), user.block().parent());
        let anywhere = || self.unknown.get(&ty).cloned().unwrap_or_default();
        let alike = |values: Vec<Value<'c>>| values.into_iter().filter(|value| value.ty() == ty).collect();
        let around =
            |op: Op<'c>| op.blocks().into_iter().flat_map(|block| block.arguments()).chain(op.results()).collect();
        Some(match user.name() {
            name if name.starts_with("gpu.") || name == "memref.dim" => vec![],
            "func.call" | "llvm.call" if let Some(name) = callee(user) => match self.functions.get(&name) {
                Some(function) => Vec::from_iter(function.blocks()[0].arguments().get(index).copied()),
                None if name.starts_with("mgpu") => vec![],
                None => return None,
            },
            "func.call_indirect" | "llvm.call" => anywhere(),
            "func.return" | "llvm.return" => {
                let calls = self.calls.get(&parent.attribute::<String>("sym_name").unwrap_or_default());
                calls.into_iter().flatten().filter_map(|call| call.results().get(index).copied()).collect()
            }
            "memref.store" | "affine.store" | "llvm.store" if index == 0 => anywhere(),
            name if is_access(name) => return None,
            _ if !user.successors().is_empty() => {
                alike(user.successors().into_iter().flat_map(|block| block.arguments()).collect())
            }
            _ if user.next().is_none() => alike(around(parent)),
            _ if !user.blocks().is_empty() => alike(around(user)),
            _ => user.results(),
        })
    }
}
