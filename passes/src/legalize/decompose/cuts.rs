//! Where vectors are cut.
//!
//! The versions of one vector are a web, which has a seam between each two registers. A copy ties seams of
//! several webs together. A seam is cut if a contiguous part starts or ends there, and nothing needs both sides at once.

use std::ops::Range;

use crate::{
    idioms::{is_lanewise, parameter_for},
    prelude::*,
};

/// The most that a web's values times its seams may be, which keeps time and memory linear.
const MAX_WEB: usize = 1 << 20;
const MAX_LANES: u32 = 32;
/// As many as one message stores.
const STRIP_REGISTERS: u32 = 8;

#[derive(Default)]
struct Sets(Vec<usize>);

impl Sets {
    fn add(&mut self, count: usize) -> usize {
        let first = self.0.len();
        self.0.extend(first..first + count);
        first
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn unite(&mut self, x: usize, y: usize) {
        let (x, y) = (self.root(x), self.root(y));
        self.0[x.max(y)] = x.min(y);
    }
}

/// The set of the seams that must not be cut.
const WHOLE: usize = 0;

pub struct Cuts<'c> {
    grf_bytes: u32,
    cuts_strips: bool,
    /// The number of the seam that would be before the first lane.
    first_seams: FxHashMap<Value<'c>, usize>,
    seams: Sets,
    wanted: Vec<usize>,
    is_cut: Vec<bool>,
    is_kept: Vec<bool>,
}

impl<'c> Cuts<'c> {
    /// `None` if nothing is cut.
    pub fn of(cfg: &Cfg<'c>, grf_bytes: u32, cuts_strips: bool) -> Option<Self> {
        let (ops, (first_seams, wanted, is_cut, is_kept)) = (cfg.ops(), Default::default());
        let mut cuts = Self { grf_bytes, cuts_strips, first_seams, seams: Sets(vec![WHOLE]), wanted, is_cut, is_kept };
        (cuts_strips || ops.iter().any(|op| op.get::<genx::Write>().is_some() && cuts.has_seams(op.result())))
            .then_some(())?;
        cuts.find_webs(cfg, &ops);
        cfg.blocks[0].arguments().into_iter().for_each(|argument| cuts.keep_all(argument));
        ops.iter().for_each(|&op| cuts.note(op));
        let roots: Vec<_> = (0..cuts.seams.0.len()).map(|seam| cuts.seams.root(seam)).collect();
        let wanted = FxHashSet::from_iter(cuts.wanted.iter().map(|&seam| roots[seam]).filter(|&root| root != WHOLE));
        cuts.is_cut = roots.iter().map(|root| wanted.contains(root)).collect();
        cuts.is_kept = roots.iter().map(|&root| root == WHOLE).collect();
        (!wanted.is_empty()).then_some(cuts)
    }

    /// The lanes of each piece, if there are several.
    pub fn ranges(&self, value: Value<'c>) -> Option<Vec<Range<u32>>> {
        let lanes = self.first_seams.contains_key(&value).then(|| value.shape().lanes)?;
        let cuts = self.seams_in(value, 0..lanes).filter(|&(_, seam)| self.is_cut[seam]).map(|(lane, _)| lane);
        let ends: Vec<_> = [0].into_iter().chain(cuts).chain([lanes]).collect();
        (ends.len() > 2).then(|| ends.windows(2).map(|pair| pair[0]..pair[1]).collect())
    }

    /// Whether nothing needs the lanes on both sides of `lane` at once.
    pub fn allows(&self, value: Value<'c>, lane: u32) -> bool {
        self.seam_at(value, lane).is_some_and(|seam| !self.is_kept[seam])
    }

    /// The lanes from one seam to the next. Those of a predicate count as dwords.
    fn step(&self, value: Value) -> u32 {
        self.grf_bytes / if value.shape().is_mask() { 4 } else { value.shape().element.bytes() }
    }

    /// A constant has none, since any part of it is as good.
    fn has_seams(&self, value: Value) -> bool {
        value.ty().shape().is_some_and(|shape| shape.lanes > self.step(value)) && !is_free(value)
    }

    fn find_webs(&mut self, cfg: &Cfg<'c>, ops: &[Op<'c>]) {
        let arguments = cfg.blocks.iter().flat_map(|block| block.arguments());
        let values: Vec<_> =
            arguments.chain(ops.iter().flat_map(|op| op.results())).filter(|&it| self.has_seams(it)).collect();
        let (numbers, mut webs) = (FxHashMap::from_iter(values.iter().copied().zip(0..)), Sets::default());
        webs.add(values.len());
        for (number, value) in values.iter().enumerate() {
            // What a message loads is whole, but a loop can start from its strips.
            let starts_loop =
                |usage: &Use| !usage.user.successors().is_empty() && value.definition().is_some_and(|op| !op.is_pure());
            let uses = value.uses().into_iter().filter(|usage| !self.cuts_strips || !starts_loop(usage));
            let versions = uses.filter_map(next_version);
            versions.filter_map(|next| numbers.get(&next)).for_each(|&next| webs.unite(number, next));
        }
        let mut sizes = vec![0; values.len()];
        for (number, &value) in values.iter().enumerate() {
            let (root, count) = (webs.root(number), value.shape().lanes.div_ceil(self.step(value)) as usize);
            let first = if root == number { self.seams.add(count) } else { self.first_seams[&values[root]] };
            self.first_seams.insert(value, first);
            sizes[root] += 1;
            if sizes[root] == MAX_WEB / count {
                self.keep_all(value);
            }
        }
    }

    /// Those within `lanes`, each with the lane after it.
    fn seams_in(&self, value: Value<'c>, lanes: Range<u32>) -> impl Iterator<Item = (u32, usize)> + use<> {
        let known = self.first_seams.get(&value).map(|&first| (first, self.step(value)));
        let each = move |(first, step): (usize, u32)| {
            (lanes.start / step + 1..lanes.end.div_ceil(step))
                .map(move |number| (number * step, first + number as usize))
        };
        known.into_iter().flat_map(each)
    }

    fn seam_at(&self, value: Value<'c>, lane: u32) -> Option<usize> {
        let lanes = lane.checked_sub(1)?..value.shape().lanes.min(lane + 1);
        self.seams_in(value, lanes).next().map(|(_, seam)| seam)
    }

    fn keep(&mut self, value: Value<'c>, lanes: Range<u32>) {
        self.seams_in(value, lanes).for_each(|(_, seam)| self.seams.unite(seam, WHOLE));
    }

    fn keep_all(&mut self, value: Value<'c>) {
        if self.first_seams.contains_key(&value) {
            self.keep(value, 0..value.shape().lanes);
        }
    }

    /// Lets `value` be cut only at multiples of so many lanes.
    fn keep_groups(&mut self, value: Value<'c>, lanes: u32) {
        let others = self.seams_in(value, 0..value.shape().lanes).filter(|(lane, _)| lane % lanes != 0);
        others.for_each(|(_, seam)| self.seams.unite(seam, WHOLE));
    }

    /// The lanes of `part` are those of `whole` from `start` on.
    fn tie(&mut self, part: Value<'c>, whole: Value<'c>, start: u32) {
        if is_free(part) || is_free(whole) {
            return;
        }
        let lanes = part.shape().lanes;
        for (lane, seam) in self.seams_in(part, 0..lanes) {
            self.seams.unite(seam, self.seam_at(whole, start + lane).unwrap_or(WHOLE));
        }
        for (lane, seam) in self.seams_in(whole, start..start + lanes) {
            self.seams.unite(seam, self.seam_at(part, lane - start).unwrap_or(WHOLE));
        }
    }

    fn note(&mut self, op: Op<'c>) {
        let span = |region: Region, part: Value| region.offset..region.end(part.shape().lanes) as u32;
        match op.view() {
            View::Read(genx::Read { source, region, index: None }) if !source.shape().is_mask() => {
                match region.uniform_stride(op.result().shape().lanes) {
                    Some(1) => return self.tie(op.result(), source, region.offset),
                    Some(_) => {}
                    None => self.keep_groups(op.result(), region.width),
                }
                self.keep(source, span(region, op.result()));
            }
            View::Write(genx::Write { part, region, index: None, mask, .. }) if !part.shape().is_mask() => {
                let (whole, lanes) = (op.result(), span(region, part));
                if region.is_contiguous(part.shape().lanes) {
                    [part].into_iter().chain(mask).for_each(|each| self.tie(each, whole, lanes.start));
                    let ends = [lanes.start, lanes.end].map(|lane| self.seam_at(whole, lane));
                    self.wanted.extend(ends.into_iter().flatten());
                } else {
                    self.keep(whole, lanes);
                    [part].into_iter().chain(mask).for_each(|each| self.keep_all(each));
                }
            }
            View::Bitcast(genx::Bitcast { input }) if !input.shape().is_mask() && !op.result().shape().is_mask() => {}
            _ if is_lanewise(op) => {
                // An instruction takes two registers. Else the op needs nothing: it is done piece by piece.
                let values = [op.operands(), op.results()].concat();
                let widest = values.iter().map(|value| value.shape().element.bytes()).fold(1, u32::max);
                let strip = STRIP_REGISTERS * self.grf_bytes / widest.max(2);
                if self.cuts_strips {
                    let ends = (strip..op.result().shape().lanes).step_by(strip as usize);
                    self.wanted.extend(Vec::from_iter(ends.filter_map(|lane| self.seam_at(op.result(), lane))));
                }
                values
                    .into_iter()
                    .for_each(|value| self.keep_groups(value, MAX_LANES.min(2 * self.grf_bytes / widest)));
            }
            _ if !op.successors().is_empty() => {}
            _ => op.operands().into_iter().chain(op.results()).for_each(|value| self.keep_all(value)),
        }
    }
}

fn is_free(value: Value) -> bool {
    value.definition().is_some_and(|op| matches!(op.name(), "genx.undef" | "genx.constant"))
}

/// The value that is the same vector after this use, perhaps with some lanes changed.
fn next_version(usage: Use<'_>) -> Option<Value<'_>> {
    match usage.user.view() {
        View::Write(_) if usage.index == 0 => Some(usage.user.result()),
        View::Bitcast(genx::Bitcast { input }) => {
            Some(usage.user.result()).filter(|it| !it.shape().is_mask() && !input.shape().is_mask())
        }
        _ => parameter_for(usage),
    }
}
