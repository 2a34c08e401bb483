//! How source-level arguments reach a kernel.

mod arrays;

use crate::harness::*;

const LAST_ELEMENT: &str = "
gpu.module @m {
  gpu.func @last(%in: memref<?x?x?xi32>, %out: memref<1xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %columns = memref.dim %in, %c2 : memref<?x?x?xi32>
    %column = arith.subi %columns, %c1 : index
    %x = memref.load %in[%c1, %c2, %column] : memref<?x?x?xi32>
    memref.store %x, %out[%c0] : memref<1xi32>
    gpu.return
  }
}";

#[test]
fn a_descriptor_is_made_from_the_shape() {
    let numbers: Vec<i32> = (0..2 * 4 * 5).collect();
    let results = compile(LAST_ELEMENT, device("pvc")).run(&[array(&numbers, &[2, 4, 5]), zeros::<i32>(1)]);
    assert_eq!(results.get::<i32>(1), [20 + 2 * 5 + 4]);
}

#[test]
fn a_descriptor_needs_its_rank() {
    let refusal = compile(LAST_ELEMENT, device("pvc")).fault(&[zeros::<i32>(40), zeros::<i32>(1)]);
    assert_contains(&refusal, "must be a buffer of rank 3, not a buffer of shape [40]");
}

#[test]
fn a_buffer_has_the_alignment_that_the_kernel_declares() {
    let source = "
func.func @address(%out: i64 {genx.parameter = #genx.parameter<role = pointer, align = 4096>}) attributes {genx.kernel} {
  genx.store <global, align 8> %out, %out : (i64, i64) -> ()
  return
}";
    let results = compile(source, device("pvc")).run(&[zeros::<u64>(16)]);
    assert_eq!(results.get::<u64>(0)[0].trailing_zeros().min(12), 12);
}

#[test]
fn shared_arguments_lie_behind_the_kernels_own_shared_memory() {
    let source = r#"
#shared = #genx.parameter<role = pointer, space = slm>
func.func @places(%out: i64, %a: i32 {genx.parameter = #shared}, %b: i32 {genx.parameter = #shared})
    attributes {genx.kernel} {
  %own = genx.slm "own" 100 align 4
  genx.store <slm, align 4> %own, %a : (i32, i32) -> ()
  genx.store <slm, align 4> %b, %a : (i32, i32) -> ()
  %four = genx.constant 4 : i64
  %second = genx.add %out, %four : i64
  genx.store <global, align 4> %out, %a : (i64, i32) -> ()
  genx.store <global, align 4> %second, %b : (i64, i32) -> ()
  return
}"#;
    let arguments = [zeros::<u32>(2), Argument::Shared { bytes: 70 }, Argument::Shared { bytes: 4 }];
    assert_eq!(compile(source, device("dg2")).run(&arguments).get::<u32>(0), [1024, 1024 + 128]);
}

#[test]
fn a_syntax_error_is_located() {
    assert_refused("module {\n  nonsense\n}", device("pvc"), "source:2:3: error: ");
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let source = format!("module attributes {{a.b = {}", "[".repeat(100_000));
    assert_refused(&source, device("pvc"), "error: ");
}

#[test]
fn a_fault_names_a_buffer_by_its_argument() {
    let saxpy = compile(include_str!("../../../examples/saxpy.mlir"), device("pvc"));
    let fault = saxpy.fault(&[value(1_f32), zeros::<f32>(64), zeros::<f32>(63)]);
    assert_contains(&fault, "of buffer 2, which has 252 bytes");
}
