//! Mutations of SPIR-V that keep the length of each instruction right, so that they get past the parser.

use fastrand::Rng;

use crate::pick;

const HEADER_WORDS: usize = 5;
const NUMBERS: [u32; 14] = [0, 1, 2, 3, 7, 8, 16, 32, 64, 128, 65535, 1 << 24, 1 << 31, u32::MAX];

/// `sample` is a sound module.
pub fn mutate(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let words = Vec::from_iter(sample.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    let ((header, mut rest), mut instructions) = (words.split_at(HEADER_WORDS), vec![]);
    while let Some(first) = rest.first() {
        instructions.extend(rest.split_off(..(first >> 16) as usize).map(<[u32]>::to_vec));
    }
    for _ in 0..*pick(rng, &[1, 1, 1, 2, 4]) {
        change(&mut instructions, rng);
    }
    for words in &mut instructions {
        words[0] = (words.len() as u32) << 16 | words[0] & 0xffff;
    }
    [header, &instructions.concat()].concat().into_iter().flat_map(u32::to_le_bytes).collect()
}

fn change(instructions: &mut Vec<Vec<u32>>, rng: &mut Rng) {
    let at = rng.usize(..instructions.len());
    let near = (at + rng.usize(1..4)).min(instructions.len() - 1);
    // One of the same opcode has a word of the right kind in each place.
    let alike = Vec::from_iter(instructions.iter().filter(|other| other[0] == instructions[at][0]));
    let (alike, any) = (pick(rng, &alike).to_vec(), pick(rng, instructions).clone());
    let (own, place) = (&mut instructions[at], rng.usize(..alike.len()).max(1));
    match (rng.u8(..16), own.get_mut(place)) {
        (0..5, Some(word)) if place < alike.len() => *word = alike[place],
        (5..7, Some(word)) => *word = *pick(rng, &NUMBERS),
        (7..9, Some(word)) => *word = word.wrapping_add_signed(rng.i32(-3..=3)),
        (9, Some(_)) => drop(own.remove(place)),
        (10, _) => own.push(*pick(rng, &any)),
        (11, _) => own[0] = any[0],
        (12 | 13, _) => own[0] = own[0].wrapping_add_signed(rng.i32(-6..=6)),
        (14, _) => instructions.swap(at, near),
        _ => drop(instructions.remove(at)),
    }
}
