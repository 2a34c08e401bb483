// Computation that follows an instruction of the hardware rather than common arithmetic.

def Genx_FreezeOp : Genx_PureOp<"freeze", [SameOperandsAndResultType]> {
  let summary = "The input, with each unspecified lane the same at every use";
  let arguments = (ins AnyLanes:$input);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
}

def DwordLanes : Lanes<[I32], "i32">;
def WordOrDwordLanes : Lanes<[I16, I32], "i16 or i32">;

def Genx_Dp4aOp : Genx_Op<"dp4a", [Pure, SameOperandsAndResultType]> {
  let summary = "`accumulator` plus the dot product of the four bytes in each lane of `a` and `b`";
  let description = [{
    The sum wraps, or with `saturate` is clamped. `signed_inputs` is for the accumulator and for the bytes.
  }];
  let arguments = (ins DwordLanes:$accumulator, DwordLanes:$a, DwordLanes:$b, UnitAttr:$signed_inputs,
                       UnitAttr:$signed_result, UnitAttr:$saturate);
  let results = (outs DwordLanes:$result);
  let assemblyFormat = "$accumulator `,` $a `,` $b attr-dict `:` type($result)";
}

def Genx_BfnOp : Genx_Op<"bfn", [Pure, SameOperandsAndResultType]> {
  let summary = "Any function of three bits: each bit of the result is bit `x + 2 y + 4 z` of `table`";
  let arguments = (ins CountAttr:$table, WordOrDwordLanes:$x, WordOrDwordLanes:$y,
                       WordOrDwordLanes:$z);
  let results = (outs WordOrDwordLanes:$result);
  let assemblyFormat = "$table $x `,` $y `,` $z attr-dict `:` type($result)";
}

class Genx_RecodeOp<string mnemonic, int inputs, string text>
    : Genx_Op<mnemonic, [Pure]>, Family<"Recode", "RecodeOp"> {
  int arity = inputs;
  let summary = text;
  let arguments = (ins Variadic<DataLanes>:$inputs);
  let results = (outs DataLanes:$result);
  let assemblyFormat = "$inputs attr-dict `:` functional-type($inputs, $result)";
}

def Genx_ToTf32Op : Genx_RecodeOp<"to_tf32", 1, "`f32` to the nearest tf32, in an `i32`; denormals are flushed">;
def Genx_ToBf8Op : Genx_RecodeOp<"to_bf8", 1, "`f16` to the nearest E5M2, in an `i8`">;
def Genx_FromBf8Op : Genx_RecodeOp<"from_bf8", 1, "E5M2, in an `i8`, to `f16`">;
def Genx_ToHf8Op : Genx_RecodeOp<"to_hf8", 1, "`f16` to the nearest E4M3, in an `i8`">;
def Genx_FromHf8Op : Genx_RecodeOp<"from_hf8", 1, "E4M3, in an `i8`, to `f16`">;
def Genx_SrndF16Op : Genx_RecodeOp<"srnd_f16", 2, "`f32` to `f16`, after adding 13 bits of an `i16` to those that go">;
def Genx_SrndBf8Op : Genx_RecodeOp<"srnd_bf8", 2, "`f16` to E5M2, after adding an `i8` to the bits that go">;

def Genx_DpaswOp : Genx_Op<"dpasw", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "`genx.dpas` on a pair of fused threads, which must reach it together";
  let description = [{
    The first thread's `a` is the first half of A, rounded up to whole registers, and the second's is the rest.
  }];
  let arguments = (ins Genx_DpasShapeAttr:$shape, DataLanes:$a, DataLanes:$b, Optional<DataLanes>:$accumulator);
  let results = (outs DataLanes:$result);
  let assemblyFormat = "$shape $a `,` $b (`,` $accumulator^)? attr-dict `:` functional-type(operands, results)";
}
