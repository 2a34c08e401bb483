//! What people write by hand, and the comments that hold globals.

use genx_visa::{parse, parse_for, verify};

use crate::{device, program};

#[test]
fn expressions_have_the_values_that_intels_grammar_gives() {
    for (expression, value) in [
        ("(2 + 3 * 4 - 1)", 13),
        ("(1 << 2 + 1)", 8),
        ("(-8 >> 1)", -4),
        ("(-1 >>> 60)", 15),
        ("(4 & 1 | 2)", 0),
        ("(7 % 4 > 2 ? ~0 : !0)", -1),
        ("%sizeof small", 16),
        ("-%sizeof(small)", -16),
    ] {
        let with = |immediate: String| program(&format!("mov (M1, 2 * 4) vd(3 - 2,0)<1> {immediate}:d"));
        assert_eq!(with(expression.to_owned()), with(value.to_string()), "{expression}");
    }
    assert_eq!(program("mov (M1, 1) vf(0,0)<1> 1:f"), program("mov (M1, 1) vf(0,0)<1> 0x1:f"));
    let deep = format!(".kernel k\n.decl x v_type=P num_elts={}", "(".repeat(100_000));
    assert_eq!(parse(&deep).unwrap_err().message, "too many levels in a vISA expression: the limit is 64");
}

#[test]
fn a_scope_hides_a_name_until_it_ends() {
    let text = ".kernel k
        .decl x v_type=G type=d num_elts=%sizeof GRF / 4
        {
            .decl x v_type=P num_elts=16
            setp (M1_NM, 16) x 0x5:uw
        }
        { mov (M1, 16) x(0,0)<1> 0x0:d }
        ret (M1, 1)";
    let parsed = parse_for(text, device("pvc")).unwrap();
    assert_eq!(verify(&parsed, device("pvc")), Ok(()));
    assert!(parsed.to_string().contains("setp (M1_NM, 16) v1_x 0x5:uw\n    mov (M1, 16) x(0,0)<1>"), "{parsed}");
    assert_eq!(parse(".kernel k\n}").unwrap_err().to_string(), "2:1: this '}' closes no scope");
}

#[test]
fn globals_are_checked() {
    let check = |pointer: &str| {
        let text =
            format!("//.genx_global g variable size=16 align=8\n//.genx_data \"\\xff\"\n//.genx_pointer {pointer}");
        let parsed = parse(&text).unwrap();
        assert_eq!(parse(&parsed.to_string()).as_ref(), Ok(&parsed));
        verify(&parsed, device("pvc")).map_err(|error| error.message)
    };
    assert_eq!(check("8 g"), Ok(()));
    assert_eq!(check("9 g"), Err("global 'g': the pointer at 9 lies outside it".to_owned()));
    assert_eq!(check("0 h"), Err("global 'g': there is no global 'h'".to_owned()));
}
