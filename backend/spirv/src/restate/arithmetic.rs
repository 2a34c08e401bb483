//! The arithmetic, comparisons and conversions that LLVM has instructions for.

use genx_diagnostics::Checked;
use rspirv::{
    dr::Operand,
    spirv::{Decoration, FPFastMathMode, Op},
};

use super::{body::Body, text::Typed};
use crate::instruction::Instruction;

#[rustfmt::skip]
const BINARY: &[(Op, &str)] = &[
    (Op::IAdd, "add"), (Op::ISub, "sub"), (Op::IMul, "mul"), (Op::UDiv, "udiv"), (Op::SDiv, "sdiv"), (Op::UMod, "urem"),
    (Op::SRem, "srem"), (Op::BitwiseAnd, "and"), (Op::BitwiseOr, "or"), (Op::BitwiseXor, "xor"), (Op::LogicalAnd, "and"),
    (Op::LogicalOr, "or"), (Op::LogicalEqual, "icmp eq"), (Op::LogicalNotEqual, "xor"), (Op::IEqual, "icmp eq"),
    (Op::INotEqual, "icmp ne"), (Op::PtrEqual, "icmp eq"), (Op::PtrNotEqual, "icmp ne"), (Op::ULessThan, "icmp ult"),
    (Op::ULessThanEqual, "icmp ule"), (Op::UGreaterThan, "icmp ugt"), (Op::UGreaterThanEqual, "icmp uge"),
    (Op::SLessThan, "icmp slt"), (Op::SLessThanEqual, "icmp sle"), (Op::SGreaterThan, "icmp sgt"),
    (Op::SGreaterThanEqual, "icmp sge"), (Op::FOrdEqual, "fcmp oeq"), (Op::FOrdNotEqual, "fcmp one"),
    (Op::LessOrGreater, "fcmp one"), (Op::FOrdLessThan, "fcmp olt"), (Op::FOrdLessThanEqual, "fcmp ole"),
    (Op::FOrdGreaterThan, "fcmp ogt"), (Op::FOrdGreaterThanEqual, "fcmp oge"), (Op::FUnordEqual, "fcmp ueq"),
    (Op::FUnordNotEqual, "fcmp une"), (Op::FUnordLessThan, "fcmp ult"), (Op::FUnordLessThanEqual, "fcmp ule"),
    (Op::FUnordGreaterThan, "fcmp ugt"), (Op::FUnordGreaterThanEqual, "fcmp uge"), (Op::Ordered, "fcmp ord"),
    (Op::Unordered, "fcmp uno"),
];
const FLOAT: &[(Op, &str)] =
    &[(Op::FAdd, "fadd"), (Op::FSub, "fsub"), (Op::FMul, "fmul"), (Op::FDiv, "fdiv"), (Op::FRem, "frem")];
const SHIFTS: &[(Op, &str)] =
    &[(Op::ShiftLeftLogical, "shl"), (Op::ShiftRightLogical, "lshr"), (Op::ShiftRightArithmetic, "ashr")];

/// What each does if its result is wider than its input, and if it is narrower.
#[rustfmt::skip]
const CONVERSIONS: &[(Op, [&str; 2])] = &[
    (Op::UConvert, ["zext", "trunc"]), (Op::SConvert, ["sext", "trunc"]), (Op::FConvert, ["fpext", "fptrunc"]),
    (Op::ConvertFToU, ["fptoui"; 2]), (Op::ConvertFToS, ["fptosi"; 2]), (Op::ConvertUToF, ["uitofp"; 2]),
    (Op::ConvertSToF, ["sitofp"; 2]),
];

const FAST_MATH: [(FPFastMathMode, &str); 7] = [
    (FPFastMathMode::NOT_NAN, " nnan"),
    (FPFastMathMode::NOT_INF, " ninf"),
    (FPFastMathMode::NSZ, " nsz"),
    (FPFastMathMode::ALLOW_RECIP, " arcp"),
    (FPFastMathMode::FAST, " fast"),
    (FPFastMathMode::ALLOW_CONTRACT, " contract"),
    (FPFastMathMode::ALLOW_REASSOC, " reassoc"),
];

fn find<T: Copy>(table: &[(Op, T)], instruction: &Instruction) -> Option<T> {
    table.iter().find(|row| row.0 == instruction.opcode).map(|row| row.1)
}

impl Body<'_, '_> {
    pub fn arithmetic(&mut self, instruction: &Instruction) -> Checked<Option<String>> {
        let operand = |index| self.operand(instruction, index);
        Ok(Some(match instruction.opcode {
            // Intel's vector compiler gives IEEE's remainder, and ESIMD's `frem` is documented so.
            Op::FRem if self.is_explicit_simd => return Ok(None),
            _ if let Some(name) = find(BINARY, instruction) => {
                format!("{name}{} {}, {}", self.wrapping(instruction), operand(0)?, operand(1)?.value)
            }
            _ if let Some(name) = find(FLOAT, instruction) => {
                format!("{name}{} {}, {}", self.fast_math(instruction), operand(0)?, operand(1)?.value)
            }
            _ if let Some(name) = find(SHIFTS, instruction) => self.shift(instruction, name)?,
            _ if let Some(names) = find(CONVERSIONS, instruction) => return self.conversion(instruction, names),
            Op::FNegate => format!("fneg{} {}", self.fast_math(instruction), operand(0)?),
            Op::SNegate => operand(0).map(|x| format!("sub {} zeroinitializer, {}", x.ty, x.value))?,
            Op::Not | Op::LogicalNot => {
                let (x, (lane, count)) = (operand(0)?, self.r.lanes(instruction.ty)?);
                let ones =
                    if count.is_some() { format!("splat ({} -1)", self.r.ty(lane.id)?) } else { "-1".to_owned() };
                format!("xor {x}, {ones}")
            }
            Op::Select => format!("select {}, {}, {}", operand(0)?, operand(1)?, operand(2)?),
            Op::CopyObject | Op::CopyLogical | Op::ExpectKHR | Op::ArithmeticFenceEXT => copy(&operand(0)?),
            // ESIMD takes an image for its index in the binding table.
            Op::Bitcast | Op::ConvertPtrToU if operand(0)?.ty.starts_with("target") => return Ok(None),
            Op::Bitcast
            | Op::ConvertPtrToU
            | Op::ConvertUToPtr
            | Op::PtrCastToGeneric
            | Op::GenericCastToPtr
            | Op::PtrCastToCrossWorkgroupALTERA
            | Op::CrossWorkgroupCastToPtrALTERA => reinterpretation(&operand(0)?, self.r.ty(instruction.ty)?),
            _ => return Ok(None),
        }))
    }

    /// Each flag has a space before it.
    fn wrapping(&self, instruction: &Instruction) -> String {
        let may_wrap = matches!(instruction.opcode, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical);
        let flags = [(Decoration::NoSignedWrap, " nsw"), (Decoration::NoUnsignedWrap, " nuw")];
        flags
            .into_iter()
            .filter(|flag| may_wrap && self.r.module.has(instruction.id, flag.0))
            .map(|flag| flag.1)
            .collect()
    }

    /// As [`Self::wrapping`].
    pub fn fast_math(&self, instruction: &Instruction) -> String {
        let (module, id) = (self.r.module, instruction.id);
        let mode = FPFastMathMode::from_bits_retain(module.setting(id, Decoration::FPFastMathMode).unwrap_or(0));
        let mut freedom = self.r.freedom;
        if module.has(id, Decoration::NoContraction) {
            freedom.remove(FPFastMathMode::ALLOW_CONTRACT);
        }
        if instruction.opcode != Op::FDiv || self.r.lane_bits(instruction.ty).is_ok_and(|bits| bits > 32) {
            freedom.remove(FPFastMathMode::ALLOW_RECIP);
        }
        let mode = mode | freedom;
        FAST_MATH.iter().filter(|row| mode.contains(row.0)).map(|row| row.1).collect()
    }

    /// In LLVM the count has the type of the value.
    fn shift(&mut self, instruction: &Instruction, name: &str) -> Checked<String> {
        let (value, mut count) = (self.operand(instruction, 0)?, self.operand(instruction, 1)?);
        if count.ty != value.ty {
            let widens = self.r.lane_bits(self.type_id(instruction, 1)?)? < self.r.lane_bits(instruction.ty)?;
            count =
                self.step(&value.ty, &format!("{} {count} to {}", if widens { "zext" } else { "trunc" }, value.ty))?;
        }
        Ok(format!("{name}{} {value}, {}", self.wrapping(instruction), count.value))
    }

    /// One that saturates or names a rounding is a builtin, whose name ends in those.
    fn conversion(&mut self, instruction: &Instruction, [wider, narrower]: [&str; 2]) -> Checked<Option<String>> {
        let (module, input, to) = (self.r.module, self.operand(instruction, 0)?, self.r.ty(instruction.ty)?);
        let saturation = if module.has(instruction.id, Decoration::SaturatedConversion) { "_sat" } else { "" };
        let rounding =
            match module.annotation(instruction.id, Decoration::FPRoundingMode).and_then(|it| it.operands.get(2)) {
                Some(Operand::FPRoundingMode(mode)) => format!("_{mode:?}").to_lowercase(),
                _ => String::new(),
            };
        if !saturation.is_empty() || !rounding.is_empty() {
            let name = format!("__spirv_{}_R{saturation}{rounding}", instruction.name);
            return self.builtin(&name, instruction, &[input]).map(Some);
        }
        let widens = self.r.lane_bits(self.type_id(instruction, 0)?)? < self.r.lane_bits(instruction.ty)?;
        Ok(Some(if input.ty == to {
            copy(&input)
        } else {
            format!("{} {input} to {to}", if widens { wider } else { narrower })
        }))
    }
}

/// LLVM has no instruction that only copies.
pub fn copy(value: &Typed) -> String {
    format!("select i1 true, {value}, {value}")
}

pub fn reinterpretation(value: &Typed, to: &str) -> String {
    let name = match [&*value.ty, to].map(|ty| ty.contains("ptr")) {
        [true, true] if value.ty != to => "addrspacecast",
        [true, false] => "ptrtoint",
        [false, true] => "inttoptr",
        _ => "bitcast",
    };
    format!("{name} {value} to {to}")
}
