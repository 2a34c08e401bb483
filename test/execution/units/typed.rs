//! Typed loads, stores and atomics: a pixel per lane.

use genx_driver::Encoding::{Float, Unsigned};

use super::{Script, image, lanes};
use crate::{harness::*, intel, text::splat};

/// Depth, height, width and channels.
const SHAPE: [u64; 4] = [3, 5, 7, 4];

/// Each lane has a pixel of its own; some are outside the image, and some are off.
fn coordinates(count: usize) -> [Vec<u32>; 4] {
    let each = |of: fn(u32) -> u32| (0..count as u32).map(of).collect();
    [each(|i| i % 8), each(|i| (i / 8 + i % 3) % 6), each(|i| i % 4), each(|i| u32::from(i % 5 != 1))]
}

/// Gathers `channels` over old values, and scatters them as the first channels of a second image.
fn copy(is_lsc: bool, count: usize, channels: u32) -> String {
    let (mut s, words) = (Script::default(), lanes(count, "i32"));
    let (from, to) = (s.image("image3d"), s.image("image3d"));
    let [u, v, r] = [(); 3].map(|()| s.input(&words));
    let (mask, ty) = (s.mask(count), lanes(count * channels.count_ones() as usize, "i32"));
    let (old, first) = (s.input(&ty), (1 << channels.count_ones()) - 1);
    let data = if is_lsc {
        let place = |channels, surface| {
            format!("{mask}, i8 0, i8 0, i8 {channels}, {surface}, {u}, {v}, {r}, {words} zeroinitializer")
        };
        s.call("void", "lsc.prefetch.quad.typed.bti", &place(channels, &from), &[0, 5]);
        let data = s.call(&ty, "lsc.load.merge.quad.typed.bti", &format!("{}, {old}", place(channels, &from)), &[0, 5]);
        s.call("void", "lsc.store.quad.typed.bti", &format!("{}, {data}", place(first, &to)), &[0, 5, 9]);
        data
    } else {
        let data =
            s.call(&ty, "gather4.typed", &format!("i32 {channels}, {mask}, {from}, {u}, {v}, {r}, {old}"), &[1, 3]);
        s.call("void", "scatter4.typed", &format!("i32 {first}, {mask}, {to}, {u}, {v}, {r}, {data}"), &[1, 3, 6]);
        data
    };
    s.output(&data);
    s.source()
}

fn check_copy(kernel: &TestKernel, count: usize, channels: u32, is_masked: bool) {
    let pixels: Vec<u32> = (1000..).take(SHAPE.iter().product::<u64>() as usize).collect();
    let chosen: Vec<usize> = (0..4).filter(|channel| channels >> channel & 1 != 0).collect();
    let [u, v, r, on] = coordinates(count);
    let on = if is_masked { on } else { vec![1; count] };
    let mut data: Vec<u32> = (50..).take(count * chosen.len()).collect();
    let mut stored = vec![0; pixels.len()];
    let images = [&pixels, &stored].map(|pixels| image(pixels, &SHAPE, Unsigned));
    let results = kernel.run(&[&images[..], &[&u, &v, &r, &on, &data, &data].map(|lanes| buffer(lanes))].concat());
    for lane in (0..count).filter(|&lane| on[lane] != 0) {
        let is_inside = u[lane] < 7 && v[lane] < 5 && r[lane] < 3;
        let start = 4 * ((r[lane] * 5 + v[lane]) * 7 + u[lane]) as usize;
        for (index, &channel) in chosen.iter().enumerate() {
            data[index * count + lane] = if is_inside { pixels[start + channel] } else { u32::from(channel == 3) };
            if is_inside {
                stored[start + index] = pixels[start + channel];
            }
        }
    }
    assert_eq!((results.get::<u32>(7), results.get::<u32>(1)), (data, stored));
}

#[test]
fn any_number_of_lanes_moves_its_channels() {
    for device in devices() {
        for (count, channels) in [(3, 0b1010), (8, 0b1111), (37, 0b1101)] {
            check_copy(&compile(&copy(false, count, channels), device), count, channels, true);
        }
    }
}

#[test]
fn intel_moves_the_same_channels() {
    for (name, is_lsc, count) in
        [("skl", false, 16), ("dg2", false, 8), ("pvc", false, 16), ("bmg", true, 16), ("ptl", true, 32)]
    {
        for kernel in intel::both(&copy(is_lsc, count, 0b1011), device(name)) {
            // Intel's dumps leave out the predicate of a legacy typed load or store.
            check_copy(&kernel, count, 0b1011, is_lsc);
        }
    }
}

/// The name, the number of sources, and the new pixel for an old one, a value and an expected one.
type Update<T> = (&'static str, usize, fn(T, T, T) -> T);

const INTEGER_UPDATES: [Update<i32>; 13] = [
    ("inc", 0, |old, _, _| old + 1),
    ("dec", 0, |old, _, _| old - 1),
    ("add", 1, |old, x, _| old + x),
    ("sub", 1, |old, x, _| old - x),
    ("min", 1, |old, x, _| (old as u32).min(x as u32) as i32),
    ("max", 1, |old, x, _| (old as u32).max(x as u32) as i32),
    ("imin", 1, |old, x, _| old.min(x)),
    ("imax", 1, |old, x, _| old.max(x)),
    ("xchg", 1, |_, x, _| x),
    ("and", 1, |old, x, _| old & x),
    ("or", 1, |old, x, _| old | x),
    ("xor", 1, |old, x, _| old ^ x),
    ("cmpxchg", 2, |old, x, expected| if old == expected { x } else { old }),
];

const FLOAT_UPDATES: [Update<f32>; 5] = [
    ("fadd", 1, |old, x, _| old + x),
    ("fsub", 1, |old, x, _| old - x),
    ("fmin", 1, |old, x, _| old.min(x)),
    ("fmax", 1, |old, x, _| old.max(x)),
    ("fcmpwr", 2, |old, x, expected| if old == expected { x } else { old }),
];

/// Each update works on a row of its own, and has an output for what it returns.
fn atomics<T>(updates: &[Update<T>], element: &str, count: usize) -> String {
    let (mut s, words, ty) = (Script::default(), lanes(count, "i32"), lanes(count, element));
    let (surface, u, mask) = (s.image("image2d"), s.input(&words), s.mask(count));
    let (sources, mut v) = ([s.input(&ty), s.input(&ty)], format!("{words} zeroinitializer"));
    for &(name, used, _) in updates {
        let sources: String = sources[..used].iter().map(|source| format!("{source}, ")).collect();
        let arguments =
            format!("{mask}, {surface}, {sources}{u}, {v}, {words} zeroinitializer, {words} zeroinitializer");
        let old = s.call(&ty, &format!("typed.atomic.{name}"), &arguments, &[0, 2 + used]);
        s.output(&old);
        v = s.value(&words, format!("add {v}, {}", splat(count, "i32 1")));
    }
    s.source()
}

fn check_atomics<T: bytemuck::Pod + From<i8> + PartialEq + std::fmt::Debug>(
    kernel: &TestKernel,
    updates: &[Update<T>],
    count: usize,
) {
    let number = |index: usize| T::from((index * 5 % 13) as i8 - 6);
    let mut pixels: Vec<T> = (0..6 * updates.len()).map(|index| number(index % 6)).collect();
    let [u, _, _, on] = coordinates(count);
    let [values, expected] = [|lane| lane + 4, |lane| lane / 2 * 2]
        .map(|of: fn(usize) -> usize| (0..count).map(of).map(number).collect::<Vec<_>>());
    let encoding = if updates[0].0.starts_with('f') { Float } else { Unsigned };
    let inputs = [
        image(&pixels, &[updates.len() as u64, 6], encoding),
        buffer(&u),
        buffer(&on),
        buffer(&values),
        buffer(&expected),
    ];
    let results = kernel.run(&[&inputs[..], &vec![zeros::<T>(count); updates.len()]].concat());
    for (row, (name, _, update)) in updates.iter().enumerate() {
        let returned = results.get::<T>(5 + row);
        for lane in (0..count).filter(|&lane| on[lane] != 0) {
            let pixel = pixels[6 * row..][..6].get_mut(u[lane] as usize);
            let old = pixel.map(|pixel| std::mem::replace(pixel, update(*pixel, values[lane], expected[lane])));
            assert_eq!(returned[lane], old.unwrap_or(T::from(0)), "lane {lane} of {name}");
        }
    }
    assert_eq!(results.get::<T>(0), pixels);
}

#[test]
fn atomics_update_pixels_in_lane_order() {
    for name in ["tgllp", "pvc", "lnl"] {
        check_atomics(&compile(&atomics(&INTEGER_UPDATES, "i32", 20), device(name)), &INTEGER_UPDATES, 20);
    }
    for kernel in intel::both(&atomics(&INTEGER_UPDATES, "i32", 8), device("skl")) {
        check_atomics(&kernel, &INTEGER_UPDATES, 8);
    }
}

#[test]
fn float_atomics_need_typed_lsc() {
    let source = atomics(&FLOAT_UPDATES, "float", 16);
    check_atomics(&compile(&source, device("bmg")), &FLOAT_UPDATES, 16);
    assert_refused(&source, device("dg2"), "dg2 cannot run `lsc_atomic_fadd.tgm`: it has no typed LSC messages");
}

#[test]
fn a_divergent_branch_masks_pixels_but_not_blocks() {
    let mut s = Script::default();
    let (surface, u, mask) = (s.image("image2d"), s.input("<8 x i32>"), s.mask(8));
    let taken = s.call("i1", "simdcf.any.v8i1", &mask, &[]);
    s.body.push(format!("br {taken}, label %then, label %end\nthen:"));
    let (all, zeros) =
        (s.value("<8 x i1>", format!("icmp eq {u}, {}", &u["<8 x i32> ".len()..])), "<8 x i32> zeroinitializer");
    s.call("void", "scatter4.typed", &format!("i32 1, {all}, {surface}, {u}, {zeros}, {zeros}, {u}"), &[1, 3, 6]);
    s.call("void", "media.st", &format!("i32 0, {surface}, i32 0, i32 32, i32 0, i32 1, {u}"), &[6]);
    s.body.push("br label %end\nend:".to_owned());
    let (u, on) = ([0, 1, 2, 3, 4, 5, 6, 7], [0, 1, 0, 0, 1, 1, 0, 0]);
    for name in ["tgllp", "bmg"] {
        let results =
            compile(&s.source(), device(name)).run(&[image(&[9; 16], &[2, 8], Unsigned), buffer(&u), buffer(&on)]);
        assert_eq!(results.get::<i32>(0), [[9, 1, 9, 9, 4, 5, 9, 9], u].concat());
    }
}
