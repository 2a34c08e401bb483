//! The print buffer of Intel's runtime, and the format strings that its records name.
//!
//! The buffer's first dword is the offset of its first free byte. A record is the 64-bit address of a format string,
//! then for each conversion a dword with a [`Code`] and the value.

use genx_diagnostics::{Checked, Refusal};

/// The size that the runtime gives the buffer.
pub const BUFFER_BYTES: u32 = 4 << 20;
/// In place of a format's address: the buffer had no room for this record, and nothing follows.
pub const END_MARK: u64 = 0xffff_ffff;
/// The runtime prints no more than this for one record.
pub const MAX_TEXT_BYTES: usize = 16 << 10;

/// The type of a value in a record. A vector has a dword with its number of lanes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Byte = 1,
    Short,
    Int,
    Float,
    String,
    Long,
    Pointer,
    Double,
    Bytes,
    Shorts,
    Ints,
    Longs,
    Floats,
    Doubles,
}

impl Code {
    pub fn from_number(number: u64) -> Option<Self> {
        use Code::*;
        [Byte, Short, Int, Float, String, Long, Pointer, Double, Bytes, Shorts, Ints, Longs, Floats, Doubles]
            .into_iter()
            .find(|&code| code as u64 == number)
    }
}

/// A part of a format string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Text(Vec<u8>),
    Conversion(Conversion),
}

/// `%`, flags, width, precision, OpenCL's `vN`, a length, and a letter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    pub flags: String,
    pub width: usize,
    pub precision: Option<usize>,
    pub lanes: Option<usize>,
    /// The size of the integer that the length asks for.
    pub bits: u32,
    pub letter: char,
}

impl Conversion {
    pub fn is_float(&self) -> bool {
        "aAeEfFgG".contains(self.letter)
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.letter, 'd' | 'i')
    }
}

/// Splits a format string, which ends at its first NUL.
pub fn pieces(format: &[u8]) -> Checked<Vec<Segment>> {
    let mut rest = format.split(|&byte| byte == 0).next().unwrap_or_default();
    if rest.len() >= MAX_TEXT_BYTES {
        let length = rest.len();
        return Err(Refusal::limit(format!(
            "the format has {length} bytes, and must have fewer than {MAX_TEXT_BYTES}"
        )));
    }
    let mut pieces = vec![];
    while !rest.is_empty() {
        let start = rest;
        pieces.push(if eat(&mut rest, "%%") {
            Segment::Text(b"%".into())
        } else if eat(&mut rest, "%") {
            Segment::Conversion(conversion(&mut rest).ok_or_else(|| {
                let seen = &start[..start.len() - rest.len()];
                Refusal::unsupported(format!(
                    "the format has `{}`, which the runtime cannot print",
                    seen.escape_ascii()
                ))
            })?)
        } else {
            Segment::Text(take_while(&mut rest, |byte| byte != b'%').into())
        });
    }
    Ok(pieces)
}

fn conversion(rest: &mut &[u8]) -> Option<Conversion> {
    const LENGTHS: [(&str, u32); 9] =
        [("hh", 8), ("hl", 32), ("h", 16), ("ll", 64), ("l", 64), ("z", 64), ("j", 64), ("t", 64), ("", 32)];
    let flags = String::from_utf8_lossy(take_while(rest, |byte| b"-+ #0".contains(&byte))).into_owned();
    let width = number(rest)?;
    let mut number_after = |mark| if eat(rest, mark) { number(rest).map(Some) } else { Some(None) };
    let (precision, lanes) = (number_after(".")?, number_after("v")?);
    let (_, bits) = LENGTHS.into_iter().find(|(length, _)| eat(rest, length))?;
    let letter = char::from(*rest.split_off_first()?);
    let is_known = "diouxXaAeEfFgG".contains(letter) || "csp".contains(letter) && lanes.is_none() && bits == 32;
    (is_known && matches!(lanes, None | Some(2 | 3 | 4 | 8 | 16))).then_some(Conversion {
        flags,
        width,
        precision,
        lanes,
        bits,
        letter,
    })
}

/// Digits, or none for zero.
fn number(rest: &mut &[u8]) -> Option<usize> {
    take_while(rest, |byte| byte.is_ascii_digit()).iter().try_fold(0, |number, digit| {
        Some(10 * number + usize::from(digit - b'0')).filter(|&number| number < MAX_TEXT_BYTES)
    })
}

fn eat(rest: &mut &[u8], token: &str) -> bool {
    rest.strip_prefix(token.as_bytes()).map(|after| *rest = after).is_some()
}

fn take_while<'a>(rest: &mut &'a [u8], belongs: impl Fn(u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|&&byte| belongs(byte)).count());
    taken
}
