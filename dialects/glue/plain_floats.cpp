// Restates the float intrinsics that upstream's importer cannot read.
#include "plain_floats.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

// `llvm.experimental.constrained.NAME` as the instruction NAME, or else as `llvm.NAME`.
static Value *unconstrained(ConstrainedFPIntrinsic &call) {
  IRBuilder<> b(&call);
  b.setFastMathFlags(isa<FPMathOperator>(call) ? call.getFastMathFlags() : FastMathFlags());
  SmallVector<Value *> inputs(call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount());
  if (auto *compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&call))
    return b.CreateFCmp(compare->getPredicate(), inputs[0], inputs[1]);
  StringRef name = Intrinsic::getBaseName(call.getIntrinsicID()).rsplit('.').second;
  for (unsigned opcode = Instruction::BinaryOpsBegin; opcode < Instruction::CastOpsEnd; ++opcode)
    if (name == Instruction::getOpcodeName(opcode))
      return Instruction::isCast(opcode) ? b.CreateCast(Instruction::CastOps(opcode), inputs[0], call.getType())
                                         : b.CreateNAryOp(opcode, inputs);
  return b.CreateIntrinsic(call.getType(), Intrinsic::lookupIntrinsicID(("llvm." + name).str()), inputs);
}

const Instruction *genx::makeFloatsPlain(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<ConstrainedFPIntrinsic>(&instruction);
      if (!call)
        continue;
      // No exception is ever raised, so only the rounding mode matters.
      RoundingMode mode = call->getRoundingMode().value_or(RoundingMode::Dynamic);
      if (mode != RoundingMode::Dynamic && mode != RoundingMode::NearestTiesToEven)
        return call;
      call->replaceAllUsesWith(unconstrained(*call));
      call->eraseFromParent();
    }
  for (Function &function : make_early_inc_range(module))
    if (Intrinsic::isConstrainedFPIntrinsic(function.getIntrinsicID()))
      function.eraseFromParent();
    // The LLVM dialect's own op takes no vector of exponents.
    else if (function.getIntrinsicID() == Intrinsic::ldexp)
      function.setName("llvm.vector" + function.getName().drop_front(strlen("llvm")).str());
  return nullptr;
}
