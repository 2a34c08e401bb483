//! The operands that each ALU instruction takes.

use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use super::special::lane_groups;
use crate::{
    Alu, Destination, Element, Execution, Instruction, Int64, Modifier, Modifiers, Opcode, Origin, Predicate, Region,
    Source, Type, VarId,
};

pub(super) fn takes_predicate(alu: &Alu) -> bool {
    use Opcode::*;
    let on_predicates = matches!(alu.sources.first(), Some(Source::Predicate(_)));
    !on_predicates && !matches!(alu.opcode, Cmp(_) | Setp | AddrAdd | Min | Max | Movs | Fcvt | Srnd)
}

impl Verifier<'_> {
    pub(super) fn alu(self, alu: &Alu, instruction: &Instruction) -> Checked {
        let (info, execution) = (alu.opcode.info(), instruction.execution);
        self.has((info.available)(self.device), info.mnemonic)?;
        one_of("the number of destinations", alu.destinations.len(), &[info.destinations])?;
        one_of("the number of sources", alu.sources.len(), &[info.sources])?;
        let is_region = |source: &Source| matches!(source, Source::Region { .. } | Source::Immediate(_));
        require!(!alu.saturate || alu.sources.iter().all(is_region), "this instruction cannot saturate");
        match alu.opcode {
            Opcode::Sel => require!(instruction.predicate.is_some(), "sel needs a predicate"),
            Opcode::Add3o => require!(
                instruction.predicate.is_some_and(|predicate| predicate == Predicate::new(predicate.variable)),
                "add3.o needs a plain predicate to write"
            ),
            Opcode::Movs => require!(!alu.saturate, "this instruction cannot saturate"),
            _ => {}
        }

        match (alu.opcode, alu.destinations[0], alu.sources[0]) {
            (Opcode::AddrAdd, ..) => self.addr_add(alu, execution.size),
            (Opcode::Movs, ..) => self.movs(alu, execution.size),
            (Opcode::Fcvt | Opcode::Srnd, ..) => self.narrow_float(alu, execution),
            (Opcode::Invm | Opcode::Rsqtm, ..) => self.math_macro(alu, execution),
            (Opcode::Plane, ..) => self.plane(alu, execution.size),
            (Opcode::Mov, destination, Source::Predicate(predicate)) => {
                one_of("execution size", execution.size, &[1])?;
                let (ty, lanes) = (self.destination(destination, 1)?, self.predicate_lanes(predicate)?);
                require!(
                    ty.is_integer() && (lanes..=32).contains(&(8 * ty.bytes())),
                    "{ty} cannot take {lanes} predicate bits"
                );
                Ok(())
            }
            (_, Destination::Predicate(destination), _) => self.to_predicate(alu, destination, execution),
            (Opcode::Setp, ..) => Err("setp writes a predicate".to_owned().into()),
            _ => self.on_regions(alu, execution.size, instruction.predicate.is_some()),
        }
    }

    fn on_regions(self, alu: &Alu, lanes: u32, predicated: bool) -> Checked {
        let destinations = alu.destinations.iter().map(|&destination| self.destination(destination, lanes));
        let (destinations, sources) = (destinations.collect::<Checked<Vec<_>>>()?, self.sources(alu, lanes)?);
        self.types(alu, &destinations, &sources)?;
        lane_groups(alu, lanes)?;
        let converts_bf = (destinations[0] == Type::BF) != (sources[0] == Type::BF);
        require!(
            !converts_bf || !matches!(alu.sources[0], Source::Immediate(i) if i.ty() == Type::VF),
            "vf does not convert to bf"
        );
        require!(!predicated || !converts_bf, "a conversion of bf cannot be predicated");
        match (alu.opcode, alu.destinations[0]) {
            (Opcode::Bfe | Opcode::Bfi, _) => one_of("execution size", lanes, &[1, 4, 8, 16, 32]),
            (Opcode::Madw, destination) => self.madw(destination, alu.sources[2], lanes),
            (Opcode::Cmp(_), Destination::Region { origin: Origin::Indirect { .. }, .. }) => {
                Err("cmp cannot have an indirect destination".to_owned().into())
            }
            (opcode, Destination::Region { origin: Origin::Indirect { ty, .. }, stride }) if ty.bytes() == 8 => {
                // Without 64-bit regions, the finalizer copies the result as one run of dwords.
                let is_one_run = stride == 1 && (!predicated || opcode == Opcode::Sel);
                self.has(
                    is_one_run || self.device.int64 != Int64::Emulated,
                    "strided or predicated indirect writes of 64 bits",
                )
            }
            _ => Ok(()),
        }
    }

    /// The finalizer makes several instructions of it, and adds the third source last, without its sign.
    fn madw(self, destination: Destination, addend: Source, lanes: u32) -> Checked {
        let Destination::Region { origin: Origin::Direct(result), stride: 1 } = destination else {
            return Err("madw needs a direct destination with stride 1".to_owned().into());
        };
        let grf = self.device.grf_bytes;
        require!(4 * lanes <= grf, "madw takes at most {} lanes", grf / 4);
        require!(self.span(result, grf + 4 * lanes)?.is_multiple_of(grf), "madw's result must start a register");
        let is_safe = match addend {
            Source::Immediate(immediate) => immediate.ty() == Type::UD || immediate.bits() >> 31 == 0,
            Source::Region { origin: Origin::Direct(Element { variable, .. }), modifier: None, .. } => {
                self.general(variable)? == Type::UD
                    && self.kernel.root(variable).0 != self.kernel.root(result.variable).0
            }
            _ => false,
        };
        require!(is_safe, "madw adds an unsigned immediate, or a plain ud region apart from its result");
        Ok(())
    }

    fn to_predicate(self, alu: &Alu, destination: VarId, execution: Execution) -> Checked {
        self.predicate_slice(destination, execution)?;
        if alu.opcode.info().modifiers == Modifiers::Logic {
            return alu.sources.iter().try_for_each(|source| match *source {
                Source::Predicate(source) => self.predicate_slice(source, execution),
                _ => Err("logic on predicates takes only predicates".into()),
            });
        }
        require!(matches!(alu.opcode, Opcode::Cmp(_) | Opcode::Setp), "this instruction cannot write a predicate");
        if alu.opcode == Opcode::Setp && alu.sources[0].is_scalar(execution.size) {
            // The finalizer makes one NoMask move of it, to either half of the flag register.
            require!(execution.mask_offset.is_multiple_of(16), "setp of a scalar needs M1 or M5");
        }
        self.types(alu, &[], &self.sources(alu, execution.size)?)
    }

    fn addr_add(self, alu: &Alu, lanes: u32) -> Checked {
        let Destination::Address { variable, element } = alu.destinations[0] else {
            return Err("addr_add writes an address variable".to_owned().into());
        };
        self.address_slice(variable, element, lanes)?;
        match alu.sources[0] {
            Source::Address { variable, element, width } => {
                one_of("the width", width, &[1, lanes])?;
                self.address_slice(variable, element, width)?;
            }
            Source::AddressOf { variable, offset } => {
                self.within(variable, u64::try_from(offset).map_err(|_| "the address is before its variable")? + 1)?;
                require!(self.in_general_registers(variable), "this predefined variable has no address");
            }
            _ => return Err("addr_add adds to an address".to_owned().into()),
        }
        let info = alu.opcode.info();
        one_of("the offset's type", self.source(alu.sources[1], info.modifiers, lanes)?, info.types)
    }

    pub(super) fn destination(self, destination: Destination, lanes: u32) -> Checked<Type> {
        match destination {
            Destination::Region { origin, stride } => self.destination_region(origin, stride, lanes),
            _ => Err("the destination must be a region".to_owned().into()),
        }
    }

    pub(super) fn sources(self, alu: &Alu, lanes: u32) -> Checked<Vec<Type>> {
        alu.sources.iter().map(|&source| self.source(source, alu.opcode.info().modifiers, lanes)).collect()
    }

    /// The type of each lane of a legal region or immediate.
    pub(super) fn source(self, source: Source, modifiers: Modifiers, lanes: u32) -> Checked<Type> {
        match source {
            Source::Region { origin, region, modifier } => {
                if let Some(modifier) = modifier {
                    let class = if modifier == Modifier::Not { Modifiers::Logic } else { Modifiers::Arithmetic };
                    require!(class == modifiers, "this instruction does not take {modifier}");
                }
                let ty = self.source_region(origin, region, lanes)?;
                let splits = self.device.int64 == Int64::Emulated && matches!(ty, Type::Q | Type::UQ);
                self.has(!splits || has_one_stride(region, lanes), "2D regions of 64-bit integers")?;
                Ok(ty)
            }
            Source::Immediate(immediate) => {
                let ty = immediate.ty();
                self.has(ty != Type::VF || self.device.packed_float_immediates, "vf immediates")?;
                require!(ty != Type::BF, "there are no immediates of type bf");
                require!(
                    ty.packed_lanes().is_none_or(|packed| lanes <= packed),
                    "an immediate of type {ty} has too few lanes"
                );
                Ok(ty.unpacked())
            }
            _ => Err("a source must be a region or an immediate".to_owned().into()),
        }
    }
}

fn has_one_stride(Region { vertical_stride, width, stride }: Region, lanes: u32) -> bool {
    vertical_stride.is_some_and(|vertical| width == 1 || width == lanes || vertical == width * stride)
}
