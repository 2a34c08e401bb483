//! Computes the address of a block message again where keeping it would crowd the registers.
//!
//! An address starts a register, so each one that waits between a load and its store takes a whole one.

use crate::{
    analysis::{
        liveness::{LiveRange, Liveness, Point},
        pressure::Pressure,
    },
    prelude::*,
};

/// The registers that are left to the finalizer, and to what later passes add.
const RESERVE: u32 = 16;
/// An address is at hand until so many messages have passed.
const MESSAGES_AT_HAND: usize = 4;
/// The most addresses that are computed for the sake of one, as when each row's comes from the last row's.
const MAX_DEPTH: u32 = 8;

pub const PASS: Pass = Pass {
    name: "genx-recompute-addresses",
    summary: "Compute scalar addresses again before their messages, where registers are short",
    options: Target::OPTIONS,
    run: |context| pass::each_function_for_target(context, recompute),
};

fn recompute<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let cfg = Cfg::of(function);
    let crowding = crowding_addresses(&cfg, target);
    if crowding.is_empty() {
        return Ok(());
    }
    for block in &cfg.blocks {
        let mut recent = Recent { b, crowding: &crowding, versions: FxHashMap::default(), messages: 0 };
        for op in block.ops() {
            if let Some(address) = scalar_address(op) {
                b.before(op);
                b.set_operand(Use { user: op, index: 0 }, recent.at_hand(address, MAX_DEPTH));
                recent.messages += 1;
            } else if let Some(result) = op.optional_result().filter(|result| crowding.contains(result)) {
                recent.versions.insert(result, (result, recent.messages));
            }
        }
    }
    for op in cfg.ops().into_iter().rev() {
        if op.optional_result().is_some_and(|result| crowding.contains(&result) && !result.is_used()) {
            b.erase(op);
        }
    }
    Ok(())
}

fn scalar_address(op: Op<'_>) -> Option<Value<'_>> {
    op.attribute::<Message>("message").map(|_| op.operand(0)).filter(|address| address.shape().lanes == 1)
}

/// The addresses that one instruction computes, and that are live where the registers run out.
fn crowding_addresses<'c>(cfg: &Cfg<'c>, target: &Target) -> FxHashSet<Value<'c>> {
    let is_cheap = |address: &Value| address.defined_by::<genx::Alu>().is_some_and(|alu| alu.kind == AluOp::Add);
    let addresses: FxHashSet<_> = cfg.ops().into_iter().filter_map(scalar_address).filter(is_cheap).collect();
    if addresses.len() <= MESSAGES_AT_HAND {
        return FxHashSet::default();
    }
    let (liveness, register) = (Liveness::of(cfg), u64::from(target.device.grf_bytes));
    let ranges = Vec::from_iter(addresses.into_iter().map(|address| (address, liveness.range(cfg, address))));
    let of_values = Pressure::of(cfg, &liveness);
    let loaded = cfg.ops().into_iter().filter(|&op| scalar_address(op).is_some()).flat_map(|op| op.results());
    let padding = |value: Value| u64::from(value.shape().bytes()).wrapping_neg() % register;
    let of_padding = Pressure::of_ranges(&liveness, loaded.map(|value| (liveness.range(cfg, value), padding(value))));
    let of_addresses = Pressure::of_ranges(&liveness, ranges.iter().map(|(_, range)| (range.clone(), register)));
    let is_crowded = |&point: &Point| {
        let all = of_values.at(point) + of_padding.at(point) + of_addresses.at(point);
        of_addresses.at(point) > MESSAGES_AT_HAND as u64 * register
            && all > u64::from(target.registers - RESERVE) * register
    };
    let points = 0..liveness.blocks.last().map_or(0, |block| block.end);
    let crowded = LiveRange::from_runs(points.filter(is_crowded).map(|point| point..point + 1).collect());
    ranges.into_iter().filter(|(_, range)| range.overlaps(&crowded)).map(|(address, _)| address).collect()
}

/// What a block has computed so far.
struct Recent<'a, 'c> {
    b: &'a Builder<'c>,
    crowding: &'a FxHashSet<Value<'c>>,
    /// The latest version of an address, and the number of messages before its last use.
    versions: FxHashMap<Value<'c>, (Value<'c>, usize)>,
    messages: usize,
}

impl<'c> Recent<'_, 'c> {
    fn at_hand(&mut self, address: Value<'c>, depth: u32) -> Value<'c> {
        let version = match self.versions.get(&address) {
            Some(&(version, used)) if self.messages - used <= MESSAGES_AT_HAND => version,
            _ if depth == 0 || !self.crowding.contains(&address) => return address,
            _ => {
                let sum = address.definition().expect("an addition");
                let terms = Vec::from_iter(sum.operands().into_iter().map(|term| self.at_hand(term, depth - 1)));
                self.b.copy_with(sum, &terms, address.shape())
            }
        };
        self.versions.insert(address, (version, self.messages));
        version
    }
}
