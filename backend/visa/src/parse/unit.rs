//! Messages to images and fixed-function units.

use super::Parser;
use super::cursor::Result;
use crate::{
    Channels, Execution, FieldKind, InputClass, Operation, PayloadList, Raw, Token, UnitAction, UnitInput, UnitMessage,
    UnitOp, VarId,
};

/// The row that has `mnemonic`, with any suffixes.
pub(super) fn find(mnemonic: &str) -> Option<&'static UnitOp> {
    let has_it =
        |op: &&UnitOp| mnemonic.strip_prefix(&op.name).is_some_and(|rest| matches!(rest.get(..1), None | Some(".")));
    UnitOp::all().iter().find(has_it)
}

impl Parser<'_> {
    /// Reads the instruction from its mnemonic on.
    pub(super) fn unit_message(&mut self, op: &'static UnitOp) -> Result<(Execution, Operation)> {
        let mut message =
            UnitMessage { op, fields: vec![], inputs: vec![], result: Raw::NULL, paired: false, bindless: false };
        let (mut execution, mut list) = (Execution::SCALAR, vec![]);
        for token in &op.text {
            match *token {
                Token::Text(ref text) => text.split_whitespace().try_for_each(|word| self.unit_text(word))?,
                Token::Execution => execution = self.execution()?,
                Token::Binding if self.cursor.eat("bss") => message.bindless = true,
                Token::Binding => self.cursor.expect("bti")?,
                Token::Result => message.result = self.raw()?,
                Token::Field(index) => message.fields.push(self.unit_field(op.fields[index].1)?),
                Token::Input(index) => message.inputs.push(self.unit_input(op.inputs[index].1)?),
                Token::List(kind) => list = self.payload_list(kind)?,
            }
        }
        message.paired = op.action == UnitAction::Sample && list.first() == Some(&Raw::NULL);
        while list.pop_if(|last| last.is_null()).is_some() {}
        message.inputs.extend(list.into_iter().skip(message.paired.into()).map(UnitInput::Payload));
        Ok((execution, Operation::Unit(message)))
    }

    fn unit_text(&mut self, word: &str) -> Result<()> {
        if !word.starts_with("%null") {
            return self.cursor.expect(word);
        }
        let start = self.cursor;
        if self.raw()?.is_null() { Ok(()) } else { start.expected("'%null'") }
    }

    fn unit_field(&mut self, kind: FieldKind) -> Result<u32> {
        match kind {
            FieldKind::Decimal(_) => self.cursor.digits(),
            FieldKind::Hexadecimal => self.cursor.integer(),
            FieldKind::Channels(letters) => self
                .cursor
                .word("channels", b"", |text| Channels::from_spelling(text, letters))
                .map(|mask| mask.0.into()),
            FieldKind::Keyword(spellings) => {
                let found = (0..).zip(spellings).filter(|&(number, text)| kind.allows(number) && self.cursor.at(text));
                let Some((number, text)) = found.max_by_key(|(_, text)| text.len()) else {
                    let known: Vec<_> = spellings.iter().copied().filter(|&text| text != "?").collect();
                    return self.cursor.expected(&known.join(" or "));
                };
                self.cursor.expect(text).map(|()| number)
            }
        }
    }

    fn unit_input(&mut self, class: InputClass) -> Result<UnitInput> {
        match class {
            InputClass::Surface | InputClass::Sampler => self.unit_state().map(UnitInput::State),
            InputClass::Scalar(_) => self.scalar().map(UnitInput::Scalar),
            InputClass::Bare => self.bare_after("").map(UnitInput::Scalar),
            InputClass::Payload => self.raw().map(UnitInput::Payload),
        }
    }

    /// `t`, or `(t, 0)`.
    fn unit_state(&mut self) -> Result<VarId> {
        let is_indexed = self.cursor.eat("(");
        let variable = self.variable()?;
        if is_indexed {
            [",", "0", ")"].into_iter().try_for_each(|token| self.cursor.expect(token))?;
        }
        Ok(variable)
    }

    fn payload_list(&mut self, kind: PayloadList) -> Result<Vec<Raw>> {
        let mut list = vec![self.raw()?];
        while match kind {
            PayloadList::LscCoordinates => self.cursor.eat(","),
            PayloadList::Parameters => !self.cursor.at_line_end(),
            _ => list.len() < *kind.lengths().end(),
        } {
            list.push(self.raw()?);
        }
        Ok(list)
    }
}
