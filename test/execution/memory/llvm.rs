//! Memory as LLVM IR describes it.

use super::*;

/// A kernel on `%in` and `%out`, which point to dwords in global memory, and `%n`.
fn module(declarations: &str, body: &str) -> String {
    format!(
        "target datalayout = \"e-p:64:64-p3:32:32-i64:64-n8:16:32:64\"
         {declarations}
         define dllexport spir_kernel void @test(i32 addrspace(1)* %in, i32 addrspace(1)* %out, i32 %n) #0 {{
           {body}
           ret void
         }}
         attributes #0 = {{ \"VCFunction\" }}"
    )
}

/// Runs with and without promotion, on the dwords 10, 11, 12 and so on. Returns the remarks with promotion.
#[track_caller]
fn check(source: &str, n: i32, expected: &[u32]) -> String {
    let mut remarks = String::new();
    for target in devices().flat_map(|device| [without_promotion(device), Target::new(device)]) {
        let kernel = compile_for(source, target);
        let results = kernel.run(&[buffer(&Vec::from_iter(10..42_u32)), zeros::<u32>(expected.len()), value(n)]);
        assert_eq!(results.get::<u32>(1), expected);
        remarks = kernel.remarks();
    }
    remarks
}

#[test]
fn aggregates_move_field_by_field() {
    let body = "%from = bitcast i32 addrspace(1)* %in to %record addrspace(1)*
                %to = bitcast i32 addrspace(1)* %out to %record addrspace(1)*
                %x = load %record, %record addrspace(1)* %from
                %copy = alloca %record
                store %record %x, %record* %copy
                %y = load %record, %record* %copy
                store %record %y, %record addrspace(1)* %to";
    check(&module("%record = type { i32, [2 x float], i32, i64 }", body), 0, &[10, 11, 12, 13, 14, 15]);
}

#[test]
fn pointers_and_bits_go_through_slm() {
    let body = "%at = getelementptr i32, i32 addrspace(1)* %in, i32 %n
                store volatile i32 addrspace(1)* %at, i32 addrspace(1)* addrspace(3)* @pointer
                %big = icmp sgt i32 %n, 2
                store volatile i1 %big, i1 addrspace(3)* @flag
                %p = load volatile i32 addrspace(1)*, i32 addrspace(1)* addrspace(3)* @pointer
                %bit = load volatile i1, i1 addrspace(3)* @flag
                %x = load atomic i32, i32 addrspace(1)* %p seq_cst, align 4
                %y = select i1 %bit, i32 %x, i32 0
                store atomic i32 %y, i32 addrspace(1)* %out release, align 4";
    let globals = "@pointer = internal addrspace(3) global i32 addrspace(1)* undef
                   @flag = internal addrspace(3) global i1 undef";
    check(&module(globals, body), 5, &[15]);
}

#[test]
fn arrays_of_three_lane_vectors_have_a_stride_of_four_and_signed_indices() {
    let body = "%array = alloca [4 x { <3 x i32> }]
                %bytes = bitcast [4 x { <3 x i32> }]* %array to i8*
                call void @llvm.lifetime.start.p0i8(i64 64, i8* %bytes)
                %from = bitcast i32 addrspace(1)* %in to <16 x i32> addrspace(1)*
                %all = load <16 x i32>, <16 x i32> addrspace(1)* %from, align 64
                %flat = bitcast i8* %bytes to <16 x i32>*
                store <16 x i32> %all, <16 x i32>* %flat, align 16
                %last = getelementptr [4 x { <3 x i32> }], [4 x { <3 x i32> }]* %array, i32 0, i32 3, i32 0
                %at = getelementptr <3 x i32>, <3 x i32>* %last, i32 %n
                %x = load <3 x i32>, <3 x i32>* %at
                call void @llvm.lifetime.end.p0i8(i64 64, i8* %bytes)
                %to = bitcast i32 addrspace(1)* %out to <3 x i32> addrspace(1)*
                store <3 x i32> %x, <3 x i32> addrspace(1)* %to";
    let markers = "declare void @llvm.lifetime.start.p0i8(i64, i8*)\ndeclare void @llvm.lifetime.end.p0i8(i64, i8*)";
    assert_contains(&check(&module(markers, body), -1, &[18, 19, 20]), "64 bytes is promoted");
}

#[test]
fn whole_arrays_of_doubles_are_promoted_on_devices_without_doubles() {
    let body = "%array = alloca [3 x <2 x double>]
                %from = bitcast i32 addrspace(1)* %in to [3 x <2 x double>] addrspace(1)*
                %all = load [3 x <2 x double>], [3 x <2 x double>] addrspace(1)* %from
                store [3 x <2 x double>] %all, [3 x <2 x double>]* %array
                %at = getelementptr [3 x <2 x double>], [3 x <2 x double>]* %array, i32 0, i32 %n
                store <2 x double> zeroinitializer, <2 x double>* %at
                %changed = load [3 x <2 x double>], [3 x <2 x double>]* %array
                %to = bitcast i32 addrspace(1)* %out to [3 x <2 x double>] addrspace(1)*
                store [3 x <2 x double>] %changed, [3 x <2 x double>] addrspace(1)* %to";
    let remarks = check(&module("", body), 1, &[10, 11, 12, 13, 0, 0, 0, 0, 18, 19, 20, 21]);
    assert_contains(&remarks, "48 bytes is promoted");
}

#[test]
fn arrays_that_share_a_pointer_work_from_memory() {
    let body = "%a = alloca i32
                %b = alloca i32
                store i32 1, i32* %a
                store i32 2, i32* %b
                %first = icmp eq i32 %n, 0
                %either = select i1 %first, i32* %a, i32* %b
                store i32 40, i32* %either
                %x = load i32, i32* %a
                %y = load i32, i32* %b
                %sum = add i32 %x, %y
                store i32 %sum, i32 addrspace(1)* %out";
    assert_contains(&check(&module("", body), 1, &[41]), "stays in memory: its address is mixed with others");
}
