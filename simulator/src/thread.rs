//! One hardware thread: its state, and its way from instruction to instruction.

use std::ops::Range;

use genx_visa::{Execution, Instruction, Operation, Predicate, Reduction, VarId, VariableKind};

use crate::FaultKind;
use crate::error::Trap;
use crate::garbage::Garbage;
use crate::layout::Layout;
use crate::memory::View;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    AtBarrier,
    Ended,
}

/// An element of an address variable. It remembers the variable that it came from, to be checked against it.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub variable: VarId,
    pub offset: i16,
}

/// A set of an instruction's lanes.
#[derive(Clone, Copy)]
pub(crate) struct Mask(pub u32);

impl Mask {
    pub fn first(lanes: u32) -> Self {
        Self(u32::MAX >> (32 - lanes))
    }

    pub fn has(self, lane: usize) -> bool {
        self.0 >> lane & 1 != 0
    }

    pub fn lanes(self) -> impl Iterator<Item = usize> {
        (0..(32 - self.0.leading_zeros()) as usize).filter(move |&lane| self.has(lane))
    }
}

pub(crate) struct Thread<'a> {
    pub layout: &'a Layout<'a>,
    pub memory: View<'a>,
    pub id: [u32; 3],
    pub state: State,
    /// The index of the instruction to execute. It stays on a barrier that waits and on one that traps.
    pub next: usize,
    returns: Vec<usize>,
    pub registers: Vec<u8>,
    pub predicates: Vec<u32>,
    /// `None` until `addr_add` writes it.
    pub addresses: Vec<Option<Pointer>>,
    pub garbage: Garbage,
}

impl<'a> Thread<'a> {
    pub fn new(layout: &'a Layout<'a>, memory: View<'a>, id: [u32; 3]) -> Self {
        let mut garbage = Garbage::new();
        let registers = garbage.bytes(layout.register_bytes);
        let predicates = (0..layout.predicates).map(|_| garbage.bits() as u32).collect();
        let addresses = vec![None; layout.addresses];
        Self {
            layout,
            memory,
            id,
            state: State::Running,
            next: 0,
            returns: Vec::new(),
            registers,
            predicates,
            addresses,
            garbage,
        }
    }

    pub fn instruction(&self) -> &'a Instruction {
        &self.layout.kernel.instructions[self.next]
    }

    /// Moves on to the next instruction that the hardware would execute.
    pub fn pass_marks(&mut self) {
        loop {
            match self.instruction().operation {
                Operation::Label(_) | Operation::Subroutine(_) => {}
                Operation::LifetimeStart(variable) => self.forget(variable),
                _ => return,
            }
            self.next += 1;
        }
    }

    pub fn pass_barrier(&mut self) {
        (self.state, self.next) = (State::Running, self.next + 1);
    }

    pub fn step(&mut self) -> Result<(), Trap> {
        let Instruction { predicate, execution, operation, .. } = self.instruction();
        let lanes = execution.size;
        // Without `goto` the execution mask stays full, so only the predicate disables lanes.
        let mask = predicate.map_or(Mask::first(lanes), |predicate| self.evaluate(predicate, *execution));
        match operation {
            Operation::Jump(_) | Operation::Call(_) | Operation::Return if mask.has(0) => {
                return self.branch(operation);
            }
            Operation::Barrier => {
                self.state = State::AtBarrier;
                return Ok(());
            }
            Operation::Alu(alu) => self.alu(alu, *execution, mask)?,
            Operation::Dpas(dpas) => self.dpas(dpas, lanes),
            Operation::Lsc(lsc) => self.lsc(lsc, lanes, mask)?,
            Operation::Block2d(block) if mask.has(0) => self.block_2d(block)?,
            Operation::LegacyBlock(block) => self.legacy_block(block)?,
            Operation::LegacyScattered(message) => self.legacy_scattered(message, lanes, mask)?,
            Operation::LegacyAtomic(atomic) => self.legacy_atomic(atomic, lanes, mask)?,
            // Every access is visible at once.
            Operation::LscFence(_) | Operation::LegacyFence(_) => {}
            Operation::Jump(_) | Operation::Call(_) | Operation::Return | Operation::Block2d(_) => {}
            Operation::Label(_) | Operation::Subroutine(_) | Operation::LifetimeStart(_) => {}
        }
        self.next += 1;
        Ok(())
    }

    fn branch(&mut self, operation: &Operation) -> Result<(), Trap> {
        match *operation {
            Operation::Jump(label) => self.next = self.layout.target(label),
            Operation::Call(label) => {
                if self.returns.contains(&(self.next + 1)) {
                    return Err(FaultKind::Unsupported.trap("subroutines cannot recurse"));
                }
                self.returns.push(self.next + 1);
                self.next = self.layout.target(label);
            }
            _ => match self.returns.pop() {
                Some(caller) => self.next = caller,
                None => self.state = State::Ended,
            },
        }
        Ok(())
    }

    fn evaluate(&self, predicate: Predicate, execution: Execution) -> Mask {
        let bits = self.predicates[self.layout.slot(predicate.variable).start];
        let declared = || self.declared_bits(predicate.variable).0;
        let bits = match predicate.reduction {
            None => bits >> execution.mask_offset,
            Some(Reduction::Any) => u32::from(bits & declared() != 0).wrapping_neg(),
            Some(Reduction::All) => u32::from(!bits & declared() == 0).wrapping_neg(),
        };
        Mask(if predicate.invert { !bits } else { bits } & Mask::first(execution.size).0)
    }

    pub fn declared_bits(&self, predicate: VarId) -> Mask {
        match self.kind(predicate) {
            Some(VariableKind::Predicate { lanes }) => Mask::first(lanes),
            _ => unreachable!("the verifier checked that it is a predicate"),
        }
    }

    fn kind(&self, variable: VarId) -> Option<VariableKind> {
        self.layout.kernel.variable(variable).map(|variable| variable.kind)
    }

    /// Makes a variable undefined. For an alias, that is all of its base.
    fn forget(&mut self, variable: VarId) {
        let owner = self.layout.slot(variable).owner.clone();
        match self.kind(variable) {
            Some(VariableKind::Predicate { .. }) => self.predicates[owner.start] = self.garbage.bits() as u32,
            Some(VariableKind::Address { .. }) => self.addresses[owner].fill(None),
            _ => self.scramble(owner),
        }
    }

    pub fn scramble(&mut self, bytes: Range<usize>) {
        self.garbage.fill(&mut self.registers[bytes]);
    }

    /// The 1, 2, 4 or 8 bytes of the register file at `at`.
    pub fn get(&self, at: usize, bytes: u32) -> u64 {
        fn sized<const N: usize>(from: &[u8]) -> u64 {
            let mut bytes = [0; 8];
            bytes[..N].copy_from_slice(&from[..N]);
            u64::from_le_bytes(bytes)
        }
        let from = &self.registers[at..];
        match bytes {
            1 => sized::<1>(from),
            2 => sized::<2>(from),
            4 => sized::<4>(from),
            _ => sized::<8>(from),
        }
    }

    pub fn set(&mut self, at: usize, bytes: u32, value: u64) {
        let (into, value) = (&mut self.registers[at..], value.to_le_bytes());
        match bytes {
            1 => into[0] = value[0],
            2 => into[..2].copy_from_slice(&value[..2]),
            4 => into[..4].copy_from_slice(&value[..4]),
            _ => into[..8].copy_from_slice(&value),
        }
    }
}
