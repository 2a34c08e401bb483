#ifndef VISA_TD
#define VISA_TD

include "Genx.td"
include "Lsc.td"

def Visa_Dialect : Dialect {
  let name = "visa";
  let cppNamespace = "::genx::visa";
  let summary = "Instructions of Intel's virtual ISA";
  let description = [{
    An instruction lists its operands, destination first. Each is a *form*, such as a region or an immediate, after the
    values that the form applies to. A `guard` may end the list.

    Between the legalize and assign stages an instruction is a *bale*: its operands are SSA values, it returns its
    destination's new value, it may have any number of lanes, and `pieces` gives the execution sizes that cover them.

    ```mlir
    %sum = visa.alu "add" (45) pieces [32, 16] whole<f>, %a direct<f 0 [0, 45, 1]>, immediate<f 1065353216>
        : (vector<45xf32>) -> vector<45xf32>
    ```

    After the assign stage, operands are variables in a `visa.kernel` and each op is one vISA instruction.
  }];
  let dependentDialects = ["::genx::core::GenxDialect", "::genx::lsc::LscDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

def Visa_Variable : TypeDef<Visa_Dialect, "Variable"> {
  let mnemonic = "variable";
  let summary = "a vISA variable";
}

// `valueCount` is the number of SSA values that stand before a form.
class Visa_Form<string name, string keyword, int count, string text> : Record<Visa_Dialect, name, keyword> {
  let summary = text;
  let extraClassDeclaration = "static constexpr unsigned valueCount = " # count # ";";
}
defvar RegionFields = (ins Keyword<ElementType>:$ty, Count<>:$offset, Count<>:$vstride, Count<>:$width, Count<>:$stride,
                           Keyword<Modifier, "none">:$modifier);
defvar RegionFormat = "`<` $ty $offset ` ` `[` $vstride `,` $width `,` $stride `]` (`,` $modifier^)?";

def Visa_DirectAttr : Visa_Form<"Direct", "direct", 1, "A region of a value or variable, seen as elements of `ty`"> {
  let parameters = RegionFields;
  let assemblyFormat = !strconcat(RegionFormat, " `>`");
}
def Visa_IndirectAttr : Visa_Form<"Indirect", "indirect", 2, "A region moved by a byte index or an address variable"> {
  let parameters = !con(RegionFields, (ins Flag:$per_row));
  let assemblyFormat = !strconcat(RegionFormat, " (` ` `per_row` `=` $per_row^)? `>`");
}
def Visa_ImmediateAttr : Visa_Form<"Immediate", "immediate", 0, "A constant, by its bits"> {
  let parameters = (ins Keyword<ElementType>:$ty, Bits:$bits);
  let assemblyFormat = "`<` $ty $bits `>`";
}
def Visa_FlagsAttr : Visa_Form<"Flags", "flags", 1, "The lanes of a predicate from `offset` on"> {
  let parameters = (ins Count<>:$offset);
  let assemblyFormat = "`<` $offset `>`";
}
def Visa_GuardAttr : Visa_Form<"Guard", "guard", 1, "The predicate lanes, from `offset` on, that enable an instruction"> {
  let parameters = (ins Count<"0">:$offset, Flag:$invert, Keyword<Reduction, "none">:$reduction);
}
def Visa_WholeAttr : Visa_Form<"Whole", "whole", 0, "A bale's destination when it is a new value"> {
  let parameters = (ins Keyword<ElementType>:$ty);
  let assemblyFormat = "`<` $ty `>`";
}
def Visa_AddressAttr : Visa_Form<"Address", "address", 1, "An address variable, or the address of a general one"> {
  let parameters = (ins Count<>:$offset);
  let assemblyFormat = "`<` $offset `>`";
}
def Visa_StateAttr : Visa_Form<"State", "state", 1, "The surface or sampler of an `i32`, or later of a state variable"> {
  let parameters = (ins Keyword<StateKind>:$kind);
  let assemblyFormat = "`<` $kind `>`";
}
def Visa_FixedStateAttr : Visa_Form<"FixedState", "fixed_state", 0, "The surface or sampler of a constant"> {
  let parameters = (ins Keyword<StateKind>:$kind, Count<>:$index);
  let assemblyFormat = "`<` $kind $index `>`";
}
def Visa_NullAttr : Visa_Form<"Null", "null", 0, "An absent operand"> { let assemblyFormat = ?; }

class Visa_Op<string mnemonic, list<Trait> traits = []> : RustOp<Visa_Dialect, mnemonic, traits>;

def ParametersAttr : TypedArrayAttrBase<Genx_ParameterAttr, "parameters">, Rust<"Vec<Parameter>">;
def SignatureAttr : TypedArrayAttrBase<TypeAttr, "types">, Rust<"Vec<Shape>">;

def Visa_KernelOp : Visa_Op<"kernel", [IsolatedFromAbove, NoRegionArguments]> {
  let summary = "A kernel; its blocks are printed in order";
  let arguments = (ins TextAttr:$name, SignatureAttr:$signature, ParametersAttr:$parameters, CountAttr:$slm_bytes,
                       CountAttr:$private_bytes);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$name $signature $parameters `slm` $slm_bytes `private` $private_bytes $body attr-dict";
}

def Visa_VariableOp : Visa_Op<"variable"> {
  let summary = "Declares `elements` elements; explicit arguments are declared in order";
  let arguments = (ins VariableClass:$file, ElementType:$ty, CountAttr:$elements, UnitAttr:$register_aligned,
                       OptionalAttr<Input>:$input);
  let results = (outs Res<Visa_Variable, "", [MemAlloc]>:$result);
  let assemblyFormat = "$file $ty $elements (`register_aligned` $register_aligned^)? (`input` $input^)? attr-dict";
}

def Visa_PredefinedOp : Visa_Op<"predefined", [Pure]> {
  let summary = "A variable that every kernel has, such as `%r0`";
  let arguments = (ins PredefinedAttr:$name);
  let results = (outs Visa_Variable:$result);
  let assemblyFormat = "$name attr-dict";
}

// Rust sees the shared arguments through `Instruction`, and only `own` in the op's struct.
class Visa_Instruction<string mnemonic, string text, dag own, string format>
    : Visa_Op<mnemonic, [MemoryEffects<[MemRead, MemWrite]>]> {
  list<string> sharedArguments = ["lanes", "mask_offset", "pieces", "forms", "values"];
  let summary = text;
  let arguments = !con(own, (ins CountAttr:$lanes, OptionalAttr<CountAttr>:$mask_offset,
                                 OptionalAttr<DenseI32ArrayAttr>:$pieces, ArrayAttr:$forms, Variadic<AnyType>:$values));
  let results = (outs Optional<AnyLanes>:$result);
  let assemblyFormat = format # [{
    ` ` `(` $lanes (`from` $mask_offset^)? `)` (`pieces` $pieces^)?
    `` custom<Operands>($forms, $values, type($values), type($result)) attr-dict
  }];
}

def Visa_AluOp : Visa_Instruction<"alu", "An instruction of the ALU table, by its mnemonic",
    (ins NameAttr<"genx_visa::Opcode">:$opcode, UnitAttr:$saturate), "$opcode (`sat` $saturate^)?">;
def Visa_DpasOp : Visa_Instruction<"dpas", "Operands: destination, accumulator, B, A",
    (ins Genx_DpasShapeAttr:$shape), "$shape">;
def Visa_LscOp : Visa_Instruction<"lsc",
    "An LSC load, store or atomic. Operands: destination, addresses, data, any surface",
    (ins Lsc_MessageAttr:$message, UnitAttr:$block, OptionalAttr<AtomicOp>:$update, OptionalAttr<Lsc_CacheAttr>:$cache),
    "(`block` $block^)? (`atomic` $update^)? $message (`cache` `` $cache^)?">;
def Visa_LscTileOp : Visa_Instruction<"lsc_tile",
    "A 2D block message. Operands: destination, base, last byte, last row, last pitch, x, y, data",
    (ins Lsc_TileAttr:$tile, OptionalAttr<Lsc_CacheAttr>:$cache), "$tile (`cache` `` $cache^)?">;
def Visa_LscFenceOp : Visa_Instruction<"lsc_fence", "An LSC fence",
    (ins FenceUnit:$unit, FenceFlush:$flush, Scope:$scope), "$unit $flush $scope">;
def Visa_LegacyOp : Visa_Instruction<"legacy", "A legacy gather, scatter or atomic. Operands as for `visa.lsc`",
    (ins Lsc_MessageAttr:$message, OptionalAttr<AtomicOp>:$update), "(`atomic` $update^)? $message">;
def Visa_LegacyBlockOp : Visa_Instruction<"legacy_block", "A legacy block message. Operands as for `visa.lsc`",
    (ins Space:$space, CountAttr:$owords, UnitAttr:$aligned), "$space $owords (`aligned` $aligned^)?">;
def Visa_LegacyFenceOp : Visa_Instruction<"legacy_fence", "A legacy fence", (ins Space:$space), "$space">;
def Visa_UnitOp : Visa_Instruction<"unit", "The message of an `lsc.unit`. Operands: destination, inputs",
    (ins UnitOpcodeAttr:$opcode, NumbersAttr:$fields, UnitAttr:$bindless), "(`bindless` $bindless^)? $opcode ` ` $fields">;
def Visa_BarrierOp : Visa_Instruction<"barrier", "The group's barrier", (ins), "``">;
include "VisaSystem.td"

def Visa_LifetimeStartOp : Visa_Op<"lifetime_start", [MemoryEffects<[MemWrite]>]> {
  let summary = "Says that a variable holds nothing of use, so that a partial write does not keep it alive";
  let arguments = (ins Visa_Variable:$variable);
  let assemblyFormat = "$variable attr-dict";
}

include "VisaProgram.td"

def Visa_JumpOp : Visa_Op<"jump", [Terminator]> {
  let summary = "Goes to a block; no instruction if that is the next one";
  let successors = (successor AnySuccessor:$target);
  let assemblyFormat = "$target attr-dict";
}

def Visa_BranchOp : Visa_Op<"branch", [Terminator, MemoryEffects<[MemRead]>]> {
  let summary = "Goes to the first block if the guard holds, else to the second";
  let arguments = (ins Visa_Variable:$condition, Visa_GuardAttr:$guard);
  let successors = (successor AnySuccessor:$taken, AnySuccessor:$otherwise);
  let assemblyFormat = "$condition $guard $taken `,` $otherwise attr-dict";
}

def Visa_RetOp : Visa_Op<"ret", [Terminator]> {
  let summary = "Ends the subroutine, the stack function or the thread";
  let assemblyFormat = "attr-dict";
}

include "VisaControl.td"

#endif
