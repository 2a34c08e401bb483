// Kernels that describe one work-item. Of these ops, only `genx.local_ids` outlives `genx-vectorize`.

def Genx_SubgroupOp : Genx_Op<"subgroup", [Pure]> {
  let summary = "The work-item's `lane` in its subgroup, or the `size` of a full subgroup";
  let arguments = (ins SubgroupQuery:$query);
  let results = (outs I32:$result);
  let assemblyFormat = "$query attr-dict";
}

// What these give depends on which lanes run together, so nothing may move or merge them.
class Genx_ConvergentOp<string mnemonic, list<Trait> traits = []>
    : Genx_Op<mnemonic, !listconcat([MemoryEffects<[MemRead, MemWrite]>], traits)>;

def Genx_IsActiveOp : Genx_ConvergentOp<"is_active"> {
  let summary = "Whether a work-item runs here in this lane";
  let description = [{
    The ops of a subgroup see all its lanes, also those that are off. Select with this to give those a neutral value.
  }];
  let results = (outs I1:$result);
  let assemblyFormat = "attr-dict";
}

def Genx_ExchangeOp : Genx_ConvergentOp<"exchange", [AllTypesMatch<["value", "result"]>]> {
  let summary = "The `value` that the subgroup has in `lane`, modulo its size";
  let arguments = (ins AnyLanes:$value, I32:$lane);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "$value `from` $lane attr-dict `:` type($result)";
}

def Genx_CombineOp : Genx_ConvergentOp<"combine", [SameOperandsAndResultType]> {
  let summary = "Combines the `value`s of all lanes of the subgroup, or with `scan` of those up to its own, in any order";
  let arguments = (ins Combination:$combination, AnyLanes:$value, UnitAttr:$scan);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "$combination (`scan` $scan^)? $value attr-dict `:` type($result)";
}

def Genx_BallotOp : Genx_ConvergentOp<"ballot"> {
  let summary = "A bit for each lane of the subgroup, which is its `condition`";
  let arguments = (ins I1:$condition);
  let results = (outs I32:$result);
  let assemblyFormat = "$condition attr-dict";
}

class Genx_DealingOp<string mnemonic, string text> : Genx_ConvergentOp<mnemonic> {
  let summary = text;
  let description = [{
    In a subgroup of size `n`, element `e` of lane `l` is element `e * n + l` of the whole. The kernel must state that size.
  }];
  let arguments = (ins AnyLanes:$input);
  let results = (outs AnyLanes:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
}
def Genx_PoolOp : Genx_DealingOp<"pool", "The values of all lanes of the subgroup, as one vector">;
def Genx_ShareOp : Genx_DealingOp<"share", "The lane's part of a vector that is the same in the whole subgroup">;

def Genx_LocalIdsOp : Genx_Op<"local_ids", [Pure]> {
  let summary = "In a kernel with `genx.lanes`: the place in the group of each lane's work-item";
  let arguments = (ins Axis:$axis);
  let results = (outs ByteIndex:$result);
  let assemblyFormat = "$axis attr-dict `:` type($result)";
}
