//! Mutations. Most keep a text well formed, so that it gets past the parser and the verifier.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use fastrand::Rng;

use crate::{
    pick,
    tokens::{self, is_name, is_number, is_word},
};

const SMALL: &str = "0 1 2 3 4 5 7 8 9 12 15 16 17 24 31 32 33 48 63 64 65 96 127 128 129 255 256 257 512";
const LARGE: &str = "-1 -2 -16 -128 1023 1024 4096 8192 32767 32768 -32768 65535 65536 1048576 16777216 1000000000 \
    2147483647 2147483648 -2147483648 4294967295 4294967296 4611686018427387904 9223372036854775807 \
    -9223372036854775808 18446744073709551615";

/// A type or a constant is replaced by another of its row.
const TYPES: [&str; 6] = [
    "i1 i8 i16 i32 i64 i32 i64 i4 i24 i128 index",
    "f16 bf16 f32 f64 f8E5M2 tf32",
    "half bfloat float double fp128",
    "i8 i16 i32 i64 f16 f32 f64",
    "ub b uw w ud d uq q hf f df bf v uv vf",
    "undef poison zeroinitializer null true false",
];

const ODDITIES: [&str; 12] = ["\0", "\r", "\n", "é", "\u{feff}", "\"", "\\", "$", "?", "-", "{", "/*"];

type Mutation = fn(&Mutator, &mut Vec<String>, &mut Rng) -> Option<()>;

/// Each with its weight.
const MUTATIONS: [(usize, Mutation); 10] = [
    (5, |_, tokens, rng| change_number(tokens, rng)),
    (4, |_, tokens, rng| change_size_everywhere(tokens, rng)),
    (4, |_, tokens, rng| change_type(tokens, rng)),
    (5, |_, tokens, rng| change_operand(tokens, rng)),
    (2, |_, tokens, rng| make_operand_constant(tokens, rng)),
    (5, |mutator, tokens, rng| mutator.change_word(tokens, rng)),
    (2, Mutator::change_lines),
    (3, |_, tokens, rng| bypass_or_repeat(tokens, rng)),
    (1, |_, tokens, rng| change_list(tokens, rng)),
    (1, |_, tokens, rng| change_token(tokens, rng)),
];

/// What a target's inputs are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Bytes,
    Spirv,
}

pub struct Mutator {
    samples: Vec<Vec<u8>>,
    /// The words that the samples have in each [`context`].
    words: BTreeMap<String, Vec<String>>,
}

impl Mutator {
    pub fn new(samples: Vec<Vec<u8>>, form: Form) -> Self {
        let mut words = BTreeMap::<_, BTreeSet<_>>::new();
        for text in samples.iter().filter(|_| form == Form::Text).map(|sample| String::from_utf8_lossy(sample)) {
            let tokens = tokens::split(&text);
            for at in (0..tokens.len()).filter(|&at| is_word(tokens[at])) {
                words.entry(context(&tokens, at)).or_default().insert(tokens[at].to_owned());
            }
        }
        Self { samples, words: words.into_iter().map(|(context, words)| (context, Vec::from_iter(words))).collect() }
    }

    pub fn sample(&self, rng: &mut Rng) -> &[u8] {
        pick(rng, &self.samples).as_slice()
    }

    pub fn text(&self, rng: &mut Rng) -> Vec<u8> {
        let mut text = String::from_utf8_lossy(self.sample(rng)).into_owned();
        let weighted: Vec<_> = MUTATIONS.iter().flat_map(|&(weight, mutation)| vec![mutation; weight]).collect();
        let mut wanted = *pick(rng, &[1, 1, 1, 1, 1, 1, 1, 2, 2, 4]);
        // A mutation may find nothing to change.
        for _ in 0..50 {
            let mut tokens = tokens::split(&text).into_iter().map(str::to_owned).collect();
            pick(rng, &weighted)(self, &mut tokens, rng);
            let changed = tokens.concat();
            wanted -= usize::from(changed != text);
            text = changed;
            if wanted == 0 {
                break;
            }
        }
        text.into()
    }

    pub fn binary(&self, rng: &mut Rng) -> Vec<u8> {
        let mut bytes = self.sample(rng).to_vec();
        for _ in 0..*pick(rng, &[1, 1, 1, 2, 4]) {
            let Some(at) = rng.choice(0..bytes.len()) else { break };
            match rng.u8(..16) {
                0 => bytes.truncate(at),
                1 => drop(bytes.remove(at)),
                2 => bytes.insert(at, rng.u8(..)),
                3..6 => bytes[at] = *pick(rng, &[0, 1, 0x7f, 0x80, 0xff, b'9', b'-']),
                6..8 => bytes[at] = rng.u8(..),
                _ => bytes[at] ^= 1 << rng.u8(..8),
            }
        }
        bytes
    }

    /// Puts in a word that stands in a like place somewhere: another op, keyword or variable.
    fn change_word(&self, tokens: &mut [String], rng: &mut Rng) -> Option<()> {
        let at = find(tokens, rng, is_word)?;
        let (old, new) = (tokens[at].clone(), pick(rng, self.words.get(&context(tokens, at))?));
        let is_everywhere = rng.u8(..4) == 0;
        let places =
            tokens.iter_mut().enumerate().filter(|(place, token)| *place == at || is_everywhere && **token == old);
        places.for_each(|(_, token)| token.clone_from(new));
        Some(())
    }

    fn change_lines(&self, tokens: &mut Vec<String>, rng: &mut Rng) -> Option<()> {
        let mut lines: Vec<_> = tokens.concat().split_inclusive('\n').map(str::to_owned).collect();
        let at = rng.choice(0..lines.len())?;
        let near = (at + rng.usize(1..4)).min(lines.len() - 1);
        match rng.u8(..6) {
            0 | 1 => drop(lines.remove(at)),
            2 => lines.insert(near, lines[at].clone()),
            3 | 4 => lines.swap(at, near),
            _ => {
                let other = String::from_utf8_lossy(self.sample(rng));
                lines.insert(at, (*rng.choice(&other.split_inclusive('\n').collect::<Vec<_>>())?).to_owned());
            }
        }
        *tokens = lines;
        Some(())
    }
}

/// What comes before a word, its first part if it has several, as an op has its dialect, and the commas after it.
fn context(tokens: &[impl AsRef<str>], at: usize) -> String {
    let mut before = tokens[..at].iter().rev().map(AsRef::as_ref).filter(|&token| token != " ");
    let blur = |token| if is_name(token) || is_number(token) { "%" } else { token };
    let (last, second) = (before.next().map_or("\n", blur), before.next().map_or("", blur));
    let family = tokens[at].as_ref().split_once('.').unwrap_or_default().0;
    let commas =
        tokens[at..].iter().map(AsRef::as_ref).take_while(|&token| token != "\n").filter(|&token| token == ",");
    format!("{} {last} {family} {}", if last == "\n" { "" } else { second }, commas.count())
}

fn find(tokens: &[String], rng: &mut Rng, suits: impl Fn(&str) -> bool) -> Option<usize> {
    rng.choice((0..tokens.len()).filter(|&at| suits(&tokens[at])).collect::<Vec<_>>())
}

fn word_of<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    let words: Vec<_> = words.split_whitespace().collect();
    words[rng.usize(..words.len())]
}

fn number(rng: &mut Rng) -> &'static str {
    let numbers = if rng.u8(..3) == 0 { LARGE } else { SMALL };
    word_of(rng, numbers)
}

fn change_number(tokens: &mut [String], rng: &mut Rng) -> Option<()> {
    let at = find(tokens, rng, is_number)?;
    let is_sizes = tokens[at].contains('x') && !tokens[at].starts_with("0x");
    let rest = if is_sizes { tokens[at].trim_start_matches(char::is_numeric) } else { "" };
    tokens[at] = if tokens[at].contains('.') {
        word_of(rng, "0.0 -0.0 1.0 -1.0 0.5 2.0 65504.0 1.0e+38 1.0e-45 4294967296.0").to_owned()
    } else {
        [number(rng), rest].concat()
    };
    Some(())
}

/// Types must agree, so a size is changed wherever it stands: in `vector<16xf32>`, `<16 x float>` and `v16f32`.
fn change_size_everywhere(tokens: &mut [String], rng: &mut Rng) -> Option<()> {
    let old = tokens::pieces(&tokens[find(tokens, rng, is_number)?]).next()?.to_owned();
    let (new, is_only_in_types) = (number(rng), rng.bool());
    for at in 1..tokens.len() {
        if !is_only_in_types || matches!(&*tokens[at - 1], "<" | "[") || tokens[at].starts_with('@') {
            let mut changed = String::new();
            for piece in tokens::pieces(&tokens[at]) {
                changed +=
                    if piece == old && (changed.is_empty() || changed.ends_with(['x', 'v'])) { new } else { piece };
            }
            tokens[at] = changed;
        }
    }
    Some(())
}

fn change_type(tokens: &mut [String], rng: &mut Rng) -> Option<()> {
    let row = *pick(rng, &TYPES);
    let element = |token: &str| token.rsplit('x').next().filter(|_| is_number(token)).unwrap_or(token).to_owned();
    let at = find(tokens, rng, |token| row.split(' ').any(|ty| ty == element(token)))?;
    let (old, new) = (element(&tokens[at]), word_of(rng, row));
    let places = if rng.u8(..4) == 0 { at..at + 1 } else { 0..tokens.len() };
    for token in tokens[places].iter_mut().filter(|token| element(token) == old) {
        token.replace_range(token.len() - old.len().., new);
    }
    Some(())
}

/// A value that is not being defined.
fn find_operand(tokens: &[String], rng: &mut Rng) -> Option<usize> {
    let is_use = |&at: &usize| is_name(&tokens[at]) && tokens[..at].contains(&tokens[at]);
    (0..20).filter_map(|_| find(tokens, rng, |token| token.starts_with(['%', '^', '$']))).find(is_use)
}

/// The tokens of the line that holds the one at `at`.
fn line_around(tokens: &[String], at: usize) -> Range<usize> {
    let start = tokens[..at].iter().rposition(|token| token == "\n").map_or(0, |end| end + 1);
    start..tokens[at..].iter().position(|token| token == "\n").map_or(tokens.len(), |end| at + end + 1)
}

/// The sizes and types on the line that first has `name`, which tell of its own type.
fn likely_type<'a>(tokens: &'a [String], name: &str) -> BTreeSet<&'a String> {
    let line = line_around(tokens, tokens.iter().position(|token| token == name).unwrap_or(0));
    let is_type = |token: &&String| {
        token.contains('x') && is_number(token) || TYPES[..4].iter().any(|row| row.split(' ').any(|ty| ty == *token))
    };
    tokens[line].iter().filter(is_type).collect()
}

/// A name that was mentioned a little earlier is likely to be in scope.
fn change_operand(tokens: &mut [String], rng: &mut Rng) -> Option<()> {
    let at = find_operand(tokens, rng)?;
    let (old, end) = (&tokens[at], line_around(tokens, at).start);
    let (near, wanted) = (&tokens[end.saturating_sub(300)..end], (rng.u8(..8) > 0).then(|| likely_type(tokens, old)));
    let others = (0..20).filter_map(|_| find(near, rng, |token| token != old && token.starts_with(&old[..1])));
    let mut others = others.map(|other| &near[other]);
    tokens[at] = others.find(|other| wanted.as_ref().is_none_or(|ty| *ty == likely_type(tokens, other)))?.clone();
    Some(())
}

/// Drops `%y = op %x` and has its users take `%x`, or applies the op twice.
fn bypass_or_repeat(tokens: &mut Vec<String>, rng: &mut Rng) -> Option<()> {
    let at = find_operand(tokens, rng)?;
    let (line, operand) = (line_around(tokens, at), tokens[at].clone());
    let result = Some(tokens[line.start].clone()).filter(|result| is_name(result) && *result != operand)?;
    if rng.bool() {
        tokens.drain(line);
        tokens.iter_mut().filter(|token| **token == result).for_each(|token| token.clone_from(&operand));
    } else {
        let between = format!("%again{at}");
        let first = [between.clone(), tokens[line.start + 1..line.end].concat()].concat();
        tokens[at] = between;
        tokens.insert(line.start, first);
    }
    Some(())
}

fn make_operand_constant(tokens: &mut [String], rng: &mut Rng) -> Option<()> {
    // Only LLVM writes constants in place.
    let at = find_operand(tokens, rng).filter(|_| tokens.iter().any(|token| token == "define"))?;
    tokens[at] = word_of(rng, "undef poison zeroinitializer").to_owned();
    Some(())
}

/// Drops or repeats an item of a list.
fn change_list(tokens: &mut Vec<String>, rng: &mut Rng) -> Option<()> {
    let comma = find(tokens, rng, |token| token == ",")?;
    let length = tokens[comma + 1..].iter().position(|token| ",)]}>\n".contains(token.as_str()))?;
    let item = tokens[comma..=comma + length].concat();
    tokens.splice(comma..=comma + length, [item.repeat(*pick(rng, &[0, 0, 2, 9]))]);
    Some(())
}

fn change_token(tokens: &mut Vec<String>, rng: &mut Rng) -> Option<()> {
    let at = find(tokens, rng, |token| token != " ")?;
    match rng.u8(..5) {
        0 => tokens.truncate(at),
        1 => tokens[at] = pick(rng, tokens).clone(),
        2 => tokens[at] += *pick(rng, &ODDITIES),
        3 => tokens[at] = tokens[at].repeat(*pick(rng, &[2, 300])),
        _ => tokens[at].clear(),
    }
    Some(())
}
