//! The builtins that front ends call without defining them: SPIR-V's instructions as `__spirv_*`, and OpenCL C's names for them.

mod atomics;
mod barriers;
mod conversions;
mod floats;
mod geometry;
mod groups;
mod images;
mod integers;
mod launch;
mod names;
mod relations;
mod subgroups;
mod vectors;

use super::core::prelude::*;

pub use self::names::builtin_name;

pub const TABLES: &[&[Row]] = &[
    atomics::ROWS,
    barriers::ROWS,
    conversions::ROWS,
    floats::ROWS,
    geometry::ROWS,
    groups::ROWS,
    images::ROWS,
    integers::ROWS,
    launch::ROWS,
    relations::ROWS,
    subgroups::ROWS,
    vectors::ROWS,
];

fn last_word<'a>(s: &'a Site) -> &'a str {
    s.name.rsplit('_').next().unwrap_or_default()
}

/// The first operands, each with the lanes of the result. OpenCL lets a scalar stand for a vector.
fn spread<'c, const N: usize>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; N]> {
    let (result, mut values) = (s.result()?, [s.operand(0)?; N]);
    for (index, value) in values.iter_mut().enumerate() {
        *value = s.operand(index)?;
        let fits = [result, result.with_lanes(1)].contains(&value.shape());
        s.require(fits, format_args!("argument {index} must have the type of the result"))?;
        *value = s.b.splat(*value, result.lanes);
    }
    Ok(values)
}

/// As [`spread`], for floats.
fn floats<'c, const N: usize>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; N]> {
    s.require(s.result()?.element.is_float(), "the result must be a float").and_then(|()| spread(s))
}

/// As [`spread`], for integers.
fn integers<'c, const N: usize>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; N]> {
    let element = s.result()?.element;
    s.require(element.is_integer() && element != Element::I1, "the result must be an integer").and_then(|()| spread(s))
}
