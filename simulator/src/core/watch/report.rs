//! Hands findings to the observer, each once.

use rustc_hash::FxHashSet;

use crate::core::actor::Actor;
use crate::core::{Finding, FindingKind, Launch, Note, Observer, Site};

/// The pairs of instructions that race can be very many.
const MAX_FINDINGS: usize = 10_000;

pub(crate) struct Reporter<'a> {
    pub(super) sites: &'a dyn Fn(u32) -> Site,
    pub(super) launch: &'a Launch,
    pub(super) observer: &'a mut dyn Observer,
    /// The one that is running.
    pub(super) group: [u32; 3],
    seen: FxHashSet<(FindingKind, u32, u32)>,
}

/// Who did what is found, and in which instruction.
#[derive(Clone, Copy)]
pub(crate) struct Culprit {
    pub site: u32,
    /// Its index in the group.
    pub thread: usize,
    pub lane: Option<u32>,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(sites: &'a dyn Fn(u32) -> Site, launch: &'a Launch, observer: &'a mut dyn Observer) -> Self {
        Self { sites, launch, observer, group: [0; 3], seen: FxHashSet::default() }
    }

    /// Asks for the message and the notes, unless that kind was found at the same two sites before.
    pub fn report(
        &mut self,
        kind: FindingKind,
        culprit: Culprit,
        other_site: u32,
        describe: impl FnOnce(&Self) -> (String, Vec<Note>),
    ) {
        self.report_by(|reporter| reporter.actor(reporter.group, culprit), kind, [culprit.site, other_site], describe);
    }

    /// Likewise, for an `actor` that the instruction does not tell.
    pub(super) fn report_by(
        &mut self,
        actor: impl FnOnce(&Self) -> Actor,
        kind: FindingKind,
        [site, other_site]: [u32; 2],
        describe: impl FnOnce(&Self) -> (String, Vec<Note>),
    ) {
        if self.seen.len() < MAX_FINDINGS && self.seen.insert((kind, site.min(other_site), site.max(other_site))) {
            let ((message, notes), site, Actor { group, thread, lane, work_items }) =
                (describe(self), (self.sites)(site), actor(self));
            self.observer.finding(Finding { kind, message, site, group, thread, lane, work_items, notes });
        }
    }

    /// As [`Self::report`], for a finding without notes.
    pub fn say(&mut self, kind: FindingKind, culprit: Culprit, message: impl FnOnce() -> String) {
        self.report(kind, culprit, culprit.site, |_| (message(), vec![]));
    }

    pub fn note(&self, site: u32, message: impl Into<String>) -> Note {
        Note { message: message.into(), site: (self.sites)(site) }
    }

    pub(super) fn actor(&self, group: [u32; 3], Culprit { site, thread, lane }: Culprit) -> Actor {
        self.launch.actor(group, thread, lane, (self.sites)(site).owners)
    }
}
