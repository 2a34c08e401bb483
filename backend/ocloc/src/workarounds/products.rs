//! The upper halves of products, and `dpas`.

use genx_visa::{
    Align, Alu, Destination, Device, Element, Instruction, Kernel, Opcode, Operation, Precision, Region, Source, Type,
    VariableKind,
};

use super::{alu, operands::destination_type};

/// The finalizer narrows an immediate to a word where it fits. The native `mul` before a `mach` then takes a negative
/// one whole, though `mach` adds the product of the upper word itself.
pub(super) fn move_factors_to_registers(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let Operation::Alu(Alu { opcode: Opcode::Mulh, sources, .. }) = &mut instruction.operation else {
        return vec![];
    };
    let moved = |factor: &mut Source| {
        let Source::Immediate(immediate) = *factor else { return None };
        (immediate.ty() == Type::D && (i16::MIN.into()..0).contains(&(immediate.bits() as i32))).then_some(())?;
        // As unsigned it stays a dword, wherever the finalizer copies it to.
        let base = body.declare(VariableKind::General { ty: Type::UD, elements: 1, align: Align::Dword });
        let signed = body.declare(VariableKind::Alias { ty: Type::D, elements: 1, base, offset: 0 });
        *factor = Source::direct(Element::first(signed), Region::SCALAR);
        let bits = Source::immediate(Type::UD, immediate.bits());
        Some(alu(Opcode::Mov, Destination::direct(Element::first(base), 1), vec![bits]))
    };
    sources.iter_mut().filter_map(moved).collect()
}

/// Where a `mul` into qwords becomes a `mach`, the finalizer lets a factor shrink to the word that it was made from.
/// It does not do that to a `madw`.
pub(super) fn multiply_in_halves(
    body: &mut Kernel,
    instruction: &mut Instruction,
    device: &Device,
) -> Vec<Instruction> {
    let Operation::Alu(product @ Alu { opcode: Opcode::Mul, .. }) = &mut instruction.operation else { return vec![] };
    let Some(ty @ (Type::Q | Type::UQ)) = destination_type(body, product) else { return vec![] };
    let Alu { opcode, sources, .. } = product;
    let (execution, two_registers) = (instruction.execution, device.grf_bytes / 2);
    let [halves, pairs] = [(); 2]
        .map(|()| body.declare(VariableKind::General { ty: Type::UD, elements: two_registers, align: Align::Grf }));
    let products = body.declare(VariableKind::Alias { ty, elements: two_registers / 2, base: pairs, offset: 0 });
    let read = |element| Source::direct(element, if execution.size == 1 { Region::SCALAR } else { Region::CONTIGUOUS });
    let mut factors = std::mem::replace(sources, vec![read(Element::first(products))]);
    factors.push(Source::immediate(Type::UD, 0));
    *opcode = Opcode::Mov;
    let interleave = |half| {
        let to = Destination::direct(Element { variable: pairs, row: 0, column: half }, 2);
        alu(Opcode::Mov, to, vec![read(Element { variable: halves, row: half, column: 0 })])
    };
    let steps =
        [alu(Opcode::Madw, Destination::direct(Element::first(halves), 1), factors), interleave(0), interleave(1)];
    steps.map(|step| Instruction { execution, ..step }).into()
}

/// The hardware wants signed sums if a factor is signed.
pub(super) fn sign_sums(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let (Operation::Dpas(dpas) | Operation::Dpasw(dpas)) = &mut instruction.operation else { return vec![] };
    let is_signed = |precision| matches!(precision, Precision::S2 | Precision::S4 | Precision::S8);
    if is_signed(dpas.a_precision) || is_signed(dpas.b_precision) {
        for sums in [&mut dpas.destination, &mut dpas.accumulator].into_iter().filter(|sums| !sums.is_null()) {
            if let Some((Type::UD, elements)) = body.shape(sums.variable) {
                let (base, offset) = body.root(sums.variable);
                sums.variable = body.declare(VariableKind::Alias { ty: Type::D, elements, base, offset });
            }
        }
    }
    vec![]
}
