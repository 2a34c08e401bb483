//! A call of an intrinsic, with its arguments named as the operands of a message.

use genx_visa::{FROM_OPERAND, UnitOp};

use crate::{access::units, import::core::prelude::*};

pub struct Call<'a, 'c> {
    pub s: &'a Site<'a, 'c>,
    row: &'static UnitOp,
    fields: Vec<u32>,
    inputs: Vec<Option<Value<'c>>>,
    pub list: Vec<Value<'c>>,
    /// By default, those of the list or else one.
    pub lanes: Option<u32>,
    pub mask: Option<Value<'c>>,
    passthru: Option<Value<'c>>,
}

impl<'a, 'c> Call<'a, 'c> {
    /// `names` has a word for each argument: a field or an input of the message `opcode`, or one of these.
    ///
    /// | Word | The argument is |
    /// |---|---|
    /// | `if`, `else` | the mask, the passthru |
    /// | `list`, `list...` | the next payload of the list; that and all later arguments |
    /// | `low+high` | two fields of four bits |
    /// | `cache` | a vector of cache controls |
    /// | `_` | of no use here |
    pub fn new(s: &'a Site<'a, 'c>, opcode: &str, names: &str) -> Result<'c, Self> {
        let row = UnitOp::by_name(opcode).expect("the table has each opcode that is imported");
        let unset = |(name, _): &(String, _)| if name.ends_with("_length") { FROM_OPERAND } else { 0 };
        let (fields, inputs) = (row.fields.iter().map(unset).collect(), vec![None; row.inputs.len()]);
        let mut call = Self { s, row, fields, inputs, list: vec![], lanes: None, mask: None, passthru: None };
        for (index, name) in names.split_whitespace().enumerate() {
            call.take(index, name)?;
        }
        Ok(call)
    }

    fn take(&mut self, index: usize, name: &str) -> Result<'c> {
        let s = self.s;
        match (name, self.row.input_index(name), name.split_once('+')) {
            ("_", ..) => {}
            ("if", ..) => self.mask = Some(s.operand(index)?),
            ("else", ..) => self.passthru = Some(s.operand(index)?).filter(|old| !old.is_undef()),
            ("list", ..) => self.list.push(s.operand(index)?),
            ("list...", ..) => (index..s.op.operand_count().max(index + 1)).try_for_each(|at| self.take(at, "list"))?,
            ("cache", ..) => {
                let levels = s.operand(index)?.literal().filter(|levels| levels.shape().lanes == 2);
                let levels = levels.ok_or_else(|| s.error(format_args!("argument {index} must be two constants")))?;
                self.set("l1", levels.lane(0) as u32);
                self.set("l3", levels.lane(1) as u32);
            }
            (_, Some(_), _) => self.set_input(name, s.operand(index)?),
            (.., Some((low, high))) => {
                let both = unsigned(s, index)?;
                self.set(low, both & 0xf);
                self.set(high, both >> 4);
            }
            _ => self.set(name, unsigned(s, index)?),
        }
        Ok(())
    }

    pub fn field(&self, name: &str) -> u32 {
        self.row.field(&self.fields, name)
    }

    /// Does nothing if the message has no such field.
    pub fn set(&mut self, name: &str, number: u32) {
        let field = self.row.fields.iter().zip(&mut self.fields).find(|(field, _)| field.0 == name);
        field.into_iter().for_each(|(_, field)| *field = number);
    }

    pub fn set_input(&mut self, name: &str, value: Value<'c>) {
        self.inputs[self.row.input_index(name).expect("the message has that input")] = Some(value);
    }

    /// The payload that the message stores, if it is a store.
    pub fn data(&mut self) -> Option<&mut Value<'c>> {
        self.inputs[self.row.input_index("data")?].as_mut()
    }

    pub fn check_fields(&self) -> Result<'c> {
        self.s.check(self.row.field_fault(&self.row.known_fields(&self.fields)).map_or(Ok(()), Err))
    }

    /// Builds the message, with the call's own result.
    pub fn send(self) -> Result<'c, Vec<Value<'c>>> {
        let result = self.s.op.optional_result().map(|_| self.s.result()).transpose()?;
        Ok(self.send_for(result)?.into_iter().collect())
    }

    pub fn send_for(self, result: Option<Shape>) -> Result<'c, Option<Value<'c>>> {
        let (s, row) = (self.s, self.row);
        let coordinates = self.list.first().filter(|_| row.has_lanes()).map(|first| first.shape().lanes);
        let lanes = self.lanes.or(coordinates).unwrap_or(1);
        let mask = self.mask.filter(|mask| mask.splat_bits() != Some(1));
        let mask = mask.map(|mask| if mask.shape().lanes == 1 { s.b.splat(mask, lanes) } else { mask });
        let unit = lsc::Unit {
            opcode: row,
            lanes,
            fields: self.fields.iter().map(|&field| field as i32).collect(),
            inputs: self.inputs.into_iter().flatten().chain(self.list).collect(),
            mask,
            passthru: self.passthru,
            bindless: s.suffix() == "bss",
        };
        s.check(unit.check(result).map_err(|refusal| refusal.message))?;
        Ok(units::build(unit, result, s.b))
    }
}

/// A constant argument, extended with zeros.
pub fn unsigned<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, u32> {
    Ok((s.constant(index)? as u64 & s.operand(index)?.shape().element.all_ones()) as u32)
}
