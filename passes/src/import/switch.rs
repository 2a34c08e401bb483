//! A switch becomes a jump table if its cases lie close together, and otherwise a chain of comparisons.

use genx_dialects::{AluOp, CastOp, Edge, Element, IntRelation, Terminator, ir::Value};

use super::{integers::Integer, kernel::Kernel};
use crate::planning::jump_table::{MAX_ENTRIES, least_case};

/// Builds all but the last branch. `edges` has one for each case, then the default.
pub fn choose<'c>(
    kernel: &Kernel<'_, 'c>,
    flag: &Integer<'_, 'c>,
    cases: &[u64],
    edges: Vec<Edge<'c>>,
) -> Terminator<'c> {
    let limbs = flag.lanes().limbs() as usize;
    if limbs == 1 {
        return choose_narrow(kernel, flag.value(), cases, edges);
    }
    // A wide flag becomes the number of its case.
    let (number, count) = (|number| kernel.b.int(Element::I32.scalar(), number), (cases.len() / limbs) as u64);
    let chosen = (0..).zip(cases.chunks(limbs)).fold(number(-1), |other, (at, case)| {
        kernel.b.select(flag.compare(IntRelation::Eq, &flag.with_limbs(case)), number(at), other)
    });
    choose_narrow(kernel, chosen, &Vec::from_iter(0..count), edges)
}

fn choose_narrow<'c>(
    kernel: &Kernel<'_, 'c>,
    flag: Value<'c>,
    cases: &[u64],
    mut edges: Vec<Edge<'c>>,
) -> Terminator<'c> {
    let (b, element) = (kernel.b, flag.shape().element);
    let signed: Vec<_> = cases.iter().map(|&case| element.signed(case)).collect();
    if let Some(least) = least_case(&signed) {
        // Clamped first, so that the high bits of a wide flag count.
        let distance = b.alu_by(AluOp::Umin, b.alu_by(AluOp::Sub, flag, least), MAX_ENTRIES.into());
        let cases = signed.iter().map(|case| (case - least) as u32).collect();
        return Terminator::Switch(b.resize(CastOp::Zext, distance, Element::I32), cases, edges);
    }
    let default = edges.pop().expect("a switch has a default");
    for (case, taken) in signed.into_iter().zip(edges) {
        let next = kernel.block_after(kernel.block());
        let matches = b.icmp_to(IntRelation::Eq, flag, case);
        b.op(Terminator::Branch(matches, [taken, Edge { target: next, arguments: vec![] }]));
        kernel.enter(next);
    }
    Terminator::Jump(default)
}
