//! One hardware thread: its state, and its way from instruction to instruction.

use std::ops::Range;

use genx_visa::{Execution, Instruction, Mark, Operation, Predicate, Reduction, UnitAction, VarId, VariableKind};

use super::branch::Divergence;
use super::call::Caller;
use super::routine::{DecodedKernel, Routine};
use super::{dpas, watch};
use crate::core::FaultKind;
use crate::core::barrier::Barriers;
use crate::core::error::Trap;
use crate::core::garbage::Garbage;
use crate::core::interface::Interpreter;
use crate::core::lanes::{Mask, little_endian, set_little_endian};
use crate::core::log::{Event, RegisterFile};
use crate::core::thread::{State, ThreadBase};
use crate::core::watch::{Reporter, Watcher};

/// An element of an address variable. It remembers the variable that it came from, to be checked against it.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub variable: VarId,
    pub offset: i16,
}

/// The variables of one kernel, or of one call of a function.
#[derive(Clone)]
pub(crate) struct VariableStorage {
    pub registers: Vec<u8>,
    pub predicates: Vec<u32>,
    /// `None` until `addr_add` writes it.
    pub addresses: Vec<Option<Pointer>>,
}

impl VariableStorage {
    pub fn undefined(file: RegisterFile, garbage: &mut Garbage) -> Self {
        Self {
            registers: garbage.bytes(file.bytes),
            predicates: (0..file.predicates).map(|_| garbage.bits() as u32).collect(),
            addresses: vec![None; file.addresses],
        }
    }

    #[inline]
    pub fn write_predicate(&mut self, index: usize, offset: u32, mask: Mask, bits: u32) {
        let predicate = &mut self.predicates[index];
        *predicate = *predicate & !(mask.0 << offset) | (bits & mask.0) << offset;
    }
}

pub(crate) struct Thread<'a> {
    pub base: ThreadBase<'a>,
    pub code: &'a DecodedKernel<'a>,
    /// The kernel or function that is running.
    pub routine: &'a Routine<'a>,
    /// The index in that of the instruction to execute.
    pub next: usize,
    pub divergence: Divergence,
    pub callers: Vec<Caller<'a>>,
    pub variables: VariableStorage,
    /// The bytes that the variables of further stack calls may take.
    pub room_for_calls: usize,
}

impl<'a> Interpreter<'a> for Thread<'a> {
    fn base(&self) -> &ThreadBase<'a> {
        &self.base
    }

    fn base_mut(&mut self) -> &mut ThreadBase<'a> {
        &mut self.base
    }

    fn site(&self) -> u32 {
        (self.routine.first_site + self.next) as u32
    }

    fn skip_to_executable(&mut self) {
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

    fn step(&mut self, barriers: &mut Barriers) -> Result<(), Trap> {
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
            Operation::Dpas(dpas) => self.routine.product(dpas, lanes).run(&mut self.variables.registers, mask),
            Operation::Dpasw(_) => {
                self.base.state = State::AtPair;
                return Ok(());
            }

            Operation::Jump(label) if chosen.has(0) => {
                self.next = self.routine.target(*label);
                return Ok(());
            }
            Operation::Jump(_) => {}
            Operation::Switch { index, labels } => return self.switch(*index, labels),
            Operation::Goto(label) => return self.goto(*label, instruction, chosen),
            Operation::Call(label) => return self.call(*label, execution, chosen),
            Operation::StackCall(callee, registers) => return self.stack_call(callee, *registers, execution, chosen),
            Operation::Return | Operation::StackReturn => return self.ret(execution, chosen),
            Operation::CompositeCall(_) if chosen.has(0) => {
                return Err(FaultKind::Unsupported.trap("the simulator does not link fast composites"));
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
            Operation::Unit(send) if send.op.action == UnitAction::Send => self.raw_send(send, mask, barriers)?,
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

    fn step_watched(&mut self, barriers: &mut Barriers, watcher: &mut Watcher<'_>) -> Result<(), Trap> {
        watch::step(self, barriers, watcher)
    }

    fn run_pair(pair: &mut [Self; 2], watcher: Option<&mut Watcher<'_>>) -> bool {
        let Some(dpas) = dpas::reached_by(pair) else { return false };
        dpas::run_pair(pair, dpas);
        watcher.into_iter().for_each(|watcher| watch::ran_pair(pair, dpas, watcher));
        true
    }

    fn resume(&mut self) {
        self.next += 1;
    }

    fn check_arguments(&self, reporter: &mut Reporter<'_>) {
        watch::check_arguments(self, reporter);
    }
}

impl<'a> Thread<'a> {
    pub fn instruction(&self) -> &'a Instruction {
        &self.routine.kernel.instructions[self.next]
    }

    pub fn marks(&self) -> &'a [Mark] {
        self.routine.kernel.marks_at(self.next)
    }

    /// The lanes that the execution mask lets run.
    pub fn enabled(&self, execution: Execution) -> Mask {
        let active = if execution.no_mask { u32::MAX } else { self.divergence.active >> execution.mask_offset };
        Mask(active & Mask::first(execution.size).0)
    }

    /// The lanes in which the instruction's predicate holds.
    #[inline]
    pub fn chosen(&self, Instruction { predicate, execution, .. }: &Instruction) -> Mask {
        predicate.map_or(Mask::first(execution.size), |predicate| self.evaluate(predicate, *execution))
    }

    fn evaluate(&self, predicate: Predicate, execution: Execution) -> Mask {
        let bits = self.variables.predicates[self.routine.slot(predicate.variable).start];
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
        self.routine.kernel.variable(variable).map(|variable| variable.kind)
    }

    /// Makes a variable undefined. For an alias, that is all of its base.
    fn forget(&mut self, variable: VarId) {
        let owner = self.routine.slot(variable).owner.clone();
        match self.kind(variable) {
            Some(VariableKind::Predicate { .. }) => {
                self.variables.predicates[owner.start] = self.base.garbage.bits() as u32;
                self.base.record(Event::PredicateLost(owner.start));
            }
            Some(VariableKind::Address { .. }) => self.variables.addresses[owner].fill(None),
            _ => self.lose(owner),
        }
    }

    /// Makes garbage of some bytes of the register file, as if nothing had ever written them.
    pub fn lose(&mut self, bytes: Range<usize>) {
        self.base.scramble(&mut self.variables.registers, bytes, Event::Lost);
    }

    /// The 1, 2, 4 or 8 bytes of the register file at `at`.
    pub fn get(&self, at: usize, bytes: u32) -> u64 {
        little_endian(&self.variables.registers[at..], bytes)
    }

    pub fn set(&mut self, at: usize, bytes: u32, value: u64) {
        set_little_endian(&mut self.variables.registers[at..], bytes, value);
    }
}
