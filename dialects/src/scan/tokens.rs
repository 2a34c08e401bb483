//! The tokens that MLIR and LLVM text share.

use genx_diagnostics::limits;

use super::Language;

#[derive(Clone)]
pub struct Tokens<'a> {
    pub rest: &'a [u8],
    pub language: Language,
    /// Whether the last token was the first of its line.
    pub starts_line: bool,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        self.skip_blanks();
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
        let length = match *self.rest {
            [] => return None,
            [b'"', ..] => self.string_end(1),
            [b'%' | b'@', b'"', ..] => self.string_end(2),
            [b'%' | b'@' | b'#' | b'!' | b'^', ..] => self.run_end(|byte| is_in_word(byte) || byte == b'-'),
            [b'-', b'>', ..] => 2,
            [b'<' | b'>', b'=', ..] if self.language == Language::Mlir => 2,
            [first, ..] if is_in_word(first) => self.run_end(is_in_word),
            _ => 1,
        };
        self.rest.split_off(..length)
    }
}

impl Tokens<'_> {
    fn skip_blanks(&mut self) {
        loop {
            let length = match (self.rest, self.language) {
                ([b' ' | b'\t' | 0, ..], _) => 1,
                ([b'\n' | b'\r', ..], _) => {
                    self.starts_line = true;
                    1
                }
                ([b'/', b'/', ..], Language::Mlir) | ([b';', ..], Language::Llvm) => {
                    self.run_end(|byte| !matches!(byte, b'\n' | b'\r'))
                }
                ([b'/', b'*', inner @ ..], Language::Llvm) => {
                    inner.windows(2).position(|pair| pair == b"*/").map_or(self.rest.len(), |end| end + 4)
                }
                _ => return,
            };
            self.rest = &self.rest[length..];
        }
    }

    /// Where the bytes after the first stop belonging.
    fn run_end(&self, belongs: impl Fn(u8) -> bool) -> usize {
        self.rest[1..].iter().position(|&byte| !belongs(byte)).map_or(self.rest.len(), |end| end + 1)
    }

    fn string_end(&self, mut at: usize) -> usize {
        while at < self.rest.len() && self.rest[at] != b'"' {
            at += if self.rest[at] == b'\\' && self.language == Language::Mlir { 2 } else { 1 };
        }
        self.rest.len().min(at + 1)
    }

    /// The lanes of the vector type that has just opened with `<`: all of `4x[8]x`, or of `4 x`.
    pub fn lanes(&self) -> u64 {
        let is_size = |token: &&[u8]| matches!(token[0], b'0'..=b'9' | b'x' | b'[' | b']') || *token == b"vscale";
        let sizes = self.clone().take_while(is_size).flat_map(|token| token.split(|&byte| byte == b'x'));
        sizes.take(limits::WORD_BYTES.most as usize).filter_map(number).fold(1, u64::saturating_mul)
    }
}

fn number(digits: &[u8]) -> Option<u64> {
    let add = |sum: u64, digit: &u8| sum.saturating_mul(10).saturating_add((digit - b'0').into());
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then(|| digits.iter().fold(0, add))
}

/// The width of the integer type that `word` is, or ends with as in `4xi32`.
pub fn integer_bits(word: &[u8]) -> Option<u64> {
    match word.rsplit(|&byte| byte == b'x').next()? {
        [b'i', digits @ ..] | [b's' | b'u', b'i', digits @ ..] => number(digits),
        _ => None,
    }
}
