//! Packs what calls pass into one vector each way, and puts the rest, and each function's private memory, on a stack.
//!
//! The stack is the end of the kernel's private memory, and grows upward. A call's `stack` address follows the caller's
//! own memory. There come the arguments or results that the registers cannot hold, and then the callee's memory.

use genx_visa::Mark;

use super::layout::{MAX_PRIVATE_BYTES, PRIVATE_ALIGN};
use crate::{
    access::address::advance,
    analysis::calls::{CallGraph, has_stack},
    marks::marked,
    planning::convention::{ArgumentPlace, Packing, STACK_ALIGN, as_passed},
    prelude::*,
};

const ADDRESS: Shape = Element::I64.scalar();
const ON_STACK: Access = Access { space: Space::Private, align: STACK_ALIGN, is_volatile: false };

struct Stack<'a, 'c> {
    graph: CallGraph<'c>,
    target: &'a Target,
    /// What each function needs for its own call and its own arrays, and the part of that before the arrays.
    frames: FxHashMap<Function<'c>, (u64, u32)>,
}

#[derive(Default)]
struct Known<'c> {
    /// The most stack that each function uses; `None` while it is being visited.
    depths: FxHashMap<Function<'c>, Option<u64>>,
    /// Then a depth depends on where the search began, so no function may use what another has found.
    has_recursion: bool,
}

pub const PASS: Pass = Pass {
    name: "genx-pack-calls",
    summary: "Pack the arguments and results of calls into registers, and give callees their memory on a stack",
    options: Target::OPTIONS,
    run: |context| {
        let target = Target::of(context)?;
        pass::require_imported(context)?;
        context.edit(|module, b| run(module, b, &target))
    },
};

/// In a callee, packing replaces `genx.private_base`, which is the kernel's, by an address on the stack.
fn require_own_frames<'c>(functions: &[Function<'c>]) -> Result<'c> {
    let mut ops = functions.iter().filter(|function| !function.is_kernel()).flat_map(|function| function.ops());
    let late = ops.find(|op| op.get::<genx::PrivateBase>().is_some());
    late.map_or(Ok(()), |op| Err(op.error("this private memory has come after `genx-pack-calls`, and has no frame")))
}

fn run<'c>(module: Op<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let (mut stack, functions) =
        (Stack { graph: CallGraph::of(module), target, frames: FxHashMap::default() }, Function::all_in(module));
    if has_stack(&functions) {
        return require_own_frames(&functions);
    }
    for &function in functions.iter().filter(|function| !function.is_kernel()) {
        function.require_shapes()?;
        let passed = overflow(&stack.packings(function));
        let own = if function.private_bytes() > 0 { function.private_bytes() + PRIVATE_ALIGN } else { 0 };
        stack.frames.insert(function, (u64::from(passed) + u64::from(own), passed));
    }
    let mut known = Known::default();
    let depths_in = |&function| {
        if known.has_recursion {
            known = Known::default();
        }
        stack.graph.calls_in(function).iter().map(|&call| (call, stack.depth(call, &mut known))).collect()
    };
    let calls: Vec<Vec<_>> = functions.iter().map(depths_in).collect();
    for (&function, calls) in functions.iter().zip(calls) {
        let deepest = calls.iter().map(|&(_, depth)| depth).max().unwrap_or(0);
        let base = if function.is_kernel() { None } else { Some(stack.receive(function, b)) };
        for (call, depth) in calls {
            let own_end = || {
                let start = base.unwrap_or_else(|| b.before(call).value(genx::PrivateBase {}, ADDRESS));
                advance(b.before(call), start, function.private_bytes())
            };
            stack.pack_call(call, (depth > 0).then(own_end), b);
        }
        if function.is_kernel() && deepest > 0 {
            let total = u64::from(function.private_bytes()) + deepest;
            if total > MAX_PRIVATE_BYTES.into() {
                let fault = format!("the calls of `{}` need {deepest} bytes of stack", function.name());
                return Err(function.0.error(Refusal::limit(fault)));
            }
            b.set_attribute(function.0, Function::PRIVATE_BYTES, total as u32);
        }
    }
    Ok(())
}

impl<'c> Stack<'_, 'c> {
    fn packings(&self, function: Function<'c>) -> [Packing; 2] {
        Packing::of(&function.signature(), function.is_stack_function(), self.target.device.grf_bytes)
    }

    fn packings_of_call(&self, call: Op<'c>) -> [Packing; 2] {
        let arguments = call.get::<genx::Call>().expect("a call").arguments;
        let signature = [arguments, call.results()].map(|values| values.into_iter().map(Value::shape).collect());
        let is_stack_call = self.graph.callee(call).is_none_or(Function::is_stack_function);
        Packing::of(&signature, is_stack_call, self.target.device.grf_bytes)
    }

    /// The most stack that a call uses.
    fn depth(&self, call: Op<'c>, known: &mut Known<'c>) -> u64 {
        let unbounded = u64::from(self.target.stack_bytes);
        let mut deepest = u64::from(overflow(&self.packings_of_call(call)));
        let targets = self.graph.targets(call);
        // The address must then be of another module's function.
        if targets.is_empty() {
            return deepest.max(unbounded);
        }
        for callee in targets {
            known.has_recursion |= known.depths.get(&callee) == Some(&None);
            let depth = match (known.depths.get(&callee), self.frames.get(&callee)) {
                (Some(&Some(depth)), _) => depth,
                (Some(None), _) if !self.uses_stack(callee) => 0,
                (Some(None), _) | (_, None) => unbounded,
                (None, Some(&(frame, _))) => {
                    known.depths.insert(callee, None);
                    let below = self.graph.calls_in(callee).iter().map(|&call| self.depth(call, known)).max();
                    *known.depths.entry(callee).or_default().insert(frame + below.unwrap_or(0))
                }
            };
            deepest = deepest.max(depth);
        }
        deepest
    }

    fn uses_stack(&self, function: Function<'c>) -> bool {
        self.graph.reachable([function]).iter().any(|callee| self.frames.get(callee).is_none_or(|frame| frame.0 > 0))
    }

    /// Unpacks the arguments of `function` and packs its results. Gives the address of its private memory.
    fn receive(&self, function: Function<'c>, b: &Builder<'c>) -> Value<'c> {
        let ([incoming, outgoing], entry) = (self.packings(function), function.entry());
        let (arguments, ops) = (entry.arguments(), function.ops());
        let stack = b.at_start(entry).locate(function.0.location()).value(genx::Stack {}, ADDRESS);
        let packed = incoming.packed().map(|shape| b.add_argument(entry, shape));
        for (&argument, &place) in arguments.iter().zip(&incoming.places) {
            b.replace_uses(argument, take(argument.shape(), place, packed, Some(stack), b));
        }
        arguments.into_iter().rev().for_each(|argument| b.erase_argument(argument));
        let mut base = advance(b, stack, self.frames[&function].1);
        if function.private_bytes() > 0 {
            let latest = advance(b, base, PRIVATE_ALIGN - 1);
            base = marked(b, [Mark::Frame], || b.alu_by(AluOp::And, latest, -i64::from(PRIVATE_ALIGN)));
        }
        for op in ops {
            if op.get::<genx::PrivateBase>().is_some() {
                b.replace(op, base);
            } else if let Some(Terminator::Return(results)) = op.get() {
                let packed = give(&results, &outgoing, Some(stack), b.before(op));
                b.rebuild(op, Terminator::Return(Vec::from_iter(packed)));
            }
        }
        let [inputs, results] = [incoming, outgoing].map(|packing| Vec::from_iter(packing.packed()));
        b.set_attribute(function.0, "function_type", b.ir().function_type(&inputs, &results));
        base
    }

    fn pack_call(&self, op: Op<'c>, stack: Option<Value<'c>>, b: &Builder<'c>) {
        let ([outgoing, incoming], call) = (self.packings_of_call(op), op.get::<genx::Call>().expect("a call"));
        let arguments = Vec::from_iter(give(&call.arguments, &outgoing, stack, b.before(op)));
        let packed = b.values(genx::Call { stack, arguments, ..call }, incoming.packed().as_slice()).pop();
        for (result, place) in op.results().into_iter().zip(incoming.places) {
            b.replace_uses(result, take(result.shape(), place, packed, stack, b));
        }
        b.erase(op);
    }
}

/// The results take the place of the arguments.
fn overflow([arguments, results]: &[Packing; 2]) -> u32 {
    arguments.stack_bytes.max(results.stack_bytes)
}

/// Puts `values` in their places, and gives the registers.
fn give<'c>(values: &[Value<'c>], packing: &Packing, stack: Option<Value<'c>>, b: &Builder<'c>) -> Option<Value<'c>> {
    let mut packed = packing.packed().map(|shape| b.undef(shape));
    for (&value, &place) in values.iter().zip(&packing.places) {
        let shape = as_passed(value.shape());
        let value = if shape == value.shape() { value } else { b.select(value, b.int(shape, 1), b.int(shape, 0)) };
        match place {
            ArgumentPlace::Registers(offset) => {
                let whole = b.bitcast(packed.expect("registers"), shape.element);
                packed = Some(b.bitcast(b.insert(whole, value, offset / shape.element.bytes()), Element::I32));
            }
            ArgumentPlace::Stack(offset) => {
                let address = advance(b, stack.expect("a stack"), offset);
                b.op(genx::Store { access: ON_STACK, address, value, mask: None });
            }
        }
    }
    packed
}

fn take<'c>(
    wanted: Shape,
    place: ArgumentPlace,
    packed: Option<Value<'c>>,
    stack: Option<Value<'c>>,
    b: &Builder<'c>,
) -> Value<'c> {
    let shape = as_passed(wanted);
    let value = match place {
        ArgumentPlace::Registers(offset) => {
            b.slice(b.bitcast(packed.expect("registers"), shape.element), offset / shape.element.bytes(), shape.lanes)
        }
        ArgumentPlace::Stack(offset) => {
            let address = advance(b, stack.expect("a stack"), offset);
            b.value(genx::Load { access: ON_STACK, address, mask: None, passthru: None }, shape)
        }
    };
    if shape == wanted { value } else { b.icmp_to(IntRelation::Ne, value, 0) }
}
