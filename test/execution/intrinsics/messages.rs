//! What a kernel sends, for the messages that leave no result to compare.
//!
//! Each is replaced by moves of its operands, whose values a trace then shows.

use std::{collections::BTreeMap, io};

use genx_driver::{Finding, Observer, Simulation, Step, Traced};
use genx_visa::{
    Alu, Caching, Destination, FenceOp, FenceScope, Instruction, Kernel, LegacyFence, LscAccess, LscFence, Opcode,
    Operation, Origin, Predefined, Raw, Scalar, Space, SplitBarrier, UnitInput, VarId,
};
use itertools::Itertools;

use super::results::Launch;
use crate::harness::Device;

/// Each message of the kernel in `text`, with its enabled lanes and the first lane of each operand.
pub fn sent(text: &str, device: &'static Device, launch: &Launch) -> Result<Vec<String>, String> {
    let program = genx_visa::parse_for(text, device).map_err(|error| error.to_string())?;
    let kernel = &program.kernels[0];
    let messages: Vec<_> = kernel.instructions.iter().filter_map(|it| Some((it, describe(it)?))).collect();
    let probes: BTreeMap<_, _> =
        messages.iter().map(|(it, (_, operands))| (it.line.unwrap(), probes(kernel, it, operands, device))).collect();
    let probed =
        text.lines().zip(1..).map(|(line, number)| probes.get(&number).map_or(line, String::as_str)).join("\n");

    let (mut grid, mut seen) = (launch.grid, Probed(vec![]));
    (grid.groups, grid.trace) = ([1; 3], Some(Traced::default()));
    let simulation = Simulation::of_visa(&probed, "probed", device).map_err(|fault| fault.to_string())?;
    simulation.run_observed(None, grid, &launch.arguments, &mut seen).map_err(|fault| fault.to_string())?;
    assert_eq!(seen.0.len(), messages.iter().map(|(_, (_, operands))| 1 + operands.len()).sum::<usize>());
    let mut values = seen.0.into_iter();
    let line = |(_, (head, operands)): (_, (String, Vec<_>))| {
        format!("{head} {}", values.by_ref().take(1 + operands.len()).join(", "))
    };
    Ok(messages.into_iter().map(line).collect())
}

/// Each memory and scope that the fences of a kernel reach, each cache that they flush, and its barrier.
pub fn ordered(text: &str, device: &'static Device) -> Result<Vec<String>, String> {
    const READ_WRITE_CACHE: u8 = 3;
    let reach = |space, scope, op: FenceOp| {
        let scopes = FenceScope::ALL.iter().take_while_inclusive(|&&narrower| narrower != scope);
        let flush = (op != FenceOp::None).then(|| op.to_string());
        scopes.map(|scope| format!("{space:?} {scope}")).chain(flush).collect_vec()
    };
    let each = |instruction: &Instruction| match instruction.operation {
        Operation::LscFence(LscFence { space, op, scope }) => reach(space, scope, op),
        Operation::LegacyFence(LegacyFence { space: Space::Shared, .. }) => {
            reach(Space::Shared, FenceScope::Group, FenceOp::None)
        }
        // As the finalizer translates it.
        Operation::LegacyFence(LegacyFence { flushes, .. }) if device.lsc_max_lanes.is_some() => {
            let op = if flushes >> READ_WRITE_CACHE & 1 != 0 { FenceOp::FlushL3 } else { FenceOp::Evict };
            reach(Space::Global, FenceScope::Gpu, op)
        }
        Operation::LegacyFence(LegacyFence { flushes, .. }) => {
            let caches = (0..8).filter(|cache| flushes >> cache & 1 != 0).map(|cache| format!("cache {cache}"));
            caches.chain(reach(Space::Global, FenceScope::Gpu, FenceOp::None)).collect()
        }
        Operation::Barrier => vec!["barrier".to_owned()],
        _ => vec![],
    };
    let program = genx_visa::parse_for(text, device).map_err(|error| error.to_string())?;
    Ok(program.kernels[0].instructions.iter().flat_map(each).collect())
}

/// An input, and a constant that the instruction adds to it.
type Operand = (UnitInput, i32);

/// Leaves out the plain loads and stores that feed the call.
fn describe(instruction: &Instruction) -> Option<(String, Vec<Operand>)> {
    let scalars = |scalars: &[Scalar]| scalars.iter().map(|&scalar| (UnitInput::Scalar(scalar), 0)).collect_vec();
    let lsc = |lsc: &genx_visa::Lsc, channels| {
        let access = match lsc.access {
            LscAccess::Load { destination: Raw::NULL } => "prefetch".to_owned(),
            _ if lsc.caching == Caching::default() => return None,
            LscAccess::Load { .. } => "load".to_owned(),
            LscAccess::Store { .. } => "store".to_owned(),
            LscAccess::Atomic { op, .. } => op.to_string(),
        };
        let (space, mut operands) = match lsc.space {
            Space::Binding(index) => ("bti".to_owned(), scalars(&[index])),
            Space::Bindless(offset) => ("bss".to_owned(), scalars(&[offset])),
            space => (format!("{space:?}"), vec![]),
        };
        operands.push((UnitInput::Payload(lsc.address.addresses), lsc.address.offset));
        Some((format!("{access} {space} {:?} {:?} {channels:?}", lsc.caching, lsc.shape), operands))
    };
    match &instruction.operation {
        Operation::Unit(message) => Some((
            format!("{} {:?} result: {}", message.op.name, message.fields, !message.result.is_null()),
            message.inputs.iter().map(|&input| (input, 0)).collect(),
        )),
        Operation::Lsc(message) => lsc(message, None),
        Operation::LscQuad(message, channels) => lsc(message, Some(*channels)),
        Operation::Block2d(block) => {
            let mut operands = scalars(&[Scalar::Element(block.base), block.width, block.height, block.pitch]);
            operands.extend([block.x, block.y].map(UnitInput::Scalar).into_iter().zip(block.offsets));
            Some((
                format!("{:?} {:?} {:?} data: {}", block.direction, block.caching, block.shape, !block.data.is_null()),
                operands,
            ))
        }
        Operation::Alu(Alu { opcode: Opcode::Mov, destinations, .. }) => match destinations[0] {
            Destination::Region { origin: Origin::Direct(element), .. } => {
                let is_unread = matches!(element.variable, VarId::Predefined(Predefined::Null | Predefined::Timestamp));
                is_unread.then(|| (format!("write {element:?}"), vec![]))
            }
            _ => None,
        },
        Operation::WaitForDependencies(mask) => Some(("wait".to_owned(), scalars(&[*mask]))),
        Operation::SplitBarrier(SplitBarrier::NamedWait { id }) => Some(("nbarrier.wait".to_owned(), scalars(&[*id]))),
        &Operation::SplitBarrier(SplitBarrier::NamedSignal { id, role, producers, consumers }) => {
            Some(("nbarrier.signal".to_owned(), scalars(&[id, role, producers, consumers])))
        }
        Operation::LscFence(fence) => Some((format!("{fence:?}"), vec![])),
        Operation::LegacyFence(fence) => Some((format!("{fence:?}"), vec![])),
        other @ (Operation::Barrier | Operation::SplitBarrier(_) | Operation::Hint(_)) => {
            Some((format!("{other:?}"), vec![]))
        }
        _ => None,
    }
}

/// A move to `probe` in the instruction's lanes, and one of each operand.
fn probes(kernel: &Kernel, instruction: &Instruction, operands: &[Operand], device: &Device) -> String {
    let name = |variable| kernel.variable_name(variable);
    let guard = instruction
        .predicate
        .map_or(String::new(), |it| format!("({}{})", if it.invert { "!" } else { "" }, name(it.variable)));
    let execution = instruction.execution;
    let alias = |variable, bytes: u32, offset: u32, addend| {
        let (root, start) = kernel.root(variable);
        let (name, offset, ty) = (name(root), start + offset, ["ub", "uw", "ud"][bytes.min(4).ilog2() as usize]);
        format!(
            "{{\n.decl part v_type=G type={ty} num_elts=1 alias=<{name}, {offset}>
             add (M1_NM, 1) probe(0,0)<1> part(0,0)<0;1,0> {addend}:d\n}}"
        )
    };
    let probe = |&(input, addend): &Operand| match input {
        UnitInput::State(state) => format!("movs (M1_NM, 1) probe(0,0)<1> {}(0)", name(state)),
        UnitInput::Scalar(Scalar::Immediate(number)) => {
            format!("mov (M1_NM, 1) probe(0,0)<1> {}:ud", (number.bits() as u32).wrapping_add_signed(addend))
        }
        UnitInput::Scalar(Scalar::Element(element)) => {
            let bytes = kernel.shape(element.variable).unwrap().0.bytes();
            alias(element.variable, bytes, element.row * device.grf_bytes + element.column * bytes, addend)
        }
        UnitInput::Payload(Raw::NULL) => "mov (M1_NM, 1) probe(0,0)<1> 0:ud".to_owned(),
        UnitInput::Payload(raw) => alias(raw.variable, 4, raw.offset, addend),
    };
    format!(
        "{{\n.decl probe v_type=G type=ud num_elts=1 align=GRF
         .decl probe_lanes v_type=G type=uw num_elts=32 align=GRF
         {guard} mov (M{}_NM, {}) probe_lanes(0,0)<1> 1:uw\n{}\n}}",
        execution.mask_offset / 4 + 1,
        execution.size,
        operands.iter().map(probe).join("\n")
    )
}

/// What was written to each probe.
struct Probed(Vec<String>);

impl Observer for Probed {
    fn finding(&mut self, _: Finding) {}

    fn step(&mut self, step: &Step) -> io::Result<()> {
        let written =
            step.values.iter().filter_map(|line| line.split_once(" <- ").filter(|it| it.0.contains("_probe")));
        self.0.extend(written.map(|(_, lanes)| lanes.to_owned()));
        Ok(())
    }
}
