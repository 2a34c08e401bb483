//! The instructions that end a block with a choice.

use genx_dialects::{ElementType, Guard, Operand, Reduction, VariableClass, ir::Spec};
use genx_visa::{Opcode, Relation};

use super::{
    instructions::{destination, flags_of, source},
    variables::{Extent, Home, Writer},
};
use crate::{planning::jump_table, prelude::*};

impl<'c> Writer<'_, 'c> {
    /// Branches on the predicate in `home`, which has one lane unless there is a `vote`.
    pub fn two_way(&mut self, home: Home<'c>, vote: Option<genx::Vote>, targets: [Block<'c>; 2], is_goto: bool) {
        let lanes = vote.as_ref().map_or(1, |vote| vote.input.shape().lanes);
        let (condition, _) = self.predicate(home, 0, lanes);
        match vote.map(|vote| vote.kind) {
            _ if is_goto => self.end_with(visa::Goto { condition, lanes }, targets),
            Some(kind) => {
                self.jump_if(
                    condition,
                    Some(if kind == VoteOp::Any { Reduction::Any } else { Reduction::All }),
                    targets,
                );
                self.votes.push((self.block.terminator(), lanes));
            }
            None => self.jump_if(condition, None, targets),
        }
    }

    /// A vote counts every lane of its variable, so where that has grown padding, it gets a copy without.
    pub fn trim_votes(&mut self) {
        for (branch, lanes) in std::mem::take(&mut self.votes) {
            let padded = branch.operand(0);
            if self.extent(padded).size > lanes {
                let exact = self.declare(VariableClass::Predicate, ElementType::Bool, lanes, None);
                self.b.before(branch).set_operand(Use { user: branch, index: 0 }, exact);
                self.alu(Opcode::Or, lanes, [exact, padded, padded].map(flags_of).into());
            }
        }
    }

    /// `targets` has a block for each case, then the default.
    pub fn switch(&mut self, flag: Value<'c>, cases: &[u32], targets: &[Block<'c>]) -> Result<'c> {
        let ty = ElementType::UD;
        let flag = source(self.general(self.home(flag)?, Element::I32.scalar(), Extent::of(0)), ty, 0, 0);
        // Fused EUs cannot go different ways by a table.
        if let Some(entries) = jump_table::entries(cases).filter(|_| !self.target.device.fused_eus) {
            let index = self.declare(VariableClass::General, ty, 1, None);
            self.alu(
                Opcode::Min,
                1,
                vec![destination(index, ty, 0), flag, Operand::immediate(ty, entries.len() as u64 - 1)],
            );
            self.end_with(visa::Switch { index }, entries.into_iter().map(|case| targets[case]));
            return Ok(());
        }
        for (&case, &target) in cases.iter().zip(targets) {
            let (matches, next) =
                (self.declare(VariableClass::Predicate, ElementType::Bool, 1, None), self.block_after_this());
            self.alu(Opcode::Cmp(Relation::Eq), 1, vec![flags_of(matches), flag, Operand::immediate(ty, case.into())]);
            self.jump_if(matches, None, [target, next]);
            self.enter(next);
        }
        self.end_with(visa::Jump {}, [targets[cases.len()]]);
        Ok(())
    }

    fn jump_if(&self, condition: Value<'c>, reduction: Option<Reduction>, targets: [Block<'c>; 2]) {
        self.end_with(visa::Branch { condition, guard: Guard { offset: 0, invert: false, reduction } }, targets);
    }

    pub fn end_with(&self, terminator: impl Spec<'c>, targets: impl IntoIterator<Item = Block<'c>>) {
        self.b.create(terminator.state(self.b.ir()).successors(targets), &[]);
    }
}
