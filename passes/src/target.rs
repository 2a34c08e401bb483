//! The device and the settings that passes compile for. [`options`](crate::options) declares the fields.

use std::{fmt, str::FromStr};

use genx_dialects::{Function, genx, ir::PassContext};
use genx_visa::Device;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Options, Target, progress::Lowering};

impl Target {
    pub fn new(device: &'static Device) -> Self {
        Options::default().on(device)
    }

    /// The same with the device's next larger register file, if it has one.
    pub fn with_more_registers(mut self) -> Option<Self> {
        self.registers = self.device.register_counts.iter().copied().filter(|&count| count > self.registers).min()?;
        Some(self)
    }

    /// The target of a running pass.
    pub(crate) fn of(context: &PassContext) -> Option<Self> {
        Lowering::current().options.target().map_or_else(|fault| context.fail(fault), Some)
    }

    /// With fused EUs, the finalizer's stack calls have 16 lanes, and so may the code around them.
    pub(crate) fn within(mut self, function: Function) -> Self {
        let has_calls = || !function.is_kernel() || function.ops().iter().any(|op| op.get::<genx::Call>().is_some());
        if self.device.fused_eus && has_calls() {
            self.max_lanes = 16;
        }
        self
    }
}

impl Options {
    /// The target with these options and the defaults of the others.
    pub fn target(self) -> Result<Target, String> {
        let target = self.on(self.device.ok_or("this pass needs the option `device=NAME`")?);
        let (name, counts) = (target.device.name, target.device.register_counts);
        if !counts.contains(&target.registers) {
            return Err(format!("{name} cannot give a thread {} registers, only one of {counts:?}", target.registers));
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
        text.parse::<Options>()?.target()
    }
}

/// As the options that were chosen.
impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.chosen().to_string())
    }
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// Without `cm-runtime=0`, which `genx-pipeline` would refuse.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Options { cm_runtime: self.cm_runtime.then_some(true), ..Options::from(*self) }.fmt(f)
    }
}
