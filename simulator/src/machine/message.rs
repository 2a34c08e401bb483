//! Decodes a send, and finds its operands among the registers.

use genx_isa::message::Message;

use super::thread::Thread;
use super::translate::Send;
use crate::core::barrier::Barriers;
use crate::core::error::Trap;
use crate::core::lanes::Mask;
use crate::core::message::DataPort;
use crate::core::thread::State;
use crate::send::{Operands, Sender, unknown_message};

impl Thread<'_> {
    pub fn message(&self, send: &Send) -> Result<(Message, Operands), Trap> {
        let (isa, addresses) = (self.code.isa, self.address_state(Mask(0)));
        let message = send.message.or_else(|| isa.message(&self.decoded().instruction, send.operands, &addresses));
        let message = message.ok_or_else(unknown_message)?;
        let ([first, second], lengths) = (send.operands.sources, addresses.lengths(&send.operands));
        let bytes = |place, length: u32| match (length * isa.grf_bytes()) as usize {
            0 => Ok(0..0),
            bytes => self.code.locate(place, bytes).map(|start| start..start + bytes),
        };
        let sources = [bytes(first, lengths[1])?, bytes(second, lengths[2])?];
        Ok((message, Operands { response: bytes(send.operands.destination, lengths[0])?, sources }))
    }

    pub fn send(&mut self, send: &Send, mask: Mask, barriers: &mut Barriers) -> Result<(), Trap> {
        let (decoded, (message, operands), payload) = (self.decoded(), self.message(send)?, self.launch.payload);
        let (grf_bytes, fast_paths) = (self.code.isa.grf_bytes(), self.launch.fast_paths);
        let mut sender = Sender {
            port: DataPort { thread: &mut self.base, registers: &mut self.registers, grf_bytes, fast_paths },
            device: self.code.device,
            lanes: decoded.instruction.lanes.into(),
            marks: &decoded.origin.marks,
            payload: Some(payload.buffer),
            group_threads: (!payload.has_named_barriers).then_some(payload.dispatch_masks.len() as u64),
        };
        sender.send(message, operands, mask, barriers)?;
        if decoded.instruction.options.ends_thread {
            self.check_failure()?;
            self.base.state = State::Ended;
        }
        Ok(())
    }
}
