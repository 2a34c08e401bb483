//! Types.

use genx_diagnostics::{Checked, Refusal, limits};
use rspirv::{
    dr::Operand,
    spirv::{Decoration, FPEncoding, Op, StorageClass},
};

use super::{Restater, text::list};
use crate::{Id, instruction::Instruction};

impl<'a> Restater<'a> {
    /// Gives the line that defines it, if it needs one.
    pub(super) fn define_type(&mut self, ty: &Instruction) -> Checked<String> {
        let (mut id, mut definition) = (ty.id, String::new());
        let spelling = match ty.opcode {
            Op::TypeVoid => "void".to_owned(),
            Op::TypeBool => "i1".to_owned(),
            Op::TypeInt => format!("i{}", ty.word(1)?),
            Op::TypeFloat => float(ty)?.to_owned(),
            Op::TypeVector => format!("<{} x {}>", ty.word(1)?, self.ty(ty.word(0)?)?),
            Op::TypeArray => format!("[{} x {}]", self.number(ty.word(1)?)?, self.ty(ty.word(0)?)?),
            Op::TypeRuntimeArray => format!("[0 x {}]", self.ty(ty.word(0)?)?),
            Op::TypePointer | Op::TypeUntypedPointerKHR => pointer(ty.operands.first())?,
            Op::TypeForwardPointer => {
                id = ty.word(0)?;
                pointer(ty.operands.get(1))?
            }
            Op::TypeStruct => {
                let members = list(self.members(ty)?.into_iter().map(|member| self.ty(member)))?;
                let is_packed = self.module.has(id, Decoration::CPacked);
                let name;
                (name, definition) = self.text.name_struct(if is_packed {
                    format!("<{{{members}}}>")
                } else {
                    format!("{{{members}}}")
                });
                name
            }
            Op::TypeStructContinuedINTEL => return Ok(definition),
            // Only pointers lead to these.
            Op::TypeFunction | Op::TypeOpaque => "i8".to_owned(),
            Op::TypeEvent => "ptr".to_owned(),
            Op::TypeImage => format!("target(\"spirv.Image\", void, {})", list(ty.words(1).into_iter().map(Ok))?),
            Op::TypeBufferSurfaceINTEL => format!("target(\"spirv.BufferSurfaceINTEL\", {})", ty.word(0)?),
            _ => format!("target(\"spirv.{}\")", ty.name.trim_start_matches("Type")),
        };
        let spelling = self.keep(spelling)?;
        self.types.insert(id, spelling);
        Ok(definition)
    }

    pub(super) fn ty(&self, id: Id) -> Checked<&str> {
        Ok(self.types.get(&id).ok_or_else(|| format!("%{id} is no type that has been defined"))?)
    }

    /// The operands of a struct type or a composite constant, with those of the instructions that continue it.
    pub(super) fn members(&self, whole: &Instruction) -> Checked<Vec<Id>> {
        let after = &self.module.instructions[self.module.number_of(whole.id)? + 1..];
        let continued = after.iter().take_while(|next| next.name.ends_with("ContinuedINTEL"));
        Ok(whole.words(0).into_iter().chain(continued.flat_map(|next| next.words(0))).collect())
    }

    /// The type of member number `index` of a struct, an array or a vector.
    pub(super) fn member_type(&self, whole: Id, index: u64) -> Checked<Id> {
        let whole = self.module.definition(whole)?;
        match whole.opcode {
            Op::TypeStruct => whole.word(index as usize).or_else(|_| {
                Ok(*self.members(whole)?.get(index as usize).ok_or("a struct has no member of this index")?)
            }),
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeVector => whole.word(0),
            _ => Err(format!("%{} has no members", whole.id).into()),
        }
    }

    /// What a value of a typed pointer points to.
    pub(super) fn pointee(&self, pointer: Id) -> Checked<Id> {
        let ty = self.module.type_of(pointer)?;
        if ty.opcode == Op::TypePointer { ty.word(1) } else { Err(format!("%{pointer} is no typed pointer").into()) }
    }

    /// The type of a lane, and for a vector the number of lanes.
    pub(super) fn lanes(&self, ty: Id) -> Checked<(&'a Instruction, Option<u32>)> {
        let ty = self.module.definition(ty)?;
        if ty.opcode != Op::TypeVector {
            return Ok((ty, None));
        }
        limits::LANES.check(ty.word(1)?)?;
        Ok((self.module.definition(ty.word(0)?)?, Some(ty.word(1)?)))
    }

    /// The bits in a lane of a number.
    pub(super) fn lane_bits(&self, ty: Id) -> Checked<u32> {
        match self.lanes(ty)?.0 {
            lane if lane.opcode == Op::TypeInt => lane.word(1),
            lane if lane.opcode == Op::TypeFloat => lane.word(0),
            _ => Err(format!("%{ty} is no type of numbers").into()),
        }
    }
}

fn float(ty: &Instruction) -> Checked<&'static str> {
    match (ty.word(0)?, ty.operands.get(1)) {
        (16, Some(Operand::FPEncoding(FPEncoding::BFloat16KHR))) => Ok("bfloat"),
        (16, None) => Ok("half"),
        (32, None) => Ok("float"),
        (64, None) => Ok("double"),
        _ => Err(Refusal::unsupported("this format of floats is not supported")),
    }
}

/// LLVM's number for a storage class.
pub fn address_space(class: Option<&Operand>) -> Checked<u32> {
    use StorageClass::*;
    match class {
        Some(Operand::StorageClass(Function | Private | CodeSectionINTEL)) => Ok(0),
        Some(Operand::StorageClass(CrossWorkgroup | Input | DeviceOnlyALTERA | HostOnlyALTERA)) => Ok(1),
        Some(Operand::StorageClass(UniformConstant)) => Ok(2),
        Some(Operand::StorageClass(Workgroup)) => Ok(3),
        Some(Operand::StorageClass(Generic)) => Ok(4),
        _ => Err(Refusal::unsupported("a kernel has no such storage class")),
    }
}

fn pointer(class: Option<&Operand>) -> Checked<String> {
    address_space(class).map(|space| if space == 0 { "ptr".to_owned() } else { format!("ptr addrspace({space})") })
}
