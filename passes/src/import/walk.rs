//! Translating the body of a function: blocks, branches and calls.

use genx_dialects::{
    Edge, Function, IntRelation, Terminator,
    ir::{Attr, Block, Op, Result, Use, Value},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    is_ours,
    kernel::Kernel,
    llvm,
    program::name_of,
    rules,
    site::{ESCAPING_SLM, Site},
    types::parts,
};
use crate::analysis::flow::Flow;

const MOST_NESTED_CALLS: usize = 100;
/// Calls can multiply the size of a kernel without bound.
const MOST_OPS: usize = 1_000_000;

/// The parts that stand for each source value.
pub type ValueMap<'c> = FxHashMap<Value<'c>, Vec<Value<'c>>>;

impl<'c> Kernel<'_, 'c> {
    /// Translates the body of a function, or the initializer of a global, here. Gives the parts of what it returns.
    pub fn inline(&self, function: Op<'c>, arguments: Vec<Vec<Value<'c>>>) -> Result<'c, Vec<Value<'c>>> {
        let flow = Flow::of(Function(function));
        let mut frame = Frame {
            kernel: self,
            values: flow.blocks[0].arguments().into_iter().zip(arguments).collect(),
            blocks: FxHashMap::default(),
            reached: FxHashSet::default(),
            returns: vec![],
        };
        let mut last = self.block();
        for source in function.blocks().into_iter().skip(1).filter(|&block| flow.number(block).is_some()) {
            last = self.block_after(last);
            frame.blocks.insert(source, last);
        }
        self.callers.borrow_mut().push(function);
        for (number, &source) in flow.blocks.iter().enumerate() {
            frame.translate_block(source, !flow.loops(number).is_empty())?;
        }
        self.callers.borrow_mut().pop();
        frame.join_returns(function, last)
    }

    /// Refuses to enter `callee` from `user` if that would never end.
    pub fn check_nesting(&self, user: Op<'c>, callee: Op<'c>) -> Result<'c> {
        let (callers, name) = (self.callers.borrow(), name_of(callee));
        if callers.contains(&callee) {
            Err(user.error(format_args!("recursion is not supported: `{name}` is reached from itself")))
        } else if callers.len() > MOST_NESTED_CALLS {
            Err(user.error(format_args!("calls nest more than {MOST_NESTED_CALLS} deep")))
        } else if self.translated_ops.get() > MOST_OPS {
            Err(user.error(format_args!("with its calls inlined, the kernel has more than {MOST_OPS} ops")))
        } else {
            Ok(())
        }
    }
}

/// One call of a source function.
struct Frame<'a, 'c> {
    kernel: &'a Kernel<'a, 'c>,
    values: ValueMap<'c>,
    blocks: FxHashMap<Block<'c>, Block<'c>>,
    /// The new blocks that have their arguments, which they get from the first edge to them.
    reached: FxHashSet<Block<'c>>,
    /// The blocks that end in a return, still without a terminator, and what each returns.
    returns: Vec<(Block<'c>, Vec<Value<'c>>)>,
}

impl<'c> Frame<'_, 'c> {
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
                "func.call" | "llvm.call" => self.call(op)?,
                _ if is_ours(op) => self.copy(op),
                _ => rules::apply(Site::new(kernel, op, &self.values))?,
            };
            self.bind(op, &op.results(), results)?;
        }
        Ok(())
    }

    /// Deals `translations` out to the `sources`.
    fn bind(&mut self, op: Op<'c>, sources: &[Value<'c>], translations: Vec<Value<'c>>) -> Result<'c> {
        let mut rest = translations.into_iter();
        for &source in sources {
            let count = parts(source.ty()).map_err(|fault| op.error(fault))?.len();
            self.values.insert(source, rest.by_ref().take(count).collect());
        }
        Ok(())
    }

    fn parts_of(&self, sources: &[Value<'c>]) -> Vec<Value<'c>> {
        sources.iter().flat_map(|source| &self.values[source]).copied().collect()
    }

    fn copy(&self, op: Op<'c>) -> Vec<Value<'c>> {
        let user = self.kernel.b.copy(op);
        for (index, value) in self.parts_of(&op.operands()).into_iter().enumerate() {
            self.kernel.b.set_operand(Use { user, index }, value);
        }
        user.results()
    }

    fn call(&self, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
        let kernel = self.kernel;
        let callee = kernel.program.symbol(op, "callee").ok_or_else(|| op.error("indirect calls are not supported"))?;
        if callee.blocks().is_empty() {
            return Err(op.error(format_args!("cannot call `{}`, which this module does not define", name_of(callee))));
        }
        kernel.check_nesting(op, callee)?;
        let site = Site::new(kernel, op, &self.values);
        let arguments = (0..op.operand_count()).map(|index| llvm::pass_argument(&site, callee, index));
        let mut results = kernel.inline(callee, arguments.collect::<Result<_>>()?)?;
        if results.is_empty() {
            // The callee may never return.
            results = site.result_parts()?.into_iter().map(|part| part.undef(kernel.b)).collect();
        }
        Ok(results)
    }

    fn terminate(&mut self, op: Op<'c>) -> Result<'c> {
        let terminator = match op.name() {
            "cf.br" | "llvm.br" => Terminator::Jump(self.edge(op, 0, &op.operands())?),
            "cf.cond_br" | "llvm.cond_br" => {
                let edges = [self.edge(op, 0, &op.operand_group(1))?, self.edge(op, 1, &op.operand_group(2))?];
                Terminator::Branch(self.values[&op.operand(0)][0], edges)
            }
            "cf.switch" | "llvm.switch" => self.switch(op)?,
            "func.return" | "gpu.return" | "llvm.return" => {
                self.returns.push((self.kernel.block(), self.parts_of(&op.operands())));
                return Ok(());
            }
            "llvm.unreachable" | "ub.unreachable" => Terminator::Return(vec![]),
            name => return Err(op.error(format_args!("`{name}` is not supported"))),
        };
        self.kernel.b.op(terminator);
        Ok(())
    }

    /// Tests the cases in turn, and gives the jump to the default.
    fn switch(&mut self, op: Op<'c>) -> Result<'c, Terminator<'c>> {
        let (kernel, flag) = (self.kernel, self.values[&op.operand(0)][0]);
        let cases = op.attribute("case_values").and_then(Attr::numbers).unwrap_or_default();
        let counts: Vec<i32> = op.attribute("case_operand_segments").unwrap_or_default();
        let mut operands = op.operand_group(2).into_iter();
        for (index, (case, count)) in cases.into_iter().zip(counts).enumerate() {
            let taken = self.edge(op, 1 + index, &operands.by_ref().take(count as usize).collect::<Vec<_>>())?;
            let next = kernel.block_after(kernel.block());
            let matches = kernel.b.icmp_to(IntRelation::Eq, flag, case as i64);
            kernel.b.op(Terminator::Branch(matches, [taken, Edge { target: next, arguments: vec![] }]));
            kernel.enter(next);
        }
        Ok(Terminator::Jump(self.edge(op, 0, &op.operand_group(1))?))
    }

    fn edge(&mut self, op: Op<'c>, successor: usize, sources: &[Value<'c>]) -> Result<'c, Edge<'c>> {
        self.edge_to(op, self.blocks[&op.successors()[successor]], self.parts_of(sources))
    }

    fn edge_to(&mut self, op: Op<'c>, target: Block<'c>, arguments: Vec<Value<'c>>) -> Result<'c, Edge<'c>> {
        if self.reached.insert(target) {
            for argument in &arguments {
                self.kernel.b.add_argument(target, argument.shape());
            }
        }
        let agree = target.arguments().into_iter().map(Value::ty).eq(arguments.iter().map(|value| value.ty()));
        if agree { Ok(Edge { target, arguments }) } else { Err(op.error(ESCAPING_SLM)) }
    }

    /// Continues where the function has returned.
    fn join_returns(mut self, function: Op<'c>, last: Block<'c>) -> Result<'c, Vec<Value<'c>>> {
        let kernel = self.kernel;
        if let [(block, results)] = &self.returns[..] {
            if *block != kernel.block() {
                kernel.enter(*block);
            }
            return Ok(results.clone());
        }
        let exit = kernel.block_after(last);
        for (block, results) in std::mem::take(&mut self.returns) {
            kernel.enter(block);
            kernel.b.op(Terminator::Jump(self.edge_to(function, exit, results)?));
        }
        kernel.enter(exit);
        Ok(exit.arguments())
    }
}

/// `op`, or for a constant of LLVM IR, which has no position of its own, an op that uses it.
fn located(mut op: Op<'_>) -> Op<'_> {
    while op.location().position().is_none_or(|position| position.line == 0) {
        let uses = op.optional_result().map(Value::uses).unwrap_or_default();
        match uses.last() {
            Some(first) if op.name().starts_with("llvm.mlir.") => op = first.user,
            _ => break,
        }
    }
    op
}
