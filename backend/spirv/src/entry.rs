//! What a module says of its kernels, which a runtime needs besides their code.

use rspirv::spirv::{Decoration, ExecutionMode, Op};
use serde::{Deserialize, Serialize};

use crate::{Id, Module};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    pub name: String,
    /// The size of group that it must be launched in.
    pub group_size: Option<[u32; 3]>,
    /// The registers for each thread that it asks for.
    pub registers: Option<u32>,
    /// Whether it is ESIMD, or else describes a work-item.
    pub is_explicit_simd: bool,
    /// For each parameter, the numbers that it points to, if it does.
    pub pointees: Vec<Option<Pointee>>,
}

/// A number, or each lane of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pointee {
    pub is_float: bool,
    pub bits: u32,
}

impl Module {
    pub fn entry_points(&self) -> Vec<EntryPoint> {
        let entries = self.instructions.iter().filter(|instruction| instruction.opcode == Op::EntryPoint);
        entries.filter_map(|entry| self.entry_point(entry.word(1).ok()?, entry.text(2))).collect()
    }

    fn entry_point(&self, function: Id, name: &str) -> Option<EntryPoint> {
        let parameters = self.definition(self.definition(function).ok()?.word(1).ok()?).ok()?.words(1);
        Some(EntryPoint {
            name: name.to_owned(),
            group_size: self.annotation(function, ExecutionMode::LocalSize).and_then(|it| it.words(2).try_into().ok()),
            registers: self.setting(function, ExecutionMode::MaximumRegistersINTEL),
            is_explicit_simd: self.has(function, Decoration::VectorComputeFunctionINTEL),
            pointees: parameters.iter().map(|&ty| self.pointee(ty)).collect(),
        })
    }

    fn pointee(&self, ty: Id) -> Option<Pointee> {
        let pointer = self.definition(ty).ok().filter(|ty| ty.opcode == Op::TypePointer)?;
        let whole = self.definition(pointer.word(1).ok()?).ok()?;
        let lane = if whole.opcode == Op::TypeVector { self.definition(whole.word(0).ok()?).ok()? } else { whole };
        let bits = lane.word(0).ok().filter(|_| matches!(lane.opcode, Op::TypeInt | Op::TypeFloat))?;
        Some(Pointee { is_float: lane.opcode == Op::TypeFloat, bits })
    }

    /// The ids of its specialization constants.
    pub fn specialization_ids(&self) -> impl Iterator<Item = u32> {
        self.instructions.iter().filter_map(|instruction| self.setting(instruction.id, Decoration::SpecId))
    }
}
