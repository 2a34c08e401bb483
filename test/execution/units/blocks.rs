//! Media blocks and typed LSC blocks.

use genx_driver::Encoding::Unsigned;

use super::{Script, image, lanes};
use crate::{harness::*, intel};

const COLUMNS: i32 = 20;
const ROWS: i32 = 11;
/// Inside the image, over each corner, and far outside.
const PLACES: [(i32, i32); 5] = [(4, 2), (-8, -3), (32, 9), (-4, 8), (400, -70)];

/// Pixels of two bytes.
fn picture() -> Vec<u8> {
    (0..2 * COLUMNS * ROWS).map(|index| (index * 7 % 251) as u8).collect()
}

fn arguments(x: i32, y: i32, bytes: usize) -> [Argument; 5] {
    let of = |pixels: &[u8]| image(pixels, &[ROWS as u64, COLUMNS as u64, 2], Unsigned);
    [of(&picture()), of(&vec![0; picture().len()]), value(x), value(y), zeros::<u8>(bytes)]
}

/// Checks a kernel that loads a block, writes it to a buffer in rows of `pitch`, and stores it to a second image.
/// `rows` are those of the image that it sees.
fn check(kernel: &TestKernel, [width, height, pitch]: [i32; 3], rows: &[i32]) {
    for (x, y) in PLACES {
        let results = kernel.run(&arguments(x, y, (pitch * height) as usize));
        let (picture, block) = (picture(), results.get::<u8>(4));
        let mut copy = vec![0; picture.len()];
        for (down, across) in (0..height).flat_map(|down| (0..width).map(move |across| (down, across))) {
            let row = rows[(y + down).clamp(0, rows.len() as i32 - 1) as usize];
            let column = ((x + across) >> 1).clamp(0, COLUMNS - 1);
            let at = (2 * (row * COLUMNS + column) + ((x + across) & 1)) as usize;
            assert_eq!(block[(down * pitch + across) as usize], picture[at], "byte {across} of row {down} at {x},{y}");
            if (0..2 * COLUMNS).contains(&(x + across)) && (0..rows.len() as i32).contains(&(y + down)) {
                copy[at] = picture[at];
            }
        }
        assert_eq!(results.get::<u8>(1), copy, "at {x},{y}");
    }
}

fn media(field: i32, [width, height, pitch]: [i32; 3]) -> String {
    let mut s = Script::default();
    let (from, to, x, y) = (s.image("image2d"), s.image("image2d"), s.parameter("i32"), s.parameter("i32"));
    let place = |surface| format!("i32 {field}, {surface}, i32 0, i32 {width}, {x}, {y}");
    let block = s.call(&lanes((pitch * height) as usize, "i8"), "media.ld", &place(from), &[]);
    s.output(&block);
    s.call("void", "media.st", &format!("{}, {block}", place(to)), &[6]);
    s.source()
}

#[test]
fn media_blocks_repeat_the_edge_and_drop_what_is_outside() {
    let rows: Vec<_> = (0..ROWS).collect();
    for device in devices() {
        for block in [[2, 4, 4], [12, 3, 16], [32, 8, 32], [44, 4, 64]] {
            check(&compile(&media(0, block), device), block, &rows);
        }
    }
    for name in ["skl", "pvc", "bmg"] {
        check(&intel::compile(&media(0, [12, 4, 16]), device(name)), [12, 4, 16], &rows);
    }
}

#[test]
fn a_field_is_every_other_row() {
    for (field, first) in [(2, 0), (3, 1)] {
        for kernel in intel::both(&media(field, [8, 4, 8]), device("tgllp")) {
            check(&kernel, [8, 4, 8], &(first..ROWS).step_by(2).collect::<Vec<_>>());
        }
    }
    assert_refused(&media(2, [8, 4, 8]), device("bmg"), "bmg has no blocks of an image's fields or planes");
}

fn typed(width: i32, height: i32, count: usize) -> String {
    let mut s = Script::default();
    let (from, to, x, y) = (s.image("image2d"), s.image("image2d"), s.parameter("i32"), s.parameter("i32"));
    let place = |surface| format!("i8 0, i8 0, {surface}, i32 {height}, i32 {width}, {x}, {y}");
    s.call("void", "lsc.prefetch2d.typed.bti", &place(&from), &[]);
    let block = s.call(&lanes(count, "i16"), "lsc.load2d.typed.bti", &place(&from), &[]);
    s.output(&block);
    s.call("void", "lsc.store2d.typed.bti", &format!("{}, {block}", place(&to)), &[7]);
    s.source()
}

#[test]
fn typed_blocks_count_elements_and_are_packed_or_padded() {
    for (count, pitch) in [(24, 12), (32, 16)] {
        for kernel in intel::both(&typed(6, 4, count), device("bmg")) {
            check(&kernel, [12, 4, pitch], &(0..ROWS).collect::<Vec<_>>());
        }
    }
    assert_refused(&typed(6, 4, 24), device("dg2"), "dg2 cannot run `lsc_load_block2d.tgm`: it has no typed LSC");
    assert_refused(&typed(6, 4, 28), device("bmg"), "vector<28xi16> does not fit a block of 6x4");
}

#[test]
fn blocks_that_no_message_has_are_refused() {
    for (block, fault) in [
        ([0, 4, 4], "a block is 1 to 64 bytes wide, not 0"),
        ([65, 2, 128], "a block is 1 to 64 bytes wide, not 65"),
        ([32, 9, 32], "a block that is 32 bytes wide has 1 to 8 rows, not 9"),
        ([12, 3, 12], "vector<36xi8> is not whole rows of 16 bytes"),
    ] {
        assert_refused(&media(0, block), device("skl"), fault);
    }
}

#[test]
fn a_misplaced_store_or_a_wrong_argument_is_a_fault() {
    let kernel = compile(&media(0, [8, 4, 8]), device("skl"));
    assert_contains(&kernel.fault(&arguments(2, 0, 32)), "stored at byte 2, which is no multiple of 4");
    let mut wrong = arguments(0, 0, 32);
    wrong[0] = zeros::<u8>(64);
    assert_contains(&kernel.fault(&wrong), "argument 0 of kernel 'k' must be an image2d");
    wrong[0] = image(&[0_u8; 48], &[4, 4, 3], Unsigned);
    assert_contains(&kernel.fault(&wrong), "1, 2 or 4 channels");
}
