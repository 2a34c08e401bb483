//! The sampler, the video units and raw sends. The table of calls compares them with Intel's, where that is right.

use genx_visa::{Operation, parse};

use super::Script;
use crate::harness::*;

fn video(name: &str, arguments: &str) -> Script {
    let mut s = Script::default();
    let value = s.call("<256 x i16>", name, arguments, &[]);
    s.output(&value);
    s
}

const PLACE: &str = "i32 1, i32 2, float 0.5, float 1.0";

/// Intel's compiler makes a dilation of an erosion, and prints each direction as the other and every kernel as 15x15.
#[test]
fn video_messages_are_as_their_names_say() {
    for (name, mode, opcode, fields) in [
        ("va.erode", 1, "va.erode", &[1][..]),
        ("va.1d.convolve.horizontal", 2, "va_skl_plus.CONV_1D_HORIZONTAL", &[2]),
        ("va.1d.convolve.vertical", 0, "va_skl_plus.CONV_1D_VERTICAL", &[0]),
        ("va.convolve2d", 19, "va.convolve", &[3, 1]),
    ] {
        let program =
            parse(&compile(&video(name, &format!("{PLACE}, i32 {mode}")).source(), device("skl")).visa()).unwrap();
        let sent = program.kernels[0].instructions.iter().find_map(|instruction| match &instruction.operation {
            Operation::Unit(message) => Some((&*message.op.name, &*message.fields)),
            _ => None,
        });
        assert_eq!(sent, Some((opcode, fields)));
    }
}

fn sample(operation: u32) -> Script {
    let mut s = Script::default();
    let (mask, u) = (s.mask(8), s.input("<8 x float>"));
    let value = s.call(
        "<16 x float>",
        "3d.sample",
        &format!("i32 {operation}, {mask}, i32 9, i16 33, i32 1, i32 2, {u}, {u}"),
        &[1],
    );
    s.output(&value);
    s
}

fn send() -> Script {
    let mut s = Script::default();
    let payload = s.input("<24 x i32>");
    s.call("void", "raw.send.noresult", &format!("i32 0, i1 true, i32 10, i32 0, {payload}"), &[1, 4]);
    s
}

#[test]
fn a_device_without_the_unit_refuses() {
    for (script, name, fault) in [
        (sample(0), "pvc", "pvc cannot run `sample_3d`: it has no sampler"),
        (
            video("sample.unorm", &format!("i32 37, {PLACE}, float 0.5, float 0.5")),
            "dg2",
            "dg2 cannot run `sample_unorm`: it has no media sampler",
        ),
        (
            video("va.erode", &format!("{PLACE}, i32 1")),
            "tgllp",
            "tgllp cannot run `va.erode`: it has no video scaler and analytics",
        ),
        (sample(8), "dg2", "sampler operation 8 is not supported"),
        (sample(32), "dg2", "does not fit the vector<16xf32> of `result`"),
    ] {
        assert_refused(&script.source(), device(name), fault);
    }
}

#[test]
fn the_simulator_refuses_them_by_name() {
    for (script, fault) in [
        (sample(1), "'sample_b' is a sampler instruction, which the simulator does not run"),
        (video("va.convolve2d", &format!("{PLACE}, i32 2")), "'va.convolve' is a video instruction"),
        (send(), "the simulator does not run this message, in `raw_send"),
    ] {
        let argument = |parameter: &String| if parameter.contains('*') { zeros::<u8>(256) } else { value(0) };
        let arguments: Vec<_> = script.parameters.iter().map(argument).collect();
        let kernel = compile(&script.source(), device("skl"));
        assert_contains(&kernel.fault(&arguments), fault);
    }
}
