// Divergent control flow, and the calls that are not inlined.

def Genx_SimdIfOp : Genx_Op<"simd_if", [RecursiveMemoryEffects, NoRegionArguments]> {
  let summary = "Runs the first region in the lanes where `condition` holds, and the second in the others";
  let description = [{
    A region is skipped if it has no lane. In it, an access with as many lanes as `condition` touches memory only in the
    region's lanes; any other op runs as a whole. A result with that many lanes takes each lane from its own region; any
    other comes from the last region that ran. Nested conditions have the same number of lanes. See
    [control-flow.md](../control-flow.md).

    ```mlir
    %y = genx.simd_if %positive : vector<16xi1> -> vector<16xf32> {
      %root = math.sqrt %x : vector<16xf32>
      genx.yield %root : vector<16xf32>
    } else {
      genx.yield %x : vector<16xf32>
    }
    ```
  }];
  let arguments = (ins Mask:$condition);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region MinSizedRegion<1>:$then_region, AnyRegion:$else_region);
  let assemblyFormat = [{
    $condition `:` type($condition) (`->` type($results)^)? $then_region (`else` $else_region^)? attr-dict
  }];
}

def Genx_SimdLoopOp : Genx_Op<"simd_loop", [RecursiveMemoryEffects]> {
  let summary = "Repeats its region in each lane, until that lane's `genx.repeat` says to stop";
  let description = [{
    The region's arguments start as `initial`. Each lane of a result is what that lane last gave to `genx.repeat`. In all
    else it is as `genx.simd_if`.

    ```mlir
    %small = genx.simd_loop (%x : vector<16xi32>) -> vector<16xi32> {
    ^again(%n: vector<16xi32>):
      %half = arith.shrui %n, %one : vector<16xi32>
      %large = arith.cmpi ugt, %half, %limit : vector<16xi32>
      genx.repeat %large : vector<16xi1>, %half : vector<16xi32>
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$initial);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region MinSizedRegion<1>:$body);
  let assemblyFormat = "(`(` $initial^ `:` type($initial) `)`)? (`->` type($results)^)? $body attr-dict";
}

def Genx_YieldOp : Genx_Op<"yield", [Pure, Terminator]> {
  let summary = "Ends a region of `genx.simd_if`";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Genx_RepeatOp : Genx_Op<"repeat", [Pure, Terminator]> {
  let summary = "Ends the region of `genx.simd_loop`; the lanes where `condition` holds run it again with `values`";
  let arguments = (ins Mask:$condition, Variadic<AnyType>:$values);
  let assemblyFormat = "$condition `:` type($condition) (`,` $values^ `:` type($values))? attr-dict";
}

def CalleeAttr : Attr<FlatSymbolRefAttr.predicate, "function name">, Rust<"Symbol"> {
  let storageType = "::mlir::FlatSymbolRefAttr";
  let returnType = "::llvm::StringRef";
  let valueType = NoneType;
  let constBuilderCall = FlatSymbolRefAttr.constBuilderCall;
  let convertFromStorage = "$_self.getValue()";
}

def Genx_CallOp : Genx_Op<"call", [AttrSizedOperandSegments]> {
  let summary = "Calls `callee`, or the function at `address`";
  let description = [{
    Front ends may write `func.call` and `func.call_indirect` instead. The memory stage packs the arguments and the
    results into one vector each, and gives the call the `stack` that the callee may use.
  }];
  let arguments = (ins OptionalAttr<CalleeAttr>:$callee, Optional<I64>:$address, Optional<I64>:$stack,
                       Variadic<AnyLanes>:$arguments);
  let results = (outs Variadic<AnyLanes>:$results);
  let assemblyFormat = [{
    ($callee^)? (`at` $address^)? `(` $arguments `)` (`stack` $stack^)? attr-dict `:` functional-type($arguments, $results)
  }];
}

def Genx_FunctionAddressOp : Genx_Op<"function_address", [Pure]> {
  let summary = "The address of a stack function";
  let arguments = (ins CalleeAttr:$function);
  let results = (outs I64:$result);
  let assemblyFormat = "$function attr-dict";
}

def Genx_StackOp : Genx_Op<"stack", [Pure]> {
  let summary = "The `stack` of the call that runs this function";
  let results = (outs I64:$result);
  let assemblyFormat = "attr-dict";
}

def Genx_FloatModeAttr : Record<Genx_Dialect, "FloatMode", "float_mode"> {
  let summary = "How a function rounds, and which denormals it may flush to zero";
  let parameters = (ins Keyword<Rounding, "nearest">:$rounding, Flag:$flush_f16, Flag:$flush_f32, Flag:$flush_f64,
                        Flag:$alternative);
}

def Genx_UnrollOp : Genx_Op<"unroll", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Asks for `count` copies of the innermost loop around it; 0 is one for each round, and 1 forbids unrolling";
  let description = [{
    `genx-unroll` heeds it, and it makes no code: see [control-flow.md](../control-flow.md#unrolling).
  }];
  let arguments = (ins CountAttr:$count);
  let assemblyFormat = "$count attr-dict";
}
