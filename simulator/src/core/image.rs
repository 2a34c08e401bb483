//! Images: where a pixel lies in its buffer, and how its channels travel in registers.

use genx_device::Type;
use genx_diagnostics::Checked;

use crate::core::Buffer;
use crate::core::float::{NEAREST, decode, encode};
use crate::core::lanes::extend;

/// The shape and format of an image, whose pixels lie row by row without padding. It has one level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// Width, height and depth, in pixels.
    pub(crate) extent: [u32; 3],
    pub(crate) dimensions: u8,
    pub(crate) channels: u8,
    pub(crate) channel_bytes: u8,
    encoding: Encoding,
}

/// What the bits of an image's channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    Unsigned,
    Signed,
    Float,
    /// An unsigned integer that stands for a float from 0 to 1.
    Unorm,
    /// A signed integer that stands for a float from -1 to 1.
    Snorm,
}

impl Image {
    /// `extent` is the width, then the height and the depth if there are any.
    pub fn new(extent: &[u32], channels: u32, channel_bytes: u32, encoding: Encoding) -> Checked<Self> {
        let sizes: &[u32] = match encoding {
            Encoding::Unsigned | Encoding::Signed => &[1, 2, 4],
            Encoding::Float => &[2, 4],
            Encoding::Unorm | Encoding::Snorm => &[1, 2],
        };
        let bytes = extent.iter().fold(u64::from(channels), |count, &size| count.saturating_mul(size.into()));
        if !(1..=3).contains(&extent.len()) || ![1, 2, 4].contains(&channels) {
            Err("an image has 1 to 3 dimensions, and 1, 2 or 4 channels".into())
        } else if !sizes.contains(&channel_bytes) {
            Err(format!("no image has {} channels of {channel_bytes} bytes", format!("{encoding:?}").to_lowercase())
                .into())
        } else if !(1..=u32::MAX.into()).contains(&bytes.saturating_mul(channel_bytes.into())) {
            Err("an image has at least one pixel, and less than 4 GB".into())
        } else {
            let (dimensions, extent) = (extent.len() as u8, [0, 1, 2].map(|axis| *extent.get(axis).unwrap_or(&1)));
            Ok(Self { extent, dimensions, channels: channels as u8, channel_bytes: channel_bytes as u8, encoding })
        }
    }

    pub(crate) fn pixel_bytes(self) -> u32 {
        u32::from(self.channels * self.channel_bytes)
    }

    /// Where the pixel at `u`, `v`, `r` and `lod` starts, if there is one. Coordinates that it lacks are ignored.
    pub(crate) fn offset(self, coordinates: [u64; 4]) -> Option<u64> {
        let mut axes = coordinates.into_iter().zip(self.extent.map(u64::from)).take(self.dimensions.into()).rev();
        let pixel = axes.try_fold(0, |outer, (at, size)| (at < size).then_some(outer * size + at))?;
        (coordinates[3] == 0).then_some(pixel * u64::from(self.pixel_bytes()))
    }

    /// What a load gives for a channel that is not there: one for alpha, and zero for the others.
    pub(crate) fn missing(self, channel: u32) -> u64 {
        let is_integer = matches!(self.encoding, Encoding::Unsigned | Encoding::Signed);
        u64::from(channel == 3) * if is_integer { 1 } else { u64::from(1_f32.to_bits()) }
    }

    /// The dword that a load makes of a channel's bits.
    pub(crate) fn widen(self, bits: u64) -> u64 {
        let number = extend(bits.into(), 8 * u32::from(self.channel_bytes), self.is_signed());
        match self.encoding {
            Encoding::Float if self.channel_bytes == 2 => encode(decode(bits, Type::HF), Type::F, NEAREST),
            Encoding::Unorm | Encoding::Snorm => (number as f32 / self.most() as f32).max(-1.0).to_bits().into(),
            _ => (number as u32).into(),
        }
    }

    /// The bits that a store makes of a dword: the nearest that the channel can hold.
    pub(crate) fn narrow(self, dword: u64) -> u64 {
        let (most, float) = (self.most(), decode(dword, Type::F));
        let scaled = |least: f64| (float.clamp(least, 1.0) * most as f64).round_ties_even() as i64;
        (match self.encoding {
            Encoding::Float if self.channel_bytes == 2 => encode(float, Type::HF, NEAREST) as i64,
            Encoding::Float | Encoding::Unsigned => most.min(dword as i64),
            Encoding::Signed => i64::from(dword as i32).clamp(-most - 1, most),
            Encoding::Unorm => scaled(0.0),
            Encoding::Snorm => scaled(-1.0),
        }) as u64
    }

    /// The bytes of a pixel that a store of this color leaves.
    pub fn pixel(self, color: [u32; 4]) -> Vec<u8> {
        let bytes = |dword: u32| self.narrow(dword.into()).to_le_bytes().into_iter().take(self.channel_bytes.into());
        color.into_iter().take(self.channels.into()).flat_map(bytes).collect()
    }

    fn is_signed(self) -> bool {
        matches!(self.encoding, Encoding::Signed | Encoding::Snorm)
    }

    /// The greatest integer of a channel.
    fn most(self) -> i64 {
        (1 << (8 * self.channel_bytes - u8::from(self.is_signed()))) - 1
    }
}

impl Buffer {
    /// The same bytes as an image, for a surface that media block and typed messages reach.
    pub fn as_image(mut self, image: Image) -> Self {
        self.image = Some(image);
        self
    }
}
