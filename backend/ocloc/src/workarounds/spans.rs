//! Where instructions read and write, as far as the finalizer compares that.

use std::collections::BTreeSet;

use genx_visa::{Destination, Device, Kernel, Operation, Origin, Region, VarId};

/// The bytes of a variable between the first and the last lane of an operand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub root: VarId,
    pub start: u64,
    pub end: u64,
    /// From a lane to the next, or from a row to the next.
    pub step: u64,
    /// Of an element.
    pub size: u64,
}

impl Span {
    pub fn of(body: &Kernel, origin: Origin, region: Region, lanes: u32, device: &Device) -> Option<Self> {
        let Origin::Direct(first) = origin else { return None };
        let ((root, offset), (ty, _)) = (body.root(first.variable), body.shape(first.variable)?);
        let (start, size) = (u64::from(offset) + first.byte_offset(ty, device), u64::from(ty.bytes()));
        let step = size * u64::from(region.single_stride(lanes).or(region.vertical_stride)?);
        Some(Self { root, start, end: start + size * u64::from(region.element(lanes - 1) + 1), step, size })
    }
}

/// What ALU instructions write.
pub(super) struct Writes(BTreeSet<Span>);

impl Writes {
    pub fn of(body: &Kernel, device: &Device) -> Self {
        let mut writes = BTreeSet::new();
        for instruction in &body.instructions {
            if let Operation::Alu(alu) = &instruction.operation
                && let Some(&Destination::Region { origin, stride }) = alu.destinations.first()
                && let Some(span) = Span::of(body, origin, Region::strided(stride), instruction.execution.size, device)
            {
                writes.insert(span);
            }
        }
        Self(writes)
    }

    /// Those that lie within `read`, if some reach each of its ends. Otherwise the finalizer sees that they are not all.
    pub fn filling(&self, read: Span) -> Vec<Span> {
        let at = |start| Span { start, end: 0, step: 0, size: 0, ..read };
        let starting = self.0.range(at(read.start)..at(read.end));
        let inside: Vec<_> = starting.filter(|write| write.end <= read.end).copied().collect();
        let has_ends = inside.iter().any(|it| it.start == read.start) && inside.iter().any(|it| it.end == read.end);
        if has_ends { inside } else { vec![] }
    }
}
