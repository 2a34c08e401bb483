//! Which arrays fit a memref, and where their elements go.

use genx_driver::{
    Array, Dtype,
    DtypeKind::{self, *},
    Encoding, ImageFormat, Memrefs,
};

use crate::harness::*;

fn typed(kind: DtypeKind, size: usize, dimensions: &[u64], bytes: Vec<u8>) -> Argument {
    let array = Array::new(Dtype { kind, bytes: size }, dimensions.into(), bytes).unwrap();
    Argument::Array { array, format: ImageFormat::new(Encoding::Unsigned) }
}

/// 0, 1, 2 and so on.
fn counting(dimensions: &[u64]) -> Argument {
    typed(Signed, 4, dimensions, bytes_of(0..dimensions.iter().product(), 4))
}

fn taking(memref: &str) -> TestKernel {
    compile(&format!("func.func @k(%x: memref<{memref}>) attributes {{genx.kernel}} {{ return }}"), device("pvc"))
}

/// Adds 1000 × (row + 1) + 100 × column to each element.
fn marking(memref: &str, memrefs: Memrefs) -> TestKernel {
    let source = format!(
        "!M = memref<{memref}>
         func.func @k(%x: !M) attributes {{genx.kernel}} {{
           %0 = arith.constant 0 : index
           %1 = arith.constant 1 : index
           %rows = memref.dim %x, %0 : !M
           %columns = memref.dim %x, %1 : !M
           scf.for %row = %0 to %rows step %1 {{
             scf.for %column = %0 to %columns step %1 {{
               %mark = affine.apply affine_map<(r, c) -> (1000 * r + 1000 + 100 * c)>(%row, %column)
               %narrow = arith.index_cast %mark : index to i32
               %old = memref.load %x[%row, %column] : !M
               %new = arith.addi %old, %narrow : i32
               memref.store %new, %x[%row, %column] : !M
             }}
           }}
           return
         }}"
    );
    let mut target = Target::new(device("pvc"));
    target.conventions.memrefs = memrefs;
    compile_for(&source, target)
}

const MARKED: [i32; 6] = [1000, 1101, 1202, 2003, 2104, 2205];

#[test]
fn each_element_type_takes_its_own_dtypes() {
    let dtypes = [1, 2, 4, 8].map(|size| [(Signed, size), (Unsigned, size)]).concat();
    let others = [(Bool, 1), (Float, 2), (Float, 4), (Float, 8), (Complex, 8), (Complex, 16), (Raw, 2), (Raw, 4)];
    let cases = [
        ("i1", "int8 uint8 bool"),
        ("i8", "int8 uint8 bool"),
        ("ui16", "int16 uint16"),
        ("i32", "int32 uint32"),
        ("index", "int64 uint64"),
        ("f16", "float16"),
        ("bf16", "int16 uint16 void16"),
        ("f32", "float32"),
        ("f64", "float64"),
        ("complex<f16>", "int32 uint32 void32"),
        ("complex<f32>", "complex64"),
        ("complex<f64>", "complex128"),
    ];
    for (element, expected) in cases {
        let kernel = taking(&format!("3x{element}"));
        let fits = |&&(kind, size): &&_| kernel.try_run(&[typed(kind, size, &[3], vec![0; 3 * size])]).is_ok();
        let taken = dtypes.iter().chain(&others).filter(fits).map(|&(kind, bytes)| Dtype { kind, bytes }.to_string());
        assert_eq!(Vec::from_iter(taken).join(" "), expected, "for {element}");
    }
}

#[test]
fn a_refusal_names_both_types() {
    assert_contains(
        &taking("2x3xf32").fault(&[counting(&[2, 3])]),
        "argument 0 of kernel 'k' must be a memref<2x3xf32>, not an array of int32 with shape [2, 3]: its elements need \
         the dtype float32",
    );
}

#[test]
fn an_array_with_the_shape_holds_the_elements_in_any_layout() {
    let layouts = ["[3, 1]", "[8, 2], offset: 5", "[1, 2]", "[-3, -1], offset: 5"];
    for memrefs in [Memrefs::Bare, Memrefs::Descriptor] {
        for layout in layouts {
            let kernel = marking(&format!("2x3xi32, strided<{layout}>"), memrefs);
            assert_eq!(kernel.run(&[counting(&[2, 3])]).get::<i32>(0), MARKED, "for {layout}");
        }
    }
    for layout in ["[?, ?], offset: ?", "[1, ?]", "[?, -2], offset: ?", "[16, 1]"] {
        let kernel = marking(&format!("?x?xi32, strided<{layout}>"), Memrefs::Auto);
        assert_eq!(kernel.run(&[counting(&[2, 3])]).get::<i32>(0), MARKED, "for {layout}");
    }
}

#[test]
fn a_flat_array_of_the_right_size_fits() {
    for memref in ["2x3xi32", "?x3xi32", "2x?xi32", "2x3xi32, strided<[?, 1], offset: ?>"] {
        assert_eq!(marking(memref, Memrefs::Auto).run(&[counting(&[6])]).get::<i32>(0), MARKED, "for {memref}");
    }
    taking("i32").run(&[counting(&[1])]);
    taking("1xi32").run(&[counting(&[])]);
    taking("?x3xi32").run(&[counting(&[0])]);
}

#[test]
fn a_static_layout_may_view_a_larger_array() {
    let kernel = marking("2x2xi32, strided<[4, 2], offset: 5>", Memrefs::Auto);
    for dimensions in [&[3, 4][..], &[12]] {
        assert_eq!(
            kernel.run(&[counting(dimensions)]).get::<i32>(0),
            [0, 1, 2, 3, 4, 1005, 6, 1107, 8, 2009, 10, 2111]
        );
    }
}

#[test]
fn other_shapes_are_refused() {
    let cases: [(_, &[_], _); 11] = [
        ("2x3xi32", &[3, 2], "the shapes differ"),
        ("2x3xi32", &[7], "the shapes differ"),
        ("2x3xi32", &[4, 3], "the shapes differ"),
        ("?x3xi32", &[3, 2], "the shapes differ"),
        ("?x3xi32", &[7], "the shapes differ"),
        ("?x?xi32", &[6], "the shapes differ"),
        ("2xvector<4xi32>", &[2], "the shapes differ"),
        ("4x4xi32, strided<[8, 1]>", &[5, 7], "the shapes differ"),
        ("4x4xi32, strided<[8, 1]>", &[27], "the shapes differ"),
        ("?x?xi32, strided<[2, 1]>", &[2, 3], "different elements in one place"),
        ("2xi32, strided<[1000000000000]>", &[2], "too many bytes"),
    ];
    for (memref, dimensions, why) in cases {
        assert_contains(&taking(memref).fault(&[counting(dimensions)]), why);
    }
}

#[test]
fn the_lanes_of_vector_elements_are_one_more_axis() {
    let source = "func.func @k(%x: memref<?xvector<3xi32>>) attributes {genx.kernel} {
      %0 = arith.constant 0 : index
      %1 = arith.constant 1 : index
      %count = memref.dim %x, %0 : memref<?xvector<3xi32>>
      %last = arith.subi %count, %1 : index
      %v = memref.load %x[%last] : memref<?xvector<3xi32>>
      memref.store %v, %x[%0] : memref<?xvector<3xi32>>
      return
    }";
    for dimensions in [&[3, 3][..], &[9]] {
        assert_eq!(
            compile(source, device("dg2")).run(&[counting(dimensions)]).get::<i32>(0),
            [6, 7, 8, 3, 4, 5, 6, 7, 8]
        );
    }
}
