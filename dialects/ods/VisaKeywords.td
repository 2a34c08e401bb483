// Generated from dialects/src/keywords.rs. See docs/internals/testing.md to bring it up to date.
def AtomicOp : VisaKeywords<"AtomicOp", "an atomic update",
    ["load", "exchange", "compare_exchange", "inc", "dec", "add", "sub", "smin", "smax", "umin", "umax", "and", "or", "xor", "fadd", "fsub", "fmin", "fmax", "fcompare_exchange"], 0>;
def CachePolicy : VisaKeywords<"CachePolicy", "how one cache level treats an access",
    ["default", "uncached", "cached", "write_back", "write_through", "streaming", "read_invalidate", "constant_cached"], 0>;
def DataSize : VisaKeywords<"DataSize", "an element's size in memory; `d8u32` and `d16u32` take a dword in registers",
    ["d8u32", "d16u32", "d32", "d64"], 0>;
def ElementType : VisaKeywords<"ElementType", "a vISA type; `v` and `uv` are eight packed nibbles, `vf` four floats",
    ["ub", "b", "uw", "w", "ud", "d", "uq", "q", "hf", "bf", "f", "df", "v", "uv", "bool", "vf"], 0>;
def FenceFlush : VisaKeywords<"FenceFlush", "what a fence does to the caches",
    ["none", "evict", "invalidate", "discard", "clean", "flush_l3"], 0>;
def FenceUnit : VisaKeywords<"FenceUnit", "the unit whose accesses a fence orders",
    ["ugm", "slm"], 0>;
def GlobalKind : VisaKeywords<"GlobalKind", "who uses a global",
    ["variable", "constant", "string", "numbered_string"], 0>;
def Input : VisaKeywords<"Input", "what a variable holds when the thread starts",
    ["argument", "local_id", "local_size", "group_count", "private_base", "print_buffer"], 0>;
def Modifier : VisaKeywords<"Modifier", "what is done to a source first",
    ["none", "neg", "abs", "neg_abs", "not"], 1>;
def Precision : VisaKeywords<"Precision", "the element format of a dpas operand",
    ["u2", "s2", "u4", "s4", "u8", "s8", "bf16", "f16", "tf32"], 0>;
def Reduction : VisaKeywords<"Reduction", "how a guard's lanes combine",
    ["none", "any", "all"], 1>;
def Scope : VisaKeywords<"Scope", "the threads that must see a memory effect",
    ["group", "local", "tile", "gpu", "gpus", "system", "system_acquire"], 0>;
