//! Writes each piece of a bale as an instruction on variables.

use genx_dialects::{
    Address, Direct, ElementType, FixedState, Flags, Form, Guard, Immediate, Indirect, Instruction, Operand, State,
    VariableClass,
};
use genx_visa::{Mark, Opcode};

use super::variables::{Extent, Home, Writer};
use crate::{
    bales::{flags_offset, region_of},
    idioms::without_bitcasts,
    marks::marked,
    planning::pieces::{
        BaleDemands, OperandDemand, PREDICATE_PART, Piece, RegionAddressing, is_mask_offset, part_of, pieces, rows_in,
    },
    prelude::*,
};

/// An indirect operand adds less than this many bytes to its address.
const INDIRECT_REACH: u32 = 512;
/// Address registers are few, so only the latest addresses are used again.
const REMEMBERED_ADDRESSES: usize = 2;

impl<'c> Writer<'_, 'c> {
    pub fn bale(&mut self, op: Op<'c>, mut bale: Instruction<'c>, in_loop: bool) -> Result<'c> {
        if let Some(result) = op.optional_result() {
            self.prepare_destination(op, &bale, in_loop)?;
            bale.operands[0].value = Some(result);
        }
        let is_alu = matches!(bale.operation, View::VisaAlu(_));
        let clears = matches!(bale.operands[..], [_, Operand { form: Form::Immediate(Immediate { bits: 0, .. }), .. }]);
        let sizes = if bale.pieces.is_empty() { vec![bale.lanes] } else { std::mem::take(&mut bale.pieces) };
        for piece in pieces(&sizes) {
            let mut instruction = Instruction::new(bale.operation.clone(), piece.size, vec![]);
            for (position, &operand) in bale.operands.iter().enumerate() {
                self.uses_floats |= !clears && region_of(operand.form, 1).is_some_and(|direct| direct.ty.is_float());
                let placed = match (operand.form, operand.value) {
                    (Form::Guard(guard), Some(value)) => {
                        self.guard(value, guard, piece, &mut instruction.mask_offset)?
                    }
                    (Form::State(State { kind }) | Form::FixedState(FixedState { kind, .. }), _) => {
                        self.state(kind, operand)?
                    }
                    (_, Some(value)) if value.shape().is_mask() => {
                        self.flags(operand, value, piece, &mut instruction.mask_offset)?
                    }
                    (_, Some(value)) if is_alu => self.region(operand, value, bale.lanes, piece, position == 0)?,
                    (_, Some(value)) => self.payload(operand, value)?,
                    (Form::Immediate(Immediate { ty: ty @ (ElementType::V | ElementType::UV), bits }), None) => {
                        Operand::immediate(ty, bits.unbounded_shr(4 * piece.start))
                    }
                    (Form::Immediate(Immediate { ty: ElementType::VF, bits }), None) => {
                        Operand::immediate(ElementType::VF, bits.unbounded_shr(8 * piece.start))
                    }
                    (_, None) => operand,
                };
                instruction.operands.push(placed);
            }
            self.b.op(instruction);
        }
        Ok(())
    }

    /// Brings the old value into the result's variable, or says that there is none.
    fn prepare_destination(&mut self, op: Op<'c>, bale: &Instruction<'c>, in_loop: bool) -> Result<'c> {
        let (result, base) = (op.result(), bale.operands[0].value);
        let home = self.home(result)?;
        if let Some(old) = base.and_then(|base| self.classes.class(base)).map(Home::Class) {
            if old != home {
                self.copy(home, old, result.shape());
            }
            return Ok(());
        }
        let writes_all_at_once = base.is_none() && bale.pieces.len() == 1;
        let is_source =
            matches!(home, Home::Class(class) if self.classes.is_live(class, self.classes.liveness.reads_at(op)));
        if (in_loop || self.indexed.contains(&home)) && !writes_all_at_once && !is_source {
            self.start_lifetime(home, result.shape());
        }
        Ok(())
    }

    /// Notes the variables that are read or written through an address.
    pub fn find_indexed(&mut self, cfg: &Cfg<'c>) {
        let operands = cfg.ops().into_iter().filter_map(|op| op.get::<Instruction>()).flat_map(|bale| bale.operands);
        let values = operands.filter(|operand| operand.index.is_some()).filter_map(|operand| operand.value);
        self.indexed = values.filter_map(|value| self.classes.class(value)).map(Home::Class).collect();
    }

    /// Without this, the finalizer takes a variable that is written in parts to be live all around a loop, and one that is
    /// indexed from the kernel's start.
    pub fn start_lifetime(&mut self, home: Home<'c>, shape: Shape) {
        if !shape.is_mask() {
            let variable = self.general(home, shape, Extent::of(0));
            self.b.op(visa::LifetimeStart { variable });
        }
    }

    fn flags(
        &mut self,
        operand: Operand<'c>,
        value: Value<'c>,
        piece: Piece,
        mask_offset: &mut u32,
    ) -> Result<'c, Operand<'c>> {
        let offset = flags_offset(operand.form);
        let variable;
        (variable, *mask_offset) = self.predicate(self.home(value)?, offset + piece.start, piece.size);
        Ok(flags_of(variable))
    }

    fn guard(
        &mut self,
        value: Value<'c>,
        guard: Guard,
        piece: Piece,
        mask_offset: &mut u32,
    ) -> Result<'c, Operand<'c>> {
        let (mut variable, offset) = self.predicate(self.home(value)?, guard.offset + piece.start, piece.size);
        if is_mask_offset(offset, piece.size) {
            *mask_offset = offset;
        } else {
            let bits = self.declare(VariableClass::General, ElementType::UD, 1, None);
            let (written, read) = (destination(bits, ElementType::UD, 0), source(bits, ElementType::UD, 0, 0));
            self.alu(Opcode::Mov, 1, vec![written, flags_of(variable)]);
            self.alu(Opcode::Shr, 1, vec![written, read, Operand::immediate(ElementType::UW, offset.into())]);
            variable = self.declare(VariableClass::Predicate, ElementType::Bool, piece.size, None);
            self.alu(Opcode::Setp, piece.size, vec![flags_of(variable), read]);
        }
        Ok(Operand::new(Form::Guard(Guard { offset: 0, ..guard }), variable))
    }

    fn region(
        &mut self,
        operand: Operand<'c>,
        value: Value<'c>,
        lanes: u32,
        piece: Piece,
        is_written: bool,
    ) -> Result<'c, Operand<'c>> {
        let location = self.b.location();
        let unfit = || location.error("a piece of this bale is not a region");
        let direct = region_of(operand.form, lanes).ok_or_else(unfit)?;
        let (region, bytes) = (direct.region(), direct.ty.bytes());
        let per_row = matches!(operand.form, Form::Indirect(Indirect { per_row: true, .. }));
        let rows = if per_row { rows_in(region, piece) } else { 1 };
        let part = part_of(region, lanes, piece).ok_or_else(unfit)?;
        let extent = Extent::of(part.end(piece.size) as u32 * bytes);
        let variable = self.general(self.home(value)?, without_bitcasts(value).shape(), extent);
        let encoded = |region| Direct { modifier: direct.modifier, ..Direct::new(direct.ty, region) };
        let Some(index) = operand.index else {
            return Ok(Operand::new(Form::Direct(encoded(hardware_region(part, piece.size, is_written))), variable));
        };

        let start = part.offset * bytes;
        // If the finalizer splits the instruction, each half's offset must be within reach too.
        let is_within_reach = start / INDIRECT_REACH == (part.end(piece.size) as u32 - 1) * bytes / INDIRECT_REACH;
        let base = if is_within_reach { start - start % INDIRECT_REACH } else { start };
        let first = if per_row { piece.start / region.width } else { 0 };
        // The variable may have padding after the value.
        let within = Mark::Within { start: 0, end: value.shape().bytes().into() };
        let address = marked(self.b, [within], || self.address(variable, base, index, first, rows))?;
        let part = if rows > 1 {
            Region { vstride: 0, stride: 0, ..region }
        } else {
            hardware_region(part, piece.size, is_written)
        };
        let form = Form::Indirect(encoded(Region { offset: (start - base) / bytes, ..part }).indirect(rows > 1));
        Ok(Operand { form, value: Some(variable), index: Some(address) })
    }

    /// The addresses `count` lanes of `index`, from lane `first` on, past byte `offset` of `variable`.
    fn address(
        &mut self,
        variable: Value<'c>,
        offset: u32,
        index: Value<'c>,
        first: u32,
        count: u32,
    ) -> Result<'c, Value<'c>> {
        let origin = Operand::new(Form::Address(Address { offset }), variable);
        let key = [origin, Operand::direct(index, ElementType::UW, Region::run(first, count))];
        if let Some(&(_, address)) =
            self.addresses.iter().rev().take(REMEMBERED_ADDRESSES).find(|(known, _)| *known == key)
        {
            return Ok(address);
        }
        let indices = self.general(self.home(index)?, without_bitcasts(index).shape(), Extent::of(0));
        let address = self.declare(VariableClass::Address, ElementType::UW, count, None);
        let written = Operand::new(Form::Address(Address { offset: 0 }), address);
        self.alu(
            Opcode::AddrAdd,
            count,
            vec![written, origin, source(indices, ElementType::UW, first, (count > 1).into())],
        );
        self.addresses.push((key, address));
        Ok(address)
    }

    /// An operand of a message: whole registers, or with a stride of 0 one element.
    fn payload(&mut self, operand: Operand<'c>, value: Value<'c>) -> Result<'c, Operand<'c>> {
        let shape = without_bitcasts(value).shape();
        let direct = region_of(operand.form, shape.lanes)
            .ok_or_else(|| self.b.location().error("a message needs direct operands"))?;
        let extent =
            Extent { size: (direct.offset + direct.width) * direct.ty.bytes(), register_aligned: direct.stride != 0 };
        let extent =
            if matches!(operand.form, Form::Whole(_)) { Extent { size: shape.bytes(), ..extent } } else { extent };
        Ok(Operand::new(Form::Direct(direct), self.general(self.home(value)?, shape, extent)))
    }

    /// Copies a value of `shape`.
    pub fn copy(&mut self, to: Home<'c>, from: Home<'c>, shape: Shape) {
        if shape.is_mask() {
            for lane in (0..shape.lanes).step_by(PREDICATE_PART as usize) {
                let size = (shape.lanes - lane).next_power_of_two().min(PREDICATE_PART);
                let [to, from] = [to, from].map(|home| flags_of(self.predicate(home, lane, size).0));
                self.alu(Opcode::Or, size, vec![to, from, from]);
            }
            return;
        }
        let units = [Element::I32, Element::I16, Element::I8]
            .into_iter()
            .find_map(|unit| shape.reinterpreted(unit))
            .expect("whole bytes");
        let (ty, element_bytes) = (units.element.visa_type(false), units.element.bytes());
        let demand = OperandDemand::Region {
            region: Region::run(0, units.lanes),
            element_bytes,
            addressing: RegionAddressing::Direct,
            is_written: true,
        };
        // A variable that exists already cannot grow.
        let demands = BaleDemands {
            lanes: units.lanes,
            most_lanes: self.target.max_lanes,
            may_pad: ![to, from].iter().any(|home| matches!(home, Home::Variable(_))),
            operands: vec![demand],
        };
        for Piece { start, size } in pieces(&demands.split(self.target.device).expect("single lanes are legal").sizes) {
            let extent = Extent::of((start + size) * element_bytes);
            let [to, from] = [to, from].map(|home| self.general(home, shape, extent));
            self.alu(Opcode::Mov, size, vec![destination(to, ty, start), source(from, ty, start, (size > 1).into())]);
        }
    }

    pub fn alu(&self, opcode: Opcode, lanes: u32, operands: Vec<Operand<'c>>) {
        self.b.op(alu(opcode, lanes, operands));
    }
}

pub fn alu(opcode: Opcode, lanes: u32, operands: Vec<Operand<'_>>) -> Instruction<'_> {
    Instruction::new(visa::Alu { opcode, saturate: false }, lanes, operands)
}

/// vISA writes a line of sources as rows of one element, which may cross a register.
fn hardware_region(region: Region, size: u32, is_written: bool) -> Region {
    match region.uniform_stride(size) {
        Some(stride) if is_written => Region::strided(region.offset, size, stride),
        Some(stride) => {
            Region { offset: region.offset, vstride: if size == 1 { 0 } else { stride }, width: 1, stride: 0 }
        }
        None => region,
    }
}

pub fn destination(variable: Value<'_>, ty: ElementType, offset: u32) -> Operand<'_> {
    Operand::direct(variable, ty, Region::run(offset, 1))
}

pub fn source(variable: Value<'_>, ty: ElementType, offset: u32, stride: u32) -> Operand<'_> {
    Operand::direct(variable, ty, Region { offset, vstride: stride, width: 1, stride: 0 })
}

pub fn flags_of(variable: Value<'_>) -> Operand<'_> {
    Operand::new(Form::Flags(Flags { offset: 0 }), variable)
}
