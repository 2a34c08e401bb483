//! NumPy's `.npy` files.

use std::path::Path;

use genx_driver::Argument;
use npyz::{DType, Endianness, NpyHeader, Order};

use crate::{Result, files};

/// An array that was read from a file.
pub struct Array {
    /// The bytes before the data. A result written behind them keeps the dtype and the shape.
    pub header: Vec<u8>,
    pub buffer: Argument,
}

impl Array {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path)?).map_err(|why| files::cannot("read", path, why))
    }

    fn parse(file: &[u8]) -> std::result::Result<Self, String> {
        let mut data = file;
        let header = NpyHeader::from_reader(&mut data).map_err(|error| format!("it is no .npy file: {error}"))?;
        let element = match header.dtype() {
            DType::Plain(element) if element.endianness() == Endianness::Big => {
                return Err("it is big-endian; save array.astype(array.dtype.newbyteorder('<'))".to_owned());
            }
            DType::Plain(element) => element.num_bytes(),
            _ => None,
        };
        let element = element.ok_or_else(|| format!("its dtype, {}, is not a plain number", header.dtype().descr()))?;
        if header.order() == Order::Fortran {
            return Err("it is in Fortran order; save numpy.ascontiguousarray(array)".to_owned());
        }
        let dimensions = header.shape().to_vec();
        let bytes = dimensions.iter().fold(element as u64, |bytes, &size| bytes.saturating_mul(size));
        if bytes != data.len() as u64 {
            return Err(format!("its shape {dimensions:?} needs {bytes} bytes of data, and it has {}", data.len()));
        }
        let header = file[..file.len() - data.len()].to_vec();
        Ok(Self { header, buffer: Argument::Buffer { bytes: data.to_vec(), dimensions } })
    }
}
