//! What a function starts with: its arguments and its place in the launch.

use genx_dialects::{Axis, Coordinate, ElementType, Input, Instruction, Operand, Parameter, VariableClass, ir::Spec};
use genx_visa::{Opcode, Predefined, Relation};

use super::{
    instructions::{alu, destination, flags_of, source},
    state,
    variables::{Extent, Home, Writer, storage_type},
};
use crate::prelude::*;

/// The dwords of `%r0` that hold the group's id.
const GROUP_ID_DWORDS: [u32; 3] = [1, 6, 7];

impl<'c> Writer<'_, 'c> {
    /// Each argument with its input variable.
    pub fn declare_arguments(&mut self) -> Vec<(Value<'c>, Value<'c>)> {
        let function = self.function;
        if !function.is_kernel() {
            return function.entry().arguments().into_iter().zip(self.mailbox(Some(function))[0]).collect();
        }
        let declare = |(argument, parameter): (Value<'c>, Parameter)| {
            let (shape, state) = (argument.shape(), parameter.role.state());
            let file = state.map_or(VariableClass::General, state::class);
            let input = self.declare(file, storage_type(shape.element), shape.lanes, Some(Input::Argument));
            self.state_inputs.extend(state.map(|kind| ((argument, kind), input)));
            (argument, input)
        };
        function.entry().arguments().into_iter().zip(function.parameters()).map(declare).collect()
    }

    pub fn launch(&mut self, result: Value<'c>, genx::Launch { coordinate, axis }: genx::Launch) -> Result<'c> {
        let (input, ty, element) = match coordinate {
            Coordinate::LocalId => (Some(Input::LocalId), ElementType::UW, axis as u32 * self.id_pitch()),
            Coordinate::LocalSize => (Some(Input::LocalSize), ElementType::UD, axis as u32),
            Coordinate::GroupCount => (Some(Input::GroupCount), ElementType::UD, axis as u32),
            Coordinate::GroupId => (None, ElementType::UD, GROUP_ID_DWORDS[axis as usize]),
        };
        let from = if coordinate == Coordinate::LocalId { self.ids() } else { self.implicit(input, ty, 3) };
        let to = self.general(self.home(result)?, result.shape(), Extent::of(0));
        self.alu(Opcode::Mov, 1, vec![destination(to, ElementType::UD, 0), source(from, ty, element, 0)]);
        Ok(())
    }

    pub fn local_ids(&mut self, op: Op<'c>, axis: Axis) -> Result<'c> {
        let (shape, ty) = (op.result().shape(), ElementType::UW);
        if self.function.lanes() != Some(shape.lanes) {
            return Err(op.error(format_args!("this needs a kernel with `genx.lanes = {}`", shape.lanes)));
        }
        let (from, to) = (self.ids(), self.general(self.home(op.result())?, shape, Extent::of(0)));
        let size = shape.lanes.min(self.target.max_lanes);
        for lane in (0..shape.lanes).step_by(size as usize) {
            let operands = vec![destination(to, ty, lane), source(from, ty, axis as u32 * self.id_pitch() + lane, 1)];
            self.alu(Opcode::Mov, size, operands);
        }
        Ok(())
    }

    fn id_pitch(&self) -> u32 {
        self.target.device.id_pitch(self.function.lanes().unwrap_or(1))
    }

    /// The variable of the local ids. Those of work-items are loaded along y and z only if one of these is used.
    fn ids(&mut self) -> Value<'c> {
        let is_past_x = |op: Op| match op.view() {
            View::Launch(genx::Launch { coordinate: Coordinate::LocalId, axis })
            | View::LocalIds(genx::LocalIds { axis }) => axis != Axis::X,
            _ => false,
        };
        let known = self.implicit_inputs.get(&Some(Input::LocalId)).copied();
        known.unwrap_or_else(|| {
            let has_all = self.function.lanes().is_none() || self.function.ops().into_iter().any(is_past_x);
            self.implicit(Some(Input::LocalId), ElementType::UW, self.id_pitch() * if has_all { 3 } else { 1 })
        })
    }

    pub fn implicit_address(&mut self, result: Value<'c>, input: Input) -> Result<'c> {
        let from = self.implicit(Some(input), ElementType::UQ, 1);
        self.copy(self.home(result)?, Home::Variable(from), result.shape());
        Ok(())
    }

    /// The variable of an implicit input, or with `None` the thread's header.
    fn implicit(&mut self, input: Option<Input>, ty: ElementType, elements: u32) -> Value<'c> {
        let variable = self.implicit_inputs.get(&input).copied().unwrap_or_else(|| match input {
            Some(_) => self.declare(VariableClass::General, ty, elements, input),
            None => self.predefined(Predefined::R0),
        });
        *self.implicit_inputs.entry(input).or_insert(variable)
    }

    pub fn predefined(&self, variable: Predefined) -> Value<'c> {
        self.in_entry(visa::Predefined { name: variable })
    }

    /// Sets a predicate from an input that has a byte per lane.
    fn unpack(&mut self, home: Home<'c>, input: Value<'c>, lanes: u32) {
        let size = lanes.next_power_of_two().min(self.target.max_lanes);
        let padded = self.declare(VariableClass::General, ElementType::UB, lanes.next_multiple_of(size), None);
        self.copy(Home::Variable(padded), Home::Variable(input), Element::I8.vector(lanes));
        for lane in (0..lanes).step_by(size as usize) {
            let (variable, mask_offset) = self.predicate(home, lane, size);
            let operands = vec![
                flags_of(variable),
                source(padded, ElementType::UB, lane, 1),
                Operand::immediate(ElementType::UW, 0),
            ];
            self.b.op(Instruction { mask_offset, ..alu(Opcode::Cmp(Relation::Ne), size, operands) });
        }
    }

    /// Completes the entry block, now that all uses of the variables are known.
    pub fn finish_entry(&mut self, arguments: &[(Value<'c>, Value<'c>)]) -> Result<'c> {
        self.enter(self.entry);
        self.b.locate(self.kernel.location());
        for &(argument, input) in arguments {
            let (home, shape) = (self.home(argument)?, argument.shape());
            if self.read_state(argument, home) {
                continue;
            }
            match self.used(home) {
                _ if shape.is_mask() => self.unpack(home, input, shape.lanes),
                Some(_) if !self.function.is_kernel() || self.overwritten.contains(&argument) => {
                    self.copy(home, Home::Variable(input), shape)
                }
                Some((variable, extent)) if extent == Extent::of(shape.bytes()) => {
                    self.b.replace(variable.definition().expect("a declaration"), input);
                }
                Some(_) => self.copy(home, Home::Variable(input), shape),
                None => {}
            }
        }
        self.save_stack();
        self.set_float_mode();
        self.trim_votes();
        self.settle_sizes()?;
        self.b.at_end(self.entry).create(visa::Jump {}.state(self.b.ir()).successors([self.kernel.blocks()[1]]), &[]);
        Ok(())
    }
}
