//! A module's instructions, and what is said of each id.

use std::ops::Range;

use genx_diagnostics::{Checked, Diagnostic, Position, Refusal, limits};
use rspirv::{
    dr::Operand,
    spirv::{Decoration, Op},
};
use rustc_hash::FxHashMap;

use crate::{Id, instruction::Instruction, parse::parse};

/// The decorations of one id. With decoration groups, a small module could have any number.
const MOST_DECORATIONS: usize = 256;

pub struct Module {
    /// The file's name in messages.
    pub(crate) name: String,
    pub(crate) instructions: Vec<Instruction>,
    /// These hold numbers of instructions.
    definitions: FxHashMap<Id, usize>,
    annotations: FxHashMap<Id, Vec<usize>>,
    /// The branch that ends each block, by its label.
    branches: FxHashMap<Id, usize>,
}

impl Module {
    pub fn read(bytes: &[u8], name: &str) -> Result<Self, Diagnostic> {
        let (definitions, annotations, branches) = Default::default();
        let mut module = Self { name: name.to_owned(), instructions: vec![], definitions, annotations, branches };
        limits::SOURCE_BYTES.check(bytes.len()).map_err(|limit| module.error(0, limit))?;
        module.instructions = parse(bytes).map_err(|(number, refusal)| module.error(number, refusal))?;
        let mut label = 0;
        for number in 0..module.instructions.len() {
            match module.instructions[number].opcode {
                Op::Label => label = module.instructions[number].id,
                Op::Branch | Op::BranchConditional | Op::Switch => _ = module.branches.insert(label, number),
                _ => {}
            }
            module.index(number).map_err(|refusal| module.error(number, refusal))?;
        }
        let last = module.instructions.iter().rposition(|it| matches!(it.opcode, Op::Function | Op::FunctionEnd));
        match last.filter(|&last| module.instructions[last].opcode == Op::Function) {
            Some(open) => Err(module.error(open, "the file is cut short: this function has no end")),
            None => Ok(module),
        }
    }

    fn index(&mut self, number: usize) -> Checked {
        let instruction = &self.instructions[number];
        if instruction.id != 0 && self.definitions.insert(instruction.id, number).is_some() {
            return Err(format!("%{} is defined twice", instruction.id).into());
        }
        let (targets, added) = match instruction.opcode {
            Op::Name | Op::Decorate | Op::DecorateString | Op::ExecutionMode | Op::ExecutionModeId => {
                (vec![instruction.word(0)?], vec![number])
            }
            Op::EntryPoint => (vec![instruction.word(1)?], vec![number]),
            Op::GroupDecorate => {
                (instruction.words(1), self.annotations.get(&instruction.word(0)?).cloned().unwrap_or_default())
            }
            _ => return Ok(()),
        };
        for target in targets {
            let all = self.annotations.entry(target).or_default();
            all.extend(&added);
            if all.len() > MOST_DECORATIONS {
                return Err(Refusal::limit(format_args!("%{target} has more than {MOST_DECORATIONS} decorations")));
            }
        }
        Ok(())
    }

    /// An instruction's line is the one that `spirv-dis --no-header` shows it on.
    pub(crate) fn position(&self, number: usize) -> Position {
        Position { file: self.name.clone(), line: number as u32 + 1, column: 1 }
    }

    pub(crate) fn error(&self, number: usize, refusal: impl Into<Refusal>) -> Diagnostic {
        Diagnostic::error(Some(self.position(number)), refusal)
    }

    pub(crate) fn number_of(&self, id: Id) -> Checked<usize> {
        self.definitions.get(&id).copied().ok_or_else(|| format!("%{id} is not defined").into())
    }

    pub(crate) fn definition(&self, id: Id) -> Checked<&Instruction> {
        self.number_of(id).map(|number| &self.instructions[number])
    }

    pub(crate) fn branch_of(&self, label: Id) -> Checked<&Instruction> {
        Ok(&self.instructions
            [*self.branches.get(&label).ok_or_else(|| format!("%{label} is no block that branches"))?])
    }

    /// The definition of a value's type.
    pub(crate) fn type_of(&self, value: Id) -> Checked<&Instruction> {
        match self.definition(value)?.ty {
            0 => Err(format!("%{value} is no value").into()),
            ty => self.definition(ty),
        }
    }

    /// The instructions that name or decorate `id`, make it an entry point, or give it an execution mode.
    pub(crate) fn annotations(&self, id: Id) -> impl Iterator<Item = &Instruction> {
        self.annotations.get(&id).into_iter().flatten().map(|&number| &self.instructions[number])
    }

    /// The values of a decoration or an execution mode start at operand 2.
    pub(crate) fn annotation(&self, id: Id, kind: impl Into<Operand>) -> Option<&Instruction> {
        let kind = kind.into();
        self.annotations(id).find(|annotation| annotation.operands.get(1) == Some(&kind))
    }

    /// The first value of a decoration or an execution mode.
    pub(crate) fn setting(&self, id: Id, kind: impl Into<Operand>) -> Option<u32> {
        self.annotation(id, kind)?.word(2).ok()
    }

    pub(crate) fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.annotation(id, decoration).is_some()
    }

    pub(crate) fn annotated_by(&self, id: Id, opcode: Op) -> Option<&Instruction> {
        self.annotations(id).find(|annotation| annotation.opcode == opcode)
    }

    /// The numbers of the instructions of the function that starts at number `first`, without its `OpFunctionEnd`.
    pub(crate) fn function_at(&self, first: usize) -> Range<usize> {
        let ends = |instruction: &Instruction| matches!(instruction.opcode, Op::FunctionEnd | Op::Function);
        let rest = &self.instructions[first + 1..];
        first..first + 1 + rest.iter().position(ends).unwrap_or(rest.len())
    }
}
