//! The plain evaluator: it runs a program lane by lane, and tracks what the dialect leaves unspecified.

mod instruction;
mod memory;

use std::collections::{BTreeSet, HashMap};
use std::iter;

pub use memory::{Byte, decode};

use crate::meaning::Lane;
use crate::program::{Block, If, Loop, Program, Statement, Target, Value};
use crate::types::Space;
use memory::Memory;

/// More loop turns than a thread of any generated program takes.
const MAX_TURNS: u32 = 500;

/// The program has no one right result: it races, leaves its memory, never ends, or branches on an unspecified value.
#[derive(Debug)]
pub struct Undefined;

#[derive(Clone)]
pub struct Evaluation {
    /// What each argument's bytes are at the end.
    pub arguments: Vec<Vec<Byte>>,
    /// What each value last was in the first thread; empty if it was never computed.
    pub values: Vec<Vec<Lane>>,
    /// The argument and the offset of each byte that was ever given an unspecified value.
    pub spoiled: BTreeSet<(usize, i64)>,
}

pub fn evaluate(program: &Program) -> Result<Evaluation, Undefined> {
    let mut memory = Memory::default();
    let mut values = vec![Vec::new(); program.values];
    for argument in &program.arguments {
        let bytes: Vec<_> = argument.bytes.iter().copied().map(Byte::Known).collect();
        let element = argument.value.ty.element;
        let lanes = || bytes.chunks(element.bytes() as usize).map(|lane| decode(element, lane)).collect();
        let address = memory.allocate(argument.space.unwrap_or(Space::Constant), 64, bytes.clone());
        values[argument.value.id] = if argument.space.is_some() { vec![address] } else { lanes() };
    }

    let mut first_values = None;
    for (group, group_id) in grid(program.groups).enumerate() {
        let size = program.threads.iter().product::<u32>() as usize;
        let threads = grid(program.threads).enumerate().map(|(thread, local_id)| Thread {
            number: group * size + thread,
            coordinates: [local_id, program.threads, group_id, program.groups],
            values: values.clone(),
            turns: 0,
        });
        let mut threads: Vec<_> = threads.collect();
        run_group(&program.body, &mut threads, &mut Shared { memory: &mut memory, slm: HashMap::new() })?;
        first_values.get_or_insert(threads.swap_remove(0).values);
    }
    let spoiled = std::mem::take(&mut memory.spoiled);
    let arguments = memory.contents().take(program.arguments.len()).collect();
    Ok(Evaluation { arguments, values: first_values.ok_or(Undefined)?, spoiled })
}

fn grid([xs, ys, zs]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..xs * ys * zs).map(move |place| [place % xs, place / xs % ys, place / xs / ys])
}

fn run_group(body: &Block, threads: &mut [Thread], shared: &mut Shared) -> Result<(), Undefined> {
    let mut has_returned = false;
    for phase in body.statements.split(|statement| matches!(statement, Statement::Barrier)) {
        if has_returned {
            return Err(Undefined);
        }
        for thread in &mut *threads {
            match thread.run(phase, shared) {
                Ok(()) => {}
                Err(Stop::Jump(..)) => has_returned = true,
                Err(Stop::Undefined) => return Err(Undefined),
            }
        }
        shared.memory.pass_barrier();
    }
    Ok(())
}

/// What the threads of a group have in common.
struct Shared<'a> {
    memory: &'a mut Memory,
    /// The address of each block of shared local memory, by the id of the value that names it.
    slm: HashMap<usize, Lane>,
}

struct Thread {
    number: usize,
    /// Indexed by [`Coordinate`](crate::program::Coordinate), then by axis.
    coordinates: [[u32; 3]; 4],
    values: Vec<Vec<Lane>>,
    turns: u32,
}

type Yielded = Vec<Vec<Lane>>;

/// Why a block ends early.
enum Stop {
    Jump(Target, Yielded),
    Undefined,
}

impl From<Undefined> for Stop {
    fn from(_: Undefined) -> Self {
        Self::Undefined
    }
}

impl Thread {
    fn run(&mut self, statements: &[Statement], shared: &mut Shared) -> Result<(), Stop> {
        for statement in statements {
            let results = match statement {
                Statement::Instruction(instruction) => vec![self.execute(instruction, shared)?],
                Statement::If(branch) => caught(self.branch(branch, shared), Target::End(branch.label))?,
                Statement::Loop(repeat) => caught(self.repeat(repeat, shared), Target::End(repeat.label))?,
                Statement::Jump(jump) if self.holds(jump.condition)? => {
                    return Err(Stop::Jump(jump.target, self.get_all(&jump.values)));
                }
                Statement::Jump(_) | Statement::Barrier => Vec::new(),
            };
            self.set_all(statement.results(), results);
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, shared: &mut Shared) -> Result<Yielded, Stop> {
        self.run(&block.statements, shared)?;
        Ok(self.get_all(&block.yields))
    }

    fn branch(&mut self, branch: &If, shared: &mut Shared) -> Result<Yielded, Stop> {
        let arm = usize::from(!self.holds(branch.condition)?);
        self.block(&branch.arms[arm], shared)
    }

    fn repeat(&mut self, repeat: &Loop, shared: &mut Shared) -> Result<Yielded, Stop> {
        let mut carried = self.get_all(&repeat.initial);
        while self.turns < MAX_TURNS {
            self.turns += 1;
            self.set_all(&repeat.carried, carried);
            let results = self.block(&repeat.head, shared)?;
            if !self.holds(repeat.condition)? {
                return Ok(results);
            }
            carried = caught(self.block(&repeat.tail, shared), Target::Repeat(repeat.label))?;
        }
        Err(Stop::Undefined)
    }

    fn holds(&self, condition: Value) -> Result<bool, Undefined> {
        self.is_enabled(Some(condition), 0).ok_or(Undefined)
    }

    fn is_enabled(&self, mask: Option<Value>, lane: u32) -> Option<bool> {
        mask.map_or(Some(true), |mask| self.lane(mask, lane).bits().map(|bit| bit == 1))
    }

    fn lane(&self, value: Value, lane: u32) -> Lane {
        self.values[value.id][lane as usize]
    }

    fn get_all(&self, values: &[Value]) -> Yielded {
        values.iter().map(|value| self.values[value.id].clone()).collect()
    }

    fn set_all(&mut self, values: &[Value], lanes: Yielded) {
        iter::zip(values, lanes).for_each(|(value, lanes)| self.values[value.id] = lanes);
    }
}

/// Turns a jump to `target` into a normal end.
fn caught(ending: Result<Yielded, Stop>, target: Target) -> Result<Yielded, Stop> {
    match ending {
        Err(Stop::Jump(to, values)) if to == target => Ok(values),
        other => other,
    }
}
