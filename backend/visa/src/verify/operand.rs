//! Regions, raw operands and predicates stay inside their variables.

use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use crate::{Element, Execution, Origin, Predefined, Raw, Region, Scalar, Type, VarId, VariableKind};

impl Verifier<'_> {
    /// The type of a general variable.
    pub(super) fn general(self, variable: VarId) -> Checked<Type> {
        self.within(variable, 0)
    }

    /// The type of a general variable that has at least `end` bytes.
    pub(super) fn within(self, variable: VarId, end: u64) -> Checked<Type> {
        let name = self.kernel.variable_name(variable);
        let (ty, elements) = self.kernel.shape(variable).ok_or_else(|| format!("'{name}' is no general variable"))?;
        let mut bytes = u64::from(ty.bytes()) * u64::from(elements);
        if matches!(variable, VarId::Predefined(Predefined::Arguments | Predefined::Results)) {
            bytes = bytes / 64 * u64::from(self.device.grf_bytes);
        }
        require!(end <= bytes, "out of bounds: '{name}' has {bytes} bytes, and {end} are needed");
        Ok(ty)
    }

    pub(super) fn writable(self, variable: VarId) -> Checked {
        use Predefined::*;
        if let VarId::Predefined(predefined) = self.kernel.root(variable).0 {
            let is_given = matches!(
                predefined,
                R0 | Ce0 | GroupIdX | GroupIdY | GroupIdZ | HardwareId | ThreadX | ThreadY | Color
            );
            require!(!is_given, "{predefined} is read-only");
        }
        Ok(())
    }

    /// Whether a general variable can be a payload and has an address.
    pub(super) fn in_general_registers(self, variable: VarId) -> bool {
        matches!(
            self.kernel.root(variable).0,
            VarId::Declared(_) | VarId::Predefined(Predefined::Arguments | Predefined::Results)
        )
    }

    pub(super) fn predicate_lanes(self, variable: VarId) -> Checked<u32> {
        match self.kernel.variable(variable).map(|variable| variable.kind) {
            Some(VariableKind::Predicate { lanes }) => Ok(lanes),
            _ => Err(format!("'{}' is no predicate", self.kernel.variable_name(variable)).into()),
        }
    }

    pub(super) fn predicate_slice(self, variable: VarId, execution: Execution) -> Checked {
        let (lanes, end) = (self.predicate_lanes(variable)?, execution.mask_offset + execution.size);
        require!(
            end <= lanes,
            "predicate '{}' has {lanes} lanes, and {end} are needed",
            self.kernel.variable_name(variable)
        );
        Ok(())
    }

    pub(super) fn address_slice(self, variable: VarId, first: u32, count: u32) -> Checked {
        let name = self.kernel.variable_name(variable);
        let Some(VariableKind::Address { elements }) = self.kernel.variable(variable).map(|v| v.kind) else {
            return Err(format!("'{name}' is no address variable").into());
        };
        require!(first.saturating_add(count) <= elements, "out of bounds: '{name}' has {elements} addresses");
        Ok(())
    }

    /// Checks the `bytes` from `element` on, and gives their offset in the variable that owns them.
    pub(super) fn span(self, element: Element, bytes: u32) -> Checked<u32> {
        let ty = self.general(element.variable)?;
        let per_row = self.device.grf_bytes / ty.bytes();
        require!(element.column < per_row, "column {} is past the {per_row} of a register", element.column);
        let start = element.byte_offset(ty, self.device);
        self.within(element.variable, start + u64::from(bytes))?;
        Ok(self.kernel.root(element.variable).1 + start as u32)
    }

    /// The type of a legal source region.
    pub(super) fn source_region(self, origin: Origin, region: Region, lanes: u32) -> Checked<Type> {
        let Region { vertical_stride, width, stride } = region;
        one_of("the width", width, &[1, 2, 4, 8, 16])?;
        one_of("the stride", stride, &[0, 1, 2, 4])?;
        require!(width <= lanes, "the width, {width}, exceeds the execution size");
        let (rows, row_elements) = (lanes / width, (width - 1) * stride + 1);
        if let Some(vertical_stride) = vertical_stride {
            one_of("the vertical stride", vertical_stride, &[0, 1, 2, 4, 8, 16, 32])?;
            return self.elements(origin, (rows - 1) * vertical_stride + row_elements);
        }
        let Origin::Indirect { address, element, ty, .. } = origin else {
            return Err("a direct region needs a vertical stride".to_owned().into());
        };
        self.address_slice(address, element, rows)?;
        self.has(ty.bytes() > 1 || self.device.multi_address_bytes, "multi-address regions of bytes")?;
        self.elements(origin, row_elements)
    }

    /// The type of a legal destination region.
    pub(super) fn destination_region(self, origin: Origin, stride: u32, lanes: u32) -> Checked<Type> {
        one_of("the destination's stride", stride, &[1, 2, 4])?;
        if let Origin::Direct(element) = origin {
            self.writable(element.variable)?;
            if element == Element::first(VarId::NULL) && lanes == 1 {
                return self.general(element.variable);
            }
        }
        self.elements(origin, (lanes - 1) * stride + 1)
    }

    /// The type of `count` consecutive elements, which must lie within two registers.
    fn elements(self, origin: Origin, count: u32) -> Checked<Type> {
        let grf = self.device.grf_bytes;
        let (ty, start) = match origin {
            Origin::Direct(element) => {
                require!(element.variable != VarId::NULL, "a region cannot be %null");
                let ty = self.general(element.variable)?;
                (ty, self.span(element, count * ty.bytes())?)
            }
            Origin::Indirect { address, element, offset, ty } => {
                self.address_slice(address, element, 1)?;
                require!((-512..512).contains(&offset), "indirect offset {offset} is outside -512 to 511");
                require!(ty.packed_lanes().is_none(), "only immediates can have type {ty}");
                require!(ty != Type::BF, "an indirect region cannot have type bf");
                (ty, 0)
            }
        };
        let registers = (start % grf + count * ty.bytes()).div_ceil(grf);
        require!(registers <= 2, "an operand spans {registers} registers, and may span two");
        Ok(ty)
    }

    /// The type of a payload of `bytes`.
    pub(super) fn raw(self, raw: Raw, bytes: u32) -> Checked<Type> {
        let name = self.kernel.variable_name(raw.variable);
        let (root, start) = self.kernel.root(raw.variable);
        require!(self.in_general_registers(root), "{name} cannot be this operand");
        let ty = self.within(raw.variable, u64::from(raw.offset) + u64::from(bytes))?;
        // The finalizer moves a small variable to the start of a register, unless it is an input.
        let place = self.kernel.inputs.iter().find(|input| input.variable == root).map_or(0, |input| input.offset);
        require!(
            [place, start + raw.offset].iter().all(|offset| offset.is_multiple_of(self.device.grf_bytes)),
            "raw operand '{name}.{}' does not start a register",
            raw.offset
        );
        Ok(ty)
    }

    /// As [`Self::raw`], for an operand that may be absent.
    pub(super) fn optional_raw(self, raw: Raw, bytes: u32) -> Checked<Option<Type>> {
        (raw != Raw::NULL).then(|| self.raw(raw, bytes)).transpose()
    }

    pub(super) fn scalar(self, scalar: Scalar) -> Checked<Type> {
        match scalar {
            Scalar::Immediate(immediate) => Ok(immediate.ty()),
            Scalar::Element(element) => self.elements(Origin::Direct(element), 1),
        }
    }

    /// The value of a variable is checked when it runs.
    pub(super) fn integer_below(self, what: &str, scalar: Scalar, end: u32) -> Checked {
        if let Scalar::Immediate(immediate) = scalar {
            require!(immediate.bits() < end.into(), "{what} is {}, and must be less than {end}", immediate.bits());
        }
        self.integer(what, scalar)
    }

    pub(super) fn integer(self, what: &str, scalar: Scalar) -> Checked {
        let ty = self.scalar(scalar)?;
        require!(ty.is_integer() && ty.bytes() <= 4 && ty.packed_lanes().is_none(), "{what} cannot have type {ty}");
        Ok(())
    }
}
