//! Which translation of a function a call gets.
//!
//! Rules look at their operands: many intrinsics need constants, and a generic pointer into SLM is narrower than others.
//! So a callee that will be inlined is *specialized*: translated once for each thing that is known of its arguments. Any
//! other is translated once for each [`Setting`], and later.

use genx_dialects::{FloatMode, Symbol};

use super::{
    ESCAPING_SLM, Frame, TranslationUnit, Translator,
    attributes::{asks_to_stay, float_mode, is_marked_for_stack_calls, result_types},
    known::Known,
    name_of,
    reach::Setting,
};
use crate::{
    import::types::{Lanes, parts},
    normalize::{NO_INLINE, identifier},
    prelude::*,
};

/// A callee, and each part of its arguments.
pub type Call<'c> = (Op<'c>, Vec<Known>);
/// The name of a specialized function, and each part of its results.
pub type Instance = (String, Vec<Known>);

impl<'c> Frame<'_, 'c> {
    /// Builds `op` as a call of a function of the source, or else of an `address`.
    pub fn call(
        &mut self,
        op: Op<'c>,
        callee: Option<Op<'c>>,
        address: Option<Value<'c>>,
        arguments: Vec<Value<'c>>,
    ) -> Result<'c, Vec<Value<'c>>> {
        let (name, results) = match callee {
            Some(callee) if self.will_inline(callee)? => {
                self.specialize(op, (callee, arguments.iter().map(|&argument| Known::of(argument)).collect()))?
            }
            _ => {
                let sources = op.operands().into_iter().skip(address.iter().len()).map(Value::ty);
                check_carriers(op, &sources.collect::<Vec<_>>(), &arguments)?;
                let name = callee.map(|callee| self.translator.request(op, callee, &self.unit.setting)).transpose()?;
                let results = self.site(op).result_parts()?.into_iter().map(|part| Known::Nothing(part.shape));
                (name.unwrap_or_default(), results.collect())
            }
        };
        self.has_calls = true;
        let call = genx::Call { callee: callee.map(|_| Symbol(name)), address, stack: None, arguments };
        let returned = self.b.values(call, &results.iter().map(Known::shape).collect::<Vec<_>>());
        Ok(results.iter().zip(returned).map(|(known, value)| known.reveal(value, self.b)).collect())
    }

    /// `genx-inline` decides. Either translation is right whatever it does, so this need only be a good guess.
    fn will_inline(&self, callee: Op<'c>) -> Result<'c, bool> {
        let needs_stack =
            callee.blocks().is_empty() || is_marked_for_stack_calls(callee) || self.translator.reach.recurses(callee);
        let here = self.unit.function.float_mode().unwrap_or(FloatMode::DEFAULT);
        let needs_inlining =
            self.unit.function.describes_work_item() || self.translator.reach.needs_inlining(self.unit.source, callee);
        let stays = asks_to_stay(callee) && !needs_inlining;
        Ok(!needs_stack && !stays && float_mode(callee)?.is_none_or(|there| there == here))
    }

    fn specialize(&mut self, op: Op<'c>, call: Call<'c>) -> Result<'c, Instance> {
        if let Some(instance) = self.unit.instances.get(&call) {
            return Ok(instance.clone());
        }
        let within_limits = limits::CALL_NESTING.check(self.depth + 1).and(limits::INLINED_OPS.check(self.unit.ops));
        within_limits.map_err(|limit| op.error(limit))?;
        let (translator, b, (callee, arguments)) = (self.translator, self.b, &call);
        let name = translator.symbols().function_name(*callee);
        let results = translator.define(*callee, &name, |function| {
            let receive = |known: &Known| known.reveal(b.add_argument(function.entry(), known.shape()), b);
            let arguments = arguments.iter().map(receive).collect();
            let returned = Frame::new(translator, self.unit, self.depth + 1).translate_body(*callee, arguments)?;
            Ok(finish(*callee, returned, b)?.into_iter().map(Known::of).collect())
        })?;
        Ok(self.unit.instances.entry(call).or_insert((name, results)).clone())
    }
}

impl<'c> Translator<'_, 'c> {
    /// Adds a function that stands for `source`, and lets `build` fill it. The builder then returns to where it was.
    pub fn define<T>(
        &self,
        source: Op<'c>,
        name: &str,
        build: impl FnOnce(Function<'c>) -> Result<'c, T>,
    ) -> Result<'c, T> {
        let (b, block, location) = (self.b, self.b.block(), self.b.location());
        let function = b.at_end(self.source.module.blocks()[0]).locate(source.location()).function(name, &[], &[]);
        float_mode(source)?.into_iter().for_each(|mode| b.set_attribute(function.0, Function::FLOAT_MODE, mode));
        b.at_end(function.entry());
        let built = build(function)?;
        let results: Vec<_> = b.block().terminator().operands().into_iter().map(Value::shape).collect();
        b.update_signature(function, &results);
        b.at_end(block).locate(location);
        Ok(built)
    }

    /// The unit of the kernel `source`, whose translation is `function`.
    pub fn kernel_unit(&self, source: Op<'c>, function: Function<'c>) -> Result<'c, TranslationUnit<'c>> {
        Ok(TranslationUnit::new(source, function, self.reach.setting_of(source)?))
    }

    /// The address of `function`, which is good in every kernel.
    pub fn function_address(&self, user: Op<'c>, function: Op<'c>) -> Result<'c, Value<'c>> {
        let function = Symbol(self.request(user, function, &self.reach.of_all_kernels)?);
        Ok(self.b.value(genx::FunctionAddress { function }, Element::I64.scalar()))
    }

    /// The address that `build` gives when the kernel starts. There is one for each `source`, however often it is asked for.
    pub fn implicit(
        &self,
        source: Op<'c>,
        shape: Shape,
        build: impl FnOnce(&mut Frame<'_, 'c>) -> Result<'c, Value<'c>>,
    ) -> Result<'c, Value<'c>> {
        let (b, location) = (self.b, self.b.location());
        if !self.symbols().is_implicit(source) {
            let name = self.symbols().begin_implicit(source).map_err(|refusal| location.error(refusal))?;
            self.define(source, &name, |function| {
                b.locate(location);
                let address =
                    build(&mut Frame::new(self, &mut TranslationUnit::new(source, function, Setting::default()), 0))?;
                Ok(b.op(Terminator::Return(vec![address])))
            })?;
            self.symbols().end_implicit(name);
        }
        Ok(b.value(genx::Implicit { function: Symbol(self.symbols().implicit[&source].clone()) }, shape))
    }

    /// The name that `function` will have once [`Self::translate_requested`] has run.
    pub fn request(&self, user: Op<'c>, function: Op<'c>, callers: &Setting<'c>) -> Result<'c, String> {
        let (name, most) = (name_of(function), genx_visa::LONGEST_SYMBOL);
        let fault = match function.blocks().is_empty() {
            true if !is_marked_for_stack_calls(function) => {
                format!("cannot call `{name}`, which this module does not define")
            }
            true if name != identifier(&name) => {
                format!("`{name}` is in another module, so its name must be an identifier")
            }
            true if name.len() > most => format!("the name of a function in another module has at most {most} bytes"),
            _ => return Ok(self.symbols().request(function, self.reach.narrow(callers, function))),
        };
        Err(user.error(fault))
    }

    pub fn translate_requested(&self) -> Result<'c> {
        let b = self.b;
        for (source, setting, name) in (0..).map_while(|index| self.symbols().requested(index)) {
            let function = if source.blocks().is_empty() {
                // Only its calls say what it takes and gives.
                b.locate(source.location()).declaration(&name, &[], &[])
            } else {
                self.define(source, &name, |function| {
                    self.translate_function(TranslationUnit::new(source, function, setting))
                })?
            };
            let flags =
                [(Function::STACK_FUNCTION, is_marked_for_stack_calls(source)), (NO_INLINE, asks_to_stay(source))];
            flags.into_iter().filter(|&(_, is_set)| is_set).for_each(|(flag, _)| b.set_attribute(function.0, flag, ()));
        }
        Ok(())
    }

    fn translate_function(&self, mut unit: TranslationUnit<'c>) -> Result<'c, Function<'c>> {
        let source = unit.source;
        let types: Vec<_> = Function(source).entry().arguments().into_iter().map(Value::ty).collect();
        let parts =
            all_parts(&types).map_err(|refusal| source.error(refusal.about(format!("`{}`", name_of(source)))))?;
        let arguments = parts.iter().map(|part| self.b.add_argument(unit.function.entry(), part.shape)).collect();
        let returned = Frame::new(self, &mut unit, 0).translate_body(source, arguments)?;
        check_carriers(source, &result_types(source), &finish(source, returned, self.b)?)?;
        Ok(unit.function)
    }
}

/// Ends the translation of `source` in the current block, and gives what it returns.
fn finish<'c>(source: Op<'c>, mut returned: Vec<Value<'c>>, b: &Builder<'c>) -> Result<'c, Vec<Value<'c>>> {
    if returned.is_empty() {
        let declared = all_parts(&result_types(source)).map_err(|refusal| source.error(refusal))?;
        returned = declared.iter().map(|part| part.undef(b)).collect();
    }
    let exit = b.op(Terminator::Return(returned.clone())).block();
    // Only now is it known what the returns after traps must seem to give.
    let is_dead_end = |block: &Block| *block != exit && !returned.is_empty() && block.successors().is_empty();
    for block in exit.parent().blocks().into_iter().filter(is_dead_end) {
        b.change_terminator(block, |dead_end| {
            *dead_end = Terminator::Return(returned.iter().map(|value| b.undef(value.shape())).collect());
        });
    }
    b.at_end(exit);
    Ok(returned)
}

fn all_parts(types: &[Type]) -> Checked<Vec<Lanes>> {
    Ok(types.iter().map(|&ty| parts(ty)).collect::<Checked<Vec<_>>>()?.concat())
}

/// Only a specialized function can follow a generic pointer into SLM.
fn check_carriers<'c>(op: Op<'c>, types: &[Type<'c>], values: &[Value<'c>]) -> Result<'c> {
    let parts = all_parts(types).map_err(|refusal| op.error(refusal))?;
    let agree = parts.iter().zip(values).all(|(part, value)| part.shape == value.shape());
    if agree {
        Ok(())
    } else {
        Err(op.unsupported(format_args!("{ESCAPING_SLM}, or cross a call that is not inlined")))
    }
}
