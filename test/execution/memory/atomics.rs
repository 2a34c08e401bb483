//! Every atomic update, as a message or as a loop.

use super::{script::*, *};

/// The new element from the old one and the inputs, all extended with their signs.
type IntegerUpdate = fn(i64, &[i64]) -> i64;
type FloatUpdate = fn(f64, &[f64]) -> f64;

const INTEGER_UPDATES: [(&str, usize, IntegerUpdate); 14] = [
    ("load", 0, |old, _| old),
    ("exchange", 1, |_, x| x[0]),
    ("compare_exchange", 2, |old, x| if old == x[0] { x[1] } else { old }),
    ("inc", 0, |old, _| old + 1),
    ("dec", 0, |old, _| old - 1),
    ("add", 1, |old, x| old + x[0]),
    ("sub", 1, |old, x| old - x[0]),
    ("smin", 1, |old, x| old.min(x[0])),
    ("smax", 1, |old, x| old.max(x[0])),
    ("umin", 1, |old, x| (old as u64).min(x[0] as u64) as i64),
    ("umax", 1, |old, x| (old as u64).max(x[0] as u64) as i64),
    ("and", 1, |old, x| old & x[0]),
    ("or", 1, |old, x| old | x[0]),
    ("xor", 1, |old, x| old ^ x[0]),
];

const FLOAT_UPDATES: [(&str, usize, FloatUpdate); 7] = [
    ("load", 0, |old, _| old),
    ("exchange", 1, |_, x| x[0]),
    ("fadd", 1, |old, x| old + x[0]),
    ("fsub", 1, |old, x| old - x[0]),
    ("fmin", 1, |old, x| old.min(x[0])),
    ("fmax", 1, |old, x| old.max(x[0])),
    ("fcompare_exchange", 2, |old, x| if old == x[0] { x[1] } else { old }),
];

const LANES: usize = 5;

/// Small numbers of both signs. Those of one lane are equal in some lanes only.
fn number(lane: usize, input: usize) -> i64 {
    [[3, -2, 7, -9, 1], [3, 5, -4, -9, 6], [8, -1, 2, 4, -6]][input][lane % LANES]
}

fn encode(element: &str, number: f64) -> u64 {
    match element {
        "f16" => f16::from_f64(number).to_bits().into(),
        "bf16" => bf16::from_f64(number).to_bits().into(),
        "f32" => (number as f32).to_bits().into(),
        "f64" => number.to_bits(),
        _ => number as i64 as u64,
    }
}

fn decode(element: &str, bits: u64) -> i64 {
    let kept = u64::MAX >> (64 - 8 * size(element));
    (-20..20).find(|&number| encode(element, number as f64) & kept == bits & kept).unwrap()
}

/// Each update of `element`, on lanes of its own, with one of them masked off at every other turn.
fn every_update(arena: Arena, element: &'static str, device: &Device) -> Script {
    let contents =
        (0..LANES * share(INTEGER_UPDATES, device, 7).count()).map(|lane| encode(element, number(lane, 0) as f64));
    let mut script = Script::new(arena, 0).filled(bytes_of(contents, size(element)));
    let mut place = 0;
    let mut add = |update: &str, inputs: usize, apply: &dyn Fn(i64, &[i64]) -> f64| {
        let access = lanes_at(element, (0..LANES).map(|lane| (place * LANES + lane) * size(element))).constant();
        let access =
            if (place + turn(device) / 2).is_multiple_of(2) { access.masked(|lane| lane != 3) } else { access };
        let input = |input| (0..LANES).map(|lane| encode(element, number(lane, input) as f64)).collect();
        script.atomic(update, &access, &Vec::from_iter((1..=inputs).map(input)), |old, inputs| {
            let inputs: Vec<_> = inputs.iter().map(|&bits| decode(element, bits)).collect();
            encode(element, apply(decode(element, old), &inputs))
        });
        place += 1;
    };
    if element.starts_with('i') {
        share(INTEGER_UPDATES, device, 7)
            .for_each(|(update, inputs, apply)| add(update, inputs, &|old, x| apply(old, x) as f64));
    } else {
        for (update, inputs, apply) in share(FLOAT_UPDATES, device, 7) {
            add(update, inputs, &|old, x| apply(old as f64, &Vec::from_iter(x.iter().map(|&x| x as f64))));
        }
    }
    script
}

fn check_or_refuse(arena: Arena, has: impl Fn(&Device, usize) -> bool) {
    for device in devices() {
        let has_doubles = !matches!(device.name, "tgllp" | "dg2");
        for element in ELEMENTS[1..].iter().filter(|&&element| element != "f64" || has_doubles) {
            let script = every_update(arena, element, device);
            if has(device, size(element)) {
                script.check(Target::new(device));
            } else {
                assert_refused(&script.source(), device, &format!("{} has no atomics on {element} in", device.name));
            }
        }
    }
}

#[test]
fn global_atomics_work_at_every_width() {
    check_or_refuse(Arena::Global, |_, _| true);
}

#[test]
fn bytes_are_updated_up_to_the_end_of_a_buffer() {
    let body = "%id = gpu.thread_id x
                %at = arith.remui %id, %n : index
                %three = arith.constant 3 : i8
                %old = memref.atomic_rmw addi %three, %out[%at] : (i8, memref<?xi8>) -> i8";
    for device in ["skl", "bmg"].map(device) {
        let kernel = compile(&crate::text::mlir("%n: index, %out: memref<?xi8>", body), device).checked();
        let (kernel, bytes) = (kernel.groups([2, 1, 1]).threads([7, 1, 1]), buffer(&[250_u8, 1, 2, 3, 4]));
        assert_eq!(kernel.run(&[value(5_u64), bytes.clone()]).get::<u8>(1), [6, 13, 8, 9, 10]);
        assert_contains(&kernel.fault(&[value(6_u64), bytes]), "out-of-bounds access");
    }
}

#[test]
fn slm_atomics_work_or_are_refused_by_width() {
    check_or_refuse(Arena::Slm, |device, bytes| bytes < 8 || device.slm_atomic_cas64);
}

#[test]
fn private_bytes_are_updated_within_their_dword() {
    for device in devices() {
        every_update(Arena::Private, "i8", device).check(Target::new(device));
    }
}

#[test]
fn no_update_is_lost_when_lanes_and_threads_collide() {
    let body = "%block = genx.slm \"sum\" 4 align 4
                %slm = genx.read %block <0 [0, 37, 0]> : (i32) -> vector<37xi32>
                %zero = genx.constant 0.0 : f32
                genx.store <slm, align 4> %block, %zero : (i32, f32) -> ()
                genx.fence group
                genx.barrier
                %ones = genx.constant dense<1.0> : vector<37xf32>
                %before = genx.atomic fadd slm %slm, %ones : (vector<37xi32>, vector<37xf32>) -> vector<37xf32>
                %global = genx.read %sum <0 [0, 37, 0]> : (i64) -> vector<37xi64>
                %unused = genx.atomic fadd global %global, %before : (vector<37xi64>, vector<37xf32>) -> vector<37xf32>";
    for device in devices() {
        let results = compile(&kernel(&["%sum"], body), device).threads([3, 1, 1]).run(&[zeros::<f32>(1)]);
        assert_eq!(results.get::<f32>(0), [(0..3 * 37).sum::<u32>() as f32]);
    }
}
