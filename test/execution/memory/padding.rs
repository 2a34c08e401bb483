//! Stores that are widened to 16-byte windows.

use super::{script::*, *};

/// Offsets and sizes that need either pad, both or none, in one window and in many.
fn stores(arena: Arena, device: &Device) -> Script {
    let mut script = Script::new(arena, 512);
    let bytes =
        [(0, 32), (0, 5), (0, 20), (4, 12), (7, 25), (3, 2), (9, 14), (4, 36), (4, 48), (0, 36), (4, 44), (15, 130)];
    let others = [("i64", 1, 4), ("i1", 1, 6), ("i1", 11, 9), ("f64", 3, 2), ("f16", 3, 14)];
    let mut start = 0;
    let stores = bytes.map(|(offset, bytes)| ("i8", bytes, offset)).into_iter().chain(others);
    for (element, lanes, offset) in share(stores, device, 4) {
        let windows = (offset + lanes * size(element)).next_multiple_of(16);
        start = if start + windows > 512 { 0 } else { start };
        script.store(&run_of(element, lanes, start + offset).constant());
        start += windows;
    }
    script
}

#[test]
fn padded_stores_keep_the_bytes_around_them() {
    for device in devices() {
        for arena in [Arena::Private, Arena::Owned("bytes = 512")] {
            let kernel = stores(arena, device).check(without_promotion(device));
            let partial = |line: &&str| {
                line.contains("lsc_store") && ["c32", "d32t", "d32x2t", "d32x3t"].iter().any(|size| line.contains(size))
            };
            assert_eq!(kernel.visa().lines().find(partial), None);
        }
    }
}

#[test]
fn padding_never_leaves_the_region() {
    let mut script = Script::new(Arena::Owned("bytes = 26"), 26);
    for (offset, bytes) in [(16, 4), (18, 8), (2, 20), (25, 1)] {
        script.store(&run_of("i8", bytes, offset).constant());
    }
    for device in devices() {
        script.check(Target::new(device));
    }
}

#[test]
fn threads_keep_their_neighbours_stores() {
    let body = "%id = genx.launch local_id x
                %wide = genx.zext %id : i32 to i64
                %pitch = genx.constant 20 : i64
                %offset = genx.mul %wide, %pitch : i64
                %start = genx.add %p, %offset : i64
                %mine = genx.own %start <bytes = 20, align = 4>
                %all = genx.read %id <0 [0, 5, 0]> : (i32) -> vector<5xi32>
                genx.store <global, align 4> %mine, %all : (i64, vector<5xi32>) -> ()";
    for device in devices() {
        let results = compile(&kernel(&["%p"], body), device).threads([4, 1, 1]).run(&[zeros::<u32>(20)]);
        assert_eq!(results.get::<u32>(0), Vec::from_iter((0..20).map(|index| index / 5)));
    }
}

#[test]
fn a_regions_policy_goes_on_its_stores() {
    let mut script = Script::new(Arena::Owned("kind = rt_hot_zone, bytes = 64, l1 = write_back, l3 = write_back"), 64);
    script.store(&run_of("i32", 2, 20).constant());
    script.store(&lanes_at("i32", [0, 40, 8]));
    for device in lsc_devices() {
        assert_eq!(count(&script.check(Target::new(device)), "lsc_store.ugm.wb.wb"), 2);
    }
    assert_refused(
        &script.source(),
        device("tgllp"),
        "tgllp does not allow the cache controls <write_back, write_back>",
    );
}
