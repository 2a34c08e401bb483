//! Chooses for each window between 2D block messages, an access for each row, and a choice at run time.

use genx_dialects::{Cache, CachePolicy, DataSize, Window};

use super::{
    blocks,
    guards::{self, Guard, GuardPlan},
    lines, rows, rules, strips, versions,
};
use crate::{
    access::per_lane::MessageAction,
    analysis::{
        alignment::Alignments,
        crowding::{Crowding, room},
    },
    memory::check::cache_fault,
    optimize::hoist::add_preheaders,
    planning::features,
    prelude::*,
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

lowerings! {
    /// They leave their ops, which know where each window is, until the guards are built.
    static PATTERNS(&mut Blocks<'c>) = {
        "load-window": genx::LoadWindow => load,
        "store-window": genx::StoreWindow => store,
        "prefetch-window": genx::PrefetchWindow => prefetch,
        "prefetch-lines": genx::Prefetch => prefetch_lines,
    }
}

/// The windows of a function that become 2D block messages.
struct Blocks<'c> {
    device: &'static Device,
    /// The row and the column of each.
    corners: FxHashMap<Op<'c>, [Value<'c>; 2]>,
    sent: FxHashMap<Op<'c>, blocks::Sent<'c>>,
    /// Of the other windows, those behind a test that their rows lie on dwords.
    aligned: FxHashSet<Op<'c>>,
    crowded: FxHashSet<Op<'c>>,
}

impl<'c> Blocks<'c> {
    /// Lets `send` make the messages of `window`, if it is one of these.
    fn send(&mut self, window: Op<'c>, send: impl FnOnce(Located<'c>, &Device) -> blocks::Sent<'c>) -> Option<()> {
        let &[row, column] = self.corners.get(&window)?;
        self.sent.insert(window, send(Located { row, column, ..Located::of(window)? }, self.device));
        Some(())
    }
}

pub fn run(context: &mut PassContext, target: &Target) -> Option<()> {
    pass::each_function_with(context, PATTERNS, |function, b, set| {
        let (device, crowded) = (target.device, crowded_loads(function, &target.within(function)));
        let (GuardPlan { guards, corners }, aligned) = plan(function, b, device);
        let mut blocks = Blocks { device, corners, sent: FxHashMap::default(), aligned, crowded };
        set.apply_to_each(function.ops(), |rule, op| rule(op, b, &mut blocks))?;
        guards.into_iter().for_each(|guard| test_at_run_time(guard, &blocks, b));
        function.ops().into_iter().filter(|&op| super::is_access(op)).for_each(|op| b.erase(op));
        Ok(())
    })
}

/// Those whose data is live where the registers run out.
fn crowded_loads<'c>(function: Function<'c>, target: &Target) -> FxHashSet<Op<'c>> {
    let Some(Crowding { pressure, ranges, .. }) = Crowding::before_layout(&Cfg::of(function), room(target)) else {
        return FxHashSet::default();
    };
    let is_crowded = |op: &Op<'c>| {
        op.get::<genx::LoadWindow>().is_some()
            && ranges.get(&op.result()).is_some_and(|it| pressure.peak(it) > room(target))
    };
    function.ops().into_iter().filter(is_crowded).collect()
}

/// Judges all windows at once, since lowering one makes values that the analyses don't know.
fn plan<'c>(function: Function<'c>, b: &Builder<'c>, device: &Device) -> (GuardPlan<'c>, FxHashSet<Op<'c>>) {
    lines::lower(function, b);
    let cfg = Cfg::of(function);
    let (proven, hoped) = (Alignments::of(function, &cfg), Alignments::trusting(function, &cfg));
    let fits = |&(op, at): &(Op<'c>, Located<'c>)| {
        let remark = |rule: &_| op.location().remark(format_args!("2D block messages cannot make this access: {rule}"));
        device.block_2d && rules::broken(op, at, &hoped).inspect(remark).is_none()
    };
    let windows =
        cfg.ops().into_iter().filter(|&op| super::is_access(op)).filter_map(|op| Some((op, Located::of(op)?)));
    let (blocks, others): (Vec<_>, Vec<_>) = windows.partition(fits);
    let others = others.into_iter().filter(|(op, _)| op.get::<genx::PrefetchWindow>().is_none());
    let others: Vec<_> = others.map(|(op, at)| (op, rows::may_be_aligned(at, &proven, &hoped))).collect();
    // From the end, so that splitting a block moves each op once.
    let is_tested = |&(op, for_alignment): &(Op<'c>, bool)| {
        Located::of(op).is_some_and(|at| rows::test(b, op, at, for_alignment)) && for_alignment
    };
    let aligned = others.into_iter().rev().filter(is_tested).map(|(op, _)| op).collect();
    add_preheaders(&Cfg::of(function), b);
    (guards::plan(function, &Cfg::of(function), blocks.into_iter().map(|(op, _)| op).collect(), b), aligned)
}

fn load<'c>(op: Op<'c>, _: genx::LoadWindow, b: &Builder<'c>, blocks: &mut Blocks<'c>) -> Option<()> {
    let (is_aligned, is_crowded) = (blocks.aligned.contains(&op), blocks.crowded.contains(&op));
    let by_rows =
        || Located::of(op).map(|at| b.replace_uses(op.result(), rows::load(b, at, op.result().shape(), is_aligned)));
    blocks.send(op, |at, device| blocks::load(b, at, op.result(), device, is_crowded)).or_else(by_rows)
}

fn store<'c>(op: Op<'c>, store: genx::StoreWindow<'c>, b: &Builder<'c>, blocks: &mut Blocks<'c>) -> Option<()> {
    let is_aligned = blocks.aligned.contains(&op);
    let by_rows = || Located::of(op).map(|at| rows::store(b, at, store.value, is_aligned));
    blocks.send(op, |at, device| blocks::store(b, at, store.value, device)).or_else(by_rows)
}

/// A window that is no block is not prefetched.
fn prefetch<'c>(op: Op<'c>, _: genx::PrefetchWindow, b: &Builder<'c>, blocks: &mut Blocks<'c>) -> Option<()> {
    blocks.send(op, |at, device| blocks::prefetch(b, at, device))
}

/// Only LSC has prefetches.
fn prefetch_lines<'c>(_: Op, prefetch: genx::Prefetch<'c>, b: &Builder<'c>, blocks: &mut Blocks) -> Option<()> {
    let genx::Prefetch { l1, l3, address } = Some(prefetch).filter(|_| !features::needs_legacy(blocks.device))?;
    let (message, cache) =
        (Message::new(Space::Global, DataSize::D8u32), cache(l1, l3, MessageAction::Prefetch, blocks.device));
    b.op(lsc::Prefetch { message, address, mask: None, cache, block: false });
    Some(())
}

/// Copies the code that `guard` covers, with strips in place of its 2D block messages, for when its test fails.
fn test_at_run_time<'c>(guard: Guard<'c>, blocks: &Blocks<'c>, b: &Builder<'c>) {
    guard.windows[0]
        .location()
        .remark("the rules of 2D block messages are not proven here, and are tested at run time");
    let copies = versions::branch(&guard.region, guard.holds, b);
    let messages = guard.windows.iter().flat_map(|window| &blocks.sent[window]);
    messages.rev().for_each(|(message, _)| strips::sink(b, copies[message]));
    for window in guard.windows.iter().rev() {
        for (message, placed) in blocks.sent[window].iter().rev() {
            let at = Located::of(copies[window]).expect("the copy of a window");
            strips::replace_message(b, copies[message], at, *placed, blocks.device.grf_bytes);
        }
    }
}

impl<'c> Located<'c> {
    pub fn of(op: Op<'c>) -> Option<Self> {
        let window = op.attribute("window")?;
        let [base, height, width, pitch, row, column] = std::array::from_fn(|index| op.operand(index));
        Some(Self { window, base, height, width, pitch, row, column })
    }
}

/// The hints, if the device allows them together. A prefetch that asks for no cache would do nothing.
pub fn cache(l1: CachePolicy, l3: CachePolicy, action: MessageAction, device: &Device) -> Option<Cache> {
    let is_given = (l1, l3) != (CachePolicy::Default, CachePolicy::Default);
    let asked = Some(Cache { l1, l3 }).filter(|&cache| is_given && cache_fault(cache, action, device).is_none());
    asked.or((action == MessageAction::Prefetch).then_some(Cache { l1: CachePolicy::Cached, l3: CachePolicy::Cached }))
}
