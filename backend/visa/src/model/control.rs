//! Stack calls and barriers.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::{Instruction, Kernel, Operation, Program, Scalar};

/// A `.global_function`. Each call of it has its own variables, and shares only the predefined ones with its caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// Its name, variables and instructions. It has no inputs and no memory of its own. A function of another module
    /// has only a name.
    pub body: Kernel,
    pub registers: CallRegisters,
}

impl Function {
    pub fn is_defined(&self) -> bool {
        !self.body.instructions.is_empty()
    }
}

impl Kernel {
    /// The functions that it calls by name or takes the address of, and for each whether it is the latter.
    pub fn named_functions(&self) -> impl Iterator<Item = (&str, bool)> {
        self.instructions.iter().filter_map(|instruction| match &instruction.operation {
            Operation::StackCall(Callee::Named(function), _) => Some((&**function, false)),
            Operation::FunctionAddress { function, .. } => Some((&**function, true)),
            _ => None,
        })
    }
}

impl Program {
    /// The code of the kernels and of the functions.
    pub fn bodies(&self) -> impl Iterator<Item = &Kernel> {
        self.kernels.iter().chain(self.functions.iter().map(|function| &function.body))
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Kernel> {
        self.kernels.iter_mut().chain(self.functions.iter_mut().map(|function| &mut function.body))
    }

    /// Whether some code takes the address of `function`, which therefore needs a symbol.
    pub fn is_extern(&self, function: &Function) -> bool {
        self.addressed().any(|name| name == function.body.name)
    }

    /// The functions and globals whose address some code takes, once for each time.
    pub fn addressed(&self) -> impl Iterator<Item = &str> {
        self.bodies().flat_map(Kernel::named_functions).filter_map(|(name, is_address)| is_address.then_some(name))
    }

    /// The index of the first function of each name.
    pub(crate) fn function_indices(&self) -> HashMap<&str, usize> {
        self.functions.iter().enumerate().rev().map(|(index, function)| (&*function.body.name, index)).collect()
    }

    /// `kernel`, and the functions that may run during it.
    pub fn reached_from<'a>(&'a self, kernel: &'a Kernel) -> Vec<&'a Kernel> {
        let is_indirect =
            |each: &Instruction| matches!(each.operation, Operation::StackCall(Callee::Address { .. }, _));
        let (mut unreached, mut addressed) = (self.function_indices(), Some(self.addressed()));
        let (mut reached, mut next) = (vec![kernel], 0);
        while let Some(&caller) = reached.get(next) {
            let any = addressed.take_if(|_| caller.instructions.iter().any(is_indirect));
            let names = caller.named_functions().map(|(name, _)| name).chain(any.into_iter().flatten());
            let callees: BTreeSet<_> = names.filter_map(|name| unreached.remove(name)).collect();
            reached.extend(callees.into_iter().map(|index| &self.functions[index].body));
            next += 1;
        }
        reached
    }
}

/// How many registers of `%arg` and of `%retval` a call passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallRegisters {
    pub arguments: u32,
    pub results: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Callee {
    /// `fcall`.
    Named(String),
    /// `ifcall` of what `faddr` gave. `uniform` promises that fused threads call the same function.
    Address { address: Scalar, uniform: bool },
}

/// Half of a barrier. The barrier of the whole group is the named barrier 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SplitBarrier {
    Signal,
    Wait,
    /// The barrier opens when that many producers and consumers have signalled.
    NamedSignal {
        id: Scalar,
        /// The thread is a producer (1), a consumer (2) or both (0).
        role: Scalar,
        producers: Scalar,
        consumers: Scalar,
    },
    /// Only a consumer waits.
    NamedWait {
        id: Scalar,
    },
}

impl SplitBarrier {
    /// The number of named barriers.
    pub const IDS: u32 = 32;
    /// The role of a thread that both produces and consumes.
    pub const BOTH_ROLES: Scalar = Scalar::Immediate(crate::Immediate::new(crate::Type::UW, 0));
}

impl Kernel {
    /// How many barriers a group needs, the plain one included.
    pub fn barriers_in_use(&self) -> u32 {
        use SplitBarrier::*;
        let needs = self.instructions.iter().map(|instruction| match instruction.operation {
            Operation::Barrier | Operation::SplitBarrier(Signal | Wait) => self.named_barriers + 1,
            Operation::SplitBarrier(NamedSignal { id, .. } | NamedWait { id }) => match id {
                Scalar::Immediate(id) => (id.bits() as u32).saturating_add(1),
                Scalar::Element(_) if self.named_barriers == 0 => SplitBarrier::IDS,
                Scalar::Element(_) => 0,
            },
            _ => 0,
        });
        needs.fold(self.named_barriers, u32::max).min(SplitBarrier::IDS)
    }
}

keywords! {
    /// An instruction without operands that changes no result.
    pub enum Hint {
        Yield = "yield",
        SamplerCacheFlush = "sampler_cache_flush",
        /// The finalizer moves no message across it.
        SchedulingFence = "fence_sw",
    }
}
