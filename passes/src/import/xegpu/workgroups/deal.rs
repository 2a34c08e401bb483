//! Which tiles of a vector or a block each subgroup has under a layout.

use genx_diagnostics::Checked;
use genx_dialects::ir::SubgroupLayout;

/// Along a dimension, subgroup `s` starts at tile `(s - shift) / stride % parts`, and takes one more in each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub size: i64,
    pub tile: i64,
    parts: i64,
    stride: i64,
    shift: i64,
}

impl Cut {
    pub fn whole(size: i64) -> Self {
        Self { size, tile: size, parts: 1, stride: 1, shift: 0 }
    }

    /// `None` unless the subgroups take the same number of whole tiles.
    fn new(size: i64, tile: i64, parts: i64, stride: i64, first_subgroup: i64) -> Option<Self> {
        let tiles = (tile > 0 && size > 0 && size % tile == 0).then(|| size / tile)?;
        let parts = if parts % tiles == 0 { tiles } else { parts };
        let stride = if parts == 1 { 1 } else { stride };
        let cut = Self { size, tile, parts, stride, shift: first_subgroup % (parts * stride) };
        (tiles < parts || tiles % parts == 0).then_some(cut)
    }

    pub fn is_whole(self) -> bool {
        self.tile == self.size
    }

    pub fn rounds(self) -> i64 {
        (self.size / self.tile / self.parts).max(1)
    }
}

/// A cut for each dimension. A subgroup's tiles are in row-major order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal(pub Vec<Cut>);

impl Deal {
    pub fn whole(sizes: &[i64]) -> Self {
        Self(sizes.iter().map(|&size| Cut::whole(size)).collect())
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

    pub fn is_shifted(&self) -> bool {
        self.0.iter().any(|cut| cut.shift != 0)
    }

    pub fn sizes(&self) -> Vec<i64> {
        self.0.iter().map(|cut| cut.size).collect()
    }

    pub fn tile(&self) -> Vec<i64> {
        self.0.iter().map(|cut| cut.tile).collect()
    }

    pub fn rounds(&self) -> i64 {
        self.0.iter().map(|cut| cut.rounds()).product()
    }

    /// How many subgroups there can be before two have the same tile.
    pub fn owners(&self) -> i64 {
        self.0.iter().map(|cut| cut.parts.min(cut.size / cut.tile)).product()
    }

    /// Whether a subgroup has as many tiles of the same shape, wherever they lie.
    pub fn is_like(&self, other: &Self) -> bool {
        self.rounds() == other.rounds() && self.tile() == other.tile()
    }
}

/// How many subgroups `layout` is for.
pub fn subgroups(layout: &SubgroupLayout) -> Checked<i64> {
    let times = |all: i64, &parts: &i64| Some(all * parts).filter(|all| (1..=u16::MAX.into()).contains(all));
    layout
        .sg_layout
        .iter()
        .try_fold(1, times)
        .ok_or_else(|| format!("no group has {:?} subgroups for this layout", layout.sg_layout).into())
}
