//! The layouts that an op states, in its attributes or in the type of its descriptor.

use std::ops::Range;

use genx_dialects::ir::SubgroupLayout;

use super::{
    deal::{self, Deal},
    flows::stated_crew,
    loops::is_vector,
};
use crate::import::mlir::upstream::extents;
use crate::prelude::*;

/// What an op says of itself.
#[derive(Default)]
pub struct Declared {
    /// Of its result for `None`, or else of that operand.
    pub deals: Vec<(Option<usize>, Deal)>,
    /// The layouts that its slices are taken from.
    pub sliced: Vec<SubgroupLayout>,
    /// How many subgroups a group must have.
    pub subgroups: i64,
}

const RESULT: Option<usize> = None;

/// The attributes that may hold a layout, each with the values that it may describe. The first that it fits counts.
pub fn attributes(op: Op) -> Vec<(String, Vec<Option<usize>>)> {
    let data =
        if op.name().starts_with("xegpu.store") { vec![Some(0), Some(2)] } else { vec![RESULT, Some(0), Some(1)] };
    let named = [
        ("layout", data),
        ("layout_cd", vec![RESULT]),
        ("target_layout", vec![RESULT]),
        ("layout_result_0", vec![RESULT]),
        ("layout_a", vec![Some(0)]),
        ("layout_b", vec![Some(1)]),
    ];
    let of_operands = (0..op.operand_count()).map(|index| (format!("layout_operand_{index}"), vec![Some(index)]));
    named.into_iter().map(|(name, values)| (name.to_owned(), values)).chain(of_operands).collect()
}

impl Declared {
    pub fn of(op: Op) -> Checked<Self> {
        let mut declared = Self::default();
        if !op.blocks().is_empty() || !op.mentions_subgroup_layout() {
            return Ok(declared);
        }
        let of_attributes = attributes(op).into_iter().map(|(name, values)| (op.attribute::<Attr>(&name), values));
        let of_types = op
            .operands()
            .into_iter()
            .enumerate()
            .map(|(at, it)| (it.ty().tensor_desc().and_then(|ty| ty.layout), vec![Some(at)]));
        for (layout, values) in of_attributes.chain(of_types) {
            if let Some(layout) = layout.and_then(Attr::subgroup_layout) {
                declared.note(op, layout, &values)?;
            }
        }
        Ok(declared)
    }

    fn note(&mut self, op: Op, layout: SubgroupLayout, values: &[Option<usize>]) -> Checked {
        let count = deal::subgroups(&layout)?;
        let Range { start, end } = stated_crew(op.block()).unwrap_or(0..count);
        if !(0..=deal::MAX_SUBGROUPS).contains(&start) || end != start + count {
            return Err("its layout does not have the subgroups of the `sg_id_range`".into());
        }
        self.subgroups = self.subgroups.max(end);
        let fit = |&which: &Option<usize>| {
            let value = which.map_or(op.optional_result(), |at| op.operands().get(at).copied())?;
            let sizes = Some(extents(value)).filter(|sizes| !sizes.is_empty())?;
            // The layout of a packed B may be that of the plain one, which the other two imply.
            let is_packed = op.name() == "xegpu.dpas" && sizes.len() == 3 && layout.sg_layout.len() == 2;
            if is_packed || which.is_none() && !is_vector(value) {
                return None;
            }
            Some(Deal::of(&layout, &sizes, start).map(|deal| (which, deal)))
        };
        let fits: Vec<_> = values.iter().filter_map(fit).collect();
        self.deals.extend(fits.iter().find(|fit| fit.is_ok()).or(fits.first()).cloned().transpose()?);
        self.sliced.extend((!layout.sliced.is_empty()).then_some(layout));
        Ok(())
    }
}
