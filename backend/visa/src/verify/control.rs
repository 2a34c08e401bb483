//! Labels, jumps and subroutines.

use genx_diagnostics::{Checked, one_of, require};

use super::{Verifier, VerifyError};
use crate::{Instruction, Label, Operation, Scalar};

/// Where a label is placed.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Nowhere,
    /// In the function with this number. The kernel itself is function 0.
    Inside(usize),
    StartOf(usize),
}

impl Verifier<'_> {
    pub(super) fn control_flow(self) -> Result<(), VerifyError> {
        let is_subroutine = |instruction: &Instruction| matches!(instruction.operation, Operation::Subroutine(_));
        let instructions = &self.kernel.instructions;
        if instructions.first().is_none_or(is_subroutine) {
            return Err(self.error(None, "it has no instructions of its own".to_owned().into()));
        }
        let functions: Vec<_> = instructions.chunk_by(|_, next| !is_subroutine(next)).collect();
        let numbered = || functions.iter().enumerate().flat_map(|(number, body)| body.iter().map(move |i| (number, i)));

        let mut places = vec![Place::Nowhere; self.kernel.labels.len()];
        for (function, instruction) in numbered() {
            place(&mut places, function, instruction).map_err(|message| self.error(Some(instruction), message))?;
        }
        for (function, instruction) in numbered() {
            let is_stack_function = function == 0 && self.function.is_some();
            target(&places, function, instruction)
                .and_then(|()| exit(instruction, is_stack_function))
                .map_err(|message| self.error(Some(instruction), message))?;
        }
        match functions.iter().filter_map(|body| body.last()).find(|last| !leaves(last)) {
            Some(last) => Err(self.error(Some(last), "a function must end with ret or jmp".to_owned().into())),
            None => Ok(()),
        }
    }

    pub(super) fn switch(self, index: Scalar, labels: &[Label], lanes: u32) -> Checked {
        self.has(!self.device.fused_eus, "switchjmp")?;
        one_of("execution size", lanes, &[1])?;
        require!((1..=32).contains(&labels.len()), "a switch has 1 to 32 labels");
        self.integer_below("the index", index, labels.len() as u32)
    }
}

fn place(places: &mut [Place], function: usize, instruction: &Instruction) -> Checked {
    let (label, place) = match instruction.operation {
        Operation::Label(label) => (label, Place::Inside(function)),
        Operation::Subroutine(label) => (label, Place::StartOf(function)),
        _ => return Ok(()),
    };
    let slot = places.get_mut(label.0 as usize).ok_or("the label is not declared")?;
    require!(std::mem::replace(slot, place) == Place::Nowhere, "the label is placed twice");
    Ok(())
}

fn target(places: &[Place], function: usize, instruction: &Instruction) -> Checked {
    let place = |label: Label| {
        places.get(label.0 as usize).copied().filter(|&place| place != Place::Nowhere).ok_or("the label is undefined")
    };
    let jump = |label| -> Checked {
        require!(place(label)? == Place::Inside(function), "a jump cannot leave its function");
        Ok(())
    };
    match instruction.operation {
        Operation::Jump(label) | Operation::Goto(label) => jump(label)?,
        Operation::Switch { ref labels, .. } => labels.iter().copied().try_for_each(jump)?,
        Operation::Call(label) => require!(
            matches!(place(label)?, Place::StartOf(callee) if callee != function),
            "the label does not start another subroutine"
        ),
        _ => {}
    }
    Ok(())
}

fn exit(instruction: &Instruction, is_stack_function: bool) -> Checked {
    match instruction.operation {
        Operation::Return => require!(!is_stack_function, "a global function returns with fret"),
        Operation::StackReturn => require!(is_stack_function, "only a global function returns with fret"),
        _ => {}
    }
    Ok(())
}

fn leaves(instruction: &Instruction) -> bool {
    use Operation::*;
    instruction.predicate.is_none()
        && matches!(instruction.operation, Return | StackReturn | Jump(_) | Goto(_) | Switch { .. })
}
