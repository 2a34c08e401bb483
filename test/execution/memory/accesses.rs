//! Loads, stores, gathers and scatters, and the layout of what they go to.

use super::{script::*, *};

#[test]
fn every_kind_of_access_works_in_every_space() {
    for device in devices() {
        for (number, arena) in [Arena::Global, Arena::Slm, Arena::Private].into_iter().enumerate() {
            every_kind(arena, device, number).check(without_promotion(device));
        }
    }
}

/// The simulator stops at the first byte outside the buffer.
#[test]
fn runs_stay_inside_a_buffer_that_they_end_with() {
    for device in devices() {
        let bytes = 704 + [0, 1, 2, 4, 7, 8, 12, 16][turn(device)];
        let mut script = Script::new(Arena::Global, bytes);
        for offset in share([0, 8, 132, 400, 512, 592, 630, 656, 680, 699, 700, 702], device, 4) {
            script.load_and_store(&run_of("i8", bytes - offset, offset));
        }
        script.load_and_store(&run_of("i32", 45, (bytes - 80) / 4 * 4).masked(|lane| lane < 20));
        script.check(Target::new(device));
    }
}

#[test]
fn the_highest_lane_of_a_scatter_wins() {
    for device in devices() {
        for arena in share([Arena::Global, Arena::Slm], device, 2) {
            let mut script = Script::new(arena, 256);
            script.store(&lanes_at("i32", (0..70).map(|lane| lane % 5 * 4)));
            script.store(&lanes_at("i64", (0..21).map(|lane| 64 + lane % 4 * 8)).masked(|lane| lane != 20));
            script.store(&lanes_at("i64", (0..19).map(|lane| 128 + lane * 5 % 7 * 4)));
            script.store(&lanes_at("f32", (0..11).map(|lane| 192 + lane * 3 % 7)));
            script.check(Target::new(device));
        }
    }
}

#[test]
fn constant_masks_enable_the_right_lanes() {
    for device in devices() {
        let mut script = Script::new(Arena::Global, 128);
        for enabled in share([0..0, 0..5, 3..4, 2..12, 0..12], device, 5) {
            script.load_and_store(&run_of("i16", 12, 32).constant_mask(|lane| enabled.contains(&lane)));
            script.load_and_store(
                &lanes_at("i32", (0..12).map(|lane| lane * 8)).constant_mask(|lane| enabled.contains(&lane)),
            );
        }
        script.load_and_store(&run_of("i64", 12, 8).constant_mask(|lane| lane % 3 == 1));
        script.check(Target::new(device));
    }
}

#[test]
fn gathers_of_consecutive_or_equal_addresses_become_blocks() {
    let mut script = Script::new(Arena::Global, 256);
    script.load_and_store(&lanes_at("f32", (0..32).map(|lane| 64 + 4 * lane)).constant());
    script.load(&lanes_at("i32", [12; 16]).constant());
    for device in lsc_devices() {
        let kernel = script.check(Target::new(device));
        assert_eq!([count(&kernel, "lsc_"), count(&kernel, "d32x32t")], [6, 4]);
    }
}

/// `first + lane` wraps in 32 bits unless `first` is known to leave room.
#[test]
fn narrow_indices_are_consecutive_only_if_they_cannot_wrap() {
    let source = |shift| {
        let body = format!(
            "%shift = genx.constant {shift} : i8
             %first = genx.shl %n, %shift : i8
             %all = genx.read %first <0 [0, 8, 0]> : (i8) -> vector<8xi8>
             %lanes = genx.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : vector<8xi8>
             %index = genx.add %all, %lanes : vector<8xi8>
             %wide = genx.zext %index : vector<8xi8> to vector<8xi64>
             %four = genx.constant dense<4> : vector<8xi64>
             %offset = genx.mul %wide, %four : vector<8xi64>
             %base = genx.read %in <0 [0, 8, 0]> : (i64) -> vector<8xi64>
             %at = genx.add %base, %offset : vector<8xi64>
             %x = genx.gather <global, align 4> %at : (vector<8xi64>) -> vector<8xi32>
             genx.store <global, align 32> %out, %x : (i64, vector<8xi32>) -> ()"
        );
        kernel(&["%in", "%out", "%n: i8"], &body)
    };
    let table: Vec<u32> = (0..256).collect();
    for (shift, blocks) in [(2, 1), (3, 2)] {
        for device in lsc_devices() {
            let kernel = compile(&source(shift), device);
            let results = kernel.run(&[buffer(&table), zeros::<u32>(8), value(63_u8)]);
            assert_eq!(results.get::<u32>(1), Vec::from_iter((0..8).map(|lane| ((63 << shift) + lane) % 256)));
            assert_eq!(count(&kernel, "d32x8t"), blocks);
        }
    }
}

#[test]
fn volatile_accesses_are_all_kept_and_move_each_byte_once() {
    let body = "%a = genx.load <global, align 4, volatile = true> %p : (i64) -> vector<15xi32>
                %b = genx.load <global, align 4, volatile = true> %p : (i64) -> vector<15xi32>";
    let mut script = Script::new(Arena::Global, 200);
    script.load_and_store(&run_of("i16", 45, 4).volatile());
    script.load_and_store(&lanes_at("i64", (0..9).map(|lane| 8 * lane)).constant().volatile());
    for device in devices() {
        script.check(Target::new(device));
    }
    let kernel = compile(&kernel(&["%p"], body), device("pvc"));
    assert_eq!(["d32x8t", "d32x4t", "d32x3t", "lsc_load"].map(|text| count(&kernel, text)), [2, 2, 2, 6]);
}

#[test]
fn offsets_are_immediate_only_where_that_is_free() {
    let mut script = Script::new(Arena::Global, (1 << 19) + 64);
    for offset in [0x1234, 0x2346, 1 << 19] {
        script.load(&run_of("i16", 1, offset).constant());
    }
    for device in lsc_devices() {
        let kernel = script.check(Target::new(device));
        let immediates = ["+0x1234]", "+0x2346]", "+0x80000]"].map(|text| count(&kernel, text));
        assert_eq!(immediates, [device.lsc_immediate_offsets.into(), 0, 0]);
    }
}

#[test]
fn blocks_and_arrays_do_not_overlap_and_are_aligned() {
    let extents = [(3, 1), (40, 8), (1, 1), (16, 256), (6, 2)];
    for (space, address, declaration) in [("slm", "i32", "slm \"block#\""), ("private", "i64", "alloca")] {
        let (mut fill, mut report) = (String::new(), String::new());
        for (n, (bytes, align)) in extents.into_iter().enumerate() {
            let (all, declaration) = (ty("i8", bytes), declaration.replace('#', &n.to_string()));
            let contents = if bytes == 1 { n.to_string() } else { format!("dense<{n}>") };
            fill += &format!(
                "%p{n} = genx.{declaration} {bytes} align {align}
                 %v{n} = genx.constant {contents} : {all}
                 genx.store <{space}, align 1> %p{n}, %v{n} : ({address}, {all}) -> ()\n"
            );
            report += &format!(
                "%w{n} = genx.load <{space}, align 1> %p{n} : ({address}) -> {all}
                 genx.store <global, align 64> %out{n}, %w{n} : (i64, {all}) -> ()
                 %low{n} = genx.trunc %p{n} : {address} to i8
                 %end{n} = genx.constant {bytes} : i64
                 %at{n} = genx.add %out{n}, %end{n} : i64
                 genx.store <global, align 1> %at{n}, %low{n} : (i64, i8) -> ()\n"
            );
        }
        let source = kernel(&["%out0", "%out1", "%out2", "%out3", "%out4"], &(fill + &report));
        for device in devices() {
            let results = compile(&source, device).run(&extents.map(|(bytes, _)| zeros::<u8>(bytes + 1)));
            for (n, (bytes, align)) in extents.into_iter().enumerate() {
                let out = results.get::<u8>(n);
                assert_eq!((&out[..bytes], usize::from(out[bytes]) % align), (&vec![n as u8; bytes][..], 0));
            }
        }
    }
}

#[test]
fn slm_may_fill_the_device_but_not_exceed_it() {
    let source = |bytes: u32| {
        let body = format!(
            "%small = genx.slm \"small\" 4 align 4
             %large = genx.slm \"large\" {} align 4
             genx.store <slm, align 4> %small, %large : (i32, i32) -> ()",
            bytes - 4
        );
        kernel(&[], &body)
    };
    for device in devices() {
        compile(&source(device.slm_bytes), device).run(&[]);
        let needed = device.slm_bytes + 1;
        assert_refused(&source(needed), device, "bytes of shared local memory, and");
    }
}

#[test]
fn threads_exchange_values_across_a_fence_and_a_barrier() {
    let body = "%id = genx.launch local_id x
                %two = genx.constant 2 : i32
                %mine = genx.shl %id, %two : i32
                %last = genx.constant 12 : i32
                %theirs = genx.sub %last, %mine : i32
                %block = genx.slm \"ids\" 16 align 4
                %to = genx.add %block, %mine : i32
                %from = genx.add %block, %theirs : i32
                genx.store <slm, align 4> %to, %id : (i32, i32) -> ()
                genx.fence group
                genx.barrier
                %seen = genx.load <slm, align 4> %from : (i32) -> i32
                %wide = genx.zext %mine : i32 to i64
                %at = genx.add %out, %wide : i64
                genx.store <global, align 4> %at, %seen : (i64, i32) -> ()
                genx.fence gpu";
    for device in devices() {
        let results = compile(&kernel(&["%out"], body), device).threads([4, 1, 1]).run(&[zeros::<u32>(4)]);
        assert_eq!(results.get::<u32>(0), [3, 2, 1, 0]);
    }
}
