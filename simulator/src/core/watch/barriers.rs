//! Checks that the threads of a group reach its barrier together, and says who is where if they do not.

use std::collections::BTreeMap;

use super::report::{Culprit, Reporter};
use crate::core::barrier::GROUP;
use crate::core::interface::Interpreter;
use crate::core::log::{Event, Log};
use crate::core::thread::State;
use crate::core::{FindingKind, Launch, Note, Site};

/// The threads that have signalled the group's barrier since it last opened. Named barriers are meant for threads that
/// run different code, so they do not count.
#[derive(Default)]
pub(super) struct Arrivals(Vec<Culprit>);

impl Arrivals {
    pub fn follow(&mut self, thread: usize, log: &Log<'_>, site: u32, reporter: &mut Reporter<'_>) {
        let [Event::Signalled { id: GROUP, is_named: false, opened }] = log.events[..] else { return };
        self.0.push(Culprit { site, thread, lane: None });
        if opened.is_some() {
            self.check_sites(reporter);
            self.0.clear();
        }
    }

    fn check_sites(&self, reporter: &mut Reporter<'_>) {
        let Some(&stray) = self.0.iter().find(|arrival| arrival.site != self.0[0].site) else { return };
        reporter.report(FindingKind::Barrier, stray, self.0[0].site, |reporter| {
            ("the threads of a group meet at different barrier instructions".to_owned(), self.notes(reporter))
        });
    }

    /// All threads have ended.
    pub fn end_group<'t>(&mut self, threads: &[impl Interpreter<'t>], reporter: &mut Reporter<'_>) {
        let Some(&first) = self.0.first() else { return };
        let absent = threads.iter().filter(|thread| self.0.iter().all(|arrival| arrival.thread != thread.base().index));
        if absent.clone().next().is_some() {
            reporter.report(FindingKind::Barrier, first, first.site, |reporter| {
                let notes = [self.notes(reporter), whereabouts(absent, reporter.launch, reporter.sites)].concat();
                ("only some threads of the group signal this barrier".to_owned(), notes)
            });
        }
        self.0.clear();
    }

    fn notes(&self, reporter: &Reporter<'_>) -> Vec<Note> {
        let arrivals = self.0.iter().map(|it| (it.site, it.thread));
        by_place(arrivals, reporter.launch)
            .map(|(site, who)| reporter.note(site, format!("arrived here: {who}")))
            .collect()
    }
}

/// A note for each place at which some of the threads stand.
pub(crate) fn whereabouts<'a, 't, T: Interpreter<'t> + 'a>(
    threads: impl Iterator<Item = &'a T>,
    launch: &Launch,
    sites: &dyn Fn(u32) -> Site,
) -> Vec<Note> {
    let doing = |thread: &T| match thread.base().state {
        State::Running => "still running here".to_owned(),
        State::AtBarrier(GROUP) => "waiting here".to_owned(),
        State::AtBarrier(id) => format!("waiting here for barrier {id}"),
        State::AtPair => "waiting here for the other of the pair".to_owned(),
        State::Ended => "ended here".to_owned(),
    };
    let places = by_place(threads.map(|thread| ((thread.site(), doing(thread)), thread.base().index)), launch);
    places.map(|((site, doing), who)| Note { message: format!("{doing}: {who}"), site: sites(site) }).collect()
}

/// Takes the place and the index of some threads, and names those at each place.
fn by_place<P: Ord>(threads: impl Iterator<Item = (P, usize)>, launch: &Launch) -> impl Iterator<Item = (P, String)> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    threads.for_each(|(place, index)| places.entry(place).or_default().push(index));
    places.into_iter().map(|(place, mut threads)| {
        threads.sort_unstable();
        let runs = threads.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0], run[run.len() - 1]]);
        (place, launch.name_threads(&Vec::from_iter(runs)))
    })
}
