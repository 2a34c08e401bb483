//! A kernel's part in a fast composite, which it carries as attributes from import to export.

use genx_dialects::ir::{Builder, Op};

/// The bits of a direction: the argument holds something when the kernel starts, and when it ends.
pub const INPUT: i32 = 1;
pub const OUTPUT: i32 = 2;

const CALLABLE: &str = "genx.callable";
const ENTRY: &str = "genx.entry";
const DIRECTIONS: &str = "genx.directions";
const OFFSETS: &str = "genx.offsets";

pub struct Composite {
    pub is_callable: bool,
    pub is_entry: bool,
    /// For each argument, as far as any is not zero.
    directions: Vec<i32>,
    offsets: Vec<i32>,
}

impl Composite {
    pub fn of(kernel: Op) -> Self {
        let [is_callable, is_entry] = [CALLABLE, ENTRY].map(|name| kernel.attribute::<()>(name).is_some());
        let [directions, offsets] = [DIRECTIONS, OFFSETS].map(|name| kernel.attribute(name).unwrap_or_default());
        Self { is_callable, is_entry, directions, offsets }
    }

    pub fn attach<'c>(&self, kernel: Op<'c>, b: &Builder<'c>) {
        for (name, _) in [(CALLABLE, self.is_callable), (ENTRY, self.is_entry)].into_iter().filter(|&(_, is)| is) {
            b.set_attribute(kernel, name, ());
        }
        for (name, list) in [(DIRECTIONS, &self.directions), (OFFSETS, &self.offsets)] {
            if !list.is_empty() {
                b.set_attribute(kernel, name, list.clone());
            }
        }
    }

    pub fn is_part(&self) -> bool {
        self.is_callable || self.is_entry || self.directions.iter().any(|&direction| direction != 0)
    }

    pub fn direction(&self, argument: usize) -> i32 {
        self.directions.get(argument).copied().unwrap_or(0)
    }

    /// The byte of the register file at which an argument lies, if it is a bound global.
    pub fn offset(&self, argument: usize) -> Option<u32> {
        self.offsets.get(argument).filter(|&&offset| offset > 0).map(|&offset| offset as u32)
    }

    pub fn share(&mut self, argument: usize, direction: i32) {
        set(&mut self.directions, argument, direction);
    }

    pub fn bind(&mut self, argument: usize, offset: i32) {
        set(&mut self.offsets, argument, offset);
    }
}

fn set(list: &mut Vec<i32>, index: usize, number: i32) {
    list.resize(list.len().max(index + 1), 0);
    list[index] = number;
}
