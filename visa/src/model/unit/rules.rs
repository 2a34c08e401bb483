//! The fields, sizes and devices that a message allows.

use super::{FieldKind, Unit, UnitAction, UnitOp};
use crate::Device;

/// In the dialect, a send's length that is as many registers as its operand has.
pub const FROM_OPERAND: u32 = u32::MAX;

const MAX_BLOCK_BYTES: u32 = 256;

/// The bytes in registers from one row of a block to the next.
pub const fn block_pitch(width: u32) -> u32 {
    if width < 4 { 4 } else { width.next_power_of_two() }
}

impl FieldKind {
    pub fn allows(self, number: u32) -> bool {
        match self {
            Self::Decimal(most) => number <= most,
            Self::Hexadecimal => true,
            Self::Channels(_) => (1..16).contains(&number),
            Self::Keyword(spellings) => spellings.get(number as usize).is_some_and(|&spelling| spelling != "?"),
        }
    }
}

impl UnitOp {
    /// Why no device takes these fields.
    pub fn field_fault(&self, fields: &[u32]) -> Option<String> {
        if fields.len() != self.fields.len() {
            return Some(format!("{} takes {} fields, not {}", self.name, self.fields.len(), fields.len()));
        }
        let [width, height] = ["width", "height"].map(|name| self.field(fields, name));
        if matches!(self.action, UnitAction::LoadBlock | UnitAction::StoreBlock) {
            if !(1..=64).contains(&width) {
                return Some(format!("a block is 1 to 64 bytes wide, not {}", width as i32));
            }
            let most = MAX_BLOCK_BYTES / block_pitch(width);
            if !(1..=most).contains(&height) {
                return Some(format!("a block that is {width} bytes wide has 1 to {most} rows, not {}", height as i32));
            }
        }
        let is_prefix = (self.channels(fields).0 as u32 + 1).is_power_of_two();
        if (self.unit, self.action) == (Unit::TypedLsc, UnitAction::Store) && !is_prefix {
            return Some("a typed LSC message stores the channels R, RG, RGB or RGBA".to_owned());
        }
        let ((name, _), number) = self.fields.iter().zip(fields).find(|&((_, kind), &number)| !kind.allows(number))?;
        Some(format!("`{name}` of {} cannot be {}", self.name, *number as i32))
    }

    /// Why `device` does not run it. `parameter_bytes` is the size of a lane of its list.
    pub fn device_fault(&self, fields: &[u32], parameter_bytes: u32, device: &Device) -> Option<String> {
        let (caching, controls) = (self.caching(fields), &device.cache_controls);
        let allowed = match self.action {
            UnitAction::Store | UnitAction::StoreBlock => controls.store,
            UnitAction::Atomic(_) => controls.atomic,
            _ => controls.load,
        };
        let missing = if !device.units.contains(&self.unit) && self.unit != Unit::Any {
            self.unit.to_string()
        } else if self.unit == Unit::TypedLsc && !allowed.contains(&caching) {
            format!("cache controls .{}.{} for this message", caching.l1, caching.l3)
        } else if self.action == UnitAction::Sample && parameter_bytes == 2 && !device.half_sampler_parameters {
            "16-bit sampler parameters".to_owned()
        } else {
            return None;
        };
        Some(format!("{} has no {missing}", device.name))
    }

    /// The least and the most lanes of a message with coordinates, whose smallest elements have `bytes`.
    /// With that many, each channel fills its registers.
    pub fn lane_range(&self, bytes: u32, device: &Device) -> (u32, u32) {
        let dwords = device.grf_bytes / 4;
        (device.grf_bytes / bytes, if self.unit == Unit::DataPort { dwords } else { 2 * dwords })
    }

    /// How many values each lane of a message with coordinates moves.
    pub fn values_per_lane(&self, fields: &[u32]) -> u32 {
        self.channels(fields).count().max(1)
    }

    /// The bytes of a block in registers.
    pub fn block_bytes(&self, fields: &[u32]) -> u32 {
        block_pitch(self.field(fields, "width")) * self.field(fields, "height")
    }

    /// The most bytes that the hardware touches of the payload `name`, where the fields alone say that.
    pub fn reach(&self, name: &str, fields: &[u32], device: &Device) -> u32 {
        match self.action {
            UnitAction::LoadBlock | UnitAction::StoreBlock => self.block_bytes(fields),
            UnitAction::Send => self.field(fields, &format!("{name}_length")) * device.grf_bytes,
            UnitAction::Filter => {
                let pixels = if self.unit == Unit::MediaSampler { 32 } else { 64 + 32 * self.field(fields, "block") };
                2 * pixels * self.channels(fields).count()
            }
            _ => 0,
        }
    }
}
