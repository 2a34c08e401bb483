//! Puts surfaces and samplers in the state variables that instructions name.

use genx_dialects::{
    ElementType, FixedState, Form, Operand, State, StateKind, VariableClass,
    ir::{Result, Value},
};
use genx_visa::{Opcode, Predefined, Space};

use super::{
    instructions::{destination, source},
    variables::{Extent, Home, Writer},
};
use crate::idioms::without_bitcasts;

const INDEX: ElementType = ElementType::UD;

impl<'c> Writer<'_, 'c> {
    /// What a [`Operand::state`] becomes, after any `movs` that it needs.
    pub fn state(&mut self, kind: StateKind, operand: Operand<'c>) -> Result<'c, Operand<'c>> {
        let index = match (operand.form, operand.value.map(without_bitcasts)) {
            (Form::FixedState(FixedState { index, .. }), _) => {
                if kind == StateKind::Surface && Space::reserved(index).is_some() {
                    return Ok(operand);
                }
                Operand::immediate(INDEX, index.into())
            }
            (_, value) => {
                let value = value.expect("the form has a value");
                if let Some(&input) = self.state_inputs.get(&(value, kind)) {
                    return Ok(state(kind, input));
                }
                source(self.general(self.home(value)?, value.shape(), Extent::of(0)), INDEX, 0, 0)
            }
        };
        let variable = match kind {
            StateKind::BindlessSurface => self.predefined(Predefined::BindlessSurface),
            StateKind::BindlessSampler => self.predefined(Predefined::BindlessSampler),
            StateKind::Surface | StateKind::Sampler => self.declare(class(kind), INDEX, 1, None),
        };
        self.alu(Opcode::Movs, 1, vec![state(kind, variable), index]);
        Ok(state(kind, variable))
    }

    /// Gives `argument` the index that its input holds, if an instruction reads it as a number.
    pub fn read_state(&mut self, argument: Value<'c>, home: Home<'c>) -> bool {
        let mut inputs = [StateKind::Surface, StateKind::Sampler].into_iter();
        let found = inputs.find_map(|kind| Some(state(kind, *self.state_inputs.get(&(argument, kind))?)));
        if let Some((input, (variable, _))) = found.zip(self.used(home)) {
            self.alu(Opcode::Movs, 1, vec![destination(variable, INDEX, 0), input]);
        }
        found.is_some()
    }
}

pub fn class(kind: StateKind) -> VariableClass {
    match kind {
        StateKind::Surface | StateKind::BindlessSurface => VariableClass::Surface,
        StateKind::Sampler | StateKind::BindlessSampler => VariableClass::Sampler,
    }
}

fn state(kind: StateKind, variable: Value<'_>) -> Operand<'_> {
    Operand::new(Form::State(State { kind }), variable)
}
