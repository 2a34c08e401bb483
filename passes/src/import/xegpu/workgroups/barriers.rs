//! Puts a barrier wherever one subgroup's access must follow another's, as it would if one thread did all the work.

use super::{
    deal::Deal,
    flows::{self, Divergence},
    memories::{self, Memories, Place},
};
use crate::import::mlir::upstream::Upstream;
use crate::prelude::*;

/// Each by the first of the ops that make it.
pub type Accesses<'c> = FxHashMap<Op<'c>, Access<'c>>;

#[derive(Clone, PartialEq)]
pub struct Access<'c> {
    memories: Vec<Memories<'c>>,
    is_store: bool,
    deal: Deal,
    place: Option<Place<'c>>,
}

impl<'c> Access<'c> {
    /// `deal` is that of its block, or else of its loops.
    pub fn of(op: Op<'c>, deal: Deal) -> Option<Self> {
        let memories: Vec<_> =
            memories::sources(op).into_iter().map(Memories::of).filter(|it| !it.is_private()).collect();
        (!memories.is_empty()).then(|| Self {
            memories,
            is_store: !memories::only_reads(op),
            place: Place::of(op, &deal),
            deal,
        })
    }

    pub fn of_buffer(memory: Value<'c>, is_store: bool) -> Self {
        Self { memories: vec![Memories::of(memory)], is_store, deal: Deal::default(), place: None }
    }

    /// Where the author orders the subgroups, only blocks under two layouts, or a shared one that is updated, are plainly wrong.
    fn surely_races(&self, later: &Self, is_exclusive: bool) -> bool {
        let is_dealt_block = |access: &Self| access.place.is_some() && !access.deal.is_whole();
        is_dealt_block(self) && is_dealt_block(later) && (self.deal != later.deal || !self.is_store && !is_exclusive)
    }

    fn conflicts(&self, other: &Self) -> bool {
        (self.is_store || other.is_store)
            && self.memories.iter().any(|own| other.memories.iter().any(|it| own.may_overlap(it)))
    }
}

pub struct Orderer<'a, 'c> {
    pub b: Upstream<'a, 'c>,
    pub accesses: &'a Accesses<'c>,
    pub divergence: &'a Divergence<'c>,
    pub subgroups: i64,
    /// Whether memory is updated in place by its only owners, which further subgroups must not do again.
    pub needs_exact_count: bool,
}

/// The accesses of some code that no barrier parts from what precedes it, and from what follows it.
#[derive(Default)]
struct Ends<'a, 'c> {
    first: Vec<&'a Access<'c>>,
    last: Vec<&'a Access<'c>>,
}

impl<'a, 'c> Orderer<'a, 'c> {
    pub fn order(&mut self, function: Op<'c>) -> Result<'c> {
        self.within(function).map(drop)
    }

    fn within(&mut self, parent: Op<'c>) -> Result<'c, Ends<'a, 'c>> {
        let (blocks, mut all) = (parent.blocks(), Ends::default());
        let ends = blocks.iter().map(|&block| self.block(block)).collect::<Result<Vec<_>>>()?;
        for Ends { first, last } in &ends {
            all.first.extend(first);
            all.last.extend(last);
        }
        for (block, ends) in blocks.into_iter().zip(ends) {
            let is_repeated = flows::is_loop(parent) || !block.predecessors().is_empty();
            let start = block.first_op().expect("a block has a terminator");
            if is_repeated {
                self.part(&all.last, &ends.first, start, Some(parent))?;
            }
        }
        Ok(all)
    }

    fn block(&mut self, block: Block<'c>) -> Result<'c, Ends<'a, 'c>> {
        let (mut ends, mut has_barrier) = (Ends::default(), false);
        for op in block.ops() {
            let own = match self.accesses.get(&op) {
                Some(access) => Ends { first: vec![access], last: vec![access] },
                None => self.within(op)?,
            };
            if matches!(op.name(), "gpu.barrier" | "xegpu.nbarrier_wait")
                || self.part(&ends.last, &own.first, op, None)?
            {
                (ends.last, has_barrier) = (vec![], true);
            }
            let add = |list: &mut Vec<_>, new: Vec<_>| {
                new.into_iter().for_each(|it| list.extend((!list.contains(&it)).then_some(it)))
            };
            add(&mut ends.first, if has_barrier { vec![] } else { own.first });
            add(&mut ends.last, own.last);
        }
        Ok(ends)
    }

    /// Puts a barrier before `op` if one of the `later` accesses needs it, and says whether it did.
    fn part(
        &mut self,
        earlier: &[&Access<'c>],
        later: &[&Access<'c>],
        op: Op<'c>,
        across: Option<Op<'c>>,
    ) -> Result<'c, bool> {
        let stated = flows::stated_crew(op.block());
        let (crew, is_common) = (stated.clone().unwrap_or(0..self.subgroups), self.divergence.is_common(op.block()));
        let pairs = earlier.iter().flat_map(|first| later.iter().map(move |second| (first, second)));
        let mut updates_in_place = false;
        for (first, second) in pairs.filter(|(first, second)| first.conflicts(second)) {
            let is_fixed = |place: &Place<'c>| across.is_none_or(|around| place.is_invariant_in(around));
            let has_same_owners =
                first.deal == second.deal && first.place == second.place && first.place.as_ref().is_some_and(is_fixed);
            let is_exclusive = first.deal.owners() >= crew.end - crew.start;
            if has_same_owners && (is_exclusive || !second.is_store) {
                updates_in_place |= !first.is_store && stated.is_none();
            } else if is_common {
                self.b.before(op).create(self.b.state("gpu.barrier", &[]), &[]);
                return Ok(true);
            } else if across.is_none() && first.surely_races(second, is_exclusive) {
                let fault = "other subgroups access this memory just before, and no barrier can stand where only some subgroups run";
                return Err(op.unsupported(format_args!("`{}`: {fault}; use a named barrier", op.name())));
            }
        }
        self.needs_exact_count |= updates_in_place;
        Ok(false)
    }
}
