//! The sampler, the video units and raw sends. Nothing runs them, so their operands are compared with Intel's.

use genx_visa::{Kernel, Operation, Program, Scalar, Source, UnitInput, parse};

use super::{Script, lanes};
use crate::{harness::*, intel::Release, text::type_of};

/// The messages of a kernel, with each state as the constant that it was given.
fn messages(visa: &str) -> Vec<String> {
    let Program { kernels, .. } = parse(visa).unwrap_or_else(|error| panic!("{error}\n{visa}"));
    let kernel: &Kernel = &kernels[0];
    let (mut states, mut messages) = (vec![], vec![]);
    for instruction in &kernel.instructions {
        match &instruction.operation {
            Operation::Alu(alu) if alu.opcode == genx_visa::Opcode::Movs => states.push(alu.clone()),
            Operation::Unit(message) => {
                let describe = |&input| match input {
                    UnitInput::State(state) => {
                        let written = genx_visa::Destination::direct(genx_visa::Element::first(state), 1);
                        match states.iter().rfind(|alu| alu.destinations == [written]).unwrap().sources[0] {
                            Source::Immediate(index) => format!("state {}", index.bits()),
                            _ => "state".to_owned(),
                        }
                    }
                    UnitInput::Scalar(Scalar::Immediate(immediate)) => format!("{:#x}", immediate.bits()),
                    UnitInput::Scalar(_) => "register".to_owned(),
                    UnitInput::Payload(_) => "payload".to_owned(),
                };
                let inputs: Vec<_> = message.inputs.iter().map(describe).collect();
                let (name, lanes, result) = (&message.op.name, instruction.execution.size, !message.result.is_null());
                let guard = instruction.predicate.is_some();
                messages.push(format!(
                    "{name} {:?} ({lanes}) {inputs:?}, result: {result}, guard: {guard}",
                    message.fields
                ));
            }
            _ => {}
        }
    }
    messages
}

fn assert_same_messages(script: &Script, release: Release, name: &str, count: usize) {
    let source = script.source();
    let theirs = messages(&release.visa(&source, device(name)).unwrap_or_else(|log| panic!("{log}\n{source}")));
    let kernel = compile(&source, device(name));
    assert_eq!(theirs.len(), count);
    assert_eq!(messages(&kernel.visa()).join("\n"), theirs.join("\n"));
}

/// `f` is a float, `i` an `i32`, `s` an `i16` and `b` an `i8`, each another constant; `p` is `payload`; a number is itself.
fn arguments(kinds: &str, payload: &str) -> String {
    let argument = |(index, kind): (usize, &str)| match kind {
        "f" => format!("float {index}.0"),
        "i" => format!("i32 {}", index + 1),
        "s" => format!("i16 {}", index + 1),
        "b" => format!("i8 {}", index + 1),
        "p" => payload.to_owned(),
        _ => kind.strip_suffix('b').map_or(format!("i32 {kind}"), |byte| format!("i8 {byte}")),
    };
    kinds.split(' ').enumerate().map(argument).collect::<Vec<_>>().join(", ")
}

const VIDEO: [(&str, &str); 22] = [
    ("sample.unorm", "37 i i f f f f"),
    ("avs", "5 i i f f f f f i i 1 f 0 b"),
    ("va.convolve2d", "i i f f 2"),
    ("va.dilate", "i i f f 1"),
    ("va.minmax.filter", "i i f f 2 3 1"),
    ("va.centroid", "i f f b"),
    ("va.bool.centroid", "i f f b b"),
    ("va.1pixel.convolve", "i i f f 2 p"),
    ("va.1pixel.convolve.1x1mode", "i i f f"),
    ("va.flood.fill", "1b p s s s"),
    ("va.lbp.creation", "i f f 1"),
    ("va.lbp.correlation", "i f f s"),
    ("va.correlation.search", "i f f f f b b b b"),
    ("va.hdc.convolve2d", "i i f f 17 i s s"),
    ("va.hdc.minmax.filter", "i i f f 1 2 i s s"),
    ("va.hdc.erode", "i i f f i s s"),
    ("va.hdc.dilate", "i i f f i s s"),
    ("va.hdc.lbp.correlation", "i f f s i s s"),
    ("va.hdc.lbp.creation", "i f f 2 i s s"),
    ("va.hdc.1d.convolve.horizontal", "i i f f 1 i s s"),
    ("va.hdc.1d.convolve.vertical", "i i f f 0 i s s"),
    ("va.hdc.1pixel.convolve", "i i f f 1 p i s s"),
];

fn video(calls: &[(&str, &str)]) -> Script {
    let mut s = Script::default();
    let payload = s.input("<32 x i16>");
    for &(name, kinds) in calls {
        let overloaded: Vec<_> = kinds.split(' ').position(|kind| kind == "p").into_iter().collect();
        // Intel's compiler never ends if the result is smaller than the response.
        let result = if name.contains("hdc") { "void" } else { "<256 x i16>" };
        let value = s.call(result, name, &arguments(kinds, &payload), &overloaded);
        if !value.is_empty() {
            s.output(&value);
        }
    }
    s
}

#[test]
fn video_messages_have_the_operands_that_intel_gives_them() {
    assert_same_messages(&video(&VIDEO), Release::Debian, "skl", VIDEO.len());
}

/// Intel's compiler makes a dilation of an erosion, prints each direction as the other and every kernel as 15x15, and
/// prints a constant for the extremes as a word.
#[test]
fn the_other_video_messages_are_as_their_names_say() {
    let cases = [
        (("va.erode", "i i f f 1"), "va.erode [1]"),
        (("va.1d.convolve.horizontal", "i i f f 2"), "va_skl_plus.CONV_1D_HORIZONTAL [2]"),
        (("va.1d.convolve.vertical", "i i f f 0"), "va_skl_plus.CONV_1D_VERTICAL [0]"),
        (("va.convolve2d", "i i f f 19"), "va.convolve [3, 1]"),
        (("va.minmax", "i f f 2"), r#"va.minmax [] (1) ["state 1", "0x3f800000", "0x40000000", "0x2"]"#),
    ];
    let found = messages(&compile(&video(&cases.map(|case| case.0)).source(), device("skl")).visa());
    assert_eq!(found.len(), cases.len());
    found.iter().zip(cases).for_each(|(message, case)| assert_contains(message, case.1));
}

fn samples(operations: &[u32], count: usize) -> Script {
    let mut s = Script::default();
    let mask = s.mask(count);
    let [floats, words] = ["float", "i32"].map(|element| [(); 2].map(|()| s.input(&lanes(count, element))));
    let result = lanes(2 * count, "float");
    for &operation in operations {
        let (name, states, [u, v]) = match operation {
            7 | 26 | 28 | 29 => ("3d.load", "i32 2", &words),
            _ => ("3d.sample", "i32 1, i32 2", &floats),
        };
        let zeros = format!(", {} zeroinitializer", type_of(u)).repeat(12);
        let arguments = format!("i32 {operation}, {mask}, i32 9, i16 33, {states}, {u}, {v}, {u}{zeros}");
        let first = arguments.split(", ").count() - 15;
        let value = s.call(&result, name, &arguments, &[1].into_iter().chain(first..first + 15).collect::<Vec<_>>());
        s.output(&value);
    }
    if count == 16 {
        for (name, states, [u, v]) in [("sample", "i32 3, i32 4", floats), ("load", "i32 5", words)] {
            let arguments = format!("i32 6, {states}, {u}, {v}, {} zeroinitializer", type_of(&u));
            let value = s.call(&result, name, &arguments, &[arguments.split(", ").count() - 3]);
            s.output(&value);
        }
    }
    s
}

#[test]
fn sampler_messages_have_the_operands_that_intel_gives_them() {
    let operations = [0, 1, 2, 3, 4, 5, 6, 7, 9, 20, 24, 25, 26, 28, 29, 64];
    assert_same_messages(&samples(&operations, 16), Release::Current, "dg2", operations.len() + 2);
    assert_same_messages(&samples(&[2, 26], 32), Release::Current, "tgllp", 4);
    assert_same_messages(&samples(&[2, 26], 8), Release::Current, "bmg", 2);
}

fn sends() -> Script {
    let mut s = Script::default();
    let (mask, descriptor) = (s.mask(8), s.parameter("i32"));
    let [first, second, old] = ["<24 x i32>", "<64 x i16>", "<32 x float>"].map(|ty| s.input(ty));
    let fixed = "i32 35651584";
    let calls: [(&str, String, &[usize]); 8] = [
        ("raw.send", format!("i32 0, i1 true, i32 10, {descriptor}, {first}, {old}"), &[1, 4]),
        ("raw.send.noresult", format!("i32 1, {mask}, i32 10, {descriptor}, {first}"), &[1, 4]),
        ("raw.sends", format!("i32 0, {mask}, i8 10, i32 64, {descriptor}, {first}, {second}, {old}"), &[1, 5, 6]),
        ("raw.sends.noresult", format!("i32 1, i1 true, i8 10, i32 64, {descriptor}, {first}, {second}"), &[1, 5, 6]),
        ("raw.send2", format!("i8 0, i8 3, {mask}, i8 1, i8 2, i8 10, i32 0, {fixed}, {first}, {old}"), &[2, 8]),
        ("raw.send2.noresult", format!("i8 0, i8 0, i1 true, i8 1, i8 10, i32 0, {descriptor}, {first}"), &[2, 7]),
        (
            "raw.sends2",
            format!("i8 0, i8 3, {mask}, i8 1, i8 1, i8 2, i8 10, i32 64, {fixed}, {first}, {second}, {old}"),
            &[2, 9, 10],
        ),
        (
            "raw.sends2.noresult",
            format!("i8 0, i8 4, i1 true, i8 1, i8 2, i8 10, i32 128, {descriptor}, {first}, {second}"),
            &[2, 8, 9],
        ),
    ];
    for (name, arguments, overloaded) in calls {
        let value =
            s.call(if name.ends_with("noresult") { "void" } else { "<32 x float>" }, name, &arguments, overloaded);
        if !value.is_empty() {
            s.output(&value);
        }
    }
    s
}

#[test]
fn raw_sends_have_the_operands_that_intel_gives_them() {
    for name in ["tgllp", "pvc"] {
        assert_same_messages(&sends(), Release::Current, name, 8);
    }
}

#[test]
fn a_device_without_the_unit_refuses() {
    for (script, name, fault) in [
        (samples(&[0], 8), "pvc", "pvc cannot run `sample_3d`: it has no sampler"),
        (video(&VIDEO[..1]), "dg2", "dg2 cannot run `sample_unorm`: it has no media sampler"),
        (video(&VIDEO[1..2]), "tgllp", "tgllp cannot run `avs`: it has no video scaler and analytics"),
        (samples(&[8], 8), "dg2", "sampler operation 8 is not supported"),
        (samples(&[32], 8), "dg2", "does not fit the vector<16xf32> of `result`"),
    ] {
        assert_refused(&script.source(), device(name), fault);
    }
}

#[test]
fn the_simulator_refuses_them_by_name() {
    for (script, fault) in [
        (samples(&[1], 8), "'sample_b' is a sampler instruction, which the simulator does not run"),
        (video(&VIDEO[2..3]), "'va.convolve' is a video instruction"),
        (sends(), "'raw_send' is a raw send"),
    ] {
        let argument = |parameter: &String| if parameter.contains('*') { zeros::<u8>(256) } else { value(0) };
        let arguments: Vec<_> = script.parameters.iter().map(argument).collect();
        let kernel = compile(&script.source(), device("skl"));
        assert_contains(&kernel.fault(&arguments), fault);
    }
}
