use genx_visa::{parse, verify};

use crate::{device, program};

/// Each case is a device, what follows the usual declarations, and a part of the message.
#[track_caller]
fn assert_illegal(cases: &[(&str, &str, &str)]) {
    for (name, lines, part) in cases {
        let message = verify(&program(lines), device(name)).map_or_else(|error| error.message, |()| "legal".to_owned());
        assert!(message.contains(part), "{lines}: {message}");
    }
}

#[test]
fn regions() {
    assert_illegal(&[
        ("pvc", "mov (4) small(0,1)<1> 0:d", "'small' has 16 bytes, and 20 are needed"),
        ("pvc", "mov (4) vd(0,0)<1> small(0,0)<2;2,2>", "'small' has 16 bytes, and 20 are needed"),
        ("dg2", "mov (1) vd(0,8)<1> 0:d", "column 8"),
        ("dg2", "mov (16) vd(0,1)<1> 0:d", "spans 3 registers"),
        (
            "dg2",
            ".decl off v_type=G type=d num_elts=16 alias=<bytes, 4>\nmov (16) off(0,0)<1> 0:d",
            "spans 3 registers",
        ),
        ("dg2", "mov (16) vw(0,0)<1> r[a4(0),0]<2;1,0>:d", "spans 4 registers"),
        ("pvc", "mov (4) vd(0,0)<0> 0:d", "stride is 0"),
        ("pvc", "mov (4) vd(0,0)<1> vd(0,0)<3;1,0>", "vertical stride is 3"),
        ("pvc", "mov (4) vd(0,0)<1> vd(0,0)<8;8,1>", "exceeds the execution size"),
        ("pvc", "mov (3) vd(0,0)<1> 0:d", "execution size is 3"),
        ("pvc", "mov (8) vd(0,0)<1> r[a4(0),0]<1,0>:d", "'a4' has 4 addresses"),
        ("pvc", "mov (1) vd(0,0)<1> r[a4(0),512]<0;1,0>:d", "outside -512 to 511"),
        ("pvc", "addr_add (1) a4(0)<1> &small[-4] 4:uw", "before its variable"),
        ("pvc", "mov (16) vw(0,0)<1> 0x76543210:v", "too few lanes"),
        ("pvc", "mov (1) %r0(0,0)<1> 0:d", "read-only"),
        ("pvc", "madw (16) vud(15,0)<1> 1:ud 1:ud 0:ud", "out of bounds"),
        ("dg2", "mov (4) vq(0,0)<1> vq(2,0)<4;2,1>", "2D regions of 64-bit integers"),
        ("mtl", "(p8) mov (4) r[a4(0),0]<1>:df vdf(0,0)<1;1,0>", "predicated indirect writes"),
    ]);
}

#[test]
fn predicates() {
    assert_illegal(&[
        ("dg2", "(p8) mov (M3, 8) vd(0,0)<1> 0:d", "'p8' has 8 lanes, and 16 are needed"),
        ("dg2", "cmp.eq (M1, 16) p8 vd(0,0)<1;1,0> 0:d", "'p8' has 8 lanes, and 16 are needed"),
        ("dg2", "(p32) mov (M2, 8) vd(0,0)<1> 0:d", "not a multiple of 8"),
        ("dg2", "(p32.any) mov (M5, 16) vd(0,0)<1> 0:d", "mask offset 0"),
        ("dg2", "setp (M3_NM, 8) p32 1:uw", "M1 or M5"),
        ("dg2", "mov (1) vuw(0,0)<1> p32", "cannot take 32 predicate bits"),
        ("dg2", "(p8) cmp.eq (8) p8 vd(0,0)<1;1,0> 0:d", "cannot be predicated"),
        ("dg2", "(p8) mov (8) vf(0,0)<1> vbf(1,0)<1;1,0>", "cannot be predicated"),
        ("dg2", "sel (8) vd(0,0)<1> 1:d 0:d", "needs a predicate"),
        ("dg2", "and (8) p8 p8 1:uw", "only predicates"),
    ]);
}

#[test]
fn types() {
    assert_illegal(&[
        ("pvc", "add (8) vf(0,0)<1> vf(0,0)<1;1,0> 1:d", "types f and d do not mix"),
        ("pvc", "and (8) vf(0,0)<1> vf(0,0)<1;1,0> 1.0:f", "type is f"),
        ("pvc", "sqrt (8) vdf(0,0)<1> vdf(0,0)<1;1,0>", "type is df"),
        ("pvc", "mul (8) vq(0,0)<1> vq(0,0)<1;1,0> 3:d", "a factor's size is 8"),
        ("pvc", "mul.sat (8) vd(0,0)<1> vd(0,0)<1;1,0> 3:d", "cannot saturate"),
        ("pvc", "shr (8) vud(0,0)<1> vd(0,0)<1;1,0> 3:d", "unsigned"),
        ("pvc", "shl (8) vd(0,0)<1> vd(0,0)<1;1,0> 3:q", "64-bit count"),
        ("pvc", "xor (8) vd(0,0)<1> (-)vd(0,0)<1;1,0> 3:d", "does not take (-)"),
        ("pvc", "mov (8) vbf(0,0)<1> vd(0,0)<1;1,0>", "only to and from f"),
        ("pvc", "madw (8) vd(0,0)<1> 1:d 1:d -1:d", "unsigned immediate"),
        ("pvc", "bfe (2) vd(0,0)<1> 1:d 1:d 1:d", "execution size is 2"),
    ]);
}

#[test]
fn messages() {
    assert_illegal(&[
        ("pvc", "lsc_load.ugm (1) small:d32x8t flat[vuq]:a64", "'small' has 16 bytes, and 32 are needed"),
        ("pvc", "lsc_load.ugm (2) small:d32x2 flat[vuq]:a64", "72 are needed"),
        ("pvc", "lsc_load.ugm (1) vud.32:d32 flat[vuq]:a64", "does not start a register"),
        (
            "pvc",
            ".input small offset=144 size=16\nlsc_load.slm (1) vud:d32 flat[small]:a32",
            "does not start a register",
        ),
        ("pvc", "lsc_load.ugm (2) vud:d32x4t flat[vuq]:a64", "transposed"),
        ("pvc", "lsc_load.ugm (8) vud:d8c32x2 flat[vuq]:a64", "vector size is 2"),
        ("pvc", "lsc_load.ugm (32) vud:d32x8 flat[vuq]:a64", "16 registers"),
        ("pvc", "lsc_load.ugm (8) vud:d32 flat[vud]:a64", "addresses' type"),
        ("pvc", "lsc_load.slm (8) vud:d32 flat[4*vud]:a32", "scale"),
        ("pvc", "lsc_store.ugm.ca.ca (8) flat[vuq]:a64 vud:d32", "cache controls .ca.ca"),
        ("pvc", "lsc_load.slm.uc.uc (8) vud:d32 flat[vud]:a32", "no cache controls"),
        ("pvc", "lsc_atomic_iadd.ugm (8) vud:d32 flat[vuq]:a64 %null %null", "takes 1 data operands"),
        ("pvc", "lsc_atomic_fadd.slm (8) vud:d32 flat[vud]:a32 vf %null", "no atomic fadd"),
        ("pvc", "lsc_fence.slm.none.gpu", ".none.group"),
        ("pvc", "lsc_load_block2d.ugm (1) vud:d32.2x16x4nn flat[vuq,63,3,63,0,0]", "width is 16"),
        ("pvc", "lsc_store_block2d.ugm (1) flat[vuq,63,3,63,0,0] vud:d32.1x8x16nn", "height is 16"),
        ("pvc", "lsc_load_block2d.ugm (1) vud:d16.1x8x8tn flat[vuq,63,3,63,0,0]", "data size is d16"),
        ("pvc", "dpas.bf.hf.8.1 (16) vf.0 vf.0 vd.0 vd(0,0)", "do not mix"),
        ("pvc", "dpas.s8.s8.8.1 (16) vd.0 vd.0 vd.576 vd(0,0)", "out of bounds"),
        ("skl", "svm_block_ld (3) vuq(0,0)<0;1,0> vud.0", "owords is 3"),
        ("skl", "svm_gather.4.2 (4) vuq.0 vud.64", "blocks is 2"),
        ("tgllp", "dword_atomic.cmpxchg.16 (8) %slm vud.0 vud.64 vud.128 vud.192", "cannot do icas"),
        ("skl", "svm_atomic.inc (16) vuq.0 %null.0 %null.0 %null.0", "at most 8 lanes"),
    ]);
}

#[test]
fn declarations_and_labels() {
    assert_illegal(&[
        ("pvc", ".decl x v_type=G type=d num_elts=4 alias=<small, 4>", "'small' has 16 bytes, and 20 are needed"),
        ("pvc", ".decl x v_type=G type=d num_elts=1 alias=<bytes, 2>", "not aligned"),
        ("pvc", ".decl x v_type=G type=q num_elts=1 alias=<small, 0>", "not aligned"),
        ("pvc", ".decl x v_type=P num_elts=12", "lanes is 12"),
        ("pvc", ".input bytes offset=64 size=1024\n.input small offset=1072 size=16", "overlaps 'bytes'"),
        ("pvc", ".input small offset=120 size=16", "crosses a register"),
        ("pvc", ".input small offset=64 size=8", "size is 8"),
        ("skl", ".kernel_attr SLMSize=65", "shared local memory"),
        ("pvc", "jmp (1) nowhere", "undefined"),
        ("pvc", "twice:\ntwice:", "placed twice"),
        ("pvc", "barrier\n.function f\nf:", "must end with ret"),
        ("pvc", "jmp (1) f\n.function f\nf:", "cannot leave its function"),
    ]);
}

#[test]
fn an_error_names_its_instruction() {
    let text = ".kernel k\nFILE \"a.ll\"\nLOC 7\nlsc_fence.ugm.none.gpu\nret (M1, 1)";
    let error = verify(&parse(text).unwrap(), device("skl")).unwrap_err();
    assert_eq!(error.to_string(), "illegal vISA in kernel 'k': skl has no LSC messages, in `lsc_fence.ugm.none.gpu`");
    assert_eq!((error.line, error.location.map(|location| location.line)), (Some(4), Some(7)));
}

#[test]
fn calls_barriers_and_surfaces() {
    assert_illegal(&[
        ("pvc", "fcall (16) missing 0 0", "there is no function 'missing'"),
        ("pvc", "fcall (16) callee 1 1", "argument registers is 1, and must be 2"),
        ("pvc", "ifcall (16) vud(0,0)<0;1,0> 0 13", "%retval has 12 registers"),
        ("pvc", "fret (16)", "only a global function"),
        ("dg2", "mov (1) %retval(12,0)<1> 0:ud", "'%retval' has 384 bytes"),
        ("pvc", "goto (16) nowhere", "undefined"),
        ("pvc", "switchjmp (1) 2:ud (end, end)", "the index is 2"),
        ("pvc", "nbarrier.wait 32:ub", "id is 32"),
        ("pvc", "lsc_store_quad.ugm (8) flat[vuq]:a64 vud:d32.xz", "x, xy, xyz or xyzw"),
        ("pvc", "movs (2) t2(1) 0:ud", "'t2' has 2 elements"),
        ("pvc", "movs (1) t2(0) s1(0)", "do not mix"),
        ("pvc", "mov (1) t2(0) 0:ud", "no general variable"),
        ("pvc", "oword_ld (1) s1 0:ud vud.0", "'s1' is no surface"),
        ("pvc", "fcvt (M1, 16) vub(0,0)<1> vhf(2,0)<1;1,0>", "needs NoMask"),
        ("pvc", "fcvt (M1_NM, 16) vub(0,0)<1> vf(2,0)<1;1,0>", "does not make ub"),
        ("skl", "dp4 (8) vf(0,0)<1> vf(2,0)<2;1,0> vf(4,0)<1;1,0>", "only contiguous"),
    ]);
}
