//! What a launch gives a thread: arguments, coordinates, memory and barriers.

use genx_diagnostics::require;
use genx_dialects::{Axis, Coordinate, Parameter};
use genx_visa::SplitBarrier;

use crate::import::core::prelude::*;

/// The parameters of a kernel, while they are being laid out. The site's op is the kernel of the source.
pub struct KernelSignature<'a, 'c> {
    pub s: &'a Site<'a, 'c>,
    pub parameters: &'a mut Vec<Parameter>,
}

impl<'c> KernelSignature<'_, 'c> {
    pub fn add(&mut self, shape: Shape, mut parameter: Parameter) -> Checked<Value<'c>> {
        let Parameter { role, space, .. } = parameter;
        require!(role.state().is_none() || shape == Element::I32.scalar(), "`{role}` must be an i32, not {shape}");
        require!(space.state().is_none(), "no address is passed in the `{space}` space; use `role = buffer`");
        if space == Space::Slm {
            let is_address = shape == Space::Slm.address().scalar();
            require!(is_address, "the host cannot pass a memref in shared local memory; declare it in the kernel");
            // The runtime places these, and aligns them no further.
            parameter.align = parameter.align.min(8);
        }
        require!(parameter.align.is_power_of_two(), "the alignment {} is not a power of two", parameter.align);
        self.parameters.push(parameter);
        Ok(self.s.b.add_argument(self.s.frame.unit.function.entry(), shape))
    }
}

/// As an integer of the result's width.
pub fn coordinate<'c>(s: &Site<'_, 'c>, coordinate: Coordinate, axis: Axis) -> Result<'c, Value<'c>> {
    let value = s.b.value(genx::Launch { coordinate, axis }, Element::I32.scalar());
    Ok(s.b.resize(CastOp::Zext, value, s.result()?.element))
}

/// The address of a new private array, or of the block of SLM with this name.
pub fn allocate<'c>(b: &Builder<'c>, slm_name: Option<String>, bytes: u64, align: u64) -> Checked<Value<'c>> {
    let small = |number: u64| i32::try_from(number.max(1)).map(|number| number as u32);
    let (Ok(bytes), Ok(align)) = (small(bytes), small(align)) else {
        return Err(Refusal::limit(format_args!("cannot allocate {bytes} bytes with an alignment of {align}")));
    };
    Ok(match slm_name {
        Some(name) => b.value(genx::Slm { name, bytes, align }, Space::Slm.address().scalar()),
        None => b.value(genx::Alloca { bytes, align }, Space::Private.address().scalar()),
    })
}

pub fn reserve_barriers<'c>(function: Function<'c>, count: u32, b: &Builder<'c>) -> Checked {
    if count > SplitBarrier::IDS {
        return Err(Refusal::limit(format_args!(
            "a kernel has at most {} named barriers, not {count}",
            SplitBarrier::IDS
        )));
    }
    b.reserve(function, Function::NAMED_BARRIERS, count);
    Ok(())
}
