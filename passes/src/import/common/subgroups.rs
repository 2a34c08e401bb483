//! What the work-items of a subgroup or a group do together. Where a thread is one work-item, so is a subgroup.

use genx_dialects::Scope;

use super::{
    builtins::{group_size, index_in_group},
    launch::allocate,
    reductions::Combiner,
};
use crate::{
    import::core::prelude::*,
    marks::marked,
    subgroup::{self, exchange, in_lane, is_active, lane_count, own_lane},
};

/// The subgroups of a kernel in MLIR that can tell their size and states none, as at `subgroup` level.
pub const USUAL_LANES: u32 = 16;
pub const REQUIRED_LANES: &str = "intel_reqd_sub_group_size";
/// The most in a group.
const MAX_SUBGROUPS: u64 = 128;

/// Whose values a work-item gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    All,
    UpToSelf,
    Earlier,
}

pub fn has_work_items(s: &Site) -> bool {
    s.frame.unit.function.describes_work_item()
}

/// For code that only a work-item can run. Unless the kernel states its size, a subgroup gets at least so many `lanes`.
pub fn require_work_items<'c>(s: &Site<'_, 'c>, lanes: u32) -> Result<'c> {
    s.support(has_work_items(s), "this is code for one work-item, which needs `--xegpu-op-level lane`, in a kernel or a function that is inlined")?;
    if s.frame.unit.source.attribute::<u32>(REQUIRED_LANES).or(Function(s.frame.unit.source).lanes()).is_none() {
        s.b.reserve(s.frame.unit.function, Function::LANES, lanes.clamp(USUAL_LANES, 32).next_power_of_two());
    }
    Ok(())
}

/// Says that `values` are the same in all lanes, for an op that a subgroup does together.
pub fn for_subgroup<'c>(s: &Site<'_, 'c>, values: &mut [Value<'c>]) -> Result<'c> {
    if has_work_items(s) {
        require_work_items(s, USUAL_LANES)?;
        values.iter_mut().for_each(|value| *value = in_lane(s.b, *value, 0));
    }
    Ok(())
}

/// Says that a subgroup computes `result` together.
pub fn once<'c>(s: &Site<'_, 'c>, result: Value<'c>) -> Value<'c> {
    result
        .definition()
        .into_iter()
        .filter(|_| has_work_items(s))
        .for_each(|op| s.b.set_attribute(op, subgroup::ONCE, ()));
    result
}

/// A thread's kernel that asks for larger subgroups runs all the same, as long as it cannot tell.
pub fn require_stated_size<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let size = s.frame.unit.source.attribute::<u32>(REQUIRED_LANES).unwrap_or(1);
    let fault = format_args!(
        "the kernel needs subgroups of {size} work-items, and only `--xegpu-op-level lane` has more than one"
    );
    s.support(size == 1 || has_work_items(s), fault)
}

pub fn subgroup_id<'c>(b: &Builder<'c>) -> Value<'c> {
    b.alu(AluOp::Udiv, &[in_lane(b, index_in_group(b), 0), lane_count(b)])
}

pub fn subgroup_count<'c>(b: &Builder<'c>) -> Value<'c> {
    b.alu(AluOp::Udiv, &[b.add(group_size(b), b.alu_by(AluOp::Sub, lane_count(b), 1)), lane_count(b)])
}

/// Four dwords, of which no subgroup needs more than the first.
pub fn as_ballot<'c>(b: &Builder<'c>, bits: Value<'c>) -> Value<'c> {
    b.insert(b.int(Element::I32.vector(4), 0), bits, 0)
}

/// The bits of the lanes below `end`, which is up to 32.
pub fn lanes_below<'c>(b: &Builder<'c>, end: Value<'c>) -> Value<'c> {
    let (ones, none) = (b.int(end.shape(), -1), b.int(end.shape(), 0));
    b.select(b.icmp(IntRelation::Eq, end, none), none, b.lshr(ones, b.sub(b.int(end.shape(), 32), end)))
}

/// Of the lanes that are on. `identity` is for a work-item that has no earlier one.
pub fn in_subgroup<'c>(
    b: &Builder<'c>,
    combiner: &Combiner<'_, 'c>,
    among: Among,
    own: Value<'c>,
    identity: Value<'c>,
) -> Value<'c> {
    let value = combiner.enabled_lanes(own, Some(is_active(b)));
    let all =
        b.value(genx::Combine { combination: combiner.combination(), value, scan: among != Among::All }, own.shape());
    if among != Among::Earlier {
        return all;
    }
    let before = exchange(b, all, b.alu_by(AluOp::Sub, own_lane(b), 1));
    b.select(b.icmp_to(IntRelation::Eq, own_lane(b), 0), identity, combiner.combine(identity, before))
}

/// Of each cluster of `size` lanes that are `stride` apart.
pub fn in_clusters<'c>(
    b: &Builder<'c>,
    combiner: &Combiner<'_, 'c>,
    own: Value<'c>,
    size: u32,
    stride: u32,
) -> Value<'c> {
    let with_partner = |value, distance: u32| {
        combiner.combine(value, exchange(b, value, b.alu_by(AluOp::Xor, own_lane(b), distance.into())))
    };
    (0..size.ilog2()).map(|step| stride << step).fold(combiner.enabled_lanes(own, Some(is_active(b))), with_partner)
}

pub fn in_group<'c>(
    s: &Site<'_, 'c>,
    combiner: &Combiner<'_, 'c>,
    among: Among,
    own: Value<'c>,
    identity: Value<'c>,
) -> Result<'c, Value<'c>> {
    let (b, slots) = (s.b, s.check(Slots::of(s.b, own.shape()))?);
    let (id, total) = (subgroup_id(b), in_subgroup(b, combiner, Among::All, own, identity));
    slots.fill(id, total, None);
    let count = if among == Among::All { subgroup_count(b) } else { id };
    let others = fold(b, identity, 0, count, |sum, subgroup| Ok(combiner.combine(sum, slots.load(subgroup))))?;
    slots.meet();
    Ok(if among == Among::All {
        others
    } else {
        combiner.combine(others, in_subgroup(b, combiner, among, own, identity))
    })
}

/// As [`in_group`] among all, for a `combine` that has no identity.
pub fn fold_group<'c>(
    b: &Builder<'c>,
    own: Value<'c>,
    mut combine: impl FnMut(Value<'c>, Value<'c>) -> Result<'c, Value<'c>>,
) -> Result<'c, Value<'c>> {
    let slots = Slots::of(b, own.shape()).map_err(|refusal| b.location().error(refusal))?;
    let lanes = b.alu(AluOp::Ctpop, &[subgroup::ballot(b, None)]);
    let total = fold(b, in_lane(b, own, 0), 1, lanes, |sum, lane| combine(sum, exchange(b, own, lane)))?;
    slots.fill(subgroup_id(b), total, None);
    let first = slots.load(b.int(lanes.shape(), 0));
    let all = fold(b, first, 1, subgroup_count(b), |sum, subgroup| combine(sum, slots.load(subgroup)))?;
    slots.meet();
    Ok(all)
}

/// The value of the work-item with that `index` in the group.
pub fn from_work_item<'c>(s: &Site<'_, 'c>, own: Value<'c>, index: Value<'c>) -> Result<'c, Value<'c>> {
    let (b, slots) = (s.b, s.check(Slots::of(s.b, own.shape()))?);
    let first = b.int(index.shape(), 0);
    slots.fill(first, own, Some(b.icmp(IntRelation::Eq, index_in_group(b), index)));
    let value = slots.load(first);
    slots.meet();
    Ok(value)
}

/// A loop that takes `start` through `step` with each number from `first` up to `end`.
fn fold<'c>(
    b: &Builder<'c>,
    start: Value<'c>,
    first: i64,
    end: Value<'c>,
    step: impl FnOnce(Value<'c>, Value<'c>) -> Result<'c, Value<'c>>,
) -> Result<'c, Value<'c>> {
    let [header, body, exit] = b.new_blocks();
    b.op(Terminator::Jump(Edge { target: header, arguments: vec![start, b.int(end.shape(), first)] }));
    let [sum, number] = [start, end].map(|value| b.add_argument(header, value.shape()));
    let goes_on = b.at_end(header).icmp(IntRelation::Ult, number, end);
    b.op(Terminator::Branch(goes_on, [body, exit].map(|target| Edge { target, arguments: vec![] })));
    b.at_end(body);
    let next = step(sum, number)?;
    b.op(Terminator::Jump(Edge { target: header, arguments: vec![next, b.alu_by(AluOp::Add, number, 1)] }));
    b.at_end(exit);
    Ok(sum)
}

/// Room in shared local memory for a value of each subgroup.
struct Slots<'a, 'c> {
    b: &'a Builder<'c>,
    start: Value<'c>,
    shape: Shape,
}

impl<'a, 'c> Slots<'a, 'c> {
    const ACCESS: Access = Access { space: Space::Slm, align: 4, is_volatile: false };

    fn of(b: &'a Builder<'c>, shape: Shape) -> Checked<Self> {
        let bytes = MAX_SUBGROUPS * u64::from(shape.bytes().next_multiple_of(Self::ACCESS.align));
        Ok(Self {
            b,
            start: allocate(b, Some("values of a group".to_owned()), bytes, Self::ACCESS.align.into())?,
            shape,
        })
    }

    fn address(&self, slot: Value<'c>) -> Value<'c> {
        self.b.add(
            self.start,
            self.b.alu_by(AluOp::Mul, slot, self.shape.bytes().next_multiple_of(Self::ACCESS.align).into()),
        )
    }

    /// Waits until the others have filled theirs.
    fn fill(&self, slot: Value<'c>, value: Value<'c>, mask: Option<Value<'c>>) {
        let mask = mask.map(|mask| self.b.splat(mask, self.shape.lanes));
        self.b.op(genx::Store { access: Self::ACCESS, address: self.address(slot), value, mask });
        self.meet();
    }

    fn load(&self, slot: Value<'c>) -> Value<'c> {
        self.b.value(
            genx::Load { access: Self::ACCESS, address: self.address(slot), mask: None, passthru: None },
            self.shape,
        )
    }

    fn meet(&self) {
        let only_shared = genx_visa::Mark::Excludes(genx_visa::Reach::Global);
        marked(self.b, [only_shared], || self.b.op(genx::Fence { scope: Scope::Group }));
        self.b.op(genx::Barrier {});
    }
}
