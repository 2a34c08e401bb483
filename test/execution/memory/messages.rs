//! `lsc` ops as front ends write them.

use super::*;

/// Copies `vector` elements per lane, from every other row of `%in` to the rows of `%out`, under a run-time mask.
/// What the load gives, channel by channel, also goes to `%seen`.
fn copy_rows(element: &str, bytes: usize, vector: usize, lanes: usize) -> String {
    let (addresses, mask, data) = (ty("i64", lanes), ty("i1", lanes), ty(element, lanes * vector));
    let message = format!("<space = global, data = d{}, vector = {vector}>", 8 * bytes);
    let rows = |pitch: usize| Vec::from_iter((0..lanes).map(|lane| lane * pitch * vector * bytes));
    let body = format!(
        "%mask = genx.load <global, align 64> %enabled : (i64) -> {mask}
         %source = genx.read %in <0 [0, {lanes}, 0]> : (i64) -> {addresses}
         %sparse = genx.constant dense<{:?}> : {addresses}
         %from = genx.add %source, %sparse : {addresses}
         %target = genx.read %out <0 [0, {lanes}, 0]> : (i64) -> {addresses}
         %dense = genx.constant dense<{:?}> : {addresses}
         %to = genx.add %target, %dense : {addresses}
         %other = genx.constant dense<7> : {data}
         lsc.prefetch {message} %from if %mask : ({addresses}, {mask}) -> ()
         %x = lsc.load {message} %from if %mask else %other : ({addresses}, {mask}, {data}) -> {data}
         genx.store <global, align 64> %seen, %x : (i64, {data}) -> ()
         lsc.store {message} %to, %x if %mask : ({addresses}, {data}, {mask}) -> ()",
        rows(2),
        rows(1)
    );
    kernel(&["%in", "%enabled", "%seen", "%out"], &body)
}

fn check_rows<T: bytemuck::Pod + From<u16> + PartialEq + std::fmt::Debug>(element: &str, vector: usize, lanes: usize) {
    let input: Vec<T> = (0..2 * lanes * vector).map(|index| T::from(100 + index as u16)).collect();
    let mask: Vec<bool> = (0..lanes).map(|lane| lane % 5 != 1).collect();
    let at = |lane: usize, channel: usize, other: u16| {
        if mask[lane] { input[2 * lane * vector + channel] } else { other.into() }
    };
    let source = copy_rows(element, size_of::<T>(), vector, lanes);
    for device in lsc_devices() {
        let out = || zeros::<T>(lanes * vector);
        let results = compile(&source, device).run(&[buffer(&input), buffer(&mask), out(), out()]);
        assert_eq!(results.get::<T>(2), Vec::from_iter((0..lanes * vector).map(|i| at(i % lanes, i / lanes, 7))));
        assert_eq!(results.get::<T>(3), Vec::from_iter((0..lanes * vector).map(|i| at(i / vector, i % vector, 0))));
    }
}

#[test]
fn wide_messages_split_with_their_masks() {
    check_rows::<u32>("i32", 1, 32);
    check_rows::<u32>("i32", 8, 32);
    check_rows::<u64>("i64", 4, 37);
}

#[test]
fn each_channel_of_a_short_tail_starts_on_a_register() {
    check_rows::<u32>("i32", 2, 36);
    check_rows::<u32>("i32", 3, 5);
    check_rows::<u64>("i64", 2, 2);
}

#[test]
fn an_address_region_is_sliced_as_one_row() {
    let body = "%all = genx.load <global, align 64> %offsets : (i64) -> vector<80xi32>
                %at = genx.read %all <1 [0, 40, 2]> : (vector<80xi32>) -> vector<40xi32>
                %block = genx.slm \"copy\" 320 align 64
                genx.store <slm, align 64> %block, %all : (i32, vector<80xi32>) -> ()
                %x = lsc.load <space = slm, data = d32, vector = 2, scale = 4, offset = -4> %at : (vector<40xi32>) -> vector<80xi32>
                genx.store <global, align 64> %out, %x : (i64, vector<80xi32>) -> ()";
    let offsets: Vec<usize> = (0..80).map(|index| 1 + index * 7 % 79).collect();
    let expected: Vec<_> = (0..80).map(|i| offsets[offsets[1 + i % 40 * 2] - 1 + i / 40] as u32).collect();
    let offsets: Vec<_> = offsets.into_iter().map(|offset| offset as u32).collect();
    for device in lsc_devices() {
        let results = compile(&kernel(&["%offsets", "%out"], body), device).run(&[buffer(&offsets), zeros::<u32>(80)]);
        assert_eq!(results.get::<u32>(1), expected);
    }
}

#[test]
fn an_atomic_of_any_width_is_split() {
    let body = "%at = genx.read %counter <0 [0, 45, 0]> : (i64) -> vector<45xi64>
                %old = lsc.atomic inc <space = global, data = d32> %at : (vector<45xi64>) -> vector<45xi32>
                genx.store <global, align 64> %out, %old : (i64, vector<45xi32>) -> ()";
    for device in lsc_devices() {
        let results = compile(&kernel(&["%counter", "%out"], body), device).run(&[zeros::<u32>(1), zeros::<u32>(45)]);
        let mut tickets = results.get::<u32>(1);
        tickets.sort_unstable();
        assert_eq!((results.get::<u32>(0), tickets), (vec![45], (0..45).collect()));
    }
}

#[test]
fn devices_without_lsc_refuse_its_ops_by_name() {
    let source = kernel(&[], "lsc.fence ugm none group");
    for name in ["skl", "tgllp"] {
        assert_refused(
            &source,
            device(name),
            &format!("source:2:1: error: {name} cannot run `lsc.fence`: it has no LSC messages"),
        );
    }
}
