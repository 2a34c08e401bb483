//! Chooses for each window between 2D block messages and an access for each row.

use genx_dialects::{
    Cache, CachePolicy, DataSize, Function, Message, Space, View, Window, genx,
    ir::{Builder, Op, Result, Value},
    lsc,
};
use genx_visa::Device;

use super::{blocks, rows};
use crate::{
    Target,
    analysis::{alignment::Alignments, flow::Flow},
    memory::{check::cache_fault, features, per_lane::Action},
    planning::tiles,
};

/// The operands that all ops on a window have.
#[derive(Clone, Copy)]
pub struct Located<'c> {
    pub window: Window,
    pub base: Value<'c>,
    pub height: Value<'c>,
    pub width: Value<'c>,
    pub pitch: Value<'c>,
    pub row: Value<'c>,
    pub column: Value<'c>,
}

pub fn run<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let (device, alignments) = (target.device, Alignments::trusting(function, &Flow::of(function)));
    let fits = |op: Op<'c>| {
        let Some(at) = Located::of(op).filter(|_| device.block_2d) else { return false };
        let remark = |rule: &_| op.location().remark(format_args!("2D block messages cannot make this access: {rule}"));
        at.broken_rule(op, &alignments).inspect(remark).is_none()
    };
    // All are judged first, since lowering one makes values that the analysis doesn't know.
    let ops: Vec<_> = function.ops().into_iter().filter(|&op| super::is_access(op)).map(|op| (op, fits(op))).collect();
    for (op, fits) in ops {
        b.before(op);
        match (op.view(), Located::of(op)) {
            (View::LoadWindow(_), Some(at)) if fits => blocks::load(b, at, op.result(), device),
            (View::LoadWindow(_), Some(at)) => b.replace_uses(op.result(), rows::load(b, at, op.result().shape())),
            (View::StoreWindow(store), Some(at)) if fits => blocks::store(b, at, store.value, device),
            (View::StoreWindow(store), Some(at)) => rows::store(b, at, store.value),
            (View::PrefetchWindow(_), Some(at)) if fits => blocks::prefetch(b, at, device),
            (View::Prefetch(prefetch), _) if !features::needs_legacy(device) => prefetch_lines(b, prefetch, device),
            _ => {}
        }
        b.erase(op);
    }
    Ok(())
}

impl<'c> Located<'c> {
    fn of(op: Op<'c>) -> Option<Self> {
        let window = op.attribute("window")?;
        let [base, height, width, pitch, row, column] = std::array::from_fn(|index| op.operand(index));
        Some(Self { window, base, height, width, pitch, row, column })
    }

    /// A rule of the hardware that the kernel itself may break. What the host passes is taken to keep them all.
    fn broken_rule(self, op: Op<'c>, alignments: &Alignments<'c>) -> Option<&'static str> {
        const LARGEST: u64 = 1 << 24;
        let size = self.window.element_bytes;
        let has_multiple = |elements, bytes| alignments.multiple(elements) * size >= bytes;
        let bytes = |elements: Value| elements.splat_bits().map(|count| count.saturating_mul(size.into()));
        let (width, pitch) = (bytes(self.width), bytes(self.pitch));
        let is_store = op.get::<genx::StoreWindow>().is_some();
        let rules = [
            (self.window.space == Space::Global, "it is not in global memory"),
            (alignments.multiple(self.base) >= 64, "the matrix may not start at a multiple of 64 bytes"),
            (width.is_none_or(|width| (64..=LARGEST).contains(&width)), "its rows do not have 64 to 2^24 bytes"),
            (has_multiple(self.width, 4), "its rows may not be whole dwords"),
            (self.height.splat_bits().is_none_or(|rows| (1..=LARGEST).contains(&rows)), "it has not 1 to 2^24 rows"),
            (has_multiple(self.pitch, 16), "its pitch may not be a multiple of 16 bytes"),
            (
                pitch.is_none_or(|pitch| (width.unwrap_or(64)..=LARGEST).contains(&pitch)),
                "its pitch is not from its width to 2^24 bytes",
            ),
            (has_multiple(self.column, 4), "the block may not start on a dword"),
            (!is_store || !tiles::stores(self.window).is_empty(), "the block's rows are not whole dwords"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
    }
}

/// The hints, if the device allows them together. A prefetch that asks for no cache would do nothing.
pub fn cache(l1: CachePolicy, l3: CachePolicy, action: Action, device: &Device) -> Option<Cache> {
    let is_given = (l1, l3) != (CachePolicy::Default, CachePolicy::Default);
    let asked = Some(Cache { l1, l3 }).filter(|&cache| is_given && cache_fault(cache, action, device).is_none());
    asked.or((action == Action::Prefetch).then_some(Cache { l1: CachePolicy::Cached, l3: CachePolicy::Cached }))
}

fn prefetch_lines<'c>(b: &Builder<'c>, genx::Prefetch { l1, l3, address }: genx::Prefetch<'c>, device: &Device) {
    let (message, cache) = (Message::new(Space::Global, DataSize::D8u32), cache(l1, l3, Action::Prefetch, device));
    b.op(lsc::Prefetch { message, address, mask: None, cache, block: false });
}
