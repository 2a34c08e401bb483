// Memory as programs see it: any width, type and alignment. The memory stage turns these ops into messages.

def Genx_AccessAttr : Record<Genx_Dialect, "Access", "access"> {
  let summary = "Where an access goes and what is known of it";
  let description = [{
    Each address is a multiple of `align` bytes. A `volatile` access is never removed, merged or widened.
  }];
  let parameters = (ins Keyword<Space>:$space, Count<>:$align, Flag:$is_volatile);
  let assemblyFormat = "`<` $space `,` `align` $align (`,` `volatile` `=` $is_volatile^)? `>`";
}

def Genx_AllocaOp : Genx_Op<"alloca"> {
  let summary = "The address of private memory that lasts as long as the thread";
  let arguments = (ins CountAttr:$bytes, CountAttr:$align);
  let results = (outs Res<I64, "", [MemAlloc]>:$result);
  let assemblyFormat = "$bytes `align` $align attr-dict";
}

def Genx_SlmOp : Genx_Op<"slm", [Pure]> {
  let summary = "The address of a block of shared local memory; ops with one name give one block";
  let arguments = (ins TextAttr:$name, CountAttr:$bytes, CountAttr:$align);
  let results = (outs I32:$result);
  let assemblyFormat = "$name $bytes `align` $align attr-dict";
}

def Genx_PrivateBaseOp : Genx_Op<"private_base", [Pure]> {
  let summary = "The address, a multiple of 64, of this thread's `genx.private_bytes` of memory";
  let results = (outs I64:$result);
  let assemblyFormat = "attr-dict";
}

def Genx_OwnedAttr : Record<Genx_Dialect, "Owned", "owned"> {
  let summary = "A region that no other thread touches, and the cache policy for stores to it";
  let parameters = (ins Keyword<OwnedKind, "other">:$kind, Count<>:$bytes, Count<"16">:$align,
                        Keyword<CachePolicy, "default">:$l1, Keyword<CachePolicy, "default">:$l3);
}

def Genx_OwnOp : Genx_Op<"own", [Pure]> {
  let summary = "Returns `address`, and promises that a thread-owned region starts there";
  let arguments = (ins I64:$address, Genx_OwnedAttr:$owned);
  let results = (outs I64:$result);
  let assemblyFormat = "$address $owned attr-dict";
}

class Genx_LoadingOp<string mnemonic, Type address> : Genx_Op<mnemonic, [AttrSizedOperandSegments, LoadEffects]> {
  let isVolatile = "getAccess().getIsVolatile()";
  let description = [{
    A lane whose `mask` is clear touches no memory and takes its value from `passthru`, or is unspecified without one.
    An `i1` lane is a byte in memory, of which the lowest bit counts.
  }];
  let arguments = (ins Genx_AccessAttr:$access, address:$address, Optional<Mask>:$mask, Optional<AnyLanes>:$passthru);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = [{
    $access $address (`if` $mask^)? (`else` $passthru^)? attr-dict `:` functional-type(operands, results)
  }];
}
def Genx_LoadOp : Genx_LoadingOp<"load", Address> { let summary = "Loads consecutive elements"; }
def Genx_GatherOp : Genx_LoadingOp<"gather", Addresses> { let summary = "Loads each lane from its own address"; }

class Genx_StoringOp<string mnemonic, Type address>
    : Genx_Op<mnemonic, [MemoryEffects<[MemWrite]>]> {
  let description = [{
    A lane whose `mask` is clear touches no memory. Of lanes with one address, the highest wins. An `i1` lane is stored
    as the byte 0 or 1.
  }];
  let arguments = (ins Genx_AccessAttr:$access, address:$address, AnyLanes:$value, Optional<Mask>:$mask);
  let assemblyFormat = "$access $address `,` $value (`if` $mask^)? attr-dict `:` functional-type(operands, results)";
}
def Genx_StoreOp : Genx_StoringOp<"store", Address> { let summary = "Stores consecutive elements"; }
def Genx_ScatterOp : Genx_StoringOp<"scatter", Addresses> { let summary = "Stores each lane at its own address"; }

def Genx_AtomicOp : Genx_Op<"atomic", [AttrSizedOperandSegments, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Updates each lane's element atomically, and returns what it held";
  let description = [{
    `load`, `inc` and `dec` take no `inputs`; the two compare-exchanges take the expected value, then the new one; the
    others take one. The update is relaxed: order it with `genx.fence`. A lane whose `mask` is clear is unspecified.
  }];
  let arguments = (ins AtomicOp:$update, Space:$space, Addresses:$address, Variadic<DataLanes>:$inputs,
                       Optional<Mask>:$mask);
  let results = (outs DataLanes:$result);
  let assemblyFormat = [{
    $update $space $address (`,` $inputs^)? (`if` $mask^)? attr-dict `:` functional-type(operands, results)
  }];
}

def Genx_FenceOp : Genx_Op<"fence", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Orders this thread's accesses to every address space, as seen by the threads in `scope`";
  let arguments = (ins Scope:$scope);
  let assemblyFormat = "$scope attr-dict";
}
