//! Cuts a large vector into the parts that are used on their own, as a tile of accumulators or an array of descriptors is.
//!
//! Each part is then a variable: it is updated without a copy of the others, and takes no room once it is dead.

mod cuts;

use std::{collections::BTreeSet, ops::Range, rc::Rc};

use self::cuts::Cuts;
use crate::{idioms::is_lanewise, prelude::*};

pub const PASS: Pass = Pass {
    name: "genx-decompose",
    summary: "Cut large vectors into the parts that are read and written on their own",
    options: Target::OPTIONS,
    run: |context| {
        pass::each_function_for_target(context, |function, b, target| {
            decompose(function, b, target.device, false);
            Ok(())
        })
    },
};

/// Also cuts each lanewise op, and what it reads, into strips of a few registers.
pub fn into_strips<'c>(function: Function<'c>, b: &Builder<'c>, device: &Device) {
    decompose(function, b, device, true);
}

fn decompose<'c>(function: Function<'c>, b: &Builder<'c>, device: &Device, cuts_strips: bool) {
    let cfg = Cfg::of(function);
    let Some(cuts) = cfg.is_plain(function).then(|| Cuts::of(&cfg, device.grf_bytes, cuts_strips)).flatten() else {
        return;
    };
    let (ops, mut cutter) = (cfg.ops(), Cutter { b, cuts, pieces: FxHashMap::default() });
    let parameters: FxHashMap<_, _> = cfg.blocks.iter().map(|&block| (block, block.arguments())).collect();
    let mut old_arguments = vec![];
    for argument in cfg.blocks.iter().flat_map(|block| block.arguments()) {
        let add = |lanes: Range<u32>| {
            b.locate(argument.location())
                .add_argument(argument.block(), argument.shape().with_lanes(lanes.len() as u32))
        };
        if let Some(ranges) = cutter.cuts.ranges(argument) {
            cutter.pieces.insert(argument, ranges.into_iter().map(|lanes| (lanes.start, add(lanes))).collect());
            old_arguments.push(argument);
        }
    }
    let mut replaced = vec![];
    for op in ops {
        b.before(op);
        if !op.successors().is_empty() {
            cutter.branch(op, &parameters);
        } else if cutter.rewrite(op) {
            replaced.push(op);
        }
    }
    b.erase_all(&replaced);
    old_arguments.into_iter().for_each(|argument| b.erase_argument(argument));
}

/// Each with its first lane in the whole.
type Pieces<'c> = Rc<[(u32, Value<'c>)]>;

struct Cutter<'a, 'c> {
    b: &'a Builder<'c>,
    cuts: Cuts<'c>,
    pieces: FxHashMap<Value<'c>, Pieces<'c>>,
}

fn overlap(x: &Range<u32>, y: &Range<u32>) -> Option<Range<u32>> {
    Some(x.start.max(y.start)..x.end.min(y.end)).filter(|common| !common.is_empty())
}

impl<'c> Cutter<'_, 'c> {
    fn lanes(&self, value: Value<'c>, lanes: Range<u32>) -> Value<'c> {
        let (b, shape) = (self.b, value.shape().with_lanes(lanes.len() as u32));
        let Some(pieces) = self.pieces.get(&value) else {
            return match value.literal() {
                _ if shape == value.shape() => value,
                Some(literal) => b.constant(Literal::from_fn(shape, |lane| literal.lane(lanes.start + lane))),
                None if value.is_undef() => b.undef(shape),
                None => b.slice(value, lanes.start, shape.lanes),
            };
        };
        let first = pieces.partition_point(|&(start, _)| start <= lanes.start) - 1;
        let part = |&(start, piece): &(u32, Value<'c>)| {
            overlap(&lanes, &(start..start + piece.shape().lanes))
                .map(|it| b.slice(piece, it.start - start, it.len() as u32))
        };
        b.concat(&pieces[first..].iter().map_while(part).collect::<Vec<_>>())
    }

    fn whole(&self, value: Value<'c>) -> Value<'c> {
        if self.pieces.contains_key(&value) { self.lanes(value, 0..value.shape().lanes) } else { value }
    }

    /// Says whether `op` is no longer needed.
    fn rewrite(&mut self, op: Op<'c>) -> bool {
        let (result, takes_pieces) =
            (op.optional_result(), op.operands().iter().any(|it| self.pieces.contains_key(it)));
        let ranges = result.and_then(|result| self.cuts.ranges(result));
        if is_lanewise(op) && (takes_pieces || ranges.is_some()) {
            self.lanewise(op, ranges.unwrap_or_default());
            return true;
        }
        if let Some((result, ranges)) = result.zip(ranges) {
            let pieces = ranges.into_iter().map(|lanes| (lanes.start, self.piece(op, lanes))).collect();
            self.pieces.insert(result, pieces);
            return true;
        }
        if takes_pieces && op.get::<genx::Read>().is_some_and(|read| read.index.is_none()) {
            self.b.replace_uses(op.result(), self.piece(op, 0..op.result().shape().lanes));
            return true;
        }
        for (index, operand) in op.operands().into_iter().enumerate().filter(|_| takes_pieces) {
            self.b.set_operand(Use { user: op, index }, self.whole(operand));
        }
        false
    }

    /// The op is cut wherever a value of it is. Where its result may not be, the parts are written side by side.
    fn lanewise(&mut self, op: Op<'c>, ranges: Vec<Range<u32>>) {
        let (b, result) = (self.b, op.result());
        let of_inputs = op
            .operands()
            .into_iter()
            .filter_map(|input| self.pieces.get(&input))
            .flat_map(|it| it.iter().map(|it| it.0));
        let ends =
            BTreeSet::from_iter(of_inputs.chain(ranges.iter().map(|lanes| lanes.start)).chain([result.shape().lanes]));
        let parts: Vec<_> =
            ends.iter().zip(ends.iter().skip(1)).map(|(&start, &end)| (start, self.piece(op, start..end))).collect();
        let join =
            |parts: &[(u32, Value<'c>)]| (parts[0].0, b.concat(&Vec::from_iter(parts.iter().map(|part| part.1))));
        match Vec::from_iter(parts.chunk_by(|_, next| !self.cuts.allows(result, next.0)).map(join)) {
            pieces if pieces.len() == 1 => b.replace_uses(result, pieces[0].1),
            pieces => _ = self.pieces.insert(result, pieces.into()),
        }
    }

    /// Those `lanes` of the result of `op`.
    fn piece(&self, op: Op<'c>, lanes: Range<u32>) -> Value<'c> {
        let (b, shape) = (self.b, op.result().shape().with_lanes(lanes.len() as u32));
        match op.view() {
            View::Bitcast(genx::Bitcast { input }) => {
                let scale = |lane: u32| lane * shape.element.bytes() / input.shape().element.bytes();
                b.bitcast(self.lanes(input, scale(lanes.start)..scale(lanes.end)), shape.element)
            }
            View::Read(genx::Read { source, region, .. }) => {
                let uniform = region.uniform_stride(op.result().shape().lanes);
                let own =
                    uniform.map_or(Region { offset: 0, ..region }, |stride| Region::strided(0, shape.lanes, stride));
                let offset = region.element(lanes.start);
                self.within(source, offset..offset + own.end(shape.lanes) as u32, |piece, start| {
                    b.read(piece, Region { offset: offset - start, ..own }, shape.lanes)
                })
            }
            View::Write(genx::Write { base, part, region, mask, .. }) => {
                let (old, count) = (|| self.lanes(base, lanes.clone()), part.shape().lanes);
                let Some(common) = overlap(&lanes, &(region.offset..region.end(count) as u32)) else { return old() };
                let (from, region) = if region.is_contiguous(count) {
                    (
                        common.start - region.offset..common.end - region.offset,
                        Region::run(common.start - lanes.start, common.len() as u32),
                    )
                } else {
                    (0..count, Region { offset: region.offset - lanes.start, ..region })
                };
                match (self.lanes(part, from.clone()), mask.map(|mask| self.lanes(mask, from))) {
                    (part, None) if region.is_whole(part.shape().lanes, shape.lanes) => part,
                    (part, mask) => b.value(genx::Write { base: old(), part, region, index: None, mask }, shape),
                }
            }
            _ => {
                debug_assert!(is_lanewise(op));
                b.copy_with(
                    op,
                    &Vec::from_iter(op.operands().into_iter().map(|input| self.lanes(input, lanes.clone()))),
                    shape,
                )
            }
        }
    }

    /// Gives `read` a vector that holds these lanes of `value`, and the lane that it starts at.
    fn within(&self, value: Value<'c>, lanes: Range<u32>, read: impl FnOnce(Value<'c>, u32) -> Value<'c>) -> Value<'c> {
        let Some(pieces) = self.pieces.get(&value) else { return read(value, 0) };
        match pieces[pieces.partition_point(|&(start, _)| start <= lanes.start) - 1] {
            (start, piece) if lanes.end <= start + piece.shape().lanes => read(piece, start),
            _ => read(self.lanes(value, lanes.clone()), lanes.start),
        }
    }

    fn branch(&self, op: Op<'c>, parameters: &FxHashMap<Block<'c>, Vec<Value<'c>>>) {
        let mut all = op.successors().into_iter().flat_map(|target| &parameters[&target]).copied().chain(op.operands());
        if !all.any(|value| self.pieces.contains_key(&value)) {
            return;
        }
        self.b.change_terminator(op.block(), |terminator| {
            for edge in terminator.edges_mut() {
                let (mut kept, mut added) = (vec![], vec![]);
                for (parameter, &value) in parameters[&edge.target].iter().zip(&edge.arguments) {
                    let pass = |&(start, piece): &(u32, Value)| self.lanes(value, start..start + piece.shape().lanes);
                    match self.pieces.get(parameter) {
                        Some(pieces) => added.extend(pieces.iter().map(pass)),
                        None => kept.push(self.whole(value)),
                    }
                }
                edge.arguments = [kept, added].concat();
            }
        });
    }
}
