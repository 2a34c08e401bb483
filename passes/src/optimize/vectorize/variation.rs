//! Lets a pass serve kernels for one work-item, whose scalars may differ between lanes, and those for a whole thread.

use super::{forms::Forms, graph::Graph, lanes_of};
use crate::prelude::*;

/// How the scalars of a function differ between its lanes. In code for a thread, none does.
pub struct Variation<'c>(Option<Forms<'c>>);

impl<'c> Variation<'c> {
    pub fn has_lanes(&self) -> bool {
        self.0.is_some()
    }

    /// By how much it grows from lane to lane, if that is a constant.
    pub fn step(&self, value: Value<'c>) -> Option<i64> {
        self.0.as_ref().map_or(Some(0), |forms| forms.step(value))
    }

    pub fn is_uniform(&self, value: Value<'c>) -> bool {
        self.step(value) == Some(0)
    }

    pub fn varies(&self, value: Value<'c>) -> bool {
        self.step(value).is_none()
    }

    pub fn diverges(&self, block: Block<'c>) -> bool {
        self.0.as_ref().is_some_and(|forms| forms.diverges(block))
    }
}

/// Lets `edit` change the kernels for one work-item or, once there are none, the functions that never were such.
pub fn each_with_variation(
    context: &mut PassContext,
    edit: impl for<'c> Fn(Function<'c>, &Variation<'c>, &Builder<'c>),
) -> Option<()> {
    context.edit(|module, b| {
        let (work_items, threads): (Vec<_>, Vec<_>) =
            Function::all_in(module).into_iter().partition(|function| function.describes_work_item());
        for &function in &work_items {
            let lanes = lanes_of(function)?;
            edit(function, &Variation(Some(Forms::of(&Graph::prepare(function, b)?, lanes, &[]))), b);
        }
        let is_due = |function: &Function<'_>| work_items.is_empty() && function.lanes().is_none();
        for function in threads.into_iter().filter(is_due).filter(|&function| Cfg::of(function).is_plain(function)) {
            edit(function, &Variation(None), b);
        }
        Ok(())
    })
}
