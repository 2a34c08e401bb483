#ifndef LSC_TD
#define LSC_TD

include "Base.td"

def Lsc_Dialect : Dialect {
  let name = "lsc";
  let cppNamespace = "::genx::lsc";
  let summary = "Messages to the memory units";
  let description = [{
    Each op is one kind of message, with the hardware's own element sizes and layout. The `legacy_` ops are the data
    port messages of the devices that have no load/store cache (LSC) unit.

    A message with an address per lane may have any number of lanes until the legalize stage, which splits and pads it.
    Its data is channel-major: with `vector = V` and N lanes, element `v * N + i` is the v-th element at address `i`.
    After legalization each channel starts on a register, so N is then the number of elements in whole registers.
  }];
  let useDefaultAttributePrinterParser = 1;
}

def Lsc_MessageAttr : Record<Lsc_Dialect, "Message", "message"> {
  let summary = "What a message moves: `vector` elements at each `scale * address + offset`";
  let description = [{
    With `channels`, it is a quad message: of the four dwords at an address it moves those whose bits are set, and
    `vector` is their number. A store has no gap in them, and starts at the first.
  }];
  let parameters = (ins Keyword<Space>:$space, Keyword<DataSize>:$data, Count<"1">:$vector, Count<"1">:$scale,
                        Signed<"0">:$offset, Count<"0">:$channels);
}

def Lsc_CacheAttr : Record<Lsc_Dialect, "Cache", "cache"> {
  let summary = "The policy of each cache level; a device allows only some pairs";
  let parameters = (ins Keyword<CachePolicy>:$l1, Keyword<CachePolicy>:$l3);
  let assemblyFormat = "`<` $l1 `,` $l3 `>`";
}

def Lsc_TileAttr : Record<Lsc_Dialect, "Tile", "tile"> {
  let summary = "`blocks` side-by-side blocks of `width` by `height` elements";
  let description = [{
    In registers, a row is padded to a power of two elements and a block to whole registers. `vnni` packs consecutive
    rows of a column into a dword.
  }];
  let parameters = (ins Count<>:$element_bytes, Count<"1">:$blocks, Count<>:$width, Count<>:$height, Flag:$transpose,
                        Flag:$vnni);
}

defvar Reads = [MemoryEffects<[MemRead]>];
defvar Writes = [MemoryEffects<[MemWrite]>];
defvar Updates = [MemoryEffects<[MemRead, MemWrite]>];
defvar Loads = [LoadEffects];

class Typed<string head> { string format = head # " attr-dict `:` functional-type(operands, results)"; }
class Cached<string head> : Typed<head # " (`cache` `` $cache^)?">;

class Lsc_Op<string mnemonic, list<Trait> traits> : RustOp<Lsc_Dialect, mnemonic, traits>;

def Lsc_LoadOp : Lsc_Op<"load", !listconcat([AttrSizedOperandSegments], Loads)> {
  let summary = "Loads from an address per lane; a lane whose `mask` is clear keeps `passthru`";
  let arguments = (ins Lsc_MessageAttr:$message, Addresses:$address, Optional<Mask>:$mask,
                       Optional<DataLanes>:$passthru, OptionalAttr<Lsc_CacheAttr>:$cache, UnitAttr:$is_volatile);
  let results = (outs DataLanes:$result);
  let assemblyFormat = Cached<"(`volatile` $is_volatile^)? $message $address (`if` $mask^)? (`else` $passthru^)?">.format;
}

def Lsc_StoreOp : Lsc_Op<"store", Writes> {
  let summary = "Stores at an address per lane";
  let arguments = (ins Lsc_MessageAttr:$message, Addresses:$address, DataLanes:$value, Optional<Mask>:$mask,
                       OptionalAttr<Lsc_CacheAttr>:$cache);
  let assemblyFormat = Cached<"$message $address `,` $value (`if` $mask^)?">.format;
}

def Lsc_LoadBlockOp : Lsc_Op<"load_block", Loads> {
  let summary = "Loads `vector` consecutive dwords or qwords, as any type of that size (a transposed load)";
  let arguments = (ins Lsc_MessageAttr:$message, Address:$address, Optional<I1>:$mask,
                       OptionalAttr<Lsc_CacheAttr>:$cache, UnitAttr:$is_volatile);
  let results = (outs DataLanes:$result);
  let assemblyFormat = Cached<"(`volatile` $is_volatile^)? $message $address (`if` $mask^)?">.format;
}

def Lsc_StoreBlockOp : Lsc_Op<"store_block", Writes> {
  let summary = "Stores `vector` consecutive dwords or qwords (a transposed store)";
  let arguments = (ins Lsc_MessageAttr:$message, Address:$address, DataLanes:$value, Optional<I1>:$mask,
                       OptionalAttr<Lsc_CacheAttr>:$cache);
  let assemblyFormat = Cached<"$message $address `,` $value (`if` $mask^)?">.format;
}

def Lsc_PrefetchOp : Lsc_Op<"prefetch", Updates> {
  let summary = "Brings into the cache what a load, or with `block` a block load, would read";
  let arguments = (ins Lsc_MessageAttr:$message, Addresses:$address, Optional<Mask>:$mask,
                       OptionalAttr<Lsc_CacheAttr>:$cache, UnitAttr:$block);
  let assemblyFormat = Cached<"(`block` $block^)? $message $address (`if` $mask^)?">.format;
}

def Lsc_AtomicOp : Lsc_Op<"atomic", !listconcat([AttrSizedOperandSegments], Updates)> {
  let summary = "Updates an element per lane atomically and returns what it held; `inputs` are as for `genx.atomic`";
  let arguments = (ins AtomicOp:$update, Lsc_MessageAttr:$message, Addresses:$address, Variadic<DataLanes>:$inputs,
                       Optional<Mask>:$mask, OptionalAttr<Lsc_CacheAttr>:$cache);
  let results = (outs DataLanes:$result);
  let assemblyFormat = Cached<"$update $message $address (`,` $inputs^)? (`if` $mask^)?">.format;
}

class Lsc_TileOp<string mnemonic, list<Trait> traits, dag data, string format> : Lsc_Op<mnemonic, traits> {
  let description = [{
    The surface at `base` has `last_row + 1` rows of `last_byte + 1` bytes, `last_pitch + 1` bytes apart. The tile
    starts at column `x`, in elements, of row `y`. Outside the surface a load gives zeros and a store writes nothing.
  }];
  let arguments = !con((ins Lsc_TileAttr:$tile, I64:$base, I32:$last_byte, I32:$last_row, I32:$last_pitch, I32:$x, I32:$y),
                       data, (ins Optional<I1>:$mask, OptionalAttr<Lsc_CacheAttr>:$cache));
  let assemblyFormat = Cached<"$tile $base `[` $last_byte `,` $last_row `,` $last_pitch `]` `at` $x `,` $y" #
                                  format # " (`if` $mask^)?">.format;
}
def Lsc_LoadTileOp : Lsc_TileOp<"load_tile", Reads, (ins), ""> {
  let summary = "Loads a 2D block";
  let results = (outs DataLanes:$result);
}
def Lsc_StoreTileOp : Lsc_TileOp<"store_tile", Writes, (ins DataLanes:$value), " `,` $value"> {
  let summary = "Stores a 2D block";
}
def Lsc_PrefetchTileOp : Lsc_TileOp<"prefetch_tile", Updates, (ins), ""> { let summary = "Prefetches a 2D block"; }

def Lsc_FenceOp : Lsc_Op<"fence", Updates> {
  let summary = "Waits until this thread's accesses through `unit` are visible within `scope`";
  let arguments = (ins FenceUnit:$unit, FenceFlush:$flush, Scope:$scope);
  let assemblyFormat = "$unit $flush $scope attr-dict";
}

include "LscLegacy.td"
include "LscUnit.td"
include "LscSurface.td"

#endif
