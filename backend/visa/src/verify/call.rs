//! Functions and stack calls.

use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use super::declaration::is_name;
use crate::{CallRegisters, Callee, Element, Execution, Function, KernelFlag, Origin, Type};

const MAX_REGISTERS: CallRegisters = CallRegisters { arguments: 32, results: 12 };

impl<'a> Verifier<'a> {
    pub(super) fn function_header(self, registers: CallRegisters) -> Checked {
        require!(is_name(&self.kernel.name, "_"), "the name of a function is an identifier");
        require!(self.kernel.inputs.is_empty(), "a function has no inputs");
        call_registers(registers)
    }

    pub(super) fn stack_call(self, callee: &Callee, registers: CallRegisters, execution: Execution) -> Checked {
        require!(execution.mask_offset == 0, "the finalizer drops the mask offset of a stack call");
        call_registers(registers)?;
        match callee {
            Callee::Named(name) => {
                let declared = self.callee(name)?.registers;
                one_of("the number of argument registers", registers.arguments, &[declared.arguments])?;
                one_of("the number of result registers", registers.results, &[declared.results])
            }
            Callee::Address { address, .. } => function_address_type(self.scalar(*address)?),
        }
    }

    pub(super) fn function_address(self, name: &str, destination: Element) -> Checked {
        let ty = self.destination_region(Origin::Direct(destination), 1, 1)?;
        if self.globals.contains(name) {
            return one_of("the type of a global's address", ty, &[Type::UQ, Type::Q]);
        }
        self.callee(name).map_err(|fault| format!("{fault}, nor a global (its dump leaves those to the binary)"))?;
        function_address_type(ty)
    }

    pub(super) fn composite_call(self, callee: &str) -> Checked {
        require!(self.kernel.attributes.flags.contains(&KernelFlag::Caller), "fccall needs the attribute Caller");
        require!(is_name(callee, "_"), "the name of a callable kernel is an identifier");
        Ok(())
    }

    fn callee(self, name: &str) -> Checked<&'a Function> {
        let advice = "Intel's compiler dumps each function to a file of its own, so join those to the kernel's";
        let index = *self.indices.get(name).ok_or_else(|| format!("there is no function '{name}' ({advice})"))?;
        Ok(&self.program.functions[index])
    }
}

fn function_address_type(ty: Type) -> Checked {
    one_of("the type of a function's address", ty, &[Type::UD, Type::D, Type::UQ, Type::Q])
}

fn call_registers(CallRegisters { arguments, results }: CallRegisters) -> Checked {
    require!(arguments <= MAX_REGISTERS.arguments, "%arg has {} registers, not {arguments}", MAX_REGISTERS.arguments);
    require!(results <= MAX_REGISTERS.results, "%retval has {} registers, not {results}", MAX_REGISTERS.results);
    Ok(())
}
