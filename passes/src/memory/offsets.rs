//! Lets messages that are a constant apart share one address, and leaves only the offsets that are free.

use crate::{
    access::{
        address::{Sum, advance},
        per_lane::is_legacy,
    },
    analysis::alignment::Alignments,
    optimize::simplify,
    pass::CSE,
    planning::features,
    prelude::*,
};

/// What the messages that share an address have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Family<'c> {
    /// The address, less the constant of its first lane.
    base: Sum<'c>,
    /// SLM checks its bounds before it adds the offset, so there the shared address must be one that is really
    /// accessed: the lowest among messages that run together, under one mask.
    guard: Option<(Block<'c>, Option<Value<'c>>)>,
}

pub const PASS: Pass = Pass {
    name: "genx-share-addresses",
    summary: "Let messages a constant apart share an address, through immediate offsets where the device has them",
    options: Target::OPTIONS,
    run: |context| {
        pass::require_imported(context)?;
        pass::sequence(context, &[CSE])?;
        pass::each_function_for_target(context, share)?;
        pass::sequence(context, &[simplify::PASS, CSE])
    },
};

fn share<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    // The hardware scales the address of a legacy block.
    let ops = function.ops().into_iter().filter(|&op| !is_legacy(op) || op.attribute::<()>("block").is_none());
    let messages: Vec<(Op, Message)> = ops.filter_map(|op| Some((op, op.attribute("message")?))).collect();
    for &(op, Message { scale, offset, .. }) in &messages {
        let scaled = b.before(op).alu_by(AluOp::Shl, op.operand(0), scale.ilog2().into());
        set_address(op, advance(b, if scale == 1 { op.operand(0) } else { scaled }, offset), 0, b);
    }

    let alignments = Alignments::of(function, &Cfg::of(function));
    let members: Vec<_> = messages.iter().map(|&(op, message)| member(op, message.space, &alignments)).collect();
    let mut families = FxHashMap::<&Family, (i64, i64)>::default();
    for (family, constant) in &members {
        let (lowest, highest) = families.entry(family).or_insert((*constant, *constant));
        (*lowest, *highest) = (i64::min(*lowest, *constant), i64::max(*highest, *constant));
    }
    for (&(op, message), (family, constant)) in messages.iter().zip(&members) {
        let (lowest, highest) = families[family];
        let anchor = if family.guard.is_some() { lowest } else { 0 };
        let offset = constant.wrapping_sub(anchor);
        // A surface has bounds too, and there an access beyond them is no fault.
        let takes_offset = !is_legacy(op) && message.space.state().is_none();
        let is_free = takes_offset && features::is_immediate_offset(target.device, offset, message.data.memory_bytes());
        let is_shared = lowest != highest;
        if is_shared || (is_free && offset != 0) {
            let base = family.base.clone().plus(anchor).build(b.after_value(op.operand(0)));
            if is_free {
                set_address(op, base, offset as i32, b)
            } else {
                set_address(op, advance(b, base, offset), 0, b)
            }
        }
    }
    Ok(())
}

/// The family of a message, and its distance from the family's base.
fn member<'c>(op: Op<'c>, space: Space, alignments: &Alignments<'c>) -> (Family<'c>, i64) {
    let sum = Sum::of(op.operand(0), alignments);
    let constant = sum.constants[0];
    let mask = op.operands().into_iter().find(|operand| operand.shape().is_mask() && operand.splat_bits() != Some(1));
    let guard = (space == Space::Slm).then_some((op.block(), mask));
    (Family { base: sum.plus(constant.wrapping_neg()), guard }, constant)
}

fn set_address<'c>(op: Op<'c>, address: Value<'c>, offset: i32, b: &Builder<'c>) {
    let message: Message = op.attribute("message").expect("a message");
    b.set_operand(Use { user: op, index: 0 }, address);
    b.set_attribute(op, "message", Message { scale: 1, offset, ..message });
}
