//! Fences on global memory are left out only where they have nothing to wait for.

use crate::harness::*;

/// Two threads swap a number through SLM, and then three times through `%data`.
const SWAPS: &str = "module attributes {gpu.container_module} { gpu.module @m {
  gpu.func @k(%data: memref<8xi32>) workgroup(%slm: memref<2xi32, 3>) kernel {
    %own = gpu.thread_id x
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2 = arith.constant 2 : index
    %other = arith.xori %own, %1 : index
    %id = arith.index_cast %own : index to i32
    memref.store %id, %slm[%own] : memref<2xi32, 3>
    gpu.barrier
    %first = memref.load %slm[%other] : memref<2xi32, 3>
    memref.store %first, %data[%own] : memref<8xi32>
    %threads = gpu.block_dim x
    %3 = arith.constant 3 : index
    %end = arith.muli %threads, %3 : index
    scf.for %row = %0 to %end step %2 {
      gpu.barrier
      %from = arith.addi %row, %other : index
      %seen = memref.load %data[%from] : memref<8xi32>
      %next = arith.addi %row, %2 : index
      %to = arith.addi %next, %own : index
      memref.store %seen, %data[%to] : memref<8xi32>
    }
    gpu.return
  } } }";

#[test]
fn a_barrier_after_only_shared_memory_does_not_fence_global_memory() {
    for device in devices() {
        let kernel = compile(SWAPS, device).threads([2, 1, 1]).checked();
        assert_eq!(kernel.run(&[zeros::<u32>(8)]).get::<u32>(0), [1, 0, 0, 1, 1, 0, 0, 1], "{}", device.name);
    }
    let visa = compile(SWAPS, device("pvc")).visa();
    assert_eq!(visa.matches("lsc_fence.ugm").count() + 1, visa.matches("lsc_fence.slm").count(), "{visa}");
}
