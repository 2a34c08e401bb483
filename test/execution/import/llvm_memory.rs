//! LLVM's loads, stores, pointers and atomics.

use super::*;

fn counting(bytes: u8) -> Vec<u8> {
    (1..=bytes).collect()
}

#[test]
fn an_aggregate_moves_its_fields_and_not_its_padding() {
    let ty = "{i8, i64, [2 x <3 x i16>], <{i8, i32}>, ptr addrspace(3), i24, ptr, <2 x ptr addrspace(1)>}";
    let body = format!("%x = load {ty}, ptr addrspace(1) %in\nstore {ty} %x, ptr addrspace(1) %out");
    let fields = [0..1, 8..16, 16..22, 24..30, 32..37, 40..44, 44..47, 48..56, 64..80];
    let is_field = |at| fields.iter().any(|field| field.contains(&at));
    let expected: Vec<u8> = (0..80).map(|at| if is_field(at) { at + 1 } else { 0 }).collect();
    check_llvm(&body, "", &counting(80), &expected);
}

#[test]
fn the_data_layout_places_fields() {
    let body = "%x = load {i8, i64, ptr addrspace(3)}, ptr addrspace(1) %in, align 4
        %field = extractvalue {i8, i64, ptr addrspace(3)} %x, 1
        store {i64, ptr addrspace(3)} zeroinitializer, ptr addrspace(1) %out, align 4
        store i64 %field, ptr addrspace(1) %out, align 4";
    let source = format!("target datalayout = \"e-i64:32\"\n{}", llvm(body, ""));
    check(&source, &[buffer(&[1, 2, 3, 4, 5]), buffer(&[9; 5])], &[2, 3, 0, 0, 9]);
}

#[test]
fn predicates_are_packed_bits_in_memory() {
    let body = "%m = load <13 x i1>, ptr addrspace(1) %in, align 1
        %one = load i1, ptr addrspace(1) %in
        %flipped = xor <13 x i1> %m, splat (i1 true)
        %eight = shufflevector <13 x i1> %m, <13 x i1> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 9, i32 10, i32 11, i32 12>
        %bytes = zext <8 x i1> %eight to <8 x i8>";
    let body = body.to_owned() + &stores(&["<13 x i1> %flipped", "i1 %one", "<8 x i8> %bytes"]);
    check_llvm(&body, "", &[0b1_0110_0000_1101_u16], &[0b1111_0010_u8, 0b0_1001, 1, 1, 0, 1, 1, 1, 1, 0, 1]);
}

#[test]
fn indices_are_signed_and_may_be_vectors() {
    let body = "%back = load i8, ptr addrspace(1) %in
        %end = getelementptr [4 x <3 x i32>], ptr addrspace(1) %in, i64 1
        %last = getelementptr <3 x i32>, ptr addrspace(1) %end, i8 %back, i32 2
        %a = load i32, ptr addrspace(1) %last
        %lane = insertelement <4 x i8> <i8 -2, i8 -4, i8 poison, i8 100>, i8 %back, i32 2
        %each = getelementptr {i32, [3 x i32]}, ptr addrspace(1) %end, <4 x i8> %lane, i32 1, i32 0
        %mask = icmp slt <4 x i8> %lane, zeroinitializer
        %b = call <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)> align 4 %each, <4 x i1> %mask, <4 x i32> splat (i32 77))";
    let input: Vec<i32> = [-1].into_iter().chain(1..16).collect();
    check_llvm(&(body.to_owned() + &stores(&["i32 %a", "<4 x i32> %b"])), "", &input, &[14, 9, 1, 13, 77]);
}

#[test]
fn masked_lanes_touch_no_memory() {
    let body = "%count = load i16, ptr addrspace(1) %in
        %lane = insertelement <8 x i16> poison, i16 %count, i32 0
        %counts = shufflevector <8 x i16> %lane, <8 x i16> poison, <8 x i32> zeroinitializer
        %steps = call <8 x i16> @llvm.stepvector.v8i16()
        %mask = icmp ult <8 x i16> %steps, %counts
        %x = call <8 x i16> @llvm.masked.load.v8i16.p1(ptr addrspace(1) align 2 %in, <8 x i1> %mask, <8 x i16> %steps)
        %y = call <8 x i16> @llvm.vector.reverse(<8 x i16> %x)
        call void @llvm.masked.store.v8i16.p1(<8 x i16> %y, ptr addrspace(1) align 2 %out, <8 x i1> %mask)";
    check_llvm(body, "", &[5_i16, 10, 20, 30, 40], &[7_i16, 6, 5, 40, 30]);
}

#[test]
fn copies_and_fills() {
    let body = "call void @llvm.memset.p1.i32(ptr addrspace(1) align 4 %out, i8 -3, i32 400, i1 false)
        call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 201, i1 false)
        %later = getelementptr i8, ptr addrspace(1) %out, i32 8
        call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) align 4 %later, ptr addrspace(1) align 4 %out, i32 300, i1 false)";
    let mut expected = [counting(201), vec![253; 199], vec![0; 4]].concat();
    expected.copy_within(..300, 8);
    check_llvm(body, "", &counting(201), &expected);
}

#[test]
fn constant_tables_are_indexed_at_run_time() {
    let tables = "@squares = internal addrspace(2) constant [2 x [3 x i16]] [[3 x i16] [i16 0, i16 1, i16 4], [3 x i16] [i16 9, i16 16, i16 25]]
        @pairs = internal addrspace(2) constant [2 x {i8, i16}] [{i8, i16} zeroinitializer, {i8, i16} {i8 1, i16 -2}]
        @text = private addrspace(1) constant [4 x i8] c\"a\\FFc\\00\"";
    let body = "%i = load i32, ptr addrspace(1) %in
        %positive = icmp sgt i32 %i, 0
        br i1 %positive, label %look, label %done
      look:
        %pa = getelementptr [2 x [3 x i16]], ptr addrspace(2) @squares, i32 0, i32 %i, i32 %i
        %pb = getelementptr {i8, i16}, ptr addrspace(2) @pairs, i32 %i, i32 1
        %pc = getelementptr i8, ptr addrspace(1) @text, i32 %i
        %a = load i16, ptr addrspace(2) %pa
        %b = load i16, ptr addrspace(2) %pb
        %c = load i16, ptr addrspace(1) %pc, align 1";
    let body = body.to_owned() + &stores(&["i16 %a", "i16 %b", "i16 %c"]) + "br label %done\ndone:";
    check_llvm(&body, tables, &[1], &[16_i16, -2, 0x63ff]);
}

#[test]
fn a_generic_pointer_reaches_each_space() {
    let rest = "@shared = internal addrspace(3) global [4 x i32] undef
        define void @count(ptr addrspace(4) %first, i32 %from) {
          entry: br label %loop
          loop: %p = phi ptr addrspace(4) [%first, %entry], [%next, %loop]
                %n = phi i32 [%from, %entry], [%more, %loop]
                store i32 %n, ptr addrspace(4) %p
                %more = add i32 %n, 1
                %next = getelementptr i32, ptr addrspace(4) %p, i32 1
                %end = getelementptr i32, ptr addrspace(4) %first, i32 4
                %again = icmp ne ptr addrspace(4) %next, %end
                br i1 %again, label %loop, label %done
          done: ret void
        }";
    let body = "%own = alloca [4 x i32], align 16
        %private = addrspacecast ptr %own to ptr addrspace(4)
        %global = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
        call void @count(ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), i32 10)
        call void @count(ptr addrspace(4) %private, i32 20)
        call void @count(ptr addrspace(4) %global, i32 30)
        %a = load <4 x i32>, ptr addrspace(3) @shared, align 4
        %b = load <4 x i32>, ptr %own
        %c = load <4 x i32>, ptr addrspace(1) %in";
    let body = body.to_owned() + &stores(&["<4 x i32> %a", "<4 x i32> %b", "<4 x i32> %c"]);
    check_llvm(&body, rest, &[0; 4], &[10, 11, 12, 13, 20, 21, 22, 23, 30, 31, 32, 33]);
}

#[test]
fn every_atomic_update() {
    type Update = fn(u32, u32) -> u32;
    let updates: [(&str, Update); 15] = [
        ("xchg", |_, y| y),
        ("add", u32::wrapping_add),
        ("sub", u32::wrapping_sub),
        ("and", |x, y| x & y),
        ("nand", |x, y| !(x & y)),
        ("or", |x, y| x | y),
        ("xor", |x, y| x ^ y),
        ("max", |x, y| (x as i32).max(y as i32) as u32),
        ("min", |x, y| (x as i32).min(y as i32) as u32),
        ("umax", u32::max),
        ("umin", u32::min),
        ("uinc_wrap", |x, y| if x >= y { 0 } else { x + 1 }),
        ("udec_wrap", |x, y| if x == 0 || x > y { y } else { x - 1 }),
        ("usub_cond", |x, y| x.checked_sub(y).unwrap_or(x)),
        ("usub_sat", u32::saturating_sub),
    ];
    let update = |(at, (name, _)): (usize, &(&str, _))| {
        format!(
            "%p{at} = getelementptr [2 x i32], ptr addrspace(1) %out, i32 {at}
             %old{at} = atomicrmw {name} ptr addrspace(1) %p{at}, i32 %y syncscope(\"device\") acq_rel
             %q{at} = getelementptr i32, ptr addrspace(1) %p{at}, i32 1
             store atomic i32 %old{at}, ptr addrspace(1) %q{at} release, align 4\n"
        )
    };
    let each: String = updates.iter().enumerate().map(update).collect();
    let source = llvm(&format!("%y = load atomic i32, ptr addrspace(1) %in acquire, align 4\n{each}"), "");
    for (x, y) in [(0, 6), (5, 6), (0xffff_fff3, 6)] {
        check(&source, &[buffer(&[y]), buffer(&[x; 30])], updates.map(|(_, update)| [update(x, y), x]).as_flattened());
    }
}

#[test]
fn compare_exchange_says_whether_it_did() {
    let body = "%first = cmpxchg ptr addrspace(1) %in, i32 5, i32 8 seq_cst seq_cst
        %second = cmpxchg ptr addrspace(1) %in, i32 5, i32 9 monotonic monotonic
        %now = load volatile i32, ptr addrspace(1) %in";
    let body = body.to_owned() + &stores(&["{i32, i1} %first", "{i32, i1} %second", "i32 %now"]);
    check_llvm(&body, "", &[5], &[5, 1, 8, 0, 8]);
}

#[test]
fn a_lane_index_past_the_end_harms_nothing() {
    let body = "%x = load <6 x i32>, ptr addrspace(1) %in, align 4
        %i = extractelement <6 x i32> %x, i32 0
        %far = extractelement <6 x i32> %x, i32 1
        %poison = insertelement <6 x i32> %x, i32 9, i32 %far
        %inside = icmp ult i32 %far, 6
        %safe = select i1 %inside, <6 x i32> %poison, <6 x i32> %x
        %a = extractelement <6 x i32> %safe, i32 %i
        %odd = trunc <6 x i32> %x to <6 x i1>
        %set = insertelement <6 x i1> %odd, i1 true, i32 %i
        %bits = bitcast <6 x i1> %set to i6
        %b = zext i6 %bits to i32";
    check_llvm(&(body.to_owned() + &stores(&["i32 %a", "i32 %b"])), "", &[4, 5000, 1, 2, 60, 3], &[60, 0b110100]);
}

#[test]
fn a_table_is_filled_whichever_path_reaches_it_first() {
    let rest = "@number = internal addrspace(2) constant i32 42
        @pointer = internal addrspace(2) constant ptr addrspace(2) @number
        define i32 @look() {
          %p = load ptr addrspace(2), ptr addrspace(2) @pointer
          %x = load i32, ptr addrspace(2) %p
          ret i32 %x
        }";
    let body = "%which = load i1, ptr addrspace(1) %in
        br i1 %which, label %first, label %second
      first: %a = call i32 @look()
        br label %done
      second: %b = call i32 @look()
        br label %done
      done: %x = phi i32 [%a, %first], [%b, %second]
        store i32 %x, ptr addrspace(1) %out";
    [0_u8, 1].into_iter().for_each(|which| check_llvm(body, rest, &[which], &[42]));
}

#[test]
fn a_vector_of_one_lane_is_a_scalar() {
    let body = "%lane = bitcast ptr addrspace(1) %in to <1 x ptr addrspace(1)>
        %next = getelementptr i32, <1 x ptr addrspace(1)> %lane, <1 x i32> splat (i32 1)
        %p = bitcast <1 x ptr addrspace(1)> %next to ptr addrspace(1)
        %x = load <1 x i32>, ptr addrspace(1) %p
        %y = shufflevector <1 x i32> %x, <1 x i32> splat (i32 3), <3 x i32> <i32 0, i32 1, i32 0>
        %z = freeze <3 x i32> %y
        store <3 x i32> %z, ptr addrspace(1) %out";
    check_llvm(body, "", &[1, 2], &[2, 3, 2]);
}

#[test]
fn a_thread_has_its_own_copy_of_a_private_global() {
    let body = "%id = call <3 x i32> @llvm.genx.local.id.v3i32()
        %y = extractelement <3 x i32> %id, i32 1
        %old = load i32, ptr @own
        %new = add i32 %old, %y
        store i32 %new, ptr @own
        call void @llvm.genx.barrier()
        %x = load i32, ptr @own
        %to = getelementptr i32, ptr addrspace(1) %out, i32 %y
        store i32 %x, ptr addrspace(1) %to";
    let rest = "@own = internal global i32 10
        declare <3 x i32> @llvm.genx.local.id.v3i32()
        declare void @llvm.genx.barrier()";
    let kernel = compile(&llvm(body, rest), device("dg2")).threads([1, 3, 1]);
    assert_eq!(kernel.run(&[zeros::<i32>(1), zeros::<i32>(3)]).get::<i32>(1), [10, 11, 12]);
}

#[test]
fn packed_pointers_are_as_wide_as_the_data_layout_says() {
    let body = "%from = addrspacecast ptr addrspace(1) %in to ptr
        %to = addrspacecast ptr addrspace(1) %out to ptr
        %spread = call <3 x P> @llvm.masked.expandload(ptr align 8 %from, <3 x i1> <i1 1, i1 0, i1 1>, <3 x P> zeroinitializer)
        call void @llvm.masked.compressstore(<3 x P> %spread, ptr align 8 %to, <3 x i1> <i1 0, i1 1, i1 1>)";
    let source = format!("target datalayout = \"e-p:64:64\"\n{}", llvm(&body.replace('P', "ptr addrspace(3)"), ""));
    check(&source, &[buffer(&[16_u64, 32, 48]), buffer(&[9_u64; 3])], &[0_u64, 32, 9]);
}
