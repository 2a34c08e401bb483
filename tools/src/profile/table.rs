//! The costliest lines, for a terminal.

use std::fmt::{self, Display, Formatter};

use super::{Costs, Kernel, Report};

const ROWS: usize = 10;
const TEXT_WIDTH: usize = 72;

pub(super) struct Table<'a>(pub &'a Report<'a>);

impl Display for Table<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { timing, kernels, .. } = self.0;
        let (pipe, bound) = (self.0.busiest_pipe(), timing.pipe_bound);
        match timing.threads {
            0 => return writeln!(f, "no kernel has run"),
            1 => writeln!(f, "estimated cycles of 1 thread on one EU:")?,
            threads => writeln!(f, "estimated cycles of {threads} threads on one EU:")?,
        }
        writeln!(
            f,
            "  {} with eight at a time, {} with one; the {pipe} pipe needs {bound}",
            timing.cycles, timing.cycles_one_thread
        )?;
        kernels.iter().try_for_each(|kernel| self.kernel(f, kernel))
    }
}

impl Table<'_> {
    fn kernel(&self, f: &mut Formatter<'_>, kernel: &Kernel<'_>) -> fmt::Result {
        let Costs { live_registers, spills, .. } = kernel.total;
        writeln!(
            f,
            "\nkernel '{}': up to {live_registers} live registers, {spills} spills and fills",
            printable(kernel.name)
        )?;
        writeln!(
            f,
            "{:>7}  {:<21}  {:>6}",
            "cycles",
            "main stall",
            if kernel.has_source() { "line" } else { "offset" }
        )?;
        let mut rows: Vec<_> = match kernel.has_source() {
            true => {
                let row = |(&place, costs): (&Option<_>, &Costs<'_>)| {
                    let text =
                        place.map_or("(added by the finalizer)", |place| self.0.text_at(place).unwrap_or(place.0));
                    (
                        place.map_or(String::new(), |(_, line)| line.to_string()),
                        text.to_owned(),
                        costs.cycles,
                        stall(kernel, costs),
                    )
                };
                kernel.lines.iter().map(row).collect()
            }
            false => (kernel.total.instructions.iter())
                .map(|&each| {
                    (each.address.to_string(), each.text.clone(), each.cycles, stall(kernel, &Costs::of([each])))
                })
                .collect(),
        };
        rows.sort_by_key(|row| std::cmp::Reverse(row.2));
        for (place, text, cycles, stall) in rows.into_iter().take(ROWS).filter(|row| row.2 > 0) {
            writeln!(f, "{:>6.1}%  {stall:<21}  {place:>6}  {}", kernel.share(cycles), printable(text.trim()))?;
        }
        Ok(())
    }
}

fn stall(kernel: &Kernel<'_>, costs: &Costs<'_>) -> String {
    costs.main_stall().map_or(String::new(), |(cause, cycles)| format!("{cause} {:.1}%", kernel.share(cycles)))
}

/// Its start, without what a terminal would obey.
fn printable(text: &str) -> String {
    text.chars().take(TEXT_WIDTH).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
