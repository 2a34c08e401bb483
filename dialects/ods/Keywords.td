// The enums of all three dialects.
#ifndef GENX_KEYWORDS_TD
#define GENX_KEYWORDS_TD

include "mlir/IR/EnumAttr.td"

// An attribute that Rust sees as `name`, a type that implements `AttrValue`.
class Rust<string name> { string rustType = name; }

// An enum whose cases are numbered by position: add new cases at the end, or stored bytecode changes its meaning.
class Keywords<string name, string summary, list<string> cases>
    : I32EnumAttr<name, summary, !foreach(i, !range(cases), I32EnumAttrCase<"k_" # cases[i], i, cases[i]>)>,
      Rust<name> {
  let cppNamespace = "::genx";
}

// The same, for an enum of the vISA model. If it is optional, its first keyword is Rust's `None`.
class VisaKeywords<string name, string summary, list<string> cases, bit optional> : Keywords<name, summary, cases> {
  bit isOptional = optional;
}
include "VisaKeywords.td"

def Space : Keywords<"Space", "an address space", ["global", "constant", "slm", "private", "surface", "bindless"]>;

def MathFunction : Keywords<"MathFunction", "a function that is expanded into simpler ops",
    ["exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "asin", "acos", "atan", "sinh",
     "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "cbrt", "rsqrt", "round", "pow", "atan2", "rem",
     "copysign", "minimum", "maximum"]>;
def IntRelation : Keywords<"IntRelation", "an integer comparison",
    ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]>;
def FloatRelation : Keywords<"FloatRelation", "a floating-point comparison; `u` also holds when an input is NaN",
    ["oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno"]>;

def Rounding : Keywords<"Rounding", "how floating-point results are rounded", ["nearest", "up", "down", "zero"]>;

def OwnedKind : Keywords<"OwnedKind", "what a thread-owned region holds",
    ["other", "rt_async_stack", "rt_sync_stack", "rt_software_stack", "rt_hot_zone"]>;

def ParameterRole : Keywords<"ParameterRole", "what a kernel argument carries",
    ["value", "pointer", "memref_allocated", "memref_aligned", "memref_offset", "memref_size", "memref_stride",
     "buffer", "image1d", "image1d_array", "image1d_buffer", "image2d", "image2d_array", "image2d_media_block",
     "image3d", "sampler"]>;
def SurfaceAccess : Keywords<"SurfaceAccess", "what a kernel may do to a buffer or an image",
    ["read_write", "read_only", "write_only"]>;
def Coordinate : Keywords<"Coordinate", "a launch coordinate, in groups, and in hardware threads or work-items",
    ["local_id", "local_size", "group_id", "group_count"]>;
def Axis : Keywords<"Axis", "a dimension of the launch", ["x", "y", "z"]>;

def SubgroupQuery : Keywords<"SubgroupQuery", "a fact about a subgroup", ["lane", "size"]>;
def Combination : Keywords<"Combination", "an op, or a math function, that is associative and commutative",
    ["add", "mul", "smin", "smax", "umin", "umax", "and", "or", "xor", "fadd", "fmul", "fmin", "fmax", "minimum",
     "maximum"]>;

def VariableClass : Keywords<"VariableClass", "a register file", ["general", "predicate", "address", "surface", "sampler"]>;
def StateKind : Keywords<"StateKind", "what an index, or the offset of a bindless state, selects",
    ["surface", "sampler", "bindless_surface", "bindless_sampler"]>;

#endif
