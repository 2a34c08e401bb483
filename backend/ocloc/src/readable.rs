//! Restates the vISA that Intel's finalizers print, but do not read.

use std::borrow::Cow;

use genx_diagnostics::{Diagnostics, Refusal};
use genx_visa::{
    Align, Alu, Cache, Caching, Destination, Device, Element, Immediate, Instruction, Kernel, Opcode, Operation,
    Program, Raw, Region, Scalar, Source, Type, Unit, UnitAction, UnitInput, UnitMessage, UnitOp, VariableKind,
};

use crate::{
    Job, headers,
    workarounds::{expand, pair_surfaces},
};

/// The number of the typed LSC unit, in a send.
const TYPED_FUNCTION: u32 = 13;

impl Job<'_> {
    /// The same program, in instructions that a finalizer reads, and with the headers of its 2D block messages.
    pub(crate) fn readable(&self) -> Result<Cow<'_, Program>, Diagnostics> {
        let mut program = Cow::Borrowed(self.program);
        if unit_messages(&program).any(|message| !is_readable(message.op)) {
            program.to_mut().bodies_mut().try_for_each(|kernel| restate(kernel, self.device))?;
        }
        if self.spare_registers > 0 {
            for body in &mut program.to_mut().kernels {
                headers::build(body, self.device, self.registers, self.spare_registers);
            }
        }
        Ok(program)
    }

    /// Finalizes the readable program. Each finalizer reads sampler messages either with a paired surface or without,
    /// and refuses the other form.
    pub(crate) fn in_either_form<T>(
        &self,
        finalize: impl Fn(&Job) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        let mut program = self.readable()?;
        let finalize = |program: &Program| finalize(&Job { program, ..self.clone() });
        let fault = match finalize(&program) {
            Err(fault) if unit_messages(&program).any(|message| message.op.name == "lod") => {
                fault.note(None, "Debian 12's ocloc, the only one for skl, cannot read `lod`")
            }
            Err(fault) => fault,
            built => return built,
        };
        if unit_messages(&program).all(|message| message.op.action != UnitAction::Sample || message.paired) {
            return Err(fault);
        }
        program.to_mut().bodies_mut().for_each(pair_surfaces);
        finalize(&program).or(Err(fault))
    }
}

fn unit_messages(program: &Program) -> impl Iterator<Item = &UnitMessage> {
    program.bodies().flat_map(|kernel| &kernel.instructions).filter_map(|instruction| match &instruction.operation {
        Operation::Unit(message) => Some(message),
        _ => None,
    })
}

/// Intel's finalizers print more than they read.
fn is_readable(op: &UnitOp) -> bool {
    !(op.name.starts_with("va") || op.name.starts_with("raw_sendsc") || op.name.ends_with("block2d.tgm"))
}

fn restate(kernel: &mut Kernel, device: &Device) -> Result<(), Diagnostics> {
    for instruction in &kernel.instructions {
        if let Operation::Unit(UnitMessage { op, bindless, .. }) = &instruction.operation
            && !is_readable(op)
            && (op.unit != Unit::TypedLsc || *bindless)
        {
            let fault = format!("Intel's finalizers cannot read `{}`, so it can be emitted only as vISA", op.name);
            return Err(instruction.error(Refusal::unsupported(fault)));
        }
    }
    expand(kernel, |kernel, instruction| match &instruction.operation {
        Operation::Unit(message) if !is_readable(message.op) => {
            let mut operations = send_block(kernel, message, device);
            instruction.operation = operations.pop().expect("the send");
            operations.into_iter().map(|operation| Instruction { operation, ..instruction.clone() }).collect()
        }
        _ => vec![],
    });
    Ok(())
}

/// A typed block message as the raw send that the finalizer would make of it.
fn send_block(kernel: &mut Kernel, block: &UnitMessage, device: &Device) -> Vec<Operation> {
    let [surface, x, y] = ["surface", "x", "y"].map(|name| match block.input(name) {
        Some(UnitInput::Scalar(Scalar::Element(element))) => Source::direct(element, Region::SCALAR),
        Some(UnitInput::Scalar(Scalar::Immediate(immediate))) => Source::Immediate(immediate),
        _ => unreachable!("the verifier checked that these are scalars"),
    });
    let elements = device.grf_bytes / 4;
    let header = kernel.declare(VariableKind::General { ty: Type::UD, elements, align: Align::Grf });
    let alu = |opcode, element, sources| {
        Operation::Alu(Alu { opcode, saturate: false, destinations: vec![Destination::direct(element, 1)], sources })
    };
    let size = Source::immediate(Type::UD, ((block.field("width") - 1) | (block.field("height") - 1) << 8).into());
    let mut operations = vec![Operation::LifetimeStart(header)];
    for (column, source) in [(5, x), (6, y), (7, size)] {
        operations.push(alu(Opcode::Mov, Element { variable: header, row: 0, column }, vec![source]));
    }
    let data = block.payload("data");
    let registers = block.op.block_bytes(&block.fields).div_ceil(device.grf_bytes);
    let [sent, returned] = [data, block.result].map(|raw| if raw.is_null() { 0 } else { registers });
    let extended = if let Source::Immediate(index) = surface {
        dword((index.bits() as u32) << 24)
    } else {
        let shifted = kernel.declare(VariableKind::General { ty: Type::UD, elements: 1, align: Align::Dword });
        operations.push(alu(Opcode::Shl, Element::first(shifted), vec![surface, Source::immediate(Type::UW, 24)]));
        if sent > 0 {
            // The finalizer puts the data's length only in an extended descriptor that is an immediate.
            let [index, length] = [
                Source::direct(Element::first(shifted), Region::SCALAR),
                Source::immediate(Type::UD, (sent << 6).into()),
            ];
            operations.push(alu(Opcode::Or, Element::first(shifted), vec![index, length]));
        }
        UnitInput::Scalar(Scalar::Element(Element::first(shifted)))
    };

    let inputs = [extended, dword(descriptor(block, returned)), UnitInput::Payload(Raw::whole(header))];
    operations.push(Operation::Unit(UnitMessage {
        op: UnitOp::by_name("raw_sends").expect("the table has raw sends"),
        fields: vec![TYPED_FUNCTION, 1, sent, returned],
        inputs: inputs.into_iter().chain((sent > 0).then_some(UnitInput::Payload(data))).collect(),
        result: block.result,
        paired: false,
        bindless: false,
    }));
    operations
}

pub(crate) fn dword(number: u32) -> UnitInput {
    UnitInput::Scalar(Scalar::Immediate(Immediate::new(Type::UD, number.into())))
}

/// From bit 0 up: the operation, the cache controls, the registers returned and sent, and an address by binding table.
fn descriptor(block: &UnitMessage, returned: u32) -> u32 {
    let operation = if block.op.action == UnitAction::LoadBlock { 3 } else { 7 };
    operation | cache_bits(block.op.caching(&block.fields)) << 16 | returned << 20 | 1 << 25 | 3 << 29
}

/// Before Xe2 the lowest is no part of the field, and is 0.
pub(crate) fn cache_bits(caching: Caching) -> u32 {
    use Cache::*;
    let l1 = match caching.l1 {
        Default => 0,
        Uncached => 2,
        Cached | WriteThrough => 6,
        Streaming => 10,
        _ => 14,
    };
    let l3 = match caching.l3 {
        Cached | WriteBack if l1 < 14 => 2,
        ConstantCached => 3,
        _ => 0,
    };
    l1 + l3
}
