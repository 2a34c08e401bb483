//! Short ways to build upstream's ops on vectors of any rank.

use std::ops::Deref;

use genx_dialects::ir::OpState;

use crate::{import::types::lane_type, prelude::*};

#[derive(Clone, Copy)]
pub struct Upstream<'a, 'c>(pub &'a Builder<'c>);

impl<'c> Deref for Upstream<'_, 'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        self.0
    }
}

/// The sizes of a vector or of a block; none for any other value.
pub fn extents(value: Value) -> Vec<i64> {
    match value.ty().kind() {
        TypeKind::Vector(sizes, _) => sizes,
        _ => value.ty().tensor_desc().filter(|ty| !ty.is_scattered).map(|ty| ty.sizes).unwrap_or_default(),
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
