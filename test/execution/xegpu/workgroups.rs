//! Workgroup-level ops on four subgroups, against results that are worked out here.

use super::*;

/// `$X` in `body` is a layout or a type of the table. `%in` and `%out` have 8 by 8 elements.
fn source(body: &str) -> String {
    let layout = |lists: &str| format!("#xegpu.layout<sg_layout = {lists}>");
    let names = [
        ("$M", "memref<8x8xi32>".into()),
        ("$V", "vector<8x8xi32>".into()),
        ("$T", "!xegpu.tensor_desc<8x8xi32".into()),
        ("$R", "layout_result_0 =".into()),
        ("$quarters", layout("[2, 2], sg_data = [4, 4], order = [1, 0]")),
        ("$turned", layout("[2, 2], sg_data = [4, 4], order = [0, 1]")),
        ("$rounds", layout("[2, 2], sg_data = [2, 2], order = [1, 0]")),
        ("$spun", layout("[2, 2], sg_data = [2, 2], order = [0, 1]")),
        ("$rows", layout("[2, 2], sg_data = [4, 8], order = [1, 0]")),
        ("$columns", layout("[2, 2], sg_data = [8, 4], order = [1, 0]")),
        ("$bands", layout("[2, 1], sg_data = [2, 8]")),
    ];
    names.iter().fold(mlir("%in: $M, %out: $M", body), |source, (name, text): &(_, String)| source.replace(name, text))
}

fn load(name: &str, memory: &str, layout: &str) -> String {
    format!(
        "%{name}_block = xegpu.create_nd_tdesc %{memory} : $M -> $T, ${layout}>
         %{name} = xegpu.load_nd %{name}_block[0, 0] {{layout = ${layout}}} : $T, ${layout}> -> $V\n"
    )
}

fn store(name: &str, layout: &str) -> String {
    format!(
        "\n%to = xegpu.create_nd_tdesc %out : $M -> $T, ${layout}>
         xegpu.store_nd %{name}, %to[0, 0] {{layout = ${layout}}} : $V, $T, ${layout}>"
    )
}

fn run(body: &str, subgroups: u32) -> Result<Vec<i32>, String> {
    let kernel = compile_for(&source(body), at_level(OpLevel::Workgroup)).threads([subgroups, 1, 1]).checked();
    let results = kernel.try_run(&[buffer(&(0..64).collect::<Vec<i32>>()), buffer(&[5; 64])]);
    results
        .inspect(|results| assert!(results.findings().is_empty(), "{body}"))
        .map(|results| results.get(1))
        .map_err(|fault| fault.to_string())
}

fn add_in_place(layout: &str, barrier: &str) -> String {
    let sum = format!("%r = arith.addi %a, %b {{$R ${layout}}} : $V {barrier}");
    load("a", "in", layout) + &load("b", "out", layout) + &sum + &store("r", layout)
}

#[test]
fn tiles_are_dealt_out_and_moved_where_an_op_needs_them() {
    let product = "%x = arith.trunci %a {$R $rows} : $V to vector<8x8xi8>
                   %y = arith.trunci %b {$R $columns} : $V to vector<8x8xi8>
                   %r = xegpu.dpas %x, %y {layout_a = $rows, layout_b = $columns, layout_cd = $quarters}
                       : vector<8x8xi8>, vector<8x8xi8> -> $V";
    let looped = "%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %a) -> $V {
                    %next = arith.addi %sum, %a {$R $rounds} : $V scf.yield %next : $V
                  }";
    let stepped = "%steps = vector.step {$R #xegpu.slice<$quarters, dims = [0]>} : vector<8xindex>
                   %row = arith.index_cast %steps {$R #xegpu.slice<$quarters, dims = [0]>} : vector<8xindex> to vector<8xi32>
                   %r = vector.broadcast %row {$R $quarters} : vector<8xi32> to $V";
    let transposed = "%r = vector.transpose %a, [1, 0] {$R $turned} : $V to $V";
    let row_sums = "%z = arith.constant dense<1> : vector<8xi32>
                    %sums = vector.multi_reduction <add>, %a, %z [1] : $V to vector<8xi32>
                    %r = vector.broadcast %sums : vector<8xi32> to $V";
    let through_shared = "%bytes = memref.alloca() : memref<256xi8, 3>
                          %shared = xegpu.create_mem_desc %bytes : memref<256xi8, 3> -> !xegpu.mem_desc<8x8xi32>
                          xegpu.store_matrix %a, %shared[0, 0] {layout = $rounds} : $V, !xegpu.mem_desc<8x8xi32>
                          %r = xegpu.load_matrix %shared[0, 0] {layout = $turned} : !xegpu.mem_desc<8x8xi32> -> $V";
    let split = "%r = xegpu.dpas %a, %a {layout_a = $quarters, layout_b = $turned} : $V, $V -> $V";
    let square = |y, x| (0..8).map(|k| (8 * y + k) * (8 * k + x)).sum();
    type OfRowAndColumn = fn(i32, i32) -> i32;
    let cases: [(String, OfRowAndColumn); _] = [
        (add_in_place("rounds", ""), |y, x| 8 * y + x + 5),
        (add_in_place("rows", "gpu.barrier"), |y, x| 8 * y + x + 5),
        (load("a", "in", "quarters") + &store("a", "spun"), |y, x| 8 * y + x),
        (load("a", "in", "quarters") + row_sums + &store("r", "rounds"), |_, x| 64 * x + 29),
        (load("a", "in", "bands") + row_sums + &store("r", "bands"), |_, x| 64 * x + 29),
        (load("a", "in", "rounds") + through_shared + &store("r", "turned"), |y, x| 8 * y + x),
        (load("a", "in", "quarters") + split + &store("r", "quarters"), square),
        (load("a", "in", "quarters") + transposed + &store("r", "turned"), |y, x| 8 * x + y),
        (load("a", "in", "rounds") + looped + &store("r", "rounds"), |y, x| 3 * (8 * y + x)),
        (stepped.to_owned() + &store("r", "quarters"), |_, x| x),
        (load("a", "in", "rows") + &load("b", "in", "columns") + product + &store("r", "quarters"), square),
    ];
    for (body, expected) in cases {
        assert_eq!(run(&body, 4), Ok((0..64).map(|at| expected(at / 8, at % 8)).collect()), "{body}");
    }
}

#[test]
fn a_ramp_needs_no_other_op_of_the_vector_dialect() {
    let ramp: Vec<Vec<_>> = (0..8).map(|y| (0..8).map(|x| 8 * x + y).collect()).collect();
    let body = format!(
        "%at = arith.constant {{$R $quarters}} dense<{ramp:?}> : vector<8x8xindex>
         %all = arith.constant {{$R $quarters}} dense<true> : vector<8x8xi1>
         %flat = memref.collapse_shape %in [[0, 1]] : $M into memref<64xi32>
         %r = xegpu.load %flat[%at], %all {{layout = $quarters}} : memref<64xi32>, vector<8x8xindex>, vector<8x8xi1> -> $V"
    );
    assert_eq!(run(&(body + &store("r", "quarters")), 4), Ok(ramp.concat()));
}

#[test]
fn a_launch_must_fit_the_layouts() {
    let copy = load("a", "in", "quarters") + &store("a", "quarters");
    assert_eq!(run(&copy, 6), Ok((0..64).collect()));
    assert_contains(&run(&copy, 3).unwrap_err(), "the layouts need at least 4 subgroups");
    assert_contains(&run(&add_in_place("quarters", ""), 8).unwrap_err(), "the layouts need exactly 4 subgroups");
    let stated = source(&copy).replace("kernel", "kernel attributes {known_block_size = array<i32: 16, 2, 1>}");
    let fault = try_compile(&stated, at_level(OpLevel::Workgroup)).err().unwrap().to_string();
    assert_contains(&fault, "a group size of 64, but `known_block_size` says 32");
}

#[test]
fn what_needs_all_subgroups_is_refused_where_only_some_run() {
    let for_some = |code: String| {
        format!(
            "%id = gpu.subgroup_id : index\n%some = arith.cmpi ult, %id, %c2 : index\nscf.if %some {{\n{code} // here\n}}"
        )
    };
    let cases = [
        (for_some(load("a", "in", "quarters") + &store("a", "turned")), "it needs tiles of other subgroups"),
        (
            load("a", "in", "quarters") + &for_some(load("b", "out", "turned") + &store("a", "quarters")),
            "other subgroups access this memory just before",
        ),
        (
            load("a", "in", "quarters")
                + "%first = vector.extract %a[0, 0] : i32 from $V
                   memref.atomic_rmw addi %first, %out[%c0, %c0] : (i32, $M) -> i32 // here",
            "each subgroup would make this update",
        ),
        (
            "%r = arith.constant {$R #xegpu.layout<sg_layout = [2, 2], sg_data = [3, 4]>} dense<1> : $V // here".into(),
            "does not divide 8 elements evenly",
        ),
    ];
    for (body, expected) in cases {
        let source = source(&body);
        let fault = try_compile(&source, at_level(OpLevel::Workgroup)).err().unwrap_or_else(|| panic!("{body}"));
        assert_contains(&fault.to_string(), expected);
        assert_contains(&fault.to_string(), &format!(":{}:", marked_line(&source)));
    }
}
