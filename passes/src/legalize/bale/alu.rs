//! An ALU bale while it is being put together, and what it costs.

use genx_dialects::{ElementType, Form, Instruction, Operand, Whole, visa};
use genx_visa::Opcode;

use super::Baler;
use crate::{
    bales::region_of,
    planning::pieces::{BaleDemands, OperandDemand, PREDICATE_PART, RegionAddressing, Split},
};

#[derive(Clone, Debug)]
pub struct Bale<'c> {
    pub opcode: Opcode,
    pub saturate: bool,
    pub lanes: u32,
    pub destination: Operand<'c>,
    pub sources: Vec<Operand<'c>>,
    pub guard: Option<Operand<'c>>,
}

impl<'c> Bale<'c> {
    /// A bale whose result is a new value.
    pub fn new(opcode: Opcode, ty: ElementType, lanes: u32, sources: Vec<Operand<'c>>) -> Self {
        let destination = Operand::bare(Form::Whole(Whole { ty }));
        Self { opcode, saturate: false, lanes, destination, sources, guard: None }
    }

    /// The type of the destination.
    pub fn ty(&self) -> ElementType {
        region_of(self.destination.form, self.lanes).map_or(ElementType::Bool, |direct| direct.ty)
    }

    /// Whether the bale copies bits as they are.
    pub fn is_plain_move(&self) -> bool {
        let copies = match self.sources[0].form {
            Form::Immediate(immediate) => immediate.ty.packed_lanes().is_none(),
            form => {
                region_of(form, self.lanes).is_some_and(|source| source.ty == self.ty() && source.modifier.is_none())
            }
        };
        self.opcode == Opcode::Mov && !self.saturate && copies
    }

    pub fn converts_bf16(&self) -> bool {
        self.operands().any(|operand| region_of(operand.form, 1).is_some_and(|direct| direct.ty == ElementType::BF))
    }

    /// Whether the bale is a conversion that takes only direct regions, and no guard.
    pub fn is_direct_only(&self) -> bool {
        self.converts_bf16() || matches!(self.opcode, Opcode::Fcvt | Opcode::Srnd)
    }

    /// Whether the destination may be indexed.
    pub fn may_index_destination(&self) -> bool {
        let reads_flags = matches!(self.sources[0].form, Form::Flags(_));
        !reads_flags && !self.is_direct_only() && !matches!(self.opcode, Opcode::Cmp(_) | Opcode::Divm | Opcode::Sqrtm)
    }

    /// Whether a guard may choose the lanes that are written.
    pub fn may_guard(&self) -> bool {
        self.may_index_destination() && !matches!(self.opcode, Opcode::Sel | Opcode::Min | Opcode::Max)
    }

    fn operands(&self) -> impl Iterator<Item = Operand<'c>> {
        [self.destination].into_iter().chain(self.sources.iter().copied()).chain(self.guard)
    }

    /// Whether the lanes after the last would land where nothing of use is.
    fn may_pad(&self) -> bool {
        let (Form::Direct(direct), Some(base)) = (self.destination.form, self.destination.value) else { return true };
        base.is_undef() || direct.region().end(self.lanes) * u64::from(direct.ty.bytes()) == base.shape().bytes().into()
    }

    pub fn into_instruction(self, split: Split) -> Instruction<'c> {
        let operation = visa::Alu { opcode: self.opcode, saturate: self.saturate };
        Instruction { pieces: split.sizes, ..Instruction::new(operation, self.lanes, self.operands().collect()) }
    }
}

impl<'c> Baler<'c> {
    /// The bale, or the same move with a better element size, and its pieces.
    pub(super) fn split(&self, bale: &Bale<'c>) -> Option<(Bale<'c>, Split)> {
        let candidates = super::retype::retyped(bale, self.device).into_iter().chain([bale.clone()]);
        let splits = candidates.filter_map(|bale| self.demands(&bale).split(self.device).map(|split| (bale, split)));
        splits.min_by_key(|(_, split)| split.cost)
    }

    /// In instructions.
    pub(super) fn cost(&self, bale: &Bale<'c>) -> Option<u32> {
        self.split(bale).map(|(_, split)| split.cost)
    }

    fn demands(&self, bale: &Bale<'c>) -> BaleDemands {
        let most_lanes = match bale.opcode {
            // It takes all its lanes from one word.
            Opcode::Setp => PREDICATE_PART,
            Opcode::Div | Opcode::Mod => 16,
            // The finalizer makes a `mul` and an `add` of a longer one, which round twice.
            Opcode::Mad => (self.device.grf_bytes / 2).min(self.max_lanes),
            _ if bale.converts_bf16() => self.device.grf_bytes / 4,
            _ => self.max_lanes,
        };
        let demand = |(position, operand)| self.demand(operand, bale.lanes, position == 0);
        let operands: Vec<_> = bale.operands().enumerate().filter_map(demand).collect();
        let most_lanes =
            operands.iter().filter_map(|operand| self.most_repeated_lanes(operand)).fold(most_lanes, u32::min);
        BaleDemands { lanes: bale.lanes, most_lanes, may_pad: bale.may_pad(), operands }
    }

    /// The finalizer may spread a region that repeats its rows, and then needs room for every lane in two registers.
    fn most_repeated_lanes(&self, operand: &OperandDemand) -> Option<u32> {
        let OperandDemand::Region { region, element_bytes, .. } = operand else { return None };
        (region.vstride == 0 && region.stride != 0 && region.width > 1)
            .then(|| 2 * self.device.grf_bytes / element_bytes)
    }

    fn demand(&self, operand: Operand<'c>, lanes: u32, is_written: bool) -> Option<OperandDemand> {
        let addressing = match operand.form {
            Form::Guard(guard) => return Some(OperandDemand::Guard(guard.offset)),
            Form::Flags(flags) => return Some(OperandDemand::Flags(flags.offset)),
            Form::Whole(Whole { ty: ElementType::Bool }) => return Some(OperandDemand::Flags(0)),
            Form::Indirect(indirect) => RegionAddressing::Indexed {
                multiple: self.alignments.multiple(operand.index?),
                extent: operand.value?.shape().bytes(),
                per_row: indirect.per_row,
            },
            _ => RegionAddressing::Direct,
        };
        let direct = region_of(operand.form, lanes)?;
        Some(OperandDemand::Region {
            region: direct.region(),
            element_bytes: direct.ty.bytes(),
            addressing,
            is_written,
        })
    }
}
