# Generated from the options of the command line by `genx-tools stub`.

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal, TypedDict

class CompileOptions(TypedDict, total=False):
    xegpu_op_level: str
    """What a kernel describes. At subgroup and workgroup level, launch sizes count lanes, 16 to a thread [default: thread]"""
    memrefs: str
    """How the host passes memrefs. `auto` is `bare` for static sizes with the identity layout [default: auto]"""
    device: str
    """The GPU to compile for, by our name or by one that ocloc has for it [default: that of the file]"""
    registers: int | Literal["auto"]
    """Registers per thread. `auto` takes more only if a kernel would spill [default: 128]"""
    max_lanes: int
    """The most lanes in one instruction or message: 16 or 32 [default: 32]"""
    promote_array_registers: int
    """Of every 128 registers, how many one private array may take [default: 48]"""
    promote_total_registers: int
    """Of every 128 registers, how many may be in use where a private array is promoted [default: 90]"""
    stack_bytes: int
    """Bytes of stack per thread for recursion, and for functions of other modules [default: 8192]"""
    always_fuse: bool
    """Fuse floating-point products into sums even without the `contract` flag"""
    cm_runtime: bool
    """Lay out the arguments for the CM runtime, which takes only vISA"""
    grf: int | Literal["auto"]
    """The same as registers N|auto"""
    large_grf: bool
    """The same as registers 256"""
    spec_constant: Mapping[int, str]
    """The value of a specialization constant of SPIR-V, such as 3=i32:16 or 4=f32:0.5; may be repeated"""
    remarks: bool
    """Show the compiler's remarks, such as where each private array lives"""
    ocloc: str | PathLike[str]
    """Intel's offline compiler [default: $GENX_OCLOC, or ocloc on the PATH]"""
    ocloc_timeout: int
    """Kill ocloc if one run takes longer; 0 is no limit [default: $GENX_OCLOC_TIMEOUT, or 300]"""
    finalizer_option: str | Sequence[str]
    """Flags to pass on, apart by spaces; may be repeated"""
    debuggable: bool
    """Start each kernel with its id and a breakpoint, for a debugger"""
    no_mask_workaround: bool
    """Leave out the workaround for NoMask instructions in divergent code on fused EUs"""
    no_widening_hints: bool
    """Let it widen byte variables even where registers are short"""
    print_finalizer_options: bool
    """Show all the flags that it runs with; needs ocloc"""
    dump: str | PathLike[str]
    """Keep its vISA, listing and other intermediate files here; needs ocloc"""

class RunOptions(TypedDict, total=False):
    machine: bool
    """Run the machine code instead of the vISA; needs ocloc"""
    groups: int | Sequence[int]
    """The number of thread groups"""
    threads: int | Sequence[int]
    """The number of hardware threads in each group. For a kernel at subgroup or workgroup level it counts lanes, and at lane level work-items"""
    step_limit: int
    """Stop when one group has executed this many instructions [default: 100000000]"""
    jobs: int
    """The most host threads that run groups, with no_checks [default: one for each core]"""
    checks: str | Sequence[str]
    """What to warn of: all, none, some of undefined,races,barriers,memory,dependences,operands, or quick, which is all on the first groups of a long launch [default: all; for a program, quick]"""
    no_checks: bool
    """Check nothing, which is faster and lets groups run on all cores"""
    strict: bool
    """Check every group, and make what the checks find errors"""
    trace: bool | str
    """Write each instruction and its values to standard error; of one group with =X,Y,Z, or of one thread with =X,Y,Z/X,Y,Z. `all` stands for any group or thread"""
