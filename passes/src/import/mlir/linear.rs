//! The source's indices as sums, so that a tile's offset and its size cancel.

use indexmap::IndexMap;

use super::descriptor::{DYNAMIC, Descriptor, index};
use crate::{
    idioms::incoming,
    import::core::{numbers, prelude::*},
};

/// How many ops deep an index is taken apart.
const DEPTH: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Leaf<'c> {
    Index(Value<'c>),
    /// That of a memref along a dimension.
    Size(Value<'c>, usize),
}

#[derive(Clone, Default, PartialEq)]
pub struct Linear<'c> {
    /// Each with its factor, which is not 0.
    terms: IndexMap<Leaf<'c>, i64>,
    constant: i64,
}

impl<'c> Linear<'c> {
    pub fn number(constant: i64) -> Self {
        Self { terms: IndexMap::new(), constant }
    }

    pub fn of(value: Value<'c>) -> Self {
        Self::to_depth(value, DEPTH)
    }

    /// The numbers in an attribute, with the `dynamic` operands in the places that it leaves open.
    pub fn mixed(op: Op<'c>, name: &str, dynamic: Vec<Value<'c>>) -> Vec<Self> {
        let mut dynamic = dynamic.into_iter().map(Self::of);
        let fill = |number| if number == DYNAMIC { dynamic.next() } else { Some(Self::number(number)) };
        numbers(op, name).into_iter().filter_map(fill).collect()
    }

    pub fn size(memref: Value<'c>, dimension: usize) -> Self {
        let TypeKind::MemRef(ty) = memref.ty().kind() else { unreachable!("only a memref has sizes") };
        match (ty.sizes[dimension], memref.definition()) {
            (Some(size), _) => Self::number(size),
            (_, Some(op)) if op.name() == "memref.subview" => {
                Self::mixed(op, "static_sizes", op.operand_group(2)).swap_remove(kept_dimensions(op)[dimension])
            }
            _ => Self::leaf(Leaf::Size(memref, dimension)),
        }
    }

    fn leaf(leaf: Leaf<'c>) -> Self {
        Self { terms: [(leaf, 1)].into(), constant: 0 }
    }

    fn to_depth(value: Value<'c>, depth: u32) -> Self {
        let apart = |op: Op<'c>| {
            let of = |operand| Self::to_depth(op.operand(operand), depth - 1);
            match op.name() {
                "arith.constant" | "index.constant" => numbers(op, "value").pop().map(Self::number),
                "arith.addi" | "index.add" => Some(of(0).plus(&of(1), 1)),
                "arith.subi" | "index.sub" => Some(of(0).plus(&of(1), -1)),
                "arith.muli" | "index.mul" => {
                    let [x, y] = [of(0), of(1)];
                    let product = |sum, factor: &Self| Some(Self::default().plus(sum, factor.as_number()?));
                    product(&x, &y).or_else(|| product(&y, &x))
                }
                "memref.dim" => {
                    let TypeKind::MemRef(ty) = op.operand(0).ty().kind() else { return None };
                    let dimension = usize::try_from(of(1).as_number()?).ok().filter(|&at| at < ty.sizes.len())?;
                    Some(Self::size(op.operand(0), dimension))
                }
                _ => None,
            }
        };
        value.definition().filter(|_| depth > 0).and_then(apart).unwrap_or_else(|| Self::leaf(Leaf::Index(value)))
    }

    /// `self + factor * other`.
    pub fn plus(mut self, other: &Self, factor: i64) -> Self {
        for (&leaf, times) in &other.terms {
            let own = self.terms.entry(leaf).or_default();
            *own = own.wrapping_add(times.wrapping_mul(factor));
        }
        self.terms.retain(|_, factor| *factor != 0);
        Self { constant: self.constant.wrapping_add(other.constant.wrapping_mul(factor)), ..self }
    }

    pub fn as_number(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn shares_terms_with(&self, other: &Self) -> bool {
        self.terms.keys().any(|leaf| other.terms.contains_key(leaf))
    }

    /// The values that it is made of.
    pub fn inputs(&self) -> impl Iterator<Item = Value<'c>> {
        self.terms.keys().map(|&(Leaf::Index(value) | Leaf::Size(value, _))| value)
    }

    /// The sums of which this is the least, without the numbers from `size` on, which limit nothing of that size.
    pub fn limits(&self, size: u32) -> Vec<Self> {
        let (mut pending, mut limits, mut steps) = (vec![self.clone()], vec![], 0..DEPTH);
        while let Some(sum) = pending.pop() {
            let minimum = sum.terms.iter().find_map(|(&leaf, &factor)| match leaf {
                Leaf::Index(value) if factor == 1 => {
                    value.definition().filter(|op| matches!(op.name(), "arith.minsi" | "index.mins"))
                }
                _ => None,
            });
            match minimum.filter(|_| steps.next().is_some()) {
                Some(op) => {
                    let rest = sum.plus(&Self::leaf(Leaf::Index(op.result())), -1);
                    pending.extend(op.operands().into_iter().map(|operand| Self::of(operand).plus(&rest, 1)));
                }
                None if sum.as_number().is_some_and(|number| number >= size.into()) => {}
                None => limits.push(sum),
            }
        }
        limits
    }

    /// What it grows by in each round of the loop whose test leads to `body`.
    pub fn step_in(&self, body: Block<'c>) -> i64 {
        let step = |(&leaf, factor): (&Leaf<'c>, &i64)| {
            let Leaf::Index(counter) = leaf else { return None };
            (counter.definition().is_none() && body.predecessors() == [counter.block()]).then_some(())?;
            let growth = |next| Self::of(next).plus(&Self::leaf(leaf), -1).as_number();
            Some(incoming(counter).into_iter().find_map(growth)?.wrapping_mul(*factor))
        };
        self.terms.iter().filter_map(step).fold(0, i64::wrapping_add)
    }

    /// `of` is a power of two.
    pub fn is_multiple(&self, of: i64) -> bool {
        self.is_multiple_given(of, &mut vec![])
    }

    /// A counter is a multiple if it starts as one, and stays one under that assumption.
    fn is_multiple_given(&self, of: i64, assumed: &mut Vec<Value<'c>>) -> bool {
        let mut holds = |leaf: &Leaf<'c>| {
            let &Leaf::Index(value) = leaf else { return false };
            let inputs = match value.definition() {
                _ if assumed.contains(&value) => return true,
                Some(op) if matches!(op.name(), "arith.minsi" | "arith.maxsi") => op.operands(),
                Some(op) if op.name() == "arith.muli" => {
                    return op.operands().into_iter().any(|factor| Self::of(factor).constant_multiple(of));
                }
                Some(_) => vec![],
                None => incoming(value),
            };
            assumed.push(value);
            assumed.len() < 4 * DEPTH as usize
                && !inputs.is_empty()
                && inputs.into_iter().all(|input| Self::of(input).is_multiple_given(of, assumed))
        };
        self.constant % of == 0 && self.terms.iter().all(|(leaf, factor)| factor % of == 0 || holds(leaf))
    }

    fn constant_multiple(&self, of: i64) -> bool {
        self.terms.values().chain([&self.constant]).all(|number| number % of == 0)
    }

    pub fn build(&self, s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
        let mut terms = vec![];
        for (&leaf, &factor) in &self.terms {
            let value = match leaf {
                Leaf::Index(value) => s.parts_of(value)[0],
                Leaf::Size(memref, dimension) => Descriptor::of_value(s, memref)?.sizes[dimension],
            };
            terms.push(if factor == 1 { value } else { s.b.alu_by(AluOp::Mul, value, factor) });
        }
        terms.extend((self.constant != 0 || terms.is_empty()).then(|| index(s.b, self.constant)));
        Ok(terms.into_iter().reduce(|x, y| s.b.add(x, y)).expect("a term"))
    }
}

/// The dimensions of a subview's source that its result has. Of several of size 1, it makes no difference which.
pub fn kept_dimensions(subview: Op) -> Vec<usize> {
    let TypeKind::MemRef(result) = subview.result().ty().kind() else { return vec![] };
    let mut wanted = result.sizes.into_iter().peekable();
    let sizes = numbers(subview, "static_sizes").into_iter().enumerate();
    sizes
        .filter(|&(_, size)| wanted.next_if(|&kept| size != 1 || kept == Some(1)).is_some())
        .map(|(at, _)| at)
        .collect()
}

/// For each dimension of a mask that is set within a box from its first element on, the box's size.
pub fn box_of(mask: Value<'_>) -> Option<Vec<Linear<'_>>> {
    let op = mask.definition()?;
    match op.name() {
        "vector.create_mask" => Some(op.operands().into_iter().map(Linear::of).collect()),
        "vector.constant_mask" => Some(numbers(op, "mask_dim_sizes").into_iter().map(Linear::number).collect()),
        "arith.constant" if numbers(op, "value") == [1] => Some(
            crate::import::types::dimensions(mask.ty()).into_iter().map(|size| Linear::number(size.into())).collect(),
        ),
        _ => None,
    }
}
