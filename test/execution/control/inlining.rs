//! What an inlined callee knows of its caller, and what it keeps to itself.

use genx_driver::Argument;

use crate::harness::*;

#[test]
fn constants_reach_an_intrinsic_through_arguments_and_results() {
    let source = "declare <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32>, i32, i32, i32, i16, i32)
        define i32 @same(i32 %x) { ret i32 %x }
        define <4 x i32> @every(<16 x i32> %v, i32 %step) {
          %stride = call i32 @same(i32 %step)
          %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %v, i32 0, i32 4, i32 %stride, i16 0, i32 undef)
          ret <4 x i32> %r
        }
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %v = load <16 x i32>, ptr addrspace(1) %p
          %second = call <4 x i32> @every(<16 x i32> %v, i32 2)
          %fourth = call <4 x i32> @every(<16 x i32> %v, i32 4)
          %sum = add <4 x i32> %second, %fourth
          store <4 x i32> %sum, ptr addrspace(1) %p
          ret void
        }";
    let found = compile(source, device("pvc")).run(&[buffer(&Vec::from_iter(0..16))]).get::<i32>(0);
    assert_eq!(found[..4], [0, 6, 12, 18]);
}

#[test]
fn a_format_reaches_printf_through_a_wrapper_that_is_inlined_because_it_may_trap() {
    let source = r#"@text = internal addrspace(2) constant [8 x i8] c"a%d\00b%d\00"
        declare i32 @printf(ptr addrspace(2), ...)
        declare void @abort()
        define void @say(ptr addrspace(2) %format, i32 %x) noinline {
          call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i32 %x)
          %is_zero = icmp eq i32 %x, 0
          br i1 %is_zero, label %fail, label %pass
        fail:
          call void @abort()
          unreachable
        pass:
          ret void
        }
        define spir_kernel void @k(i32 %x) {
          call void @say(ptr addrspace(2) @text, i32 %x)
          call void @say(ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @text, i64 4), i32 %x)
          ret void
        }"#;
    assert_eq!(compile(source, device("pvc")).run(&[value(7)]).printed(), "a7b7");
}

#[test]
fn one_callee_takes_generic_pointers_to_each_kind_of_memory() {
    let source = "@shared = addrspace(3) global i32 undef
        define ptr addrspace(4) @set(ptr addrspace(4) %p, i32 %x) {
          store i32 %x, ptr addrspace(4) %p
          ret ptr addrspace(4) %p
        }
        define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
          %near = call ptr addrspace(4) @set(ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), i32 %x)
          %y = load i32, ptr addrspace(4) %near
          %far = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
          call ptr addrspace(4) @set(ptr addrspace(4) %far, i32 %y)
          ret void
        }";
    assert_eq!(compile(source, device("pvc")).run(&[zeros::<i32>(1), value(9)]).get::<i32>(0), [9]);
}

#[test]
fn each_call_allocates_its_own_workgroup_memory() {
    let source = "func.func private @boxed(%x: i32) -> memref<i32, 3> {
          %box = memref.alloc() : memref<i32, 3>
          memref.store %x, %box[] : memref<i32, 3>
          return %box : memref<i32, 3>
        }
        func.func @k(%x: i32, %y: i32, %out: memref<i32>) attributes {genx.kernel} {
          %first = call @boxed(%x) : (i32) -> memref<i32, 3>
          %second = call @boxed(%y) : (i32) -> memref<i32, 3>
          %a = memref.load %first[] : memref<i32, 3>
          %b = memref.load %second[] : memref<i32, 3>
          %difference = arith.subi %a, %b : i32
          memref.store %difference, %out[] : memref<i32>
          return
        }";
    assert_eq!(compile(source, device("pvc")).run(&[value(9), value(4), zeros::<i32>(1)]).get::<i32>(2), [5]);
}

#[test]
fn a_subroutine_has_the_kernels_dynamic_shared_memory() {
    let view = "%c0 = arith.constant 0 : index
        %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
        %cell = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to !cell";
    let source = format!(
        "!cell = memref<i32, #gpu.address_space<workgroup>>
         func.func private @put(%x: i32) attributes {{no_inline}} {{
           {view}\n memref.store %x, %cell[] : !cell\n return
         }}
         func.func @k(%x: i32, %out: memref<i32>) attributes {{genx.kernel}} {{
           call @put(%x) : (i32) -> ()
           {view}\n %y = memref.load %cell[] : !cell\n memref.store %y, %out[] : memref<i32>\n return
         }}"
    );
    let kernel = compile(&source, device("pvc"));
    assert_contains(&kernel.visa(), " call ");
    assert_eq!(kernel.run(&[value(6), zeros::<i32>(1), Argument::Shared { bytes: 4 }]).get::<i32>(1), [6]);
}

#[test]
fn variable_arguments_do_not_displace_those_that_a_subroutine_gets_from_the_kernel() {
    let source = "declare i32 @llvm.genx.group.id.x()
        define i32 @offset(i32 %x, ...) noinline {
          %id = call i32 @llvm.genx.group.id.x()
          %sum = add i32 %x, %id
          ret i32 %sum
        }
        define spir_kernel void @k(ptr addrspace(1) %out) {
          %sum = call i32 (i32, ...) @offset(i32 3, i32 100)
          store i32 %sum, ptr addrspace(1) %out
          ret void
        }";
    assert_eq!(compile(source, device("pvc")).run(&[zeros::<i32>(1)]).get::<i32>(0), [3]);
}

#[test]
fn a_branch_masks_a_callees_vectors_and_lines_but_not_a_printed_record_of_its_width() {
    let source = "!line = !xegpu.tensor_desc<8xf32>
        func.func private @fill(%whole: memref<8xf32>, %short: memref<5xf32>, %x: vector<8xf32>) {
          %c0 = arith.constant 0 : index
          vector.store %x, %whole[%c0] : memref<8xf32>, vector<8xf32>
          %line = xegpu.create_nd_tdesc %short : memref<5xf32> -> !line
          xegpu.store_nd %x, %line[0] : vector<8xf32>, !line
          return
        }
        func.func @k(%whole: memref<8xf32>, %short: memref<5xf32>) attributes {genx.kernel} {
          %odd = arith.constant dense<[false, true, false, true, false, true, false, true]> : vector<8xi1>
          %ones = arith.constant dense<1.0> : vector<8xf32>
          %three = arith.constant dense<[1.0, 2.0, 3.0]> : vector<3xf32>
          genx.simd_if %odd : vector<8xi1> {
            func.call @fill(%whole, %short, %ones) : (memref<8xf32>, memref<5xf32>, vector<8xf32>) -> ()
            vector.print %three : vector<3xf32>
            genx.yield
          }
          return
        }";
    let results = compile(source, device("pvc")).run(&[zeros::<f32>(8), zeros::<f32>(5)]);
    assert_eq!(results.get::<f32>(0), [0.0, 1.0].repeat(4));
    assert_eq!(results.get::<f32>(1), [0.0, 1.0, 0.0, 1.0, 0.0]);
    assert_eq!(results.printed(), "( 1, 2, 3 )\n");
}
