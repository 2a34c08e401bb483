// What import leaves for the passes that follow it in the first stage. None of these ops outlives that stage.

class Genx_OrderedOp<string mnemonic> : Genx_Op<mnemonic, [MemoryEffects<[MemRead, MemWrite]>]>;

def Genx_DivergeOp : Genx_OrderedOp<"diverge"> {
  let summary = "The condition of a `cf.cond_br` that each of the `lanes` takes on its own";
  let description = [{
    `genx-linearize` replaces such branches with masks: see [control-flow.md](../control-flow.md#in-the-ir).
  }];
  let arguments = (ins Mask:$lanes);
  let results = (outs I1:$result);
  let assemblyFormat = "$lanes attr-dict `:` type($lanes)";
}

def Genx_ActiveLanesOp : Genx_OrderedOp<"active_lanes"> {
  let summary = "The lanes that divergent branches of this width leave on; all of them where there is no such branch";
  let results = (outs Mask:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Genx_UnmaskOp : Genx_OrderedOp<"unmask"> {
  let summary = "Begins, or `ends`, a stretch of code that runs in all lanes, whatever branches are around it";
  let arguments = (ins UnitAttr:$ends);
  let assemblyFormat = "(`ends` $ends^)? attr-dict";
}

def Genx_TrapOp : Genx_OrderedOp<"trap"> {
  let summary = "Makes the return that follows it end the thread, even once its function is inlined";
  let description = [{
    If it is `unreachable`, the source says that no thread gets here, so a function that is not inlined may just return.
  }];
  let arguments = (ins UnitAttr:$unreachable);
  let assemblyFormat = "(`unreachable` $unreachable^)? attr-dict";
}

def Genx_ImplicitOp : Genx_Op<"implicit", [Pure]> {
  let summary = "The result of `function`, which runs once when the kernel starts";
  let description = [{
    It gives the address of a global that each thread has its own copy of, or of dynamic shared memory. The function's
    arguments become the kernel's last ones.
  }];
  let arguments = (ins CalleeAttr:$function);
  let results = (outs Address:$result);
  let assemblyFormat = "$function attr-dict `:` type($result)";
}

def Genx_SimtLaneOp : Genx_OrderedOp<"simt_lane"> {
  let summary = "The number of the lane, in scalar code that stands for each of so many `lanes`";
  let description = [{
    `genx-spread-lanes` turns all that depends on it into vectors. With 0 `lanes`, there are as many as in the vector that
    it indexes.
  }];
  let arguments = (ins CountAttr:$lanes);
  let results = (outs I32:$result);
  let assemblyFormat = "$lanes attr-dict";
}
