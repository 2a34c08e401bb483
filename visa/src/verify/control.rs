//! Labels, jumps and subroutines.

use super::{Check, Verifier, VerifyError};
use crate::{Instruction, Label, Operation};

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
            return Err(self.error(None, "it has no instructions of its own".to_owned()));
        }
        let functions: Vec<_> = instructions.chunk_by(|_, next| !is_subroutine(next)).collect();
        let numbered = || functions.iter().enumerate().flat_map(|(number, body)| body.iter().map(move |i| (number, i)));

        let mut places = vec![Place::Nowhere; self.kernel.labels.len()];
        for (function, instruction) in numbered() {
            place(&mut places, function, instruction).map_err(|message| self.error(Some(instruction), message))?;
        }
        for (function, instruction) in numbered() {
            target(&places, function, instruction).map_err(|message| self.error(Some(instruction), message))?;
        }
        match functions.iter().filter_map(|body| body.last()).find(|last| !leaves(last)) {
            Some(last) => Err(self.error(Some(last), "a function must end with ret or jmp".to_owned())),
            None => Ok(()),
        }
    }
}

fn place(places: &mut [Place], function: usize, instruction: &Instruction) -> Check {
    let (label, place) = match instruction.operation {
        Operation::Label(label) => (label, Place::Inside(function)),
        Operation::Subroutine(label) => (label, Place::StartOf(function)),
        _ => return Ok(()),
    };
    let slot = places.get_mut(label.0 as usize).ok_or("the label is not declared")?;
    require!(std::mem::replace(slot, place) == Place::Nowhere, "the label is placed twice");
    Ok(())
}

fn target(places: &[Place], function: usize, instruction: &Instruction) -> Check {
    let place = |label: Label| {
        places.get(label.0 as usize).copied().filter(|&place| place != Place::Nowhere).ok_or("the label is undefined")
    };
    match instruction.operation {
        Operation::Jump(label) => {
            require!(place(label)? == Place::Inside(function), "a jump cannot leave its function")
        }
        Operation::Call(label) => require!(
            matches!(place(label)?, Place::StartOf(callee) if callee != function),
            "the label does not start another subroutine"
        ),
        _ => {}
    }
    Ok(())
}

fn leaves(instruction: &Instruction) -> bool {
    instruction.predicate.is_none() && matches!(instruction.operation, Operation::Return | Operation::Jump(_))
}
