// Constants and lane-by-lane computation.

def FastMathAttr : DefaultValuedAttr<Arith_FastMathAttr, "::mlir::arith::FastMathFlags::none">, Rust<"FastMath">;
def ConstantAttr : Attr<CPred<"::llvm::isa<::mlir::TypedAttr>($_self)">, "a number or dense vector">, Rust<"Literal"> {
  let storageType = "::mlir::TypedAttr";
  let returnType = "::mlir::TypedAttr";
  let convertFromStorage = "$_self";
}

def Genx_ConstantOp : Genx_PureOp<"constant", [ConstantLike, AllTypesMatch<["value", "result"]>]> {
  let summary = "A constant";
  let arguments = (ins ConstantAttr:$value);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "attr-dict $value";
}

def Genx_UndefOp : Genx_Op<"undef", [Pure]> {
  let summary = "A value whose lanes are all unspecified, and may differ at each use";
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

class Genx_AluOp<string mnemonic, int inputs, Type type, string text, list<Trait> traits>
    : Genx_PureOp<mnemonic, !listconcat([SameOperandsAndResultType], traits)>, Family<"Alu", "AluOp"> {
  int arity = inputs;
  let summary = text;
  let arguments = (ins Variadic<type>:$inputs, FastMathAttr:$fastmath);
  let results = (outs type:$result);
  let assemblyFormat = "$inputs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
}
class Genx_IntOp<string mnemonic, int inputs, string text, list<Trait> traits = []>
    : Genx_AluOp<mnemonic, inputs, IntLanes, text, traits>;
class Genx_FloatOp<string mnemonic, int inputs, string text, list<Trait> traits = []>
    : Genx_AluOp<mnemonic, inputs, FloatLanes, text, traits>;

def Genx_AddOp : Genx_IntOp<"add", 2, "Wrapping sum", [Commutative]>;
def Genx_SubOp : Genx_IntOp<"sub", 2, "Wrapping difference">;
def Genx_MulOp : Genx_IntOp<"mul", 2, "Low half of the product", [Commutative]>;
def Genx_SmulhOp : Genx_IntOp<"smulh", 2, "High half of the signed product", [Commutative]>;
def Genx_UmulhOp : Genx_IntOp<"umulh", 2, "High half of the unsigned product", [Commutative]>;
def Genx_SdivOp : Genx_IntOp<"sdiv", 2, "Signed quotient, toward zero; unspecified for a zero divisor or on overflow">;
def Genx_UdivOp : Genx_IntOp<"udiv", 2, "Unsigned quotient; unspecified for a zero divisor">;
def Genx_SremOp : Genx_IntOp<"srem", 2, "Remainder with the dividend's sign; unspecified where `sdiv` is">;
def Genx_UremOp : Genx_IntOp<"urem", 2, "Unsigned remainder; unspecified for a zero divisor">;
def Genx_AndOp : Genx_IntOp<"and", 2, "Bitwise and", [Commutative]>;
def Genx_OrOp : Genx_IntOp<"or", 2, "Bitwise or", [Commutative]>;
def Genx_XorOp : Genx_IntOp<"xor", 2, "Bitwise exclusive or", [Commutative]>;
def Genx_ShlOp : Genx_IntOp<"shl", 2, "Shift left; unspecified for a count of the width or more">;
def Genx_LshrOp : Genx_IntOp<"lshr", 2, "Shift right, filling with zeros; unspecified where `shl` is">;
def Genx_AshrOp : Genx_IntOp<"ashr", 2, "Shift right, filling with the sign; unspecified where `shl` is">;
def Genx_RotlOp : Genx_IntOp<"rotl", 2, "Rotate left by the count modulo the width">;
def Genx_SminOp : Genx_IntOp<"smin", 2, "Signed minimum", [Commutative]>;
def Genx_SmaxOp : Genx_IntOp<"smax", 2, "Signed maximum", [Commutative]>;
def Genx_UminOp : Genx_IntOp<"umin", 2, "Unsigned minimum", [Commutative]>;
def Genx_UmaxOp : Genx_IntOp<"umax", 2, "Unsigned maximum", [Commutative]>;
def Genx_SaddSatOp : Genx_IntOp<"sadd_sat", 2, "Sum, clamped to the signed range", [Commutative]>;
def Genx_UaddSatOp : Genx_IntOp<"uadd_sat", 2, "Sum, clamped to the unsigned range", [Commutative]>;
def Genx_SsubSatOp : Genx_IntOp<"ssub_sat", 2, "Difference, clamped to the signed range">;
def Genx_UsubSatOp : Genx_IntOp<"usub_sat", 2, "Difference, clamped to the unsigned range">;
def Genx_AbsOp : Genx_IntOp<"abs", 1, "Magnitude; the most negative value stays as it is">;
def Genx_CtpopOp : Genx_IntOp<"ctpop", 1, "Number of set bits">;
def Genx_CtlzOp : Genx_IntOp<"ctlz", 1, "Number of leading zeros; the width for zero">;
def Genx_CttzOp : Genx_IntOp<"cttz", 1, "Number of trailing zeros; the width for zero">;
def Genx_BitreverseOp : Genx_IntOp<"bitreverse", 1, "The bits in reverse order">;

def Genx_FaddOp : Genx_FloatOp<"fadd", 2, "IEEE sum", [Commutative]>;
def Genx_FsubOp : Genx_FloatOp<"fsub", 2, "IEEE difference">;
def Genx_FmulOp : Genx_FloatOp<"fmul", 2, "IEEE product", [Commutative]>;
def Genx_FdivOp : Genx_FloatOp<"fdiv", 2, "IEEE quotient; `arcp` or `afn` allows a product with `native_inv`">;
def Genx_FmaOp : Genx_FloatOp<"fma", 3, "`a * b + c`, rounded once">;
def Genx_SqrtOp : Genx_FloatOp<"sqrt", 1, "IEEE square root; `afn` allows `native_sqrt`">;
def Genx_FnegOp : Genx_FloatOp<"fneg", 1, "Negation">;
def Genx_FabsOp : Genx_FloatOp<"fabs", 1, "Magnitude">;
def Genx_FminOp : Genx_FloatOp<"fmin", 2, "Minimum that ignores one NaN; either zero for zeros", [Commutative]>;
def Genx_FmaxOp : Genx_FloatOp<"fmax", 2, "Maximum that ignores one NaN; either zero for zeros", [Commutative]>;
def Genx_FsatOp : Genx_FloatOp<"fsat", 1, "Clamp to the range 0 to 1; NaN gives 0">;
def Genx_FloorOp : Genx_FloatOp<"floor", 1, "Round down to an integer">;
def Genx_CeilOp : Genx_FloatOp<"ceil", 1, "Round up to an integer">;
def Genx_FtruncOp : Genx_FloatOp<"ftrunc", 1, "Round toward zero to an integer">;
def Genx_RoundevenOp : Genx_FloatOp<"roundeven", 1, "Round to the nearest integer, ties to even">;
def Genx_NativeInvOp : Genx_FloatOp<"native_inv", 1, "The hardware's approximate reciprocal">;
def Genx_NativeSqrtOp : Genx_FloatOp<"native_sqrt", 1, "The hardware's approximate square root">;
def Genx_NativeRsqrtOp : Genx_FloatOp<"native_rsqrt", 1, "The hardware's approximate reciprocal square root">;
def Genx_NativeExp2Op : Genx_FloatOp<"native_exp2", 1, "The hardware's approximate power of two">;
def Genx_NativeLog2Op : Genx_FloatOp<"native_log2", 1, "The hardware's approximate base-2 logarithm">;
def Genx_NativeSinOp : Genx_FloatOp<"native_sin", 1, "The hardware's approximate sine">;
def Genx_NativeCosOp : Genx_FloatOp<"native_cos", 1, "The hardware's approximate cosine">;

def Genx_MathOp : Genx_Op<"math", [Pure, SameOperandsAndResultType]> {
  let summary = "A floating-point library function";
  let description = [{
    `pow`, `atan2`, `rem` (C's `fmod`), `copysign`, `minimum` and `maximum` (which propagate NaN and order -0 before +0)
    take two inputs, the others one. `round` rounds ties away from zero. `afn` allows a faster, less accurate form.
  }];
  let arguments = (ins MathFunction:$function, Variadic<FloatLanes>:$inputs, FastMathAttr:$fastmath);
  let results = (outs FloatLanes:$result);
  let assemblyFormat = "$function $inputs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
}

class Genx_CastOp<string mnemonic, Type from, Type to, string text> : Genx_PureOp<mnemonic>, Family<"Cast", "CastOp"> {
  let summary = text;
  let arguments = (ins from:$input);
  let results = (outs to:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
}

def Genx_ZextOp : Genx_CastOp<"zext", IntLanes, IntLanes, "Widen with zeros">;
def Genx_SextOp : Genx_CastOp<"sext", IntLanes, IntLanes, "Widen with the sign">;
def Genx_TruncOp : Genx_CastOp<"trunc", IntLanes, IntLanes, "Keep the low bits">;
def Genx_ClampSsOp : Genx_CastOp<"clamp_ss", IntLanes, IntLanes, "Clamp a signed value to a signed type no wider">;
def Genx_ClampSuOp : Genx_CastOp<"clamp_su", IntLanes, IntLanes, "Clamp a signed value to an unsigned type no wider">;
def Genx_ClampUsOp : Genx_CastOp<"clamp_us", IntLanes, IntLanes, "Clamp an unsigned value to a signed type no wider">;
def Genx_ClampUuOp : Genx_CastOp<"clamp_uu", IntLanes, IntLanes, "Clamp an unsigned value to an unsigned type no wider">;
def Genx_FconvertOp : Genx_CastOp<"fconvert", FloatLanes, FloatLanes, "Change format, rounding to nearest even">;
def Genx_SitofpOp : Genx_CastOp<"sitofp", IntLanes, FloatLanes, "Signed integer to float, rounding to nearest even">;
def Genx_UitofpOp : Genx_CastOp<"uitofp", IntLanes, FloatLanes, "Unsigned integer to float, rounding to nearest even">;
def Genx_FptosiOp : Genx_CastOp<"fptosi", FloatLanes, IntLanes, "Float to signed integer, toward zero; clamps, and NaN gives 0">;
def Genx_FptouiOp : Genx_CastOp<"fptoui", FloatLanes, IntLanes, "Float to unsigned integer, toward zero; clamps, and NaN gives 0">;

def Genx_BitcastOp : Genx_PureOp<"bitcast"> {
  let summary = "The same bits as another type; lane 0 holds the lowest";
  let arguments = (ins AnyLanes:$input);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
}

class Genx_CompareOp<string mnemonic, Keywords relation, Type type> : Genx_PureOp<mnemonic, [SameTypeOperands,
    TypesMatchWith<"result has an i1 per lane", "lhs", "result", "::genx::maskFor($_self)">]> {
  let summary = "Compares lane by lane";
  let arguments = (ins relation:$relation, type:$lhs, type:$rhs);
  let results = (outs Mask:$result);
  let assemblyFormat = "$relation $lhs `,` $rhs attr-dict `:` type($lhs)";
}
def Genx_IcmpOp : Genx_CompareOp<"icmp", IntRelation, IntLanes>;
def Genx_FcmpOp : Genx_CompareOp<"fcmp", FloatRelation, FloatLanes>;

def Genx_SelectOp : Genx_PureOp<"select", [AllTypesMatch<["on_true", "on_false", "result"]>,
    TypesMatchWith<"condition has an i1 per lane", "result", "condition", "::genx::maskFor($_self)">]> {
  let summary = "Chooses lane by lane";
  let arguments = (ins Mask:$condition, AnyLanes:$on_true, AnyLanes:$on_false);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "$condition `,` $on_true `,` $on_false attr-dict `:` type($result)";
}

class Genx_VoteOp<string mnemonic, string text> : Genx_PureOp<mnemonic>, Family<"Vote", "VoteOp"> {
  let summary = text;
  let arguments = (ins Mask:$input);
  let results = (outs I1:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}
def Genx_AnyOp : Genx_VoteOp<"any", "Whether any lane is set">;
def Genx_AllOp : Genx_VoteOp<"all", "Whether every lane is set">;

def Genx_DpasShapeAttr : Record<Genx_Dialect, "DpasShape", "dpas"> {
  let summary = "The formats of A and B, and the number of rows (1 to 8)";
  let parameters = (ins Keyword<Precision>:$a, Keyword<Precision>:$b, Count<>:$rows);
}

def Genx_DpasOp : Genx_Op<"dpas", [Pure]> {
  let summary = "`accumulator + A B` on the systolic array, of depth 8";
  let description = [{
    The result is `rows` by the device's dpas lanes, row-major. `a` is row-major and `b` is in VNNI order: each dword
    holds consecutive rows of one column.
  }];
  let arguments = (ins Genx_DpasShapeAttr:$shape, DataLanes:$a, DataLanes:$b, Optional<DataLanes>:$accumulator);
  let results = (outs DataLanes:$result);
  let assemblyFormat = "$shape $a `,` $b (`,` $accumulator^)? attr-dict `:` functional-type(operands, results)";
}
