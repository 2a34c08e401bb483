//! Integer ops at native and odd widths, on every pair of edge values, against `i128`.

use super::*;

const LANES: usize = 64;

/// A number of `bits` bits.
#[derive(Clone, Copy)]
struct Int {
    bits: u32,
    u: i128,
    s: i128,
}

impl Int {
    fn new(bits: u32, value: i128) -> Self {
        Self { bits, u: value & !(-1 << bits), s: value << (128 - bits) >> (128 - bits) }
    }

    fn signed_clamp(self, value: i128) -> i128 {
        value.clamp(-1 << (self.bits - 1), !(-1 << (self.bits - 1)))
    }

    fn unsigned_clamp(self, value: i128) -> i128 {
        value.clamp(0, !(-1 << self.bits))
    }

    /// `quotient`, unless dividing by `y` is undefined.
    fn divided(self, y: Self, quotient: fn(i128, i128) -> i128) -> Option<i128> {
        (y.s != 0 && self.signed_clamp(self.s / y.s) == self.s / y.s).then(|| quotient(self.s, y.s))
    }

    fn count(self) -> Option<u32> {
        (self.u < self.bits.into()).then_some(self.u as u32)
    }
}

/// Code that makes `%r` of `%x` and `%y`, all of type `T` with masks of type `M`, and its result where it has one.
type Case = (&'static str, fn(Int, Int) -> Option<i128>);

fn run(bits: u32, cases: &[Case], kernel: impl Fn(&[String]) -> String) {
    let top = 1_i128 << (bits - 1);
    let edges = [0, 1, 3, -1, -7, top, top - 1, 0x1234_5678_9abc_def5].map(|value| Int::new(bits, value));
    let (x, y): (Vec<_>, Vec<_>) = (0..LANES).map(|lane| (edges[lane / 8], edges[lane % 8])).unzip();
    let input: Vec<_> = x.iter().chain(&y).map(|int| int.s as i64).collect();
    let rename = |(index, case): (usize, &Case)| {
        case.0.replace("%r", &format!("%r{index}")).replace("%t", &format!("%t{index}_"))
    };
    let source = kernel(&cases.iter().enumerate().map(rename).collect::<Vec<_>>());
    // Emulated i64 has its own tests, and takes long to compile.
    let device = device(if bits > 32 { "pvc" } else { "dg2" });
    let found = compile(&source, device).run(&[buffer(&input), zeros::<u64>(LANES * cases.len())]).get::<u64>(1);
    for ((code, reference), found) in cases.iter().zip(found.chunks(LANES)) {
        for ((&x, &y), &found) in x.iter().zip(&y).zip(found) {
            let expected = reference(x, y).map_or(found, |value| Int::new(bits, value).u as u64);
            assert_eq!(found, expected, "`{code}` of {} and {} as i{bits} on {}", x.s, y.s, device.name);
        }
    }
}

fn floor_divide(x: i128, y: i128) -> i128 {
    (x * y.signum()).div_euclid(y.abs())
}

const ARITH: &[Case] = &[
    ("%r = arith.addi %x, %y : T", |x, y| Some(x.u + y.u)),
    ("%r = arith.subi %x, %y : T", |x, y| Some(x.u - y.u)),
    ("%r = arith.divsi %x, %y : T", |x, y| x.divided(y, |x, y| x / y)),
    ("%r = arith.remui %x, %y : T", |x, y| x.u.checked_rem(y.u)),
    ("%r = arith.floordivsi %x, %y : T", |x, y| x.divided(y, floor_divide)),
    ("%r = arith.ceildivsi %x, %y : T", |x, y| x.divided(y, |x, y| -floor_divide(-x, y))),
    ("%r = arith.ceildivui %x, %y : T", |x, y| (x.u + y.u - 1).checked_div(y.u)),
    ("%r = arith.shli %x, %y : T", |x, y| Some(x.u << y.count()?)),
    ("%r = arith.shrsi %x, %y : T", |x, y| Some(x.s >> y.count()?)),
    ("%r = arith.minsi %x, %y : T", |x, y| Some(x.s.min(y.s))),
    ("%r = arith.maxui %x, %y : T", |x, y| Some(x.u.max(y.u))),
    ("%t, %r = arith.mulsi_extended %x, %y : T", |x, y| Some((x.s * y.s) >> x.bits)),
    ("%t, %r = arith.mului_extended %x, %y : T", |x, y| Some(x.u.wrapping_mul(y.u) >> x.bits)),
    ("%ta, %tb = arith.addui_extended %x, %y : T, M \n %r = arith.select %tb, %ta, %y : M, T", |x, y| {
        Some(if (x.u + y.u) >> x.bits == 1 { x.u + y.u } else { y.u })
    }),
    ("%t = arith.cmpi sge, %x, %y : T \n %r = arith.select %t, %x, %y : M, T", |x, y| Some(x.s.max(y.s))),
    ("%r = math.absi %x : T", |x, _| Some(x.s.abs())),
    ("%r = math.ctlz %x : T", |x, _| Some((x.u.leading_zeros() - (128 - x.bits)).into())),
    ("%r = math.cttz %x : T", |x, _| Some(x.u.trailing_zeros().min(x.bits).into())),
    ("%r = math.ipowi %x, %y : T", |x, y| match (x.s, y.s) {
        (0, ..0) => None,
        (-1 | 1, power) => Some(if power % 2 == 0 { 1 } else { x.s }),
        (_, ..0) => Some(0),
        (_, power) => u32::try_from(power).ok().map(|power| x.s.wrapping_pow(power)),
    }),
];

fn run_arith(bits: u32) {
    run(bits, ARITH, |cases| {
        let (wide, input, output) = ("vector<64xi64>", "memref<2x64xi64>", format!("memref<{}x64xi64>", cases.len()));
        let (narrow, widen) = if bits == 64 { ("bitcast", "bitcast") } else { ("trunci", "extui") };
        let load = |(row, name)| {
            format!(
                "%{name}w = vector.load %in[%c{row}, %c0] : {input}, {wide}
                 %{name} = arith.{narrow} %{name}w : {wide} to T\n"
            )
        };
        let store = |(row, case)| {
            format!(
                "{case}
                 %w{row} = arith.{widen} %r{row} : T to {wide}
                 %row{row} = index.constant {row}
                 vector.store %w{row}, %out[%row{row}, %c0] : {output}, {wide}\n"
            )
        };
        let body: String =
            ["x", "y"].into_iter().enumerate().map(load).chain(cases.iter().enumerate().map(store)).collect();
        let body = body.replace('T', &format!("vector<64xi{bits}>")).replace('M', "vector<64xi1>");
        mlir(&format!("%in: {input}, %out: {output}"), &body)
    });
}

#[test]
fn arith_at_native_widths() {
    [1, 8, 32].into_iter().for_each(run_arith);
}

#[test]
fn arith_at_odd_widths() {
    [3, 24].into_iter().for_each(run_arith);
}

#[test]
fn arith_beyond_32_bits() {
    [48, 64].into_iter().for_each(run_arith);
}

/// The overflow flag, as all ones or zero.
macro_rules! overflow {
    ($name:literal) => {
        concat!(
            "%ta = call {T, M} @llvm.",
            $name,
            ".with.overflow(T %x, T %y) \n %tb = extractvalue {T, M} %ta, 1 \n %r = sext M %tb to T"
        )
    };
}

const AT_ANY_WIDTH: &[Case] = &[
    ("%r = call T @llvm.sadd.sat(T %x, T %y)", |x, y| Some(x.signed_clamp(x.s + y.s))),
    ("%r = call T @llvm.ssub.sat(T %x, T %y)", |x, y| Some(x.signed_clamp(x.s - y.s))),
    ("%r = call T @llvm.uadd.sat(T %x, T %y)", |x, y| Some(x.unsigned_clamp(x.u + y.u))),
    ("%r = call T @llvm.usub.sat(T %x, T %y)", |x, y| Some(x.unsigned_clamp(x.u - y.u))),
    ("%r = call T @llvm.bitreverse(T %x)", |x, _| Some((x.u as u128).reverse_bits() as i128 >> (128 - x.bits))),
    ("%r = call T @llvm.bswap(T %x)", |x, _| Some(x.u.swap_bytes() >> (128 - x.bits))),
    (overflow!("sadd"), |x, y| Some(-i128::from(x.signed_clamp(x.s + y.s) != x.s + y.s))),
    (overflow!("ssub"), |x, y| Some(-i128::from(x.signed_clamp(x.s - y.s) != x.s - y.s))),
    (overflow!("smul"), |x, y| Some(-i128::from(x.signed_clamp(x.s * y.s) != x.s * y.s))),
    (overflow!("usub"), |x, y| Some(-i128::from(x.u < y.u))),
    (overflow!("umul"), |x, y| Some(-i128::from((x.u * y.u) >> x.bits != 0))),
];

const SHIFTS_AND_ORDERS: &[Case] = &[
    ("%r = call T @llvm.fshl(T %x, T %y, T %y)", |x, y| Some((x.u << x.bits | y.u) << (y.u as u32 % x.bits) >> x.bits)),
    ("%r = call T @llvm.fshr(T %x, T %y, T %y)", |x, y| Some((x.u << x.bits | y.u) >> (y.u as u32 % x.bits))),
    ("%r = call T @llvm.fshr(T %x, T %x, T %y)", |x, y| Some((x.u << x.bits | x.u) >> (y.u as u32 % x.bits))),
    ("%r = call T @llvm.sshl.sat(T %x, T %y)", |x, y| Some(x.signed_clamp(x.s << y.count()?))),
    ("%r = call T @llvm.ushl.sat(T %x, T %y)", |x, y| Some(x.unsigned_clamp(x.u << y.count()?))),
    ("%r = call T @llvm.scmp(T %x, T %y)", |x, y| Some(x.s.cmp(&y.s) as i128)),
    ("%r = call T @llvm.ucmp(T %x, T %y)", |x, y| Some(x.u.cmp(&y.u) as i128)),
];

fn run_llvm(bits: u32, cases: &[Case]) {
    run(bits, cases, |cases| {
        let widen = |(row, case)| format!("{case}\n%w{row} = zext T %r{row} to W\n");
        let results: Vec<_> = (0..cases.len()).map(|row| format!("W %w{row}")).collect();
        let body = format!(
            "%both = load [2 x W], ptr addrspace(1) %in, align 8
             %xw = extractvalue [2 x W] %both, 0
             %yw = extractvalue [2 x W] %both, 1
             %x = trunc W %xw to T
             %y = trunc W %yw to T
             {}{}",
            cases.iter().enumerate().map(widen).collect::<String>(),
            stores(&results)
        );
        llvm(&body.replace('T', &format!("<64 x i{bits}>")).replace('M', "<64 x i1>").replace('W', "<64 x i64>"), "")
    });
}

#[test]
fn llvm_intrinsics() {
    [16, 48].into_iter().for_each(|bits| run_llvm(bits, AT_ANY_WIDTH));
    [4, 8, 21, 32].into_iter().for_each(|bits| run_llvm(bits, SHIFTS_AND_ORDERS));
}

#[test]
fn odd_widths_are_packed_in_a_bitcast() {
    let body = "%x = load i32, ptr addrspace(1) %in
        %low = trunc i32 %x to i24
        %bits = bitcast i24 %low to <24 x i1>
        %reversed = call <24 x i1> @llvm.vector.reverse(<24 x i1> %bits)
        %back = bitcast <24 x i1> %reversed to i24
        %a = sext i24 %back to i32
        %nibbles = bitcast i24 %low to <6 x i4>
        %four = shufflevector <6 x i4> %nibbles, <6 x i4> poison, <4 x i32> <i32 5, i32 0, i32 1, i32 2>
        %b = sext <4 x i4> %four to <4 x i32>";
    let expected = [(0x77c3_95a1_u32.reverse_bits() as i32) >> 8, -4, 1, -6, 5];
    check_llvm(&(body.to_owned() + &stores(&["i32 %a", "<4 x i32> %b"])), "", &[0x77c3_95a1_u32], &expected);
}
