//! An order of a block's ops that keeps few values live.
//!
//! Results are computed one after the other, each from what it still lacks. Whatever frees as much as it takes runs at once.

use std::collections::BTreeSet;

/// An op. Those that it waits for come before it in the list.
#[derive(Clone, Debug, Default)]
pub struct Task {
    /// In the order in which they are best done.
    pub waits_for: Vec<usize>,
    /// The values that it reads and makes, each once.
    pub reads: Vec<usize>,
    pub makes: Vec<usize>,
    /// Whether it has an effect, or makes what is needed afterwards.
    pub is_goal: bool,
    /// Whether it is one of the steps of a matrix product.
    pub is_product: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Held {
    pub bytes: i64,
    pub is_needed_afterwards: bool,
}

struct State<'a> {
    tasks: &'a [Task],
    values: &'a [Held],
    /// For each value, the tasks that have yet to read it.
    readers: Vec<BTreeSet<usize>>,
}

impl<'a> State<'a> {
    fn new(tasks: &'a [Task], values: &'a [Held]) -> Self {
        let mut readers = vec![BTreeSet::new(); values.len()];
        tasks
            .iter()
            .enumerate()
            .for_each(|(at, task)| task.reads.iter().for_each(|&value| _ = readers[value].insert(at)));
        Self { tasks, values, readers }
    }

    /// The bytes that are in use after `task`, less those before it.
    fn growth(&self, task: usize) -> i64 {
        let Task { reads, makes, .. } = &self.tasks[task];
        let bytes_unless = |readers: usize| {
            move |&value: &usize| {
                let Held { bytes, is_needed_afterwards } = self.values[value];
                (bytes, is_needed_afterwards || self.readers[value].len() > readers)
            }
        };
        let kept = makes.iter().map(bytes_unless(0)).filter(|it| it.1).map(|it| it.0).sum::<i64>();
        kept - reads.iter().map(bytes_unless(1)).filter(|it| !it.1).map(|it| it.0).sum::<i64>()
    }

    fn finish(&mut self, task: usize) {
        self.tasks[task].reads.iter().for_each(|&value| _ = self.readers[value].remove(&task));
    }
}

/// The most bytes that `order` has in use, beyond those at its start.
fn peak(tasks: &[Task], values: &[Held], order: impl IntoIterator<Item = usize>) -> i64 {
    let (mut state, mut bytes) = (State::new(tasks, values), 0);
    let step = |task| {
        bytes += state.growth(task);
        state.finish(task);
        bytes
    };
    order.into_iter().map(step).fold(0, i64::max)
}

/// An order that has fewer bytes in use than the given one, if one is found.
pub fn plan(tasks: &[Task], values: &[Held]) -> Option<Vec<usize>> {
    // The tasks that take nothing more, or just the steps of products, may be in a good order as they are.
    let mut state = State::new(tasks, values);
    let is_level = |task| {
        let growth = state.growth(task);
        state.finish(task);
        growth <= 0 && tasks[task].makes.iter().any(|&value| values[value].bytes > 0)
    };
    let level: Vec<_> = (0..tasks.len()).map(is_level).collect();
    let orders = [
        pursue(tasks, values, |at| level[at]),
        pursue(tasks, values, |at| tasks[at].is_product),
        pursue(tasks, values, |_| false),
    ];
    let rated = orders.into_iter().map(|order| (peak(tasks, values, order.iter().copied()), order));
    rated.min_by_key(|(peak, _)| *peak).filter(|best| best.0 < peak(tasks, values, 0..tasks.len())).map(|best| best.1)
}

fn pursue(tasks: &[Task], values: &[Held], is_also_goal: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut state, mut order, mut is_done) = (State::new(tasks, values), vec![], vec![false; tasks.len()]);
    let mut followers = vec![vec![]; tasks.len()];
    tasks
        .iter()
        .enumerate()
        .for_each(|(at, task)| task.waits_for.iter().for_each(|&before| followers[before].push(at)));
    let mut lacking: Vec<_> = tasks.iter().map(|task| task.waits_for.len()).collect();
    let goals = (0..tasks.len()).filter(|&at| tasks[at].is_goal || is_also_goal(at) || followers[at].is_empty());
    // Each with how many of those that it waits for have been looked at.
    let mut pending: Vec<_> = goals.rev().map(|goal| (goal, 0)).collect();
    while let Some((task, seen)) = pending.pop() {
        if is_done[task] {
            continue;
        }
        if let Some(&before) = tasks[task].waits_for.get(seen) {
            pending.extend([(task, seen + 1), (before, 0)]);
            continue;
        }
        let mut due = BTreeSet::from([task]);
        while let Some(task) = due.pop_first() {
            is_done[task] = true;
            state.finish(*order.push_mut(task));
            followers[task].iter().for_each(|&next| lacking[next] -= 1);
            let last_readers =
                tasks[task].reads.iter().map(|&value| &state.readers[value]).filter(|it| it.len() == 1).flatten();
            let is_due = |&next: &usize| !is_done[next] && lacking[next] == 0 && state.growth(next) <= 0;
            due.extend(followers[task].iter().chain(last_readers).copied().filter(is_due));
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_are_finished_one_after_the_other() {
        // Three steps on each of eight strips, step by step. The last stores.
        let task = |at: usize| Task {
            waits_for: Vec::from_iter(at.checked_sub(8)),
            reads: Vec::from_iter(at.checked_sub(8)),
            makes: Vec::from_iter((at < 16).then_some(at)),
            is_goal: at >= 16,
            is_product: false,
        };
        let (tasks, values) = (Vec::from_iter((0..24).map(task)), [Held { bytes: 1, is_needed_afterwards: false }; 16]);
        let order = plan(&tasks, &values).unwrap();
        assert_eq!(order[..6], [0, 8, 16, 1, 9, 17]);
        assert_eq!([peak(&tasks, &values, 0..24), peak(&tasks, &values, order)], [8, 1]);
    }
}
