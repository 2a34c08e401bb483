//! Register pressure, and the warning for a kernel that has too much.

use genx_dialects::ir::{Diagnostic, Severity};
use genx_passes::LinePressure;
use genx_visa::{Kernel, Operation, SourceLocation};
use serde::Serialize;

use crate::{Compiled, NativeReport, Zebin};

/// What the finalizer needs beside our variables: the thread's header, the inputs and its own temporaries.
const RESERVED_REGISTERS: u32 = 4;

/// The registers that a kernel's variables take.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PressureReport {
    pub peak_registers: u32,
    /// In the order of files and lines.
    pub by_line: Vec<LineReport>,
}

/// The most registers in use while one line of the source runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LineReport {
    pub file: String,
    pub line: u32,
    pub registers: u32,
}

impl PressureReport {
    pub(crate) fn of(lines: &[LinePressure]) -> Self {
        let by_line = lines.iter().filter_map(|each| {
            let location = each.location.as_ref()?;
            Some(LineReport { file: location.file.to_string(), line: location.line, registers: each.registers })
        });
        Self { peak_registers: peak(lines).map_or(0, |peak| peak.registers), by_line: by_line.collect() }
    }
}

/// The first of the lines with the most pressure.
fn peak(lines: &[LinePressure]) -> Option<&LinePressure> {
    lines.iter().rev().max_by_key(|each| (each.registers, each.location.is_some()))
}

impl Compiled {
    /// A warning, at its line of peak pressure, for each kernel that spills. With the binary that is what the finalizer
    /// did, and without it an estimate.
    pub fn spill_warnings(&self, zebin: Option<&Zebin>) -> Vec<Diagnostic> {
        let (available, zebin) = (self.target.registers, zebin.filter(|_| !self.has_stack()));
        let warning = |(kernel, lines): (&Kernel, &Vec<LinePressure>)| {
            let LinePressure { location, registers, .. } = peak(lines)?;
            let verdict = match zebin.and_then(|zebin| NativeReport::of(zebin, &kernel.name)).map(|it| it.spill_bytes) {
                Some(0) => return None,
                Some(bytes) => format!("spills {bytes} bytes per thread"),
                None if registers + RESERVED_REGISTERS > available => "is likely to spill".to_owned(),
                None => return None,
            };
            let name = &kernel.name;
            let mut message =
                format!("kernel '{name}' {verdict}: its values take up to {registers} of {available} registers here");
            if self.target.with_more_registers().is_some() {
                message += &format!("; {} has a larger register file", self.target.device.name);
            }
            Some(Diagnostic::new(
                Severity::Warning,
                location.as_ref().or(kernel.location.as_ref()).map(SourceLocation::position),
                message,
            ))
        };
        self.program.kernels.iter().zip(&self.pressures).filter_map(warning).collect()
    }

    /// Those that no kernel is likely to need around its 2D block messages.
    pub(crate) fn spare_registers(&self) -> u32 {
        let (all, Some(used)) = (self.target.registers, self.pressure_at_tiles) else { return 0 };
        // Beyond 110 of 128, the finalizer schedules for few registers, and no longer to hide latencies.
        (all * 110 / 128).saturating_sub(used).max(2).min(all.saturating_sub(used + RESERVED_REGISTERS))
    }

    /// The binary counts the frames of stack functions as spills, even for a kernel that calls none.
    fn has_stack(&self) -> bool {
        let mut instructions = self.program.kernels.iter().flat_map(|kernel| &kernel.instructions);
        !self.program.functions.is_empty()
            || instructions.any(|each| matches!(each.operation, Operation::StackCall(..)))
    }
}
