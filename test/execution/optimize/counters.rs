//! Loops that are unrolled, narrowed and given addresses of their own go round as often as before.

use itertools::iproduct;

use crate::harness::*;

/// A loop that mixes its counters into a number.
fn counting(relation: &str, step: &str) -> TestKernel {
    let source = format!(
        "define spir_kernel void @k(ptr addrspace(1) %out, i32 %first, i32 %bound, i32 %step) {{
         start:\n br label %round
         round:
           %i = phi i32 [%first, %start], [%next, %round]\n %mixed = phi i32 [0, %start], [%new, %round]
           %thrice = mul i32 %mixed, 3\n %new = xor i32 %thrice, %i\n %next = add i32 %i, {step}
           %again = icmp {relation} i32 %next, %bound\n br i1 %again, label %round, label %end
         end:\n store i32 %new, ptr addrspace(1) %out\n ret void }}"
    );
    compile(&source, device("pvc")).visa_only()
}

#[test]
fn four_rounds_run_together_only_while_no_test_between_them_could_fail() {
    type Holds = fn(i32, i32) -> bool;
    let relations: [(&str, Holds); 7] = [
        ("slt", |x, y| x < y),
        ("sle", |x, y| x <= y),
        ("ult", |x, y| (x as u32) < y as u32),
        ("sgt", |x, y| x > y),
        ("sge", |x, y| x >= y),
        ("ugt", |x, y| x as u32 > y as u32),
        ("ne", |x, y| x != y),
    ];
    let (edges, distances) = ([0, i32::MIN], [-9, -2, -1, 0, 1, 4, 12]);
    let numbers = Vec::from_iter(iproduct!(edges, distances).map(|(edge, distance)| edge.wrapping_add(distance)));
    for ((relation, holds), written) in iproduct!(relations, [Some(3), Some(-2), Some(1 << 30), None]) {
        let kernel = counting(relation, &written.map_or("%step".to_owned(), |step| step.to_string()));
        for (step, &first, &bound) in
            iproduct!(written.map_or(vec![1, -1, 0x6000_0000], |step| vec![step]), &numbers, &numbers)
        {
            let next = |&i: &i32| Some(i.wrapping_add(step)).filter(|&next| holds(next, bound));
            let counters = Vec::from_iter(std::iter::successors(Some(first), next).take(40));
            if counters.len() < 40 {
                let expected = counters.iter().fold(0_i32, |mixed, i| mixed.wrapping_mul(3) ^ i);
                let found = kernel.run(&[zeros::<i32>(1), value(first), value(bound), value(step)]).get::<i32>(0);
                assert_eq!(found, [expected], "from {first} by {step} while {relation} {bound}");
            }
        }
    }
}

#[test]
fn an_address_steps_only_if_its_index_is_promised_not_to_wrap() {
    let source = |promise: &str| {
        format!(
            "define spir_kernel void @k(ptr addrspace(1) %table, i8 %first, i32 %n, ptr addrspace(1) %out) {{
             start:\n %middle = getelementptr i32, ptr addrspace(1) %table, i32 128\n br label %round
             round:
               %i = phi i8 [%first, %start], [%next, %round]\n %k = phi i64 [0, %start], [%later, %round]
               %sum = phi i32 [0, %start], [%new, %round]
               %at = getelementptr i32, ptr addrspace(1) %middle, i8 %i\n %x = load i32, ptr addrspace(1) %at
               %new = add i32 %sum, %x\n %next = add {promise} i8 %i, 1\n %later = add i64 %k, 1
               %rounds = zext i32 %n to i64\n %again = icmp ult i64 %later, %rounds\n br i1 %again, label %round, label %end
             end:\n store i32 %new, ptr addrspace(1) %out\n ret void }}"
        )
    };
    let table = Vec::from_iter(0..256);
    for (promise, first, name) in [("", 124_i8, "pvc"), ("nsw", -3, "pvc"), ("nsw", -3, "bmg")] {
        let kernel = compile(&source(promise), device(name));
        let expected = (0..9).map(|round| i32::from(first.wrapping_add(round)) + 128).sum::<i32>();
        assert_eq!(kernel.run(&[buffer(&table), value(first), value(9), zeros::<i32>(1)]).get::<i32>(3), [expected]);
    }
}
