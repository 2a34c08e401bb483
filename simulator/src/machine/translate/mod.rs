//! From an instruction to what a thread does for it. What can't be done becomes a trap, for the thread that gets there.

mod alu;
mod operand;

use genx_isa::message::Message;
use genx_isa::{
    AddressState, DataType, Descriptor, Detail, Elements, Opcode, Place, RegisterSource, Source, SyncFunction,
};
use genx_visa::{Precision, Type};

pub(super) use self::operand::type_of;
use super::code::{Code, Decoded};
use super::micro::Micro;
use super::registers::bytes_of;
use crate::alu::Product;
use crate::alu::fast::Input;
use crate::core::FaultKind;
use crate::core::error::Trap;

pub(super) enum Action {
    Alu(Vec<Micro>),
    Product(Box<Product>),
    /// `dpasw`
    SharedProduct(Box<Product>),
    Send(Box<Send>),
    /// With its id.
    WaitAtBarrier(Box<Input>),
    Branch(Branch),
    Trap(FaultKind, String),
}

pub(super) struct Send {
    pub operands: genx_isa::Send,
    /// Unless it depends on `a0`.
    pub message: Option<Message>,
}

/// Targets are the indices of instructions, and the rest are places among the registers.
pub(super) struct Branch {
    pub jip: Option<usize>,
    pub uip: Option<usize>,
    /// It has the target instead.
    pub register: Option<usize>,
    /// Where a call leaves its return address.
    pub link: usize,
}

type Translated<T> = Result<T, Trap>;

fn unsupported(what: impl std::fmt::Display) -> Trap {
    FaultKind::Unsupported.trap(format!("the simulator does not run {what}"))
}

pub(super) fn translate(code: &Code, decoded: &Decoded) -> Action {
    let instruction = &decoded.instruction;
    let action = match instruction.detail {
        _ if instruction.opcode == Opcode::Illegal => Err(FaultKind::BadInstruction.trap(match decoded.error {
            Some(error) => format!("the thread reaches bytes that are no instruction: {error}"),
            None => "the thread runs past the end of its code".to_owned(),
        })),
        _ if instruction.opcode == Opcode::Nop => Ok(Action::Alu(vec![])),
        Detail::Sync(SyncFunction::Barrier) => {
            code.barrier_id(instruction.sources[0]).map(Box::new).map(Action::WaitAtBarrier)
        }
        Detail::Sync(_) => Ok(Action::Alu(vec![])),
        Detail::Systolic { .. } if decoded.is_dummy => Ok(Action::Alu(vec![])),
        Detail::Systolic { depth, rows } => {
            let action = if instruction.opcode == Opcode::Dpasw { Action::SharedProduct } else { Action::Product };
            code.product(decoded, depth, rows).map(Box::new).map(action)
        }
        Detail::Branch(_) => code.branch(decoded).map(Action::Branch),
        Detail::Send(operands) => {
            let is_fixed =
                [operands.descriptor, operands.extended].iter().all(|it| matches!(it, Descriptor::Immediate(_)));
            let message = code.isa.message(instruction, operands, &AddressState::default()).filter(|_| is_fixed);
            Ok(Action::Send(Box::new(Send { operands, message })))
        }
        Detail::None | Detail::Math(_) | Detail::Table(_) => alu::translate(code, decoded).map(Action::Alu),
    };
    action.unwrap_or_else(|Trap { kind, message, .. }| Action::Trap(kind, message))
}

impl Code {
    /// Where so many `bytes` at a direct place start among the registers.
    pub fn locate(&self, place: Place, bytes: usize) -> Translated<usize> {
        let elements = Elements::from(RegisterSource::scalar(place, DataType::UB));
        let file = bytes_of(elements.file(), self.general_bytes()).filter(|_| matches!(place, Place::Direct { .. }));
        let file =
            file.ok_or_else(|| unsupported(format_args!("instructions with this use of `{}`", elements.file())))?;
        let start = file.start + elements.byte(0, self.isa, &AddressState::default()) as usize;
        let outside = || FaultKind::OutOfBounds.trap("an operand lies beyond the thread's registers");
        (start + bytes <= file.end).then_some(start).ok_or_else(outside)
    }

    fn barrier_id(&self, source: Option<Source>) -> Translated<Input> {
        Ok(match source {
            None => Input::ZERO,
            Some(Source::Immediate { bits, .. }) => Input::immediate(Type::UD, bits),
            Some(Source::Register(source)) => Input::region(self.locate(source.place, 1)?, Type::UB, 1, |_| 0),
        })
    }

    fn branch(&self, Decoded { instruction, address, .. }: &Decoded) -> Translated<Branch> {
        if matches!(instruction.opcode, Opcode::Brc | Opcode::Brd) {
            return Err(unsupported(format_args!("`{}`", instruction.opcode)));
        }
        let site =
            |target| self.site_at(target).ok_or_else(|| FaultKind::BadBranch.trap("no instruction is at the target"));
        let [jip, uip] = instruction.targets(*address).map(|target| target.map(site).transpose());
        let bytes = if instruction.opcode == Opcode::Ret { 8 } else { 4 };
        let register =
            instruction.register_sources().next().map(|source| self.locate(source.place, bytes)).transpose()?;
        let link = instruction.destination.map_or(Ok(0), |destination| self.locate(destination.place, 8))?;
        Ok(Branch { jip: jip?, uip: uip?, register, link })
    }

    fn product(&self, Decoded { instruction, .. }: &Decoded, depth: u8, rows: u8) -> Translated<Product> {
        let (types, columns): (Vec<_>, _) = (instruction.types().collect(), usize::from(instruction.lanes));
        let ([b, a], sums) = ([precision(types[2])?, precision(types[3])?], [types[0], types[1]].map(operand::type_of));
        let suits = |ty: &Type| {
            if a.is_float() { matches!(ty, Type::F | Type::HF | Type::BF) } else { matches!(ty, Type::D | Type::UD) }
        };
        let has_addend = !instruction.sources[0].and_then(Source::place).is_some_and(Place::is_null);
        let has_types =
            sums[..1 + usize::from(has_addend)].iter().all(suits) && (a == b || !a.is_float() && !b.is_float());
        if depth != 8 || self.device.dpas_lanes != Some(columns as u32) || !has_types {
            return Err(unsupported("a product of this size, or with these types"));
        }
        let blocks = self.isa.blocks(instruction, &AddressState::default()).unwrap_or_default();
        let start = |index: usize| self.locate(blocks[index].0, blocks[index].1 as usize);
        let product = Product {
            a: (start(3)?, a),
            b: (start(2)?, b),
            accumulator: has_addend.then(|| start(1)).transpose()?.map(|start| (start, sums[1])),
            destination: (start(0)?, sums[0]),
            rows: rows.into(),
            columns,
            inner: Product::inner_size(a, b),
        };
        self.locate(blocks[3].0, product.shares(self.isa.grf_bytes())[0].len())?;
        Ok(product)
    }
}

fn precision(ty: DataType) -> Translated<Precision> {
    Ok(match ty {
        DataType::U2 => Precision::U2,
        DataType::S2 => Precision::S2,
        DataType::U4 => Precision::U4,
        DataType::S4 => Precision::S4,
        DataType::UB => Precision::U8,
        DataType::B => Precision::S8,
        DataType::BF => Precision::Bf16,
        DataType::HF => Precision::F16,
        DataType::Tf32 => Precision::Tf32,
        _ => return Err(unsupported(format_args!("products of `{ty}`"))),
    })
}
