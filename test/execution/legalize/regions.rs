//! Direct regions and shuffles.

use super::*;

/// `[offset, vstride, width, stride, rows]`: odd shapes, rows that cross a register, and strides that vISA lacks.
const REGIONS: [[usize; 5]; 8] = [
    [3, 0, 31, 1, 1],
    [1, 0, 19, 3, 1],
    [0, 0, 8, 16, 1],
    [6, 8, 4, 1, 8],
    [14, 16, 4, 1, 4],
    [5, 7, 5, 1, 9],
    [0, 1, 8, 8, 8],
    [2, 32, 16, 2, 4],
];

fn elements([offset, vstride, width, stride, rows]: [usize; 5]) -> Vec<usize> {
    lanes(width * rows, |lane| offset + lane / width * vstride + lane % width * stride)
}

fn written([offset, vstride, width, stride, _]: [usize; 5]) -> String {
    format!("<{offset} [{vstride}, {width}, {stride}]>")
}

#[test]
fn an_op_reads_any_region() {
    let replicating = [[9, 0, 24, 0, 1], [1, 1, 16, 0, 5], [2, 0, 4, 1, 8], [0, 2, 8, 1, 4]];
    for region in REGIONS.into_iter().chain(replicating) {
        let (x, elements) = (scrambled(140), elements(region));
        let body = format!("%r = genx.read %x {} : (!x) -> !y\n%y = genx.add %r, %r : !y", written(region));
        check(&body, &x, &lanes(elements.len(), |lane| 2 * x[elements[lane]]));
    }
}

fn move_between_regions<T: Lane + Pod + PartialEq + Debug>(x: &[T]) {
    for region in REGIONS {
        let (elements, mut expected) = (elements(region), x.to_vec());
        elements.iter().enumerate().for_each(|(lane, &element)| expected[element] = x[61 + lane]);
        let (count, part) = (elements.len(), T::ELEMENT.vector(elements.len() as u32));
        let body = format!(
            "%part = genx.read %x <61 [0, {count}, 1]> : (!x) -> {part}
             %y = genx.write %x, %part {} : (!x, {part}) -> !y",
            written(region)
        );
        check(&body, x, &expected);
    }
}

#[test]
fn a_lone_write_splits_for_its_source_and_its_destination() {
    move_between_regions(&lanes(140, |lane| lane as u8));
    move_between_regions(&scrambled(140));
    move_between_regions(&lanes(140, |lane| (lane as u64 + 1) * 0x1_0000_0001));
}

#[test]
fn an_update_reads_all_that_it_overwrites_first() {
    for (from, to) in [(0, 1), (1, 0), (0, 0), (0, 40), (0, 64)] {
        let (x, mut expected) = (scrambled(128), scrambled(128));
        (0..64).for_each(|lane| expected[to + lane] = 2 * x[from + lane]);
        let body = format!(
            "%old = genx.read %x <{from} [0, 64, 1]> : (!x) -> vector<64xi32>
             %new = genx.add %old, %old : vector<64xi32>
             %y = genx.write %x, %new <{to} [0, 64, 1]> : (!x, vector<64xi32>) -> !y"
        );
        check(&body, &x, &expected);
        if from >= to || to == 64 {
            let visa = visa_for::<i32, i32>(128, 128, &body, "pvc");
            assert!(instructions(&visa, "mov").iter().all(|line| line.contains(", 1)") || line.contains(", 2)")));
        }
    }
}

#[test]
fn moves_of_bytes_and_of_emulated_qwords_use_dwords() {
    let body = "%y = genx.read %x <4 [0, 64, 1]> : (!x) -> !y";
    let bytes = lanes(128, |lane| lane as u8);
    check(body, &bytes, &bytes[4..68]);
    let visa = visa_for::<u8, u8>(128, 64, body, "pvc");
    assert!(instructions(&visa, "mov").iter().any(|line| line.contains(", 16)")), "64 bytes are 16 dwords");

    let body = "%y = genx.read %x <3 [0, 8, 0]> : (!x) -> !y";
    check(body, &[1_u64, 2, 3, 0x0123_4567_89ab_cdef], &[0x0123_4567_89ab_cdef_u64; 8]);
    assert_contains(&visa_for::<u64, u64>(4, 8, body, "dg2"), "<0;2,1>");
}

#[test]
fn inserts_of_single_lanes_become_one_move() {
    let insert = |lane: usize| {
        format!(
            "%e{lane} = genx.read %x <{} [0, 1, 1]> : (!x) -> i32
             %v{} = genx.write %v{lane}, %e{lane} <{lane} [0, 1, 1]> : (!y, i32) -> !y\n",
            1 + 2 * lane,
            lane + 1
        )
    };
    let body = format!("%v0 = genx.undef : !y\n{}%y = genx.bitcast %v8 : !y to !y", lanes(8, insert).concat());
    let x = scrambled(16);
    check(&body, &x, &lanes(8, |lane| x[1 + 2 * lane]));
    assert_eq!(visa_for::<i32, i32>(16, 8, &body, "pvc").matches("<2;1,0>").count(), 1);
}

#[test]
fn shuffles_pick_from_values_and_constants() {
    let x = scrambled(40);
    let orders: [fn(usize) -> usize; 4] =
        [|lane| 39 - lane, |lane| lane / 2 + lane % 2 * 40, |lane| (lane * 37 + 11) % 120, |lane| (lane + 117) % 120];
    for order in orders {
        let picks = lanes(40, order);
        let body = format!(
            "%twice = genx.add %x, %x : !x
             %seven = genx.constant dense<7> : !x
             %y = genx.shuffle %x, %twice, %seven {picks:?} : (!x, !x, !x) -> !y"
        );
        let sources = [x.clone(), lanes(40, |lane| 2 * x[lane]), vec![7; 40]].concat();
        check(&body, &x, &lanes(40, |lane| sources[picks[lane]]));
    }
}

#[test]
fn group_ids_join_into_a_vector() {
    let body = "%gx = genx.launch group_id x
                %gz = genx.launch group_id z
                %y = genx.shuffle %gx, %gz [0, 1] : (i32, i32) -> !y";
    for device in devices() {
        let kernel = compile(&kernel::<i32, i32>(1, 2, body), device).groups([3, 1, 5]);
        assert_eq!(kernel.run(&[buffer(&[0]), zeros::<i32>(2), value(0)]).get::<i32>(1), [2, 4], "the last group's");
    }
}
