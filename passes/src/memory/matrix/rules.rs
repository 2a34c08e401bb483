//! What 2D block messages ask of a matrix. Where a rule is broken they give wrong data, and no fault.

use super::windows::Located;
use crate::{analysis::alignment::Alignments, planning::tiles, prelude::*};

/// The most rows, and the most bytes in one.
pub const LARGEST: i64 = 1 << 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlockRule<'c> {
    /// Of a power of two.
    Multiple(Value<'c>, u32),
    /// From the one number to the other.
    Between(Value<'c>, i64, i64),
    Ordered(Value<'c>, Value<'c>),
}

/// Each rule, with what to say if it is broken.
pub fn of(at: Located<'_>) -> [(BlockRule<'_>, &'static str); 8] {
    let size = at.window.element_bytes;
    let multiple = |elements, bytes: u32| BlockRule::Multiple(elements, bytes.div_ceil(size));
    let row = |elements| BlockRule::Between(elements, (64 / size).into(), LARGEST / i64::from(size));
    [
        (BlockRule::Multiple(at.base, 64), "the matrix may not start at a multiple of 64 bytes"),
        (row(at.width), "its rows do not have 64 to 2^24 bytes"),
        (multiple(at.width, 4), "its rows may not be whole dwords"),
        (BlockRule::Between(at.height, 1, LARGEST), "it has not 1 to 2^24 rows"),
        (multiple(at.pitch, 16), "its pitch may not be a multiple of 16 bytes"),
        (row(at.pitch), "its pitch is not from its width to 2^24 bytes"),
        (BlockRule::Ordered(at.width, at.pitch), "its pitch is not from its width to 2^24 bytes"),
        (multiple(at.column, 4), "the block may not start on a dword"),
    ]
}

/// A rule that the kernel itself may break, even if its arguments and what it loads are as `alignments` hopes.
pub fn broken<'c>(op: Op<'c>, at: Located<'c>, alignments: &Alignments<'c>) -> Option<&'static str> {
    let number = |value: Value| value.splat_bits().map(|bits| bits as i64);
    let may_hold = |rule| match rule {
        BlockRule::Multiple(value, of) => alignments.multiple(value) >= of,
        BlockRule::Between(value, least, greatest) => number(value).is_none_or(|it| (least..=greatest).contains(&it)),
        BlockRule::Ordered(x, y) => number(x).zip(number(y)).is_none_or(|(x, y)| x <= y),
    };
    if at.window.space != Space::Global {
        return Some("it is not in global memory");
    }
    let is_ragged_store = op.get::<genx::StoreWindow>().is_some() && tiles::stores(at.window).is_empty();
    let broken = of(at).into_iter().find(|&(rule, _)| !may_hold(rule)).map(|(_, fault)| fault);
    broken.or(is_ragged_store.then_some("the block's rows are not whole dwords"))
}

/// Whether all `rules` hold, of which there is at least one.
pub fn test<'c>(rules: impl IntoIterator<Item = BlockRule<'c>>, b: &Builder<'c>) -> Value<'c> {
    let test = |rule| match rule {
        BlockRule::Multiple(value, of) => b.icmp_to(IntRelation::Eq, b.alu_by(AluOp::And, value, (of - 1).into()), 0),
        BlockRule::Between(value, least, greatest) => {
            b.icmp_to(IntRelation::Ule, b.alu_by(AluOp::Add, value, -least), greatest - least)
        }
        BlockRule::Ordered(x, y) => b.icmp(IntRelation::Sle, x, y),
    };
    rules.into_iter().map(test).reduce(|x, y| b.and(x, y)).expect("a rule to test")
}
