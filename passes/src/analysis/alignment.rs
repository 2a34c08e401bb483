//! The power of two that an integer is known to be a multiple of.

use crate::{idioms::parameter_for, prelude::*};

/// More zeros than this are of no use to anyone.
const MAX_ZEROS: u32 = 16;

/// For each integer value, the number of low bits that are zero in every lane.
pub struct Alignments<'c> {
    zeros: FxHashMap<Value<'c>, u32>,
    /// The zeros that are granted to what comes from outside.
    trusted: u32,
}

impl<'c> Alignments<'c> {
    pub fn of(function: Function<'c>, cfg: &Cfg<'c>) -> Self {
        Self::solve(function, cfg, 0)
    }

    /// As if arguments and loaded values were as aligned as could be, which leaves what the function itself does.
    pub fn trusting(function: Function<'c>, cfg: &Cfg<'c>) -> Self {
        Self::solve(function, cfg, MAX_ZEROS)
    }

    /// A power of two that divides `value`, from the few ops before it. The function need not be finished.
    pub fn of_expression(value: Value<'c>) -> u32 {
        const DEPTH: u32 = 6;
        let mut known = Self { zeros: FxHashMap::default(), trusted: 0 };
        known.visit(value, DEPTH);
        known.multiple(value)
    }

    fn visit(&mut self, value: Value<'c>, depth: u32) {
        for operand in value.definition().filter(|_| depth > 0).map(Op::operands).unwrap_or_default() {
            self.visit(operand, depth - 1);
        }
        self.zeros.insert(value, self.derive(value));
    }

    /// Starts from the best case for loop-carried values, and lowers them until nothing changes.
    fn solve(function: Function<'c>, cfg: &Cfg<'c>, trusted: u32) -> Self {
        let arguments = function.entry().arguments().into_iter().zip(function.parameters());
        let zeros = arguments.map(|(value, parameter)| (value, parameter.align.trailing_zeros().max(trusted)));
        let mut known = Self { zeros: zeros.collect(), trusted };
        let mut lowered = vec![];
        for block in &cfg.blocks {
            for result in block.ops().into_iter().filter_map(|op| op.optional_result()) {
                known.zeros.insert(result, known.derive(result));
            }
            for edge in block.edges() {
                for (parameter, argument) in edge.target.arguments().into_iter().zip(edge.arguments) {
                    let incoming = known.zeros(argument);
                    known.zeros.entry(parameter).or_insert(incoming);
                    lowered.extend(known.lower(parameter, incoming));
                }
            }
        }
        while let Some(value) = lowered.pop() {
            for usage in value.uses() {
                let next = parameter_for(usage).map(|parameter| (parameter, known.zeros(value)));
                let next = next.or_else(|| usage.user.optional_result().map(|result| (result, known.derive(result))));
                lowered.extend(next.and_then(|(next, zeros)| known.lower(next, zeros)));
            }
        }
        known
    }

    /// Gives `value` back if it was known to have more `zeros`.
    fn lower(&mut self, value: Value<'c>, zeros: u32) -> Option<Value<'c>> {
        let known = self.zeros.get_mut(&value).filter(|known| zeros < **known)?;
        *known = zeros;
        Some(value)
    }

    /// A power of two that divides every lane of `value`; 1 for a value made after the analysis.
    pub fn multiple(&self, value: Value<'c>) -> u32 {
        1 << self.zeros(value)
    }

    fn zeros(&self, value: Value<'c>) -> u32 {
        self.zeros.get(&value).map_or(0, |&zeros| zeros.min(MAX_ZEROS))
    }

    fn derive(&self, value: Value<'c>) -> u32 {
        let least = |values: &[Value<'c>]| values.iter().map(|&value| self.zeros(value)).min().unwrap_or(0);
        let Some(op) = value.definition() else { return 0 };
        match op.view() {
            View::Constant(genx::Constant { value }) => value.lanes().fold(0, |all, bits| all | bits).trailing_zeros(),
            View::Alu(genx::Alu { kind, inputs, .. }) => {
                use AluOp::*;
                let count = || inputs[1].splat_bits().filter(|&count| count < value.shape().element.bits().into());
                match kind {
                    Add | Sub | Or | Xor | Smin | Smax | Umin | Umax | Abs | Urem | Srem => least(&inputs),
                    Mul => self.zeros(inputs[0]) + self.zeros(inputs[1]),
                    And => self.zeros(inputs[0]).max(self.zeros(inputs[1])),
                    Shl => self.zeros(inputs[0]) + count().unwrap_or(0) as u32,
                    Lshr | Ashr => count().map_or(0, |count| self.zeros(inputs[0]).saturating_sub(count as u32)),
                    _ => self.zeros(inputs[0]).min(self.trusted),
                }
            }
            View::Cast(genx::Cast { kind: CastOp::Zext | CastOp::Sext | CastOp::Trunc, input }) => self.zeros(input),
            View::Read(genx::Read { source, .. }) => self.zeros(source),
            View::Select(genx::Select { on_true, on_false, .. }) => least(&[on_true, on_false]),
            View::Alloca(genx::Alloca { align, .. }) | View::Slm(genx::Slm { align, .. }) => align.trailing_zeros(),
            View::AddressOf(genx::AddressOf { align, .. }) => align.trailing_zeros(),
            View::Own(genx::Own { address, owned }) => self.zeros(address).max(owned.align.trailing_zeros()),
            View::PrivateBase(_) => 6,
            View::Launch(_) => 0,
            _ => self.trusted,
        }
    }
}
