//! Calls and returns. A stack call passes its registers in `%arg` and `%retval`; a subroutine has a variable for each.

use genx_dialects::{ElementType, VariableClass, ir::Spec};
use genx_visa::Predefined;
use indexmap::IndexSet;

use super::variables::{Extent, Home, Writer};
use crate::{analysis::calls::CallGraph, prelude::*};

const ADDRESS: Shape = Element::I64.scalar();

/// How the code of one kernel or stack function reaches other functions.
#[derive(Clone)]
pub struct Links<'a, 'c> {
    graph: &'a CallGraph<'c>,
    /// The finalizer lets a function be called by its name or by its address, but not both, and links only the former.
    by_address: IndexSet<Function<'c>>,
    /// The variables for the packed arguments and results of each subroutine.
    mailboxes: FxHashMap<Function<'c>, [Option<Value<'c>>; 2]>,
}

impl<'a, 'c> Links<'a, 'c> {
    pub fn new(graph: &'a CallGraph<'c>) -> Self {
        Self { graph, by_address: graph.reachable(graph.address_taken.clone()), mailboxes: FxHashMap::default() }
    }

    /// The subroutines that `root` needs, whose variables are declared in its `entry`.
    pub fn declare_subroutines(&mut self, root: Function<'c>, entry: Block<'c>, b: &Builder<'c>) -> Vec<Function<'c>> {
        let reached = self.graph.reachable_through([root], |callee| !callee.is_stack_function());
        let declare = |shapes: Vec<Shape>| {
            let (file, ty, elements) = (VariableClass::General, ElementType::UD, shapes.first()?.bytes().div_ceil(4));
            let variable = visa::Variable { file, ty, elements, register_aligned: true, input: None };
            Some(b.at_end(entry).create(variable.state(b.ir()), &[b.ir().variable_type()]).result())
        };
        let subroutines: Vec<_> = reached.into_iter().skip(1).collect();
        self.mailboxes =
            subroutines.iter().map(|&subroutine| (subroutine, subroutine.signature().map(declare))).collect();
        subroutines
    }

    pub fn makes_calls(&self, function: Function<'c>) -> bool {
        !self.graph.calls_in(function).is_empty()
    }
}

pub fn registers(packed: Option<Shape>, target: &Target) -> u32 {
    packed.map_or(0, |shape| shape.bytes().div_ceil(target.device.grf_bytes))
}

impl<'c> Writer<'_, 'c> {
    /// Where a call of `callee` has its arguments and its results.
    pub fn mailbox(&self, callee: Option<Function<'c>>) -> [Option<Value<'c>>; 2] {
        let of_stack_calls = || [Predefined::Arguments, Predefined::Results].map(|each| Some(self.predefined(each)));
        callee.and_then(|callee| self.links.mailboxes.get(&callee)).copied().unwrap_or_else(of_stack_calls)
    }

    pub fn call(&mut self, op: Op<'c>, call: genx::Call<'c>) -> Result<'c> {
        let callee = self.links.graph.callee(op);
        let address = match (call.address, callee) {
            (Some(address), _) => Some(self.general(self.home(address)?, ADDRESS, Extent::of(0))),
            (_, Some(callee)) if callee.is_stack_function() && self.is_called_by_address(callee) => {
                let destination = self.declare(VariableClass::General, ElementType::UQ, 1, None);
                self.b.op(visa::FunctionAddress { name: callee.name(), destination });
                Some(destination)
            }
            (_, Some(callee)) if !callee.is_kernel() && !callee.0.blocks().is_empty() => None,
            _ => return Err(op.error("this call names no function that can be called")),
        };
        if let Some(stack) = call.stack {
            self.copy(Home::Variable(self.predefined(Predefined::StackPointer)), self.home(stack)?, ADDRESS);
        }
        let ([arguments, results], argument, result) =
            (self.mailbox(callee), call.arguments.first(), op.optional_result());
        if let Some((&argument, variable)) = argument.zip(arguments) {
            self.copy(Home::Variable(variable), self.home(argument)?, argument.shape());
        }
        match callee.filter(|callee| !callee.is_stack_function()) {
            Some(subroutine) => self.b.op(visa::Call { name: subroutine.name() }),
            None => self.b.op(visa::StackCall {
                name: callee.filter(|_| address.is_none()).map(Function::name),
                address,
                argument_registers: registers(argument.map(|argument| argument.shape()), self.target),
                result_registers: registers(result.map(Value::shape), self.target),
            }),
        };
        // Address registers do not last through a call.
        self.addresses.clear();
        if let Some((result, variable)) = result.zip(results) {
            self.copy(self.home(result)?, Home::Variable(variable), result.shape());
        }
        Ok(())
    }

    fn is_called_by_address(&self, callee: Function<'c>) -> bool {
        self.links.by_address.contains(&callee) || callee.0.blocks().is_empty()
    }

    pub fn function_address(&mut self, result: Value<'c>, name: String) -> Result<'c> {
        let destination = self.general(self.home(result)?, ADDRESS, Extent::of(0));
        self.b.op(visa::FunctionAddress { name, destination });
        Ok(())
    }

    /// The variable that keeps what `%sp` was when the function began.
    pub fn saved_stack(&mut self) -> Value<'c> {
        let variable =
            self.saved_stack.unwrap_or_else(|| self.declare(VariableClass::General, ElementType::UQ, 1, None));
        *self.saved_stack.insert(variable)
    }

    pub fn save_stack(&mut self) {
        if let Some(saved) = self.saved_stack {
            self.copy(Home::Variable(saved), Home::Variable(self.predefined(Predefined::StackPointer)), ADDRESS);
        }
    }

    pub fn ret(&mut self, values: &[Value<'c>]) -> Result<'c> {
        if self.function.is_kernel() && !values.is_empty() {
            return Err(self.b.location().error("a kernel cannot return a value"));
        }
        if let Some((&value, class)) = values.first().and_then(|value| Some((value, self.classes.class(*value)?))) {
            let variable = self.mailbox(Some(self.function))[1].expect("a function with a result has a place for it");
            self.copy(Home::Variable(variable), Home::Class(class), value.shape());
        }
        // Our callers set `%sp` for each call, but those of other compilers expect it to stay.
        let moves_stack = |&call: &Op| call.get::<genx::Call>().is_some_and(|call| call.stack.is_some());
        if self.function.is_stack_function() && self.links.graph.calls_in(self.function).iter().any(moves_stack) {
            let saved = self.saved_stack();
            self.copy(Home::Variable(self.predefined(Predefined::StackPointer)), Home::Variable(saved), ADDRESS);
        }
        self.restore_float_mode();
        self.b.op(visa::Ret {});
        Ok(())
    }
}
