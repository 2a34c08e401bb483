// Moving lanes within registers.

def Genx_RegionAttr : Record<Genx_Dialect, "Region", "region"> {
  let summary = "A two-dimensional pattern of elements";
  let description = [{
    Written `<offset [vstride, width, stride]>`, all in elements. Lane `i` is element
    `offset + i / width * vstride + i % width * stride`. The width divides the number of lanes.
  }];
  let parameters = (ins Count<>:$offset, Count<>:$vstride, Count<>:$width, Count<>:$stride);
  let assemblyFormat = "`<` $offset ` ` `[` $vstride `,` $width `,` $stride `]` `>`";
}

def ByteIndex : Lanes<[I16], "i16">;

def Genx_ReadOp : Genx_PureOp<"read"> {
  let summary = "Reads a region of a vector";
  let description = [{
    `index` moves the region by a number of bytes known only at run time: a multiple of the element size, that keeps
    the region inside `source`. A vector `index` moves each row by its own amount.

    ```mlir
    %odd = genx.read %v <1 [0, 8, 2]> : (vector<16xf32>) -> vector<8xf32>
    %splat = genx.read %x <0 [0, 16, 0]> : (f32) -> vector<16xf32>
    ```
  }];
  let arguments = (ins AnyLanes:$source, Genx_RegionAttr:$region, Optional<ByteIndex>:$index);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "$source $region (`at` $index^)? attr-dict `:` functional-type(operands, results)";
}

def Genx_WriteOp : Genx_PureOp<"write", [AttrSizedOperandSegments]> {
  let summary = "A copy of `base` with a region replaced by `part`";
  let description = [{
    Only lanes whose `mask` is set are written. `index` is as for `genx.read`. The lanes of the region are distinct
    elements, except that rows placed by a vector `index` may overlap: the later row wins.
  }];
  let arguments = (ins AnyLanes:$base, AnyLanes:$part, Genx_RegionAttr:$region, Optional<ByteIndex>:$index,
                       Optional<Mask>:$mask);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = [{
    $base `,` $part $region (`at` $index^)? (`if` $mask^)? attr-dict `:` functional-type(operands, results)
  }];
}

def Genx_ShuffleOp : Genx_Op<"shuffle", [Pure]> {
  let summary = "Picks each lane from the concatenation of `sources`; a pick of -1 is unspecified";
  let arguments = (ins Variadic<AnyLanes>:$sources, NumbersAttr:$picks);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "$sources $picks attr-dict `:` functional-type(operands, results)";
}
