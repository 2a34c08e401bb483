//! Whether a kernel may reach an allocation that is not one of its pointer arguments. Unless the binary says so, the
//! driver leaves other allocations off the device, whatever the host asks for.

use std::collections::{BTreeMap, BTreeSet};

use genx_visa::{
    Alu, Destination, Direction, InputKind, Kernel, LscAccess, Operation, Origin, Scalar, Source, Space, UnitAction,
    VarId,
};

use crate::ParameterType;

/// Follows values from variable to variable, in any order. An address is direct if a pointer that the driver knows has
/// a part in it, and nothing that could be another: no data from memory, and no argument of 8 bytes or more.
pub(super) fn has_indirect_access(kernel: &Kernel, parameters: &[ParameterType]) -> bool {
    let (mut pointers, mut strangers, mut addresses) = (vec![], vec![], vec![]);
    let mut parameters = parameters.iter();
    for input in &kernel.inputs {
        match (input.kind, (input.kind == InputKind::Argument).then(|| parameters.next()).flatten()) {
            (InputKind::PrivateBase | InputKind::PrintBuffer, _) => pointers.push(input.variable),
            (_, Some(ParameterType::Pointer(_))) => pointers.push(input.variable),
            (_, Some(ParameterType::Value { .. })) if input.bytes >= 8 => strangers.push(input.variable),
            _ => {}
        }
    }
    let mut flow = DataFlow { kernel, uses: BTreeMap::new() };
    for instruction in &kernel.instructions {
        match &instruction.operation {
            Operation::Alu(alu) => flow.add(alu),
            Operation::FunctionAddress { destination, .. } => pointers.push(destination.variable),
            Operation::StackCall(..) => return true,
            Operation::Unit(message) if message.op.action == UnitAction::Send => return true,
            operation => {
                strangers.extend(result_of(operation));
                addresses.extend(global_address(operation));
            }
        }
    }
    let (known, foreign) = (flow.reached_from(pointers), flow.reached_from(strangers));
    let has_part_in =
        |values: &BTreeSet<_>, parts: &[VarId]| parts.iter().any(|&part| values.contains(&flow.root(part)));
    addresses.iter().any(|parts| !has_part_in(&known, parts) || has_part_in(&foreign, parts))
}

struct DataFlow<'a> {
    kernel: &'a Kernel,
    /// The variables that are computed from each.
    uses: BTreeMap<VarId, Vec<VarId>>,
}

impl DataFlow<'_> {
    fn root(&self, variable: VarId) -> VarId {
        self.kernel.root(variable).0
    }

    /// An address variable stands for all that it can point to.
    fn add(&mut self, alu: &Alu) {
        let of_origin = |origin| match origin {
            Origin::Direct(element) => element.variable,
            Origin::Indirect { address, .. } => address,
        };
        for &destination in &alu.destinations {
            let to = match destination {
                Destination::Region { origin, .. } => of_origin(origin),
                Destination::Predicate(variable) | Destination::Address { variable, .. } => variable,
            };
            for &source in &alu.sources {
                match source {
                    Source::Region { origin, .. } => self.link(of_origin(origin), to),
                    Source::Predicate(variable) => self.link(variable, to),
                    Source::Address { variable, .. } | Source::AddressOf { variable, .. } => {
                        self.link(variable, to);
                        self.link(to, variable);
                    }
                    Source::Immediate(_) => {}
                }
            }
        }
    }

    fn link(&mut self, from: VarId, to: VarId) {
        let (from, to) = (self.root(from), self.root(to));
        self.uses.entry(from).or_default().push(to);
    }

    fn reached_from(&self, mut pending: Vec<VarId>) -> BTreeSet<VarId> {
        let mut reached = BTreeSet::new();
        while let Some(variable) = pending.pop().map(|variable| self.root(variable)) {
            if reached.insert(variable) {
                pending.extend(self.uses.get(&variable).into_iter().flatten());
            }
        }
        reached
    }
}

pub(crate) fn result_of(operation: &Operation) -> Option<VarId> {
    let loaded = |direction, data| (direction == Direction::Load).then_some(data);
    let result = match operation {
        Operation::Lsc(lsc) | Operation::LscQuad(lsc, _) | Operation::LscStrided(lsc, _) => match lsc.access {
            LscAccess::Load { destination } | LscAccess::Atomic { destination, .. } => Some(destination),
            LscAccess::Store { .. } => None,
        },
        Operation::Block2d(block) => loaded(block.direction, block.data),
        Operation::LegacyBlock(block) => loaded(block.direction, block.data),
        Operation::LegacyScattered(message) => loaded(message.direction, message.data),
        Operation::LegacyChannels(message) => loaded(message.direction, message.data),
        Operation::LegacyAtomic(atomic) => Some(atomic.destination),
        Operation::Unit(message) => Some(message.result),
        _ => None,
    };
    result.map(|payload| payload.variable)
}

/// The variables whose sum is the address, if the message goes to global memory by address.
fn global_address(operation: &Operation) -> Option<Vec<VarId>> {
    let of_scalar = |scalar| if let Scalar::Element(element) = scalar { Some(element.variable) } else { None };
    let (space, parts) = match operation {
        Operation::Lsc(lsc) | Operation::LscQuad(lsc, _) | Operation::LscStrided(lsc, _) => {
            (lsc.space, [Some(lsc.address.addresses.variable), None])
        }
        Operation::Block2d(block) => (Space::Global, [Some(block.base.variable), None]),
        Operation::LegacyBlock(block) => (block.space, [of_scalar(block.address), None]),
        Operation::LegacyScattered(each) => {
            (each.space, [Some(each.addresses.variable), each.offset.and_then(of_scalar)])
        }
        Operation::LegacyChannels(each) => (each.space, [Some(each.addresses.variable), of_scalar(each.offset)]),
        Operation::LegacyAtomic(atomic) => (atomic.space, [Some(atomic.addresses.variable), None]),
        _ => return None,
    };
    matches!(space, Space::Global | Space::Stateless).then(|| parts.into_iter().flatten().collect())
}
