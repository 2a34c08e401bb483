//! The untyped LSC intrinsics.

use super::*;

/// A place, and the endings of the public and the internal names for it.
const PLACES: [(Place, &str, &str); 3] =
    [(Place::Buffer, "bti", "bti"), (Place::Slm, "slm", "slm"), (Place::Bindless, "bindless", "bss")];

/// The first ten operands of a public intrinsic: `size` and `vector` by their numbers, and 2 as `order` for a block.
fn head(mask: &str, operation: u32, offset: u32, [size, vector, order, channels]: [u32; 4]) -> String {
    format!(
        "{mask}; i8 {operation}; i8 0; i8 0; i16 1; i32 {offset}; i8 {size}; i8 {vector}; i8 {order}; i8 {channels}"
    )
}

const MASK: &str = "<N x i1> %mask";

#[test]
fn vectors_quads_and_atomics() {
    for (place, ending, _) in PLACES {
        for (lanes, ours, intels) in [(16, "dg2 bmg", "mtl"), (5, "mtl ptl", ""), (37, "dg2 lnl", "")] {
            let (mut case, mut memory) = (Case::new(place, lanes, 24), Model::new());
            let (offsets, ty) = (case.offsets.clone(), channels(&mut case, 2));
            let load = |case: &mut Case, form: &str, shape| {
                let arguments = format!("{}; <N x i32> %at; i32 %surface; {ty} %x2", head(MASK, 0, 0, shape));
                case.call(&ty, &format!("genx.lsc.load.merge{form}.{ending}"), &arguments);
            };
            let store = |case: &mut Case, form: &str, offset, shape| {
                let arguments = format!("{}; <N x i32> %at; {ty} %x2; i32 %surface", head(MASK, 4, offset, shape));
                case.call("void", &format!("genx.lsc.store{form}.{ending}"), &arguments);
            };
            load(&mut case, "", [3, 2, 1, 0]);
            let mut output = gather_channels(&memory, &offsets, &[0, 1]);
            store(&mut case, "", 8, [3, 2, 1, 0]);
            scatter_channels(&mut memory, &offsets, &[2, 3]);
            // Intel's compiler stores no channels with a gap.
            let has_quads = intels.is_empty();
            if has_quads {
                load(&mut case, ".quad", [3, 1, 1, 0b1010]);
                output.extend(gather_channels(&memory, &offsets, &[1, 3]));
                store(&mut case, ".quad", 0, [3, 1, 1, 0b1001]);
                scatter_channels(&mut memory, &offsets, &[0, 3]);
            }
            let operands = "<N x i32> %at; <N x i32> %x; <N x i32> undef; i32 %surface; <N x i32> %x";
            case.call(
                "<N x i32>",
                &format!("genx.lsc.xatomic.{ending}"),
                &format!("{}; {operands}", head(MASK, 13, 16, [3, 1, 1, 0])),
            );
            let old = memory.gather(&offsets, 16, 4);
            memory.scatter(&offsets, 16, 4, |lane| old[lane].wrapping_sub(number(lane)));
            output.extend(old);
            case.expect(ours, peers(place, intels), &memory, &output);
        }
    }
}

#[test]
fn quads_as_intel_sends_them() {
    for (place, ending, _) in PLACES {
        let (mut case, mut memory) = (Case::new(place, 16, 24), Model::new());
        let (offsets, ty) = (case.offsets.clone(), channels(&mut case, 2));
        let arguments = format!("{}; <N x i32> %at; i32 %surface; {ty} %x2", head(MASK, 2, 0, [3, 1, 1, 0b0101]));
        case.call(&ty, &format!("genx.lsc.load.merge.quad.{ending}"), &arguments);
        let output = gather_channels(&memory, &offsets, &[0, 2]);
        let arguments = format!("{}; <N x i32> %at; {ty} %x2; i32 %surface", head(MASK, 6, 0, [3, 1, 1, 0b0011]));
        case.call("void", &format!("genx.lsc.store.quad.{ending}"), &arguments);
        scatter_channels(&mut memory, &offsets, &[0, 1]);
        case.expect("dg2 bmg", peers(place, "bmg"), &memory, &output);
    }
}

#[test]
fn blocks_and_prefetches() {
    for (place, ending, _) in PLACES {
        let (mut case, mut memory) = (Case::new(place, 8, 4), Model::new());
        case.code.line(
            "%on = icmp eq <1 x i32> zeroinitializer, zeroinitializer\n%from = add <1 x i32> <i32 40>, zeroinitializer",
        );
        let block =
            |operation, offset| format!("{}; <1 x i32> %from", head("<1 x i1> %on", operation, offset, [4, 5, 2, 0]));
        if place != Place::Slm {
            case.call("void", &format!("genx.lsc.prefetch.{ending}"), &format!("{}; i32 %surface", block(0, 0)));
        }
        case.call("<8 x i64>", &format!("genx.lsc.load.{ending}"), &format!("{}; i32 %surface", block(0, 0)));
        case.call(
            "void",
            &format!("genx.lsc.store.{ending}"),
            &format!("{}; <8 x i64> %r0; i32 %surface", block(4, 400)),
        );
        memory.0.copy_within(40..104, 440);
        case.expect("dg2 bmg", peers(place, "bmg"), &memory, &data()[10..26]);
    }
}

#[test]
fn narrow_data_in_each_of_its_places() {
    let (mut case, mut memory) = (Case::new(Place::Buffer, 8, 8), Model::new());
    let (offsets, mut output) = (case.offsets.clone(), vec![]);
    case.code.line("%i8 = trunc <8 x i32> %x to <8 x i8>\n%i16 = trunc <8 x i32> %x to <8 x i16>");
    // The size's number, the bytes in memory, the data, and how far up in its lane an element is.
    for (size, bytes, data, shift) in
        [(1, 1, "<N x i8> %i8", 0), (2, 2, "<N x i16> %i16", 0), (5, 1, "<N x i32> %x", 0), (7, 2, "<N x i32> %x", 16)]
    {
        let (ty, shape) = (type_of(data), [size, 1, 1, 0]);
        case.call(
            ty,
            "genx.lsc.load.merge.bti",
            &format!("{}; <N x i32> %at; i32 %surface; {data}", head(MASK, 0, 2, shape)),
        );
        let lanes = memory.gather(&offsets, 2, bytes).into_iter().enumerate();
        let lanes = lanes.map(|(lane, found)| if is_enabled(lane) { found << shift } else { found });
        output.extend(lanes.flat_map(|lane| lane.to_le_bytes().into_iter().take(if size < 3 { bytes } else { 4 })));
        case.call(
            "void",
            "genx.lsc.store.bti",
            &format!("{}; <N x i32> %at; {data}; i32 %surface", head(MASK, 4, 2, shape)),
        );
        memory.scatter(&offsets, 2, bytes, |lane| number(lane) >> shift);
    }
    case.expect("dg2 bmg", "", &memory, &bytemuck::pod_collect_to_vec(&output));
}

#[test]
fn the_names_inside_intels_compiler() {
    for (place, _, ending) in PLACES {
        let (mut case, mut memory) = (Case::new(place, 16, 24), Model::new());
        let (offsets, ty) = (case.offsets.clone(), channels(&mut case, 2));
        let place_of = |offset| {
            format!(
                "<2 x i8> zeroinitializer; i32 {}; <N x i32> %at; i16 1; i32 {offset}",
                if ending == "slm" { "0" } else { "%surface" }
            )
        };
        let name = |verb| format!("vc.internal.lsc.{verb}.{ending}");
        case.call(&ty, &name("load.quad"), &format!("{MASK}; i8 2; i8 3; i8 6; {}; {ty} %x2", place_of(0)));
        let mut output = gather_channels(&memory, &offsets, &[1, 2]);
        case.call("void", &name("store"), &format!("{MASK}; i8 2; i8 3; i8 2; {}; {ty} %x2", place_of(4)));
        scatter_channels(&mut memory, &offsets, &[1, 2]);
        let operands = "<N x i32> %x; <N x i32> %at; <N x i32> %x";
        case.call("<N x i32>", &name("atomic"), &format!("{MASK}; i8 18; i8 2; i8 3; {}; {operands}", place_of(4)));
        output.extend(memory.gather(&offsets, 4, 4));
        memory.scatter(&offsets, 4, 4, |lane| offsets[lane]);
        case.expect("dg2 bmg", "bmg", &memory, &output);
    }
}

#[test]
fn a_descriptor_holds_the_surface_and_the_position_of_a_tile() {
    let mut code = Code::default();
    code.line(
        "%address = ptrtoint i32 addrspace(1)* %matrix to i64
         %fields = bitcast <16 x i32> <i32 0, i32 0, i32 63, i32 15, i32 63, i32 2, i32 3, i32 263, i32 0, i32 0, i32 0, \
             i32 0, i32 0, i32 0, i32 0, i32 0> to <8 x i64>
         %qwords = insertelement <8 x i64> %fields, i64 %address, i32 0
         %descriptor = bitcast <8 x i64> %qwords to <16 x i32>",
    );
    let (ty, head) = ("<16 x i32>", "i1 true; <2 x i8> zeroinitializer; i8 1; i16 8; i16 2; <16 x i32> %descriptor");
    code.call("%tile", ty, "genx.lsc.load.2d.ugm.desc", &format!("{head}; i32 1; i32 0; {ty} undef"));
    code.call("", "void", "genx.lsc.store.2d.ugm.desc", &format!("{head}; i32 0; i32 5; {ty} %tile"));
    let head = "i1 true; i8 3; <2 x i8> zeroinitializer; i8 1; i16 8; i16 2; i64 %address; i32 63; i32 15; i32 63";
    code.call(
        "",
        "void",
        "vc.internal.lsc.store.block.2d.ugm",
        &format!("{head}; i32 1; i32 10; i32 3; i32 2; {ty} %tile"),
    );
    let mut expected = data();
    for row in 0..2 {
        let from = 16 * (3 + row) + 3;
        expected.copy_within(from..from + 8, 16 * (8 + row) + 2);
        expected.copy_within(from..from + 8, 16 * (12 + row) + 4);
    }
    for name in ["pvc", "bmg"] {
        let kernel = compile(&code.module("i32 addrspace(1)* %matrix"), device(name));
        assert_eq!(kernel.run(&[buffer(&data())]).get::<u32>(0), expected);
    }
}
