//! Stack calls and barriers.

use crate::{Kernel, Operation, Scalar};

/// A `.global_function`. Each call of it has its own variables, and shares only the predefined ones with its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// Its name, variables and instructions. It has no inputs and no memory of its own.
    pub body: Kernel,
    pub registers: CallRegisters,
}

/// How many registers of `%arg` and of `%retval` a call passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CallRegisters {
    pub arguments: u32,
    pub results: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// `fcall`.
    Named(String),
    /// `ifcall` of what `faddr` gave. `uniform` promises that fused threads call the same function.
    Address { address: Scalar, uniform: bool },
}

/// Half of a barrier. The barrier of the whole group is the named barrier 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
