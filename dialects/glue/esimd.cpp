#include "esimd.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace {

// Templates, and the arguments of the intrinsic. That has the template's name with dots, unless `=` gives one.
//
//   N     argument N of the call           ?N    the same, as a mask      *     all of them
//   <N    template argument N, as an i32   <Nb   as an i8                 <Nw   as an i16
//   #N    the number N, likewise           #Nq   as an i64                _     an undefined value like the result
//
// In a name, `%` is `f` or `i` for the result's type, and `@` the atomic operation in the first template argument.
const std::pair<StringRef, StringRef> RULES[] = {
    {"rdregion", "=rdregion% 0 <3 <4 <5 1 <6"},
    {"rdindirect", "=rdregion% 0 #0 #1 #0 1 <3"},
    {"wrregion", "=wrregion% 0 1 <3 <4 <5 2 <6 ?3"},
    {"wrindirect", "=wrregion% 0 1 #0 #1 #0 2 <3 ?3"},
    {"abs", "=abs% *"},
    {"any all", "?0"},
    {"bfn", "* <0"},
    {"wait", "=dummy.mov *"},
    {"sat fptoui_sat fptosi_sat uutrunc_sat ustrunc_sat sutrunc_sat sstrunc_sat ssshl sushl usshl uushl ssshl_sat "
     "sushl_sat usshl_sat uushl_sat rol ror rndd rnde rndu rndz umulh smulh frc fmax umax smax fmin umin smin lzd bfrev "
     "cbit bfi sbfe fbl sfbh ufbh pow ieee_sqrt ieee_div dp4 uudp4a usdp4a sudp4a ssdp4a uudp4a_sat usdp4a_sat sudp4a_sat "
     "ssdp4a_sat bf_cvt tf32_cvt srnd lane_id slm_init fence barrier sbarrier nbarrier nbarrier_arrive oword_st",
     "*"},
    {"dpas2", "* <0 <1 <2 <3 <11 <12"},
    {"dpas_nosrc0 dpasw dpasw_nosrc0", "* <0"},
    {"raw_send2 raw_send2_noresult raw_sends2 raw_sends2_noresult", "0 1 ?2 3*"},

    {"svm_gather", "?1 <3 0 _"},
    {"svm_scatter", "?2 <3 0 1"},
    {"svm_gather4_scaled", "?1 <2 #0w #0q 0 _"},
    {"svm_scatter4_scaled", "?2 <2 #0w #0q 0 1"},
    {"svm_atomic0", "=svm.atomic.@ ?1 0 _"},
    {"svm_atomic1", "=svm.atomic.@ ?2 0 1 _"},
    {"svm_atomic2", "=svm.atomic.@ ?3 0 1 2 _"},
    {"dword_atomic0 dword_atomic1 dword_atomic2", "=dword.atomic.@ ?0 1* _"},
    {"oword_ld oword_ld_unaligned", "<3 *"},
    {"gather_masked_scaled2", "<3 <4w 0 1 2 ?3"},
    {"gather4_masked_scaled2", "<2 <4w 0 1 2 ?3"},
    {"scatter_scaled scatter4_scaled", "?0 <3 <4w 1*"},
    {"media_ld media_st", "<3 0 <5 <6 1*"},

    {"lsc_fence", "?0 <0b <1b <2b"},
    {"lsc_load_slm lsc_load_stateless lsc_prefetch_stateless", "?0 #0b <1b <2b <3w <4 <5b <6b <7b #0b 1 #0"},
    {"lsc_load_merge_slm lsc_load_merge_stateless", "?0 #0b <1b <2b <3w <4 <5b <6b <7b #0b 1 #0 2"},
    {"lsc_load_bti lsc_load_merge_bti lsc_prefetch_bti", "?0 #0b <1b <2b <3w <4 <5b <6b <7b #0b 1*"},
    {"lsc_store_slm lsc_store_stateless", "?0 #4b <1b <2b <3w <4 <5b <6b <7b #0b 1 2 #0"},
    {"lsc_store_bti", "?0 #4b <1b <2b <3w <4 <5b <6b <7b #0b 1*"},
    {"lsc_load2d_stateless lsc_prefetch2d_stateless lsc_store2d_stateless", "?0 <1b <2b <3b <4b <5b <6w <7w <8b 1*"},
    {"lsc_xatomic_slm_0 lsc_xatomic_stateless_0", "?0 <1b <2b <3b <4w <5 <6b <7b <8b #0b 1 _ _ #0 _"},
    {"lsc_xatomic_slm_1 lsc_xatomic_stateless_1", "?0 <1b <2b <3b <4w <5 <6b <7b <8b #0b 1 2 _ #0 _"},
    {"lsc_xatomic_slm_2 lsc_xatomic_stateless_2", "?0 <1b <2b <3b <4w <5 <6b <7b <8b #0b 1 2 3 #0 _"},
    {"lsc_load2d_descriptor", "=lsc.load.2d.ugm.desc ?0 3 <1b <2w <3w 1 <4 <5 2"},
    {"lsc_load2d_descriptor_transpose", "=lsc.load.2d.ugm.desc.transpose ?0 3 <1b <2w <3w 1 <4 <5 2"},
    {"lsc_load2d_descriptor_transform", "=lsc.load.2d.ugm.desc.vnni ?0 3 <1b <2w <3w 1 <4 <5 2"},
    {"lsc_prefetch_descriptor", "=lsc.prefetch.2d.ugm.desc ?0 3 <1b <2w <3w 1 <4 <5 2"},
    {"lsc_store_descriptor", "=lsc.store.2d.ugm.desc ?0 3 <1b <2w <3w 1 <4 <5 2"},
};

// By the numbers of ESIMD's `atomic_op`.
const StringRef ATOMICS[] = {"add",  "sub",  "inc", "dec", "min", "max",  "xchg", "cmpxchg", "and",  "or",  "xor",
                             "imin", "imax", "",    "",    "",    "fmax", "fmin", "fcmpwr",  "fadd", "fsub"};

constexpr unsigned SHARED_SPACE = 3, GENERIC_SPACE = 4;

// One instance of a template.
struct Template {
  std::string name;
  // Those that are no numbers are 0.
  SmallVector<int64_t> arguments;
};

// Reads `1`, `-1`, `1u`, `(some::type)1` and `true`.
int64_t numberIn(StringRef text) {
  text = text.substr(text.rfind(')') + 1).trim();
  int64_t number = text == "true";
  return text.consumeInteger(10, number), number;
}

std::optional<Template> templateOf(const Function &function) {
  if (!function.isDeclaration() || !function.getName().contains("__esimd_")) return std::nullopt;
  std::string text = demangle(function.getName());
  StringRef rest = StringRef(text).split("__esimd_").second;
  Template found{rest.take_while([](char letter) { return isAlnum(letter) || letter == '_'; }).str(), {}};
  rest = rest.drop_front(found.name.size());
  for (size_t at = 0, start = 1, depth = 0; rest.starts_with("<") && at < rest.size(); ++at) {
    depth += StringRef("<(").contains(rest[at]) - StringRef(">)").contains(rest[at]);
    if (depth == 0 || (depth == 1 && rest[at] == ','))
      found.arguments.push_back(numberIn(rest.slice(std::exchange(start, at + 1), at)));
    if (depth == 0) break;
  }
  return found;
}

class Lowering {
public:
  Lowering(CallInst &call, const Template &callee, unsigned &count) : call(call), callee(callee), count(count), b(&call) {}

  // Null if the call is to stay.
  Value *run() {
    for (auto [names, rule] : RULES)
      if (is_contained(split(names, ' '), callee.name)) return byRule(rule);
    return asInstructions();
  }

private:
  CallInst &call;
  const Template &callee;
  unsigned &count;
  IRBuilder<> b;

  Value *operand(size_t index) { return index < call.arg_size() ? call.getArgOperand(index) : nullptr; }

  Value *mask(Value *words) { return words && words->getType()->isIntOrIntVectorTy() ? b.CreateIsNotNull(words) : nullptr; }

  Value *number(int64_t value, StringRef size) {
    unsigned bits = size == "b" ? 8 : size == "w" ? 16 : size == "q" ? 64 : 32;
    return b.getInt(APInt(64, value).trunc(bits));
  }

  // The importer goes by the start of a name, and each list of types needs a function of its own.
  Value *intrinsic(const Twine &name, Type *result, ArrayRef<Value *> arguments) {
    if (is_contained(arguments, nullptr)) return nullptr;
    auto types = to_vector(map_range(arguments, [](Value *argument) { return argument->getType(); }));
    std::string unique = (name + ".v" + Twine(++count) + "i8").str();
    return b.CreateCall(call.getModule()->getOrInsertFunction(unique, FunctionType::get(result, types, false)), arguments);
  }

  Value *byRule(StringRef rule) {
    Type *result = call.getType();
    // An atomic's name ends in its number of sources.
    std::string name = StringRef(callee.name).rtrim(StringRef(callee.name).starts_with("lsc_xatomic") ? "_012" : "").str();
    replace(name, '_', '.');
    SmallVector<Value *> arguments;
    for (StringRef word : split(rule, ' ')) {
      char kind = isDigit(word[0]) ? 0 : word[0];
      size_t index = 0;
      word = word.drop_front(kind != 0);
      if (kind != '=') word.consumeInteger(10, index);
      size_t atomic = callee.arguments.empty() ? -1 : callee.arguments[0];
      if (kind == '=' && word.consume_back("%")) name = (word + (result->isFPOrFPVectorTy() ? "f" : "i")).str();
      else if (kind == '=' && word.consume_back("@")) name = (word + (atomic < std::size(ATOMICS) ? ATOMICS[atomic] : "")).str();
      else if (kind == '=') name = word;
      else if (kind == '*' || word == "*") append_range(arguments, drop_begin(call.args(), std::min<size_t>(index, call.arg_size())));
      else if (kind == '?') arguments.push_back(mask(operand(index)));
      else if (kind == '<') arguments.push_back(index < callee.arguments.size() ? number(callee.arguments[index], word) : nullptr);
      else if (kind == '#') arguments.push_back(number(index, word));
      else if (kind == '_') arguments.push_back(result->isVoidTy() ? nullptr : UndefValue::get(result));
      else arguments.push_back(operand(index));
    }
    if (name != "any" && name != "all") return intrinsic("llvm.genx." + name, result, arguments);
    Value *vote = result->isIntegerTy() ? intrinsic("llvm.genx." + name, b.getInt1Ty(), arguments) : nullptr;
    return vote ? b.CreateZExt(vote, result) : nullptr;
  }

  // Addresses come as pointers, or as integers.
  Value *pointers(Value *addresses) {
    Type *type = addresses->getType();
    unsigned space = StringRef(callee.name).starts_with("slm_") ? SHARED_SPACE : GENERIC_SPACE;
    return type->isIntOrIntVectorTy() ? b.CreateIntToPtr(addresses, type->getWithNewType(b.getPtrTy(space))) : addresses;
  }

  // The module is verified again afterwards, so these need only be safe to build.
  Value *asInstructions() {
    StringRef name = callee.name;
    Type *result = call.getType();
    auto takes = [&](size_t operands, std::initializer_list<StringRef> names) { return call.arg_size() == operands && is_contained(names, name); };
    int64_t bytes = callee.arguments.size() > 2 ? callee.arguments[2] : 0;
    Align align(isPowerOf2_64(bytes) && bytes <= 4096 ? bytes : 1);
    auto *lanes = dyn_cast<FixedVectorType>(result);
    auto isMask = [&](size_t index) { return operand(index)->getType()->isVectorTy() && operand(index)->getType()->isIntOrIntVectorTy(); };

    if (takes(1, {"vload"}) && lanes) return b.CreateLoad(result, operand(0));
    if (takes(2, {"vstore"}) && operand(1)->getType()->isVectorTy()) return b.CreateStore(operand(1), operand(0));
    if (takes(1, {"svm_block_ld", "slm_block_ld"}) && lanes) return b.CreateAlignedLoad(result, pointers(operand(0)), align);
    if (takes(2, {"svm_block_st", "slm_block_st"})) return b.CreateAlignedStore(operand(1), pointers(operand(0)), align);
    if (takes(3, {"gather_ld", "slm_gather_ld"}) && lanes && isMask(0) && isMask(1))
      return b.CreateMaskedGather(result, pointers(operand(0)), align, mask(operand(1)), operand(2));
    if (takes(3, {"scatter_st", "slm_scatter_st"}) && operand(0)->getType()->isVectorTy() && isMask(1) && isMask(2))
      return b.CreateMaskedScatter(operand(0), pointers(operand(1)), align, mask(operand(2)));
    if (takes(3, {"fmadd"}) && result->isFPOrFPVectorTy())
      return b.CreateIntrinsic(Intrinsic::fmuladd, {result}, {operand(0), operand(1), operand(2)});
    if (takes(1, {"pack_mask"}) && isMask(0) && result->isIntegerTy()) {
      Value *bits = mask(operand(0));
      return b.CreateZExtOrTrunc(b.CreateBitCast(bits, b.getIntNTy(cast<FixedVectorType>(bits->getType())->getNumElements())), result);
    }
    if (takes(1, {"unpack_mask"}) && lanes && result->isIntOrIntVectorTy() && operand(0)->getType()->isIntegerTy()) {
      Value *bits = b.CreateZExtOrTrunc(operand(0), b.getIntNTy(lanes->getNumElements()));
      return b.CreateZExt(b.CreateBitCast(bits, result->getWithNewType(b.getInt1Ty())), result);
    }
    if (auto *barriers = dyn_cast_or_null<ConstantInt>(operand(0)); barriers && takes(1, {"nbarrier_init"}) && result->isVoidTy()) {
      // The kernel that reaches this call may be any.
      for (Function &kernel : *call.getModule())
        if (&kernel == call.getFunction() || call.getFunction()->getCallingConv() != CallingConv::SPIR_KERNEL) {
          uint64_t most = std::max(kernel.getFnAttributeAsParsedInteger("VCNamedBarrierCount"), barriers->getLimitedValue());
          kernel.addFnAttr("VCNamedBarrierCount", std::to_string(most));
        }
      return barriers;
    }
    return nullptr;
  }
};

} // namespace

void genx::lowerEsimdTemplates(Module &module) {
  unsigned count = 0;
  for (Function &function : module) {
    std::optional<Template> callee = templateOf(function);
    if (!callee) continue;
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = dyn_cast<CallInst>(user);
      Value *result = call && call->getCalledOperand() == &function ? Lowering(*call, *callee, count).run() : nullptr;
      if (!result || (call->hasNUsesOrMore(1) && result->getType() != call->getType())) continue;
      if (call->hasNUsesOrMore(1)) call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
}
