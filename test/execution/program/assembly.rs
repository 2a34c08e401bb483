//! Inline assembly.

use crate::{harness::*, intel};

/// `body` makes `%result` from `%x`, both of eight dwords, and from `%n`.
fn kernel(body: &str) -> String {
    let body = format!(
        "%x = load <8 x i32>, <8 x i32> addrspace(1)* %data
         {}
         store <8 x i32> %result, <8 x i32> addrspace(1)* %data",
        body.replace(" ; ", "\\0A")
    );
    intel::kernel("<8 x i32> addrspace(1)* %data, i32 %n", &body, "")
}

const X: [i32; 8] = [3, -1, 4, -1, 5, -9, 2, 6];

#[track_caller]
fn check(kernel: &TestKernel, expected: impl Fn(i32) -> i32) {
    assert_eq!(kernel.run(&[buffer(&X), value(3)]).get::<i32>(0), X.map(expected));
}

#[test]
fn each_constraint_means_what_it_does_to_intel() {
    let source = kernel(
        r#"%a = call <8 x i32> asm "asr (M1, 8) $0 $1 $2", "=r,a,i"(<8 x i32> %x, i32 1)
           %b = call <8 x i32> asm "mul (M1, $3) $0(0,0)<1> $1(0,0)<1;1,0> $2", "=^rw,^rw,r,n"(<8 x i32> %a, i32 %n, i32 8)
           %p = call <8 x i16> asm "cmp.lt (M1, 8) $0 $1 0:d", "=^cr,r"(<8 x i32> %x)
           %c = call <8 x i32> asm "($1) add (M1, 8) $0 $2 100:d", "=r,^cr,r,0"(<8 x i16> %p, <8 x i32> %b, <8 x i32> %x)
           %two = call { <8 x i32>, <8 x i32> } asm "add (M1, 8) $0 $2 $3 ; max (M1, 8) $1 $2 $3", "=&r,=&r,r,r"(<8 x i32> %c, <8 x i32> %x)
           %sum = extractvalue { <8 x i32>, <8 x i32> } %two, 0
           %max = extractvalue { <8 x i32>, <8 x i32> } %two, 1
           %result = mul <8 x i32> %sum, %max"#,
    );
    let expected = |x: i32| {
        let c = if x < 0 { (x >> 1) * 3 + 100 } else { x };
        (c + x) * c.max(x)
    };
    devices().for_each(|device| check(&compile(&source, device), expected));
    check(&intel::compile(&source, device("bmg")), expected);
}

#[test]
fn a_tied_input_keeps_its_value_for_other_uses() {
    let source = kernel(
        r#"%two = call { <8 x i32>, <8 x i32> } asm "add (M1, 8) $0 $2 1:d ; mul (M1, 8) $1 $3 $4", "=r,=r,0,1,r"(<8 x i32> %x, <8 x i32> %x, <8 x i32> %x)
           %next = extractvalue { <8 x i32>, <8 x i32> } %two, 0
           %square = extractvalue { <8 x i32>, <8 x i32> } %two, 1
           %result = sub <8 x i32> %square, %next"#,
    );
    check(&compile(&source, device("pvc")), |x| x * x - (x + 1));
}

#[test]
fn names_and_labels_are_its_own_each_time() {
    let doubling = r#"asm "{ // Doubles $2 times. ; .decl v0 v_type=G type=d num_elts=(2 * 4) >> 3 ; .decl more v_type=P num_elts=1 ; mov (M1_NM, 1) v0(0,0)<1> $2 ; bb1: ; add (M1, %sizeof $3 / 4) $0 $1 $1 /* again */ ; add (M1_NM, 1) v0(0,0)<1> v0(0,1-1)<0;1,0> -(3 - 2):d ; cmp.gt (M1_NM, 1) more v0(0,0)<0;1,0> 0:d ; (more) jmp (M1_NM, 1) bb1 }", "=r,0,r,^rw""#;
    let source = kernel(&format!(
        "%once = call <8 x i32> {doubling}(<8 x i32> %x, i32 %n, <8 x i32> %x)
         %result = call <8 x i32> {doubling}(<8 x i32> %once, i32 2, <8 x i32> %x)"
    ));
    // A name that starts a register has whole registers, which are 32 bytes here.
    check(&compile(&source, device("dg2")), |x| x << 5);
}

#[test]
fn a_declaration_outside_braces_lasts() {
    let source = kernel(
        r#"call void asm sideeffect ".decl kept v_type=G type=d num_elts=8 ; not (M1, 8) kept(0,0)<1> $0 ; { .decl kept v_type=P num_elts=8 }", "r,~{memory}"(<8 x i32> %x)
           %result = call <8 x i32> asm sideeffect "mov (M1, 8) $0 kept(0,0)<1;1,0>", "=r"()"#,
    );
    check(&compile(&source, device("pvc")), |x| !x);
}

#[test]
fn mlir_can_use_it_in_a_loop_and_on_memory() {
    let source = r#"func.func @k(%address: i64, %n: i32) attributes {genx.kernel} {
        %zero = arith.constant 0 : i32
        %one = arith.constant 1 : i32
        %half = arith.constant 0.5 : f32
        %x = genx.asm "lsc_load.ugm (M1_NM, 1) $0:d32x8t flat[$1]:a64", "=rw,rw" (%address) : (i64) -> vector<8xf32>
        %last:2 = scf.for %i = %zero to %n step %one iter_args(%a = %x, %b = %x) -> (vector<8xf32>, vector<8xf32>) : i32 {
          %next:2 = genx.asm "mov (M1, 8) $0 $3\nmad (M1, 8) $1 $2 $4 $3", "=r,=r,r,r,F" (%a, %b, %half)
              : (vector<8xf32>, vector<8xf32>, f32) -> (vector<8xf32>, vector<8xf32>)
          scf.yield %next#0, %next#1 : vector<8xf32>, vector<8xf32>
        }
        genx.store <global, align 4> %address, %last#1 : (i64, vector<8xf32>) -> ()
        return
    }"#;
    let x = X.map(|x| x as f32);
    let expected = x.map(|x| (0..3).fold((x, x), |(a, b), _| (b, a * 0.5 + b)).1);
    assert_eq!(compile(source, device("pvc")).run(&[buffer(&x), value(3)]).get::<f32>(0), expected);
}

#[test]
fn a_fault_names_its_line() {
    for (call, expected) in [
        (
            r#""barrier ; frob (M1, 8) $0 $1", "=r,r""#,
            "line 2 of the inline assembly: unknown or unsupported instruction 'frob'",
        ),
        (r#"" ;  ; mov (M1, 32) $0 $1", "=r,r""#, "line 3 of the inline assembly: "),
        (r#""jmp (M1, 1) away", "=r,r""#, "line 1 of the inline assembly: the label 'away' must be placed once"),
        (r#""{ ; mov (M1, 8) $0 $1", "=r,r""#, "line 1 of the inline assembly: this '{' is not closed"),
        (r#"".kernel_attr SLMSize=4", "=r,r""#, "cannot have the directive '.kernel_attr'"),
        (r#""mov (M1, 8 / 0) $0 $1", "=r,r""#, "8 / 0 has no value"),
        (r#"" ; mov (M1, 8) $0 $2", "=r,r""#, "line 2 of the assembly: `$2` names no operand"),
        (r#""add (M1, 8) $1(0,0)<1> $1(0,0)<1;1,0> 1:d", "=r,^rw""#, "line 1 of the inline assembly: $1 is an input"),
        (
            r#"".decl w v_type=G type=uq num_elts=4 alias=<$1, 0> ; lsc_load.ugm (M1, 1) w:d32x8t flat[w]:a64", "=r,^rw""#,
            "$1 is an input",
        ),
        (
            r#"".decl a v_type=A num_elts=1 ; addr_add (M1, 1) a(0)<1> &$1[0] 4:uw ; mov (M1, 1) r[a(0),0]<1>:d 0:d", "=r,^rw""#,
            "line 3 of the inline assembly: $1 is an input",
        ),
        (r#""", "=r,m""#, "the constraint `m` is not supported"),
        (r#""", "=r,n""#, "the constraint `n` of $1 needs a constant"),
    ] {
        let source = kernel(&format!("%result = call <8 x i32> asm {call}(<8 x i32> %x)"));
        assert_refused(&source, device("pvc"), expected);
        assert_refused(&source, device("pvc"), "source:5:10: error: ");
    }
}

#[test]
fn no_constraint_text_makes_the_parser_panic() {
    use genx_dialects::assembly::{Constraints, substitute};
    let parts = ["=", "&", "^", "@2", "r", "w", "c", "0", "99999999999999999999", ",", "~", "{", "}", "$", "é"];
    for number in 0..parts.len().pow(4) {
        let text: String = (0..4).map(|digit| parts[number / parts.len().pow(digit) % parts.len()]).collect();
        if let Ok(constraints) = Constraints::parse(&text) {
            assert_eq!(Constraints::parse(&constraints.to_string()).as_ref(), Ok(&constraints));
            assert_eq!(constraints.resolved().count(), constraints.outputs.len() + constraints.inputs.len());
        }
        assert!(text.contains('$') || substitute(&text, &[]) == Ok(text.clone()));
        substitute(&text, &["x".to_owned()]).ok();
    }
}
