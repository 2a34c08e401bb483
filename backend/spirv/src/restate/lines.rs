//! Where in its source an instruction comes from: by `OpLine`, or by either set of debug instructions.

use genx_diagnostics::{Checked, limits};
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};
use rustc_hash::FxHashMap;

use super::{Restater, text::Quoted};
use crate::{Id, instruction::Instruction};

/// Its numbers are literals, where the other sets have constants.
const OPENCL_DEBUG_INFO: &str = "OpenCL.DebugInfo.100";
const DEBUG_SETS: [&str; 3] =
    ["NonSemantic.Shader.DebugInfo.100", "NonSemantic.Shader.DebugInfo.200", OPENCL_DEBUG_INFO];
const DEFINED: &str = "type: !1, spFlags: DISPFlagDefinition, unit: !0";
/// So many instructions of a callee are searched for a line, which keeps the time linear.
const PROLOGUE: usize = 256;
/// The operands of an extended instruction follow its set and its number.
const FIRST: usize = 2;

/// Follows the debug instructions of one function.
pub struct Lines<'a> {
    /// The function's node of metadata.
    pub subprogram: usize,
    /// Those of the last `DebugScope`.
    file: Option<&'a str>,
    inlined_at: Option<Id>,
    /// The node of the last line that was given. Code without a line stays there.
    current: Option<usize>,
    /// The node of each `DebugInlinedAt`.
    call_sites: FxHashMap<Id, usize>,
}

impl<'a> Lines<'a> {
    /// For the function that starts at instruction number `first`.
    pub fn new(r: &mut Restater<'a>, first: usize) -> Self {
        let file = file_node(r, &r.module.name);
        let subprogram = r.text.node(|own| {
            format!(r#"distinct !DISubprogram(name: "f{own}", file: !{file}, line: {}, {DEFINED})"#, first + 1)
        });
        let mut lines =
            Self { subprogram, file: None, inlined_at: None, current: None, call_sites: Default::default() };
        lines.start_at_first_line(r, first);
        lines
    }

    /// An entry point of DPC++ has no line, and only calls the function that has them.
    fn start_at_first_line(&mut self, r: &mut Restater<'a>, first: usize) {
        let module = r.module;
        let own = &module.instructions[module.function_at(first)];
        let is_entry = module.annotated_by(own[0].id, Op::EntryPoint).is_some();
        let call = own.iter().find(|instruction| is_entry && instruction.opcode == Op::FunctionCall);
        let callee = call.and_then(|call| module.number_of(call.word(0).ok()?).ok());
        let called = callee.map_or(&[][..], |first| &module.instructions[first..]).iter().take(PROLOGUE);
        for instruction in own.iter().chain(called.take_while(|it| it.opcode != Op::FunctionEnd)) {
            if self.current.is_none() {
                self.note(r, instruction);
            }
        }
        (self.file, self.inlined_at) = (None, None);
    }

    /// The attachment for instruction number `number`. Without debug info, that number is its line.
    pub fn attachment(&self, number: usize) -> String {
        match self.current {
            Some(node) => format!("!dbg !{node}"),
            None => format!("!dbg !DILocation(line: {}, column: 1, scope: !{})", number + 1, self.subprogram),
        }
    }

    /// Debug info that makes no sense is no reason to refuse a kernel.
    pub fn note(&mut self, r: &mut Restater<'a>, instruction: &Instruction) {
        _ = self.follow(r, instruction);
    }

    fn follow(&mut self, r: &mut Restater<'a>, instruction: &Instruction) -> Checked {
        let (file, line, column) = match (instruction.opcode, debug_opcode(r, instruction)) {
            (Op::Line, _) => (source_name(r, instruction.word(0)?)?, instruction.bits(1)?, instruction.bits(2)?),
            (_, Some(Debug::DebugScope)) => {
                self.inlined_at = instruction.word(FIRST + 1).ok();
                self.file = file_of_scope(r, instruction.word(FIRST)?).ok();
                return Ok(());
            }
            // DPC++ names one source in all its lines, and only the scope has the right one.
            (_, Some(Debug::DebugLine)) => {
                let file = self.file.map_or_else(|| source_name(r, instruction.word(FIRST)?), Ok)?;
                (file, r.number(instruction.word(FIRST + 1)?)?, r.number(instruction.word(FIRST + 3)?)?)
            }
            _ => return Ok(()),
        };
        if line != 0 {
            let caller = self.inlined_at.map(|call| self.call_site(r, call, 0)).transpose()?;
            self.current = Some(self.location(r, file, [line, column], caller));
        }
        Ok(())
    }

    fn call_site(&mut self, r: &mut Restater<'a>, id: Id, depth: usize) -> Checked<usize> {
        if let Some(&node) = self.call_sites.get(&id) {
            return Ok(node);
        }
        limits::CALL_NESTING.check(depth)?;
        let call = r.module.definition(id)?;
        let set = r.module.definition(call.word(0)?)?.text(0);
        let number = |index| if set == OPENCL_DEBUG_INFO { call.bits(index) } else { r.number(call.word(index)?) };
        // Only the second version has a column.
        let has_column = set.ends_with("200");
        let (place, scope) =
            ([number(FIRST)?, if has_column { number(FIRST + 1)? } else { 1 }], FIRST + 1 + usize::from(has_column));
        let file = file_of_scope(r, call.word(scope)?)?;
        let caller = call.word(scope + 1).ok().map(|call| self.call_site(r, call, depth + 1)).transpose()?;
        let node = self.location(r, file, place, caller);
        self.call_sites.insert(id, node);
        Ok(node)
    }

    /// A line is in the file of its function. So each file is one, which is inlined at no line.
    fn location(&self, r: &mut Restater, file: &str, [line, column]: [u64; 2], caller: Option<usize>) -> usize {
        let file = file_node(r, file);
        let scope = r.text.node(|_| format!(r#"distinct !DISubprogram(name: "file{file}", file: !{file}, {DEFINED})"#));
        let caller = caller.unwrap_or_else(|| r.text.node(|_| format!("!DILocation(scope: !{})", self.subprogram)));
        let (line, column) = (line as u32, column as u16);
        r.text.node(|_| format!("!DILocation(line: {line}, column: {column}, scope: !{scope}, inlinedAt: !{caller})"))
    }
}

fn file_node(r: &mut Restater, name: &str) -> usize {
    r.text.node(|_| format!(r#"!DIFile(filename: {}, directory: "")"#, Quoted(name)))
}

/// The instructions that matter here have the same numbers in every set.
fn debug_opcode(r: &Restater, instruction: &Instruction) -> Option<Debug> {
    let set = r.module.definition(instruction.word(0).ok()?).ok().filter(|_| instruction.opcode == Op::ExtInst)?;
    Debug::from_u32(instruction.word(1).ok()?).filter(|_| DEBUG_SETS.contains(&set.text(0)))
}

fn file_of_scope<'a>(r: &Restater<'a>, scope: Id) -> Checked<&'a str> {
    let scope = r.module.definition(scope)?;
    let source = match debug_opcode(r, scope) {
        Some(Debug::DebugFunction | Debug::DebugFunctionDeclaration | Debug::DebugCompilationUnit) => FIRST + 2,
        _ => FIRST,
    };
    source_name(r, scope.word(source)?)
}

/// Of an `OpString` or a `DebugSource`.
fn source_name<'a>(r: &Restater<'a>, source: Id) -> Checked<&'a str> {
    let source = r.module.definition(source)?;
    let string = if source.opcode == Op::String { source } else { r.module.definition(source.word(FIRST)?)? };
    Some(string.text(0)).filter(|name| !name.is_empty()).ok_or("this is no source".into())
}
