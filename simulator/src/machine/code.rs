//! A kernel's instructions, and those of the functions that it may call.

use std::fmt;
use std::sync::{Arc, OnceLock};

use genx_device::Device;
use genx_diagnostics::{Checked, require};
use genx_isa::message::{Access, Message, Surface};
use genx_isa::{AddressState, DecodeError, Detail, Instruction, Isa, Opcode, Source, Usage};
use genx_visa::{Mark, NativeOrigin};
use genx_zebin::KernelInfo;

use super::binary::Binary;
use super::link::Linked;
use super::registers::GENERAL;
use super::translate::{Action, translate};
use crate::core::Site;
use crate::core::log::is_compare_swap;

#[derive(Clone)]
pub(super) struct Code {
    pub isa: Isa,
    pub device: &'static Device,
    /// The number of general registers.
    pub registers: u32,
    /// The kernel starts at the first. Each section ends with one that can't run.
    pub instructions: Arc<[Decoded]>,
    /// The address of each, with its index, in rising order.
    addresses: Vec<(u32, u32)>,
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} instructions", self.instructions.len())
    }
}

pub(super) struct Decoded {
    /// `illegal` if it could not be decoded.
    pub instruction: Instruction,
    pub error: Option<DecodeError>,
    pub address: u32,
    /// In its section.
    pub offset: u32,
    pub origin: NativeOrigin,
    /// Whether it is a load that a compare-and-swap follows, in a loop that is right whatever the load gives.
    pub is_guess: bool,
    /// Whether it is a `dpas` whose result nothing sees.
    pub is_dummy: bool,
    action: OnceLock<Action>,
    checked: OnceLock<Box<CheckedFacts>>,
}

/// What only the checks need to know of an instruction.
pub(super) struct CheckedFacts {
    /// Unless it depends on `a0`.
    pub usage: Option<Usage>,
    pub broken_rule: Option<&'static str>,
}

impl Decoded {
    pub fn has_mark(&self, mark: Mark) -> bool {
        self.origin.marks.contains(&mark)
    }
}

impl Code {
    pub fn new(binary: &Binary, kernel: &KernelInfo, sections: Vec<Linked>) -> Checked<Self> {
        let (isa, device, registers) = (binary.isa, binary.device, kernel.execution_env.grf_count);
        require!(
            device.register_counts.contains(&registers),
            "a thread on {} can't have {registers} registers",
            device.name
        );
        let mut instructions = Vec::new();
        for Linked { section, address, bytes } in &sections {
            let end = (bytes.len() as u32, Ok(Instruction::new(Opcode::Illegal)));
            instructions.extend(isa.instructions(bytes).chain([end]).map(|(offset, decoded)| Decoded {
                instruction: decoded.unwrap_or(Instruction::new(Opcode::Illegal)),
                error: decoded.err(),
                address: address + offset,
                offset,
                origin: binary.origins.get(&(*section, offset)).cloned().unwrap_or_default(),
                is_guess: false,
                is_dummy: false,
                action: OnceLock::new(),
                checked: OnceLock::new(),
            }));
        }
        mark_guesses(isa, &mut instructions);
        mark_dummy_products(&mut instructions);
        let mut addresses: Vec<_> = instructions.iter().map(|decoded| decoded.address).zip(0..).collect();
        addresses.sort_unstable();
        Ok(Self { isa, device, registers, instructions: instructions.into(), addresses })
    }

    pub fn general_bytes(&self) -> usize {
        (self.registers * self.isa.grf_bytes()) as usize
    }

    /// Those of all a thread's registers.
    pub fn register_bytes(&self) -> usize {
        GENERAL + self.general_bytes()
    }

    /// The instruction that starts at `address`.
    pub fn site_at(&self, address: u32) -> Option<usize> {
        let found = self.addresses.binary_search_by_key(&address, |&(address, _)| address);
        found.ok().map(|position| self.addresses[position].1 as usize)
    }

    #[inline]
    pub fn action<'a>(&self, decoded: &'a Decoded) -> &'a Action {
        decoded.action.get_or_init(|| translate(self, decoded))
    }

    #[inline]
    pub fn checked<'a>(&self, decoded: &'a Decoded) -> &'a CheckedFacts {
        let instruction = &decoded.instruction;
        decoded.checked.get_or_init(|| {
            Box::new(CheckedFacts {
                usage: (!instruction.has_dynamic_usage())
                    .then(|| self.isa.usage(instruction, &AddressState::default())),
                broken_rule: self.isa.broken_rule(instruction, self.device, self.registers),
            })
        })
    }

    /// Its text starts with its offset, as a label.
    pub fn site(&self, number: u32) -> Site {
        let Decoded { instruction, offset, origin, .. } = &self.instructions[number as usize];
        let instruction = format!("L{offset}: {}", self.isa.display(instruction, *offset));
        Site {
            instruction,
            line: origin.line,
            location: origin.location.clone(),
            owners: Mark::owners_among(&origin.marks),
        }
    }
}

fn mark_guesses(isa: Isa, instructions: &mut [Decoded]) {
    let mut swap_follows = false;
    for decoded in instructions.iter_mut().rev() {
        let Detail::Send(send) = decoded.instruction.detail else { continue };
        match isa.message(&decoded.instruction, send, &AddressState::default()) {
            Some(Message::Memory { access: Access::Atomic { op, .. }, .. }) => swap_follows = is_compare_swap(op),
            Some(message) if message.is_load() => decoded.is_guess = swap_follows,
            Some(Message::Fence(_) | Message::Memory { surface: Surface::Scratch(_), .. }) => {}
            _ => swap_follows = false,
        }
    }
}

/// On dg2 the finalizer flushes the buffer of a `dpas`'s factors by chaining another before it, with the same destination.
/// That may also be a source, which the second has read before the first writes it.
fn mark_dummy_products(instructions: &mut [Decoded]) {
    for index in 1..instructions.len() {
        let [first, second] = [index - 1, index].map(|index| instructions[index].instruction);
        let places = first.sources.map(|source| source.and_then(Source::place));
        instructions[index - 1].is_dummy = matches!(first.detail, Detail::Systolic { .. })
            && first.options.atomic
            && (first.detail, first.destination) == (second.detail, second.destination)
            && matches!(places, [Some(sums), b, a] if sums.is_null() && a == b);
    }
}
