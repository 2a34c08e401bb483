//! Linked modules as the text of LLVM IR. It has a line for each instruction, so that what LLVM finds wrong has a place.

mod aggregates;
mod arithmetic;
mod body;
mod calls;
mod constants;
mod lines;
mod memory;
mod symbols;
mod text;
mod types;

use genx_diagnostics::{Checked, Diagnostic, Position, Refusal, limits};
use rspirv::spirv::{AddressingModel, ExecutionModel, FPFastMathMode, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use self::{body::Body, text::Text};
use crate::{
    Id, Module, Specialization, Strictness,
    instruction::Instruction,
    link::{Symbol, link},
};

pub struct Restated<'a> {
    pub text: String,
    modules: &'a [Module],
}

impl Restated<'_> {
    /// The instruction that a line of the text stands for, counted from 1.
    pub fn origin(&self, line: u32) -> Option<Position> {
        let instructions =
            self.modules.iter().flat_map(|it| (0..it.instructions.len()).map(move |number| (it, number)));
        instructions.into_iter().nth((line as usize).checked_sub(1)?).map(|(module, number)| module.position(number))
    }
}

/// Links `modules`. A specialization constant that is not given keeps its default.
pub fn restate<'a>(
    modules: &'a [Module],
    specialization: &Specialization,
    strictness: Strictness,
) -> Result<Restated<'a>, Diagnostic> {
    let known = FxHashSet::from_iter(modules.iter().flat_map(Module::specialization_ids));
    if let Some(id) = specialization.keys().find(|id| !known.contains(id)) {
        return Err(Diagnostic::error(None, format!("there is no specialization constant {id}")));
    }
    let (symbols, mut text) = (link(modules)?, Text::default());
    text.reserve_names(symbols.iter().flat_map(|symbols| symbols.values()).map(|symbol| symbol.name.clone()));
    for (module, symbols) in modules.iter().zip(symbols) {
        let (types, constants, computed) = Default::default();
        let freedom = symbols::freedom(module, strictness);
        Restater { module, specialization, text: &mut text, symbols, types, constants, computed, freedom, strictness }
            .run()?;
    }
    Ok(Restated { text: text.finish(), modules })
}

/// Goes through one module.
struct Restater<'a> {
    module: &'a Module,
    specialization: &'a Specialization,
    text: &'a mut Text,
    symbols: FxHashMap<Id, Symbol>,
    /// These two hold LLVM's spelling.
    types: FxHashMap<Id, String>,
    constants: FxHashMap<Id, String>,
    /// The results of `OpSpecConstantOp`, which each function that needs them computes at its start.
    computed: FxHashSet<Id>,
    /// What arithmetic on floats may do without a decoration that says so.
    freedom: FPFastMathMode,
    strictness: Strictness,
}

impl Restater<'_> {
    fn run(&mut self) -> Result<(), Diagnostic> {
        let (module, mut number) = (self.module, 0);
        while let Some(instruction) = module.instructions.get(number) {
            if instruction.opcode == Op::Function {
                number = Body::restate(self, module.function_at(number))?;
                continue;
            }
            let line = self.outside_functions(instruction);
            line.and_then(|line| self.text.add_line(&line)).map_err(|refusal| module.error(number, refusal))?;
            number += 1;
        }
        Ok(())
    }

    fn outside_functions(&mut self, instruction: &Instruction) -> Checked<String> {
        let first = instruction.operands.first();
        match instruction.opcode {
            Op::MemoryModel if first != Some(&AddressingModel::Physical64.into()) => Err(Refusal::unsupported(
                "only kernels with 64-bit addresses are supported: the addressing model must be Physical64",
            )),
            Op::EntryPoint if first != Some(&ExecutionModel::Kernel.into()) => {
                Err(Refusal::unsupported("this entry point is a shader, and only kernels are supported"))
            }
            Op::Variable | Op::UntypedVariableKHR => self.global(instruction),
            _ if instruction.name.starts_with("Type") => self.define_type(instruction),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR | Op::AsmINTEL => Ok(String::new()),
            _ if instruction.ty != 0 => self.define_constant(instruction).map(|()| String::new()),
            _ => Ok(String::new()),
        }
    }

    /// Counts text that is kept to be written later, perhaps many times.
    fn keep(&mut self, spelling: String) -> Checked<String> {
        self.text.kept_bytes += spelling.len();
        limits::SOURCE_BYTES.check(self.text.kept_bytes)?;
        Ok(spelling)
    }
}
