//! Leaves out the writes of lanes that nothing reads, such as those to the spare descriptors of an array.

use crate::{analysis::demanded::Demanded, prelude::*};

/// With a longer one, each lane takes an instruction.
const MAX_HARDWARE_STRIDE: u32 = 4;

pub const PASS: Pass = Pass {
    name: "genx-drop-dead-writes",
    summary: "Remove the region writes whose lanes reach no effect, also around loops, and thin out strided ones",
    options: &[],
    run: |context| pass::each_function(context, drop_dead_writes),
};

fn drop_dead_writes<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let cfg = Cfg::of(function);
    let is_direct = |op: &Op| op.get::<genx::Write>().is_some_and(|write| write.index.is_none());
    let writes = Vec::from_iter(cfg.ops().into_iter().filter(is_direct));
    let Some(demanded) = (!writes.is_empty() && cfg.is_plain(function)).then(|| Demanded::of(&cfg)).flatten() else {
        return Ok(());
    };
    for op in writes {
        let write @ genx::Write { base, part, region, mask, .. } = op.get().expect("it is a write");
        let count = part.shape().lanes;
        let lanes = Vec::from_iter((0..count).filter(|&lane| demanded.has(op.result(), region.element(lane))));
        let is_sparse = region.uniform_stride(count).is_some_and(|stride| stride > MAX_HARDWARE_STRIDE);
        if lanes.is_empty() {
            b.replace(op, base);
        } else if is_sparse && mask.is_none() && lanes.len() < count as usize {
            let elements = Vec::from_iter(lanes.iter().map(|&lane| region.element(lane)));
            if let Some((from, region)) = Region::fit(&lanes).zip(Region::fit(&elements)) {
                let part = b.before(op).read(part, from, lanes.len() as u32);
                b.replace(op, b.value(genx::Write { part, region, ..write }, base.shape()));
            }
        }
    }
    Ok(())
}
