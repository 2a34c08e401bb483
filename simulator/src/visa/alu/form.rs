//! What an ALU instruction reads and writes.

use genx_visa::{Alu, Destination, Element, Execution, Instruction, Opcode, Origin, Region, Source, VarId};

use crate::core::lanes::Mask;

pub(crate) enum AluForm {
    /// `addr_add`, into the elements from this one on.
    Addresses { variable: VarId, element: u32 },
    /// A `mov` of all bits of this predicate.
    FromPredicate(VarId),
    /// Logic on predicates, into this one.
    PredicateLogic(VarId),
    /// A `setp` of one word into those lanes of this predicate.
    ToPredicate(VarId, Mask),
    /// A [`Computation`](crate::alu::Computation).
    Lanes,
}

impl AluForm {
    pub fn of(alu: &Alu, execution: Execution) -> Self {
        match (alu.opcode, alu.destinations[0], alu.sources[0]) {
            (_, Destination::Address { variable, element }, _) => Self::Addresses { variable, element },
            (Opcode::Mov, _, Source::Predicate(predicate)) => Self::FromPredicate(predicate),
            (_, Destination::Predicate(destination), Source::Predicate(_)) => Self::PredicateLogic(destination),
            // The finalizer moves a whole word to the flag register, however few lanes there are.
            (Opcode::Setp, Destination::Predicate(destination), source) if source.is_scalar(execution.size) => {
                Self::ToPredicate(destination, Mask::first(execution.size.max(16)))
            }
            _ => Self::Lanes,
        }
    }
}

/// Each source, with the lanes of it that the results in `mask` need.
pub(crate) fn sources(alu: &Alu, lanes: u32, mask: Mask) -> impl Iterator<Item = (Source, Mask)> {
    let needed = move |(index, &source)| combined(alu.opcode, index, source, lanes).unwrap_or((source, mask));
    alu.sources.iter().enumerate().map(needed)
}

/// Where the result goes, and then the carry, high half or flag if there is one.
pub(crate) fn destinations(alu: &Alu, instruction: &Instruction) -> impl Iterator<Item = Destination> + use<> {
    let second = match (alu.opcode, alu.destinations[0]) {
        (Opcode::Madw, Destination::Region { origin: Origin::Direct(element), stride }) => {
            Some(Destination::direct(Element { row: element.row + 1, ..element }, stride))
        }
        (Opcode::Add3o, _) => instruction.predicate.map(|overflow| Destination::Predicate(overflow.variable)),
        _ => alu.destinations.get(1).copied(),
    };
    [alu.destinations[0]].into_iter().chain(second)
}

/// What an instruction that combines lanes reads of its source number `index`, whichever lanes are enabled.
fn combined(opcode: Opcode, index: usize, source: Source, lanes: u32) -> Option<(Source, Mask)> {
    use Opcode::*;
    match (opcode, source) {
        (Dp2 | Dp3 | Dp4 | Dph | Line | Sad2 | Sad2add, _) => Some((source, Mask::first(lanes))),
        (Plane, Source::Region { origin, modifier, .. }) => {
            let elements = if index == 0 { 4 } else { 2 * lanes };
            Some((Source::Region { origin, region: Region::CONTIGUOUS, modifier }, Mask::first(elements)))
        }
        _ => None,
    }
}
