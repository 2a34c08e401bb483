//! Gathers or scatters of neighbouring dwords, such as the channels of a pixel, become one message with a vector for each lane.

use genx_dialects::DataSize;

use crate::{
    access::{
        per_lane::{MessageAction, MessageForm, PerLane},
        transfer::{Transfer, supersede},
    },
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
    summary: "Load or store consecutive dwords at each lane's address with one message",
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
    transfer: Transfer<'c>,
    /// The addresses are the sum of these.
    base: Value<'c>,
    offsets: Literal,
}

impl<'c> Field<'c> {
    fn of(op: Op<'c>, device: &Device) -> Option<Self> {
        let transfer @ Transfer { access, address, shape, .. } = Transfer::of(op).filter(|it| !it.is_contiguous())?;
        let fills_registers = shape.element.bytes() == FIELD_BYTES && shape.bytes().is_multiple_of(device.grf_bytes);
        let is_aligned = matches!(access.space, Space::Global | Space::Slm) && access.align >= FIELD_BYTES;
        let is_plain = is_aligned && !access.is_volatile && transfer.is_store == transfer.data.is_some();
        let (mut base, mut offsets) = (address, Literal::splat(address.shape(), 0));
        for _ in 0..MAX_TERMS {
            let Some([rest, term]) = inputs_of(AluOp::Add, base) else { break };
            let Some(term) = term.literal() else { break };
            (base, offsets) =
                (rest, Literal::from_fn(term.shape(), |lane| offsets.lane(lane).wrapping_add(term.lane(lane))));
        }
        (fills_registers && is_plain).then_some(Self { op, transfer, base, offsets })
    }

    fn is_followed_by(&self, next: &Self) -> bool {
        let kind =
            |field: &Self| (field.base, field.transfer.mask, field.transfer.is_store, field.transfer.access.space);
        let is_next = |(own, other): (u64, u64)| other.wrapping_sub(own) == u64::from(FIELD_BYTES);
        kind(self) == kind(next) && self.offsets.lanes().zip(next.offsets.lanes()).all(is_next)
    }
}

fn merge<'c>(fields: &[&Field<'c>], b: &Builder<'c>) {
    // An earlier merge may have replaced the operands, which a gather can have loaded.
    let transfers = Vec::from_iter(fields.iter().filter_map(|field| Transfer::of(field.op)));
    let Transfer { access, address, mask, shape, is_store, .. } = transfers[0];
    b.before(fields[if is_store { fields.len() - 1 } else { 0 }].op);
    let stored = Vec::from_iter(transfers.iter().filter_map(|it| Some(b.bitcast(it.data?, Element::I32))));
    let action = if is_store { MessageAction::Store } else { MessageAction::Load { is_volatile: false } };
    let message = Message { vector: fields.len() as u32, ..Message::new(access.space, DataSize::D32) };
    let (form, data) = (MessageForm { action, message, is_legacy: false }, is_store.then(|| b.concat(&stored)));
    let loaded =
        PerLane { form, address, mask, data: Vec::from_iter(data), cache: None, surface: None }.build(b, Element::I32);
    for (&&Field { op, .. }, index) in fields.iter().zip(0..) {
        let own =
            |all| b.before(op).bitcast(b.slice(all, index * shape.lanes, shape.lanes), op.result().shape().element);
        supersede(b, op, loaded.map(own));
    }
}
