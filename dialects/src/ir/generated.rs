//! What the code that `build/` generates from ODS is made of.

use std::{cell::Cell, panic::resume_unwind};

use super::{Attr, AttrValue, Block, Ir, Op, Value};

/// An op's operands and attributes as a plain struct: [`Op::get`] reads one, and [`super::Builder`] builds from one.
pub trait Spec<'c>: Sized {
    fn of(op: Op<'c>) -> Option<Self>;
    fn state(self, ir: Ir<'c>) -> OpState<'c>;
}

const SEGMENTS: &str = "operandSegmentSizes";

/// An op that is yet to be built, less its result types.
pub struct OpState<'c> {
    ir: Ir<'c>,
    pub(super) name: &'static str,
    pub(super) operands: Vec<Value<'c>>,
    pub(super) attributes: Vec<(&'static str, Attr<'c>)>,
    pub(super) successors: Vec<Block<'c>>,
    pub(super) regions: usize,
    segments: Vec<i32>,
}

impl<'c> OpState<'c> {
    pub fn new(ir: Ir<'c>, name: &'static str) -> Self {
        Self { ir, name, operands: vec![], attributes: vec![], successors: vec![], regions: 0, segments: vec![] }
    }

    pub fn operand(self, value: Value<'c>) -> Self {
        self.operands([value])
    }

    pub fn optional_operand(self, value: Option<Value<'c>>) -> Self {
        self.operands(value)
    }

    pub fn operands(mut self, values: impl IntoIterator<Item = Value<'c>>) -> Self {
        let before = self.operands.len();
        self.operands.extend(values);
        self.segments.push((self.operands.len() - before) as i32);
        self
    }

    /// Records how many operands each of the calls above added.
    pub fn with_segments(mut self) -> Self {
        let segments = std::mem::take(&mut self.segments);
        self.attribute(SEGMENTS, segments)
    }

    pub fn attribute(mut self, name: &'static str, value: impl AttrValue<'c>) -> Self {
        self.attributes.push((name, value.to_attr(self.ir)));
        self
    }

    pub fn optional_attribute(self, name: &'static str, value: Option<impl AttrValue<'c>>) -> Self {
        match value {
            Some(value) => self.attribute(name, value),
            None => self,
        }
    }

    pub fn defaulted_attribute<T: AttrValue<'c> + Default + PartialEq>(self, name: &'static str, value: T) -> Self {
        self.optional_attribute(name, Some(value).filter(|value| *value != T::default()))
    }

    pub fn unit(self, name: &'static str, present: bool) -> Self {
        self.optional_attribute(name, present.then_some(()))
    }

    pub fn successors(mut self, blocks: impl IntoIterator<Item = Block<'c>>) -> Self {
        self.successors.extend(blocks);
        self
    }

    /// Gives the op one more region, with no blocks.
    pub fn with_region(mut self) -> Self {
        self.regions += 1;
        self
    }
}

/// What reading an op is unwound with if this attribute passes ODS but means nothing here, such as the type `i24`. The
/// verifier reads each op first, so only it meets this.
pub(super) struct BadAttribute(pub String);

/// Hands out the arguments of a verified op in the order of its definition.
pub(crate) struct OpReader<'c> {
    op: Op<'c>,
    groups: usize,
    segments: Option<Vec<i32>>,
    /// The next group, and its first operand.
    next: Cell<(usize, usize)>,
}

impl<'c> OpReader<'c> {
    pub fn new(op: Op<'c>, groups: usize, has_segments: bool) -> Self {
        Self { op, groups, segments: has_segments.then(|| op.attribute(SEGMENTS)).flatten(), next: Cell::new((0, 0)) }
    }

    fn take(&self, count: usize) -> impl Iterator<Item = Value<'c>> {
        let (group, first) = self.next.get();
        self.next.set((group + 1, first + count));
        (first..first + count).map(|index| self.op.operand(index))
    }

    fn take_variable(&self) -> impl Iterator<Item = Value<'c>> {
        self.take(match &self.segments {
            Some(sizes) => sizes[self.next.get().0] as usize,
            None => self.op.operand_count() + 1 - self.groups,
        })
    }

    pub fn operand(&self) -> Value<'c> {
        self.take(1).next().expect("one operand")
    }

    pub fn optional_operand(&self) -> Option<Value<'c>> {
        self.take_variable().next()
    }

    pub fn operands(&self) -> Vec<Value<'c>> {
        self.take_variable().collect()
    }

    pub fn attribute<T: AttrValue<'c>>(&self, name: &str) -> T {
        self.op.attribute(name).unwrap_or_else(|| resume_unwind(Box::new(BadAttribute(name.to_owned()))))
    }

    pub fn optional_attribute<T: AttrValue<'c>>(&self, name: &str) -> Option<T> {
        self.op.attribute(name)
    }

    pub fn defaulted_attribute<T: AttrValue<'c> + Default>(&self, name: &str) -> T {
        self.op.attribute(name).unwrap_or_default()
    }

    pub fn unit(&self, name: &str) -> bool {
        self.op.attribute::<()>(name).is_some()
    }
}

/// A field of a record attribute, which crosses to C++ as an integer.
pub(crate) trait Field: Sized {
    fn from_bits(bits: u64) -> Option<Self>;
    fn to_bits(self) -> u64;
}

macro_rules! integer_fields {
    ($($ty:ty),*) => {$(
        impl Field for $ty {
            fn from_bits(bits: u64) -> Option<Self> {
                Some(bits as Self)
            }

            fn to_bits(self) -> u64 {
                self as u64
            }
        }
    )*};
}
integer_fields!(u32, i32, u64);

impl Field for bool {
    fn from_bits(bits: u64) -> Option<Self> {
        Some(bits != 0)
    }

    fn to_bits(self) -> u64 {
        self.into()
    }
}

/// The IR holds a value of such an enum by its position.
macro_rules! numbered {
    ($name:ident) => {
        impl Field for $name {
            fn from_bits(bits: u64) -> Option<Self> {
                Self::ALL.get(bits as usize).copied()
            }

            fn to_bits(self) -> u64 {
                self as u64
            }
        }

        impl<'c> AttrValue<'c> for $name {
            fn from_attr(attr: Attr<'c>) -> Option<Self> {
                Self::from_bits(attr.get::<u32>()?.into())
            }

            fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
                (*self as u32).to_attr(ir)
            }
        }
    };
}

macro_rules! record {
    ($(#[$doc:meta])* $name:ident = $number:literal { $($field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $(pub $field: $ty,)*
        }

        impl<'c> AttrValue<'c> for $name {
            fn from_attr(attr: Attr<'c>) -> Option<Self> {
                let [$($field),*] = attr.record_fields($number)?;
                Some(Self { $($field: Field::from_bits($field)?,)* })
            }

            fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
                ir.record($number, &[$(self.$field.to_bits()),*])
            }
        }
    };
}

macro_rules! family {
    ($name:ident in $dialect:literal { $($(#[$doc:meta])* $case:ident = $keyword:literal, $arity:literal;)* }) => {
        genx_device::keywords! {
            /// Which op of its family.
            pub enum $name { $($(#[$doc])* $case = $keyword,)* }
        }

        impl $name {
            pub const fn op_name(self) -> &'static str {
                match self {
                    $(Self::$case => concat!($dialect, ".", $keyword),)*
                }
            }

            /// The number of inputs.
            pub const fn arity(self) -> usize {
                match self {
                    $(Self::$case => $arity,)*
                }
            }
        }
    };
}

macro_rules! views {
    ($($variant:ident($view:ty) = $($name:literal)|+,)*) => {
        /// Any op of our dialects.
        #[derive(Clone, Debug)]
        pub enum View<'c> {
            $($variant($view),)*
            /// An op of another dialect.
            Other,
        }

        impl View<'_> {
            pub(crate) fn has_op(name: &str) -> bool {
                matches!(name, $($($name)|+)|*)
            }
        }

        impl<'c> Spec<'c> for View<'c> {
            fn of(op: Op<'c>) -> Option<Self> {
                match op.name() {
                    $($($name)|+ => op.get().map(Self::$variant),)*
                    _ => None,
                }
            }

            fn state(self, ir: Ir<'c>) -> OpState<'c> {
                match self {
                    $(Self::$variant(view) => view.state(ir),)*
                    Self::Other => panic!("`View::Other` does not say which op to build"),
                }
            }
        }

        $(impl<'c> ir::Root<'c> for $view {
            const OPS: &'static [&'static str] = &[$($name),+];

            fn read(op: Op<'c>) -> Option<Self> {
                op.get()
            }
        })*

        $(impl<'c> From<$view> for View<'c> {
            fn from(view: $view) -> Self {
                Self::$variant(view)
            }
        })*
    };
}
