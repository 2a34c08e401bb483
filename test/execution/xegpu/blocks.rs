//! Block descriptors, and their loads, stores and prefetches.

use super::*;

/// A block at a place in a matrix of 40 rows, whose bytes are random.
#[derive(Clone, Copy)]
struct Case {
    bytes: usize,
    width: usize,
    block: [usize; 2],
    at: [i64; 2],
}

const HEIGHT: usize = 40;

impl Case {
    fn matrix(self) -> Vec<u8> {
        let mut generator = fastrand::Rng::with_seed(2);
        (0..HEIGHT * self.width * self.bytes).map(|_| generator.u8(1..)).collect()
    }

    /// The first byte of an element of the block, if that is in the matrix.
    fn place(self, row: usize, column: usize) -> Option<usize> {
        let row = row.checked_add_signed(self.at[0] as isize).filter(|&row| row < HEIGHT)?;
        let column = column.checked_add_signed(self.at[1] as isize).filter(|&column| column < self.width)?;
        Some((row * self.width + column) * self.bytes)
    }

    /// The types of the element, the memref and the descriptor.
    fn types(self, count: usize) -> [String; 3] {
        let (element, [rows, columns]) = (format!("i{}", 8 * self.bytes), self.block);
        let block =
            format!("!xegpu.tensor_desc<{rows}x{columns}x{element}, #xegpu.block_tdesc_attr<array_length = {count}>>");
        [element.clone(), format!("memref<{HEIGHT}x{}x{element}>", self.width), block]
    }

    /// Loads `count` blocks, whose lane number `i` must be the element `element_at(i)`. Gives the vISA for pvc.
    #[track_caller]
    fn load(self, count: usize, how: &str, sizes: &str, element_at: impl Fn(usize) -> [usize; 2]) -> String {
        let ([element, memref, block], [row, column]) = (self.types(count), self.at);
        let lanes = count * self.block[0] * self.block[1];
        let body = format!(
            "%block = xegpu.create_nd_tdesc %in : {memref} -> {block}
             %r = xegpu.load_nd %block[{row}, {column}] {how} : {block} -> vector<{sizes}x{element}> {}",
            store_flat(sizes, &element)
        );
        let (source, matrix) = (mlir(&format!("%in: {memref}, %out: memref<{lanes}x{element}>"), &body), self.matrix());
        let bytes = |[row, column]: [usize; 2]| {
            self.place(row, column).map_or(vec![0; self.bytes], |first| matrix[first..][..self.bytes].to_vec())
        };
        let expected: Vec<_> = (0..lanes).map(element_at).flat_map(bytes).collect();
        check(&source, &[buffer(&matrix), buffer(&vec![0xee_u8; expected.len()])], &expected);
        compile(&source, device("pvc")).visa()
    }

    #[track_caller]
    fn load_plain(self) -> String {
        let [rows, columns] = self.block;
        self.load(1, "", &format!("{rows}x{columns}"), |lane| [lane / columns, lane % columns])
    }

    #[track_caller]
    fn store(self) -> String {
        let ([element, memref, block], [row, column], [rows, columns]) = (self.types(1), self.at, self.block);
        let vector = format!("vector<{rows}x{columns}x{element}>");
        let body = format!(
            "%v = vector.load %in[%c0, %c0] : memref<{rows}x{columns}x{element}>, {vector}
             %block = xegpu.create_nd_tdesc %out[{row}, {column}] : {memref} -> {block}
             xegpu.store_nd %v, %block : {vector}, {block}"
        );
        let source = mlir(&format!("%in: memref<{rows}x{columns}x{element}>, %out: {memref}"), &body);
        let data: Vec<_> = (0..rows * columns * self.bytes).map(|byte| (byte % 251) as u8).collect();
        let mut expected = self.matrix();
        for (lane, bytes) in data.chunks(self.bytes).enumerate() {
            if let Some(first) = self.place(lane / columns, lane % columns) {
                expected[first..][..self.bytes].copy_from_slice(bytes);
            }
        }
        check(&source, &[buffer(&data), buffer(&self.matrix())], &expected);
        compile(&source, device("pvc")).visa()
    }
}

#[test]
fn blocks_that_cross_the_edges_load_zeros_and_store_nothing_there() {
    for (bytes, block, at) in
        [(1, [3, 40], [-1, 36]), (2, [34, 6], [9, -2]), (4, [9, 20], [35, 50]), (8, [2, 11], [0, -3])]
    {
        let case = Case { bytes, width: 64, block, at };
        assert_contains(&case.load_plain(), "lsc_load_block2d");
        assert_contains(&case.store(), "lsc_store_block2d");
    }
}

#[test]
fn packed_transposed_and_array_loads() {
    let case = |bytes, block| Case { bytes, width: 64, block, at: [28, 44] };
    let packed = case(2, [16, 16]).load(1, "<{packed}>", "8x16x2", |lane| [lane / 32 * 2 + lane % 2, lane / 2 % 16]);
    assert_contains(&packed, "d16.1x16x16nt");
    case(1, [16, 16]).load(1, "<{packed}>", "4x16x4", |lane| [lane / 64 * 4 + lane % 4, lane / 4 % 16]);
    let transpose = "<{transpose = array<i64: 1, 0>}>";
    assert_contains(&case(4, [16, 8]).load(1, transpose, "8x16", |lane| [lane % 16, lane / 16]), "d32.1x8x16tn");
    for bytes in [2, 8] {
        case(bytes, [14, 6]).load(1, transpose, "6x14", |lane| [lane % 14, lane / 14]);
    }
    let array = case(2, [8, 16]).load(2, "", "2x8x16", |lane| [lane / 16 % 8, lane / 128 * 16 + lane % 16]);
    assert_contains(&array, "d16.2x16x8nn");
    let both = |lane: usize| [lane / 32 % 4 * 2 + lane % 2, lane / 128 * 16 + lane / 2 % 16];
    case(2, [8, 16]).load(2, "<{packed}>", "2x4x16x2", both);
}

#[test]
fn blocks_that_break_the_rules_of_the_hardware_go_row_by_row() {
    // Rows of under 64 bytes, a pitch that is no multiple of 16, and a start within a dword.
    for (width, column) in [(16, 10), (36, 30), (64, 59)] {
        let case = Case { bytes: 2, width, block: [4, 8], at: [38, column] };
        assert!(!case.load_plain().contains("block2d") && !case.store().contains("block2d"));
    }
    assert!(!Case { bytes: 2, width: 64, block: [2, 5], at: [1, 2] }.store().contains("block2d"));
}

#[test]
fn a_base_or_a_column_that_the_kernel_may_misalign_goes_row_by_row() {
    let block = "!xegpu.tensor_desc<1x2xi16>";
    for (sizes, offsets) in [("4x1x40", "%id, 0, 0"), ("1x1x160", "0, 0, %id")] {
        let body = format!(
            "%id = gpu.block_id x
             %block = xegpu.create_nd_tdesc %in[{offsets}] : memref<{sizes}xi16> -> {block}
             %v = xegpu.load_nd %block : {block} -> vector<1x2xi16>
             vector.store %v, %out[%id, %c0] : memref<4x2xi16>, vector<1x2xi16>"
        );
        let kernel = compile(&mlir(&format!("%in: memref<{sizes}xi16>, %out: memref<4x2xi16>"), &body), device("pvc"));
        assert_contains(&kernel.remarks(), "2D block messages cannot make this access");
        let found = kernel.groups([4, 1, 1]).run(&[buffer(&(0..160).collect::<Vec<i16>>()), zeros::<i16>(8)]);
        let step = if offsets.starts_with('%') { 40 } else { 1 };
        assert_eq!(found.get::<i16>(1), (0..8).map(|at| at / 2 * step + at % 2).collect::<Vec<_>>());
    }
}

#[test]
fn offsets_add_up_from_creation_updates_and_the_access() {
    let body = "%first = xegpu.create_nd_tdesc %in[1, %c2] : memref<8x16xi32> -> B
                %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%block = %first) -> B {
                  xegpu.prefetch_nd %block <{l1_hint = #xegpu.cache_hint<streaming>, l3_hint = #xegpu.cache_hint<cached>}> : B
                  %next = xegpu.update_nd_offset %block, [%c1, 3] : B
                  scf.yield %next : B
                }
                %r = xegpu.load_nd %last[%c2, 1] <{l1_hint = #xegpu.cache_hint<uncached>}> : B -> vector<2x2xi32>";
    let body = body.replace('B', "!xegpu.tensor_desc<2x2xi32>") + &store_flat("2x2", "i32");
    let source = mlir("%in: memref<8x16xi32>, %out: memref<4xi32>", &body);
    check(&source, &[buffer(&(0..128).collect::<Vec<i32>>()), zeros::<i32>(4)], &[108, 109, 124, 125]);
    assert_contains(&compile(&source, device("pvc")).visa(), "lsc_load_block2d.ugm.st.ca");
}

#[test]
fn rows_in_global_and_shared_memory() {
    let body = "%row = xegpu.create_nd_tdesc %in[1, 2] : memref<2x24xi32> -> !xegpu.tensor_desc<16xi32>
                xegpu.prefetch_nd %row : !xegpu.tensor_desc<16xi32>
                %moved = xegpu.update_nd_offset %row, [3] : !xegpu.tensor_desc<16xi32>
                %v = xegpu.load_nd %moved : !xegpu.tensor_desc<16xi32> -> vector<16xi32>
                %slm = memref.alloc() : memref<16xi32, 3>
                %all = xegpu.create_nd_tdesc %slm : memref<16xi32, 3> -> !xegpu.tensor_desc<16xi32, S>
                xegpu.store_nd %v, %all[0] : vector<16xi32>, !xegpu.tensor_desc<16xi32, S>
                xegpu.fence memory_kind = slm, fence_scope = workgroup
                %part = xegpu.create_nd_tdesc %slm : memref<16xi32, 3> -> !xegpu.tensor_desc<4xi32, S>
                %r = xegpu.load_nd %part[11] : !xegpu.tensor_desc<4xi32, S> -> vector<4xi32>
                memref.dealloc %slm : memref<16xi32, 3>";
    let body = body.replace('S', "#xegpu.block_tdesc_attr<memory_space = slm>") + &store_flat("4", "i32");
    let source = mlir("%in: memref<2x24xi32>, %out: memref<4xi32>", &body);
    check(&source, &[buffer(&(0..48).collect::<Vec<i32>>()), zeros::<i32>(4)], &[40, 41, 42, 43]);
}

/// IMEX follows a later version of the dialect.
#[test]
fn the_forms_that_imex_writes_are_read() {
    let numbers = Vec::from_iter(0..32 * 32u16);
    type OfLane = fn(u16) -> u16;
    let cases: [(&str, &str, &str, OfLane); _] = [
        ("8x16xi16, #xegpu.block_tdesc_attr<array_length = 2>", "", "16x16", |at| {
            at / 16 % 8 * 32 + at / 128 * 16 + at % 16
        }),
        ("16x16xi16", "<{transpose = array<i64: 1, 0>, transpose_bit_width = 32 : i32}>", "8x16x2", |at| {
            at / 2 % 16 * 32 + at / 32 * 2 + at % 2
        }),
    ];
    for (block, how, sizes, expected) in cases {
        let body = format!(
            "%block = xegpu.create_nd_tdesc %in : memref<32x32xi16> -> !xegpu.tensor_desc<{block}>
             %r = xegpu.load_nd %block[0, 0] {how} : !xegpu.tensor_desc<{block}> -> vector<{sizes}xi16>
             xegpu.compile_hint"
        );
        let source = mlir("%in: memref<32x32xi16>, %out: memref<256xi16>", &(body + &store_flat(sizes, "i16")));
        check(&source, &[buffer(&numbers), zeros::<u16>(256)], &Vec::from_iter((0..256).map(expected)));
    }
}
