//! The fast paths against the general ones, on random instructions and data.

use std::collections::BTreeSet;

use fastrand::Rng;
use genx_simulator::{Argument, Error, FastPath, Finding, Launch, Memory, Observer, run_observed};
use genx_visa::{Device, Opcode, Type, parse};

use crate::kernel;

const TYPES: [&[Type]; 4] = {
    use Type::*;
    [&[UB, B, UW, W, UD, D, UQ, Q], &[HF, F], &[DF], &[F, BF]]
};

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Often an extreme, a denormal, or a number of few bits, whose products and sums tie when they are rounded.
fn element(rng: &mut Rng, ty: Type, nans: bool) -> u64 {
    let (bits, random) = (8 * ty.bytes(), rng.u64(..));
    let (all, sign) = (u64::MAX >> (64 - bits), 1 << (bits - 1));
    let fraction_bits = match ty {
        Type::HF => 10,
        Type::BF => 7,
        Type::F => 23,
        Type::DF => 52,
        _ => return pick(rng, &[0, 1, all, sign, sign - 1, random & 63, random, random, random]) & all,
    };
    let (top, ones) = ((sign - 1) >> fraction_bits, (1 << fraction_bits) - 1);
    let near_one = top / 2 + rng.u64(0..8) - 4;
    // The denormals and the largest numbers of `hf`.
    let near_half = (top / 2 + rng.u64(0..46)).saturating_sub(27).min(top - 1);
    let exponent = match rng.u32(..24) {
        0 => return random & sign | top << fraction_bits | if nans { random & ones } else { 0 },
        1..4 => pick(rng, &[0, 0, 1, top - 1]),
        4 => rng.u64(..top),
        5..10 => near_half,
        _ => near_one,
    };
    let few = random & ones << rng.u32(..fraction_bits);
    random & sign | exponent << fraction_bits | pick(rng, &[0, 1, ones, few, few, few | 1, random, random]) & ones
}

/// 1 KB of elements.
fn elements(rng: &mut Rng, ty: Type) -> Vec<u8> {
    // One NaN in a result sends the whole instruction the general way.
    let nans = rng.u32(..4) == 0;
    (0..1024 / ty.bytes())
        .flat_map(|_| element(rng, ty, nans).to_le_bytes().into_iter().take(ty.bytes() as usize))
        .collect()
}

/// The kinds of fast path that have run. Without them, the general path would only agree with itself.
#[derive(Default)]
struct Taken(BTreeSet<FastPath>);

impl Observer for Taken {
    fn finding(&mut self, finding: Finding) {
        panic!("nothing is checked, and yet: {finding}");
    }

    fn fast_path(&mut self, path: FastPath) {
        self.0.insert(path);
    }
}

impl Taken {
    /// Each kind belongs to one test, and a new one to that of arithmetic until it is given another.
    #[track_caller]
    fn has_all_of(&self, test: &str) {
        let test_of = |path| match path {
            FastPath::FloatDpas | FastPath::IntegerDpas => "dpas",
            FastPath::Block2d => "blocks",
            FastPath::TransposedMessage => "transposed",
            _ => "arithmetic",
        };
        let expected: BTreeSet<_> = FastPath::ALL.iter().copied().filter(|&path| test_of(path) == test).collect();
        assert_eq!(self.0, expected, "the fast paths that ran");
    }
}

/// Runs the lines both ways, with `x`, `y` and `r` as given and `p` random, and tells whether they are legal.
#[track_caller]
fn agree(rng: &mut Rng, taken: &mut Taken, device: &str, lines: &str, [x, y, r]: [Vec<u8>; 3]) -> bool {
    let stores: String = (0..8).map(|part| format!("oword_st (8) t {}:ud r.{}\n", 8 * part, 128 * part)).collect();
    let text = kernel(&format!(
        ".input r offset=2240 size=1024
        .decl t v_type=T num_elts=1
        .input t offset=176 size=4
        setp (M1_NM, 32) p {:#x}:ud
        {lines}
        mov (M1_NM, 1) y(0,0)<1> p
        {stores}oword_st (8) t 64:ud y.0",
        rng.u32(..),
    ));
    let program = parse(&text).unwrap_or_else(|error| panic!("{lines}: {error}"));
    let mut buffer = vec![0; 8192];
    rng.fill(&mut buffer);
    let [general, fast] = [false, true].map(|fast_paths| {
        let mut memory = Memory::new();
        let buffers = [memory.add(&buffer), memory.add(&[0; 2048])];
        let arguments =
            buffers.map(Argument::Buffer).into_iter().chain([&x, &y, &r].map(|v| Argument::Value(v.clone())));
        let mut launch = Launch::new("k", [1; 3], [1; 3], arguments.chain([Argument::Buffer(buffers[1])]).collect());
        launch.fast_paths = fast_paths;
        let mut now = Taken::default();
        let result = run_observed(&program, Device::by_name(device).unwrap(), &launch, &mut memory, &mut now);
        assert!(fast_paths || now.0.is_empty(), "{lines} takes {:?}, though fast paths are off", now.0);
        taken.0.extend(now.0);
        (result, buffers.map(|buffer| memory.read(buffer)).concat())
    });
    assert_eq!(general.0, fast.0, "{lines}");
    let difference = general.1.iter().zip(&fast.1).position(|(general, fast)| general != fast);
    assert_eq!(difference, None, "{lines}");
    !matches!(general.0, Err(Error::Illegal(_)))
}

/// Mostly to nearest, with each choice of denormals.
fn control(rng: &mut Rng) -> String {
    let rounding = pick(rng, &[0, 0, 0, 0, 0, 0, 1, 2, 3]) << 4;
    format!("mov (M1_NM, 1) %cr0(0,0)<1> {:#x}:ud", rounding | rng.u32(..) & 0x4c0 | u32::from(rng.u32(..100) == 0))
}

fn source(rng: &mut Rng, name: &str, ty: Type, lanes: u32, modifiers: &[&str]) -> String {
    let (modifier, row) = (if rng.u32(..4) == 0 { pick(rng, modifiers) } else { "" }, rng.u32(..8));
    let width = pick(rng, &[1, 2, 4]).min(lanes);
    match rng.u32(..10) {
        0 => format!("{:#x}:{ty}", element(rng, ty, true)),
        1 => format!("{modifier}{name}_{ty}({row},{})<0;1,0>", rng.u32(..8)),
        2 | 3 => {
            let (vertical, stride) = (pick(rng, &[0, 1, 2, 4]), rng.u32(..3));
            format!("{modifier}{name}_{ty}({row},{})<{vertical};{width},{stride}>", rng.u32(..2))
        }
        _ => format!("{modifier}{name}_{ty}({row},0)<1;1,0>"),
    }
}

/// The instruction, and the types of its sources. The third is in the result's variable, and may overlap it.
fn instruction(rng: &mut Rng, mnemonic: &str) -> (String, [Type; 3]) {
    let opcode = Opcode::from_mnemonic(mnemonic).unwrap();
    let info = opcode.info();
    let class = if opcode == Opcode::Mov && rng.u32(..8) != 0 { info.types } else { pick(rng, &TYPES) };
    let class: Vec<_> = class.iter().copied().filter(|ty| info.types.contains(ty)).collect();
    let class = if class.is_empty() { info.types } else { &class };
    let usual = pick(rng, class);
    let [result, types @ ..] = [(); 4].map(|()| if rng.bool() { usual } else { pick(rng, class) });

    let lanes = pick(rng, &[1, 1, 2, 4, 8, 8, 16, 16, 32]);
    let is_comparison = matches!(opcode, Opcode::Cmp(_));
    let predicate = if opcode == Opcode::Sel || rng.u32(..5) == 0 { pick(rng, &["(p) ", "(!p) "]) } else { "" };
    let (saturate, mask) = (if rng.u32(..5) == 0 { ".sat" } else { "" }, if lanes < 32 && rng.bool() { 5 } else { 1 });
    let mut text = format!("{predicate}{mnemonic}{saturate} (M{mask}, {lanes}) ");
    text += &match is_comparison && rng.bool() {
        true => "p".to_owned(),
        false => format!("r_{result}({},0)<{}>", rng.u32(..8), pick(rng, &[1, 1, 1, 2])),
    };
    let is_logic = matches!(opcode, Opcode::And | Opcode::Or | Opcode::Xor | Opcode::Not);
    let modifiers: &[_] = if is_logic { &["(~)"] } else { &["(-)", "(abs)", "(-abs)"] };
    for (name, ty) in ["x", "y", "r"].into_iter().zip(types).take(info.sources) {
        text += &format!(" {}", source(rng, name, ty, lanes, modifiers));
    }
    (text, types)
}

/// Set `GENX_ROUNDS` for a longer run.
fn rounds() -> u64 {
    std::env::var("GENX_ROUNDS").map_or(1, |rounds| rounds.parse().expect("GENX_ROUNDS is a number"))
}

#[test]
fn arithmetic() {
    let mnemonics = "mov mov mov mov mov mov mov mov sel sel cmp.eq cmp.ne cmp.lt cmp.le cmp.gt cmp.ge min max add add add3 \
        avg mul mul mulh mad mad mad div divm and or xor not shl shr asr frc rndd rndu rnde rndz inv sqrt sqrtm rsqrt \
        log exp sin cos";
    let (rng, taken, mut legal) = (&mut Rng::with_seed(1), &mut Taken::default(), BTreeSet::new());
    for mnemonic in (0..80 * rounds()).flat_map(|_| mnemonics.split(' ')) {
        let (text, types) = instruction(rng, mnemonic);
        // Now and then some lanes are off.
        let goto = pick(rng, &["", "", "", "setp (M1_NM, 32) q 0x5a0fc3a5:ud\n(q) goto (32) end"]);
        let (lines, data) = (format!("{}\n{goto}\n{text}\nend:", control(rng)), types.map(|ty| elements(rng, ty)));
        // Only skl has every operation on 64 bits.
        let device = pick(rng, &["pvc", "pvc", "skl"]);
        if agree(rng, taken, device, &lines, data) {
            legal.insert(mnemonic);
        }
    }
    assert_eq!(legal, mnemonics.split(' ').collect());
    taken.has_all_of("arithmetic");
}

#[test]
fn dpas() {
    let (rng, taken) = (&mut Rng::with_seed(2), &mut Taken::default());
    let integers = ["u2", "s2", "u4", "s4", "u8", "s8"];
    for _ in 0..400 * rounds() {
        let (device, lanes) = pick(rng, &[("pvc", 16), ("pvc", 16), ("dg2", 8)]);
        let (factors, precisions) = match rng.u32(..if lanes == 16 { 4 } else { 3 }) {
            0 => (Type::UB, [(); 2].map(|()| pick(rng, &integers))),
            1 => (Type::HF, ["hf"; 2]),
            2 => (Type::BF, ["bf"; 2]),
            _ => (Type::F, ["tf32"; 2]),
        };
        let sums: &[_] = match factors {
            Type::UB => &[Type::D, Type::UD],
            _ if lanes == 8 => &[Type::F],
            _ => &[Type::F, factors],
        };
        let [result, addend] = [(); 2].map(|()| pick(rng, sums));
        let accumulator = if rng.u32(..5) == 0 { "%null".to_owned() } else { format!("r_{addend}") };
        let (precisions, rows, offset) = (precisions.join("."), rng.u32(1..=8), pick(rng, &[0, 128]));
        let lines = format!(
            "{}\ndpas.{precisions}.8.{rows} ({lanes}) r_{result}.{offset} {accumulator}.0 y.0 x(0,0)",
            control(rng)
        );
        let mut data = [factors, factors, addend].map(|ty| elements(rng, ty));
        // Among so many products, infinities of both signs would nearly always make a NaN.
        let (size, kept) = (factors.bytes() as usize, pick(rng, &[0xff, 0xbf, 0xbf, 0xbf, 0x83]));
        data[..2].iter_mut().flat_map(|bytes| bytes.chunks_mut(size)).for_each(|factor| factor[size - 1] &= kept);
        assert!(agree(rng, taken, device, &lines, data), "{lines}");
    }
    taken.has_all_of("dpas");
}

#[test]
fn blocks() {
    let (rng, taken, mut legal) = (&mut Rng::with_seed(3), &mut Taken::default(), BTreeSet::new());
    for _ in 0..1500 * rounds() {
        let (form, bits) = (pick(rng, &["store", "nn", "tn", "nt"]), pick(rng, &[8, 16, 32, 64]));
        let (blocks, most) = (if form == "store" { 1 } else { pick(rng, &[1, 1, 2, 4]) }, 512 / bits);
        let (any_width, any_height) = (rng.u32(1..=most), rng.u32(1..=32));
        let (width, height) = (pick(rng, &[most, most / 2, most / 4, any_width]), pick(rng, &[4, 8, 16, any_height]));
        let surface_width = 64 + 8 * rng.u32(..16);
        let pitch = surface_width.next_multiple_of(16) + pick(rng, &[0, 16, 256]);
        // Some blocks hang over an edge of the surface, and some surfaces over the end of the buffer.
        let (x, y) = (rng.i32(-12..40) * 32 / bits as i32, rng.i32(-12..40));
        let address = format!("flat[buffer,{},{},{},{x},{y}]", surface_width - 1, rng.u32(..48), pitch - 1);
        let lines = match form {
            "store" => format!("lsc_store_block2d.ugm (1) {address} r:d{bits}.1x{width}x{height}nn"),
            _ => format!("lsc_load_block2d.ugm (1) r:d{bits}.{blocks}x{width}x{height}{form} {address}"),
        };
        let data = [(); 3].map(|()| elements(rng, Type::UQ));
        if agree(rng, taken, "pvc", &lines, data) {
            legal.insert((form, bits));
        }
    }
    assert_eq!(legal.len(), 12, "{legal:?}");
    taken.has_all_of("blocks");
}

#[test]
fn transposed() {
    let (rng, taken) = (&mut Rng::with_seed(4), &mut Taken::default());
    for _ in 0..200 * rounds() {
        let data =
            format!("r.{}:d{}x{}t", pick(rng, &[0, 128]), pick(rng, &[32, 64]), pick(rng, &[2, 3, 4, 8, 16, 32, 64]));
        // Some are misaligned, and some reach past the end of the buffer.
        let address = format!("flat[buffer+{:#x}]:a64", pick(rng, &[0, 4, 8, 64, 7936, 8184]));
        let predicate = pick(rng, &["", "(p) "]);
        let lines = match rng.bool() {
            true => format!("{predicate}lsc_load.ugm (M1_NM, 1) {data} {address}"),
            false => format!("{predicate}lsc_store.ugm (M1_NM, 1) {address} {data}"),
        };
        let data = [(); 3].map(|()| elements(rng, Type::UQ));
        assert!(agree(rng, taken, "pvc", &lines, data), "{lines}");
    }
    taken.has_all_of("transposed");
}
