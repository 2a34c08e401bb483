//! What sets kernels for one work-item apart: groups of any shape, and values that follow from the ids.

use fastrand::Rng;
use genx_visa::Device;

use super::Generator;
use crate::meaning::{Cast, Relation, Sign};
use crate::program::{Coordinate, Jump, Op, Program, Statement, Target, Value, WorkItems};
use crate::types::Element::{I1, I8, I16, I32, I64};

const RELATIONS: [&str; 10] = ["slt", "ult", "sle", "ule", "sgt", "ugt", "sge", "uge", "eq", "ne"];

/// What the kernel states, and the numbers of groups and of work-items in each.
pub fn launch(rng: &mut Rng, device: &Device) -> (WorkItems, [u32; 3], [u32; 3]) {
    let lanes = rng.choice(Vec::from_iter(device.subgroup_sizes())).filter(|_| rng.bool());
    let mut size = [1; 3];
    size[0] = [32, 32, 64, 16, 8, rng.u32(1..=7), rng.u32(9..=70)][rng.usize(..7)];
    size[rng.usize(1..3)] = rng.u32(1..=(70 / size[0]).min(5));
    size[rng.usize(1..3)] *= if size[0] < 8 { rng.u32(1..=3) } else { 1 };
    let mut groups = [1 + rng.u32(0..4) / 3, 1, 1];
    rng.shuffle(&mut groups);
    (WorkItems { lanes, states_size: rng.u32(0..4) == 0 }, groups, size)
}

/// Whether each value, for as many lanes as the kernel may require, is no larger than the register file.
pub fn fits_registers(program: &mut Program, device: &Device) -> bool {
    let Some(WorkItems { lanes, .. }) = program.work_items else { return true };
    let mut widest = 0;
    program.body.visit_uses(|value| widest = widest.max(value.ty.lanes));
    widest * 8 * lanes.unwrap_or(16) <= 128 * device.grf_bytes
}

/// Of a work-item's own vectors.
pub fn width(rng: &mut Rng) -> u32 {
    [1, 1, 1, 1, 1, 1, 2, 3, 4, 4, 8, rng.u32(1..=16)][rng.usize(..12)]
}

impl Generator {
    /// An id that has been through a few ops with constants and sizes, as an index would.
    fn index(&mut self) -> Value {
        let axis = self.pick(&[0, 0, 0, 1, 2]);
        let mut index = self.emit(Op::Launch(Coordinate::LocalId, axis), &[], I32.by(1));
        for _ in 0..self.rng.u32(0..4) {
            let (element, power) = (index.ty.element, 1_i128 << self.rng.u32(0..7));
            // Near where the lanes wrap, with a sign or without.
            let edge = (1 << (element.bits() - self.rng.u32(0..2))) - self.rng.i128(0..70);
            index = match self.rng.u32(0..8) {
                0 => {
                    let (to, sign) = (self.pick(&[I8, I16, I32, I64]), self.pick(&[Sign::Signed, Sign::Unsigned]));
                    let cast = if to.bits() < element.bits() { Cast::Truncate } else { Cast::Extend(sign) };
                    if to == element { index } else { self.emit(Op::Cast(cast), &[index], to.by(1)) }
                }
                1 => {
                    let name = self.pick(&["shl", "lshr", "ashr"]);
                    self.with_constant(name, index, power.ilog2())
                }
                2 => {
                    let (name, other) = (self.pick(&["add", "sub", "or", "xor", "mul"]), self.bound(index));
                    self.integer_op(name, index, other)
                }
                _ => {
                    let name = self.pick(&["add", "add", "sub", "mul", "and", "or", "xor", "udiv", "urem"]);
                    let number = self.pick(&[power, power, power - 1, -power, 3 * power, edge]);
                    let is_zero_divisor = name.starts_with('u') && element.wrap(number) == 0;
                    self.with_constant(name, index, if is_zero_divisor { 1 } else { number })
                }
            };
        }
        index
    }

    /// A number of the type of `index` that is the same in all work-items, and near their ids.
    fn bound(&mut self, index: Value) -> Value {
        let (any, step) = (self.rng.i128(-2..72), self.pick(&[1, 8, 16, 32]));
        if self.chance(60) {
            return self.constant(index.ty, |_| any / step * step);
        }
        let coordinate = self.pick(&[Coordinate::LocalSize, Coordinate::LocalSize, Coordinate::GroupId]);
        let known = self.emit(Op::Launch(coordinate, 0), &[], I32.by(1));
        let known = self.with_constant("add", known, -any % 4);
        self.cast(known, index.ty.element).unwrap_or(known)
    }

    fn bounds_test(&mut self) -> Value {
        let index = self.index();
        let (mut sides, relation) = ([index, self.bound(index)], Relation::of_integers(self.pick(&RELATIONS)));
        self.rng.shuffle(&mut sides);
        self.emit(Op::Compare(relation), &sides, I1.by(1))
    }

    pub(super) fn index_step(&mut self) {
        let value = if self.chance(60) { self.bounds_test() } else { self.index() };
        self.offer(value);
    }

    /// Leaves out some work-items at the start.
    pub(super) fn guard(&mut self) {
        while !self.program.structured && self.chance(30) {
            let mut condition = self.bounds_test();
            if self.chance(30) {
                let (name, other) = (self.pick(&["and", "or"]), self.bounds_test());
                condition = self.integer_op(name, condition, other);
            }
            self.statements.push(Statement::Jump(Jump { condition, target: Target::Return, values: vec![] }));
        }
    }
}
