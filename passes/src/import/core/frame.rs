//! Translating the body of one function: its blocks in turn, and each op by its pattern.

use std::{iter::successors, mem::replace};

use genx_dialects::Parameter;

use super::{
    ESCAPING_SLM, Rule, Site, Translator,
    functions::{Call, Instance},
    origin::located,
    reach::Setting,
};
use crate::{import::types::parts, prelude::*};

/// A kernel or a function that may stay one, and the callees that are translated just for it.
pub struct TranslationUnit<'c> {
    pub source: Op<'c>,
    pub function: Function<'c>,
    pub setting: Setting<'c>,
    /// How the host passes each argument, if it is a kernel.
    pub parameters: Vec<Parameter>,
    /// How many ops have been translated.
    pub ops: usize,
    pub(super) instances: FxHashMap<Call<'c>, Instance>,
}

impl<'c> TranslationUnit<'c> {
    pub fn new(source: Op<'c>, function: Function<'c>, setting: Setting<'c>) -> Self {
        Self { source, function, setting, parameters: vec![], ops: 0, instances: FxHashMap::default() }
    }
}

/// The blocks that leave a region, still without a terminator, and what each gives.
type Exits<'c> = Vec<(Block<'c>, Vec<Value<'c>>)>;

/// A function that is being built. The builder is at the end of its current block.
pub struct Frame<'a, 'c> {
    pub translator: &'a Translator<'a, 'c>,
    pub b: &'a Builder<'c>,
    pub unit: &'a mut TranslationUnit<'c>,
    /// How many calls lead here from the unit's own function.
    pub depth: usize,
    pub is_in_loop: bool,
    /// Whether a call has been built, which may not return.
    pub has_calls: bool,
    /// The parts that stand for each source value.
    values: FxHashMap<Value<'c>, Vec<Value<'c>>>,
    blocks: FxHashMap<Block<'c>, Block<'c>>,
    /// The new blocks that have their arguments, which they get from the first edge to them.
    reached: FxHashSet<Block<'c>>,
    /// Those of the innermost region.
    exits: Exits<'c>,
}

impl<'a, 'c> Frame<'a, 'c> {
    pub fn new(translator: &'a Translator<'a, 'c>, unit: &'a mut TranslationUnit<'c>, depth: usize) -> Self {
        let (values, blocks, reached, exits) = Default::default();
        Self {
            translator,
            b: translator.b,
            unit,
            depth,
            is_in_loop: false,
            has_calls: false,
            values,
            blocks,
            reached,
            exits,
        }
    }

    pub fn site(&self, op: Op<'c>) -> Site<'_, 'c> {
        Site { frame: self, translator: self.translator, b: self.b, op, name: op.name().into() }
    }

    /// Translates the body of a function, or the initializer of a global. Gives what it returns: nothing, if it never does.
    pub fn translate_body(&mut self, source: Op<'c>, arguments: Vec<Value<'c>>) -> Result<'c, Vec<Value<'c>>> {
        let (exits, last) = self.translate_region(Function(source).entry(), arguments)?;
        if let [(block, results)] = &exits[..] {
            self.b.at_end(*block);
            return Ok(results.clone());
        }
        let exit = self.b.block_after(last);
        for (block, results) in exits {
            self.b.at_end(block).op(Terminator::Jump(self.edge(source, exit, results)?));
        }
        self.b.at_end(exit);
        Ok(exit.arguments())
    }

    /// Translates a region from the current block on. Also gives the last of its new blocks.
    pub fn translate_region(
        &mut self,
        entry: Block<'c>,
        arguments: Vec<Value<'c>>,
    ) -> Result<'c, (Exits<'c>, Block<'c>)> {
        let (cfg, outer, is_in_loop) = (Cfg::from_entry(entry), std::mem::take(&mut self.exits), self.is_in_loop);
        self.bind(entry.parent(), entry.arguments(), arguments)?;
        let mut last = self.b.block();
        for source in successors(entry.next(), |block| block.next()).filter(|&block| cfg.number(block).is_some()) {
            last = self.b.block_after(last);
            self.blocks.insert(source, last);
        }
        for (number, &source) in cfg.blocks.iter().enumerate() {
            self.is_in_loop = is_in_loop || !cfg.loops(number).is_empty();
            if let Some(&block) = self.blocks.get(&source) {
                self.b.at_end(block);
                self.bind(source.terminator(), source.arguments(), block.arguments())?;
            }
            source.ops().into_iter().try_for_each(|op| self.translate(op))?;
        }
        self.is_in_loop = is_in_loop;
        Ok((replace(&mut self.exits, outer), last))
    }

    /// Translates a region of one block without a branch, and gives what it yields.
    pub fn translate_block(&mut self, block: Block<'c>, arguments: Vec<Value<'c>>) -> Result<'c, Vec<Value<'c>>> {
        self.bind(block.parent(), block.arguments(), arguments)?;
        block.ops().into_iter().filter(|&op| op != block.terminator()).try_for_each(|op| self.translate(op))?;
        Ok(self.all_parts(&block.terminator().operands()))
    }

    fn translate(&mut self, op: Op<'c>) -> Result<'c> {
        self.unit.ops += 1;
        self.b.locate(located(op).location());
        let (patterns, mut results) = (&self.translator.patterns, vec![]);
        let has_pattern = patterns.apply(op, |&rule, op| {
            results = if let Rule::Control(rule) = rule { rule(self, op)? } else { self.site(op).apply(Some(rule))? };
            Ok(true)
        })?;
        if !has_pattern {
            results = self.site(op).apply(None)?;
        }
        self.bind(op, op.results(), results)
    }

    /// Deals `translations` out to the `sources`.
    fn bind(&mut self, op: Op<'c>, sources: Vec<Value<'c>>, translations: Vec<Value<'c>>) -> Result<'c> {
        let mut rest = translations.into_iter();
        for source in sources {
            let count = parts(source.ty()).map_err(|refusal| located(op).error(refusal))?.len();
            self.values.insert(source, rest.by_ref().take(count).collect());
        }
        Ok(())
    }

    pub fn parts_of(&self, source: Value<'c>) -> &[Value<'c>] {
        &self.values[&source]
    }

    pub fn is_translated(&self, source: Value<'c>) -> bool {
        self.values.contains_key(&source)
    }

    /// Lets other `parts` stand for `source` from now on.
    pub fn rebind(&mut self, source: Value<'c>, parts: Vec<Value<'c>>) {
        self.values.insert(source, parts);
    }

    pub fn all_parts(&self, sources: &[Value<'c>]) -> Vec<Value<'c>> {
        sources.iter().flat_map(|&source| self.parts_of(source)).copied().collect()
    }

    /// Leaves the innermost region from the current block.
    pub fn exit(&mut self, sources: &[Value<'c>]) {
        self.exits.push((self.b.block(), self.all_parts(sources)));
    }

    /// The translation of an edge that `op` has.
    pub fn follow(&mut self, op: Op<'c>, source: Edge<'c>) -> Result<'c, Edge<'c>> {
        self.edge(op, self.blocks[&source.target], self.all_parts(&source.arguments))
    }

    /// An edge to a new block.
    pub fn edge(&mut self, op: Op<'c>, target: Block<'c>, arguments: Vec<Value<'c>>) -> Result<'c, Edge<'c>> {
        if self.reached.insert(target) {
            arguments.iter().for_each(|argument| _ = self.b.add_argument(target, argument.shape()));
        }
        let agree = target.arguments().into_iter().map(Value::ty).eq(arguments.iter().map(|value| value.ty()));
        if agree { Ok(Edge { target, arguments }) } else { Err(op.unsupported(ESCAPING_SLM)) }
    }
}
