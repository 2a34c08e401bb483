//! Words, numbers and strings.

use genx_diagnostics::Refusal;

use super::ParseError;
use crate::GLOBAL_MARK;

pub(super) type Result<T> = std::result::Result<T, ParseError>;

/// A place in the text. It always rests on a token, a line break or the end.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
    /// The text from the start of the current line on.
    line_text: &'a str,
    pub line: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut cursor = Self { rest: text, line_text: text, line: 1 };
        cursor.advance(0);
        cursor
    }

    /// Passes `bytes` of text, then any blanks and comments.
    fn advance(&mut self, bytes: usize) {
        self.pass(bytes);
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            if self.rest.starts_with("//") && !self.at(GLOBAL_MARK) {
                self.pass(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else if let Some(length) = self.rest.strip_prefix("/*").and_then(|comment| comment.find("*/")) {
                self.pass(length + 4);
            } else {
                return;
            }
        }
    }

    fn pass(&mut self, bytes: usize) {
        for (at, _) in self.rest.bytes().take(bytes).enumerate().filter(|&(_, byte)| byte == b'\n') {
            self.line = self.line.saturating_add(1);
            self.line_text = &self.rest[at + 1..];
        }
        self.rest = &self.rest[bytes..];
    }

    pub fn error<T>(&self, refusal: impl Into<Refusal>) -> Result<T> {
        let column = self.line_text[..self.line_text.len() - self.rest.len()].chars().count() + 1;
        Err(ParseError::new(self.line, column as u32, refusal))
    }

    /// For vISA that the model lacks.
    pub fn unsupported<T>(&self, message: String) -> Result<T> {
        self.error(Refusal::unsupported(message))
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        match self.rest.lines().next().and_then(|line| line.split_whitespace().next()) {
            Some(found) => self.error(format!("expected {what}, found '{found:.40}'")),
            None => self.error(format!("expected {what} before the end of the line")),
        }
    }

    /// The marks in the rest of this line, if it has any.
    pub fn marks(&self) -> Option<Vec<crate::Mark>> {
        Some(crate::Mark::all_in(self.rest.lines().next()?)).filter(|marks| !marks.is_empty())
    }

    pub fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn at(&self, token: &str) -> bool {
        self.rest.starts_with(token)
    }

    pub fn at_number(&self) -> bool {
        self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '-')
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("'{token}'")) }
    }

    /// Whether a statement may end here.
    pub fn at_line_end(&self) -> bool {
        self.at_end() || self.at("\n") || self.at("}")
    }

    pub fn end_line(&mut self) -> Result<()> {
        if self.at_end() || self.eat("\n") { Ok(()) } else { self.expected("the end of the line") }
    }

    /// Takes letters, digits, underscores and the bytes of `also`, and gives them to `read`, which may refuse them.
    pub fn word<T>(&mut self, what: &str, also: &[u8], read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || also.contains(byte);
        let length = self.rest.bytes().take_while(belongs).count();
        let Some(value) = Some(&self.rest[..length]).filter(|word| !word.is_empty()).and_then(read) else {
            return self.expected(what);
        };
        self.advance(length);
        Ok(value)
    }

    /// A decimal or hexadecimal integer that fits `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let start = *self;
        let negative = self.eat("-");
        let magnitude = i128::from(self.word("a number", b"", unsigned)?);
        T::try_from(if negative { -magnitude } else { magnitude })
            .or_else(|_| start.error("the number is out of range"))
    }

    /// A decimal number, which letters may follow.
    pub fn digits(&mut self) -> Result<u32> {
        let length = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let number = self.rest[..length].parse().or_else(|_| self.expected("a number"))?;
        self.advance(length);
        Ok(number)
    }

    /// The token `before`, then an integer.
    pub fn integer_after<T: TryFrom<i128>>(&mut self, before: &str) -> Result<T> {
        self.expect(before)?;
        self.integer()
    }

    /// `key=`.
    pub fn eat_key(&mut self, key: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.eat(key) && ahead.eat("=");
        if found {
            *self = ahead;
        }
        found
    }

    pub fn expect_key(&mut self, key: &str) -> Result<()> {
        if self.eat_key(key) { Ok(()) } else { self.expected(&format!("'{key}='")) }
    }

    /// A string literal, or a bare word.
    pub fn text(&mut self) -> Result<String> {
        self.bytes().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// As [`Self::text`], which need not be UTF-8.
    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        let Some(literal) = self.rest.strip_prefix('"') else {
            return self.word("a name", b"-$@?.", |word| Some(word.into()));
        };
        let mut bytes = Vec::new();
        let mut rest = literal.as_bytes();
        loop {
            let (byte, length) = match rest {
                [b'"', ..] => break,
                [] | [b'\n', ..] => return self.error("the string has no closing quote"),
                [b'\\', escape @ ..] => unescape(escape).map_or_else(|| self.error("bad escape in the string"), Ok)?,
                [byte, ..] => (*byte, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        self.advance(self.rest.len() - rest.len() + 1);
        Ok(bytes)
    }
}

pub(super) fn unsigned(word: &str) -> Option<u64> {
    match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}

/// The byte that follows a backslash, and the length of the whole escape.
fn unescape(escape: &[u8]) -> Option<(u8, usize)> {
    let number = |digits: &[u8], radix, most| {
        let count = digits.iter().take(most).take_while(|&&digit| char::from(digit).is_digit(radix)).count();
        Some((u8::from_str_radix(str::from_utf8(&digits[..count]).ok()?, radix).ok()?, count))
    };
    match escape {
        [b'x', digits @ ..] => number(digits, 16, 2).map(|(byte, count)| (byte, count + 2)),
        [b'n', ..] => Some((b'\n', 2)),
        [b'r', ..] => Some((b'\r', 2)),
        [b't', ..] => Some((b'\t', 2)),
        [byte @ (b'\\' | b'"' | b'\'' | b'?'), ..] => Some((*byte, 2)),
        digits => number(digits, 8, 3).map(|(byte, count)| (byte, count + 1)),
    }
}
