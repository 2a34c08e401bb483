//! Adds the waits that Debian 12's finalizer leaves out: it does not know that a write of `a0` can pass a read.

use std::borrow::Cow;

use genx_diagnostics::{Checked, Refusal};
use genx_isa::{Distance, Hazard, HazardKind, Instruction, Isa, Scoreboard, Usage, WaitedPipe};

use crate::tool::HOW_TO_GET;

/// A taken branch drains the pipes, so only the order of the code matters. Nothing moves.
pub(crate) fn guard_addresses(isa: Isa, code: &mut [u8]) -> Checked<()> {
    let decoded = isa.instructions(code).map_while(|(offset, instruction)| Some((offset, instruction.ok()?)));
    let instructions = Vec::from_iter(decoded);
    let mut scoreboard = Scoreboard::default();
    for (index, (_, instruction)) in instructions.iter().enumerate() {
        let hazard = scoreboard.issue(isa, index as u32, instruction, Cow::Owned(Usage::default()));
        let Some(Hazard { kind: HazardKind::AddressWriteAfterRead, earlier }) = hazard else { continue };
        // An instruction with a token may have no room for it.
        let mut between = instructions[earlier as usize + 1..=index].iter().rev();
        let (offset, bytes) = between
            .find_map(|(offset, instruction)| Some((*offset as usize, waiting_for_all(isa, instruction)?)))
            .ok_or_else(|| Refusal::unsupported(format!("it lacks a wait for an address register. {HOW_TO_GET}")))?;
        code[offset..][..bytes.len()].copy_from_slice(&bytes);
    }
    Ok(())
}

fn waiting_for_all(isa: Isa, instruction: &Instruction) -> Option<Vec<u8>> {
    let mut waiting = *instruction;
    waiting.swsb.distance = Some(Distance { pipe: WaitedPipe::All, count: 1 });
    Some(isa.encode(&waiting).ok()?.to_vec())
}
