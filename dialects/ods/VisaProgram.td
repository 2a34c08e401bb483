// The calls of a fast composite, and inline assembly.

def Visa_FccallOp : Visa_Op<"fccall", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Calls another kernel of a fast composite";
  let arguments = (ins TextAttr:$callee);
  let assemblyFormat = "$callee attr-dict";
}

def Visa_AsmOp : Visa_Op<"asm", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "vISA text, in which `$N` is the name of variable N, with the elements of type N";
  let arguments = (ins TextAttr:$text, SignatureAttr:$types, Variadic<Visa_Variable>:$variables);
  let assemblyFormat = "$text $types `(` $variables `)` attr-dict";
}
