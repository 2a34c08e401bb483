//! From bytes to instructions, with rspirv's parser.
//!
//! That parser refuses some valid modules, and trusts the length of a string. So each instruction is first
//! [adapted](Adapter::adapt).

use genx_diagnostics::{Checked, Refusal, limits};
use rspirv::{
    binary::{Consumer, ParseAction, ParseState, parse_words},
    dr,
    spirv::{Decoration, MAGIC_NUMBER, Op},
};
use rustc_hash::FxHashSet;

use crate::{Id, instruction::Instruction};

const HEADER_WORDS: usize = 5;
/// Intel's first numbers for `HostAccessINTEL` and its siblings, which DPC++ still writes.
const DRAFT_DECORATIONS: [(u32, Decoration); 3] = [
    (6147, Decoration::HostAccessINTEL),
    (6148, Decoration::InitModeINTEL),
    (6149, Decoration::ImplementInRegisterMapINTEL),
];

/// The instructions, or else how many of them are sound, and what is wrong with the next.
pub fn parse(bytes: &[u8]) -> Result<Vec<Instruction>, (usize, Refusal)> {
    let (chunks, []) = bytes.as_chunks() else {
        return Err((0, "the file is cut short: SPIR-V is whole words of four bytes".into()));
    };
    let is_swapped = bytes.starts_with(&MAGIC_NUMBER.to_be_bytes());
    let words =
        Vec::from_iter(chunks.iter().copied().map(if is_swapped { u32::from_be_bytes } else { u32::from_le_bytes }));
    let Some((header @ [MAGIC_NUMBER, ..], mut rest)) = words.split_at_checked(HEADER_WORDS) else {
        return Err((0, "this is no binary SPIR-V; `spirv-as` makes that of the text form".into()));
    };
    let (mut adapter, mut count) = (Adapter { words: header.to_vec(), wide_types: FxHashSet::default() }, 0);
    while !rest.is_empty() {
        rest = adapter
            .take(rest)
            .and_then(|rest| Ok(limits::STATEMENTS.check(count + 1).map(|()| rest)?))
            .map_err(|why| (count, why))?;
        count += 1;
    }
    let mut collector = Collector(Vec::with_capacity(count));
    match parse_words(&adapter.words, &mut collector) {
        Ok(()) => Ok(collector.0),
        Err(state) => Err((collector.0.len(), explain(&state))),
    }
}

fn explain(state: &ParseState) -> Refusal {
    match state {
        ParseState::OpcodeUnknown(_, _, opcode) => Refusal::unsupported(format_args!("the opcode {opcode} is unknown")),
        ParseState::OperandExpected(..) => "this instruction has too few operands".into(),
        ParseState::OperandExceeded(..) => "this instruction has too many operands".into(),
        ParseState::TypeUnsupported(..) => Refusal::unsupported("a constant of this type is not supported"),
        other => format!("this instruction cannot be read: {other}").into(),
    }
}

struct Adapter {
    words: Vec<u32>,
    /// The integer types of more than 64 bits.
    wide_types: FxHashSet<Id>,
}

impl Adapter {
    /// Adapts the first instruction of `words`, and gives those after it.
    fn take<'a>(&mut self, words: &'a [u32]) -> Checked<&'a [u32]> {
        let (length, opcode) = (words[0] as usize >> 16, words[0] & 0xffff);
        let Some(([_, operands @ ..], rest)) = words.split_at_checked(length) else {
            return Err("the file is cut short or damaged: this instruction has a wrong length".into());
        };
        let mut operands = operands.to_vec();
        let opcode = match Op::from_u32(opcode) {
            Some(known) => self.adapt(known, &mut operands)? as u32,
            None => opcode,
        };
        self.words.push((operands.len() as u32 + 1) << 16 | opcode);
        self.words.extend(operands);
        Ok(rest)
    }

    /// Gives the opcode that the instruction has from now on.
    fn adapt(&mut self, opcode: Op, operands: &mut Vec<u32>) -> Checked<Op> {
        match (opcode, &mut operands[..]) {
            // Nothing reads these, and they may have numbers that are newer than the parser.
            (Op::Capability | Op::Source | Op::SourceContinued | Op::ModuleProcessed | Op::MemberName, _) => {
                operands.clear();
                return Ok(Op::Nop);
            }
            (Op::String | Op::Name, [_, text @ ..]) => make_utf8(text),
            (Op::Decorate, [_, number, ..]) => {
                *number = DRAFT_DECORATIONS.iter().find(|row| row.0 == *number).map_or(*number, |row| row.1 as u32);
            }
            // The parser knows only the usual widths. Kernels have no use for the signedness, so the true width goes there.
            (Op::TypeInt, [id, width, signedness]) => {
                self.wide_types.extend((*width > 64).then_some(*id));
                (*signedness, *width) = (*width, if *width > 32 { 64 } else { 32 });
            }
            // Its words pass for the ids of members.
            (Op::Constant, [ty, ..]) if self.wide_types.contains(ty) => return Ok(Op::ConstantComposite),
            // The parser reads just one operand of a list here. So it becomes the plain instruction, outside any function.
            (Op::SpecConstantOp, [_, _, inner, ..]) => {
                let inner = Op::from_u32(*inner).filter(|&inner| inner != Op::SpecConstantOp);
                operands.remove(2);
                return inner.ok_or("this `OpSpecConstantOp` has no valid opcode".into());
            }
            _ => {}
        }
        Ok(opcode)
    }
}

/// A file's name or its source may be in any encoding.
fn make_utf8(words: &mut [u32]) {
    let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let mended =
        bytes.utf8_chunks().flat_map(|chunk| chunk.valid().bytes().chain(chunk.invalid().iter().map(|_| b'?')));
    let mended = Vec::from_iter(mended);
    words.iter_mut().zip(mended.as_chunks().0).for_each(|(word, &bytes)| *word = u32::from_le_bytes(bytes));
}

struct Collector(Vec<Instruction>);

impl Consumer for Collector {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: dr::ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: dr::Instruction) -> ParseAction {
        self.0.push(instruction.into());
        ParseAction::Continue
    }
}
