#include "sycl.h"

#include "esimd.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace {

// DPC++ links in an `assert` that leaves a record and goes on, which only its own runtime could read. Ours stops.
void dropFallbackAssertions(Module &module) {
  if (!module.getNamedGlobal("SPIR_AssertHappenedMem"))
    return;
  for (StringRef name : {"__assert_fail", "__devicelib_assert_fail"})
    if (Function *function = module.getFunction(name)) {
      function->deleteBody();
      function->setComdat(nullptr);
    }
}

// In ESIMD `OpFRem` is IEEE's remainder, but llvm-spirv reads it as `frem`, which is C's `fmod`.
void restoreRemainders(Module &module) {
  if (!module.getNamedMetadata("spirv.MemoryModel"))
    return;
  unsigned count = 0;
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (instruction.getOpcode() != Instruction::FRem || !function.hasFnAttribute("VCFunction"))
        continue;
      Type *type = instruction.getType();
      auto callee = module.getOrInsertFunction("_Z12__spirv_FRem." + std::to_string(count++), type, type, type);
      IRBuilder<> b(&instruction);
      instruction.replaceAllUsesWith(b.CreateCall(callee, {instruction.getOperand(0), instruction.getOperand(1)}));
      instruction.eraseFromParent();
    }
}

// Only SPIR-V can be given other values for SYCL's specialization constants. The second argument points to the default.
void useDefaultConstants(Module &module) {
  for (Function &function : module) {
    if (!function.isDeclaration() || !function.getName().contains("2020SpecConstantValue")) continue;
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = dyn_cast<CallInst>(user);
      if (!call || call->getCalledOperand() != &function || call->arg_size() < 3) continue;
      Type *type = call->hasStructRetAttr() ? call->getParamStructRetType(0) : call->getType();
      if (!type || !type->isSized()) continue;
      IRBuilder<> b(call);
      Value *value = b.CreateLoad(type, call->getArgOperand(call->arg_size() - 2));
      if (call->hasStructRetAttr()) b.CreateStore(value, call->getArgOperand(0));
      else call->replaceAllUsesWith(value);
      if (call->use_empty()) call->eraseFromParent();
    }
  }
}

} // namespace

bool genx::adoptSyclConventions(Module &module) {
  auto isOfFrontEnd = [](Function &function) { return function.getName().contains("__esimd_") || function.getName().contains("__sycl_"); };
  dropFallbackAssertions(module);
  restoreRemainders(module);
  useDefaultConstants(module);
  lowerEsimdTemplates(module);
  return any_of(module, isOfFrontEnd);
}
