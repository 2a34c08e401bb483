//! Raw sends, which run as they do in machine code.

use genx_isa::Isa;
use genx_isa::message::{Message, RawSend};
use genx_visa::{Raw, Scalar, UnitInput, UnitMessage};

use crate::core::barrier::Barriers;
use crate::core::error::Trap;
use crate::core::lanes::Mask;
use crate::core::thread::State;
use crate::send::{Operands, Sender, unknown_message};
use crate::visa::thread::Thread;

impl Thread<'_> {
    pub(crate) fn raw_message(&self, send: &UnitMessage) -> Result<(Message, Operands), Trap> {
        let number = |name| match send.input(name) {
            Some(UnitInput::Scalar(scalar)) => self.scalar(scalar) as u32,
            _ => send.field(name),
        };
        let lengths = ["first_length", "second_length", "result_length"].map(number);
        let raw = RawSend {
            // The older form has it in the extended descriptor.
            function: if send.input("extended").is_some() { number("function") } else { number("extended") & 0xf },
            lanes: self.instruction().execution.size,
            descriptor: number("descriptor"),
            extended: number("extended"),
            has_extended_in_register: matches!(send.input("extended"), Some(UnitInput::Scalar(Scalar::Element(_)))),
            source_lengths: [lengths[0], lengths[1]],
            ends_thread: send.op.name.ends_with("_eot"),
        };
        let message = Isa::of(self.routine.device).and_then(|isa| isa.raw_message(raw)).ok_or_else(unknown_message)?;
        let bytes = |raw: Raw, length: u32| {
            let span = self.routine.optional_span(raw);
            span.map_or(0..0, |it| it.start..it.end.min(it.start + (length * self.routine.device.grf_bytes) as usize))
        };
        let sources =
            [bytes(send.payload("first"), lengths[0]), bytes(send.list().next().unwrap_or(Raw::NULL), lengths[1])];
        Ok((message, Operands { response: bytes(send.result, lengths[2]), sources }))
    }

    pub(crate) fn raw_send(&mut self, send: &UnitMessage, mask: Mask, barriers: &mut Barriers) -> Result<(), Trap> {
        let ((message, operands), lanes) = (self.raw_message(send)?, self.instruction().execution.size);
        let (device, marks) = (self.routine.device, self.marks());
        if mask.0 != 0 {
            let mut sender = Sender { port: self.port(), device, lanes, marks, payload: None, group_threads: None };
            sender.send(message, operands, mask, barriers)?;
        }
        if send.op.name.ends_with("_eot") {
            self.base.state = State::Ended;
        }
        Ok(())
    }
}
