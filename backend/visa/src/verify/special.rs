//! ALU instructions whose operands follow rules of their own.

use std::mem::discriminant;

use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use crate::{Alu, Destination, Element, Execution, Modifiers, Opcode, Origin, Region, Source, Type, VariableKind};

impl Verifier<'_> {
    pub(super) fn movs(self, alu: &Alu, lanes: u32) -> Checked {
        let written = match alu.destinations[0] {
            Destination::Region { origin: Origin::Direct(element), stride: 1 } => self.state(element, lanes)?,
            _ => None,
        };
        let read = match alu.sources[0] {
            Source::Region { origin: Origin::Direct(element), region: Region::CONTIGUOUS, modifier: None } => {
                self.state(element, lanes)?
            }
            _ => None,
        };
        let ty = match (written, read) {
            (None, None) => return Err("movs reads or writes a surface or a sampler".to_owned().into()),
            (Some(_), None) => self.source(alu.sources[0], Modifiers::None, lanes)?,
            (None, Some(_)) => self.destination(alu.destinations[0], lanes)?,
            (Some(written), Some(read)) => {
                require!(discriminant(&written) == discriminant(&read), "surfaces and samplers do not mix");
                Type::UD
            }
        };
        one_of("the index's type", ty, &[Type::UD])
    }

    /// The kind of the variable, if it is a surface or a sampler.
    fn state(self, Element { variable, row, column }: Element, lanes: u32) -> Checked<Option<VariableKind>> {
        let Some(elements) = self.kernel.state_elements(variable) else { return Ok(None) };
        let name = self.kernel.variable_name(variable);
        require!(
            row == 0 && column.saturating_add(lanes) <= elements,
            "out of bounds: '{name}' has {elements} elements"
        );
        Ok(self.kernel.state(variable))
    }

    /// `fcvt` and `srnd`.
    pub(super) fn narrow_float(self, alu: &Alu, execution: Execution) -> Checked {
        use Type::*;
        let (to, sources) =
            (self.destination(alu.destinations[0], execution.size)?, self.sources(alu, execution.size)?);
        require!(
            matches!(alu.destinations[0], Destination::Region { origin: Origin::Direct(_), .. })
                && matches!(alu.sources[0], Source::Region { origin: Origin::Direct(_), .. }),
            "this conversion takes direct regions"
        );
        require!(!alu.saturate, "this instruction cannot saturate");
        let is_legal = matches!((to, &sources[..]), (UB, [HF] | [HF, UB | HF]) | (HF, [UB] | [F, UW | F]) | (UD, [F]));
        let is_hf8 = matches!((to, &sources[..]), (B, [HF]) | (HF, [B]));
        self.has(!is_hf8 || self.device.hf8, "hf8")?;
        require!(is_legal || is_hf8, "{} does not make {to} of these sources", alu.opcode);
        require!(execution.no_mask || (alu.opcode == Opcode::Fcvt && to.bytes() > 1), "this conversion needs NoMask");
        Ok(())
    }

    /// `invm` and `rsqtm`.
    pub(super) fn math_macro(self, alu: &Alu, execution: Execution) -> Checked {
        let Destination::Predicate(is_final) = alu.destinations[1] else {
            return Err("the second destination must be a predicate".to_owned().into());
        };
        self.predicate_slice(is_final, execution)?;
        self.types(alu, &[self.destination(alu.destinations[0], execution.size)?], &self.sources(alu, execution.size)?)
    }

    pub(super) fn plane(self, alu: &Alu, lanes: u32) -> Checked {
        one_of("execution size", lanes, &[8, 16])?;
        let coefficients = self.consecutive(alu.sources[0], 4, 16)?;
        let coordinates = self.consecutive(alu.sources[1], 2 * lanes, self.device.grf_bytes)?;
        self.types(alu, &[self.destination(alu.destinations[0], lanes)?], &[coefficients, coordinates])
    }

    /// The type of a source that is `count` elements from a multiple of `alignment` bytes on, whatever its region.
    fn consecutive(self, source: Source, count: u32, alignment: u32) -> Checked<Type> {
        let Source::Region { origin: Origin::Direct(element), modifier: None, .. } = source else {
            return Err("a source must be a direct region without a modifier".to_owned().into());
        };
        let ty = self.general(element.variable)?;
        let start = self.span(element, count * ty.bytes())?;
        require!(start.is_multiple_of(alignment), "a source is not aligned to {alignment} bytes");
        Ok(ty)
    }
}

/// What the instructions that combine lanes, and `lrp`, need beyond legal regions.
pub(super) fn lane_groups(alu: &Alu, lanes: u32) -> Checked {
    use Opcode::*;
    match alu.opcode {
        Sad2 | Sad2add => require!(lanes >= 2, "this instruction works on pairs of lanes"),
        Line => require!(
            matches!(alu.sources[0], Source::Region { region, .. } if region == Region::new(0, 4, 1)),
            "the first source of line has the region <0;4,1>"
        ),
        Dp2 | Dp3 | Dp4 | Dph | Lrp => {
            require!(alu.opcode == Lrp || lanes >= 4, "a dot product works on fours of lanes");
            let is_plain = |source: &Source| match *source {
                Source::Region { region: Region { vertical_stride, width, stride }, .. }
                    if !source.is_scalar(lanes) =>
                {
                    (width == 1 || stride == 1) && (width == lanes || vertical_stride == Some(width))
                }
                _ => true,
            };
            require!(
                alu.sources.iter().all(is_plain)
                    && matches!(alu.destinations[0], Destination::Region { stride: 1, .. }),
                "this instruction takes only contiguous and scalar regions"
            );
        }
        _ => {}
    }
    Ok(())
}
