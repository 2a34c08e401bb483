//! Surfaces as values, and the arguments that the host does not pass as such.

use super::*;

#[test]
fn a_surface_flows_through_calls_arrays_and_loops() {
    let source = r#"
        %intel.buffer_rw_t = type opaque
        define internal void @bump(i32 %surface, i32 %by) {
          %old = call <4 x i32> @llvm.genx.oword.ld.v4i32(i32 0, i32 %surface, i32 0)
          %new = insertelement <4 x i32> %old, i32 %by, i32 %by
          call void @llvm.genx.oword.st.v4i32(i32 %surface, i32 0, <4 x i32> %new)
          ret void
        }
        define spir_kernel void @k(%intel.buffer_rw_t addrspace(1)* %even, target("spirv.BufferSurfaceINTEL", 2) %odd,
            i32 "VCArgumentKind"="1" %sampler, i32 %rounds) {
        entry:
          %both = alloca [2 x i32]
          %first = ptrtoint ptr addrspace(1) %even to i32
          %second = call i32 @llvm.genx.address.convert.i32(target("spirv.BufferSurfaceINTEL", 2) %odd)
          %next = getelementptr i32, ptr %both, i32 1
          store i32 %first, ptr %both
          store i32 %second, ptr %next
          %last = add i32 %sampler, 3
          call void @bump(i32 %first, i32 %last)
          br label %loop
        loop:
          %round = phi i32 [1, %entry], [%more, %loop]
          %parity = and i32 %round, 1
          %at = getelementptr i32, ptr %both, i32 %parity
          %surface = load i32, ptr %at
          call void @bump(i32 %surface, i32 %round)
          %more = add i32 %round, 1
          %again = icmp ult i32 %more, %rounds
          br i1 %again, label %loop, label %done
        done:
          ret void
        }
        declare i32 @llvm.genx.address.convert.i32(target("spirv.BufferSurfaceINTEL", 2))
        declare <4 x i32> @llvm.genx.oword.ld.v4i32(i32, i32, i32)
        declare void @llvm.genx.oword.st.v4i32(i32, i32, <4 x i32>)"#;
    for device in devices() {
        // A binary has its first sampler at index 0.
        let results = compile(source, device).run(&[buffer(&[9; 4]), buffer(&[9; 4]), value(0), value(4)]);
        assert_eq!([results.get::<i32>(0), results.get(1)], [[9, 9, 2, 3], [9, 1, 9, 3]]);
    }
}

#[test]
fn mlir_reaches_a_buffer_through_the_lsc_dialect() {
    let source = "func.func @k(%buffer: i32 {genx.parameter = #genx.parameter<role = buffer>}, %at: vector<3xi32>)
            attributes {genx.kernel} {
          %x = lsc.surface_load legacy <space = surface, data = d32, scale = 4> %at in %buffer
              : (vector<3xi32>, i32) -> vector<3xi32>
          %old = lsc.surface_atomic legacy add <space = surface, data = d32, scale = 4, offset = 4> %at in %buffer, %x
              : (vector<3xi32>, i32, vector<3xi32>) -> vector<3xi32>
          return
        }";
    for device in devices() {
        let results = compile(source, device).run(&[buffer(&[1, 2, 30, 40, 500]), vector(&[2, 0, 4])]);
        assert_eq!(results.get::<i32>(0), [1, 3, 30, 70, 500]);
    }
    assert_refused(&source.replace("space = surface", "space = bindless"), device("dg2"), "is in the binding table");
}

#[test]
fn implicit_arguments_are_not_passed_and_may_wait_in_globals() {
    let source = r#"
        @__imparg_llvm.genx.local.id16 = internal global <3 x i16> undef
        define internal i16 @row() {
          %id = load <3 x i16>, ptr @__imparg_llvm.genx.local.id16
          %y = extractelement <3 x i16> %id, i32 1
          ret i16 %y
        }
        define void @k(<3 x i16> %id, ptr addrspace(1) %out, <3 x i32> %size, <3 x i32> %groups, i64 %private) {
          store <3 x i16> %id, ptr @__imparg_llvm.genx.local.id16
          %y = call i16 @row()
          %at = getelementptr [3 x i32], ptr addrspace(1) %out, i16 %y
          %hundreds = mul <3 x i32> %groups, splat (i32 100)
          %sum = add <3 x i32> %size, %hundreds
          store <3 x i32> %sum, ptr addrspace(1) %at, align 4
          ret void
        }
        !genx.kernels = !{!0}
        !0 = !{ptr @k, !"k", !{i32 24, i32 0, i32 8, i32 16, i32 96}}"#;
    for device in devices() {
        let results = compile(source, device).groups([3, 1, 4]).threads([1, 2, 5]).run(&[zeros::<i32>(6)]);
        assert_eq!(results.get::<i32>(0), [301, 102, 405].repeat(2));
    }
}

#[test]
fn a_byval_argument_is_passed_as_its_bytes() {
    let source = "define spir_kernel void @k(ptr byval({i8, [2 x i32], i64}) %given, ptr addrspace(1) %out) {
          %which = load i8, ptr %given
          %at = getelementptr {i8, [2 x i32], i64}, ptr %given, i32 0, i32 1, i8 %which
          %chosen = load i32, ptr %at
          %last = getelementptr i8, ptr %given, i32 16
          %wide = load i64, ptr %last
          %extended = zext i32 %chosen to i64
          %sum = add i64 %wide, %extended
          store i64 %sum, ptr addrspace(1) %out
          ret void
        }";
    let bytes: Vec<u8> = bytemuck::pod_collect_to_vec(&[1_u32, 20, 30, 0, 4, 1]);
    for device in devices() {
        assert_eq!(compile(source, device).run(&[vector(&bytes), zeros::<u64>(1)]).get::<u64>(1), [(1 << 32) + 34]);
    }
}

#[test]
fn inputs_may_not_overlap() {
    let visa = ".kernel k\n.decl t v_type=T num_elts=1\n.decl v v_type=G type=uq num_elts=1 align=qword
        .input v offset=64 size=8\n.input t offset=68 size=4\nret (1)";
    let fault = assemble(visa, device("dg2")).fault(&[value(0_u64), zeros::<u8>(1)]);
    assert_contains(&fault, "input 't': it overlaps 'v'");
}
