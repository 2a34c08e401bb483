//! Chooses how many work-items a thread gets: the number with the fewest estimated cycles for each.

use super::{arrays::Arrays, forms::Forms, graph::Graph};
use crate::{
    analysis::{
        liveness::Liveness,
        pressure::{Pressure, register_bytes},
    },
    prelude::*,
};

/// Of every 128 registers, how many the source's values may take. Addresses, masks and expansions need the rest.
const USABLE_REGISTERS: u64 = 100;
/// How many times as long a register takes to go to memory and back as to go through a pipe.
const SPILL_FACTOR: f64 = 6.0;
/// What it takes to start and end a thread.
const THREAD_CYCLES: f64 = 20.0;
/// How often a loop is taken to go round.
const ROUNDS: f64 = 8.0;

pub const PASS: Pass = Pass {
    name: "genx-choose-lanes",
    summary: "Choose how many work-items each thread of a kernel gets",
    options: Target::OPTIONS,
    run: |context| pass::require_imported(context).and_then(|()| pass::each_function_for_target(context, choose)),
};

fn choose<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    if !function.describes_work_item() {
        return Ok(());
    }
    let (name, device) = (function.name(), target.device);
    let offered = Vec::from_iter(device.subgroup_sizes());
    if let Some(lanes) = function.lanes() {
        let fault = format!("'{name}' needs subgroups of {lanes} work-items, and {} has {offered:?}", device.name);
        return if offered.contains(&lanes) { Ok(()) } else { Err(function.0.unsupported(fault)) };
    }
    let graph = Graph::prepare(function, b)?;
    let group =
        function.group_size().map_or(Device::MAX_WORK_ITEMS, |size| size.into_iter().fold(1, u32::saturating_mul));
    let has_calls = function.ops().iter().any(|op| op.get::<genx::Call>().is_some());
    // With fused EUs, calls use the upper half of the execution mask.
    let possible = Vec::from_iter(offered.into_iter().filter(|&lanes| lanes <= 16 || !(has_calls && device.fused_eus)));
    let roomy = possible.iter().copied().filter(|lanes| lanes * device.max_threads(target.registers) >= group);
    let (arrays, liveness) = (Arrays::of(&graph, Function::LANE_COUNTS[0]), Liveness::of(&graph.cfg));
    let varying = graph.blocks.iter().flat_map(|block| block.values()).filter(|&value| arrays.forms.varies(value));
    let widest = varying.map(|value| u64::from(register_bytes(value))).max().unwrap_or(0);
    let fits = |&lanes: &u32| {
        lanes == possible[0] || widest * u64::from(lanes) <= u64::from(target.registers * device.grf_bytes)
    };
    let each = roomy
        .filter(fits)
        .map(|lanes| (cycles(&graph, &arrays, &liveness, lanes, target) / f64::from(lanes.min(group)), lanes));
    let lanes = each.min_by(|x, y| x.0.total_cmp(&y.0)).map_or(possible[possible.len() - 1], |(_, lanes)| lanes);
    b.set_attribute(function.0, Function::LANES, lanes);
    function.0.location().remark(format!("kernel '{name}' runs {lanes} work-items in each thread"));
    Ok(())
}

/// For a thread. As in the timing model, an instruction takes a cycle for each register of its widest operand.
fn cycles<'c>(graph: &Graph<'c>, arrays: &Arrays<'c>, liveness: &Liveness<'c>, lanes: u32, target: &Target) -> f64 {
    let (forms, grf): (&Forms, _) = (&arrays.forms, u64::from(target.device.grf_bytes));
    let bytes = |value| u64::from(register_bytes(value)) * u64::from(if forms.varies(value) { lanes } else { 1 });
    let share = |of_128: u64| of_128 * u64::from(target.registers) / 128 * grf;
    let thread_bytes = |bytes: u32| u64::from(bytes) * u64::from(lanes);
    let (kept, in_memory): (Vec<_>, Vec<_>) =
        arrays.own.iter().partition(|array| thread_bytes(array.bytes) <= share(target.promote_array_registers.into()));
    let array_bytes: u64 = kept.iter().map(|array| thread_bytes(array.bytes)).sum();
    let in_memory = FxHashSet::from_iter(in_memory.iter().flat_map(|array| &array.accesses));
    let values = graph.blocks.iter().flat_map(|block| block.values()).filter(|&value| bytes(value) > 0);
    let pressure = Pressure::of_ranges(liveness, values.map(|value| (liveness.range(&graph.cfg, value), bytes(value))));
    let of_block = |(&block, points): (&Block<'c>, &std::ops::Range<u32>)| {
        let peak = points.clone().map(|point| pressure.at(point)).max().unwrap_or(0) + array_bytes;
        let spilled = peak.saturating_sub(share(USABLE_REGISTERS)) as f64 / peak.max(1) as f64;
        let of_op = |op: Op<'c>| {
            let widest = op.results().into_iter().chain(op.operands()).map(bytes).max().unwrap_or(0).div_ceil(grf);
            widest as f64 * (1.0 + SPILL_FACTOR * if in_memory.contains(&op) { 1.0 } else { spilled })
        };
        ROUNDS.powi(graph.depth(block).min(6) as i32) * block.ops().into_iter().map(of_op).sum::<f64>()
    };
    THREAD_CYCLES + graph.cfg.blocks.iter().zip(&liveness.blocks).map(of_block).sum::<f64>()
}
