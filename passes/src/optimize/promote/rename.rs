//! Carries an array's vector from access to access, through block arguments where paths meet.

use super::{array::PrivateArray, faults, lifetime::Lifetime, place::ArrayAccess};
use crate::{access::transfer::Transfer, analysis::alignment::Alignments, prelude::*};

pub struct Renamer<'a, 'c> {
    cfg: &'a Cfg<'c>,
    alignments: &'a Alignments<'c>,
    unreachable: Vec<Block<'c>>,
    /// The order of the ops from before any array was promoted.
    places: FxHashMap<Op<'c>, usize>,
}

impl<'a, 'c> Renamer<'a, 'c> {
    pub fn new(function: Function<'c>, cfg: &'a Cfg<'c>, alignments: &'a Alignments<'c>) -> Self {
        let unreachable = function.0.blocks().into_iter().filter(|&block| cfg.number(block).is_none()).collect();
        Self { cfg, alignments, unreachable, places: function.ops().into_iter().zip(0..).collect() }
    }

    pub fn run(&self, array: &PrivateArray<'c>, lifetime: &Lifetime, b: &Builder<'c>) {
        let (cfg, joins) = (self.cfg, joins(lifetime, self.cfg));
        let mut ops = self.ops_by_block(array);
        let takes_vector = |target: Block<'c>| cfg.number(target).is_some_and(|number| joins.contains(&number));
        // `None` is a vector that holds nothing yet. Its `undef` is made where it is used, so that it takes no room
        // before.
        let or_undef = |vector: Option<Value<'c>>| vector.unwrap_or_else(|| b.undef(array.shape));
        let mut at_end = FxHashMap::<Block, Value>::default();
        for block in self.blocks_to_visit(array, lifetime, &joins) {
            let mut vector = match cfg.number(block).filter(|&number| lifetime.is_live_in(number)) {
                Some(_) if takes_vector(block) => {
                    Some(b.locate(array.alloca.location()).add_argument(block, array.shape))
                }
                Some(number) => at_end.get(&cfg.blocks[cfg.immediate_dominator(number)]).copied(),
                None => None,
            };
            for op in ops.remove(&block).unwrap_or_default() {
                let Some(transfer) = Transfer::of(op) else {
                    vector = None;
                    b.erase(op);
                    continue;
                };
                let transfer = faults::mark(transfer, array.bytes, self.alignments, b.before(op));
                let place = ArrayAccess::of(transfer, array.shape, self.alignments, b);
                if transfer.is_store {
                    vector = Some(place.store(or_undef(vector), b));
                    b.erase(op);
                } else {
                    b.replace(op, place.load(or_undef(vector), b));
                }
            }
            if block.successors().into_iter().any(takes_vector) {
                b.change_terminator(block, |terminator| {
                    let edges = terminator.edges_mut().iter_mut().filter(|edge| takes_vector(edge.target));
                    edges.for_each(|edge| edge.arguments.push(or_undef(vector)));
                });
            }
            at_end.extend(vector.map(|vector| (block, vector)));
        }
    }

    /// The array's `alloca` and accesses, in order.
    fn ops_by_block(&self, array: &PrivateArray<'c>) -> FxHashMap<Block<'c>, Vec<Op<'c>>> {
        let mut ops = [&[array.alloca], &array.accesses[..]].concat();
        ops.sort_by_key(|op| self.places[op]);
        ops.dedup();
        let mut by_block = FxHashMap::<_, Vec<_>>::default();
        ops.into_iter().for_each(|op| by_block.entry(op.block()).or_default().push(op));
        by_block
    }

    /// Every block that may need a change, after its dominators.
    fn blocks_to_visit(
        &self,
        array: &PrivateArray<'c>,
        lifetime: &Lifetime,
        joins: &FxHashSet<usize>,
    ) -> Vec<Block<'c>> {
        let entries = joins.iter().flat_map(|&join| self.cfg.predecessors[join].iter().copied());
        let mut numbers: Vec<_> =
            lifetime.blocks.clone().chain(entries).chain(self.cfg.number(array.alloca.block())).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.into_iter().map(|number| self.cfg.blocks[number]).chain(self.unreachable.iter().copied()).collect()
    }
}

/// The blocks where the array is live and may come with different contents: its iterated dominance frontier.
fn joins(lifetime: &Lifetime, cfg: &Cfg) -> FxHashSet<usize> {
    let mut joins = FxHashSet::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in lifetime.blocks.clone().filter(|&block| block > 0 && lifetime.is_live_in(block)) {
            let is_changed_on_the_way = |&predecessor: &usize| {
                std::iter::successors(Some(predecessor), |&step| Some(cfg.immediate_dominator(step)))
                    .take_while(|&step| step != cfg.immediate_dominator(block))
                    .any(|step| lifetime.is_changed(step) || joins.contains(&step))
            };
            if !joins.contains(&block) && cfg.predecessors[block].iter().any(is_changed_on_the_way) {
                changed = joins.insert(block);
            }
        }
    }
    joins
}
