//! Which memory an op accesses, and where.

use super::{deal::Deal, flows};
use crate::import::mlir::upstream::extents;
use crate::{
    import::{
        core::{is_function, numbers},
        mlir::descriptor::DYNAMIC,
        types::memref_space,
    },
    prelude::*,
};

fn names_memory(value: Value) -> bool {
    let ty = value.ty();
    matches!(ty.kind(), TypeKind::MemRef(_)) || ty.tensor_desc().is_some() || ty.mem_desc().is_some()
}

/// The memrefs, descriptors or addresses through which `op` reads or writes.
pub fn sources(op: Op<'_>) -> Vec<Value<'_>> {
    let verbs = ["load", "store", "transfer_", "gather", "scatter", "atomic", "copy", "call"];
    match op.name() {
        "xegpu.load" => vec![op.operand(0)],
        "xegpu.store" => vec![op.operand(1)],
        name if verbs.iter().any(|verb| name.contains(verb)) => {
            op.operands().into_iter().filter(|&operand| names_memory(operand)).collect()
        }
        _ => vec![],
    }
}

pub fn source(op: Op<'_>) -> Option<Value<'_>> {
    sources(op).pop()
}

pub fn only_reads(op: Op) -> bool {
    ["load", "transfer_read", "gather"].iter().any(|verb| op.name().contains(verb))
}

/// The arguments and the allocations that a view, a descriptor or an address may come from. Those are taken not to overlap.
#[derive(Clone, PartialEq)]
pub struct Memories<'c>(Vec<Value<'c>>);

impl<'c> Memories<'c> {
    pub fn of(source: Value<'c>) -> Self {
        let (mut pending, mut seen, mut roots) = (vec![source], FxHashSet::default(), vec![]);
        while let Some(value) = pending.pop() {
            let inputs = match value.definition() {
                Some(op) if op.name().starts_with("arith.") => op.operands(),
                Some(op) if op.name() == "memref.dim" || op.name().starts_with("gpu.") && !names_memory(value) => {
                    vec![]
                }
                Some(op) if op.blocks().is_empty() => {
                    let is_view = op.name().starts_with("xegpu.") || op.operands().into_iter().any(names_memory);
                    let viewed = (is_view && sources(op).is_empty()).then(|| op.operands().first().copied()).flatten();
                    roots.extend(viewed.is_none().then_some(value));
                    Vec::from_iter(viewed)
                }
                _ => {
                    let passed = flows::sources(value);
                    roots.extend((passed.is_empty() && is_function(value.block().parent())).then_some(value));
                    passed
                }
            };
            pending.extend(inputs.into_iter().filter(|&input| seen.insert(input)));
        }
        // Beside a memref, integers are only offsets.
        if roots.iter().any(|&root| names_memory(root)) {
            roots.retain(|&root| names_memory(root));
        }
        Self(roots)
    }

    /// Whether each subgroup has one of its own.
    pub fn is_private(&self) -> bool {
        self.0.iter().any(|root| match (root.definition(), root.ty().kind()) {
            (_, TypeKind::MemRef(memref)) if memref_space(&memref) == Ok(Space::Private) => true,
            (Some(op), TypeKind::MemRef(memref)) => {
                op.name() == "memref.alloca" && memref_space(&memref) != Ok(Space::Slm)
            }
            _ => false,
        })
    }

    pub fn may_overlap(&self, other: &Self) -> bool {
        // An address that was loaded may be any, and each mention of a global is a value of its own.
        let is_vague = |root: &Value| root.definition().is_some_and(|op| !op.name().starts_with("memref.alloc"));
        let is_placed = |root: &Value| root.definition().is_some_and(|op| op.name().starts_with("memref.alloc"));
        let meets = |vague: &Self, any: &Self| vague.0.iter().any(is_vague) && !any.0.iter().all(is_placed);
        self.0.iter().any(|root| other.0.contains(root)) || meets(self, other) || meets(other, self)
    }
}

/// Where a block starts in its `source`, as far as that decides who owns each element.
#[derive(Clone, PartialEq)]
pub struct Place<'c> {
    source: Value<'c>,
    /// For each dimension, the terms and the constant of its offset, less whole periods.
    offsets: Vec<(Vec<Value<'c>>, i64)>,
}

impl<'c> Place<'c> {
    /// That of an access through a block descriptor.
    pub fn of(mut op: Op<'c>, deal: &Deal) -> Option<Self> {
        let mut source = op.operands().into_iter().find(|operand| operand.ty().tensor_desc().is_some())?;
        let mut place = Self { source, offsets: vec![(vec![], 0); extents(source).len()] };
        loop {
            let mut dynamic = op.operands().into_iter().filter(|it| matches!(it.ty().kind(), TypeKind::Index));
            for (number, (offset, cut)) in
                numbers(op, "const_offsets").into_iter().zip(place.offsets.iter_mut().zip(&deal.0))
            {
                add(offset, (number == DYNAMIC).then(|| dynamic.next()).flatten().ok_or(number), cut.period());
            }
            let is_plain = |op: &Op| match op.name() {
                "xegpu.create_nd_tdesc" => {
                    matches!(op.operand(0).ty().kind(), TypeKind::MemRef(it) if it.sizes.len() == deal.0.len())
                        && numbers(*op, "const_strides").is_empty()
                }
                name => name == "xegpu.update_nd_offset",
            };
            let Some(maker) = source.definition().filter(is_plain) else { return Some(Self { source, ..place }) };
            (op, source) = (maker, maker.operand(0));
        }
    }

    /// Whether it is the same in each round of `around`.
    pub fn is_invariant_in(&self, around: Op<'c>) -> bool {
        let mut values = self.offsets.iter().flat_map(|(terms, _)| terms).chain([&self.source]);
        values.all(|value| value.block().parent() != around && !flows::around(value.block()).any(|op| op == around))
    }
}

fn add<'c>(sum: &mut (Vec<Value<'c>>, i64), term: std::result::Result<Value<'c>, i64>, period: i64) {
    const MAX_STEPS: usize = 32;
    let constant = |value: Value| {
        value.definition().filter(|op| op.name() == "arith.constant").and_then(|op| numbers(op, "value").pop())
    };
    let is_periodic = |value| constant(value).is_some_and(|number| number % period == 0);
    let (mut pending, mut steps) = (vec![term], 0);
    while let Some(term) = pending.pop().filter(|_| period > 1) {
        steps += 1;
        let value = match term.map(|value| (value, constant(value))) {
            Ok((value, None)) => value,
            Ok((_, Some(number))) | Err(number) => {
                sum.1 = (sum.1 + number.rem_euclid(period)) % period;
                continue;
            }
        };
        let around = value.block().parent();
        match value.definition() {
            Some(op) if op.name() == "arith.addi" && steps < MAX_STEPS => {
                pending.extend(op.operands().into_iter().map(Ok))
            }
            Some(op) if op.name() == "arith.muli" && op.operands().into_iter().any(is_periodic) => {}
            None if around.name() == "scf.for"
                && value.block().arguments()[0] == value
                && is_periodic(around.operand(2)) =>
            {
                pending.push(Ok(around.operand(0)));
            }
            _ => sum.0.push(value),
        }
    }
}
