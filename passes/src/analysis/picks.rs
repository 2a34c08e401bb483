//! Where each lane of a shuffle comes from.

use genx_dialects::{genx, ir::Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick<'c> {
    pub source: Value<'c>,
    pub lane: u32,
}

/// A pick for each lane of the result, or `None` where it is unspecified.
pub fn picks_of<'c>(shuffle: &genx::Shuffle<'c>) -> Vec<Option<Pick<'c>>> {
    let lanes_of = |&source: &Value<'c>| {
        let is_defined = !source.is_undef();
        (0..source.shape().lanes).map(move |lane| is_defined.then_some(Pick { source, lane }))
    };
    let available: Vec<_> = shuffle.sources.iter().flat_map(lanes_of).collect();
    shuffle.picks.iter().map(|&pick| available[usize::try_from(pick).ok()?]).collect()
}
