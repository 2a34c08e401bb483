//! The core of the importer, which knows no rule for any op.
//!
//! A [`Translator`] builds a new function for each source function. A [`Frame`] follows its blocks, and offers each op
//! to the patterns, which are made from the [`Row`]s of each language. Most rules see their op as a [`Site`].

mod attributes;
mod frame;
mod functions;
mod known;
mod origin;
mod reach;
mod rules;
mod site;
mod source;
mod symbols;

use std::cell::{RefCell, RefMut};

use genx_dialects::ir::PatternSet;

use self::reach::Reach;
pub use self::{
    attributes::{
        argument_attribute, function_text, is_in_registers, is_marked_for_stack_calls, numbers, pointer_access,
        result_types,
    },
    frame::{Frame, TranslationUnit},
    known::displacement,
    origin::operation_name,
    rules::{Row, Rule, Rules},
    site::{ESCAPING_SLM, Site},
    source::{DATA_LAYOUT, LEFT_OUT, SourceModule, is_function, is_kernel, is_module, name_of, source_kernels},
    symbols::Symbols,
};
use crate::{Conventions, prelude::*};

/// What a table of rules is written with.
pub mod prelude {
    pub use super::{Frame, Row, Rule::*, Site};
    pub use crate::{import::types::Lanes, prelude::*};
}

/// The translation of one module.
pub struct Translator<'a, 'c> {
    pub b: &'a Builder<'c>,
    pub conventions: Conventions,
    pub source: SourceModule<'c>,
    pub rules: &'static Rules,
    patterns: PatternSet<'c, Rule>,
    reach: Reach<'c>,
    /// Any rule may add one.
    symbols: RefCell<Symbols<'c>>,
}

impl<'a, 'c> Translator<'a, 'c> {
    pub fn new(
        module: Op<'c>,
        b: &'a Builder<'c>,
        conventions: Conventions,
        rules: &'static Rules,
    ) -> Result<'c, Self> {
        let source = SourceModule::of(module);
        let (reach, symbols) = (Reach::of(&source), RefCell::new(Symbols::of(&source)?));
        let patterns = PatternSet::new(module, reach.op_names.iter().filter_map(|name| rules.pattern(name)))?;
        Ok(Self { b, conventions, source, rules, patterns, reach, symbols })
    }

    pub fn symbols(&self) -> RefMut<'_, Symbols<'c>> {
        self.symbols.borrow_mut()
    }
}
