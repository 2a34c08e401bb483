//! Runs scalar code in each lane of a vector: how ESIMD applies a function of SYCL to a `simd`, and CM's SIMD fork.
//!
//! A value that depends on `genx.simt_lane` becomes the values of all lanes, one after another.

use crate::{
    idioms::{indexed, parameter_for},
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-spread-lanes",
    summary: "Turn scalar code that stands for each lane into vector code",
    options: &[],
    run: |context| pass::each_function(context, spread_all),
};

fn spread_all<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let roots: Vec<_> =
        function.ops().into_iter().filter_map(|op| Some((op, op.get::<genx::SimtLane>()?.lanes))).collect();
    let mut spread = Spread { b, copies: FxHashMap::default(), users: vec![] };
    for &(root, lanes) in &roots {
        spread.follow(root, lanes)?;
    }
    for (&value, &(shape, copies)) in &spread.copies {
        limits::LANES
            .check(u64::from(shape.lanes) * u64::from(copies))
            .map_err(|limit| value.location().error(limit))?;
        b.set_shape(value, shape.with_lanes(shape.lanes * copies));
    }
    let mut seen = FxHashSet::default();
    for (op, copies) in std::mem::take(&mut spread.users).into_iter().filter(|&(op, _)| seen.insert(op)) {
        b.before(op);
        spread.rewrite(op, copies)?;
    }
    for (root, _) in roots {
        b.replace(root, b.before(root).steps(root.result().shape(), 1));
    }
    Ok(())
}

struct Spread<'a, 'c> {
    b: &'a Builder<'c>,
    /// For each value that differs between lanes, its shape in one, and the number of lanes.
    copies: FxHashMap<Value<'c>, (Shape, u32)>,
    users: Vec<(Op<'c>, u32)>,
}

impl<'c> Spread<'_, 'c> {
    fn follow(&mut self, root: Op<'c>, lanes: u32) -> Result<'c> {
        let (mut values, mut users, mut pending) = (FxHashSet::default(), vec![], vec![root.result()]);
        while let Some(value) = pending.pop() {
            if !values.insert(value) {
                continue;
            }
            for usage @ Use { user, .. } in value.uses() {
                users.push(user);
                if let Some(parameter) = parameter_for(usage) {
                    users.extend(parameter.block().predecessors().into_iter().map(Block::terminator));
                    pending.push(parameter);
                } else if user.get::<genx::Write>().is_none_or(|write| write.index.is_none()) {
                    // All lanes write into one vector, which is the same for each.
                    pending.extend(user.results());
                }
            }
        }
        let widest = || users.iter().filter_map(|&user| indexed(user)).map(|vector| vector.shape().lanes).max();
        let copies = Some(lanes).filter(|&lanes| lanes > 0).or_else(widest).unwrap_or(1);
        for value in values {
            if self.copies.insert(value, (value.shape(), copies)).is_some_and(|(_, other)| other != copies) {
                return Err(root.unsupported("a value depends on the lanes of two functions of different widths"));
            }
        }
        self.users.extend(users.into_iter().map(|user| (user, copies)));
        Ok(())
    }

    fn varies(&self, value: Value<'c>) -> bool {
        self.copies.contains_key(&value)
    }

    fn lanes_in_one(&self, value: Value<'c>) -> u32 {
        self.copies.get(&value).map_or_else(|| value.shape(), |&(shape, _)| shape).lanes
    }

    fn in_each(&self, value: Value<'c>, copies: u32) -> Value<'c> {
        let width = value.shape().lanes;
        if self.varies(value) { value } else { self.b.read(value, Region::run(0, width), width * copies) }
    }

    fn rewrite(&mut self, op: Op<'c>, copies: u32) -> Result<'c> {
        let (b, each) = (self.b, |value| self.in_each(value, copies));
        let is_scalar = |value| self.lanes_in_one(value) == 1;
        let is_row = |region: Region, part| region.width == self.lanes_in_one(part);
        let new = match op.view() {
            View::Alu(_)
            | View::Cast(_)
            | View::Icmp(_)
            | View::Fcmp(_)
            | View::Select(_)
            | View::Math(_)
            | View::Bitcast(_)
            | View::Freeze(_)
            | View::Gather(_)
            | View::Scatter(_)
            | View::Atomic(_) => {
                (0..op.operand_count())
                    .for_each(|index| b.set_operand(Use { user: op, index }, each(op.operand(index))));
                return Ok(());
            }
            View::Read(read @ genx::Read { index: Some(index), .. })
                if !self.varies(read.source) && is_scalar(index) && is_row(read.region, op.result()) =>
            {
                View::from(genx::Read { region: Region { vstride: 0, ..read.region }, ..read })
            }
            View::Write(write @ genx::Write { index: Some(index), .. })
                if !self.varies(write.base)
                    && self.varies(index)
                    && is_scalar(index)
                    && is_row(write.region, write.part) =>
            {
                let region = Region { vstride: 0, ..write.region };
                View::from(genx::Write { part: each(write.part), mask: write.mask.map(each), region, ..write })
            }
            View::Read(genx::Read { source, region, index: None }) => {
                let (lanes, pitch) = (self.lanes_in_one(op.result()), self.lanes_in_one(source));
                let picks =
                    (0..copies).flat_map(|copy| region.elements(lanes).map(move |at| (copy * pitch + at) as i32));
                View::from(genx::Shuffle { sources: vec![source], picks: picks.collect() })
            }
            View::Write(genx::Write { base, part, region, index: None, mask: None }) => {
                let (lanes, pitch) = (self.lanes_in_one(part), self.lanes_in_one(base));
                let lane_of = region.inverse(lanes);
                let pick =
                    |at| lane_of(at % pitch).map_or(at, |lane| copies * pitch + at / pitch * lanes + lane) as i32;
                View::from(genx::Shuffle {
                    sources: vec![each(base), each(part)],
                    picks: (0..copies * pitch).map(pick).collect(),
                })
            }
            View::Load(genx::Load { access, address, mask, passthru }) if is_scalar(op.result()) => {
                View::from(genx::Gather {
                    access,
                    address: each(address),
                    mask: mask.map(each),
                    passthru: passthru.map(each),
                })
            }
            View::Store(genx::Store { access, address, value, mask }) if is_scalar(value) && self.varies(address) => {
                View::from(genx::Scatter { access, address, value: each(value), mask: mask.map(each) })
            }
            _ if !op.successors().is_empty() => return self.pass_on(op, copies),
            _ => {
                return Err(
                    op.unsupported(format_args!("this `{}` cannot be done in each lane of a SIMT function", op.name()))
                );
            }
        };
        let known = op.optional_result().and_then(|result| self.copies.remove(&result));
        let new = b.rebuild(op, new);
        self.copies.extend(new.optional_result().zip(known));
        Ok(())
    }

    fn pass_on(&self, branch: Op<'c>, copies: u32) -> Result<'c> {
        for (index, value) in branch.operands().into_iter().enumerate() {
            let usage = Use { user: branch, index };
            match parameter_for(usage).map(|parameter| self.copies.get(&parameter)) {
                Some(Some(&(_, own))) if own == copies => self.b.set_operand(usage, self.in_each(value, copies)),
                Some(None) => {}
                None if !self.varies(value) => {}
                _ => return Err(branch.unsupported("the lanes of a SIMT function must all take the same branch")),
            }
        }
        Ok(())
    }
}
