//! Turns source-level arguments into a kernel's inputs.

use genx_dialects::{Element, ParameterRole};
use genx_simulator::{self as simulator, Buffer, Memory};
use genx_visa::Kernel;

use super::Argument;
use crate::signature::{self, Field, Signature};

/// Where an [`Argument::Shared`] starts, at least: as a buffer in global memory does.
const SHARED_ALIGNMENT: u32 = 64;

pub(super) struct Binder {
    /// Its shared local memory grows with each [`Argument::Shared`].
    pub kernel: Kernel,
    pub memory: Memory,
    pub inputs: Vec<simulator::Argument>,
    pub buffers: Vec<Option<Buffer>>,
}

impl Binder {
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, memory: Memory::new(), inputs: vec![], buffers: vec![] }
    }

    pub fn bind_all(&mut self, arguments: &[Argument], signature: &Signature) -> Result<(), String> {
        let name = self.kernel.name.clone();
        let declared: Vec<_> = signature.arguments().collect();
        if declared.len() != arguments.len() {
            let list: String = declared.iter().map(|fields| format!("\n  {}", signature::describe(fields))).collect();
            return Err(format!("kernel '{name}' takes {} arguments, not {}{list}", declared.len(), arguments.len()));
        }
        for (index, (argument, fields)) in arguments.iter().zip(declared).enumerate() {
            if !fits(argument, fields) {
                let wanted = signature::describe(fields);
                return Err(format!("argument {index} of kernel '{name}' must be {wanted}, not {argument}"));
            }
            self.bind(argument, fields)?;
        }
        Ok(())
    }

    fn bind(&mut self, argument: &Argument, fields: &[Field]) -> Result<(), String> {
        let align = fields.iter().map(|field| field.1.align).fold(1, u32::max);
        let first = self.allocate(argument, align, Some(fields[0].1.role))?;
        let dimensions = argument.array().unwrap_or_default().1;
        let mut sizes = dimensions.iter().copied();
        let mut strides = (1..=dimensions.len()).map(|inner| dimensions[inner..].iter().product());
        for &(shape, parameter) in fields {
            let number = match parameter.role {
                ParameterRole::MemrefOffset => Some(0_u64),
                ParameterRole::MemrefSize => sizes.next(),
                ParameterRole::MemrefStride => strides.next(),
                _ => None,
            };
            let input = |number: u64| simulator::Argument::Value(number.to_le_bytes()[..shape.bytes() as usize].into());
            self.inputs.push(number.map_or_else(|| first.clone(), input));
        }
        Ok(())
    }

    pub fn bind_untyped(&mut self, argument: &Argument) -> Result<(), String> {
        self.allocate(argument, 1, None).map(|input| self.inputs.push(input))
    }

    /// Finds room for an argument, and returns its address, or its value.
    fn allocate(
        &mut self,
        argument: &Argument,
        align: u32,
        role: Option<ParameterRole>,
    ) -> Result<simulator::Argument, String> {
        let contents = argument.array().map(|array| array.0);
        // Other arguments get an empty one, so that the number of a buffer in a fault is that of its argument.
        let buffer = self.memory.add_aligned(contents.unwrap_or_default(), align);
        self.buffers.push(contents.map(|_| buffer));
        Ok(match argument {
            Argument::Buffer { .. } => simulator::Argument::Buffer(buffer),
            Argument::Image { bytes, dimensions, format } => {
                let explain =
                    |why| format!("argument {} of kernel '{}': {why}", self.buffers.len() - 1, self.kernel.name);
                let image = format.image_if_any(bytes.len(), dimensions, role).map_err(explain)?;
                simulator::Argument::Buffer(image.map_or(buffer, |image| buffer.as_image(image)))
            }
            Argument::Value { bytes, .. } => simulator::Argument::Value(bytes.clone()),
            Argument::Shared { bytes } => {
                let start = self.kernel.slm_bytes.checked_next_multiple_of(SHARED_ALIGNMENT).unwrap_or(u32::MAX);
                self.kernel.slm_bytes = start.saturating_add(*bytes);
                simulator::Argument::Value(start.to_le_bytes().into())
            }
        })
    }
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
        (Argument::Image { .. }, role) if role.is_image() => true,
        (_, role) if role.state().is_some() => role == ParameterRole::Buffer,
        (_, ParameterRole::Pointer) => !is_shared,
        (Argument::Buffer { dimensions, .. } | Argument::Image { dimensions, .. }, _) => {
            !is_shared && dimensions.len() == signature::rank(fields)
        }
    }
}
