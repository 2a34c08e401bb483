//! Short ways to build `genx` ops, whose result shapes follow from their inputs.

use crate::{
    AluOp, CastOp, Element, FastMath, FloatRelation, IntRelation, Literal, Region, Shape, VoteOp, genx,
    ir::{Builder, Value},
};

macro_rules! alu_verbs {
    ($($name:ident $kind:ident ($($input:ident),*);)*) => {$(
        pub fn $name(&self, $($input: Value<'c>),*) -> Value<'c> {
            self.alu(AluOp::$kind, &[$($input),*])
        }
    )*};
}

impl<'c> Builder<'c> {
    pub fn constant(&self, value: Literal) -> Value<'c> {
        let shape = value.shape();
        self.value(genx::Constant { value }, shape)
    }

    /// A constant with the low bits of `bits` in every lane.
    pub fn int(&self, shape: Shape, bits: i64) -> Value<'c> {
        self.constant(Literal::splat(shape, bits as u64))
    }

    /// A constant with the float nearest to `value` in every lane.
    pub fn float(&self, shape: Shape, value: f64) -> Value<'c> {
        self.constant(Literal::splat(shape, shape.element.float_bits(value)))
    }

    /// The integers `0, step, 2 * step, ...`.
    pub fn steps(&self, shape: Shape, step: i64) -> Value<'c> {
        self.constant(Literal::from_fn(shape, |lane| i64::from(lane).wrapping_mul(step) as u64))
    }

    pub fn undef(&self, shape: Shape) -> Value<'c> {
        self.value(genx::Undef {}, shape)
    }

    pub fn alu(&self, kind: AluOp, inputs: &[Value<'c>]) -> Value<'c> {
        self.alu_with(kind, inputs, FastMath::empty())
    }

    pub fn alu_with(&self, kind: AluOp, inputs: &[Value<'c>], fastmath: FastMath) -> Value<'c> {
        self.value(genx::Alu { kind, inputs: inputs.to_vec(), fastmath }, inputs[0].shape())
    }

    /// A binary integer op whose second input is `constant` in every lane.
    pub fn alu_by(&self, kind: AluOp, input: Value<'c>, constant: i64) -> Value<'c> {
        self.alu(kind, &[input, self.int(input.shape(), constant)])
    }

    alu_verbs! {
        add Add(x, y);
        sub Sub(x, y);
        mul Mul(x, y);
        and And(x, y);
        or Or(x, y);
        xor Xor(x, y);
        shl Shl(x, y);
        lshr Lshr(x, y);
        ashr Ashr(x, y);
        fadd Fadd(x, y);
        fsub Fsub(x, y);
        fmul Fmul(x, y);
        fma Fma(x, y, z);
        fneg Fneg(x);
        fabs Fabs(x);
    }

    pub fn not(&self, x: Value<'c>) -> Value<'c> {
        self.alu_by(AluOp::Xor, x, -1)
    }

    pub fn neg(&self, x: Value<'c>) -> Value<'c> {
        self.sub(self.int(x.shape(), 0), x)
    }

    pub fn cast(&self, kind: CastOp, input: Value<'c>, to: Element) -> Value<'c> {
        self.value(genx::Cast { kind, input }, input.shape().with_element(to))
    }

    /// A float in another format, an integer of another width with its sign kept, or `input` as it is.
    pub fn convert(&self, input: Value<'c>, to: Element) -> Value<'c> {
        let is_other_float = to.is_float() && input.shape().element != to;
        if is_other_float { self.cast(CastOp::Fconvert, input, to) } else { self.resize(CastOp::Sext, input, to) }
    }

    /// Truncates an integer, widens it with `extension`, or leaves it as it is.
    pub fn resize(&self, extension: CastOp, input: Value<'c>, to: Element) -> Value<'c> {
        match input.shape().element {
            from if from == to => input,
            from if from.bits() > to.bits() => self.cast(CastOp::Trunc, input, to),
            _ => self.cast(extension, input, to),
        }
    }

    /// The same bits as lanes of `to`, which must divide them evenly.
    pub fn bitcast(&self, input: Value<'c>, to: Element) -> Value<'c> {
        let from = input.shape();
        let shape = from.reinterpreted(to).unwrap_or_else(|| panic!("{from} is no whole number of {to}"));
        if shape == from { input } else { self.value(genx::Bitcast { input }, shape) }
    }

    pub fn icmp(&self, relation: IntRelation, lhs: Value<'c>, rhs: Value<'c>) -> Value<'c> {
        self.value(genx::Icmp { relation, lhs, rhs }, lhs.shape().mask())
    }

    /// Compares with `constant` in every lane.
    pub fn icmp_to(&self, relation: IntRelation, lhs: Value<'c>, constant: i64) -> Value<'c> {
        self.icmp(relation, lhs, self.int(lhs.shape(), constant))
    }

    pub fn fcmp(&self, relation: FloatRelation, lhs: Value<'c>, rhs: Value<'c>) -> Value<'c> {
        self.value(genx::Fcmp { relation, lhs, rhs }, lhs.shape().mask())
    }

    /// A scalar `condition` chooses for all lanes.
    pub fn select(&self, condition: Value<'c>, on_true: Value<'c>, on_false: Value<'c>) -> Value<'c> {
        let shape = on_true.shape();
        self.value(genx::Select { condition: self.splat(condition, shape.lanes), on_true, on_false }, shape)
    }

    pub fn vote(&self, kind: VoteOp, input: Value<'c>) -> Value<'c> {
        self.value(genx::Vote { kind, input }, Element::I1.scalar())
    }

    /// `lanes` lanes of `source`; no op if that is all of it.
    pub fn read(&self, source: Value<'c>, region: Region, lanes: u32) -> Value<'c> {
        if region.is_whole(lanes, source.shape().lanes) {
            return source;
        }
        self.value(genx::Read { source, region, index: None }, source.shape().with_lanes(lanes))
    }

    pub fn slice(&self, source: Value<'c>, offset: u32, lanes: u32) -> Value<'c> {
        self.read(source, Region::run(offset, lanes), lanes)
    }

    /// A scalar in each of `lanes` lanes. A value that has that many lanes already is returned as it is.
    pub fn splat(&self, scalar: Value<'c>, lanes: u32) -> Value<'c> {
        if scalar.shape().lanes == lanes { scalar } else { self.read(scalar, Region::strided(0, lanes, 0), lanes) }
    }

    /// `base` with `part` in `region`; no op if that is all of it.
    pub fn write(&self, base: Value<'c>, part: Value<'c>, region: Region) -> Value<'c> {
        if region.is_whole(part.shape().lanes, base.shape().lanes) {
            return part;
        }
        self.value(genx::Write { base, part, region, index: None, mask: None }, base.shape())
    }

    pub fn insert(&self, base: Value<'c>, part: Value<'c>, offset: u32) -> Value<'c> {
        self.write(base, part, Region::run(offset, part.shape().lanes))
    }

    /// The lanes of all `parts`, one after another.
    pub fn concat(&self, parts: &[Value<'c>]) -> Value<'c> {
        if let [only] = parts {
            return *only;
        }
        let shape = parts[0].shape().with_lanes(parts.iter().map(|part| part.shape().lanes).sum());
        let append =
            |(whole, offset), &part: &Value<'c>| (self.insert(whole, part, offset), offset + part.shape().lanes);
        parts.iter().fold((self.undef(shape), 0), append).0
    }

    /// Lane `i` of each of the equal-sized `parts` in turn, then lane `i + 1`, and so on.
    pub fn interleave(&self, parts: &[Value<'c>]) -> Value<'c> {
        let (part, count) = (parts[0].shape(), parts.len() as u32);
        let place = |whole, (offset, &value)| self.write(whole, value, Region::strided(offset, part.lanes, count));
        (0..).zip(parts).fold(self.undef(part.with_lanes(part.lanes * count)), place)
    }

    pub fn shuffle(&self, sources: &[Value<'c>], picks: Vec<i32>) -> Value<'c> {
        let shape = sources[0].shape().with_lanes(picks.len() as u32);
        self.value(genx::Shuffle { sources: sources.to_vec(), picks }, shape)
    }
}
