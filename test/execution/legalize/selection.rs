//! Which instruction an op becomes, and the hints that go with it.

use super::*;

#[test]
fn small_floats_are_packed_where_the_device_has_vf() {
    let constant = [1.0, -0.0, 0.1328125, -31.0, 0.0, 2.5_f32];
    let body = format!("%y = genx.constant dense<{constant:?}> : !y");
    for device in devices() {
        let kernel = compile(&kernel::<f32, f32>(6, 6, &body), device);
        assert_eq!(
            kernel.run(&[buffer(&constant), zeros::<f32>(6), value(0)]).get::<u32>(1),
            constant.map(f32::to_bits)
        );
        assert_eq!(kernel.visa().contains("0xff018030:vf"), device.packed_float_immediates);
    }
    // Its bits would be those of zero.
    assert!(!visa_for::<f32, f32>(2, 2, "%y = genx.constant dense<[0.125, 1.0]> : !y", "pvc").contains(":vf"));
}

#[test]
fn a_reciprocal_is_one_inv_only_where_the_flags_allow() {
    let body = |flags: &str| format!("%one = genx.constant dense<1.0> : !x\n%y = genx.fdiv %one, %x {flags} : !x");
    check(&body("fastmath<arcp>"), &[4.0, -0.5_f32], &[0.25, -2.0_f32]);
    let count = |flags, opcode| instructions(&visa_for::<f32, f32>(8, 8, &body(flags), "pvc"), opcode).len();
    assert_eq!(["inv", "mul", "divm"].map(|opcode| count("fastmath<arcp>", opcode)), [1, 0, 0]);
    assert_eq!(["inv", "divm"].map(|opcode| count("", opcode)), [0, 1]);
}

#[test]
fn a_difference_negates_its_second_source() {
    let visa = visa_for::<i32, i32>(8, 8, "%square = genx.mul %x, %x : !x\n%y = genx.sub %square, %x : !x", "pvc");
    assert_contains(instructions(&visa, "add")[0], "<1;1,0> (-)");
}

#[test]
fn a_compare_writes_a_register_if_its_lanes_are_wanted_as_numbers() {
    let body = "%zero = genx.constant dense<0> : !x
                %negative = genx.icmp slt %x, %zero : !x
                %y = genx.sext %negative : vector<4xi1> to !y";
    check(body, &[-5, 0, 5, i32::MIN], &[-1, 0, 0, -1]);
    assert!(!visa_for::<i32, i32>(4, 4, body, "pvc").contains("v_type=P"));
}

#[test]
fn a_clamped_select_keeps_the_sign_of_each_source() {
    let body = "%unsigned = genx.zext %x : !x to vector<4xi32>
                %signed = genx.sext %x : !x to vector<4xi32>
                %first = genx.constant dense<[true, false, true, false]> : vector<4xi1>
                %either = genx.select %first, %unsigned, %signed : vector<4xi32>
                %y = genx.clamp_ss %either : vector<4xi32> to !y";
    check(body, &[-1_i16, -1, 5, -300], &[127_i8, -1, 5, -128]);
}

#[test]
fn a_vector_of_indices_goes_around_a_loop_and_may_be_negative() {
    // Each round follows the link in every lane, which counts bytes from element 8.
    let body = "%start = genx.read %x <0 [0, 4, 1]> : (!x) -> !y
        %one = genx.constant 1 : i32
        cf.br ^loop(%start, %n : !y, i32)
      ^loop(%at: !y, %left: i32):
        %y = genx.read %x <8 [0, 1, 1]> at %at : (!x, !y) -> !y
        %next = genx.sub %left, %one : i32
        %again = genx.icmp uge %next, %one : i32
        cf.cond_br %again, ^loop(%y, %next : !y, i32), ^done
      ^done:";
    let x = lanes(16, |lane| 2 * ((5 * lane as i16 + 3) % 16 - 8));
    let follow = |at: i16| x[(8 + at / 2) as usize];
    check_with(body, &x, 3, &lanes(4, |lane| follow(follow(follow(x[lane])))));
}

#[test]
fn a_value_that_is_written_in_parts_starts_its_lifetime_only_in_a_loop() {
    let round = "%count = genx.read %left <0 [0, 64, 0]> : (i32) -> vector<64xi32>
        %steps = genx.load <global, align 64> %in : (i64) -> vector<64xi32>
        %product = genx.mul %steps, %count : vector<64xi32>
        genx.store <global, align 64> %out, %product : (i64, vector<64xi32>) -> ()
        %one = genx.constant 1 : i32
        %y = genx.sub %left, %one : i32";
    let around = |end: &str| format!("cf.br ^loop(%n : i32)\n^loop(%left: i32):\n{round}\n{end}\n^done:");
    let looping = around("%again = genx.icmp uge %y, %one : i32\ncf.cond_br %again, ^loop(%y : i32), ^done");
    assert_contains(&visa_for::<i32, i32>(1, 1, &looping, "dg2"), "lifetime.start");
    assert!(!visa_for::<i32, i32>(1, 1, &around("cf.br ^done"), "dg2").contains("lifetime.start"));
}

#[test]
fn an_inner_loop_that_starts_with_an_undefined_value_starts_its_lifetime() {
    let body = "%one = genx.constant 1 : i32
        %nothing = genx.undef : !x
        cf.br ^outer(%n : i32)
      ^outer(%rounds: i32):
        cf.br ^inner(%nothing, %rounds : !x, i32)
      ^inner(%old: !x, %left: i32):
        %at = genx.trunc %left : i32 to i16
        %low = genx.trunc %rounds : i32 to i8
        %y = genx.write %old, %low <0 [0, 1, 1]> at %at : (!x, i8, i16) -> !x
        %next = genx.sub %left, %one : i32
        %again = genx.icmp uge %next, %one : i32
        cf.cond_br %again, ^inner(%y, %next : !x, i32), ^latch
      ^latch:
        %fewer = genx.sub %rounds, %one : i32
        %more = genx.icmp ugt %fewer, %one : i32
        cf.cond_br %more, ^outer(%fewer : i32), ^done
      ^done:";
    let kernel = compile(&kernel::<u8, u8>(128, 128, body), device("dg2"));
    assert_contains(&kernel.visa(), "lifetime.start");
    assert_eq!(kernel.run(&[zeros::<u8>(128), zeros::<u8>(128), value(5)]).get::<u8>(1)[1..3], [2, 2]);
}

#[test]
fn bytes_may_be_widened_unless_registers_are_short() {
    let body = "%twice = genx.add %x, %x : !x\n%y = genx.umin %twice, %x : !x";
    assert!(!visa_for::<u8, u8>(256, 256, body, "dg2").contains("NoWidening"));
    let kernel = compile(&kernel::<u8, u8>(1280, 1280, body), device("dg2"));
    assert_contains(&kernel.visa(), "attrs={NoWidening}");
    let x = lanes(1280, |lane| lane as u8);
    let expected = lanes(1280, |lane| x[lane].wrapping_mul(2).min(x[lane]));
    assert_eq!(kernel.run(&[buffer(&x), zeros::<u8>(1280), value(0)]).get::<u8>(1), expected);
}
