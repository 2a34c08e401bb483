use super::cursor::{Cursor, Result};
use super::legacy::Addressing;
use super::{Parser, refused};
use crate::{Alu, AtomicOp, Direction, Dpas, Execution, Hint, Opcode, Operation, Precision, Space, SplitBarrier};

/// What follows the first dot of a mnemonic, such as `ugm.ca.ca`.
pub(super) struct Suffixes<'a> {
    start: Cursor<'a>,
    mnemonic: &'a str,
    rest: &'a str,
}

impl<'a> Suffixes<'a> {
    /// Takes the next suffix, if `read` accepts it.
    pub fn optional<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let (next, rest) = self.rest.split_once('.').unwrap_or((self.rest, ""));
        read(next).inspect(|_| self.rest = rest)
    }

    pub fn flag(&mut self, name: &str) -> bool {
        self.optional(|next| (next == name).then_some(())).is_some()
    }

    pub fn required<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        self.optional(read).map_or_else(|| self.refuse(), Ok)
    }

    pub fn number(&mut self) -> Result<u32> {
        self.required(|next| next.parse().ok())
    }

    pub fn refuse<T>(&self) -> Result<T> {
        self.start.error(format!("unknown or unsupported instruction '{}'", self.mnemonic))
    }
}

impl Parser<'_> {
    pub(super) fn operation(&mut self) -> Result<(Execution, Operation)> {
        let start = self.cursor;
        let mnemonic = self.cursor.word("an instruction", b".", Some)?;
        let unsaturated = mnemonic.strip_suffix(".sat");
        if let Some(opcode) = Opcode::from_mnemonic(unsaturated.unwrap_or(mnemonic)) {
            return Ok((self.execution()?, self.alu(opcode, unsaturated.is_some())?));
        }
        if let Some(hint) = Hint::from_name(mnemonic) {
            return Ok((Execution::SCALAR, Operation::Hint(hint)));
        }
        if let Some(op) = super::unit::find(mnemonic) {
            self.cursor = start;
            return self.unit_message(op);
        }
        if let Some(family) = refused::family(mnemonic) {
            return start.unsupported(format!("'{mnemonic}' is {family}, which the simulator does not run"));
        }
        let (name, rest) = mnemonic.split_once('.').unwrap_or((mnemonic, ""));
        let mut suffixes = Suffixes { start, mnemonic, rest };
        let parsed = match self.without_execution(name, &mut suffixes)? {
            Some(operation) => (Execution::SCALAR, operation),
            None => self.with_execution(name, &mut suffixes)?,
        };
        if suffixes.rest.is_empty() { Ok(parsed) } else { suffixes.refuse() }
    }

    fn without_execution(&mut self, name: &str, suffixes: &mut Suffixes<'_>) -> Result<Option<Operation>> {
        use {Addressing::*, Direction::*};
        Ok(Some(match name {
            "barrier" => Operation::Barrier,
            "lifetime" if suffixes.flag("start") => Operation::LifetimeStart(self.variable()?),
            "lifetime" if suffixes.flag("end") => Operation::LifetimeEnd(self.variable()?),
            "sbarrier" if suffixes.flag("signal") => Operation::SplitBarrier(SplitBarrier::Signal),
            "sbarrier" if suffixes.flag("wait") => Operation::SplitBarrier(SplitBarrier::Wait),
            "nbarrier" if suffixes.flag("signal") => Operation::SplitBarrier(self.named_signal()?),
            "nbarrier" if suffixes.flag("wait") => {
                Operation::SplitBarrier(SplitBarrier::NamedWait { id: self.scalar()? })
            }
            "wait" => Operation::WaitForDependencies(self.scalar()?),
            "faddr" => self.function_address()?,
            "lsc_fence" => Self::lsc_fence(suffixes)?,
            "fence_global" => Self::legacy_fence(Space::Global, suffixes),
            "fence_local" => Self::legacy_fence(Space::Shared, suffixes),
            "svm_block_ld" | "svm_block_st" => {
                let unaligned = !suffixes.flag("aligned") && suffixes.flag("unaligned");
                self.legacy_block(if name == "svm_block_ld" { Load } else { Store }, Svm, unaligned)?
            }
            "oword_ld" => self.legacy_block(Load, Surface, false)?,
            "oword_ld_unaligned" => self.legacy_block(Load, Surface, true)?,
            "oword_st" => self.legacy_block(Store, Surface, false)?,
            _ => return Ok(None),
        }))
    }

    fn with_execution(&mut self, name: &str, suffixes: &mut Suffixes<'_>) -> Result<(Execution, Operation)> {
        use {Addressing::*, Direction::*};
        let is_load = name.contains("load") || name.contains("gather");
        let direction = if is_load { Load } else { Store };
        Ok(match name {
            "jmp" => (self.execution()?, Operation::Jump(self.label()?)),
            "call" => (self.execution()?, Operation::Call(self.label()?)),
            "ret" => (self.execution()?, Operation::Return),
            "goto" => (self.execution()?, Operation::Goto(self.label()?)),
            "switchjmp" => (self.execution()?, self.switch()?),
            "fcall" => (self.execution()?, self.direct_call()?),
            "ifcall" => (self.execution()?, self.indirect_call(suffixes)?),
            "fccall" => (self.execution()?, Operation::CompositeCall(self.cursor.text()?)),
            "fret" => (self.execution()?, Operation::StackReturn),
            "dpas" => (self.execution()?, Operation::Dpas(self.dpas(suffixes)?)),
            "dpasw" => (self.execution()?, Operation::Dpasw(self.dpas(suffixes)?)),
            "lsc_load" | "lsc_store" => (self.execution()?, self.lsc_vector(direction, suffixes)?),
            "lsc_load_quad" | "lsc_store_quad" => (self.execution()?, self.lsc_quad(direction, suffixes)?),
            "lsc_load_strided" | "lsc_store_strided" => (self.execution()?, self.lsc_strided(direction, suffixes)?),
            "lsc_load_block2d" | "lsc_store_block2d" => (self.execution()?, self.block_2d(direction, suffixes)?),
            "svm_gather" | "svm_scatter" => (self.execution()?, self.svm_scattered(direction, suffixes)?),
            "gather_scaled" | "scatter_scaled" => (self.execution()?, self.surface_scattered(direction, 1, suffixes)?),
            "qw_gather" | "qw_scatter" => (self.execution()?, self.surface_scattered(direction, 8, suffixes)?),
            "svm_gather4scaled" | "svm_scatter4scaled" => {
                (self.execution()?, self.legacy_channels(direction, Svm, suffixes)?)
            }
            "gather4_scaled" | "scatter4_scaled" => {
                (self.execution()?, self.legacy_channels(direction, Surface, suffixes)?)
            }
            "svm_atomic" => (self.execution()?, self.legacy_atomic(Svm, suffixes)?),
            "dword_atomic" => (self.execution()?, self.legacy_atomic(Surface, suffixes)?),
            _ => match name.strip_prefix("lsc_atomic_").and_then(AtomicOp::from_name) {
                Some(op) => (self.execution()?, self.lsc_atomic(op, suffixes)?),
                None => return suffixes.refuse(),
            },
        })
    }

    fn alu(&mut self, opcode: Opcode, saturate: bool) -> Result<Operation> {
        let destinations = (0..opcode.info().destinations).map(|_| self.destination()).collect::<Result<_>>()?;
        let sources = (0..opcode.info().sources).map(|_| self.source()).collect::<Result<_>>()?;
        Ok(Operation::Alu(Alu { opcode, saturate, destinations, sources }))
    }

    fn dpas(&mut self, suffixes: &mut Suffixes<'_>) -> Result<Dpas> {
        Ok(Dpas {
            b_precision: suffixes.required(Precision::from_name)?,
            a_precision: suffixes.required(Precision::from_name)?,
            depth: suffixes.number()?,
            rows: suffixes.number()?,
            destination: self.raw()?,
            accumulator: self.raw()?,
            b: self.raw()?,
            a: self.element()?,
        })
    }
}
