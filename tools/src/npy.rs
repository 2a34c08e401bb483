//! NumPy's `.npy` files.

use std::path::Path;

use genx_driver::{Argument, Encoding, ImageFormat};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use crate::{Result, argument::ImageOptions, files};

/// NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

/// An array that was read from a file.
pub struct Array {
    /// The bytes before the data. A result written behind them keeps the dtype and the shape.
    pub header: Vec<u8>,
    pub buffer: Argument,
}

impl Array {
    pub fn read(path: &Path, image: ImageOptions) -> Result<Self> {
        Self::parse(&files::read(path)?, image).map_err(|why| files::cannot("read", path, why))
    }

    fn parse(file: &[u8], image: ImageOptions) -> std::result::Result<Self, String> {
        check_header(file)?;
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
        let mut format = ImageFormat::new(encoding(&header.dtype(), image.is_normalized)?);
        format.rank = image.rank;
        let header = file[..file.len() - data.len()].to_vec();
        Ok(Self { header, buffer: Argument::Image { bytes: data.to_vec(), dimensions, format } })
    }
}

/// The parser of headers allocates what a length asks for, and takes twice as long for each level of brackets.
fn check_header(file: &[u8]) -> std::result::Result<(), &'static str> {
    let (length, rest) = match file.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, low, high, ref rest @ ..]) => (u32::from_le_bytes([low, high, 0, 0]), rest),
        Some(&[_, _, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Ok(()),
    };
    let header = rest.get(..length as usize).ok_or("it ends within its header")?;
    let brackets = header.iter().filter(|byte| b"([{".contains(byte)).count();
    if header.len() > LONGEST_HEADER || brackets > 4 { Err("its dtype is not a plain number") } else { Ok(()) }
}

/// What the elements mean, should the kernel take the array as an image.
fn encoding(dtype: &DType, is_normalized: bool) -> std::result::Result<Encoding, String> {
    let class = if let DType::Plain(element) = dtype { Some(element.type_char()) } else { None };
    Ok(match (class, is_normalized) {
        (Some(TypeChar::Float), true) => return Err("only an image of integers can be `norm`".to_owned()),
        (Some(TypeChar::Float), false) => Encoding::Float,
        (Some(TypeChar::Int), true) => Encoding::Snorm,
        (Some(TypeChar::Int), false) => Encoding::Signed,
        (_, true) => Encoding::Unorm,
        (_, false) => Encoding::Unsigned,
    })
}
