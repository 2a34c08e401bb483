//! The text of a [print buffer](genx_abi::printf), as Intel's runtime prints it.

use fish_printf::{Arg, printf_c_locale};
use genx_abi::printf::{self, Code, Conversion, END_MARK, Segment};
use genx_abi::{Global, GlobalKind};
use genx_diagnostics::Checked;

use crate::core::lanes::extend;
use crate::core::limits::check_printed;
use crate::core::load::LoadedGlobals;
use crate::core::{Buffer, Finding, FindingKind, Memory};

impl Memory {
    /// What launches have printed since the last call, also those that failed.
    pub fn take_printed(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.printed)
    }

    /// The print buffer, with nothing in it.
    pub(crate) fn empty_print_buffer(&mut self) -> Buffer {
        let buffer = self.print_buffer.unwrap_or_else(|| self.add(&vec![0; printf::BUFFER_BYTES as usize]));
        self.overwrite(buffer, &4_u32.to_le_bytes());
        *self.print_buffer.insert(buffer)
    }

    /// A call claims its room even if there is none, and a record must leave room for the end mark.
    pub(super) fn lost_output(&self, buffer: Buffer, kernel: &str) -> Option<Finding> {
        let (claimed, most) = (u32::from_le_bytes(*self.bytes(buffer).first_chunk()?), printf::BUFFER_BYTES);
        (claimed > most - 8).then(|| {
            let cause = format!("its calls need {claimed} bytes, and the print buffer is full at {most}");
            Finding::general(FindingKind::LostOutput, format!("kernel '{kernel}' loses printf output: {cause}"), None)
        })
    }

    /// Keeps its text for [`Self::take_printed`], as far as it can be read.
    pub(super) fn decode_print_buffer(&mut self, buffer: Buffer, globals: &LoadedGlobals) -> Checked {
        let mut text = vec![];
        let decoded = decode(self.bytes(buffer), &globals.0, &mut text);
        self.printed.extend(text);
        decoded.map_err(|refusal| refusal.about("cannot read the print buffer"))
    }
}

/// Appends the text of each record to `text`, up to one that makes no sense.
fn decode(buffer: &[u8], globals: &[(Global, Buffer)], text: &mut Vec<u8>) -> Checked {
    let numbered = globals.iter().map(|(global, _)| global).filter(|global| global.kind == GlobalKind::NumberedString);
    let mut reader = Reader { rest: buffer, globals, numbered: numbered.collect() };
    let end = reader.take(4)? as usize;
    reader.rest = buffer.get(4..end.min(buffer.len())).unwrap_or_default();
    while !reader.rest.is_empty() {
        let handle = reader.handle()?;
        if handle == END_MARK {
            break;
        }
        for piece in printf::pieces(&reader.string(handle)?)? {
            match piece {
                Segment::Text(bytes) => text.extend(bytes),
                Segment::Conversion(conversion) => text.extend(reader.value(&conversion)?),
            }
            check_printed(text.len())?;
        }
    }
    Ok(())
}

struct Reader<'a> {
    rest: &'a [u8],
    globals: &'a [(Global, Buffer)],
    /// If there are any, records name strings by their number among these.
    numbered: Vec<&'a Global>,
}

impl Reader<'_> {
    fn take(&mut self, bytes: usize) -> Checked<u64> {
        let field = self.rest.split_off(..bytes).ok_or("a record is cut short")?;
        Ok(field.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    /// What stands for a string.
    fn handle(&mut self) -> Checked<u64> {
        self.take(if self.numbered.is_empty() { 8 } else { 4 })
    }

    fn string(&self, handle: u64) -> Checked<Vec<u8>> {
        let numbered = self.numbered.get(handle as usize).map(|&global| (global, 0));
        let places = self.globals.iter().map(|(global, buffer)| (global, handle.wrapping_sub(buffer.address())));
        let mut inside =
            places.filter(|(global, offset)| global.kind == GlobalKind::String && *offset < global.bytes.into());
        let (global, offset) = numbered.or_else(|| inside.next()).ok_or_else(|| format!("{handle:#x} is no string"))?;
        Ok(global.data.iter().copied().skip(offset as usize).take_while(|&byte| byte != 0).collect())
    }

    fn value(&mut self, conversion: &Conversion) -> Checked<Vec<u8>> {
        let number = self.take(4)?;
        let code = Code::from_number(number).ok_or_else(|| format!("{number} is no type of value"))?;
        if conversion.letter == 's' {
            let handle = self.handle()?;
            let mut text =
                if handle == 0 && self.numbered.is_empty() { b"(null)".into() } else { self.string(handle)? };
            text.truncate(conversion.precision.unwrap_or(usize::MAX));
            return Ok(padded(text, conversion));
        }
        let lanes = if number >= Code::Bytes as u64 { self.take(4)? } else { 1 };
        check_printed((lanes as usize).saturating_mul(conversion.width.max(conversion.precision.unwrap_or(0))))?;
        let bytes = match code {
            Code::Byte | Code::Bytes => 1,
            Code::Short | Code::Shorts => 2,
            Code::Int | Code::Ints | Code::Float | Code::Floats => 4,
            _ => 8,
        };
        let texts =
            (0..lanes).map(|_| number_text(self.take(bytes)?, bytes, conversion)).collect::<Checked<Vec<_>>>()?;
        // Narrow lanes lie side by side, and then what they lack of a dword each.
        (0..lanes).try_for_each(|_| self.take(4_usize.saturating_sub(bytes)).map(drop))?;
        Ok(texts.join(&b','))
    }
}

fn number_text(bits: u64, bytes: usize, conversion: &Conversion) -> Checked<Vec<u8>> {
    let integer = extend(extend(bits.into(), 8 * bytes as u32, true), conversion.bits, conversion.is_signed());
    let argument = match conversion.letter {
        'c' => return Ok(padded(vec![bits as u8], conversion)),
        'p' => return Ok(padded(if bits == 0 { "(nil)".into() } else { format!("{bits:#x}").into() }, conversion)),
        _ if conversion.is_float() && bytes == 8 => Arg::Float(f64::from_bits(bits)),
        _ if conversion.is_float() => Arg::Float(f32::from_bits(bits as u32).into()),
        _ if conversion.is_signed() => Arg::SInt(integer as i64, 64),
        _ => Arg::UInt(integer as u64),
    };
    let Conversion { flags, width, precision, letter, .. } = conversion;
    let width = Some(width).filter(|&&width| width > 0).map(usize::to_string).unwrap_or_default();
    let precision = precision.map(|digits| format!(".{digits}")).unwrap_or_default();
    let (format, mut text) = (format!("%{flags}{width}{precision}{letter}"), String::new());
    printf_c_locale(&mut text, format.as_str(), &mut [argument]).map_err(|error| format!("`{format}`: {error:?}"))?;
    Ok(text.into())
}

fn padded(text: Vec<u8>, conversion: &Conversion) -> Vec<u8> {
    let blanks = vec![b' '; conversion.width.saturating_sub(text.len())];
    if conversion.flags.contains('-') { [text, blanks] } else { [blanks, text] }.concat()
}
