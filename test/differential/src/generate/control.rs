//! Branches, loops and jumps out of them.

use super::Generator;
use super::buffers::Purpose;
use crate::meaning::Relation;
use crate::program::{Access, Block, If, Jump, Label, Loop, Op, Statement, Target, Value};
use crate::types::Element::{I1, I16, I32, I64};
use crate::types::{Space, Type};

const MAX_DEPTH: u32 = 3;
/// The highest value of a loop's counter.
pub const MAX_COUNT: u32 = 3;
const CONDITION: Type = Type { element: I1, lanes: 1 };

#[derive(Clone, Copy)]
struct Walk {
    start: Value,
    stride: u32,
    access: Access,
    ty: Type,
}

fn types(values: &[Value]) -> Vec<Type> {
    values.iter().map(|value| value.ty).collect()
}

impl Generator {
    fn condition(&mut self) -> Value {
        let condition = if self.chance(40) { self.vote() } else { self.value(CONDITION) };
        self.mark_used(&[condition]);
        condition
    }

    /// No two statements share one, as no two values share an id.
    fn label(&mut self) -> Label {
        self.program.new_value(CONDITION).id
    }

    fn new_values(&mut self, types: &[Type]) -> Vec<Value> {
        types.iter().map(|&ty| self.program.new_value(ty)).collect()
    }

    /// Up to `most` values to carry through control flow. Many are predicates, and many share a type.
    fn carried_values(&mut self, most: u32) -> Vec<Value> {
        let mut values: Vec<Value> = Vec::new();
        for _ in 0..self.rng.u32(1..=most) {
            values.push(match (self.rng.u32(0..10), values.last()) {
                (0..4, Some(last)) => self.value(last.ty),
                (4..6, _) => self.mask_of_any_width(),
                (6, _) if self.chance(50) => {
                    let ty = self.any_type();
                    self.emit(Op::Undef, &[], ty)
                }
                _ => self.any_value(),
            });
        }
        values
    }

    fn mask_of_any_width(&mut self) -> Value {
        let lanes = self.any_width();
        self.value(I1.by(lanes))
    }

    /// What `value` becomes on one path: itself, an update of it, or another of its type.
    fn successor(&mut self, value: Value) -> Value {
        match self.rng.u32(0..10) {
            0 => value,
            1..4 => self.update(value),
            4..7 if self.has_arithmetic()(value.ty.element) => self.operation(value, |this| this.partner(value)),
            _ => self.value(value.ty),
        }
    }

    fn successors(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.successor(value)).collect()
    }

    /// Takes a few steps, from which jumps can go to `targets` too.
    fn nested_steps(&mut self, targets: &[(Target, Vec<Type>)]) {
        let (outer, steps) = (self.targets.len(), self.rng.u32(0..=3));
        self.targets.extend_from_slice(targets);
        self.depth += 1;
        self.steps(steps);
        if self.chance(20) {
            self.jump_step();
        }
        self.depth -= 1;
        self.targets.truncate(outer);
    }

    fn add_statement(&mut self, statement: Statement) {
        statement.results().iter().for_each(|&result| _ = self.offer(result));
        self.statements.push(statement);
    }

    pub(super) fn if_step(&mut self) {
        if self.depth == MAX_DEPTH {
            return;
        }
        let (label, condition, before) = (self.label(), self.condition(), self.carried_values(3));
        let arms = [85, 55].map(|percent| {
            self.block(|this| {
                if !this.chance(percent) {
                    return before.clone();
                }
                this.nested_steps(&[(Target::End(label), types(&before))]);
                this.successors(&before)
            })
        });
        let results = self.new_values(&types(&before));
        self.add_statement(Statement::If(If { label, condition, arms, results }));
    }

    /// The next turn's values. Those of one type may trade places.
    fn next_turn(&mut self, carried: &[Value]) -> Vec<Value> {
        let mut next = self.successors(carried);
        if self.chance(45) {
            for (place, value) in carried.iter().enumerate() {
                let mut others = carried.iter().cycle().skip(place + 1);
                let other = others.find(|other| other.ty == value.ty).filter(|_| self.chance(75));
                next[place] = *other.unwrap_or(&next[place]);
            }
        }
        next
    }

    /// An address that a loop moves through an input, if this loop has one.
    fn walk(&mut self) -> Option<Walk> {
        let ty = self.any_type();
        let align = self.alignment(ty.element);
        let stride = self.pick(&[1, ty.bytes()]).next_multiple_of(align);
        let lanes = ty.lanes + (MAX_COUNT * stride).div_ceil(ty.element.bytes());
        let start =
            self.chance(25).then(|| self.reserve(Purpose::Input(Space::Global), ty.element.by(lanes), align))?;
        Some(Walk { start, stride, access: self.access(Space::Global, align), ty })
    }

    pub(super) fn loop_step(&mut self) {
        if self.depth == MAX_DEPTH {
            return;
        }
        let (label, counter_type) = (self.label(), self.pick(&[I32, I32, I16, I64]).by(1));
        let turns =
            if self.chance(50) { self.bounded(counter_type, MAX_COUNT) } else { self.constant(counter_type, |_| 2) };
        let walk = self.walk();
        let mut initial = vec![self.constant(counter_type, |_| 0)];
        initial.extend(walk.map(|walk| walk.start));
        let inductions = initial.len();
        initial.extend(self.carried_values(4));
        self.mark_used(&initial);
        let carried = self.new_values(&types(&initial));
        let (counter, data) = (carried[0], &carried[inductions..]);

        let (mut condition, mut tail) = (counter, Block::default());
        self.counters.push(counter);
        let head = self.block(|this| {
            data.iter().for_each(|&value| _ = this.offer(value));
            let mut stepped = vec![this.with_constant("add", counter, 1)];
            if let Some(Walk { stride, access, ty, .. }) = walk {
                let loaded = this.load(access, carried[1], None, ty);
                this.offer(loaded);
                stepped.push(this.with_constant("add", carried[1], stride));
            }
            let next = this.chance(55).then(|| {
                this.nested_steps(&[]);
                this.next_turn(data)
            });
            condition = this.emit(Op::Compare(Relation::of_integers("slt")), &[counter, turns], CONDITION);
            // Both the last turn's values and those for the turn that never comes may live on.
            let mut results = [data, next.as_deref().unwrap_or_default()].concat();
            results.retain(|_| this.chance(65));
            results.extend(this.chance(20).then_some(counter));
            tail = this.block(|this| {
                if next.is_none() || this.chance(25) {
                    this.nested_steps(&[(Target::End(label), types(&results))]);
                    this.early_repeat(label, &stepped, data);
                }
                [stepped, next.unwrap_or_else(|| this.next_turn(data))].concat()
            });
            results
        });
        self.counters.pop();
        let results = self.new_values(&types(&head.yields));
        self.add_statement(Statement::Loop(Loop { label, initial, carried, head, condition, tail, results }));
    }

    fn early_repeat(&mut self, label: Label, stepped: &[Value], data: &[Value]) {
        if !self.program.structured && self.chance(25) {
            let values = [stepped, &self.next_turn(data)].concat();
            self.jump(Target::Repeat(label), values);
        }
    }

    fn jump(&mut self, target: Target, values: Vec<Value>) {
        let condition = self.condition();
        self.mark_used(&values);
        self.statements.push(Statement::Jump(Jump { condition, target, values }));
    }

    pub(super) fn jump_step(&mut self) {
        if self.program.structured {
            return;
        }
        if self.chance(4) {
            self.jump(Target::Return, Vec::new());
        } else if let Some((target, types)) = self.rng.choice(&self.targets).cloned() {
            let values = types.into_iter().map(|ty| self.value(ty)).collect();
            self.jump(target, values);
        }
    }
}
