//! The calls that give a thread's place in the launch, and the time.

use genx_dialects::Axis;
use genx_visa::Predefined;

use super::last_word;
use crate::import::{
    common::{builtins::builtin, lanes::extract},
    core::prelude::*,
    vc::read_register,
};

pub const ROWS: &[Row] = &[
    (
        "__spirv_{BuiltIn,}{LocalInvocationId,WorkgroupId,WorkgroupSize,EnqueuedWorkgroupSize,NumWorkgroups}{,_x,_y,_z} \
         __spirv_{BuiltIn,}{GlobalSize,GlobalInvocationId,GlobalOffset}{,_x,_y,_z}",
        One(along_an_axis),
    ),
    (
        "__spirv_{BuiltIn,}{GlobalLinearId,LocalInvocationIndex,SubgroupId,NumSubgroups,NumEnqueuedSubgroups} \
         __spirv_{BuiltIn,}{SubgroupLocalInvocationId,SubgroupSize,SubgroupMaxSize,GlobalHWThreadIDINTEL,SubDeviceIDINTEL}",
        One(|s| builtin(s, &s.name, s.result()?.element)),
    ),
    ("__spirv_{BuiltIn,}Subgroup{Eq,Ge,Gt,Le,Lt}Mask", One(|s| builtin(s, &s.name, Element::I32))),
    ("__spirv_ReadClockKHR", One(|s| read_register(s, Predefined::Timestamp))),
];

/// The axis is the end of the name, or else the argument.
fn along_an_axis<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let all = builtin(s, &s.name, s.result()?.element)?;
    match Axis::from_keyword(last_word(s)) {
        Some(axis) => Ok(s.b.slice(all, axis as u32, 1)),
        None => extract(s, all, s.operand(0)?, 1),
    }
}
