//! Jump tables.

use super::input;
use crate::harness::*;

#[test]
fn a_dense_switch_is_a_table_where_the_device_has_them() {
    let pick = |flag: i64, x: i32| match flag {
        -2 | 5 => x + 100,
        0 => x * 7,
        1 => -1,
        7 => x ^ 255,
        _ => x,
    };
    for device in devices() {
        let kernel = compile(input!("switch.ll"), device);
        assert_eq!(kernel.visa().contains("switchjmp"), !device.fused_eus);
        for flag in (-4..10).chain([29, 30, 31, 1 << 32, (1 << 32) - 2, i64::MIN, i64::MAX]) {
            assert_eq!(kernel.run(&[value(flag), zeros::<i32>(1)]).get::<i32>(1), [pick(flag, pick(flag, 3))]);
        }
    }
}
