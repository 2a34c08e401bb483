//! Integers of more than 64 bits, against `num_bigint`.

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;

use super::*;

/// A number of `bits` bits, without and with a sign.
#[derive(Clone)]
struct Wide {
    bits: u32,
    u: BigInt,
    s: BigInt,
}

fn power(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

impl Wide {
    fn new(bits: u32, value: BigInt) -> Self {
        let u = value & (power(bits) - 1_u32);
        Self { bits, s: if u.bit((bits - 1).into()) { &u - power(bits) } else { u.clone() }, u }
    }

    fn bytes(&self, count: usize) -> Vec<u8> {
        self.u.to_bytes_le().1.into_iter().pad_using(count, |_| 0).collect()
    }

    fn signed_clamp(&self, value: BigInt) -> BigInt {
        value.clamp(-power(self.bits - 1), power(self.bits - 1) - 1)
    }

    fn unsigned_clamp(&self, value: BigInt) -> BigInt {
        value.clamp(0.into(), power(self.bits) - 1)
    }

    fn count(&self) -> Option<u32> {
        u32::try_from(&self.u).ok().filter(|&count| count < self.bits)
    }

    fn rotation(&self) -> u32 {
        u32::try_from(&self.u % self.bits).unwrap()
    }

    /// Whether dividing `self` by `y` with a sign is defined.
    fn divides(&self, y: &Self) -> bool {
        y.s != 0.into() && self.signed_clamp(&self.s / &y.s) == &self.s / &y.s
    }
}

fn edges(bits: u32) -> Vec<Wide> {
    let mixed = BigInt::from_slice(num_bigint::Sign::Plus, &dwords(bits.div_ceil(32) as usize));
    let small = [0, 1, -1, -7, 64, i64::from(bits) - 1].map(BigInt::from);
    let large = [power(64) - 1, power(bits - 1), power(bits - 1) - 1, &mixed >> 41, mixed];
    small.into_iter().chain(large).map(|value| Wide::new(bits, value)).collect()
}

/// Code that makes `%r` of `%x` and `%y`, all of type `T` with masks of type `M`, and its result where it has one.
/// A constant of that type is in brackets.
type Case = (&'static str, fn(&Wide, &Wide) -> Option<BigInt>);

fn flag(holds: bool) -> Option<BigInt> {
    Some(u8::from(holds).into())
}

macro_rules! compare {
    ($relation:literal) => {
        concat!("%t = icmp ", $relation, " T %x, %y \n %r = zext M %t to T")
    };
}

macro_rules! overflow {
    ($name:literal) => {
        concat!(
            "%ta = call {T, M} @llvm.",
            $name,
            ".with.overflow(T %x, T %y)
                 %tb = extractvalue {T, M} %ta, 1 \n %r = zext M %tb to T"
        )
    };
}

const INSTRUCTIONS: &[Case] = &[
    ("%r = add T %x, %y", |x, y| Some(&x.u + &y.u)),
    ("%r = sub T %x, %y", |x, y| Some(&x.u - &y.u)),
    ("%r = mul T %x, %y", |x, y| Some(&x.u * &y.u)),
    ("%r = xor T %x, %y", |x, y| Some(&x.u ^ &y.u)),
    ("%r = shl T %x, %y", |x, y| Some(&x.u << y.count()?)),
    ("%r = lshr T %x, %y", |x, y| Some(&x.u >> y.count()?)),
    ("%r = ashr T %x, %y", |x, y| Some(&x.s >> y.count()?)),
    ("%r = shl T %x, [64]", |x, _| Some(&x.u << 64)),
    ("%r = lshr T %x, [1]", |x, _| Some(&x.u >> 1)),
    ("%r = ashr T %x, [33]", |x, _| Some(&x.s >> 33)),
    ("%r = mul T %x, [-18446744073709551613]", |x, _| Some(&x.u * (3 - power(64)))),
    ("%t = icmp slt T %x, %y \n %r = select M %t, T %x, T %y", |x, y| Some(x.s.clone().min(y.s.clone()))),
    (compare!("eq"), |x, y| flag(x.u == y.u)),
    (compare!("ne"), |x, y| flag(x.u != y.u)),
    (compare!("ule"), |x, y| flag(x.u <= y.u)),
    (compare!("sgt"), |x, y| flag(x.s > y.s)),
];

const DIVISIONS: &[Case] = &[
    ("%t = call T @llvm.umax(T %y, T [1]) \n %r = udiv T %x, %t", |x, y| x.u.checked_div(&y.u)),
    ("%t = or T %y, [1] \n %r = urem T %x, %t", |x, y| Some(&x.u % (&y.u | power(0)))),
    ("%t = call T @llvm.umax(T %y, T [1]) \n %r = sdiv T %x, %t", |x, y| x.divides(y).then(|| &x.s / &y.s)),
    ("%t = call T @llvm.umax(T %y, T [1]) \n %r = srem T %x, %t", |x, y| x.divides(y).then(|| &x.s % &y.s)),
];

const INTRINSICS: &[Case] = &[
    ("%r = call T @llvm.smax(T %x, T %y)", |x, y| Some(x.s.clone().max(y.s.clone()))),
    ("%r = call T @llvm.umin(T %x, T %y)", |x, y| Some(x.u.clone().min(y.u.clone()))),
    ("%r = call T @llvm.abs(T %x, i1 false)", |x, _| Some(x.s.magnitude().clone().into())),
    ("%r = call T @llvm.ctpop(T %x)", |x, _| Some(x.u.magnitude().count_ones().into())),
    ("%r = call T @llvm.ctlz(T %x, i1 false)", |x, _| Some((u64::from(x.bits) - x.u.bits()).into())),
    ("%r = call T @llvm.cttz(T %x, i1 false)", |x, _| Some(x.u.trailing_zeros().unwrap_or(x.bits.into()).into())),
    ("%r = call T @llvm.bitreverse(T %x)", |x, _| {
        Some((0..x.bits).filter(|&bit| x.u.bit(bit.into())).map(|bit| power(x.bits - 1 - bit)).sum())
    }),
    ("%r = call T @llvm.sadd.sat(T %x, T %y)", |x, y| Some(x.signed_clamp(&x.s + &y.s))),
    ("%r = call T @llvm.ssub.sat(T %x, T %y)", |x, y| Some(x.signed_clamp(&x.s - &y.s))),
    ("%r = call T @llvm.uadd.sat(T %x, T %y)", |x, y| Some(x.unsigned_clamp(&x.u + &y.u))),
    ("%r = call T @llvm.usub.sat(T %x, T %y)", |x, y| Some(x.unsigned_clamp(&x.u - &y.u))),
    ("%r = call T @llvm.sshl.sat(T %x, T %y)", |x, y| Some(x.signed_clamp(&x.s << y.count()?))),
    ("%r = call T @llvm.fshl(T %x, T %y, T %y)", |x, y| Some(((&x.u << x.bits) | &y.u) << y.rotation() >> x.bits)),
    ("%r = call T @llvm.fshr(T %x, T %x, T %y)", |x, y| Some(((&x.u << x.bits) | &x.u) >> y.rotation())),
    ("%r = call T @llvm.ucmp(T %x, T %y)", |x, y| Some((x.u.cmp(&y.u) as i8).into())),
    (overflow!("uadd"), |x, y| flag(&x.u + &y.u >= power(x.bits))),
    (overflow!("smul"), |x, y| flag(x.signed_clamp(&x.s * &y.s) != &x.s * &y.s)),
    (overflow!("umul"), |x, y| flag(&x.u * &y.u >= power(x.bits))),
];

/// Each group takes so many `lanes` of the pairs of edge values. Memory holds them in whole limbs.
fn run(bits: u32, lanes: usize, device: &'static Device, cases: &[Case]) {
    let (edges, stored) = (edges(bits), bits.next_multiple_of(64));
    let pairs: Vec<_> = iproduct!(&edges, &edges).cycle().take(edges.len().pow(2).next_multiple_of(lanes)).collect();
    let typed = |bits: u32| if lanes == 1 { format!("i{bits}") } else { format!("<{lanes} x i{bits}>") };
    let [narrow, widen] = if bits == stored { ["bitcast"; 2] } else { ["trunc", "zext"] };
    let (bytes, count) = (stored as usize / 8, cases.len());
    let at = |name: &str, buffer: &str, row: usize| {
        let offset = row * pairs.len() * bytes;
        format!(
            "%{name} = getelementptr [{} x i8], ptr addrspace(1) %{buffer}, i32 %group, i32 {offset}\n",
            lanes * bytes
        )
    };
    let load = |(row, name)| {
        at(&format!("{name}p"), "in", row)
            + &format!("%{name}w = load W, ptr addrspace(1) %{name}p, align 8\n%{name} = {narrow} W %{name}w to T\n")
    };
    let store = |(row, (code, _)): (usize, &Case)| {
        let code = code.replace("%r", &format!("%r{row}")).replace("%t", &format!("%t{row}_"));
        let [open, close] = if lanes == 1 { ["", ""] } else { [&format!("splat (i{bits} "), ")"] };
        let code = code.replace('[', open).replace(']', close);
        at(&format!("p{row}"), "out", row)
            + &format!("{code}\n%w{row} = {widen} T %r{row} to W\nstore W %w{row}, ptr addrspace(1) %p{row}, align 8\n")
    };
    let body: String =
        ["x", "y"].into_iter().enumerate().map(load).chain(cases.iter().enumerate().map(store)).collect();
    let body = body.replace('T', &typed(bits)).replace('W', &typed(stored)).replace('M', &typed(1));
    let source =
        llvm(&format!("%group = call i32 @llvm.genx.group.id.x()\n{body}"), "declare i32 @llvm.genx.group.id.x()");

    let input = pairs.iter().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1)).flat_map(|x| x.bytes(bytes));
    let kernel = compile(&source, device).groups([(pairs.len() / lanes) as u32, 1, 1]);
    let found = kernel.run(&[buffer(&input.collect_vec()), zeros::<u8>(count * pairs.len() * bytes)]).get::<u8>(1);
    for (((code, reference), (x, y)), found) in iproduct!(cases, &pairs).zip(found.chunks(bytes)) {
        let Some(expected) = reference(x, y) else { continue };
        assert_eq!(found, Wide::new(bits, expected).bytes(bytes), "`{code}` of {} and {} as i{bits}", x.s, y.s);
    }
}

#[test]
fn instructions() {
    run(65, 1, device("dg2"), INSTRUCTIONS);
    run(128, 4, device("bmg"), INSTRUCTIONS);
    run(200, 1, device("pvc"), INSTRUCTIONS);
}

#[test]
fn divisions() {
    run(65, 11, device("pvc"), DIVISIONS);
    run(128, 1, device("dg2"), DIVISIONS);
}

#[test]
fn intrinsics() {
    run(97, 1, device("bmg"), INTRINSICS);
    run(128, 2, device("skl"), INTRINSICS);
}

#[test]
fn conversions_with_floats() {
    let body = "%x = load i128, ptr addrspace(1) %in, align 8
        %a = sitofp i128 %x to double
        %b = uitofp i128 %x to float
        %c = sitofp i128 %x to half
        %halved = fmul double %a, 0.75
        %d = fptosi double %halved to i128
        %e = call i128 @llvm.fptoui.sat(double %a)
        %f = call i128 @llvm.fptosi.sat(float %b)
        %g = call i128 @llvm.fptosi.sat(half %c)
        %h = call i5 @llvm.fptosi.sat(double %a)
        %i = sext i5 %h to i8";
    let results = ["double %a", "float %b", "half %c", "i128 %d", "i128 %e", "i128 %f", "i128 %g", "i8 %i"];
    let kernel = compile(&llvm(&(body.to_owned() + &stores(&results)), ""), device("pvc"));
    // A tie, and what lies one above it, differ only far below the leading 64 bits.
    let tie = (1 << 100) + (1 << 47);
    for x in
        [0, 1, -3, 70_000, i128::MIN, i128::MAX, tie, tie + 1, -tie - 1, (1 << 100) + (1 << 76) + 1, u64::MAX.into()]
    {
        let (a, b, c) = (x as f64, x as u128 as f32, f16::from_f64(x as f64));
        let integers = [(a * 0.75) as i128, a as u128 as i128, b as i128, c.to_f32() as i128].map(i128::to_le_bytes);
        let small = [(a as i8).clamp(-16, 15) as u8];
        let expected = [&a.to_le_bytes()[..], &b.to_le_bytes(), &c.to_le_bytes(), &integers.concat(), &small].concat();
        assert_eq!(kernel.run(&[buffer(&[x]), zeros::<u8>(expected.len())]).get::<u8>(1), expected, "of {x}");
    }
}

#[test]
fn parts_of_a_vector_by_way_of_an_integer() {
    let body = "%v = load <24 x i32>, ptr addrspace(1) %in, align 4
        %whole = bitcast <24 x i32> %v to i768
        %shifted = lshr i768 %whole, 416
        %part = trunc i768 %shifted to i96
        %a = bitcast i96 %part to <3 x i32>
        %b = call i96 @llvm.bswap(i96 %part)
        %pair = bitcast i768 %whole to <6 x i128>
        %picked = shufflevector <6 x i128> %pair, <6 x i128> poison, <2 x i32> <i32 5, i32 1>
        %first = extractelement <24 x i32> %v, i32 0
        %odd = and i32 %first, 1
        %c = extractelement <2 x i128> %picked, i32 %odd
        %d = insertelement <2 x i128> %picked, i128 -2, i32 %odd
        %some = icmp slt <24 x i32> %v, zeroinitializer
        %many = shufflevector <24 x i1> %some, <24 x i1> zeroinitializer, <72 x i32> zeroinitializer
        %bits = bitcast <72 x i1> %many to i72
        %e = zext i72 %bits to i96";
    let v = dwords(24);
    let swapped = [15, 14, 13].map(|at| v[at].swap_bytes());
    let expected = [&v[13..16], &swapped, &[0], &v[4..8], &v[20..], &[!1, !0, !0, !0], &[!0, !0, 0xff]].concat();
    let results =
        stores(&["<3 x i32> %a", "i96 %b", "i128 %c", "<2 x i128> %d", "i96 %e"]).replace("<{<3 x i32>}>", "[3 x i32]");
    check_llvm(&(body.to_owned() + &results), "", &v, &expected);
}

#[test]
fn in_arguments_globals_loops_calls_and_switches() {
    let source = "@table = addrspace(1) constant [2 x i128] [i128 -5, i128 55340232221128654849]
        define spir_kernel void @k(i100 %x, i32 %n, ptr addrspace(1) %out) {
        entry:
          %start = sext i100 %x to i128
          br label %loop
        loop:
          %sum = phi i128 [%start, %entry], [%next, %loop]
          %i = phi i32 [0, %entry], [%j, %loop]
          %at = getelementptr i128, ptr addrspace(1) @table, i32 %i
          %term = load i128, ptr addrspace(1) %at
          %next = call i128 @plus(i128 %sum, i128 %term)
          %j = add i32 %i, 1
          %again = icmp ult i32 %j, %n
          br i1 %again, label %loop, label %done
        done:
          switch i128 %next, label %end [i128 -6, label %small  i128 18446744073709551610, label %large]
        small:
          br label %end
        large:
          br label %end
        end:
          %r = phi i128 [%next, %done], [1, %small], [2, %large]
          store i128 %r, ptr addrspace(1) %out
          ret void
        }
        define i128 @plus(i128 %x, i128 %y) noinline {
          %sum = add i128 %x, %y
          ret i128 %sum
        }";
    for (x, n, expected) in [(-1, 1, 1), ((1 << 64) - 1, 1, 2), (-1 << 90, 2, (-1_i128 << 90) + (3 << 64) - 4)] {
        let x: i128 = x;
        check(source, &[vector(&[x as u64, (x >> 64) as u64]), value(n), zeros::<i128>(1)], &[expected]);
    }
}

#[test]
fn in_mlir() {
    let body = "%x = memref.load %in[%c0] : memref<1xi128>
        %y = arith.constant -36893488147419103233 : i128
        %low, %high = arith.mulsi_extended %x, %y : i128
        %quotient = arith.floordivsi %x, %y : i128
        %both = vector.broadcast %x : i128 to vector<2xi128>
        %steps = arith.constant dense<[1, 18446744073709551616]> : vector<2xi128>
        %sums = arith.addi %both, %steps : vector<2xi128>
        %sum = vector.extract %sums[1] : i128 from vector<2xi128>
        memref.store %high, %out[%c0] : memref<3xi128>
        memref.store %quotient, %out[%c1] : memref<3xi128>
        memref.store %sum, %out[%c2] : memref<3xi128>";
    let (x, y) = (0x1234_5678_9abc_def0_i128 << 60, -(1_i128 << 65) - 1);
    let expected = [i128::try_from((BigInt::from(x) * y) >> 128).unwrap(), x / y - 1, x + (1 << 64)];
    check(&mlir("%in: memref<1xi128>, %out: memref<3xi128>", body), &[buffer(&[x]), zeros::<i128>(3)], &expected);
}

#[test]
fn an_error_names_the_instruction_and_not_its_constant() {
    let body =
        "%x = fptrunc fp128 0xL00000000000000003FFF000000000000 to float \n store float %x, ptr addrspace(1) %out";
    assert_refused(&llvm(body, ""), device("pvc"), "source:2:1: error: `llvm.fptrunc`: the type f128 is not supported");
    let body = "store {i32, fp128} {i32 1, fp128 0xL00000000000000003FFF000000000000}, ptr addrspace(1) %out";
    assert_refused(&llvm(body, ""), device("pvc"), "source:2:1: error: `llvm.store`: the type f128 is not supported");
    let body = "%x = call i128 @llvm.vector.reduce.add(<2 x i128> <i128 1, i128 2>)";
    assert_refused(&llvm(body, ""), device("pvc"), "`llvm.vector.reduce.add`: i128 is not supported here");
}
