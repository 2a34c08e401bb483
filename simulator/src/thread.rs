//! One hardware thread: its state, and its way from instruction to instruction.

use std::ops::Range;

use genx_visa::{Execution, Instruction, Mark, Operation, Predicate, Reduction, VarId, VariableKind};

use crate::barrier::Barriers;
use crate::call::Caller;
use crate::error::Trap;
use crate::flow::Flow;
use crate::garbage::Garbage;
use crate::group::Undefined;
use crate::layout::{Code, Layout};
use crate::log::{Event, Log};
use crate::memory::View;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    /// Waits for the barrier with this id.
    AtBarrier(usize),
    /// Waits for the other thread of a `dpasw`.
    AtPair,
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

/// The variables of one kernel, or of one call of a function.
#[derive(Clone)]
pub(crate) struct Variables {
    pub registers: Vec<u8>,
    pub predicates: Vec<u32>,
    /// `None` until `addr_add` writes it.
    pub addresses: Vec<Option<Pointer>>,
}

impl Variables {
    pub fn undefined(layout: &Layout<'_>, garbage: &mut Garbage) -> Self {
        Self {
            registers: garbage.bytes(layout.register_bytes),
            predicates: (0..layout.predicates).map(|_| garbage.bits() as u32).collect(),
            addresses: vec![None; layout.addresses],
        }
    }

    #[inline]
    pub fn write_predicate(&mut self, index: usize, offset: u32, mask: Mask, bits: u32) {
        let predicate = &mut self.predicates[index];
        *predicate = *predicate & !(mask.0 << offset) | (bits & mask.0) << offset;
    }
}

pub(crate) struct Thread<'a> {
    pub code: &'a Code<'a>,
    /// That of the kernel or function that is running.
    pub layout: &'a Layout<'a>,
    pub memory: View<'a>,
    pub id: [u32; 3],
    /// Its place among the threads of the group.
    pub index: usize,
    pub state: State,
    /// The index of the instruction to execute. It stays on one that waits and on one that traps.
    pub next: usize,
    pub flow: Flow,
    pub callers: Vec<Caller<'a>>,
    pub variables: Variables,
    pub garbage: Garbage,
    /// The bytes that the variables of further stack calls may take.
    pub room_for_calls: usize,
    /// Kept only while the thread is watched.
    pub log: Option<Log<'a>>,
}

impl<'a> Thread<'a> {
    pub fn new(code: &'a Code<'a>, undefined: &Undefined, memory: View<'a>, id: [u32; 3], index: usize) -> Self {
        let (layout, variables, garbage) = (&code.kernel, undefined.variables.clone(), undefined.garbage.clone());
        let (state, flow, callers) = (State::Running, Flow::scalar(u32::MAX), Vec::new());
        let (room_for_calls, log) = (undefined.room_for_calls, None);
        Self { code, layout, memory, id, index, state, next: 0, flow, callers, variables, garbage, room_for_calls, log }
    }

    pub fn instruction(&self) -> &'a Instruction {
        &self.layout.kernel.instructions[self.next]
    }

    pub fn marks(&self) -> &'a [Mark] {
        self.layout.kernel.marks_at(self.next)
    }

    /// The number of the next instruction, as [`Code::site`] and the statistics count.
    pub fn site(&self) -> u32 {
        (self.layout.first_site + self.next) as u32
    }

    /// Moves on to the next instruction that the hardware would execute.
    pub fn skip_to_executable(&mut self) {
        loop {
            self.join();
            match self.instruction().operation {
                Operation::Label(_) | Operation::Subroutine(_) | Operation::LifetimeEnd(_) => {}
                Operation::LifetimeStart(variable) => self.forget(variable),
                _ => return,
            }
            self.next += 1;
        }
    }

    /// Passes the instruction at which it waited.
    pub fn resume(&mut self) {
        (self.state, self.next) = (State::Running, self.next + 1);
    }

    pub fn step(&mut self, barriers: &mut Barriers) -> Result<(), Trap> {
        let instruction @ Instruction { execution, operation, .. } = self.instruction();
        let (execution, lanes) = (*execution, execution.size);
        let (chosen, enabled) = (self.chosen(instruction), self.enabled(execution));
        if self.try_fast(chosen, enabled) {
            self.next += 1;
            return Ok(());
        }
        let mask = Mask(chosen.0 & enabled.0);
        match operation {
            Operation::Alu(alu) => self.alu(alu, instruction, chosen, mask)?,
            Operation::Dpas(dpas) => self.dpas(dpas, lanes, mask),
            Operation::Dpasw(_) => {
                self.state = State::AtPair;
                return Ok(());
            }

            Operation::Jump(label) if chosen.has(0) => {
                self.next = self.layout.target(*label);
                return Ok(());
            }
            Operation::Jump(_) => {}
            Operation::Switch { index, labels } => return self.switch(*index, labels),
            Operation::Goto(label) => return self.goto(*label, instruction, chosen),
            Operation::Call(label) => return self.call(*label, execution, chosen),
            Operation::StackCall(callee, registers) => return self.stack_call(callee, *registers, execution, chosen),
            Operation::Return | Operation::StackReturn => return self.ret(execution, chosen),
            Operation::CompositeCall(_) if chosen.has(0) => {
                return Err(crate::FaultKind::Unsupported.trap("the simulator does not link fast composites"));
            }
            Operation::CompositeCall(_) => {}
            Operation::FunctionAddress { function, destination } => self.take_address(function, *destination),

            Operation::Barrier => return self.barrier(barriers),
            Operation::SplitBarrier(half) => return self.split_barrier(*half, barriers),

            Operation::Lsc(lsc) => self.lsc(lsc, lanes, mask)?,
            Operation::LscQuad(lsc, channels) => self.lsc_quad(lsc, *channels, lanes, mask)?,
            Operation::LscStrided(lsc, pitch) => self.lsc_strided(lsc, *pitch, lanes, mask)?,
            Operation::Block2d(block) if mask.has(0) => self.block_2d(block)?,
            Operation::Block2d(_) => {}
            Operation::Unit(message) => self.unit_message(message, lanes, mask)?,
            Operation::LegacyBlock(block) => self.legacy_block(block)?,
            Operation::LegacyScattered(message) => self.legacy_scattered(message, lanes, mask)?,
            Operation::LegacyChannels(message) => self.legacy_channels(message, lanes, mask)?,
            Operation::LegacyAtomic(atomic) => self.legacy_atomic(atomic, lanes, mask)?,
            Operation::LscFence(fence) => self.lsc_fence(*fence),
            Operation::LegacyFence(fence) => self.legacy_fence(*fence),
            // No thread depends on another's end.
            Operation::Hint(_) | Operation::WaitForDependencies(_) => {}
            Operation::Label(_)
            | Operation::Subroutine(_)
            | Operation::LifetimeStart(_)
            | Operation::LifetimeEnd(_) => {}
        }
        self.next += 1;
        Ok(())
    }

    /// The lanes that the execution mask lets run.
    pub fn enabled(&self, execution: Execution) -> Mask {
        let active = if execution.no_mask { u32::MAX } else { self.flow.active >> execution.mask_offset };
        Mask(active & Mask::first(execution.size).0)
    }

    /// The lanes in which the instruction's predicate holds.
    #[inline]
    pub fn chosen(&self, Instruction { predicate, execution, .. }: &Instruction) -> Mask {
        predicate.map_or(Mask::first(execution.size), |predicate| self.evaluate(predicate, *execution))
    }

    fn evaluate(&self, predicate: Predicate, execution: Execution) -> Mask {
        let bits = self.variables.predicates[self.layout.slot(predicate.variable).start];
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
            Some(VariableKind::Predicate { .. }) => {
                self.variables.predicates[owner.start] = self.garbage.bits() as u32;
                self.record(Event::PredicateLost(owner.start));
            }
            Some(VariableKind::Address { .. }) => self.variables.addresses[owner].fill(None),
            _ => self.scramble(owner, Event::Lost),
        }
    }

    /// Makes garbage of some bytes of the register file. The `event` says why.
    pub fn scramble(&mut self, bytes: Range<usize>, event: fn(Range<usize>) -> Event<'a>) {
        if !bytes.is_empty() {
            self.garbage.fill(&mut self.variables.registers[bytes.clone()]);
            self.record(event(bytes));
        }
    }

    /// The 1, 2, 4 or 8 bytes of the register file at `at`.
    pub fn get(&self, at: usize, bytes: u32) -> u64 {
        little_endian(&self.variables.registers[at..], bytes)
    }

    pub fn set(&mut self, at: usize, bytes: u32, value: u64) {
        let (into, value) = (&mut self.variables.registers[at..], value.to_le_bytes());
        match bytes {
            1 => into[0] = value[0],
            2 => into[..2].copy_from_slice(&value[..2]),
            4 => into[..4].copy_from_slice(&value[..4]),
            _ => into[..8].copy_from_slice(&value),
        }
    }
}

/// The first 1, 2, 4 or 8 bytes as an integer.
#[inline(always)]
pub(crate) fn little_endian(from: &[u8], bytes: u32) -> u64 {
    #[inline(always)]
    fn sized<const N: usize>(from: &[u8]) -> u64 {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(&from[..N]);
        u64::from_le_bytes(bytes)
    }
    match bytes {
        1 => sized::<1>(from),
        2 => sized::<2>(from),
        4 => sized::<4>(from),
        _ => sized::<8>(from),
    }
}
