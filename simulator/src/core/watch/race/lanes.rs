//! Finds races between the work-items of one thread. They run in step here, but their source does not say so.

use std::ops::Range;

use genx_device::Owners;

use super::clock::Moment;
use super::history::{self, Histories, Kind, LINE_BYTES, Record, Rules};
use super::{Visit, describe};
use crate::core::FindingKind;
use crate::core::launch::WorkItems;
use crate::core::log::{AccessKind, Carrier, is_compare_swap};
use crate::core::memory::Area;
use crate::core::watch::report::Reporter;

/// In place of a lane, for what all work-items of the thread do alike.
const EVERY: u16 = u16::MAX;

/// Its moments name a lane as their thread, and a stretch as their tick.
#[derive(Default)]
pub(super) struct LaneRaces {
    histories: Histories,
    threads: Vec<Stretch>,
    stretches: u32,
}

/// What a thread does between two points at which its work-items meet.
#[derive(Clone, Copy, Default)]
struct Stretch {
    /// No two have the same.
    number: u32,
    /// Whether a flag would now put the work-items in order.
    has_fenced: bool,
}

impl LaneRaces {
    pub fn start_group(&mut self, threads: usize) {
        self.threads.resize_with(threads, Stretch::default);
        (0..threads).for_each(|thread| self.meet(thread));
    }

    pub fn forget(&mut self) {
        self.histories = Histories::default();
    }

    pub fn meet(&mut self, thread: usize) {
        self.stretches = self.stretches.wrapping_add(1);
        self.threads[thread] = Stretch { number: self.stretches, has_fenced: false };
    }

    pub fn fence(&mut self, thread: usize) {
        self.threads[thread].has_fenced = true;
    }

    /// Adds what it allocates to `host_bytes`.
    pub fn access(&mut self, visit: Visit<'_>, all: WorkItems, host_bytes: &mut usize, reporter: &mut Reporter<'_>) {
        let Visit { access, thread, executed, .. } = visit;
        let is_flag = executed.is_volatile || matches!(access.action, AccessKind::Atomic(..));
        if is_flag && self.threads[thread].has_fenced {
            self.meet(thread);
        }
        let kind = match access.action {
            _ if executed.is_volatile || executed.is_padded || executed.is_guess => return,
            AccessKind::Load => Kind::Read,
            AccessKind::Store => Kind::Write,
            AccessKind::Atomic(op, _) if is_compare_swap(op) => Kind::AtomicRead,
            AccessKind::Atomic(..) => Kind::AtomicWrite,
        };
        let Some(owners) = executed.owners.filter(|_| all.of_thread(thread).nth(1).is_some()) else { return };
        let (start, length) = (access.cells.offset(), access.cells.len());
        let (first, step) = match access.carrier {
            Carrier::Block(bytes) if owners != Owners::Every => (0, bytes as usize),
            Carrier::Lane(lane) => (lane, length),
            _ => (0, length),
        };
        for (offset, lane) in (start..start + length).step_by(step).zip(first as u32..) {
            let end = (offset + step).min(start + length);
            // A lane of a block may have the elements of several work-items.
            for (bytes, owner) in owners.within_lane(lane, (end - offset) as u32, all.lanes) {
                let (from, to) = (offset + bytes.start as usize, offset + bytes.end as usize);
                for line in from / LINE_BYTES..to.div_ceil(LINE_BYTES) {
                    let owner = owner.map_or(EVERY, |owner| owner as u16);
                    self.in_line(visit, (kind, owner), (line, from..to), host_bytes, reporter);
                }
            }
        }
    }

    fn in_line(
        &mut self,
        visit: Visit<'_>,
        (kind, owner): (Kind, u16),
        (number, offsets): (usize, Range<usize>),
        host_bytes: &mut usize,
        reporter: &mut Reporter<'_>,
    ) {
        let (area, tick) = (visit.access.cells.area(), self.threads[visit.thread].number);
        // Work-items may write the same value, and each can then read it.
        let precedes = |old: history::Access| {
            let is_own = old.moment.thread == owner && (owner != EVERY || old.kind == kind);
            old.moment.tick != tick
                || is_own
                || old.moment.thread == EVERY && old.kind == Kind::Write && kind == Kind::Read
        };
        let line = self.histories.of(area).line(number, host_bytes);
        let (bytes, changed) = visit.masks(offsets, number * LINE_BYTES);
        let unchanged = if kind == Kind::Write { bytes & !changed } else { 0 };
        let repeated = unchanged & line.bytes_of(|old| old.kind.is_plain_write() && !precedes(old));
        for (kind, bytes) in [(kind, bytes & !repeated), (Kind::Repeat, repeated)].into_iter().filter(|it| it.1 != 0) {
            let moment = Moment { group: 0, tick, thread: owner };
            let access = history::Access { kind, moment, site: visit.executed.site, lanes: (0, 0) };
            let race = |old: Record| report(reporter, visit.thread, access, old, area, number * LINE_BYTES);
            *host_bytes +=
                line.add(Record { bytes, access }, &Rules { precedes, follows_atomics: false, keeps_all: false }, race);
        }
    }
}

#[cold]
fn report(
    reporter: &mut Reporter<'_>,
    thread: usize,
    new: history::Access,
    old: Record,
    area: Area,
    line_start: usize,
) {
    let (offset, old) = (line_start + old.bytes.trailing_zeros() as usize, old.access);
    // For what all do, any other work-item will serve.
    let lane_of = |own: u16, other: u16| u32::from(if own == EVERY { u16::from(other == 0) } else { own });
    let own = lane_of(new.moment.thread, old.moment.thread);
    let [this, other] = [own, lane_of(old.moment.thread, own as u16)]
        .map(|lane| reporter.launch.work_item(reporter.group, thread, lane));
    reporter.report_by(
        |_| this,
        FindingKind::Race,
        [new.site, old.site],
        |reporter| {
            let (this, that) = (describe(new.kind), describe(old.kind));
            let message =
                format!("data race: this {this} at offset {offset} of {area} races with another work-item's {that}");
            (message, vec![reporter.note(old.site, format!("that {that} is by {other}"))])
        },
    );
}
