//! `string.h`, and what clang makes of a simple `printf`. No byte is read that C would not read.

use super::declared;
use crate::import::{
    common::{
        atomics::Pointee,
        lanes::{count_clear_lanes, extract, first_lanes},
    },
    core::prelude::*,
    llvm::{copy_or_fill, pointee, strings::print},
};

pub const ROWS: &[Row] = &[
    ("strlen", One(|s| declared(s, "pi").and_then(|()| length(s, Element::I8, None)))),
    ("strnlen", One(|s| declared(s, "pii").and_then(|()| length(s, Element::I8, Some(size(s, 1)?))))),
    ("wcslen", One(|s| declared(s, "pi").and_then(|()| length(s, Element::I32, None)))),
    ("strcmp", One(|s| declared(s, "ppi").and_then(|()| compare_strings(s, None)))),
    ("strncmp", One(|s| declared(s, "ppii").and_then(|()| compare_strings(s, Some(size(s, 2)?))))),
    ("memcmp bcmp", One(|s| declared(s, "ppii").and_then(|()| compare_bytes(s)))),
    ("strchr", One(|s| declared(s, "pip").and_then(|()| find(s, None)))),
    ("memchr", One(|s| declared(s, "piip").and_then(|()| find(s, Some(size(s, 2)?))))),
    ("strcpy stpcpy strcat", One(|s| declared(s, "ppp").and_then(|()| copy_string(s)))),
    ("memcpy memmove", One(|s| declared(s, "ppip").and_then(|()| copy_or_fill(s)).and_then(|()| s.carried(0)))),
    ("memset", One(|s| declared(s, "piip").and_then(|()| copy_or_fill(s)).and_then(|()| s.carried(0)))),
    ("puts", One(|s| declared(s, "pi").and_then(|()| put(s, b"%s\n", s.b.int(s.result()?, 0))))),
    ("putchar", One(|s| declared(s, "ii").and_then(|()| put(s, b"%c", s.b.alu_by(AluOp::And, s.operand(0)?, 0xff))))),
];

/// What one round of `memcmp` compares.
const PIECE_BYTES: u32 = 64;

fn size<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Value<'c>> {
    Ok(s.b.resize(CastOp::Zext, s.operand(index)?, Element::I64))
}

fn advanced<'c>(s: &Site<'_, 'c>, place: Pointee<'c>, bytes: Value<'c>) -> Pointee<'c> {
    Pointee { address: s.b.add(place.address, s.b.resize(CastOp::Zext, bytes, place.space.address())), ..place }
}

/// Lanes that are masked off are zeros.
fn load<'c>(
    s: &Site<'_, 'c>,
    Pointee { space, address }: Pointee<'c>,
    shape: Shape,
    mask: Option<Value<'c>>,
) -> Value<'c> {
    let access = Access { space, align: shape.element.bytes(), is_volatile: false };
    s.b.value(genx::Load { access, address, mask, passthru: mask.map(|_| s.b.int(shape, 0)) }, shape)
}

/// Reads a character from each of `strings` in turn, and zeros from `limit` on, while `goes_on` says so of them and their
/// offset. Gives the last offset, in bytes, and the characters there.
fn scan<'c, const N: usize>(
    s: &Site<'_, 'c>,
    strings: [Pointee<'c>; N],
    character: Element,
    limit: Option<Value<'c>>,
    goes_on: impl FnOnce([Value<'c>; N], Value<'c>) -> Value<'c>,
) -> (Value<'c>, [Value<'c>; N]) {
    let (b, mut last) = (s.b, None);
    b.repeat([b.int(Element::I64.scalar(), 0)], |[offset]| {
        let is_inside = limit.map(|limit| b.icmp(IntRelation::Ult, offset, limit));
        let characters = strings.map(|string| load(s, advanced(s, string, offset), character.scalar(), is_inside));
        last = Some((offset, characters));
        ([b.alu_by(AluOp::Add, offset, character.bytes().into())], goes_on(characters, offset))
    });
    last.expect("the loop has a body")
}

fn is_set<'c>(s: &Site<'_, 'c>, character: Value<'c>) -> Value<'c> {
    s.b.icmp_to(IntRelation::Ne, character, 0)
}

fn length<'c>(s: &Site<'_, 'c>, character: Element, limit: Option<Value<'c>>) -> Result<'c, Value<'c>> {
    let (bytes, _) = scan(s, [pointee(s, 0)?], character, limit, |[x], _| is_set(s, x));
    let count = s.b.alu_by(AluOp::Lshr, bytes, character.bytes().ilog2().into());
    Ok(s.b.resize(CastOp::Zext, count, s.result()?.element))
}

fn difference<'c>(s: &Site<'_, 'c>, bytes: [Value<'c>; 2]) -> Result<'c, Value<'c>> {
    let [x, y] = bytes.map(|byte| s.b.cast(CastOp::Zext, byte, Element::I32));
    Ok(s.b.resize(CastOp::Sext, s.b.sub(x, y), s.result()?.element))
}

fn compare_strings<'c>(s: &Site<'_, 'c>, limit: Option<Value<'c>>) -> Result<'c, Value<'c>> {
    let agree = |[x, y]: [_; 2], _| s.b.and(s.b.icmp(IntRelation::Eq, x, y), is_set(s, x));
    difference(s, scan(s, [pointee(s, 0)?, pointee(s, 1)?], Element::I8, limit, agree).1)
}

/// All the bytes exist, so they can be compared in pieces.
fn compare_bytes<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, arrays, bytes, piece) =
        (s.b, [pointee(s, 0)?, pointee(s, 1)?], size(s, 2)?, Element::I8.vector(PIECE_BYTES));
    let [_, xs, ys] = b.repeat([b.int(bytes.shape(), 0), b.undef(piece), b.undef(piece)], |[offset, ..]| {
        let mask = Some(first_lanes(b, b.sub(bytes, offset), PIECE_BYTES));
        let [xs, ys] = arrays.map(|array| load(s, advanced(s, array, offset), piece, mask));
        let (next, agree) = (b.alu_by(AluOp::Add, offset, PIECE_BYTES.into()), b.icmp(IntRelation::Eq, xs, ys));
        ([next, xs, ys], b.and(b.vote(VoteOp::All, agree), b.icmp(IntRelation::Ult, next, bytes)))
    });
    let first = count_clear_lanes(b, b.icmp(IntRelation::Ne, xs, ys));
    difference(s, [extract(s, xs, first, 1)?, extract(s, ys, first, 1)?])
}

/// `memchr`, or without a limit `strchr`.
fn find<'c>(s: &Site<'_, 'c>, limit: Option<Value<'c>>) -> Result<'c, Value<'c>> {
    let (b, string, wanted) = (s.b, pointee(s, 0)?, s.b.resize(CastOp::Zext, s.operand(1)?, Element::I8));
    let is_inside = |offset| limit.map(|limit| b.icmp(IntRelation::Ult, offset, limit));
    let (offset, [last]) = scan(s, [string], Element::I8, limit, |[x], offset| {
        b.and(b.icmp(IntRelation::Ne, x, wanted), is_inside(offset).unwrap_or_else(|| is_set(s, x)))
    });
    let is_found = is_inside(offset).into_iter().fold(b.icmp(IntRelation::Eq, last, wanted), |x, y| b.and(x, y));
    s.support(string.space.address() == Element::I64, "in shared local memory, a null result would be an address")?;
    Ok(b.select(is_found, advanced(s, string, offset).address, b.int(string.address.shape(), 0)))
}

fn copy_string<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (mut to, from) = (pointee(s, 0)?, pointee(s, 1)?);
    if s.name == "strcat" {
        to = advanced(s, to, scan(s, [to], Element::I8, None, |[x], _| is_set(s, x)).0);
    }
    let (length, _) = scan(s, [from], Element::I8, None, |[value], offset| {
        let Pointee { space, address } = advanced(s, to, offset);
        s.b.op(genx::Store { access: Access { space, align: 1, is_volatile: false }, address, value, mask: None });
        is_set(s, value)
    });
    if s.name == "stpcpy" { Ok(advanced(s, to, length).address) } else { s.carried(0) }
}

/// Prints the argument, and gives `success`, or -1 if the buffer is full.
fn put<'c>(s: &Site<'_, 'c>, format: &[u8], success: Value<'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.select(print(s, format, 0)?, s.b.int(success.shape(), -1), success))
}
