//! Keeps matrices as the tiles that dpas and 2D block messages take, through lanewise ops and around loops.
//!
//! A lanewise op gives the same lanes however they are grouped. So each web of such ops and block arguments that touches
//! a product or a window is split into its tiles, and lanes move only at the web's edges, where the moves often cancel.

use std::{collections::VecDeque, rc::Rc};

use crate::{
    analysis::origins::{Origins, picks},
    idioms::{is_entered_by_branches, is_lanewise},
    prelude::*,
};

/// For each tile, the lanes of the whole that it has.
#[derive(Clone)]
pub struct Tiling(Rc<[Vec<i32>]>);

impl Tiling {
    /// Tiles of a row-major matrix, strip by strip from the left. In a tile, `packed` rows of a column are neighbours.
    pub fn of([rows, columns]: [u32; 2], [height, width]: [u32; 2], packed: u32) -> Self {
        let tile = move |top: u32, left: u32| {
            let lane = |lane| {
                (top + lane / (width * packed) * packed + lane % packed) * columns + left + lane / packed % width
            };
            (0..height.min(rows - top) * width).map(|at| lane(at) as i32).collect()
        };
        let strip = |left| (0..rows).step_by(height as usize).map(move |top| tile(top, left));
        Self((0..columns).step_by(width as usize).flat_map(strip).collect())
    }

    pub fn split<'c>(&self, b: &Builder<'c>, whole: Value<'c>) -> Vec<Value<'c>> {
        self.0.iter().map(|tile| b.shuffle(&[whole], tile.clone())).collect()
    }

    pub fn join<'c>(&self, b: &Builder<'c>, tiles: &[Value<'c>]) -> Value<'c> {
        let mut picks = vec![0; self.0.iter().map(Vec::len).sum()];
        (0..).zip(self.0.concat()).for_each(|(pick, lane)| picks[lane as usize] = pick);
        b.shuffle(tiles, picks)
    }

    /// The same tiles, in the vector of which the whole has these `picks`.
    fn through(&self, picks: &[i32]) -> Self {
        Self(self.0.iter().map(|tile| tile.iter().map(|&lane| picks[lane as usize]).collect()).collect())
    }

    /// Whether there is one tile, which is the whole as it is.
    pub fn is_trivial(&self) -> bool {
        self.0.len() == 1 && self.0[0].is_sorted()
    }
}

/// Splits the web at each of the `seeds`; of several tilings, by the first. Returns the shuffles that this adds.
pub fn split<'c>(cfg: &Cfg<'c>, b: &Builder<'c>, seeds: &[(Value<'c>, Tiling)]) -> Vec<Value<'c>> {
    let (ops, tilings) = (cfg.ops(), tilings(cfg, seeds));
    let mut splitter = Splitter { b, tiles: FxHashMap::default(), wholes: vec![], shuffles: vec![] };
    let parameters: FxHashMap<_, _> = cfg.blocks.iter().map(|&block| (block, block.arguments())).collect();
    for &block in &cfg.blocks {
        for (&whole, tiling) in parameters[&block].iter().filter_map(|whole| Some((whole, tilings.get(whole)?))) {
            let add = |tile: &Vec<_>| b.add_argument(block, whole.shape().with_lanes(tile.len() as u32));
            b.at_start(block).locate(whole.location());
            splitter.define(whole, tiling, tiling.0.iter().map(add).collect());
        }
    }
    for op in ops {
        let Some((whole, tiling)) = op.optional_result().and_then(|whole| Some((whole, tilings.get(&whole)?))) else {
            continue;
        };
        b.before(op);
        let operands: Vec<_> = op.operands().into_iter().map(|operand| splitter.tiles(operand, tiling)).collect();
        let copy = |number: usize| {
            let operands: Vec<_> = operands.iter().map(|tiles| tiles[number]).collect();
            b.copy_with(op, &operands, whole.shape().with_lanes(operands[0].shape().lanes))
        };
        splitter.define(whole, tiling, (0..tiling.0.len()).map(copy).collect());
    }
    for &block in cfg.blocks.iter().filter(|block| !block.edges().is_empty()) {
        let mut added = vec![];
        b.before(block.terminator());
        for edge in block.edges() {
            let passed = parameters[&edge.target].iter().zip(edge.arguments);
            added.push(
                passed
                    .filter_map(|(to, from)| Some(splitter.tiles(from, tilings.get(to)?)))
                    .collect::<Vec<_>>()
                    .concat(),
            );
        }
        b.change_terminator(block, |terminator| {
            terminator.edges_mut().iter_mut().zip(added).for_each(|(edge, tiles)| edge.arguments.extend(tiles));
        });
    }
    // The web's own ops and arguments are dead from here on.
    splitter.wholes.into_iter().for_each(|(whole, joined)| b.replace_uses(whole, joined));
    splitter.shuffles
}

struct Splitter<'a, 'c> {
    b: &'a Builder<'c>,
    tiles: FxHashMap<Value<'c>, Vec<Value<'c>>>,
    /// Each value of a web, and the same joined from its tiles.
    wholes: Vec<(Value<'c>, Value<'c>)>,
    shuffles: Vec<Value<'c>>,
}

impl<'c> Splitter<'_, 'c> {
    fn define(&mut self, whole: Value<'c>, tiling: &Tiling, tiles: Vec<Value<'c>>) {
        self.wholes.push((whole, *self.shuffles.push_mut(tiling.join(self.b, &tiles))));
        self.tiles.insert(whole, tiles);
    }

    fn tiles(&mut self, whole: Value<'c>, tiling: &Tiling) -> Vec<Value<'c>> {
        self.tiles.get(&whole).cloned().unwrap_or_else(|| {
            let tiles = tiling.split(self.b, whole);
            self.shuffles.extend(&tiles);
            tiles
        })
    }
}

/// The tiling of each value that is in a web with a seed, or in one that takes a seed in.
/// A web that another takes rearranged gets the tiles that this makes of its own.
fn tilings<'c>(cfg: &Cfg<'c>, seeds: &[(Value<'c>, Tiling)]) -> FxHashMap<Value<'c>, Tiling> {
    let mut neighbours: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for (from, to) in cfg.ops().into_iter().flat_map(flows).filter(|&(_, to)| is_in_a_web(to)) {
        neighbours.entry(from).or_default().push(to);
        neighbours.entry(to).or_default().extend(is_in_a_web(from).then_some(from));
    }
    let (mut tilings, around) = (FxHashMap::default(), |value| neighbours.get(&value).cloned().unwrap_or_default());
    let (mut seeds, mut origins) =
        (VecDeque::from_iter(seeds.iter().filter(|it| !it.1.is_trivial()).cloned()), Origins::default());
    while let Some((seed, tiling)) = seeds.pop_front() {
        let mut pending = if is_in_a_web(seed) { vec![seed] } else { around(seed) };
        let mut inputs = vec![seed];
        while let Some(value) = pending.pop() {
            tilings.entry(value).or_insert_with(|| {
                pending.extend(around(value));
                inputs.extend(value.definition().into_iter().flat_map(Op::operands));
                tiling.clone()
            });
        }
        let rearranged = inputs.into_iter().filter_map(|input| permutation_of_web(input, &mut origins));
        seeds.extend(rearranged.map(|(source, picks)| (source, tiling.through(&picks))));
    }
    tilings
}

/// The value of a web whose lanes `value` has in another order, and which lane each is.
fn permutation_of_web<'c>(value: Value<'c>, origins: &mut Origins<'c>) -> Option<(Value<'c>, Vec<i32>)> {
    let bytes = (!is_in_a_web(value) && value.splat_bits().is_none()).then(|| origins.of(value))?;
    let source =
        bytes[0].map(|origin| origin.0).filter(|&it| it != value && it.shape() == value.shape() && is_in_a_web(it))?;
    let picks = picks(&bytes, &[source], value.shape().element.bytes())?;
    (FxHashSet::from_iter(picks.iter().filter(|&&pick| pick >= 0)).len() == picks.len()).then_some((source, picks))
}

/// The operands of `op`, each with the result or the block argument that it goes into.
fn flows(op: Op<'_>) -> Vec<(Value<'_>, Value<'_>)> {
    let Some(terminator) = op.get::<Terminator>() else {
        return op.operands().into_iter().filter_map(|operand| Some((operand, op.optional_result()?))).collect();
    };
    terminator.edges().iter().flat_map(|edge| edge.arguments.iter().copied().zip(edge.target.arguments())).collect()
}

pub fn is_in_a_web(value: Value) -> bool {
    use View::*;
    let is_passed_by_branches = || !value.block().predecessors().is_empty() && is_entered_by_branches(value.block());
    let keeps_lanes = |op: Op| match op.view() {
        Bitcast(genx::Bitcast { input }) => input.shape().lanes == value.shape().lanes && is_in_a_web(input),
        view => is_lanewise(op) || matches!(view, Math(_)),
    };
    value.definition().map_or_else(is_passed_by_branches, keeps_lanes)
}
