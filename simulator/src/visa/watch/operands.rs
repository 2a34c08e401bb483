//! The operands that say where a message or a branch goes.

use genx_visa::{
    Callee, Direction, Kernel, Lsc, LscAccess, Operation, Raw, Scalar, Space, SplitBarrier, UnitAction, UnitInput,
    UnitMessage, VarId,
};

use crate::core::lanes::Mask;
use crate::core::log::is_compare_swap;
use crate::visa::thread::Thread;

/// Integers of `bytes` each in the register file, from `start` on.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub variable: VarId,
    pub start: usize,
    pub bytes: u32,
    /// Without lanes, it is a scalar.
    pub lanes: Option<Mask>,
}

impl Operand {
    /// Each lane that counts, and where it starts.
    pub fn places(self) -> impl Iterator<Item = (usize, usize)> {
        self.lanes.unwrap_or(Mask(1)).lanes().map(move |lane| (lane, self.start + lane * self.bytes as usize))
    }
}

/// Visits the addresses, surfaces, indices and barrier numbers that the thread's next instruction uses in `mask`.
pub(super) fn steering(thread: &Thread<'_>, mask: Mask, visit: &mut dyn FnMut(Operand)) {
    let (operation, mut lister) = (&thread.instruction().operation, Lister { thread, visit });
    match *operation {
        Operation::Switch { index, .. } => lister.scalar(index),
        Operation::SplitBarrier(SplitBarrier::NamedWait { id }) => lister.scalar(id),
        Operation::SplitBarrier(SplitBarrier::NamedSignal { id, role, producers, consumers }) => {
            [id, role, producers, consumers].into_iter().for_each(|scalar| lister.scalar(scalar));
        }
        Operation::LegacyBlock(block) => {
            lister.space(block.space);
            lister.scalar(block.address);
        }
        _ if mask.0 == 0 => {}
        Operation::StackCall(Callee::Address { address, .. }, _) => lister.scalar(address),
        Operation::Lsc(lsc) | Operation::LscQuad(lsc, _) => lister.lsc(lsc, None, mask),
        Operation::LscStrided(lsc, pitch) => lister.lsc(lsc, pitch, Mask(1)),
        Operation::Block2d(block) => block.parameters().into_iter().for_each(|scalar| lister.scalar(scalar)),
        Operation::LegacyScattered(it) => lister.legacy(it.space, it.offset, it.addresses, mask),
        Operation::LegacyChannels(it) => lister.legacy(it.space, Some(it.offset), it.addresses, mask),
        Operation::LegacyAtomic(it) => lister.legacy(it.space, None, it.addresses, mask),
        Operation::Unit(ref message) => lister.unit(message, mask),
        _ => {}
    }
}

struct Lister<'a, 'b> {
    thread: &'a Thread<'b>,
    visit: &'a mut dyn FnMut(Operand),
}

impl Lister<'_, '_> {
    fn scalar(&mut self, scalar: Scalar) {
        if let Scalar::Element(element) = scalar {
            let (start, ty) = self.thread.routine.element(element);
            (self.visit)(Operand { variable: element.variable, start, bytes: ty.bytes(), lanes: None });
        }
    }

    fn payload(&mut self, raw: Raw, bytes: u32, lanes: Option<Mask>) {
        if !raw.is_null() {
            (self.visit)(Operand { variable: raw.variable, start: self.thread.routine.raw(raw), bytes, lanes });
        }
    }

    fn space(&mut self, space: Space) {
        match space {
            Space::Surface(variable) => self.payload(Raw::whole(variable), 4, None),
            Space::Binding(scalar) | Space::Bindless(scalar) => self.scalar(scalar),
            Space::Global | Space::Shared | Space::Stateless => {}
        }
    }

    fn lsc(&mut self, Lsc { space, address, .. }: Lsc, pitch: Option<Scalar>, mask: Mask) {
        self.space(space);
        self.payload(address.addresses, address.size.bytes(), Some(mask));
        pitch.into_iter().for_each(|pitch| self.scalar(pitch));
    }

    fn legacy(&mut self, space: Space, offset: Option<Scalar>, addresses: Raw, mask: Mask) {
        self.space(space);
        offset.into_iter().for_each(|offset| self.scalar(offset));
        self.payload(addresses, if space == Space::Global { 8 } else { 4 }, Some(mask));
    }

    fn unit(&mut self, message: &UnitMessage, mask: Mask) {
        use UnitAction::*;
        if !matches!(message.op.action, Load | Store | Atomic(_) | LoadBlock | StoreBlock) {
            return;
        }
        for input in ["surface", "x", "y"].into_iter().filter_map(|name| message.input(name)) {
            match input {
                UnitInput::State(variable) => self.space(Space::Surface(variable)),
                UnitInput::Scalar(scalar) => self.scalar(scalar),
                UnitInput::Payload(_) => {}
            }
        }
        // Coordinates that the image lacks are ignored. The fourth is the level of detail.
        let dimensions = self.thread.image(message).map_or(0, |surface| surface.image.dimensions.into());
        for (_, raw) in message.list().enumerate().filter(|&(axis, _)| axis < dimensions || axis == 3) {
            self.payload(raw, 4, Some(mask));
        }
    }
}

/// Whether a message only warms the cache, so that any address will do.
pub(super) fn is_prefetch(operation: &Operation) -> bool {
    match operation {
        Operation::Lsc(lsc) | Operation::LscQuad(lsc, _) | Operation::LscStrided(lsc, _) => {
            lsc.access == LscAccess::Load { destination: Raw::NULL }
        }
        Operation::Block2d(block) => block.data.is_null(),
        Operation::Unit(message) => {
            matches!(message.op.action, UnitAction::Load | UnitAction::LoadBlock) && message.result.is_null()
        }
        _ => false,
    }
}

/// For each instruction, whether it is a load after which the next message that writes is a compare-and-swap.
pub(crate) fn guesses(body: &Kernel) -> Vec<bool> {
    let (mut guesses, mut swap_follows) = (vec![false; body.instructions.len()], false);
    for (index, instruction) in body.instructions.iter().enumerate().rev() {
        match instruction.operation {
            Operation::Lsc(Lsc { access: LscAccess::Atomic { op, .. }, .. })
            | Operation::LegacyAtomic(genx_visa::LegacyAtomic { op, .. }) => swap_follows = is_compare_swap(op),
            Operation::Lsc(Lsc { access: LscAccess::Load { .. }, .. })
            | Operation::LegacyScattered(genx_visa::LegacyScattered { direction: Direction::Load, .. })
            | Operation::LegacyBlock(genx_visa::LegacyBlock { direction: Direction::Load, .. }) => {
                guesses[index] = swap_follows;
            }
            Operation::Alu(_) | Operation::Label(_) | Operation::LifetimeStart(_) => {}
            Operation::Jump(_) | Operation::Goto(_) | Operation::LscFence(_) | Operation::LegacyFence(_) => {}
            _ => swap_follows = false,
        }
    }
    guesses
}
