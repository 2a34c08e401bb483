//! Finds two accesses to one byte by different threads, of which one writes, and which nothing puts in order.

mod clock;
mod history;
mod lanes;
mod releases;

use genx_device::AtomicOp;

use std::ops::Range;

use self::clock::{Order, Stage};
use self::history::{Histories, Kind, LINE_BYTES, Record, Rules};
use self::lanes::LaneRaces;
use super::Executed;
use super::report::{Culprit, Reporter};
use crate::core::FindingKind;
use crate::core::launch::id_in;
use crate::core::log::{Access, AccessKind, Carrier, Event, Log, is_compare_swap};
use crate::core::memory::Area;

pub(super) struct Races {
    order: Order,
    histories: Histories,
    lanes: LaneRaces,
    has_named_barriers: bool,
    host_bytes: usize,
    max_host_bytes: usize,
    /// How often the history has been full, and has started anew.
    restarts: u64,
}

/// An access, and who makes it.
#[derive(Clone, Copy)]
struct Visit<'a> {
    access: &'a Access<'a>,
    /// What the bytes held before, unless it is a load.
    replaced: &'a [u8],
    thread: usize,
    executed: Executed,
}

impl Races {
    pub fn new(has_named_barriers: bool, max_host_bytes: usize) -> Self {
        let (order, histories, lanes) = Default::default();
        Self { order, histories, lanes, has_named_barriers, host_bytes: 0, max_host_bytes, restarts: 0 }
    }

    pub fn start_group(&mut self, number: u32, threads: usize) {
        self.order.start_group(number, threads);
        self.histories.shared.clear();
        self.lanes.start_group(threads);
    }

    pub fn follow(&mut self, thread: usize, log: &Log<'_>, executed: Executed, reporter: &mut Reporter<'_>) {
        let mut events = log.events.iter().peekable();
        while let Some(event) = events.next() {
            match *event {
                Event::Fenced(reaches) => {
                    self.order.fence(thread, |reach| reaches[reach as usize]);
                    self.lanes.fence(thread);
                }
                Event::Signalled { id, opened, .. } => {
                    self.order.signal(thread, id, opened);
                    self.lanes.meet(thread);
                }
                Event::Passed(id) => self.order.pass(thread, id),
                Event::Access(ref first) if first.cells.area() != Area::Private && first.cells.len() > 0 => {
                    let mut access = first.clone();
                    // The elements of one lane's vector count as one access.
                    while let Some(Event::Access(next)) = events.peek()
                        && let Some(cells) = access.cells.joined(next.cells).filter(|_| next.carrier == first.carrier)
                    {
                        access.cells = cells;
                        events.next();
                    }
                    self.access(
                        Visit { access: &access, replaced: &log.replaced[first.replaced..], thread, executed },
                        reporter,
                    );
                }
                _ => {}
            }
        }
        if self.host_bytes + self.order.bytes() > self.max_host_bytes {
            (self.histories, self.host_bytes) = Default::default();
            self.lanes.forget();
            self.order.forget_flags();
            self.restarts += 1;
        }
    }

    pub fn lanes_meet(&mut self, thread: usize) {
        self.lanes.meet(thread);
    }

    /// What the check may have missed for want of room.
    pub fn shortfall(&self) -> Option<String> {
        let (most, parts) = (self.max_host_bytes >> 20, self.restarts + 1);
        let cause = format!("the launch is too large to remember its accesses in {most} MB");
        (parts > 1).then(|| format!("{cause}, so races are found only within each of {parts} parts of it"))
    }

    fn access(&mut self, visit: Visit<'_>, reporter: &mut Reporter<'_>) {
        let Visit { access: Access { action, cells, registers, .. }, thread, executed, .. } = visit;
        if let Some(work_items) = reporter.launch.work_items {
            self.lanes.access(visit, work_items, &mut self.host_bytes, reporter);
        }
        let is_volatile = executed.is_volatile;
        let (acquires, releases) = match *action {
            AccessKind::Atomic(op, _) => (!registers.is_empty(), op != AtomicOp::Load),
            _ => (is_volatile && *action == AccessKind::Load, is_volatile && *action == AccessKind::Store),
        };
        let (start, end) = (cells.offset(), cells.offset() + cells.len());
        let flags = (start / 4..end.div_ceil(4)).map(|dword| (cells.area(), dword));
        if acquires {
            flags.clone().for_each(|flag| self.order.acquire(thread, flag));
        }
        if releases {
            flags.for_each(|flag| self.order.release(thread, flag));
        }
        if !is_volatile {
            (start / LINE_BYTES..end.div_ceil(LINE_BYTES))
                .for_each(|line| self.in_line(visit, line, acquires, reporter));
        }
    }

    /// Takes the part of an access that is in the line with that `number`.
    #[inline]
    fn in_line(&mut self, visit: Visit<'_>, number: usize, follows_atomics: bool, reporter: &mut Reporter<'_>) {
        let Visit { access: &Access { action, cells, .. }, thread, executed, .. } = visit;
        let (line, order) = (self.histories.of(cells.area()).line(number, &mut self.host_bytes), &self.order);
        let has_reached = |stage, old: history::Access| order.has_reached(stage, old.moment, cells.area(), thread);
        let (bytes, changed) = visit.masks(cells.offset()..cells.offset() + cells.len(), number * LINE_BYTES);
        let parts = match action {
            AccessKind::Load if executed.is_guess => [(Kind::AtomicRead, bytes), (Kind::Read, 0)],
            AccessKind::Load => [(Kind::Read, bytes), (Kind::Read, 0)],
            AccessKind::Store => {
                let repeated = bytes
                    & !changed
                    & line.bytes_of(|old| old.kind.is_plain_write() && !has_reached(Stage::Fenced, old));
                [(Kind::Write, bytes & !repeated), (Kind::Repeat, repeated)]
            }
            // It may stand for an atomic on a narrower element, whose neighbours are not its business.
            AccessKind::Atomic(op, _) if is_compare_swap(op) => [(Kind::AtomicWrite, changed), (Kind::Read, 0)],
            AccessKind::Atomic(..) => {
                [(if changed == 0 { Kind::AtomicRead } else { Kind::AtomicWrite }, bytes), (Kind::Read, 0)]
            }
        };
        let (moment, lanes) = (order.now(thread), visit.lanes(number * LINE_BYTES));
        for (kind, bytes) in parts.into_iter().filter(|&(_, bytes)| bytes != 0) {
            let access = history::Access { kind, moment, site: executed.site, lanes };
            let precedes = |old: history::Access| has_reached(old.kind.stage_before(kind), old);
            let rules = Rules { precedes, follows_atomics, keeps_all: self.has_named_barriers };
            let race = |old: Record| {
                let reached = [Stage::Fenced, Stage::Issued].into_iter().find(|&stage| has_reached(stage, old.access));
                report(reporter, access, old, reached, cells.area(), number * LINE_BYTES);
            };
            self.host_bytes += line.add(Record { bytes, access }, &rules, race);
        }
    }
}

impl Visit<'_> {
    /// Which of the bytes at `offsets` in its area lie in the line at `line_start`, and which of those it has changed.
    #[inline]
    fn masks(self, offsets: Range<usize>, line_start: usize) -> (u64, u64) {
        let (cells, start) = (self.access.cells, offsets.start.max(line_start));
        let length = offsets.end.min(line_start + LINE_BYTES) - start;
        let (bytes, skipped) = (u64::MAX >> (LINE_BYTES - length) << (start - line_start), start - cells.offset());
        if self.access.action == AccessKind::Load {
            return (bytes, 0);
        }
        let now = &mut [0; LINE_BYTES][..length];
        cells.range_or_none(skipped, length).load(now);
        let differences = now.iter().zip(&self.replaced[skipped..]).rev();
        (bytes, differences.fold(0, |changed, (now, old)| changed << 1 | u64::from(now != old)) << (start - line_start))
    }

    /// As [`history::Access::lanes`].
    fn lanes(self, line_start: usize) -> (i16, u8) {
        let cells = self.access.cells;
        let from_line =
            |lane: usize, bytes: usize| (cells.offset().wrapping_sub(line_start + lane * bytes) as i16, bytes as u8);
        match self.access.carrier {
            Carrier::Lane(lane) => from_line(lane, cells.len()),
            Carrier::Block(element_bytes) => from_line(0, element_bytes as usize),
            Carrier::Tile => (0, 0),
        }
    }
}

fn describe(kind: Kind) -> &'static str {
    match kind {
        Kind::Read => "read",
        Kind::Write | Kind::Repeat => "write",
        Kind::AtomicRead => "atomic read",
        Kind::AtomicWrite => "atomic update",
    }
}

/// If the `old` access has `reached` some stage, only a fence is lacking.
#[cold]
fn report(
    reporter: &mut Reporter<'_>,
    new: history::Access,
    old: Record,
    reached: Option<Stage>,
    area: Area,
    line_start: usize,
) {
    let (byte, old) = (old.bytes.trailing_zeros(), old.access);
    let culprit = Culprit { site: new.site, thread: new.moment.thread.into(), lane: new.lane(byte) };
    reporter.report(FindingKind::Race, culprit, old.site, |reporter| {
        let (this, that, offset) = (describe(new.kind), describe(old.kind), line_start + byte as usize);
        let whose = if old.moment.group == new.moment.group {
            reporter.launch.work_items.map_or("thread", |_| "work-item")
        } else {
            "group"
        };
        let group = id_in(reporter.launch.groups, old.moment.group.into());
        let other =
            reporter.actor(group, Culprit { site: old.site, thread: old.moment.thread.into(), lane: old.lane(byte) });
        let fence = match area {
            _ if old.moment.group != new.moment.group => "fence on global memory with the scope of the device",
            Area::Shared => "fence on shared local memory",
            _ => "fence on global memory",
        };
        let lack = match reached {
            None => String::new(),
            Some(Stage::Issued) => format!(": no {fence} comes between that {that} and the barrier or flag after it"),
            Some(_) => format!(": no {fence} comes between the read of the flag and this one"),
        };
        let message =
            format!("data race: this {this} at offset {offset} of {area} races with another {whose}'s {that}{lack}");
        (message, vec![reporter.note(old.site, format!("that {that} is by {other}"))])
    });
}
