//! What each ALU instruction makes of one lane.

use genx_simulator::{Error, FaultKind};
use genx_visa::{Device, Operation, Source, Type, parse};

use crate::on;

/// Round to nearest, keeping denormals; then the other rounding modes; then flushing denormals.
const NEAREST: u32 = 0x4c0;
const UP: u32 = 0x4d0;
const DOWN: u32 = 0x4e0;
const TO_ZERO: u32 = 0x4f0;
const FLUSH: u32 = 0;

/// Each line of `cases` is `opcode source... = result`, with sources in registers. It runs wherever it is legal.
#[track_caller]
fn check(control: u32, cases: &str) {
    for case in cases.lines().map(str::trim) {
        let (operation, result) = case.split_once(" = ").unwrap();
        let (opcode, sources) = operation.split_once(' ').unwrap();
        let (mut lines, mut operands) = (format!("mov (1) %cr0(0,0)<1> {control}:ud\n"), String::new());
        for (row, source) in sources.split(' ').enumerate() {
            let (modifier, literal) = source.split_at(source.find(')').map_or(0, |end| end + 1));
            let (bits, ty) = literal_bits(literal);
            lines += &format!("mov (1) x_uq({row},0)<1> {bits}:uq\n");
            operands += &format!(" {modifier}x_{ty}({row},0)<0;1,0>");
        }
        let (expected, ty) = literal_bits(result);
        lines += &format!("mov (1) r_uq(0,0)<1> 0:uq\n{opcode} (1) r_{ty}(0,0)<1>{operands}");
        let outcomes = Device::all().iter().map(|device| on(device.name).try_run(&lines));
        let results: Vec<_> = outcomes.filter(|outcome| !matches!(outcome, Err(Error::Illegal(_)))).collect();
        assert!(!results.is_empty(), "{case} is legal nowhere");
        for outcome in results {
            let bits = u64::from_le_bytes(*outcome.unwrap().r.first_chunk().unwrap());
            assert_eq!(bits, expected, "{case} gave {bits:#x}");
        }
    }
}

fn literal_bits(literal: &str) -> (u64, Type) {
    let program = parse(&format!(".kernel k\nmov (1) %cr0(0,0)<1> {literal}")).unwrap();
    let Operation::Alu(alu) = &program.kernels[0].instructions[0].operation else { unreachable!() };
    let Source::Immediate(immediate) = alu.sources[0] else { unreachable!() };
    (immediate.bits(), immediate.ty())
}

#[test]
fn integers_are_exact_until_they_are_stored() {
    check(
        NEAREST,
        "add 200:ub 100:ub = 44:ub
        add 200:ub 100:ub = 300:w
        add -1:b 255:ub = 254:d
        add.sat 200:ub 100:ub = 255:ub
        add.sat 3:ud (-)5:ud = 0:ud
        add.sat 0x7fffffff:d 1:d = 0x7fffffff:d
        add.sat 0xffffffffffffffff:uq 1:uq = 0xffffffffffffffff:uq
        add 0xffffffff:ud 1:d = 0x100000000:q
        add3 1:d (-)2:d (abs)-4:w = 3:d
        avg 0xffffffff:ud 0xfffffffe:ud = 0xffffffff:ud
        avg -4:d 1:d = -1:d
        mov (abs)0x80000000:d = 0x80000000:ud
        mov.sat (abs)0x80000000:d = 0x7fffffff:d
        mov (-abs)7:w = -7:d
        mov.sat -200:d = -128:b
        mov -2:b = 0xfffffffffffffffe:uq
        mul -3:d 0x40000000:d = -3221225472:q
        mul 0x10001:d 0x10001:d = 0x20001:d
        mulh -2:d 0x40000000:d = -1:d
        mulh 0xfffffffe:ud 0x40000000:ud = 0x3fffffff:ud
        mad 300:w -300:w 7:d = -89993:d
        dp4a 10:d 0xff020304:d 0xff010101:ud = -236:d
        div -7:d 2:d = -3:d
        mod -7:d 2:d = -1:d
        div 0x80000000:d -1:d = 0x80000000:d
        div 1:ud 0:ud = 0xffffffff:ud
        min -1:d 1:ud = -1:d
        max 0xffffffff:ud 1:d = 0xffffffff:ud
        cmp.eq -1:d 0xffffffff:ud = 0:d
        cmp.lt -1:d 0:ud = -1:w
        cmp.ge 0x8000000000000000:uq 1:uq = -1:q",
    );
}

#[test]
fn shifts_and_bits() {
    check(
        NEAREST,
        "shl 1:w 16:w = 0:w
        shl 1:w 16:w = 0x10000:d
        shl 1:d 33:d = 2:d
        shl 1:ud 33:d = 0x200000000:uq
        shl.sat 100:ub 2:d = 255:ub
        shr 0x8000:uw 16:uw = 0:uw
        shr 0x300000000:uq 33:d = 1:ud
        asr -128:b 9:d = -1:b
        asr 0x8000000000000000:q 126:d = -2:q
        rol 0x8001:uw 17:uw = 3:uw
        ror 3:ud 1:ud = 0x80000001:ud
        ror 3:uq 0:uq = 3:uq
        and (~)12:ud 10:ud = 2:ud
        or -128:b 1:ub = 0xff81:uw
        xor 12:d 10:d = 6:d
        not 0x0f:ub = 0xf0:ub
        bfn.xd8 0xff00:ud 0x1234:ud 0xabcd:ud = 0x12cd:ud
        bfe 4:ud 8:ud 0xabcd:ud = 0xb:ud
        bfe 4:d 8:d 0xabcd:d = -5:d
        bfe 32:ud 0:ud 7:ud = 0:ud
        bfe 8:d 28:d 0x90000000:d = -7:d
        bfi 4:ud 8:ud 0x17:ud 0xabcd:ud = 0xa7cd:ud
        bfrev 6:ud = 0x60000000:ud
        cbit 0xf1:ub = 5:ud
        lzd 0:ud = 32:ud
        fbh 0x10000:ud = 15:ud
        fbh -256:d = 24:ud
        fbh -1:d = 0xffffffff:ud
        fbh 0xffffffff:ud = 0:ud
        fbl 0x50:ud = 4:ud
        fbl 0:ud = 0xffffffff:ud",
    );
}

#[test]
fn carries_and_high_halves() {
    on("dg2").gives("addc (2) r(0,0)<1> r(0,2)<1> x(0,1)<1;1,0> 0xfffffffe:ud", &[0xffff_ffff, 0, 0, 1]);
    on("dg2").gives("subb (2) r(0,0)<1> r(0,2)<1> x(0,1)<1;1,0> 2:ud", &[0xffff_ffff, 0, 1, 0]);
    let madw = "madw (1) r(0,0)<1> 0xffffffff:ud 0xffffffff:ud 0xffffffff:ud\nmov (1) r(0,1)<1> r(1,0)<0;1,0>";
    on("dg2").gives(madw, &[0, 0xffff_ffff]);
    on("pvc").gives(madw, &[0, 0xffff_ffff]);
}

#[test]
fn floats() {
    check(
        NEAREST,
        "add 0x3c00:hf 0x1000:hf = 0x3c00:hf
        add 0x3c01:hf 0x1000:hf = 0x3c02:hf
        add 0.1:df 0.2:df = 0.30000000000000004:df
        add.sat 0.75:f (-)-0.5:f = 1.0:f
        mul 0x4000:hf 1.5:f = 3.0:f
        mad 0x3f800001:f 0x3f800001:f 0xbf800002:f = 0x28800000:f
        mad 0x3c01:hf 0x3c01:hf 0xbc02:hf = 0x0010:hf
        mov.sat 0x7fc00000:f = 0.0:f
        mov (-abs)2.0:df = -2.0:df
        min 0x7fc00000:f 2.0:f = 2.0:f
        max 2.0:f 0x7fc00000:f = 2.0:f
        min 0.0:f -0.0:f = -0.0:f
        max 0.0:f -0.0:f = 0.0:f
        cmp.ne 0x7fc00000:f 0x7fc00000:f = -1:d
        cmp.ge 0x7fc00000:f 1.0:f = 0:d
        cmp.eq 0.0:f -0.0:f = -1:d
        rndd -0.5:f = -1.0:f
        rndu -0.5:f = -0.0:f
        rnde 2.5:f = 2.0:f
        rndz -1.75:f = -1.0:f
        frc -1.25:f = 0.75:f
        inv 4.0:f = 0.25:f
        sqrt 0x4880:hf = 0x4200:hf
        rsqrt 16.0:f = 0.25:f
        log 8.0:f = 3.0:f
        exp -2.0:f = 0.25:f
        pow -2.0:f 3.0:f = 8.0:f
        sin 1.0:f = 0.84147096:f
        cos 1.0:f = 0.5403023:f
        divm 5.0:f 3.0:f = 0x3fd55555:f
        div 5.0:f 3.0:f = 0x3fd55556:f
        div 5.0:df 3.0:df = 0x3ffaaaaaaaaaaaab:df
        sqrtm 2.0:df = 0x3ff6a09e667f3bcd:df",
    );
}

#[test]
fn conversions() {
    check(
        NEAREST,
        "mov -2.9:f = -2:d
        mov 3e9:f = 0x7fffffff:d
        mov 300.0:f = 255:ub
        mov -1.0:f = 0:ud
        mov 0x7fc00000:f = 0:d
        mov 0xff800000:f = 0x8000000000000000:q
        mov 16777217:d = 16777216.0:f
        mov 0xffffffffffffffff:uq = 0x5f800000:f
        mov 65520:d = 0x7c00:hf
        mov 65519.0:f = 0x7bff:hf
        mov 0x0001:hf = 0x33800000:f
        mov 0x3f818000:f = 0x3f82:bf
        mov 0x3f82:bf = 0x3f820000:f
        mov 0x3ff0020000000001:df = 0x3c00:hf",
    );
}

#[test]
fn rounding_modes() {
    check(
        UP,
        "add 1.0:f 1e-30:f = 0x3f800001:f\nmov 16777217:d = 16777218.0:f\nsqrtm 2.0:f = 0x3fb504f4:f\nmov 0x3f800001:f = 0x3f80:bf",
    );
    check(DOWN, "add 1.0:df -1.0:df = -0.0:df\nmov 0xbf800001:f = 0xbc01:hf\nsqrtm 2.0:df = 0x3ff6a09e667f3bcc:df");
    check(TO_ZERO, "divm 1.0:f 3.0:f = 0x3eaaaaaa:f\nmul 3e38:f 2.0:f = 0x7f7fffff:f\nmov 0.1:df = 0x3dcccccc:f");
}

#[test]
fn denormal_modes() {
    check(NEAREST, "add 0x1:f 0x1:f = 0x2:f\nmul 0x0400:hf 0x3800:hf = 0x0200:hf\ncmp.gt 0x1:df 0.0:df = -1:q");
    check(FLUSH, "add 0x1:f 0x1:f = 0.0:f\nmul 0x8400:hf 0x3800:hf = 0x8000:hf\ncmp.gt 0x1:df 0.0:df = 0:q");
    check(FLUSH, "mov 0x1:f = 0x1:f\nmov 0x7f800001:f = 0x7f800001:f");
    on("pvc").faults("mov (1) %cr0(0,0)<1> 1:ud\nmov (1) r(0,0)<1> 0:ud", FaultKind::Unsupported);
}
