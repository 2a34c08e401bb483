//! Constant globals as candidates for promotion: each is an array that a store fills where its address is taken.

use genx_dialects::GlobalKind;

use super::array::PrivateArray;
use crate::prelude::*;

/// A candidate for each address of a table that could fit, and its store. The caller erases the store of one that stays.
pub fn candidates<'c>(
    function: Function<'c>,
    cfg: &Cfg<'c>,
    b: &Builder<'c>,
    target: &Target,
) -> Vec<(PrivateArray<'c>, Op<'c>)> {
    let members = function.0.block().ops();
    let table = |op: Op<'c>| {
        let name = op.get::<genx::AddressOf>()?.name;
        let global: genx::Global = members.iter().find(|each| each.attribute("name").as_ref() == Some(&name))?.get()?;
        let fits = global.bytes <= target.registers * target.device.grf_bytes;
        if global.kind != GlobalKind::Constant || !global.places.is_empty() || !fits {
            return None;
        }
        let mut array = PrivateArray::trace(op, &genx::Alloca { bytes: global.bytes, align: global.align }).ok()?;
        let byte = |lane| global.data.get(lane as usize).map_or(0, |&byte| byte.into());
        let contents = Literal::from_fn(Element::I8.vector(array.shape.bytes()), byte).bitcast(array.shape);
        let (access, value) =
            (Access { space: Space::Private, align: global.align, is_volatile: false }, b.after(op).constant(contents));
        let store = b.op(genx::Store { access, address: op.result(), value, mask: None });
        array.accesses.push(store);
        Some((array, store))
    };
    cfg.ops().into_iter().filter_map(table).collect()
}
