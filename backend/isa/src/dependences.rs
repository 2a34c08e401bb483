//! Checks that an executed path waits for each result before it needs it.
//!
//! Beyond what the marks say, it relies on what Intel's compiler relies on: a taken branch drains the in-order pipes, the
//! sends to one unit read their sources in order, and the systolic and the math pipe complete in order.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;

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

/// An instruction touches a register before an earlier one is done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub kind: HazardKind,
    /// As a [`Footprint`] numbers it.
    pub register: u16,
    /// The number that the earlier instruction was issued with.
    pub earlier: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HazardKind {
    ReadAfterWrite,
    WriteAfterWrite,
    WriteAfterRead,
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.register.checked_sub(Footprint::FIRST_ACCUMULATOR) {
            Some(accumulator) => write!(f, "acc{accumulator}")?,
            None => write!(f, "r{}", self.register)?,
        }
        f.write_str(match self.kind {
            HazardKind::ReadAfterWrite => " is read before an earlier instruction has written it",
            HazardKind::WriteAfterWrite => " is written before an earlier instruction has written it",
            HazardKind::WriteAfterRead => " is written before an earlier instruction has read it",
        })
    }
}

struct Pending<'a> {
    number: u32,
    usage: Cow<'a, Usage>,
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
        let hazard = self.in_order_hazard(pipe, &usage).or_else(|| self.in_flight_hazard(queue, &usage));
        let pending = Pending { number, usage };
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
                earlier.read_after_write(usage).filter(|hazard| hazard.register < Footprint::FIRST_ACCUMULATOR)
            }),
            false => earlier.iter().find_map(|earlier| earlier.hazard(usage, true, true)),
        })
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
    fn found(&self, kind: HazardKind, own: &Footprint, later: &Footprint) -> Option<Hazard> {
        own.overlap(later).map(|register| Hazard { kind, register, earlier: self.number })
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
