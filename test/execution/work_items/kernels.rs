//! Each kernel against what its work-items compute alone, in groups that fill their threads and in others.

use genx_driver::Linking;
use itertools::iproduct;

use super::{for_lanes, numbers, opencl_kernels};
use crate::harness::*;

const UNTOUCHED: i32 = -1;
const GROUPS: usize = 2;

/// One work-item, and what it is given.
struct Item<'a> {
    all: &'a [i32],
    own: usize,
    n: i32,
    /// The size of its group.
    group: usize,
}

impl Item<'_> {
    fn at(&self, offset: i32) -> i32 {
        self.all[self.own.strict_add_signed(offset as isize)]
    }

    /// The inputs of its group or its subgroup, and its place there.
    fn among(&self, most: usize) -> (&[i32], usize) {
        let place = self.own % self.group;
        let (start, end) = (self.own - place % most, self.own - place + self.group);
        (&self.all[start..end.min(start + most)], place % most)
    }
}

type Meaning = fn(&Item) -> i32;

const ANY_GROUP: [(&str, &[i32], Meaning); 11] = [
    ("branches", &[20], branches),
    ("tangle", &[0], |it| {
        let (mut x, mut steps) = (it.at(0) % 23, 0);
        for (cost, less) in [(1, 1), (100, 2)].into_iter().cycle().skip(x as usize & 1) {
            (steps, x) = (steps + cost, x - less);
            if x <= 0 {
                break;
            }
        }
        steps
    }),
    ("collatz", &[30], |it| {
        let path = std::iter::successors(Some(it.at(0) % 27 + 2), |x| Some(if x & 1 == 1 { 3 * x + 1 } else { x / 2 }));
        it.n.min(path.take_while(|&x| x != 1).count() as i32)
    }),
    ("strides", &[-3, -2, 0, 1, 2, 5, 10], |it| {
        let (own, all) = (it.own as i32, |index: i32| it.all[index as usize]);
        let first: i32 = (0..it.n + 3).map(|k| it.at(5 * k) * all(k) - it.at(own + k + 1)).sum();
        let second = (1..=it.n + 3).step_by(2).fold(first, |sum, k| sum ^ it.at(300 - 3 * k));
        second + (own % 5..it.n).map(|k| 3 * it.at(k)).sum::<i32>()
    }),
    ("last_rounds", &[1, 3, 4, 9], |it| (1..=it.n).map(|k| it.at(k)).sum()),
    ("small_array", &[13], |it| {
        let count = |bin| (0..it.n).filter(|&k| it.at(k) % 3 != 0 && it.at(k) % 8 == bin).sum::<i32>();
        count(it.at(0) % 8) + count(2)
    }),
    ("large_array", &[9], |it| (0..it.n).filter(|&k| it.at(k) % 200 == it.at(1) % 200).sum()),
    ("uniform_array", &[7], |it| it.at(0) % 160 * it.n),
    ("vectors", &[3], |it| {
        let x = &it.all[4 * it.own..];
        let mut chosen = [0, 1, 2, 3].map(|i| if x[i] > x[3 - i] { x[i ^ 1] } else { x[i] * it.n });
        chosen[it.at(0) as usize % 4] = 0;
        chosen[0] - chosen[1] + 2 * chosen[2] + (chosen[3] >> 8 & 255)
    }),
    ("shared_counts", &[0], |it| {
        let (group, place) = it.among(it.group);
        group.iter().filter(|&&x| x as usize % 4 == place % 4).count() as i32
    }),
    ("among_active", &[0], |it| {
        let active = Vec::from_iter(it.among(16).0.iter().zip(0..).filter(|(x, _)| *x % 3 != 0));
        let sum = || active.iter().map(|&(x, lane)| x + ((x & 1) << lane)).sum::<i32>() + active[0].0;
        if it.at(0) % 3 == 0 { UNTOUCHED } else { sum() }
    }),
];

const ONE_ROW: [(&str, &[i32], Meaning); 2] = [
    ("group_sums", &[0], |it| {
        let (group, place) = it.among(it.group);
        group[..place].iter().sum::<i32>() + group.iter().max().unwrap() + group[2]
    }),
    ("subgroup_sums", &[40], |it| {
        let (all, lane) = it.among(16);
        let exchanged = all[1] + 5 * all[it.at(0) as usize % all.len()] + 7 * i32::from(all.iter().any(|&x| x < it.n));
        all[..=lane].iter().sum::<i32>() + 3 * all.iter().min().unwrap() + exchanged
    }),
];

fn branches(it: &Item) -> i32 {
    let (x, mut sum) = (it.at(0), 0);
    for i in (0..x % 11).filter(|i| (x + i) % 5 != 0) {
        sum = [0, 2 * (sum + 3), 2 * sum, sum + i, sum + i][(x + i) as usize % 5];
        if sum > it.n {
            break;
        }
    }
    if x % 7 == 0 { UNTOUCHED } else { sum }
}

fn check(module: &TestKernel, (name, each_n, meaning): (&str, &[i32], Meaning), size: [u32; 3]) {
    let (all, group) = (numbers(1024), size.iter().product::<u32>() as usize);
    // Along the last axis, so that a group's work-items have consecutive numbers.
    let kernel = module.clone().named(name).groups([1, 1, GROUPS as u32]).threads(size);
    for &n in each_n {
        let found = kernel.run(&[buffer(&all), buffer(&vec![UNTOUCHED; GROUPS * group]), value(n)]).get::<i32>(1);
        let expected = Vec::from_iter((0..GROUPS * group).map(|own| meaning(&Item { all: &all, own, n, group })));
        assert_eq!(found, expected, "{name} with {n} in groups of {size:?}");
    }
}

fn check_all(module: &TestKernel) {
    iproduct!(ANY_GROUP, [[32, 2, 1], [37, 1, 1], [5, 3, 2]]).for_each(|(kernel, size)| check(module, kernel, size));
    iproduct!(ONE_ROW, [[64, 1, 1], [37, 1, 1]]).for_each(|(kernel, size)| check(module, kernel, size));
    let blocks: Meaning = |it| it.at((it.own - it.own % 16) as i32) - 2 * it.at((it.own - it.own % 16) as i32 + 16);
    check(module, ("blocks", &[0], blocks), [32, 1, 1]);

    let prints = module.clone().named("prints").threads([40, 1, 1]);
    let printed = prints.run(&[buffer(&Vec::from_iter(100..140)), zeros::<i32>(1), value(17)]).printed();
    assert_eq!(printed, "0 has 100\n17 has 117\n34 has 134\n");
    check_accuracy(module);
}

/// OpenCL allows 2.5 ulp for a quotient and 3 for a root, over the whole range.
fn check_accuracy(module: &TestKernel) {
    let sizes = [1e-44, 3e-39, 1.1e-30, 0.3, 7.0, 1e29, 2e37, 3.3e38_f32];
    let pairs = Vec::from_iter(iproduct!(sizes, sizes).map(|(x, y)| [x, -y]));
    let kernel = module.clone().named("divides").threads([pairs.len() as u32, 1, 1]);
    for is_quotient in [false, true] {
        let found =
            kernel.run(&[buffer(pairs.as_flattened()), zeros::<f32>(pairs.len()), value(i32::from(is_quotient))]);
        for (found, [x, y]) in found.get::<f32>(1).into_iter().zip(&pairs) {
            let expected = if is_quotient { x / y } else { x.sqrt() };
            assert!(found.to_bits().abs_diff(expected.to_bits()) <= 2, "{x} and {y} give {found}, not {expected}");
        }
    }
}

#[test]
fn opencl_kernels_compute_what_each_work_item_would_on_wide_registers() {
    check_all(&opencl_kernels("bmg").shipped());
}

#[test]
fn opencl_kernels_compute_what_each_work_item_would_on_narrow_registers() {
    check_all(&opencl_kernels("tgllp").visa_only());
}

#[test]
fn a_group_has_up_to_1024_work_items_and_an_array_that_all_fill_alike_counts_once() {
    let module = opencl_kernels("pvc").visa_only();
    let ones = module.clone().named("shared_counts").threads([32, 16, 2]);
    let arguments = [buffer(&[1; 1025]), zeros::<i32>(1025), value(0)];
    assert_eq!(ones.run(&arguments).get::<i32>(1)[..1024], [0, 1024, 0, 0].repeat(256));
    assert_contains(&ones.threads([1025, 1, 1]).fault(&arguments), "at most 1024 work-items");

    let report = module.compiled().report(None);
    let of = |name: &str| report.kernels.iter().find(|kernel| kernel.name == name).unwrap();
    assert_eq!([of("uniform_array").private_bytes, of("small_array").private_bytes], [0, 0]);
    let launch = of("blocks").launch;
    assert_eq!((launch.counts, launch.per_thread, launch.max_group_size), ("work-items", 16, 1024));
}

#[test]
fn a_subgroup_invokes_functions_of_vectors() {
    let module = include_bytes!("../../../examples/esimd/invoke_simd.spv");
    let kernel = try_link(module, &Linking::default(), for_lanes("bmg")).unwrap().threads([32, 1, 1]).checked();
    let found = kernel.run(&[buffer(&Vec::from_iter((0..32).map(|i| i as f32)))]).get::<f32>(0);
    assert_eq!(found, Vec::from_iter((0..32).map(|i| if i % 3 == 0 { 0.0 } else { (2 * (i ^ 15) + 1) as f32 })));
}
