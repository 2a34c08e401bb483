//! Trees of `and`, `or`, `xor` and negations over at most three values become one `bfn`.

use genx_dialects::AluOp::{And, Or, Xor};

use crate::{
    idioms::{extension_input, negation_of},
    prelude::*,
};

/// The table of the function that is its first, second or third input.
const INPUT_TABLES: [u8; 3] = [0xaa, 0xcc, 0xf0];
/// A constant that is applied to so many bytes saves more instructions in a register than it takes to load.
const WORTH_A_CONSTANT: u32 = 512;

pub const PASS: Pass = Pass {
    name: "genx-fuse-logic",
    summary: "Turn bitwise ops over at most three values into one bfn",
    options: Target::OPTIONS,
    run: |context| if Target::of(context)?.device.bfn { pass::walk(context, PATTERNS) } else { Some(()) },
};

optimizations! {
    static PATTERNS() = {
        "fuse-logic": genx::Alu[And, Or, Xor] => fuse,
        "fuse-into-bfn": genx::Bfn => fuse,
    }
}

fn fuse<'c, S>(op: Op<'c>, _: S, b: &Builder<'c>) -> Option<()> {
    let tree = Tree::grown_from(op).filter(|tree| tree.ops.len() > 1)?;
    let [x, y, z] = [0, 1, 2].map(|index| tree.leaves[index.min(tree.leaves.len() - 1)]);
    b.replace(op, b.value(genx::Bfn { table: tree.table(op.result()).into(), x, y, z }, x.shape()));
    b.erase_all(&tree.ops[1..]);
    Some(())
}

struct Tree<'c> {
    /// The root, then each op after its user.
    ops: Vec<Op<'c>>,
    leaves: Vec<Value<'c>>,
}

impl<'c> Tree<'c> {
    fn grown_from(root: Op<'c>) -> Option<Self> {
        let mut tree = Self { ops: vec![], leaves: vec![root.optional_result()?] }.with(root)?;
        while let Some(larger) = tree.leaves.iter().find_map(|leaf| {
            tree.with(leaf.definition().filter(|op| op.block() == root.block() && leaf.sole_use().is_some())?)
        }) {
            tree = larger;
        }
        Some(tree)
    }

    /// The tree with the inputs of `op` in place of its result.
    fn with(&self, op: Op<'c>) -> Option<Self> {
        let inputs = logic_inputs(op)?;
        let mut leaves: Vec<_> = self.leaves.iter().copied().filter(|&leaf| leaf != op.result()).collect();
        for input in inputs {
            leaves.extend((!leaves.contains(&input)).then_some(input));
        }
        (leaves.len() <= 3).then(|| Self { ops: [&self.ops[..], &[op]].concat(), leaves })
    }

    fn table(&self, value: Value<'c>) -> u8 {
        if let Some(index) = self.leaves.iter().position(|&leaf| leaf == value) {
            return INPUT_TABLES[index];
        }
        let op = value.definition().expect("an op of the tree");
        let of = |index| self.table(op.operand(index));
        match op.view() {
            _ if negation_of(value).is_some() => !of(0),
            View::Alu(genx::Alu { kind: And, .. }) => of(0) & of(1),
            View::Alu(genx::Alu { kind: Or, .. }) => of(0) | of(1),
            View::Bfn(genx::Bfn { table, .. }) => {
                let inputs = [0, 1, 2].map(of);
                let entry = |bit: u8| (0..3).map(|input| (inputs[input] >> bit & 1) << input).sum::<u8>();
                (0..8).map(|bit| (table as u8 >> entry(bit) & 1) << bit).sum()
            }
            _ => of(0) ^ of(1),
        }
    }
}

/// What a bitwise op reads, if a `bfn` can read that as cheaply: it has no room for immediates, extensions or rows.
fn logic_inputs(op: Op<'_>) -> Option<Vec<Value<'_>>> {
    let inputs = match op.view() {
        View::Alu(genx::Alu { kind: And | Or | Xor, inputs, .. }) => {
            negation_of(op.result()).map_or(inputs, |input| vec![input])
        }
        View::Bfn(_) => op.operands(),
        _ => return None,
    };
    let shape = op.result().shape();
    let repeats = |input: Value| {
        input
            .defined_by::<genx::Read>()
            .is_some_and(|read| read.region.vstride == 0 && read.region.uniform_stride(shape.lanes).is_none())
    };
    let is_plain = |&input: &Value| {
        (input.splat_bits().is_none() || is_worth_loading(input)) && extension_input(input).is_none() && !repeats(input)
    };
    (matches!(shape.element, Element::I16 | Element::I32) && shape.lanes > 1 && inputs.iter().all(is_plain))
        .then_some(inputs)
}

fn is_worth_loading(constant: Value) -> bool {
    let mut applied = (1..).map(|uses| uses * constant.shape().bytes());
    constant.has_use(|_| applied.next() >= Some(WORTH_A_CONSTANT))
}
