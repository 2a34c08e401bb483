//! Where the cycles of machine code go, by line of the source.

mod page;
mod table;

use std::{collections::BTreeMap, fs};

use genx_driver::{ListedInstruction, Profile, Timing};

use crate::{compiling::Named, files};

/// The source of a kernel is never larger, but a file that its debug information names may be anything.
const MOST_SOURCE_BYTES: u64 = 64 << 20;

/// A file and a line in it.
type Place<'a> = (&'a str, u32);

/// What some instructions cost together.
#[derive(Default)]
struct Costs<'a> {
    instructions: Vec<&'a ListedInstruction>,
    cycles: u64,
    stalls: BTreeMap<&'a str, u64>,
    live_registers: u32,
    /// The executed messages that spill or fill.
    spills: u64,
}

impl<'a> Costs<'a> {
    fn add(&mut self, instruction: &'a ListedInstruction) {
        self.instructions.push(instruction);
        self.cycles += instruction.cycles;
        instruction.stalls.iter().for_each(|(cause, cycles)| *self.stalls.entry(cause).or_default() += cycles);
        self.live_registers = self.live_registers.max(instruction.live_registers);
        self.spills += instruction.runs * u64::from(instruction.spills);
    }

    fn of(instructions: impl IntoIterator<Item = &'a ListedInstruction>) -> Self {
        let mut costs = Self::default();
        instructions.into_iter().for_each(|instruction| costs.add(instruction));
        costs
    }

    fn main_stall(&self) -> Option<(&'a str, u64)> {
        self.stalls.iter().map(|(&cause, &cycles)| (cause, cycles)).max_by_key(|&(_, cycles)| cycles)
    }
}

struct Kernel<'a> {
    name: &'a str,
    total: Costs<'a>,
    /// Under `None` is what the finalizer has added.
    lines: BTreeMap<Option<Place<'a>>, Costs<'a>>,
}

impl<'a> Kernel<'a> {
    fn new(name: &'a str, listing: &'a [ListedInstruction]) -> Self {
        let mut lines = BTreeMap::<_, Costs<'_>>::new();
        for instruction in listing {
            let place = instruction.location.as_ref().map(|location| (&*location.file, location.line));
            lines.entry(place).or_default().add(instruction);
        }
        Self { name, total: Costs::of(listing), lines }
    }

    fn has_source(&self) -> bool {
        self.lines.keys().any(Option::is_some)
    }

    /// In percent.
    fn share(&self, cycles: u64) -> f64 {
        100.0 * cycles as f64 / self.total.cycles.max(1) as f64
    }
}

pub struct Report<'a> {
    title: &'a str,
    instructions: u64,
    timing: Timing,
    /// The costliest first.
    kernels: Vec<Kernel<'a>>,
    /// The lines of each file that can be read.
    sources: BTreeMap<&'a str, Vec<String>>,
}

impl<'a> Report<'a> {
    pub fn new(profile: &'a Profile, (title, input): &'a Named) -> Self {
        let mut kernels: Vec<_> = profile.listings.iter().map(|(name, listing)| Kernel::new(name, listing)).collect();
        kernels.sort_by_key(|kernel| std::cmp::Reverse(kernel.total.cycles));
        let mut sources = BTreeMap::new();
        for &(name, _) in kernels.iter().flat_map(|kernel| kernel.lines.keys().flatten()) {
            let is_text = || fs::metadata(name).is_ok_and(|file| file.is_file() && file.len() <= MOST_SOURCE_BYTES);
            sources.entry(name).or_insert_with(|| {
                let bytes = if name == title {
                    Some(input.clone())
                } else {
                    is_text().then(|| files::read(name.as_ref()).ok()).flatten()
                };
                String::from_utf8_lossy(&bytes.unwrap_or_default())
                    .trim_start_matches('\u{feff}')
                    .lines()
                    .map(str::to_owned)
                    .collect()
            });
        }
        let timing = profile.timing.clone().unwrap_or_default();
        Self { title, instructions: profile.instructions, timing, kernels, sources }
    }

    /// The costliest lines, for a terminal.
    pub fn table(&self) -> String {
        table::Table(self).to_string()
    }

    /// A file of HTML.
    pub fn page(&self) -> String {
        page::Page(self).to_string()
    }

    fn text_at(&self, (file, line): Place<'_>) -> Option<&str> {
        self.sources.get(file)?.get(line.checked_sub(1)? as usize).map(String::as_str)
    }

    fn busiest_pipe(&self) -> &str {
        self.timing.by_pipe.iter().max_by_key(|pipe| pipe.1).map_or("no", |pipe| pipe.0)
    }
}
