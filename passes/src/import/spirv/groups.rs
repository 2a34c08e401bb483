//! What the work-items of a group or a subgroup do together. A subgroup has one, and a group goes through SLM.

use genx_dialects::{Coordinate, Scope};

use super::barriers::fence;
use crate::import::{
    common::{
        builtins::{coordinates, group_size, index_in_group, linear, require_subgroups_of_one},
        launch::allocate,
        reductions::Combiner,
    },
    core::prelude::*,
};

pub const ROWS: &[Row] = &[
    (
        "__spirv_Group{,NonUniform}{IAdd,FAdd,SMin,UMin,FMin,SMax,UMax,FMax} \
         __spirv_GroupNonUniform{IMul,FMul,BitwiseAnd,BitwiseOr,BitwiseXor,LogicalAnd,LogicalOr,LogicalXor} \
         __spirv_Group{IMul,FMul,BitwiseAnd,BitwiseOr,BitwiseXor,LogicalAnd,LogicalOr,LogicalXor}KHR",
        One(|s| combine(s, s.choice(1, "group operation", 0, &[Among::All, Among::UpToSelf, Among::Earlier])?, 2)),
    ),
    ("__spirv_Group{,NonUniform}{Any,All}", One(|s| combine(s, Among::All, 1))),
    (
        "__spirv_GroupBroadcast __spirv_GroupNonUniform{Broadcast,BroadcastFirst,Shuffle,ShuffleXor,ShuffleUp,ShuffleDown}",
        One(broadcast),
    ),
    ("__spirv_SubgroupShuffle{,Xor}INTEL", One(|s| require_subgroups_of_one(s).and_then(|()| s.operand(0)))),
];

/// The most work-items in a group, and the most bytes that each shares at once.
const GROUP_SIZE: u64 = 1024;
const SLOT_BYTES: u32 = 8;

/// Whose values a work-item gets.
#[derive(Clone, Copy, PartialEq)]
enum Among {
    All,
    UpToSelf,
    Earlier,
}

/// By the scope in the first operand.
fn is_for_subgroup<'c>(s: &Site<'_, 'c>) -> Result<'c, bool> {
    let is_for_subgroup = s.choice(0, "execution scope", 2, &[false, true])?;
    if is_for_subgroup { require_subgroups_of_one(s).map(|()| true) } else { Ok(false) }
}

fn combine<'c>(s: &Site<'_, 'c>, among: Among, index: usize) -> Result<'c, Value<'c>> {
    let name = ["__spirv_Group", "NonUniform", "Bitwise", "Logical", "I"]
        .iter()
        .fold(&*s.name, |name, start| name.trim_start_matches(start));
    let name = name.trim_end_matches("KHR").to_lowercase().replace("any", "or").replace("all", "and");
    let (b, own, combiner) = (s.b, s.operand(index)?, Combiner::named(s, &name)?);
    s.require(
        own.shape() == s.result()? && name.starts_with('f') == own.shape().element.is_float(),
        "the value has a wrong type",
    )?;
    // OpenCL's identities, where they are not our own.
    let identity = match &*name {
        "fadd" => b.float(own.shape(), 0.0),
        "fmin" => b.float(own.shape(), f64::INFINITY),
        "fmax" => b.float(own.shape(), f64::NEG_INFINITY),
        _ => combiner.enabled_lanes(own, Some(b.int(own.shape().mask(), 0))),
    };
    if is_for_subgroup(s)? {
        return Ok(if among == Among::Earlier { identity } else { own });
    }
    let count = if among == Among::All { group_size(b) } else { b.alu_by(AluOp::Add, index_in_group(b), 1) };
    exchange(s, own, |of_item| {
        let [_, before, total] = b.repeat([b.int(count.shape(), 0), identity, identity], |[item, _, total]| {
            let next = b.alu_by(AluOp::Add, item, 1);
            ([next, total, combiner.combine(total, of_item(item))], b.icmp(IntRelation::Ult, next, count))
        });
        if among == Among::Earlier { before } else { total }
    })
}

fn broadcast<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, own) = (s.b, s.operand(1)?);
    if is_for_subgroup(s)? {
        return Ok(own);
    }
    let id = s.operand(2)?;
    s.require(id.shape().element.is_integer() && id.shape().lanes <= 3, "the id must be up to three integers")?;
    let id = b.insert(b.int(Element::I32.vector(3), 0), b.resize(CastOp::Zext, id, Element::I32), 0);
    let item =
        linear(b, [0, 1, 2].map(|axis| b.slice(id, axis, 1)), coordinates(b, Coordinate::LocalSize, Element::I32));
    exchange(s, own, |of_item| of_item(item))
}

/// Lets `read` look at the values of all work-items.
fn exchange<'c>(
    s: &Site<'_, 'c>,
    own: Value<'c>,
    read: impl FnOnce(&dyn Fn(Value<'c>) -> Value<'c>) -> Value<'c>,
) -> Result<'c, Value<'c>> {
    let (b, shape) = (s.b, own.shape());
    s.support(
        shape.bytes() <= SLOT_BYTES,
        format_args!("a group shares at most {SLOT_BYTES} bytes of each work-item at once"),
    )?;
    let slots = s.check(allocate(
        b,
        Some("values of a group".to_owned()),
        GROUP_SIZE * u64::from(SLOT_BYTES),
        SLOT_BYTES.into(),
    ))?;
    let slot = |item| b.add(slots, b.alu_by(AluOp::Mul, item, SLOT_BYTES.into()));
    let access = Access { space: Space::Slm, align: SLOT_BYTES, is_volatile: false };
    let meet = || fence(s, Some(Scope::Group), 0x100).map(|()| _ = b.op(genx::Barrier {}));
    b.op(genx::Store { access, address: slot(index_in_group(b)), value: own, mask: None });
    meet()?;
    let result = read(&|item| b.value(genx::Load { access, address: slot(item), mask: None, passthru: None }, shape));
    meet().map(|()| result)
}
