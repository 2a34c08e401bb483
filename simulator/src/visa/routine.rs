//! A kernel or function decoded for running: where each variable lives and where each label leads.

use std::ops::Range;

use genx_visa::{
    Device, Element, InputKind, Kernel, Label, Operation, Predefined, Program, Raw, SplitBarrier, Type, VarId,
    VariableKind,
};
use rustc_hash::FxHashMap;

use super::fast::Fast;
use super::thread::Pointer;
use super::watch::{guesses, reaches};
use crate::core::Site;
use crate::core::dispatch::KernelNeeds;
use crate::core::log::RegisterFile;
use crate::core::message::RegisterSpan;

/// Intel's compiler gives the size of the stack only outside the vISA text.
const DEFAULT_STACK_BYTES: u32 = 8 << 10;

/// Where a variable lives: in bytes of the register file, or as an index among predicates or addresses.
#[derive(Clone)]
pub(crate) struct Slot {
    pub start: usize,
    pub ty: Type,
    /// The storage of the variable that it is, or is an alias of.
    pub owner: Range<usize>,
}

/// A kernel and the functions that it can call.
pub(crate) struct DecodedKernel<'a> {
    pub program: &'a Program,
    pub kernel: Routine<'a>,
    pub functions: Vec<Routine<'a>>,
    /// The instructions of them all.
    instructions: usize,
    pub fast_paths: bool,
}

impl<'a> DecodedKernel<'a> {
    /// `program` must have passed the verifier.
    pub fn new(program: &'a Program, kernel: &'a Kernel, device: &'a Device, fast_paths: bool) -> Self {
        let mut instructions = 0;
        let mut decode = |kernel: &'a Kernel| {
            let mut routine = Routine::new(kernel, device, instructions);
            if fast_paths {
                routine.fast = kernel.instructions.iter().map(|each| Fast::decode(each, &routine)).collect();
            }
            instructions += kernel.instructions.len();
            routine
        };
        let kernel = decode(kernel);
        let functions = program.functions.iter().map(|function| decode(&function.body)).collect();
        Self { program, kernel, functions, instructions, fast_paths }
    }

    pub fn needs(&self) -> KernelNeeds {
        let kernel = self.kernel.kernel;
        let has_stack = kernel.instructions.iter().any(|each| matches!(each.operation, Operation::StackCall(..)));
        let is_named_wait = |each: &Operation| matches!(each, Operation::SplitBarrier(SplitBarrier::NamedWait { .. }));
        KernelNeeds {
            instructions: self.instructions,
            private_bytes: kernel.private_bytes.max(if has_stack { DEFAULT_STACK_BYTES } else { 0 }),
            register_bytes: self.kernel.variable_bytes(),
            call_bytes: self.functions.iter().map(Routine::variable_bytes).max().unwrap_or(0),
            prints: kernel.takes(InputKind::PrintBuffer),
            has_named_barriers: self.operations().any(is_named_wait),
        }
    }

    fn routines(&self) -> impl Iterator<Item = &Routine<'a>> {
        [&self.kernel].into_iter().chain(&self.functions)
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.routines().flat_map(|routine| &routine.kernel.instructions).map(|instruction| &instruction.operation)
    }

    /// The instruction with that number, counted through the kernel and then the functions.
    pub fn site(&self, number: u32) -> Site {
        let earlier = self.functions.partition_point(|function| function.first_site <= number as usize);
        let routine = self.functions[..earlier].last().unwrap_or(&self.kernel);
        let instruction = &routine.kernel.instructions[number as usize - routine.first_site];
        Site {
            instruction: routine.kernel.display_instruction(instruction).to_string(),
            line: instruction.line,
            location: instruction.location.clone(),
            owners: genx_visa::Mark::owners_among(routine.kernel.marks_at(number as usize - routine.first_site)),
        }
    }
}

/// The kernel, or one of its functions.
pub(crate) struct Routine<'a> {
    pub kernel: &'a Kernel,
    pub device: &'a Device,
    /// The predefined variables, then the declared ones.
    slots: Vec<Slot>,
    targets: Vec<usize>,
    /// One for each instruction, or empty if fast paths are off.
    pub fast: Vec<Option<Fast>>,
    /// The number of its first instruction, as [`DecodedKernel::site`] and the statistics count.
    pub first_site: usize,
    /// The predefined variables come first, and last through calls.
    pub registers: RegisterFile,
    /// For the checks: see [`guesses`] and [`reaches`].
    pub guesses: Vec<bool>,
    pub reaches: FxHashMap<VarId, i64>,
}

impl<'a> Routine<'a> {
    fn new(kernel: &'a Kernel, device: &'a Device, first_site: usize) -> Self {
        let targets = vec![0; kernel.labels.len()];
        let mut routine = Self {
            kernel,
            device,
            slots: Vec::new(),
            targets,
            fast: Vec::new(),
            first_site,
            registers: RegisterFile::default(),
            guesses: guesses(kernel),
            reaches: reaches(kernel),
        };
        for predefined in Predefined::ALL {
            let (ty, elements) = predefined.shape();
            let slot = routine.take_registers(ty, elements);
            routine.slots.push(slot);
        }
        routine.registers.lasting_bytes = routine.registers.bytes;
        for variable in &kernel.variables {
            let slot = routine.place(variable.kind);
            routine.slots.push(slot);
        }
        for (index, instruction) in kernel.instructions.iter().enumerate() {
            if let Operation::Label(label) | Operation::Subroutine(label) = instruction.operation {
                routine.targets[label.0 as usize] = index;
            }
        }
        routine
    }

    fn place(&mut self, kind: VariableKind) -> Slot {
        match kind {
            VariableKind::General { ty, elements, .. } => self.take_registers(ty, elements),
            VariableKind::Alias { ty, base, offset, .. } => {
                let base = self.slot(base);
                Slot { start: base.start + offset as usize, ty, owner: base.owner.clone() }
            }
            VariableKind::Surface { elements } | VariableKind::Sampler { elements } => {
                self.take_registers(Type::UD, elements)
            }
            VariableKind::Predicate { .. } => take(&mut self.registers.predicates, 1, Type::UD),
            VariableKind::Address { elements } => take(&mut self.registers.addresses, elements, Type::UW),
        }
    }

    fn take_registers(&mut self, ty: Type, elements: u32) -> Slot {
        self.registers.bytes = self.registers.bytes.next_multiple_of(self.grf());
        take(&mut self.registers.bytes, elements * ty.bytes(), ty)
    }

    /// What the host needs for one set of its variables.
    pub fn variable_bytes(&self) -> usize {
        self.registers.bytes
            + self.registers.predicates * size_of::<u32>()
            + self.registers.addresses * size_of::<Option<Pointer>>()
    }

    pub fn grf(&self) -> usize {
        self.device.grf_bytes as usize
    }

    pub fn slot(&self, variable: VarId) -> &Slot {
        &self.slots[match variable {
            VarId::Predefined(predefined) => predefined as usize,
            VarId::Declared(index) => Predefined::ALL.len() + index as usize,
        }]
    }

    pub fn predefined(&self, variable: Predefined) -> Range<usize> {
        self.slot(VarId::Predefined(variable)).owner.clone()
    }

    /// The byte of the register file at which `element` starts, and its type.
    pub fn element(&self, element: Element) -> (usize, Type) {
        let slot = self.slot(element.variable);
        (slot.start + element.byte_offset(slot.ty, self.device) as usize, slot.ty)
    }

    /// The byte of the register file at which `raw` starts.
    pub fn raw(&self, raw: Raw) -> usize {
        self.slot(raw.variable).start + raw.offset as usize
    }

    /// A payload that is not null, up to the end of its variable.
    pub fn span(&self, raw: Raw) -> RegisterSpan {
        RegisterSpan { start: self.raw(raw), end: self.slot(raw.variable).owner.end }
    }

    pub fn optional_span(&self, raw: Raw) -> Option<RegisterSpan> {
        (!raw.is_null()).then(|| self.span(raw))
    }

    /// The index of the instruction that places `label`.
    pub fn target(&self, label: Label) -> usize {
        self.targets[label.0 as usize]
    }
}

fn take(used: &mut usize, count: u32, ty: Type) -> Slot {
    let start = *used;
    *used += count as usize;
    Slot { start, ty, owner: start..*used }
}
