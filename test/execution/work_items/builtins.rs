//! SPIR-V's built-ins that mean something only where a subgroup has several work-items.

use super::{for_lanes, numbers};
use crate::{harness::*, text::type_of};

/// From the numbers of a subgroup of 16, and a lane.
type Meaning = fn(&[i32], usize) -> i32;

/// The result's type, the name and the operands. `%x` is the lane's number, and `%bits` has 0x0ff0 in its first dword.
const CALLS: [(&str, &str, &str, Meaning); 17] = [
    ("<4 x i32>", "{BuiltIn}SubgroupEqMask", "", |_, lane| 1 << lane),
    ("<4 x i32>", "{BuiltIn}SubgroupGeMask", "", |_, lane| 0xffff & -1 << lane),
    ("<4 x i32>", "{BuiltIn}SubgroupGtMask", "", |_, lane| 0xffff & -2 << lane),
    ("<4 x i32>", "{BuiltIn}SubgroupLeMask", "", |_, lane| (2 << lane) - 1),
    ("<4 x i32>", "{BuiltIn}SubgroupLtMask", "", |_, lane| (1 << lane) - 1),
    ("i1", "GroupNonUniformAllEqual", "i32 3, i32 %x", |all, _| all.iter().all(|&x| x == all[0]).into()),
    ("i1", "GroupNonUniformAllEqual", "i32 3, i32 7", |_, _| 1),
    ("<4 x i32>", "GroupNonUniformBallot", "i32 3, i1 %is_small", |all, _| {
        (0..16).map(|lane| i32::from(all[lane] < 500) << lane).sum()
    }),
    ("i32", "GroupNonUniformBallotBitCount", "i32 3, i32 2, <4 x i32> %bits", |_, lane| lane.clamp(4, 12) as i32 - 4),
    ("i1", "GroupNonUniformBallotBitExtract", "i32 3, <4 x i32> %bits, i32 %low", |all, lane| {
        0x0ff0 >> (all[lane] % 16) & 1
    }),
    ("i32", "GroupNonUniformBallotFindLSB", "i32 3, <4 x i32> %bits", |_, _| 4),
    ("i32", "GroupNonUniformBallotFindMSB", "i32 3, <4 x i32> %bits", |_, _| 11),
    ("i1", "GroupNonUniformElect", "i32 3", |_, lane| (lane == 0).into()),
    ("i1", "GroupNonUniformInverseBallot", "i32 3, <4 x i32> %bits", |_, lane| 0x0ff0 >> lane & 1),
    ("i32", "GroupNonUniformRotateKHR", "i32 3, i32 %x, i32 5", |all, lane| all[(lane + 5) % 16]),
    ("i32", "SubgroupShuffleDownINTEL", "i32 %x, i32 %low, i32 3", |all, lane| {
        all.get(lane + 3).map_or_else(|| all[lane - 13] % 16, |&x| x)
    }),
    ("i32", "SubgroupShuffleUpINTEL", "i32 %low, i32 %x, i32 3", |all, lane| {
        if lane < 3 { all[lane + 13] % 16 } else { all[lane - 3] }
    }),
];

/// Each kernel gets its number by the first, and gives its result by the second.
const BLOCKS: [&str; 2] = ["__spirv_SubgroupBlockReadINTEL", "__spirv_SubgroupBlockWriteINTEL"];

fn spellings(name: &str) -> impl Iterator<Item = String> {
    let all = ["BuiltIn", ""].map(|prefix| format!("__spirv_{}", name.replace("{BuiltIn}", prefix)));
    all.into_iter().take(1 + usize::from(name.contains('{')))
}

pub fn tested_builtins() -> impl Iterator<Item = String> {
    CALLS.iter().flat_map(|call| spellings(call.1)).chain(BLOCKS.map(str::to_owned))
}

#[test]
fn builtins_see_the_whole_subgroup() {
    let ([read, write], all) = (BLOCKS, numbers(16));
    for (name, (ty, _, operands, meaning)) in
        CALLS.iter().flat_map(|call| spellings(call.1).map(move |name| (name, call)))
    {
        let types = Vec::from_iter(operands.split_terminator(", ").map(type_of)).join(", ");
        let to_dword = match *ty {
            "i1" => "zext i1 %result to i32",
            "i32" => "freeze i32 %result",
            _ => "extractelement <4 x i32> %result, i32 0",
        };
        let source = format!(
            "declare {ty} @{name}({types})
            declare i32 @{read}(ptr addrspace(1))
            declare void @{write}(ptr addrspace(1), i32)
            define spir_kernel void @k(ptr addrspace(1) %all) !intel_reqd_sub_group_size !{{i32 16}} {{
              %x = call i32 @{read}(ptr addrspace(1) %all)
              %low = and i32 %x, 15
              %is_small = icmp slt i32 %x, 500
              %bits = freeze <4 x i32> <i32 4080, i32 0, i32 0, i32 0>
              %result = call {ty} @{name}({operands})
              %dword = {to_dword}
              call void @{write}(ptr addrspace(1) %all, i32 %dword)
              ret void
            }}"
        );
        let found =
            compile_for(&source, for_lanes("pvc")).threads([16, 1, 1]).checked().run(&[buffer(&all)]).get::<i32>(0);
        assert_eq!(found, Vec::from_iter((0..16).map(|lane| meaning(&all, lane))), "{name}");
    }
}
