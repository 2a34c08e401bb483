//! An op that is being translated, as its rule sees it.

use std::fmt::Display;

use genx_dialects::{
    FastMath, Shape,
    ir::{Attr, Builder, Error, Op, Result, Type, Value},
};

use super::{
    kernel::Kernel,
    rules,
    types::{Checked, Lanes, parts},
    walk::{ValueMap, located, user_of_constant},
};

/// A generic pointer that is known to point into SLM is carried as an SLM address, which is narrower than its type.
pub const ESCAPING_SLM: &str = "a pointer to shared local memory that was cast to a generic pointer cannot be stored, \
                                turned into an integer, or mixed with pointers to other memory";

pub struct Site<'a, 'c> {
    pub kernel: &'a Kernel<'a, 'c>,
    pub b: &'a Builder<'c>,
    pub op: Op<'c>,
    /// The op's name, or the intrinsic's without its types.
    pub name: String,
    values: &'a ValueMap<'c>,
}

impl<'a, 'c> Site<'a, 'c> {
    pub fn new(kernel: &'a Kernel<'a, 'c>, op: Op<'c>, values: &'a ValueMap<'c>) -> Self {
        Self { kernel, b: kernel.b, op, name: rules::name_of(op), values }
    }

    pub fn error(&self, fault: impl Display) -> Error<'c> {
        let instruction = user_of_constant(self.op).map(|user| (located(user).location(), rules::name_of(user)));
        let (location, name) = instruction.unwrap_or_else(|| (self.b.location(), self.name.clone()));
        location.error(format_args!("`{}`: {fault}", name.replace("llvm.intr.", "llvm.")))
    }

    pub fn check<T>(&self, checked: Checked<T>) -> Result<'c, T> {
        checked.map_err(|fault| self.error(fault))
    }

    pub fn require(&self, holds: bool, fault: impl Display) -> Result<'c> {
        if holds { Ok(()) } else { Err(self.error(fault)) }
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
        &self.values[&source]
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
        self.require(value.shape() == shape, ESCAPING_SLM)?;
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
        row.copied().ok_or_else(|| self.error(format_args!("{what} {number} is not supported")))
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

    fn plain(&self, lanes: Lanes) -> Result<'c, Shape> {
        self.require(lanes.spare_bits() == 0, format_args!("i{} is not supported here", lanes.bits))?;
        Ok(lanes.shape)
    }

    /// The numbers in an attribute; none if it is absent.
    pub fn numbers(&self, name: &str) -> Vec<i64> {
        let numbers = self.op.attribute(name).and_then(Attr::numbers).unwrap_or_default();
        numbers.into_iter().map(|bits| bits as i64).collect()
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
