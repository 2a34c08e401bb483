//! Checks MLIR or LLVM text against the limits before upstream's parsers see it. They have none: they recurse for each
//! level of nesting, and allocate for each lane of a constant.
//!
//! This knows only the tokens that the two languages share, and leaves every other fault to the parser.

mod tokens;

use std::collections::HashMap;

use genx_diagnostics::limits::{self, Limit};
use tokens::{Tokens, integer_bits};

use crate::Language;

/// The first limit that `text` passes, and the offset at which it does.
pub fn scan(text: &[u8], language: Language) -> Result<(), (Limit, usize)> {
    let mut tokens = Tokens { rest: text, language, starts_line: true };
    let mut state = State::default();
    while let Some(token) = tokens.next() {
        state.take(token, &tokens).map_err(|limit| (limit, text.len() - tokens.rest.len() - token.len()))?;
        (state.previous, tokens.starts_line) = (token, false);
    }
    Ok(())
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
struct State<'a> {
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

impl<'a> State<'a> {
    fn take(&mut self, token: &'a [u8], after: &Tokens<'a>) -> Result<(), Limit> {
        let innermost = self.open.last().map(|open| open.0);
        if matches!(innermost, None | Some(b'{')) {
            self.count_statement(token, after.starts_line)?;
        }
        if innermost.is_none() && self.starts_alias(token, after) {
            return Ok(());
        }
        if matches!(token, b"," | b"=" | b"{" | b"}" | b":") {
            self.operators = 0;
        }
        match token {
            b"<" if self.previous == b"vector" || after.language == Language::Llvm => {
                self.lanes = after.lanes();
                limits::LANES.check(self.lanes)?;
                self.enter(b'<')
            }
            b"{" if after.language == Language::Mlir => {
                self.regions += 1;
                limits::REGION_NESTING.check(self.regions).and(self.enter(b'{'))
            }
            &[bracket @ (b'(' | b'[' | b'{' | b'<')] => self.enter(bracket),
            b")" | b"]" | b"}" | b">" | b">=" => {
                self.regions = self.regions.saturating_sub((token == b"}").into());
                // In an integer set, `>` compares.
                let closed = self.open.pop_if(|open| token[0] != b'>' || open.0 == b'<');
                self.depth = closed.map_or(self.depth, |open| open.1);
                Ok(())
            }
            b"," | b"=" => {
                self.is_in_shuffle &= token == b",";
                self.depth = self.open.last().map_or(0, |open| open.1 + 1);
                Ok(())
            }
            b"+" | b"-" | b"*" | b"mod" | b"floordiv" | b"ceildiv" if after.language == Language::Mlir => {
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

    /// Also ends the one before, if `token` cannot belong to it.
    fn starts_alias(&mut self, token: &'a [u8], after: &Tokens<'a>) -> bool {
        let sigils: &[u8] = if after.language == Language::Mlir { b"#!" } else { b"%" };
        let starts = sigils.contains(&token[0]) && after.clone().next() == Some(b"=");
        if starts || (after.starts_line && !matches!(self.previous, b"=" | b"type")) {
            self.aliases.extend(self.defining.take());
            self.defining = starts.then_some((token, Extent { parts: 1, ..Extent::default() }));
        }
        starts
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
            (whole.depth, whole.lanes) = (whole.depth.max(depth), self.lanes);
            whole.parts += if part.is_shared { 1 } else { part.parts };
            limits::EXPANDED_PARTS.check(whole.parts)?;
        }
        limits::NESTING.check(depth)
    }
}
