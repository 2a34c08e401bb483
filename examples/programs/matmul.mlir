// `linalg.matmul`, tiled and vectorised by upstream's passes and run here:
//
//   mlir-opt-22 examples/programs/matmul.mlir --transform-interpreter --test-transform-dialect-erase-schedule \
//       --convert-linalg-to-loops | genx-run - --device pvc --entry main
//
// The script at the end turns @on_gpu into a launch. @on_host becomes plain loops, and gives the expected result.
!A = memref<64x48xf32>
!B = memref<48x32xf32>
!C = memref<64x32xf32>

func.func @on_gpu(%a: !A, %b: !B, %c: !C) {
  linalg.matmul ins(%a, %b : !A, !B) outs(%c : !C)
  return
}

func.func @on_host(%a: !A, %b: !B, %c: !C) {
  linalg.matmul ins(%a, %b : !A, !B) outs(%c : !C)
  return
}

func.func @main() {
  %a = gpu.alloc host_shared () : !A
  %b = gpu.alloc host_shared () : !B
  %actual = gpu.alloc host_shared () : !C
  %expected = memref.alloca() : !C
  %any_a = memref.cast %a : !A to memref<*xf32>
  %any_b = memref.cast %b : !B to memref<*xf32>
  %any_actual = memref.cast %actual : !C to memref<*xf32>
  %any_expected = memref.cast %expected : !C to memref<*xf32>

  %low = arith.constant -1.0 : f32
  %high = arith.constant 1.0 : f32
  %whole = arith.constant false
  call @fillResource1DRandomF32(%any_a, %low, %high, %whole) : (memref<*xf32>, f32, f32, i1) -> ()
  call @fillResource1DRandomF32(%any_b, %low, %high, %whole) : (memref<*xf32>, f32, f32, i1) -> ()
  call @fillResource1DRandomF32(%any_actual, %low, %high, %whole) : (memref<*xf32>, f32, f32, i1) -> ()
  memref.copy %actual, %expected : !C to !C

  call @on_gpu(%a, %b, %actual) : (!A, !B, !C) -> ()
  call @on_host(%a, %b, %expected) : (!A, !B, !C) -> ()
  call @printAllcloseF32(%any_actual, %any_expected) : (memref<*xf32>, memref<*xf32>) -> ()

  gpu.dealloc %a : !A
  gpu.dealloc %b : !B
  gpu.dealloc %actual : !C
  return
}

func.func private @fillResource1DRandomF32(memref<*xf32>, f32, f32, i1) attributes {llvm.emit_c_interface}
func.func private @printAllcloseF32(memref<*xf32>, memref<*xf32>) attributes {llvm.emit_c_interface}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match attributes {sym_name = "on_gpu"} in %root
        : (!transform.any_op) -> !transform.any_op
    %matmul = transform.structured.match ops {["linalg.matmul"]} in %function : (!transform.any_op) -> !transform.any_op

    // Each group is one hardware thread, which computes 8 x 16 results in steps of 8 along k.
    %tile, %groups = transform.structured.tile_using_forall %matmul tile_sizes [8, 16]
        (mapping = [#gpu.block<y>, #gpu.block<x>]) : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %step, %loop = transform.structured.tile_using_for %tile tile_sizes [0, 0, 8]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)

    // Transfers and a vector.contract.
    %vectorised = transform.structured.vectorize_children_and_apply_patterns %function
        : (!transform.any_op) -> !transform.any_op
    // The sums stay in registers through the loop.
    transform.apply_patterns to %vectorised {
      transform.apply_patterns.memref.fold_memref_alias_ops
    } : !transform.any_op
    transform.apply_cse to %vectorised : !transform.any_op
    %steps = transform.structured.match ops {["scf.for"]} in %vectorised : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %steps : !transform.any_op
    %hoisted = transform.structured.hoist_redundant_vector_transfers %vectorised
        : (!transform.any_op) -> !transform.any_op

    %launch = transform.gpu.map_forall_to_blocks %hoisted generate_gpu_launch
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
