//! Which lanes of each value can reach an effect.

use crate::{idioms::is_lanewise, prelude::*};

/// Past either of these, nothing is known, which keeps time and memory linear.
const MAX_LANES: u64 = 1 << 24;
const MAX_SWEEPS: usize = 8;

pub struct Demanded<'c> {
    /// A value that is not here has no such lane.
    lanes: FxHashMap<Value<'c>, Vec<bool>>,
    /// Whether a block's argument has gained a lane, so that the branches to it must be looked at again.
    is_outdated: bool,
}

impl<'c> Demanded<'c> {
    /// `cfg` must be [plain](Cfg::is_plain).
    pub fn of(cfg: &Cfg<'c>) -> Option<Self> {
        let ops = cfg.ops();
        let operands = ops.iter().flat_map(|op| op.operands());
        (operands.map(|value| lane_count(value) as u64).sum::<u64>() <= MAX_LANES).then_some(())?;
        let mut demanded = Self { lanes: FxHashMap::default(), is_outdated: false };
        for _ in 0..MAX_SWEEPS {
            ops.iter().rev().for_each(|&op| demanded.pass_back(op));
            if !std::mem::take(&mut demanded.is_outdated) || cfg.blocks.len() == 1 {
                return Some(demanded);
            }
        }
        None
    }

    pub fn has(&self, value: Value<'c>, lane: u32) -> bool {
        self.lanes.get(&value).is_some_and(|lanes| lanes.get(lane as usize) == Some(&true))
    }

    fn list(&self, value: Value<'c>) -> Vec<u32> {
        let lanes = self.lanes.get(&value).into_iter().flatten();
        lanes.zip(0..).filter_map(|(&is_demanded, lane)| is_demanded.then_some(lane)).collect()
    }

    fn add(&mut self, value: Value<'c>, added: impl IntoIterator<Item = u32>) {
        let (lanes, mut has_gained) =
            (self.lanes.entry(value).or_insert_with(|| vec![false; lane_count(value)]), false);
        for lane in added {
            has_gained |= lanes.get_mut(lane as usize).is_some_and(|lane| !std::mem::replace(lane, true));
        }
        self.is_outdated |= has_gained && value.definition().is_none();
    }

    fn add_all(&mut self, values: impl IntoIterator<Item = Value<'c>>) {
        values.into_iter().for_each(|value| self.add(value, 0..lane_count(value) as u32));
    }

    fn pass_back(&mut self, op: Op<'c>) {
        let own = |this: &Self| this.list(op.result());
        let is_like_result = |value: &Value| lane_count(*value) == lane_count(op.result());
        match op.view() {
            View::Read(genx::Read { source, region, index: None }) => {
                self.add(source, own(self).into_iter().map(|lane| region.element(lane)));
            }
            View::Write(genx::Write { base, part, region, index: None, mask }) => {
                let lanes = part.shape().lanes;
                let written = Vec::from_iter((0..lanes).filter(|&lane| self.has(op.result(), region.element(lane))));
                let lane_of = region.inverse(lanes);
                self.add(base, own(self).into_iter().filter(|&at| mask.is_some() || lane_of(at).is_none()));
                self.add(part, written);
                self.add_all(mask);
            }
            View::Bitcast(genx::Bitcast { input }) => {
                let [from, to] = [input, op.result()].map(|value| value.shape().element.bits());
                let inputs = |lane: u32| lane * to / from..((lane + 1) * to).div_ceil(from);
                self.add(input, own(self).into_iter().flat_map(inputs));
            }
            // The simulator warns of a division by zero in any lane.
            View::Alu(genx::Alu { kind: AluOp::Sdiv | AluOp::Udiv | AluOp::Srem | AluOp::Urem, .. }) => {
                self.add_all(op.operands());
            }
            _ if is_lanewise(op) && op.operands().iter().all(is_like_result) => {
                let lanes = own(self);
                op.operands().into_iter().for_each(|input| self.add(input, lanes.iter().copied()));
            }
            _ if op.successors().is_empty() => self.add_all(op.operands()),
            _ => {
                let (edges, mut conditions) = (op.block().edges(), op.operands());
                for edge in edges {
                    conditions.truncate(conditions.len() - edge.arguments.len());
                    for (parameter, argument) in edge.target.arguments().into_iter().zip(edge.arguments) {
                        self.add(argument, self.list(parameter));
                    }
                }
                self.add_all(conditions);
            }
        }
    }
}

fn lane_count(value: Value) -> usize {
    value.ty().shape().map_or(1, |shape| shape.lanes as usize)
}
