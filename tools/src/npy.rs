//! NumPy's `.npy` files.

use std::path::Path;

use genx_driver::{Argument, Array, Dtype, DtypeKind, Encoding, ImageFormat};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};

use crate::{Result, argument::ImageOptions, files};

/// NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

/// How a file holds its array. A result is written in the same way.
pub struct Storage {
    /// The bytes before the data.
    header: Vec<u8>,
    dtype: Dtype,
    dimensions: Vec<u64>,
    order: Order,
    /// The size of each number, if its bytes are in big-endian order.
    swapped_bytes: Option<usize>,
}

pub fn read(path: &Path, image: ImageOptions) -> Result<(Storage, Argument)> {
    parse(&files::read(path)?, image).map_err(|why| files::cannot("read", path, why))
}

fn parse(file: &[u8], image: ImageOptions) -> std::result::Result<(Storage, Argument), String> {
    check_header(file)?;
    let mut data = file;
    let header = NpyHeader::from_reader(&mut data).map_err(|error| format!("it is no .npy file: {error}"))?;
    let plain = if let DType::Plain(element) = header.dtype() { element_of(&element) } else { None };
    let (dtype, swapped_bytes) =
        plain.ok_or_else(|| format!("its dtype, {}, is not a plain number", header.dtype().descr()))?;
    let (dimensions, order) = (header.shape().to_vec(), header.order());
    let storage = Storage { header: file[..file.len() - data.len()].to_vec(), dtype, dimensions, order, swapped_bytes };
    let mut format = ImageFormat::new(encoding(dtype, image.is_normalized)?);
    format.rank = image.rank;
    let array = storage.decode(data)?;
    Ok((storage, Argument::Array { array, format }))
}

impl Storage {
    fn decode(&self, data: &[u8]) -> std::result::Result<Array, String> {
        let new = if self.order == Order::Fortran { Array::from_column_major } else { Array::new };
        new(self.dtype, self.dimensions.clone(), self.swap(data.to_vec()))
    }

    /// The file for new elements, which are row-major and little-endian.
    pub fn encode(&self, elements: &[u8]) -> Vec<u8> {
        let array =
            Array::new(self.dtype, self.dimensions.clone(), elements.to_vec()).expect("a buffer keeps its size");
        let data = if self.order == Order::Fortran { array.to_column_major() } else { array.into_bytes() };
        [self.header.clone(), self.swap(data)].concat()
    }

    fn swap(&self, mut data: Vec<u8>) -> Vec<u8> {
        self.swapped_bytes.into_iter().for_each(|bytes| data.chunks_mut(bytes).for_each(<[u8]>::reverse));
        data
    }
}

/// The dtype, and what [`Storage::swapped_bytes`] is for it.
fn element_of(element: &TypeStr) -> Option<(Dtype, Option<usize>)> {
    let bytes = element.num_bytes()?;
    let (kind, number_bytes) = match element.type_char() {
        TypeChar::Bool => (DtypeKind::Bool, bytes),
        TypeChar::Int => (DtypeKind::Signed, bytes),
        TypeChar::Uint => (DtypeKind::Unsigned, bytes),
        TypeChar::Float => (DtypeKind::Float, bytes),
        TypeChar::Complex => (DtypeKind::Complex, bytes / 2),
        TypeChar::UnicodeStr => (DtypeKind::Raw, 4),
        _ => (DtypeKind::Raw, bytes),
    };
    Some((Dtype { kind, bytes }, (element.endianness() == Endianness::Big).then_some(number_bytes.max(1))))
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
pub fn encoding(dtype: Dtype, is_normalized: bool) -> std::result::Result<Encoding, String> {
    Ok(match (dtype.kind, is_normalized) {
        (DtypeKind::Float, true) => return Err("only an image of integers can be `norm`".to_owned()),
        (DtypeKind::Float, false) => Encoding::Float,
        (DtypeKind::Signed, true) => Encoding::Snorm,
        (DtypeKind::Signed, false) => Encoding::Signed,
        (_, true) => Encoding::Unorm,
        (_, false) => Encoding::Unsigned,
    })
}
