//! Checks that an executed path waits for each result before it needs it.
//!
//! Beyond what the marks say, it relies on what Intel's compiler relies on: a taken branch drains the in-order pipes, the
//! sends to one unit read their sources in order, and the systolic and the math pipe complete in order.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;

use genx_device::Generation;

use crate::*;

/// An instruction that more than so many of its pipe have followed is complete.
const fn depth(pipe: Pipe) -> usize {
    match pipe {
        Pipe::Long => 14,
        Pipe::Math => 17,
        _ => 10,
    }
}

/// It bounds what a path without tokens can pile up.
const MOST_IN_FLIGHT: usize = 256;

/// An instruction starts before an earlier one is done with what it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub kind: HazardKind,
    /// The number that the earlier instruction was issued with.
    pub earlier: u32,
}

/// A register is given as a [`Footprint`] numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HazardKind {
    ReadAfterWrite(u16),
    WriteAfterWrite(u16),
    WriteAfterRead(u16),
    AddressWriteAfterRead,
    /// It uses a register that needs the in-order pipes to itself.
    NotAlone(File),
    /// The earlier one does.
    TooSoonAfter(File),
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |register: u16| match register.checked_sub(Footprint::FIRST_ACCUMULATOR) {
            Some(accumulator) => format!("acc{accumulator}"),
            None => format!("r{register}"),
        };
        match self.kind {
            HazardKind::ReadAfterWrite(it) => {
                write!(f, "{} is read before an earlier instruction has written it", name(it))
            }
            HazardKind::WriteAfterWrite(it) => {
                write!(f, "{} is written before an earlier instruction has written it", name(it))
            }
            HazardKind::WriteAfterRead(it) => {
                write!(f, "{} is written before an earlier instruction has read it", name(it))
            }
            HazardKind::AddressWriteAfterRead => write!(f, "a0 is written before an earlier instruction has read it"),
            HazardKind::NotAlone(file) => write!(f, "{file}0 is used before an earlier instruction is complete"),
            HazardKind::TooSoonAfter(file) => write!(f, "an earlier instruction that uses {file}0 is not complete"),
        }
    }
}

/// A register of the thread's state that the instruction names. No scoreboard tracks what depends on those.
fn state_register(instruction: &Instruction) -> Option<File> {
    let places = instruction.destination.map(|it| it.place).into_iter();
    places.chain(instruction.sources().filter_map(Source::place)).find_map(|place| match place {
        Place::Direct {
            file: file @ (File::Control | File::State | File::Timestamp | File::Debug | File::ChannelEnable),
            ..
        } => Some(file),
        _ => None,
    })
}

fn writes_address(instruction: &Instruction) -> bool {
    matches!(instruction.destination.map(|it| it.place), Some(Place::Direct { file: File::Address, .. }))
}

fn reads_address(instruction: &Instruction) -> bool {
    let is_indirect = |place| !matches!(place, Place::Direct { .. });
    let is_address = |place| is_indirect(place) || matches!(place, Place::Direct { file: File::Address, .. });
    instruction.destination.is_some_and(|it| is_indirect(it.place))
        || instruction.sources().filter_map(Source::place).any(is_address)
}

struct Pending<'a> {
    number: u32,
    usage: Cow<'a, Usage>,
    state: Option<File>,
    reads_address: bool,
}

/// An instruction that completes out of order.
struct InFlight<'a> {
    pending: Pending<'a>,
    token: Option<u8>,
    queue: Queue,
    has_read: bool,
}

/// Instructions of one queue read their sources in order.
type Queue = (Pipe, Option<SharedFunction>);

/// What one thread has issued, and does not know to be complete.
#[derive(Default)]
pub struct Scoreboard<'a> {
    /// For each in-order pipe, oldest first.
    in_order: [VecDeque<Pending<'a>>; Pipe::Scalar as usize + 1],
    in_flight: Vec<InFlight<'a>>,
}

impl<'a> Scoreboard<'a> {
    /// Follows the next instruction of the path, and gives its first hazard.
    pub fn issue(&mut self, isa: Isa, number: u32, instruction: &Instruction, usage: Cow<'a, Usage>) -> Option<Hazard> {
        self.wait(isa, instruction);
        let pipe = isa.pipe(instruction)?;
        let function = if let Detail::Send(send) = instruction.detail { Some(send.function) } else { None };
        let queue = isa.is_out_of_order(instruction).then_some((pipe, function));
        let state = state_register(instruction);
        let hazard = (self.in_order_hazard(pipe, &usage))
            .or_else(|| self.in_flight_hazard(queue, &usage))
            .or_else(|| self.state_hazard(state))
            .or_else(|| self.address_hazard(isa, pipe, instruction));
        let pending = Pending { number, usage, state, reads_address: reads_address(instruction) };
        if let Some(queue) = queue {
            let token = instruction.swsb.token.filter(|token| token.role == TokenRole::Set).map(|token| token.id);
            self.in_flight.drain(..self.in_flight.len().saturating_sub(MOST_IN_FLIGHT));
            self.in_flight.push(InFlight { pending, token, queue, has_read: false });
        } else {
            let earlier = &mut self.in_order[pipe as usize];
            earlier.drain(..(earlier.len() + 1).saturating_sub(depth(pipe)));
            earlier.push_back(pending);
        }
        hazard
    }

    /// The path does not go on with the next instruction of the code.
    pub fn jump(&mut self) {
        self.in_order.iter_mut().for_each(VecDeque::clear);
    }

    fn wait(&mut self, isa: Isa, instruction: &Instruction) {
        for &pipe in isa.waited_pipes(instruction) {
            let (earlier, count) =
                (&mut self.in_order[pipe as usize], instruction.swsb.distance.map_or(0, |it| it.count));
            earlier.drain(..(earlier.len() + 1).saturating_sub(count.into()));
        }
        let [read, written] = instruction.waited_tokens();
        if read | written == 0 {
            return;
        }
        // From the youngest on, since a wait also says something of the older ones of its queue.
        let (mut have_read, mut complete) = (Vec::new(), Vec::new());
        for index in (0..self.in_flight.len()).rev() {
            let earlier = &mut self.in_flight[index];
            let (bit, queue) = (earlier.token.map_or(0, |id| 1 << id), earlier.queue);
            if (read | written) & bit != 0 {
                have_read.push(queue);
            }
            earlier.has_read |= have_read.contains(&queue);
            if written & bit != 0 || complete.contains(&queue) {
                complete.extend((queue.0 != Pipe::Send).then_some(queue));
                self.in_flight.remove(index);
            }
        }
    }

    fn in_order_hazard(&self, own: Pipe, usage: &Usage) -> Option<Hazard> {
        let mut pipes = Pipe::ALL.iter().zip(&self.in_order);
        pipes.find_map(|(&pipe, earlier)| match pipe == own {
            true => earlier.iter().find_map(|earlier| {
                earlier
                    .read_after_write(usage)
                    .filter(|hazard| matches!(hazard.kind, HazardKind::ReadAfterWrite(..Footprint::FIRST_ACCUMULATOR)))
            }),
            false => earlier.iter().find_map(|earlier| earlier.hazard(usage, true, true)),
        })
    }

    /// Of the registers that are in no [`Usage`].
    fn state_hazard(&self, exclusive: Option<File>) -> Option<Hazard> {
        self.in_order.iter().filter_map(VecDeque::back).find_map(|earlier| {
            let kind = exclusive.map(HazardKind::NotAlone).or(earlier.state.map(HazardKind::TooSoonAfter))?;
            Some(Hazard { kind, earlier: earlier.number })
        })
    }

    /// From Xe-HPG to Xe-HPC, the hardware may let a write of `a0` pass a read in another pipe.
    fn address_hazard(&self, isa: Isa, own: Pipe, instruction: &Instruction) -> Option<Hazard> {
        if !writes_address(instruction) || !(Generation::XeHpg..Generation::Xe2).contains(&isa.generation) {
            return None;
        }
        let others = Pipe::ALL.iter().zip(&self.in_order).filter(|&(&pipe, _)| pipe != own);
        let reader = others.flat_map(|(_, earlier)| earlier).find(|earlier| earlier.reads_address)?;
        Some(Hazard { kind: HazardKind::AddressWriteAfterRead, earlier: reader.number })
    }

    fn in_flight_hazard(&self, own: Option<Queue>, usage: &Usage) -> Option<Hazard> {
        // Within a chain of `dpas`, of which only the last takes a token, the hardware passes sums on.
        let is_chained = |earlier: &&InFlight<'_>| earlier.token.is_none() && own == Some((Pipe::Systolic, None));
        let chain = self.in_flight.iter().rev().take_while(is_chained).count();
        self.in_flight[..self.in_flight.len() - chain].iter().find_map(|earlier| {
            let is_queued = own == Some(earlier.queue);
            let may_write_later = !is_queued || earlier.queue.0 == Pipe::Send;
            earlier.pending.hazard(usage, may_write_later, !is_queued && !earlier.has_read)
        })
    }
}

impl Pending<'_> {
    fn found(&self, kind: fn(u16) -> HazardKind, own: &Footprint, later: &Footprint) -> Option<Hazard> {
        own.overlap(later).map(|register| Hazard { kind: kind(register), earlier: self.number })
    }

    fn read_after_write(&self, later: &Usage) -> Option<Hazard> {
        self.found(HazardKind::ReadAfterWrite, &self.usage.writes, &later.reads)
    }

    /// The flags say whether this one may still write, and read, after the `later` one has written.
    fn hazard(&self, later: &Usage, may_write: bool, may_read: bool) -> Option<Hazard> {
        let Usage { reads, writes } = &*self.usage;
        self.read_after_write(later)
            .or_else(|| self.found(HazardKind::WriteAfterWrite, writes, &later.writes).filter(|_| may_write))
            .or_else(|| self.found(HazardKind::WriteAfterRead, reads, &later.writes).filter(|_| may_read))
    }
}
