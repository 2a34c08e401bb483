//! What the functions that stay are called in the binary.

use super::linkage::{Linkage, Version};
use crate::{
    normalize::{INSTANCE_SEPARATOR, identifier},
    prelude::*,
};

/// Leaves room in a vISA name for a number.
const LONGEST_STEM: usize = 48;

pub struct Names {
    taken: FxHashSet<String>,
    /// Each is kept for the function that has it in the source.
    of_source: FxHashSet<String>,
    /// And each of these for the version whose address is taken, which has a symbol.
    addressed: FxHashSet<String>,
}

impl Names {
    pub fn of<'c>(module: Op<'c>, linkage: &Linkage<'c>) -> Self {
        let globals = module.children().into_iter().filter_map(|op| Some(op.get::<genx::Global>()?.name));
        let (kernels, others): (Vec<_>, Vec<_>) = linkage.functions().into_iter().partition(|it| it.is_kernel());
        Self {
            taken: globals.chain(kernels.into_iter().map(Function::name)).collect(),
            of_source: others.iter().copied().map(source_name).collect(),
            addressed: others.into_iter().filter(|&function| linkage.is_addressed(function)).map(source_name).collect(),
        }
    }

    pub fn choose<'c>(&mut self, version: Version<'c>, linkage: &Linkage<'c>) -> String {
        let Version { template, on_stack, runner } = version;
        let (own, is_addressed) = (source_name(template), linkage.is_addressed(template));
        if template.0.blocks().is_empty() {
            return own;
        }
        let has_symbol = is_addressed && runner == linkage.version_for_address(template).runner;
        let mut stem = identifier(&own);
        // `fcall` takes a bare name, where `faddr` takes a string.
        if on_stack && !has_symbol && genx_visa::is_reserved(&stem) {
            stem.insert(0, '_');
        }
        stem.truncate(LONGEST_STEM);
        let plain = (has_symbol && on_stack || !self.addressed.contains(&own)).then(|| stem.clone());
        let mut names = plain.into_iter().chain((1..).map(|number| format!("{stem}_{number}")));
        let is_free =
            |name: &String| (*name == own || !self.of_source.contains(name)) && self.taken.insert(name.clone());
        names.find(is_free).expect("some number is free")
    }
}

fn source_name(function: Function) -> String {
    let name = function.name();
    name.rsplit_once(INSTANCE_SEPARATOR).map_or(&*name, |(name, _)| name).to_owned()
}
