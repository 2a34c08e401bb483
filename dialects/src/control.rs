//! Functions and control flow, for which `genx` uses upstream's `func` and `cf`.

use crate::{
    Element, FloatMode, Parameter, ParameterRole, Rounding, Shape, Space, SurfaceAccess,
    ir::{Attr, AttrValue, Block, Builder, Ir, Op, OpState, Result, Root, Spec, Type, Value},
};

/// A `func.func`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function<'c>(pub Op<'c>);

impl<'c> Function<'c> {
    pub const KERNEL: &'static str = "genx.kernel";
    pub const SLM_BYTES: &'static str = "genx.slm_bytes";
    pub const PRIVATE_BYTES: &'static str = "genx.private_bytes";
    pub const NAMED_BARRIERS: &'static str = "genx.named_barriers";
    pub const PARAMETER: &'static str = "genx.parameter";
    /// On a kernel that takes memrefs: its type before the import.
    pub const SOURCE_TYPE: &'static str = "genx.source_type";
    pub const STACK_FUNCTION: &'static str = "genx.stack_function";
    pub const FLOAT_MODE: &'static str = "genx.float_mode";
    pub const WORK_ITEMS: &'static str = "genx.work_items";
    pub const LANES: &'static str = "genx.lanes";
    pub const GROUP_SIZE: &'static str = "genx.group_size";
    /// How many work-items a thread can have.
    pub const LANE_COUNTS: [u32; 3] = [8, 16, 32];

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

    /// Whether it is a kernel for one work-item, which is yet to be vectorized.
    pub fn describes_work_item(self) -> bool {
        self.0.attribute::<()>(Self::WORK_ITEMS).is_some()
    }

    /// The work-items in a thread, once that is settled.
    pub fn lanes(self) -> Option<u32> {
        self.0.attribute(Self::LANES)
    }

    /// The work-items that each group must have.
    pub fn group_size(self) -> Option<[u32; 3]> {
        let sizes: [i32; 3] = self.0.attribute::<Vec<i32>>(Self::GROUP_SIZE)?.try_into().ok()?;
        sizes.iter().all(|&size| size > 0).then(|| sizes.map(i32::unsigned_abs))
    }

    /// A function that is neither this nor a kernel is a subroutine.
    pub fn is_stack_function(self) -> bool {
        self.0.attribute::<()>(Self::STACK_FUNCTION).is_some()
    }

    /// The mode that the function sets. Without one, it runs in [`FloatMode::DEFAULT`].
    pub fn float_mode(self) -> Option<FloatMode> {
        self.0.attribute(Self::FLOAT_MODE)
    }

    /// Whether the function around `op` rounds to nearest.
    pub fn rounds_to_nearest(mut op: Op<'c>) -> bool {
        while !op.is_detached() && !op.name().ends_with(".func") {
            op = op.block().parent();
        }
        Self(op).float_mode().is_none_or(|mode| mode.rounding == Rounding::Nearest)
    }

    /// The shapes of the arguments and of the results of an imported function.
    pub fn signature(self) -> [Vec<Shape>; 2] {
        let types = self.0.attribute::<Type>("function_type").and_then(Type::signature).unwrap_or_default();
        types.map(|types| types.into_iter().filter_map(Type::shape).collect())
    }

    /// Refuses a function that takes, gives or carries between its blocks a type that `genx` does not have.
    pub fn require_shapes(self) -> Result<'c> {
        let signature = self.0.attribute::<Type>("function_type").and_then(Type::signature).unwrap_or_default();
        let carried = self.0.blocks().into_iter().flat_map(Block::arguments).map(Value::ty);
        let stranger = signature.into_iter().flatten().chain(carried).find(|ty| ty.shape().is_none());
        stranger.map_or(Ok(()), |ty| Err(self.0.error(format_args!("`{ty}` must go through `genx-import` first"))))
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

impl FloatMode {
    pub const DEFAULT: Self =
        Self { rounding: Rounding::Nearest, flush_f16: false, flush_f32: false, flush_f64: false, alternative: false };
    /// The bits of `%cr0` that hold the mode.
    pub const CONTROL_BITS: u32 = 0x4f1;

    pub fn from_control_bits(bits: u32) -> Self {
        let is_set = |bit: u32| bits >> bit & 1 == 1;
        let (flush_f64, flush_f32, flush_f16) = (!is_set(6), !is_set(7), !is_set(10));
        Self {
            rounding: Rounding::ALL[bits as usize >> 4 & 3],
            flush_f16,
            flush_f32,
            flush_f64,
            alternative: is_set(0),
        }
    }

    pub fn control_bits(self) -> u32 {
        let flags = [(0, self.alternative), (6, !self.flush_f64), (7, !self.flush_f32), (10, !self.flush_f16)];
        flags.into_iter().fold((self.rounding as u32) << 4, |bits, (bit, is_set)| bits | u32::from(is_set) << bit)
    }
}

/// The name of a function, as a reference to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol(pub String);

impl<'c> AttrValue<'c> for Symbol {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        attr.get().map(Self)
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        ir.symbol(&self.0)
    }
}

/// A branch's way to one successor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge<'c> {
    pub target: Block<'c>,
    pub arguments: Vec<Value<'c>>,
}

/// `cf.br`, `cf.cond_br`, `cf.switch` on an `i32`, or `func.return`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terminator<'c> {
    Jump(Edge<'c>),
    /// Takes the first edge if the condition holds.
    Branch(Value<'c>, [Edge<'c>; 2]),
    Return(Vec<Value<'c>>),
    /// Takes the edge of the case that equals the value, or else the last edge.
    Switch(Value<'c>, Vec<u32>, Vec<Edge<'c>>),
}

impl<'c> Terminator<'c> {
    pub fn edges(&self) -> &[Edge<'c>] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Switch(_, _, edges) => edges,
            Self::Return(_) => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge<'c>] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Switch(_, _, edges) => edges,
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
            "cf.switch" if op.operand(0).ty().shape() == Some(Element::I32.scalar()) => {
                let cases = op.attribute("case_values").and_then(Attr::numbers)?;
                Some(Self::Switch(op.operand(0), cases.into_iter().map(|case| case as u32).collect(), switch_edges(op)))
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
            Self::Switch(value, cases, mut edges) => {
                let state = follow(OpState::new(ir, "cf.switch").operand(value), edges.pop().expect("a default"));
                let counts: Vec<_> = edges.iter().map(|edge| edge.arguments.len() as i32).collect();
                (state.successors(edges.iter().map(|edge| edge.target)))
                    .operands(edges.into_iter().flat_map(|edge| edge.arguments))
                    .attribute("case_values", ir.dense(&cases))
                    .attribute("case_operand_segments", counts)
                    .with_segments()
            }
            Self::Return(values) => OpState::new(ir, "func.return").operands(values),
        }
    }
}

impl<'c> Root<'c> for Terminator<'c> {
    const OPS: &'static [&'static str] = &["cf.br", "cf.cond_br", "cf.switch", "func.return"];

    fn read(op: Op<'c>) -> Option<Self> {
        op.get()
    }
}

/// The edges of a `cf.switch` or an `llvm.switch`: those of the cases, then the default.
pub fn switch_edges(op: Op<'_>) -> Vec<Edge<'_>> {
    let (targets, mut operands) = (op.successors(), op.operand_group(2).into_iter());
    let counts: Vec<i32> = op.attribute("case_operand_segments").unwrap_or_default();
    let case = |(&target, count)| Edge { target, arguments: operands.by_ref().take(count as usize).collect() };
    let default = Edge { target: targets[0], arguments: op.operand_group(1) };
    targets[1..].iter().zip(counts).map(case).chain([default]).collect()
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
        let function = self.declaration(name, inputs, results);
        let entry = self.append_block(function.0);
        for &shape in inputs {
            self.add_argument(entry, shape);
        }
        function
    }

    /// Declares a function of another module.
    pub fn declaration(&self, name: &str, inputs: &[Shape], results: &[Shape]) -> Function<'c> {
        let state = OpState::new(self.ir(), "func.func")
            .attribute("sym_name", name.to_owned())
            .attribute("sym_visibility", "private".to_owned())
            .attribute("function_type", self.ir().function_type(inputs, results));
        Function(self.create(state.with_region(), &[]))
    }

    /// Makes `function` a public kernel, with a parameter for each argument.
    pub fn make_kernel(&self, function: Function<'c>, parameters: &[Parameter]) {
        self.set_attribute(function.0, "sym_visibility", "public".to_owned());
        self.set_attribute(function.0, Function::KERNEL, ());
        self.set_parameters(function, parameters);
    }

    pub fn set_parameters(&self, function: Function<'c>, parameters: &[Parameter]) {
        let describe =
            |parameter: &Parameter| self.ir().dictionary(&[(Function::PARAMETER, parameter.to_attr(self.ir()))]);
        if !parameters.is_empty() {
            self.set_attribute(function.0, "arg_attrs", parameters.iter().map(describe).collect::<Vec<_>>());
        }
    }

    /// Gives `function` the type that the arguments of its entry and these `results` make.
    pub fn update_signature(&self, function: Function<'c>, results: &[Shape]) {
        let inputs: Vec<_> = function.entry().arguments().into_iter().map(Value::shape).collect();
        self.set_attribute(function.0, "function_type", self.ir().function_type(&inputs, results));
    }

    /// Says that `function` needs at least so much of `resource`, an attribute such as [`Function::SLM_BYTES`].
    pub fn reserve(&self, function: Function<'c>, resource: &str, amount: u32) {
        if amount > function.0.attribute(resource).unwrap_or(0) {
            self.set_attribute(function.0, resource, amount);
        }
    }

    /// Gives `function` the SLM and the barriers that `callee` uses.
    pub fn reserve_as(&self, function: Function<'c>, callee: Function<'c>) {
        for resource in [Function::SLM_BYTES, Function::NAMED_BARRIERS] {
            self.reserve(function, resource, callee.0.attribute(resource).unwrap_or(0));
        }
    }

    pub fn block_after(&self, previous: Block<'c>) -> Block<'c> {
        let block = self.append_block(previous.parent());
        self.move_block_after(block, previous);
        block
    }

    /// Empty blocks that follow the current one, in order.
    pub fn new_blocks<const N: usize>(&self) -> [Block<'c>; N] {
        let mut last = self.block();
        std::array::from_fn(|_| {
            last = self.block_after(last);
            last
        })
    }

    /// Ends the current block with a loop, and goes on after it. `step` gives the next state, and whether to go round
    /// again; the last state is returned.
    pub fn repeat<const N: usize>(
        &self,
        initial: [Value<'c>; N],
        step: impl FnOnce([Value<'c>; N]) -> ([Value<'c>; N], Value<'c>),
    ) -> [Value<'c>; N] {
        let [body, exit] = self.new_blocks();
        self.op(Terminator::Jump(Edge { target: body, arguments: initial.to_vec() }));
        self.at_end(body);
        let (next, again) = step(initial.map(|value| self.add_argument(body, value.shape())));
        let edges = [Edge { target: body, arguments: next.to_vec() }, Edge { target: exit, arguments: vec![] }];
        self.op(Terminator::Branch(again, edges));
        self.at_end(exit);
        next
    }

    pub fn call(&self, callee: &str, arguments: &[Value<'c>], results: &[Shape]) -> Vec<Value<'c>> {
        let state = OpState::new(self.ir(), "func.call").attribute("callee", self.ir().symbol(callee));
        let results: Vec<_> = results.iter().map(|&shape| self.ir().ty(shape)).collect();
        self.create(state.operands(arguments.iter().copied()), &results).results()
    }

    /// Builds an op with any number of results.
    pub fn op_with(&self, spec: impl Spec<'c>, shapes: &[Shape]) -> Op<'c> {
        let types: Vec<_> = shapes.iter().map(|&shape| self.ir().ty(shape)).collect();
        self.create(spec.state(self.ir()), &types)
    }

    pub fn values(&self, spec: impl Spec<'c>, shapes: &[Shape]) -> Vec<Value<'c>> {
        self.op_with(spec, shapes).results()
    }

    /// Builds an op before `op` with the same results, and erases `op`.
    pub fn rebuild(&self, op: Op<'c>, spec: impl Spec<'c>) -> Op<'c> {
        let types: Vec<_> = op.results().into_iter().map(Value::ty).collect();
        let new = self.before(op).create(spec.state(self.ir()), &types);
        op.results().into_iter().zip(new.results()).for_each(|(old, new)| self.replace_uses(old, new));
        self.erase(op);
        new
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
