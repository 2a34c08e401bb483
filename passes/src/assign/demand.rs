//! The registers that the variables take at each line of the source.

use std::collections::BTreeMap;

use genx_dialects::{
    VariableClass,
    ir::{AttrValue, Location},
};
use genx_visa::SourceLocation;
use serde::{Deserialize, Serialize};

use super::{
    coalesce::Class,
    variables::{Home, Writer},
};
use crate::{
    analysis::{calls::CallGraph, pressure::Pressure},
    prelude::*,
};

/// The attribute of a `visa.kernel` that holds a [`LinePressure`] for each line.
const PRESSURE: &str = "genx.pressure";
/// The attribute that it has otherwise: the most registers at any line.
const PEAK: &str = "genx.peak_registers";
/// The most registers in the basic blocks that have 2D block messages, if there are any.
pub(crate) const PEAK_AT_TILES: &str = "genx.peak_registers_at_tiles";

/// The most registers that a kernel's variables take while one line runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LinePressure {
    /// `None` stands for all code without a location.
    pub location: Option<SourceLocation>,
    pub registers: u32,
}

impl LinePressure {
    /// What [`note`] left on a kernel.
    pub(crate) fn noted_on(kernel: Op) -> Vec<Self> {
        let read = |entry: Attr| {
            let place = entry.entry::<String>("file").zip(entry.entry::<u32>("line"));
            let location = place.map(|(file, line)| SourceLocation { file: file.into(), line });
            Some(Self { location, registers: entry.entry("registers")? })
        };
        let peak = kernel.attribute(PEAK).map(|registers| Self { location: None, registers });
        kernel.attribute::<Vec<Attr>>(PRESSURE).unwrap_or_default().into_iter().filter_map(read).chain(peak).collect()
    }
}

/// The bytes that one function's own variables take.
#[derive(Default)]
pub struct Demand<'c> {
    at: FxHashMap<Location<'c>, u64>,
    at_tiles: Option<u64>,
    /// What stays live through each call.
    across: Vec<(Op<'c>, u64)>,
}

pub type Demands<'c> = FxHashMap<Function<'c>, Demand<'c>>;

impl<'c> Writer<'_, 'c> {
    /// To be asked once the body is written, when the variables have their padding.
    pub fn demand(&self, cfg: &Cfg<'c>) -> Demand<'c> {
        let liveness = &self.classes.liveness;
        let variables = self.classes.all().map(|(class, range)| (range.clone(), self.register_bytes(class)));
        let pressure = Pressure::of_ranges(liveness, variables);
        let is_tile = |op: &Op| op.name().ends_with("_tile");
        let ops = cfg.ops();
        let with_tiles = FxHashSet::from_iter(ops.iter().copied().filter(is_tile).map(Op::block));
        let mut demand = Demand::default();
        for op in ops {
            let [reading, writing] = [0, 1].map(|step| pressure.at(liveness.reads_at(op) + step));
            let most = demand.at.entry(op.location()).or_default();
            *most = reading.max(writing).max(*most);
            demand.at_tiles = demand.at_tiles.max(with_tiles.contains(&op.block()).then_some(reading.max(writing)));
            if op.get::<genx::Call>().is_some() {
                let result = op.optional_result().and_then(|result| self.classes.class(result));
                demand.across.push((op, writing - result.map_or(0, |class| self.register_bytes(class))));
            }
        }
        demand
    }

    /// Small variables share registers, unless they must start one.
    fn register_bytes(&self, class: Class) -> u64 {
        let grf = self.target.device.grf_bytes;
        let Some((variable, extent)) = self.used(Home::Class(class)) else { return 0 };
        match variable.defined_by::<visa::Variable>().map(|declared| declared.file) {
            Some(VariableClass::General) if extent.register_aligned || extent.size > grf / 2 => {
                extent.size.next_multiple_of(grf).into()
            }
            Some(VariableClass::General) => extent.size.into(),
            _ => 0,
        }
    }
}

/// Leaves on `unit` the pressure of each line that `kernel` may run, or only the peak.
pub fn note<'c>(
    kernel: Function<'c>,
    unit: Op<'c>,
    demands: &Demands<'c>,
    graph: &CallGraph<'c>,
    b: &Builder<'c>,
    target: &Target,
) {
    let mut lines = BTreeMap::<_, u64>::new();
    for (function, held) in held_by_callers(kernel, demands, graph) {
        for (location, bytes) in &demands[&function].at {
            let most = lines.entry(location.position().map(|at| (at.file, at.line))).or_default();
            *most = (held + bytes).max(*most);
        }
    }
    let (ir, registers) = (b.ir(), |bytes: u64| bytes.div_ceil(target.device.grf_bytes.into()) as u32);
    if let Some(bytes) = demands.get(&kernel).and_then(|demand| demand.at_tiles) {
        b.set_attribute(unit, PEAK_AT_TILES, registers(bytes));
    }
    if !target.note_pressure {
        return b.set_attribute(unit, PEAK, lines.into_values().max().map_or(0, registers));
    }
    let entries = lines.into_iter().map(|(place, bytes)| {
        let mut fields = vec![("registers", registers(bytes).to_attr(ir))];
        fields.extend(place.iter().flat_map(|(file, line)| [("file", file.to_attr(ir)), ("line", line.to_attr(ir))]));
        ir.dictionary(&fields)
    });
    b.set_attribute(unit, PRESSURE, entries.collect::<Vec<_>>());
}

/// For each function that may run, the most that its callers keep in registers. A stack call saves theirs to memory.
fn held_by_callers<'c>(
    kernel: Function<'c>,
    demands: &Demands<'c>,
    graph: &CallGraph<'c>,
) -> FxHashMap<Function<'c>, u64> {
    let (mut held, mut pending) = (FxHashMap::default(), vec![(kernel, 0)]);
    while let Some((function, bytes)) = pending.pop() {
        let is_more = held.get(&function).is_none_or(|&known| known < bytes);
        let Some(demand) = demands.get(&function).filter(|_| is_more) else { continue };
        held.insert(function, bytes);
        for &(call, across) in &demand.across {
            let enter = |callee: Function<'c>| (callee, if callee.is_stack_function() { 0 } else { bytes + across });
            pending.extend(graph.targets(call).into_iter().map(enter));
        }
    }
    held
}
