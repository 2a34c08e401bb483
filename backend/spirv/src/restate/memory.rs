//! Variables, addresses, loads, stores and copies.

use genx_diagnostics::{Checked, Refusal};
use rspirv::spirv::{MemoryAccess, Op};

use super::{
    Restater,
    body::Body,
    text::{Typed, list},
};
use crate::instruction::Instruction;

impl Restater<'_> {
    /// The operands of the `getelementptr` for any kind of access chain.
    pub(super) fn access_chain(&self, chain: &Instruction) -> Checked<String> {
        let is_untyped = chain.name.starts_with("Untyped");
        let (base, indices) = (chain.word(usize::from(is_untyped))?, chain.words(1 + usize::from(is_untyped)));
        let element = if is_untyped { chain.word(0)? } else { self.pointee(base)? };
        let (steps_over_elements, mut ty) = (chain.name.contains("PtrAccess"), element);
        let mut operands = vec![self.value(base)?];
        operands.extend((!steps_over_elements).then(|| Typed::dword(0)));
        for index in indices {
            // LLVM wants the number of a member as an `i32`.
            let member = self
                .number(index)
                .ok()
                .filter(|_| self.module.definition(ty).is_ok_and(|ty| ty.opcode == Op::TypeStruct));
            let is_within = operands.len() > 1;
            operands.push(
                member.filter(|_| is_within).map_or_else(|| self.value(index), |member| Ok(Typed::dword(member)))?,
            );
            ty = if is_within { self.member_type(ty, member.unwrap_or(0))? } else { ty };
        }
        Ok(format!("{}, {}", self.ty(element)?, list(operands.into_iter().map(Ok))?))
    }
}

impl Body<'_, '_> {
    pub fn memory(&mut self, instruction: &Instruction) -> Checked<Option<String>> {
        let operand = |index| self.operand(instruction, index);
        Ok(Some(match instruction.opcode {
            Op::Variable | Op::UntypedVariableKHR => self.variable(instruction)?,
            _ if instruction.name.contains("AccessChain") => {
                format!("getelementptr {}", self.r.access_chain(instruction)?)
            }
            Op::Load => {
                let (volatile, align) = access(instruction, 1);
                format!("load{volatile} {}, {}{align}", self.r.ty(instruction.ty)?, operand(0)?)
            }
            Op::Store => {
                let (volatile, align) = access(instruction, 2);
                format!("store{volatile} {}, {}{align}", operand(1)?, operand(0)?)
            }
            Op::CopyMemory => {
                let ty = self.r.ty(self.r.pointee(instruction.word(0)?)?)?;
                let bytes =
                    Typed::new("i64", format_args!("ptrtoint (ptr getelementptr ({ty}, ptr null, i32 1) to i64)"));
                self.copy_memory(instruction, bytes, 2)?
            }
            Op::CopyMemorySized => self.copy_memory(instruction, operand(2)?, 3)?,
            Op::VariableLengthArrayINTEL => {
                let count = self
                    .r
                    .number(instruction.word(0)?)
                    .map_err(|_| Refusal::unsupported("the length of an array must be a constant"))?;
                format!(
                    "alloca {}, i64 {count}{}",
                    self.r.ty(self.r.pointee(instruction.id)?)?,
                    self.r.alignment(instruction.id)
                )
            }
            Op::SaveMemoryINTEL => "bitcast ptr null to ptr".to_owned(),
            Op::RestoreMemoryINTEL => String::new(),
            _ => return Ok(None),
        }))
    }

    fn variable(&mut self, variable: &Instruction) -> Checked<String> {
        let (ty, initializer) = self.r.contents(variable)?;
        let allocation = format!("alloca {ty}{}", self.r.alignment(variable.id));
        let Some(initializer) = initializer else { return Ok(allocation) };
        let address = self.step("ptr", &allocation)?;
        self.write(None, &format!("store {}, {address}", self.r.value(initializer)?))?;
        Ok(format!("bitcast {address} to ptr"))
    }

    /// The memory operands start at number `first`. If there is a second set, it is for the source.
    fn copy_memory(&mut self, copy: &Instruction, bytes: Typed, first: usize) -> Checked<String> {
        let (to, from, words) = (self.operand(copy, 0)?, self.operand(copy, 1)?, copy.words(first));
        let (control, to_align) = controls(&words);
        let with_parameter =
            MemoryAccess::ALIGNED | MemoryAccess::ALIAS_SCOPE_INTEL_MASK | MemoryAccess::NO_ALIAS_INTEL_MASK;
        let second =
            words.get(1 + (control & with_parameter).bits().count_ones() as usize..).filter(|rest| !rest.is_empty());
        let [to_align, from_align] =
            [to_align, second.map_or(to_align, |words| controls(words).1)].map(|it| it.unwrap_or(1));
        let space = |pointer: &Typed| pointer.ty.chars().find(char::is_ascii_digit).unwrap_or('0');
        let name = format!("llvm.memcpy.p{}.p{}.{}", space(&to), space(&from), bytes.ty);
        let callee = self.r.text.declare(&name, "void", &format!("{}, {}, {}, i1", to.ty, from.ty, bytes.ty));
        let is_volatile = control.contains(MemoryAccess::VOLATILE);
        Ok(format!(
            "call void {callee}({} align {to_align} {}, {} align {from_align} {}, {bytes}, i1 {is_volatile})",
            to.ty, to.value, from.ty, from.value
        ))
    }
}

/// The flags of memory operands, and the alignment that they state.
fn controls(words: &[u32]) -> (MemoryAccess, Option<u32>) {
    let control = MemoryAccess::from_bits_retain(words.first().copied().unwrap_or(0));
    (control, words.get(1).copied().filter(|&align| align != 0 && control.contains(MemoryAccess::ALIGNED)))
}

/// What goes before and after the operands of a load or a store, whose memory operands start at number `first`.
fn access(instruction: &Instruction, first: usize) -> (&'static str, String) {
    let (control, align) = controls(&instruction.words(first));
    let volatile = if control.contains(MemoryAccess::VOLATILE) { " volatile" } else { "" };
    (volatile, align.map(|align| format!(", align {align}")).unwrap_or_default())
}
