//! A natural loop, and the form in which it can be copied.

use std::collections::BTreeMap;

use crate::prelude::*;

pub struct NaturalLoop<'c> {
    /// That of its header.
    pub number: usize,
    /// In reverse postorder, with those of inner loops.
    pub blocks: Vec<Block<'c>>,
    members: FxHashSet<Block<'c>>,
    pub inner_headers: FxHashSet<Block<'c>>,
    /// A block for each edge back to the header.
    pub latches: Vec<Block<'c>>,
    /// Its own `genx.unroll`s.
    pub hints: Vec<Op<'c>>,
}

impl<'c> NaturalLoop<'c> {
    /// A loop around more levels than this is left alone, so that listing the blocks takes linear time.
    const MAX_LEVELS: usize = 16;

    /// Outer loops come before inner ones.
    pub fn all_in(cfg: &Cfg<'c>) -> Vec<Self> {
        let (mut loops, mut too_deep) = (BTreeMap::new(), FxHashSet::<usize>::default());
        for (number, &block) in cfg.blocks.iter().enumerate() {
            let headers = cfg.loops(number);
            too_deep.extend(headers.outwards().nth(Self::MAX_LEVELS));
            for header in headers.outwards().take(Self::MAX_LEVELS) {
                let natural = loops.entry(header).or_insert_with(|| Self::at(header));
                natural.blocks.push(block);
                natural.members.insert(block);
                natural.latches.extend(cfg.successors[number].iter().filter(|&&to| to == header).map(|_| block));
                if headers.innermost() == Some(header) {
                    natural.hints.extend(block.ops().into_iter().filter(|op| op.get::<genx::Unroll>().is_some()));
                } else if cfg.is_header(number) {
                    natural.inner_headers.insert(block);
                }
            }
        }
        loops.into_values().filter(|natural| !too_deep.contains(&natural.number)).collect()
    }

    fn at(number: usize) -> Self {
        let (blocks, members, inner_headers, latches, hints) = Default::default();
        Self { number, blocks, members, inner_headers, latches, hints }
    }

    pub fn header(&self) -> Block<'c> {
        self.blocks[0]
    }

    pub fn holds(&self, block: Block<'c>) -> bool {
        self.members.contains(&block)
    }

    pub fn ops(&self) -> impl Iterator<Item = Op<'c>> {
        self.blocks.iter().flat_map(|block| block.ops())
    }

    /// Rotation turns the header into code before the loop, where a hint would speak of the loop around it.
    pub fn keep_hint_within(&self, b: &Builder<'c>) {
        let latch = self.latches[0];
        for &hint in self.hints.iter().filter(|hint| hint.block() == self.header() && latch != self.header()) {
            if latch.successors().iter().all(|to| !self.inner_headers.contains(to)) {
                b.move_before(hint, latch.terminator());
            }
        }
    }

    /// Makes all values that are used after the loop leave it as arguments of branches.
    pub fn close(&self, cfg: &Cfg<'c>, b: &Builder<'c>) {
        let arguments = self.blocks.iter().flat_map(|block| block.arguments());
        let values: Vec<_> = arguments.chain(self.ops().flat_map(Op::results)).collect();
        let mut exits = Exits { natural: self, cfg, b, received: FxHashMap::default(), added: vec![] };
        for value in values {
            for usage in value.uses().into_iter().filter(|usage| !self.holds(usage.user.block())) {
                b.set_operand(usage, exits.value_in(usage.user.block(), value));
            }
        }
        let mut passed = FxHashMap::<_, Vec<_>>::default();
        let mut next = 0;
        while let Some(&(target, value)) = exits.added.get(next) {
            for from in FxHashSet::from_iter(target.predecessors()) {
                passed.entry(from).or_default().push((target, exits.value_in(from, value)));
            }
            next += 1;
        }
        for (from, values) in passed {
            b.change_terminator(from, |terminator| {
                for edge in terminator.edges_mut() {
                    edge.arguments.extend(values.iter().filter(|it| it.0 == edge.target).map(|it| it.1));
                }
            });
        }
    }
}

/// The arguments that stand for a loop's values after it.
struct Exits<'a, 'c> {
    natural: &'a NaturalLoop<'c>,
    cfg: &'a Cfg<'c>,
    b: &'a Builder<'c>,
    received: FxHashMap<(Block<'c>, Value<'c>), Value<'c>>,
    added: Vec<(Block<'c>, Value<'c>)>,
}

impl<'c> Exits<'_, 'c> {
    /// Ways out of the loop can meet only in a block whose immediate dominator is in it.
    fn value_in(&mut self, block: Block<'c>, value: Value<'c>) -> Value<'c> {
        let Some(mut number) = self.cfg.number(block).filter(|_| !self.natural.holds(block)) else { return value };
        while !self.natural.holds(self.cfg.blocks[self.cfg.immediate_dominator(number)]) {
            number = self.cfg.immediate_dominator(number);
        }
        let key = (self.cfg.blocks[number], value);
        *self.received.entry(key).or_insert_with(|| {
            self.added.push(key);
            self.b.locate(value.location()).add_argument(key.0, value.shape())
        })
    }
}
