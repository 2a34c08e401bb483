//! The blocks of a function, and its branches.

use std::{collections::BTreeSet, fmt::Write, ops::Range};

use genx_diagnostics::{Checked, Diagnostic, limits};
use rspirv::spirv::{Decoration, LoopControl, Op};

use super::{
    Restater,
    lines::Lines,
    text::{Typed, list},
};
use crate::{Id, instruction::Instruction};

/// The loop controls that have a parameter before that of `PartialCount`.
const BEFORE_PARTIAL_COUNT: u32 = 0xf8;

pub struct Body<'r, 'a> {
    pub r: &'r mut Restater<'a>,
    /// Whether it is ESIMD.
    pub is_explicit_simd: bool,
    lines: Lines<'a>,
    /// The instruction at hand, by its number, and what has been written for it.
    number: usize,
    line: String,
    temporaries: usize,
    /// That of its block.
    label: Id,
    /// The attachment for the next branch, if a loop control has asked for one.
    loop_hint: String,
}

impl<'r, 'a> Body<'r, 'a> {
    /// Restates the instructions of these `numbers`, and gives the number of the next one.
    pub fn restate(r: &'r mut Restater<'a>, numbers: Range<usize>) -> Result<usize, Diagnostic> {
        let (module, lines) = (r.module, Lines::new(r, numbers.start));
        let is_explicit_simd =
            module.has(module.instructions[numbers.start].id, Decoration::VectorComputeFunctionINTEL);
        let (line, loop_hint) = Default::default();
        let mut body =
            Self { r, is_explicit_simd, lines, number: numbers.start, line, temporaries: 0, label: 0, loop_hint };
        body.run(numbers.clone()).map_err(|refusal| module.error(body.number, refusal))?;
        Ok(numbers.end)
    }

    fn run(&mut self, numbers: Range<usize>) -> Checked {
        let all = &self.r.module.instructions[numbers.clone()];
        let (function, first_label) = (&all[0], all.iter().position(|instruction| instruction.opcode == Op::Label));
        if self.r.symbols.get(&function.id).is_none_or(|symbol| symbol.is_superseded) {
            return numbers.into_iter().try_for_each(|_| self.r.text.add_line(""));
        }
        let parameters = all.iter().filter(|instruction| instruction.opcode == Op::FunctionParameter);
        let head = self.r.function_head(function, parameters)?;
        self.line = match first_label {
            Some(_) => format!("define {head} !dbg !{} {{", self.lines.subprogram),
            None => format!("declare {head}"),
        };
        for (index, instruction) in all.iter().enumerate() {
            self.number = numbers.start + index;
            self.lines.note(self.r, instruction);
            if first_label.is_some_and(|first| index >= first) {
                self.instruction(instruction)?;
            }
            if first_label == Some(index) {
                self.computed_constants(all)?.into_iter().try_for_each(|constant| self.instruction(constant))?;
            }
            if first_label.is_some() && index + 1 == all.len() {
                self.line.push_str(" }");
            }
            self.r.text.add_line(&std::mem::take(&mut self.line))?;
        }
        Ok(())
    }

    /// Those that `users` need, each after its own operands.
    fn computed_constants(&self, users: &'a [Instruction]) -> Checked<Vec<&'a Instruction>> {
        let (module, mut found, mut pending) = (self.r.module, BTreeSet::new(), Vec::from_iter(users));
        while let Some(user) = pending.pop().filter(|_| !self.r.computed.is_empty()) {
            for id in user.operands.iter().filter_map(|operand| operand.id_ref_any()) {
                if self.r.computed.contains(&id) && found.insert(module.number_of(id)?) {
                    pending.push(module.definition(id)?);
                }
            }
        }
        Ok(found.into_iter().map(|number| &module.instructions[number]).collect())
    }

    fn instruction(&mut self, instruction: &Instruction) -> Checked {
        let mut text = None;
        for group in [Self::control, Self::arithmetic, Self::aggregate, Self::memory] {
            text = text.map_or_else(|| group(self, instruction), |text| Ok(Some(text)))?;
        }
        let text = text.map_or_else(|| self.call(instruction), Ok)?;
        let has_result = instruction.ty != 0 && self.r.ty(instruction.ty)? != "void";
        if text.is_empty() {
            Ok(())
        } else {
            self.write(has_result.then(|| format!("%v{}", instruction.id)).as_deref(), &text)
        }
    }

    /// Writes one of LLVM's instructions.
    pub fn write(&mut self, result: Option<&str>, text: &str) -> Checked {
        let assignment = result.map(|name| format!("{name} = ")).unwrap_or_default();
        _ = write!(self.line, " {assignment}{text}, {}", self.lines.attachment(self.number));
        Ok(limits::SOURCE_BYTES.check(self.line.len())?)
    }

    /// Writes an instruction on the way to the result.
    pub fn step(&mut self, ty: &str, text: &str) -> Checked<Typed> {
        self.temporaries += 1;
        let value = Typed::new(ty, format_args!("%t{}", self.temporaries));
        self.write(Some(&value.value), text).map(|()| value)
    }

    pub fn operand(&self, instruction: &Instruction, index: usize) -> Checked<Typed> {
        self.r.value(instruction.word(index)?)
    }

    /// The type of an operand.
    pub fn type_id(&self, instruction: &Instruction, index: usize) -> Checked<Id> {
        Ok(self.r.module.type_of(instruction.word(index)?)?.id)
    }

    /// As each group of instructions: the text that gives the result, which may be empty, or `None` for another group's.
    fn control(&mut self, instruction: &Instruction) -> Checked<Option<String>> {
        let label = |index| instruction.word(index).map(|id| format!("label %b{id}"));
        let pairs = |first| (first..instruction.operands.len()).step_by(2);
        let branch = match instruction.opcode {
            Op::Branch => format!("br {}", label(0)?),
            Op::BranchConditional => format!("br {}, {}, {}", self.operand(instruction, 0)?, label(1)?, label(2)?),
            Op::Switch => {
                let flag = self.operand(instruction, 0)?;
                let cases =
                    pairs(2).map(|at| Ok(format!("{} {}, {} ", flag.ty, instruction.bits(at)?, label(at + 1)?)));
                format!("switch {flag}, {} [{}]", label(1)?, cases.collect::<Checked<String>>()?)
            }
            Op::Return => "ret void".to_owned(),
            Op::ReturnValue => format!("ret {}", self.operand(instruction, 0)?),
            Op::Unreachable => "unreachable".to_owned(),
            Op::Phi => return self.phi(instruction).map(Some),
            Op::Label => {
                self.label = instruction.id;
                _ = write!(self.line, " b{}:", self.label);
                return Ok(Some(String::new()));
            }
            Op::LoopMerge | Op::LoopControlINTEL => {
                self.note_loop(&instruction.words(if instruction.opcode == Op::LoopMerge { 2 } else { 0 }));
                return Ok(Some(String::new()));
            }
            Op::Nop
            | Op::Line
            | Op::NoLine
            | Op::Undef
            | Op::SelectionMerge
            | Op::LifetimeStart
            | Op::LifetimeStop
            | Op::AssumeTrueKHR => {
                return Ok(Some(String::new()));
            }
            _ => return Ok(None),
        };
        Ok(Some(branch + &std::mem::take(&mut self.loop_hint)))
    }

    /// LLVM has a value for each edge, and SPIR-V one for each block that they come from.
    fn phi(&self, phi: &Instruction) -> Checked<String> {
        let module = self.r.module;
        let mut parents = BTreeSet::new();
        let mut entries = vec![];
        for pair in phi.words(0).chunks_exact(2).filter(|pair| parents.insert(pair[1])) {
            let edges =
                module.branch_of(pair[1])?.operands.iter().filter(|it| it.id_ref_any() == Some(self.label)).count();
            entries.extend(std::iter::repeat_n([pair[0], pair[1]], edges));
            limits::STATEMENTS.check(entries.len())?;
        }
        let entries =
            entries.into_iter().map(|[value, parent]| Ok(format!("[{}, %b{parent}]", self.r.value(value)?.value)));
        Ok(format!("phi {} {}", self.r.ty(phi.ty)?, list(entries)?))
    }

    /// `words` are a loop control and its parameters.
    fn note_loop(&mut self, words: &[u32]) {
        let [bits, parameters @ ..] = words else { return };
        let (control, count) =
            (LoopControl::from_bits_retain(*bits), parameters.get((bits & BEFORE_PARTIAL_COUNT).count_ones() as usize));
        let hint = match count {
            _ if control.contains(LoopControl::DONT_UNROLL) => r#"!"llvm.loop.unroll.disable""#.to_owned(),
            Some(count) if control.contains(LoopControl::PARTIAL_COUNT) => {
                format!(r#"!"llvm.loop.unroll.count", i32 {count}"#)
            }
            _ if control.contains(LoopControl::UNROLL) => r#"!"llvm.loop.unroll.enable""#.to_owned(),
            _ => return,
        };
        self.loop_hint =
            format!(", !llvm.loop !{}", self.r.text.node(|own| format!("distinct !{{!{own}, !{{{hint}}}}}")));
    }
}
