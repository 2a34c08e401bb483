//! A destination's stride is at most 4, so writing a column of a matrix takes an instruction for each lane. Two columns
//! that lie evenly apart are interleaved instead, and written at half the stride.

use std::iter::successors;

use crate::prelude::*;

const MAX_STRIDE: u32 = 4;
/// How many writes back a partner is looked for.
const MAX_WRITES: usize = 64;

pub const PASS: Pass = Pass {
    name: "genx-pair-columns",
    summary: "Interleave the writes whose stride is too long for a destination",
    options: &[],
    run: |context| {
        pass::each_function(context, |function, b| {
            for write in function.ops().into_iter().filter(|op| op.get::<genx::Write>().is_some()) {
                successors(Some(write), |&write| pair(write, b)).for_each(drop);
            }
            Ok(())
        })
    },
};

fn stride_of(write: &genx::Write) -> Option<u32> {
    let shape = write.part.shape();
    let is_plain = write.index.is_none() && write.mask.is_none() && shape.lanes >= 4 && !shape.is_mask();
    write
        .region
        .uniform_stride(shape.lanes)
        .filter(|&stride| is_plain && stride > MAX_STRIDE && stride.is_power_of_two())
}

/// Replaces `op` and an earlier write with one, and gives that.
fn pair<'c>(op: Op<'c>, b: &Builder<'c>) -> Option<Op<'c>> {
    let write = op.get::<genx::Write>()?;
    let (stride, lanes) = (stride_of(&write)?, write.part.shape().lanes);
    let before = |(_, later): &(Op<'c>, genx::Write<'c>)| {
        let op = later.base.definition().filter(|it| it.block() == op.block() && later.base.sole_use().is_some())?;
        Some((op, op.get::<genx::Write>().filter(|write| write.index.is_none())?))
    };
    let chain = Vec::from_iter(successors(Some((op, write)), before).take(MAX_WRITES));
    let (last, offset) = (&chain[0].1, chain[0].1.region.offset);
    let position = chain.iter().position(|(_, other)| {
        stride_of(other) == Some(stride)
            && other.part.shape().lanes == lanes
            && other.region.offset.abs_diff(offset) == stride / 2
    })?;
    let (earlier, partner) = &chain[position];
    let lane_of = partner.region.inverse(lanes);
    let covers = |other: &genx::Write| other.region.elements(other.part.shape().lanes).any(|at| lane_of(at).is_some());
    if chain[..position].iter().any(|(_, other)| covers(other)) {
        return None;
    }
    let parts = if partner.region.offset < offset { [partner.part, last.part] } else { [last.part, partner.part] };
    let region = Region::strided(offset.min(partner.region.offset), 2 * lanes, stride / 2);
    b.replace(*earlier, partner.base);
    let joined = b.before(op).write(op.operand(0), b.interleave(&parts), region);
    b.replace(op, joined);
    joined.definition()
}
