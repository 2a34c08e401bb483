//! Our own structured ops, `genx.simd_if` and `genx.simd_loop`, as blocks with divergent branches.

use super::{common::masks::per_lane, core::prelude::*};

pub const ROWS: &[Row] = &[
    ("genx.simd_if", Control(simd_if)),
    ("genx.simd_loop", Control(simd_loop)),
    ("genx.{load,store}", Many(|s| per_lane(s, |s| Ok(s.copy())))),
    (
        "genx.{diverge,active_lanes,unmask,trap,implicit,simt_lane}",
        Refused("it is left by `genx-translate-functions`, so go on with the passes that follow that"),
    ),
];

fn diverge<'c>(lanes: Value<'c>, edges: [Edge<'c>; 2], b: &Builder<'c>) {
    b.op(Terminator::Branch(b.value(genx::Diverge { lanes }, Element::I1.scalar()), edges));
}

fn simd_if<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let b = frame.b;
    let [then, otherwise, join] = b.new_blocks();
    diverge(frame.parts_of(op.operand(0))[0], [then, otherwise].map(|target| Edge { target, arguments: vec![] }), b);
    for (arm, entry) in [then, otherwise].into_iter().zip(op.entries()) {
        b.at_end(arm);
        let translated = entry.map(|entry| frame.translate_region(entry, vec![])).transpose()?;
        for (block, values) in translated.map_or(vec![(arm, vec![])], |(exits, _)| exits) {
            b.at_end(block).op(Terminator::Jump(frame.edge(op, join, values)?));
        }
    }
    resume(frame, op, join)
}

fn simd_loop<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let b = frame.b;
    let [body, exit] = b.new_blocks();
    b.op(Terminator::Jump(frame.edge(op, body, frame.all_parts(&op.operands()))?));
    b.at_end(body);
    let was_in_loop = std::mem::replace(&mut frame.is_in_loop, true);
    for (block, mut values) in frame.translate_region(op.blocks()[0], body.arguments())?.0 {
        let again = values.remove(0);
        diverge(again, [frame.edge(op, body, values.clone())?, frame.edge(op, exit, values)?], b.at_end(block));
    }
    frame.is_in_loop = was_in_loop;
    resume(frame, op, exit)
}

/// Goes on in `join`, which no edge has given arguments if the regions of `op` never end.
fn resume<'c>(frame: &Frame<'_, 'c>, op: Op<'c>, join: Block<'c>) -> Result<'c, Vec<Value<'c>>> {
    frame.b.at_end(join);
    if join.predecessors().is_empty() { frame.site(op).undefined_results() } else { Ok(join.arguments()) }
}
