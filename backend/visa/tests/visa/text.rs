//! The parser and the printer.

use genx_visa::{Device, Operation, Raw, Source, SourceLocation, Type, parse, verify};

use crate::{declarations, forms, program};

#[test]
fn each_form_prints_as_it_was_read() {
    for (_, form) in forms() {
        let kernel = &program(form).kernels[0];
        assert_eq!(kernel.display_instruction(&kernel.instructions[0]).to_string(), form);
    }
}

const WHOLE: &str = r#".version 3.6

.kernel "first"
.decl x v_type=G type=uq num_elts=1 align=qword
.decl halves v_type=G type=ud num_elts=2 alias=<x, 0>
.decl id v_type=G type=uw num_elts=3 align=word
.input x offset=128 size=8
.implicit_LOCAL_ID id offset=64 size=6
.kernel_attr Target="cm"
.kernel_attr SLMSize=2
.kernel_attr SpillMemOffset=192
.function "kernel_entry"
kernel_entry:
    FILE "a.mlir"
    LOC 3
    call (M1_NM, 1) helper
again:
    barrier
    LOC 4
    jmp (M1_NM, 1) again
.function "helper"
helper:
    FILE "b.mlir"
    LOC 4
    ret (M1, 1)

.kernel "second"
.kernel_attr Target="cm"
.kernel_attr SLMSize=0
.function "kernel_entry"
kernel_entry:
    ret (M1, 1)

.global_function "again"
.funcdecl "again"
.kernel_attr Target="cm"
.kernel_attr ArgSize=2
.kernel_attr RetValSize=1
.function "function_entry"
function_entry:
    fcall (M1, 16) again 2 1
    fret (M1, 16)
"#;

#[test]
fn a_whole_program_prints_as_it_was_read() {
    let program = parse(WHOLE).unwrap();
    assert_eq!(program.to_string(), WHOLE);
    assert_eq!(verify(&program, crate::device("pvc")), Ok(()));
    let first = &program.kernels[0];
    assert_eq!((first.slm_bytes, first.private_bytes, first.instructions[2].line), (2048, 192, Some(18)));
    assert_eq!(first.instructions[2].location, Some(SourceLocation { file: "a.mlir".into(), line: 3 }));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let saved = format!("\u{feff}{}", WHOLE.trim_end().replace('\n', " /* größe */ // 注\r\n"));
    assert_eq!(parse(&saved), parse(WHOLE));
}

#[test]
fn names_stay_text() {
    let name = "é \"$0\" \\x41 {a|b} // */\n ret (M1, 1)";
    let mut program = program("barrier");
    program.kernels[0].name = name.to_owned();
    program.kernels[0].instructions[0].location = Some(SourceLocation { file: name.into(), line: 1 });
    let text = program.to_string();
    assert!(text.is_ascii() && !text.contains(['$', '{']), "{text}");
    let kernel = &parse(&text).unwrap().kernels[0];
    assert_eq!((kernel.name.as_str(), &*kernel.instructions[0].location.as_ref().unwrap().file), (name, name));
}

#[test]
fn literals_give_their_bits() {
    let cases = [
        ("-2:w", Type::W, 0xfffe),
        ("0xffffffff:w", Type::W, 0xffff),
        ("1.5:f", Type::F, 0x3fc0_0000),
        ("-2.0e+0:df", Type::DF, 0xc << 60),
    ];
    for (literal, ty, bits) in cases {
        let program = program(&format!("mov (1) vd(0,0)<1> {literal}"));
        let Operation::Alu(alu) = &program.kernels[0].instructions[0].operation else { panic!("{literal}") };
        assert_eq!(alu.sources, [Source::immediate(ty, bits)]);
    }
}

#[test]
fn cmpxchg_has_the_expected_value_second() {
    let program = program("svm_atomic.cmpxchg (M1, 8) vuq.0 vud.64 vud.128 vud.192");
    let Operation::LegacyAtomic(atomic) = program.kernels[0].instructions[0].operation else { panic!() };
    assert_eq!(atomic.sources.map(|Raw { offset, .. }| offset), [192, 128]);
}

#[test]
fn errors_are_located() {
    let cases = [
        ("frob (M1, 1)", "2:1: unknown or unsupported instruction 'frob'"),
        ("barrier.now", "2:1: unknown or unsupported instruction 'barrier.now'"),
        ("/* é */ mov (M1, 1) x(0,0)<1> 0:d", "2:21: 'x' is not declared"),
        ("ret (M9, 1)", "2:6: expected a mask control from M1 to M8_NM, found 'M9,'"),
        ("ret (M1, 1) 3", "2:13: expected the end of the line, found '3'"),
        ("ret (M1,", "2:9: expected a number before the end of the line"),
        ("LOC 4294967296", "2:5: the number is out of range"),
        ("FILE \"a", "2:6: the string has no closing quote"),
        (".decl t v_type=X", "2:16: expected a kind of variable: G, P, A, T or S, found 'X'"),
        (".implicit_UNDEFINED_10 v", "2:1: the simulator does not give the implicit argument '.implicit_UNDEFINED_10'"),
        ("oword_ld (1) TSS", "2:14: the simulator does not have the reserved surface 'TSS'"),
        ("lsc_load.ugm (1) V0:d32 ss(0)[V0]:a32", "2:25: the simulator does not run messages with 'ss' addresses"),
        (".decl p v_type=P num_elts=1\n.decl p v_type=P num_elts=1", "3:7: 'p' is declared twice"),
    ];
    for (line, message) in cases {
        assert_eq!(parse(&format!(".kernel k\n{line}\n")).unwrap_err().to_string(), message);
    }
}

#[test]
fn what_the_simulator_does_not_run_is_refused_by_name() {
    let cases = [
        ("sample4.R", " (M1, 8) 0x0:uw S0 T6 V1.0 V2.0", "a sampler instruction"),
        ("vme_ime", " (0,0) T6", "a video instruction"),
        ("raw_sendg.15", " (M1, 8) 0x0:ud", "a raw send"),
        ("lsc_load_quad_msrt.tgm", " (M1, 8) V1:d32.x bti(0x1)[V2,V3]:a32", "a typed message"),
    ];
    for (mnemonic, operands, family) in cases {
        let error = parse(&format!(".kernel k\n  {mnemonic}{operands}")).unwrap_err();
        assert_eq!(error.to_string(), format!("2:3: '{mnemonic}' is {family}, which the simulator does not run"));
    }
}

/// Cuts each line short, and puts an extreme number or a stray character in place of each of its characters.
#[test]
fn damaged_text_gives_an_error_or_a_program() {
    let head = format!(".kernel k\n{}", declarations());
    let (mut refused, mut verified) = (0, 0);
    for (devices, line) in forms().chain(WHOLE.lines().map(|line| ("all", line))) {
        let device = devices.split(' ').find_map(|name| Device::by_name(name).ok()).unwrap_or(crate::device("pvc"));
        for (at, character) in line.char_indices() {
            let others: &[&str] = if character.is_ascii_digit() { &["0", "4294967295", "2147483648"] } else { &["é"] };
            let replaced = others.iter().map(|other| format!("{}{other}{}", &line[..at], &line[at + 1..]));
            for damaged in replaced.chain([line[..at].to_owned()]) {
                match parse(&format!("{head}{damaged}\nret (M1, 1)")) {
                    Ok(program) => verified += usize::from(verify(&program, device).is_ok()),
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(refused > 0 && verified > 0);
}
