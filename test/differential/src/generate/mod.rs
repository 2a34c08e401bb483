//! Seeded random programs.
//!
//! A program favours one kind of step, and a few widths and elements so that its values fit together. Each step adds a
//! few instructions that use earlier values, and whatever a block leaves unused is stored.

mod arithmetic;
mod buffers;
mod control;
mod data;
mod memory;
mod products;
mod regions;
mod work_items;

use std::mem;

use fastrand::Rng;
use genx_visa::{Device, Fp64};

use crate::evaluate::{Evaluation, evaluate};
use crate::meaning::IntegerOp;
use crate::program::{Block, Instruction, Language, Op, Program, Statement, Target, Value};
use crate::types::{Element, Type};

/// The program of `seed`, and what it must compute.
pub fn generate(seed: u64, device: &'static Device, has_work_items: bool) -> (Program, Evaluation) {
    let mut rng = Rng::with_seed(seed);
    // A few programs branch on an unspecified value or the like. Drawing again is simpler than ruling that out.
    loop {
        let mut program = Generator::new(rng.fork(), device, has_work_items).program();
        if work_items::fits_registers(&mut program, device)
            && let Ok(evaluation) = evaluate(&program)
        {
            return (program, evaluation);
        }
    }
}

type Step = fn(&mut Generator);

/// Each kind of step, after how often it is taken.
const STEPS: &[(u32, Step)] = &[
    (28, Generator::arithmetic_step),
    (8, Generator::cast_step),
    (5, Generator::compare_step),
    (5, Generator::select_step),
    (5, Generator::predicate_step),
    (4, Generator::bitcast_step),
    (12, Generator::chain_step),
    (7, Generator::read_step),
    (8, Generator::write_step),
    (6, Generator::update_step),
    (3, Generator::assemble_step),
    (4, Generator::shuffle_step),
    (5, Generator::if_step),
    (7, Generator::loop_step),
    (4, Generator::jump_step),
    (14, Generator::access_step),
    (2, Generator::atomic_step),
    (1, Generator::contended_step),
    (2, Generator::tail_step),
    (3, Generator::exchange_step),
    (1, Generator::launch_step),
    (2, Generator::product_step),
];

struct Generator {
    rng: Rng,
    device: &'static Device,
    program: Program,
    widths: Vec<u32>,
    /// Draws another.
    width: fn(&mut Rng) -> u32,
    elements: Vec<Element>,
    favourite: Step,
    /// Of the block that is being filled.
    statements: Vec<Statement>,
    /// The data in scope, oldest first. Addresses and indices stay out of it.
    pool: Vec<Value>,
    /// The values of `pool` that nothing uses yet.
    unused: Vec<Value>,
    /// Where a jump can go from here, and the types it must bring.
    targets: Vec<(Target, Vec<Type>)>,
    depth: u32,
    /// Of the enclosing loops.
    counters: Vec<Value>,
    /// The steps that are left.
    budget: u32,
    /// This thread's number in its group and in the launch, if there are several.
    thread: Option<buffers::ThreadNumbers>,
    /// The arguments that inputs and outputs are being added to.
    open_buffers: Vec<(buffers::Purpose, usize)>,
    areas: Vec<memory::Area>,
}

impl Generator {
    fn new(mut rng: Rng, device: &'static Device, has_work_items: bool) -> Self {
        let launch = has_work_items.then(|| work_items::launch(&mut rng, device));
        let (groups, threads) = launch.map_or_else(|| buffers::launch(&mut rng), |(_, groups, size)| (groups, size));
        let width = if has_work_items { work_items::width } else { data::width };
        let body = Block::default();
        let program = Program {
            arguments: Vec::new(),
            body,
            groups,
            threads,
            work_items: launch.map(|(stated, ..)| stated),
            structured: rng.u32(0..3) == 0,
            language: [Language::Genx, Language::Genx, Language::Upstream, Language::Llvm][rng.usize(..4)],
            values: 0,
        };
        Self {
            widths: (0..rng.u32(1..=3)).map(|_| width(&mut rng)).collect(),
            width,
            elements: (0..rng.u32(1..=3)).map(|_| data::element(&mut rng)).collect(),
            favourite: weighted(&mut rng, STEPS, |step| step.0).1,
            budget: if rng.u32(0..12) == 0 { rng.u32(10..=28) } else { rng.u32(2..=9) },
            rng,
            device,
            program,
            statements: Vec::new(),
            pool: Vec::new(),
            unused: Vec::new(),
            targets: Vec::new(),
            depth: 0,
            counters: Vec::new(),
            thread: None,
            open_buffers: Vec::new(),
            areas: Vec::new(),
        }
    }

    fn program(mut self) -> Program {
        if self.has_work_items() {
            self.guard();
        }
        self.number_threads();
        self.create_areas();
        self.program.body = self.block(|this| {
            this.steps(this.budget);
            this.output_areas();
            Vec::new()
        });
        self.program.body.statements.splice(0..0, self.statements);
        self.program
    }

    fn steps(&mut self, most: u32) {
        let floor = self.budget.saturating_sub(most);
        while self.budget > floor {
            self.budget -= 1;
            let step = if self.chance(30) { self.favourite } else { weighted(&mut self.rng, STEPS, |step| step.0).1 };
            if self.has_work_items() && self.chance(25) {
                self.index_step();
            }
            step(self);
        }
    }

    /// A block that `fill` adds statements to and gives the yields of. Its values then leave the scope.
    fn block(&mut self, fill: impl FnOnce(&mut Self) -> Vec<Value>) -> Block {
        let (outer, scope) = (mem::take(&mut self.statements), self.pool.len());
        let yields = fill(self);
        self.mark_used(&yields);
        for value in self.pool.split_off(scope) {
            if self.unused.contains(&value) || self.chance(6) {
                self.output(value);
            }
        }
        Block { statements: mem::replace(&mut self.statements, outer), yields }
    }

    fn has_work_items(&self) -> bool {
        self.program.work_items.is_some()
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(0..100) < percent
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn mark_used(&mut self, values: &[Value]) {
        self.unused.retain(|value| !values.contains(value));
    }

    fn push(&mut self, instruction: Instruction) {
        self.mark_used(&instruction.operands().collect::<Vec<_>>());
        self.statements.push(Statement::Instruction(instruction));
    }

    fn emit_with(&mut self, op: Op, inputs: &[Value], [index, mask]: [Option<Value>; 2], ty: Type) -> Value {
        let result = self.program.new_value(ty);
        self.push(Instruction { index, mask, ..Instruction::new(op, inputs, Some(result)) });
        result
    }

    fn emit(&mut self, op: Op, inputs: &[Value], ty: Type) -> Value {
        self.emit_with(op, inputs, [None, None], ty)
    }

    /// Lets later steps use `value`.
    fn offer(&mut self, value: Value) -> Value {
        if !self.pool.contains(&value) {
            self.pool.push(value);
            self.unused.push(value);
        }
        value
    }

    fn compute(&mut self, op: Op, inputs: &[Value], ty: Type) -> Value {
        let result = self.emit(op, inputs, ty);
        self.offer(result)
    }

    fn constant(&mut self, ty: Type, lane: impl FnMut(u32) -> i128) -> Value {
        self.emit(Op::Constant((0..ty.lanes).map(lane).map(|number| ty.element.wrap(number)).collect()), &[], ty)
    }

    fn integer_op(&mut self, name: &str, a: Value, b: Value) -> Value {
        self.emit(Op::Integer(IntegerOp::named(name)), &[a, b], a.ty)
    }

    fn with_constant(&mut self, name: &str, value: Value, number: impl Into<i128>) -> Value {
        let number = number.into();
        if (name, number) == ("add", 0) {
            return value;
        }
        let constant = self.constant(value.ty, |_| number);
        self.integer_op(name, value, constant)
    }

    /// A value in scope that `fits`. Unused and recent ones are likelier.
    fn existing(&mut self, fits: impl Fn(Type) -> bool) -> Option<Value> {
        let fitting = |values: &[Value]| values.iter().copied().filter(|value| fits(value.ty)).collect::<Vec<_>>();
        let (all, mut unused) = (fitting(&self.pool), fitting(&self.unused));
        unused.retain(|value| all.contains(value));
        let candidates = if !unused.is_empty() && self.chance(60) { unused } else { all };
        let last = candidates.len().checked_sub(1)?;
        Some(candidates[self.rng.usize(..=last).max(self.rng.usize(..=last))])
    }

    /// Some value of `ty`: one in scope, one made from another, or a new one.
    fn value(&mut self, ty: Type) -> Value {
        if let Some(value) = self.existing(|other| other == ty).filter(|_| self.chance(70)) {
            return value;
        }
        let derived = match self.rng.u32(0..10) {
            0..3 => self.existing(|other| other.element == ty.element).map(|source| self.read(source, ty.lanes)),
            3..5 => self.existing(|other| other.lanes == ty.lanes).and_then(|source| self.cast(source, ty.element)),
            _ => None,
        };
        let value = derived.unwrap_or_else(|| match self.rng.u32(0..20) {
            0..3 => self.random_constant(ty),
            _ if ty.element == Element::I1 && self.chance(85) => self.compare(ty.lanes),
            3..5 if ty.element != Element::I1 && ty.bytes() <= 96 => self.value_argument(ty),
            _ => self.input(ty),
        });
        self.offer(value)
    }

    /// Some value that `fits`, of the type that `or_else` gives if a new one is made.
    fn value_where(&mut self, fits: impl Fn(Type) -> bool, or_else: impl FnOnce(&mut Self) -> Type) -> Value {
        self.existing(fits).filter(|_| self.chance(75)).unwrap_or_else(|| {
            let ty = or_else(self);
            self.value(ty)
        })
    }

    fn any_value(&mut self) -> Value {
        self.value_where(|_| true, Self::any_type)
    }

    fn optional_mask(&mut self, percent: u32, lanes: u32) -> Option<Value> {
        self.chance(percent).then(|| self.value(Element::I1.by(lanes)))
    }

    /// Integers from 0 to `most`, known only at run time.
    fn bounded(&mut self, ty: Type, most: u32) -> Value {
        let counter = self.rng.choice(&self.counters).copied();
        if let Some(counter) = counter.filter(|_| ty.lanes == 1 && most >= control::MAX_COUNT && self.chance(50)) {
            return self.cast(counter, ty.element).unwrap_or(counter);
        }
        let source = self.value(ty);
        match self.rng.u32(0..8) {
            0 => self.with_constant("umin", source, most),
            1 if ty.element != Element::I64 => self.with_constant("urem", source, most + 1),
            _ => self.with_constant("and", source, (1 << (most + 1).ilog2()) - 1),
        }
    }

    /// Multiples of `step`, a power of two, from 0 to `most`.
    fn bounded_multiple(&mut self, ty: Type, step: u32, most: u32) -> Value {
        let count = self.bounded(ty, most / step);
        match step {
            1 => count,
            _ if self.chance(50) => self.with_constant("shl", count, step.ilog2()),
            _ => self.with_constant("mul", count, step),
        }
    }

    fn any_width(&mut self) -> u32 {
        if self.chance(92) { self.pick(&self.widths.clone()) } else { (self.width)(&mut self.rng) }
    }

    fn any_element(&mut self) -> Element {
        if self.chance(88) { self.pick(&self.elements.clone()) } else { data::element(&mut self.rng) }
    }

    fn any_type(&mut self) -> Type {
        self.any_element().by(self.any_width())
    }

    fn has_arithmetic(&self) -> impl Fn(Element) -> bool + Copy + use<> {
        let has_f64 = self.device.fp64 != Fp64::None;
        move |element| has_f64 || element != Element::F64
    }

    fn arithmetic_element(&mut self) -> Element {
        Some(self.any_element()).filter(|&element| self.has_arithmetic()(element)).unwrap_or(Element::F32)
    }
}

fn weighted<'a, T>(rng: &mut Rng, options: &'a [T], weight: impl Fn(&T) -> u32) -> &'a T {
    let mut left = rng.u32(..options.iter().map(&weight).sum::<u32>());
    let chosen = options.iter().find(|option| left.checked_sub(weight(option)).map(|rest| left = rest).is_none());
    chosen.expect("the draw is less than the sum of the weights")
}
