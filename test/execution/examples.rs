//! Each file in `examples/`, launched as its first comment says. The simulator's checks must find nothing.

use crate::harness::*;

macro_rules! example {
    ($name:literal) => {
        devices().map(|device| compile(include_str!(concat!("../../examples/", $name, ".mlir")), device).checked())
    };
}

fn random<T>(count: usize, mut draw: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut generator = fastrand::Rng::with_seed(1);
    (0..count).map(|_| draw(&mut generator)).collect()
}

#[test]
fn saxpy() {
    let (x, y) = (random(1024, |it| it.f32()), random(1024, |it| it.i16(..).into()));
    let expected: Vec<_> = x.iter().zip(&y).map(|(&x, &y)| 2.5_f32.mul_add(x, y)).collect();
    for kernel in example!("saxpy") {
        let results = kernel.groups([4, 1, 1]).threads([4, 1, 1]).run(&[value(2.5_f32), buffer(&x), buffer(&y)]);
        assert_eq!(results.get::<f32>(2), expected);
    }
}

#[test]
fn odd_widths() {
    let rgb = random(8 * 45, |it| it.u8(..));
    let gray = |pixel: &[u8]| ([0, 1, 1, 2].map(|at| u32::from(pixel[at])).iter().sum::<u32>() / 4) as u8;
    let expected: Vec<_> = rgb.chunks(3).map(gray).collect();
    for kernel in example!("odd_widths") {
        assert_eq!(kernel.threads([8, 1, 1]).run(&[buffer(&rgb), zeros::<u8>(8 * 15)]).get::<u8>(1), expected);
    }
}

#[test]
fn masked_loop() {
    let numbers: Vec<u32> = (1..=96).collect();
    let next = |&n: &u32| (n > 1).then_some(if n % 2 == 1 { 3 * n + 1 } else { n / 2 });
    let expected: Vec<_> = numbers.iter().map(|&n| std::iter::successors(Some(n), next).count() as u32 - 1).collect();
    for kernel in example!("masked_loop") {
        assert_eq!(kernel.threads([4, 1, 1]).run(&[buffer(&numbers), zeros::<u32>(96)]).get::<u32>(1), expected);
    }
}

#[test]
fn reduction() {
    // Small integers, whose sums are exact in any order.
    let (a, x) = (random(5 * 75, |it| f32::from(it.i8(..))), random(75, |it| f32::from(it.u8(..))));
    let expected: Vec<f32> = a.chunks(75).map(|row| row.iter().zip(&x).map(|(a, x)| a * x).sum()).collect();
    for kernel in example!("reduction") {
        let results = kernel.groups([5, 1, 1]).run(&[array(&a, &[5, 75]), buffer(&x), zeros::<f32>(5)]);
        assert_eq!(results.get::<f32>(2), expected);
    }
}

#[test]
fn private_array() {
    let (numbers, mut expected) = (random(200, |it| it.u32(..)), vec![0; 64]);
    numbers.iter().enumerate().for_each(|(at, number)| expected[at / 50 * 16 + *number as usize % 16] += 1);
    for kernel in example!("private_array") {
        assert_contains(&kernel.remarks(), "is promoted to registers");
        assert_eq!(kernel.threads([4, 1, 1]).run(&[buffer(&numbers), zeros::<u32>(64)]).get::<u32>(1), expected);
    }
}

#[test]
fn shared_memory() {
    let tiles = random(512, |it| it.f32());
    let expected: Vec<_> = (0..512).map(|at| tiles[at / 256 * 256 + at % 16 * 16 + at / 16 % 16]).collect();
    for kernel in example!("shared_memory") {
        let results = kernel.groups([2, 1, 1]).threads([16, 1, 1]).run(&[buffer(&tiles), zeros::<f32>(512)]);
        assert_eq!(results.get::<f32>(1), expected);
    }
}

#[test]
fn atomics() {
    let values = random(512, |it| it.i32(..));
    let expected = [values.iter().filter(|value| value.is_negative()).count() as i32, *values.iter().max().unwrap()];
    for kernel in example!("atomics") {
        let results = kernel.groups([2, 1, 1]).threads([4, 1, 1]).run(&[buffer(&values), buffer(&[0, i32::MIN])]);
        assert_eq!(results.get::<i32>(1), expected);
    }
}

#[test]
fn divergence() {
    let (first, second) = (random(16, |it| 6 * it.u32(..40)), (0..16).map(|lane| 4 * lane).collect::<Vec<_>>());
    let gcd = |(&a, &b): (&u32, &u32)| (1..=a.min(b)).rfind(|n| a % n == 0 && b % n == 0).unwrap_or(a);
    let expected: Vec<_> = first.iter().zip(&second).map(gcd).collect();
    for kernel in example!("divergence") {
        assert_eq!(kernel.run(&[buffer(&first), buffer(&second)]).get::<u32>(0), expected);
    }
}

#[test]
fn attention() {
    let (queries, keys, scale) = (12, 75, 0.25_f32);
    let numbers = random((queries + 2 * keys) * 32, |it| f16::from_f32(2.0 * it.f32() - 1.0));
    let (q, (k, v)) = (&numbers[..queries * 32], numbers[queries * 32..].split_at(keys * 32));
    let attend = |query: &[f16]| {
        let dot = |key: &[f16]| query.iter().zip(key).map(|(x, y)| x.to_f32() * y.to_f32()).sum::<f32>();
        let weights: Vec<_> = k.chunks(32).map(|key| (scale * dot(key)).exp()).collect();
        let mix =
            |at: usize| weights.iter().zip(v.chunks(32)).map(|(weight, row)| weight * row[at].to_f32()).sum::<f32>();
        (0..32).map(|at| mix(at) / weights.iter().sum::<f32>()).collect::<Vec<_>>()
    };
    let expected: Vec<_> = q.chunks(32).flat_map(attend).collect();
    let [q, k, v] = [q, k, v].map(|rows| array(rows, &[rows.len() as u64 / 32, 32]));
    let arguments = [q, k, v, value(scale), array(&vec![0_f32; queries * 32], &[queries as u64, 32])];
    // Without dpas, the products take long to compile and have nothing more to show.
    for kernel in ["dg2", "pvc", "bmg"].map(|name| compile(include_str!("../../examples/attention.mlir"), device(name)))
    {
        let found = kernel.checked().groups([2, 1, 1]).run(&arguments).get::<f32>(4);
        assert!(found.iter().zip(&expected).all(|(x, y)| (x - y).abs() < 5e-4), "{found:?}\n{expected:?}");
    }
}
