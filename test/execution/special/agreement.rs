//! The same calls through Intel's compiler and through ours give the same bits.

use super::{
    products::{samples, with_signs},
    *,
};

#[track_caller]
fn agree(calls: &[Call]) {
    let kernels = intel::both(&kernel_of(calls), device("bmg"));
    let [theirs, ours] = kernels.map(|kernel| run(kernel, calls, &samples()).get::<u64>(1));
    let differing = (0..ours.len()).filter(|&at| ours[at] != theirs[at]);
    let mut faults: Vec<_> = differing.map(|at| (at / LANES % calls.len(), at)).collect();
    faults.sort();
    faults.dedup_by_key(|fault| fault.0);
    let describe = |&(call, at): &(usize, usize)| {
        let sample = samples()[at / LANES / calls.len() * LANES + at % LANES];
        format!("{:?} of {sample:x?} is {:x}, not {:x}\n", calls[call], ours[at], theirs[at])
    };
    assert!(faults.is_empty(), "{}", faults.iter().map(describe).collect::<String>());
}

#[test]
fn sums_averages_and_shifts_of_each_sign() {
    agree(&with_signs(&[
        ("trunc.sat", "i8", &["i32"]),
        ("add.sat", "i32", &["i32"; 2]),
        ("add.sat", "i8", &["i16"; 2]),
        ("add3.sat", "i16", &["i16"; 3]),
        ("avg", "i32", &["i16"; 2]),
        ("avg.sat", "i8", &["i16"; 2]),
        ("shl", "i32", &["i16"; 2]),
    ]));
}

#[test]
fn bit_fields_counts_and_extremes() {
    let dwords = |names: &str, arity: usize| -> Vec<_> {
        names.split(' ').map(|name| call(name, "i32", &["i32"; 4][..arity])).collect()
    };
    let narrow = ["smin", "umax", "rol"].map(|name| call(name, "i16", &["i16"; 2]));
    let counts = [call("cbit", "i32", &["i16"]), call("fptosi.sat", "i16", &["f32"])];
    let [unary, binary] = [dwords("absi bfrev fbl sfbh ufbh lzd", 1), dwords("smulh umulh ror smax umin", 2)];
    agree(&[unary, binary, dwords("sbfe ubfe add3", 3), dwords("bfi", 4), narrow.into(), counts.into()].concat());
}
