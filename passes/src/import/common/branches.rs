//! Branches and returns. A switch becomes a jump table if its cases lie close together, and otherwise a chain of comparisons.

use genx_dialects::switch_edges;

use super::integers::Integer;
use crate::{
    import::core::prelude::*,
    planning::jump_table::{MAX_ENTRIES, least_case},
};

pub const ROWS: &[Row] = &[
    ("{cf,llvm}.br", Control(jump)),
    ("{cf,llvm}.cond_br", Control(branch)),
    ("{cf,llvm}.switch", Control(switch)),
    ("{func,gpu,llvm}.return genx.{yield,repeat} gpu.yield", Control(exit)),
];

fn jump<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    note_unrolling(op, frame.b);
    let edge = frame.follow(op, Edge { target: op.successors()[0], arguments: op.operands() })?;
    Ok(frame.b.op(Terminator::Jump(edge)).results())
}

fn branch<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    note_unrolling(op, frame.b);
    let mut follow =
        |way| frame.follow(op, Edge { target: op.successors()[way], arguments: op.operand_group(way + 1) });
    let edges = [follow(0)?, follow(1)?];
    Ok(frame.b.op(Terminator::Branch(frame.parts_of(op.operand(0))[0], edges)).results())
}

/// A branch of a loop may have LLVM's hints, also where it comes from an `scf.for`.
fn note_unrolling(branch: Op, b: &Builder) {
    let hints = ["loop_annotation", "llvm.loop_annotation"].into_iter().find_map(|name| branch.attribute::<Attr>(name));
    let text = hints.map(|hints| hints.to_string()).unwrap_or_default();
    let Some((unrolling, _)) = text.split_once("unroll = <").and_then(|(_, rest)| rest.split_once('>')) else { return };
    let count = unrolling.split_once("count = ").and_then(|(_, rest)| rest.split(' ').next()?.parse::<u16>().ok());
    b.op(genx::Unroll { count: if unrolling.contains("disable = true") { 1 } else { count.unwrap_or(0).into() } });
}

fn exit<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    frame.exit(&op.operands());
    Ok(vec![])
}

fn switch<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, cases) = (frame.b, op.attribute("case_values").and_then(Attr::numbers).unwrap_or_default());
    let edges = switch_edges(op).into_iter().map(|edge| frame.follow(op, edge)).collect::<Result<_>>()?;
    let flag = Integer::operand(&frame.site(op), 0)?;
    let limbs = flag.lanes().limbs() as usize;
    if limbs == 1 {
        return Ok(choose(flag.value(), &cases, edges, b).results());
    }
    // A wide flag becomes the number of its case.
    let (number, count) = (|number| b.int(Element::I32.scalar(), number), (cases.len() / limbs) as u64);
    let chosen = (0..).zip(cases.chunks(limbs)).fold(number(-1), |other, (at, case)| {
        b.select(flag.compare(IntRelation::Eq, &flag.with_limbs(case)), number(at), other)
    });
    Ok(choose(chosen, &Vec::from_iter(0..count), edges, b).results())
}

/// `edges` has one for each case, then the default. Gives the last branch.
fn choose<'c>(flag: Value<'c>, cases: &[u64], mut edges: Vec<Edge<'c>>, b: &Builder<'c>) -> Op<'c> {
    let signed: Vec<_> = cases.iter().map(|&case| flag.shape().element.signed(case)).collect();
    if let Some(least) = least_case(&signed) {
        // Clamped first, so that the high bits of a wide flag count.
        let distance = b.alu_by(AluOp::Umin, b.alu_by(AluOp::Sub, flag, least), MAX_ENTRIES.into());
        let cases = signed.iter().map(|case| (case - least) as u32).collect();
        return b.op(Terminator::Switch(b.resize(CastOp::Zext, distance, Element::I32), cases, edges));
    }
    let default = edges.pop().expect("a switch has a default");
    for (case, taken) in signed.into_iter().zip(edges) {
        let [next] = b.new_blocks();
        let matches = b.icmp_to(IntRelation::Eq, flag, case);
        b.op(Terminator::Branch(matches, [taken, Edge { target: next, arguments: vec![] }]));
        b.at_end(next);
    }
    b.op(Terminator::Jump(default))
}
