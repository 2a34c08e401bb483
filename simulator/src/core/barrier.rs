//! The barriers of one group.

use crate::core::FaultKind;
use crate::core::error::Trap;
use crate::core::log::Event;
use crate::core::thread::{State, ThreadBase};

/// The id that the whole group's barrier shares with a named one.
pub(crate) const GROUP: usize = 0;

const IDS: usize = 32;

const BOTH_ROLES: u64 = 0;
const PRODUCER: u64 = 1;
const CONSUMER: u64 = 2;

/// Sets of threads have a bit for each.
#[derive(Clone, Copy, Default)]
struct Barrier {
    /// The numbers of producers and consumers, from the first signal until the barrier opens.
    expected: Option<(u64, u64)>,
    producers: u64,
    consumers: u64,
    /// The consumers for which it has opened, and which have yet to pass their wait.
    released: u64,
}

pub(crate) struct Barriers {
    threads: u64,
    named: [Barrier; IDS],
}

impl Barriers {
    pub fn new(threads: usize) -> Self {
        Self { threads: threads as u64, named: Default::default() }
    }

    /// If this opens the barrier, gives its consumers.
    fn signal(&mut self, id: usize, thread: usize, role: u64, counts: (u64, u64)) -> Result<Option<u64>, Trap> {
        let (barrier, (producers, consumers)) = (&mut self.named[id], counts);
        let bad = |problem: &str| Err(FaultKind::BadBarrier.trap(format!("barrier {id} {problem}")));
        if role > CONSUMER {
            return bad(&format!("has no role {role}"));
        }
        if ![producers, consumers].iter().all(|count| (1..=self.threads).contains(count)) {
            return bad(&format!(
                "cannot have {producers} producers and {consumers} consumers among {} threads",
                self.threads
            ));
        }
        if *barrier.expected.get_or_insert(counts) != counts {
            return bad("is in use with other numbers of threads");
        }
        if (barrier.consumers | barrier.released) >> thread & 1 != 0 {
            return bad("is signalled again before the wait");
        }
        barrier.producers += u64::from(role != CONSUMER);
        barrier.consumers |= u64::from(role != PRODUCER) << thread;
        let arrived = (barrier.producers, barrier.consumers.count_ones().into());
        if arrived.0 > producers || arrived.1 > consumers {
            return bad("gets more signals than it expects");
        }
        let opened = (arrived == counts).then_some(barrier.consumers);
        if opened.is_some() {
            *barrier = Barrier { released: barrier.released | barrier.consumers, ..Barrier::default() };
        }
        Ok(opened)
    }

    /// Whether a thread that waits can go on. It then does.
    pub fn pass(&mut self, id: usize, thread: usize) -> bool {
        let released = &mut self.named[id].released;
        let is_open = *released >> thread & 1 != 0;
        *released &= !(1 << thread);
        is_open
    }
}

fn checked(id: u64) -> Result<usize, Trap> {
    if id < IDS as u64 { Ok(id as usize) } else { Err(FaultKind::BadBarrier.trap(format!("there is no barrier {id}"))) }
}

impl ThreadBase<'_> {
    pub fn signal_group(&mut self, barriers: &mut Barriers) -> Result<(), Trap> {
        let opened = barriers.signal(GROUP, self.index, BOTH_ROLES, (barriers.threads, barriers.threads))?;
        self.record(Event::Signalled { id: GROUP, is_named: false, opened });
        Ok(())
    }

    /// `counts` are the numbers of producers and consumers.
    pub fn signal_named(
        &mut self,
        id: u64,
        role: u64,
        counts: (u64, u64),
        barriers: &mut Barriers,
    ) -> Result<(), Trap> {
        let id = checked(id)?;
        let opened = barriers.signal(id, self.index, role, counts)?;
        self.record(Event::Signalled { id, is_named: true, opened });
        Ok(())
    }

    pub fn wait_for_group(&mut self, barriers: &Barriers) -> Result<(), Trap> {
        self.wait(GROUP as u64, barriers)
    }

    pub fn wait(&mut self, id: u64, barriers: &Barriers) -> Result<(), Trap> {
        let id = checked(id)?;
        let Barrier { consumers, released, .. } = barriers.named[id];
        if (consumers | released) >> self.index & 1 == 0 {
            return Err(FaultKind::BadBarrier.trap(format!("the thread has not signalled barrier {id} as a consumer")));
        }
        self.state = State::AtBarrier(id);
        Ok(())
    }
}
