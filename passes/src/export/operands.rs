//! Variables and operands. In vISA a variable has one type, so each other view of it is declared as an alias.

use genx_dialects::{Direct, Form, Guard, Immediate, Operand, VariableClass};
use genx_visa::{
    Align, Destination, Element, InputKind, Kernel, Origin, Predefined, Predicate, Raw, Region, Scalar, Source, Space,
    Type, VarId, VariableKind,
};

use super::Outcome;
use crate::prelude::*;

const MISPLACED: &str = "has an operand of a form that it cannot take";

pub struct Variables<'c, 'd> {
    pub kernel: Kernel,
    pub device: &'d Device,
    ids: FxHashMap<Value<'c>, VarId>,
    aliases: FxHashMap<(VarId, Type), VarId>,
    inputs: Vec<(InputKind, VarId)>,
}

impl<'c, 'd> Variables<'c, 'd> {
    pub fn new(kernel: Kernel, device: &'d Device) -> Self {
        Self { kernel, device, ids: FxHashMap::default(), aliases: FxHashMap::default(), inputs: vec![] }
    }

    /// Inputs are laid out last, when aliases have raised their alignment.
    pub fn finish(mut self) -> Kernel {
        for (kind, variable) in self.inputs {
            self.kernel.add_input(kind, variable, self.device);
        }
        self.kernel
    }

    pub fn declare(&mut self, value: Value<'c>, variable: visa::Variable) {
        let (ty, elements) = (held(variable.ty), variable.elements);
        let align = if variable.register_aligned { Align::Grf } else { Align::natural(ty) };
        let id = self.kernel.declare(match variable.file {
            VariableClass::General => VariableKind::General { ty, elements, align },
            VariableClass::Predicate => VariableKind::Predicate { lanes: elements },
            VariableClass::Address => VariableKind::Address { elements },
            VariableClass::Surface => VariableKind::Surface { elements },
            VariableClass::Sampler => VariableKind::Sampler { elements },
        });
        self.ids.insert(value, id);
        self.inputs.extend(variable.input.zip(Some(id)));
    }

    pub fn predefine(&mut self, value: Value<'c>, variable: Predefined) {
        self.ids.insert(value, VarId::Predefined(variable));
    }

    pub fn id(&self, value: Option<Value<'c>>) -> Outcome<VarId> {
        value.and_then(|value| self.ids.get(&value).copied()).ok_or("has an operand that is not a variable")
    }

    /// The variable as elements of `ty`.
    pub fn typed(&mut self, value: Option<Value<'c>>, ty: Type) -> Outcome<VarId> {
        let (base, ty) = (self.id(value)?, held(ty));
        let (declared, elements) = self.kernel.shape(base).ok_or(MISPLACED)?;
        if declared == ty {
            return Ok(base);
        }
        if let VarId::Declared(index) = base
            && let VariableKind::General { align, .. } = &mut self.kernel.variables[index as usize].kind
            && align.bytes(self.device) < ty.bytes()
        {
            *align = Align::natural(ty);
        }
        let alias = VariableKind::Alias { ty, elements: elements * declared.bytes() / ty.bytes(), base, offset: 0 };
        Ok(*self.aliases.entry((base, ty)).or_insert_with(|| self.kernel.declare(alias)))
    }

    pub fn element(&mut self, operand: Operand<'c>) -> Outcome<Element> {
        let Form::Direct(direct) = operand.form else { return Err(MISPLACED) };
        Ok(Element::at(self.typed(operand.value, direct.ty)?, direct.offset, direct.ty, self.device))
    }

    fn origin(&mut self, operand: Operand<'c>) -> Outcome<(Origin, Direct)> {
        match operand.form {
            Form::Direct(direct) => Ok((Origin::Direct(self.element(operand)?), direct)),
            Form::Indirect(indirect) => {
                let (ty, address) = (held(indirect.ty), self.id(operand.index)?);
                let offset = (indirect.offset * ty.bytes()) as i32;
                Ok((Origin::Indirect { address, element: 0, offset, ty }, indirect.direct()))
            }
            _ => Err(MISPLACED),
        }
    }

    pub fn source(&mut self, operand: Operand<'c>) -> Outcome<Source> {
        Ok(match operand.form {
            Form::Immediate(Immediate { ty, bits }) => Source::immediate(held(ty), bits),
            Form::State(_) => Source::direct(Element::first(self.state(operand)?), Region::CONTIGUOUS),
            Form::Flags(_) => Source::Predicate(self.id(operand.value)?),
            Form::Address(address) => {
                Source::AddressOf { variable: self.id(operand.value)?, offset: address.offset as i32 }
            }
            form => {
                let (origin, Direct { vstride, width, stride, modifier, .. }) = self.origin(operand)?;
                let per_row = matches!(form, Form::Indirect(indirect) if indirect.per_row);
                let region =
                    if per_row { Region::multi_address(width, stride) } else { Region::new(vstride, width, stride) };
                Source::Region { origin, region, modifier }
            }
        })
    }

    pub fn destination(&mut self, operand: Operand<'c>) -> Outcome<Destination> {
        Ok(match operand.form {
            Form::State(_) => Destination::direct(Element::first(self.state(operand)?), 1),
            Form::Flags(_) => Destination::Predicate(self.id(operand.value)?),
            Form::Address(address) => {
                Destination::Address { variable: self.id(operand.value)?, element: address.offset }
            }
            _ => {
                let (origin, direct) = self.origin(operand)?;
                Destination::Region { origin, stride: direct.stride }
            }
        })
    }

    /// A payload, with the type that the message insists on, if any.
    pub fn raw(&mut self, operand: Operand<'c>, ty: Option<Type>) -> Outcome<Raw> {
        match operand.form {
            Form::Null(_) => Ok(Raw::NULL),
            Form::Direct(direct) => {
                let variable = self.typed(operand.value, ty.unwrap_or(direct.ty))?;
                Ok(Raw { variable, offset: direct.offset * direct.ty.bytes() })
            }
            _ => Err(MISPLACED),
        }
    }

    pub fn scalar(&mut self, operand: Operand<'c>) -> Outcome<Scalar> {
        match self.source(operand)? {
            Source::Immediate(immediate) => Ok(Scalar::Immediate(immediate)),
            _ => self.element(operand).map(Scalar::Element),
        }
    }

    /// A surface or sampler variable.
    pub fn state(&self, operand: Operand<'c>) -> Outcome<VarId> {
        match operand.form {
            Form::State(_) => self.id(operand.value),
            Form::FixedState(_) => Err("cannot take a reserved surface"),
            _ => Err(MISPLACED),
        }
    }

    /// The surface of a legacy message.
    pub fn surface(&self, operand: Operand<'c>) -> Outcome<Space> {
        match operand.form {
            Form::FixedState(fixed) => Space::reserved(fixed.index).ok_or(MISPLACED),
            _ => self.state(operand).map(Space::Surface),
        }
    }

    pub fn predicate(&self, value: Value<'c>, guard: Guard) -> Outcome<Predicate> {
        Ok(Predicate { variable: self.id(Some(value))?, invert: guard.invert, reduction: guard.reduction })
    }
}

/// In a general register, a predicate has a byte for each lane.
fn held(ty: Type) -> Type {
    if ty == Type::Bool { Type::UB } else { ty }
}
