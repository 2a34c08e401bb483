use super::Parser;
use super::cursor::Result;
use crate::{
    Destination, Element, Execution, Immediate, Modifier, Origin, Predefined, Predicate, Raw, Reduction, Region,
    Scalar, Source, Type, VarId, VariableKind,
};

impl Parser<'_> {
    pub(super) fn variable(&mut self) -> Result<VarId> {
        let start = self.cursor;
        let name = self.cursor.word("a variable", b"%$", Some)?;
        match self.variables.get(name).copied().or_else(|| Predefined::from_name(name).map(VarId::Predefined)) {
            Some(variable) => Ok(variable),
            None if name == "V0" => Ok(VarId::NULL),
            None if matches!(name, "TSS" | "T1" | "T2" | "T3" | "T4") => {
                start.unsupported(format!("the simulator does not have the reserved surface '{name}'"))
            }
            None if name.starts_with('%') => start.unsupported(format!("unsupported predefined variable '{name}'")),
            None => start.error(format!("'{name}' is not declared")),
        }
    }

    /// The kind of the declared or state variable that comes next, if one does.
    fn next_kind(&self) -> Option<VariableKind> {
        let find = |name| self.variables.get(name).copied().or(Predefined::from_name(name).map(VarId::Predefined));
        let variable = { self.cursor }.word("", b"%$", |name| Some(find(name))).ok()??;
        self.kernel.state(variable).or_else(|| Some(self.kernel.variable(variable)?.kind))
    }

    pub(super) fn predicate(&mut self) -> Result<Option<Predicate>> {
        if !self.cursor.eat("(") {
            return Ok(None);
        }
        let invert = self.cursor.eat("!");
        let variable = self.variable()?;
        let reduction = self.cursor.eat(".").then(|| self.cursor.word("'any' or 'all'", b"", Reduction::from_name));
        let reduction = reduction.transpose()?;
        self.cursor.expect(")")?;
        Ok(Some(Predicate { variable, invert, reduction }))
    }

    /// `(M5_NM, 16)` or `(16)`.
    pub(super) fn execution(&mut self) -> Result<Execution> {
        self.cursor.expect("(")?;
        let (mut mask_offset, mut no_mask) = (0, false);
        if self.cursor.at("M") {
            (mask_offset, no_mask) = self.cursor.word("a mask control from M1 to M8_NM", b"", |word| {
                let mask = word.strip_suffix("_NM");
                let number = mask.unwrap_or(word).strip_prefix('M')?.parse::<u32>().ok()?;
                (1..=8).contains(&number).then(|| (4 * (number - 1), mask.is_some()))
            })?;
            self.cursor.expect(",")?;
        }
        let size = self.expression()?;
        self.cursor.expect(")")?;
        Ok(Execution { size, mask_offset, no_mask })
    }

    /// `v(row,column)`, or `v` for its first element.
    pub(super) fn element(&mut self) -> Result<Element> {
        let mut element = Element::first(self.variable()?);
        if self.cursor.eat("(") {
            (element.row, element.column) = (self.expression()?, self.expression_after(",")?);
            self.cursor.expect(")")?;
        }
        Ok(element)
    }

    /// `a(element)`.
    fn address(&mut self) -> Result<(VarId, u32)> {
        let address = (self.variable()?, self.expression_after("(")?);
        self.cursor.expect(")")?;
        Ok(address)
    }

    /// `t(element)`, of a surface or a sampler.
    fn state(&mut self) -> Result<Element> {
        self.address().map(|(variable, column)| Element { variable, row: 0, column })
    }

    /// `<number>`.
    fn angled(&mut self) -> Result<u32> {
        let number = self.expression_after("<")?;
        self.cursor.expect(">")?;
        Ok(number)
    }

    /// A direct or indirect origin, around the region that `region` reads.
    fn origin<T>(&mut self, region: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Origin, T)> {
        if !self.cursor.eat("r[") {
            return Ok((Origin::Direct(self.element()?), region(self)?));
        }
        let (address, element) = self.address()?;
        let offset = if self.cursor.eat(",") { self.expression()? } else { 0 };
        self.cursor.expect("]")?;
        let region = region(self)?;
        self.cursor.expect(":")?;
        Ok((Origin::Indirect { address, element, offset, ty: self.ty()? }, region))
    }

    fn region(&mut self) -> Result<Region> {
        let first = self.expression_after("<")?;
        let region = match self.cursor.eat(";") {
            true => Region::new(first, self.expression()?, self.expression_after(",")?),
            false => Region::multi_address(first, self.expression_after(",")?),
        };
        self.cursor.expect(">")?;
        Ok(region)
    }

    pub(super) fn destination(&mut self) -> Result<Destination> {
        match self.next_kind() {
            Some(VariableKind::Predicate { .. }) => self.variable().map(Destination::Predicate),
            Some(VariableKind::Address { .. }) => {
                let (variable, element) = self.address()?;
                if self.cursor.at("<") {
                    self.angled()?;
                }
                Ok(Destination::Address { variable, element })
            }
            Some(VariableKind::Surface { .. } | VariableKind::Sampler { .. }) => {
                Ok(Destination::direct(self.state()?, 1))
            }
            _ => self.origin(Self::angled).map(|(origin, stride)| Destination::Region { origin, stride }),
        }
    }

    pub(super) fn source(&mut self) -> Result<Source> {
        let has_modifier = Modifier::ALL.iter().any(|modifier| self.cursor.at(modifier.name()));
        if self.cursor.at_number() || !has_modifier && ["(", "~", "!", "%sizeof"].iter().any(|it| self.cursor.at(it)) {
            return self.immediate().map(Source::Immediate);
        }
        if self.cursor.eat("&") {
            let (variable, mut offset) = (self.variable()?, 0);
            if self.cursor.eat("[") {
                offset = self.expression()?;
                self.cursor.expect("]")?;
            }
            return Ok(Source::AddressOf { variable, offset });
        }
        match self.next_kind() {
            Some(VariableKind::Predicate { .. }) => self.variable().map(Source::Predicate),
            Some(VariableKind::Address { .. }) => {
                let (variable, element) = self.address()?;
                Ok(Source::Address { variable, element, width: self.angled()? })
            }
            Some(VariableKind::Surface { .. } | VariableKind::Sampler { .. }) => {
                Ok(Source::direct(self.state()?, Region::CONTIGUOUS))
            }
            _ => {
                let modifier = Modifier::ALL.iter().copied().find(|modifier| self.cursor.eat(modifier.name()));
                self.origin(Self::region).map(|(origin, region)| Source::Region { origin, region, modifier })
            }
        }
    }

    /// An integer gives the bits, even of a float.
    fn immediate(&mut self) -> Result<Immediate> {
        let start = self.cursor;
        let literal = self.cursor.word("", b".+-", |word| is_decimal_float(word).then_some(word)).ok();
        let bits = if literal.is_none() { self.unary(0)?.cast_unsigned() } else { 0 };
        self.cursor.expect(":")?;
        let ty = self.ty()?;
        let bits = match (literal, ty) {
            (None, _) if ty.is_float() && start.at("-") => None,
            (None, _) => Some(bits),
            (Some(literal), Type::F) => literal.parse().map(|value: f32| value.to_bits().into()).ok(),
            (Some(literal), Type::DF) => literal.parse().map(f64::to_bits).ok(),
            _ => None,
        };
        let unfit = || start.error(format!("'{}' is no literal of type {ty}", literal.unwrap_or("-")));
        bits.map_or_else(unfit, |bits| Ok(Immediate::new(ty, bits)))
    }

    /// `v.offset`, or `v`.
    pub(super) fn raw(&mut self) -> Result<Raw> {
        let variable = self.variable()?;
        Ok(Raw { variable, offset: if self.cursor.eat(".") { self.cursor.integer()? } else { 0 } })
    }

    /// An immediate, or a region of which only the first element counts.
    pub(super) fn scalar(&mut self) -> Result<Scalar> {
        let start = self.cursor;
        match self.source()? {
            Source::Immediate(immediate) => Ok(Scalar::Immediate(immediate)),
            Source::Region { origin: Origin::Direct(element), modifier: None, .. } => Ok(Scalar::Element(element)),
            _ => start.expected("an immediate or a direct operand"),
        }
    }

    /// The token `before`, then a scalar of an LSC address, which has neither a region nor a type.
    pub(super) fn bare_after(&mut self, before: &str) -> Result<Scalar> {
        self.cursor.expect(before)?;
        if self.cursor.at_number() {
            let (start, number) = (self.cursor, self.cursor.integer::<i64>()?);
            if !(i32::MIN.into()..=u32::MAX.into()).contains(&number) {
                return start.error("the number is out of range");
            }
            return Ok(Scalar::Immediate(Immediate::new(Type::D, number as u64)));
        }
        self.element().map(Scalar::Element)
    }
}

fn is_decimal_float(word: &str) -> bool {
    word.contains(['.', 'e', 'E']) && word.parse::<f64>().is_ok()
}
