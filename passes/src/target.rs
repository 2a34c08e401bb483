//! The device and the settings that passes compile for.

use std::{fmt, str::FromStr};

use genx_dialects::{
    Function,
    ir::{PassContext, PassOption},
};
use genx_visa::Device;

use crate::Conventions;

/// What to compile for. It prints as the options that parse to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    pub device: &'static Device,
    pub conventions: Conventions,
    /// The registers that each thread has.
    pub registers: u32,
    /// Whether each `visa.kernel` gets the register pressure of its source lines. The driver always asks for it.
    pub note_pressure: bool,
    /// The most lanes in one instruction: 16 or 32.
    pub max_lanes: u32,
    /// Of every 128 registers, how many one private array may take.
    pub promote_array_registers: u32,
    /// Of every 128 registers, how many may be in use where a private array is promoted.
    pub promote_total_registers: u32,
    /// The stack that each thread has for recursion, and for functions of other modules.
    pub stack_bytes: u32,
    /// Whether a product and a sum may become an `fma` even without the `contract` flag.
    pub always_fuse: bool,
    /// Whether the CM runtime will launch the kernels. It changes only their payload, so no pass asks.
    pub cm_runtime: bool,
}

impl Target {
    /// The options of every pass that needs a target.
    pub const OPTIONS: &[PassOption] = &[
        PassOption { name: "device", help: "The GPU to compile for" },
        Conventions::OP_LEVEL,
        Conventions::MEMREFS,
        PassOption { name: "registers", help: "Registers per thread (default 128)" },
        PassOption { name: "note-pressure", help: "With 1, note each source line's register pressure (default 0)" },
        PassOption { name: "max-lanes", help: "The most lanes in one instruction: 16 or 32 (default 32)" },
        PassOption {
            name: "promote-array-registers",
            help: "Of every 128 registers, how many one private array may take (default 48)",
        },
        PassOption {
            name: "promote-total-registers",
            help: "Of every 128 registers, how many may be in use where an array is promoted (default 90)",
        },
        PassOption { name: "stack-bytes", help: "Bytes of stack per thread for recursive calls (default 8192)" },
        PassOption { name: "always-fuse", help: "With 1, fuse products into sums whatever their flags (default 0)" },
    ];

    /// The option that only the driver takes, since no pass heeds it.
    pub const CM_RUNTIME: PassOption =
        PassOption { name: "cm-runtime", help: "With 1, lay out the arguments for the CM runtime (default 0)" };

    pub fn new(device: &'static Device) -> Self {
        Self {
            device,
            conventions: Conventions::default(),
            registers: device.default_registers,
            note_pressure: false,
            max_lanes: 32,
            promote_array_registers: 48,
            promote_total_registers: 90,
            stack_bytes: 8192,
            always_fuse: false,
            cm_runtime: false,
        }
    }

    /// The same with the device's next larger register file, if it has one.
    pub fn with_more_registers(self) -> Option<Self> {
        let larger = self.device.register_counts.iter().copied().filter(|&count| count > self.registers);
        larger.min().map(|registers| Self { registers, ..self })
    }

    /// The target that a pass's options name.
    pub(crate) fn of(context: &PassContext) -> Option<Self> {
        Self::parse(context.options()).map_or_else(|fault| context.fail(fault), Some)
    }

    /// With fused EUs, the finalizer's stack calls have 16 lanes, and so may the code around them.
    pub(crate) fn within(self, function: Function) -> Self {
        let has_calls = || !function.is_kernel() || function.ops().iter().any(|op| op.name() == "genx.call");
        if self.device.fused_eus && has_calls() { Self { max_lanes: 16, ..self } } else { self }
    }

    /// From the names and values of [`Self::OPTIONS`] and [`Self::CM_RUNTIME`]. The first of each name counts.
    pub fn parse(options: &[(&str, String)]) -> Result<Self, String> {
        let text = |name: &str| options.iter().find(|option| option.0 == name).map(|option| option.1.as_str());
        let number = |name: &str, default: u32| {
            text(name).map_or(Ok(default), |text| text.parse().map_err(|_| format!("`{name}={text}` needs a number")))
        };
        let device = text("device").ok_or("this pass needs the option `device=NAME`")?;
        let default = Self::new(Device::by_name(device).map_err(|unknown| unknown.to_string())?);
        let target = Self {
            device: default.device,
            conventions: Conventions::parse(options)?,
            registers: number("registers", default.registers)?,
            note_pressure: number("note-pressure", 0)? != 0,
            max_lanes: number("max-lanes", default.max_lanes)?,
            promote_array_registers: number("promote-array-registers", default.promote_array_registers)?,
            promote_total_registers: number("promote-total-registers", default.promote_total_registers)?,
            stack_bytes: number("stack-bytes", default.stack_bytes)?,
            always_fuse: number("always-fuse", 0)? != 0,
            cm_runtime: number(Self::CM_RUNTIME.name, 0)? != 0,
        };
        let counts = target.device.register_counts;
        if !counts.contains(&target.registers) {
            return Err(format!(
                "{device} cannot give a thread {} registers, only one of {counts:?}",
                target.registers
            ));
        }
        if !matches!(target.max_lanes, 16 | 32) {
            return Err(format!("instructions can be limited to 16 or 32 lanes, not {}", target.max_lanes));
        }
        Ok(target)
    }
}

/// Reads options as `genx-pipeline` takes them, such as `device=pvc registers=256`.
impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let option = |word: &str| {
            let value = |name: &str| Some(word.strip_prefix(name)?.strip_prefix('=')?.to_owned());
            let known = Self::OPTIONS
                .iter()
                .chain([&Self::CM_RUNTIME])
                .find_map(|option| Some((option.name, value(option.name)?)));
            known.ok_or_else(|| format!("`{word}` is not NAME=VALUE for an option of genx-pipeline"))
        };
        Self::parse(&text.split_whitespace().rev().map(option).collect::<Result<Vec<_>, _>>()?)
    }
}

/// This and [`Target::parse`] name every field, so that a new one cannot get lost on its way to a pass.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            device,
            conventions,
            registers,
            note_pressure,
            max_lanes,
            promote_array_registers,
            promote_total_registers,
            stack_bytes,
            always_fuse,
            cm_runtime,
        } = *self;
        let numbers = [
            ("registers", registers),
            ("note-pressure", note_pressure.into()),
            ("max-lanes", max_lanes),
            ("promote-array-registers", promote_array_registers),
            ("promote-total-registers", promote_total_registers),
            ("stack-bytes", stack_bytes),
            ("always-fuse", always_fuse.into()),
        ];
        write!(f, "device={} {conventions}", device.product_name())?;
        let mut numbers = numbers.into_iter().chain(cm_runtime.then_some((Self::CM_RUNTIME.name, 1)));
        numbers.try_for_each(|(name, number)| write!(f, " {name}={number}"))
    }
}
