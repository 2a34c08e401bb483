//! Regions whose place is known only at run time.

use super::*;

/// Defines `%at` as `%n` elements of `T`, in bytes.
fn index<T>() -> String {
    format!(
        "%short = genx.trunc %n : i32 to i16
         %size = genx.constant {} : i16
         %at = genx.mul %short, %size : i16\n",
        size_of::<T>()
    )
}

fn read_and_write_anywhere<T: Lane + Pod + PartialEq + Debug>(x: &[T]) {
    for (offset, vstride, width, stride, rows) in [(0, 0, 37, 1, 1), (2, 0, 9, 3, 1), (1, 8, 4, 1, 4)] {
        let count = width * rows;
        let (region, part) = (format!("<{offset} [{vstride}, {width}, {stride}]>"), T::ELEMENT.vector(count as u32));
        let body = format!(
            "{}%part = genx.read %x {region} at %at : (!x, i16) -> {part}
             %next = genx.add %at, %size : i16
             %y = genx.write %x, %part {region} at %next : (!x, {part}, i16) -> !y",
            index::<T>()
        );
        for device in devices() {
            let kernel = compile(&kernel::<T, T>(x.len(), x.len(), &body), device);
            for n in [0, 1, 7, 15, 31, 50] {
                let mut expected = x.to_vec();
                let elements = (0..count).map(|lane| n + offset + lane / width * vstride + lane % width * stride);
                elements.for_each(|element| expected[element + 1] = x[element]);
                assert_eq!(kernel.run(&[buffer(x), zeros::<T>(x.len()), value(n as i32)]).get::<T>(1), expected);
            }
        }
    }
}

#[test]
fn an_index_of_unknown_alignment_may_put_a_region_across_registers() {
    read_and_write_anywhere(&lanes(96, |lane| lane as u8));
    read_and_write_anywhere(&scrambled(96));
    read_and_write_anywhere(&lanes(96, |lane| (lane as u64 + 1) * 0x1_0000_0001));
}

#[test]
fn an_aligned_index_moves_two_registers_at_once() {
    let body = "%short = genx.trunc %n : i32 to i16
                %six = genx.constant 6 : i16
                %at = genx.shl %short, %six : i16
                %y = genx.read %x <0 [0, 32, 1]> at %at : (!x, i16) -> !y";
    let x = scrambled(256);
    check_with(body, &x, 13, &x[208..240]);
    assert_eq!(visa_for::<i32, i32>(256, 32, body, "pvc").matches("r[").count(), 1);
}

#[test]
fn a_negative_index_and_a_far_offset_add_up() {
    let body = format!("{}%y = genx.read %x <200 [0, 8, 1]> at %at : (!x, i16) -> !y", index::<i32>());
    let x = scrambled(256);
    check_with(&body, &x, -150, &x[50..58]);
}

#[test]
fn a_read_that_no_stride_covers_takes_an_address_per_lane() {
    let body = format!("{}%y = genx.read %x <0 [0, 16, 3]> at %at : (!x, i16) -> !y", index::<i32>());
    let x = scrambled(64);
    check_with(&body, &x, 5, &lanes(16, |lane| x[5 + 3 * lane]));
    assert_eq!(visa_for::<i32, i32>(64, 16, &body, "pvc").matches("r[").count(), 1);
}

#[test]
fn each_row_may_have_its_own_index() {
    // The low bits of each lane say where it goes.
    let x = lanes(32, |lane| (lane * 64 + (lane * 5) % 13) as i16);
    let indices = "%low = genx.constant dense<15> : !x
                   %element = genx.and %x, %low : !x
                   %at = genx.add %element, %element : !x\n";
    let gather = format!("{indices}%y = genx.read %x <1 [0, 1, 1]> at %at : (!x, !x) -> !y");
    check(&gather, &x, &lanes(32, |lane| x[1 + (x[lane] & 15) as usize]));

    let mut expected = x.clone();
    x.iter().for_each(|&lane| expected[(lane & 15) as usize] = lane);
    check(&format!("{indices}%y = genx.write %x, %x <0 [0, 1, 1]> at %at : (!x, !x, !x) -> !y"), &x, &expected);
}

#[test]
fn rows_that_fill_their_vector_still_move_by_their_own_indices() {
    // Each lane holds how many bytes it moves.
    let x: [i16; 8] = [2, 4, -4, 6, 0, -2, 2, -14];
    check("%y = genx.read %x <0 [1, 1, 1]> at %x : (!x, !x) -> !y", &x, &[4_i16, 6, 2, 2, 0, 0, -14, 2]);
    check("%y = genx.write %x, %x <0 [1, 1, 1]> at %x : (!x, !x, !x) -> !y", &x, &[-14_i16, 2, -4, 4, -2, -2, 6, 2]);
}

#[test]
fn offsets_that_cancel_the_distance_of_two_indices_still_overlap() {
    // The indices are 128 bytes apart and the offsets take 96 back, so the write starts 32 bytes into the read.
    let body = format!(
        "{}%far = genx.constant 128 : i16
         %later = genx.add %at, %far : i16
         %old = genx.read %x <24 [0, 16, 1]> at %at : (!x, i16) -> vector<16xi32>
         %new = genx.add %old, %old : vector<16xi32>
         %y = genx.write %x, %new <0 [0, 16, 1]> at %later : (!x, vector<16xi32>, i16) -> !y",
        index::<i32>()
    );
    let (x, mut expected) = (scrambled(64), scrambled(64));
    (0..16).for_each(|lane| expected[35 + lane] = 2 * x[27 + lane]);
    check_with(&body, &x, 3, &expected);
}

#[test]
fn a_masked_indexed_write_of_qwords_keeps_the_other_lanes() {
    let body = format!(
        "{}%part = genx.read %x <0 [0, 5, 1]> : (!x) -> vector<5xi64>
         %mask = genx.constant dense<[true, false, true, true, false]> : vector<5xi1>
         %y = genx.write %x, %part <0 [0, 5, 2]> at %at if %mask : (!x, vector<5xi64>, i16, vector<5xi1>) -> !y",
        index::<i64>()
    );
    let x = lanes(24, |lane| (lane as i64 + 1) << 31);
    let mut expected = x.clone();
    [0, 2, 3].into_iter().for_each(|lane| expected[7 + 2 * lane] = x[lane]);
    check_with(&body, &x, 7, &expected);
}

#[test]
fn a_vector_that_fills_the_register_file_is_indexed_all_the_same() {
    let body = format!(
        "{}%four = genx.constant dense<[0, 4000, -40, 4000]> : vector<4xi16>
         %each = genx.read %at <0 [0, 4, 0]> : (i16) -> vector<4xi16>
         %rows = genx.add %each, %four : vector<4xi16>
         %part = genx.read %x <100 [4, 4, 1]> at %at : (!x, i16) -> vector<8xi32>
         %mask = genx.constant dense<[true, true, true, true, false, true, true, false]> : vector<8xi1>
         %y = genx.write %x, %part <20 [0, 2, 3]> at %rows if %mask
            : (!x, vector<8xi32>, vector<4xi16>, vector<8xi1>) -> !y",
        index::<i32>()
    );
    let (x, mut expected) = (scrambled(2048), scrambled(2048));
    for (lane, element) in [(0, 17), (1, 20), (2, 1017), (3, 1020), (5, 10), (6, 1017)] {
        expected[element] = x[97 + lane];
    }
    for name in ["skl", "dg2", "bmg"] {
        let kernel = compile(&kernel::<i32, i32>(2048, 2048, &body), device(name));
        let kernel = if name == "skl" { kernel } else { kernel.shipped() }.checked();
        assert_eq!(kernel.run(&[buffer(&x), zeros::<i32>(2048), value(-3)]).get::<i32>(1), expected);
    }
}
