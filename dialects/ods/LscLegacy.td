// Data port messages: SVM for 64-bit addresses, and the SLM surface. Addresses count bytes. Of a `#lsc.message` they
// use `space` and `data`; `scale` is 1, `offset` is 0, and only a quad message in SLM has a `vector`.

def Lsc_LegacyLoadOp : Lsc_Op<"legacy_load", !listconcat([AttrSizedOperandSegments], Loads)> {
  let summary = "As `lsc.load`, but the upper bytes of a `d8u32` or `d16u32` lane are unspecified";
  let arguments = (ins Lsc_MessageAttr:$message, Addresses:$address, Optional<Mask>:$mask,
                       Optional<DataLanes>:$passthru, UnitAttr:$is_volatile);
  let results = (outs DataLanes:$result);
  let assemblyFormat = Typed<"(`volatile` $is_volatile^)? $message $address (`if` $mask^)? (`else` $passthru^)?">.format;
}

def Lsc_LegacyStoreOp : Lsc_Op<"legacy_store", Writes> {
  let summary = "As `lsc.store`";
  let arguments = (ins Lsc_MessageAttr:$message, Addresses:$address, DataLanes:$value, Optional<Mask>:$mask);
  let assemblyFormat = Typed<"$message $address `,` $value (`if` $mask^)?">.format;
}

def Lsc_LegacyLoadBlockOp : Lsc_Op<"legacy_load_block", Loads> {
  let summary = "Loads 16, 32, 64 or 128 bytes from a multiple of 4, or with `aligned` of 16";
  let arguments = (ins Space:$space, Address:$address, UnitAttr:$aligned, UnitAttr:$is_volatile);
  let results = (outs DataLanes:$result);
  let assemblyFormat = Typed<"(`volatile` $is_volatile^)? $space (`aligned` $aligned^)? $address">.format;
}

def Lsc_LegacyStoreBlockOp : Lsc_Op<"legacy_store_block", Writes> {
  let summary = "Stores 16, 32, 64 or 128 bytes at a multiple of 16";
  let arguments = (ins Space:$space, Address:$address, DataLanes:$value);
  let assemblyFormat = Typed<"$space $address `,` $value">.format;
}

def Lsc_LegacyAtomicOp : Lsc_Op<"legacy_atomic", !listconcat([AttrSizedOperandSegments], Updates)> {
  let summary = "As `lsc.atomic`";
  let arguments = (ins AtomicOp:$update, Lsc_MessageAttr:$message, Addresses:$address, Variadic<DataLanes>:$inputs,
                       Optional<Mask>:$mask);
  let results = (outs DataLanes:$result);
  let assemblyFormat = Typed<"$update $message $address (`,` $inputs^)? (`if` $mask^)?">.format;
}

def Lsc_LegacyFenceOp : Lsc_Op<"legacy_fence", Updates> {
  let summary = "Waits until this thread's accesses to `space` are committed";
  let arguments = (ins Space:$space);
  let assemblyFormat = "$space attr-dict";
}
