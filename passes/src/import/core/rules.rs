//! The table of what each op, intrinsic and library function becomes.

use genx_dialects::ir::{Pattern, PatternKind};

use super::{Frame, Site};
use crate::prelude::*;

/// Builds what an op does, and gives the parts of its results.
#[derive(Clone, Copy)]
pub enum Rule {
    One(for<'c> fn(&Site<'_, 'c>) -> Result<'c, Value<'c>>),
    Many(for<'c> fn(&Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>>),
    Effect(for<'c> fn(&Site<'_, 'c>) -> Result<'c>),
    /// For an op that leads to other code: a branch, a call, or one with regions.
    Control(for<'c> fn(&mut Frame<'_, 'c>, Op<'c>) -> Result<'c, Vec<Value<'c>>>),
    /// Why there is no rule.
    Refused(&'static str),
}

/// Names, apart by spaces, and their rule. `a.{b,c}` stands for `a.b` and `a.c`.
pub type Row = (&'static str, Rule);

pub struct Rules(FxHashMap<&'static str, Rule>);

impl Rules {
    pub fn new<'r>(rows: impl IntoIterator<Item = &'r Row>) -> Checked<Self> {
        let mut rules = FxHashMap::default();
        for &(names, rule) in rows {
            for name in names.split_whitespace().flat_map(expand) {
                if rules.insert(name, rule).is_some() {
                    return Err(Refusal::bug(format_args!("`{name}` has two rules")));
                }
            }
        }
        Ok(Self(rules))
    }

    pub fn get(&self, name: &str) -> Option<Rule> {
        self.0.get(name).copied()
    }

    /// In no order.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, Rule)> {
        self.0.iter().map(|(&name, &rule)| (name, rule))
    }

    /// The pattern that is rooted at `op`, and has its name.
    pub(super) fn pattern(&'static self, op: &str) -> Option<Pattern<Rule>> {
        let (name, &rule) = self.0.get_key_value(op)?;
        Some(Pattern { name, roots: std::slice::from_ref(name), kind: PatternKind::Lowering, rule })
    }
}

fn expand(names: &'static str) -> Vec<&'static str> {
    let Some((head, (choices, tail))) =
        names.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)))
    else {
        return vec![names];
    };
    choices.split(',').flat_map(|choice| expand([head, choice, tail].concat().leak())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_rules_for_one_op_are_an_error() {
        let rows = [("a.{b,c}{,.d}", Rule::Refused("")), ("a.e a.c.d", Rule::Refused(""))];
        assert_eq!(Rules::new(&rows[..1]).unwrap().all().count(), 4);
        assert_eq!(Rules::new(&rows).err(), Some(Refusal::bug("`a.c.d` has two rules")));
    }
}
