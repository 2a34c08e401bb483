//! Stack functions. Each is a SPIR-V function, so that Intel's compiler gives it a symbol and sets up its calls.

use std::collections::{BTreeMap, BTreeSet};

use genx_visa::{Device, Function, Kernel, Program};
use rspirv::{
    dr::Operand,
    spirv::{Capability, Decoration, FunctionControl, LinkageType, Op, StorageClass, Word},
};

use super::{
    assembly::Assembly,
    system,
    writer::{Value, Writer, Written},
};

pub(super) struct Functions<'a> {
    pub program: &'a Program,
    declared: BTreeMap<&'a str, Declared<'a>>,
}

/// The types take as many registers as the function does, which is all that they say.
struct Declared<'a> {
    function: &'a Function,
    id: Word,
    argument: Option<Word>,
    result: Word,
    signature: Word,
}

impl<'a> Functions<'a> {
    /// The functions that `kernels` need.
    pub fn declare(
        writer: &mut Writer,
        program: &'a Program,
        kernels: impl Iterator<Item = &'a Kernel>,
        device: &Device,
    ) -> Self {
        let needed: BTreeSet<_> =
            kernels.flat_map(|kernel| program.reached_from(kernel)).map(|body| &body.name).collect();
        let mut declare = |function: &'a Function| {
            let [argument, result] = [function.registers.arguments, function.registers.results]
                .map(|count| (count > 0).then(|| writer.integers(32, count * device.grf_bytes / 4)));
            let b = &mut writer.builder;
            let result = result.unwrap_or_else(|| b.type_void());
            let signature = b.type_function(result, argument);
            (&*function.body.name, Declared { function, id: b.id(), argument, result, signature })
        };
        let functions = program.functions.iter().filter(|function| needed.contains(&function.body.name));
        Self { program, declared: functions.map(&mut declare).collect() }
    }

    pub fn define(&self, writer: &mut Writer, device: &Device) -> Written {
        let addressed: BTreeSet<_> = self.program.addressed().collect();
        if self.declared.keys().any(|name| addressed.contains(name)) {
            writer.builder.capability(Capability::FunctionPointersINTEL);
            writer.builder.capability(Capability::IndirectReferencesINTEL);
            writer.builder.extension("SPV_INTEL_function_pointers");
        }
        for (&name, declared) in &self.declared {
            let &Declared { function, id, argument, result, signature } = declared;
            let b = &mut writer.builder;
            b.begin_function(result, Some(id), FunctionControl::DONT_INLINE, signature)?;
            b.name(id, name);
            b.decorate(id, Decoration::VectorComputeFunctionINTEL, []);
            b.decorate(id, Decoration::StackCallINTEL, []);
            if addressed.contains(name) {
                let linkage = if function.is_defined() { LinkageType::Export } else { LinkageType::Import };
                b.decorate(id, Decoration::LinkageAttributes, [name.into(), linkage.into()]);
                b.decorate(id, Decoration::ReferencedIndirectlyINTEL, []);
            }
            let argument = argument.map(|ty| b.function_parameter(ty).map(|id| Value { id, ty })).transpose()?;
            if function.is_defined() {
                b.begin_block(None)?;
                self.write_body(writer, declared, argument, device)?;
            }
            writer.builder.end_function()?;
        }
        Ok(())
    }

    fn write_body(
        &self,
        writer: &mut Writer,
        declared: &Declared,
        argument: Option<Value>,
        device: &Device,
    ) -> Written {
        let (function, assembly) = (declared.function, Assembly::of_function(declared.function, device));
        let result = (function.registers.results > 0).then_some(declared.result);
        let result = result.map(|ty| writer.assembly(&assembly.operands, Some(ty), &[])).transpose()?;
        assembly.code.iter().try_for_each(|piece| writer.assembly(piece, None, &[]).map(drop))?;
        // Our code reads `%arg` itself, but Intel's compiler would drop an argument that it sees no use of.
        writer.assembly("", None, argument.as_slice())?;
        self.mention_callees(writer, &function.body)?;
        system::mention_width(writer, &function.body)?;
        assembly.ending.iter().try_for_each(|piece| writer.assembly(piece, None, &[]).map(drop))?;
        match result {
            Some(result) => writer.builder.ret_value(result.id),
            None => writer.builder.ret(),
        }
    }

    /// Calls, or takes the address of, each function that `caller` does. Our code jumps over this.
    pub fn mention_callees(&self, writer: &mut Writer, caller: &Kernel) -> Written {
        for (name, is_address) in
            caller.named_functions().filter(|(name, _)| self.declared.contains_key(name)).collect::<BTreeSet<_>>()
        {
            let &Declared { function, id, argument, result, signature } = &self.declared[name];
            if is_address {
                let pointer = writer.builder.type_pointer(None, StorageClass::CodeSectionINTEL, signature);
                let address = writer.global(Op::ConstantFunctionPointerINTEL, Some(pointer), vec![Operand::IdRef(id)]);
                let ty = writer.integers(64, 1);
                let id = writer.builder.convert_ptr_to_u(ty, None, address)?;
                writer.assembly("", None, &[Value { id, ty }])?;
            } else {
                // Through assembly, so that nothing finds the argument or the result to be of no use.
                let argument = argument.map(|ty| writer.assembly("", Some(ty), &[])).transpose()?;
                let id = writer.builder.function_call(result, None, id, argument.map(|argument| argument.id))?;
                if function.registers.results > 0 {
                    writer.assembly("", None, &[Value { id, ty: result }])?;
                }
            }
        }
        Ok(())
    }
}
