// Split and named barriers, the thread's own registers, and hints to the hardware.

class Genx_SystemOp<string mnemonic> : Genx_Op<mnemonic, [MemoryEffects<[MemRead, MemWrite]>]>;

class Genx_SyncOp<string mnemonic, int inputs, string text> : Genx_SystemOp<mnemonic>, Family<"Sync", "SyncOp"> {
  int arity = inputs;
  let summary = text;
  let arguments = (ins Variadic<I8>:$inputs);
  let assemblyFormat = "custom<Inputs>($inputs) attr-dict";
  // Without inputs, MLIR's own parser of lists would take the next op's result for one.
  let extraClassDeclaration = [{
    static void printInputs(::mlir::OpAsmPrinter &printer, ::mlir::Operation *, ::mlir::OperandRange inputs) {
      printer << inputs;
    }
    static ::mlir::ParseResult parseInputs(::mlir::OpAsmParser &parser,
                                           ::llvm::SmallVectorImpl<::mlir::OpAsmParser::UnresolvedOperand> &inputs) {
      return }] # !if(inputs, "parser.parseOperandList(inputs)", "::mlir::success()") # "; }";
}

def Genx_BarrierSignalOp : Genx_SyncOp<"barrier_signal", 0, "Arrives at the group's barrier; it implies no fence">;
def Genx_BarrierWaitOp : Genx_SyncOp<"barrier_wait", 0, "Waits until every thread of the group has signalled">;
def Genx_NamedSignalOp : Genx_SyncOp<"named_signal", 4,
    "Arrives at a named barrier, with no fence. Inputs: its id (0 is the group's own barrier), the role (0 both, "
    "1 producer, 2 consumer), and the numbers of producers and consumers">;
def Genx_NamedWaitOp : Genx_SyncOp<"named_wait", 1, "A consumer waits for the named barrier with this id">;
def Genx_WaitDependenciesOp : Genx_SyncOp<"wait_dependencies", 1,
    "Waits for the threads that this one depends on, but for those in the mask">;
def Genx_YieldThreadOp : Genx_SyncOp<"yield_thread", 0, "Lets another thread of the EU run">;
def Genx_FlushSamplerOp : Genx_SyncOp<"flush_sampler", 0, "Flushes the sampler's cache">;
def Genx_SchedulingFenceOp : Genx_SyncOp<"scheduling_fence", 0, "No message moves across it; it makes no instruction">;

def Genx_FlushCachesOp : Genx_SystemOp<"flush_caches"> {
  let summary = "A fence on global memory that also flushes caches";
  let description = [{
    From bit 0 on, `caches` names the instruction, sampler, constant and read-write caches, and L1. A device with LSC
    messages can flush only the read-write one, which is its L3, and has L1 flushed by `genx.fence`.
  }];
  let arguments = (ins CountAttr:$caches);
  let assemblyFormat = "$caches attr-dict";
}

def Genx_ReadRegisterOp : Genx_SystemOp<"read_register"> {
  let summary = "Reads 1, 2, 4 or 8 elements of a predefined vISA variable, such as `%sr0`, from `offset` on";
  let arguments = (ins PredefinedAttr:$name, CountAttr:$offset);
  let results = (outs IntLanes:$result);
  let assemblyFormat = "$name $offset attr-dict `:` type($result)";
}

def Genx_WriteRegisterOp : Genx_SystemOp<"write_register"> {
  let summary = "Writes element `offset` of `%sr0`, `%cr0`, `%dbg0`, `%tsc` or `%null`; not the float mode in `%cr0`";
  let arguments = (ins PredefinedAttr:$name, CountAttr:$offset, I32:$value);
  let assemblyFormat = "$name $offset `,` $value attr-dict";
}

def Genx_HardwareIdOp : Genx_SystemOp<"hardware_id"> {
  let summary = "A small number that no other thread on the tile has while this one runs";
  let results = (outs I32:$result);
  let assemblyFormat = "attr-dict";
}
