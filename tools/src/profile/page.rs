//! One HTML file, without scripts. All of the user's text is escaped, and none stands in an attribute.

use std::fmt::{self, Display, Formatter};

use genx_driver::{ListedInstruction, Stall};
use html_escape::encode_text as escaped;

use super::{Costs, Kernel, Place, Report};

/// So many lines without code are shown between two that have some.
const CONTEXT: u32 = 6;
const COSTLIEST: usize = 5;

pub(super) struct Page<'a>(pub &'a Report<'a>);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let title = escaped(self.0.title);
        writeln!(f, "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>")?;
        writeln!(f, "<meta name=viewport content='width=device-width, initial-scale=1'>")?;
        writeln!(
            f,
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        )?;
        writeln!(
            f,
            "<title>Profile of {title}</title>\n<style>\n{}</style>\n<h1>{title}</h1>",
            include_str!("page.css")
        )?;
        self.summary(f)?;
        self.0.kernels.iter().enumerate().try_for_each(|(number, kernel)| self.kernel(f, number, kernel))
    }
}

impl Page<'_> {
    fn summary(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let timing = &self.0.timing;
        let moved =
            |memory: &str| timing.bytes.iter().filter(|each| each.0.starts_with(memory)).map(|each| each.1).sum();
        let figures = [
            (timing.cycles, "cycles, eight threads at a time"),
            (timing.cycles_one_thread, "cycles, one thread at a time"),
            (timing.pipe_bound, &format!("cycles of the {} pipe, the busiest", escaped(self.0.busiest_pipe()))),
            (self.0.instructions, &format!("instructions in {} threads", Count(timing.threads))),
            (moved("global"), "global bytes moved"),
            (moved("shared"), "shared bytes moved"),
        ];
        writeln!(f, "<dl>")?;
        figures.iter().try_for_each(|(count, what)| writeln!(f, "<div><dt>{what}<dd>{}</div>", Count(*count)))?;
        writeln!(f, "</dl>\n<p class=note>Cycles are estimates for one EU, and nothing here was measured on a GPU.")?;
        writeln!(f, "Below, they are those of one thread at a time, and a stall counts for the instruction that waits.")
    }

    fn kernel(&self, f: &mut Formatter<'_>, number: usize, kernel: &Kernel<'_>) -> fmt::Result {
        let total = &kernel.total;
        writeln!(
            f,
            "<h2>{}</h2>\n<p>{} cycles, up to {} live registers,",
            escaped(kernel.name),
            Count(total.cycles),
            total.live_registers
        )?;
        writeln!(
            f,
            "{} spills and fills.\n<div class=whole>{}</div>\n<ul class=legend>",
            Count(total.spills),
            Bar(total, total.cycles)
        )?;
        for (class, cause, cycles) in causes(total) {
            writeln!(f, "<li><i class=c{class}></i>{cause} {:.1}%", kernel.share(cycles))?;
        }
        writeln!(f, "</ul>")?;
        if kernel.has_source() {
            self.costliest(f, number, kernel)?;
            self.lines(f, number, kernel)?;
            writeln!(f, "<details><summary>All instructions, in their order</summary>")?;
        }
        let most = total.instructions.iter().map(|instruction| instruction.cycles).max().unwrap_or(0);
        writeln!(f, "<table>{}", heading("offset", "instruction", "runs"))?;
        for &instruction in &total.instructions {
            write!(f, "<tr>{}<td class=n>{}", Cells(kernel, &Costs::of([instruction]), most), instruction.address)?;
            writeln!(f, "<td class=code>{}<td class=n>{}", escaped(&instruction.text), Count(instruction.runs))?;
        }
        writeln!(f, "</table>{}", if kernel.has_source() { "</details>" } else { "" })
    }

    fn costliest(&self, f: &mut Formatter<'_>, number: usize, kernel: &Kernel<'_>) -> fmt::Result {
        let mut lines: Vec<_> = kernel
            .lines
            .iter()
            .enumerate()
            .filter_map(|(row, (place, costs))| Some((row, place.as_ref()?.1, costs.cycles)))
            .collect();
        lines.sort_by_key(|&(.., cycles)| std::cmp::Reverse(cycles));
        let links = lines
            .iter()
            .take(COSTLIEST)
            .map(|(row, line, cycles)| format!("<a href=#k{number}r{row}>{line}</a> ({:.1}%)", kernel.share(*cycles)));
        writeln!(f, "<p>Costliest lines: {}.", links.collect::<Vec<_>>().join(", "))
    }

    fn lines(&self, f: &mut Formatter<'_>, number: usize, kernel: &Kernel<'_>) -> fmt::Result {
        let most = kernel.lines.values().map(|costs| costs.cycles).max().unwrap_or(0);
        writeln!(f, "<table>{}", heading("line", "source", "its instructions, with their cycles"))?;
        let mut last: Option<Place<'_>> = None;
        let mut rows: Vec<_> = kernel.lines.iter().enumerate().collect();
        rows.sort_by_key(|(_, (place, _))| place.is_none());
        for (row, (&place, costs)) in rows {
            match (last, place) {
                (Some((earlier, from)), Some((file, to))) if earlier == file => self.context(f, file, from + 1..to)?,
                (_, Some((file, _))) => writeln!(f, "<tr><th colspan=7 class=file>{}", escaped(file))?,
                (_, None) => {}
            }
            last = place;
            write!(f, "<tr id=k{number}r{row}>{}", Cells(kernel, costs, most))?;
            match place {
                Some(place) => {
                    write!(f, "<td class=n>{}<td class=code>{}", place.1, escaped(self.0.text_at(place).unwrap_or("")))?
                }
                None => write!(f, "<td><td class=note>Added by the finalizer")?,
            }
            write!(f, "<td class='code native'>")?;
            costs.instructions.iter().try_for_each(|instruction| beside(f, instruction, most))?;
            writeln!(f, "</td>")?;
        }
        writeln!(f, "</table>")
    }

    /// The last of some lines that have no code.
    fn context(&self, f: &mut Formatter<'_>, file: &str, lines: std::ops::Range<u32>) -> fmt::Result {
        for line in lines.start.max(lines.end.saturating_sub(CONTEXT))..lines.end {
            if let Some(text) = self.0.text_at((file, line)) {
                writeln!(
                    f,
                    "<tr class=idle><td colspan=4><td class=n>{line}<td class=code colspan=2>{}",
                    escaped(text)
                )?;
            }
        }
        Ok(())
    }
}

fn heading(place: &str, text: &str, last: &str) -> String {
    format!("<thead><tr><th>cycles<th>by cause<th>registers<th>spills<th>{place}<th>{text}<th>{last}<tbody>")
}

fn beside(f: &mut Formatter<'_>, instruction: &ListedInstruction, most: u64) -> fmt::Result {
    let (heat, cycles) = (heat(instruction.cycles, most), Count(instruction.cycles));
    write!(
        f,
        "<div class=instruction style='--heat:{heat:.2}'><b>{cycles}</b><span>{}</span></div>",
        escaped(&instruction.text)
    )
}

/// From 0 to 1. The root keeps small costs visible.
fn heat(cycles: u64, most: u64) -> f64 {
    (cycles as f64 / most.max(1) as f64).sqrt()
}

/// What the cycles went on, each with the number of its colour.
fn causes(costs: &Costs<'_>) -> impl Iterator<Item = (usize, &'static str, u64)> {
    let stalls = Stall::ALL.iter().map(|stall| (stall.name(), costs.stalls.get(stall.name()).copied().unwrap_or(0)));
    let issuing = costs.cycles.saturating_sub(costs.stalls.values().sum());
    let all = [("issuing", issuing)].into_iter().chain(stalls).enumerate();
    all.map(|(class, (cause, cycles))| (class, cause, cycles)).filter(|&(.., cycles)| cycles > 0)
}

/// A bar of some costs, which is full at so many cycles.
struct Bar<'a>(&'a Costs<'a>, u64);

impl Display for Bar<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        causes(self.0).try_for_each(|(class, cause, cycles)| {
            let width = 100.0 * cycles as f64 / self.1.max(1) as f64;
            write!(f, "<i class=c{class} style='width:{width:.2}%' title='{cause}: {} cycles'></i>", Count(cycles))
        })
    }
}

/// The first four cells of a row, where the costliest row has so many cycles.
struct Cells<'a>(&'a Kernel<'a>, &'a Costs<'a>, u64);

impl Display for Cells<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let &Self(kernel, costs, most) = self;
        if costs.cycles == 0 {
            return write!(f, "<td colspan=4>");
        }
        write!(
            f,
            "<td class='n cost' style='--heat:{:.2}'>{:.1}%",
            heat(costs.cycles, most),
            kernel.share(costs.cycles)
        )?;
        write!(
            f,
            "<td><div class=bar>{}</div><td class=n>{}<td class='n spills'>",
            Bar(costs, most),
            costs.live_registers
        )?;
        if costs.spills > 0 { Count(costs.spills).fmt(f) } else { Ok(()) }
    }
}

/// With commas.
struct Count(u64);

impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0 < 1000 { self.0.fmt(f) } else { write!(f, "{},{:03}", Self(self.0 / 1000), self.0 % 1000) }
    }
}
