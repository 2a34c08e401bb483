//! The order of blocks, and the copies that give block arguments their values.

use genx_dialects::Input;

use super::{
    coalesce::Class,
    gotos,
    variables::{Home, Writer},
};
use crate::{
    planning::parallel_copy::{CopyStep, sequence},
    prelude::*,
};

/// The most that is copied before a branch, for just one of its ways.
const MAX_SPECULATED_BYTES: u32 = 256;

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
    pub fn write_body(&mut self, cfg: &Cfg<'c>) -> Result<'c> {
        // The thread ends at the end.
        let order = cfg.layout(|number| cfg.successors[number].is_empty());
        // On fused EUs the finalizer makes a `goto` of every jump, and all must have one width.
        let may_goto = self.function.is_kernel() && !self.target.device.fused_eus;
        let gotos = if may_goto {
            gotos::choose(cfg, &order, self.classes, self.function.lanes().is_some())
        } else {
            Default::default()
        };
        let mut blocks = vec![self.entry; order.len()];
        order.iter().for_each(|&number| blocks[number] = self.b.append_block(self.kernel));

        for number in order {
            self.enter(blocks[number]);
            let in_loop = !cfg.loops(number).is_empty();
            for op in cfg.blocks[number].ops() {
                self.b.locate(op.location());
                match op.get::<Terminator>() {
                    Some(terminator) => {
                        let passages =
                            terminator.edges().iter().map(|edge| self.passage(edge, cfg, &blocks, in_loop)).collect();
                        self.leave(number, &terminator, passages, gotos.contains(&number))?;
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
            (_, View::LocalIds(ids)) => self.local_ids(op, ids.axis),
            (_, View::PrivateBase(_)) => self.implicit_address(op.result(), Input::PrivateBase),
            (_, View::PrintBuffer(_)) => self.implicit_address(op.result(), Input::PrintBuffer),
            (_, View::AddressOf(global)) => self.function_address(op.result(), global.name),
            (_, View::Call(call)) => self.call(op, call),
            (_, View::FunctionAddress(taken)) => self.function_address(op.result(), taken.function.0),
            (_, View::Stack(_)) => {
                let saved = self.saved_stack();
                self.home(op.result()).map(|home| self.copy(home, Home::Variable(saved), op.result().shape()))
            }
            _ => self.program_op(op, in_loop),
        }
    }

    fn passage(&self, edge: &Edge<'c>, cfg: &Cfg<'c>, blocks: &[Block<'c>], in_loop: bool) -> Passage<'c> {
        let number = cfg.number(edge.target).expect("the successor of a reachable block");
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

    fn leave(
        &mut self,
        number: usize,
        terminator: &Terminator<'c>,
        passages: Vec<Passage<'c>>,
        is_goto: bool,
    ) -> Result<'c> {
        match (terminator, &passages[..]) {
            (Terminator::Branch(condition, _), [taken, otherwise]) => {
                self.branch(number, *condition, [taken, otherwise], is_goto)
            }
            (Terminator::Switch(flag, cases, _), _) => {
                let targets: Vec<_> = passages.iter().map(|passage| self.landing(passage)).collect();
                self.switch(*flag, cases, &targets)
            }
            (Terminator::Return(values), _) => self.ret(values),
            _ => {
                self.pass_through(&passages[0]);
                Ok(())
            }
        }
    }

    fn branch(
        &mut self,
        number: usize,
        condition: Value<'c>,
        passages: [&Passage<'c>; 2],
        is_goto: bool,
    ) -> Result<'c> {
        let vote = condition.defined_by::<genx::Vote>();
        let home = self.home(vote.as_ref().map_or(condition, |vote| vote.input))?;
        let mut targets = passages.map(|passage| passage.target.1);
        // Copies before the branch save a loop its second jump, and cost the way out little.
        let back = (0..2).find(|&way| passages[way].target.0 <= number && passages[1 - way].target.0 > number);
        let may_go_first = |&way: &usize| passages[way].changed().all(|class| Home::Class(class) != home);
        let leaving_loop = |way: usize| {
            let exit = self.exit_after(passages[way], passages[1 - way])?;
            (!is_goto || exit.copies == passages[1 - way].copies).then_some((way, exit))
        };
        // So do a few that the other way does not mind, as around an `if` without an `else`.
        let unnoticed = |way: usize| {
            let bytes: u32 = passages[way].shapes.iter().map(|(_, shape)| shape.bytes()).sum();
            let is_cheap = !passages[way].copies.is_empty() && bytes <= MAX_SPECULATED_BYTES && !is_goto;
            let exit = (is_cheap && passages[1 - way].shapes.is_empty())
                .then(|| self.exit_after(passages[way], passages[1 - way]))??;
            exit.copies.is_empty().then_some((way, exit))
        };
        let early = match back {
            Some(_) => back.filter(may_go_first).and_then(leaving_loop),
            None => (0..2).filter(may_go_first).find_map(unnoticed),
        };
        let remaining = match &early {
            Some((way, exit)) => {
                self.copy_arguments(passages[*way]);
                vec![(1 - way, exit)]
            }
            None => passages.into_iter().enumerate().collect(),
        };
        for (way, passage) in remaining.into_iter().filter(|(_, passage)| !is_goto || !passage.copies.is_empty()) {
            targets[way] = self.landing(passage);
        }
        self.two_way(home, vote, targets, is_goto);
        Ok(())
    }

    /// The way out of a loop once the copies of its way back are made, if they keep somewhere all that it needs.
    fn exit_after(&self, back: &Passage<'c>, exit: &Passage<'c>) -> Option<Passage<'c>> {
        let now_in = |class| match back.changed().any(|changed| changed == class) {
            true => back.copies.iter().find(|&&(_, from)| from == class).map(|&(to, _)| to),
            false => Some(class),
        };
        let start = self.classes.liveness.blocks[exit.target.0].start;
        let is_lost = |&&(class, _): &&(Class, Shape)| {
            self.classes.is_live(class, start) && exit.changed().all(|changed| changed != class)
        };
        let lost: Vec<_> = back.shapes.iter().filter(is_lost).copied().collect();
        let wanted = exit.copies.iter().copied().chain(lost.iter().map(|&(class, _)| (class, class)));
        let mut copies = wanted.map(|(to, from)| Some((to, now_in(from)?))).collect::<Option<Vec<_>>>()?;
        copies.retain(|(to, from)| to != from);
        let shapes = [&exit.shapes[..], &lost].concat();
        Some(Passage { target: exit.target, copies, undefined: exit.undefined.clone(), shapes })
    }

    /// The block to branch to for `passage`: its target, or a new one after this that makes its copies.
    fn landing(&mut self, passage: &Passage<'c>) -> Block<'c> {
        if passage.shapes.is_empty() {
            return passage.target.1;
        }
        let (here, landing) = (self.block, self.block_after_this());
        self.enter(landing);
        self.pass_through(passage);
        self.enter(here);
        landing
    }

    pub fn block_after_this(&self) -> Block<'c> {
        let block = self.b.append_block(self.kernel);
        self.b.move_block_after(block, self.block);
        block
    }

    fn pass_through(&mut self, passage: &Passage<'c>) {
        self.copy_arguments(passage);
        self.end_with(visa::Jump {}, [passage.target.1]);
    }

    fn copy_arguments(&mut self, passage: &Passage<'c>) {
        let shape = |class| passage.shapes.iter().find(|(known, _)| *known == class).expect("a changed class").1;
        let mut spare = None;
        for step in sequence(&passage.copies) {
            match step {
                CopyStep::Copy { to, from } => self.copy(Home::Class(to), Home::Class(from), shape(to)),
                CopyStep::Save(from) => self.copy(*spare.insert(Home::Spare(from)), Home::Class(from), shape(from)),
                CopyStep::Restore(to) => self.copy(Home::Class(to), spare.expect("a saved value"), shape(to)),
            }
        }
        for &class in &passage.undefined {
            self.start_lifetime(Home::Class(class), shape(class));
        }
    }
}
