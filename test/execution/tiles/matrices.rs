//! Matrices of small integers, whose sums are exact in any order.

use crate::{harness::*, text::mlir};

pub fn numbers(count: usize, seed: u64) -> Vec<i32> {
    let mut generator = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| generator.i32(-2..3)).collect()
}

pub fn encode(numbers: &[i32], element: &str) -> Vec<u8> {
    let bytes = |&number: &i32| match element {
        "f16" => f16::from_f32(number as f32).to_le_bytes().to_vec(),
        "bf16" => bf16::from_f32(number as f32).to_le_bytes().to_vec(),
        "f32" | "tf32" => (number as f32).to_le_bytes().to_vec(),
        "i32" => number.to_le_bytes().to_vec(),
        _ => vec![number as u8],
    };
    numbers.iter().flat_map(bytes).collect()
}

/// `c + a b`, where `a` and `b` give an element by its row and column.
pub fn product(
    [m, k, n]: [usize; 3],
    a: impl Fn(usize, usize) -> i32,
    b: impl Fn(usize, usize) -> i32,
    c: &[i32],
) -> Vec<i32> {
    (0..m * n).map(|at| c[at] + (0..k).map(|step| a(at / n, step) * b(step, at % n)).sum::<i32>()).collect()
}

/// A kernel that loads `%a`, `%b` and `%c`, and stores `%r` over `%c`. `code` calls their types `$A`, `$B` and `$C`.
pub fn with_operands(types: [String; 3], code: &str) -> String {
    let (mut parameters, mut body) = (vec![], String::new());
    let zeros = |ty: &str| vec!["%c0"; ty.matches('x').count()].join(", ");
    for (name, ty) in ["a", "b", "c"].into_iter().zip(&types) {
        parameters.push(format!("%{name}_in: memref<{ty}> {{llvm.align = 64}}"));
        body += &format!("%{name} = vector.load %{name}_in[{}] : memref<{ty}>, vector<{ty}>\n", zeros(ty));
    }
    body += &format!("{code}\nvector.store %r, %c_in[{}] : memref<{1}>, vector<{1}>", zeros(&types[2]), types[2]);
    let named = ["$A", "$B", "$C"].into_iter().zip(&types);
    mlir(&parameters.join(", "), &named.fold(body, |body, (name, ty)| body.replace(name, &format!("vector<{ty}>"))))
}
