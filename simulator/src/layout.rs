//! A kernel or function decoded for running: where each variable lives and where each label leads.

use std::ops::Range;

use genx_visa::{Device, Element, Kernel, Label, Operation, Predefined, Program, Raw, Type, VarId, VariableKind};

use crate::Site;
use crate::fast::Fast;
use crate::thread::Pointer;

/// Where a variable lives: in bytes of the register file, or as an index among predicates or addresses.
#[derive(Clone)]
pub(crate) struct Slot {
    pub start: usize,
    pub ty: Type,
    /// The storage of the variable that it is, or is an alias of.
    pub owner: Range<usize>,
}

/// A kernel and the functions that it can call.
pub(crate) struct Code<'a> {
    pub program: &'a Program,
    pub kernel: Layout<'a>,
    pub functions: Vec<Layout<'a>>,
    /// The instructions of them all.
    pub instructions: usize,
    pub fast_paths: bool,
}

impl<'a> Code<'a> {
    /// `program` must have passed the verifier.
    pub fn new(program: &'a Program, kernel: &'a Kernel, device: &'a Device, fast_paths: bool) -> Self {
        let mut instructions = 0;
        let mut lay_out = |kernel: &'a Kernel| {
            let mut layout = Layout::new(kernel, device, instructions);
            if fast_paths {
                layout.fast = kernel.instructions.iter().map(|each| Fast::decode(each, &layout)).collect();
            }
            instructions += kernel.instructions.len();
            layout
        };
        let kernel = lay_out(kernel);
        let functions = program.functions.iter().map(|function| lay_out(&function.body)).collect();
        Self { program, kernel, functions, instructions, fast_paths }
    }

    pub fn layouts(&self) -> impl Iterator<Item = &Layout<'a>> {
        [&self.kernel].into_iter().chain(&self.functions)
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.layouts().flat_map(|layout| &layout.kernel.instructions).map(|instruction| &instruction.operation)
    }

    /// The instruction with that number, counted through the kernel and then the functions.
    pub fn site(&self, number: u32) -> Site {
        let earlier = self.functions.partition_point(|function| function.first_site <= number as usize);
        let layout = self.functions[..earlier].last().unwrap_or(&self.kernel);
        let instruction = &layout.kernel.instructions[number as usize - layout.first_site];
        Site {
            instruction: layout.kernel.display_instruction(instruction).to_string(),
            line: instruction.line,
            location: instruction.location.clone(),
        }
    }
}

pub(crate) struct Layout<'a> {
    pub kernel: &'a Kernel,
    pub device: &'a Device,
    /// The predefined variables, then the declared ones.
    slots: Vec<Slot>,
    targets: Vec<usize>,
    /// One for each instruction, or empty if fast paths are off.
    pub fast: Vec<Option<Fast>>,
    /// The number of its first instruction, as [`Code::site`] and the statistics count.
    pub first_site: usize,
    /// The predefined variables fill this much at the start of every register file.
    pub predefined_bytes: usize,
    pub register_bytes: usize,
    pub predicates: usize,
    pub addresses: usize,
}

impl<'a> Layout<'a> {
    fn new(kernel: &'a Kernel, device: &'a Device, first_site: usize) -> Self {
        let targets = vec![0; kernel.labels.len()];
        let mut layout = Self {
            kernel,
            device,
            slots: Vec::new(),
            targets,
            fast: Vec::new(),
            first_site,
            predefined_bytes: 0,
            register_bytes: 0,
            predicates: 0,
            addresses: 0,
        };
        for predefined in Predefined::ALL {
            let (ty, elements) = predefined.shape();
            let slot = layout.registers(ty, elements);
            layout.slots.push(slot);
        }
        layout.predefined_bytes = layout.register_bytes;
        for variable in &kernel.variables {
            let slot = layout.place(variable.kind);
            layout.slots.push(slot);
        }
        for (index, instruction) in kernel.instructions.iter().enumerate() {
            if let Operation::Label(label) | Operation::Subroutine(label) = instruction.operation {
                layout.targets[label.0 as usize] = index;
            }
        }
        layout
    }

    fn place(&mut self, kind: VariableKind) -> Slot {
        match kind {
            VariableKind::General { ty, elements, .. } => self.registers(ty, elements),
            VariableKind::Alias { ty, base, offset, .. } => {
                let base = self.slot(base);
                Slot { start: base.start + offset as usize, ty, owner: base.owner.clone() }
            }
            VariableKind::Surface { elements } | VariableKind::Sampler { elements } => {
                self.registers(Type::UD, elements)
            }
            VariableKind::Predicate { .. } => take(&mut self.predicates, 1, Type::UD),
            VariableKind::Address { elements } => take(&mut self.addresses, elements, Type::UW),
        }
    }

    fn registers(&mut self, ty: Type, elements: u32) -> Slot {
        self.register_bytes = self.register_bytes.next_multiple_of(self.grf());
        take(&mut self.register_bytes, elements * ty.bytes(), ty)
    }

    /// What the host needs for one set of its variables.
    pub fn variable_bytes(&self) -> usize {
        self.register_bytes + self.predicates * size_of::<u32>() + self.addresses * size_of::<Option<Pointer>>()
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
