//! Variables, inputs and sizes.

use std::collections::HashSet;

use genx_diagnostics::{Checked, Refusal, one_of, require};

use super::Verifier;
use crate::{Input, InputKind, Kernel, Type, VarId, VariableKind};

/// A direct operand has one byte for its row.
const MAX_VARIABLE_REGISTERS: u64 = 256;

impl Verifier<'_> {
    pub(super) fn header(self) -> Checked {
        let (kernel, device) = (self.kernel, self.device);
        require!(!kernel.name.is_empty() && !kernel.name.contains('\0'), "its name is empty or holds a NUL");
        if kernel.slm_bytes > device.slm_bytes {
            let (bytes, name, most) = (kernel.slm_bytes, device.name, device.slm_bytes);
            return Err(Refusal::limit(format_args!(
                "it needs {bytes} bytes of shared local memory, and {name} has {most}"
            )));
        }
        let sizes = Vec::from_iter(device.subgroup_sizes());
        kernel.attributes.work_item_lanes.map_or(Ok(()), |lanes| one_of("its number of work-items", lanes, &sizes))?;
        self.function.map_or(Ok(()), |registers| self.function_header(registers))?;
        self.variables()?;
        let mut names = HashSet::new();
        for name in &kernel.labels {
            require!(is_name(name, "_-$@?") && names.insert(name), "label '{name}' is no identifier, or not unique");
        }
        for (index, input) in kernel.inputs.iter().enumerate() {
            let name = kernel.variable_name(input.variable);
            self.input(input, &kernel.inputs[..index]).map_err(|why| format!("input '{name}': {why}"))?;
        }
        Ok(())
    }

    pub(super) fn variables(self) -> Checked {
        let mut names = HashSet::new();
        for (index, variable) in self.kernel.variables.iter().enumerate() {
            let name = &variable.name;
            require!(is_name(name, "_"), "'{name}' is no identifier");
            require!(names.insert(name), "'{name}' is declared twice");
            self.variable(VarId::Declared(index as u32), variable.kind).map_err(|why| format!("'{name}': {why}"))?;
        }
        Ok(())
    }

    pub(super) fn variable(self, id: VarId, kind: VariableKind) -> Checked {
        match kind {
            VariableKind::General { ty, elements, .. } => self.size(ty, elements).map(drop),
            VariableKind::Alias { ty, elements, base, offset } => {
                require!(matches!(base, VarId::Predefined(_)) || base < id, "it is declared before its base");
                let end = u64::from(offset) + self.size(ty, elements)?;
                self.within(base, end)?;
                let (root, start) = self.kernel.root(id);
                require!(
                    start.is_multiple_of(ty.bytes()) && self.kernel.alignment(root, self.device) >= ty.bytes(),
                    "it is not aligned to its type, {ty}"
                );
                Ok(())
            }
            VariableKind::Predicate { lanes } => one_of("the number of lanes", lanes, &[1, 2, 4, 8, 16, 32]),
            VariableKind::Address { elements } => {
                require!((1..=16).contains(&elements), "an address variable has 1 to 16 elements");
                Ok(())
            }
            VariableKind::Surface { elements } | VariableKind::Sampler { elements } => {
                self.size(Type::UD, elements).map(drop)
            }
        }
    }

    fn size(self, ty: Type, elements: u32) -> Checked<u64> {
        let bytes = u64::from(elements) * u64::from(ty.bytes());
        let most = MAX_VARIABLE_REGISTERS * u64::from(self.device.grf_bytes);
        require!(ty.packed_lanes().is_none(), "only immediates can have type {ty}");
        require!((1..=most).contains(&bytes), "it has {bytes} bytes, and a variable has 1 to {most}");
        Ok(bytes)
    }

    fn input(self, input: &Input, earlier: &[Input]) -> Checked {
        let Input { kind, variable, offset, bytes } = *input;
        let (ty, elements) = match self.kernel.variable(variable).map(|variable| variable.kind) {
            Some(VariableKind::General { ty, elements, .. }) => (ty, elements),
            Some(VariableKind::Surface { elements } | VariableKind::Sampler { elements }) => (Type::UD, elements),
            _ => return Err("it is no general variable of its own".to_owned().into()),
        };
        one_of("its size", bytes, &[ty.bytes() * elements])?;
        let axis_bytes = self.kernel.attributes.work_item_lanes.map(|lanes| 2 * self.device.id_pitch(lanes));
        match (kind, axis_bytes) {
            (InputKind::LocalId, Some(axis)) => one_of("its size", bytes, &[axis, 3 * axis])?,
            (InputKind::LocalId, None) if bytes == 12 => {}
            _ => kind.shape().map_or(Ok(()), |(ty, elements)| one_of("its size", bytes, &[ty.bytes() * elements]))?,
        }
        let grf = self.device.grf_bytes;
        let alignment = self.kernel.alignment(variable, self.device);
        let all = grf * self.device.default_registers;
        let end = if kind == InputKind::Bound { all } else { Kernel::payload_end(self.device) };
        require!(offset >= grf && offset.saturating_add(bytes) <= end, "it lies outside the payload");
        require!(offset.is_multiple_of(alignment), "its offset is not a multiple of {alignment}");
        require!(bytes >= grf || offset % grf + bytes <= grf, "it crosses a register boundary");
        for other in earlier {
            let apart = offset + bytes <= other.offset || other.offset + other.bytes <= offset;
            require!(
                apart && other.variable != variable,
                "it overlaps '{}'",
                self.kernel.variable_name(other.variable)
            );
        }
        Ok(())
    }
}

pub(super) fn is_name(name: &str, symbols: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || symbols.contains(c))
}
