// Branches beyond the plain ones, subroutines and stack calls.

def Visa_GotoOp : Visa_Op<"goto", [Terminator, MemoryEffects<[MemRead]>]> {
  let summary = "Goes to the first block with the lanes whose `condition` holds; the others wait at the second";
  let arguments = (ins Visa_Variable:$condition, CountAttr:$lanes);
  let successors = (successor AnySuccessor:$taken, AnySuccessor:$otherwise);
  let assemblyFormat = "$condition `(` $lanes `)` $taken `,` $otherwise attr-dict";
}

def Visa_SwitchOp : Visa_Op<"switch", [Terminator, MemoryEffects<[MemRead]>]> {
  let summary = "Goes to the block whose place in the list is the first dword of `index`";
  let arguments = (ins Visa_Variable:$index);
  let successors = (successor VariadicSuccessor<AnySuccessor>:$targets);
  let assemblyFormat = "$index `[` $targets `]` attr-dict";
}

def Visa_SubroutineOp : Visa_Op<"subroutine", [NoRegionArguments, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Code that only `visa.call` enters; it shares the variables that are declared before it";
  let arguments = (ins TextAttr:$name);
  let regions = (region MinSizedRegion<1>:$body);
  let assemblyFormat = "$name $body attr-dict";
}

def Visa_CallOp : Visa_Op<"call"> {
  let summary = "Runs a subroutine of this kernel or function, with the whole thread";
  let arguments = (ins TextAttr:$name);
  let assemblyFormat = "$name attr-dict";
}

def Visa_FunctionOp : Visa_Op<"function", [IsolatedFromAbove, NoRegionArguments]> {
  let summary = "A stack function, with so many registers of `%arg` and `%retval`; without a body, one of another module";
  let arguments = (ins TextAttr:$name, CountAttr:$argument_registers, CountAttr:$result_registers);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$name `(` $argument_registers `)` `->` $result_registers $body attr-dict";
}

def Visa_StackCallOp : Visa_Op<"stack_call"> {
  let summary = "Calls the stack function `name`, or the one whose address is in `address`";
  let arguments = (ins OptionalAttr<TextAttr>:$name, Optional<Visa_Variable>:$address, CountAttr:$argument_registers,
                       CountAttr:$result_registers);
  let assemblyFormat = "($name^)? (`at` $address^)? `(` $argument_registers `)` `->` $result_registers attr-dict";
}

def Visa_FunctionAddressOp : Visa_Op<"function_address"> {
  let summary = "Writes the address of a stack function to the first qword of `destination`";
  let arguments = (ins TextAttr:$name, Visa_Variable:$destination);
  let assemblyFormat = "$name `to` $destination attr-dict";
}
