//! Baling. Ops are visited last to first; each that is still needed becomes an instruction, which takes in as many of
//! the ops around it as is profitable. What no instruction uses any more is erased when its turn comes.

mod alu;
mod arithmetic;
mod casts;
mod choices;
mod folding;
mod messages;
mod retype;
mod selection;
mod sources;
mod special;
mod surfaces;
mod ternary;
mod units;
mod views;

use genx_dialects::{Instruction, Operand};
use genx_visa::{Mark, Opcode};

use crate::{
    analysis::alignment::Alignments,
    bales::is_ready_to_assign,
    idioms::without_bitcasts,
    marks::{mark, marks_of},
    prelude::*,
};

/// What is known about the function that is being baled.
struct Baler<'c> {
    device: &'static Device,
    max_lanes: u32,
    cfg: Cfg<'c>,
    alignments: Alignments<'c>,
    /// For each value, the writes that would like to update it in place.
    writes: FxHashMap<Value<'c>, Vec<Op<'c>>>,
}

pub fn bale<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let cfg = Cfg::of(function);
    let ops = cfg.ops();
    let mut writes = FxHashMap::<_, Vec<_>>::default();
    for (op, write) in ops.iter().filter_map(|&op| Some((op, op.get::<genx::Write>()?))) {
        writes.entry(without_bitcasts(write.base)).or_default().push(op);
    }
    let baler = Baler {
        device: target.device,
        max_lanes: target.max_lanes,
        alignments: Alignments::of(function, &cfg),
        cfg,
        writes,
    };
    for op in ops.into_iter().rev() {
        match op {
            _ if op.is_detached() => {}
            _ if op.is_dead() => b.erase(op),
            _ if is_ready_to_assign(op) => {}
            _ => baler.replace(op, b.before(op))?,
        }
    }
    Ok(())
}

impl<'c> Baler<'c> {
    fn replace(&self, op: Op<'c>, b: &Builder<'c>) -> Result<'c> {
        if self.write_from_message(op, b) {
            return Ok(());
        }
        let instruction = self.message(op, b).or_else(|| self.alu(op));
        let fault = || {
            op.unsupported(format_args!(
                "no vISA instruction does this '{}'; an earlier pass has to lower it",
                op.name()
            ))
        };
        if op.get::<genx::Freeze>().is_some() && !marks_of(op.location()).contains(&Mark::Undefined) {
            mark(b, Mark::Frozen);
        }
        let instruction = instruction.ok_or_else(fault)?;
        if let Some(division) = absorbed_division(op, &instruction) {
            b.locate(division.location());
        }
        substitute(op, instruction, b);
        Ok(())
    }
}

/// The division that `instruction` does for a write or a select. A divisor of zero is reported at its line.
fn absorbed_division<'c>(op: Op<'c>, instruction: &Instruction<'c>) -> Option<Op<'c>> {
    let divides =
        matches!(&instruction.operation, View::VisaAlu(alu) if matches!(alu.opcode, Opcode::Div | Opcode::Mod));
    (divides && op.get::<genx::Alu>().is_none()).then(|| without_bitcasts(op.operand(1)).definition())?
}

/// Builds `instruction` to give the result of `op`, and erases `op`.
fn substitute<'c>(op: Op<'c>, instruction: Instruction<'c>, b: &Builder<'c>) {
    if instruction.operands[0] == Operand::NULL {
        b.op(instruction);
        b.erase(op);
    } else {
        b.replace(op, b.value(instruction, op.result().shape()));
    }
}
