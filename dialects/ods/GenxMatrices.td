// Matrices of any size, in row-major order. The memory stage fits them to the device's dpas and 2D block messages.

def Genx_ProductAttr : Record<Genx_Dialect, "Product", "product"> {
  let summary = "The sizes of a matrix product: `rows` by `inner`, times `inner` by `columns`";
  let parameters = (ins Count<>:$rows, Count<>:$inner, Count<>:$columns);
}

def Genx_MatmulOp : Genx_Op<"matmul", [Pure]> {
  let summary = "`accumulator + A B`, on the systolic array where it fits";
  let description = [{
    Narrower factors are extended, integers with their sign. Floats are summed in an unspecified order, and with at
    least the precision of `f32`.
  }];
  let arguments = (ins Genx_ProductAttr:$product, DataLanes:$a, DataLanes:$b, Optional<DataLanes>:$accumulator);
  let results = (outs DataLanes:$result);
  let assemblyFormat = "$product $a `,` $b (`,` $accumulator^)? attr-dict `:` functional-type(operands, results)";
}

def Genx_WindowAttr : Record<Genx_Dialect, "Window", "window"> {
  let summary = "`rows` by `columns` elements of a matrix in memory";
  let description = [{
    `is_inside` promises that the window lies within its matrix. `l1` and `l3` are hints, which a device may ignore.
  }];
  let parameters = (ins Keyword<Space, "global">:$space, Count<>:$element_bytes, Count<>:$rows, Count<>:$columns,
                        Flag:$is_inside, Keyword<CachePolicy, "default">:$l1, Keyword<CachePolicy, "default">:$l3);
}

class Genx_WindowOp<string mnemonic, list<Trait> traits, dag data, string format> : Genx_Op<mnemonic, traits> {
  let description = [{
    The matrix at `base` has `height` rows of `width` elements, `pitch` elements apart. The window starts at `row` and
    `column`. Outside the matrix a load gives zeros and a store writes nothing.
  }];
  let arguments = !con((ins Genx_WindowAttr:$window, Address:$base, I64:$height, I64:$width, I64:$pitch, I64:$row,
                            I64:$column), data);
  let assemblyFormat = "$window $base `[` $height `,` $width `,` $pitch `]` `at` $row `,` $column" # format #
                       " attr-dict `:` functional-type(operands, results)";
}
def Genx_LoadWindowOp : Genx_WindowOp<"load_window", [MemoryEffects<[MemRead]>], (ins), ""> {
  let summary = "Loads a window of a matrix";
  let results = (outs DataLanes:$result);
}
def Genx_StoreWindowOp : Genx_WindowOp<"store_window", [MemoryEffects<[MemWrite]>], (ins DataLanes:$value), " `,` $value"> {
  let summary = "Stores a window of a matrix";
}
def Genx_PrefetchWindowOp : Genx_WindowOp<"prefetch_window", [MemoryEffects<[MemRead, MemWrite]>], (ins), ""> {
  let summary = "Prefetches a window of a matrix, where 2D block messages can";
}

def Genx_PrefetchOp : Genx_Op<"prefetch", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Prefetches the cache line at each global address, where the device can";
  let arguments = (ins CachePolicy:$l1, CachePolicy:$l3, Addresses:$address);
  let assemblyFormat = "$l1 $l3 $address attr-dict `:` type($address)";
}
