//! Arrays that know the type of their elements, and how they become a kernel's memrefs.

mod dtype;
mod layout;
mod memref;

use std::fmt;

pub use self::dtype::{Dtype, DtypeKind};
pub(crate) use self::{
    layout::StridedLayout,
    memref::{MemrefType, Placement},
};

/// A row-major array of little-endian elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub(crate) dtype: Dtype,
    pub(crate) dimensions: Vec<u64>,
    pub(crate) bytes: Vec<u8>,
}

impl Array {
    pub fn new(dtype: Dtype, dimensions: Vec<u64>, bytes: Vec<u8>) -> Result<Self, String> {
        let needed = dimensions.iter().fold(dtype.bytes as u64, |bytes, &size| bytes.saturating_mul(size));
        if needed != bytes.len() as u64 {
            return Err(format!("its shape {dimensions:?} needs {needed} bytes of data, and it has {}", bytes.len()));
        }
        Ok(Self { dtype, dimensions, bytes })
    }

    /// As [`Self::new`], from bytes in Fortran's order.
    pub fn from_column_major(dtype: Dtype, dimensions: Vec<u64>, bytes: Vec<u8>) -> Result<Self, String> {
        let array = Self::new(dtype, dimensions, bytes)?;
        Ok(Self { bytes: StridedLayout::column_major(&array.dimensions).gather(&array.bytes, dtype.bytes), ..array })
    }

    pub fn to_column_major(&self) -> Vec<u8> {
        StridedLayout::column_major(&self.dimensions).scatter(&self.bytes, self.dtype.bytes)
    }

    pub fn dtype(&self) -> Dtype {
        self.dtype
    }

    pub fn dimensions(&self) -> &[u64] {
        &self.dimensions
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an array of {} with shape {:?}", self.dtype, self.dimensions)
    }
}
