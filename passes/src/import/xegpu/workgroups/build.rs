//! Short ways to build upstream's ops on vectors of any rank.

use std::ops::Deref;

use genx_dialects::ir::OpState;

use super::{deal::Cut, loops::extents};
use crate::{import::types::lane_type, prelude::*};

#[derive(Clone, Copy)]
pub struct Upstream<'a, 'c>(pub &'a Builder<'c>);

impl<'c> Deref for Upstream<'_, 'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        self.0
    }
}

/// `8x16x`, as types have their sizes.
pub fn spelled(sizes: &[i64]) -> String {
    sizes.iter().map(|size| format!("{size}x")).collect()
}

impl<'c> Upstream<'_, 'c> {
    pub fn ty(self, text: &str) -> Type<'c> {
        self.ir().parse_type(text).unwrap_or_else(|| panic!("{text} is no type"))
    }

    pub fn attr(self, text: &str) -> Attr<'c> {
        self.ir().parse_attribute(text).unwrap_or_else(|| panic!("{text} is no attribute"))
    }

    /// `array<i64: ...>`.
    pub fn array(self, numbers: &[i64]) -> Attr<'c> {
        let numbers: Vec<_> = numbers.iter().map(i64::to_string).collect();
        self.attr(&if numbers.is_empty() { "array<i64>".into() } else { format!("array<i64: {}>", numbers.join(", ")) })
    }

    /// A vector of `sizes`, with the lanes that `like` has.
    pub fn vector(self, sizes: &[i64], like: Type<'c>) -> Type<'c> {
        self.ty(&format!("vector<{}{}>", spelled(sizes), lane_type(like)))
    }

    pub fn state(self, name: &'static str, operands: &[Value<'c>]) -> OpState<'c> {
        OpState::new(self.ir(), name).operands(operands.iter().copied())
    }

    pub fn plain(self, name: &'static str, operands: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
        self.create(self.state(name, operands), &[ty]).result()
    }

    /// `value` is written as in `arith.constant`.
    pub fn literal(self, value: impl std::fmt::Display, ty: Type<'c>) -> Value<'c> {
        let value = self.attr(&format!("{value} : {ty}"));
        self.create(self.state("arith.constant", &[]).attribute("value", value), &[ty]).result()
    }

    pub fn index(self, number: i64) -> Value<'c> {
        self.literal(number, self.ty("index"))
    }

    pub fn arith(self, name: &'static str, x: Value<'c>, y: Value<'c>) -> Value<'c> {
        self.plain(name, &[x, y], x.ty())
    }

    pub fn arith_by(self, name: &'static str, index: Value<'c>, number: i64) -> Value<'c> {
        self.arith(name, index, self.index(number))
    }

    /// `gpu.subgroup_id` or `gpu.num_subgroups`, as an `i32`.
    pub fn subgroups(self, name: &'static str) -> Value<'c> {
        self.plain("arith.index_cast", &[self.plain(name, &[], self.ty("index"))], self.ty("i32"))
    }

    /// Which of the owners under `cut` the subgroup is.
    pub fn owner(self, Cut { owners, parts, stride, shift, .. }: Cut) -> Value<'c> {
        let steps = [(AluOp::Add, shift), (AluOp::Udiv, stride), (AluOp::Urem, parts), (AluOp::Urem, owners)];
        let apply = |number, (kind, by)| self.alu_by(kind, number, by);
        let number =
            steps.into_iter().take(3 + usize::from(owners != parts)).fold(self.subgroups("gpu.subgroup_id"), apply);
        self.plain("arith.index_castui", &[number], self.ty("index"))
    }

    /// Where element number `at` of the subgroup's share lies in the whole.
    pub fn place(self, cut: Cut, at: i64) -> Value<'c> {
        if cut.is_whole() {
            return self.index(at);
        }
        self.arith_by("arith.addi", self.arith_by("arith.muli", self.owner(cut), cut.tile), cut.place(at))
    }

    pub fn reshape(self, vector: Value<'c>, sizes: &[i64]) -> Value<'c> {
        if extents(vector) == sizes {
            vector
        } else {
            self.plain("vector.shape_cast", &[vector], self.vector(sizes, vector.ty()))
        }
    }

    pub fn transpose(self, vector: Value<'c>, order: &[i64]) -> Value<'c> {
        let (sizes, state) = (extents(vector), self.state("vector.transpose", &[vector]));
        let sizes: Vec<_> = order.iter().map(|&at| sizes[at as usize]).collect();
        self.create(state.attribute("permutation", self.array(order)), &[self.vector(&sizes, vector.ty())]).result()
    }

    pub fn slice(self, vector: Value<'c>, corner: &[i64], sizes: &[i64]) -> Value<'c> {
        if extents(vector) == sizes {
            return vector;
        }
        let lists = [("offsets", corner), ("sizes", sizes), ("strides", &vec![1; sizes.len()])];
        let add = |state: OpState<'c>, (name, list): (_, &[i64])| state.attribute(name, list.to_vec());
        let state = lists.into_iter().fold(self.state("vector.extract_strided_slice", &[vector]), add);
        self.create(state, &[self.vector(sizes, vector.ty())]).result()
    }

    /// The vector of `sizes` that these equal tiles make up, in row-major order.
    pub fn join(self, tiles: &[Value<'c>], sizes: &[i64]) -> Value<'c> {
        if let &[only] = tiles {
            return only;
        }
        let (tile, rank) = (extents(tiles[0]), sizes.len() as i64);
        let counts: Vec<_> = sizes.iter().zip(&tile).map(|(size, tile)| size / tile).collect();
        let order: Vec<_> = (0..rank).flat_map(|at| [at, rank + at]).collect();
        self.reshape(self.transpose(self.reshape(self.stack(tiles), &[counts, tile].concat()), &order), sizes)
    }

    /// One after the other along the first dimension.
    fn stack(self, vectors: &[Value<'c>]) -> Value<'c> {
        if let &[only] = vectors {
            return only;
        }
        let halves = <[_; 2]>::from(vectors.split_at(vectors.len() / 2)).map(|half| self.stack(half));
        let mut sizes = extents(halves[0]);
        sizes[0] += extents(halves[1])[0];
        let state = self.state("vector.shuffle", &halves).attribute("mask", self.array(&Vec::from_iter(0..sizes[0])));
        self.create(state, &[self.vector(&sizes, halves[0].ty())]).result()
    }

    /// An `scf.if` before `anchor`, which gives what `then` builds, or `otherwise`.
    pub fn when(
        self,
        anchor: Op<'c>,
        condition: Value<'c>,
        otherwise: &[Value<'c>],
        then: impl FnOnce() -> Vec<Value<'c>>,
    ) -> Op<'c> {
        let (types, location) = (Vec::from_iter(otherwise.iter().map(|value| value.ty())), self.location());
        let op = self.create(self.state("scf.if", &[condition]).with_region().with_region(), &types);
        self.at_end(self.append_block_to(op, 1)).create(self.state("scf.yield", otherwise), &[]);
        self.at_end(self.append_block_to(op, 0));
        self.create(self.state("scf.yield", &then()), &[]);
        self.before(anchor).locate(location);
        op
    }
}
