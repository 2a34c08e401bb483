//! What all instructions of the `visa` dialect share: an execution size, and operands that each have a form.

use crate::{
    Address, Direct, Element, ElementType, FixedState, Flags, Guard, Immediate, Indirect, Null, Region, State, View,
    Whole,
    ir::{Attr, AttrValue, Ir, Op, OpState, Spec, Value},
};

macro_rules! forms {
    ($($name:ident takes $count:literal,)*) => {
        /// How an instruction uses the values of one operand.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Form {
            $($name($name),)*
        }

        impl Form {
            pub const fn value_count(self) -> usize {
                match self {
                    $(Self::$name(_) => $count,)*
                }
            }
        }

        impl<'c> AttrValue<'c> for Form {
            fn from_attr(attr: Attr<'c>) -> Option<Self> {
                None$(.or_else(|| attr.get().map(Self::$name)))*
            }

            fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
                match self {
                    $(Self::$name(form) => form.to_attr(ir),)*
                }
            }
        }
    };
}

forms! {
    Direct takes 1,
    Immediate takes 0,
    Whole takes 0,
    Flags takes 1,
    Guard takes 1,
    Null takes 0,
    Indirect takes 2,
    Address takes 1,
    State takes 1,
    FixedState takes 0,
}

/// A form, and the values that it applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'c> {
    pub form: Form,
    /// What is read, or the old value of what is written.
    pub value: Option<Value<'c>>,
    /// Of an indirect operand: the byte index in a bale, later the address variable.
    pub index: Option<Value<'c>>,
}

impl<'c> Operand<'c> {
    pub const NULL: Self = Self::bare(Form::Null(Null {}));

    pub const fn bare(form: Form) -> Self {
        Self { form, value: None, index: None }
    }

    pub const fn new(form: Form, value: Value<'c>) -> Self {
        Self { form, value: Some(value), index: None }
    }

    pub const fn direct(value: Value<'c>, ty: ElementType, region: Region) -> Self {
        Self::new(Form::Direct(Direct::new(ty, region)), value)
    }

    pub const fn immediate(ty: ElementType, bits: u64) -> Self {
        Self::bare(Form::Immediate(Immediate { ty, bits }))
    }

    pub fn values(self) -> impl Iterator<Item = Value<'c>> {
        self.value.into_iter().chain(self.index)
    }
}

/// Any instruction op, as a bale or in its final form.
#[derive(Clone, Debug)]
pub struct Instruction<'c> {
    /// Which op it is, with that op's own attributes.
    pub operation: View<'c>,
    pub lanes: u32,
    /// The predicate bit that lane 0 uses; 0 in a bale.
    pub mask_offset: u32,
    /// The execution sizes that cover a bale's lanes in order. The last may run past them, into padding.
    pub pieces: Vec<u32>,
    /// The destination, then the sources, then the guard if there is one.
    pub operands: Vec<Operand<'c>>,
}

impl<'c> Instruction<'c> {
    pub fn new(operation: impl Into<View<'c>>, lanes: u32, operands: Vec<Operand<'c>>) -> Self {
        Self { operation: operation.into(), lanes, mask_offset: 0, pieces: vec![], operands }
    }

    /// Removes the guard from the operands, and returns it with its predicate.
    pub fn take_guard(&mut self) -> Option<(Value<'c>, Guard)> {
        let Operand { form: Form::Guard(guard), value, .. } = *self.operands.last()? else { return None };
        self.operands.pop();
        Some((value?, guard))
    }
}

impl<'c> Spec<'c> for Instruction<'c> {
    fn of(op: Op<'c>) -> Option<Self> {
        let forms: Vec<Form> = op.name().starts_with("visa.").then(|| op.attribute("forms"))??;
        let mut values = op.operands().into_iter();
        let mut operand = |form: Form| {
            let mut take = |position| if form.value_count() > position { values.next().map(Some) } else { Some(None) };
            Some(Operand { form, value: take(0)?, index: take(1)? })
        };
        let operands = forms.into_iter().map(&mut operand).collect::<Option<_>>()?;
        let pieces = op.attribute::<Vec<i32>>("pieces").unwrap_or_default();
        values.next().is_none().then_some(Self {
            operation: op.view(),
            lanes: op.attribute("lanes")?,
            mask_offset: op.attribute("mask_offset").unwrap_or(0),
            pieces: pieces.into_iter().map(|size| size as u32).collect(),
            operands,
        })
    }

    fn state(self, ir: Ir<'c>) -> OpState<'c> {
        (self.operation.state(ir))
            .attribute("lanes", self.lanes)
            .defaulted_attribute("mask_offset", self.mask_offset)
            .defaulted_attribute("pieces", self.pieces.iter().map(|&size| size as i32).collect::<Vec<_>>())
            .attribute("forms", self.operands.iter().map(|operand| operand.form).collect::<Vec<_>>())
            .operands(self.operands.into_iter().flat_map(Operand::values))
    }
}

impl Direct {
    pub const fn new(ty: ElementType, Region { offset, vstride, width, stride }: Region) -> Self {
        Self { ty, offset, vstride, width, stride, modifier: None }
    }

    pub const fn region(self) -> Region {
        Region { offset: self.offset, vstride: self.vstride, width: self.width, stride: self.stride }
    }

    pub const fn indirect(self, per_row: bool) -> Indirect {
        let Self { ty, offset, vstride, width, stride, modifier } = self;
        Indirect { ty, offset, vstride, width, stride, modifier, per_row }
    }
}

impl Indirect {
    /// The same operand with an index of zero.
    pub const fn direct(self) -> Direct {
        let Self { ty, offset, vstride, width, stride, modifier, .. } = self;
        Direct { ty, offset, vstride, width, stride, modifier }
    }
}

impl Element {
    /// The type that vISA has for it; `signed` matters only for integers.
    pub fn visa_type(self, signed: bool) -> ElementType {
        match self {
            Self::I1 => ElementType::Bool,
            Self::F16 => ElementType::HF,
            Self::BF16 => ElementType::BF,
            Self::F32 => ElementType::F,
            Self::F64 => ElementType::DF,
            _ => ElementType::integer(self.bytes(), signed).expect("vISA has each size of integer"),
        }
    }

    /// The type of one lane of `ty`.
    pub fn of(ty: ElementType) -> Self {
        match ty.unpacked() {
            ElementType::Bool => Self::I1,
            ElementType::HF => Self::F16,
            ElementType::BF => Self::BF16,
            ElementType::F => Self::F32,
            ElementType::DF => Self::F64,
            integer => Self::integer(8 * integer.bytes()).expect("the IR has each size of integer"),
        }
    }
}
