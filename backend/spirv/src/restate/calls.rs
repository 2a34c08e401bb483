//! Calls, and all the instructions that become calls of builtins.

use genx_diagnostics::{Checked, Refusal};
use rspirv::{grammar::OPENCL_STD_100_INSTRUCTION_TABLE, spirv::Op};

use super::{
    arithmetic::reinterpretation,
    body::Body,
    text::{Quoted, Typed, list},
};
use crate::instruction::{Instruction, word_of};

/// The functions of `OpenCL.std` that end in a literal, which the parser takes for an id.
const ENDING_IN_LITERAL: [&str; 6] =
    ["vloadn", "vload_halfn", "vloada_halfn", "vstore_half_r", "vstore_halfn_r", "vstorea_halfn_r"];

impl Body<'_, '_> {
    pub fn call(&mut self, instruction: &Instruction) -> Checked<String> {
        let callee = match instruction.opcode {
            Op::FunctionCall => self.r.symbol(instruction.word(0)?)?,
            Op::FunctionPointerCallINTEL => {
                self.step("ptr", &reinterpretation(&self.operand(instruction, 0)?, "ptr"))?.value
            }
            Op::AsmCallINTEL => {
                let assembly = self.r.module.definition(instruction.word(0)?)?;
                format!("asm sideeffect {}, {}", Quoted(assembly.text(2)), Quoted(assembly.text(3)))
            }
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => return self.extended(instruction),
            _ => {
                let argument = |operand: &rspirv::dr::Operand| {
                    operand.id_ref_any().map_or(Ok(Typed::dword(word_of(operand))), |id| self.r.value(id))
                };
                let arguments = instruction.operands.iter().map(argument).collect::<Checked<Vec<_>>>()?;
                return self.builtin(&format!("__spirv_{}", instruction.name), instruction, &arguments);
            }
        };
        let arguments = list(instruction.words(1).into_iter().map(|id| self.r.value(id)))?;
        let result = self.r.ty(instruction.ty)?;
        // Several outputs of inline assembly are a struct without a name.
        let outputs = self.r.module.definition(instruction.ty)?;
        if instruction.opcode == Op::AsmCallINTEL && outputs.opcode == Op::TypeStruct {
            return self.assembly_outputs(outputs, &format!("{callee}({arguments})"));
        }
        Ok(format!("call {result} {callee}({arguments})"))
    }

    fn assembly_outputs(&mut self, outputs: &Instruction, call: &str) -> Checked<String> {
        let (named, members) = (self.r.ty(outputs.id)?.to_owned(), outputs.words(0));
        let plain = format!("{{{}}}", list(members.iter().map(|&member| self.r.ty(member)))?);
        let (all, mut whole) = (self.step(&plain, &format!("call {plain} {call}"))?, Typed::new(&named, "undef"));
        for (index, member) in members.into_iter().enumerate() {
            let ty = self.r.ty(member)?.to_owned();
            let part = self.step(&ty, &format!("extractvalue {all}, {index}"))?;
            whole = self.step(&named, &format!("insertvalue {whole}, {part}, {index}"))?;
        }
        Ok(super::arithmetic::copy(&whole))
    }

    fn extended(&mut self, instruction: &Instruction) -> Checked<String> {
        let (set, number) = (self.r.module.definition(instruction.word(0)?)?.text(0), instruction.word(1)?);
        if set.starts_with("NonSemantic.") || set.contains("DebugInfo") || set == "SPIRV.debug" {
            return Ok(String::new());
        }
        let function = OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(number).filter(|_| set == "OpenCL.std");
        let unknown = || Refusal::unsupported(format_args!("instruction {number} of `{set}` is not supported"));
        let (name, mut words) = (function.ok_or_else(unknown)?.opname, instruction.words(2));
        let literal = words.pop_if(|_| ENDING_IN_LITERAL.contains(&name)).map(Typed::dword);
        let arguments =
            words.into_iter().map(|id| self.r.value(id)).chain(literal.map(Ok)).collect::<Checked<Vec<_>>>()?;
        self.builtin(&format!("__spirv_ocl_{name}"), instruction, &arguments)
    }

    /// A call that gives the result of `instruction`.
    pub fn builtin(&mut self, name: &str, instruction: &Instruction, arguments: &[Typed]) -> Checked<String> {
        let result = if instruction.ty == 0 { "void" } else { self.r.ty(instruction.ty)? }.to_owned();
        let callee = self.r.text.declare(name, &result, &list(arguments.iter().map(|argument| Ok(&argument.ty)))?);
        let is_float = instruction.ty != 0 && self.r.lanes(instruction.ty)?.0.opcode == Op::TypeFloat;
        let flags = if is_float { self.fast_math(instruction) } else { String::new() };
        Ok(format!("call{flags} {result} {callee}({})", list(arguments.iter().map(Ok))?))
    }
}
