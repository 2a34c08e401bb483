//! From `visa.kernel` ops to the model that `genx_visa` prints and verifies. Nothing is decided here.

pub(crate) mod keywords;
mod operands;
mod operations;
mod system;

use genx_dialects::{
    Function, Guard, Instruction, Parameter, Shape, View,
    ir::{Block, Location, Op, Result, Value},
    visa,
};
use genx_visa::{Device, Execution, Kernel, Label, Operation, Predicate, SourceLocation};
use operands::Variables;
use rustc_hash::FxHashMap;

/// A compiled kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    pub kernel: Kernel,
    /// The explicit arguments, in the order of the kernel's inputs.
    pub signature: Vec<(Shape, Parameter)>,
}

/// What makes hand-written IR unfit to export.
type Outcome<T> = std::result::Result<T, &'static str>;

/// The kernels of a module that has been through every stage.
pub fn export<'c>(module: Op<'c>, device: &Device) -> Result<'c, Vec<Exported>> {
    let kernels = module.children().into_iter().filter_map(|op| Some((op, op.get::<visa::Kernel>()?)));
    kernels.map(|(op, header)| export_kernel(op, header, device)).collect()
}

fn export_kernel<'c>(op: Op<'c>, header: visa::Kernel, device: &Device) -> Result<'c, Exported> {
    let mut kernel = Kernel::new(header.name);
    (kernel.slm_bytes, kernel.private_bytes) = (header.slm_bytes, header.private_bytes);
    kernel.named_barriers = op.attribute(Function::NAMED_BARRIERS).unwrap_or(0);
    let blocks = op.blocks();
    let labels = blocks.iter().map(|&block| (block, kernel.new_label())).collect();
    let mut writer = Writer { variables: Variables::new(kernel, device), labels, locations: FxHashMap::default() };
    for (index, &block) in blocks.iter().enumerate() {
        if index > 0 {
            writer.push(op, None, Execution::SCALAR, Operation::Label(writer.labels[&block]));
        }
        for op in block.ops() {
            writer
                .write(op, blocks.get(index + 1).copied())
                .map_err(|fault| op.error(format!("'{}' {fault}", op.name())))?;
        }
    }
    let signature = header.signature.into_iter().zip(header.parameters).collect();
    Ok(Exported { kernel: writer.variables.finish(), signature })
}

struct Writer<'c, 'd> {
    variables: Variables<'c, 'd>,
    labels: FxHashMap<Block<'c>, Label>,
    locations: FxHashMap<Location<'c>, Option<SourceLocation>>,
}

impl<'c> Writer<'c, '_> {
    fn write(&mut self, op: Op<'c>, next: Option<Block<'c>>) -> Outcome<()> {
        match op.view() {
            View::VisaVariable(variable) => self.variables.declare(op.result(), variable),
            View::VisaPredefined(predefined) => self.variables.predefine(op.result(), &predefined.name),
            View::VisaLifetimeStart(start) => {
                self.push(
                    op,
                    None,
                    Execution::SCALAR,
                    Operation::LifetimeStart(self.variables.id(Some(start.variable))?),
                );
            }
            View::VisaJump(_) => self.jump(op, op.successors()[0], next),
            View::VisaBranch(visa::Branch { condition, guard }) => self.branch(op, condition, guard, next)?,
            View::VisaRet(_) => self.push(op, None, Execution::SCALAR, Operation::Return),
            _ => self.instruction(op, op.get().ok_or("is not a vISA instruction")?)?,
        }
        Ok(())
    }

    fn instruction(&mut self, op: Op<'c>, mut instruction: Instruction<'c>) -> Outcome<()> {
        let guard = instruction.take_guard();
        let predicate = guard.map(|(value, guard)| self.variables.predicate(value, guard)).transpose()?;
        let operation = operations::convert(&instruction, &mut self.variables)?;
        self.push(op, predicate, Execution::no_mask(instruction.lanes, instruction.mask_offset), operation);
        Ok(())
    }

    fn branch(&mut self, op: Op<'c>, condition: Value<'c>, mut guard: Guard, next: Option<Block<'c>>) -> Outcome<()> {
        let mut targets = op.successors();
        if Some(targets[0]) == next {
            targets.swap(0, 1);
            guard.invert ^= true;
        }
        let predicate = self.variables.predicate(condition, guard)?;
        self.push(op, Some(predicate), Execution::no_mask(1, guard.offset), Operation::Jump(self.labels[&targets[0]]));
        self.jump(op, targets[1], next);
        Ok(())
    }

    fn jump(&mut self, op: Op<'c>, target: Block<'c>, next: Option<Block<'c>>) {
        if Some(target) != next {
            self.push(op, None, Execution::SCALAR, Operation::Jump(self.labels[&target]));
        }
    }

    fn push(&mut self, op: Op<'c>, predicate: Option<Predicate>, execution: Execution, operation: Operation) {
        let locate = || op.location().position().map(|at| SourceLocation { file: at.file.into(), line: at.line });
        let is_label = matches!(operation, Operation::Label(_));
        let location = self.locations.entry(op.location()).or_insert_with(locate).clone().filter(|_| !is_label);
        let instruction =
            genx_visa::Instruction { predicate, location, ..genx_visa::Instruction::new(execution, operation) };
        self.variables.kernel.instructions.push(instruction);
    }
}
