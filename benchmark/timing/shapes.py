"""Kernels of any size, in LLVM 14 text. Each repeats one kind of work, and none of it is dead or can be folded."""

from collections.abc import Callable

FLOATS = "<16 x float>"
POINTER = f"{FLOATS} addrspace(1)*"
ROW = "<256 x float>"
INSIDE = "; the later steps"
OUTSIDE = "; the kernel's end"
ARRAY = f"[4 x {FLOATS}]"

HEAD = f"""target datalayout = "e-p:64:64-p3:32:32-i64:64-n8:16:32:64"
target triple = "spir64-unknown-unknown"

declare {FLOATS} @llvm.genx.rdregionf.v16f32.v256f32.i16({ROW}, i32, i32, i32, i16, i32) nounwind readnone
declare {ROW} @llvm.genx.wrregionf.v256f32.v16f32.i16.i1({ROW}, {FLOATS}, i32, i32, i32, i16, i32, i1) nounwind readnone

attributes #0 = {{ nounwind "VCFunction" "VCSLMSize"="0" }}

define dllexport spir_kernel void @grown(
    {POINTER} align 64 "VCArgumentDesc"="svmptr_t" "VCArgumentKind"="0" %data,
    i32 "VCArgumentKind"="0" %n) #0 {{
entry:
  %x0 = load {FLOATS}, {POINTER} %data, align 64
  %row.at = bitcast {POINTER} %data to {ROW} addrspace(1)*
  %row0 = load {ROW}, {ROW} addrspace(1)* %row.at, align 64
"""

# Step `i` makes `%x{i + 1}` from `%x{i}`. Its `alloca`s are moved to the entry block. What follows INSIDE comes after
# all later steps, and what follows OUTSIDE after the kernel.
Step = Callable[[int], str]


def arithmetic(i: int) -> str:
    """One long block."""
    return f"""
  %a{i} = fmul {FLOATS} %x{i}, %x{max(i - 3, 0)}
  %b{i} = fadd {FLOATS} %a{i}, %x{max(i - 7, 0)}
  %c{i} = fcmp olt {FLOATS} %a{i}, %b{i}
  %d{i} = shufflevector {FLOATS} %a{i}, {FLOATS} %b{i}, <16 x i32> <{", ".join(f"i32 {2 * k}" for k in range(16))}>
  %x{i + 1} = select <16 x i1> %c{i}, {FLOATS} %d{i}, {FLOATS} %b{i}"""


def loops(i: int) -> str:
    """Many small blocks: a loop with a branch in it."""
    return f"""
  br label %before{i}
before{i}:
  br label %head{i}
head{i}:
  %k{i} = phi i32 [ 0, %before{i} ], [ %next{i}, %latch{i} ]
  %a{i} = phi {FLOATS} [ %x{i}, %before{i} ], [ %x{i + 1}, %latch{i} ]
  %is{i} = icmp ult i32 %k{i}, {i + 1}
  br i1 %is{i}, label %then{i}, label %latch{i}
then{i}:
  %b{i} = fmul {FLOATS} %a{i}, %x0
  br label %latch{i}
latch{i}:
  %x{i + 1} = phi {FLOATS} [ %a{i}, %head{i} ], [ %b{i}, %then{i} ]
  %next{i} = add i32 %k{i}, 1
  %more{i} = icmp ult i32 %next{i}, %n
  br i1 %more{i}, label %head{i}, label %after{i}
after{i}:"""


def writes(i: int) -> str:
    """One chain of region writes, with reads that overlap them."""
    region = "i32 0, i32 16, i32 1"
    read, written = 4 * ((37 * i + 5) % 240), 4 * (53 * i % 240)
    return f"""
  %a{i} = call {FLOATS} @llvm.genx.rdregionf.v16f32.v256f32.i16({ROW} %row{i}, {region}, i16 {read}, i32 undef)
  %x{i + 1} = fadd {FLOATS} %a{i}, %x{i}
  %row{i + 1} = call {ROW} @llvm.genx.wrregionf.v256f32.v16f32.i16.i1({ROW} %row{i}, {FLOATS} %x{i + 1}, \
{region}, i16 {written}, i32 undef, i1 true)"""


def accesses(i: int) -> str:
    """Many loads and stores off one pointer."""
    return f"""
  %from{i} = getelementptr {FLOATS}, {POINTER} %data, i64 {2 * i + 1}
  %a{i} = load {FLOATS}, {POINTER} %from{i}, align 64
  %x{i + 1} = fadd {FLOATS} %a{i}, %x{i}
  %to{i} = getelementptr {FLOATS}, {POINTER} %data, i64 {2 * i + 2}
  store {FLOATS} %x{i + 1}, {POINTER} %to{i}, align 64"""


def arrays(i: int) -> str:
    """Many private arrays, each filled by a loop and then read."""
    return f"""
  %array{i} = alloca {ARRAY}, align 64
  br label %before{i}
before{i}:
  br label %fill{i}
fill{i}:
  %k{i} = phi i32 [ 0, %before{i} ], [ %next{i}, %fill{i} ]
  %a{i} = phi {FLOATS} [ %x{i}, %before{i} ], [ %b{i}, %fill{i} ]
  %b{i} = fmul {FLOATS} %a{i}, %x0
  %to{i} = getelementptr {ARRAY}, {ARRAY}* %array{i}, i32 0, i32 %k{i}
  store {FLOATS} %b{i}, {FLOATS}* %to{i}, align 64
  %next{i} = add i32 %k{i}, 1
  %more{i} = icmp ule i32 %next{i}, %n
  br i1 %more{i}, label %fill{i}, label %after{i}
after{i}:
  %from{i} = getelementptr {ARRAY}, {ARRAY}* %array{i}, i32 0, i32 %n
  %x{i + 1} = load {FLOATS}, {FLOATS}* %from{i}, align 64"""


def nest(i: int) -> str:
    """Each loop within the last."""
    return f"""
  br label %before{i}
before{i}:
  br label %head{i}
head{i}:
  %k{i} = phi i32 [ 0, %before{i} ], [ %next{i}, %latch{i} ]
  %a{i} = load {FLOATS}, {POINTER} %data, align 64
  %x{i + 1} = fmul {FLOATS} %a{i}, %x0
  store {FLOATS} %x{i + 1}, {POINTER} %data, align 64
{INSIDE}
  br label %latch{i}
latch{i}:
  %next{i} = add i32 %k{i}, 1
  %more{i} = icmp ult i32 %next{i}, %n
  br i1 %more{i}, label %head{i}, label %after{i}
after{i}:"""


def calls(i: int) -> str:
    """Many functions, each called twice."""
    return f"""
  %a{i} = call spir_func {FLOATS} @f{i}({FLOATS} %x{i}, {FLOATS} %x0)
  %x{i + 1} = call spir_func {FLOATS} @f{i}({FLOATS} %a{i}, {FLOATS} %x{i})
{OUTSIDE}
define internal spir_func {FLOATS} @f{i}({FLOATS} %p, {FLOATS} %q) {{
  %r = fmul {FLOATS} %p, %q
  %s = fadd {FLOATS} %r, %p
  ret {FLOATS} %s
}}"""


SHAPES: dict[str, Step] = {step.__name__: step for step in (arithmetic, loops, writes, accesses, arrays, nest, calls)}


def kernel(step: Step, instructions: int) -> str:
    """A kernel of about so many LLVM instructions."""
    each = sum(line.startswith("  ") for line in step(0).splitlines())
    steps = max(instructions // each, 1)
    bodies, _, functions = zip(*(step(i).partition(OUTSIDE) for i in range(steps)), strict=True)
    openings, _, closings = zip(*(body.partition(INSIDE) for body in bodies), strict=True)
    lines = [line for line in "".join([*openings, *closings[::-1]]).splitlines() if line]
    lines.sort(key=lambda line: " = alloca " not in line)
    end = f"\n  store {FLOATS} %x{steps}, {POINTER} %data, align 64\n  ret void\n}}\n"
    return HEAD + "\n".join(lines) + end + "".join(functions)
