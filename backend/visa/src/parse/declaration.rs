//! Scopes, and the attributes of variables and kernels.

use std::collections::HashMap;

use super::Parser;
use super::cursor::{Cursor, Result};
use crate::{KernelFlag, Sharing, VarId, Variable, VariableKind};
use genx_diagnostics::limits;

/// The names that a `{ }` has declared, and what each meant before.
pub(super) struct Scope<'a> {
    start: Cursor<'a>,
    hidden: HashMap<&'a str, Option<VarId>>,
}

impl<'a> Parser<'a> {
    /// Takes a brace, if one comes next.
    pub(super) fn brace(&mut self) -> Result<bool> {
        let start = self.cursor;
        if self.cursor.eat("{") {
            self.scopes.push(Scope { start, hidden: HashMap::new() });
            limits::REGION_NESTING.check(self.scopes.len()).or_else(|limit| start.error(limit))?;
        } else if self.cursor.eat("}") {
            let Some(scope) = self.scopes.pop() else { return start.error("this '}' closes no scope") };
            for (name, before) in scope.hidden {
                self.variables.remove(name);
                self.variables.extend(before.map(|variable| (name, variable)));
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn end_scopes(&self) -> Result<()> {
        self.scopes.last().map_or(Ok(()), |scope| scope.start.error("this '{' is not closed"))
    }

    /// Adds a variable. In a scope or in inline assembly its name gains its number, which makes it unique.
    pub(super) fn declare(&mut self, start: Cursor<'a>, name: &'a str, kind: VariableKind) -> Result<VarId> {
        let number = self.kernel.variables.len() as u32;
        let variable = VarId::Declared(number);
        let before = self.variables.insert(name, variable);
        let is_repeated = match self.scopes.last_mut() {
            Some(scope) => scope.hidden.insert(name, before).is_some(),
            // A function with inline assembly may be inlined many times.
            None => before.is_some() && !self.is_inline,
        };
        if is_repeated {
            return start.error(format!("'{name}' is declared twice"));
        }
        let is_renamed = self.is_inline || !self.scopes.is_empty();
        let name = if is_renamed { format!("v{number}_{name}") } else { name.to_owned() };
        self.kernel.variables.push(Variable { name, kind });
        Ok(variable)
    }

    /// `attrs={...}`. All but those of a fast composite are hints to the register allocator.
    pub(super) fn variable_attributes(&mut self, variable: VarId) -> Result<()> {
        if !self.cursor.eat_key("attrs") {
            return Ok(());
        }
        self.cursor.expect("{")?;
        while !self.cursor.eat("}") {
            let name = self.cursor.word("an attribute", b"", Some)?;
            self.kernel.attributes.shared.extend(Sharing::from_name(name).map(|sharing| (variable, sharing)));
            self.kernel.unwidened.extend((name == "NoWidening").then_some(variable));
            if self.cursor.eat("=") {
                self.cursor.text()?;
            }
            self.cursor.eat(",");
        }
        Ok(())
    }

    /// A `.kernel_attr` that is not about memory or barriers.
    pub(super) fn other_attribute(&mut self) -> Result<()> {
        let (cursor, attributes) = (&mut self.cursor, &mut self.kernel.attributes);
        if cursor.eat_key("OutputAsmPath") {
            attributes.assembly_path = Some(cursor.text()?);
        } else if cursor.eat_key("PerThreadInputSize") {
            attributes.per_thread_bytes = Some(cursor.integer()?);
        } else if cursor.eat_key("SimdSize") {
            attributes.simd_size = Some(cursor.integer()?);
        } else if cursor.eat_key("WorkItemLanes") {
            attributes.work_item_lanes = Some(cursor.integer()?);
        } else if cursor.eat_key("GroupSize") {
            let x = cursor.integer()?;
            let mut next = || cursor.expect(",").and_then(|_| cursor.integer());
            attributes.group_size = Some([x, next()?, next()?]);
        } else {
            attributes.flags.extend(cursor.word("an attribute", b"", |name| Some(KernelFlag::from_name(name)))?);
            if cursor.eat("=") {
                cursor.text()?;
            }
        }
        Ok(())
    }
}
