//! `mulh` and `dpas`.

use genx_visa::{
    Align, Alu, Destination, Element, Instruction, Kernel, Opcode, Operation, Precision, Region, Source, Type,
    VariableKind,
};

use super::alu;

/// The finalizer narrows an immediate to a word where it fits. The native `mul` before a `mach` then takes a negative
/// one whole, though `mach` adds the product of the upper word itself.
pub(super) fn move_factors_to_registers(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Operation> {
    let Operation::Alu(Alu { opcode: Opcode::Mulh | Opcode::Madw, sources, .. }) = &mut instruction.operation else {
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
    sources.iter_mut().take(2).filter_map(moved).collect()
}

/// The hardware wants signed sums if a factor is signed.
pub(super) fn sign_sums(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Operation> {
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
