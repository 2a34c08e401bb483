//! Arrays as images.

use genx_diagnostics::Checked;
use genx_dialects::ParameterRole;
use genx_simulator::{Encoding, Image};

/// How a row-major array is an image. If it has one dimension more than the image, the last one is the channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageFormat {
    pub encoding: Encoding,
    /// The image's dimensions. By default they are those of the kernel's parameter; if that does not say, a last
    /// dimension of up to 4, after two or three others, is taken for the channels.
    pub rank: Option<usize>,
}

impl ImageFormat {
    pub const fn new(encoding: Encoding) -> Self {
        Self { encoding, rank: None }
    }

    /// The image that an array of `bytes` is, for a parameter with `role`. Being none is a fault only if the format
    /// or the role asks for an image.
    pub(crate) fn image_if_any(
        self,
        bytes: usize,
        dimensions: &[u64],
        role: Option<ParameterRole>,
    ) -> Checked<Option<Image>> {
        let is_wanted = self.rank.is_some() || role.is_some_and(ParameterRole::is_image);
        let image = self.image(bytes, dimensions, role);
        if is_wanted { image.map(Some) } else { Ok(image.ok()) }
    }

    fn image(self, bytes: usize, dimensions: &[u64], role: Option<ParameterRole>) -> Checked<Image> {
        let guess = dimensions.len() - usize::from(matches!(dimensions, [_, _, .., 1..=4]));
        let rank = self.rank.or(role.and_then(declared_rank)).unwrap_or(guess);
        let sizes: Vec<_> = dimensions.iter().map(|&size| u32::try_from(size).unwrap_or(u32::MAX)).collect();
        let (extent, channels) = match sizes.split_at_checked(rank) {
            Some((extent, &[])) => (extent, 1),
            Some((extent, &[channels])) => (extent, channels),
            _ => return Err(format!("an array of shape {dimensions:?} is no image of {rank} dimensions").into()),
        };
        let elements = dimensions.iter().fold(1, |count: u64, &size| count.saturating_mul(size));
        let channel_bytes = (bytes as u64).checked_div(elements).unwrap_or(2) as u32;
        Image::new(&extent.iter().rev().copied().collect::<Vec<_>>(), channels, channel_bytes, self.encoding)
    }
}

/// An array of images has one more.
fn declared_rank(role: ParameterRole) -> Option<usize> {
    use ParameterRole::*;
    match role {
        Image1d | Image1dBuffer => Some(1),
        Image1dArray | Image2d | Image2dMediaBlock => Some(2),
        Image2dArray | Image3d => Some(3),
        _ => None,
    }
}
