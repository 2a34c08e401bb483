//! Gathers of neighbouring dwords, such as the channels of a pixel, become one message with a vector for each lane.

use genx_dialects::DataSize;

use crate::{
    access::per_lane::{MessageAction, MessageForm, PerLane},
    idioms::inputs_of,
    planning::features,
    prelude::*,
};

const MAX_FIELDS: usize = 4;
const FIELD_BYTES: u32 = 4;
/// The constants in an address: one for the lane, and one or more for the field.
const MAX_TERMS: usize = 4;

pub const PASS: Pass = Pass {
    name: "genx-merge-gathers",
    summary: "Load consecutive dwords at each lane's address with one message",
    options: Target::OPTIONS,
    run: |context| pass::each_function_for_target(context, merge_all),
};

fn merge_all<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    for block in function.0.blocks().into_iter().filter(|_| !features::needs_legacy(target.device)) {
        let accesses: Vec<_> =
            block.ops().into_iter().filter(|op| !op.is_pure()).map(|op| Field::of(op, target.device)).collect();
        let runs = accesses.chunk_by(|x, y| x.as_ref().zip(y.as_ref()).is_some_and(|(x, y)| x.is_followed_by(y)));
        for fields in runs.flat_map(|run| run.chunks(MAX_FIELDS)).filter(|fields| fields.len() > 1) {
            merge(&Vec::from_iter(fields.iter().flatten()), b);
        }
    }
    Ok(())
}

struct Field<'c> {
    op: Op<'c>,
    gather: genx::Gather<'c>,
    /// The addresses are the sum of these.
    base: Value<'c>,
    offsets: Literal,
}

impl<'c> Field<'c> {
    fn of(op: Op<'c>, device: &Device) -> Option<Self> {
        let gather @ genx::Gather { access, address, passthru, .. } = op.get()?;
        let shape = op.result().shape();
        let fills_registers = shape.element.bytes() == FIELD_BYTES && shape.bytes().is_multiple_of(device.grf_bytes);
        let is_plain =
            access.space == Space::Global && access.align >= FIELD_BYTES && !access.is_volatile && passthru.is_none();
        let (mut base, mut offsets) = (address, Literal::splat(address.shape(), 0));
        for _ in 0..MAX_TERMS {
            let Some([rest, term]) = inputs_of(AluOp::Add, base) else { break };
            let Some(term) = term.literal() else { break };
            (base, offsets) =
                (rest, Literal::from_fn(term.shape(), |lane| offsets.lane(lane).wrapping_add(term.lane(lane))));
        }
        (fills_registers && is_plain).then_some(Self { op, gather, base, offsets })
    }

    fn is_followed_by(&self, next: &Self) -> bool {
        let is_next = |(own, other): (u64, u64)| other.wrapping_sub(own) == u64::from(FIELD_BYTES);
        (self.base, self.gather.mask) == (next.base, next.gather.mask)
            && self.offsets.lanes().zip(next.offsets.lanes()).all(is_next)
    }
}

fn merge<'c>(fields: &[&Field<'c>], b: &Builder<'c>) {
    let (first, lanes) = (fields[0].op, fields[0].op.result().shape().lanes);
    // An earlier merge may have replaced the addresses, which a gather can have loaded.
    let genx::Gather { access, address, mask, .. } = first.get().expect("it is a gather");
    let message = Message { vector: fields.len() as u32, ..Message::new(access.space, DataSize::D32) };
    let form = MessageForm { action: MessageAction::Load { is_volatile: false }, message, is_legacy: false };
    let load = PerLane { form, address, mask, data: vec![], cache: None, surface: None };
    let all = load.build(b.before(first), Element::I32).expect("a load has a result");
    for (Field { op, .. }, index) in fields.iter().zip(0..) {
        b.replace(*op, b.before(*op).bitcast(b.slice(all, index * lanes, lanes), op.result().shape().element));
    }
}
