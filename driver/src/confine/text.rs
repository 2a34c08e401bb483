//! Counts the tokens of a text against the limits, before upstream's parser gets it.
//!
//! The parsers have no limits, and the IR would show them too late or never: a parser recurses for each level of
//! nesting, allocates for each lane of a constant, and folds expressions away. Every other fault is left to it.

use std::{borrow::Cow, collections::HashMap};

use genx_diagnostics::{
    Diagnostic, Position,
    limits::{self, Limit},
};
use genx_dialects::{Language, ir::Context};

/// Refuses `text` at the token where it first passes a limit.
pub fn check(context: &Context, text: &[u8], name: &str, language: Language) -> Result<(), Diagnostic> {
    let text = with_numbers_cut_short(text);
    let mut count = Count { is_llvm: language == Language::Llvm, ..Count::default() };
    let (mut end, mut outcome) = (0, Ok(()));
    context.lex(&text, language, |range| {
        let starts_line = end == 0 || text[end..range.start].iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        let token = &text[range.clone()];
        outcome = count.take(token, range.start, starts_line);
        (count.previous, end) = (token, range.end);
        // Of a file that is no IR, the parser has better to say.
        outcome.is_ok() && (starts_line || !token.is_empty())
    });
    outcome.map_err(|limit| {
        let lines = text[..count.start].split(|&byte| byte == b'\n');
        let (line, column) = lines.fold((0, 0), |(line, _), text| (line + 1, text.len() as u32 + 1));
        Diagnostic::error(Some(Position { file: name.to_owned(), line, column }), limit)
    })
}

/// LLVM's lexer takes time in the square of a number's digits, so those beyond the first too many become blanks.
fn with_numbers_cut_short(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut short, mut digits) = (Cow::from(text), 0);
    for (at, byte) in text.iter().enumerate() {
        digits = if byte.is_ascii_hexdigit() { digits + 1 } else { 0 };
        if digits > limits::WORD_BYTES.most + 1 {
            short.to_mut()[at] = b' ';
        }
    }
    short
}

/// What an alias or a named type stands for, with the names within it written out.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u64,
    parts: u64,
    lanes: u64,
    /// Debug info shares its parts so much that nothing writes them out.
    is_shared: bool,
}

#[derive(Default)]
struct Count<'a> {
    is_llvm: bool,
    /// Where the token starts, or the vector type that it is a size of.
    start: usize,
    previous: &'a [u8],
    /// The open brackets, each with the depth outside it.
    open: Vec<(u8, u64)>,
    /// The open brackets, and the prefixes of the constants that they are in.
    depth: u64,
    /// Those since the last token that no expression can hold.
    operators: u64,
    regions: u64,
    /// Those of the last vector type.
    lanes: u64,
    is_in_sizes: bool,
    constant_lanes: u64,
    is_in_shuffle: bool,
    statements: u64,
    functions: u64,
    /// The brackets that were open where the last function began, and the statements within more of them since.
    function: Option<(usize, u64)>,
    line_has_definition: bool,
    aliases: HashMap<&'a [u8], Extent>,
    defining: Option<(&'a [u8], Extent)>,
}

impl<'a> Count<'a> {
    fn take(&mut self, token: &'a [u8], start: usize, starts_line: bool) -> Result<(), Limit> {
        self.is_in_sizes &= matches!(token, [b'0'..=b'9' | b'x' | b'[' | b']', ..] | b"vscale");
        if self.is_in_sizes {
            self.lanes = token.split(|&byte| byte == b'x').filter_map(number).fold(self.lanes, u64::saturating_mul);
            limits::LANES.check(self.lanes)?;
        } else {
            self.start = start;
        }
        let innermost = self.open.last().map(|open| open.0);
        if matches!(innermost, None | Some(b'{')) {
            self.count_statement(token, starts_line)?;
        }
        if innermost.is_none() {
            self.follow_aliases(token, starts_line);
        }
        if matches!(token, b"," | b"=" | b"{" | b"}" | b":") {
            self.operators = 0;
        }
        match token {
            b"<" if self.previous == b"vector" || self.is_llvm => {
                (self.lanes, self.is_in_sizes) = (1, true);
                self.enter(b'<')
            }
            b"{" if !self.is_llvm => {
                self.regions += 1;
                limits::REGION_NESTING.check(self.regions).and(self.enter(b'{'))
            }
            &[bracket @ (b'(' | b'[' | b'{' | b'<')] => self.enter(bracket),
            b")" | b"]" | b"}" | b">" => {
                self.regions = self.regions.saturating_sub((token == b"}").into());
                // In an integer set, `>` compares.
                let closed = self.open.pop_if(|open| token[0] != b'>' || open.0 == b'<');
                self.depth = closed.map_or(self.depth, |open| open.1);
                Ok(())
            }
            b"," | b"=" => {
                // In an integer set, so does `<=`.
                self.open.pop_if(|_| self.previous == b"<");
                self.is_in_shuffle &= token == b",";
                self.depth = self.open.last().map_or(0, |open| open.1 + 1);
                Ok(())
            }
            b"+" | b"-" | b"*" | b"mod" | b"floordiv" | b"ceildiv" if !self.is_llvm => {
                self.operators += 1;
                limits::AFFINE_OPERATORS.check(self.operators)
            }
            b"define" | b"declare" | b"func.func" | b"gpu.func" | b"llvm.func" | b"\"func.func\"" | b"\"gpu.func\""
            | b"\"llvm.func\"" => {
                self.functions += 1;
                self.function = Some((self.open.len(), 0));
                limits::FUNCTIONS.check(self.functions)
            }
            b"no_cfi" | b"dso_local_equivalent" => self.deepen(),
            b"shufflevector" => {
                self.is_in_shuffle = true;
                Ok(())
            }
            // LLVM stores each lane of a splat, and of a shuffle's mask.
            b"splat" | b"zeroinitializer" | b"undef" | b"poison" if token == b"splat" || self.is_in_shuffle => {
                self.constant_lanes += self.lanes;
                limits::CONSTANT_LANES.check(self.constant_lanes)
            }
            [b'#' | b'!' | b'%', ..] => self.refer_to(token),
            [b'"' | b'@' | b'^', ..] => Ok(()),
            word => {
                limits::WORD_BYTES.check(word.len()).and(limits::INTEGER_BITS.check(integer_bits(word).unwrap_or(0)))
            }
        }
    }

    /// Each line holds one, or one for each value that it defines.
    fn count_statement(&mut self, token: &[u8], starts_line: bool) -> Result<(), Limit> {
        self.line_has_definition &= !starts_line;
        let defines = token == b"=" && self.previous.starts_with(b"%");
        let begun = u64::from((starts_line && token != b"}") || (defines && self.line_has_definition));
        self.line_has_definition |= defines;
        if let Some((_, statements)) = self.function.as_mut().filter(|(outside, _)| self.open.len() > *outside) {
            *statements += begun;
            limits::FUNCTION_STATEMENTS.check(*statements)?;
        }
        self.statements += begun;
        limits::STATEMENTS.check(self.statements)
    }

    /// Starts the definition of an alias at its `=`, and ends it at a token that cannot belong to it.
    fn follow_aliases(&mut self, token: &[u8], starts_line: bool) {
        let sigils: &[u8] = if self.is_llvm { b"%" } else { b"#!" };
        let starts = token == b"=" && self.previous.first().is_some_and(|sigil| sigils.contains(sigil));
        if starts || (starts_line && !matches!(self.previous, b"=" | b"type")) {
            let ended = self.defining.take().map(|(name, whole)| (name, Extent { lanes: self.lanes, ..whole }));
            self.aliases.extend(ended);
            self.defining = starts.then_some((self.previous, Extent { parts: 1, ..Extent::default() }));
        }
    }

    fn enter(&mut self, bracket: u8) -> Result<(), Limit> {
        self.open.push((bracket, self.depth));
        self.deepen()
    }

    fn deepen(&mut self) -> Result<(), Limit> {
        self.depth += 1;
        self.reach(Extent::default())
    }

    fn refer_to(&mut self, name: &[u8]) -> Result<(), Limit> {
        if let Some((_, whole)) = &mut self.defining {
            whole.is_shared |= name.starts_with(b"#llvm.di_");
        }
        let Some(&part) = self.aliases.get(name) else { return Ok(()) };
        self.lanes = part.lanes;
        self.reach(part)
    }

    /// Notes that `part` stands at the present depth.
    fn reach(&mut self, part: Extent) -> Result<(), Limit> {
        let depth = self.depth + part.depth;
        if let Some((_, whole)) = &mut self.defining {
            whole.depth = whole.depth.max(depth);
            whole.parts += if part.is_shared { 1 } else { part.parts };
            limits::EXPANDED_PARTS.check(whole.parts)?;
        }
        limits::NESTING.check(depth)
    }
}

fn number(digits: &[u8]) -> Option<u64> {
    let add = |sum: u64, digit: &u8| sum.saturating_mul(10).saturating_add((digit - b'0').into());
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then(|| digits.iter().fold(0, add))
}

/// The width of the integer type that `word` is, or ends with as in `x4xi32`.
fn integer_bits(word: &[u8]) -> Option<u64> {
    match word.rsplit(|&byte| byte == b'x').next()? {
        [b'i', digits @ ..] | [b's' | b'u', b'i', digits @ ..] => number(digits),
        _ => None,
    }
}
