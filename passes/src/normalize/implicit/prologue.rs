//! Runs the function of each `genx.implicit` once, at the start of a kernel.

use genx_dialects::Parameter;

use crate::{
    composite::{Composite, INPUT, OUTPUT},
    idioms::replay,
    prelude::*,
};

struct Prologue<'a, 'c> {
    b: &'a Builder<'c>,
    kernel: Function<'c>,
    initializers: &'a FxHashMap<String, Function<'c>>,
    parameters: Vec<Parameter>,
    composite: Composite,
    /// What each function has given.
    results: FxHashMap<String, Value<'c>>,
    /// The globals that a part of a composite leaves in its arguments: the number of each, and the load that reads it.
    outputs: Vec<(usize, genx::Load<'c>)>,
}

/// `own` names the functions that the kernel asks for itself, and not for its callees.
pub fn build<'c>(
    kernel: Function<'c>,
    initializers: &FxHashMap<String, Function<'c>>,
    own: &FxHashSet<String>,
    b: &Builder<'c>,
) -> Result<'c> {
    let (parameters, composite, (results, outputs)) =
        (kernel.parameters(), Composite::of(kernel.0), Default::default());
    let mut prologue = Prologue { b, kernel, initializers, parameters, composite, results, outputs };
    let implicits: Vec<_> = kernel.ops().into_iter().filter_map(|op| Some((op, op.get::<genx::Implicit>()?))).collect();
    b.at_start(kernel.entry());
    for (op, implicit) in &implicits {
        b.replace_uses(op.result(), prologue.result_of(*op, own.contains(&implicit.function.0), 1)?);
    }
    b.erase_all(&implicits.into_iter().map(|(op, _)| op).collect::<Vec<_>>());
    prologue.leave_outputs();
    prologue.composite.attach(kernel.0, b);
    b.make_kernel(kernel, &prologue.parameters);
    b.update_signature(kernel, &[]);
    Ok(())
}

impl<'c> Prologue<'_, 'c> {
    fn result_of(&mut self, op: Op<'c>, is_own: bool, depth: usize) -> Result<'c, Value<'c>> {
        let name = op.get::<genx::Implicit>().expect("a `genx.implicit`").function.0;
        if let Some(&result) = self.results.get(&name) {
            return Ok(result);
        }
        limits::CALL_NESTING.check(depth).map_err(|limit| op.error(limit))?;
        let fits = |function: &&Function| {
            let has_call = function.ops().into_iter().any(|op| op.get::<genx::Call>().is_some());
            function.0.blocks().len() == 1 && !has_call && function.signature()[1] == [op.result().shape()]
        };
        let function = self.initializers.get(&name).filter(fits);
        let function =
            *function.ok_or_else(|| op.error("the function must be one block that gives this type, without a call"))?;
        let result = match Composite::of(function.0).offset(0) {
            Some(offset) => self.bind(function, offset, is_own, depth)?,
            None => {
                let receive = |(argument, parameter): (Value<'c>, _)| (argument, self.receive(argument, parameter));
                let arguments =
                    function.entry().arguments().into_iter().zip(function.parameters()).map(receive).collect();
                self.run(function, arguments, is_own, depth)?
            }
        };
        self.results.insert(name, result);
        Ok(result)
    }

    fn run(
        &mut self,
        function: Function<'c>,
        mut values: FxHashMap<Value<'c>, Value<'c>>,
        is_own: bool,
        depth: usize,
    ) -> Result<'c, Value<'c>> {
        for op in function.ops().into_iter().filter(|op| op.next().is_some()) {
            if op.get::<genx::Implicit>().is_some() {
                values.insert(op.result(), self.result_of(op, is_own, depth + 1)?);
            } else {
                replay([op], &mut values, self.b.locate(op.location()));
            }
        }
        Ok(values[&function.entry().terminator().operand(0)])
    }

    fn receive(&mut self, argument: Value<'c>, parameter: Parameter) -> Value<'c> {
        self.parameters.push(parameter);
        self.b.add_argument(self.kernel.entry(), argument.shape())
    }

    /// A global with a byte offset is an input there, which `function` has an unused argument for. That counts in a part
    /// of a composite, or if the global has no initial value.
    fn bind(&mut self, function: Function<'c>, offset: u32, is_own: bool, depth: usize) -> Result<'c, Value<'c>> {
        let (b, is_part, global) = (self.b, self.composite.is_part(), function.entry().terminator().operand(0));
        let (Some(alloca @ genx::Alloca { align, .. }), &[argument]) =
            (global.defined_by(), &function.entry().arguments()[..])
        else {
            return Err(function
                .0
                .error("a function with `genx.offsets` must take one value and give a `genx.alloca`"));
        };
        if argument.is_used() {
            return Err(function.0.error("a function with `genx.offsets` cannot use its argument"));
        }
        let address = if is_part {
            b.value(alloca, global.shape())
        } else {
            self.run(function, FxHashMap::default(), is_own, depth)?
        };
        if !is_own && !is_part {
            return Ok(address);
        }
        let (number, access) = (self.parameters.len(), Access { space: Space::Private, align, is_volatile: false });
        let value = self.receive(argument, Parameter::VALUE);
        self.composite.bind(number, offset as i32);
        if !address.is_used() {
            b.op(genx::Store { access, address, value, mask: None });
        }
        if is_part {
            self.composite.share(number, INPUT | OUTPUT);
            self.outputs.push((number, genx::Load { access, address, mask: None, passthru: None }));
        }
        Ok(address)
    }

    /// Wherever a part of a composite ends, it leaves its bound globals in their registers.
    fn leave_outputs(&self) {
        let (b, arguments) = (self.b, self.kernel.entry().arguments());
        for block in self.kernel.0.blocks().into_iter().filter(|block| block.successors().is_empty()) {
            let is_end = |op: &Op| op.get::<genx::CompositeCall>().is_some() || op.get::<genx::Trap>().is_some();
            b.before(block.ops().into_iter().find(is_end).unwrap_or(block.terminator()));
            for (number, load) in &self.outputs {
                b.op(genx::Output {
                    argument: *number as u32,
                    value: b.value(load.clone(), arguments[*number].shape()),
                });
            }
        }
    }
}
