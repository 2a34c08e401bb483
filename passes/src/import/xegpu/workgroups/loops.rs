//! An op as a nest of loops, which the dimensions of its vectors follow. To deal an op out is to cut its loops.

use super::{
    deal::{Cut, Deal, gcd},
    memories,
};
use crate::{
    import::{core::numbers, mlir::upstream::extents, types::lane_type},
    prelude::*,
};

/// A dimension that takes `scale` elements in each step of loop number `at`.
#[derive(Clone, Copy)]
pub struct Link {
    pub at: usize,
    pub scale: i64,
}

/// One for each dimension of a value. A dimension that follows no loop must be whole.
pub type Links = Vec<Option<Link>>;

#[derive(Clone, Default)]
pub struct Loops {
    /// For each loop, what the period of a cut must divide.
    pub granules: Vec<i64>,
    /// Those of a vector or a block descriptor; none for any other operand.
    pub operands: Vec<Links>,
    /// Those of each result.
    pub result: Links,
}

impl Loops {
    /// An op that is not known here has no loops, so each subgroup does all of it.
    pub fn of(op: Op) -> Self {
        let is_private = memories::source(op).is_some_and(|memory| memories::Memories::of(memory).is_private());
        let known = (!is_private && op.block().parent().name() != "vector.mask").then(|| known(op)).flatten();
        let mut loops = known.unwrap_or_default();
        loops.operands.resize(op.operand_count(), vec![]);
        for (links, operand) in loops.operands.iter_mut().zip(op.operands()) {
            links.resize(extents(operand).len(), None);
        }
        loops
    }

    /// Takes from `cuts` what it says of the loops that `chosen` still leaves open, as far as `is_allowed` agrees.
    pub fn learn(
        &self,
        chosen: &mut [Option<Cut>],
        links: &[Option<Link>],
        cuts: &[Option<Cut>],
        is_allowed: impl Fn(&[Option<Cut>]) -> bool,
    ) {
        for (&Link { at, scale }, cut) in links.iter().zip(cuts).filter_map(|(link, cut)| link.as_ref().zip(*cut)) {
            if chosen[at].is_none() {
                chosen[at] = cut.scaled(1, scale).filter(|cut| self.granules[at] % cut.period() == 0);
                chosen[at] = chosen[at].filter(|cut| cut.is_whole() || is_allowed(chosen));
            }
        }
    }

    /// The cuts that come nearest to giving the result under `deal`.
    pub fn giving(&self, deal: &Deal) -> Deal {
        let mut cuts = vec![None; self.granules.len()];
        self.learn(&mut cuts, &self.result, &deal.stated(), |_| true);
        Deal::decided(&cuts)
    }

    /// The loops that the operands have, and the result lacks.
    pub fn reduced(&self) -> impl Iterator<Item = usize> {
        (0..self.granules.len()).filter(|&at| !self.result.iter().flatten().any(|link| link.at == at))
    }

    /// A loop for each of the `sizes`, which all vectors of `op` follow from their first dimension on.
    fn alike(op: Op, sizes: Vec<i64>) -> Self {
        let links = |value: Value| following(0..extents(value).len().min(sizes.len()));
        let (operands, result) = (op.operands().into_iter().map(links).collect(), op.optional_result().map(links));
        Self { granules: sizes, operands, result: result.unwrap_or_default() }
    }
}

/// How a value of this rank is dealt out, if its op's loops are cut so.
pub fn deal_of(links: &[Option<Link>], rank: usize, loops: &Deal) -> Deal {
    let cut = |at: usize| links.get(at).copied().flatten().and_then(|link| loops.0[link.at].scaled(link.scale, 1));
    Deal((0..rank).map(|at| cut(at).unwrap_or(Cut::WHOLE)).collect())
}

pub fn is_vector(value: Value) -> bool {
    matches!(value.ty().kind(), TypeKind::Vector(..))
}

fn following(loops: impl IntoIterator<Item = usize>) -> Links {
    loops.into_iter().map(|at| Some(Link { at, scale: 1 })).collect()
}

/// The last `count` of `rank` dimensions follow the loops.
fn trailing(rank: usize, count: usize) -> Links {
    [vec![None; rank - count], following(0..count)].concat()
}

fn known(op: Op) -> Option<Loops> {
    let (of, result) = (|operand| extents(op.operand(operand)), op.optional_result().map(extents).unwrap_or_default());
    let (rank, all) = (result.len(), following(0..result.len()));
    let of_result = |operands| Loops { granules: result.clone(), operands, result: all.clone() };
    let is_unmasked = || op.operand_group(3).is_empty();
    let has_scalars = |source: usize, rank: usize| matches!(op.operand(source).ty().kind(), TypeKind::MemRef(it) if lane_type(it.element) == it.element && it.sizes.len() >= rank);
    Some(match op.name() {
        "xegpu.load_nd" => block_load(op)?,
        "xegpu.store_nd" if of(0) == of(1) => Loops::alike(op, of(0)),
        "xegpu.prefetch_nd" => Loops::alike(op, of(0)),
        "xegpu.load" | "xegpu.store" | "xegpu.prefetch" => scattered(op)?,
        "xegpu.load_matrix" if op.operand(0).ty().mem_desc()?.sizes.len() == rank => of_result(vec![]),
        "xegpu.store_matrix" if op.operand(1).ty().mem_desc()?.sizes.len() == of(0).len() => Loops::alike(op, of(0)),
        "vector.load" if has_scalars(0, rank) => of_result(vec![]),
        "vector.store" if has_scalars(1, of(0).len()) => Loops::alike(op, of(0)),
        "vector.transfer_read" if is_unmasked() && has_scalars(0, 0) => of_result(vec![]),
        "vector.transfer_write" if is_unmasked() && has_scalars(1, 0) => Loops::alike(op, of(0)),
        "xegpu.dpas" => systolic(op)?,
        "vector.contract" => contraction(op)?,
        "vector.outerproduct" if rank == 2 => of_result(vec![following([0]), following([1]), all.clone()]),
        "vector.multi_reduction" => {
            let (source, reduced) = (of(0), numbers(op, "reduction_dims"));
            let kept = following((0..source.len()).filter(|&at| !reduced.contains(&(at as i64))));
            Loops { operands: vec![following(0..source.len()), kept.clone()], granules: source, result: kept }
        }
        "vector.broadcast" => {
            let source = of(0);
            let link = |(at, &size)| (size > 1).then_some(Link { at, scale: 1 });
            of_result(vec![(rank - source.len()..).zip(&source).map(link).collect()])
        }
        "vector.transpose" => {
            let result = following(numbers(op, "permutation").into_iter().map(|at| at as usize));
            Loops { granules: of(0), operands: vec![all], result }
        }
        "vector.shape_cast" => reshaping(&of(0), &result),
        "vector.bitcast" | "vector.interleave" | "vector.deinterleave" => {
            let granules: Vec<_> = of(0).into_iter().zip(&result).map(|(from, &to)| gcd(from, to)).collect();
            let links = |sizes: Vec<i64>| -> Links {
                sizes.into_iter().enumerate().map(|(at, size)| Some(Link { at, scale: size / granules[at] })).collect()
            };
            Loops { operands: vec![links(of(0)); op.operand_count()], result: links(result), granules }
        }
        "vector.extract" => of_result(vec![trailing(of(0).len(), rank)]),
        "vector.insert" => {
            let (part, whole) = (of(0).len(), trailing(rank, of(0).len()));
            Loops { granules: of(0), operands: vec![following(0..part), whole.clone()], result: whole }
        }
        "vector.shuffle" if rank > 1 => {
            let rows = trailing(rank, rank - 1);
            Loops { granules: result[1..].to_vec(), operands: vec![rows.clone(); 2], result: rows }
        }
        "vector.extract_strided_slice" => slicing(op, &of(0), &result, vec![all.clone()]),
        "vector.insert_strided_slice" => {
            slicing(op, &result, &of(0), vec![following(rank - of(0).len()..rank), all.clone()])
        }
        "vector.step" | "vector.create_mask" | "vector.constant_mask" | "ub.poison" => of_result(vec![]),
        name => {
            let is_lanewise = ["arith.", "math."].iter().any(|dialect| name.starts_with(dialect))
                || matches!(name, "vector.fma" | "xegpu.convert_layout" | "builtin.unrealized_conversion_cast");
            let fits = |value: &Value| is_vector(*value) && extents(*value) == result || extents(*value).is_empty();
            (is_lanewise && [op.operands(), op.results()].concat().iter().all(fits))
                .then(|| Loops::alike(op, result))?
        }
    })
}

/// The blocks of an array lie a whole block apart, so their columns are not cut.
fn block_load(op: Op) -> Option<Loops> {
    let (ty, result) = (op.operand(0).ty().tensor_desc()?, extents(op.result()));
    let (mut granules, rank) = (ty.sizes, extents(op.operand(0)).len());
    (result.iter().product::<i64>() == granules.iter().product::<i64>() * ty.array_length).then_some(())?;
    let (mut block, mut links) = (following(0..rank), following(0..rank));
    if numbers(op, "transpose") == [1, 0] {
        links.reverse();
    }
    if op.attribute::<()>("packed").is_some() && rank == 2 {
        let (at, scale) = (links[0]?.at, *result.last()?);
        (block[at], granules[at]) = (Some(Link { at, scale }), granules[at] / scale);
    }
    if ty.array_length > 1 {
        granules[rank - 1] = 1;
        links.insert(0, None);
    }
    Some(Loops { granules, operands: vec![block], result: links })
}

/// A loop for each dimension of the offsets. A chunk stays whole.
fn scattered(op: Op) -> Option<Loops> {
    let source = usize::from(op.name() == "xegpu.store");
    let offsets = op.operand(source).ty().tensor_desc().is_none().then(|| extents(op.operand(source + 1)))?;
    let fits = |value: &Value| !is_vector(*value) || extents(*value).starts_with(&offsets);
    [op.operands(), op.results()].concat().iter().all(fits).then(|| Loops::alike(op, offsets))
}

fn systolic(op: Op) -> Option<Loops> {
    let (&[rows, _], right) = (&extents(op.operand(0))[..], extents(op.operand(1))) else { return None };
    let (&[inner, columns], packed) = right.split_first_chunk()?;
    let left = vec![Some(Link { at: 0, scale: 1 }), Some(Link { at: 2, scale: packed.first().copied().unwrap_or(1) })];
    let operands = vec![left, following([2, 1]), following([0, 1])];
    Some(summed_widely(op, Loops { granules: vec![rows, columns, inner], operands, result: following([0, 1]) }))
}

fn contraction(op: Op) -> Option<Loops> {
    let maps = op.attribute::<Vec<Attr>>("indexing_maps")?.into_iter();
    let maps: Vec<Vec<usize>> =
        maps.map(|map| map.picked_dimensions()?.into_iter().collect()).collect::<Option<_>>()?;
    let mut granules = vec![1; op.attribute::<Vec<Attr>>("iterator_types")?.len()];
    for (map, operand) in maps.iter().zip(op.operands()) {
        map.iter().zip(extents(operand)).for_each(|(&at, size)| granules[at] = size);
    }
    let operands: Vec<_> = maps.into_iter().map(following).collect();
    Some(summed_widely(op, Loops { granules, result: operands[2].clone(), operands }))
}

/// Partial sums would be rounded to a narrow float, so such a product is summed by one subgroup.
fn summed_widely(op: Op, mut loops: Loops) -> Loops {
    if matches!(lane_type(op.result().ty()).kind(), TypeKind::Float(Element::F16 | Element::BF16)) {
        Vec::from_iter(loops.reduced()).into_iter().for_each(|at| loops.granules[at] = 1);
    }
    loops
}

/// Where both shapes have come as far, the next dimension of each starts a loop.
fn reshaping(from: &[i64], to: &[i64]) -> Loops {
    let mut loops = Loops { granules: vec![], operands: vec![vec![None; from.len()]], result: vec![None; to.len()] };
    let start = |sizes: &[i64], at: usize| (sizes[at] > 1).then(|| sizes[..at].iter().product::<i64>());
    for source in 0..from.len() {
        if let Some(target) = (0..to.len()).find(|&at| start(to, at).is_some_and(|it| Some(it) == start(from, source)))
        {
            let (at, steps) = (loops.granules.len(), gcd(from[source], to[target]));
            loops.granules.push(steps);
            loops.operands[0][source] = Some(Link { at, scale: from[source] / steps });
            loops.result[target] = Some(Link { at, scale: to[target] / steps });
        }
    }
    loops
}

/// A slice stays with its subgroups if it starts and ends where a period does.
fn slicing(op: Op, whole: &[i64], part: &[i64], operands: Vec<Links>) -> Loops {
    let (offsets, part) = (numbers(op, "offsets"), [&vec![1; whole.len() - part.len()], part].concat());
    let granule = |at: usize| gcd(gcd(whole[at], part[at]), offsets.get(at).copied().unwrap_or(0));
    Loops { granules: (0..whole.len()).map(granule).collect(), operands, result: following(0..whole.len()) }
}
