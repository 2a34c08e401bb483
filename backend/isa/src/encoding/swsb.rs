//! The field of the software scoreboard. A prefix chooses a form, which has room for a distance, a token or both.

use genx_device::Generation;

use super::{DecodeError, EncodeError};
use crate::{
    Distance, Format, Instruction, Isa, Swsb, Token,
    TokenRole::{self, Destination, Set, Source},
    WaitedPipe::{self, All, Float, Implied, Integer, Long, Math, Scalar},
};

const NAME: &str = "dependence";
const UNTRACKED_ACCUMULATOR: u64 = 0xf0;

type Form = (u64, Option<WaitedPipe>, Option<TokenRole>);

const fn distance(prefix: u64, pipe: WaitedPipe) -> Form {
    (prefix, Some(pipe), None)
}

const fn both(prefix: u64, pipe: WaitedPipe, role: TokenRole) -> Form {
    (prefix, Some(pipe), Some(role))
}

const LP_DISTANCES: [Form; 1] = [distance(0, Implied)];
const HPG_DISTANCES: [Form; 5] =
    [distance(0, Implied), distance(0x08, All), distance(0x10, Float), distance(0x18, Integer), distance(0x50, Long)];
/// Only Xe3 has the last.
const WIDE_DISTANCES: [Form; 7] = [
    distance(0, Implied),
    distance(0x08, All),
    distance(0x10, Float),
    distance(0x18, Integer),
    distance(0x20, Long),
    distance(0x28, Math),
    distance(0x30, Scalar),
];
const NARROW_TOKENS: [Form; 3] = [(0x20, None, Some(Destination)), (0x30, None, Some(Source)), (0x40, None, Some(Set))];
const WIDE_TOKENS: [Form; 3] = [(0x80, None, Some(Destination)), (0xa0, None, Some(Source)), (0xc0, None, Some(Set))];

/// The forms that have both. What their prefixes mean depends on the instruction.
fn pairs(isa: Isa, instruction: &Instruction) -> &'static [Form] {
    match (isa.generation >= Generation::XeHpc, instruction.opcode.format()) {
        (true, Format::Send) => &const { [both(0x100, All, Set), both(0x200, Float, Set), both(0x300, Integer, Set)] },
        (true, Format::Systolic) => {
            &const { [both(0x100, Implied, Set), both(0x200, Implied, Source), both(0x300, Implied, Destination)] }
        }
        (true, _) => {
            &const { [both(0x100, Implied, Destination), both(0x200, Implied, Source), both(0x300, All, Destination)] }
        }
        (false, Format::Send) if isa.generation > Generation::XeLp => &const { [both(0x80, All, Set)] },
        (false, _) if isa.is_out_of_order(instruction) => &const { [both(0x80, Implied, Set)] },
        (false, _) => &const { [both(0x80, Implied, Destination)] },
    }
}

/// Each form, with the number of bits of its token. Its distance has three above those.
fn forms(isa: Isa, instruction: &Instruction) -> impl Iterator<Item = (Form, u32)> {
    let (distances, tokens, token_bits): (&[Form], _, _) = match isa.generation {
        Generation::Gen9 | Generation::XeLp => (&LP_DISTANCES, &NARROW_TOKENS, 4),
        Generation::XeHpg | Generation::XeLpg => (&HPG_DISTANCES, &NARROW_TOKENS, 4),
        Generation::XeHpc | Generation::Xe2 => (&WIDE_DISTANCES[..6], &WIDE_TOKENS, 5),
        Generation::Xe3 => (&WIDE_DISTANCES, &WIDE_TOKENS, 5),
    };
    let all = distances.iter().chain(tokens).chain(pairs(isa, instruction));
    all.map(move |&form| (form, if form.2.is_some() { token_bits } else { 0 }))
}

pub(super) fn decode(isa: Isa, instruction: &Instruction, code: u64) -> Result<Swsb, DecodeError> {
    if code == UNTRACKED_ACCUMULATOR && isa.generation >= Generation::XeHpc {
        return Ok(Swsb { untracked_accumulator: true, ..Swsb::default() });
    }
    let mut found = forms(isa, instruction).filter_map(|((prefix, pipe, role), token_bits)| {
        let payload_bits = token_bits + if pipe.is_some() { 3 } else { 0 };
        let count = (code >> token_bits & 7) as u8;
        (code >> payload_bits << payload_bits == prefix).then(|| Swsb {
            distance: pipe.filter(|_| count > 0).map(|pipe| Distance { pipe, count }),
            token: role.map(|role| Token { id: (code % (1 << token_bits)) as u8, role }),
            untracked_accumulator: false,
        })
    });
    found.next().ok_or(DecodeError::Reserved { field: NAME, code })
}

pub(super) fn encode(isa: Isa, instruction: &Instruction) -> Result<u64, EncodeError> {
    let Swsb { distance, token, untracked_accumulator } = instruction.swsb;
    let wanted = (distance.map(|distance| distance.pipe), token.map(|token| token.role));
    let (count, id) = (distance.map_or(0, |distance| distance.count), token.map_or(0, |token| token.id));
    let code = match forms(isa, instruction).find(|&((_, pipe, role), _)| (pipe, role) == wanted) {
        Some(((prefix, ..), token_bits)) => prefix | u64::from(count) << token_bits | u64::from(id),
        None if untracked_accumulator => UNTRACKED_ACCUMULATOR,
        None => 0,
    };
    let fits = decode(isa, instruction, code) == Ok(instruction.swsb);
    fits.then_some(code).ok_or(EncodeError::Unsupported(NAME))
}
