//! Predicates of any width, and their slices.

use super::*;

/// Defines `%p : !p`, which is set where `%x` is negative.
fn negative(width: usize, body: &str) -> String {
    let mask = if width == 1 { "i1".to_owned() } else { format!("vector<{width}xi1>") };
    format!("%zero = genx.xor %x, %x : !x\n%p = genx.icmp slt %x, %zero : !x\n{body}").replace("!p", &mask)
}

#[test]
fn logic_and_selects_cover_odd_widths() {
    for width in [1, 3, 13, 37, 64, 77, 300] {
        let body = "%bit = genx.trunc %x : !x to !p
                    %q = genx.xor %p, %bit : !p
                    %y = genx.select %q, %x, %zero : !x";
        let x = scrambled(width);
        check(
            &negative(width, body),
            &x,
            &lanes(width, |lane| x[lane] * i32::from((x[lane] < 0) != (x[lane] & 1 == 1))),
        );
    }
}

#[test]
fn any_slice_of_a_predicate_guards_a_select() {
    for (offset, count, stride) in
        [(12, 13, 1), (4, 4, 1), (8, 8, 1), (32, 37, 1), (27, 10, 1), (1, 20, 3), (41, 33, 0)]
    {
        let body = format!(
            "%q = genx.read %p <{offset} [0, {count}, {stride}]> : (!p) -> vector<{count}xi1>
             %all = genx.select %p, %x, %zero : !x
             %a = genx.read %all <0 [0, {count}, 1]> : (!x) -> !y
             %b = genx.constant dense<9> : !y
             %y = genx.select %q, %a, %b : !y"
        );
        let x = scrambled(77);
        check(
            &negative(77, &body),
            &x,
            &lanes(count, |lane| if x[offset + lane * stride] < 0 { x[lane].min(0) } else { 9 }),
        );
    }
}

#[test]
fn a_masked_write_whose_pieces_miss_the_mask_offsets_realigns_the_mask() {
    for (count, stride) in [(13, 1), (7, 3), (37, 2)] {
        let body = format!(
            "%q = genx.read %p <0 [0, {count}, 1]> : (!p) -> vector<{count}xi1>
             %nine = genx.constant dense<9> : vector<{count}xi32>
             %y = genx.write %x, %nine <3 [0, {count}, {stride}]> if %q : (!x, vector<{count}xi32>, vector<{count}xi1>) -> !y"
        );
        let (x, mut expected) = (scrambled(80), scrambled(80));
        (0..count).filter(|&lane| x[lane] < 0).for_each(|lane| expected[3 + lane * stride] = 9);
        check(&negative(80, &body), &x, &expected);
    }
}

#[test]
fn a_compare_does_not_take_in_a_region_that_is_too_narrow_for_its_flags() {
    let body = "%a = genx.read %x <0 [0, 21, 3]> : (!x) -> !y
                %b = genx.read %x <1 [0, 21, 3]> : (!x) -> !y
                %less = genx.icmp slt %a, %b : !y
                %y = genx.zext %less : vector<21xi1> to !y";
    let x = scrambled(64);
    check(body, &x, &lanes(21, |lane| i32::from(x[3 * lane] < x[3 * lane + 1])));
}

#[test]
fn a_select_of_doubles_uses_mask_offsets_that_the_device_has() {
    let body = "%p = genx.constant dense<[true, false, false, true, false, true, true, false, true, false, true, true]> : vector<12xi1>
                %a = genx.read %x <0 [0, 12, 4]> : (!x) -> !y
                %b = genx.read %x <1 [0, 12, 4]> : (!x) -> !y
                %y = genx.select %p, %a, %b : !y";
    let first = [true, false, false, true, false, true, true, false, true, false, true, true];
    check(body, &lanes(48, |lane| lane as f64), &lanes(12, |lane| (4 * lane + usize::from(!first[lane])) as f64));
}

#[test]
fn any_and_all_see_every_lane_and_no_padding() {
    for width in [2, 13, 32, 37, 100] {
        let body = "%any = genx.any %p : !p
                    %all = genx.all %p : !p
                    %both = genx.shuffle %any, %all [0, 1] : (i1, i1) -> vector<2xi1>
                    %y = genx.zext %both : vector<2xi1> to !y";
        for device in devices() {
            let kernel = compile(&kernel::<i32, i32>(width, 2, &negative(width, body)), device);
            let votes = |x: Vec<i32>| kernel.run(&[buffer(&x), zeros::<i32>(2), value(0)]).get::<i32>(1);
            assert_eq!([votes(vec![1; width]), votes(vec![-1; width])], [[0, 0], [1, 1]]);
            for (odd_one, sign) in [(0, 1), (width - 1, 1), (width / 2, -1), (width - 1, -1)] {
                assert_eq!(votes(lanes(width, |lane| if lane == odd_one { -sign } else { sign })), [1, 0]);
            }
        }
    }
}

#[test]
fn predicates_of_any_number_of_bytes_cast_to_and_from_integers() {
    for width in [8, 24, 32, 64, 104] {
        let x = scrambled(width);
        let bytes = lanes(width / 8, |byte| (0..8).map(|bit| u8::from(x[8 * byte + bit] < 0) << bit).sum::<u8>());
        check(&negative(width, "%y = genx.bitcast %p : !p to !y"), &x, &bytes);
        let back =
            format!("%p = genx.bitcast %x : !x to vector<{width}xi1>\n%y = genx.zext %p : vector<{width}xi1> to !y");
        check(&back, &bytes, &lanes(width, |lane| i32::from(x[lane] < 0)));
    }
}

#[test]
fn a_scalar_condition_chooses_or_masks_all_lanes() {
    let body = "%five = genx.constant 5 : i32
                %c = genx.icmp sgt %n, %five : i32
                %p = genx.read %c <0 [0, 45, 0]> : (i1) -> vector<45xi1>
                %twice = genx.add %x, %x : !x
                %chosen = genx.select %p, %twice, %x : !x
                %q = genx.read %c <0 [0, 20, 0]> : (i1) -> vector<20xi1>
                %nine = genx.constant dense<9> : vector<20xi32>
                %y = genx.write %chosen, %nine <1 [0, 20, 2]> if %q : (!x, vector<20xi32>, vector<20xi1>) -> !y";
    let x = scrambled(45);
    check_with(body, &x, 5, &x);
    check_with(body, &x, 6, &lanes(45, |lane| if lane % 2 == 1 && lane < 40 { 9 } else { 2 * x[lane] }));
}

#[test]
fn two_writes_to_one_wide_predicate_each_keep_it() {
    for offset in [32, 5] {
        let body = format!(
            "%on = genx.constant dense<true> : vector<32xi1>
             %off = genx.constant dense<false> : vector<32xi1>
             %a = genx.write %p, %on <0 [0, 32, 1]> : (!p, vector<32xi1>) -> !p
             %b = genx.write %p, %off <{offset} [0, 32, 1]> : (!p, vector<32xi1>) -> !p
             %low = genx.zext %a : !p to !y
             %high = genx.sext %b : !p to !y
             %twice = genx.add %high, %high : !y
             %y = genx.sub %low, %twice : !y"
        );
        let x = scrambled(70);
        let lane = |lane: usize| {
            i32::from(lane < 32 || x[lane] < 0) + 2 * i32::from(!(offset..offset + 32).contains(&lane) && x[lane] < 0)
        };
        check(&negative(70, &body), &x, &lanes(70, lane));
    }
}

#[test]
fn a_predicate_of_37_lanes_goes_around_a_loop() {
    let body = "%start = genx.constant 0 : i32
                %one = genx.constant 1 : i32
                %last = scf.for %i = %start to %n step %one iter_args(%live = %p) -> !p : i32 {
                  %count = genx.read %i <0 [0, 37, 0]> : (i32) -> !x
                  %shifted = genx.lshr %x, %count : !x
                  %bit = genx.trunc %shifted : !x to !p
                  %next = genx.xor %live, %bit : !p
                  scf.yield %next : !p
                }
                %y = genx.zext %last : !p to !y";
    let x = scrambled(37);
    check_with(
        &negative(37, body),
        &x,
        5,
        &lanes(37, |lane| i32::from(x[lane] < 0) ^ ((x[lane] & 31).count_ones() as i32 & 1)),
    );
}

#[test]
fn a_kernel_takes_predicates_as_a_byte_per_lane() {
    let source = "func.func @test(%out: i64 {genx.parameter = #genx.parameter<role = pointer>}, %all: i1,
                                  %each: vector<37xi1>) attributes {genx.kernel} {
                    %splat = genx.read %all <0 [0, 37, 0]> : (i1) -> vector<37xi1>
                    %p = genx.xor %each, %splat : vector<37xi1>
                    genx.store <global, align 1> %out, %p : (i64, vector<37xi1>) -> ()
                    return
                  }";
    let each = lanes(37, |lane| lane % 3 == 0);
    for device in devices() {
        let results = compile(source, device).run(&[zeros::<u8>(37), value(true), vector(&each)]);
        assert_eq!(results.get::<u8>(0), lanes(37, |lane| u8::from(!each[lane])));
    }
}
