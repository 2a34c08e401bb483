//! Translating the body of a function: its blocks and branches.

use std::iter::successors;

use genx_diagnostics::limits;
use genx_dialects::{
    Edge, Function, Terminator,
    ir::{Attr, Block, Op, Result, Use, Value},
    switch_edges,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    integers::Integer,
    is_ours,
    kernel::Kernel,
    program::name_of,
    rules,
    site::{ESCAPING_SLM, Site},
    switch, traps,
    types::parts,
};
use crate::analysis::cfg::Cfg;

/// The parts that stand for each source value.
pub type ValueMap<'c> = FxHashMap<Value<'c>, Vec<Value<'c>>>;

impl<'c> Kernel<'_, 'c> {
    /// Translates the body of a function, or the initializer of a global, here. Gives the parts of what it returns.
    pub fn inline(&self, function: Op<'c>, arguments: Vec<Vec<Value<'c>>>) -> Result<'c, Vec<Value<'c>>> {
        let mut frame = Frame {
            kernel: self,
            values: ValueMap::default(),
            blocks: FxHashMap::default(),
            reached: FxHashSet::default(),
            returns: vec![],
        };
        self.callers.borrow_mut().push((function, self.translated_ops.get()));
        let (returns, last) = frame.translate_region(Function(function).entry(), arguments, false)?;
        self.callers.borrow_mut().pop();
        frame.join(function, returns, last)
    }

    /// A number that tells the innermost call from all others.
    pub fn frame(&self) -> usize {
        self.callers.borrow().last().map_or(0, |&(_, number)| number)
    }

    /// Refuses to enter `callee` from `user` if that would never end.
    pub fn check_nesting(&self, user: Op<'c>, callee: Op<'c>) -> Result<'c> {
        let (callers, name) = (self.callers.borrow(), name_of(callee));
        if callers.iter().any(|&(caller, _)| caller == callee) {
            return Err(user.error(format_args!("the initializer of `{name}` depends on itself")));
        }
        limits::CALL_NESTING.check(callers.len()).map_err(|limit| user.error(limit))?;
        let ops = self.program.callees.inlined_ops(self, callee, callers.len())?;
        limits::INLINED_OPS.check(ops.saturating_add(self.translated_ops.get())).map_err(|limit| user.error(limit))
    }
}

/// The blocks that leave a region, still without a terminator, and what each gives.
pub type Returns<'c> = Vec<(Block<'c>, Vec<Value<'c>>)>;

/// One call of a source function.
pub struct Frame<'a, 'c> {
    pub kernel: &'a Kernel<'a, 'c>,
    pub values: ValueMap<'c>,
    blocks: FxHashMap<Block<'c>, Block<'c>>,
    /// The new blocks that have their arguments, which they get from the first edge to them.
    reached: FxHashSet<Block<'c>>,
    /// Those of the innermost region.
    returns: Returns<'c>,
}

impl<'c> Frame<'_, 'c> {
    /// Translates a region from the current block on. Also gives the last of its new blocks.
    pub fn translate_region(
        &mut self,
        entry: Block<'c>,
        arguments: Vec<Vec<Value<'c>>>,
        is_in_loop: bool,
    ) -> Result<'c, (Returns<'c>, Block<'c>)> {
        let (cfg, outer) = (Cfg::from_entry(entry), std::mem::take(&mut self.returns));
        self.values.extend(entry.arguments().into_iter().zip(arguments));
        let mut last = self.kernel.block();
        for source in successors(entry.next(), |block| block.next()).filter(|&block| cfg.number(block).is_some()) {
            last = self.kernel.block_after(last);
            self.blocks.insert(source, last);
        }
        for (number, &source) in cfg.blocks.iter().enumerate() {
            self.translate_block(source, is_in_loop || !cfg.loops(number).is_empty())?;
        }
        Ok((std::mem::replace(&mut self.returns, outer), last))
    }

    fn translate_block(&mut self, source: Block<'c>, is_in_loop: bool) -> Result<'c> {
        let kernel = self.kernel;
        if let Some(&block) = self.blocks.get(&source) {
            kernel.enter(block);
            self.bind(source.terminator(), &source.arguments(), block.arguments())?;
        }
        for op in source.ops() {
            kernel.translated_ops.update(|count| count + 1);
            kernel.b.locate(located(op).location());
            if is_in_loop && op.name() == "llvm.alloca" {
                return Err(op.error("an `alloca` in a loop is not supported; move it to the entry block"));
            }
            if op == source.terminator() {
                return self.terminate(op);
            }
            let results = match op.name() {
                "func.call" | "func.call_indirect" | "llvm.call" | "genx.call" => self.call(op)?,
                "genx.simd_if" => self.simd_if(op, is_in_loop)?,
                "genx.simd_loop" => self.simd_loop(op)?,
                _ if let Some(parts) = kernel.refer_to_symbol(op)? => parts,
                _ if is_ours(op) => self.copy(op),
                _ => rules::apply(Site::new(kernel, op, &self.values))?,
            };
            kernel.note_accesses(op);
            self.bind(op, &op.results(), results)?;
        }
        Ok(())
    }

    /// Deals `translations` out to the `sources`.
    fn bind(&mut self, op: Op<'c>, sources: &[Value<'c>], translations: Vec<Value<'c>>) -> Result<'c> {
        let mut rest = translations.into_iter();
        for &source in sources {
            let count = parts(source.ty()).map_err(|fault| located(op).error(fault))?.len();
            self.values.insert(source, rest.by_ref().take(count).collect());
        }
        Ok(())
    }

    pub fn parts_of(&self, sources: &[Value<'c>]) -> Vec<Value<'c>> {
        sources.iter().flat_map(|source| &self.values[source]).copied().collect()
    }

    fn copy(&self, op: Op<'c>) -> Vec<Value<'c>> {
        let user = self.kernel.b.copy(op);
        for (index, value) in self.parts_of(&op.operands()).into_iter().enumerate() {
            self.kernel.b.set_operand(Use { user, index }, value);
        }
        user.results()
    }

    fn terminate(&mut self, op: Op<'c>) -> Result<'c> {
        let terminator = match op.name() {
            "cf.br" | "llvm.br" => Terminator::Jump(self.edge(op, 0, &op.operands())?),
            "cf.cond_br" | "llvm.cond_br" => {
                let edges = [self.edge(op, 0, &op.operand_group(1))?, self.edge(op, 1, &op.operand_group(2))?];
                Terminator::Branch(self.values[&op.operand(0)][0], edges)
            }
            "cf.switch" | "llvm.switch" => self.switch(op)?,
            "func.return" | "gpu.return" | "llvm.return" | "genx.yield" | "genx.repeat" => {
                self.returns.push((self.kernel.block(), self.parts_of(&op.operands())));
                return Ok(());
            }
            "llvm.unreachable" | "ub.unreachable" => {
                traps::unreachable(self.kernel);
                return Ok(());
            }
            name => return Err(op.error(format_args!("`{name}` is not supported"))),
        };
        self.kernel.b.op(terminator);
        Ok(())
    }

    fn switch(&mut self, op: Op<'c>) -> Result<'c, Terminator<'c>> {
        let cases = op.attribute("case_values").and_then(Attr::numbers).unwrap_or_default();
        let translate = |edge: Edge<'c>| self.edge_to(op, self.blocks[&edge.target], self.parts_of(&edge.arguments));
        let edges = switch_edges(op).into_iter().map(translate).collect::<Result<_>>()?;
        Ok(switch::choose(self.kernel, &Integer::operand(&Site::new(self.kernel, op, &self.values), 0)?, &cases, edges))
    }

    fn edge(&mut self, op: Op<'c>, successor: usize, sources: &[Value<'c>]) -> Result<'c, Edge<'c>> {
        self.edge_to(op, self.blocks[&op.successors()[successor]], self.parts_of(sources))
    }

    pub fn edge_to(&mut self, op: Op<'c>, target: Block<'c>, arguments: Vec<Value<'c>>) -> Result<'c, Edge<'c>> {
        if self.reached.insert(target) {
            for argument in &arguments {
                self.kernel.b.add_argument(target, argument.shape());
            }
        }
        let agree = target.arguments().into_iter().map(Value::ty).eq(arguments.iter().map(|value| value.ty()));
        if agree { Ok(Edge { target, arguments }) } else { Err(op.error(ESCAPING_SLM)) }
    }

    /// Continues where the function `op` has returned, in a block after `last` if it does so in several places.
    fn join(&mut self, op: Op<'c>, returns: Returns<'c>, last: Block<'c>) -> Result<'c, Vec<Value<'c>>> {
        let kernel = self.kernel;
        if let [(block, results)] = &returns[..] {
            if *block != kernel.block() {
                kernel.enter(*block);
            }
            return Ok(results.clone());
        }
        let exit = kernel.block_after(last);
        for (block, results) in returns {
            kernel.enter(block);
            kernel.b.op(Terminator::Jump(self.edge_to(op, exit, results)?));
        }
        kernel.enter(exit);
        Ok(exit.arguments())
    }
}

fn has_position(op: Op) -> bool {
    op.location().position().is_some_and(|position| position.line > 0)
}

fn user(op: Op<'_>) -> Option<Op<'_>> {
    Some(op.optional_result()?.uses().last()?.user)
}

/// If the reader of LLVM IR has made `op` for a constant, or for a member of one: an instruction that has the constant in it.
pub fn user_of_constant(op: Op<'_>) -> Option<Op<'_>> {
    let is_constant = |op: Op| {
        let builds_constants = op.name().starts_with("llvm.mlir.") || op.name().starts_with("llvm.insert");
        builds_constants && !has_position(op)
    };
    // In unreachable code, an op can be its own user.
    let users = successors(Some(op).filter(|&op| is_constant(op)), |&op| user(op));
    let mut users = users.take(limits::AGGREGATE_PARTS.most as usize);
    // Constant expressions have no position either, and in bitcode nothing may have one.
    users.clone().find(|&op| has_position(op)).or_else(|| users.find(|&op| !is_constant(op)))
}

/// `op`, or if it has no position, as a constant of LLVM IR has none, an op that uses it or else its function.
pub fn located(op: Op<'_>) -> Op<'_> {
    if has_position(op) {
        return op;
    }
    user(op).filter(|_| op.name().starts_with("llvm.mlir.")).map_or_else(|| op.block().parent(), located)
}
