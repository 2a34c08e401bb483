//! Making vectors, arrays and structs, and taking them apart.

use genx_diagnostics::Checked;
use rspirv::spirv::Op;

use super::{
    arithmetic::copy,
    body::Body,
    text::{Typed, list},
};
use crate::{Id, instruction::Instruction};

/// A pick of `OpVectorShuffle` that takes no lane.
const NO_LANE: u32 = u32::MAX;

impl Body<'_, '_> {
    pub fn aggregate(&mut self, instruction: &Instruction) -> Checked<Option<String>> {
        let operand = |index| self.operand(instruction, index);
        Ok(Some(match instruction.opcode {
            Op::VectorExtractDynamic => format!("extractelement {}, {}", operand(0)?, operand(1)?),
            Op::VectorInsertDynamic => format!("insertelement {}, {}, {}", operand(0)?, operand(1)?, operand(2)?),
            Op::CompositeExtract => self.extract(instruction)?,
            Op::CompositeInsert => self.insert(instruction)?,
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
                self.construct(instruction)?
            }
            Op::CompositeConstructContinuedINTEL => String::new(),
            Op::VectorShuffle => self.shuffle(instruction)?,
            Op::VectorTimesScalar => {
                let (vector, scalar, lanes) = (operand(0)?, operand(1)?, self.lane_count(instruction.ty)?);
                let first = self.step(&vector.ty, &format!("insertelement {} undef, {scalar}, i32 0", vector.ty))?;
                let all = self.step(&vector.ty, &shuffled(&first, "undef", (0..lanes).map(|_| 0))?)?;
                format!("fmul{} {vector}, {}", self.fast_math(instruction), all.value)
            }
            _ => return Ok(None),
        }))
    }

    fn lane_count(&self, ty: Id) -> Checked<u32> {
        Ok(self.r.lanes(ty)?.1.ok_or_else(|| format!("%{ty} is no vector type"))?)
    }

    /// Splits the `indices` into a `ty`: those through structs and arrays, and then perhaps a vector and its lane.
    fn path(&self, mut ty: Id, indices: &[u32]) -> Checked<(String, Option<(String, u32)>)> {
        let (&last, before) = indices.split_last().ok_or("an index is missing")?;
        for &index in before {
            ty = self.r.member_type(ty, index.into())?;
        }
        let lane = self.r.lanes(ty)?.1.map(|_| self.r.ty(ty).map(|vector| (vector.to_owned(), last))).transpose()?;
        Ok((list(if lane.is_some() { before } else { indices }.iter().map(Ok))?, lane))
    }

    fn extract(&mut self, instruction: &Instruction) -> Checked<String> {
        let (whole, (path, lane)) =
            (self.operand(instruction, 0)?, self.path(self.type_id(instruction, 0)?, &instruction.words(1))?);
        let member = format!("extractvalue {whole}, {path}");
        let Some((ty, lane)) = lane else { return Ok(member) };
        Ok(format!("extractelement {}, i32 {lane}", if path.is_empty() { whole } else { self.step(&ty, &member)? }))
    }

    fn insert(&mut self, instruction: &Instruction) -> Checked<String> {
        let (mut part, whole) = (self.operand(instruction, 0)?, self.operand(instruction, 1)?);
        let (path, lane) = self.path(instruction.ty, &instruction.words(2))?;
        if let Some((ty, lane)) = lane {
            if path.is_empty() {
                return Ok(format!("insertelement {whole}, {part}, i32 {lane}"));
            }
            let vector = self.step(&ty, &format!("extractvalue {whole}, {path}"))?;
            part = self.step(&ty, &format!("insertelement {vector}, {part}, i32 {lane}"))?;
        }
        Ok(format!("insertvalue {whole}, {part}, {path}"))
    }

    /// The parts of a vector may be vectors themselves.
    fn construct(&mut self, instruction: &Instruction) -> Checked<String> {
        let (ty, is_vector) = (self.r.ty(instruction.ty)?.to_owned(), self.r.lanes(instruction.ty)?.1.is_some());
        let (mut whole, mut index) = (Typed::new(&ty, "undef"), 0);
        for member in self.r.members(instruction)? {
            let (part, (lane_type, lanes)) = (self.r.value(member)?, self.r.lanes(self.r.module.type_of(member)?.id)?);
            for lane in lanes.filter(|_| is_vector).map_or(vec![None], |lanes| (0..lanes).map(Some).collect()) {
                let lane_type = self.r.ty(lane_type.id)?.to_owned();
                let part = lane.map_or(Ok(part.clone()), |lane| {
                    self.step(&lane_type, &format!("extractelement {part}, i32 {lane}"))
                })?;
                let text = if is_vector {
                    format!("insertelement {whole}, {part}, i32 {index}")
                } else {
                    format!("insertvalue {whole}, {part}, {index}")
                };
                (whole, index) = (self.step(&ty, &text)?, index + 1);
            }
        }
        Ok(copy(&whole))
    }

    /// In LLVM both sources have one length.
    fn shuffle(&mut self, instruction: &Instruction) -> Checked<String> {
        let counts = [self.lane_count(self.type_id(instruction, 0)?)?, self.lane_count(self.type_id(instruction, 1)?)?];
        let (most, mut sources) =
            (counts[0].max(counts[1]), [self.operand(instruction, 0)?, self.operand(instruction, 1)?]);
        if let Some(short) = counts.iter().position(|&count| count < most) {
            let padded = shuffled(
                &sources[short],
                "undef",
                (0..most).map(|lane| if lane < counts[short] { lane } else { NO_LANE }),
            )?;
            sources[short] = self.step(&sources[1 - short].ty.clone(), &padded)?;
        }
        let moved = |pick: u32| if pick < counts[0] { pick } else { pick.saturating_add(most - counts[0]) };
        shuffled(&sources[0], &sources[1].value, instruction.words(2).into_iter().map(moved))
    }
}

fn shuffled(first: &Typed, second: &str, picks: impl ExactSizeIterator<Item = u32>) -> Checked<String> {
    let lanes = picks.len();
    let picks = list(picks.map(|pick| Ok(if pick == NO_LANE { Typed::dword("poison") } else { Typed::dword(pick) })))?;
    Ok(format!("shufflevector {first}, {} {second}, <{lanes} x i32> <{picks}>", first.ty))
}
