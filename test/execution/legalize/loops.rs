//! Values that travel along edges.

use super::*;

/// A loop of `%n` rounds, at least one, that carries `%a` and `%b`; `round` makes `%a2` and `%b2`.
fn looping(round: &str, after: &str) -> String {
    format!(
        "%zero = genx.constant 0 : i32
         %one = genx.constant 1 : i32
         %other = genx.mul %x, %x : !x
         cf.br ^loop(%zero, %x, %other : i32, !x, !x)
       ^loop(%i: i32, %a: !x, %b: !x):
         {round}
         %next = genx.add %i, %one : i32
         %again = genx.icmp slt %next, %n : i32
         cf.cond_br %again, ^loop(%next, %a2, %b2 : i32, !x, !x), ^done
       ^done:
         {after}"
    )
}

#[test]
fn values_swap_on_the_back_edge() {
    let swap = "%a2 = genx.bitcast %b : !x to !x\n%b2 = genx.bitcast %a : !x to !x";
    let (x, body) = (scrambled(45), looping(swap, "%y = genx.sub %a, %b : !x"));
    check_with(&body, &x, 3, &lanes(45, |lane| x[lane] - x[lane] * x[lane]));
    check_with(&body, &x, 4, &lanes(45, |lane| x[lane] * x[lane] - x[lane]));
}

#[test]
fn the_old_value_of_an_updated_argument_is_still_there_after_the_loop() {
    let round = "%a2 = genx.add %a, %x : !x\n%b2 = genx.add %b, %a : !x";
    let x = scrambled(45);
    check_with(&looping(round, "%y = genx.add %a, %b2 : !x"), &x, 3, &lanes(45, |lane| x[lane] * (9 + x[lane])));
}

#[test]
fn a_wide_accumulator_is_updated_in_place() {
    let body =
        looping("genx.unroll 1\n%a2 = genx.add %a, %b : !x\n%b2 = genx.add %b, %b : !x", "%y = genx.xor %a2, %b2 : !x");
    let x = scrambled(100);
    let square = |lane: usize| x[lane] * x[lane];
    check_with(&body, &x, 2, &lanes(100, |lane| (x[lane] + 3 * square(lane)) ^ (4 * square(lane))));
    let visa = visa_for::<i32, i32>(100, 100, &body, "pvc");
    let in_loop = visa.split("jmp").next().unwrap().rsplit(":\n").next().unwrap();
    assert_eq!((instructions(in_loop, "add").len(), instructions(in_loop, "mov").len()), (9, 0));
}

#[test]
fn a_wide_value_that_is_rotated_is_not_updated_in_place() {
    let picks = lanes(100, |lane| (lane + 99) % 100);
    let round = format!(
        "%turned = genx.shuffle %a {picks:?} : (!x) -> !x\n%a2 = genx.add %turned, %b : !x
                         %b2 = genx.read %b <0 [0, 50, 1]> : (!x) -> !x"
    );
    let x = scrambled(100);
    let (mut a, mut b) = (x.clone(), lanes(100, |lane| x[lane] * x[lane]));
    for _ in 0..3 {
        (a, b) = (lanes(100, |lane| a[picks[lane]] + b[lane]), lanes(100, |lane| b[lane % 50]));
    }
    check_with(&looping(&round, "%y = genx.bitcast %a2 : !x to !x"), &x, 3, &a);
}

#[test]
fn branches_that_turn_out_late_to_share_a_condition_are_merged() {
    // The two compares become one only once the shuffle has been lowered.
    let body = "%zero = genx.constant dense<0> : !x
                %turned = genx.shuffle %x [1, 0] : (!x) -> !x
                %first = genx.read %turned <0 [0, 1, 1]> : (!x) -> i32
                %second = genx.read %x <1 [0, 1, 1]> : (!x) -> i32
                %outer = genx.icmp slt %first, %n : i32
                %inner = genx.icmp slt %second, %n : i32
                cf.cond_br %outer, ^then(%inner : i1), ^done(%zero : !x)
              ^then(%again: i1):
                genx.store <global, align 64> %out, %x : (i64, !x) -> ()
                %both = genx.read %again <0 [0, 2, 0]> : (i1) -> vector<2xi1>
                %chosen = genx.select %both, %turned, %x : !x
                cf.cond_br %inner, ^done(%chosen : !x), ^done(%x : !x)
              ^done(%y: !x):";
    check_with(body, &[7, 3], 5, &[3, 7]);
    check_with(body, &[7, 3], 3, &[0, 0]);
}
