//! The kernel's arguments and launch: where inputs come from and results go.

use fastrand::Rng;

use super::Generator;
use crate::meaning::{Cast, Sign};
use crate::program::{Access, Argument, Coordinate, Instruction, Op, Value};
use crate::types::{Element, Space, Type};

/// Beyond this many arguments, data shares the buffers that there are.
const ENOUGH_ARGUMENTS: usize = 10;
const I32: Type = Type { element: Element::I32, lanes: 1 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Input(Space),
    Output,
}

#[derive(Clone, Copy)]
pub struct ThreadNumbers {
    pub in_group: Value,
    pub in_launch: Value,
}

/// The numbers of groups, and of threads in each.
pub fn launch(rng: &mut Rng) -> ([u32; 3], [u32; 3]) {
    let (mut groups, mut threads) = ([1; 3], [1; 3]);
    if rng.u32(0..3) == 0 {
        (groups[0], threads[0], threads[1]) = (rng.u32(1..=2), rng.u32(2..=4), 1 + rng.u32(0..4) / 3);
        rng.shuffle(&mut groups);
        rng.shuffle(&mut threads);
    }
    (groups, threads)
}

impl Generator {
    pub(super) fn group_size(&self) -> u32 {
        self.program.threads.iter().product()
    }

    fn thread_count(&self) -> u32 {
        self.group_size() * self.program.groups.iter().product::<u32>()
    }

    /// Appends a digit to `number` for each axis on which there is more than one place.
    fn with_digits(&mut self, mut number: Value, sizes: [u32; 3], [id, size]: [Coordinate; 2]) -> Value {
        for axis in (0..3).filter(|&axis| sizes[axis] > 1) {
            let [id, size] = [id, size].map(|coordinate| self.emit(Op::Launch(coordinate, axis), &[], I32));
            let shifted = self.integer_op("mul", number, size);
            number = self.integer_op("add", shifted, id);
        }
        number
    }

    pub(super) fn number_threads(&mut self) {
        use Coordinate::*;
        if self.thread_count() > 1 {
            let zero = self.constant(I32, |_| 0);
            let in_group = self.with_digits(zero, self.program.threads, [LocalId, LocalSize]);
            let in_launch = self.with_digits(in_group, self.program.groups, [GroupId, GroupCount]);
            self.thread = Some(ThreadNumbers { in_group, in_launch });
        }
    }

    pub(super) fn launch_step(&mut self) {
        use Coordinate::*;
        let op = Op::Launch(self.pick(&[LocalId, LocalSize, GroupId, GroupCount]), self.rng.usize(..3));
        self.compute(op, &[], I32);
    }

    fn argument(&mut self, ty: Type, space: Option<Space>, bytes: Vec<u8>) -> Value {
        let value = self.program.new_value(ty);
        self.program.arguments.push(Argument { value, space, bytes });
        value
    }

    pub(super) fn value_argument(&mut self, ty: Type) -> Value {
        if self.program.arguments.len() >= ENOUGH_ARGUMENTS {
            return self.input(ty);
        }
        let bytes = self.random_bytes(ty);
        self.argument(ty, None, bytes)
    }

    pub(super) fn new_buffer(&mut self, space: Space, bytes: Vec<u8>) -> Value {
        self.argument(Element::I64.by(1), Some(space), bytes)
    }

    /// The argument to add to. Each new buffer leaves the last one ending just where its data does.
    fn open_buffer(&mut self, purpose: Purpose) -> usize {
        let open = self.open_buffers.iter().rfind(|open| open.0 == purpose).map(|open| open.1);
        let count = self.program.arguments.len();
        open.filter(|_| count >= ENOUGH_ARGUMENTS || self.chance(75)).unwrap_or_else(|| {
            self.new_buffer(if let Purpose::Input(space) = purpose { space } else { Space::Global }, Vec::new());
            self.open_buffers.push((purpose, count));
            count
        })
    }

    /// `address` moved on by `offset`, which has its lanes and may be narrower.
    pub(super) fn advanced(&mut self, address: Value, mut offset: Value) -> Value {
        if offset.ty != address.ty {
            let sign = self.pick(&[Sign::Signed, Sign::Unsigned]);
            offset = self.emit(Op::Cast(Cast::Extend(sign)), &[offset], address.ty);
        }
        self.integer_op("add", address, offset)
    }

    /// The address of slice `number`, where slices of `stride` bytes start at `base`.
    pub(super) fn slice(&mut self, base: Value, number: Value, stride: u32) -> Value {
        let offset = self.with_constant("mul", number, stride);
        self.advanced(base, offset)
    }

    /// Adds random data to a buffer, a part for each thread unless an input happens to be shared, and gives its address.
    pub(super) fn reserve(&mut self, purpose: Purpose, ty: Type, align: u32) -> Value {
        let thread = self.thread.filter(|_| purpose == Purpose::Output || self.chance(50));
        let (buffer, gap) = (self.open_buffer(purpose), self.pick(&[0, 0, 1, align]) as usize);
        let start = (self.program.arguments[buffer].bytes.len() + gap).next_multiple_of(align as usize);
        let stride = ty.bytes().next_multiple_of(align);
        for part in 0..thread.map_or(1, |_| self.thread_count()) {
            let data = self.random_bytes(ty);
            let bytes = &mut self.program.arguments[buffer].bytes;
            bytes.resize_with(start + (part * stride) as usize, || self.rng.u8(..));
            bytes.extend(data);
        }
        let first = self.with_constant("add", self.program.arguments[buffer].value, start as u64);
        thread.map_or(first, |thread| self.slice(first, thread.in_launch, stride))
    }

    pub(super) fn alignment(&mut self, element: Element) -> u32 {
        match self.rng.u32(0..20) {
            0 => self.pick(&[1, 2, 4]),
            1..8 => element.bytes(),
            _ => self.pick(&[4, 8, 16, 16, 32, 64]).max(element.bytes()),
        }
    }

    pub(super) fn access(&mut self, space: Space, align: u32) -> Access {
        Access { space, align, volatile: self.chance(3) }
    }

    pub(super) fn load(&mut self, access: Access, address: Value, mask: Option<Value>, ty: Type) -> Value {
        let passthru = mask.filter(|_| self.chance(90)).map(|_| self.value(ty));
        let inputs: Vec<_> = [address].into_iter().chain(passthru).collect();
        self.emit_with(Op::Load(access), &inputs, [None, mask], ty)
    }

    pub(super) fn store(&mut self, access: Access, address: Value, mask: Option<Value>, value: Value) {
        self.push(Instruction { mask, ..Instruction::new(Op::Store(access), &[address, value], None) });
    }

    pub(super) fn input(&mut self, ty: Type) -> Value {
        let (space, align) =
            (if self.chance(12) { Space::Constant } else { Space::Global }, self.alignment(ty.element));
        let (access, address) = (self.access(space, align), self.reserve(Purpose::Input(space), ty, align));
        self.load(access, address, None, ty)
    }

    pub(super) fn output(&mut self, value: Value) {
        let align = self.alignment(value.ty.element);
        let (access, address) = (self.access(Space::Global, align), self.reserve(Purpose::Output, value.ty, align));
        self.store(access, address, None, value);
    }
}
