//! Intrinsics that combine neighbouring lanes or channels, and the variables that CM keeps in registers.

use super::*;

/// Checks `call`, whose arguments `%x`, `%y` and `%z` have these types and lie one after another in `input`.
#[track_caller]
fn check_call<I: Pod, T: Pod + PartialEq + Debug>(
    name: &str,
    types: &[&str],
    result: &str,
    input: &[I],
    expected: &[T],
) {
    let packed = format!("<{{ {} }}>", types.join(", "));
    let named = || types.iter().zip(["%x", "%y", "%z"]).enumerate();
    let extracts: String =
        named().map(|(index, (_, name))| format!("{name} = extractvalue {packed} %all, {index}\n")).collect();
    let arguments = named().map(|(_, (ty, name))| format!("{ty} {name}"));
    let (call, declaration) = intrinsic(result, &format!("genx.{name}"), arguments);
    let body = format!(
        "%all = load {packed}, ptr addrspace(1) %in, align 1
         {extracts}%r = {call}
         store {result} %r, ptr addrspace(1) %out, align 1"
    );
    check_llvm(&body, &declaration, input, expected);
}

fn numbers(count: usize) -> Vec<f32> {
    (0..count).map(|index| (index * 5 % 23) as f32 - 9.0).collect()
}

#[test]
fn dot_products_fill_each_group_of_four() {
    let (input, ty) = (numbers(32), "<16 x float>");
    let (x, y) = input.split_at(16);
    for (name, terms, fourth) in [("dp2", 2, 0.0), ("dp3", 3, 0.0), ("dp4", 4, 0.0), ("dph", 3, 1.0)] {
        let dot =
            |first: usize| (first..first + terms).map(|lane| x[lane] * y[lane]).sum::<f32>() + fourth * y[first + 3];
        check_call(name, &[ty, ty], ty, &input, &(0..16).map(|lane| dot(lane / 4 * 4)).collect::<Vec<_>>());
    }
}

#[test]
fn lines_and_planes_share_their_four_weights_among_all_lanes() {
    let input = numbers(68);
    let (w, x) = input.split_at(4);
    let line: Vec<_> = x.iter().map(|x| w[0] * x + w[3]).collect();
    check_call("line", &["<4 x float>", "<64 x float>"], "<64 x float>", &input, &line);
    let plane: Vec<_> =
        (0..32).map(|lane| lane / 8 * 16 + lane % 8).map(|u| w[0] * x[u] + w[1] * x[u + 8] + w[3]).collect();
    check_call("pln", &["<4 x float>", "<64 x float>"], "<32 x float>", &input, &plane);
}

#[test]
fn interpolation_weighs_the_second_argument_by_the_first() {
    let input = [0.25_f32, 0.0, 1.0, 2.0, 8.0, 8.0, 8.0, 8.0, 4.0, 4.0, 4.0, 4.0];
    check_call("lrp", &["<4 x float>"; 3], "<4 x float>", &input, &[5.0_f32, 4.0, 8.0, 12.0]);
}

#[test]
fn sums_of_differences_work_on_every_device() {
    let body = |call: &str| {
        format!(
            "%x = load <4 x i8>, ptr addrspace(1) %in
             %r = call <4 x i16> @llvm.genx.{call}
             %even = shufflevector <4 x i16> %r, <4 x i16> poison, <2 x i32> <i32 0, i32 2>
             store <2 x i16> %even, ptr addrspace(1) %out"
        )
    };
    let (x, pair) = ([255_u8, 1, 10, 128], "<4 x i8> %x, <4 x i8> <i8 0, i8 3, i8 20, i8 127>");
    let check = |call: &str, declaration: &str, expected: [i16; 2]| {
        assert_computes(devices(), &llvm(&body(call), declaration), &[buffer(&x), zeros::<i16>(2)], &expected);
    };
    for (name, expected) in [("usad2", [257_i16, 11]), ("ssad2", [3, 265])] {
        let declaration = format!("declare <4 x i16> @llvm.genx.{name}(<4 x i8>, <4 x i8>)");
        check(&format!("{name}({pair})"), &declaration, expected);
    }
    for (name, expected) in [("sssad2add", [32703_i16, -32571]), ("sssad2add.sat", [32703, 32767])] {
        let declaration = format!("declare <4 x i16> @llvm.genx.{name}(<4 x i8>, <4 x i8>, <4 x i16>)");
        check(&format!("{name}({pair}, <4 x i16> splat (i16 32700))"), &declaration, expected);
    }
}

#[test]
fn one_mask_serves_every_channel_of_a_gather_and_a_scatter() {
    // The gather leaves out channel 1, and the scatter channel 0.
    let body = "%from = ptrtoint ptr addrspace(1) %in to i64
                %to = ptrtoint ptr addrspace(1) %out to i64
                %keys = load <8 x i32>, ptr addrspace(1) %in
                %low = trunc <8 x i32> %keys to <8 x i1>
                %at = mul <8 x i64> <i64 0, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7>, splat (i64 16)
                %data = call <24 x i32> @llvm.genx.svm.gather4.scaled(<8 x i1> %low, i32 13, i16 0, i64 %from, <8 x i64> %at, <24 x i32> splat (i32 -1))
                store <32 x i32> zeroinitializer, ptr addrspace(1) %out
                call void @llvm.genx.svm.scatter4.scaled(i1 true, i32 14, i16 0, i64 %to, <8 x i64> %at, <24 x i32> %data)";
    let declarations =
        "declare <24 x i32> @llvm.genx.svm.gather4.scaled(<8 x i1>, i32, i16, i64, <8 x i64>, <24 x i32>)
                        declare void @llvm.genx.svm.scatter4.scaled(i1, i32, i16, i64, <8 x i64>, <24 x i32>)";
    let input: Vec<i32> = (100..132).collect();
    let pixel = |lane: usize| {
        if lane % 2 == 1 { [0, input[4 * lane], input[4 * lane + 2], input[4 * lane + 3]] } else { [0, -1, -1, -1] }
    };
    check_llvm(body, declarations, &input, &(0..8).flat_map(pixel).collect::<Vec<_>>());
}

#[test]
fn a_wide_volatile_global_is_updated_piece_by_piece_and_old_copies_stay() {
    let declarations = r#"@state = internal global <100 x i32> undef, align 64 #0
        declare <100 x i32> @llvm.genx.vload.v100i32.p0(ptr)
        declare void @llvm.genx.vstore.v100i32.p0(<100 x i32>, ptr)
        define internal void @double() {
          %old = call <100 x i32> @llvm.genx.vload.v100i32.p0(ptr @state)
          %new = add <100 x i32> %old, %old
          call void @llvm.genx.vstore.v100i32.p0(<100 x i32> %new, ptr @state)
          ret void
        }
        attributes #0 = { "genx_volatile" }"#;
    let body = "%x = load <100 x i32>, ptr addrspace(1) %in
                call void @llvm.genx.vstore.v100i32.p0(<100 x i32> %x, ptr @state)
                call void @double()
                %before = call <100 x i32> @llvm.genx.vload.v100i32.p0(ptr @state)
                call void @double()
                %after = call <100 x i32> @llvm.genx.vload.v100i32.p0(ptr @state)
                %sum = add <100 x i32> %before, %after
                store <100 x i32> %sum, ptr addrspace(1) %out";
    let input: Vec<i32> = (-50..50).collect();
    check_llvm(body, declarations, &input, &input.iter().map(|x| 6 * x).collect::<Vec<_>>());
}
