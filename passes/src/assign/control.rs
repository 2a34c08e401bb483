//! The order of blocks, their branches, and the copies that give block arguments their values.

use genx_dialects::{
    Edge, Guard, Reduction, Shape, Terminator, View,
    ir::{Block, Op, Result, Spec, Value},
    visa,
};

use super::{
    coalesce::Class,
    variables::{Home, Writer},
};
use crate::{
    analysis::flow::Flow,
    planning::parallel_copy::{Step, sequence},
};

/// What has to happen on the way along an edge.
struct Passage<'c> {
    /// The number of the target, and its new block.
    target: (usize, Block<'c>),
    /// To and from.
    copies: Vec<(Class, Class)>,
    /// The arguments that get no value.
    undefined: Vec<Class>,
    shapes: Vec<(Class, Shape)>,
}

impl Passage<'_> {
    fn changed(&self) -> impl Iterator<Item = Class> {
        self.copies.iter().map(|&(to, _)| to).chain(self.undefined.iter().copied())
    }
}

impl<'c> Writer<'_, 'c> {
    pub fn write_body(&mut self, flow: &Flow<'c>) -> Result<'c> {
        // Each loop stands in one piece, where its header would, and the thread ends at the end.
        let mut order: Vec<_> = (0..flow.blocks.len()).collect();
        order.sort_by_key(|&number| (flow.successors[number].is_empty(), [flow.loops(number), &[number]].concat()));
        let mut blocks = vec![self.entry; order.len()];
        order.iter().for_each(|&number| blocks[number] = self.b.append_block(self.kernel));

        for number in order {
            self.enter(blocks[number]);
            let in_loop = !flow.loops(number).is_empty();
            for op in flow.blocks[number].ops() {
                self.b.locate(op.location());
                match op.get::<Terminator>() {
                    Some(terminator) => {
                        let passages =
                            terminator.edges().iter().map(|edge| self.passage(edge, flow, &blocks, in_loop)).collect();
                        self.leave(number, &terminator, passages)?;
                    }
                    None => self.write(op, in_loop)?,
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, op: Op<'c>, in_loop: bool) -> Result<'c> {
        match (op.get(), op.view()) {
            (Some(bale), _) => self.bale(op, bale, in_loop),
            (_, View::Launch(launch)) => self.launch(op.result(), launch),
            (_, View::PrivateBase(_)) => self.private_base(op.result()),
            _ => Ok(()),
        }
    }

    fn passage(&self, edge: &Edge<'c>, flow: &Flow<'c>, blocks: &[Block<'c>], in_loop: bool) -> Passage<'c> {
        let number = flow.number(edge.target).expect("the successor of a reachable block");
        let mut passage =
            Passage { target: (number, blocks[number]), copies: vec![], undefined: vec![], shapes: vec![] };
        for (parameter, &argument) in edge.target.arguments().into_iter().zip(&edge.arguments) {
            let Some(to) = self.classes.class(parameter).filter(|_| parameter.is_used()) else { continue };
            match self.classes.class(argument) {
                Some(from) if from != to => passage.copies.push((to, from)),
                None if in_loop => passage.undefined.push(to),
                _ => continue,
            }
            passage.shapes.push((to, parameter.shape()));
        }
        passage
    }

    fn leave(&mut self, number: usize, terminator: &Terminator<'c>, passages: Vec<Passage<'c>>) -> Result<'c> {
        match (terminator, &passages[..]) {
            (Terminator::Branch(condition, _), [taken, otherwise]) => {
                self.branch(number, *condition, [taken, otherwise])?
            }
            (_, [only]) => self.pass_through(only),
            (Terminator::Return(values), _) if !values.is_empty() => {
                return Err(self.b.location().error("a kernel cannot return a value"));
            }
            _ => _ = self.b.op(visa::Ret {}),
        }
        Ok(())
    }

    fn branch(&mut self, number: usize, condition: Value<'c>, passages: [&Passage<'c>; 2]) -> Result<'c> {
        let (here, home) = (self.block, self.home(condition)?);
        let mut targets = passages.map(|passage| passage.target.1);
        for (way, other) in [(0, passages[1]), (1, passages[0])] {
            let passage = passages[way];
            let other_needs = |class| {
                self.classes.is_live(class, self.classes.liveness.blocks[other.target.0].start)
                    || other.copies.iter().any(|&(_, from)| from == class)
            };
            let is_harmless = passage.changed().all(|class| Home::Class(class) != home && !other_needs(class));
            // Copies before the branch save a loop its second jump, and cost the way out little.
            if passage.shapes.is_empty() || (passage.target.0 <= number && other.target.0 > number && is_harmless) {
                self.copy_arguments(passage);
            } else {
                targets[way] = self.b.append_block(self.kernel);
                self.b.move_block_after(targets[way], here);
                self.enter(targets[way]);
                self.pass_through(passage);
                self.enter(here);
            }
        }
        let guard = Guard { offset: 0, invert: false, reduction: Reduction::None };
        let branch = visa::Branch { condition: self.predicate(home, 0, 1).0, guard };
        self.b.create(branch.state(self.b.ir()).successors(targets), &[]);
        Ok(())
    }

    fn pass_through(&mut self, passage: &Passage<'c>) {
        self.copy_arguments(passage);
        self.b.create(visa::Jump {}.state(self.b.ir()).successors([passage.target.1]), &[]);
    }

    fn copy_arguments(&mut self, passage: &Passage<'c>) {
        let shape = |class| passage.shapes.iter().find(|(known, _)| *known == class).expect("a changed class").1;
        let mut spare = None;
        for step in sequence(&passage.copies) {
            match step {
                Step::Copy { to, from } => self.copy(Home::Class(to), Home::Class(from), shape(to)),
                Step::Save(from) => self.copy(*spare.insert(Home::Spare(from)), Home::Class(from), shape(from)),
                Step::Restore(to) => self.copy(Home::Class(to), spare.expect("a saved value"), shape(to)),
            }
        }
        for &class in &passage.undefined {
            self.start_lifetime(Home::Class(class), shape(class));
        }
    }
}
