//! An op that is being translated, as its rule sees it.

use std::{borrow::Cow, fmt::Display, rc::Rc};

use genx_dialects::ir::{Error, TypeLayout};

use super::{
    Frame, Rule, Translator,
    origin::{located, operation_name, user_of_constant},
};
use crate::{
    import::types::{Lanes, parts},
    pass::is_ours,
    prelude::*,
};

/// A generic pointer that is known to point into SLM is carried as an SLM address, which is narrower than its type.
pub const ESCAPING_SLM: &str = "a pointer to shared local memory that was cast to a generic pointer cannot be stored, \
                                turned into an integer, or mixed with pointers to other memory";

pub struct Site<'a, 'c> {
    pub frame: &'a Frame<'a, 'c>,
    pub translator: &'a Translator<'a, 'c>,
    pub b: &'a Builder<'c>,
    pub op: Op<'c>,
    /// The name of its rule: that of the op, or of the function or intrinsic that it calls.
    pub name: Cow<'c, str>,
}

impl<'a, 'c> Site<'a, 'c> {
    /// Translates a call by the rule that has the site's name.
    pub fn apply_by_name(&self) -> Result<'c, Vec<Value<'c>>> {
        self.apply(self.translator.rules.get(&self.name))
    }

    pub(super) fn apply(&self, rule: Option<Rule>) -> Result<'c, Vec<Value<'c>>> {
        let refuse = |reason: &str| {
            let name = self.name.replace("llvm.intr.", "llvm.");
            Err(self.b.location().error(Refusal::unsupported(format_args!("`{name}` is not supported{reason}"))))
        };
        let results = match rule {
            Some(Rule::One(rule)) => self.result_parts().and_then(|_| Ok(vec![rule(self)?])),
            Some(Rule::Many(rule)) => self.result_parts().and_then(|_| rule(self)),
            Some(Rule::Effect(rule)) => rule(self).map(|()| vec![]),
            Some(Rule::Refused(reason)) => refuse(&format!(": {reason}")),
            None if is_ours(self.op) => Ok(self.copy()),
            None | Some(Rule::Control(_)) => refuse(""),
        }?;
        // MLIR has verified the types of every other op.
        if self.is_call() {
            let agree =
                results.iter().map(|value| value.shape()).eq(self.result_parts()?.iter().map(|part| part.shape));
            self.require(agree, "the type of the result does not fit the arguments")?;
        }
        Ok(results)
    }

    /// Our own ops need no translation.
    pub fn copy(&self) -> Vec<Value<'c>> {
        let user = self.b.copy(self.op);
        for (index, value) in self.values_of(&self.op.operands()).into_iter().enumerate() {
            self.b.set_operand(Use { user, index }, value);
        }
        user.results()
    }

    pub fn error(&self, refusal: impl Into<Refusal>) -> Error<'c> {
        let instruction = user_of_constant(self.op).map(|user| (located(user).location(), operation_name(user)));
        let (location, name) = instruction.unwrap_or_else(|| (self.b.location(), self.name.clone()));
        location.error(refusal.into().about(format_args!("`{}`", name.replace("llvm.intr.", "llvm."))))
    }

    pub fn unsupported(&self, message: impl Display) -> Error<'c> {
        self.error(Refusal::unsupported(message))
    }

    pub fn check<T>(&self, checked: std::result::Result<T, impl Into<Refusal>>) -> Result<'c, T> {
        checked.map_err(|refusal| self.error(refusal))
    }

    /// Unless it holds, the input is wrong.
    pub fn require(&self, holds: bool, message: impl Display) -> Result<'c> {
        if holds { Ok(()) } else { Err(self.error(Refusal::bad_input(message))) }
    }

    /// Unless it holds, the input is beyond us.
    pub fn support(&self, holds: bool, message: impl Display) -> Result<'c> {
        if holds { Ok(()) } else { Err(self.unsupported(message)) }
    }

    /// The function or global that the op names.
    pub fn symbol(&self) -> Result<'c, Op<'c>> {
        self.translator.source.symbol(self.op).ok_or_else(|| self.op.error("this symbol is not defined"))
    }

    pub fn layout(&self, ty: Type<'c>) -> Result<'c, Rc<TypeLayout>> {
        self.check(self.translator.source.layout(ty))
    }

    /// Whether it calls a function or an intrinsic, whose declaration may have any types.
    pub fn is_call(&self) -> bool {
        matches!(self.op.name(), "llvm.call_intrinsic" | "llvm.call" | "func.call")
    }

    /// The last word of the name.
    pub fn suffix(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Operand number `index` as the source has it. Nothing has checked the declaration of a `llvm.genx` intrinsic.
    pub fn source(&self, index: usize) -> Result<'c, Value<'c>> {
        self.require(index < self.op.operand_count(), "too few arguments")?;
        Ok(self.op.operand(index))
    }

    pub fn parts_of(&self, source: Value<'c>) -> &'a [Value<'c>] {
        self.frame.parts_of(source)
    }

    /// The translations of scalars and vectors.
    pub fn values_of(&self, sources: &[Value<'c>]) -> Vec<Value<'c>> {
        sources.iter().map(|&source| self.parts_of(source)[0]).collect()
    }

    pub fn operand_lanes(&self, index: usize) -> Result<'c, Lanes> {
        self.check(Lanes::of(self.source(index)?.ty()))
    }

    /// A scalar or vector operand as it is carried, which may be an odd width or a narrowed generic pointer.
    pub fn carried(&self, index: usize) -> Result<'c, Value<'c>> {
        self.operand_lanes(index)?;
        Ok(self.parts_of(self.op.operand(index))[0])
    }

    /// As [`Self::carried`], for a rule that knows of wide integers.
    pub fn of_any_width(&self, index: usize) -> Result<'c, (Value<'c>, Lanes)> {
        let source = self.source(index)?;
        self.check(Lanes::of_any_width(source.ty())).map(|lanes| (self.parts_of(source)[0], lanes))
    }

    /// A scalar or vector operand whose carrier has just the bits of its type.
    pub fn operand(&self, index: usize) -> Result<'c, Value<'c>> {
        let (shape, value) = (self.plain(self.operand_lanes(index)?)?, self.carried(index)?);
        self.support(value.shape() == shape, ESCAPING_SLM)?;
        Ok(value)
    }

    /// The first operands, which must have one type.
    pub fn operands<const N: usize>(&self) -> Result<'c, [Value<'c>; N]> {
        let mut values = [self.operand(0)?; N];
        for index in 1..N {
            values[index] = self.operand(index)?;
            self.require(values[index].ty() == values[0].ty(), "the arguments differ in type")?;
        }
        Ok(values)
    }

    /// An integer operand, extended to fill its carrier.
    pub fn extended(&self, index: usize, is_signed: bool) -> Result<'c, Value<'c>> {
        let value = self.carried(index)?;
        Ok(if is_signed { self.operand_lanes(index)?.signed(self.b, value) } else { value })
    }

    /// A constant operand, extended with its sign.
    pub fn constant(&self, index: usize) -> Result<'c, i64> {
        let value = self.extended(index, false)?;
        let bits = value.splat_bits().ok_or_else(|| self.error(format_args!("argument {index} must be a constant")))?;
        Ok(value.shape().element.signed(bits))
    }

    /// The row of `choices` that a constant operand picks, counting from `first`.
    pub fn choice<T: Copy>(&self, index: usize, what: &str, first: i64, choices: &[T]) -> Result<'c, T> {
        let number = self.constant(index)?;
        let row = usize::try_from(number.saturating_sub(first)).ok().and_then(|row| choices.get(row));
        row.copied().ok_or_else(|| self.unsupported(format_args!("{what} {number} is not supported")))
    }

    /// An operand as a predicate of `lanes` lanes, unless it is constantly true.
    pub fn mask(&self, index: usize, lanes: u32) -> Result<'c, Option<Value<'c>>> {
        let mask = self.operand(index)?;
        let fits = mask.shape().is_mask() && [1, lanes].contains(&mask.shape().lanes);
        self.require(fits, format_args!("argument {index} must be a predicate of {lanes} lanes"))?;
        Ok((mask.splat_bits() != Some(1)).then(|| self.b.splat(mask, lanes)))
    }

    pub fn result_type(&self) -> Result<'c, Type<'c>> {
        self.op.optional_result().map(Value::ty).ok_or_else(|| self.error("a result is missing"))
    }

    pub fn result_lanes(&self) -> Result<'c, Lanes> {
        self.check(Lanes::of(self.result_type()?))
    }

    pub fn result_of_any_width(&self) -> Result<'c, Lanes> {
        self.check(Lanes::of_any_width(self.result_type()?))
    }

    /// The shape of a result whose carrier has just the bits of its type.
    pub fn result(&self) -> Result<'c, Shape> {
        self.plain(self.result_lanes()?)
    }

    pub fn result_parts(&self) -> Result<'c, Vec<Lanes>> {
        let each = self.op.results().into_iter().map(|result| self.check(parts(result.ty())));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn undefined_results(&self) -> Result<'c, Vec<Value<'c>>> {
        Ok(self.result_parts()?.iter().map(|part| part.undef(self.b)).collect())
    }

    fn plain(&self, lanes: Lanes) -> Result<'c, Shape> {
        self.support(lanes.spare_bits() == 0, format_args!("i{} is not supported here", lanes.bits))?;
        Ok(lanes.shape)
    }

    /// The numbers in an attribute; none if it is absent.
    pub fn numbers(&self, name: &str) -> Vec<i64> {
        super::numbers(self.op, name)
    }

    pub fn number(&self, name: &str) -> Option<i64> {
        self.numbers(name).first().copied()
    }

    /// The case, or the flags apart by commas, of an enum attribute, which prints as `#dialect.enum<case>` or `#dialect<enum case>`.
    pub fn keyword(&self, name: &str) -> String {
        let text = self.op.attribute::<Attr>(name).map(|attr| attr.to_string()).unwrap_or_default();
        text.replace(", ", ",").trim_end_matches('>').rsplit(['<', ' ']).next().unwrap_or_default().to_owned()
    }

    pub fn fastmath(&self) -> FastMath {
        let flag = |name: &str| if name == "FAST" { Some(FastMath::all()) } else { FastMath::from_name(name) };
        let llvm = || self.keyword("fastmathFlags").to_uppercase().split(',').filter_map(flag).collect();
        self.op.attribute("fastmath").unwrap_or_else(llvm)
    }
}
