//! Inline assembly: statements that join a kernel which is being built.

use std::collections::HashMap;

use super::cursor::{Cursor, Result};
use super::{ParseError, Parser};
use crate::verify::verify_additions;
use crate::{Device, Kernel, Label, Operation, VarId};

/// Reads the inline assembly of one kernel, in order. What one text declares outside `{ }`, later ones can name.
#[derive(Debug, Default)]
pub struct InlineAssembler {
    declared: HashMap<String, VarId>,
}

impl InlineAssembler {
    /// Verifies `text` and adds it to `kernel`, with new names for its variables and labels. `$N` is `operands[N]`.
    pub fn append(
        &mut self,
        kernel: &mut Kernel,
        text: &str,
        operands: &[VarId],
        device: &Device,
    ) -> std::result::Result<(), ParseError> {
        let names: Vec<_> = (0..operands.len()).map(|number| format!("${number}")).collect();
        let mut parser = Parser::new(Cursor::new(text), Some(device));
        (parser.kernel, parser.is_inline) = (std::mem::take(kernel), true);
        parser.variables.extend(self.declared.iter().map(|(name, &variable)| (name.as_str(), variable)));
        parser.variables.extend(names.iter().map(String::as_str).zip(operands.iter().copied()));
        let outcome = parser.inline(device);
        *kernel = parser.kernel;
        self.declared = parser.variables.into_iter().map(|(name, variable)| (name.to_owned(), variable)).collect();
        self.declared.retain(|name, _| !name.starts_with('$'));
        outcome
    }
}

impl Parser<'_> {
    fn inline(&mut self, device: &Device) -> Result<()> {
        let first = self.kernel.instructions.len();
        while !self.cursor.at_end() {
            let (start, variables, instructions) =
                (self.cursor, self.kernel.variables.len(), self.kernel.instructions.len());
            self.line()?;
            verify_additions(&self.kernel, device, variables, instructions).or_else(|fault| start.error(fault))?;
            self.cursor.end_line()?;
        }
        self.end_scopes()?;
        self.check_labels(first)
    }

    /// The compiler does not see its jumps, so each must stay within the text.
    fn check_labels(&self, first: usize) -> Result<()> {
        let added = &self.kernel.instructions[first..];
        let places = |label: Label| added.iter().filter(|each| each.operation == Operation::Label(label)).count();
        for instruction in added {
            let fault = |message| Err(ParseError { line: instruction.line.unwrap_or(1), column: 1, message });
            let labels = match &instruction.operation {
                Operation::Label(label) | Operation::Jump(label) | Operation::Goto(label) => &[*label][..],
                Operation::Switch { labels, .. } => labels,
                Operation::Call(_) | Operation::StackReturn | Operation::CompositeCall(_) => {
                    return fault("inline assembly cannot call, or return from a call".to_owned());
                }
                _ => &[],
            };
            if let Some((name, _)) = labels
                .iter()
                .find(|&&label| places(label) != 1)
                .and_then(|wrong| self.labels.iter().find(|(_, label)| *label == wrong))
            {
                return fault(format!("the label '{name}' must be placed once in this assembly"));
            }
        }
        Ok(())
    }
}
