//! The legacy loads and stores.

use super::*;

/// Widths that the hardware has, which Intel's compiler takes too, and others.
const WIDTHS: [(usize, &str, &str); 3] = [(16, "skl pvc bmg", "dg2 bmg"), (3, "tgllp lnl", ""), (41, "dg2 ptl", "")];

#[test]
fn owords_move_whole_whatever_their_number() {
    for place in Place::ALL {
        for (dwords, ours, intels) in [(16, "skl dg2 bmg", "tgllp bmg"), (12, "tgllp lnl", ""), (76, "pvc ptl", "")] {
            let (mut case, mut memory, ty) = (Case::new(place, 8, 4), Model::new(), format!("<{dwords} x i32>"));
            // The store ends beyond a surface.
            let last = if place.has_bounds() { 62 } else { 40 };
            case.code.line(&format!(
                "%first = lshr i32 %base, 4\n%from = add i32 %first, 3\n%byte = add i32 %base, 20\n%to = add i32 %first, {last}"
            ));
            case.call_legacy(&ty, "oword.ld", "i32 0; SURFACE; i32 %from");
            case.call_legacy(&ty, "oword.ld.unaligned", "i32 0; SURFACE; i32 %byte");
            case.call_legacy("void", "oword.st", &format!("SURFACE; i32 %to; {ty} %r0"));
            case.call_legacy(&ty, "oword.ld", "i32 0; SURFACE; i32 %to");

            let block =
                |memory: &Model, start: u32| Vec::from_iter((0..dwords).map(|at| memory.read(start + 4 * at, 4)));
            let mut output = [block(&memory, 48), block(&memory, 20)].concat();
            (0..dwords).for_each(|at| memory.write(16 * last + 4 * at, 4, output[at as usize]));
            output.extend(block(&memory, 16 * last));
            case.expect(ours, peers(place, intels), &memory, &output);
        }
    }
}

#[test]
fn scaled_messages_move_one_two_or_four_bytes() {
    for place in Place::ALL {
        for (lanes, ours, intels) in WIDTHS {
            let (mut case, mut memory) = (Case::new(place, lanes, 12), Model::new());
            let (offsets, mut output, mut significant) = (case.offsets.clone(), vec![], vec![]);
            for (log, extra) in [(0, 1), (1, 6), (2, 8)] {
                case.code.line(&format!("%base{log} = add i32 %base, {extra}"));
                let (bytes, head) = (1 << log, format!("i32 {log}; i16 0; SURFACE; i32 %base{log}; <N x i32> %at"));
                let low = u32::MAX >> (32 - 8 * bytes);
                case.call_legacy("<N x i32>", "gather.masked.scaled2", &format!("{head}; <N x i1> %mask"));
                output.extend(memory.gather(&offsets, extra, bytes));
                significant.extend((0..lanes).map(|lane| if is_enabled(lane) { low } else { 0 }));
                if place != Place::Bindless {
                    case.call_legacy("<N x i32>", "gather.scaled", &format!("<N x i1> %mask; {head}; <N x i32> %x"));
                    output.extend(memory.gather(&offsets, extra, bytes));
                    significant.extend((0..lanes).map(|lane| if is_enabled(lane) { low } else { !0 }));
                    case.call_legacy("<N x i32>", "gather.scaled2", &head);
                    output.extend(offsets.iter().map(|offset| memory.read(offset + extra, bytes)));
                    significant.extend(vec![low; lanes]);
                }
                case.call_legacy("void", "scatter.scaled", &format!("<N x i1> %mask; {head}; <N x i32> %x"));
                memory.scatter(&offsets, extra, bytes, number);
            }
            let defined = |dwords: &[u32]| Vec::from_iter(dwords.iter().zip(&significant).map(|(x, bits)| x & bits));
            case.run(ours, peers(place, intels), |left, out| {
                assert_eq!(defined(&out), defined(&output), "in {place:?}");
                assert_eq!(bytemuck::cast_slice::<_, u8>(&left), memory.0, "in {place:?}");
            });
        }
    }
}

#[test]
fn the_channel_mask_names_the_channels_that_move() {
    for place in [Place::Buffer, Place::Slm, Place::Stateless] {
        for (lanes, ours, intels) in WIDTHS {
            let (mut case, mut memory) = (Case::new(place, lanes, 20), Model::new());
            let (offsets, mut output) = (case.offsets.clone(), vec![]);
            // Only we store channels with gaps.
            let stored: [&[u32]; 3] =
                if intels.is_empty() { [&[2], &[1, 3], &[0, 2, 3]] } else { [&[0], &[0, 1], &[0, 1, 2]] };
            for (loaded, stored) in [&[1][..], &[0, 3], &[1, 2, 3]].into_iter().zip(stored) {
                let (count, ty) = (loaded.len(), channels(&mut case, loaded.len()));
                let arguments = |chosen: &[u32]| {
                    let mask: u32 = chosen.iter().map(|channel| 1 << channel).sum();
                    format!("<N x i1> %mask; i32 {mask}; i16 0; SURFACE; i32 %base; <N x i32> %at; {ty} %x{count}")
                };
                case.call_legacy(&ty, "gather4.scaled", &arguments(loaded));
                output.extend(gather_channels(&memory, &offsets, loaded));
                case.call_legacy("void", "scatter4.scaled", &arguments(stored));
                scatter_channels(&mut memory, &offsets, stored);
            }
            case.call_legacy(
                &format!("<{} x i32>", 4 * lanes),
                "gather4.scaled2",
                "i32 15; i16 0; SURFACE; i32 %base; <N x i32> %at",
            );
            output.extend(
                (0..4).flat_map(|channel| Vec::from_iter(offsets.iter().map(|at| memory.read(at + 4 * channel, 4)))),
            );
            case.expect(ours, intels, &memory, &output);
        }
    }
}

#[test]
fn the_channel_mask_of_svm_means_the_same() {
    let mut case = Case::new(Place::Buffer, 16, 16);
    case.code.line(
        "%start = ptrtoint i32 addrspace(1)* %out to i64\n%wide = and <16 x i64> zeroinitializer, zeroinitializer",
    );
    case.call_legacy("<16 x i32>", "oword.ld", "i32 0; SURFACE; i32 0");
    case.code.call("", "void", "genx.fence", "i8 1");
    let arguments = "<N x i1> %mask; i32 4; i16 0; i64 %start; <N x i64> %wide; <N x i32> %x";
    case.call("<N x i32>", "genx.svm.gather4.scaled", arguments);
    let output = [&data()[..16], &Model::new().gather(&[0; 16], 8, 4)].concat();
    case.expect("skl bmg", "dg2 bmg", &Model::new(), &output);
}

#[test]
fn a_phi_of_reserved_surfaces_keeps_each_one() {
    let mut code = Code::default();
    code.call("%slm", "i32", "genx.predefined.surface", "i32 0");
    code.line(
        "%fill = insertelement <4 x i32> <i32 50, i32 51, i32 52, i32 53>, i32 %which, i32 0
         store volatile <4 x i32> %fill, <4 x i32> addrspace(3)* null
         switch i32 %which, label %bound [i32 0, label %shared i32 1, label %flat]
         shared: br label %join
         flat: br label %join
         bound: br label %join
         join:
         %surface = phi i32 [%slm, %shared], [255, %flat], [%buffer, %bound]
         %base = phi i32 [0, %shared], [%address, %flat], [0, %bound]",
    );
    code.call("%block", "<4 x i32>", "genx.oword.ld.unaligned", "i32 0; i32 %surface; i32 %base");
    code.line("%at = add <4 x i32> <i32 12, i32 8, i32 4, i32 0>, zeroinitializer\n%all = icmp eq <4 x i32> %at, %at");
    let head = "i32 2; i16 0; i32 %surface; i32 %base; <4 x i32> %at";
    code.call("", "void", "genx.scatter.scaled", &format!("<4 x i1> %all; {head}; <4 x i32> %block"));
    code.call("%turned", "<4 x i32>", "genx.oword.ld.unaligned", "i32 0; i32 %surface; i32 %base");
    // The simulator gives out 32-bit addresses only to a kernel that is sure to use one.
    code.call("%first", "<4 x i32>", "genx.oword.ld.unaligned", "i32 0; i32 255; i32 %address");
    code.line("%both = shufflevector <4 x i32> %turned, <4 x i32> %first, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>");
    code.line("store <8 x i32> %both, <8 x i32> addrspace(1)* %out");
    let source = code.module(&format!("{BUFFER} %buffer, i32 %address, <8 x i32> addrspace(1)* %out, i32 %which"));
    for name in ["tgllp", "dg2", "bmg"] {
        let kernel = compile(&source, device(name));
        assert_eq!(kernel.visa().contains("lsc_load.slm"), name != "tgllp");
        let expected = [[53, 52, 51, 0, 5, 6, 7, 8], [8, 7, 6, 5, 8, 7, 6, 5], [4, 3, 2, 1, 5, 6, 7, 8]];
        for (which, expected) in (0..).zip(expected) {
            let results =
                kernel.run(&[buffer(&[1, 2, 3, 4]), buffer(&[5, 6, 7, 8]), zeros::<i32>(8), value::<i32>(which)]);
            assert_eq!(results.get::<i32>(2), expected);
        }
    }
    assert_refused(&source, device("skl"), "the surface may be shared local memory");
}

#[test]
fn private_arrays_are_indexed_by_element() {
    let mut case = Case::new(Place::Slm, 8, 1);
    case.code.line("%array = alloca <8 x i32>\nstore <8 x i32> %x, <8 x i32>* %array");
    let head = "<N x i1> %mask; <8 x i32>* %array; <N x i32> %at";
    case.call("<N x i32>", "genx.gather.private", &format!("{head}; <N x i32> %at"));
    case.call("void", "genx.scatter.private", &format!("{head}; <N x i32> %x"));
    case.code.line("%all = icmp eq <8 x i32> %at, %at");
    case.call("<N x i32>", "genx.gather.private", &format!("{}; <N x i32> undef", head.replace("%mask", "%all")));
    let first = (0..8).map(|lane| if is_enabled(lane) { number(7 - lane) } else { 7 - lane as u32 });
    let second = (0..8).map(|lane| number(if is_enabled(lane) { lane } else { 7 - lane }));
    case.expect("skl bmg", "", &Model::new(), &first.chain(second).collect::<Vec<_>>());
}

#[test]
fn what_no_message_does_is_refused() {
    let refused = |ty, name, arguments, expected| {
        let mut code = Code::default();
        code.call("%r", ty, name, arguments);
        code.line(&format!("store {ty} %r, {ty} addrspace(1)* null"));
        assert_refused(&code.module("i32 %n, <8 x i32> %at"), device("dg2"), expected);
    };
    refused("<6 x i32>", "genx.oword.ld", "i32 0; i32 1; i32 0", "is not whole owords");
    refused("<4 x i32>", "genx.oword.ld", "i32 0; i32 256; i32 0", "the binding table has no index 256");
    refused("<8 x i32>", "genx.gather.scaled2", "i32 %n; i16 0; i32 1; i32 0; <8 x i32> %at", "must be a constant");
    refused("<8 x i32>", "genx.gather.scaled2", "i32 3; i16 0; i32 1; i32 0; <8 x i32> %at", "byte count 3");
    refused("<8 x i32>", "genx.gather4.scaled2", "i32 0; i16 0; i32 1; i32 0; <8 x i32> %at", "no channel");
    refused("<8 x i32>", "genx.gather4.scaled2", "i32 3; i16 0; i32 1; i32 0; <8 x i32> %at", "moves 64 bytes");
}

#[test]
fn slm_is_found_behind_calls_and_arithmetic() {
    let source = r#"
        define internal i32 @choose(i32 %buffer, i1 %shared) noinline {
          %one = zext i1 %shared to i32
          %computed = add i32 %one, 253
          %surface = select i1 %shared, i32 %computed, i32 %buffer
          ret i32 %surface
        }
        define internal <4 x i32> @read(i32 %surface) noinline {
          %x = call <4 x i32> @llvm.genx.oword.ld.v4i32(i32 0, i32 %surface, i32 0)
          ret <4 x i32> %x
        }
        define spir_kernel void @k(i32 "VCArgumentKind"="2" %buffer, i1 %shared) "VCSLMSize"="16" {
          store volatile <4 x i32> splat (i32 7), ptr addrspace(3) null
          %surface = call i32 @choose(i32 %buffer, i1 %shared)
          %x = call <4 x i32> @read(i32 %surface)
          call void @llvm.genx.oword.st.v4i32(i32 %buffer, i32 1, <4 x i32> %x)
          ret void
        }
        declare <4 x i32> @llvm.genx.oword.ld.v4i32(i32, i32, i32)
        declare void @llvm.genx.oword.st.v4i32(i32, i32, <4 x i32>)"#;
    let kernel = compile(source, device("bmg"));
    assert_contains(&kernel.visa(), "lsc_load.slm");
    for (shared, expected) in [(true, [7; 4]), (false, [1, 2, 3, 4])] {
        assert_eq!(kernel.run(&[buffer(&[1, 2, 3, 4, 0, 0, 0, 0]), value(shared)]).get::<i32>(0)[4..], expected);
    }
}

#[test]
fn a_special_index_from_the_host_is_a_fault_in_an_lsc_message() {
    let mut code = Code::default();
    code.call("", "void", "genx.oword.st", "i32 %surface; i32 0; <4 x i32> zeroinitializer");
    let kernel = compile(&code.module("i32 %surface"), device("bmg"));
    assert_contains(&kernel.fault(&[value(254)]), "binding table index 254 means nothing to an LSC message");
}

#[test]
fn the_wrapper_gives_our_code_the_indices() {
    let mut code = Code::default();
    code.call("%x", "<4 x i32>", "genx.oword.ld", "i32 0; i32 %from; i32 1");
    code.call("", "void", "genx.oword.st", "i32 %to; i32 0; <4 x i32> %x");
    let source = code.module(&format!("{BUFFER} %to, {BUFFER} %from"));
    for device in ["skl", "bmg"].map(device) {
        let results = intel::Release::of(device).wrapped(&source, device).run(&[zeros::<u32>(4), buffer(&data())]);
        assert_eq!(results.get::<u32>(0), data()[4..8]);
    }
}
