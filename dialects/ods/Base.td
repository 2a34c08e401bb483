// What the three dialects share. The mixins here tell `build/` how to present a definition to Rust.
#ifndef GENX_BASE_TD
#define GENX_BASE_TD

include "Keywords.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Ops of one family share a Rust struct, whose `kind` is a variant of the enum `kind`.
class Family<string name, string kind> {
  string family = name;
  string familyKind = kind;
}

// Reads memory, and if it is volatile counts as writing it too.
def LoadEffects : DeclareOpInterfaceMethods<MemoryEffectsOpInterface>;

// Every op is verified, and folded if it asks to be, by Rust.
class RustOp<Dialect dialect, string mnemonic, list<Trait> traits, bit folds = 0> : Op<dialect, mnemonic, traits> {
  // For an op with `LoadEffects`: the C++ expression that says whether it is volatile.
  string isVolatile = "getIsVolatile()";
  let hasVerifier = 1;
  let hasFolder = folds;
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::verify() { return ::genx::verify(*this); }
  }] # !if(folds, [{
    ::mlir::OpFoldResult $cppClass::fold(FoldAdaptor) { return ::genx::fold(*this); }
  }], "") # !if(!empty(!filter(each, traits, !eq(each, LoadEffects))), "", [{
    void $cppClass::getEffects(::genx::Effects &effects) { ::genx::addLoadEffects(effects, }] # isVolatile # "); }");
}

// An attribute made of integers, flags and keywords, which Rust sees as a plain struct.
class Record<Dialect dialect, string name, string keyword> : AttrDef<dialect, name>, Rust<name> {
  let mnemonic = keyword;
  let assemblyFormat = "`<` struct(params) `>`";
}
class Field<string cpp, string rust, string default> : AttrParameter<cpp, "">, Rust<rust> {
  let defaultValue = default;
}
class Count<string default = ""> : Field<"uint32_t", "u32", default>;
class Signed<string default = ""> : Field<"int32_t", "i32", default>;
def Bits : Field<"uint64_t", "u64", "">;
def Flag : Field<"bool", "bool", "false">;
class Keyword<Keywords keywords, string default = "">
    : Field<"::genx::" # keywords.className, keywords.className,
            !if(!empty(default), "", "::genx::" # keywords.className # "::k_" # default)>;

def CountAttr : ConfinedAttr<I32Attr, [IntNonNegative]>, Rust<"u32">;
def NumbersAttr : DenseArrayAttrBase<"DenseI32ArrayAttr", "int32_t", "i32">, Rust<"Vec<i32>">;
// A string, which Rust sees as the value of `type` that it names.
class NameAttr<string type> : StringBasedAttr<CPred<"::llvm::isa<::mlir::StringAttr>($_self)">, "string">, Rust<type>;
def TextAttr : NameAttr<"String">;
def PredefinedAttr : NameAttr<"genx_visa::Predefined">;
def UnitOpcodeAttr : NameAttr<"&'static genx_visa::UnitOp">;

class Lanes<list<Type> elements, string summary>
    : Type<And<[AnyTypeOf<!listconcat(elements, [FixedVectorOfRankAndType<[1], elements>])>.predicate,
                CPred<"!::genx::isOneLaneVector($_self)">]>,
           summary # " scalar, or vector of two or more lanes">;
def IntLanes : Lanes<[I1, I8, I16, I32, I64], "integer">;
def FloatLanes : Lanes<[F16, BF16, F32, F64], "floating-point">;
def DataLanes : Lanes<[I8, I16, I32, I64, F16, BF16, F32, F64], "non-predicate">;
def AnyLanes : Lanes<[I1, I8, I16, I32, I64, F16, BF16, F32, F64], "integer or floating-point">;
def Mask : Lanes<[I1], "i1">;
def Addresses : Lanes<[I32, I64], "i32 or i64">;
def Address : AnyTypeOf<[I32, I64]>;

#endif
