//! Which tiles of a vector each subgroup has under a layout.
//!
//! A subgroup keeps its tiles side by side in one vector of the same rank, its *share*. So most ops only change their types.

use std::ops::Range;

use genx_diagnostics::Checked;
use genx_dialects::ir::SubgroupLayout;
use rustc_hash::FxHashSet;

/// More than any device has in a group.
pub const MAX_SUBGROUPS: i64 = 1024;

/// Along a dimension, subgroup `s` starts at tile `(s + shift) / stride % parts % owners`, and takes one more each `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    pub tile: i64,
    pub owners: i64,
    pub parts: i64,
    pub stride: i64,
    pub shift: i64,
}

impl Cut {
    pub const WHOLE: Self = Self { tile: 1, owners: 1, parts: 1, stride: 1, shift: 0 };

    /// `None` unless the subgroups take the same number of whole tiles.
    fn new(size: i64, tile: i64, parts: i64, stride: i64, first_subgroup: i64) -> Option<Self> {
        if tile >= size || parts == 1 {
            return Some(Self::WHOLE);
        }
        let owners = (tile > 0).then(|| parts.min(size / tile))?;
        let parts = if parts % owners == 0 { owners } else { parts };
        let cut = Self { tile, owners, parts, stride, shift: (-first_subgroup).rem_euclid(parts * stride) };
        (size % cut.period() == 0).then_some(cut)
    }

    pub fn is_whole(self) -> bool {
        self.owners == 1
    }

    pub fn period(self) -> i64 {
        self.tile * self.owners
    }

    /// The same cut of a dimension that has `times / over` as many elements.
    pub fn scaled(self, times: i64, over: i64) -> Option<Self> {
        let tile = self.tile * times;
        if self.is_whole() { Some(self) } else { (tile % over == 0).then_some(Self { tile: tile / over, ..self }) }
    }

    /// The tiles in a share of this size.
    pub fn tile_in(self, share: i64) -> i64 {
        if self.is_whole() { share } else { self.tile }
    }

    /// Where element number `at` of the first owner's share lies in the whole.
    pub fn place(self, at: i64) -> i64 {
        at / self.tile * self.period() + at % self.tile
    }

    fn owner(self, subgroup: i64) -> i64 {
        (subgroup + self.shift) / self.stride % self.parts % self.owners
    }
}

/// A cut for each dimension.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Deal(pub Vec<Cut>);

impl Deal {
    pub fn whole(rank: usize) -> Self {
        Self(vec![Cut::WHOLE; rank])
    }

    /// What is still open stays whole.
    pub fn decided(cuts: &[Option<Cut>]) -> Self {
        Self(cuts.iter().map(|cut| cut.unwrap_or(Cut::WHOLE)).collect())
    }

    pub fn stated(&self) -> Vec<Option<Cut>> {
        self.0.iter().copied().map(Some).collect()
    }

    /// Subgroups count from `first_subgroup`.
    pub fn of(layout: &SubgroupLayout, sizes: &[i64], first_subgroup: i64) -> Checked<Self> {
        let SubgroupLayout { sg_layout, sg_data, order, sliced } = layout;
        let rank = sg_layout.len() as i64;
        let order = if order.is_empty() { (0..rank).rev().collect() } else { order.clone() };
        let kept: Vec<_> = (0..rank).filter(|at| !sliced.contains(at)).collect();
        subgroups(layout)?;
        if kept.len() != sizes.len() || order.len() as i64 != rank || !(0..rank).all(|at| order.contains(&at)) {
            return Err(format!("the layout does not fit the {} dimensions of the data", sizes.len()).into());
        }
        let cut = |(at, &size): (i64, &i64)| {
            let parts = sg_layout[at as usize];
            let tile = sg_data.get(at as usize).copied().or((size % parts == 0).then_some(size / parts));
            let stride = order.iter().take_while(|&&faster| faster != at).map(|&at| sg_layout[at as usize]).product();
            tile.and_then(|tile| Cut::new(size, tile, parts, stride, first_subgroup)).ok_or_else(|| {
                format!("the layout does not divide {size} elements evenly among {parts} subgroups").into()
            })
        };
        kept.into_iter().zip(sizes).map(cut).collect::<Checked<_>>().map(Self)
    }

    pub fn is_whole(&self) -> bool {
        self.0.iter().all(|cut| cut.is_whole())
    }

    /// How many different shares there are.
    pub fn owners(&self) -> i64 {
        self.0.iter().fold(1, |all, cut| all.saturating_mul(cut.owners))
    }

    /// Whether each share is with one of the `crew`. It is not if two dimensions are cut by the same part of the id.
    pub fn is_covered_by(&self, crew: &Range<i64>) -> bool {
        let share = |subgroup| self.0.iter().fold(0, |number, cut| number * cut.owners + cut.owner(subgroup));
        self.owners() <= crew.end - crew.start
            && crew.clone().map(share).collect::<FxHashSet<_>>().len() as i64 == self.owners()
    }

    /// Whether each subgroup has all that it would have under `other`.
    pub fn includes(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own.is_whole() || own == other)
    }

    pub fn share_of(&self, sizes: &[i64]) -> Vec<i64> {
        sizes.iter().zip(&self.0).map(|(size, cut)| size / cut.owners).collect()
    }

    pub fn whole_of(&self, share: &[i64]) -> Vec<i64> {
        share.iter().zip(&self.0).map(|(size, cut)| size * cut.owners).collect()
    }

    pub fn tile_in(&self, share: &[i64]) -> Vec<i64> {
        share.iter().zip(&self.0).map(|(&size, cut)| cut.tile_in(size)).collect()
    }
}

/// How many subgroups `layout` is for.
pub fn subgroups(layout: &SubgroupLayout) -> Checked<i64> {
    let times = |all: i64, &parts: &i64| Some(all * parts).filter(|all| (1..=MAX_SUBGROUPS).contains(all));
    layout
        .sg_layout
        .iter()
        .try_fold(1, times)
        .ok_or_else(|| format!("no group has {:?} subgroups for this layout", layout.sg_layout).into())
}

/// The first element of each box of `piece` that makes up one of `sizes`, in row-major order.
pub fn corners(sizes: &[i64], piece: &[i64]) -> Vec<Vec<i64>> {
    sizes.iter().zip(piece).fold(vec![vec![]], |corners, (&size, &step)| {
        let along = |corner: Vec<i64>| (0..size).step_by(step as usize).map(move |at| [&corner[..], &[at]].concat());
        corners.into_iter().flat_map(along).collect()
    })
}

pub fn gcd(x: i64, y: i64) -> i64 {
    if y == 0 { x } else { gcd(y, x % y) }
}
