//! Keeps private arrays in registers: each becomes one vector, and its accesses become region reads and writes.

mod array;
mod faults;
mod lifetime;
mod place;
mod rename;
mod tables;

use std::cmp::Reverse;

pub use self::array::PrivateArray;
use self::{
    lifetime::{Lifetime, Stretches},
    rename::Renamer,
};
use crate::{
    analysis::{
        alignment::Alignments,
        liveness::Liveness,
        pressure::{Pressure, register_bytes},
    },
    normalize::IN_REGISTERS,
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-promote-private",
    summary: "Keep private arrays in registers where there is room",
    options: Target::OPTIONS,
    run: |context| {
        pass::require_imported(context)?;
        pass::each_function_for_target(context, run)
    },
};

fn run<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let cfg = Cfg::of(function);
    let mut candidates = vec![];
    for op in cfg.ops() {
        let Some(alloca) = op.get::<genx::Alloca>() else { continue };
        match PrivateArray::trace(op, &alloca) {
            // What the others take is known once their lanes are.
            Ok(array) if function.describes_work_item() && !array.is_few_values() => {}
            Ok(array) => candidates.push(array),
            Err(_) if function.describes_work_item() => {}
            Err(reason) => op.location().remark(remark_on(op, alloca.bytes, Err(reason))),
        }
    }
    let tables = if function.describes_work_item() { vec![] } else { tables::candidates(function, &cfg, b, target) };
    let (tables, fills): (Vec<_>, Vec<_>) = tables.into_iter().unzip();
    candidates.extend(tables);
    if candidates.is_empty() {
        return Ok(());
    }
    let liveness = Liveness::of(&cfg);
    let promoted = choose(candidates, &cfg, &liveness, target);
    for (array, _) in &promoted {
        b.replace_uses(array.alloca.result(), b.before(array.alloca).int(Element::I64.scalar(), place::BASE));
    }
    let alignments = Alignments::of(function, &cfg);
    let renamer = Renamer::new(function, &cfg, &alignments);
    promoted.iter().for_each(|(array, lifetime)| renamer.run(array, lifetime, b));
    fills.into_iter().filter(|fill| !fill.is_detached()).for_each(|fill| b.erase(fill));
    Ok(())
}

fn remark_on(array: Op, bytes: u32, outcome: std::result::Result<(), String>) -> String {
    let what = if array.get::<genx::Alloca>().is_some() { "private array" } else { "constant table" };
    match outcome {
        Ok(()) => format!("{what} of {bytes} bytes is promoted to registers"),
        Err(reason) => format!("{what} of {bytes} bytes stays in memory: {reason}"),
    }
}

/// Takes the arrays that fit, those with the most use per byte first.
fn choose<'c>(
    mut arrays: Vec<PrivateArray<'c>>,
    cfg: &Cfg<'c>,
    liveness: &Liveness<'c>,
    target: &Target,
) -> Vec<(PrivateArray<'c>, Lifetime)> {
    let mut pressure = Pressure::of(cfg, liveness);
    let stretches = Stretches::of(cfg);
    let is_in_registers = |array: &PrivateArray| array.alloca.attribute::<()>(IN_REGISTERS).is_some();
    arrays.sort_by_cached_key(|array| {
        Reverse((is_in_registers(array), (array.weight(cfg) << 16) / u64::from(array.shape.bytes())))
    });
    let consider = |array: PrivateArray<'c>| {
        let (lifetime, bytes) = (Lifetime::of(&array, cfg, liveness, &stretches), array.shape.bytes());
        let addresses = array.addresses.iter().map(|&address| (address, i64::from(register_bytes(address))));
        let mut changes: Vec<_> = addresses
            .filter(|&(address, bytes)| bytes > 0 && cfg.number(address.block()).is_some())
            .map(|(address, bytes)| (liveness.range(cfg, address), -bytes))
            .collect();
        changes.push((lifetime.range.clone(), bytes.into()));
        changes.iter().for_each(|(range, bytes)| pressure.add(range, *bytes));
        let is_asked_for = is_in_registers(&array) && bytes <= target.registers * target.device.grf_bytes;
        let outcome =
            if is_asked_for { Ok(()) } else { check_room(bytes.into(), pressure.peak(&lifetime.range), target) };
        array.alloca.location().remark(remark_on(array.alloca, array.bytes, outcome.clone()));
        if outcome.is_err() {
            changes.iter().for_each(|(range, bytes)| pressure.add(range, -bytes));
        }
        outcome.ok().map(|()| (array, lifetime))
    };
    arrays.into_iter().filter_map(consider).collect()
}

/// Whether an array of `bytes` bytes may be promoted, if at most `peak` bytes are then in use while it lives.
fn check_room(bytes: u64, peak: u64, target: &Target) -> std::result::Result<(), String> {
    let registers = |bytes: u64| bytes.div_ceil(target.device.grf_bytes.into());
    let share = |of_128: u32| u64::from(of_128) * u64::from(target.registers) / 128;
    let (size, most) = (registers(bytes), share(target.promote_array_registers.min(128)));
    let (total, most_total) = (registers(peak), share(target.promote_total_registers));
    if size > most {
        return Err(format!("it takes {size} registers, and one array may take {most}"));
    }
    // A message to one register of memory needs as much room as that register.
    if size > 1 && total > most_total {
        return Err(format!("{total} registers would be in use, and the limit is {most_total}"));
    }
    Ok(())
}
