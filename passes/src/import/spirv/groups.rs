//! Reductions, scans and broadcasts, in a group or in a subgroup.

use genx_dialects::Coordinate;

use crate::{
    import::{
        common::{
            builtins::{coordinates, linear},
            reductions::Combiner,
            subgroups::{Among, from_work_item, in_clusters, in_group, in_subgroup, require_stated_size},
        },
        core::prelude::*,
    },
    subgroup::exchange,
};

pub const ROWS: &[Row] = &[
    (
        "__spirv_Group{,NonUniform}{IAdd,FAdd,SMin,UMin,FMin,SMax,UMax,FMax} \
         __spirv_GroupNonUniform{IMul,FMul,BitwiseAnd,BitwiseOr,BitwiseXor,LogicalAnd,LogicalOr,LogicalXor} \
         __spirv_Group{IMul,FMul,BitwiseAnd,BitwiseOr,BitwiseXor,LogicalAnd,LogicalOr,LogicalXor}KHR",
        One(arithmetic),
    ),
    ("__spirv_Group{,NonUniform}{Any,All}", One(|s| combine(s, Among::All, 1))),
    ("__spirv_GroupBroadcast __spirv_GroupNonUniformBroadcast", One(broadcast)),
];

/// By the scope in the first operand.
fn is_for_subgroup<'c>(s: &Site<'_, 'c>) -> Result<'c, bool> {
    let is_for_subgroup = s.choice(0, "execution scope", 2, &[false, true])?;
    if is_for_subgroup { require_stated_size(s).map(|()| true) } else { Ok(false) }
}

fn arithmetic<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    if let Some(among) =
        s.choice(1, "group operation", 0, &[Some(Among::All), Some(Among::UpToSelf), Some(Among::Earlier), None])?
    {
        return combine(s, among, 2);
    }
    let size = u32::try_from(s.constant(3)?).ok().filter(|&size| size.is_power_of_two() && size <= 32);
    s.require(is_for_subgroup(s)?, "only a subgroup has clusters")?;
    let size = size.ok_or_else(|| s.error("a cluster has a power of two of work-items, up to 32"))?;
    Ok(in_clusters(s.b, &combiner(s, 2)?, s.operand(2)?, size, 1))
}

/// For the value in operand number `index`.
fn combiner<'a, 'c>(s: &Site<'a, 'c>, index: usize) -> Result<'c, Combiner<'a, 'c>> {
    let name = ["__spirv_Group", "NonUniform", "Bitwise", "Logical", "I"]
        .iter()
        .fold(&*s.name, |name, start| name.trim_start_matches(start));
    let name = name.trim_end_matches("KHR").to_lowercase().replace("any", "or").replace("all", "and");
    let shape = s.operand(index)?.shape();
    s.require(shape == s.result()? && name.starts_with('f') == shape.element.is_float(), "the value has a wrong type")?;
    Combiner::named(s, &name)
}

fn combine<'c>(s: &Site<'_, 'c>, among: Among, index: usize) -> Result<'c, Value<'c>> {
    let (b, own, combiner) = (s.b, s.operand(index)?, combiner(s, index)?);
    // OpenCL's identities, where they are not our own.
    let identity = match &s.name[s.name.len() - 4..] {
        _ if among != Among::Earlier => combiner.neutral(own.shape()),
        "FAdd" => b.float(own.shape(), 0.0),
        "FMin" => b.float(own.shape(), f64::INFINITY),
        "FMax" => b.float(own.shape(), f64::NEG_INFINITY),
        _ => combiner.neutral(own.shape()),
    };
    if is_for_subgroup(s)? {
        Ok(in_subgroup(b, &combiner, among, own, identity))
    } else {
        in_group(s, &combiner, among, own, identity)
    }
}

fn broadcast<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, own, id) = (s.b, s.operand(1)?, s.operand(2)?);
    s.require(id.shape().element.is_integer() && id.shape().lanes <= 3, "the id must be up to three integers")?;
    let id = b.insert(b.int(Element::I32.vector(3), 0), b.resize(CastOp::Zext, id, Element::I32), 0);
    let id = [0, 1, 2].map(|axis| b.slice(id, axis, 1));
    if is_for_subgroup(s)? {
        return Ok(exchange(b, own, id[0]));
    }
    from_work_item(s, own, linear(b, id, coordinates(b, Coordinate::LocalSize, Element::I32)))
}
