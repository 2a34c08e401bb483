//! Who a finding, a fault or a step is about: a thread, or the work-items in its lanes.

use std::fmt;

use genx_device::Owners;

use crate::core::Launch;
use crate::core::launch::id_in;

#[derive(Clone, Copy)]
pub(crate) struct Actor {
    pub group: [u32; 3],
    pub thread: [u32; 3],
    pub lane: Option<u32>,
    /// The first and the last.
    pub work_items: Option<[[u32; 3]; 2]>,
}

impl Launch {
    /// The thread with that index, or that `lane` of one of its instructions, which may have `owners`.
    pub(crate) fn actor(&self, group: [u32; 3], thread: usize, lane: Option<u32>, owners: Option<Owners>) -> Actor {
        let owner = self.work_items.zip(lane).and_then(|(all, lane)| owners?.of_lane(lane, all.lanes));
        let own = self.work_items.map(|all| all.of_thread(thread));
        let work_items = own.and_then(|mut own| match owner.and_then(|owner| own.clone().nth(owner as usize)) {
            Some(only) => Some([only; 2]),
            None => own.clone().next().zip(own.by_ref().last()).map(Into::into),
        });
        Actor { group, thread: id_in(self.threads, thread as u64), lane, work_items }
    }

    pub(crate) fn work_item(&self, group: [u32; 3], thread: usize, lane: u32) -> Actor {
        self.actor(group, thread, Some(lane), Some(Owners::Each { first: 0, pitch: 1, bytes: 1 }))
    }

    /// Names the threads whose indices are in the rising `runs`, each given by its first and its last.
    pub(crate) fn name_threads(&self, runs: &[[usize; 2]]) -> String {
        let ends = |run: &[usize; 2]| {
            let [first, last] = run.map(|thread| self.actor([0; 3], thread, None, None));
            [first.work_items.map_or(first.thread, |it| it[0]), last.work_items.map_or(last.thread, |it| it[1])]
        };
        name(if self.work_items.is_some() { "work-item" } else { "thread" }, &Vec::from_iter(runs.iter().map(ends)))
    }
}

fn name(noun: &str, runs: &[[[u32; 3]; 2]]) -> String {
    let each =
        |[first, last]: &[_; 2]| if first == last { format!("{first:?}") } else { format!("{first:?} to {last:?}") };
    let plural = if matches!(runs, [[first, last]] if first == last) { "" } else { "s" };
    format!("{noun}{plural} {}", Vec::from_iter(runs.iter().map(each)).join(", "))
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = self.work_items.map_or_else(|| name("thread", &[[self.thread; 2]]), |run| name("work-item", &[run]));
        write!(f, "group {:?}, {who}", self.group)?;
        let lane = self.lane.filter(|_| self.work_items.is_none_or(|[first, last]| first != last));
        lane.map_or(Ok(()), |lane| write!(f, ", lane {lane}"))
    }
}
