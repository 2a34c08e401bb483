//! At subgroup level, a lane's own id may be used only to find its subgroup.

use super::*;

/// `body` has `%x`, `%y`, `%global`, `%size`, some constants, and the functions `@id` and `@sixteenth`.
fn source(body: &str) -> String {
    let numbers =
        [15, 16, 32, 48, -16].map(|number| format!("%c{number} = arith.constant {number} : index\n")).concat();
    let ids = "%x = gpu.thread_id x\n%y = gpu.thread_id y\n%global = gpu.global_id x\n%size = gpu.block_dim x\n";
    let functions = "func.func @id() -> index attributes {no_inline} { %x = gpu.thread_id x return %x : index }
                     func.func @sixteenth(%x: index) -> index attributes {no_inline} {
                       %c4 = arith.constant 4 : index %r = arith.shrui %x, %c4 : index return %r : index
                     } gpu.func";
    let source = mlir("%out: M, %n: index", &format!("{numbers}{ids}{body}"));
    source.replace("gpu.func", functions).replace('M', "memref<64xindex>")
}

/// Lines of the form `%a = addi %x, %y`, apart by semicolons, as ops of the arith dialect on indices.
fn arith(lines: &str) -> String {
    lines.split(';').map(|line| line.replace("= ", "= arith.") + " : index\n").collect()
}

#[test]
fn ids_that_are_divided_down_to_the_subgroup() {
    let affine = |map: &str| format!("%r = affine.apply affine_map<(x, y)[size] -> ({map})>(%x, %y)[%size]");
    type OfFirstLane = fn(u64) -> u64;
    let cases: [(String, OfFirstLane); _] = [
        (arith("%r = divui %x, %c16"), |x| x / 16),
        (arith("%r = divsi %global, %c48"), |x| x / 48),
        (arith("%r = floordivsi %x, %c32"), |x| x / 32),
        (arith("%a = shrsi %x, %c1; %r = shrui %a, %c3"), |x| x / 16),
        (arith("%a = remui %x, %c48; %r = divui %a, %c16"), |x| x % 48 / 16),
        (arith("%r = andi %x, %c-16"), |x| x),
        (arith("%r = ori %x, %c15"), |x| x + 15),
        (arith("%a = remsi %x, %c16; %r = subi %x, %a"), |x| x),
        (arith("%a = muli %x, %c3; %r = divui %a, %c48"), |x| x / 16),
        (arith("%a = remui %global, %size; %r = divui %a, %c16"), |x| x / 16),
        (arith("%a = muli %n, %c32; %b = addi %a, %x; %r = divui %b, %c16"), |x| x / 16 + 10),
        (arith("%a = cmpi slt, %x, %c32; %r = select %a, %c1, %c2"), |x| 1 + u64::from(x >= 32)),
        (affine("(x + y * size) floordiv 16"), |x| x / 16),
        (affine("x mod 32 floordiv 16 + (x - 64) floordiv 16 + 4"), |x| x % 32 / 16 + x / 16),
        ("%lanes = gpu.subgroup_size : index\n%r = index.divu %x, %lanes".into(), |x| x / 16),
        ("%id = func.call @id() : () -> index\n%r = func.call @sixteenth(%id) : (index) -> index".into(), |x| x / 16),
        (
            "%a = arith.index_cast %x : index to i32\n%four = arith.constant 4 : i32
             %b = arith.shrui %a, %four : i32\n%r = arith.index_cast %b : i32 to index"
                .into(),
            |x| x / 16,
        ),
        (
            "%last = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> index {
               %b = arith.addi %a, %size : index scf.yield %b : index
             } %r = arith.divui %last, %c16 : index"
                .into(),
            |x| x / 16 + 20,
        ),
        (
            "%r = scf.for %i = %x to %c48 step %c16 iter_args(%a = %c0) -> index {
               %b = arith.addi %a, %c1 : index scf.yield %b : index
             }"
            .into(),
            |x| 3 - x / 16,
        ),
    ];
    for (body, expected) in cases {
        let source = source(&format!("{body}\n%at = gpu.subgroup_id : index\nmemref.store %r, %out[%at] : M"));
        let kernel = compile_for(&source, at_level(OpLevel::Subgroup)).threads([4, 1, 1]);
        let found = kernel.run(&[zeros::<u64>(64), value(5_i64)]).get::<u64>(0);
        assert_eq!(found[..4], [0, 16, 32, 48].map(expected), "{body}");
    }
}

#[test]
fn an_id_that_changes_an_access_is_refused_there() {
    let store_at = |lines: &str| arith(lines) + "memref.store %c1, %out[%r] : M // here";
    let cases = [
        "%v = memref.load %out[%x] : M // here".into(),
        "memref.store %global, %out[%c0] : M // here".into(),
        store_at("%r = shrui %x, %c3"),
        store_at("%r = remui %x, %c16"),
        store_at("%r = ceildivui %x, %c16"),
        store_at("%r = divui %x, %n"),
        store_at("%r = minui %x, %c4"),
        store_at("%a = addi %x, %n; %r = divui %a, %c16"),
        store_at("%a = addi %x, %c1; %r = divui %a, %c16"),
        store_at("%a = muli %x, %c2; %r = floordivsi %a, %c16"),
        store_at("%a = cmpi sle, %x, %c32; %r = select %a, %c1, %c2"),
        "%id = func.call @id() : () -> index\nmemref.store %c1, %out[%id] : M // here".into(),
        "%first = arith.cmpi eq, %x, %c0 : index\nscf.if %first { // here\nmemref.store %c1, %out[%c0] : M }".into(),
        "scf.for %i = %c0 to %x step %c1 { // here\nmemref.store %i, %out[%c0] : M }".into(),
        "%sum = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c0) -> index {
           %b = arith.addi %a, %x : index scf.yield %b : index
         }"
        .to_owned()
            + &store_at("%r = divui %sum, %c16"),
        "%mask = vector.create_mask %x : vector<4xi1>\n%v = vector.broadcast %c1 : index to vector<4xindex>
         vector.maskedstore %out[%c0], %mask, %v : M, vector<4xi1>, vector<4xindex> // here"
            .into(),
        "%a = arith.index_cast %x : index to i32\n%sum = memref.alloca() : memref<i32, 3>
         %old = memref.atomic_rmw addi %a, %sum[] : (i32, memref<i32, 3>) -> i32 // here"
            .into(),
        "gpu.printf \"%ld\", %x : index // here".into(),
        "%base = arith.index_cast %n : index to i64
         %block = xegpu.create_nd_tdesc %base, shape : [64], strides : [1] : i64 -> !xegpu.tensor_desc<4xi32>
         %v = xegpu.load_nd %block[%x] : !xegpu.tensor_desc<4xi32> -> vector<4xi32> // here"
            .into(),
    ];
    for (body, level) in cases.into_iter().zip([OpLevel::Subgroup, OpLevel::Workgroup].into_iter().cycle()) {
        let source = source(&body);
        let fault = try_compile(&source, at_level(level)).err().unwrap_or_else(|| panic!("{body}")).to_string();
        assert_contains(&fault, "depends on a lane's own id");
        assert_contains(&fault, &format!(":{}:", marked_line(&source)));
    }
}
