//! Layouts are dealt out rightly, or refused at the op that upstream's pass would get wrong.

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
    let kernel = compile_for(&source(body), at_level(OpLevel::Workgroup)).threads([subgroups, 1, 1]);
    let results = kernel.try_run(&[buffer(&(0..64).collect::<Vec<i32>>()), buffer(&[5; 64])]);
    results.map(|results| results.get(1)).map_err(|fault| fault.to_string())
}

fn add_in_place(layout: &str, barrier: &str) -> String {
    let sum = format!("%r = arith.addi %a, %b {{$R ${layout}}} : $V {barrier}");
    load("a", "in", layout) + &load("b", "out", layout) + &sum + &store("r", layout)
}

#[test]
fn what_upstream_gets_right_is_dealt_out() {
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
    type OfRowAndColumn = fn(i32, i32) -> i32;
    let cases: [(String, OfRowAndColumn); _] = [
        (add_in_place("rounds", ""), |y, x| 8 * y + x + 5),
        (add_in_place("rows", "gpu.barrier"), |y, x| 8 * y + x + 5),
        (load("a", "in", "quarters") + transposed + &store("r", "turned"), |y, x| 8 * x + y),
        (load("a", "in", "rounds") + looped + &store("r", "rounds"), |y, x| 3 * (8 * y + x)),
        (stepped.to_owned() + &store("r", "quarters"), |_, x| x),
        (load("a", "in", "rows") + &load("b", "in", "columns") + product + &store("r", "quarters"), |y, x| {
            (0..8).map(|k| (8 * y + k) * (8 * k + x)).sum()
        }),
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
fn what_upstream_may_get_wrong_is_refused() {
    let block = |offsets: &str| format!("%block = xegpu.create_nd_tdesc %in{offsets} : $M -> $T, $quarters>\n");
    let load_with = |how: &str| format!("%r = xegpu.load_nd %block{how} : $T, $quarters> -> $V");
    let (quarters, rounds, bands) = (load("a", "in", "quarters"), load("a", "in", "rounds"), load("a", "in", "bands"));
    let reduce = |from: &str, layout: &str| {
        format!(
            "%r = vector.multi_reduction <add>, %a, %{from} {{$R #xegpu.slice<${layout}, dims = [1]>}} [1] : $V to vector<8xi32>"
        )
    };
    let zeros = |layout: &str| {
        format!("%z = arith.constant {{$R #xegpu.slice<${layout}, dims = [1]>}} dense<0> : vector<8xi32>\n")
    };
    let shared = "%bytes = memref.alloca() : memref<256xi8, 3>
                  %shared = xegpu.create_mem_desc %bytes : memref<256xi8, 3> -> !xegpu.mem_desc<8x8xi32>
                  %one = arith.constant 1 : i32
                  %ones = vector.broadcast %one {$R $quarters} : i32 to $V
                  xegpu.store_matrix %ones, %shared[0, 0] {layout = $quarters} : $V, !xegpu.mem_desc<8x8xi32>";
    let cases = [
        (
            "%block = xegpu.create_nd_tdesc %in : $M -> $T>\n%r = xegpu.load_nd %block[0, 0] {layout = $quarters} : $T> -> $V".into(),
            "the type of its descriptor must have the layout too",
        ),
        (block("") + &load_with("[0, 0] {layout = $turned}"), "its layout differs from its descriptor's"),
        (block("") + &load_with(" {layout = $quarters}"), "either it or its descriptor needs offsets"),
        (block("[0, 0]") + &load_with("[0, 0] {layout = $quarters}"), "and not both"),
        (block("") + &load_with("[0, 0] {layout = $quarters, transpose = array<i64: 1, 0>}"), "packed or transposed"),
        (quarters.clone() + &store("a", "turned"), "the value has another layout"),
        (quarters.clone() + "%r = arith.addi %a, %a : $V", "it needs a layout of its own"),
        (quarters.clone() + "%r = vector.extract %a[0, 0] : i32 from $V", "it cannot have a layout"),
        (quarters.clone() + "%r = xegpu.dpas %a, %a {layout_cd = $quarters} : $V, $V -> $V", "cuts the inner dimension"),
        (quarters.clone() + &zeros("quarters") + &reduce("z", "quarters"), "cuts a dimension that it reduces"),
        (
            quarters.clone() + "%r = xegpu.convert_layout %a <{input_layout = $quarters, target_layout = $turned}> : $V",
            "cannot move tiles",
        ),
        (
            bands + &zeros("bands") + &reduce("z", "bands").replace("%r", "%once") + "\n" + &reduce("once", "bands"),
            "the accumulator must be a splat",
        ),
        (rounds + "%r = vector.transpose %a, [1, 0] {$R $spun} : $V to $V", "both of the dimensions that it swaps"),
        ("%i = memref.load %in[%c0, %c0] : $M\n%r = vector.broadcast %i {$R $rounds} : i32 to $V".into(), "more tiles"),
        ("%r = arith.constant dense<1> : $V".to_owned() + &store("r", "quarters"), "the value has no layout"),
        (
            "%r = arith.constant {$R $rounds} dense<1> : $V // here".to_owned() + &store("r", "rounds") + "\n",
            "the layout of a splat",
        ),
        (add_in_place("rows", ""), "lets several subgroups write a tile"),
        (
            load("a", "out", "quarters") + "%r = vector.transpose %a, [1, 0] {$R $turned} : $V to $V" + &store("r", "turned"),
            "an earlier access to this memory has another layout",
        ),
        (
            quarters + &load("b", "in", "turned") + "%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %a) -> $V { scf.yield %b : $V }",
            "a value that it yields has another layout",
        ),
        (shared.into(), "has not dealt its `sg_layout` out"),
    ];
    for (body, expected) in cases {
        let source = source(&format!("{body} // here"));
        let fault = try_compile(&source, at_level(OpLevel::Workgroup)).err().unwrap_or_else(|| panic!("{body}"));
        assert_contains(&fault.to_string(), expected);
        assert_contains(&fault.to_string(), &format!(":{}:", marked_line(&source)));
    }
}
