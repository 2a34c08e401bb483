use std::collections::{BTreeMap, BTreeSet};

use genx_diagnostics::{Diagnostics, Refusal};
use serde::{Deserialize, Serialize};

use crate::{
    Attributes, Device, Function, Global, Instruction, Mark, SourceLocation, Type, VarId, Variable, VariableKind,
};

/// One vISA file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub kernels: Vec<Kernel>,
    /// What the kernels can reach by stack calls.
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
}

impl Program {
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The place in [`Self::functions`] of the one with that name.
    pub fn function_index(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| function.body.name == name)
    }
}

/// What one hardware thread runs, from its first instruction to a `ret`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    /// Any text.
    pub name: String,
    /// Where the source defines it. The text does not hold it.
    pub location: Option<SourceLocation>,
    /// An alias comes after its base.
    pub variables: Vec<Variable>,
    /// The variables whose bytes the finalizer must not spread over words. The text marks them `NoWidening`.
    pub unwidened: BTreeSet<VarId>,
    /// The names of the labels: identifiers, unique in the kernel.
    pub labels: Vec<String>,
    pub inputs: Vec<Input>,
    /// Shared local memory per group, addressed from 0. The text holds it as `SLMSize`, rounded up to whole KB.
    pub slm_bytes: u32,
    /// Memory per thread, at [`InputKind::PrivateBase`]. The text holds it as `SpillMemOffset`.
    pub private_bytes: u32,
    /// How many named barriers the source declares. The text holds it as `NBarrierCnt`.
    pub named_barriers: u32,
    pub attributes: Attributes,
    pub instructions: Vec<Instruction>,
    /// By the index of the instruction.
    pub marks: BTreeMap<usize, Vec<Mark>>,
    /// The marks on the lines of inputs.
    pub input_marks: BTreeMap<VarId, Vec<Mark>>,
}

/// An index into [`Kernel::labels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Label(pub u32);

/// A variable that holds a value when the thread starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub kind: InputKind,
    /// A general variable that is not an alias, a surface or a sampler.
    pub variable: VarId,
    /// The byte in the register file at which the value arrives.
    pub offset: u32,
    pub bytes: u32,
}

keywords! {
    /// What an input holds.
    pub enum InputKind {
        /// The next explicit argument.
        Argument = ".input" | "argument",
        /// 3 x `uw`, or from the CM runtime 3 x `ud`: the thread's place in its group. With work-items, a `uw` for each
        /// lane along x, or along all three axes, [a pitch](Device::id_pitch) apart.
        LocalId = ".implicit_LOCAL_ID" | "local_id",
        /// 3 x `ud`: the threads in a group.
        LocalSize = ".implicit_LOCAL_SIZE" | "local_size",
        /// 3 x `ud`: the number of groups.
        GroupCount = ".implicit_GROUP_COUNT" | "group_count",
        /// `uq`: the address of this thread's own [`Kernel::private_bytes`], aligned to 64 bytes.
        PrivateBase = ".implicit_UNDEFINED_12" | "private_base",
        /// `uq`: the address of the [print buffer](crate::printf).
        PrintBuffer = ".implicit_UNDEFINED_11" | "print_buffer",
    } else {
        /// `uq`: the address of the runtime's description of the launch, for stack calls on skl and tgllp.
        ImplicitArguments = ".implicit_UNDEFINED_15",
        /// Whatever the registers at its offset hold: no part of the payload.
        Bound = ".implicit_UNDEFINED_16",
    }
}

impl InputKind {
    /// The element type and number of elements of an implicit input.
    pub const fn shape(self) -> Option<(Type, u32)> {
        match self {
            Self::Argument | Self::Bound => None,
            Self::LocalId => Some((Type::UW, 3)),
            Self::LocalSize | Self::GroupCount => Some((Type::UD, 3)),
            Self::PrivateBase | Self::ImplicitArguments | Self::PrintBuffer => Some((Type::UQ, 1)),
        }
    }
}

impl Kernel {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The marks of the instruction with that index.
    #[inline]
    pub fn marks_at(&self, index: usize) -> &[Mark] {
        self.marks.get(&index).map_or(&[], Vec::as_slice)
    }

    /// Adds a variable, with a name that cannot clash with those that Intel's compiler makes around inline assembly.
    pub fn declare(&mut self, kind: VariableKind) -> VarId {
        let prefix = match kind {
            VariableKind::General { .. } | VariableKind::Alias { .. } => 'v',
            VariableKind::Predicate { .. } => 'p',
            VariableKind::Address { .. } => 'a',
            VariableKind::Surface { .. } => 't',
            VariableKind::Sampler { .. } => 's',
        };
        let index = self.variables.len() as u32;
        self.variables.push(Variable { name: format!("{prefix}{index}"), kind });
        VarId::Declared(index)
    }

    /// Makes a label, for an [`Operation::Label`](crate::Operation::Label) to place.
    pub fn new_label(&mut self) -> Label {
        let index = self.labels.len() as u32;
        self.labels.push(format!("bb{index}"));
        Label(index)
    }

    /// An error about the kernel as a whole.
    pub fn error(&self, refusal: impl Into<Refusal>) -> Diagnostics {
        Diagnostics::error_at(self.location.as_ref().map(SourceLocation::position), refusal.into())
    }

    pub fn takes(&self, kind: InputKind) -> bool {
        self.inputs.iter().any(|input| input.kind == kind)
    }

    /// The byte of the register file at which a kernel's arguments must have ended.
    pub fn payload_end(device: &Device) -> u32 {
        device.grf_bytes * (device.default_registers - 1) - 1
    }

    /// Makes `variable` an input, and lays out all inputs anew for `device`.
    pub fn add_input(&mut self, kind: InputKind, variable: VarId, device: &Device) {
        let shape = self.state_elements(variable).map(|elements| (Type::UD, elements)).or(self.shape(variable));
        let bytes = shape.map_or(0, |(ty, elements)| ty.bytes() * elements);
        self.inputs.push(Input { kind, variable, offset: 0, bytes });
        self.lay_out_inputs(device.grf_bytes + self.per_thread_bytes(device), device);
    }

    /// The whole registers of its payload that hold the local ids. Those of work-items have one register, or all axes.
    pub fn per_thread_bytes(&self, device: &Device) -> u32 {
        let axis = 2 * device.id_pitch(self.attributes.lanes());
        let has_all = self.inputs.iter().any(|input| input.kind == InputKind::LocalId && input.bytes > axis);
        (if has_all || axis > device.grf_bytes { 3 * axis } else { axis }).next_multiple_of(device.grf_bytes)
    }

    /// As in the hardware's payload: the header in r0, and the inputs from byte `start` on. The local id is in r1
    /// if that is free.
    pub fn lay_out_inputs(&mut self, start: u32, device: &Device) {
        let grf = device.grf_bytes;
        let mut end = start;
        for index in 0..self.inputs.len() {
            let Input { kind, variable, bytes, .. } = self.inputs[index];
            if kind == InputKind::Bound {
                continue;
            }
            let mut offset = grf;
            if kind != InputKind::LocalId || start == grf {
                offset = end.next_multiple_of(self.alignment(variable, device));
                if offset % grf + bytes > grf {
                    offset = offset.next_multiple_of(grf);
                }
                end = offset + bytes;
            }
            self.inputs[index].offset = offset;
        }
    }

    /// The declaration of `variable`, unless it is predefined or unknown.
    pub fn variable(&self, variable: VarId) -> Option<&Variable> {
        match variable {
            VarId::Declared(index) => self.variables.get(index as usize),
            VarId::Predefined(_) => None,
        }
    }

    /// The element type and number of elements of a general variable: declared, alias or predefined.
    pub fn shape(&self, variable: VarId) -> Option<(Type, u32)> {
        if let VarId::Predefined(predefined) = variable {
            return self.state(variable).is_none().then_some(predefined.shape());
        }
        match self.variable(variable)?.kind {
            VariableKind::General { ty, elements, .. } | VariableKind::Alias { ty, elements, .. } => {
                Some((ty, elements))
            }
            _ => None,
        }
    }

    /// What a surface or sampler variable is, declared or predefined.
    pub fn state(&self, variable: VarId) -> Option<VariableKind> {
        match variable {
            VarId::BINDLESS_SURFACE => Some(VariableKind::Surface { elements: 1 }),
            VarId::BINDLESS_SAMPLER => Some(VariableKind::Sampler { elements: 1 }),
            _ => Some(self.variable(variable)?.kind)
                .filter(|kind| matches!(kind, VariableKind::Surface { .. } | VariableKind::Sampler { .. })),
        }
    }

    /// The number of elements of a surface or sampler variable.
    pub fn state_elements(&self, variable: VarId) -> Option<u32> {
        match self.state(variable)? {
            VariableKind::Surface { elements } | VariableKind::Sampler { elements } => Some(elements),
            _ => None,
        }
    }

    /// The variable that owns the bytes of `variable`, and the byte of it at which they start.
    pub fn root(&self, mut variable: VarId) -> (VarId, u32) {
        let mut start = 0_u32;
        while let Some(&Variable { kind: VariableKind::Alias { base, offset, .. }, .. }) = self.variable(variable) {
            if matches!(base, VarId::Declared(_)) && base >= variable {
                break;
            }
            (variable, start) = (base, start.saturating_add(offset));
        }
        (variable, start)
    }

    /// The alignment, in bytes, that the finalizer is sure to give a variable that is not an alias.
    pub fn alignment(&self, variable: VarId, device: &Device) -> u32 {
        match self.variable(variable).map(|variable| variable.kind) {
            Some(VariableKind::General { ty, elements, align }) => {
                let fills_a_register = elements.saturating_mul(ty.bytes()) >= device.grf_bytes;
                align.bytes(device).max(if fills_a_register { device.grf_bytes } else { ty.bytes() })
            }
            Some(VariableKind::Surface { .. } | VariableKind::Sampler { .. }) => 4,
            _ => device.grf_bytes,
        }
    }
}
