//! Verbs for the few SPIR-V constructs that the wrapper needs.

use std::collections::HashMap;

use rspirv::{
    binary::Assemble,
    dr::{Builder, Error, InsertPoint, Instruction, Operand},
    spirv::{AddressingModel, Capability, Decoration, FunctionControl, LinkageType, MemoryModel, Op, Word},
};

pub(super) type Written<T = ()> = Result<T, Error>;

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub id: Word,
    pub ty: Word,
}

pub(super) struct Writer {
    pub builder: Builder,
    assembly_target: Word,
    intrinsics: HashMap<String, Word>,
}

impl Writer {
    pub fn new() -> Self {
        use Capability::*;
        let mut builder = Builder::new();
        builder.set_version(1, 0);
        let floats = [DenormPreserve, DenormFlushToZero];
        let intel = [AsmINTEL, VectorComputeINTEL, VectorAnyINTEL];
        for capability in [Addresses, Linkage, Kernel, Int8, Int16, Int64].into_iter().chain(floats).chain(intel) {
            builder.capability(capability);
        }
        builder.extension("SPV_KHR_float_controls");
        builder.extension("SPV_INTEL_inline_assembly");
        builder.extension("SPV_INTEL_vector_compute");
        builder.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
        let mut writer = Self { builder, assembly_target: 0, intrinsics: HashMap::new() };
        writer.assembly_target = writer.global(Op::AsmTargetINTEL, None, vec!["spir64-unknown-unknown".into()]);
        writer
    }

    pub fn finish(self) -> Vec<u8> {
        let mut module = self.builder.module();
        // SPIR-V wants declarations before definitions.
        module.functions.sort_by_key(|function| !function.blocks.is_empty());
        module.assemble().into_iter().flat_map(u32::to_le_bytes).collect()
    }

    pub fn need(&mut self, capability: Capability) {
        let declared = &self.builder.module_ref().capabilities;
        if !declared.iter().any(|each| each.operands == [Operand::Capability(capability)]) {
            self.builder.capability(capability);
        }
    }

    /// The type of `lanes` integers of `bits` bits.
    pub fn integers(&mut self, bits: u32, lanes: u32) -> Word {
        let element = self.builder.type_int(bits, 0);
        if lanes == 1 { element } else { self.builder.type_vector(element, lanes) }
    }

    pub fn constant(&mut self, number: u32) -> Value {
        let ty = self.integers(32, 1);
        Value { id: self.builder.constant_bit32(ty, number), ty }
    }

    /// Calls an `llvm.genx.*` intrinsic, which SPIR-V carries as an imported function.
    pub fn intrinsic(&mut self, name: &str, result: Option<Word>, arguments: &[Value]) -> Written<Value> {
        let (ty, signature) = self.signature(result, arguments);
        let function = match self.intrinsics.get(name) {
            Some(&function) => function,
            None => self.import(name, ty, signature, arguments)?,
        };
        Ok(Value { id: self.builder.function_call(ty, None, function, arguments.iter().map(|each| each.id))?, ty })
    }

    fn import(&mut self, name: &str, result: Word, signature: Word, arguments: &[Value]) -> Written<Word> {
        let b = &mut self.builder;
        let (caller, block) = (b.selected_function(), b.selected_block());
        b.select_function(None)?;
        let function = b.begin_function(result, None, FunctionControl::NONE, signature)?;
        arguments.iter().try_for_each(|argument| b.function_parameter(argument.ty).map(drop))?;
        b.end_function()?;
        b.decorate(function, Decoration::LinkageAttributes, [name.into(), LinkageType::Import.into()]);
        b.select_function(caller)?;
        b.select_block(block)?;
        self.intrinsics.insert(name.to_owned(), function);
        Ok(function)
    }

    /// Calls inline assembly, in which `$N` is the bare name of an operand's variable. Nothing can move or remove it.
    pub fn assembly(&mut self, text: &str, result: Option<Word>, operands: &[Value]) -> Written<Value> {
        let (ty, signature) = self.signature(result, operands);
        let constraints: Vec<_> = result.iter().map(|_| "=^rw").chain(operands.iter().map(|_| "^rw")).collect();
        let fields = vec![
            Operand::IdRef(signature),
            Operand::IdRef(self.assembly_target),
            text.into(),
            constraints.join(",").into(),
        ];
        let assembly = self.global(Op::AsmINTEL, Some(ty), fields);
        self.builder.decorate(assembly, Decoration::SideEffectsINTEL, []);

        let id = self.builder.id();
        let operands = [assembly].into_iter().chain(operands.iter().map(|operand| operand.id));
        let call = Instruction::new(Op::AsmCallINTEL, Some(ty), Some(id), operands.map(Operand::IdRef).collect());
        self.builder.insert_into_block(InsertPoint::End, call)?;
        Ok(Value { id, ty })
    }

    /// The result type and the function type of a call.
    fn signature(&mut self, result: Option<Word>, arguments: &[Value]) -> (Word, Word) {
        let result = result.unwrap_or_else(|| self.builder.type_void());
        (result, self.builder.type_function(result, arguments.iter().map(|argument| argument.ty)))
    }

    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.builder.id();
        self.builder.insert_types_global_values(InsertPoint::End, Instruction::new(op, ty, Some(id), operands));
        id
    }
}
