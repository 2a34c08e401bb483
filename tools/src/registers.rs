//! The options for the size of the register file.

use clap::{Args, ValueEnum};

#[derive(Args)]
#[group(multiple = false)]
pub struct Registers {
    /// Registers per thread [default: 128]
    #[arg(long, value_name = "N")]
    registers: Option<u32>,

    /// The register file
    #[arg(long, value_enum, value_name = "MODE")]
    grf: Option<Mode>,

    /// The same as --registers 256
    #[arg(long)]
    large_grf: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Mode {
    /// A larger one only if a kernel would spill and the device has one
    Auto,
    #[value(name = "128")]
    Normal,
    #[value(name = "256")]
    Large,
}

impl Registers {
    /// The number that is asked for, if any is.
    pub fn count(&self) -> Option<u32> {
        match self.grf {
            Some(Mode::Normal) => Some(128),
            Some(Mode::Large) => Some(256),
            Some(Mode::Auto) | None => self.registers.or(self.large_grf.then_some(256)),
        }
    }

    pub fn is_automatic(&self) -> bool {
        self.grf == Some(Mode::Auto)
    }
}
