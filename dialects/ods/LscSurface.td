// Messages to a buffer that the host has bound.

class Lsc_SurfaceOp<string mnemonic, list<Trait> traits, dag head, dag data, string before, string after>
    : Lsc_Op<mnemonic, traits> {
  let description = [{
    Addresses count from the start of the buffer. In the `surface` space, `surface` is an index of the binding table,
    where 254 is SLM, and 253 and 255 are global memory by 32-bit addresses. In the `bindless` space it is the offset
    of a surface state. Beyond the end of a buffer, loads and atomics give zeros and stores do nothing.

    `legacy` asks for a data port message, which the memory stage turns into LSC on a device without it. Such a load
    leaves the upper bytes of a `d8u32` or `d16u32` lane unspecified. A legacy `block` has 16, 32, 64 or 128 bytes and
    no mask. Its `scale` is 16, or for a load from any dword 1.
  }];
  let arguments = !con(head, (ins Lsc_MessageAttr:$message, Addresses:$address, I32:$surface), data,
                       (ins Optional<Mask>:$mask, OptionalAttr<Lsc_CacheAttr>:$cache, UnitAttr:$legacy));
  let assemblyFormat = Cached<"(`legacy` $legacy^)? " # before # " $message $address `in` $surface " # after #
                                  " (`if` $mask^)?">.format;
}
defvar BlockFormat = "(`block` $block^)?";

def Lsc_SurfaceLoadOp : Lsc_SurfaceOp<"surface_load", !listconcat([AttrSizedOperandSegments], Reads),
    (ins UnitAttr:$block), (ins Optional<DataLanes>:$passthru), BlockFormat, "(`else` $passthru^)?"> {
  let summary = "As `lsc.load`, or with `block` as `lsc.load_block`, from a surface";
  let results = (outs DataLanes:$result);
}

def Lsc_SurfaceStoreOp : Lsc_SurfaceOp<"surface_store", Writes,
    (ins UnitAttr:$block), (ins DataLanes:$value), BlockFormat, "`,` $value"> {
  let summary = "As `lsc.store`, or with `block` as `lsc.store_block`, to a surface";
}

def Lsc_SurfacePrefetchOp : Lsc_SurfaceOp<"surface_prefetch", Updates, (ins UnitAttr:$block), (ins), BlockFormat, ""> {
  let summary = "As `lsc.prefetch`, from a surface";
}

def Lsc_SurfaceAtomicOp : Lsc_SurfaceOp<"surface_atomic", !listconcat([AttrSizedOperandSegments], Updates),
    (ins AtomicOp:$update), (ins Variadic<DataLanes>:$inputs), "$update", "(`,` $inputs^)?"> {
  let summary = "As `lsc.atomic`, in a surface";
  let results = (outs DataLanes:$result);
}
