//! `genx.simd_if` and `genx.simd_loop`, as blocks with marked branches.

use genx_dialects::{
    Edge, Terminator,
    ir::{Block, Op, Result, Value},
};

use super::masking::Scope;
use crate::import::{types::parts, walk::Frame};

impl<'c> Frame<'_, 'c> {
    pub fn simd_if(&mut self, op: Op<'c>, is_in_loop: bool) -> Result<'c, Vec<Value<'c>>> {
        let kernel = self.kernel;
        let first = kernel.block_after(kernel.block());
        let arms = [first, kernel.block_after(first)];
        let join = kernel.block_after(arms[1]);
        let condition = kernel.diverge(self.parts_of(&op.operands())[0], Scope::Everywhere);
        kernel.b.op(Terminator::Branch(condition, arms.map(|target| Edge { target, arguments: vec![] })));
        for (arm, entry) in arms.into_iter().zip(op.entries()) {
            kernel.enter(arm);
            let translate = |entry| self.translate_region(entry, vec![], is_in_loop);
            for (block, values) in entry.map(translate).transpose()?.map_or(vec![(arm, vec![])], |(ends, _)| ends) {
                kernel.enter(block);
                kernel.b.op(Terminator::Jump(self.edge_to(op, join, values)?));
            }
        }
        self.resume(op, join)
    }

    pub fn simd_loop(&mut self, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
        let kernel = self.kernel;
        let body = kernel.block_after(kernel.block());
        let exit = kernel.block_after(body);
        kernel.b.op(Terminator::Jump(self.edge_to(op, body, self.parts_of(&op.operands()))?));
        kernel.enter(body);
        let mut carried = body.arguments().into_iter();
        let deal = |initial: Value<'c>| carried.by_ref().take(self.values[&initial].len()).collect();
        let arguments = op.operands().into_iter().map(deal).collect();
        for (block, mut values) in self.translate_region(op.blocks()[0], arguments, true)?.0 {
            kernel.enter(block);
            let again = kernel.diverge(values.remove(0), Scope::Everywhere);
            let edges = [self.edge_to(op, body, values.clone())?, self.edge_to(op, exit, values)?];
            kernel.b.op(Terminator::Branch(again, edges));
        }
        self.resume(op, exit)
    }

    /// Goes on in `join`, which no edge has given arguments if the regions of `op` never end.
    fn resume(&self, op: Op<'c>, join: Block<'c>) -> Result<'c, Vec<Value<'c>>> {
        self.kernel.enter(join);
        if !join.predecessors().is_empty() {
            return Ok(join.arguments());
        }
        let each = op.results().into_iter().map(|result| parts(result.ty()).map_err(|fault| op.error(fault)));
        Ok(each.collect::<Result<Vec<_>>>()?.concat().iter().map(|part| part.undef(self.kernel.b)).collect())
    }
}
