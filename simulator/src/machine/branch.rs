//! Branches. A lane that does not go with its thread is parked at the instruction where it will run again.
//!
//! Two fused threads have one instruction pointer. Each says where it wishes to go, and both go where the stronger wish
//! leads. One that has no lanes there is off: it executes nothing, not even what ignores the execution mask.

use genx_device::Generation;
use genx_isa::Opcode;
use genx_visa::{Failure, Mark};

use super::thread::Thread;
use super::translate::{Action, Branch};
use crate::core::FaultKind;
use crate::core::error::Trap;
use crate::core::lanes::{MAX_LANES, Mask, set_little_endian};
use crate::core::log::Event;
use crate::core::thread::State;

pub(super) struct Divergence {
    pub active: u32,
    parked: u32,
    /// Where each parked lane waits.
    places: [u32; MAX_LANES],
    /// The lanes that are in the running function, and have not returned.
    called: u32,
    is_fused: bool,
    pub is_on: bool,
    /// The calls that only the other thread has made.
    foreign_calls: u32,
}

impl Divergence {
    pub fn new(lanes: u32, is_fused: bool) -> Self {
        Self {
            active: lanes,
            parked: 0,
            places: [0; MAX_LANES],
            called: lanes,
            is_fused,
            is_on: true,
            foreign_calls: 0,
        }
    }

    fn park(&mut self, lanes: u32, site: usize) {
        Mask(lanes).lanes().for_each(|lane| self.places[lane] = site as u32);
        (self.active, self.parked) = (self.active & !lanes, self.parked | lanes);
    }

    fn waiting_at(&self, site: usize) -> u32 {
        let lanes = Mask(self.parked & self.called).lanes();
        lanes.filter(|&lane| self.places[lane] == site as u32).fold(0, |waiting, lane| waiting | 1 << lane)
    }

    fn wake(&mut self, site: usize) {
        let lanes = self.waiting_at(site);
        (self.active, self.parked) = (self.active | lanes, self.parked & !lanes);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// It only follows the other thread.
    None,
    /// It has no lanes, and would skip ahead.
    Idle,
    /// It has lanes, which can wait there.
    Patient,
    Urgent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Wish {
    strength: Strength,
    site: usize,
}

impl Strength {
    fn to(self, site: usize) -> Wish {
        Wish { strength: self, site }
    }
}

/// Both threads stand on the same branch.
pub(super) fn run_fused(pair: &mut [Thread<'_>; 2]) {
    let (here, was_on) = (pair[0].next, pair.each_ref().map(|thread| thread.divergence.is_on));
    let agreed = pair[0].wish().and_then(|first| match (first, pair[1].wish()?) {
        (first, second) if first.strength == second.strength && first.site != second.site => {
            Err(FaultKind::BadBranch.trap("two fused threads branch apart here, and they have one instruction pointer"))
        }
        (first, second) => Ok((if first.strength > second.strength { first } else { second }, [first, second])),
    });
    match agreed {
        Ok((winner, wishes)) => {
            pair.iter_mut().zip(wishes).for_each(|(thread, own)| thread.after_wait = thread.follow(own, winner))
        }
        Err(trap) => (pair[0].fault, pair[0].after_wait, pair[1].after_wait) = (Some(trap), here, here),
    }
    // On Xe-LP the first EU can't turn off while the second is, so Intel's compiler guards what ignores the mask.
    pair[0].divergence.is_on |= was_on == [true, false] && pair[0].code.isa.generation() == Generation::XeLp;
}

impl<'a> Thread<'a> {
    pub fn branch(&mut self) -> Result<(), Trap> {
        if self.divergence.is_fused {
            self.fault.take().map_or(Ok(()), Err)?;
            self.base.state = State::AtPair;
        } else {
            let wish = self.wish()?;
            self.next = self.follow(wish, wish);
        }
        Ok(())
    }

    fn operands(&self) -> &'a Branch {
        let Action::Branch(branch) = self.action() else { unreachable!("it stands on a branch") };
        branch
    }

    /// The lanes that the branch is about. `None` if it takes the thread as a whole.
    fn seen_lanes(&self) -> Option<u32> {
        let instruction = &self.decoded().instruction;
        let is_scalar = instruction.opcode == Opcode::Jmpi
            || matches!(instruction.opcode, Opcode::Call | Opcode::Calla | Opcode::Ret)
                && (instruction.no_mask || instruction.lanes == 1)
            || instruction.no_mask && instruction.lanes == 1;
        (!is_scalar).then(|| Mask::first(instruction.lanes.into()).0 << instruction.mask_offset)
    }

    /// Parks the lanes that do not go on, and says where the others would go.
    fn wish(&mut self) -> Result<Wish, Trap> {
        use Opcode::*;
        let (instruction, next) = (&self.decoded().instruction, self.next + 1);
        let (&Branch { jip, uip, .. }, chosen) = (self.operands(), self.lanes().chosen);
        if self.divergence.foreign_calls > 0 {
            return Ok(Strength::None.to(next));
        }
        self.divergence.wake(self.next);
        let Some(seen) = self.seen_lanes() else { return self.scalar_wish(chosen.has(0)) };
        let present = self.divergence.active & seen;
        let taken = present & chosen.0 << instruction.mask_offset;
        let (jip, uip) = (jip.unwrap_or(next), uip.unwrap_or(next));
        if taken != 0 {
            self.check_failure()?;
        }
        let repeat = match instruction.opcode {
            While => Some(jip),
            Goto if uip < next => Some(uip),
            Call | Calla if taken != 0 => Some(self.target()?),
            _ => None,
        };
        let lanes = &mut self.divergence;
        match (instruction.opcode, repeat) {
            (_, Some(target)) if taken != 0 => {
                lanes.park(present & !taken, next);
                return Ok(Strength::Urgent.to(target));
            }
            (While | Call | Calla, _) => return Ok(Strength::Patient.to(next)),
            (Ret, _) => {
                (lanes.active, lanes.called) = (lanes.active & !taken, lanes.called & !taken);
                let is_done = lanes.called & seen == 0;
                let site = if is_done || taken != 0 { self.target()? } else { next };
                self.divergence.park(taken, site);
                return Ok(if is_done { Strength::Patient.to(site) } else { Strength::Urgent.to(next) });
            }
            (If, _) => lanes.park(present & !taken, jip),
            (Else, _) => lanes.park(present, jip),
            (Break, _) => lanes.park(taken, uip + 1),
            (Goto | Cont | Halt, None) => lanes.park(taken, uip),
            _ => {}
        }
        let goes_on = (lanes.active | lanes.waiting_at(next)) & seen != 0;
        Ok(if goes_on { Strength::Patient.to(next) } else { Strength::Idle.to(jip) })
    }

    fn scalar_wish(&self, is_taken: bool) -> Result<Wish, Trap> {
        Ok(match self.decoded().instruction.opcode {
            _ if !self.divergence.is_on => Strength::None.to(self.next + 1),
            Opcode::Call | Opcode::Calla if !is_taken => Strength::Patient.to(self.next + 1),
            Opcode::Join | Opcode::Endif => Strength::Patient.to(self.next + 1),
            _ if is_taken => Strength::Urgent.to(self.check_failure().and(self.target())?),
            _ => Strength::Urgent.to(self.next + 1),
        })
    }

    /// Where a jump, a call or a return leads.
    fn target(&self) -> Result<usize, Trap> {
        let (Branch { jip, uip, register, .. }, decoded) = (self.operands(), self.decoded());
        let origin =
            if matches!(decoded.instruction.opcode, Opcode::Ret | Opcode::Calla) { 0 } else { decoded.address };
        let address = register.map_or(0, |at| origin.wrapping_add(self.get(at, 4) as u32));
        let site = uip.or(*jip).or_else(|| self.code.site_at(address));
        site.ok_or_else(|| FaultKind::BadBranch.trap(format!("no instruction is at address {address:#x}")))
    }

    /// Gives the next instruction.
    fn follow(&mut self, own: Wish, winner: Wish) -> usize {
        let (opcode, seen, operands) = (self.decoded().instruction.opcode, self.seen_lanes(), self.operands());
        let is_call = matches!(opcode, Opcode::Call | Opcode::Calla) && winner.strength == Strength::Urgent;
        let is_return = opcode == Opcode::Ret && winner.site != self.next + 1;
        if is_call && own == winner {
            let (link, address) = (operands.link, self.code.instructions[self.next + 1].address);
            set_little_endian(
                &mut self.registers[link..],
                8,
                u64::from(self.divergence.called) << 32 | u64::from(address),
            );
            self.base.record(Event::Filled(link..link + 8));
            self.divergence.called = self.divergence.active;
        } else if is_call {
            self.divergence.foreign_calls += 1;
        } else if is_return && self.divergence.foreign_calls > 0 {
            self.divergence.foreign_calls -= 1;
        } else if let Some(link) = operands.register.filter(|_| is_return) {
            self.divergence.called = self.get(link + 4, 4) as u32;
        } else if own.strength == Strength::Patient && winner.strength == Strength::Urgent {
            self.divergence.park(self.divergence.active & seen.unwrap_or(0), own.site);
        }
        let lanes = &mut self.divergence;
        if lanes.foreign_calls > 0 {
            lanes.is_on = false;
            return winner.site;
        }
        lanes.wake(winner.site);
        let has_lanes = |seen: u32| lanes.active & seen != 0;
        lanes.is_on = match seen {
            _ if !lanes.is_fused => true,
            Some(seen) if matches!(opcode, Opcode::Join | Opcode::Endif) => lanes.is_on || has_lanes(seen),
            Some(seen) => has_lanes(seen),
            None => lanes.is_on || is_return && has_lanes(1),
        };
        winner.site
    }

    /// A thread that leaves by an instruction which is marked so has failed.
    pub fn check_failure(&self) -> Result<(), Trap> {
        let mut marks = self.decoded().origin.marks.iter();
        let failure = marks.find_map(|mark| if let Mark::Failure(failure) = mark { Some(*failure) } else { None });
        failure.map_or(Ok(()), |failure: Failure| Err(crate::visa::failed(failure)))
    }
}
