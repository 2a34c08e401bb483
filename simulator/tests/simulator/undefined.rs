//! The check for undefined values. `x` and `y` are defined at the start, and `r`, `p` and `q` are not.

use fastrand::Rng;
use genx_simulator::{
    Argument, Checks, Encoding, Error, FindingKind, Image, Launch, Memory, Observer, Step, Traced, run_observed,
};
use genx_visa::{Device, parse};

use crate::{Test, dwords, from_dwords, on};

/// Stores the first dwords of `x`.
fn store(dwords: u32) -> String {
    format!("lsc_store.ugm (1) flat[buffer]:a64 x:d32x{dwords}t")
}

/// Some lines that compute the first dword of `x`, after `r` got a defined low byte of 0x5a.
fn partly(lines: &str) -> String {
    format!("mov (1) r_ub(0,0)<1> 0x5a:ub\n{lines}\n{}", store(1))
        .replace('R', "r(0,0)<0;1,0>")
        .replace('X', "x(0,0)<1>")
}

#[test]
fn a_store_names_its_line_lane_and_source() {
    let lines = format!(
        "FILE \"k.c\"\nmov (4) r(0,0)<1> 1:ud\nLOC 7\nadd (8) x(0,0)<1> r(0,0)<1;1,0> 1:ud\nLOC 8\n{}",
        store(8)
    );
    let findings = Test { threads: [2, 1, 1], ..on("pvc") }.findings(&lines);
    let [finding] = &findings[..] else { panic!("{findings:#?}") };
    assert_eq!(finding.message, "an undefined value is stored at offset 16 of buffer 0");
    assert_eq!((finding.kind, finding.thread, finding.lane), (FindingKind::Undefined, [0; 3], Some(4)));
    assert_eq!([&finding.site, &finding.notes[0].site].map(|site| site.location.as_ref().unwrap().line), [8, 7]);
}

#[test]
fn bits_that_cannot_matter_are_not_reported() {
    for lines in [
        "and (1) X R 0xff:ud",
        "or (1) X R 0xffffff00:ud",
        "shl (1) X R 24:ud",
        "mul (1) X R 0:ud",
        "mul (1) X R 0x1000000:ud",
        "xor (1) X R R",
        "bfe (1) X 4:ud 2:ud R",
        "fbl (1) X R",
        "add (1) X R 3:ud\nand (1) X x(0,0)<0;1,0> 0xff:ud",
        "and (1) X R 0x1ff:ud\nadd (1) X x(0,0)<0;1,0> 1:ud\nshr (1) X x(0,0)<0;1,0> 9:ud",
        "cmp.eq (1) X R 0:ud",
        "and (1) X R 0xfff:ud\ncmp.lt (1) X x(0,0)<0;1,0> 0x1000:ud",
        "min (1) X R 7:ud",
        "setp (M1_NM, 16) p 1:uw\n(p) sel (1) X 1:ud R",
        "(p) sel (1) X 5:ud 5:ud",
        "(p) mov (1) X 0:ud",
        "cmp.eq (1) p 0:ud 1:ud\nand (1) p p q\n(p) mov (1) X 1:ud",
        "cmp.eq (1) p 1:ud 1:ud\n(p.any) jmp (1) on\non:",
        "mov (1) X R //.frozen",
        "mov (1) X %tsc(0,0)<0;1,0>",
        "lsc_load.ugm (1) %null:d32t flat[r_uq]:a64",
    ] {
        on("pvc").is_clean(&partly(lines));
    }
}

#[test]
fn bits_that_can_matter_are_reported() {
    for lines in [
        "and (1) X R 0x1ff:ud",
        "shl (1) X R 23:ud",
        "shl (1) X 1:ud r(0,1)<0;1,0>",
        "cmp.eq (1) X R 0x5a:ud",
        "mul (1) x_f(0,0)<1> r_f(0,0)<0;1,0> 0x0:f",
        "(p) sel (1) X 4:ud 5:ud",
        "(p) mov (1) X 1:ud",
        "lifetime.start x",
        "mov (1) X 0:ud //.undefined",
        ".decl few v_type=P num_elts=8\nsetp (M1_NM, 8) few 0:ub\nmov (M1_NM, 1) X few",
    ] {
        on("pvc").finds(&partly(lines), &["an undefined value is stored"]);
    }
}

#[test]
fn addresses_masks_and_branches_must_be_defined() {
    let small = "and (8) y(0,0)<1> r(0,0)<1;1,0> 4:ud\nmov (2) y(0,0)<1> 0:ud";
    let addresses = "mov (8) y_uw(1,0)<1> y(0,0)<1;1,0>\naddr_add (8) a(0)<1> &x[0] y_uw(1,0)<1;1,0>";
    for (lines, expected) in [
        ("lsc_load.slm (8) x:d32 flat[y]:a32", ["an address depends", "lane 2"]),
        ("(p) lsc_store.slm (2) flat[y]:a32 x:d32", ["a mask depends", "lane 0"]),
        (&format!("{addresses}\nmov (8) r(0,0)<1> r[a(0),0]<1,0>:ud"), ["an index into registers", "lane 2"]),
        ("cmp.eq (8) p y(0,0)<1;1,0> 0:ud\n(p) goto (8) on\non:", ["a branch depends", "lane 2"]),
        ("cmp.eq (2) p 0:ud 1:ud\n(p.any) jmp (1) on\non:", ["a branch depends", "lane 2"]),
        ("switchjmp (1) y(0,2)<0;1,0> (on, on, on, on, on)\non:", ["a branch depends", "and (M1, 8)"]),
        ("nbarrier.signal y_ub(0,8)<0;1,0> 1:ub", ["a barrier depends", "and (M1, 8)"]),
    ] {
        on("pvc").finds(&format!("{small}\n{lines}"), &expected);
    }
    on("pvc").is_clean(&format!("{small}\nsetp (M1_NM, 16) p 3:uw\n(p) lsc_load.slm (8) x:d32 flat[y]:a32"));
}

#[test]
fn a_prefetch_of_pixels_takes_any_coordinates() {
    let findings = |result: &str| {
        let text = format!(
            ".kernel k
            .decl t v_type=T num_elts=1
            .decl u v_type=G type=ud num_elts=16 align=GRF
            .input t offset=128 size=4
            lsc_load_quad.tgm (16) {result}:d32.x bti(1)[u]:a32
            ret (1)"
        );
        let (mut memory, mut findings) = (Memory::new(), vec![]);
        let image = memory.add(&[0; 16]).as_image(Image::new(&[4], 1, 4, Encoding::Unsigned).unwrap());
        let mut launch = Launch::new("k", [1; 3], [1; 3], vec![Argument::Buffer(image)]);
        launch.checks = Checks::ALL;
        let device = Device::by_name("bmg").unwrap();
        run_observed(&parse(&text).unwrap(), device, &launch, &mut memory, &mut findings).unwrap();
        findings.len()
    };
    assert_eq!(["%null", "u"].map(findings), [0, 1]);
}

#[test]
fn what_is_found_before_a_fault_is_told() {
    let mut findings = vec![];
    let ran = on("pvc").observe("lsc_load.ugm (1) x:d32t flat[r_uq]:a64", &mut findings, |it| it.checks = Checks::ALL);
    assert!(matches!(ran, Err(Error::Fault(_))));
    assert_eq!(findings[0].message, "an address depends on an undefined value");
}

#[test]
fn shared_and_private_memory_carry_undefined_bytes() {
    let private = ".decl base v_type=G type=uq num_elts=1 align=GRF
        .implicit_UNDEFINED_12 base offset=2240 size=8
        .kernel_attr SpillMemOffset=64";
    for (start, unit, address, area) in
        [("", "slm", "flat[y]:a32", "shared local"), (private, "ugm", "flat[base]:a64", "private")]
    {
        let copy = format!("{start}\nmov (2) r(0,0)<1> 1:ud\nlsc_store.{unit} (1) {address} r:d32x4t");
        let load = format!("lsc_load.{unit} (1) x:d32x8t {address}");
        on("pvc").is_clean(&format!("{copy}\n{load}\n{}", store(2)));
        on("pvc").finds(&format!("{copy}\n{load}\n{}", store(3)), &["lane 2", "from a variable"]);
        on("pvc").finds(&format!("{start}\n{load}\n{}", store(1)), &[&format!("from {area} memory"), "lsc_load"]);
    }
    let add = "lsc_atomic_iadd.slm (1) x:d32 flat[y]:a32 y %null";
    on("pvc").finds(&format!("{add}\n{add}\n{}", store(1)), &["from shared local memory"]);
    on("pvc").finds("lsc_atomic_iadd.ugm (1) %null:d32 flat[buffer]:a64 r %null", &["is stored at offset 0"]);
}

#[test]
fn the_garbage_that_messages_leave_is_undefined() {
    let left = ["left undefined here"];
    on("pvc").finds(&format!("lsc_load.ugm (1) x:d32x2t flat[buffer]:a64\n{}", store(3)), &left);
    on("pvc").finds(&format!("svm_gather.1.1 (1) buffer.0 x_ub.0\n{}", store(1)), &left);
    on("skl")
        .finds("sad2 (16) x_uw(0,0)<1> y_ub(0,0)<1;1,0> 1:ub\nsvm_block_st (1) buffer(0,0)<0;1,0> x.0", &["offset 2 "]);
}

#[test]
fn blocks_and_products_keep_rows_apart() {
    let surface = "flat[buffer,63,15,63,0,0]";
    let product =
        format!("lsc_load_block2d.ugm (1) r:d16.1x16x2nn {surface}\ndpas.hf.hf.8.4 (16) x_f.0 %null.0 y.0 r(0,0)");
    let rows = |rows| format!("{product}\nlsc_store_block2d.ugm (1) {surface} x:d32.1x16x{rows}nn");
    on("pvc").is_clean(&rows(2));
    on("pvc").finds(&rows(3), &["stored at offset 128 ", "dpas"]);
    // `y` is zeros, which hide an undefined integer.
    on("pvc").is_clean(&format!("dpas.u8.u8.8.1 (16) x.0 %null.0 y.0 r(0,0)\n{}", store(16)));

    let pair = Test { threads: [2, 1, 1], y: vec![1; 256], ..on("dg2") };
    let second_lacks_its_rows = "cmp.eq (1) p id(0,0)<0;1,0> 0:uw\n(p.any) jmp (1) on\nlifetime.start x\non:";
    let lines = format!("setp (M1_NM, 32) p 0:ud\n{second_lacks_its_rows}\ndpasw.u8.u8.8.2 (8) x.0 %null.0 y.0 x(0,0)");
    pair.is_clean(&format!("{lines}\n{}", store(8)));
    pair.finds(&format!("{lines}\n{}", store(16)), &["thread [0, 0, 0], lane 8"]);
}

#[test]
fn calls_pass_undefined_bits_on() {
    let call = |argument: &str| {
        format!(
            "mov (1) %arg(0,0)<1> {argument}(0,0)<0;1,0>\nfcall (1) f 1 1\nmov (2) x(0,0)<1> %retval(0,0)<1;1,0>\n{}
            ---
            .global_function f
            .kernel_attr ArgSize=1
            .kernel_attr RetValSize=1
            mov (1) %retval(0,0)<1> %arg(0,0)<0;1,0>
            fret (1)",
            store(1)
        )
    };
    on("pvc").is_clean(&call("y"));
    on("pvc").finds(&call("r"), &["%arg(0,0)<1> r(0,0)"]);
    on("pvc").finds(&call("y").replace("d32x1t", "d32x2t"), &["lane 1"]);
}

/// The last traced line of values.
struct LastValues(String);

impl Observer for LastValues {
    fn finding(&mut self, _: genx_simulator::Finding) {}

    fn step(&mut self, step: &Step) -> std::io::Result<()> {
        step.values.iter().filter(|line| line.starts_with("y <- ")).for_each(|line| self.0 = line[5..].to_owned());
        Ok(())
    }
}

/// No choice of the undefined bits of the sources changes a digit of a result that the trace shows as defined.
#[test]
fn a_bit_that_counts_as_defined_never_varies() {
    let (rng, mut defined_digits) = (&mut Rng::with_seed(4), 0);
    let binary = "add mul mulh avg min max and or xor shl shr rol cmp.lt cmp.ge cmp.ne";
    let opcodes = [("mov not lzd cbit fbl fbh bfrev", 1), (binary, 2), ("mad add3 bfe bfn.xca bfn.x96 dp4a", 3)];
    for (opcode, sources) in
        opcodes.iter().flat_map(|&(names, sources)| names.split(' ').map(move |name| (name, sources)))
    {
        for _ in 0..4 {
            let signs = ["add", "mul", "min", "max", "cmp.lt", "mov", "mad"].contains(&opcode);
            let source = |row| {
                let forms: &[_] = if signs { &["x", "x_d", "(-)x_d", "(abs)x_d"] } else { &["x"] };
                format!(" {}({row},0)<1;1,0>", forms[rng.usize(..forms.len())])
            };
            let instruction = format!("{opcode} (16) y(0,0)<1>{}", (0..sources).map(source).collect::<String>());
            let values = dwords((0..48).map(|_| rng.u32(..) >> rng.u32(..32)));
            let doubts: Vec<_> = (0..48).map(|_| rng.u32(..4) << rng.u32(..31)).collect();
            let blend = |row| {
                format!(
                    "and (16) y({row},0)<1> y({row},0)<1;1,0> r({row},0)<1;1,0>\nxor (16) x({row},0)<1> x({row},0)<1;1,0> y({row},0)<1;1,0>\n"
                )
            };
            let lines = format!("{}{instruction}", (0..3).map(blend).collect::<String>());
            let mut shown = LastValues(String::new());
            let test = Test { x: values.clone(), y: dwords(doubts.clone()), ..on("pvc") };
            test.observe(&lines, &mut shown, |it| (it.checks, it.trace) = (Checks::ALL, Some(Traced::default())))
                .unwrap();

            for _ in 0..6 {
                let x =
                    dwords(from_dwords(&values).iter().zip(&doubts).map(|(value, doubt)| value ^ doubt & rng.u32(..)));
                let results =
                    Test { x, ..on("pvc") }.run(&format!("{instruction}\nmov (16) r(0,0)<1> y(0,0)<1;1,0>")).r;
                for (shown, result) in shown.0.split(' ').zip(from_dwords(&results)).filter(|&(shown, _)| shown != "?")
                {
                    let digits = shown.parse().map_or(shown.to_owned(), |number: u32| format!("{number:#010x}"));
                    let agrees = digits.chars().zip(format!("{result:#010x}").chars()).all(|(a, b)| a == '?' || a == b);
                    assert!(agrees, "{instruction}: {shown}, but it can be {result:#x}");
                    defined_digits += digits.matches(|digit| digit != '?').count() - 2;
                }
            }
        }
    }
    assert!(defined_digits > 30_000, "{defined_digits}");
}
