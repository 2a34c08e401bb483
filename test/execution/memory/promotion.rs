//! Private arrays in registers.

use super::{script::*, *};

#[track_caller]
fn assert_promoted(kernel: &TestKernel) {
    assert_contains(&kernel.remarks(), "is promoted to registers");
    assert!(!kernel.remarks().contains("stays in memory"), "{}", kernel.remarks());
}

#[test]
fn every_kind_of_access_works_in_registers() {
    for device in devices() {
        let mut target = Target::new(device);
        target.promote_total_registers = 1000;
        assert_promoted(&every_kind(Arena::Private, device, 3).check(target));
    }
}

#[test]
fn strided_and_colliding_lanes_keep_their_order() {
    let mut script = Script::new(Arena::Private, 256);
    script.load_and_store(&lanes_at("i32", (0..8).map(|lane| 4 + 24 * lane)).constant());
    script.load_and_store(&lanes_at("i16", (0..12).map(|lane| lane / 4 * 32 + lane % 4 * 2)).constant());
    script.load_and_store(&lanes_at("i32", [8, 8, 8]).constant());
    script.load_and_store(&lanes_at("i64", (0..9).map(|lane| 128 + lane * 5 % 7 * 4)));
    script.load_and_store(&run_of("i32", 16, 224).masked(|lane| lane < 8));
    script.load_and_store(&run_of("i32", 16, 224).constant().masked(|lane| lane < 8));
    for device in devices() {
        assert_promoted(&script.check(Target::new(device)));
    }
}

/// Fills an array through a moving pointer, then `%rounds` times adds to each odd element the one before it.
const LOOPS: &str = "
    %array = genx.alloca 64 align 4
    %zero = genx.constant 0 : i32
    %one = genx.constant 1 : i32
    %four = genx.constant 4 : i64
    %size = genx.constant 64 : i64
    %end = genx.add %array, %size : i64
    cf.br ^fill(%array, %one : i64, i32)
  ^fill(%p: i64, %x: i32):
    genx.store <private, align 4> %p, %x : (i64, i32) -> ()
    %p1 = genx.add %p, %four : i64
    %x1 = genx.add %x, %x : i32
    %more = genx.icmp ult %p1, %end : i64
    cf.cond_br %more, ^fill(%p1, %x1 : i64, i32), ^round(%zero : i32)
  ^round(%round: i32):
    %again = genx.icmp slt %round, %rounds : i32
    %round1 = genx.add %round, %one : i32
    %first = genx.constant -16 : i32
    cf.cond_br %again, ^element(%first : i32), ^done
  ^element(%i: i32):
    %low = genx.and %i, %one : i32
    %odd = genx.icmp ne %low, %zero : i32
    cf.cond_br %odd, ^update, ^next
  ^update:
    %wide = genx.sext %i : i32 to i64
    %offset = genx.mul %wide, %four : i64
    %at = genx.add %end, %offset : i64
    %before = genx.sub %at, %four : i64
    %a = genx.load <private, align 4> %at : (i64) -> i32
    %b = genx.load <private, align 4> %before : (i64) -> i32
    %sum = genx.add %a, %b : i32
    genx.store <private, align 4> %at, %sum : (i64, i32) -> ()
    cf.br ^next
  ^next:
    %i1 = genx.add %i, %one : i32
    %inside = genx.icmp slt %i1, %zero : i32
    cf.cond_br %inside, ^element(%i1 : i32), ^round(%round1 : i32)
  ^done:
    %all = genx.load <private, align 4> %array : (i64) -> vector<16xi32>
    genx.store <global, align 64> %out, %all : (i64, vector<16xi32>) -> ()";

#[test]
fn an_array_is_carried_through_loops_and_branches() {
    let source = kernel(&["%out", "%rounds: i32"], LOOPS);
    for device in devices() {
        let promoted = compile(&source, device);
        assert_promoted(&promoted);
        for (kernel, rounds) in [(&promoted, 0), (&promoted, 3), (&compile_for(&source, without_promotion(device)), 3)]
        {
            let expected: Vec<u32> = (0..16).map(|i| (1 << i) + i % 2 * rounds * (1 << i) / 2).collect();
            assert_eq!(kernel.run(&[zeros::<u32>(16), value(rounds)]).get::<u32>(0), expected);
        }
    }
}

#[test]
fn the_size_limit_grows_with_the_register_file() {
    for device in devices() {
        for &registers in device.register_counts.iter().filter(|&&registers| registers % 128 == 0) {
            let mut target = Target::new(device);
            (target.registers, target.promote_total_registers) = (registers, 1000);
            let most = 48 * registers / 128;
            for (extra, verdict) in [(0, "is promoted".to_owned()), (4, format!("one array may take {most}"))] {
                let bytes = (most * device.grf_bytes + extra) as usize;
                let mut script = Script::new(Arena::Private, bytes);
                script.load_and_store(&run_of("i32", 4, bytes - 16));
                assert_contains(&script.check(target).remarks(), &verdict);
            }
        }
    }
}
