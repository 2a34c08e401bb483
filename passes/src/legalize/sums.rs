//! Turns trees of integer sums into chains, of which each `add3` takes two links, and each `mad` one with its product.

use genx_dialects::AluOp::Add;

use crate::{idioms::inputs_of, prelude::*};

pub const PASS: Pass = Pass {
    name: "genx-chain-sums",
    summary: "Turn trees of integer sums into chains, for add3 and mad",
    options: Target::OPTIONS,
    run: |context| if Target::of(context)?.device.add3 { pass::walk(context, PATTERNS) } else { Some(()) },
};

optimizations! {
    static PATTERNS() = {
        "chain-sum": genx::Alu[Add] => chain,
    }
}

fn chain<'c>(op: Op<'c>, sum: genx::Alu<'c>, b: &Builder<'c>) -> Option<()> {
    let terms =
        |value: Value<'c>| inputs_of(Add, value).filter(|_| value.sole_use().is_some() && value.block() == op.block());
    let [x, y] = sum.inputs.try_into().ok()?;
    let is_ternary = matches!(x.shape().element, Element::I16 | Element::I32) && terms(x).and(terms(y)).is_some();
    // Only a pair is taken apart, so that just one more value is live.
    let is_pair = |&(_, pair): &(_, Value<'c>)| terms(pair).is_some_and(|both: [_; 2]| both.map(terms) == [None; 2]);
    let (chain, pair) = [(x, y), (y, x)].into_iter().filter(|_| is_ternary).find(is_pair)?;
    let [first, second] = terms(pair)?;
    b.replace(op, b.add(b.add(chain, first), second));
    b.erase(pair.definition()?);
    Some(())
}
