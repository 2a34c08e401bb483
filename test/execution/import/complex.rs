//! The complex dialect, against `num_complex` in doubles.

use itertools::iproduct;
use num_complex::Complex64;

use super::*;

/// An op on `%x` and `%y`, of type `C` with parts of `f32`.
type Case = (&'static str, fn(Complex64, Complex64) -> Complex64);

const CASES: &[Case] = &[
    ("add %x, %y : C", |x, y| x + y),
    ("sub %x, %y : C", |x, y| x - y),
    ("mul %x, %y : C", |x, y| x * y),
    ("div %x, %y : C", |x, y| x / y),
    ("pow %x, %y : C", |x, y| x.powc(y)),
    ("powi %x, %three : C, i32", |x, _| x.powi(3)),
    ("neg %x : C", |x, _| -x),
    ("conj %x : C", |x, _| x.conj()),
    ("sign %x : C", |x, _| x / x.norm()),
    ("sqrt %x : C", |x, _| x.sqrt()),
    ("rsqrt %x : C", |x, _| x.sqrt().inv()),
    ("exp %x : C", |x, _| x.exp()),
    ("expm1 %x : C", |x, _| x.exp() - 1.0),
    ("log %x : C", |x, _| x.ln()),
    ("log1p %x : C", |x, _| (x + 1.0).ln()),
    ("sin %x : C", |x, _| x.sin()),
    ("cos %x : C", |x, _| x.cos()),
    ("tan %x : C", |x, _| x.tan()),
    ("tanh %x : C", |x, _| x.tanh()),
    ("atan2 %x, %y : C", |x, y| -Complex64::I * ((y + Complex64::I * x) / (x * x + y * y).sqrt()).ln()),
    ("create %abs, %angle : C", |x, _| Complex64::new(x.norm(), x.arg())),
    ("constant [1.5 : f32, -2.0 : f32] : C", |_, _| Complex64::new(1.5, -2.0)),
];

#[test]
fn each_op() {
    let out = format!("memref<{}xC>", CASES.len());
    let case = |(row, (op, _)): (usize, &Case)| {
        format!(
            "%r{row} = complex.{op} \n %at{row} = index.constant {row} \n memref.store %r{row}, %out[%at{row}] : {out}\n"
        )
    };
    let body = "%y = memref.load %in[%c0] : memref<1xC>
        %three = arith.constant 3 : i32
        %abs = complex.abs %x : C
        %angle = complex.angle %x : C\n";
    let body = body.to_owned() + &CASES.iter().enumerate().map(case).collect::<String>();
    let source = mlir(&format!("%x: C, %in: memref<1xC>, %out: {out}"), &body).replace('C', "complex<f32>");
    let kernel = compile(&source, device("pvc"));
    let numbers = [[0.75_f32, 0.5], [-2.0, 1.25], [0.25, -3.0], [-0.5, -0.125], [2.0, 0.0]];
    for (x, y) in iproduct!(numbers, numbers) {
        let found = kernel.run(&[vector(&x), buffer(&y), zeros::<f32>(2 * CASES.len())]).get::<[f32; 2]>(2);
        let complex = |[re, im]: [f32; 2]| Complex64::new(re.into(), im.into());
        for ((op, reference), found) in CASES.iter().zip(found) {
            let expected = reference(complex(x), complex(y));
            assert!(
                (complex(found) - expected).norm() <= 1e-5 * expected.norm(),
                "`{op}` of {x:?}, {y:?}: {found:?}, not {expected}"
            );
        }
    }
}

#[test]
fn in_globals_copies_and_loops() {
    let body = "%table = memref.get_global @table : memref<3xC>
        memref.copy %table, %out : memref<3xC> to memref<3xC>
        %one = complex.constant [1.0, 0.0] : C
        %product = scf.for %i = %c0 to %c3 step %c1 iter_args(%z = %one) -> C {
          %factor = memref.load %table[%i] : memref<3xC>
          %next = complex.mul %z, %factor : C
          %same = complex.eq %factor, %one : C
          %kept = arith.select %same, %factor, %next : C
          scf.yield %kept : C
        }
        memref.store %product, %out[%c0] : memref<3xC>";
    let table = "{ memref.global constant @table : memref<3xC> = dense<[(1.0, 0.0), (1.0, 2.0), (3.0, -1.0)]>";
    let source = mlir("%out: memref<3xC>", body).replacen('{', table, 1).replace('C', "complex<f64>");
    assert_computes([device("bmg")], &source, &[zeros::<f64>(6)], &[5.0, 5.0, 1.0, 2.0, 3.0, -1.0]);
}
