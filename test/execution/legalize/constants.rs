//! Constants that no single immediate holds.

use super::*;

#[track_caller]
fn stores<T: Lane + Pod + PartialEq + Debug>(constant: &[T]) {
    check(&format!("%y = genx.constant dense<{constant:?}> : !y"), &[0], constant);
}

#[test]
fn integer_constants_of_every_pattern_load() {
    stores(&[-1_i16, 9, 3, 0]);
    stores(&lanes(45, |lane| 1000 - 33 * lane as i32));
    stores(&lanes(21, |lane| (lane * 7 % 16) as i32 - 8));
    stores(&lanes(64, |lane| [3_i8, -100, 77, 0][lane % 4]));
    stores(&lanes(37, |lane| 3 * lane as i8));
    stores(&lanes(19, |lane| (lane as i64 - 4) * 0x3_0000_0007));
    stores(&lanes(50, |lane| if lane == 31 { -5 } else { 123_456 }));
    stores(&scrambled(23));
}

#[test]
fn float_constants_keep_every_bit() {
    stores(&[0.125_f32, 0.0, 1.0, -31.0]);
    stores(&lanes(9, |lane| 0.1 + lane as f64));
}
