//! Calls. Most are inlined; [`linkage`] says which are not, and [`context`] gives their callees what only a kernel has.

mod context;
mod linkage;

use genx_dialects::{
    Element, FloatMode, Function, Symbol, Terminator, genx,
    ir::{Op, Result, Type, Value},
};

use self::linkage::Version;
pub use self::{
    context::Need,
    linkage::{Callees, float_mode},
};
use super::{
    composite,
    kernel::Kernel,
    library, llvm, printf,
    program::{is_function, name_of},
    reach, rules,
    site::{ESCAPING_SLM, Site},
    traps,
    types::{Checked, Lanes, parts},
    walk::Frame,
};

impl<'c> Frame<'_, 'c> {
    pub fn call(&self, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
        let (kernel, site) = (self.kernel, Site::new(self.kernel, op, &self.values));
        if op.get::<genx::Call>().is_some_and(|call| call.stack.is_some()) {
            return Err(op.error("this call has been lowered, so it cannot be imported"));
        }
        let callee = kernel.program.symbol(op, "callee");
        match callee {
            Some(callee) if printf::is_printf(callee) => return printf::call(site),
            Some(callee) if traps::is_fatal(callee) => return traps::call(site, callee),
            Some(callee) if composite::is_callable(callee) => return composite::call(site, callee),
            Some(callee) if callee.blocks().is_empty() && rules::is_builtin(op) => return rules::apply(site),
            Some(callee) if linkage::is_undefined(callee) && library::function_name(op).is_some() => {
                return rules::apply(site);
            }
            _ => {}
        }
        let address = callee.is_none().then(|| site.operand(0)).transpose()?;
        if address.is_some_and(|address| address.shape() != Element::I64.scalar()) {
            return Err(op.error("the address of a function has 64 bits"));
        }
        let first = usize::from(address.is_some());
        let pass = |index| llvm::pass_argument(&site, callee.unwrap_or(op), index - first, index);
        let arguments = (first..op.operand_count()).map(pass).collect::<Result<Vec<_>>>()?;
        kernel.note_accesses(op);

        let name = callee.map(|callee| kernel.program.callees.outline(kernel, op, callee)).transpose()?;
        let results = site.result_parts()?;
        if let (Some(callee), Some(None)) = (callee, &name) {
            kernel.check_nesting(op, callee)?;
            let returned = kernel.inline(callee, arguments)?;
            // The callee may never return.
            return Ok(if returned.is_empty() {
                results.iter().map(|part| part.undef(kernel.b)).collect()
            } else {
                returned
            });
        }
        let arguments = arguments.concat();
        check_carriers(op, &op.operands()[first..].iter().map(|value| value.ty()).collect::<Vec<_>>(), &arguments)?;
        kernel.leave_entry();
        let call = genx::Call { callee: name.flatten().map(Symbol), address, stack: None, arguments };
        Ok(kernel.b.values(call, &results.iter().map(|part| part.shape).collect::<Vec<_>>()))
    }
}

impl<'c> Kernel<'_, 'c> {
    /// Translates `op` if it takes the address of a function, or if it takes that of a global outside a kernel.
    pub fn refer_to_symbol(&self, op: Op<'c>) -> Result<'c, Option<Vec<Value<'c>>>> {
        let Some(attribute) = reach::address_attribute(op) else { return Ok(None) };
        let symbol = self.program.symbol(op, attribute).ok_or_else(|| op.error("this symbol is not defined"))?;
        if is_function(symbol) {
            let function = Symbol(self.program.callees.address_of(self.program, op, symbol)?);
            return Ok(Some(vec![self.b.value(genx::FunctionAddress { function }, Element::I64.scalar())]));
        }
        // Any function can take the address of what the binary holds.
        let is_awaited = !self.is_entry_point && llvm::load_with_module(symbol, self.program) != Ok(true);
        is_awaited.then(|| self.await_global(op, symbol)).transpose()
    }

    /// Translates `source` as a function of its own, which is called.
    fn translate_callee(&self, source: Op<'c>, on_stack: bool) -> Result<'c> {
        if on_stack {
            self.b.set_attribute(self.function.0, Function::STACK_FUNCTION, ());
        }
        let (b, explain) = (self.b, |fault| source.error(format_args!("`{}`: {fault}", name_of(source))));
        let receive = |argument: Value<'c>| {
            let parts = parts(argument.ty()).map_err(explain)?;
            Ok(parts.iter().map(|part| b.add_argument(self.function.entry(), part.shape)).collect())
        };
        let arguments = Function(source).entry().arguments().into_iter().map(receive).collect::<Result<_>>()?;
        let returned = self.inline(source, arguments)?;
        if returned.is_empty() {
            return self.finish(self.give_up());
        }
        check_carriers(source, &result_types(source), &returned)?;
        self.finish(Terminator::Return(returned))
    }
}

/// Translates the functions that the kernels, which are all that `units` holds so far, need beside themselves.
pub fn translate_callees<'c>(module: Op<'c>, mut units: Vec<Kernel<'_, 'c>>) -> Result<'c> {
    let (b, program) = (units[0].b, units[0].program);
    let (mut declarations, mut found) = (vec![], 0);
    while program.callees.get(found).is_some() {
        while let Some((Version { source, on_stack, setting }, name)) = program.callees.get(found) {
            b.at_end(module.blocks()[0]).locate(source.location());
            if source.blocks().is_empty() {
                // Only its calls say what it takes and gives.
                b.set_attribute(declarations.push_mut(b.declaration(&name, &[], &[])).0, Function::STACK_FUNCTION, ());
            } else {
                let unit = Kernel::new(b, program, source, &name, false, setting)?;
                units.push_mut(unit).translate_callee(source, on_stack)?;
            }
            found += 1;
        }
        context::hand_down(&units, &declarations)?;
    }
    // Nothing says which mode the caller of a stack function has.
    for unit in units.iter().filter(|unit| unit.setting.changes_mode && unit.function.is_stack_function()) {
        let mode = unit.function.float_mode().unwrap_or(FloatMode::DEFAULT);
        b.set_attribute(unit.function.0, Function::FLOAT_MODE, mode);
    }
    Ok(())
}

fn result_types(function: Op<'_>) -> Vec<Type<'_>> {
    let Some(ty) = function.attribute::<Type>("function_type") else { return vec![] };
    let llvm = || Vec::from_iter(ty.llvm_result().filter(|result| result.to_string() != "!llvm.void"));
    ty.signature().map_or_else(llvm, |[_, results]| results)
}

fn all_parts(types: &[Type]) -> Checked<Vec<Lanes>> {
    Ok(types.iter().map(|&ty| parts(ty)).collect::<Checked<Vec<_>>>()?.concat())
}

/// The parts of what a source function returns.
pub fn result_parts(function: Op) -> Checked<Vec<Lanes>> {
    all_parts(&result_types(function))
}

/// Only an inlined call can follow a generic pointer into SLM.
fn check_carriers<'c>(op: Op<'c>, types: &[Type<'c>], values: &[Value<'c>]) -> Result<'c> {
    let parts = all_parts(types).map_err(|fault| op.error(fault))?;
    let agree = parts.iter().map(|part| part.shape).eq(values.iter().map(|value| value.shape()));
    if agree { Ok(()) } else { Err(op.error(format_args!("{ESCAPING_SLM}, or cross a call that is not inlined"))) }
}
