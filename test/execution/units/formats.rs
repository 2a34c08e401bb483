//! How typed messages convert between an image's format and dwords, in a kernel that writes `lsc.unit` itself.

use bytemuck::Pod;
use genx_driver::Encoding::{self, *};

use super::image;
use crate::harness::*;

/// Loads the red and alpha of four pixels into `%loaded`, and then stores `%stored` as their red.
const SOURCE: &str = r#"
func.func @k(%image: i32 {genx.parameter = #genx.parameter<role = image1d>}, %loaded: memref<8xi32>, %stored: vector<4xi32>)
    attributes {genx.kernel} {
  %u = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %old = lsc.unit "gather4_typed" (4) [9] %image, %u : (i32, vector<4xi32>) -> vector<8xi32>
  lsc.unit "scatter4_typed" (4) [1] %image, %stored, %u : (i32, vector<4xi32>, vector<4xi32>) -> ()
  genx.fence gpu
  %zero = arith.constant 0 : index
  vector.store %old, %loaded[%zero] : memref<8xi32>, vector<8xi32>
  return
}"#;

#[test]
fn loads_widen_and_stores_round_and_clamp() {
    fn check<P: Pod + PartialEq + std::fmt::Debug, D: Pod + PartialEq + std::fmt::Debug + From<u8>>(
        kernel: &TestKernel,
        encoding: Encoding,
        [before, after]: [[P; 4]; 2],
        [loaded, stored]: [[D; 4]; 2],
    ) {
        let stored = vector::<u32>(bytemuck::cast_slice(&stored));
        let results = kernel.run(&[image(&before, &[4], encoding), zeros::<u32>(8), stored]);
        assert_eq!(results.get::<D>(1), [loaded, [D::from(1); 4]].concat());
        assert_eq!(results.get::<P>(0), after);
    }
    for name in ["skl", "bmg"] {
        let k = &compile(SOURCE, device(name));
        check(k, Unsigned, [[0_u8, 1, 128, 255], [7, 255, 255, 255]], [[0, 1, 128, 255], [7, 255, 256, u32::MAX]]);
        check(
            k,
            Signed,
            [[0_i16, -1, i16::MIN, 9], [-5, 32767, -32768, 0]],
            [[0, -1, -32768, 9], [-5, 40000, -40000, 0]],
        );
        check(k, Unorm, [[0_u8, 51, 255, 102], [128, 0, 255, 0]], [[0.0, 0.2, 1.0, 0.4], [0.5, -1.0, 7.0, f32::NAN]]);
        check(
            k,
            Snorm,
            [[-128_i8, -127, 0, 127], [-127, 64, 127, 0]],
            [[-1.0, -1.0, 0.0, 1.0], [-3.0, 0.5, 1.0, 0.0_f32]],
        );
        let halves =
            [[1.5, -0.25, 0.0, 65504.0], [2048.0, 2052.0, f32::INFINITY, 0.5]].map(|row| row.map(f16::from_f32));
        check(k, Float, halves, [[1.5, -0.25, 0.0, 65504.0], [2049.0, 2051.0, 1e9, 0.5_f32]]);
    }
}

#[test]
fn a_fence_also_waits_for_images() {
    assert_contains(&compile(SOURCE, device("dg2")).visa(), "fence_global.E");
    assert_contains(&compile(SOURCE, device("bmg")).visa(), "lsc_fence.tgm.evict.gpu");
}

#[test]
fn a_bindless_image_gives_the_same_pixels() {
    let source = SOURCE
        .replace("lsc.unit", "lsc.unit bindless")
        .replace(" {genx.parameter = #genx.parameter<role = image1d>}", "");
    for name in ["dg2", "bmg"] {
        let arguments = [image(&[5_u8, 6, 7, 8], &[4], Unsigned), zeros::<u32>(8), vector(&[1, 2, 3, 4])];
        let results = compile(&source, device(name)).run(&arguments);
        assert_eq!((results.get::<u32>(1), results.get::<u8>(0)), (vec![5, 6, 7, 8, 1, 1, 1, 1], vec![1, 2, 3, 4]));
    }
}
