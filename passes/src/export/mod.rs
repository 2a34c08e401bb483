//! From `visa.kernel` ops to the model that `genx_visa` prints and verifies. Nothing is decided here.

mod control;
mod operands;
mod operations;
mod program;
mod system;
mod units;

use genx_dialects::{Instruction, Parameter, ir::Location};
use genx_visa::{
    CallRegisters, Execution, Function, InlineAssembler, InputKind, Kernel, Label, Mark, Operation, Predicate,
    SourceLocation,
};
use operands::Variables;
use serde::{Deserialize, Serialize};

use crate::{LinePressure, assign::PEAK_AT_TILES, marks::marks_of, prelude::*};
pub use program::export_globals;

/// A compiled kernel.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exported {
    pub kernel: Kernel,
    /// The explicit arguments, in the order of the kernel's inputs.
    pub signature: Vec<(Shape, Parameter)>,
    /// In the order of files and lines. Without [`Target::note_pressure`](crate::Target::note_pressure), only the peak.
    pub pressure: Vec<LinePressure>,
    /// The most registers in use around its 2D block messages, if it has any.
    pub pressure_at_tiles: Option<u32>,
}

/// What makes hand-written IR unfit to export.
type Outcome<T> = std::result::Result<T, &'static str>;

/// The kernels of a module that has been through every stage.
pub fn export<'c>(module: Op<'c>, device: &Device) -> Result<'c, Vec<Exported>> {
    let kernels = module.children().into_iter().filter_map(|op| Some((op, op.get::<visa::Kernel>()?)));
    kernels.map(|(op, header)| export_kernel(op, header, device)).collect()
}

fn export_kernel<'c>(op: Op<'c>, header: visa::Kernel, device: &Device) -> Result<'c, Exported> {
    if header.name.is_empty() || header.name.contains('\0') {
        return Err(op.error("a kernel's name cannot be empty or hold a NUL"));
    }
    let mut kernel = Kernel::new(header.name);
    kernel.location = source_location(op);
    (kernel.slm_bytes, kernel.private_bytes) = (header.slm_bytes, header.private_bytes);
    kernel.named_barriers = op.attribute(genx_dialects::Function::NAMED_BARRIERS).unwrap_or(0);
    let launched = genx_dialects::Function(op);
    (kernel.attributes.work_item_lanes, kernel.attributes.group_size) = (launched.lanes(), launched.group_size());
    let signature = header.signature.into_iter().zip(header.parameters).collect();
    let mut exported = Exported {
        kernel: export_body(op, kernel, device)?,
        signature,
        pressure: LinePressure::noted_on(op),
        pressure_at_tiles: op.attribute(PEAK_AT_TILES),
    };
    mark_aligned_inputs(&mut exported);
    program::compose(op, &mut exported, device);
    Ok(exported)
}

/// An address that is not even at a dword is found where it is used.
fn mark_aligned_inputs(Exported { kernel, signature, .. }: &mut Exported) {
    let inputs = kernel.inputs.iter().filter(|input| input.kind == InputKind::Argument);
    for (input, (_, parameter)) in inputs.zip(signature).filter(|(_, (_, parameter))| parameter.align > 4) {
        let claim = Mark::Aligned { multiple: parameter.align, remainder: 0, pitch: 0 };
        kernel.input_marks.insert(input.variable, vec![claim]);
    }
}

/// The stack functions of a module that has been through every stage. One of another module has no instructions.
pub fn export_functions<'c>(module: Op<'c>, device: &Device) -> Result<'c, Vec<Function>> {
    let functions = module.children().into_iter().filter_map(|op| Some((op, op.get::<visa::Function>()?)));
    let export = |(op, header): (_, visa::Function)| {
        let registers = CallRegisters { arguments: header.argument_registers, results: header.result_registers };
        Ok(Function { body: export_body(op, Kernel::new(header.name), device)?, registers })
    };
    functions.map(export).collect()
}

/// Adds the code of `unit`, and then that of its subroutines.
fn export_body<'c>(unit: Op<'c>, mut kernel: Kernel, device: &Device) -> Result<'c, Kernel> {
    let subroutines = unit.children().into_iter().filter_map(|op| Some((op, op.get::<visa::Subroutine>()?.name)));
    let subroutines: Vec<_> = subroutines.filter(|(op, _)| !op.blocks().is_empty()).collect();
    let bodies: Vec<_> = [unit].into_iter().chain(subroutines.iter().map(|&(op, _)| op)).collect();
    let labels: FxHashMap<_, _> =
        bodies.iter().flat_map(|body| body.blocks()).map(|block| (block, kernel.new_label())).collect();
    let subroutines = subroutines.into_iter().map(|(op, name)| (name, labels[&op.blocks()[0]])).collect();
    let mut writer = Writer {
        variables: Variables::new(kernel, device),
        labels,
        subroutines,
        locations: FxHashMap::default(),
        assembler: InlineAssembler::default(),
    };
    for body in bodies {
        for (index, block) in body.blocks().into_iter().enumerate() {
            let label = writer.labels[&block];
            if index > 0 || body != unit {
                let start = if index > 0 { Operation::Label(label) } else { Operation::Subroutine(label) };
                writer.push(body, None, Execution::SCALAR, start);
            }
            for op in block.ops() {
                match op.get() {
                    Some(asm) => writer.assembly(op, asm, device)?,
                    None => writer.write(op).map_err(|fault| op.error(format!("'{}' {fault}", op.name())))?,
                }
            }
        }
    }
    Ok(writer.variables.finish())
}

fn source_location(op: Op) -> Option<SourceLocation> {
    op.location().position().map(|at| SourceLocation { file: at.file.into(), line: at.line })
}

struct Writer<'c, 'd> {
    variables: Variables<'c, 'd>,
    labels: FxHashMap<Block<'c>, Label>,
    subroutines: FxHashMap<String, Label>,
    locations: FxHashMap<Location<'c>, Option<SourceLocation>>,
    assembler: InlineAssembler,
}

impl<'c> Writer<'c, '_> {
    fn write(&mut self, op: Op<'c>) -> Outcome<()> {
        match op.view() {
            View::VisaVariable(variable) => {
                self.variables.declare(op.result(), variable);
                if op.attribute::<()>(crate::assign::NO_WIDENING).is_some() {
                    let id = self.variables.id(Some(op.result()))?;
                    self.variables.kernel.unwidened.insert(id);
                }
            }
            View::VisaPredefined(predefined) => self.variables.predefine(op.result(), predefined.name),
            View::VisaLifetimeStart(start) => {
                self.push(
                    op,
                    None,
                    Execution::SCALAR,
                    Operation::LifetimeStart(self.variables.id(Some(start.variable))?),
                );
            }
            View::VisaFccall(call) => self.push(op, None, Execution::SCALAR, Operation::CompositeCall(call.callee)),
            _ if self.control(op)? => {}
            _ => self.instruction(op, op.get().ok_or("is not a vISA instruction")?)?,
        }
        Ok(())
    }

    fn instruction(&mut self, op: Op<'c>, mut instruction: Instruction<'c>) -> Outcome<()> {
        if !instruction.pieces.is_empty() || op.optional_result().is_some() {
            return Err("is a bale, which has no place in an assigned kernel");
        }
        let guard = instruction.take_guard();
        let predicate = guard.map(|(value, guard)| self.variables.predicate(value, guard)).transpose()?;
        let operation = operations::convert(&instruction, &mut self.variables)?;
        // The finalizer chains `dpas` only under the execution mask. No `goto` turns lanes off around one.
        let no_mask = !matches!(operation, Operation::Dpas(_) | Operation::Dpasw(_));
        let execution = Execution { size: instruction.lanes, mask_offset: instruction.mask_offset, no_mask };
        self.push(op, predicate, execution, operation);
        Ok(())
    }

    fn location(&mut self, op: Op<'c>) -> Option<SourceLocation> {
        self.locations.entry(op.location()).or_insert_with(|| source_location(op)).clone()
    }

    fn push(&mut self, op: Op<'c>, predicate: Option<Predicate>, execution: Execution, operation: Operation) {
        let is_label = matches!(operation, Operation::Label(_) | Operation::Subroutine(_));
        let location = self.location(op).filter(|_| !is_label);
        let (kernel, mut marks) = (&mut self.variables.kernel, marks_of(op.location()));
        marks.retain(|mark| mark.suits(&operation));
        kernel.marks.extend((!marks.is_empty()).then_some((kernel.instructions.len(), marks)));
        let instruction =
            genx_visa::Instruction { predicate, location, ..genx_visa::Instruction::new(execution, operation) };
        kernel.instructions.push(instruction);
    }
}
