//! Atomics become messages, or loops around a compare-exchange.

use genx_dialects::DataSize;
use genx_visa::Mark;

use crate::{
    access::{
        data,
        per_lane::{MessageAction, MessageForm, PerLane},
    },
    idioms::split_block,
    marks::marked,
    planning::{
        atomics::{Way, choose},
        features,
    },
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-lower-atomics",
    summary: "Turn atomics into messages, or into compare-exchange loops",
    options: Target::OPTIONS,
    run,
};

lowerings! {
    static PATTERNS(&Device) = {
        "atomic-by-messages": genx::Atomic => lower,
    }
}

fn run(context: &mut PassContext) -> Option<()> {
    let device = Target::of(context)?.device;
    pass::require_imported(context)?;
    // A loop splits its block, which the walk driver cannot follow.
    pass::each_function_with(context, PATTERNS, |function, b, set| {
        set.apply_to_each(function.ops(), |rule, op| rule(op, b, device))
    })
}

fn lower<'c>(op: Op<'c>, atomic: genx::Atomic<'c>, b: &Builder<'c>, device: &Device) -> Result<'c, Value<'c>> {
    let (genx::Atomic { update, space, address, mask, .. }, shape) = (atomic.clone(), op.result().shape());
    let Some(way) = choose(device, update, space, shape.element) else {
        return Err(
            op.unsupported(format_args!("{} has no atomics on {} in {space} memory", device.name, shape.element))
        );
    };
    let result = match way {
        Way::Message => message(atomic, shape.element, b, device),
        Way::OrZero => {
            let inputs = vec![b.int(shape.with_element(shape.element.as_integer()), 0)];
            message(genx::Atomic { update: AtomicOp::Or, inputs, ..atomic }, shape.element.as_integer(), b, device)
        }
        Way::PlainLoad => {
            let access = Access { space, align: shape.element.bytes(), is_volatile: false };
            b.value(genx::Gather { access, address, mask, passthru: None }, shape)
        }
        Way::Loop(cell) => exchange_in_loop(op, atomic, cell, b, device),
    };
    Ok(b.bitcast(result, shape.element))
}

fn message<'c>(atomic: genx::Atomic<'c>, element: Element, b: &Builder<'c>, device: &Device) -> Value<'c> {
    let genx::Atomic { update, space, address, inputs, mask } = atomic;
    let message = Message::new(space, DataSize::of_bytes(element.bytes()).expect("the size of an element"));
    let form =
        MessageForm { action: MessageAction::Atomic(update), message, is_legacy: features::needs_legacy(device) };
    let data = inputs.into_iter().map(|input| data::to_payload(b, input)).collect();
    let payload =
        PerLane { form, address, mask, data, cache: None, surface: None }.build(b, data::payload_element(element));
    data::from_payload(b, payload.expect("an atomic has a result"), element)
}

/// Each lane guesses what its cell holds and tries to put the update there, until every lane has guessed right.
fn exchange_in_loop<'c>(
    op: Op<'c>,
    atomic: genx::Atomic<'c>,
    cell: Element,
    b: &Builder<'c>,
    device: &Device,
) -> Value<'c> {
    let genx::Atomic { update, space, address, inputs, mask } = atomic;
    let shape = op.result().shape();
    let field = Field::at(address, shape.element, cell, b);
    let access = Access { space, align: cell.bytes(), is_volatile: false };
    let gather = genx::Gather { access, address: field.cell_address, mask, passthru: None };
    // The dword around a narrow element is in the same page, but maybe not in the same buffer. Only the exchange touches it.
    let widened = (field.shift.is_some() && space == Space::Global).then_some(Mark::Widened);
    let guess = match widened {
        Some(_) => b.int(shape.with_element(cell), 0),
        // It may race with anything, since the exchange tells if it is stale.
        None => marked(b, [Mark::Volatile], || b.value(gather, shape.with_element(cell))),
    };
    let lanes = mask.unwrap_or_else(|| b.int(shape.mask(), 1));

    let (head, body) = (op.block(), b.append_block(op.block().parent()));
    let rest = split_block(op, b);
    b.move_block_after(body, head);
    b.at_end(head).op(Terminator::Jump(Edge { target: body, arguments: vec![guess, lanes] }));

    let (expected, pending) = (b.add_argument(body, guess.shape()), b.add_argument(body, lanes.shape()));
    let old = field.extract(expected, b.at_end(body));
    let inputs = vec![expected, field.replace(expected, old, updated(update, old, &inputs, b), b)];
    let (update, address) = (AtomicOp::CompareExchange, field.cell_address);
    let exchange = genx::Atomic { update, space, address, inputs, mask: Some(pending) };
    let only_stores = atomic.update == AtomicOp::Exchange && !op.result().is_used();
    let seen = marked(b, widened.into_iter().chain(only_stores.then_some(Mark::Padded)), || {
        message(exchange, cell, b, device)
    });
    let failed = b.and(pending, b.icmp(IntRelation::Ne, seen, expected));
    let again = Edge { target: body, arguments: vec![b.select(failed, seen, expected), failed] };
    b.op(Terminator::Branch(b.vote(VoteOp::Any, failed), [again, Edge { target: rest, arguments: vec![] }]));
    b.before(op);
    old
}

/// An element within the cell that is exchanged.
struct Field<'c> {
    cell_address: Value<'c>,
    element: Element,
    /// The position of its lowest bit, if it does not fill the cell.
    shift: Option<Value<'c>>,
}

impl<'c> Field<'c> {
    fn at(address: Value<'c>, element: Element, cell: Element, b: &Builder<'c>) -> Self {
        if element.bytes() == cell.bytes() {
            return Self { cell_address: address, element, shift: None };
        }
        let low_bits = i64::from(cell.bytes() - 1);
        let byte = b.alu_by(AluOp::And, b.resize(CastOp::Zext, address, cell), low_bits);
        Self {
            cell_address: b.alu_by(AluOp::And, address, !low_bits),
            element,
            shift: Some(b.alu_by(AluOp::Shl, byte, 3)),
        }
    }

    fn extract(&self, cell: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        data::from_payload(b, self.shift.map_or(cell, |shift| b.lshr(cell, shift)), self.element)
    }

    fn replace(&self, cell: Value<'c>, old: Value<'c>, new: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        let Some(shift) = self.shift else { return b.bitcast(new, cell.shape().element) };
        b.xor(cell, b.shl(b.xor(data::to_payload(b, old), data::to_payload(b, new)), shift))
    }
}

/// What `update` leaves in memory that held `old`.
fn updated<'c>(update: AtomicOp, old: Value<'c>, inputs: &[Value<'c>], b: &Builder<'c>) -> Value<'c> {
    let kind = match update {
        AtomicOp::Load => return old,
        AtomicOp::Exchange => return inputs[0],
        AtomicOp::CompareExchange => return b.select(b.icmp(IntRelation::Eq, old, inputs[0]), inputs[1], old),
        AtomicOp::FcompareExchange => return b.select(b.fcmp(FloatRelation::Oeq, old, inputs[0]), inputs[1], old),
        AtomicOp::Inc => return b.alu_by(AluOp::Add, old, 1),
        AtomicOp::Dec => return b.alu_by(AluOp::Add, old, -1),
        _ => AluOp::from_keyword(update.keyword()).expect("the other updates are named after their arithmetic"),
    };
    b.alu(kind, &[old, inputs[0]])
}
