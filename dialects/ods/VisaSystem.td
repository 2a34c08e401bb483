// The instructions of GenxSystem.td and GenxSpecial.td that are not in the ALU table.

def Visa_SyncOp : Visa_Instruction<"sync", "The `genx` op of this name. Operands: null, then its inputs",
    (ins NameAttr<"genx::SyncOp">:$kind), "$kind">;
def Visa_FlushCachesOp : Visa_Instruction<"flush_caches", "A legacy fence that flushes, as `genx.flush_caches`",
    (ins CountAttr:$caches), "$caches">;
def Visa_MovePredefinedOp : Visa_Instruction<"move_predefined",
    "A move in which the null operand is a predefined variable, from element `offset` on",
    (ins PredefinedAttr:$name, CountAttr:$offset), "$name $offset">;
def Visa_DpaswOp : Visa_Instruction<"dpasw", "Operands as for `visa.dpas`", (ins Genx_DpasShapeAttr:$shape), "$shape">;
