//! Builds the headers of 2D block messages, which the finalizer would fill anew with seven moves for each.
//!
//! In a loop, a message gets a header that is filled before the loop, and only what changes is moved inside. Where
//! registers are short, and outside loops, the messages to one matrix copy what they have in common.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use genx_visa::{
    Align, Alu, Block2d, Destination, Device, Direction, Element, Execution, Instruction, Kernel, Opcode, Operation,
    Origin, Raw, Region, Scalar, Source, Type, UnitInput, UnitMessage, UnitOp, VarId, VariableKind,
};

use crate::{
    readable::{cache_bits, dword},
    spirv::result_of,
    workarounds::expand,
};

/// The number of the untyped LSC unit, in a send.
const UNTYPED_FUNCTION: u32 = 15;
/// The fields of a header, as far as they are known: the base, which takes two dwords, then the width, the height, the
/// pitch, x, y and the shape.
type Known = [Option<Source>; 7];
/// The first fields describe the matrix.
const MATRIX: usize = 4;
/// The finalizer takes a raw send for a store, and does not issue it early. That costs more than the moves do, if a large
/// register file has room for the data and leaves few threads, and the loop has more arithmetic than this for each message.
const ROOM_FOR_EARLY_LOADS: usize = 32;
const MOST_PER_MESSAGE: usize = 10;

/// The instructions to put before one, and the header of a message.
#[derive(Default)]
struct Plan {
    before: BTreeMap<usize, Vec<Instruction>>,
    headers: BTreeMap<usize, VarId>,
}

/// So many of the `registers` are `spare` for headers to stay in.
pub(crate) fn build(body: &mut Kernel, device: &Device, registers: u32, spare: u32) {
    let can_load_early = registers > device.default_registers && spare as usize >= ROOM_FOR_EARLY_LOADS;
    let mut builder =
        Builder { code: body.instructions.clone(), body, device, plan: Plan::default(), left: BTreeSet::new() };
    for span in innermost_loops(&builder.code) {
        builder.before_loop(span, spare as usize, can_load_early);
    }
    builder.along_straight_code(spare as usize);
    let Plan { mut before, headers } = builder.plan;
    let mut number = 0..;
    expand(body, |_, instruction| {
        let number = number.next().expect("numbers go on");
        if let (Some(&header), Operation::Block2d(block)) = (headers.get(&number), &instruction.operation) {
            instruction.operation = send(block, header, device);
        }
        before.remove(&number).unwrap_or_default()
    });
}

/// The loops without another inside, which are entered only from the instruction before them.
fn innermost_loops(code: &[Instruction]) -> Vec<Range<usize>> {
    let label = |(at, instruction): (usize, &Instruction)| match instruction.operation {
        Operation::Label(label) => Some((label, at)),
        _ => None,
    };
    let labels: BTreeMap<_, _> = code.iter().enumerate().filter_map(label).collect();
    let mut sources = BTreeMap::<usize, Vec<usize>>::new();
    for (at, instruction) in code.iter().enumerate() {
        let targets = match &instruction.operation {
            Operation::Jump(label) | Operation::Goto(label) => std::slice::from_ref(label),
            Operation::Switch { labels, .. } => labels,
            _ => &[],
        };
        targets.iter().filter_map(|label| labels.get(label)).for_each(|&to| sources.entry(to).or_default().push(at));
    }
    let spans = sources.iter().filter_map(|(&start, from)| Some(start..from.last().filter(|&&end| end > start)? + 1));
    let is_plain = |span: &Range<usize>| {
        sources
            .range(span.clone())
            .all(|(&to, from)| from.iter().all(|at| span.contains(at) && (to == span.start || *at < to)))
    };
    spans.filter(is_plain).collect()
}

struct Builder<'a> {
    body: &'a mut Kernel,
    code: Vec<Instruction>,
    device: &'a Device,
    plan: Plan,
    /// The instructions whose headers are left to the finalizer.
    left: BTreeSet<usize>,
}

impl Builder<'_> {
    fn fields(&self, at: usize) -> Option<Known> {
        let Operation::Block2d(block @ Block2d { offsets: [0, 0], shape, .. }) = &self.code[at].operation else {
            return None;
        };
        let [base, width, height, pitch, x, y] = block.parameters().map(|scalar| match scalar {
            Scalar::Element(element) => Source::direct(element, Region::SCALAR),
            Scalar::Immediate(immediate) => Source::Immediate(immediate),
        });
        let shape = (shape.width - 1) | (shape.height - 1) << 8 | (shape.blocks - 1) << 16;
        (!self.plan.headers.contains_key(&at) && !self.left.contains(&at))
            .then_some([base, width, height, pitch, x, y, Source::immediate(Type::UD, shape.into())].map(Some))
    }

    /// The variables that an instruction writes; `None` if it may write any, or may be left for other code that does.
    fn written(&self, at: usize) -> Option<Vec<VarId>> {
        let of_destination = |destination: &Destination| match destination {
            Destination::Region { origin: Origin::Direct(element), .. } => Some(element.variable),
            Destination::Region { .. } => None,
            Destination::Predicate(variable) | Destination::Address { variable, .. } => Some(*variable),
        };
        let variables = match &self.code[at].operation {
            Operation::Alu(alu) => alu.destinations.iter().map(of_destination).collect::<Option<_>>()?,
            Operation::Dpas(dpas) | Operation::Dpasw(dpas) => vec![dpas.destination.variable],
            Operation::FunctionAddress { destination, .. } => vec![destination.variable],
            Operation::Call(_) | Operation::StackCall(..) | Operation::CompositeCall(_) | Operation::Subroutine(_) => {
                return None;
            }
            operation => Vec::from_iter(result_of(operation)),
        };
        Some(variables.into_iter().map(|variable| self.body.root(variable).0).collect())
    }

    fn unchanged(&self, fields: Known, written: &BTreeSet<VarId>) -> Known {
        let is_written = |field: &Source| matches!(field, Source::Region { origin: Origin::Direct(it), .. } if written.contains(&self.body.root(it.variable).0));
        fields.map(|field| field.filter(|field| !is_written(field)))
    }

    /// Before instruction number `at`, sets the fields that are `wanted` and that the header does not have.
    fn fill(&mut self, at: usize, header: VarId, wanted: Known, has: Known) {
        for (number, field) in (0..)
            .zip(wanted)
            .zip(has)
            .filter_map(|((number, field), has)| Some((number, field.filter(|_| field != has)?)))
        {
            let qwords =
                VariableKind::Alias { ty: Type::UQ, elements: self.device.grf_bytes / 8, base: header, offset: 0 };
            let (variable, column) = if number == 0 { (self.body.declare(qwords), 0) } else { (header, number + 1) };
            self.plan.before.entry(at).or_default().push(moved(Element { variable, row: 0, column }, field, 1));
        }
    }

    /// A new header before instruction number `at`, which is a copy of the `template` if there is one.
    fn copy(&mut self, at: usize, template: Option<VarId>) -> VarId {
        let header = self.body.declare(VariableKind::General {
            ty: Type::UD,
            elements: self.device.grf_bytes / 4,
            align: Align::Grf,
        });
        let before = self.plan.before.entry(at).or_default();
        before.push(Instruction::new(Execution::SCALAR, Operation::LifetimeStart(header)));
        before
            .extend(template.map(|from| {
                moved(Element::first(header), Source::direct(Element::first(from), Region::CONTIGUOUS), 8)
            }));
        header
    }

    fn make(&mut self, at: usize, wanted: Known, template: Option<(VarId, Known)>) -> VarId {
        let header = self.copy(at, template.map(|(from, _)| from));
        self.fill(at, header, wanted, template.map_or([None; 7], |(_, has)| has));
        header
    }

    fn before_loop(&mut self, span: Range<usize>, spare: usize, can_load_early: bool) {
        let messages: Vec<_> = span.clone().filter_map(|at| Some((at, self.fields(at)?))).collect();
        let instructions =
            self.code[span.clone()].iter().filter(|it| matches!(it.operation, Operation::Alu(_))).count();
        if can_load_early && instructions > MOST_PER_MESSAGE * messages.len() {
            return self.left.extend(span);
        }
        let Some(written) = span.clone().map(|at| self.written(at)).collect::<Option<Vec<_>>>() else { return };
        let (written, mut templates) = (BTreeSet::from_iter(written.concat()), Vec::<(VarId, Known)>::new());
        for &(at, fields) in &messages {
            let fixed = self.unchanged(fields, &written);
            let mut template = templates.iter().copied().find(|(_, has)| has[..MATRIX] == fixed[..MATRIX]);
            if messages.len() <= spare || template.is_none() && templates.len() < spare {
                template = Some(*templates.push_mut((self.make(span.start, fixed, template), fixed)));
            }
            let header = match template {
                Some((own, _)) if messages.len() <= spare => {
                    self.fill(at, own, fields, fixed);
                    own
                }
                _ => self.make(at, fields, template),
            };
            self.plan.headers.insert(at, header);
        }
    }

    /// The header of each other message is a copy of the first of a run to the same matrix. As far as registers are `spare`,
    /// the copies are made at once, so that none waits for an earlier message to free its register.
    fn along_straight_code(&mut self, spare: usize) {
        let (mut first, mut copies): (Option<(VarId, Known)>, _) = (None, vec![]);
        for at in 0..self.code.len() {
            if let Some(fields) = self.fields(at) {
                let template = first.filter(|(_, has)| has[..MATRIX] == fields[..MATRIX]);
                if template.is_none() {
                    copies.clear();
                }
                let copied_at =
                    copies.len().checked_sub(spare).map_or(*copies.first().unwrap_or(&at), |past| copies[past] + 1);
                let header = self.copy(copied_at, template.map(|(header, _)| header));
                self.fill(at, header, fields, template.map_or([None; 7], |(_, has)| has));
                self.plan.headers.insert(at, header);
                copies.push(at);
                first = template.or(Some((header, fields)));
            }
            let written = self.written(at).filter(|_| !matches!(self.code[at].operation, Operation::Label(_)));
            first = first
                .zip(written)
                .map(|((header, has), written)| (header, self.unchanged(has, &BTreeSet::from_iter(written))));
        }
    }
}

fn moved(to: Element, from: Source, lanes: u32) -> Instruction {
    let alu = Alu {
        opcode: Opcode::Mov,
        saturate: false,
        destinations: vec![Destination::direct(to, 1)],
        sources: vec![from],
    };
    Instruction::new(Execution::no_mask(lanes, 0), Operation::Alu(alu))
}

/// The raw send that the finalizer would make of `block`.
fn send(block: &Block2d, header: VarId, device: &Device) -> Operation {
    let (shape, is_store) = (block.shape, block.direction == Direction::Store);
    let registers = if block.data.is_null() { 0 } else { shape.payload_bytes(device).div_ceil(device.grf_bytes) };
    // The field has five bits, so 31 stands for 32.
    let (sent, returned) = if is_store { (registers, 0) } else { (0, registers.min(31)) };
    let descriptor = if is_store { 7 } else { 3 }
        | u32::from(shape.vnni) << 7
        | shape.size.memory_bytes().ilog2() << 9
        | u32::from(shape.transposed) << 15
        | cache_bits(block.caching) << 16
        | returned << 20
        | 1 << 25;
    let inputs = [dword(0), dword(descriptor), UnitInput::Payload(Raw::whole(header))];
    Operation::Unit(UnitMessage {
        op: UnitOp::by_name("raw_sends").expect("the table has raw sends"),
        fields: vec![UNTYPED_FUNCTION, 1, sent, if is_store { 0 } else { registers }],
        inputs: inputs.into_iter().chain(is_store.then_some(UnitInput::Payload(block.data))).collect(),
        result: if is_store { Raw::NULL } else { block.data },
        paired: false,
        bindless: false,
    })
}
