//! Follows the tiles that upstream will give each subgroup through a function, and refuses what it may get wrong.

use std::ops::Range;

use genx_dialects::ir::Position;

use super::{
    deal::{self, Deal},
    rules::{self, Dealt, UNKNOWN, require},
};
use crate::{import::types::dimensions, prelude::*};

/// What the layouts of a function ask of a launch, and of upstream.
pub struct Needs {
    pub subgroups: i64,
    /// More subgroups would repeat the work of the first, which does harm if that changes memory in place.
    pub is_exact: bool,
    /// The tile that each `store_matrix` with a layout is to store.
    pub stored_tiles: Vec<(Option<Position>, Vec<i64>)>,
}

pub fn check(function: Op<'_>) -> Result<'_, Needs> {
    let mut walk = Walk::default();
    function.children().into_iter().try_for_each(|op| walk.visit(op))?;
    let is_repeated = |update: &&Update| update.owners < update.among.unwrap_or(walk.subgroups);
    if let Some(update) = walk.updates.iter().find(is_repeated) {
        let fault =
            "its layout lets several subgroups write a tile of memory that they have read; put a `gpu.barrier` between";
        return Err(update.op.unsupported(format_args!("`{}`: {fault}", update.op.name())));
    }
    Ok(Needs {
        subgroups: walk.subgroups,
        is_exact: walk.updates.iter().any(|update| update.among.is_none()),
        stored_tiles: walk.stored_tiles,
    })
}

#[derive(Default)]
struct Walk<'c> {
    /// The vectors that have a layout.
    vectors: FxHashMap<Value<'c>, Dealt>,
    blocks: FxHashMap<Value<'c>, Descriptor<'c>>,
    /// That of the innermost `scf.if` that has an `sg_id_range`.
    range: Option<Range<i64>>,
    subgroups: i64,
    /// For each memory, the ways in which it has been read or written since the last barrier.
    accesses: FxHashMap<Value<'c>, Vec<(Deal, bool)>>,
    updates: Vec<Update<'c>>,
    stored_tiles: Vec<(Option<Position>, Vec<i64>)>,
}

/// A block descriptor that has a layout.
#[derive(Clone)]
struct Descriptor<'c> {
    memory: Value<'c>,
    /// How it is dealt out, if it was made with offsets and so points at a subgroup's own tiles.
    placed: Option<Deal>,
}

/// A store to memory that has been read since the last barrier.
struct Update<'c> {
    op: Op<'c>,
    owners: i64,
    /// The number of subgroups that run it, if not all do.
    among: Option<i64>,
}

impl<'c> Walk<'c> {
    fn visit(&mut self, op: Op<'c>) -> Result<'c> {
        let explain = |refusal: Refusal| op.error(refusal.about(format_args!("`{}`", op.name())));
        let (operands, results, regions) = (op.operands(), op.results(), op.entries());
        let carried = |from: usize| operands[from..].to_vec();
        match (op.name(), &regions[..]) {
            ("scf.for", &[Some(body)]) => {
                self.pass(&carried(3), &body.arguments()[1..]);
                let next = self.region(body)?;
                self.agree(&next, &body.arguments()[1..]).map_err(explain)?;
                self.pass(&carried(3), &results);
            }
            ("scf.while", &[Some(before), Some(after)]) => {
                self.pass(&operands, &before.arguments());
                let onward = self.region(before)?.split_off(1);
                self.pass(&onward, &after.arguments());
                let next = self.region(after)?;
                self.agree(&next, &before.arguments()).map_err(explain)?;
                self.pass(&onward, &results);
            }
            ("scf.if", &[Some(then), otherwise]) => {
                let range = op.attribute("sg_id_range").and_then(Attr::subgroup_range).or(self.range.clone());
                let outer = std::mem::replace(&mut self.range, range);
                let given = self.region(then)?;
                self.pass(&given, &results);
                let given = otherwise.map(|block| self.region(block)).transpose()?;
                self.agree(&given.unwrap_or_default(), &results).map_err(explain)?;
                self.range = outer;
            }
            ("gpu.barrier" | "xegpu.nbarrier_wait", _) => self.accesses.clear(),
            _ => {
                let has_layout =
                    op.mentions_subgroup_layout() || operands.iter().any(|it| self.vectors.contains_key(it));
                if has_layout {
                    self.check(op).map_err(explain)?;
                }
                op.children().into_iter().try_for_each(|op| self.visit(op))?;
            }
        }
        Ok(())
    }

    /// Gives the operands of the terminator.
    fn region(&mut self, block: Block<'c>) -> Result<'c, Vec<Value<'c>>> {
        let end = block.terminator();
        block.ops().into_iter().filter(|&op| op != end).try_for_each(|op| self.visit(op))?;
        Ok(end.operands())
    }

    fn pass(&mut self, from: &[Value<'c>], to: &[Value<'c>]) {
        for (from, &to) in from.iter().zip(to) {
            self.vectors
                .extend(self.vectors.get(from).map(|from| (to, Dealt { deal: from.deal.clone(), is_splat: false })));
            self.blocks.extend(self.blocks.get(from).map(|from| (to, from.clone())));
        }
    }

    fn agree(&self, from: &[Value<'c>], to: &[Value<'c>]) -> Checked {
        from.iter().zip(to).try_for_each(|(&from, &to)| {
            let [x, y] = [from, to].map(|value| self.blocks.get(&value).map(|block| &block.placed));
            require(x == y, "of two descriptors with a layout that meet here, only one has offsets")?;
            self.dealt(from).require(&self.dealt(to).deal, "a value that it yields")
        })
    }

    fn dealt(&self, value: Value<'c>) -> Dealt {
        let whole = || Dealt { deal: Deal::whole(&sizes(value)), is_splat: false };
        self.vectors.get(&value).cloned().unwrap_or_else(whole)
    }

    /// `None` if the attribute is no layout of subgroups.
    fn deal(&mut self, layout: Option<Attr<'c>>, sizes: &[i64]) -> Checked<Option<Deal>> {
        let Some(layout) = layout.and_then(Attr::subgroup_layout) else { return Ok(None) };
        let count = deal::subgroups(&layout)?;
        let range = self.range.clone().unwrap_or(0..count);
        require(
            range.start >= 0 && range.end - range.start == count,
            "its layout does not have the subgroups of the `sg_id_range`",
        )?;
        self.subgroups = self.subgroups.max(range.end);
        Deal::of(&layout, sizes, range.start).map(Some)
    }

    /// What the attributes of `op` say of `data`, which it gives or stores.
    fn declared(&mut self, op: Op<'c>, data: &[i64]) -> Checked<Option<Deal>> {
        let mut deals = vec![];
        for name in ["layout", "layout_cd", "target_layout", "layout_result_0"] {
            deals.extend(self.deal(op.attribute(name), data)?);
        }
        deals.dedup();
        require(deals.len() < 2, "its layouts disagree").map(|()| deals.pop())
    }

    fn check(&mut self, op: Op<'c>) -> Checked {
        let is_store = op.name().starts_with("xegpu.store");
        let operands: Vec<_> = op.operands().into_iter().map(|operand| self.dealt(operand)).collect();
        let data = if is_store { Some(op.operand(0)) } else { op.optional_result() };
        let place = || op.operand(is_store.into());
        let declared = |walk: &mut Self| {
            let data = data
                .filter(|data| is_vector(*data) && op.results().len() < 2)
                .ok_or_else(|| Refusal::unsupported(UNKNOWN))?;
            walk.declared(op, &sizes(data))?
                .ok_or_else(|| Refusal::unsupported("it needs a layout of its own, since an operand has one"))
        };
        let (deal, memory) = match op.name() {
            "xegpu.create_nd_tdesc" => {
                let deal = self.of_block(op.result())?;
                let block = Descriptor { memory: self.memory(place()), placed: has_offsets(op).then_some(deal) };
                self.blocks.insert(op.result(), block);
                return Ok(());
            }
            "xegpu.update_nd_offset" => {
                self.pass(&[place()], &[op.result()]);
                return Ok(());
            }
            "xegpu.prefetch_nd" => return self.block_access(op, place()).map(drop),
            "xegpu.load_nd" | "xegpu.store_nd" => {
                let is_rearranged = ["packed", "transpose"].iter().any(|name| op.attribute::<Attr>(name).is_some());
                require(!is_rearranged, "a load with a layout cannot be packed or transposed; use `vector.transpose`")?;
                let deal = self.block_access(op, place())?;
                require(
                    data.map(sizes) == Some(deal.sizes()),
                    "with a layout, the vector must have the shape of one block",
                )?;
                (deal, self.memory(place()))
            }
            "xegpu.load" | "xegpu.store" => {
                require(place().ty().tensor_desc().is_none(), "with a layout it needs offsets, not a descriptor")?;
                let deal = declared(self)?;
                for (operand, what) in
                    operands[1 + usize::from(is_store)..].iter().zip(["the vector of offsets", "the mask"])
                {
                    let (lanes, chunk) = deal.0.split_at(operand.deal.0.len().min(deal.0.len()));
                    require(chunk.iter().all(|cut| cut.is_whole()), "its layout cuts a chunk")?;
                    operand.require(&Deal(lanes.to_vec()), what)?;
                }
                (deal, self.memory(place()))
            }
            "xegpu.load_matrix" | "xegpu.store_matrix" => {
                let (deal, matrix) =
                    (declared(self)?, place().ty().mem_desc().ok_or_else(|| Refusal::unsupported(UNKNOWN))?);
                require(matrix.sizes.len() == deal.0.len(), "with a layout, the vector must have the matrix's rank")?;
                (deal, self.memory(place()))
            }
            _ => {
                let deal = declared(self)?;
                let is_splat = rules::check(op, &operands, &deal)?;
                self.define(op.result(), Dealt { deal, is_splat });
                return Ok(());
            }
        };
        if op.name() == "xegpu.store_matrix" {
            self.stored_tiles.push((op.location().position(), deal.tile()));
        }
        if is_store {
            operands[0].require(&deal, "the value")?;
        } else {
            self.define(op.result(), Dealt { deal: deal.clone(), is_splat: false });
        }
        self.note_access(op, memory, deal, is_store)
    }

    /// A vector that each subgroup has all of is like one without a layout.
    fn define(&mut self, vector: Value<'c>, dealt: Dealt) {
        if !dealt.deal.is_whole() {
            self.vectors.insert(vector, dealt);
        }
    }

    fn of_block(&mut self, descriptor: Value<'c>) -> Checked<Deal> {
        let ty = descriptor.ty().tensor_desc().ok_or_else(|| Refusal::unsupported(UNKNOWN))?;
        self.deal(ty.layout, &ty.sizes)?.ok_or_else(|| "the type of its descriptor must have the layout too".into())
    }

    /// Upstream adds the place of a subgroup's tile to each list of offsets, so there must be just one.
    fn block_access(&mut self, op: Op<'c>, descriptor: Value<'c>) -> Checked<Deal> {
        let deal = self.of_block(descriptor)?;
        let placed = self
            .blocks
            .get(&descriptor)
            .ok_or("a descriptor with a layout must be made in the same function")?
            .placed
            .clone();
        require(
            placed.is_some() != has_offsets(op),
            "with a layout, either it or its descriptor needs offsets, and not both",
        )?;
        let declared = self.declared(op, &deal.sizes())?;
        require(declared.is_some() || placed.is_some(), "it needs the layout of its descriptor as its `layout`")?;
        require(
            declared.into_iter().chain(placed).all(|other| other == deal),
            "its layout differs from its descriptor's",
        )?;
        Ok(deal)
    }

    /// The argument or the allocation that a descriptor, a view or an address comes from.
    fn memory(&self, mut value: Value<'c>) -> Value<'c> {
        let is_view = |op: &Op| {
            let views_memory =
                op.operands().first().is_some_and(|source| matches!(source.ty().kind(), TypeKind::MemRef(_)));
            views_memory && op.name() != "memref.load" || op.name().starts_with("arith.index_cast")
        };
        while let Some(op) = value.definition().filter(is_view) {
            value = op.operand(0);
        }
        self.blocks.get(&value).map_or(value, |block| block.memory)
    }

    /// Upstream adds no barrier where one subgroup's access must follow another's.
    fn note_access(&mut self, op: Op<'c>, memory: Value<'c>, deal: Deal, is_store: bool) -> Checked {
        let earlier = self.accesses.entry(memory).or_default();
        let clashes =
            |(other, stored): &(Deal, bool)| (is_store || *stored) && other.sizes() == deal.sizes() && *other != deal;
        require(
            !earlier.iter().any(clashes),
            "an earlier access to this memory has another layout; put a `gpu.barrier` between",
        )?;
        if is_store && earlier.iter().any(|&(_, stored)| !stored) {
            let among = self.range.as_ref().map(|range| range.end - range.start);
            self.updates.push(Update { op, owners: deal.owners(), among });
        }
        if !earlier.contains(&(deal.clone(), is_store)) {
            earlier.push((deal, is_store));
        }
        Ok(())
    }
}

fn is_vector(value: Value) -> bool {
    matches!(value.ty().kind(), TypeKind::Vector(..))
}

pub fn sizes(value: Value) -> Vec<i64> {
    if is_vector(value) { dimensions(value.ty()).into_iter().map(i64::from).collect() } else { vec![] }
}

fn has_offsets(op: Op) -> bool {
    op.attribute("const_offsets").and_then(Attr::numbers).is_some_and(|offsets| !offsets.is_empty())
}
