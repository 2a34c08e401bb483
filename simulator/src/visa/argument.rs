//! Turns the arguments of a launch into the bytes of a kernel's inputs.

use genx_diagnostics::{Checked, require};
use genx_visa::{Destination, Element, InputKind, Operation, Scalar, Space, VarId, VariableKind};

use super::routine::DecodedKernel;
use crate::core::memory::Bindings;
use crate::core::{Argument, Buffer, Memory};

/// Gives the bytes of each `.input`, and what they refer to.
pub(super) fn bind(
    code: &DecodedKernel<'_>,
    arguments: &[Argument],
    memory: &Memory,
) -> Checked<(Vec<Vec<u8>>, Bindings)> {
    let kernel = code.kernel.kernel;
    let inputs: Vec<_> = kernel.inputs.iter().filter(|input| input.kind == InputKind::Argument).collect();
    let (images, arguments) = leading_images(code, arguments, inputs.len());
    let (name, count) = (&kernel.name, inputs.len());
    require!(count == arguments.len(), "kernel '{name}' takes {count} arguments, not {}", arguments.len());
    let (mut values, mut bindings) = (vec![], Bindings::new(kernel.slm_bytes));
    images.into_iter().for_each(|image| _ = bindings.add_surface(image));
    for (index, (argument, input)) in arguments.iter().zip(inputs).enumerate() {
        let kind = kernel.variable(input.variable).map(|variable| variable.kind);
        let dword = |number: u32| number.to_le_bytes().to_vec();
        let (bytes, what) = match (argument, matches!(kind, Some(VariableKind::Surface { .. }))) {
            (&Argument::Buffer(buffer), true) => (dword(bindings.add_surface(buffer)), "one surface"),
            (_, true) => return Err(format!("argument {index} is a surface, and takes a buffer").into()),
            (&Argument::Buffer(buffer), false) if input.bytes == 4 && has_short_handles(code) => {
                let too_far = || format!("argument {index} does not fit the first 4 GB of memory");
                (dword(bindings.add_handle(buffer, memory).ok_or_else(too_far)?), "a handle")
            }
            (Argument::Buffer(buffer), false) => (buffer.address().to_le_bytes().to_vec(), "a buffer's address"),
            (Argument::Value(bytes), false) => (bytes.clone(), "the value"),
            (&Argument::Shared { bytes }, false) => (dword(bindings.add_shared_array(index, bytes)), "the value"),
        };
        let wanted = input.bytes as usize;
        require!(bytes.len() == wanted, "argument {index} takes {wanted} bytes, and {what} has {}", bytes.len());
        values.push(bytes);
    }
    Ok((values, bindings))
}

/// Intel's compiler leaves out the inputs of images, and writes their indices into the code. So the arguments that a
/// kernel has no `inputs` for are the first ones, if those are images. Gives these, and the other arguments.
fn leading_images<'a>(
    code: &DecodedKernel<'_>,
    arguments: &'a [Argument],
    inputs: usize,
) -> (Vec<Buffer>, &'a [Argument]) {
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
fn has_short_handles(code: &DecodedKernel<'_>) -> bool {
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
