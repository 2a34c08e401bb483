//! One hardware thread: its state, and its way from instruction to instruction.

use genx_isa::{AddressState, Instruction, Predicate, PredicateControl, Scoreboard};

use super::branch::{self, Divergence};
use super::code::{Code, Decoded};
use super::micro::{Lanes, Micro};
use super::registers::{ADDRESSES, FLAGS, flag_window};
use super::start::Starter;
use super::translate::Action;
use super::watch;
use crate::core::barrier::Barriers;
use crate::core::error::Trap;
use crate::core::interface::Interpreter;
use crate::core::lanes::{Mask, little_endian};
use crate::core::thread::{State, ThreadBase};
use crate::core::watch::{Reporter, Watcher};

pub(super) struct Thread<'a> {
    pub base: ThreadBase<'a>,
    pub launch: &'a Starter<'a>,
    pub code: &'a Code,
    /// The index of the instruction to execute.
    pub next: usize,
    /// Where it goes on when its wait is over.
    pub after_wait: usize,
    /// What went wrong at the branch that it has waited at.
    pub fault: Option<Trap>,
    pub divergence: Divergence,
    pub registers: Vec<u8>,
    /// With the last instruction that it has followed.
    pub scoreboard: Option<Box<(Scoreboard<'a>, usize)>>,
}

impl<'a> Interpreter<'a> for Thread<'a> {
    fn base(&self) -> &ThreadBase<'a> {
        &self.base
    }

    fn base_mut(&mut self) -> &mut ThreadBase<'a> {
        &mut self.base
    }

    fn site(&self) -> u32 {
        self.next as u32
    }

    fn skip_to_executable(&mut self) {}

    #[inline]
    fn step(&mut self, barriers: &mut Barriers) -> Result<(), Trap> {
        self.execute(barriers, |_, _, _| ())
    }

    fn step_watched(&mut self, barriers: &mut Barriers, watcher: &mut Watcher<'_>) -> Result<(), Trap> {
        watch::step(self, barriers, watcher)
    }

    fn run_pair(pair: &mut [Self; 2], watcher: Option<&mut Watcher<'_>>) -> bool {
        if pair[0].next != pair[1].next {
            return false;
        }
        match pair[0].action() {
            Action::SharedProduct(product) => {
                watcher.into_iter().for_each(|watcher| watch::shared_product(pair, product, watcher));
                let grf_bytes = pair[0].code.isa.grf_bytes();
                let threads = pair.each_mut().map(|thread| {
                    let mask = thread.lanes().mask();
                    (&mut thread.registers[..], mask)
                });
                product.run_shared(threads, grf_bytes);
            }
            _ => branch::run_fused(pair),
        }
        true
    }

    fn resume(&mut self) {
        self.next = self.after_wait;
    }

    fn check_arguments(&self, _: &mut Reporter<'_>) {}
}

impl<'a> Thread<'a> {
    pub fn new(base: ThreadBase<'a>, launch: &'a Starter<'a>, registers: Vec<u8>, divergence: Divergence) -> Self {
        Self {
            base,
            launch,
            code: launch.code,
            next: 0,
            after_wait: 0,
            fault: None,
            divergence,
            registers,
            scoreboard: None,
        }
    }

    #[inline]
    pub fn decoded(&self) -> &'a Decoded {
        &self.code.instructions[self.next]
    }

    #[inline]
    pub fn action(&self) -> &'a Action {
        self.code.action(self.decoded())
    }

    /// Calls `before` ahead of each step of an ALU instruction.
    #[inline]
    pub fn execute(
        &mut self,
        barriers: &mut Barriers,
        mut before: impl FnMut(&Self, &Micro, Lanes),
    ) -> Result<(), Trap> {
        let lanes = self.lanes();
        self.after_wait = self.next + 1;
        match self.action() {
            Action::Alu(steps) if lanes.enabled.0 != 0 => {
                for step in steps {
                    before(self, step, lanes);
                    self.run_micro(step, lanes)?;
                }
            }
            Action::Product(product) => {
                match self.launch.fast_paths.then(|| product.run_fast(&mut self.registers, lanes.mask())).flatten() {
                    Some(path) => self.base.took(path),
                    None => product.run(&mut self.registers, lanes.mask()),
                }
            }
            Action::SharedProduct(_) => self.base.state = State::AtPair,
            Action::Send(send) if lanes.mask().0 != 0 => self.send(send, lanes.mask(), barriers)?,
            Action::WaitAtBarrier(id) if self.divergence.is_on => {
                self.base.wait(id.bits::<1>(&self.registers)[0] & 0xff, barriers)?;
            }
            Action::Branch(_) => return self.branch(),
            Action::Trap(kind, message) => return Err(kind.trap(message)),
            Action::Alu(_) | Action::Send(_) | Action::WaitAtBarrier(_) => {}
        }
        self.next += usize::from(self.base.state == State::Running);
        Ok(())
    }

    #[inline]
    pub fn lanes(&self) -> Lanes {
        let instruction = &self.decoded().instruction;
        let all = Mask::first(instruction.lanes.into());
        let active = if instruction.no_mask { u32::MAX } else { self.divergence.active >> instruction.mask_offset };
        let chosen = instruction.predicate.map_or(all.0, |predicate| {
            all.0 & evaluate(predicate, instruction, |at| little_endian(&self.registers[at..], 8))
        });
        Lanes { chosen: Mask(chosen), enabled: Mask(if self.divergence.is_on { active & all.0 } else { 0 }) }
    }

    pub fn address_state(&self, mask: Mask) -> AddressState {
        let words = std::array::from_fn(|word| self.get(ADDRESSES + 2 * word, 2) as u16);
        AddressState { words, lanes: mask.0 }
    }

    /// The 1, 2, 4 or 8 bytes of the registers at `at`.
    #[inline]
    pub fn get(&self, at: usize, bytes: u32) -> u64 {
        little_endian(&self.registers[at..], bytes)
    }
}

/// The lanes in which a predicate holds, if `flags` gives the 64 bits at a place among the registers.
#[inline]
pub(super) fn evaluate(predicate: Predicate, instruction: &Instruction, flags: impl Fn(usize) -> u64) -> u32 {
    let (at, shift) = flag_window(instruction.first_flag_bit() as usize);
    let (window, lanes) = (flags(FLAGS + at), Mask::first(instruction.lanes.into()).0);
    let own = (window >> shift) as u32;
    let any_of = |size: u8, bits: u64| {
        let groups = (0..64).step_by(size.into()).map(|first| u64::from(Mask::first(size.into()).0) << first);
        (groups.filter(|group| bits & group != 0).fold(0, |all, group| all | group) >> shift) as u32
    };
    let other = || (flags(FLAGS + (at ^ 4)) >> shift) as u32;
    let holds = match predicate.control {
        PredicateControl::Lane => own,
        PredicateControl::Any => u32::from(own & lanes != 0).wrapping_neg(),
        PredicateControl::All => u32::from(!own & lanes == 0).wrapping_neg(),
        PredicateControl::AnyOf(size) => any_of(size, window),
        PredicateControl::AllOf(size) => !any_of(size, !window),
        PredicateControl::AnyVertical => own | other(),
        PredicateControl::AllVertical => own & other(),
    };
    if predicate.inverted { !holds } else { holds }
}
