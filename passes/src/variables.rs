//! Variables that are set and read while blocks are rewired, and then become values and block arguments.

use indexmap::IndexMap;

use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Variable(usize);

#[derive(Default)]
pub struct Variables<'c>(Vec<History<'c>>);

struct History<'c> {
    shape: Shape,
    /// What it holds at the end of each block that sets it.
    set: FxHashMap<Block<'c>, Value<'c>>,
    /// An `undef`, or an argument, that stands for what it holds at the start of each block that reads it.
    read: IndexMap<Block<'c>, Value<'c>>,
    /// The blocks that it must enter as an argument.
    passed: Vec<Block<'c>>,
}

impl<'c> Variables<'c> {
    pub fn declare(&mut self, shape: Shape) -> Variable {
        self.0.push(History { shape, set: FxHashMap::default(), read: IndexMap::new(), passed: vec![] });
        Variable(self.0.len() - 1)
    }

    /// One whose value at the start of the argument's block takes the argument's place. The caller mends the branches.
    pub fn replace_argument(&mut self, argument: Value<'c>) -> Variable {
        let variable = self.declare(argument.shape());
        self.0[variable.0].read.insert(argument.block(), argument);
        variable
    }

    /// Sets it for the rest of `block`.
    pub fn set(&mut self, variable: Variable, block: Block<'c>, value: Value<'c>) {
        self.0[variable.0].set.insert(block, value);
    }

    /// Makes it undefined where the builder is.
    pub fn clear(&mut self, variable: Variable, b: &Builder<'c>) {
        self.set(variable, b.block(), b.undef(self.0[variable.0].shape));
    }

    /// What it holds where the builder is, which is after all that has set it in that block.
    pub fn get(&mut self, variable: Variable, b: &Builder<'c>) -> Value<'c> {
        let History { shape, set, read, .. } = &mut self.0[variable.0];
        set.get(&b.block()).copied().unwrap_or_else(|| *read.entry(b.block()).or_insert_with(|| b.undef(*shape)))
    }

    /// Lets `value` reach those of its `uses` through a variable, which is returned.
    pub fn carry(&mut self, value: Value<'c>, uses: &[Use<'c>], b: &Builder<'c>) -> Variable {
        let variable = self.declare(value.shape());
        self.set(variable, value.block(), value);
        uses.iter().for_each(|&usage| b.set_operand(usage, self.get(variable, b.before(usage.user))));
        variable
    }

    /// If it is read in or after `block`, it enters that as an argument.
    pub fn pass_into(&mut self, variable: Variable, block: Block<'c>) {
        self.0[variable.0].passed.push(block);
    }

    pub fn finish(self, function: Function<'c>, b: &Builder<'c>) {
        let cfg = Cfg::of(function);
        let (frontiers, mut passing, mut meanings) = (cfg.frontiers(), vec![vec![]; cfg.blocks.len()], IndexMap::new());
        for history in &self.0 {
            meanings.extend(history.resolve(&cfg, &frontiers, &mut passing, b));
        }
        for (&block, passed) in cfg.blocks.iter().zip(passing).filter(|(_, passed)| !passed.is_empty()) {
            b.change_terminator(block, |terminator| {
                for edge in terminator.edges_mut() {
                    let target = cfg.number(edge.target);
                    edge.arguments.extend(passed.iter().filter(|(to, _)| Some(*to) == target).map(|&(_, value)| value));
                }
            });
        }
        for &stand_in in meanings.keys() {
            let meaning = std::iter::successors(Some(stand_in), |value| meanings.get(value).copied()).last();
            b.replace_uses(stand_in, meaning.expect("it starts with one"));
        }
        for &stand_in in meanings.keys() {
            stand_in.definition().map_or_else(|| b.erase_argument(stand_in), |op| b.erase(op));
        }
    }
}

impl<'c> History<'c> {
    /// Adds the arguments that are needed, and to `passing` what each block gives to which. Returns what each stand-in
    /// stands for.
    fn resolve(
        &self,
        cfg: &Cfg<'c>,
        frontiers: &[Vec<usize>],
        passing: &mut [Vec<(usize, Value<'c>)>],
        b: &Builder<'c>,
    ) -> Vec<(Value<'c>, Value<'c>)> {
        let numbers =
            |blocks: Vec<&Block<'c>>| Vec::from_iter(blocks.into_iter().filter_map(|&block| cfg.number(block)));
        let mut joins = FxHashSet::from_iter(numbers(self.passed.iter().collect()));
        let mut changing = numbers(self.set.keys().chain(&self.passed).collect());
        while let Some(block) = changing.pop() {
            changing.extend(frontiers[block].iter().filter(|&&join| joins.insert(join)));
        }
        let mut arguments = IndexMap::<usize, Value>::new();
        let at_start = |arguments: &mut IndexMap<_, _>, mut block: usize| loop {
            if joins.contains(&block) {
                return Some(*arguments.entry(block).or_insert_with(|| b.add_argument(cfg.blocks[block], self.shape)));
            }
            block = Some(cfg.immediate_dominator(block)).filter(|&earlier| earlier != block)?;
            if let Some(&value) = self.set.get(&cfg.blocks[block]) {
                return Some(value);
            }
        };
        let meaning = |(&block, &stand_in)| {
            let known = cfg.number(block).and_then(|number| at_start(&mut arguments, number));
            (stand_in, known.unwrap_or_else(|| b.at_start(block).undef(self.shape)))
        };
        let meanings = self.read.iter().map(meaning).collect();
        let mut done = 0;
        while let Some((&join, _)) = arguments.get_index(done) {
            done += 1;
            for from in cfg.predecessors[join].chunk_by(PartialEq::eq).map(|edges| edges[0]) {
                let value = self.set.get(&cfg.blocks[from]).copied().or_else(|| at_start(&mut arguments, from));
                let value = value.unwrap_or_else(|| b.before(cfg.blocks[from].terminator()).undef(self.shape));
                passing[from].push((join, value));
            }
        }
        meanings
    }
}
