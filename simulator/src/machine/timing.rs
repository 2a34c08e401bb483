//! The profile of a launch. The paths of its first threads are replayed, and stand for all.

use std::collections::BTreeMap;

use genx_isa::message::{Message, Surface};
use genx_isa::timing::{Replay, Stall, TimingModel};
use genx_isa::{AddressState, Detail, Footprint, Opcode, Pipe};
use genx_zebin::KernelInfo;

use super::code::{Code, Decoded};
use super::payload::in_threads;
use crate::core::launch::volume;
use crate::core::{Launch, Statistics};
use crate::{ListedInstruction, Profile, Timing};

const MOST_THREADS: u32 = 8;
/// An EU has so many registers for its threads.
const EU_REGISTERS: u32 = 1024;

pub(super) fn profile(kernel: &KernelInfo, code: &Code, launch: &Launch, statistics: &Statistics) -> Profile {
    let mut profile = Profile { instructions: statistics.instructions, ..Profile::default() };
    for (decoded, &runs) in code.instructions.iter().zip(&statistics.per_instruction).filter(|each| *each.1 > 0) {
        *profile.by_opcode.entry(decoded.instruction.opcode.to_string()).or_default() += runs;
    }
    let sample = &statistics.sample;
    if sample.steps == 0 {
        return profile;
    }
    let model = TimingModel::new(code.isa, code.instructions.iter().map(|decoded| &decoded.instruction));
    // So that the EU is always full, some paths of a small launch run again.
    let replay = |threads: u32, latency| {
        let paths =
            sample.paths.iter().map(Vec::as_slice).cycle().take(sample.paths.len().next_multiple_of(threads as usize));
        let steps: usize = paths.clone().map(<[u32]>::len).sum();
        let replay = model.replay(paths, threads as usize, latency);
        (scaled(replay.cycles, statistics.instructions, steps as u64), replay)
    };
    let (threads, of_all) = (MOST_THREADS.min(EU_REGISTERS / code.registers), |count| {
        scaled(count, statistics.instructions, sample.steps as u64)
    });
    let (cycles_one_thread, alone) = replay(1, TimingModel::CACHE_HIT);
    let memories = ["global", "shared", "private"].into_iter().zip(sample.bytes);
    let bytes = memories.flat_map(|(memory, [loaded, stored])| {
        [(format!("{memory}_loaded"), loaded), (format!("{memory}_stored"), stored)]
    });
    profile.timing = Some(Timing {
        threads: volume(launch.groups) * in_threads(kernel, launch).map_or(0, |launch| volume(launch.threads)),
        cycles: replay(threads, TimingModel::CACHE_HIT).0,
        cycles_one_thread,
        cycles_uncached: replay(threads, TimingModel::CACHE_MISS).0,
        cycles_one_thread_uncached: replay(1, TimingModel::CACHE_MISS).0,
        pipe_bound: alone.busy.into_iter().max().map_or(0, of_all),
        by_pipe: named(Pipe::ALL, alone.busy.map(of_all)),
        bytes: bytes.map(|(name, bytes)| (name, of_all(bytes))).collect(),
    });
    profile.listings.insert(kernel.name.clone(), listing(code, statistics, &alone));
    profile
}

fn scaled(count: u64, numerator: u64, denominator: u64) -> u64 {
    (u128::from(count) * u128::from(numerator) / u128::from(denominator)) as u64
}

/// Those that are not 0.
fn named(names: &[impl ToString], counts: impl IntoIterator<Item = u64>) -> BTreeMap<String, u64> {
    names.iter().map(ToString::to_string).zip(counts).filter(|&(_, count)| count > 0).collect()
}

fn listing(code: &Code, statistics: &Statistics, replay: &Replay) -> Vec<ListedInstruction> {
    let of_all = |count| scaled(count, statistics.instructions, statistics.sample.steps as u64);
    let rows = code
        .instructions
        .iter()
        .zip(&replay.spent)
        .zip(&statistics.per_instruction)
        .zip(live_registers(code, statistics));
    let row = |(((decoded, spent), &runs), live_registers): (((&Decoded, &genx_isa::timing::Spent), &u64), u32)| {
        ListedInstruction {
            address: decoded.offset,
            text: code.isa.display(&decoded.instruction, decoded.offset).to_string(),
            location: decoded.origin.location.clone(),
            runs,
            cycles: of_all(spent.total()),
            stalls: named(Stall::ALL, spent.stalls.map(of_all)),
            live_registers,
            spills: spills(code, decoded),
        }
    };
    rows.filter(|(((decoded, _), _), _)| decoded.instruction.opcode != Opcode::Illegal).map(row).collect()
}

fn spills(code: &Code, Decoded { instruction, .. }: &Decoded) -> bool {
    let Detail::Send(send) = instruction.detail else { return false };
    let message = code.isa.message(instruction, send, &AddressState::default());
    matches!(message, Some(Message::Memory { surface: Surface::Scratch(_), .. }))
}

/// For each instruction, by a walk back along the longest path. What is read through `a0` is not seen.
fn live_registers(code: &Code, statistics: &Statistics) -> Vec<u32> {
    let (mut most, mut live, mut count) = (vec![0; code.instructions.len()], [0_u64; 256], 0);
    for &site in statistics.sample.paths.iter().max_by_key(|path| path.len()).into_iter().flatten().rev() {
        let decoded = &code.instructions[site as usize];
        if let Some(usage) = &code.checked(decoded).usage {
            let keeps_lanes = decoded.instruction.predicate.is_some() && decoded.instruction.opcode != Opcode::Sel;
            let writes =
                usage.writes.parts().iter().filter(|_| !keeps_lanes).map(|&(register, bytes)| (register, !bytes, 0));
            let reads = usage.reads.parts().iter().map(|&(register, bytes)| (register, !0, bytes));
            for (register, kept, added) in writes.chain(reads).filter(|change| change.0 < Footprint::FIRST_ACCUMULATOR)
            {
                let bytes = &mut live[usize::from(register)];
                count -= u32::from(*bytes != 0);
                *bytes = *bytes & kept | added;
                count += u32::from(*bytes != 0);
            }
        }
        most[site as usize] = most[site as usize].max(count);
    }
    most
}
