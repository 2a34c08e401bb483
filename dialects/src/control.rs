//! Functions and control flow, for which `genx` uses upstream's `func` and `cf`.

use crate::{
    Parameter, ParameterRole, Shape, Space, SurfaceAccess,
    ir::{Attr, AttrValue, Block, Builder, Ir, Op, OpState, Spec, Value},
};

/// A `func.func`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function<'c>(pub Op<'c>);

impl<'c> Function<'c> {
    pub const KERNEL: &'static str = "genx.kernel";
    pub const SLM_BYTES: &'static str = "genx.slm_bytes";
    pub const PRIVATE_BYTES: &'static str = "genx.private_bytes";
    pub const NAMED_BARRIERS: &'static str = "genx.named_barriers";
    pub const PARAMETER: &'static str = "genx.parameter";

    /// The functions of `module` that have a body.
    pub fn all_in(module: Op<'c>) -> Vec<Self> {
        module
            .children()
            .into_iter()
            .filter(|op| op.name() == "func.func" && !op.blocks().is_empty())
            .map(Self)
            .collect()
    }

    pub fn name(self) -> String {
        self.0.attribute("sym_name").unwrap_or_default()
    }

    pub fn is_kernel(self) -> bool {
        self.0.attribute::<()>(Self::KERNEL).is_some()
    }

    pub fn entry(self) -> Block<'c> {
        self.0.blocks()[0]
    }

    /// The ops of all blocks, as they are now.
    pub fn ops(self) -> Vec<Op<'c>> {
        self.0.children()
    }

    pub fn slm_bytes(self) -> u32 {
        self.0.attribute(Self::SLM_BYTES).unwrap_or(0)
    }

    pub fn private_bytes(self) -> u32 {
        self.0.attribute(Self::PRIVATE_BYTES).unwrap_or(0)
    }

    /// How each argument of a kernel is passed.
    pub fn parameters(self) -> Vec<Parameter> {
        let attributes: Vec<Attr> = self.0.attribute("arg_attrs").unwrap_or_default();
        let parameter = |index: usize| attributes.get(index)?.entry(Self::PARAMETER);
        (0..self.entry().arguments().len()).map(|index| parameter(index).unwrap_or(Parameter::VALUE)).collect()
    }
}

impl Parameter {
    pub const VALUE: Self =
        Self { role: ParameterRole::Value, space: Space::Global, align: 1, access: SurfaceAccess::ReadWrite };
}

/// A branch's way to one successor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge<'c> {
    pub target: Block<'c>,
    pub arguments: Vec<Value<'c>>,
}

/// `cf.br`, `cf.cond_br` or `func.return`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terminator<'c> {
    Jump(Edge<'c>),
    /// Takes the first edge if the condition holds.
    Branch(Value<'c>, [Edge<'c>; 2]),
    Return(Vec<Value<'c>>),
}

impl<'c> Terminator<'c> {
    pub fn edges(&self) -> &[Edge<'c>] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge<'c>] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) => &mut [],
        }
    }
}

impl<'c> Spec<'c> for Terminator<'c> {
    fn of(op: Op<'c>) -> Option<Self> {
        match op.name() {
            "cf.br" => Some(Self::Jump(Edge { target: op.successors()[0], arguments: op.operands() })),
            "cf.cond_br" => {
                let (operands, targets) = (op.operands(), op.successors());
                let (taken, otherwise) =
                    operands[1..].split_at(op.attribute::<Vec<i32>>("operandSegmentSizes")?[1] as usize);
                let edge =
                    |index: usize, arguments: &[_]| Edge { target: targets[index], arguments: arguments.to_vec() };
                Some(Self::Branch(operands[0], [edge(0, taken), edge(1, otherwise)]))
            }
            "func.return" => Some(Self::Return(op.operands())),
            _ => None,
        }
    }

    fn state(self, ir: Ir<'c>) -> OpState<'c> {
        let follow = |state: OpState<'c>, edge: Edge<'c>| state.operands(edge.arguments).successors([edge.target]);
        match self {
            Self::Jump(edge) => follow(OpState::new(ir, "cf.br"), edge),
            Self::Branch(condition, edges) => {
                edges.into_iter().fold(OpState::new(ir, "cf.cond_br").operand(condition), follow).with_segments()
            }
            Self::Return(values) => OpState::new(ir, "func.return").operands(values),
        }
    }
}

impl<'c> Block<'c> {
    /// The edges that leave a block of a `genx` function.
    pub fn edges(self) -> Vec<Edge<'c>> {
        self.terminator().get::<Terminator>().map(|terminator| terminator.edges().to_vec()).unwrap_or_default()
    }
}

impl<'c> Builder<'c> {
    /// Builds a private function with an entry block, and leaves the insertion point where it is.
    pub fn function(&self, name: &str, inputs: &[Shape], results: &[Shape]) -> Function<'c> {
        let state = OpState::new(self.ir(), "func.func")
            .attribute("sym_name", name.to_owned())
            .attribute("sym_visibility", "private".to_owned())
            .attribute("function_type", self.ir().function_type(inputs, results));
        let function = self.create(state.with_region(), &[]);
        let entry = self.append_block(function);
        for &shape in inputs {
            self.add_argument(entry, shape);
        }
        Function(function)
    }

    /// Makes `function` a public kernel, with a parameter for each argument.
    pub fn make_kernel(&self, function: Function<'c>, parameters: &[Parameter]) {
        let describe =
            |parameter: &Parameter| self.ir().dictionary(&[(Function::PARAMETER, parameter.to_attr(self.ir()))]);
        self.set_attribute(function.0, "sym_visibility", "public".to_owned());
        self.set_attribute(function.0, Function::KERNEL, ());
        if !parameters.is_empty() {
            self.set_attribute(function.0, "arg_attrs", parameters.iter().map(describe).collect::<Vec<_>>());
        }
    }

    pub fn call(&self, callee: &str, arguments: &[Value<'c>], results: &[Shape]) -> Vec<Value<'c>> {
        let state = OpState::new(self.ir(), "func.call").attribute("callee", self.ir().symbol(callee));
        let results: Vec<_> = results.iter().map(|&shape| self.ir().ty(shape)).collect();
        self.create(state.operands(arguments.iter().copied()), &results).results()
    }

    /// Replaces the terminator of `block` with a changed copy. `change` builds before the terminator.
    pub fn change_terminator(&self, block: Block<'c>, change: impl FnOnce(&mut Terminator<'c>)) {
        let old = block.terminator();
        let mut terminator = old.get().unwrap_or_else(|| panic!("{} is not a genx terminator", old.name()));
        self.before(old);
        change(&mut terminator);
        self.before(old).op(terminator);
        self.erase(old);
    }
}
