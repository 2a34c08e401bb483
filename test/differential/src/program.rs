//! A test program: one kernel, its arguments and its launch.

use crate::meaning::{AtomicUpdate, Cast, FloatOp, IntegerOp, Product, Relation};
use crate::types::{Region, Space, Type};

#[derive(Clone)]
pub struct Program {
    pub arguments: Vec<Argument>,
    pub body: Block,
    pub groups: [u32; 3],
    /// With `work_items`, it counts those.
    pub threads: [u32; 3],
    pub work_items: Option<WorkItems>,
    /// Whether it prints with `scf`, which has no [`Statement::Jump`], or with `cf`.
    pub structured: bool,
    pub language: Language,
    /// One more than the highest id of a value.
    pub values: usize,
}

/// What a kernel for one work-item says of its launch.
#[derive(Clone, Copy)]
pub struct WorkItems {
    /// The size of its subgroups.
    pub lanes: Option<u32>,
    /// Whether it states the size of its groups.
    pub states_size: bool,
}

/// What a program is printed in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Genx,
    /// Upstream's ops where they mean the same as ours, and memrefs.
    Upstream,
    /// Its atomics have no mask, and none compares floats.
    Llvm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub id: usize,
    pub ty: Type,
}

#[derive(Clone)]
pub struct Argument {
    pub value: Value,
    /// Set for a buffer.
    pub space: Option<Space>,
    /// The value, or what the buffer holds at the start.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub yields: Vec<Value>,
}

/// Names an `If` or a `Loop`.
pub type Label = usize;

#[derive(Clone)]
pub enum Statement {
    Instruction(Instruction),
    If(If),
    Loop(Loop),
    Jump(Jump),
    /// A fence and a barrier. Only the kernel's own block holds them.
    Barrier,
}

#[derive(Clone)]
pub struct If {
    pub label: Label,
    pub condition: Value,
    pub arms: [Block; 2],
    pub results: Vec<Value>,
}

/// Runs `head`; then ends with what it yields unless `condition` holds; then runs `tail`, which sees the values of
/// `head` and yields the next `carried`.
#[derive(Clone)]
pub struct Loop {
    pub label: Label,
    pub initial: Vec<Value>,
    pub carried: Vec<Value>,
    pub head: Block,
    pub condition: Value,
    pub tail: Block,
    pub results: Vec<Value>,
}

#[derive(Clone)]
pub struct Jump {
    pub condition: Value,
    pub target: Target,
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// Ends an enclosing statement, with these results.
    End(Label),
    /// Starts an enclosing loop's next turn.
    Repeat(Label),
    Return,
}

#[derive(Clone)]
pub struct Instruction {
    pub op: Op,
    pub inputs: Vec<Value>,
    pub index: Option<Value>,
    pub mask: Option<Value>,
    pub result: Option<Value>,
}

#[derive(Clone)]
pub enum Op {
    Constant(Vec<u64>),
    Undef,
    Integer(&'static IntegerOp),
    Float(&'static FloatOp),
    Cast(Cast),
    Bitcast,
    Compare(&'static Relation),
    Select,
    Any,
    All,
    Read(Region),
    Write(Region),
    Shuffle(Vec<i32>),
    /// Its inputs are `a`, `b` and perhaps an addend.
    Dpas(Product),
    Launch(Coordinate, usize),
    /// A block of private or shared local memory.
    Allocate {
        space: Space,
        bytes: u32,
        align: u32,
    },
    Own {
        kind: &'static str,
        bytes: u32,
        align: u32,
    },
    /// A gather if it has an address for each lane. A second input is the passthru.
    Load(Access),
    /// A scatter if it has an address for each lane.
    Store(Access),
    /// If `contended`, other lanes and threads update the same elements, and the result is unspecified.
    Atomic {
        update: &'static AtomicUpdate,
        space: Space,
        contended: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Access {
    pub space: Space,
    pub align: u32,
    pub volatile: bool,
}

#[derive(Clone, Copy)]
pub enum Coordinate {
    LocalId,
    LocalSize,
    GroupId,
    GroupCount,
}

impl Program {
    pub fn new_value(&mut self, ty: Type) -> Value {
        self.values += 1;
        Value { id: self.values - 1, ty }
    }
}

impl Instruction {
    pub fn new(op: Op, inputs: &[Value], result: Option<Value>) -> Self {
        Self { op, inputs: inputs.to_vec(), index: None, mask: None, result }
    }

    pub fn operands(&self) -> impl Iterator<Item = Value> {
        self.inputs.iter().chain(&self.index).chain(&self.mask).copied()
    }
}

impl Statement {
    pub fn results(&self) -> &[Value] {
        match self {
            Self::Instruction(instruction) => instruction.result.as_slice(),
            Self::If(If { results, .. }) | Self::Loop(Loop { results, .. }) => results,
            Self::Jump(_) | Self::Barrier => &[],
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::If(branch) => branch.arms.iter_mut().collect(),
            Self::Loop(repeat) => vec![&mut repeat.head, &mut repeat.tail],
            _ => Vec::new(),
        }
    }

    /// The operands, without those in nested blocks.
    fn operands_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Self::Instruction(Instruction { inputs, index, mask, .. }) => {
                inputs.iter_mut().chain(index).chain(mask).collect()
            }
            Self::If(branch) => vec![&mut branch.condition],
            Self::Loop(Loop { condition, initial: values, .. }) | Self::Jump(Jump { condition, values, .. }) => {
                values.iter_mut().chain([condition]).collect()
            }
            Self::Barrier => Vec::new(),
        }
    }
}

impl Block {
    /// Visits this block, then the blocks within it.
    pub fn visit(&mut self, visitor: &mut impl FnMut(&mut Block)) {
        visitor(self);
        self.statements.iter_mut().flat_map(Statement::blocks_mut).for_each(|block| block.visit(visitor));
    }

    pub fn visit_uses(&mut self, mut visitor: impl FnMut(&mut Value)) {
        self.visit(&mut |Block { statements, yields }| {
            statements.iter_mut().flat_map(Statement::operands_mut).chain(yields).for_each(&mut visitor);
        });
    }

    /// Whether a jump anywhere within goes to `target`.
    pub fn jumps_to(&self, target: Target) -> bool {
        self.statements.iter().any(|statement| match statement {
            Statement::Jump(jump) => jump.target == target,
            Statement::If(branch) => branch.arms.iter().any(|arm| arm.jumps_to(target)),
            Statement::Loop(repeat) => repeat.head.jumps_to(target) || repeat.tail.jumps_to(target),
            _ => false,
        })
    }
}
