//! The legacy atomics.

use super::*;

/// A name, the number of inputs, and the new value from the old one and the lane's number.
type Update = (&'static str, usize, fn(u32, u32) -> u32);

const INTEGER: [Update; 12] = [
    ("add", 1, u32::wrapping_add),
    ("sub", 1, u32::wrapping_sub),
    ("min", 1, u32::min),
    ("inc", 0, |old, _| old.wrapping_add(1)),
    ("max", 1, u32::max),
    ("xor", 1, |old, x| old ^ x),
    ("imin", 1, |old, x| (old as i32).min(x as i32) as u32),
    ("dec", 0, |old, _| old.wrapping_sub(1)),
    ("imax", 1, |old, x| (old as i32).max(x as i32) as u32),
    ("or", 1, |old, x| old | x),
    ("and", 1, |old, x| old & x),
    ("xchg", 1, |_, x| x),
];

/// Gives each lane's old value, and updates the memory.
fn apply(memory: &mut Model, offsets: &[u32], bytes: usize, update: impl Fn(u32, usize) -> u32) -> Vec<u32> {
    let old = memory.gather(offsets, 0, bytes);
    memory.scatter(offsets, 0, bytes, |lane| update(old[lane], lane));
    old
}

/// Defines `%to`, the addresses, as `%at` plus `%base`.
fn add_base(case: &mut Case) {
    case.code.line(&case.sized(
        "%one = insertelement <N x i32> undef, i32 %base, i32 0
         %bases = shufflevector <N x i32> %one, <N x i32> undef, <N x i32> zeroinitializer
         %to = add <N x i32> %at, %bases",
    ));
}

#[test]
fn every_integer_update() {
    for place in [Place::Buffer, Place::Slm, Place::Stateless] {
        for (lanes, ours, intels) in [(8, "skl dg2 bmg", "tgllp bmg"), (21, "pvc ptl", "")] {
            let (mut case, mut memory) = (Case::new(place, lanes, 8), Model::new());
            let (offsets, mut output) = (case.offsets.clone(), vec![]);
            add_base(&mut case);
            let head = "<N x i1> %mask; SURFACE; <N x i32> %to";
            // The new value comes first. Memory holds the expected one in every lane, and then in none.
            case.call_legacy(
                "<N x i32>",
                "dword.atomic.or",
                &format!("{head}; <N x i32> zeroinitializer; <N x i32> %x"),
            );
            output.extend(memory.gather(&offsets, 0, 4));
            for new in ["%at", "%x"] {
                let arguments = format!("{head}; <N x i32> {new}; <N x i32> %r0; <N x i32> %x");
                case.call_legacy("<N x i32>", "dword.atomic.cmpxchg", &arguments);
                output.extend(apply(&mut memory, &offsets, 4, |_, lane| offsets[lane]));
            }
            for (name, inputs, update) in INTEGER {
                let arguments = format!("{head}{}", "; <N x i32> %x".repeat(inputs + 1));
                case.call_legacy("<N x i32>", &format!("dword.atomic.{name}"), &arguments);
                output.extend(apply(&mut memory, &offsets, 4, |old, lane| update(old, number(lane))));
            }
            case.expect(ours, intels, &memory, &output);
        }
    }
}

#[test]
fn the_second_form_has_no_old_value_and_the_untyped_one_counts_dwords() {
    for place in Place::ALL {
        let (mut case, mut memory) = (Case::new(place, 16, 8), Model::new());
        let offsets = case.offsets.clone();
        add_base(&mut case);
        case.call_legacy("<N x i32>", "dword.atomic2.add", "<N x i1> %mask; SURFACE; <N x i32> %to; <N x i32> %x");
        let old = apply(&mut memory, &offsets, 4, |old, lane| old.wrapping_add(number(lane)));
        if matches!(place, Place::Buffer | Place::Slm) {
            case.call_legacy(
                "<N x i32>",
                "untyped.atomic.inc",
                "<N x i1> %mask; SURFACE; i32 1; <N x i32> %at; <N x i32> %x",
            );
            let offsets: Vec<_> = offsets.iter().map(|offset| 4 * (offset + 1)).collect();
            apply(&mut memory, &offsets, 4, |old, _| old.wrapping_add(1));
        }
        case.run("skl dg2 lnl", "", |left, out| {
            assert!((0..16).all(|lane| !is_enabled(lane) || out[lane] == old[lane]), "{out:?} in {place:?}");
            assert_eq!(bytemuck::cast_slice::<_, u8>(&left), memory.0, "in {place:?}");
        });
    }
}

#[test]
fn floats() {
    let start = |lane: usize| (number(lane) >> 20) as f32;
    type Operation = fn(f32, f32) -> f32;
    let updates: [(&str, Operation); 4] =
        [("fmin", f32::min), ("fmax", f32::max), ("fadd", |a, b| a + b), ("fsub", |a, b| a - b)];
    for (place, count, ours, intels) in
        [(Place::Buffer, 2, "skl", "skl pvc"), (Place::Buffer, 4, "dg2 bmg", ""), (Place::Slm, 4, "skl bmg", "")]
    {
        let (mut case, mut memory) = (Case::new(place, 8, 4), Model::new());
        let (offsets, mut output) = (case.offsets.clone(), vec![]);
        let operand = |lane: usize, round: usize| (1000 * round + 50 * lane) as f32;
        let list = |each: &dyn Fn(usize) -> f32| {
            Vec::from_iter((0..8).map(|lane| format!("float {:.1}", each(lane)))).join(", ")
        };
        case.code.line(&format!(
            "%kept = bitcast <8 x i32> %x to <8 x float>\n%start = bitcast <8 x float> <{}> to <8 x i32>",
            list(&start)
        ));
        case.call_legacy(
            "void",
            "scatter.scaled",
            "<N x i1> %mask; i32 2; i16 0; SURFACE; i32 0; <N x i32> %at; <N x i32> %start",
        );
        memory.scatter(&offsets, 0, 4, |lane| start(lane).to_bits());
        let head = "<N x i1> %mask; SURFACE; <N x i32> %at";
        for (round, (name, update)) in updates.into_iter().enumerate().take(count) {
            case.code.line(&format!(
                "%{name} = bitcast <8 x float> <{}> to <8 x float>",
                list(&|lane| operand(lane, 2 + round % 2 * 3) / 2.0)
            ));
            case.call_legacy(
                "<N x float>",
                &format!("dword.atomic.{name}"),
                &format!("{head}; <N x float> %{name}; <N x float> %kept"),
            );
            let new = |old, lane| update(f32::from_bits(old), operand(lane, 2 + round % 2 * 3) / 2.0).to_bits();
            output.extend(apply(&mut memory, &offsets, 4, new));
        }
        case.call_legacy(
            "<N x float>",
            "dword.atomic.fcmpwr",
            &format!("{head}; <N x float> %fmin; <N x float> %fmax; <N x float> %kept"),
        );
        let swap = |old, lane| {
            if f32::from_bits(old) == operand(lane, 5) / 2.0 { (operand(lane, 2) / 2.0).to_bits() } else { old }
        };
        output.extend(apply(&mut memory, &offsets, 4, swap));
        case.expect(ours, intels, &memory, &output);
    }
}

#[test]
fn words() {
    for (place, name, ours) in
        [(Place::Buffer, "add", "tgllp dg2 bmg"), (Place::Buffer, "imin", "dg2 lnl"), (Place::Slm, "imin", "skl pvc")]
    {
        let (mut case, mut memory) = (Case::new(place, 16, 2), Model::new());
        case.code.line("%words = trunc <16 x i32> %x to <16 x i16>");
        let arguments = "<N x i1> %mask; SURFACE; <N x i32> %at; <N x i16> %words; <N x i16> %words";
        case.call_legacy("<N x i16>", &format!("dword.atomic.{name}"), arguments);
        let update = if name == "add" { i16::wrapping_add } else { i16::min };
        let old = apply(&mut memory, &case.offsets, 2, |old, lane| update(old as i16, number(lane) as i16) as u32);
        let output: Vec<_> = old.chunks(2).map(|pair| pair[0] & 0xffff | pair[1] << 16).collect();
        case.expect(ours, "", &memory, &output);
    }
}

#[test]
fn an_update_that_the_device_lacks_is_refused() {
    let mut code = Code::default();
    code.call("%r", "<8 x float>", "genx.dword.atomic2.fadd", "<8 x i1> %mask; i32 1; <8 x i32> %at; <8 x float> %x");
    assert_refused(&code.module("<8 x i1> %mask, <8 x i32> %at, <8 x float> %x"), device("skl"), "no atomic `fadd`");
}
