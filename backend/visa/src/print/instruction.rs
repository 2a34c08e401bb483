use std::fmt::{Display, Formatter, Result};

use super::operand::{Address, Bare, In, Offset, Payload};
use super::quoted;
use crate::{
    Alu, AtomicOp, Block2d, CallRegisters, Callee, Channels, Destination, Direction, Dpas, Execution, Instruction,
    Kernel, Label, LegacyAtomic, LegacyBlock, LegacyChannels, LegacyFence, LegacyScattered, Lsc, LscAccess, LscFence,
    Operation, Scalar, Space, SplitBarrier,
};

pub(super) fn write(f: &mut Formatter<'_>, kernel: &Kernel, instruction: &Instruction) -> Result {
    if let Some(predicate) = instruction.predicate {
        write!(f, "{} ", In(kernel, predicate))?;
    }
    let execution = instruction.execution;
    let mut printer = Printer { f, kernel, execution };
    match &instruction.operation {
        Operation::Alu(alu) => printer.alu(alu),
        Operation::Dpas(dpas) => printer.dpas("dpas", dpas),
        Operation::Dpasw(dpas) => printer.dpas("dpasw", dpas),
        Operation::Label(label) => write!(f, "{}:", kernel.label_name(*label)),
        Operation::Jump(label) => write!(f, "jmp {execution} {}", kernel.label_name(*label)),
        Operation::Goto(label) => write!(f, "goto {execution} {}", kernel.label_name(*label)),
        Operation::Switch { index, labels } => printer.switch(*index, labels),
        Operation::Call(label) => write!(f, "call {execution} {}", kernel.label_name(*label)),
        Operation::Subroutine(label) => {
            let name = kernel.label_name(*label);
            write!(f, ".function {}\n{name}:", quoted(name))
        }
        Operation::Return => write!(f, "ret {execution}"),
        Operation::StackCall(callee, registers) => printer.stack_call(callee, *registers),
        Operation::StackReturn => write!(f, "fret {execution}"),
        Operation::CompositeCall(callee) => write!(f, "fccall {execution} {callee}"),
        Operation::FunctionAddress { function, destination } => {
            write!(f, "faddr {} {}", quoted(function), In(kernel, Destination::direct(*destination, 1)))
        }
        Operation::LifetimeEnd(variable) => write!(f, "lifetime.end {}", In(kernel, *variable)),
        Operation::LifetimeStart(variable) => write!(f, "lifetime.start {}", In(kernel, *variable)),
        Operation::Barrier => f.write_str("barrier"),
        Operation::SplitBarrier(half) => printer.split_barrier(*half),
        Operation::WaitForDependencies(mask) => write!(f, "wait {}", In(kernel, *mask)),
        Operation::Hint(hint) => hint.fmt(f),
        Operation::Lsc(lsc) => printer.lsc(lsc, "", lsc.shape, None),
        Operation::LscQuad(lsc, channels) => printer.lsc(
            lsc,
            "_quad",
            format_args!("{}.{}", lsc.shape.size, channels.spelling(Channels::LSC_LETTERS)),
            None,
        ),
        Operation::LscStrided(lsc, pitch) => printer.lsc(lsc, "_strided", lsc.shape, *pitch),
        Operation::Block2d(block) => printer.block_2d(block),
        Operation::LscFence(LscFence { space, op, scope }) => write!(f, "lsc_fence.{}.{op}.{scope}", space.unit()),
        Operation::Unit(message) => super::unit::write(f, kernel, message, execution),
        Operation::LegacyBlock(block) => printer.legacy_block(block),
        Operation::LegacyScattered(scattered) => printer.legacy_scattered(scattered),
        Operation::LegacyChannels(message) => printer.legacy_channels(message),
        Operation::LegacyAtomic(atomic) => printer.legacy_atomic(atomic),
        Operation::LegacyFence(LegacyFence { space, commit, flushes }) => {
            f.write_str(if *space == Space::Global { "fence_global" } else { "fence_local" })?;
            let caches = (0..).zip(LegacyFence::CACHES).filter(|(bit, _)| flushes >> bit & 1 == 1);
            let letters: String = commit.then_some("E").into_iter().chain(caches.map(|cache| cache.1)).collect();
            if letters.is_empty() { Ok(()) } else { write!(f, ".{letters}") }
        }
    }
}

struct Printer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    kernel: &'a Kernel,
    execution: Execution,
}

impl Printer<'_, '_> {
    fn alu(&mut self, alu: &Alu) -> Result {
        write!(self.f, "{}{} {}", alu.opcode, if alu.saturate { ".sat" } else { "" }, self.execution)?;
        alu.destinations.iter().try_for_each(|&destination| write!(self.f, " {}", In(self.kernel, destination)))?;
        alu.sources.iter().try_for_each(|&source| write!(self.f, " {}", In(self.kernel, source)))
    }

    fn switch(&mut self, index: Scalar, labels: &[Label]) -> Result {
        let names: Vec<_> = labels.iter().map(|&label| self.kernel.label_name(label)).collect();
        write!(self.f, "switchjmp {} {} ({})", self.execution, In(self.kernel, index), names.join(", "))
    }

    fn stack_call(&mut self, callee: &Callee, CallRegisters { arguments, results }: CallRegisters) -> Result {
        match *callee {
            Callee::Named(ref name) => write!(self.f, "fcall {} {name}", self.execution)?,
            Callee::Address { address, uniform } => {
                let suffix = if uniform { ".uniform" } else { "" };
                write!(self.f, "ifcall{suffix} {} {}", self.execution, In(self.kernel, address))?;
            }
        }
        write!(self.f, " {arguments} {results}")
    }

    fn split_barrier(&mut self, half: SplitBarrier) -> Result {
        use SplitBarrier::*;
        let (mnemonic, operands): (_, &[Scalar]) = match half {
            Signal => ("sbarrier.signal", &[]),
            Wait => ("sbarrier.wait", &[]),
            // Debian 12's finalizer reads only this short form.
            NamedSignal { id, role: SplitBarrier::BOTH_ROLES, producers, consumers } if producers == consumers => {
                ("nbarrier.signal", &[id, producers])
            }
            NamedSignal { id, role, producers, consumers } => ("nbarrier.signal", &[id, role, producers, consumers]),
            NamedWait { id } => ("nbarrier.wait", &[id]),
        };
        self.f.write_str(mnemonic)?;
        operands.iter().try_for_each(|&operand| write!(self.f, " {}", In(self.kernel, operand)))
    }

    fn dpas(&mut self, mnemonic: &str, dpas: &Dpas) -> Result {
        let Dpas { b_precision, a_precision, depth, rows, .. } = dpas;
        write!(self.f, "{mnemonic}.{b_precision}.{a_precision}.{depth}.{rows} {}", self.execution)?;
        let [destination, accumulator, b] =
            [dpas.destination, dpas.accumulator, dpas.b].map(|raw| In(self.kernel, raw));
        write!(self.f, " {destination} {accumulator} {b} {}", In(self.kernel, dpas.a))
    }

    fn lsc(&mut self, lsc: &Lsc, form: &str, shape: impl Display, pitch: Option<Scalar>) -> Result {
        let address = In(self.kernel, Address(lsc.space, lsc.address, pitch));
        let head = format_args!("{form}.{}{} {}", lsc.space.unit(), lsc.caching, self.execution);
        let payload = |raw| In(self.kernel, Payload(raw));
        match lsc.access {
            LscAccess::Load { destination } => {
                write!(self.f, "lsc_load{head} {}:{shape} {address}", payload(destination))
            }
            LscAccess::Store { data } => write!(self.f, "lsc_store{head} {address} {}:{shape}", payload(data)),
            LscAccess::Atomic { op, destination, sources } => {
                let [first, second] = sources.map(payload);
                write!(self.f, "lsc_atomic_{op}{head} {}:{shape} {address} {first} {second}", payload(destination))
            }
        }
    }

    fn block_2d(&mut self, block: &Block2d) -> Result {
        let [base, width, height, pitch, x, y] = block.parameters().map(|scalar| In(self.kernel, Bare(scalar)));
        let head = format_args!("ugm{} {}", block.caching, self.execution);
        let [x_offset, y_offset] = block.offsets.map(Offset);
        let address = format_args!("flat[{base},{width},{height},{pitch},{x}{x_offset},{y}{y_offset}]");
        let data = format_args!("{}:{}", In(self.kernel, Payload(block.data)), block.shape);
        match block.direction {
            Direction::Load => write!(self.f, "lsc_load_block2d.{head} {data} {address}"),
            Direction::Store => write!(self.f, "lsc_store_block2d.{head} {address} {data}"),
        }
    }

    fn legacy_block(&mut self, block: &LegacyBlock) -> Result {
        let suffix = if block.direction == Direction::Load { "ld" } else { "st" };
        let unaligned = |text| if block.unaligned { text } else { "" };
        match block.space {
            Space::Global => write!(self.f, "svm_block_{suffix}{} ({})", unaligned(".unaligned"), block.owords)?,
            _ => write!(self.f, "oword_{suffix}{} ({})", unaligned("_unaligned"), block.owords)?,
        }
        write!(
            self.f,
            "{} {} {}",
            In(self.kernel, block.space),
            In(self.kernel, block.address),
            In(self.kernel, block.data)
        )
    }

    fn legacy_scattered(&mut self, message: &LegacyScattered) -> Result {
        let LegacyScattered { block_bytes, blocks, .. } = message;
        let (verb, surface) = (verb(message.direction), In(self.kernel, message.space));
        match message.space {
            Space::Global => write!(self.f, "svm_{verb}.{block_bytes}.{blocks} {}", self.execution)?,
            _ if *block_bytes == 8 => write!(self.f, "qw_{verb}.{blocks} {}{surface}", self.execution)?,
            _ => write!(self.f, "{verb}_scaled.{blocks} {}{surface}", self.execution)?,
        }
        if let Some(offset) = message.offset {
            write!(self.f, " {}", In(self.kernel, offset))?;
        }
        write!(self.f, " {} {}", In(self.kernel, message.addresses), In(self.kernel, message.data))
    }

    fn legacy_channels(&mut self, message: &LegacyChannels) -> Result {
        let (verb, letters) = (verb(message.direction), message.channels.spelling(Channels::LEGACY_LETTERS));
        match message.space {
            Space::Global => write!(self.f, "svm_{verb}4scaled.{letters} {}", self.execution)?,
            space => write!(self.f, "{verb}4_scaled.{letters} {}{}", self.execution, In(self.kernel, space))?,
        }
        let [addresses, data] = [message.addresses, message.data].map(|raw| In(self.kernel, raw));
        write!(self.f, " {} {addresses} {data}", In(self.kernel, message.offset))
    }

    fn legacy_atomic(&mut self, atomic: &LegacyAtomic) -> Result {
        let op = atomic.op.legacy_name().unwrap_or(atomic.op.name());
        let width = if atomic.bytes == 4 { String::new() } else { format!(".{}", 8 * u64::from(atomic.bytes)) };
        let head = format_args!("{op}{width} {}{}", self.execution, In(self.kernel, atomic.space));
        let [addresses, destination] = [atomic.addresses, atomic.destination].map(|raw| In(self.kernel, raw));
        let mut sources = atomic.sources.map(|raw| In(self.kernel, raw));
        if atomic.op == AtomicOp::CompareExchange {
            sources.reverse();
        }
        let [first, second] = sources;
        match atomic.space {
            Space::Global => write!(self.f, "svm_atomic.{head} {addresses} {destination} {first} {second}"),
            _ => write!(self.f, "dword_atomic.{head} {addresses} {first} {second} {destination}"),
        }
    }
}

fn verb(direction: Direction) -> &'static str {
    if direction == Direction::Load { "gather" } else { "scatter" }
}
