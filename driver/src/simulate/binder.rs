//! Turns source-level arguments into a kernel's inputs.

use genx_diagnostics::{Checked, Refusal};
use genx_dialects::{Element, ParameterRole};
use genx_simulator::{self as simulator, Buffer, Memory};

use super::Argument;
use crate::{
    Array,
    arrays::{MemrefType, Placement, StridedLayout},
    signature::{self, Field, Signature},
};

pub(super) struct Binder<'a> {
    pub kernel: &'a str,
    pub memory: Memory,
    pub inputs: Vec<simulator::Argument>,
    pub buffers: Vec<Option<Bound>>,
}

/// An array in the simulator's memory.
pub(super) struct Bound {
    buffer: Buffer,
    /// As in [`Placement`].
    scattered: Option<(StridedLayout, usize)>,
}

impl Bound {
    pub fn read(self, memory: &Memory) -> Vec<u8> {
        let bytes = memory.read(self.buffer);
        if let Some((layout, width)) = self.scattered { layout.gather(&bytes, width) } else { bytes }
    }
}

impl<'a> Binder<'a> {
    pub fn new(kernel: &'a str) -> Self {
        Self { kernel, memory: Memory::new(), inputs: vec![], buffers: vec![] }
    }

    pub fn bind_all(&mut self, arguments: &[Argument], signature: &Signature) -> Checked {
        let name = self.kernel;
        let declared: Vec<_> = signature.arguments().collect();
        if declared.len() != arguments.len() {
            let list: String = declared.iter().map(|fields| format!("\n  {}", signature::describe(fields))).collect();
            return Err(
                format!("kernel '{name}' takes {} arguments, not {}{list}", declared.len(), arguments.len()).into()
            );
        }
        let owners = (0..arguments.len()).map(|index| owner(arguments, index)).collect::<Checked<Vec<_>>>()?;
        let placed = |index: usize| {
            place(&arguments[owners[index]], declared[index], signature.memref(index)).map_err(|wanted| Refusal {
                message: format!("argument {index} of kernel '{name}' must be {wanted}"),
                ..wanted
            })
        };
        for (index, (&owner, fields)) in owners.iter().zip(&declared).enumerate() {
            let placement = placed(index)?;
            if owner != index && placement.scattered != placed(owner)?.scattered {
                return Err(format!(
                    "arguments {owner} and {index} of kernel '{name}' are one array, but lay it out in different ways"
                )
                .into());
            }
            let sharers = declared.iter().zip(&owners).filter(|&(_, &other)| other == owner);
            let align = sharers.flat_map(|(fields, _)| *fields).map(|field| field.1.align).fold(1, u32::max);
            let descriptor = placement.descriptor.clone();
            let first = self.allocate(arguments, owner, placement, align, Some(fields[0].1.role))?;
            self.bind(&first, descriptor, fields);
        }
        Ok(())
    }

    fn bind(&mut self, first: &simulator::Argument, StridedLayout { offset, axes }: StridedLayout, fields: &[Field]) {
        let (mut sizes, mut strides) = (axes.iter().map(|axis| axis.size), axes.iter().map(|axis| axis.stride));
        for &(shape, parameter) in fields {
            let number = match parameter.role {
                ParameterRole::MemrefOffset => Some(offset),
                ParameterRole::MemrefSize => sizes.next(),
                ParameterRole::MemrefStride => strides.next(),
                _ => None,
            };
            let input = |number: i64| simulator::Argument::Value(number.to_le_bytes()[..shape.bytes() as usize].into());
            self.inputs.push(number.map_or_else(|| first.clone(), input));
        }
    }

    pub fn bind_untyped(&mut self, arguments: &[Argument]) -> Checked {
        for index in 0..arguments.len() {
            let owner = owner(arguments, index)?;
            let input = self.allocate(arguments, owner, as_it_is(&arguments[owner]), 1, None)?;
            self.inputs.push(input);
        }
        Ok(())
    }

    /// Finds room for the next argument, unless an earlier one is its `owner`. Returns its address, or its value.
    fn allocate(
        &mut self,
        arguments: &[Argument],
        owner: usize,
        Placement { memory, scattered, .. }: Placement,
        align: u32,
        role: Option<ParameterRole>,
    ) -> Checked<simulator::Argument> {
        let (argument, shared) = (&arguments[owner], self.buffers.get(owner).and_then(|it| Some(it.as_ref()?.buffer)));
        // Other arguments get an empty one, so that the number of a buffer in a fault is that of its argument.
        let own = self.memory.add_aligned(if shared.is_some() { &[] } else { &memory }, align);
        self.buffers.push(argument.array().filter(|_| shared.is_none()).map(|_| Bound { buffer: own, scattered }));
        let buffer = shared.unwrap_or(own);
        Ok(match argument {
            Argument::Buffer { .. } => simulator::Argument::Buffer(buffer),
            Argument::Array { array: Array { bytes, dimensions, .. }, format }
            | Argument::Image { bytes, dimensions, format } => {
                let explain = |why: Refusal| {
                    why.about(format_args!("argument {} of kernel '{}'", self.buffers.len() - 1, self.kernel))
                };
                let image = format.image_if_any(bytes.len(), dimensions, role).map_err(explain)?;
                simulator::Argument::Buffer(image.map_or(buffer, |image| buffer.as_image(image)))
            }
            Argument::Value { bytes, .. } => simulator::Argument::Value(bytes.clone()),
            &Argument::Shared { bytes } => simulator::Argument::Shared { bytes },
            Argument::Same(_) => unreachable!("an owner is an array of its own"),
        })
    }
}

/// The index of the argument that holds what this one passes.
fn owner(arguments: &[Argument], index: usize) -> Checked<usize> {
    match arguments[index] {
        Argument::Same(earlier) if earlier < index && arguments[earlier].array().is_some() => Ok(earlier),
        Argument::Same(other) => {
            Err(format!("argument {index} names argument {other}, which is no earlier array").into())
        }
        _ => Ok(index),
    }
}

/// The error says what is wanted, and what is given.
fn place<'a>(argument: &'a Argument, fields: &[Field], memref: Option<&MemrefType>) -> Checked<Placement<'a>> {
    match (argument, memref) {
        (Argument::Array { array, .. }, Some(memref)) => {
            memref.place(array).map_err(|why| why.about(format_args!("a {memref}, not {array}")))
        }
        _ if fits(argument, fields) => Ok(as_it_is(argument)),
        _ => Err(format!("{}, not {argument}", signature::describe(fields)).into()),
    }
}

fn as_it_is(argument: &Argument) -> Placement<'_> {
    let (bytes, dimensions) = argument.array().unwrap_or_default();
    Placement::row_major(bytes, dimensions)
}

fn fits(argument: &Argument, fields: &[Field]) -> bool {
    let (declared, parameter) = fields[0];
    let is_shared = signature::is_shared_address(parameter);
    match (argument, parameter.role) {
        (Argument::Value { shape, .. }, ParameterRole::Value | ParameterRole::Sampler) => *shape == declared,
        (Argument::Value { .. }, _) => false,
        (Argument::Shared { .. }, role) => is_shared && role == ParameterRole::Pointer,
        // Explicit-SIMD code often takes an address or a bindless surface as a plain integer.
        (_, ParameterRole::Value) => [Element::I64.scalar(), Element::I32.scalar()].contains(&declared),
        (Argument::Array { .. } | Argument::Image { .. }, role) if role.is_image() => true,
        (_, role) if role.state().is_some() => role == ParameterRole::Buffer,
        (_, ParameterRole::Pointer) => !is_shared,
        _ => !is_shared && argument.array().is_some_and(|array| array.1.len() == signature::rank(fields)),
    }
}
