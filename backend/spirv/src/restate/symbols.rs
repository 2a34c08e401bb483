//! Globals, and the heads of functions. Intel's decorations become the attributes that its LLVM IR has for them.

use std::fmt::Write;

use crate::Strictness;
use genx_diagnostics::{Checked, Refusal};
use rspirv::spirv::FPFastMathMode;
use rspirv::{
    dr::Operand,
    spirv::{Decoration, ExecutionMode, FunctionControl, FunctionParameterAttribute, Op},
};

use super::{Restater, text::list, types::address_space};
use crate::{Id, Module, instruction::Instruction, link::Strength};

/// The bits of `%cr0` that keep the denormals of each width.
const DENORMAL_BITS: [(u32, u32); 3] = [(64, 1 << 6), (32, 1 << 7), (16, 1 << 10)];

/// A function may serve several kernels, so all must allow it. In ESIMD, Intel's compiler fuses whatever the kernel says,
/// and ESIMD's own `fmod` counts on that. It also multiplies by a reciprocal, since ESIMD has `div_ieee` for the rest.
pub fn freedom(module: &Module, strictness: Strictness) -> FPFastMathMode {
    let entries = module.instructions.iter().filter(|instruction| instruction.opcode == Op::EntryPoint);
    let kernels: Vec<_> = entries.filter_map(|entry| entry.word(1).ok()).collect();
    let all = |allows: &dyn Fn(Id) -> bool| !kernels.is_empty() && kernels.iter().all(|&id| allows(id));
    let is_esimd = |id| module.has(id, Decoration::VectorComputeFunctionINTEL);
    let may_fuse = all(&|id| is_esimd(id) || module.annotation(id, ExecutionMode::ContractionOff).is_none());
    let mut freedom = FPFastMathMode::NONE;
    freedom.set(FPFastMathMode::ALLOW_CONTRACT, may_fuse && !strictness.never_fuses);
    freedom.set(FPFastMathMode::ALLOW_RECIP, all(&is_esimd) && !strictness.divides_exactly);
    freedom
}

impl Restater<'_> {
    /// The type of what a variable holds, and its initializer.
    pub(super) fn contents(&self, variable: &Instruction) -> Checked<(&str, Option<Id>)> {
        let is_typed = variable.opcode == Op::Variable;
        let ty = if is_typed { self.pointee(variable.id)? } else { variable.word(1)? };
        Ok((self.ty(ty)?, variable.word(if is_typed { 1 } else { 2 }).ok()))
    }

    /// With its comma.
    pub(super) fn alignment(&self, id: Id) -> String {
        self.module.setting(id, Decoration::Alignment).map(|align| format!(", align {align}")).unwrap_or_default()
    }

    pub(super) fn global(&self, variable: &Instruction) -> Checked<String> {
        let (id, space) = (variable.id, address_space(variable.operands.first())?);
        let (symbol, (ty, initializer)) =
            (self.symbols.get(&id).ok_or("this variable has no place")?, self.contents(variable)?);
        if symbol.is_superseded {
            return Ok(String::new());
        }
        let (linkage, value) = match initializer {
            _ if symbol.strength == Strength::Declared => ("external ", String::new()),
            Some(value) if self.is_constant(value) => ("", self.value(value)?.value),
            Some(_) => {
                return Err(Refusal::unsupported("an initializer cannot be computed from specialization constants"));
            }
            None => ("", if space == 1 { "zeroinitializer" } else { "undef" }.to_owned()),
        };
        let kind = if space == 2 || self.module.has(id, Decoration::Constant) { "constant" } else { "global" };
        let in_registers =
            if self.module.has(id, Decoration::Volatile) && space == 0 { r#" "VCVolatile""# } else { "" };
        Ok(format!(
            "{} = {linkage}addrspace({space}) {kind} {ty} {value}{}{in_registers}",
            self.symbol(id)?,
            self.alignment(id)
        ))
    }

    /// What follows `define` or `declare`.
    pub(super) fn function_head<'i>(
        &self,
        function: &Instruction,
        parameters: impl Iterator<Item = &'i Instruction>,
    ) -> Checked<String> {
        let convention =
            if self.module.annotated_by(function.id, Op::EntryPoint).is_some() { "spir_kernel " } else { "" };
        let parameters = list(parameters.map(|parameter| self.parameter(parameter)))?;
        let (result, name) = (self.ty(function.ty)?, self.symbol(function.id)?);
        let subgroup = self.module.setting(function.id, ExecutionMode::SubgroupSize).filter(|_| !convention.is_empty());
        let subgroup = subgroup.map(|size| format!(" !intel_reqd_sub_group_size !{{i32 {size}}}")).unwrap_or_default();
        let size = self.module.annotation(function.id, ExecutionMode::LocalSize).filter(|_| !convention.is_empty());
        let size =
            size.map(|size| list(size.words(2).into_iter().map(|size| Ok(format!("i32 {size}"))))).transpose()?;
        let group = size.map(|size| format!(" !reqd_work_group_size !{{{size}}}")).unwrap_or_default();
        Ok(format!("{convention}{result} {name}({parameters}){}{subgroup}{group}", self.function_attributes(function)))
    }

    fn parameter(&self, parameter: &Instruction) -> Checked<String> {
        let (id, mut text) = (parameter.id, self.ty(parameter.ty)?.to_owned());
        let is_pointer = text.starts_with("ptr");
        for decoration in self.module.annotations(id) {
            let [_, Operand::Decoration(kind), values @ ..] = &decoration.operands[..] else { continue };
            _ = match (kind, values) {
                (Decoration::Alignment, [Operand::LiteralBit32(align)]) if is_pointer => write!(text, " align {align}"),
                (Decoration::MediaBlockIOINTEL, _) => write!(text, r#" "VCMediaBlockIO""#),
                (_, [Operand::FunctionParameterAttribute(attribute)]) if is_pointer => match attribute {
                    FunctionParameterAttribute::ByVal => write!(text, " byval({})", self.ty(self.pointee(id)?)?),
                    FunctionParameterAttribute::NoAlias => write!(text, " noalias"),
                    FunctionParameterAttribute::NoWrite => write!(text, " readonly"),
                    _ => Ok(()),
                },
                _ => Ok(()),
            };
        }
        Ok(format!("{text} %v{id}"))
    }

    fn function_attributes(&self, function: &Instruction) -> String {
        let (module, id) = (self.module, function.id);
        let stays =
            matches!(function.operands[0], Operand::FunctionControl(it) if it.contains(FunctionControl::DONT_INLINE));
        let flags = [
            (stays, "noinline"),
            (
                module.annotated_by(id, Op::EntryPoint).is_some() && !self.strictness.divides_exactly,
                r#""inexact-divide-sqrt""#,
            ),
            (module.has(id, Decoration::VectorComputeFunctionINTEL), r#""VCFunction""#),
            (module.has(id, Decoration::StackCallINTEL), r#""VCStackCall""#),
        ];
        let numbers = [
            ("VCSIMTCall", module.setting(id, Decoration::SIMTCallINTEL)),
            ("VCSLMSize", module.setting(id, ExecutionMode::SharedLocalMemorySizeINTEL)),
            ("VCNamedBarrierCount", module.setting(id, ExecutionMode::NamedBarrierCountINTEL)),
            ("VCFloatControl", float_control(module, id)),
        ];
        let flags = flags.into_iter().filter(|flag| flag.0).map(|(_, flag)| format!(" {flag}"));
        flags
            .chain(numbers.into_iter().filter_map(|(key, number)| Some(format!(r#" "{key}"="{}""#, number?))))
            .collect()
    }
}

/// The bits of `%cr0` that a kernel's execution modes or a function's decorations ask for, if they ask for any.
fn float_control(module: &Module, function: Id) -> Option<u32> {
    use ExecutionMode::*;
    use rspirv::spirv::{FPDenormMode, FPOperationMode, FPRoundingMode};
    let default = DENORMAL_BITS.iter().map(|row| row.1).sum();
    let denormal_bit =
        |it: &Instruction| DENORMAL_BITS.iter().find(|row| it.word(2) == Ok(row.0)).map_or(0, |row| row.1);
    module.annotations(function).fold(None, |bits, annotation| {
        let mode = if annotation.opcode == Op::ExecutionMode {
            annotation.operands.get(1)
        } else {
            annotation.operands.get(3)
        };
        let (set, cleared) = match mode {
            Some(Operand::ExecutionMode(RoundingModeRTPINTEL) | Operand::FPRoundingMode(FPRoundingMode::RTP)) => {
                (1 << 4, 0)
            }
            Some(Operand::ExecutionMode(RoundingModeRTNINTEL) | Operand::FPRoundingMode(FPRoundingMode::RTN)) => {
                (2 << 4, 0)
            }
            Some(Operand::ExecutionMode(RoundingModeRTZ) | Operand::FPRoundingMode(FPRoundingMode::RTZ)) => (3 << 4, 0),
            Some(
                Operand::ExecutionMode(FloatingPointModeALTINTEL) | Operand::FPOperationMode(FPOperationMode::ALT),
            ) => (1, 0),
            Some(Operand::ExecutionMode(DenormFlushToZero) | Operand::FPDenormMode(FPDenormMode::FlushToZero)) => {
                (0, denormal_bit(annotation))
            }
            Some(Operand::FPRoundingMode(_) | Operand::FPDenormMode(_)) => (0, 0),
            _ => return bits,
        };
        Some((bits.unwrap_or(default) | set) & !cleared)
    })
}
