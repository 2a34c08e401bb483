// What a program has besides computation: globals, printing, inline assembly and fast composite.

def BytesAttr : StringBasedAttr<CPred<"::llvm::isa<::mlir::StringAttr>($_self)">, "bytes">, Rust<"Vec<u8>">;
def TextsAttr : TypedArrayAttrBase<StrAttr, "strings">, Rust<"Vec<String>">;
def Genx_GlobalOp : Genx_Op<"global"> {
  let summary = "Memory that is loaded with the module, and that all threads and launches share";
  let description = [{
    It stands in the module. It starts as `data`, followed by zeros. To the 64-bit integer at each of `places`, the
    loader adds the address of the global that `targets` names. Only the host reads a `string` or a `numbered_string`,
    to print it.
  }];
  let arguments = (ins TextAttr:$name, GlobalKind:$kind, CountAttr:$bytes, CountAttr:$align, BytesAttr:$data,
                       NumbersAttr:$places, TextsAttr:$targets);
  let assemblyFormat = "$name $kind $bytes `align` $align $data `pointers` $places $targets attr-dict";
}

def Genx_AddressOfOp : Genx_Op<"address_of", [Pure]> {
  let summary = "The address, a multiple of `align`, of the `genx.global` with that name";
  let arguments = (ins TextAttr:$name, CountAttr:$align);
  let results = (outs I64:$result);
  let assemblyFormat = "$name `align` $align attr-dict";
}

def Genx_PrintBufferOp : Genx_Op<"print_buffer", [Pure]> {
  let summary = "The address of the buffer that the runtime prints after the launch";
  let results = (outs I64:$result);
  let assemblyFormat = "attr-dict";
}

def Genx_AsmOp : Genx_Op<"asm", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Inline vISA assembly";
  let description = [{
    `constraints` are written as in LLVM IR, and `$N` in `text` is an operand: the results, then the inputs.
    [Inline assembly](../inline-assembly.md) has the rules.
  }];
  let arguments = (ins TextAttr:$text, TextAttr:$constraints, Variadic<AnyLanes>:$inputs);
  let results = (outs Variadic<AnyLanes>:$outputs);
  let assemblyFormat = "$text `,` $constraints `(` $inputs `)` attr-dict `:` functional-type(operands, results)";
}

def Genx_OutputOp : Genx_Op<"output", [MemoryEffects<[MemWrite]>]> {
  let summary = "Leaves `value` in the registers of the kernel's argument number `argument`, for the next kernel";
  let arguments = (ins CountAttr:$argument, DataLanes:$value);
  let assemblyFormat = "$argument `,` $value attr-dict `:` type($value)";
}

def Genx_CompositeCallOp : Genx_Op<"composite_call", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Runs another kernel, which a fast-composite linker supplies; a return must follow";
  let arguments = (ins TextAttr:$callee);
  let assemblyFormat = "$callee attr-dict";
}
