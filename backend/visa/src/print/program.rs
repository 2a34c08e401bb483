//! Globals and attributes.

use std::fmt::{self, Display, Formatter};

use super::quoted;
use crate::{Attributes, GLOBAL_MARK, Global};

const DATA_BYTES_PER_LINE: usize = 64;

pub(super) fn global(
    f: &mut Formatter<'_>,
    Global { name, kind, bytes, align, data, pointers }: &Global,
) -> fmt::Result {
    writeln!(f, "{GLOBAL_MARK}global {} {kind} size={bytes} align={align}", quoted(name))?;
    data.chunks(DATA_BYTES_PER_LINE).try_for_each(|line| writeln!(f, "{GLOBAL_MARK}data {}", quoted(line)))?;
    pointers.iter().try_for_each(|each| writeln!(f, "{GLOBAL_MARK}pointer {} {}", each.offset, quoted(&each.target)))
}

/// The `.kernel_attr` lines.
impl Display for Attributes {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.assembly_path.iter().try_for_each(|path| writeln!(f, ".kernel_attr OutputAsmPath={}", quoted(path)))?;
        self.per_thread_bytes.iter().try_for_each(|bytes| writeln!(f, ".kernel_attr PerThreadInputSize={bytes}"))?;
        self.simd_size.iter().try_for_each(|lanes| writeln!(f, ".kernel_attr SimdSize={lanes}"))?;
        self.work_item_lanes.iter().try_for_each(|lanes| writeln!(f, ".kernel_attr WorkItemLanes={lanes}"))?;
        self.group_size.iter().try_for_each(|[x, y, z]| writeln!(f, ".kernel_attr GroupSize={x},{y},{z}"))?;
        self.flags.iter().try_for_each(|flag| writeln!(f, ".kernel_attr {flag}"))
    }
}
