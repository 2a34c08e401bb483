//! The finalizer drops a `mov` by having the instruction before it write to its destination, in that instruction's own
//! type. If the variable is smaller than a register, it takes the offset there to be greater by the variable's
//! alignment. So it lets a dword be written at an odd word, and then rounds that down.

use std::collections::BTreeSet;

use genx_visa::{Align, Alu, Destination, Device, Kernel, Opcode, Operation, Origin, Source, VarId, VariableKind};

/// The size of the widest type.
const QWORD: u32 = 8;

/// Aligns to a qword each variable that a `mov` writes at any other offset. Then the mistake changes no remainder.
///
/// Likewise each whose address is taken: the finalizer does not look at the types of indirect regions.
pub(super) fn align_variables(body: &mut Kernel, device: &Device) {
    let misplaced = |operation: &Operation| {
        let Operation::Alu(Alu { opcode: Opcode::Mov, destinations, .. }) = operation else { return None };
        let [Destination::Region { origin: Origin::Direct(element), .. }] = destinations[..] else { return None };
        let ((root, start), (ty, _)) = (body.root(element.variable), body.shape(element.variable)?);
        (!(u64::from(start) + element.byte_offset(ty, device)).is_multiple_of(QWORD.into())).then_some(root)
    };
    let mut roots: BTreeSet<_> = body.instructions.iter().filter_map(|each| misplaced(&each.operation)).collect();
    for instruction in &body.instructions {
        if let Operation::Alu(Alu { sources, .. }) = &instruction.operation
            && let [Source::AddressOf { variable, .. }, ..] = sources[..]
        {
            roots.insert(body.root(variable).0);
        }
    }
    // These have their places.
    body.inputs.iter().for_each(|input| _ = roots.remove(&input.variable));
    for root in roots {
        align_to_qword(body, root, device);
    }
}

pub(crate) fn align_to_qword(body: &mut Kernel, root: VarId, device: &Device) {
    if body.alignment(root, device) < QWORD
        && let VarId::Declared(index) = root
        && let VariableKind::General { align, .. } = &mut body.variables[index as usize].kind
    {
        *align = Align::Qword;
    }
}
