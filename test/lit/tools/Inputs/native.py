"""native.py OCLOC DEVICE CHECK...: compiles kernels that Intel's finalizer used to get wrong, and reads their listings."""

import re
import subprocess
import sys

ocloc, device, *checks = sys.argv[1:]
SIZES = {"b": 1, "ub": 1, "w": 2, "uw": 2, "hf": 2, "d": 4, "ud": 4, "f": 4, "q": 8, "uq": 8, "df": 8}


def listing(body, result, rest=""):
    """`body` makes `%r` from the eight dwords `%x` and from `%n`."""
    source = f"""target datalayout = "e-p:64:64-p3:32:32-i64:64-n8:16:32:64"
        define dllexport spir_kernel void @k({result} addrspace(1)* align 64 %out, <8 x i32> addrspace(1)* align 64 %in, i32 %n) {{
        entry:
          %x = load <8 x i32>, <8 x i32> addrspace(1)* %in, align 64
          {body}
          store {result} %r, {result} addrspace(1)* %out, align 64
          ret void
        }}
        {rest}"""
    command = ["genx-translate", "-", "--device", device, "--ocloc", ocloc, "--emit", "asm"]
    text = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout
    return "\n".join(line for line in text.splitlines() if not line.startswith("//"))


def assembly(lines, result, output="=r"):
    return f'call {result} asm "' + "\\0A".join(lines) + f'", "{output},^rw"(<8 x i32> %x)'


def splat(ty, number, lanes=8):
    return "<" + ", ".join([f"{ty} {number}"] * lanes) + ">"


def products():
    """`mach` takes dwords, and the `mul` before it the lower word of that factor without a sign."""
    x, held = "$1(0,0)<1;1,0>", "held(0,0)<1;1,0>"
    hold = [".decl held v_type=G type=d num_elts=8", "mov (M1, 8) held(0,0)<1> -61:d"]
    steps = [f"%wide = sext <8 x i32> %x to <8 x i64>\n %r0 = mul <8 x i64> %wide, {splat('i64', -61)}"]
    highs = [[f"mulh (M1, 8) $0 {x} -32768:d"], [f"mulh (M1, 8) $0 -1:d {x}"], [*hold, f"mulh (M1, 8) $0 {x} {held}"]]
    wides = [[f"mul (M1, 8) $0 {x} -61:d"], [*hold, f"mul (M1, 8) $0 {x} {held}"]] if device in ("pvc", "bmg") else []
    for number, lines in enumerate(highs + wides, 1):
        if lines in highs:
            steps.append(f"%h{number} = {assembly(lines, '<8 x i32>')}")
            steps.append(f"%p{number} = sext <8 x i32> %h{number} to <8 x i64>")
        else:
            steps.append(f"%p{number} = {assembly(lines, '<8 x i64>')}")
        steps.append(f"%r{number} = xor <8 x i64> %r{number - 1}, %p{number}")
    code = listing("\n".join(steps) + f"\n%r = freeze <8 x i64> %r{number}", "<8 x i64>")
    assert code.count(" mach ") >= len(steps) // 3, code
    assert not re.search(r" mul .* acc0\S* +\S+ +\S+:w | mach .*:u?w ", code), code


def stored_bytes(code):
    """Follows the 32 loaded bytes through the moves to the store. Gives the offset of each, or None."""
    holds, register = {}, 64 if device in ("pvc", "bmg") else 32
    move = r" mov \((\d+)\|M\d+\) +r(\d+)\.(\d+)<(\d)>:(\w+) +r(\d+)\.(\d+)<(\d+);(\d+),(\d)>:(\w+)"
    for line in code.splitlines():
        if found := re.search(r"load\.ugm\.d\d+x\dt\.a64\S* \(1\|M0\) +r(\d+)", line):
            holds = {int(found[1]) * register + offset: offset for offset in range(32)}
        elif found := re.search(move, line):
            lanes, to, column, step, source, start, vertical, width, stride = (
                int(found[at]) for at in (1, 2, 3, 4, 6, 7, 8, 9, 10)
            )
            wide, narrow, before = SIZES[found[5]], SIZES[found[11]], dict(holds)
            for lane in range(lanes):
                at = source * register + (start + lane // width * vertical + lane % width * stride) * narrow
                for byte in range(wide):
                    place = to * register + (column + lane * step) * wide + byte
                    holds[place] = before.get(at + byte) if byte < narrow else None
        elif found := re.search(r"store\.ugm.*\] +r(\d+)", line):
            return [holds.get(int(found[1]) * register + offset) for offset in range(16)]


def moves():
    """A wide element is written, and then moved as two halves to an odd place in a small variable."""
    for narrow, wide, readers in [("uw", "ud", 1), ("uw", "ud", 2), ("ud", "uq", 1)]:
        size, count = SIZES[narrow], 16 // SIZES[narrow]
        places = [1, 5][:readers]
        lines = [
            f".decl halves v_type=G type={narrow} num_elts=2 align=qword",
            f".decl whole v_type=G type={wide} num_elts=1 alias=<halves, 0>",
            f".decl small v_type=G type={narrow} num_elts={count}",
            f".decl narrow v_type=G type={narrow} num_elts={2 * count} alias=<$1, 0>",
            f".decl wide v_type=G type={wide} num_elts={count} alias=<$1, 0>",
            f".decl result v_type=G type={narrow} num_elts={count} alias=<$0, 0>",
            f"mov (M1_NM, {count}) small(0,0)<1> narrow(0,0)<1;1,0>",
            f"mov (M1_NM, 1) whole(0,0)<1> wide(0,{count - 1})<0;1,0>",
            *(f"mov (M1_NM, 2) small(0,{place})<1> halves(0,0)<1;1,0>" for place in places),
            f"mov (M1_NM, {count}) result(0,0)<1> small(0,0)<1;1,0>",
        ]
        expected = list(range(16))
        for place in places:
            expected[place * size : (place + 2) * size] = range(32 - 2 * size, 32)
        code = listing(f"%r = {assembly(lines, '<4 x i32>', '=^rw')}", "<4 x i32>")
        assert stored_bytes(code) == expected, (stored_bytes(code), expected, code)


def dpas():
    """Two products with one signed factor, of which they share the other."""
    lanes = 8 if device == "dg2" else 16
    sums, b, a = f"<{8 * lanes} x i32>", f"<{8 * lanes} x i32>", "<64 x i32>"
    name = f"@llvm.genx.dpas2.v{8 * lanes}i32.v{8 * lanes}i32.v{8 * lanes}i32.v64i32"
    body = f"%b = load volatile {b}, {b} addrspace(1)* %out, align 64\n %pa = bitcast {b} addrspace(1)* %out to {a} addrspace(1)*\n"
    for each in range(2):
        body += f"%a{each} = load volatile {a}, {a} addrspace(1)* %pa, align 64\n"
        body += f"%c{each} = load volatile {sums}, {sums} addrspace(1)* %out, align 64\n"
    for each in range(2):
        body += f"%d{each} = call {sums} {name}({sums} %c{each}, {b} %b, {a} %a{each}, i32 7, i32 8, i32 8, i32 8, i32 1, i32 1)\n"
    declaration = f"declare {sums} {name}({sums}, {b}, {a}, i32, i32, i32, i32, i32, i32)"
    code = listing(body + f"%r = xor {sums} %d0, %d1", sums, declaration)
    assert len(re.findall(r" dpas\S* \S+ +r\d+:d +r\d+:d ", code)) == 2, code
    assert re.search(r" dpas.*Atomic", code), code


def branches():
    """Every `goto` has one width, which covers each vote, call and predicated message."""
    called = "define internal i32 @one(i32 %x) noinline #0 {\n%c = icmp eq i32 %x, 3\nbr i1 %c, label %a, label %b\n"
    called += "a:\n store volatile i32 1, i32 addrspace(3)* null\n br label %b\n b:\n ret i32 %x\n}\n"
    called += 'define internal i32 @other(i32 %x) noinline #0 { ret i32 2 }\n attributes #0 = { "VCStackCall" }'
    call = "%f = select i1 %inner, i32 (i32)* @one, i32 (i32)* @other\n %y = call i32 %f(i32 %n)"
    for lanes, reduction, calls, width in [
        (8, "or", False, 8),
        (16, "and", False, 16),
        (32, "or", False, 32),
        (32, "and", True, 16),
    ]:
        words, mask = f"<{lanes} x i16>", f"<{lanes} x i1>"
        body = f"""%pw = bitcast <8 x i32> addrspace(1)* %in to {words} addrspace(1)*
            %w = load volatile {words}, {words} addrspace(1)* %pw, align 64
            %p = icmp sgt {words} %w, zeroinitializer
            %vote = call i1 @llvm.vector.reduce.{reduction}.v{lanes}i1({mask} %p)
            br i1 %vote, label %outside, label %end
          outside:
            %inner = icmp eq i32 %n, 5
            {call if calls else "%y = add i32 %n, 1"}
            store volatile i32 %y, i32 addrspace(3)* null
            br i1 %inner, label %inside, label %end
          inside:
            store volatile i32 %n, i32 addrspace(3)* null
            br label %end
          end:
            %r = add <8 x i32> %x, %x"""
        code = listing(
            body, "<8 x i32>", f"declare i1 @llvm.vector.reduce.{reduction}.v{lanes}i1({mask})\n" + called * calls
        )
        assert set(re.findall(r" goto\S* \((\d+)\|", code)) == {str(width)}, code
        assert set(re.findall(r"(?:any|all)(\d+)h\) +goto", code)) == {str(width)}, code


for check in checks:
    globals()[check]()
