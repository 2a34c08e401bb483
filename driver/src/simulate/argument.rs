//! What a launch passes.

use std::fmt;

use genx_dialects::Shape;

use crate::{Array, ImageFormat};

/// What is passed for one source-level argument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// An array in global memory. For a memref, it must fit its type; for an image, `format` says how it is one.
    Array { array: Array, format: ImageFormat },
    /// Bytes in global memory, for any type. The dimensions fill the descriptor of a memref that has one, row-major.
    Buffer { bytes: Vec<u8>, dimensions: Vec<u64> },
    /// Such bytes that are also an image. Where the kernel takes a buffer, they are one.
    Image { bytes: Vec<u8>, dimensions: Vec<u64>, format: ImageFormat },
    /// A scalar or a vector, in little-endian bytes.
    Value { shape: Shape, bytes: Vec<u8> },
    /// Room in each group's shared local memory, for a pointer into it.
    Shared { bytes: u32 },
    /// The array of an earlier argument, by its index. The kernel reaches one buffer through both.
    Same(usize),
}

impl Argument {
    /// The bytes and the dimensions of a buffer or an image.
    pub(super) fn array(&self) -> Option<(&[u8], &[u64])> {
        match self {
            Self::Array { array: Array { bytes, dimensions, .. }, .. }
            | Self::Buffer { bytes, dimensions }
            | Self::Image { bytes, dimensions, .. } => Some((bytes, dimensions)),
            _ => None,
        }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Array { array, .. } => array.fmt(f),
            Self::Buffer { dimensions, .. } | Self::Image { dimensions, .. } => {
                write!(f, "a buffer of shape {dimensions:?}")
            }
            Self::Value { shape, .. } => write!(f, "a value of type {shape}"),
            Self::Shared { bytes } => write!(f, "{bytes} bytes of shared local memory"),
            Self::Same(index) => write!(f, "the array of argument {index}"),
        }
    }
}
