//! Blocks of matrices that only the launch describes, and that may break any rule of 2D block messages.

use itertools::{Itertools, iproduct};

use super::*;

const MEMORY_BYTES: usize = 1 << 14;

/// A matrix in the first buffer, and a place in it. All count elements.
#[derive(Clone, Copy, Debug)]
struct Matrix {
    start: i64,
    height: i64,
    width: i64,
    pitch: i64,
    row: i64,
    column: i64,
}

const GOOD: Matrix = Matrix { start: 64, height: 12, width: 64, pitch: 80, row: 2, column: 8 };
const PARAMETERS: &str =
    "%memory: i64, %start: index, %height: index, %width: index, %pitch: index, %row: index, %column: index";

impl Matrix {
    /// One that keeps all rules, ones that break each, and mixtures of those.
    fn all() -> Vec<Self> {
        let far =
            [1 << 31, 1 << 32, (1 << 32) + 4, (1 << 32) - 4, -1 << 32, 4 - (1 << 32), (1 << 31) - 4, 1 << 40, i64::MIN];
        let places = [&[0, 1, 3, -1, -4, -7, 10, 58, 61, 64][..], &far].concat();
        let lists =
            [&[0, 1, 2, 4, 24][..], &[1, 0, 5], &[0, 1, 7, 12, 63, 70, 80], &[0, 3, 48, 64, 81, 84], &places, &places];
        let good = [GOOD.start, GOOD.height, GOOD.width, GOOD.pitch, GOOD.row, GOOD.column];
        let with = |field: usize, number| std::array::from_fn(|at| if at == field { number } else { good[at] });
        let single = (0..6).flat_map(|field| lists[field].iter().map(move |&number| with(field, number)));
        let mut generator = fastrand::Rng::with_seed(3);
        let mixed = (0..20).map(|_| lists.map(|list| list[generator.usize(..list.len().min(10))]));
        let matrix =
            |[start, height, width, pitch, row, column]: [i64; 6]| Self { start, height, width, pitch, row, column };
        [good].into_iter().chain(single).chain(mixed).map(matrix).collect()
    }

    /// The element of the buffer that is so far from the place, if it is in the matrix.
    fn element(self, down: usize, across: usize) -> Option<usize> {
        let (row, column) = (self.row.wrapping_add(down as i64), self.column.wrapping_add(across as i64));
        let is_inside = (0..self.height).contains(&row) && (0..self.width).contains(&column);
        is_inside.then(|| (self.start + row * self.pitch + column) as usize)
    }

    fn load(self, size: usize, places: impl Iterator<Item = [usize; 2]>) -> Vec<u8> {
        let memory = memory();
        let bytes = |[down, across]: [usize; 2]| {
            self.element(down, across).map_or(&[0; 8][..size], |at| &memory[at * size..][..size])
        };
        places.flat_map(bytes).copied().collect()
    }

    fn run(self, kernel: &TestKernel, data: &[u8]) -> Results {
        let numbers = [self.start, self.height, self.width, self.pitch, self.row, self.column].map(value);
        let arguments = [&[buffer(&memory())], &numbers[..], &[buffer(data)]].concat();
        kernel.try_run(&arguments).unwrap_or_else(|fault| panic!("{self:?}: {fault}"))
    }
}

fn memory() -> Vec<u8> {
    (0..MEMORY_BYTES).map(|at| (at % 251 + 1) as u8).collect()
}

/// A kernel in which `%block` is a descriptor of the matrix, of type `$B`, and `%out` has `lanes` elements.
fn source(size: usize, block: &str, count: usize, lanes: usize, body: &str) -> String {
    let matrix =
        if block.contains('x') { "[%height, %width], strides : [%pitch, 1]" } else { "[%width], strides : [1]" };
    let body = format!(
        "%size = arith.constant {size} : index
         %offset = arith.muli %start, %size : index
         %bytes = arith.index_cast %offset : index to i64
         %base = arith.addi %memory, %bytes : i64
         %block = xegpu.create_nd_tdesc %base, shape : {matrix} : i64 -> $B
         {body}"
    );
    let block = format!("!xegpu.tensor_desc<{block}x$E, #xegpu.block_tdesc_attr<array_length = {count}>>");
    let source = mlir(&format!("{PARAMETERS}, %out: memref<{lanes}x$E>"), &body);
    source.replace("$B", &block).replace("$E", &format!("i{}", 8 * size))
}

/// `source` must leave the elements at `places` in `%out`, for every matrix.
#[track_caller]
fn check_loads(source: &str, size: usize, places: &[[usize; 2]]) -> TestKernel {
    let kernel = compile(source, device("pvc")).checked();
    assert_contains(&kernel.visa(), "lsc_load_block2d");
    for matrix in Matrix::all() {
        let found = matrix.run(&kernel, &vec![0xee; places.len() * size]).get::<u8>(7);
        assert!(found == matrix.load(size, places.iter().copied()), "{matrix:?}");
    }
    kernel
}

fn grid(rows: usize, columns: usize) -> Vec<[usize; 2]> {
    iproduct!(0..rows, 0..columns).map(Into::into).collect()
}

#[test]
fn loads_of_each_form() {
    let packed =
        |by: usize| iproduct!(0..8 / by, 0..16, 0..by).map(|(rows, column, row)| [rows * by + row, column]).collect();
    let transposed = |rows, columns| grid(columns, rows).into_iter().map(|[column, row]| [row, column]).collect();
    let array = iproduct!(0..2, 0..3, 0..16).map(|(block, row, column)| [row, block * 16 + column]).collect();
    let transpose = "<{transpose = array<i64: 1, 0>}>";
    let cases = [
        (1, "3x70", 1, "", "3x70", grid(3, 70)),
        (8, "2x5", 1, "", "2x5", grid(2, 5)),
        (2, "3x16", 2, "", "2x3x16", array),
        (2, "8x16", 1, "<{packed}>", "4x16x2", packed(2)),
        (1, "8x16", 1, "<{packed}>", "2x16x4", packed(4)),
        (4, "8x8", 1, transpose, "8x8", transposed(8, 8)),
        (2, "6x4", 1, transpose, "4x6", transposed(6, 4)),
    ];
    for (size, block, count, how, sizes, places) in cases {
        let body = format!(
            "xegpu.prefetch_nd %block[%row, %column] : $B
             %r = xegpu.load_nd %block[%row, %column] {how} : $B -> vector<{sizes}x$E> {}",
            store_flat(sizes, "$E")
        );
        check_loads(&source(size, block, count, places.len(), &body), size, &places);
    }
}

#[test]
fn narrow_elements_transposed_by_dwords() {
    for size in [1, 2] {
        let (packed, columns) = (4 / size, 32 / size);
        let body = format!(
            "%v = xegpu.load_nd %block[%row, %column] : $B -> vector<8x{columns}x$E>
             %dwords = vector.shape_cast %v : vector<8x{columns}x$E> to vector<8x8x{packed}x$E>
             %r = vector.transpose %dwords, [1, 0, 2] : vector<8x8x{packed}x$E> to vector<8x8x{packed}x$E> {}",
            store_flat(&format!("8x8x{packed}"), "$E")
        );
        let places = iproduct!(0..8, 0..8, 0..packed).map(|(dword, row, at)| [row, dword * packed + at]).collect_vec();
        let kernel = check_loads(&source(size, &format!("8x{columns}"), 1, places.len(), &body), size, &places);
        assert_contains(&kernel.visa(), "d32.1x8x8tn");
    }
}

#[test]
fn stores_write_only_inside() {
    for (size, rows, columns) in [(1, 2, 44), (2, 9, 6), (4, 3, 16), (8, 2, 3)] {
        let (lanes, block) = (rows * columns, format!("{rows}x{columns}"));
        let body = format!(
            "%flat = vector.load %out[%c0] : memref<{lanes}x$E>, vector<{lanes}x$E>
             %v = vector.shape_cast %flat : vector<{lanes}x$E> to vector<{block}x$E>
             xegpu.store_nd %v, %block[%row, %column] : vector<{block}x$E>, $B"
        );
        let kernel = compile(&source(size, &block, 1, lanes, &body), device("bmg")).checked();
        assert_contains(&kernel.visa(), "lsc_store_block2d");
        let data: Vec<_> = (0..lanes * size).map(|at| !at as u8).collect();
        for matrix in Matrix::all().into_iter().filter(|matrix| matrix.pitch >= matrix.width) {
            let mut expected = memory();
            for ([down, across], bytes) in grid(rows, columns).into_iter().zip(data.chunks(size)) {
                matrix.element(down, across).inspect(|at| expected[at * size..][..size].copy_from_slice(bytes));
            }
            assert!(matrix.run(&kernel, &data).get::<u8>(0) == expected, "{matrix:?}");
        }
    }
}

/// Lines that put `%v`, of 2 by 4 elements, in part number `%i` of `%out`.
const KEEP: &str = "%flat = vector.shape_cast %v : vector<2x4x$E> to vector<8x$E>
                    %eight = arith.constant 8 : index
                    %at = arith.muli %i, %eight : index
                    vector.store %flat, %out[%at] : memref<24x$E>, vector<8x$E>";

#[test]
fn a_loop_is_tested_before_it_starts() {
    let counted = format!(
        "scf.for %i = %c0 to %c3 step %c1 {{
           genx.unroll 1
           %y = arith.addi %row, %i : index
           %step = arith.muli %i, %c2 : index
           %x = arith.addi %column, %step : index
           %v = xegpu.load_nd %block[%y, %x] : $B -> vector<2x4x$E> {KEEP}
         }}"
    );
    let carried = format!(
        "%first = xegpu.update_nd_offset %block, [%row, %column] : $B
         scf.for %i = %c0 to %c3 step %c1 iter_args(%moved = %first) -> $B {{
           genx.unroll 1
           %v = xegpu.load_nd %moved : $B -> vector<2x4x$E> {KEEP}
           %next = xegpu.update_nd_offset %moved, [1, 2] : $B
           scf.yield %next : $B
         }}"
    );
    let places =
        iproduct!(0..3, grid(2, 4)).map(|(round, [row, column])| [round + row, 2 * round + column]).collect_vec();
    for body in [counted, carried] {
        let visa = check_loads(&source(2, "2x4", 1, 24, &body), 2, &places).visa();
        let body = loop_body(&visa);
        assert_eq!(body.iter().filter(|line| line.contains("jmp") || line.contains("sel")).count(), 1, "{body:#?}");
    }
}

#[test]
fn loops_in_a_row_in_a_nest_and_with_two_ways_out() {
    let load = "%v = xegpu.load_nd %block[%row, %column] : $B -> vector<2x4x$E>";
    let in_a_row = format!(
        "scf.for %i = %c0 to %c2 step %c1 {{ {load} {KEEP} }}
         scf.for %i = %c1 to %c3 step %c1 {{ {load} {KEEP} }}"
    );
    // Only the inner loop can be sure of a column that the outer one loads.
    let nest = format!(
        "%cell = memref.alloca() : memref<2xindex, 3>
         memref.store %column, %cell[%c0] : memref<2xindex, 3>
         scf.for %outer = %c0 to %c2 step %c1 {{
           xegpu.prefetch_nd %block[%row, 0] : $B
           %x = memref.load %cell[%c0] : memref<2xindex, 3>
           %end = arith.addi %outer, %c2 : index
           scf.for %i = %outer to %end step %c1 {{ {} {KEEP} }}
         }}",
        load.replace("%column", "%x")
    );
    let two_ways = format!(
        "cf.br ^loop(%c0 : index)
         ^loop(%i: index): {load} {KEEP}
           %is_flat = arith.cmpi eq, %pitch, %i : index
           cf.cond_br %is_flat, ^early, ^on
         ^on: %next = arith.addi %i, %c1 : index
           %again = arith.cmpi slt, %next, %c2 : index
           cf.cond_br %again, ^loop(%next : index), ^end
         ^early: vector.store %flat, %out[%eight] : memref<24x$E>, vector<8x$E>
           cf.br ^end
         ^end: %last = arith.constant 16 : index
           vector.store %flat, %out[%last] : memref<24x$E>, vector<8x$E>"
    );
    for body in [in_a_row, nest, two_ways] {
        check_loads(&source(2, "2x4", 1, 24, &body), 2, &grid(2, 4).repeat(3));
    }
}

#[test]
fn a_descriptor_goes_through_a_call() {
    let callee = "func.func @load(%block: $B, %row: index, %column: index) -> vector<2x4xi16> attributes {no_inline} {
                    %v = xegpu.load_nd %block[%row, %column] : $B -> vector<2x4xi16>
                    return %v : vector<2x4xi16>
                  } gpu.func";
    let body = "%r = func.call @load(%block, %row, %column) : ($B, index, index) -> vector<2x4x$E>".to_owned();
    let callee = callee.replace("$B", "!xegpu.tensor_desc<2x4xi16>");
    let source = source(2, "2x4", 1, 8, &(body + &store_flat("2x4", "$E"))).replace("gpu.func", &callee);
    assert_contains(&check_loads(&source, 2, &grid(2, 4)).visa(), "call");
}

#[test]
fn threads_that_take_different_versions_meet_at_the_same_barrier() {
    let body = "%id = gpu.thread_id x
                %x = arith.muli %id, %column : index
                scf.for %i = %c0 to %c2 step %c1 {
                  %v = xegpu.load_nd %block[%i, %x] : $B -> vector<1x2x$E>
                  gpu.barrier
                  %flat = vector.shape_cast %v : vector<1x2x$E> to vector<2x$E>
                  %at = arith.muli %id, %c2 : index
                  vector.store %flat, %out[%at] : memref<4x$E>, vector<2x$E>
                }";
    let kernel = compile(&source(2, "1x2", 1, 4, body), device("pvc")).threads([2, 1, 1]).checked();
    let expected = Matrix { row: 1, column: 0, ..GOOD }.load(2, [[0, 0], [0, 1], [0, 3], [0, 4]].into_iter());
    assert_eq!(Matrix { column: 3, ..GOOD }.run(&kernel, &[0; 8]).get::<u8>(7), expected);
}

#[test]
fn declared_alignment_needs_no_test_and_far_offsets_give_zeros() {
    let body = "%block = xegpu.create_nd_tdesc %in : memref<4x16xi32> -> !xegpu.tensor_desc<1x2xi32>
                %y = arith.addi %row, %c1 : index
                %r = xegpu.load_nd %block[%y, %column] : !xegpu.tensor_desc<1x2xi32> -> vector<1x2xi32>";
    let parameters = "%in: memref<4x16xi32> {llvm.align = 64}, %row: index, %column: index, %out: memref<2xi32>";
    let source = mlir(parameters, &(body.to_owned() + &store_flat("1x2", "i32")));
    assert!(!compile(&source, device("pvc")).visa().contains("jmp"));
    let kernels = some_devices().into_iter().map(|device| compile(&source, device)).collect_vec();
    let places = [-1, 2, 1 << 32, -1 << 32, (1 << 32) - 1, (1 << 31) - 1, i64::MAX];
    for (kernel, row, column) in iproduct!(&kernels, places, places) {
        let element = |column: i64| Matrix { start: 1, height: 4, width: 16, pitch: 16, row, column }.element(1, 0);
        let expected = [column, column.wrapping_add(1)].map(|column| element(column).unwrap_or(0) as i32);
        let arguments = [buffer(&(1..65).collect::<Vec<i32>>()), value(row), value(column), buffer(&[7, 7])];
        assert_eq!(kernel.run(&arguments).get::<i32>(3), expected, "{row}, {column}");
    }
}

#[test]
fn a_counter_that_passes_32_bits_gives_zeros() {
    let body = format!(
        "%step = arith.constant 0x100000000 : index
         %end = arith.muli %step, %c3 : index
         scf.for %y = %c0 to %end step %step {{
           %i = arith.divui %y, %step : index
           %v = xegpu.load_nd %block[%y, 0] : $B -> vector<2x4x$E> {KEEP}
         }}"
    );
    let expected = [Matrix { row: 0, column: 0, ..GOOD }.load(4, grid(2, 4).into_iter()), vec![0; 64]].concat();
    for body in [body.clone(), body.replace("muli %step, %c3", "addi %row, %c0")] {
        let kernel = compile(&source(4, "2x4", 1, 24, &body), device("pvc"));
        assert_eq!(Matrix { row: 3 << 32, ..GOOD }.run(&kernel, &[0xee; 96]).get::<u8>(7), expected);
    }
}

#[test]
fn a_line_is_checked() {
    for ((size, lanes), device) in iproduct!([(1, 40), (2, 7), (4, 32)], some_devices()) {
        let body = format!(
            "%r = xegpu.load_nd %block[%column] : $B -> vector<{lanes}x$E>
             %new = vector.load %out[%c0] : memref<{lanes}x$E>, vector<{lanes}x$E>
             xegpu.store_nd %new, %block[%column] : vector<{lanes}x$E>, $B
             vector.store %r, %out[%c0] : memref<{lanes}x$E>, vector<{lanes}x$E>"
        );
        let kernel = compile(&source(size, &lanes.to_string(), 1, lanes, &body), device).checked();
        for matrix in Matrix::all().into_iter().map(|matrix| Matrix { height: 1, row: 0, ..matrix }) {
            let (results, mut expected) = (matrix.run(&kernel, &vec![0; lanes * size]), memory());
            (0..lanes)
                .filter_map(|across| matrix.element(0, across))
                .for_each(|at| expected[at * size..][..size].fill(0));
            assert!(results.get::<u8>(7) == matrix.load(size, grid(1, lanes).into_iter()), "{matrix:?}");
            assert!(results.get::<u8>(0) == expected, "{matrix:?}");
        }
    }
}

#[test]
fn a_line_ends_with_its_row_and_one_that_is_surely_inside_is_not_tested() {
    let source = |row: usize, step: usize, attribute: &str| {
        let body = format!(
            "%block = xegpu.create_nd_tdesc %in[{row}, 0] : memref<2x6xi32> -> B
             scf.for %i = %c0 to %c2 step %c1 {{
               genx.unroll 1
               %x = arith.muli %i, %c{step} : index
               %v = xegpu.load_nd %block[%x] : B -> vector<3xi32>
               vector.store %v, %out[%i, %c0] : memref<2x3xi32>, vector<3xi32>
             }}"
        );
        mlir(
            "%in: memref<2x6xi32>, %out: memref<2x3xi32>",
            &body.replace('B', &format!("!xegpu.tensor_desc<3xi32{attribute}>")),
        )
    };
    let unchecked = ", #xegpu.block_tdesc_attr<boundary_check = false>";
    let cases = [
        (source(0, 3, ""), [1, 2, 3, 4, 5, 6], false),
        (source(0, 4, ""), [1, 2, 3, 5, 6, 0], true),
        (source(2, 3, ""), [0; 6], true),
        (source(0, 4, unchecked), [1, 2, 3, 5, 6, 7], false),
    ];
    for (source, expected, is_tested) in cases {
        check(&source, &[buffer(&(1..13).collect::<Vec<i32>>()), buffer(&[9; 6])], &expected);
        assert_eq!(compile(&source, device("pvc")).visa().matches("jmp").count() > 1, is_tested);
    }
}

#[test]
fn a_line_is_masked_by_a_branch_that_only_some_lanes_take() {
    let body = "%block = xegpu.create_nd_tdesc %out : memref<6xi32> -> !xegpu.tensor_desc<8xi32>
                %v = arith.constant dense<1> : vector<8xi32>
                genx.simd_if %some : vector<8xi1> {
                  xegpu.store_nd %v, %block[0] : vector<8xi32>, !xegpu.tensor_desc<8xi32>
                  genx.yield
                }";
    let some = "%some = arith.constant dense<[true, false, true, true, false, true, true, true]> : vector<8xi1>\n";
    check(&mlir("%out: memref<6xi32>", &(some.to_owned() + body)), &[buffer(&[7; 6])], &[1, 7, 1, 1, 7, 1]);
}
