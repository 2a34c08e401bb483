//! Constants, specialized or not, and the spelling of any operand.

use genx_diagnostics::{Checked, Refusal};
use rspirv::spirv::{Decoration, Op};

use super::{
    Restater,
    text::{Quoted, Typed, list},
};
use crate::{Id, instruction::Instruction};

impl Restater<'_> {
    pub(super) fn define_constant(&mut self, constant: &Instruction) -> Checked {
        let spelling = match constant.opcode {
            Op::ConstantCompositeContinuedINTEL | Op::SpecConstantCompositeContinuedINTEL => return Ok(()),
            Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                Some((self.number(constant.id)? != 0).to_string())
            }
            Op::Constant | Op::SpecConstant => Some(scalar(self.ty(constant.ty)?, self.number(constant.id)?)),
            Op::ConstantNull => Some("zeroinitializer".to_owned()),
            Op::Undef => Some("undef".to_owned()),
            Op::ConstantComposite | Op::SpecConstantComposite => self.composite(constant)?,
            Op::ConstantFunctionPointerINTEL => {
                let function = Typed::new("ptr", self.symbol(constant.word(0)?)?);
                Some(pointer_cast(&function, self.ty(constant.ty)?))
            }
            _ => self.expression(constant)?,
        };
        match spelling {
            Some(spelling) => _ = self.keep(spelling).map(|spelling| self.constants.insert(constant.id, spelling))?,
            None => _ = self.computed.insert(constant.id),
        }
        Ok(())
    }

    /// The bits of a scalar constant.
    pub(super) fn number(&self, id: Id) -> Checked<u64> {
        let constant = self.module.definition(id)?;
        let given = self.module.setting(id, Decoration::SpecId).and_then(|id| self.specialization.get(&id)).copied();
        match constant.opcode {
            Op::ConstantTrue | Op::SpecConstantTrue => Ok(given.unwrap_or(1)),
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => Ok(given.unwrap_or(0)),
            Op::Constant | Op::SpecConstant => {
                let used = u64::MAX >> (64 - self.lane_bits(constant.ty)?.clamp(1, 64));
                Ok(given.map_or_else(|| constant.bits(0), Ok)? & used)
            }
            _ => Err(Refusal::unsupported(format_args!("%{id} must be a plain constant here"))),
        }
    }

    pub(super) fn symbol(&self, id: Id) -> Checked<String> {
        let symbol = self.symbols.get(&id).ok_or_else(|| format!("%{id} is no function or global"))?;
        Ok(format!("@{}", Quoted(&symbol.name)))
    }

    pub(super) fn is_constant(&self, id: Id) -> bool {
        self.constants.contains_key(&id) || self.symbols.contains_key(&id)
    }

    pub(super) fn value(&self, id: Id) -> Checked<Typed> {
        let (definition, ty) = (self.module.definition(id)?, self.ty(self.module.type_of(id)?.id)?);
        Ok(match self.constants.get(&id) {
            Some(constant) => Typed::new(ty, constant),
            None if definition.opcode == Op::Undef => Typed::new(ty, "undef"),
            // DPC++ passes the function of an `invoke_simd` so.
            None if definition.opcode == Op::Function => Typed::new("ptr", self.symbol(id)?),
            None if self.symbols.contains_key(&id) => Typed::new(ty, self.symbol(id)?),
            None => Typed::new(ty, format_args!("%v{id}")),
        })
    }

    /// `None` if a member is computed.
    fn composite(&self, constant: &Instruction) -> Checked<Option<String>> {
        let (ty, members) = (self.module.definition(constant.ty)?, self.members(constant)?);
        if ty.opcode == Op::TypeInt {
            return Ok(Some(format!(
                "u0x0{}",
                String::from_iter(members.iter().rev().map(|word| format!("{word:08X}")))
            )));
        }
        if !members.iter().all(|&member| self.is_constant(member)) {
            return Ok(None);
        }
        let all = || list(members.iter().map(|&member| self.value(member)));
        Ok(Some(match (ty.opcode, &members[..]) {
            (Op::TypeVector, &[first, ..]) if members.iter().all(|&it| it == first) && self.number(first).is_ok() => {
                format!("splat ({})", self.value(first)?)
            }
            (Op::TypeVector, _) => format!("<{}>", all()?),
            (Op::TypeArray, _) => format!("[{}]", all()?),
            _ if self.module.has(ty.id, Decoration::CPacked) => format!("<{{{}}}>", all()?),
            _ => format!("{{{}}}", all()?),
        }))
    }

    /// An `OpSpecConstantOp` on addresses, which an initializer may hold. LLVM has no other constant expressions.
    fn expression(&self, op: &Instruction) -> Checked<Option<String>> {
        if op.operands.is_empty()
            || !op
                .operands
                .iter()
                .filter_map(|it| it.id_ref_any())
                .all(|id| self.is_constant(id) || self.types.contains_key(&id))
        {
            return Ok(None);
        }
        let (input, to) = (|| self.value(op.word(0)?), self.ty(op.ty)?);
        Ok(Some(match op.opcode {
            _ if op.name.ends_with("AccessChain") || op.name.ends_with("AccessChainKHR") => {
                format!("getelementptr ({})", self.access_chain(op)?)
            }
            Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::Bitcast
                if to.starts_with("ptr") && input()?.ty.starts_with("ptr") =>
            {
                pointer_cast(&input()?, to)
            }
            Op::ConvertPtrToU => format!("ptrtoint ({} to {to})", input()?),
            Op::ConvertUToPtr => format!("inttoptr ({} to {to})", input()?),
            _ => return Ok(None),
        }))
    }
}

fn pointer_cast(pointer: &Typed, to: &str) -> String {
    if pointer.ty == to { pointer.value.clone() } else { format!("addrspacecast ({pointer} to {to})") }
}

fn scalar(ty: &str, bits: u64) -> String {
    match ty {
        "half" => format!("0xH{bits:04X}"),
        "bfloat" => format!("0xR{bits:04X}"),
        "double" => format!("0x{bits:016X}"),
        // LLVM spells a float as the double of its value, which would not keep every NaN.
        "float" => format!("bitcast (i32 {bits} to float)"),
        _ => bits.to_string(),
    }
}
