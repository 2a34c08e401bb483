//! What leads to what in a directed graph, such as that of calls.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

pub struct Graph<N> {
    nodes: IndexSet<N>,
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
}

impl<N: Copy + Eq + Hash> Graph<N> {
    /// The `roots` and all that they lead to. `next` is asked once for each node.
    pub fn explore(roots: impl IntoIterator<Item = N>, mut next: impl FnMut(N) -> Vec<N>) -> Self {
        let (mut nodes, mut successors) = (IndexSet::from_iter(roots), Vec::<Vec<usize>>::new());
        while let Some(&node) = nodes.get_index(successors.len()) {
            successors.push(next(node).into_iter().map(|target| nodes.insert_full(target).0).collect());
        }
        let mut predecessors = vec![vec![]; nodes.len()];
        for (node, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&target| predecessors[target].push(node));
        }
        Self { nodes, successors, predecessors }
    }

    /// The `roots` and all that they lead to, nearest first, each with the node through which it was found.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = N>) -> IndexMap<N, Option<N>> {
        let mut reached: IndexMap<_, _> = roots.into_iter().map(|root| (root, None)).collect();
        let mut next = 0;
        while let Some((&node, _)) = reached.get_index(next) {
            for &target in self.nodes.get_index_of(&node).map_or(&[][..], |index| &self.successors[index]) {
                reached.entry(self.nodes[target]).or_insert(Some(node));
            }
            next += 1;
        }
        reached
    }

    /// The goals and all that lead to one.
    pub fn reaching(&self, is_goal: impl Fn(N) -> bool) -> FxHashSet<N> {
        let goals = (0..self.nodes.len()).filter(|&node| is_goal(self.nodes[node])).collect();
        self.flood_backward(goals, &mut vec![false; self.nodes.len()])
            .into_iter()
            .map(|node| self.nodes[node])
            .collect()
    }

    /// The nodes that lead back to themselves, by Kosaraju's algorithm.
    pub fn on_cycles(&self) -> FxHashSet<N> {
        let mut seen = vec![false; self.nodes.len()];
        let components = self.postorder().into_iter().rev().map(|node| self.flood_backward(vec![node], &mut seen));
        let is_cycle = |nodes: &Vec<usize>| nodes.len() > 1 || nodes.iter().any(|n| self.successors[*n].contains(n));
        components.filter(is_cycle).flatten().map(|node| self.nodes[node]).collect()
    }

    /// Adds to `seen` what is `pending` and what leads there, and gives the nodes that were new.
    fn flood_backward(&self, mut pending: Vec<usize>, seen: &mut [bool]) -> Vec<usize> {
        let mut found = vec![];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                found.push(node);
                pending.extend(&self.predecessors[node]);
            }
        }
        found
    }

    fn postorder(&self) -> Vec<usize> {
        let (mut order, mut seen) = (vec![], vec![false; self.nodes.len()]);
        let mut pending: Vec<_> = (0..self.nodes.len()).map(|node| (node, false)).collect();
        while let Some((node, is_done)) = pending.pop() {
            if is_done {
                order.push(node);
            } else if !std::mem::replace(&mut seen[node], true) {
                pending.push((node, true));
                pending.extend(self.successors[node].iter().map(|&target| (target, false)));
            }
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_graph_of_four_nodes_agrees_with_its_transitive_closure() {
        for edges in 0..=u16::MAX {
            let has_edge = |from: usize, to: usize| edges >> (4 * from + to) & 1 == 1;
            let mut leads = [0, 1, 2, 3].map(|from| [0, 1, 2, 3].map(|to| has_edge(from, to)));
            for (via, from, to) in (0..64).map(|n| (n / 16, n / 4 % 4, n % 4)) {
                leads[from][to] |= leads[from][via] && leads[via][to];
            }
            let those = |holds: &dyn Fn(usize) -> bool| (0..4).filter(|&node| holds(node)).collect::<FxHashSet<_>>();
            let graph = Graph::explore(0..4, |from| (0..4).filter(|&to| has_edge(from, to)).collect());
            assert_eq!(graph.on_cycles(), those(&|node| leads[node][node]));
            assert_eq!(graph.reaching(|node| node == 0), those(&|node| node == 0 || leads[node][0]));
            assert_eq!(FxHashSet::from_iter(graph.reached_from([0]).into_keys()), those(&|n| n == 0 || leads[0][n]));
        }
    }
}
