//! Follows the address of a private array to every access.

use genx_dialects::{
    AluOp, Element, Shape, View, genx,
    ir::{Op, Use, Value},
};
use rustc_hash::FxHashSet;

use crate::{
    access::{data, transfer::Transfer},
    analysis::cfg::Cfg,
    idioms::{incoming, parameter_for},
};

/// An array whose address is used only to load from it and store to it.
pub struct PrivateArray<'c> {
    pub alloca: Op<'c>,
    pub bytes: u32,
    /// The vector that stands for it: a whole number of every element that is accessed.
    pub shape: Shape,
    /// The values that point into it.
    pub addresses: Vec<Value<'c>>,
    pub accesses: Vec<Op<'c>>,
}

impl<'c> PrivateArray<'c> {
    /// Fails with the reason why the array must stay in memory.
    pub fn trace(op: Op<'c>, alloca: &genx::Alloca) -> Result<Self, String> {
        let mut addresses = vec![op.result()];
        let mut known = FxHashSet::from_iter([op.result()]);
        let mut uses = vec![];
        let mut next = 0;
        while let Some(&address) = addresses.get(next) {
            for usage in address.uses() {
                addresses.extend(derived(usage).filter(|&derived| known.insert(derived)));
                uses.push(usage);
            }
            next += 1;
        }
        // The order of uses depends on how the IR was made, so the least reason is the one to give.
        if let Some(reason) = uses.iter().filter_map(|&usage| objection(usage, alloca, &known)).min() {
            return Err(reason);
        }
        let accesses: Vec<_> =
            uses.iter().map(|usage| usage.user).filter(|&user| Transfer::of(user).is_some()).collect();
        let shape = storage(alloca.bytes, &accesses);
        Ok(Self { alloca: op, bytes: alloca.bytes, shape, addresses, accesses })
    }

    /// Whether it is small, and all its offsets are constants.
    pub fn is_few_values(&self) -> bool {
        const MAX_BYTES: u32 = 64;
        let is_moved_by_constant = |address: &Value<'c>| {
            address.defined_by::<genx::Alu>().is_some_and(|alu| alu.inputs[1].literal().is_some())
        };
        self.bytes <= MAX_BYTES && self.addresses[1..].iter().all(is_moved_by_constant)
    }

    /// A guess at how often the array is accessed.
    pub fn weight(&self, cfg: &Cfg<'c>) -> u64 {
        let blocks = self.accesses.iter().filter_map(|access| cfg.number(access.block()));
        blocks.map(|block| 8u64.pow(cfg.loops(block).depth().min(6) as u32)).sum()
    }
}

/// The value that may point into the array because of this use.
fn derived(usage: Use) -> Option<Value> {
    match usage.user.view() {
        View::Alu(genx::Alu { kind: AluOp::Add | AluOp::Sub | AluOp::Or, .. })
        | View::Select(_)
        | View::Read(_)
        | View::Write(_)
        | View::Shuffle(_) => usage.user.optional_result(),
        _ => parameter_for(usage),
    }
}

fn objection<'c>(usage: Use<'c>, alloca: &genx::Alloca, addresses: &FxHashSet<Value<'c>>) -> Option<String> {
    let Use { user, index } = usage;
    let is_ours = |value: Value<'c>| addresses.contains(&value);
    let unless_all_ours = |values: &[Value<'c>]| {
        let is_mixed = !values.iter().all(|&value| is_ours(value) || value.is_undef());
        is_mixed.then(|| "its address is mixed with others".to_owned())
    };
    if let Some(transfer) = Transfer::of(user) {
        return match transfer {
            _ if index > 0 => Some("its address is stored".to_owned()),
            Transfer { access, .. } if access.is_volatile => Some("it has a volatile access".to_owned()),
            Transfer { shape, mask: None, .. } if transfer.is_contiguous() && shape.bytes() > alloca.bytes => {
                Some("an access is larger than the array".to_owned())
            }
            _ => None,
        };
    }
    let is_low_bits =
        |value: Value| value.literal().is_some_and(|bits| bits.lanes().all(|bits| bits < alloca.align.into()));
    match user.view() {
        View::Alu(genx::Alu { kind: AluOp::Add, inputs, .. }) if !is_ours(inputs[1 - index]) => None,
        View::Alu(genx::Alu { kind: AluOp::Sub, .. }) if index == 0 => None,
        View::Alu(genx::Alu { kind: AluOp::Or, inputs, .. }) if is_low_bits(inputs[1 - index]) => None,
        View::Read(_) => None,
        View::Select(genx::Select { on_true: x, on_false: y, .. })
        | View::Write(genx::Write { base: x, part: y, .. })
        | View::Icmp(genx::Icmp { lhs: x, rhs: y, .. }) => unless_all_ours(&[x, y]),
        View::Shuffle(genx::Shuffle { sources, .. }) => unless_all_ours(&sources),
        View::Other if let Some(parameter) = derived(usage) => {
            (!incoming(parameter).into_iter().all(is_ours)).then(|| "its address is mixed with others".to_owned())
        }
        _ => Some(format!("its address goes to `{}`", user.name())),
    }
}

/// Has the accesses' own element where they agree, so that they need no bitcast.
fn storage(bytes: u32, accesses: &[Op]) -> Shape {
    let transfers = accesses.iter().filter_map(|&op| Transfer::of(op));
    let elements: Vec<_> = transfers.map(|transfer| data::stored_element(transfer.shape.element)).collect();
    let widest = elements.iter().copied().max_by_key(|element| element.bytes()).unwrap_or(Element::I8);
    let element = if elements.iter().all(|&element| element == widest) { widest } else { widest.as_integer() };
    element.vector(bytes.div_ceil(element.bytes()).max(1))
}
