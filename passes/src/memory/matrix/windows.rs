//! Chooses for each window between 2D block messages, an access for each row, and a choice at run time.

use genx_dialects::{
    Cache, CachePolicy, DataSize, Function, Message, Space, View, Window, genx,
    ir::{Builder, Op, Result, Value},
    lsc,
};
use genx_visa::Device;
use rustc_hash::FxHashMap;

use super::{
    blocks,
    guards::{self, Plan},
    lines, rows, rules, strips, versions,
};
use crate::{
    Target,
    access::per_lane::Action,
    analysis::{alignment::Alignments, cfg::Cfg},
    memory::check::cache_fault,
    optimize::hoist::add_preheaders,
    planning::features,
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
    lines::lower(function, b);
    add_preheaders(&Cfg::of(function), b);
    let (device, cfg) = (target.device, Cfg::of(function));
    let alignments = Alignments::trusting(function, &cfg);
    let fits = |op: Op<'c>| {
        let Some(at) = Located::of(op).filter(|_| device.block_2d) else { return false };
        let remark = |rule: &_| op.location().remark(format_args!("2D block messages cannot make this access: {rule}"));
        rules::broken(op, at, &alignments).inspect(remark).is_none()
    };
    // All are judged first, since lowering one makes values that the analyses don't know.
    let ops: Vec<_> = function.ops().into_iter().filter(|&op| super::is_access(op)).collect();
    let Plan { guards, corners } =
        guards::plan(function, &cfg, ops.iter().copied().filter(|&op| fits(op)).collect(), b);
    let mut sent = FxHashMap::default();
    for &op in &ops {
        b.before(op);
        match (op.view(), Located::of(op), corners.get(&op)) {
            (view, Some(at), Some(&[row, column])) => {
                let at = Located { row, column, ..at };
                let messages = match view {
                    View::LoadWindow(_) => blocks::load(b, at, op.result(), device),
                    View::StoreWindow(store) => blocks::store(b, at, store.value, device),
                    _ => blocks::prefetch(b, at, device),
                };
                sent.insert(op, messages);
            }
            (View::LoadWindow(_), Some(at), _) => b.replace_uses(op.result(), rows::load(b, at, op.result().shape())),
            (View::StoreWindow(store), Some(at), _) => rows::store(b, at, store.value),
            (View::Prefetch(prefetch), ..) if !features::needs_legacy(device) => prefetch_lines(b, prefetch, device),
            _ => {}
        }
    }
    // The ops stay until now because they know where each window is, also in a copy.
    for guard in guards {
        guard.windows[0]
            .location()
            .remark("the rules of 2D block messages are not proven here, and are tested at run time");
        let copies = versions::branch(&guard.region, guard.holds, b);
        for window in guard.windows.iter().rev() {
            for (message, placed) in sent[window].iter().rev() {
                let at = Located::of(copies[window]).expect("the copy of a window");
                strips::replace_message(b, copies[message], at, *placed, device.grf_bytes);
            }
        }
    }
    function.ops().into_iter().filter(|&op| super::is_access(op)).for_each(|op| b.erase(op));
    Ok(())
}

impl<'c> Located<'c> {
    pub fn of(op: Op<'c>) -> Option<Self> {
        let window = op.attribute("window")?;
        let [base, height, width, pitch, row, column] = std::array::from_fn(|index| op.operand(index));
        Some(Self { window, base, height, width, pitch, row, column })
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
