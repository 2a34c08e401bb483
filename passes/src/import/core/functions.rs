//! Which translation of a function a call gets.
//!
//! Rules look at their operands: many intrinsics need constants, and a generic pointer into SLM is narrower than others.
//! So a callee that will be inlined is *specialized*: translated once for each thing that is known of its arguments. Any
//! other is translated once for each [`Setting`], and later.

use genx_diagnostics::{Checked, limits};
use genx_dialects::{
    AluOp, Element, FloatMode, Function, Literal, Shape, Symbol, Terminator, genx,
    ir::{Attr, Block, Builder, Op, Result, Type, TypeKind, Value},
};

use super::{ESCAPING_SLM, Frame, TranslationUnit, Translator, function_text, name_of, reach::Setting};
use crate::{
    idioms::inputs_of,
    import::types::{GENERIC_SPACE, Lanes, lane_type, parts},
    normalize::{NO_INLINE, identifier},
};

/// What rules can tell of a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Known {
    Constant(Literal),
    Undef(Shape),
    Address { global: String, align: u32, offset: u64 },
    Nothing(Shape),
}

/// A callee, and each part of its arguments.
pub type Call<'c> = (Op<'c>, Vec<Known>);
/// The name of a specialized function, and each part of its results.
pub type Instance = (String, Vec<Known>);

impl Known {
    fn of(value: Value) -> Self {
        let (base, offset) = displacement(value);
        match (value.literal(), base.defined_by()) {
            (Some(literal), _) => Self::Constant(literal),
            (_, Some(genx::AddressOf { name, align })) => Self::Address { global: name, align, offset },
            _ if value.is_undef() => Self::Undef(value.shape()),
            _ => Self::Nothing(value.shape()),
        }
    }

    fn shape(&self) -> Shape {
        match self {
            Self::Constant(literal) => literal.shape(),
            Self::Address { .. } => Element::I64.scalar(),
            Self::Undef(shape) | Self::Nothing(shape) => *shape,
        }
    }

    /// A value that has `passed` a call, built anew if that shows what it is.
    fn reveal<'c>(&self, passed: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        match self.clone() {
            Self::Constant(literal) => b.constant(literal),
            Self::Undef(shape) => b.undef(shape),
            Self::Address { global, align, offset } => {
                let start = b.value(genx::AddressOf { name: global, align }, passed.shape());
                if offset == 0 { start } else { b.alu_by(AluOp::Add, start, offset as i64) }
            }
            Self::Nothing(_) => passed,
        }
    }
}

/// The start of a sum of constants, and their total.
pub fn displacement(mut address: Value<'_>) -> (Value<'_>, u64) {
    // An index times a stride has not been folded yet.
    let product = |distance| {
        let [index, stride] = inputs_of(AluOp::Mul, distance)?;
        Some(index.splat_bits()?.wrapping_mul(stride.splat_bits()?))
    };
    let mut offset = 0_u64;
    while let Some([base, distance]) = inputs_of(AluOp::Add, address)
        && let Some(distance) = distance.splat_bits().or_else(|| product(distance))
    {
        (address, offset) = (base, offset.wrapping_add(distance));
    }
    (address, offset)
}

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
        Ok(!needs_stack && !asks_to_stay(callee) && float_mode(callee)?.is_none_or(|there| there == here))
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
        b.update_signature(
            function,
            &b.block().terminator().operands().into_iter().map(Value::shape).collect::<Vec<_>>(),
        );
        b.at_end(block).locate(location);
        Ok(built)
    }

    /// The unit of the kernel `source`, whose translation is `function`.
    pub fn kernel_unit(&self, source: Op<'c>, function: Function<'c>) -> Result<'c, TranslationUnit<'c>> {
        Ok(TranslationUnit::new(function, self.reach.setting_of(source)?))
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
        let (location, known) = (self.b.location(), self.symbols().implicit.get(&source).cloned());
        let name = match known {
            Some(Some(name)) => name,
            Some(None) => {
                return Err(location.error(format_args!("the initializer of `{}` depends on itself", name_of(source))));
            }
            None => {
                let depth = self.symbols().implicit.values().filter(|name| name.is_none()).count();
                limits::CALL_NESTING.check(depth + 1).map_err(|limit| location.error(limit))?;
                let name = self.symbols().function_name(source);
                self.symbols().implicit.insert(source, None);
                self.define(source, &name, |function| {
                    self.b.locate(location);
                    let address =
                        build(&mut Frame::new(self, &mut TranslationUnit::new(function, Setting::default()), 0))?;
                    Ok(self.b.op(Terminator::Return(vec![address])))
                })?;
                self.symbols().implicit.insert(source, Some(name.clone()));
                name
            }
        };
        Ok(self.b.value(genx::Implicit { function: Symbol(name) }, shape))
    }

    /// The name that `function` will have once [`Self::translate_requested`] has run.
    fn request(&self, user: Op<'c>, function: Op<'c>, callers: &Setting<'c>) -> Result<'c, String> {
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
                    self.translate_function(source, TranslationUnit::new(function, setting))
                })?
            };
            let flags =
                [(Function::STACK_FUNCTION, is_marked_for_stack_calls(source)), (NO_INLINE, asks_to_stay(source))];
            flags.into_iter().filter(|&(_, is_set)| is_set).for_each(|(flag, _)| b.set_attribute(function.0, flag, ()));
        }
        Ok(())
    }

    fn translate_function(&self, source: Op<'c>, mut unit: TranslationUnit<'c>) -> Result<'c, Function<'c>> {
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

pub fn result_types(function: Op<'_>) -> Vec<Type<'_>> {
    let Some(ty) = function.attribute::<Type>("function_type") else { return vec![] };
    let llvm = || Vec::from_iter(ty.llvm_result().filter(|result| result.to_string() != "!llvm.void"));
    ty.signature().map_or_else(llvm, |[_, results]| results)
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

pub fn is_marked_for_stack_calls(function: Op) -> bool {
    let has = |key| function_text(function, key).is_some();
    Function(function).is_stack_function() || has("VCStackCall") || has("CMStackCall")
}

/// `noinline` is not heeded if a pointer that may be to private memory or to SLM crosses the call.
fn asks_to_stay(function: Op) -> bool {
    fn is_local(ty: Type) -> bool {
        match lane_type(ty).kind() {
            TypeKind::Pointer(space) => matches!(space, 0 | GENERIC_SPACE),
            TypeKind::Struct(fields) => fields.into_iter().any(is_local),
            TypeKind::Array(_, element) => is_local(element),
            _ => false,
        }
    }
    let arguments = || function.blocks().into_iter().take(1).flat_map(|entry| entry.arguments()).map(Value::ty);
    function.attribute::<()>(NO_INLINE).is_some() && !arguments().chain(result_types(function)).any(is_local)
}

/// The mode that a source function asks for.
fn float_mode(function: Op<'_>) -> Result<'_, Option<FloatMode>> {
    if let Some(attribute) = function.attribute::<Attr>(Function::FLOAT_MODE) {
        let ill_typed = || function.error("`genx.float_mode` must be a `#genx.float_mode`");
        return attribute.get().map(Some).ok_or_else(ill_typed);
    }
    let read = |text: String| {
        let unreadable = |_| function.error(format_args!("the float control must be a number, not `{text}`"));
        text.parse().map(FloatMode::from_control_bits).map_err(unreadable)
    };
    ["VCFloatControl", "CMFloatControl"].into_iter().find_map(|key| function_text(function, key)).map(read).transpose()
}
