//! The fields, sizes and devices that a message allows.

use super::{FieldKind, Unit, UnitAction, UnitOp};
use crate::Device;

/// In the dialect, a send's length that is as many registers as its operand has.
pub const FROM_OPERAND: u32 = u32::MAX;

const MAX_BLOCK_BYTES: u32 = 256;
/// A response has at most 31 registers, which have 32 bytes wherever there are filters.
const MAX_FILTERED_BYTES: u32 = 31 * 32;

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
    /// `fields`, with zero for each length that is [`FROM_OPERAND`].
    pub fn known_fields(&self, fields: &[u32]) -> Vec<u32> {
        let is_length = |index: usize| self.fields.get(index).is_some_and(|field| field.0.ends_with("_length"));
        let known = |(index, &number)| if number == FROM_OPERAND && is_length(index) { 0 } else { number };
        fields.iter().enumerate().map(known).collect()
    }

    /// Why it cannot have that many inputs, those of its list included.
    pub fn count_fault(&self, inputs: usize) -> Option<String> {
        let (least, most) = self.list.map_or((0, 0), |list| list.lengths().into_inner());
        let (least, most) = (self.inputs.len() + least, self.inputs.len() + most);
        let count = if least == most { least.to_string() } else { format!("{least} to {most}") };
        (!(least..=most).contains(&inputs)).then(|| format!("{} takes {count} inputs, not {inputs}", self.name))
    }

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
        if self.action == UnitAction::Filter && self.filtered_bytes(fields) > MAX_FILTERED_BYTES {
            return Some(format!("the response of this {} has more than {MAX_FILTERED_BYTES} bytes", self.name));
        }
        let is_prefix = (self.channels(fields).0 as u32 + 1).is_power_of_two();
        if (self.unit, self.action) == (Unit::TypedLsc, UnitAction::Store) && !is_prefix {
            return Some("a typed LSC message stores the channels R, RG, RGB or RGBA".to_owned());
        }
        let ((name, _), number) = self.fields.iter().zip(fields).find(|&((_, kind), &number)| !kind.allows(number))?;
        Some(format!("`{name}` of {} cannot be {}", self.name, *number as i32))
    }

    /// What `device` lacks to run it. `parameter_bytes` is the size of a lane of its list.
    pub fn missing_feature(&self, fields: &[u32], parameter_bytes: u32, device: &Device) -> Option<String> {
        let (caching, controls) = (self.caching(fields), &device.cache_controls);
        let allowed = match self.action {
            UnitAction::Store | UnitAction::StoreBlock => controls.store,
            UnitAction::Atomic(_) => controls.atomic,
            _ => controls.load,
        };
        Some(if !device.units.contains(&self.unit) && self.unit != Unit::Any {
            self.unit.to_string()
        } else if self.unit == Unit::TypedLsc && !allowed.contains(&caching) {
            format!("cache controls .{}.{} for this message", caching.l1, caching.l3)
        } else if self.action == UnitAction::Sample && parameter_bytes == 2 && !device.half_sampler_parameters {
            "16-bit sampler parameters".to_owned()
        } else {
            return None;
        })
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

    /// The response that the finalizer asks of `sample_unorm` or `avs`. The analytics have no channels, so give 0.
    fn filtered_bytes(&self, fields: &[u32]) -> u32 {
        let pixel_bytes = if self.field(fields, "format") < 2 { 2 } else { 1 };
        let per_channel = match (self.unit, self.field(fields, "block")) {
            (Unit::MediaSampler, _) => 64,
            (_, 0) => 64 * pixel_bytes,
            _ => 256 * pixel_bytes,
        };
        per_channel * self.channels(fields).count()
    }

    /// The most bytes that the hardware touches of the payload `name`, where the fields alone say that.
    pub fn reach(&self, name: &str, fields: &[u32], device: &Device) -> u32 {
        match self.action {
            UnitAction::LoadBlock | UnitAction::StoreBlock => self.block_bytes(fields),
            UnitAction::Send => self.field(&self.known_fields(fields), &format!("{name}_length")) * device.grf_bytes,
            UnitAction::Filter => self.filtered_bytes(fields),
            _ => 0,
        }
    }
}
