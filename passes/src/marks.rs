//! [`Mark`]s for the simulator's checks. They travel as a name around an op's location, which every pass hands on to the
//! ops that it makes of that one.

use genx_dialects::ir::{Builder, Location};
use genx_visa::Mark;

/// Gives the mark to the ops that are built next.
pub fn mark<'a, 'c>(b: &'a Builder<'c>, mark: Mark) -> &'a Builder<'c> {
    b.locate(b.location().named(mark.name()))
}

pub fn mark_of(location: Location<'_>) -> Option<Mark> {
    Mark::from_name(&location.name()?)
}
