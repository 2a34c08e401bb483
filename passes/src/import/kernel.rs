//! Kernels and their parameters, and the function that is being built.

use std::cell::{Cell, RefCell};

use genx_diagnostics::limits;
use genx_dialects::{
    Edge, Element, Function, Parameter, Space, Terminator, genx,
    ir::{Attr, Block, Builder, Op, Result, Type, TypeKind, Value},
};
use genx_visa::SplitBarrier;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    calls::{self, Need},
    composite,
    divergence::{self, Marks},
    llvm, mlir,
    program::{self, Program, argument_attribute, name_of},
    reach::Setting,
    types::{Checked, Lanes},
};
use crate::Conventions;

/// A kernel, or a function that kernels call, while it is being built. The builder is at the end of its current block.
pub struct Kernel<'a, 'c> {
    pub b: &'a Builder<'c>,
    pub program: &'a Program<'c>,
    pub function: Function<'c>,
    pub is_entry_point: bool,
    pub setting: Setting<'c>,
    /// Whether it, or a function that it calls, has a branch that lanes take one by one.
    pub diverges: bool,
    /// The parts of what it returns.
    results: Vec<Lanes>,
    entry: Block<'c>,
    current: Cell<Block<'c>>,
    parameters: RefCell<Vec<Parameter>>,
    /// The address of each global that has been used.
    globals: RefCell<FxHashMap<Op<'c>, Value<'c>>>,
    /// The functions that are being translated, outermost first, each with the number of ops before it.
    pub callers: RefCell<Vec<(Op<'c>, usize)>>,
    pub translated_ops: Cell<usize>,
    /// The globals that a called function has used: the source op, and the value that stands in for each.
    pub awaited: RefCell<Vec<(Need<'c>, Op<'c>, Value<'c>)>>,
    pub divergence: RefCell<Marks<'c>>,
}

/// Replaces everything in `module` with the translations of its kernels.
pub fn translate_all<'c>(module: Op<'c>, b: &Builder<'c>, conventions: Conventions) -> Result<'c> {
    let (sources, program) = (module.children(), Program::of(module, conventions));
    if program.kernels.is_empty() {
        return Err(module.error(
            "there is no kernel: expected a `gpu.func` marked `kernel`, a `func.func` with `genx.kernel`, or a \
             `spir_kernel` function",
        ));
    }
    let (mut units, mut names) = (vec![], FxHashSet::default());
    for &source in &program.kernels {
        let name = program.kernel_name(source);
        if !names.insert(name.clone()) {
            return Err(source.error(format_args!("two kernels are named `{name}`")));
        }
        program.globals.claim(&name);
    }
    for &source in &program.kernels {
        b.at_end(module.blocks()[0]).locate(source.location());
        program.reach(source).check_distances()?;
        let setting = program.setting_of(source);
        units
            .push_mut(Kernel::new(b, &program, source, &program.kernel_name(source), true, setting)?)
            .translate(source)?;
    }
    calls::translate_callees(module, units)?;
    b.erase_all(&sources);
    program.globals.build(module, b);
    for name in [program::DATA_LAYOUT, "llvm.target_triple", "llvm.module_asm", "dlti.dl_spec", "gpu.container_module"]
    {
        b.remove_attribute(module, name);
    }
    Ok(())
}

/// What a launch checks its arrays against. A kernel that is imported again keeps it.
fn source_type(source: Op<'_>) -> Option<Type<'_>> {
    let is_memref = |ty: &Type| matches!(ty.kind(), TypeKind::MemRef(_));
    let takes_memref = |ty: &Type| ty.signature().is_some_and(|[inputs, _]| inputs.iter().any(is_memref));
    source.attribute("function_type").filter(takes_memref).or(source.attribute(Function::SOURCE_TYPE))
}

impl<'a, 'c> Kernel<'a, 'c> {
    pub fn new(
        b: &'a Builder<'c>,
        program: &'a Program<'c>,
        source: Op<'c>,
        name: &str,
        is_entry_point: bool,
        setting: Setting<'c>,
    ) -> Result<'c, Self> {
        let function = b.function(name, &[], &[]);
        if let Some(mode) = calls::float_mode(source)? {
            b.set_attribute(function.0, Function::FLOAT_MODE, mode);
        }
        let entry = function.entry();
        b.at_end(entry);
        Ok(Self {
            b,
            program,
            function,
            is_entry_point,
            setting,
            diverges: program.reach(source).diverges(),
            results: calls::result_parts(source).map_err(|fault| source.error(fault))?,
            entry,
            current: Cell::new(entry),
            parameters: RefCell::default(),
            globals: RefCell::default(),
            callers: RefCell::default(),
            translated_ops: Cell::new(0),
            awaited: RefCell::default(),
            divergence: RefCell::default(),
        })
    }

    fn translate(&self, source: Op<'c>) -> Result<'c> {
        let b = self.b;
        let number = |name| {
            let ill_typed = || source.error(format_args!("`{name}` must be an integer from 0 to {}", u32::MAX));
            source.attribute::<Attr>(name).map(|given| given.get::<u32>().ok_or_else(ill_typed)).transpose()
        };
        for name in [Function::SLM_BYTES, Function::PRIVATE_BYTES] {
            number(name)?.into_iter().for_each(|bytes| b.set_attribute(self.function.0, name, bytes));
        }
        let barriers = number(Function::NAMED_BARRIERS)?.unwrap_or(0);
        self.reserve_slm(llvm::reserved_slm(source).map_err(|fault| source.error(fault))?);
        llvm::named_barriers(source)
            .and_then(|count| self.reserve_barriers(count.max(barriers)))
            .map_err(|fault| source.error(fault))?;
        limits::PARAMETERS.check(Function(source).entry().arguments().len()).map_err(|limit| source.error(limit))?;
        let receive = |(index, argument)| {
            let explain = |fault| source.error(format_args!("argument {index} of `{}`: {fault}", name_of(source)));
            self.receive(source, index, argument).map_err(explain)
        };
        let arguments = Function(source).entry().arguments().into_iter().enumerate().map(receive);
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        if !self.results.is_empty() {
            return Err(source.error("a kernel cannot return a value"));
        }
        composite::begin(source, &arguments, self.function, b)?;
        self.inline(source, arguments)?;
        self.finish(Terminator::Return(vec![]))?;
        composite::finish(self.function, b);
        b.make_kernel(self.function, &self.parameters.borrow());
        source_type(source).into_iter().for_each(|ty| b.set_attribute(self.function.0, Function::SOURCE_TYPE, ty));
        Ok(())
    }

    /// Ends the function in the current block.
    pub fn finish(&self, exit: Terminator<'c>) -> Result<'c> {
        self.b.op(exit);
        self.write_signature();
        super::assumptions::mark_accesses(self.function, self.b);
        crate::memory::bounds::mark_views(self.function, self.b);
        divergence::linearize(self)
    }

    pub fn write_signature(&self) {
        let inputs: Vec<_> = self.entry.arguments().into_iter().map(Value::shape).collect();
        let results: Vec<_> = self.results.iter().map(|part| part.shape).collect();
        self.b.set_attribute(self.function.0, "function_type", self.b.ir().function_type(&inputs, &results));
    }

    /// The end of a block that cannot be reached.
    pub fn give_up(&self) -> Terminator<'c> {
        Terminator::Return(self.results.iter().map(|part| part.undef(self.b)).collect())
    }

    /// Keeps the entry block for what the ops from here on may turn out to need.
    pub fn leave_entry(&self) {
        if self.block() == self.entry {
            let next = self.block_after(self.entry);
            self.b.op(Terminator::Jump(Edge { target: next, arguments: vec![] }));
            self.enter(next);
        }
    }

    /// Adds the parameters that carry argument number `index` of `source`, and gives its parts.
    fn receive(&self, source: Op<'c>, index: usize, argument: Value<'c>) -> Checked<Vec<Value<'c>>> {
        if let Some(value) = llvm::receive_by_kind(self, source, index, argument)? {
            return Ok(vec![value]);
        }
        match argument.ty().kind() {
            TypeKind::MemRef(memref) => mlir::receive_memref(self, source, index, &memref),
            TypeKind::Pointer(space) => Ok(vec![llvm::receive_pointer(self, source, index, space)?]),
            TypeKind::Struct(_) | TypeKind::Array(..) => llvm::receive_aggregate(self, source, argument.ty()),
            _ => {
                let given = argument_attribute(source, index, Function::PARAMETER);
                let parameter = given.map_or(Some(Parameter::VALUE), Attr::get);
                let parameter = parameter.ok_or("`genx.parameter` must be a `#genx.parameter<role = ...>`")?;
                let lanes = Lanes::of_any_width(argument.ty())?;
                Ok(vec![lanes.wrap(self.b, self.add_parameter(lanes, parameter)?)])
            }
        }
    }

    pub fn add_parameter(&self, lanes: impl Into<Lanes>, mut parameter: Parameter) -> Checked<Value<'c>> {
        let shape = lanes.into().shape;
        if parameter.role.state().is_some() && shape != Element::I32.scalar() {
            return Err(format!("`{}` must be an i32, not {shape}", parameter.role));
        }
        if parameter.space.state().is_some() {
            return Err(format!("no address is passed in the `{}` space; use `role = buffer`", parameter.space));
        }
        if parameter.space == Space::Slm {
            if shape != Space::Slm.address().scalar() {
                return Err("the host cannot pass a memref in shared local memory; declare it in the kernel".into());
            }
            // The runtime places these, and promises no more.
            parameter.align = parameter.align.min(8);
        }
        if !parameter.align.is_power_of_two() {
            return Err(format!("the alignment {} is not a power of two", parameter.align));
        }
        self.parameters.borrow_mut().push(parameter);
        Ok(self.b.add_argument(self.entry, shape))
    }

    /// Records that `address` is a multiple of `align`, if it is a parameter and every launch gets this far.
    pub fn assume_aligned(&self, address: Value<'c>, align: u32) -> bool {
        let index = self.entry.arguments().into_iter().position(|argument| argument == address);
        let Some(index) = index.filter(|_| self.is_entry_point && self.block() == self.entry) else { return false };
        let parameter = &mut self.parameters.borrow_mut()[index];
        parameter.align = parameter.align.max(align);
        true
    }

    /// Keeps the first `bytes` of SLM for the addresses that the kernel makes up itself.
    pub fn reserve_slm(&self, bytes: u32) {
        if bytes > self.function.slm_bytes() {
            self.b.set_attribute(self.function.0, Function::SLM_BYTES, bytes);
        }
    }

    /// Says that the kernel has at least `count` named barriers.
    pub fn reserve_barriers(&self, count: u32) -> Checked<()> {
        if count > SplitBarrier::IDS {
            return Err(format!("a kernel has at most {} named barriers, not {count}", SplitBarrier::IDS));
        }
        if count > self.function.0.attribute(Function::NAMED_BARRIERS).unwrap_or(0) {
            self.b.set_attribute(self.function.0, Function::NAMED_BARRIERS, count);
        }
        Ok(())
    }

    /// Lets `build` add ops to the entry block, where every other op can use them.
    pub fn in_entry<T>(&self, build: impl FnOnce() -> T) -> T {
        let (block, location) = (self.current.replace(self.entry), self.b.location());
        if block == self.entry {
            return build();
        }
        self.b.before(self.entry.terminator()).locate(location);
        let built = build();
        self.enter(block);
        built
    }

    /// The address of a new private array, or of the block of SLM with this name.
    pub fn allocate(&self, slm_name: Option<String>, bytes: u64, align: u64) -> Checked<Value<'c>> {
        let small = |number: u64| i32::try_from(number.max(1)).map(|number| number as u32);
        let (Ok(bytes), Ok(align)) = (small(bytes), small(align)) else {
            return Err(format!("cannot allocate {bytes} bytes with an alignment of {align}"));
        };
        Ok(match slm_name {
            Some(name) => self.b.value(genx::Slm { name, bytes, align }, Space::Slm.address().scalar()),
            None => self.b.value(genx::Alloca { bytes, align }, Space::Private.address().scalar()),
        })
    }

    /// The address of `global`, which `place` allocates and fills when the kernel starts.
    pub fn global(&self, global: Op<'c>, place: impl FnOnce() -> Result<'c, Value<'c>>) -> Result<'c, Value<'c>> {
        if let Some(&address) = self.globals.borrow().get(&global) {
            return Ok(address);
        }
        let address = self.in_entry(place)?;
        self.globals.borrow_mut().insert(global, address);
        Ok(address)
    }

    pub fn block(&self) -> Block<'c> {
        self.current.get()
    }

    pub fn enter(&self, block: Block<'c>) {
        self.current.set(block);
        self.b.at_end(block);
    }

    pub fn block_after(&self, previous: Block<'c>) -> Block<'c> {
        let block = self.b.append_block(self.function.0);
        self.b.move_block_after(block, previous);
        block
    }

    /// Builds a loop. `step` gives the next state, and whether to go round again; the last state is returned.
    pub fn repeat<const N: usize>(
        &self,
        initial: [Value<'c>; N],
        step: impl FnOnce([Value<'c>; N]) -> ([Value<'c>; N], Value<'c>),
    ) -> [Value<'c>; N] {
        let body = self.block_after(self.block());
        let exit = self.block_after(body);
        self.b.op(Terminator::Jump(Edge { target: body, arguments: initial.to_vec() }));
        self.enter(body);
        let (next, again) = step(initial.map(|value| self.b.add_argument(body, value.shape())));
        let edges = [Edge { target: body, arguments: next.to_vec() }, Edge { target: exit, arguments: vec![] }];
        self.b.op(Terminator::Branch(again, edges));
        self.enter(exit);
        next
    }
}
