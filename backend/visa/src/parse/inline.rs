//! Inline assembly: statements that join a kernel which is being built.

use std::collections::HashMap;

use super::cursor::{Cursor, Result};
use super::{ParseError, Parser};
use crate::verify::verify_additions;
use crate::{Alu, Destination, Device, Direction, Kernel, Label, LscAccess, Operation, Origin, Raw, Source, VarId};

/// Reads the inline assembly of one kernel, in order. What one text declares outside `{ }`, later ones can name.
#[derive(Debug, Default)]
pub struct InlineAssembler {
    declared: HashMap<String, VarId>,
}

impl InlineAssembler {
    /// Verifies `text` and adds it to `kernel`, with new names for its variables and labels. `$N` is `operands[N]`.
    /// It may write the first `outputs` of those.
    pub fn append(
        &mut self,
        kernel: &mut Kernel,
        text: &str,
        operands: &[VarId],
        outputs: usize,
        device: &Device,
    ) -> std::result::Result<(), ParseError> {
        let names: Vec<_> = (0..operands.len()).map(|number| format!("${number}")).collect();
        let mut parser = Parser::new(Cursor::new(text), Some(device));
        (parser.kernel, parser.is_inline) = (std::mem::take(kernel), true);
        parser.variables.extend(self.declared.iter().map(|(name, &variable)| (name.as_str(), variable)));
        parser.variables.extend(names.iter().map(String::as_str).zip(operands.iter().copied()));
        let outcome = parser.inline(device, operands, outputs);
        *kernel = parser.kernel;
        self.declared = parser.variables.into_iter().map(|(name, variable)| (name.to_owned(), variable)).collect();
        self.declared.retain(|name, _| !name.starts_with('$'));
        outcome
    }
}

impl Parser<'_> {
    fn inline(&mut self, device: &Device, operands: &[VarId], outputs: usize) -> Result<()> {
        let first = self.kernel.instructions.len();
        while !self.cursor.at_end() {
            let (start, variables, instructions) =
                (self.cursor, self.kernel.variables.len(), self.kernel.instructions.len());
            self.line()?;
            verify_additions(&self.kernel, device, variables, instructions)
                .or_else(|fault| start.error(fault.message))?;
            self.cursor.end_line()?;
        }
        self.end_scopes()?;
        self.check_labels(first)?;
        self.check_inputs(first, operands, outputs)
    }

    /// An input's variable may hold a value that is still needed.
    fn check_inputs(&self, first: usize, operands: &[VarId], outputs: usize) -> Result<()> {
        let root = |variable| self.kernel.root(variable).0;
        let mut pointees = HashMap::new();
        for instruction in &self.kernel.instructions[first..] {
            if let Operation::Alu(Alu { destinations, sources, .. }) = &instruction.operation
                && let Destination::Address { variable: address, .. } = destinations[0]
                && let Source::AddressOf { variable, .. } | Source::Address { variable, .. } = sources[0]
            {
                pointees.insert(address, pointees.get(&variable).copied().unwrap_or(variable));
                continue;
            }
            for variable in written(&instruction.operation) {
                let variable = root(pointees.get(&variable).copied().unwrap_or(variable));
                let number = operands.iter().position(|&operand| root(operand) == variable);
                if let Some(number) = number.filter(|&number| number >= outputs) {
                    let message = format!("${number} is an input; tie it to an output to write it");
                    return Err(ParseError::new(instruction.line.unwrap_or(1), 1, message));
                }
            }
        }
        Ok(())
    }

    /// The compiler does not see its jumps, so each must stay within the text.
    fn check_labels(&self, first: usize) -> Result<()> {
        let added = &self.kernel.instructions[first..];
        let places = |label: Label| added.iter().filter(|each| each.operation == Operation::Label(label)).count();
        for instruction in added {
            let fault = |message| Err(ParseError::new(instruction.line.unwrap_or(1), 1, message));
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

/// The variables that an operation writes. For an indirect region, that is the one with its address.
fn written(operation: &Operation) -> Vec<VarId> {
    let loaded = |direction, data: Raw| (direction == Direction::Load).then_some(data.variable).into_iter().collect();
    let variable = |destination: &Destination| match *destination {
        Destination::Region { origin: Origin::Direct(element), .. } => element.variable,
        Destination::Region { origin: Origin::Indirect { address: variable, .. }, .. }
        | Destination::Predicate(variable)
        | Destination::Address { variable, .. } => variable,
    };
    match operation {
        Operation::Alu(alu) => alu.destinations.iter().map(variable).collect(),
        Operation::Dpas(dpas) | Operation::Dpasw(dpas) => vec![dpas.destination.variable],
        Operation::FunctionAddress { destination, .. } => vec![destination.variable],
        Operation::LifetimeStart(variable) | Operation::LifetimeEnd(variable) => vec![*variable],
        Operation::Lsc(lsc) | Operation::LscQuad(lsc, _) | Operation::LscStrided(lsc, _) => match lsc.access {
            LscAccess::Load { destination } | LscAccess::Atomic { destination, .. } => vec![destination.variable],
            LscAccess::Store { .. } => vec![],
        },
        Operation::Block2d(block) => loaded(block.direction, block.data),
        Operation::LegacyBlock(block) => loaded(block.direction, block.data),
        Operation::LegacyScattered(message) => loaded(message.direction, message.data),
        Operation::LegacyChannels(message) => loaded(message.direction, message.data),
        Operation::LegacyAtomic(atomic) => vec![atomic.destination.variable],
        Operation::Unit(message) => vec![message.result.variable],
        _ => vec![],
    }
}
