//! Stage 6: values get variables, and each piece of a bale becomes an instruction.

mod coalesce;
mod control;
mod entry;
mod instructions;
mod state;
mod variables;

use genx_dialects::{
    Function,
    ir::{Builder, Pass, Result, Spec},
    visa,
};

use self::{coalesce::Classes, variables::Writer};
use crate::{Target, analysis::flow::Flow, bales::is_ready_to_assign, pass};

pub const PASSES: &[Pass] = &[Pass {
    name: "genx-assign",
    summary: "Stage 6: coalesce values into variables, and make a visa.kernel with one op per vISA instruction",
    options: Target::OPTIONS,
    run: |running| pass::each_function_for_target(running, assign),
}];

fn assign<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let flow = Flow::of(function);
    check(function, &flow)?;
    let header = visa::Kernel {
        name: function.name(),
        signature: function.entry().arguments().iter().map(|argument| argument.shape()).collect(),
        parameters: function.parameters(),
        slm_bytes: function.slm_bytes(),
        private_bytes: function.private_bytes(),
    };
    let kernel = b.before(function.0).create(header.state(b.ir()).with_region(), &[]);
    let barriers = function.0.attribute::<u32>(Function::NAMED_BARRIERS);
    barriers.into_iter().for_each(|count| b.set_attribute(kernel, Function::NAMED_BARRIERS, count));
    let classes = Classes::of(&flow);
    let mut writer = Writer::new(kernel, &classes, target, b);
    let arguments = writer.declare_arguments(function);
    writer.write_body(&flow)?;
    writer.finish_entry(&arguments)?;
    b.erase(function.0);
    Ok(())
}

/// What the legalize stage promises.
fn check<'c>(function: Function<'c>, flow: &Flow<'c>) -> Result<'c> {
    if !function.is_kernel() {
        return Err(function
            .0
            .error(format_args!("'{}' is not a kernel, and only kernels are emitted", function.name())));
    }
    if let Some(argument) = function.entry().arguments().into_iter().find(|argument| argument.ty().shape().is_none()) {
        return Err(function.0.error(format_args!("a kernel cannot take an argument of type {}", argument.ty())));
    }
    let stray = flow.ops().into_iter().find(|&op| !is_ready_to_assign(op));
    stray.map_or(Ok(()), |op| Err(op.error(format_args!("'{}' cannot be emitted; it is not a bale", op.name()))))
}
