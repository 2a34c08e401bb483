//! Every value of each small type, against the type's definition.

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Top {
    Infinity,
    Nan,
    Number,
}

/// A name, the bits of the exponent and of the fraction, and what the largest codes stand for.
#[derive(Clone, Copy)]
struct Format(&'static str, u32, u32, Top);

/// The floats just below and above a number.
type Neighbours = fn(f64) -> [f64; 2];

const E2M1: Format = Format("f4E2M1FN", 2, 1, Top::Number);
const FORMATS: [Format; 3] = [Format("f8E5M2", 5, 2, Top::Infinity), Format("f8E4M3FN", 4, 3, Top::Nan), E2M1];
const TF32: Format = Format("tf32", 8, 10, Top::Infinity);

impl Format {
    fn bits(self) -> usize {
        1 + (self.1 + self.2) as usize
    }

    fn sign(self) -> u64 {
        1 << (self.1 + self.2)
    }

    /// The first code that is no number.
    fn end(self) -> u64 {
        self.sign() - [1 << self.2, 1, 0][self.3 as usize]
    }

    /// As if all codes were numbers.
    fn magnitude(self, code: u64) -> f64 {
        let (exponent, fraction) = ((code >> self.2) as i32, code % (1 << self.2));
        let significand = fraction + (u64::from(exponent > 0) << self.2);
        significand as f64 * 2f64.powi(exponent.max(1) + 1 - (1 << (self.1 - 1)) - self.2 as i32)
    }

    fn decode(self, code: u64) -> f64 {
        let magnitude = match code % self.sign() {
            code if code < self.end() => self.magnitude(code),
            code if code == self.end() && self.3 == Top::Infinity => f64::INFINITY,
            _ => f64::NAN,
        };
        if code < self.sign() { magnitude } else { -magnitude }
    }

    /// Each number, each point half way to the next, and the neighbours of that point, with the code that is nearest.
    fn roundings(self, neighbours: Neighbours) -> Vec<(f64, u64)> {
        let last = self.end().min(self.sign() - 1);
        let around = |code: u64| {
            let (own, middle) = (self.magnitude(code), self.magnitude(code).midpoint(self.magnitude(code + 1)));
            let [below, above] = neighbours(middle);
            [(own, code), (below, code), (middle, code + code % 2), (above, code + 1)]
        };
        let positive = (0..self.end()).flat_map(around).chain([(f64::INFINITY, last)]);
        positive.flat_map(|(x, code)| [(x, code.min(last)), (-x, code.min(last) + self.sign())]).collect()
    }
}

/// Runs `%r = code` on each 64 lanes of the inputs, which are `%x` and `%y`. `$0` to `$2` are the types of those and the result.
fn map(device: &'static Device, code: &str, inputs: &[(&str, usize, &[u64])], result: (&str, usize)) -> Vec<u8> {
    let (count, mut parameters, mut body) = (inputs[0].2.len(), vec![], String::new());
    let (lanes, mut arguments) = (count.next_multiple_of(64), vec![]);
    for (name, &(ty, bits, elements)) in ["x", "y"].into_iter().zip(inputs) {
        parameters.push(format!("%{name}s: memref<{lanes}x{ty}>"));
        body += &format!("%{name} = vector.load %{name}s[%at] : memref<{lanes}x{ty}>, vector<64x{ty}>\n");
        arguments.push(buffer(&packed(&[elements, &vec![0; lanes - count]].concat(), bits)));
    }
    let types = inputs.iter().map(|input| input.0).chain([result.0]).enumerate();
    let code =
        types.fold(code.to_owned(), |code, (at, ty)| code.replace(&format!("${at}"), &format!("vector<64x{ty}>")));
    let (ty, bits) = result;
    let body = format!(
        "%id = gpu.block_id x\n%c64 = arith.constant 64 : index\n%at = arith.muli %id, %c64 : index
         {body}%r = {code}\nvector.store %r, %out[%at] : memref<{lanes}x{ty}>, vector<64x{ty}>"
    );
    arguments.push(zeros::<u8>(lanes * bits / 8));
    let kernel = compile(&mlir(&format!("{}, %out: memref<{lanes}x{ty}>", parameters.join(", ")), &body), device);
    kernel.groups([lanes as u32 / 64, 1, 1]).run(&arguments).get(inputs.len())[..count * bits / 8].to_vec()
}

/// A name, the bits, and the ways to and from them.
type Plain = (&'static str, usize, fn(f64) -> u64, fn(u64) -> f64);

const F16: Plain = ("f16", 16, |x| f16::from_f64(x).to_bits().into(), |bits| f16::from_bits(bits as u16).into());
const BF16: Plain = ("bf16", 16, |x| bf16::from_f64(x).to_bits().into(), |bits| bf16::from_bits(bits as u16).into());
const F32: Plain = ("f32", 32, |x| (x as f32).to_bits().into(), |bits| f32::from_bits(bits as u32).into());
const F64: Plain = ("f64", 64, f64::to_bits, f64::from_bits);

#[track_caller]
fn assert_floats(bytes: &[u8], (name, bits, _, decode): Plain, expected: impl IntoIterator<Item = f64>) {
    for (at, (lane, expected)) in bytes.chunks(bits / 8).zip_eq(expected).enumerate() {
        let found = decode(lane_of(lane));
        assert!(
            found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan(),
            "{name} {at}: {found}, not {expected}"
        );
    }
}

/// ptl converts between halves and both types of 8 bits.
fn converting_devices() -> Vec<&'static Device> {
    if tests_all() { devices().collect() } else { ["pvc", "ptl"].map(device).into() }
}

#[test]
fn each_small_float_extends_exactly() {
    for ((format, to), device) in
        FORMATS.into_iter().cartesian_product([F16, BF16, F32]).cartesian_product(converting_devices())
    {
        let codes = Vec::from_iter(0..2 * format.sign());
        let found = map(device, "arith.extf %x : $0 to $1", &[(format.0, format.bits(), &codes)], (to.0, to.1));
        assert_floats(&found, to, codes.iter().map(|&code| format.decode(code)));
    }
    let codes = Vec::from_iter(0..2 * TF32.sign());
    let in_memory = Vec::from_iter(codes.iter().map(|code| code << 13));
    let found = map(device("pvc"), "arith.extf %x : $0 to $1", &[("tf32", 32, &in_memory)], ("f32", 32));
    assert_floats(&found, F32, codes.iter().map(|&code| TF32.decode(code)));
}

#[test]
fn each_small_float_is_rounded_to_once_with_ties_to_even() {
    let sources: [(Plain, Neighbours); _] = [
        (F16, |x| [-1, 1].map(|step| F16.3(F16.2(x).wrapping_add_signed(step)))),
        (BF16, |x| [-1, 1].map(|step| BF16.3(BF16.2(x).wrapping_add_signed(step)))),
        (F32, |x| [(x as f32).next_down().into(), (x as f32).next_up().into()]),
        (F64, |x| [x.next_down(), x.next_up()]),
    ];
    let to_tf32 = sources[2..].iter().map(|&source| ((TF32, source), device("pvc")));
    for ((format, (from, neighbours)), device) in
        FORMATS.into_iter().cartesian_product(sources).cartesian_product(converting_devices()).chain(to_tf32)
    {
        let (numbers, codes): (Vec<_>, Vec<_>) =
            format.roundings(neighbours).into_iter().map(|(x, code)| (from.2(x), code)).unzip();
        let (bits, shift) = if format.0 == "tf32" { (32, 13) } else { (format.bits(), 0) };
        let found = map(device, "arith.truncf %x : $0 to $1", &[(from.0, from.1, &numbers)], (format.0, bits));
        let expected = packed(&Vec::from_iter(codes.iter().map(|code| code << shift)), bits);
        let wrong = found.iter().zip_eq(&expected).position(|(found, expected)| found != expected);
        assert_eq!(
            wrong.map(|at| from.3(numbers[at * 8 / bits])),
            None,
            "{} to {} on {}",
            from.0,
            format.0,
            device.name
        );
        if format.3 != Top::Number {
            let nan =
                map(device, "arith.truncf %x : $0 to $1", &[(from.0, from.1, &[from.2(f64::NAN)])], (format.0, bits));
            assert!(format.decode(lane_of(&nan) >> shift).is_nan());
        }
    }
}

#[test]
fn each_scale_multiplies_each_value() {
    let power = |code: u64| if code == 255 { f64::NAN } else { 2f64.powi(code as i32 - 127) };
    let (values, scales): (Vec<u64>, Vec<u64>) = (0..16).cartesian_product(0..256).unzip();
    let inputs = [(E2M1.0, 4, &values[..]), ("f8E8M0FNU", 8, &scales)];
    for (to, device) in [F32, BF16].into_iter().cartesian_product(converting_devices()) {
        assert_floats(
            &map(device, "arith.extf %x : $0 to $1", &inputs[1..], (to.0, to.1)),
            to,
            scales.iter().map(|&it| power(it)),
        );
        let scaled = values.iter().zip(&scales).map(|(&value, &scale)| to.3(to.2(E2M1.decode(value) * power(scale))));
        assert_floats(&map(device, "arith.scaling_extf %x, %y : $0, $1 to $2", &inputs, (to.0, to.1)), to, scaled);
    }
    let powers = Vec::from_iter(scales[..256].iter().map(|&code| F32.2(power(code))));
    let exponents = map(device("pvc"), "arith.truncf %x : $0 to $1", &[("f32", 32, &powers)], ("f8E8M0FNU", 8));
    assert_eq!(exponents, packed(&scales[..256], 8));
}

#[test]
fn arithmetic_on_small_floats_rounds_its_exact_result() {
    let (x, y): (Vec<u64>, Vec<u64>) = (0..8).cartesian_product(0..8).unzip();
    let nearest =
        |sum: f64| (0..8).min_by_key(|&code| ((4.0 * (E2M1.decode(code) - sum).abs()) as u32, code % 2)).unwrap();
    let expected = Vec::from_iter(x.iter().zip(&y).map(|(&x, &y)| nearest(E2M1.decode(x) + E2M1.decode(y))));
    let found = map(device("pvc"), "arith.addf %x, %y : $0", &[(E2M1.0, 4, &x), (E2M1.0, 4, &y)], (E2M1.0, 4));
    assert_eq!(found, packed(&expected, 4));
}

#[test]
fn each_small_integer_extends_and_converts() {
    for (bits, device) in [2, 4].into_iter().cartesian_product(some_devices()) {
        // Each value in each place of a dword.
        let fields = Vec::from_iter((0..256).map(|at| (at + at / 16) % (1 << bits)));
        let (ty, sign) = (format!("i{bits}"), 1 << (bits - 1));
        let signed = Vec::from_iter(fields.iter().map(|field: &u64| (field ^ sign).wrapping_sub(sign)));
        let convert = |op: &str, to| map(device, &format!("arith.{op} %x : $0 to $1"), &[(&ty, bits, &fields)], to);
        assert_eq!(convert("extui", ("i8", 8)), packed(&fields, 8));
        assert_eq!(convert("extsi", ("i32", 32)), packed(&signed, 32));
        for to in [F16, BF16, F32] {
            assert_floats(&convert("uitofp", (to.0, to.1)), to, fields.iter().map(|&it| it as f64));
            assert_floats(&convert("sitofp", (to.0, to.1)), to, signed.iter().map(|&it| it as i64 as f64));
        }
        assert_eq!(
            map(device, "arith.trunci %x : $0 to $1", &[("i16", 16, &signed)], (&ty, bits)),
            packed(&fields, bits)
        );
    }
}

#[test]
fn neighbours_in_a_byte_survive_in_each_kind_of_memory() {
    let table = Vec::from_iter((0..16).map(|at| 7 - at));
    for (space, device) in ["", ", 3", ", 5"].into_iter().cartesian_product(some_devices()) {
        let body = format!(
            "%own = memref.alloca() : memref<16xi4{space}>
             %table = memref.get_global @table : memref<16xi4>
             memref.copy %table, %own : memref<16xi4> to memref<16xi4{space}>
             %x = memref.load %out[%i] : memref<16xi4>
             memref.store %x, %own[%c2] : memref<16xi4{space}>
             %r = vector.load %own[%c1] : memref<16xi4{space}>, vector<6xi4>
             vector.store %r, %out[%i] : memref<16xi4>, vector<6xi4>"
        );
        let global = format!("memref.global constant @table : memref<16xi4> = dense<{table:?}>\ngpu.func");
        let source = mlir("%i: index, %out: memref<16xi4>", &body).replace("gpu.func", &global);
        let expected = packed(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 6, 9, 4, 3, 2, 1, 15], 4);
        assert_computes([device], &source, &[value(9i64), buffer(&packed(&Vec::from_iter(0..16), 4))], &expected);
    }
}
