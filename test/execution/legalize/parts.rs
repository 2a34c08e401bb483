//! Large vectors whose parts are updated on their own, as ESIMD's views do it.

use fastrand::Rng;

use crate::harness::*;

const LANES: usize = 256;
const ROUNDS: usize = 3;

/// `tile[to] += tile[from]` for so many lanes, through a view of `outer` lanes that starts at `view`.
struct Update {
    view: usize,
    outer: usize,
    to: usize,
    stride: usize,
    from: usize,
    lanes: usize,
}

impl Update {
    fn random(rng: &mut Rng) -> Self {
        let (lanes, stride) = (1 << rng.usize(2..6), rng.choice([1, 1, 1, 2]).unwrap());
        let outer = lanes * stride * rng.usize(1..=2);
        let mut place = |room: usize| {
            let step = rng.choice([1, 16, 32, 32]).unwrap();
            rng.usize(..=room) / step * step
        };
        Self {
            view: place(LANES - outer),
            to: place(outer - lanes * stride),
            from: place(LANES - lanes),
            outer,
            stride,
            lanes,
        }
    }

    /// From `%t{n}` to the next.
    fn text(&self, n: usize) -> String {
        let Self { view, outer, to, stride, from, lanes } = *self;
        let read = |name, source: &str, total, at, count, stride| {
            format!(
                "%{name}{n} = call <{count} x i32> @llvm.genx.rdregioni.v{count}i32.v{total}i32.i16(<{total} x i32> %{source}{n}, \
                 i32 0, i32 {count}, i32 {stride}, i16 {}, i32 0)\n",
                4 * at
            )
        };
        let write = |name: String, base: &str, total, part: &str, at, count, stride| {
            format!(
                "%{name} = call <{total} x i32> @llvm.genx.wrregioni.v{total}i32.v{count}i32.i16.i1(<{total} x i32> %{base}{n}, \
                 <{count} x i32> %{part}{n}, i32 0, i32 {count}, i32 {stride}, i16 {}, i32 0, i1 true)\n",
                4 * at
            )
        };
        [
            read("view", "t", LANES, view, outer, 1),
            read("x", "view", outer, to, lanes, stride),
            read("y", "t", LANES, from, lanes, 1),
            format!("%sum{n} = add <{lanes} x i32> %x{n}, %y{n}\n"),
            write(format!("new{n}"), "view", outer, "sum", to, lanes, stride),
            write(format!("t{}", n + 1), "t", LANES, "new", view, outer, 1),
        ]
        .concat()
    }

    fn apply(&self, tile: &mut [u32]) {
        let addends = tile[self.from..][..self.lanes].to_vec();
        for (lane, added) in addends.into_iter().enumerate() {
            let sum = &mut tile[self.view + self.to + lane * self.stride];
            *sum = sum.wrapping_add(added);
        }
    }
}

/// A declaration for each function that `text` calls.
fn declarations(text: &str) -> String {
    let declare = |line: &str| {
        let (head, arguments) = line.split_once("call ")?.1.split_once('(')?;
        let types = Vec::from_iter(arguments.split(", ").map(crate::text::type_of));
        Some(format!("declare {head}({})\n", types.join(", ")))
    };
    text.lines().filter_map(declare).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn views_of_a_tile_are_updated_in_a_loop() {
    for (seed, device) in (0..48).zip(Device::all().iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let updates = Vec::from_iter((0..rng.usize(1..8)).map(|_| Update::random(rng)));
        let (body, last) = (String::from_iter(updates.iter().zip(0..).map(|(it, n)| it.text(n))), updates.len());
        let source = format!(
            "define spir_kernel void @k(ptr addrspace(1) %data, i32 %n) {{
             entry:\n %first = load <{LANES} x i32>, ptr addrspace(1) %data, align 64\n br label %loop
             loop:\n %i = phi i32 [0, %entry], [%next, %loop]\n %t0 = phi <{LANES} x i32> [%first, %entry], [%t{last}, %loop]
               {body} %next = add i32 %i, 1\n %again = icmp ult i32 %next, %n\n br i1 %again, label %loop, label %done
             done:\n store <{LANES} x i32> %t{last}, ptr addrspace(1) %data, align 64\n ret void }}\n{}",
            declarations(&body)
        );
        let mut tile = dwords(LANES);
        let found = compile(&source, device).run(&[buffer(&tile), value(ROUNDS as u32)]).get::<u32>(0);
        (0..ROUNDS).flat_map(|_| &updates).for_each(|update| update.apply(&mut tile));
        assert_eq!(found, tile, "{source}");
    }
}

#[test]
fn gathers_of_neighbouring_dwords_are_one_message() {
    let field = |n| {
        format!(
            "%at{n} = add V, splat (i64 {})\n %p{n} = inttoptr <16 x i64> %at{n} to <16 x ptr addrspace(1)>
             %f{n} = call <16 x i32> @llvm.masked.gather.v16i32.v16p1(<16 x ptr addrspace(1)> align 4 %p{n}, <16 x i1> splat (i1 true), <16 x i32> poison)\n",
            4 * n
        )
    };
    let source = format!(
        "define spir_kernel void @k(ptr addrspace(1) %pixels, <16 x i64> %offsets, ptr addrspace(1) %out) {{
           %first = getelementptr i8, ptr addrspace(1) %pixels, <16 x i64> %offsets
           %base = ptrtoint <16 x ptr addrspace(1)> %first to <16 x i64>\n {}
           %difference = sub <16 x i32> %f0, %f1\n %r = mul <16 x i32> %difference, %f2
           store <16 x i32> %r, ptr addrspace(1) %out\n ret void }}",
        String::from_iter((0..3).map(field)).replace('V', "<16 x i64> %base")
    );
    let (pixels, places) = (dwords(64), Vec::from_iter((0..16).map(|lane| lane * 23 % 61)));
    let expected = places.iter().map(|&at| pixels[at].wrapping_sub(pixels[at + 1]).wrapping_mul(pixels[at + 2]));
    let offsets = Vec::from_iter(places.iter().map(|&at| 4 * at as u64));
    assert_computes(
        devices(),
        &source,
        &[buffer(&pixels), vector(&offsets), zeros::<u32>(16)],
        &Vec::from_iter(expected),
    );
    assert_eq!(compile(&source, device("pvc")).visa().matches("lsc_load").count(), 1);
}

#[test]
fn addresses_do_not_wait_in_registers_between_loads_and_stores() {
    const ROWS: usize = 80;
    let load = |n| {
        format!(
            "%at{} = getelementptr i32, ptr addrspace(1) %at{n}, i64 %pitch
             %row{n} = load <16 x i32>, ptr addrspace(1) %at{n}, align 4\n",
            n + 1
        )
    };
    let store = |n| format!("store <16 x i32> %row{}, ptr addrspace(1) %at{n}, align 4\n", ROWS - 1 - n);
    let source = format!(
        "define spir_kernel void @k(i64 %pitch, ptr addrspace(1) %at0) {{\n{}{} ret void }}",
        String::from_iter((0..ROWS).map(load)),
        String::from_iter((0..ROWS).map(store))
    );
    let rows = dwords(16 * ROWS);
    assert_computes(
        devices(),
        &source,
        &[value(16_u64), buffer(&rows)],
        &Vec::from_iter(rows.rchunks(16).flatten().copied()),
    );
    let peak = compile(&source, device("pvc")).compiled().report(None).kernels[0].pressure.peak_registers;
    assert!(peak < ROWS as u32 + 12, "{peak} registers");
}

#[test]
fn indexed_copies_that_follow_each_other_do_not_spill() {
    let copy = |n| {
        format!(
            "%p{n} = getelementptr <128 x i32>, ptr addrspace(1) %data, i32 {n}
             %v{n} = load volatile <128 x i32>, ptr addrspace(1) %p{n}, align 4
             %x{n} = extractelement <128 x i32> %v{n}, i32 %i
             %q{n} = getelementptr i32, ptr addrspace(1) %out, i32 {n}
             store volatile i32 %x{n}, ptr addrspace(1) %q{n}\n"
        )
    };
    let body = String::from_iter((0..24).map(copy));
    let source = format!(
        "define spir_kernel void @k(ptr addrspace(1) %data, i32 %i, ptr addrspace(1) %out) {{ {body} ret void }}"
    );
    let (data, kernel) = (dwords(24 * 128), compile(&source, device("bmg")).shipped());
    let expected = Vec::from_iter(data.chunks(128).map(|row| row[77]));
    assert_eq!(kernel.run(&[buffer(&data), value(77), zeros::<u32>(24)]).get::<u32>(2), expected);
    let zebin = crate::machine::ocloc().zebin(kernel.compiled()).unwrap();
    assert_eq!(kernel.compiled().report(Some(&zebin)).kernels[0].native.as_ref().unwrap().spill_bytes, 0);
}

#[test]
fn an_element_of_a_row_is_updated_by_two_indices_without_a_copy_of_the_row() {
    let source = "!all = vector<64xi32>\n!row = vector<16xi32>
        func.func @k(%row: i16, %column: i16, %data: memref<64xi32>) attributes {genx.kernel} {
          %0 = arith.constant 0 : index
          %all = vector.load %data[%0] : memref<64xi32>, !all
          %view = genx.read %all <16 [0, 16, 1]> at %row : (!all, i16) -> !row
          %old = genx.read %view <1 [0, 2, 2]> at %column : (!row, i16) -> vector<2xi32>
          %new = genx.mul %old, %old : vector<2xi32>
          %changed = genx.write %view, %new <1 [0, 2, 2]> at %column : (!row, vector<2xi32>, i16) -> !row
          %result = genx.write %all, %changed <16 [0, 16, 1]> at %row : (!all, !row, i16) -> !all
          vector.store %result, %data[%0] : memref<64xi32>, !all
          return }";
    for (row, column) in [(-1, 0), (0, 12), (2, -1), (1, 7)] {
        let mut expected = dwords(64);
        let arguments = [value(64 * row as i16), value(4 * column as i16), buffer(&expected)];
        for at in [17, 19].map(|lane| (lane + 16 * row + column) as usize) {
            expected[at] = expected[at].wrapping_mul(expected[at]);
        }
        assert_computes(devices(), source, &arguments, &expected);
    }
    assert_eq!(compile(source, device("pvc")).visa().matches("addr_add").count(), 1);
}

#[test]
fn a_masked_write_of_a_whole_part_needs_no_select_of_qwords() {
    let source = "!all = vector<96xi64>\n!part = vector<32xi64>
        func.func @k(%data: memref<96xi64>) attributes {genx.kernel} {
          %0 = arith.constant 0 : index
          %part = vector.load %data[%0] : memref<96xi64>, !part
          %sevens = genx.constant dense<7> : !all
          %first = vector.constant_mask [5] : vector<32xi1>
          %all = genx.write %sevens, %part <32 [0, 32, 1]> if %first : (!all, !part, vector<32xi1>) -> !all
          vector.store %all, %data[%0] : memref<96xi64>, !all
          return }";
    let (data, mut expected) = (Vec::from_iter((1..=96).map(|lane: i64| lane << 33)), [7; 96]);
    expected[32..37].copy_from_slice(&data[..5]);
    assert_computes(devices(), source, &[buffer(&data)], &expected);
}
