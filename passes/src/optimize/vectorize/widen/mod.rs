//! Gives each value that varies the elements of all lanes: element `e` of lane `l` is at `e * lanes + l`.
//!
//! Any other value stays as it is, and is that of the first lane.

mod accesses;
mod collectives;
mod regions;

use genx_dialects::{Coordinate, SubgroupQuery};

use super::{each_kernel, forms::Forms, graph::Graph};
use crate::{
    access::transfer::Transfer,
    idioms::{indexed, is_lanewise, uniform_source},
    marks::edit_marks,
    prelude::*,
    subgroup::ONCE,
};

pub const PASS: Pass = Pass {
    name: "genx-widen",
    summary: "Turn the values of a work-item that differ between lanes into vectors",
    options: &[],
    run: |context| each_kernel(context, run),
};

struct Widener<'a, 'c> {
    b: &'a Builder<'c>,
    forms: &'a Forms<'c>,
    lanes: u32,
    /// For each value that varies, its vector; for any other whose op is replaced, that of the first lane.
    new: FxHashMap<Value<'c>, Value<'c>>,
}

fn run<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let graph = Graph::of(function);
    let forms = Forms::of(&graph, lanes, &[]);
    if !graph.cfg.is_plain(function) || graph.blocks.iter().any(|&block| forms.diverges(block)) {
        return Err(function
            .0
            .error(format_args!("'{}' must go through `genx-mask-divergence` first", function.name())));
    }
    let (mut widener, mut spent) = (Widener { b, forms: &forms, lanes, new: FxHashMap::default() }, vec![]);
    let values = graph.blocks.iter().flat_map(|block| block.values());
    for value in values.filter(|&value| forms.varies(value)) {
        let all = u64::from(value.shape().lanes) * u64::from(lanes);
        limits::LANES.check(all).map_err(|limit| value.location().error(limit))?;
    }
    for op in graph.cfg.ops().into_iter().filter(|&op| indexed(op).is_some() && forms.varies(op.result())) {
        let is_table = op.get::<genx::Read>().is_some_and(|read| forms.is_uniform(read.source));
        let bytes = op.operand(0).shape().bytes() * if is_table { 1 } else { lanes };
        limits::INDEXED_BYTES.check(bytes).map_err(|limit| op.error(limit))?;
    }
    let arguments: FxHashMap<_, _> = graph.blocks.iter().map(|&block| (block, block.arguments())).collect();
    let varying = || graph.blocks.iter().flat_map(|block| &arguments[block]).copied().filter(|&it| forms.varies(it));
    widener.new = varying().map(|old| (old, b.add_argument(old.block(), widener.widened(old.shape())))).collect();
    for op in graph.cfg.ops() {
        b.before(op);
        match op.get::<Terminator>() {
            Some(terminator) => _ = b.op(widener.terminator(terminator, &arguments)),
            None if widener.replace(op)? => {}
            None => {
                (0..op.operand_count())
                    .for_each(|index| b.set_operand(Use { user: op, index }, widener.first(op.operand(index))));
                b.remove_attribute(op, ONCE);
                continue;
            }
        }
        spent.push(op);
    }
    b.erase_all(&spent);
    varying().for_each(|old| b.erase_argument(old));
    b.remove_attribute(function.0, Function::WORK_ITEMS);
    Ok(())
}

impl<'c> Widener<'_, 'c> {
    fn widened(&self, shape: Shape) -> Shape {
        shape.with_lanes(shape.lanes * self.lanes)
    }

    /// Of a value that does not vary.
    fn first(&self, value: Value<'c>) -> Value<'c> {
        self.new.get(&value).copied().unwrap_or(value)
    }

    /// The elements of all lanes.
    fn all(&self, value: Value<'c>) -> Value<'c> {
        let (b, shape) = (self.b, self.widened(value.shape()));
        let Some(step) = self.forms.step(value) else { return self.new[&value] };
        let repeated =
            b.read(self.first(value), Region { offset: 0, vstride: 1, width: self.lanes, stride: 0 }, shape.lanes);
        if step == 0 { repeated } else { b.add(repeated, b.steps(shape, step)) }
    }

    /// One element of each lane, from the elements of `all`.
    fn element(&self, all: Value<'c>, index: u32) -> Value<'c> {
        self.b.slice(all, index * self.lanes, self.lanes)
    }

    fn lane_by_lane(&self, op: Op<'c>) -> Value<'c> {
        let operands: Vec<_> = op.operands().into_iter().map(|operand| self.all(operand)).collect();
        self.b.copy_with(op, &operands, self.widened(op.result().shape()))
    }

    fn terminator(&self, mut end: Terminator<'c>, arguments: &FxHashMap<Block<'c>, Vec<Value<'c>>>) -> Terminator<'c> {
        if let Terminator::Branch(choice, _) | Terminator::Switch(choice, ..) = &mut end {
            *choice = self.first(*choice);
        }
        for Edge { target, arguments: passed } in end.edges_mut() {
            let pairs = passed.iter().zip(&arguments[target]);
            let (varying, others): (Vec<_>, Vec<_>) = pairs.partition(|(_, parameter)| self.forms.varies(**parameter));
            let others = others.iter().map(|(value, _)| self.first(**value));
            *passed = others.chain(varying.iter().map(|(value, _)| self.all(**value))).collect();
        }
        end
    }

    /// Builds what takes the place of `op`, and returns whether anything does.
    fn replace(&mut self, op: Op<'c>) -> Result<'c, bool> {
        let (b, result) = (self.b, op.optional_result());
        let dword = |number: u32| b.int(Element::I32.scalar(), number.into());
        let stays = result.map_or_else(|| self.forms.has_uniform_operands(op), |result| !self.forms.varies(result));
        let new = match op.view() {
            View::Subgroup(genx::Subgroup { query }) => {
                dword(if query == SubgroupQuery::Size { self.lanes } else { 0 })
            }
            View::Launch(genx::Launch { coordinate: Coordinate::LocalId, axis }) if !stays => {
                b.cast(CastOp::Zext, b.value(genx::LocalIds { axis }, Element::I16.vector(self.lanes)), Element::I32)
            }
            _ if let Some(new) = self.collective(op)? => new,
            _ if stays => return Ok(false),
            _ if let Some(transfer) = Transfer::of(op) => {
                self.new.extend(result.zip(self.transfer(op, transfer)));
                return Ok(true);
            }
            View::Prefetch(prefetch) => {
                b.op(genx::Prefetch { address: self.all(prefetch.address), ..prefetch });
                return Ok(true);
            }
            // Flag registers cannot repeat a predicate.
            View::Select(select) if let Some((source, index)) = uniform_source(select.condition) => {
                let (condition, sides) =
                    (self.element(self.all(source), index), [select.on_true, select.on_false].map(|it| self.all(it)));
                let each = |index| b.select(condition, self.element(sides[0], index), self.element(sides[1], index));
                b.concat(&Vec::from_iter((0..op.result().shape().lanes).map(each)))
            }
            _ if is_lanewise(op) => self.lane_by_lane(op),
            View::Math(_) | View::Freeze(_) | View::Dp4a(_) | View::Bfn(_) => self.lane_by_lane(op),
            View::Atomic(_) => {
                let (new, bytes) = (self.lane_by_lane(op), op.result().shape().element.bytes());
                new.definition()
                    .into_iter()
                    .for_each(|op| edit_marks(b, op, |marks| marks.extend(accesses::for_each(bytes, bytes))));
                new
            }
            _ => self.rearrangement(op).ok_or_else(|| {
                op.unsupported(format_args!("`{}` needs the same operands in all work-items of a subgroup", op.name()))
            })?,
        };
        self.new.insert(op.result(), new);
        Ok(true)
    }
}
