//! Fits the messages to a surface to the device: legacy or LSC, and to SLM where the index stands for that.

use crate::{
    access::{
        address::advance,
        data,
        per_lane::{MessageAction, MessageForm, PerLane},
        request::Request,
        transfer::{Transfer, supersede},
    },
    analysis::indices::reserved_indices,
    planning::features,
    prelude::*,
};

const SLM_INDEX: u32 = genx_visa::Space::SHARED_INDEX;
const BINDING_TABLE_SIZE: u64 = 256;

pub const PASS: Pass = Pass {
    name: "genx-lower-surfaces",
    summary: "Fit each message to a surface to the device: legacy, LSC, or one to SLM",
    options: Target::OPTIONS,
    run,
};

lowerings! {
    static PATTERNS(&BindingTable<'c>) = {
        "fit-surface-message": Request => lower,
    }
}

struct BindingTable<'c> {
    device: &'static Device,
    /// The arguments that the host puts in the binding table.
    bound: Vec<Value<'c>>,
}

fn run(context: &mut PassContext) -> Option<()> {
    let device = Target::of(context)?.device;
    pass::require_imported(context)?;
    pass::each_function_with(context, PATTERNS, |function, b, set| {
        let arguments = function.entry().arguments().into_iter().zip(function.parameters());
        let bound = arguments.filter_map(|(argument, parameter)| parameter.role.state().map(|_| argument)).collect();
        let table = BindingTable { device, bound };
        set.walk(function.0, b, |rule, op| rule(op, b, &table))
    })
}

/// Whether `op` is a message whose surface may turn out to be SLM.
pub fn may_reach_slm(op: Op) -> bool {
    Request::of_surface(op).is_some_and(|request| possibly_reserved(&request).contains(&SLM_INDEX))
}

fn possibly_reserved(request: &Request) -> Vec<u32> {
    let index = request.fields.surface.filter(|_| request.fields.form.message.space == Space::Surface);
    index.map(reserved_indices).unwrap_or_default()
}

fn lower<'c>(
    op: Op<'c>,
    mut request: Request<'c>,
    b: &Builder<'c>,
    BindingTable { device, bound }: &BindingTable<'c>,
) -> Result<'c> {
    let (surface, reserved, form) = (op.operand(1), possibly_reserved(&request), &mut request.fields.form);
    if form.message.space == Space::Bindless && bound.contains(&surface) {
        return Err(op.error("this argument is in the binding table; a bindless surface is passed as a plain i32"));
    }
    let constant = surface.splat_bits().filter(|_| form.message.space == Space::Surface);
    if let Some(index) = constant.filter(|&index| index >= BINDING_TABLE_SIZE) {
        return Err(op.error(format_args!("the binding table has no index {index}")));
    }
    let was_legacy = form.is_legacy;
    form.is_legacy &= features::needs_legacy(device) || (has_legacy(*form, device) && !reserved.contains(&SLM_INDEX));
    let is_legacy = form.is_legacy;
    let shape = op.optional_result().map_or(Element::I32.scalar(), Value::shape);
    let result = if constant == Some(SLM_INDEX.into()) && (was_legacy || !features::needs_legacy(device)) {
        in_slm(request, shape, b, device)
    } else if is_legacy && request.is_block && reserved.contains(&SLM_INDEX) && !device.slm_oword_messages {
        return Err(op.unsupported(format_args!(
            "the surface may be shared local memory, for which {} has no oword messages",
            device.name
        )));
    } else if is_legacy || constant.is_some() {
        request.build(b, shape)
    } else {
        dispatch(request, surface, &reserved, shape, b, device)
    };
    supersede(b, op, result);
    Ok(())
}

fn has_legacy(MessageForm { action, message, .. }: MessageForm, device: &Device) -> bool {
    let bytes = message.data.memory_bytes();
    let has_action = match action {
        MessageAction::Atomic(update) => features::has_atomic(device, true, update, message.space, bytes),
        _ => bytes <= features::widest_element(true, message.space),
    };
    device.legacy_messages && has_action
}

/// To LSC no index is special, so each reserved one that `surface` may hold gets a message of its own, under a mask.
fn dispatch<'c>(
    request: Request<'c>,
    surface: Value<'c>,
    reserved: &[u32],
    shape: Shape,
    b: &Builder<'c>,
    device: &Device,
) -> Option<Value<'c>> {
    let Some((&index, others)) = reserved.split_first() else { return request.build(b, shape) };
    let is_it = b.icmp_to(IntRelation::Eq, surface, index.into());
    let under = |condition| {
        let (mut request, lanes) = (request.clone(), request.fields.address.shape().lanes);
        let condition = b.splat(condition, lanes);
        request.fields.mask = Some(request.fields.mask.map_or(condition, |mask| b.and(mask, condition)));
        request
    };
    let mut special = under(is_it);
    special.fields.surface = Some(b.int(surface.shape(), index.into()));
    let special = if index == SLM_INDEX { in_slm(special, shape, b, device) } else { special.build(b, shape) };
    let other = dispatch(under(b.not(is_it)), surface, others, shape, b, device);
    special.zip(other).map(|(special, other)| b.select(is_it, special, other))
}

/// The same access as every other one to SLM makes it.
fn in_slm<'c>(request: Request<'c>, shape: Shape, b: &Builder<'c>, device: &Device) -> Option<Value<'c>> {
    let Request { fields: PerLane { form: MessageForm { action, message, .. }, address, mask, data, .. }, is_block } =
        request;
    let address = advance(b, b.alu_by(AluOp::Shl, address, message.scale.ilog2().into()), message.offset);
    let is_legacy = features::needs_legacy(device);
    match action {
        MessageAction::Prefetch => None,
        MessageAction::Atomic(update) => Some(atomic_in_slm(update, message, address, mask, &data, shape, b)),
        _ if is_block && is_legacy => {
            let access = Access { space: Space::Slm, align: message.scale.max(4), is_volatile: false };
            let (data, is_store) = (data.first().copied(), action == MessageAction::Store);
            Transfer { access, address, mask, shape: data.map_or(shape, Value::shape), is_store, data }.build(b)
        }
        _ => {
            let form = MessageForm {
                action,
                message: Message { space: Space::Slm, scale: 1, offset: 0, ..message },
                is_legacy,
            };
            let fields = PerLane { form, address, mask, data, cache: None, surface: None };
            Request { fields, is_block }.build(b, shape)
        }
    }
}

/// A `genx.atomic`, which becomes a loop if SLM has no such message.
fn atomic_in_slm<'c>(
    update: AtomicOp,
    message: Message,
    address: Value<'c>,
    mask: Option<Value<'c>>,
    payloads: &[Value<'c>],
    shape: Shape,
    b: &Builder<'c>,
) -> Value<'c> {
    let bytes = message.data.memory_bytes();
    let float = [Element::F16, Element::F32, Element::F64].into_iter().find(|float| float.bytes() == bytes);
    let element = float.filter(|_| update.is_float()).unwrap_or(data::integer(bytes));
    let inputs = payloads.iter().map(|&payload| data::from_payload(b, payload, element)).collect();
    let old = b.value(genx::Atomic { update, space: Space::Slm, address, inputs, mask }, shape.with_element(element));
    b.bitcast(data::to_payload(b, old), shape.element)
}
