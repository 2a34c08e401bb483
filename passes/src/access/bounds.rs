//! Marks each access to private or shared local memory with the arrays that its address comes from.

use std::ops::Range;

use genx_visa::Mark;

use crate::{
    analysis::calls::CallGraph,
    idioms::{incoming, parameter_for},
    marks::{edit_marks, marks_of},
    prelude::*,
};

/// An address that may be in more arrays than this is not followed.
const MAX_ARRAYS: usize = 8;

/// Where an array is.
#[derive(Clone, PartialEq, Eq)]
pub enum ArrayPlace {
    /// The array has these `bytes`, counted from `offset` or from up to `slack` later.
    Fixed { offset: u64, slack: u32, bytes: Range<i64> },
    /// The launch places it, and passes its address as the argument with this index. Only the launch knows its end.
    Argument(u32),
    /// These bytes of an array that has no place yet.
    Part(Range<i64>),
}

impl ArrayPlace {
    /// The mark for an access to a `part` of the array, or else to any of it.
    fn mark(&self, part: Option<&Range<i64>>) -> Mark {
        match self {
            Self::Fixed { offset, slack, bytes } => {
                let (Range { start, end }, offset) = (part.unwrap_or(bytes), *offset as i64);
                Mark::Within { start: offset + start, end: offset + end + i64::from(*slack) }
            }
            &Self::Argument(index) => {
                let &Range { start, end } = part.unwrap_or(&(0..i32::MAX as i64));
                Mark::WithinArgument { index, start, end }
            }
            &Self::Part(Range { start, end }) => Mark::Part { start, end },
        }
    }
}

/// Takes the address and the place of each array. Addresses are followed into the callees of the `calls`.
pub fn mark_accesses<'c>(arrays: &[(Value<'c>, ArrayPlace)], calls: &Calls<'c>, b: &Builder<'c>) {
    for (address, places) in provenance(arrays, calls) {
        for Use { user, .. } in address.uses().into_iter().filter(|&usage| is_accessed(usage)) {
            edit_marks(b, user, |marks| {
                let parts: Vec<_> = marks.iter().filter_map(bytes_of).collect();
                marks.retain(|mark| bytes_of(mark).is_none());
                for place in &places {
                    marks.extend(parts.is_empty().then(|| place.mark(None)));
                    marks.extend(parts.iter().map(|part| place.mark(Some(part))));
                }
            });
        }
    }
}

/// What passes between the calls and the functions that are called only by name.
#[derive(Default)]
pub struct Calls<'c> {
    /// The parameters of each call's callee.
    parameters: FxHashMap<Op<'c>, Vec<Value<'c>>>,
    /// All that is passed for each parameter.
    arguments: FxHashMap<Value<'c>, Vec<Value<'c>>>,
}

impl<'c> Calls<'c> {
    pub fn among(functions: &[Function<'c>]) -> Self {
        let (graph, mut calls) = (CallGraph::among(functions), Self::default());
        for &call in functions.iter().flat_map(|&function| graph.calls_in(function)) {
            let Some(callee) = graph.callee(call).filter(|callee| !graph.address_taken.contains(callee)) else {
                continue;
            };
            let parameters = callee.entry().arguments();
            for (&parameter, argument) in parameters.iter().zip(call.operands()) {
                calls.arguments.entry(parameter).or_default().push(argument);
            }
            calls.parameters.insert(call, parameters);
        }
        calls
    }
}

/// The part of its array that `op` is marked with.
pub fn marked_bytes(op: Op) -> Option<Range<i64>> {
    marks_of(op.location()).iter().find_map(bytes_of)
}

fn bytes_of(mark: &Mark) -> Option<Range<i64>> {
    if let &Mark::Part { start, end } = mark { Some(start..end) } else { None }
}

fn is_accessed(Use { user, index }: Use) -> bool {
    use View::*;
    let is_access = matches!(user.view(), Load(_) | Store(_) | Gather(_) | Scatter(_) | Atomic(_));
    index == 0 && (is_access || user.name().starts_with("lsc."))
}

/// The values that surely point into some of the `arrays`, with the places of those.
fn provenance<'a, 'c>(
    arrays: &'a [(Value<'c>, ArrayPlace)],
    calls: &Calls<'c>,
) -> FxHashMap<Value<'c>, Vec<&'a ArrayPlace>> {
    let onward = |address: Value<'c>| {
        let passed = |usage: Use<'c>| calls.parameters.get(&usage.user)?.get(usage.index).copied();
        address.uses().into_iter().filter_map(move |usage| passed(usage).or_else(|| derived(usage)))
    };
    let (mut sources, mut doubtful) = (FxHashMap::<_, Vec<_>>::default(), vec![]);
    for (start, place) in arrays {
        let mut pending = vec![*start];
        while let Some(address) = pending.pop() {
            let known = sources.entry(address).or_default();
            if known.len() <= MAX_ARRAYS && !known.contains(&place) {
                known.push(place);
                pending.extend(onward(address));
            }
        }
    }
    let is_known = |value: &Value<'c>| sources.contains_key(value);
    let has_stranger = |choices: &[Value<'c>]| !choices.iter().all(|choice| is_known(choice) || choice.is_undef());
    for (&address, known) in &sources {
        let is_mixed = match (address.defined_by::<genx::Alu>(), calls.arguments.get(&address)) {
            (Some(alu), _) => alu.inputs.iter().all(is_known),
            (_, Some(arguments)) => has_stranger(arguments),
            _ => has_stranger(&choices(address)),
        };
        doubtful.extend((is_mixed || known.len() > MAX_ARRAYS).then_some(address));
    }
    while let Some(address) = doubtful.pop() {
        if sources.remove(&address).is_some() {
            doubtful.extend(onward(address));
        }
    }
    sources
}

/// The value that may point into an array because of this use of an address.
fn derived(usage: Use) -> Option<Value> {
    let Use { user, index } = usage;
    let is_address = match user.view() {
        View::Alu(genx::Alu { kind: AluOp::Add, .. }) => true,
        View::Alu(genx::Alu { kind, inputs, .. }) => {
            let constant = inputs.get(1).and_then(|input| input.splat_bits());
            let rounds_down = |mask| mask & inputs[0].shape().element.sign_bit() != 0;
            constant
                .is_some_and(|bits| matches!(kind, AluOp::Sub | AluOp::Or) || kind == AluOp::And && rounds_down(bits))
        }
        View::Cast(cast) => {
            matches!(cast.kind, CastOp::Zext | CastOp::Sext | CastOp::Trunc)
                && user.result().shape().element.bits() >= 32
        }
        View::Read(_) => index == 0,
        View::Write(_) => index <= 1,
        View::Select(_) | View::Shuffle(_) | View::Freeze(_) => true,
        _ => return parameter_for(usage),
    };
    is_address.then(|| user.result())
}

/// The values of which each lane of `value` is one, if there are several.
fn choices(value: Value<'_>) -> Vec<Value<'_>> {
    match value.definition().map(Op::view) {
        None => incoming(value),
        Some(View::Select(genx::Select { on_true: x, on_false: y, .. }))
        | Some(View::Write(genx::Write { base: x, part: y, .. })) => vec![x, y],
        Some(View::Shuffle(shuffle)) => shuffle.sources,
        _ => vec![],
    }
}
