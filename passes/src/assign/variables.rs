//! The variables of the kernel that is being written. Each grows to hold the padding that instructions touch.

use genx_dialects::{ElementType, Input, Operand, StateKind, VariableClass, ir::Spec};

use super::{
    calls::Links,
    coalesce::{Class, Classes},
};
use crate::{planning::pieces::PREDICATE_PART, prelude::*};

/// No operand can name a later register of a variable.
const MAX_REGISTERS: u32 = 256;

/// Where a value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home<'c> {
    Class(Class),
    /// Where a block argument waits while a cycle of copies goes around.
    Spare(Class),
    /// A general variable that exists already.
    Variable(Value<'c>),
}

/// How much of a variable is used: bytes, or lanes of a predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u32,
    pub register_aligned: bool,
}

impl Extent {
    /// So much, wherever the variable starts.
    pub const fn of(size: u32) -> Self {
        Self { size, register_aligned: false }
    }
}

pub struct Writer<'a, 'c> {
    pub b: &'a Builder<'c>,
    pub target: &'a Target,
    pub classes: &'a Classes<'c>,
    pub function: Function<'c>,
    /// The kernel, stack function or subroutine that is being written.
    pub kernel: Op<'c>,
    pub links: &'a Links<'a, 'c>,
    /// Holds the declarations and the set-up, and gets its terminator last.
    pub entry: Block<'c>,
    pub block: Block<'c>,
    pub implicit_inputs: FxHashMap<Option<Input>, Value<'c>>,
    /// The input variable of each argument that is a surface or a sampler.
    pub state_inputs: FxHashMap<(Value<'c>, StateKind), Value<'c>>,
    /// The latest address variables of this block, by what they point to.
    pub addresses: Vec<([Operand<'c>; 2], Value<'c>)>,
    pub indexed: FxHashSet<Home<'c>>,
    /// The branches on `any` or `all`, and how many lanes each is meant to count.
    pub votes: Vec<(Op<'c>, u32)>,
    pub uses_floats: bool,
    /// Each argument of the kernel with its input variable.
    pub arguments: Vec<(Value<'c>, Value<'c>)>,
    /// The arguments whose input variable a `genx.output` changes.
    pub overwritten: Vec<Value<'c>>,
    /// The variables that keep the caller's `%sp` and `%cr0`.
    pub saved_stack: Option<Value<'c>>,
    pub saved_mode: Option<Value<'c>>,
    variable_type: Type<'c>,
    /// By home and predicate part.
    variables: FxHashMap<(Home<'c>, u32), Value<'c>>,
    extents: FxHashMap<Value<'c>, Extent>,
}

impl<'a, 'c> Writer<'a, 'c> {
    pub fn new(
        function: Function<'c>,
        kernel: Op<'c>,
        links: &'a Links<'a, 'c>,
        classes: &'a Classes<'c>,
        target: &'a Target,
        b: &'a Builder<'c>,
    ) -> Self {
        let entry = kernel.blocks()[0];
        let (implicit_inputs, variables, extents) = Default::default();
        Self {
            b,
            target,
            classes,
            function,
            kernel,
            links,
            entry,
            block: entry,
            implicit_inputs,
            state_inputs: FxHashMap::default(),
            addresses: vec![],
            indexed: FxHashSet::default(),
            votes: vec![],
            uses_floats: false,
            arguments: vec![],
            overwritten: vec![],
            saved_stack: None,
            saved_mode: None,
            variable_type: b.ir().variable_type(),
            variables,
            extents,
        }
    }

    /// Writes to the end of `block` from now on.
    pub fn enter(&mut self, block: Block<'c>) {
        self.block = block;
        self.addresses.clear();
        self.b.at_end(block);
    }

    pub fn declare(&self, file: VariableClass, ty: ElementType, elements: u32, input: Option<Input>) -> Value<'c> {
        self.in_entry(visa::Variable { file, ty, elements, register_aligned: false, input })
    }

    pub fn in_entry(&self, variable: impl Spec<'c>) -> Value<'c> {
        let declared = self.b.at_end(self.entry).create(variable.state(self.b.ir()), &[self.variable_type]).result();
        self.b.at_end(self.block);
        declared
    }

    /// The home of a value that is not undefined.
    pub fn home(&self, value: Value<'c>) -> Result<'c, Home<'c>> {
        self.classes
            .class(value)
            .map(Home::Class)
            .ok_or_else(|| self.b.location().error("an instruction reads an undefined value"))
    }

    /// The variable for values of `shape` in `home`, with room for `extent`.
    pub fn general(&mut self, home: Home<'c>, shape: Shape, extent: Extent) -> Value<'c> {
        if let Home::Variable(variable) = home {
            return variable;
        }
        let ty = storage_type(shape.element);
        self.variable((home, 0), VariableClass::General, ty, Extent { size: extent.size.max(shape.bytes()), ..extent })
    }

    /// The variable with `lane` of a predicate and the `count` lanes from there, and the place of that lane in it.
    pub fn predicate(&mut self, home: Home<'c>, lane: u32, count: u32) -> (Value<'c>, u32) {
        let extent = Extent::of((lane % PREDICATE_PART + count).min(PREDICATE_PART));
        (
            self.variable((home, lane / PREDICATE_PART), VariableClass::Predicate, ElementType::Bool, extent),
            lane % PREDICATE_PART,
        )
    }

    fn variable(&mut self, key: (Home<'c>, u32), file: VariableClass, ty: ElementType, needed: Extent) -> Value<'c> {
        let variable = self.variables.get(&key).copied().unwrap_or_else(|| self.declare(file, ty, 1, None));
        self.variables.insert(key, variable);
        let extent = self.extents.entry(variable).or_insert(needed);
        extent.size = extent.size.max(needed.size);
        extent.register_aligned |= needed.register_aligned;
        variable
    }

    /// The general variable of `home` and how much of it is used, if any instruction touches it.
    pub fn used(&self, home: Home<'c>) -> Option<(Value<'c>, Extent)> {
        self.variables.get(&(home, 0)).map(|variable| (*variable, self.extents[variable]))
    }

    pub fn extent(&self, variable: Value<'c>) -> Extent {
        self.extents[&variable]
    }

    /// Gives each declaration its final size.
    pub fn settle_sizes(&self) -> Result<'c> {
        let grf = self.target.device.grf_bytes;
        for op in self.entry.ops() {
            let Some((variable, extent)) =
                op.get::<visa::Variable>().zip(op.optional_result().and_then(|result| self.extents.get(&result)))
            else {
                continue;
            };
            if extent.size > MAX_REGISTERS * grf {
                return Err(op.error(Refusal::limit(format_args!(
                    "a value of {} bytes is larger than the {MAX_REGISTERS} registers that a variable may span",
                    extent.size
                ))));
            }
            let elements = match variable.file {
                VariableClass::Predicate => extent.size.next_power_of_two(),
                _ if extent.register_aligned => extent.size.next_multiple_of(grf) / variable.ty.bytes(),
                _ => extent.size.div_ceil(variable.ty.bytes()),
            };
            self.b.set_attribute(op, "elements", elements);
            if extent.register_aligned {
                self.b.set_attribute(op, "register_aligned", ());
            }
        }
        Ok(())
    }
}

/// A type of that size that every device can declare.
pub fn storage_type(element: Element) -> ElementType {
    let stored = match element {
        Element::I1 => Element::I8,
        Element::BF16 | Element::F64 => element.as_integer(),
        _ => element,
    };
    stored.visa_type(false)
}
