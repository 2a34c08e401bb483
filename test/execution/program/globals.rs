//! Globals and constant tables.

use genx_driver::{Grid, Ocloc, Simulation};

use crate::{harness::*, intel};

/// Follows a ring of three nodes, each of which also points into a table, and counts the steps of all threads.
const RING: &str = r#"
    %node = type { i8, ptr addrspace(1), ptr addrspace(2) }
    @table = addrspace(2) constant [2 x { i16, <2 x float> }] [
        { i16, <2 x float> } { i16 -1, <2 x float> <float 1.0, float 2.0> },
        { i16, <2 x float> } { i16 7, <2 x float> <float 3.0, float 4.0> }]
    @.one = internal addrspace(2) constant float 0.5
    @add = addrspace(1) global %node { i8 1, ptr addrspace(1) @b, ptr addrspace(2) @.one }
    @b = addrspace(1) global %node { i8 2, ptr addrspace(1) @c,
        ptr addrspace(2) getelementptr ([2 x { i16, <2 x float> }], ptr addrspace(2) @table, i64 0, i64 1, i32 1, i32 1) }
    @c = addrspace(1) global %node { i8 -3, ptr addrspace(1) @add,
        ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 8) }
    @steps = addrspace(1) global i32 0, align 256
    define spir_kernel void @k(ptr addrspace(1) %out) {
    entry:
      br label %loop
    loop:
      %at = phi ptr addrspace(1) [ @add, %entry ], [ %next, %loop ]
      %step = atomicrmw add ptr addrspace(1) @steps, i32 1 monotonic
      %all = load %node, ptr addrspace(1) %at
      %tag = extractvalue %node %all, 0
      %next = extractvalue %node %all, 1
      %entry.address = extractvalue %node %all, 2
      %number = load float, ptr addrspace(2) %entry.address
      %factor = sitofp i8 %tag to float
      %product = fmul float %number, %factor
      %to = getelementptr float, ptr addrspace(1) %out, i32 %step
      store float %product, ptr addrspace(1) %to
      %is.round = icmp eq ptr addrspace(1) %next, @add
      br i1 %is.round, label %done, label %loop
    done:
      ret void
    }"#;
const RING_PRODUCTS: [f32; 3] = [0.5, 8.0, -3.0];

#[test]
fn globals_point_to_each_other_and_all_threads_share_them() {
    for device in devices() {
        let results = compile(RING, device).groups([2, 1, 1]).run(&[zeros::<f32>(6)]);
        assert_eq!(results.get::<f32>(0), RING_PRODUCTS.repeat(2));
    }
}

#[test]
fn the_binarys_own_data_gives_the_same_results() {
    for device in [device("dg2"), device("bmg")] {
        let refusal = compile(RING, device).compiled().spirv().unwrap_err().to_string();
        assert_contains(&refusal, "the global 'add' starts with pointers that lead back to it");
        let chain = RING
            .replace("-3, ptr addrspace(1) @add", "-3, ptr addrspace(1) null")
            .replace("%next, @add", "%next, null");
        let kernel = compile(&chain, device);
        let zebin = Ocloc::find(Some(intel::Release::of(device).program().into())).zebin(kernel.compiled()).unwrap();
        let mut simulation = Simulation::of(kernel.compiled()).unwrap();
        simulation.take_globals(zebin.bytes()).unwrap();
        let outcome = simulation.run(None, Grid::default(), &[zeros::<f32>(3)]).unwrap();
        assert_eq!(outcome.buffers[0].as_deref(), Some(bytemuck::cast_slice(&RING_PRODUCTS)));
    }
}

fn lookup(entries: i32) -> String {
    let squares: Vec<_> = (0..entries).map(|number| format!("i32 {}", number * number)).collect();
    let table = format!("[{entries} x i32]");
    intel::kernel(
        "i32 addrspace(1)* %out, i32 %index",
        &format!(
            "%at = getelementptr {table}, {table} addrspace(2)* @squares, i32 0, i32 %index
             %square = load i32, i32 addrspace(2)* %at
             store i32 %square, i32 addrspace(1)* %out"
        ),
        &format!("@squares = addrspace(2) constant {table} [{}]", squares.join(", ")),
    )
}

#[test]
fn a_large_table_is_read_where_it_lies() {
    for kernel in intel::both(&lookup(20_000), device("pvc")) {
        let results = kernel.run(&[zeros::<i32>(1), value(19_999)]);
        assert_eq!(results.get::<i32>(0), [19_999 * 19_999]);
        assert!(results.instructions() < 20);
    }
}

#[test]
fn a_small_table_is_kept_in_registers() {
    let kernel = compile(&lookup(16), device("pvc"));
    assert_eq!(kernel.run(&[zeros::<i32>(1), value(11)]).get::<i32>(0), [121]);
    assert_contains(&kernel.remarks(), "constant table of 64 bytes is promoted to registers");
    assert!(!kernel.visa().contains("lsc_load") && !kernel.visa().contains("squares"));
}

#[test]
fn memref_globals_can_change() {
    let source = r#"gpu.module @m {
        memref.global @total : memref<2xi64> = dense<[10, 20]>
        memref.global @scratch : memref<4xi64> = uninitialized
        memref.global constant @step : memref<3000xi64> = dense<3>
        gpu.func @k(%out: memref<2xi64>) kernel {
          %group = gpu.block_id x
          %one = arith.constant 1 : index
          %total = memref.get_global @total : memref<2xi64>
          %scratch = memref.get_global @scratch : memref<4xi64>
          %steps = memref.get_global @step : memref<3000xi64>
          %step = memref.load %steps[%group] : memref<3000xi64>
          %old = memref.atomic_rmw addi %step, %total[%one] : (i64, memref<2xi64>) -> i64
          memref.store %old, %scratch[%group] : memref<4xi64>
          %kept = memref.load %scratch[%group] : memref<4xi64>
          memref.store %kept, %out[%group] : memref<2xi64>
          gpu.return
        } }"#;
    for device in devices() {
        assert_eq!(compile(source, device).groups([2, 1, 1]).run(&[zeros::<i64>(2)]).get::<i64>(0), [20, 23]);
    }
}

#[test]
fn what_no_loader_can_make_is_copied_or_refused() {
    let source = |kind: &str| {
        format!(
            "@own = global i32 5
             @pointer = addrspace(1) {kind} ptr @own
             define spir_kernel void @k(ptr addrspace(1) %out) {{
               %at = load ptr, ptr addrspace(1) @pointer
               %five = load i32, ptr %at
               store i32 %five, ptr addrspace(1) %out
               ret void
             }}"
        )
    };
    assert_eq!(compile(&source("constant"), device("pvc")).run(&[zeros::<i32>(1)]).get::<i32>(0), [5]);
    assert_refused(&source("global"), device("pvc"), "the global `pointer` must start with numbers and the addresses");
}
