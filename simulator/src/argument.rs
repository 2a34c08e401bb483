//! Turns the arguments of a launch into the bytes of a kernel's inputs.

use genx_visa::{Destination, Element, Input, InputKind, Operation, Scalar, Space, VarId, VariableKind};

use crate::layout::Code;
use crate::memory::FIRST_BINDING;
use crate::{Argument, Buffer, Memory};

pub(crate) struct Arguments {
    /// One for each `.input`.
    pub values: Vec<Vec<u8>>,
    /// The binding table, from [`FIRST_BINDING`] on.
    pub bindings: Vec<Buffer>,
    /// The buffers that have a 32-bit address, which is also the offset of their bindless surface state.
    pub handles: Vec<(u32, Buffer)>,
}

impl Arguments {
    pub fn bind(code: &Code<'_>, arguments: &[Argument], memory: &Memory) -> Result<Self, String> {
        let kernel = code.kernel.kernel;
        let inputs: Vec<_> = kernel.inputs.iter().filter(|input| input.kind == InputKind::Argument).collect();
        let (images, arguments) = leading_images(code, arguments, inputs.len());
        if inputs.len() != arguments.len() {
            return Err(format!("kernel '{}' takes {} arguments, not {}", kernel.name, inputs.len(), arguments.len()));
        }
        let mut bound = Self { values: Vec::new(), bindings: images, handles: Vec::new() };
        for (index, (argument, input)) in arguments.iter().zip(inputs).enumerate() {
            let value = bound.value(code, input, argument, memory).map_err(|why| format!("argument {index} {why}"))?;
            bound.values.push(value);
        }
        Ok(bound)
    }

    fn value(
        &mut self,
        code: &Code<'_>,
        input: &Input,
        argument: &Argument,
        memory: &Memory,
    ) -> Result<Vec<u8>, String> {
        let kind = code.kernel.kernel.variable(input.variable).map(|variable| variable.kind);
        let (bytes, what) = match (argument, matches!(kind, Some(VariableKind::Surface { .. }))) {
            (Argument::Buffer(buffer), true) => {
                let index = FIRST_BINDING + self.bindings.len() as u32;
                self.bindings.push(*buffer);
                (index.to_le_bytes().to_vec(), "one surface")
            }
            (Argument::Value(_), true) => return Err("is a surface, and takes a buffer".to_owned()),
            (Argument::Buffer(buffer), false) if input.bytes == 4 && has_short_handles(code) => {
                let address = memory.stateless_address(*buffer).ok_or("does not fit the first 4 GB of memory")?;
                self.handles.push((address, *buffer));
                return Ok(address.to_le_bytes().to_vec());
            }
            (Argument::Buffer(buffer), false) => (buffer.address().to_le_bytes().to_vec(), "a buffer's address"),
            (Argument::Value(bytes), false) => (bytes.clone(), "the value"),
        };
        if bytes.len() != input.bytes as usize {
            return Err(format!("takes {} bytes, and {what} has {}", input.bytes, bytes.len()));
        }
        Ok(bytes)
    }
}

/// Intel's compiler leaves out the inputs of images, and writes their indices into the code. So the arguments that a
/// kernel has no `inputs` for are the first ones, if those are images. Gives these, and the other arguments.
fn leading_images<'a>(code: &Code<'_>, arguments: &'a [Argument], inputs: usize) -> (Vec<Buffer>, &'a [Argument]) {
    let (first, rest) = arguments.split_at(arguments.len().saturating_sub(inputs));
    let image = |argument: &Argument| match *argument {
        Argument::Buffer(buffer) => buffer.image.map(|_| buffer),
        _ => None,
    };
    let has_messages = || code.operations().any(|operation| matches!(operation, Operation::Unit(_)));
    let images: Option<Vec<_>> = first.iter().map(image).collect();
    images.filter(|_| has_messages()).map_or((vec![], arguments), |images| (images, rest))
}

/// Whether the code reaches global memory by 32-bit addresses or by bindless surfaces.
fn has_short_handles(code: &Code<'_>) -> bool {
    let mut spaces = code.operations().filter_map(|operation| match operation {
        Operation::LegacyBlock(message) => Some(message.space),
        Operation::LegacyScattered(message) => Some(message.space),
        Operation::LegacyChannels(message) => Some(message.space),
        Operation::LegacyAtomic(message) => Some(message.space),
        Operation::Alu(alu)
            if alu.destinations == [Destination::direct(Element::first(VarId::BINDLESS_SURFACE), 1)] =>
        {
            Some(Space::Surface(VarId::BINDLESS_SURFACE))
        }
        Operation::Unit(message) if message.bindless => Some(Space::Surface(VarId::BINDLESS_SURFACE)),
        Operation::Lsc(message) | Operation::LscQuad(message, _) | Operation::LscStrided(message, _) => {
            Some(message.space)
        }
        _ => None,
    });
    spaces.any(|space| match space {
        Space::Binding(Scalar::Immediate(index)) => Space::reserved(index.bits() as u32) == Some(Space::Stateless),
        _ => matches!(space, Space::Stateless | Space::Bindless(_) | Space::Surface(VarId::BINDLESS_SURFACE)),
    })
}
