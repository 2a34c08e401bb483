//! The ops that are no bales: inline assembly, and what a fast composite shares.

use genx_dialects::assembly::{Constraint, Constraints, substitute};

use super::variables::{Extent, Home, Writer};
use crate::{idioms::without_bitcasts, prelude::*};

/// Each input of inline assembly, and the result that it is tied to.
pub fn ties<'c>(op: Op<'c>, asm: &genx::Asm<'c>) -> Vec<(Value<'c>, Option<Value<'c>>)> {
    let tie = |constraint| if let Constraint::Tied(number) = constraint { Some(op.results()[number]) } else { None };
    asm.inputs.iter().copied().zip(constraints(asm).inputs.into_iter().map(tie)).collect()
}

fn constraints(asm: &genx::Asm) -> Constraints {
    Constraints::parse(&asm.constraints).expect("the op has been verified")
}

/// The arguments whose registers get another value, and so cannot also hold the one that they came with.
pub fn overwritten_arguments(function: Function<'_>) -> Result<'_, Vec<Value<'_>>> {
    let (arguments, mut overwritten) = (function.entry().arguments(), vec![]);
    for (op, output) in function.ops().into_iter().filter_map(|op| Some((op, op.get::<genx::Output>()?))) {
        let argument = arguments.get(output.argument as usize).filter(|argument| argument.ty() == output.value.ty());
        let argument = *argument.ok_or_else(|| op.error("the kernel has no argument of this number and type"))?;
        overwritten.extend((argument != output.value).then_some(argument));
    }
    Ok(overwritten)
}

/// On `visa.asm`: how many of its first variables the text may write. By default that is all.
pub const ASSEMBLY_OUTPUTS: &str = "outputs";

impl<'c> Writer<'_, 'c> {
    pub fn program_op(&mut self, op: Op<'c>, in_loop: bool) -> Result<'c> {
        match op.view() {
            View::Asm(asm) => self.assembly(op, &asm, in_loop)?,
            View::Output(genx::Output { argument, value }) => {
                let (argument, input) = self.arguments[argument as usize];
                if self.overwritten.contains(&argument) {
                    self.copy(Home::Variable(input), self.home(value)?, value.shape());
                }
            }
            View::CompositeCall(genx::CompositeCall { callee }) => _ = self.b.op(visa::Fccall { callee }),
            _ => {}
        }
        Ok(())
    }

    fn assembly(&mut self, op: Op<'c>, asm: &genx::Asm<'c>, in_loop: bool) -> Result<'c> {
        let (results, ties) = (op.results(), ties(op, asm));
        for &result in &results {
            let home = self.home(result)?;
            match ties.iter().find(|(_, tied)| *tied == Some(result)) {
                Some(&(input, _)) if self.home(input)? != home => self.copy(home, self.home(input)?, result.shape()),
                None if in_loop => self.start_lifetime(home, result.shape()),
                _ => {}
            }
        }
        let places = results.iter().copied().chain(ties.iter().map(|&(input, tied)| tied.unwrap_or(input)));
        let types: Vec<_> = results.iter().chain(&asm.inputs).map(|value| value.shape()).collect();
        let (mut variables, mut operands) = (vec![], vec![]);
        for (number, (value, constraint)) in places.zip(constraints(asm).resolved()).enumerate() {
            let (home, shape) = (self.home(value)?, without_bitcasts(value).shape());
            let extent = Extent { size: 0, register_aligned: constraint == Constraint::Name };
            variables.push(match constraint {
                Constraint::Predicate => self.predicate(home, 0, shape.lanes).0,
                _ => self.general(home, shape, extent),
            });
            let region = match constraint {
                Constraint::Name | Constraint::Predicate => "",
                _ if number < results.len() => "(0,0)<1>",
                _ if types[number].lanes == 1 => "(0,0)<0;1,0>",
                _ => "(0,0)<1;1,0>",
            };
            operands.push(format!("${number}{region}"));
        }
        let text = substitute(&asm.text, &operands).map_err(|fault| op.error(fault))?;
        self.b.set_attribute(self.b.op(visa::Asm { text, types, variables }), ASSEMBLY_OUTPUTS, results.len() as u32);
        self.uses_floats = true;
        Ok(())
    }
}
