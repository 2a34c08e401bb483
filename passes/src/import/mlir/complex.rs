//! Complex numbers. Upstream's pass turns their arithmetic into that of their parts, which are two lanes of one value.

use crate::import::core::prelude::*;

pub const ROWS: &[Row] = &[
    ("complex.create", One(|s| Ok(s.b.concat(&[s.carried(0)?, s.carried(1)?])))),
    ("complex.re", One(|s| Ok(s.b.slice(s.carried(0)?, 0, 1)))),
    ("complex.im", One(|s| Ok(s.b.slice(s.carried(0)?, 1, 1)))),
];

pub fn expand(context: &mut PassContext) -> Option<()> {
    let has_any =
        context.edit(|module, _| Ok(module.descendants().iter().any(|op| op.name().starts_with("complex."))))?;
    if has_any { context.upstream("convert-complex-to-standard").and_then(|()| context.verify()) } else { Some(()) }
}
