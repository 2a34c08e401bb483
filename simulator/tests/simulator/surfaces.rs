//! Buffers as surfaces, and the messages with channels or a pitch.

use genx_simulator::{Argument, Error, FaultKind, Launch, Memory, run};
use genx_visa::{Device, parse};

use crate::{Test, dwords, from_dwords, on};

/// The surface `t` has six dwords, and `y` holds offsets 8 bytes apart.
fn bound(device: &'static str) -> Test {
    Test { surface: true, buffer: dwords(1000..1006), y: dwords((0..16).map(|lane| 8 * lane)), ..on(device) }
}

#[test]
fn beyond_a_surface_loads_give_zeros() {
    let test = bound("dg2");
    test.gives("oword_ld (2) t 1:ud r.0", &[1004, 1005, 0, 0, 0, 0, 0, 0]);
    test.gives("oword_ld_unaligned (1) t 12:ud r.0", &[1003, 1004, 1005, 0]);
    test.gives("gather_scaled.4 (4) t 4:ud y.0 r.0", &[1001, 1003, 1005, 0]);
    test.gives("gather_scaled.4 (1) t 22:ud y.0 r.0", &[0]);
    test.gives("gather4_scaled.RA (8) t 0:ud y.0 r.0", &[1000, 1002, 1004, 0, 0, 0, 0, 0, 1003, 1005, 0]);
    test.gives("lsc_load.ugm (4) r:d32 bti(1)[y-8]:a32", &[0, 1000, 1002, 1004]);
    test.gives("lsc_load.ugm (1) r:d32x8t bti(x(0,1))[y+16]:a32", &[1004, 1005, 0, 0]);
    test.faults("oword_ld_unaligned (1) t 2:ud r.0", FaultKind::Misaligned);
}

#[test]
fn beyond_a_surface_stores_do_nothing() {
    let buffer = |lines| from_dwords(&bound("dg2").run(lines).buffer);
    assert_eq!(buffer("oword_st (2) t 1:ud x.0"), [1000, 1001, 1002, 1003, 0, 1]);
    assert_eq!(buffer("scatter_scaled.4 (8) t 4:ud y.0 x.0"), [1000, 0, 1002, 1, 1004, 2]);
    assert_eq!(buffer("scatter4_scaled.RG (8) t 4:ud y.0 x.0"), [1000, 0, 8, 1, 9, 2]);
    let add = "dword_atomic.add (4) t y.0 x.0 %null.0 r.0";
    assert_eq!(buffer(add), [1000, 1001, 1003, 1003, 1006, 1005]);
    bound("dg2").gives(add, &[1000, 1002, 1004, 0]);
}

#[test]
fn surface_inputs_count_from_index_one() {
    let through = |index: &str| format!(".decl u v_type=T num_elts=1\nmovs (1) u(0) {index}\noword_ld (1) u 0:ud r.0");
    bound("skl").gives("movs (1) r(0,0)<1> t(0)", &[1]);
    bound("skl").gives(&through("t(0)"), &[1000]);
    bound("skl").gives(&through("1:ud"), &[1000]);
    bound("skl").faults(&through("2:ud"), FaultKind::BadSurface);
    bound("dg2").gives(&format!("oword_st (1) %slm 0:ud x.32\n{}", through("254:ud")), &[8, 9]);
}

#[test]
fn stateless_messages_take_32_bit_addresses() {
    let text = ".kernel k
        .decl from v_type=G type=ud num_elts=1
        .decl to v_type=G type=ud num_elts=1
        .decl v v_type=G type=ud num_elts=4 align=GRF
        .input from offset=32 size=4
        .input to offset=36 size=4
        oword_ld_unaligned (1) %scratch from(0,0)<0;1,0> v.0
        shr (1) to(0,0)<1> to(0,0)<0;1,0> 4:ud
        oword_st (1) T5 to(0,0)<0;1,0> v.0
        ret (1)";
    let copy = |bytes| {
        let mut memory = Memory::new();
        let buffers = [memory.add(&dwords(5..9)), memory.add(&vec![0; bytes])];
        let launch = Launch::new("k", [1; 3], [1; 3], buffers.map(Argument::Buffer).into());
        run(&parse(text).unwrap(), Device::by_name("skl").unwrap(), &launch, &mut memory)
            .map(|_| memory.read(buffers[1]))
    };
    assert_eq!(copy(16), Ok(dwords(5..9)));
    assert!(matches!(copy(12), Err(Error::Fault(fault)) if fault.kind == FaultKind::OutOfBounds));
}

#[test]
fn a_strided_message_or_a_function_may_be_the_only_user_of_a_32_bit_address() {
    let strided = "lsc_store_strided.ugm (2) flat[to,0]:a32 v:d32\nret (1)";
    let called = "mov (1) %arg(0,0)<1> to(0,0)<0;1,0>
        mov (1) %arg(1,0)<1> v(0,0)<0;1,0>
        fcall (1) put 2 0
        ret (1)
        .global_function put
        .kernel_attr ArgSize=2
        lsc_store.ugm (1) flat[%arg]:a32 %arg.64:d32
        fret (1)";
    for lines in [strided, called] {
        let text = format!(
            ".kernel k
            .decl to v_type=G type=ud num_elts=1 align=GRF
            .decl v v_type=G type=ud num_elts=2 align=GRF
            .input to offset=128 size=4
            mov (2) v(0,0)<1> 7:ud
            {lines}"
        );
        let mut memory = Memory::new();
        let buffer = memory.add(&[0; 4]);
        let launch = Launch::new("k", [1; 3], [1; 3], vec![Argument::Buffer(buffer)]);
        run(&parse(&text).unwrap(), Device::by_name("pvc").unwrap(), &launch, &mut memory).unwrap();
        assert_eq!(memory.read(buffer), dwords([7]), "{lines}");
    }
}

#[test]
fn each_channel_starts_a_register() {
    let offsets = "mul (16) y_uq(0,0)<1> x(0,0)<1;1,0> 16:ud";
    let addresses = format!("{offsets}\nadd (8) y_uq(0,0)<1> y_uq(0,0)<1;1,0> buffer(0,0)<0;1,0>");
    for lines in [
        format!("{offsets}\nsvm_gather4scaled.GA (16) buffer(0,0)<0;1,0> y_uq.0 r.0"),
        format!("{addresses}\nlsc_load_quad.ugm (8) r:d32.yw flat[y_uq]:a64"),
    ] {
        let r = from_dwords(&on("pvc").run(&lines).r);
        assert_eq!([&r[..3], &r[16..19]], [[1001, 1005, 1009], [1003, 1007, 1011]]);
    }
    for lines in [
        format!("{offsets}\nsvm_scatter4scaled.RG (16) buffer(0,0)<0;1,0> y_uq.0 x.0"),
        format!("{addresses}\nlsc_store_quad.ugm (8) flat[y_uq]:a64 x:d32.xy"),
    ] {
        assert_eq!(from_dwords(&on("pvc").run(&lines).buffer)[..8], [0, 16, 1002, 1003, 1, 17, 1006, 1007]);
    }
}

#[test]
fn strided_messages_step_from_one_address() {
    on("pvc").gives("lsc_load_strided.ugm (4) r:d32 flat[buffer+4,12]:a64", &[1001, 1004, 1007, 1010]);
    let stored = on("pvc").run("lsc_store_strided.ugm (2) flat[buffer]:a64 x:d32x2").buffer;
    assert_eq!(from_dwords(&stored)[..5], [0, 16, 1, 17, 1004]);
}

#[test]
fn qwords_move_through_shared_memory() {
    let lines = "qw_scatter.1 (4) %slm y.0 x_uq.0\nqw_gather.1 (2) %slm y.0 r_uq.0";
    Test { y: dwords([8, 0, 16, 8]), ..on("dg2") }.gives(lines, &[6, 7, 2, 3]);
}
