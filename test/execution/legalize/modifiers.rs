//! Modifiers, extensions and saturation inside the instructions that use them.

use super::*;

#[test]
fn the_magnitude_of_a_negation_is_positive() {
    let x = lanes(20, |lane| lane as f32 - 7.5);
    let body = "%minus = genx.fneg %x : !x
                %size = genx.fabs %minus : !x
                %down = genx.fneg %size : !x
                %y = genx.fma %size, %x, %down : !x";
    check(body, &x, &lanes(20, |lane| x[lane].abs() * x[lane] - x[lane].abs()));
    assert_contains(&visa_for::<f32, f32>(20, 20, body, "pvc"), "(-abs)");
}

#[test]
fn a_compare_sees_an_extended_source_as_the_wide_value() {
    let x = [-1_i8, 1, -128, 127];
    for (extension, relation, constant, expected) in [
        ("zext", "eq", -1, [0, 0, 0, 0]),
        ("zext", "eq", 255, [1, 0, 0, 0]),
        ("sext", "eq", -1, [1, 0, 0, 0]),
        ("sext", "ugt", 200, [1, 0, 1, 0]),
        ("zext", "slt", 128, [0, 1, 0, 1]),
    ] {
        let body = format!(
            "%wide = genx.{extension} %x : !x to !y
             %c = genx.constant dense<{constant}> : !y
             %p = genx.icmp {relation} %wide, %c : !y
             %y = genx.zext %p : vector<4xi1> to !y"
        );
        check::<i8, i32>(&body, &x, &expected);
    }
}

#[test]
fn a_clamp_joins_a_sum_only_if_the_sum_cannot_wrap() {
    let bytes = [0_u8, 100, 200, 255];
    let exact = "%wide = genx.zext %x : !x to vector<4xi16>
                 %sum = genx.add %wide, %wide : vector<4xi16>
                 %y = genx.clamp_su %sum : vector<4xi16> to !y";
    check(exact, &bytes, &[0_u8, 200, 255, 255]);
    assert_contains(&visa_for::<u8, u8>(4, 4, exact, "dg2"), "add.sat");

    let wrapping = "%sum = genx.add %x, %x : !x\n%y = genx.clamp_su %sum : !x to !y";
    check(wrapping, &[20000_i16, -20000, 100, -1], &[0_u8, 255, 200, 0]);
}

#[test]
fn a_modifier_wraps_before_an_extension_or_a_minimum() {
    let x = [i16::MIN, -5, 0, i16::MAX];
    let widened = "%size = genx.abs %x : !x
                   %wide = genx.sext %size : !x to !y
                   %y = genx.add %wide, %wide : !y";
    check(widened, &x, &x.map(|lane| 2 * i32::from(lane.wrapping_abs())));
    check("%size = genx.abs %x : !x\n%y = genx.smin %size, %x : !x", &x, &x.map(|lane| lane.wrapping_abs().min(lane)));
}

#[test]
fn the_magnitude_of_a_float_converts_to_a_qword() {
    check("%size = genx.fabs %x : !x\n%y = genx.fptoui %size : !x to !y", &[-5e9_f32, 2.5], &[5_000_000_000_u64, 2]);
}
