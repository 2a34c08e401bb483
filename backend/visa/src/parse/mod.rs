//! Reads vISA assembly: ours, and what Intel's compiler dumps.

mod control;
mod cursor;
mod declaration;
mod expression;
mod global;
mod inline;
mod instruction;
mod legacy;
mod lsc;
mod operand;
mod refused;
mod unit;

use std::collections::HashMap;
use std::iter::successors;
use std::sync::Arc;

use cursor::{Cursor, Result};
use declaration::Scope;
pub use inline::InlineAssembler;

use crate::{
    Align, CallRegisters, Device, Execution, Function, GLOBAL_MARK, Input, InputKind, Instruction, Kernel, Label,
    Operation, Program, SourceLocation, Type, VarId, VariableKind,
};
use genx_diagnostics::{ErrorKind, Refusal, limits};

/// Text that is not vISA, or a part of vISA that the model lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
#[non_exhaustive]
pub struct ParseError {
    pub line: u32,
    pub column: u32,
    pub kind: ErrorKind,
    pub message: String,
}

impl ParseError {
    fn new(line: u32, column: u32, refusal: impl Into<Refusal>) -> Self {
        let Refusal { kind, message } = refusal.into();
        Self { line, column, kind, message }
    }
}

/// Reads a program. It may still be illegal: see [`verify`](crate::verify).
pub fn parse(text: &str) -> std::result::Result<Program, ParseError> {
    read(text, None)
}

/// As [`parse`], for text that may ask for `%sizeof GRF`.
pub fn parse_for(text: &str, device: &Device) -> std::result::Result<Program, ParseError> {
    read(text, Some(device))
}

fn read(text: &str, device: Option<&Device>) -> Result<Program> {
    let mut cursor = Cursor::new(text);
    let (mut program, mut statements) = (Program::default(), 0);
    while !cursor.at_end() {
        if cursor.eat(".version") {
            cursor.text()?;
        } else if cursor.eat(GLOBAL_MARK) {
            limits::STATEMENTS.check(program.globals.len() + 1).or_else(|limit| cursor.error(limit))?;
            global::line(&mut cursor, &mut program.globals)?;
        } else if let Some(header) = header_at(cursor) {
            let functions = program.kernels.len() + program.functions.len();
            limits::FUNCTIONS.check(functions + 1).or_else(|limit| cursor.error(limit))?;
            let mut parser = Parser { statements, ..Parser::new(cursor, device) };
            parser.kernel(header)?;
            match header {
                KERNEL => program.kernels.push(parser.kernel),
                _ => program.functions.push(Function { body: parser.kernel, registers: parser.registers }),
            }
            (cursor, statements) = (parser.cursor, parser.statements);
            continue;
        } else if !cursor.at_line_end() {
            return cursor.expected("'.kernel'");
        }
        cursor.end_line()?;
    }
    Ok(program)
}

const KERNEL: &str = ".kernel";

/// The directive that starts a kernel or a function, if one comes next.
fn header_at(cursor: Cursor<'_>) -> Option<&'static str> {
    [KERNEL, ".global_function"].into_iter().find(|header| cursor.at(header) && !cursor.at(".kernel_attr"))
}

/// What a label may hold besides letters, digits and underscores.
const LABEL_BYTES: &[u8] = b"-$@?";

/// Reads one kernel or function.
struct Parser<'a> {
    cursor: Cursor<'a>,
    device: Option<&'a Device>,
    /// Whether the text is inline assembly, which adds to a kernel.
    is_inline: bool,
    /// How many the text has had so far.
    statements: usize,
    scopes: Vec<Scope<'a>>,
    kernel: Kernel,
    registers: CallRegisters,
    variables: HashMap<&'a str, VarId>,
    labels: HashMap<&'a str, Label>,
    /// Whether a `.function` line waits for its label.
    in_function_header: bool,
    file: Option<Arc<str>>,
    source_line: Option<u32>,
}

impl<'a> Parser<'a> {
    fn new(cursor: Cursor<'a>, device: Option<&'a Device>) -> Self {
        Self {
            cursor,
            device,
            is_inline: false,
            statements: 0,
            scopes: vec![],
            kernel: Kernel::default(),
            registers: CallRegisters::default(),
            variables: HashMap::new(),
            labels: HashMap::new(),
            in_function_header: false,
            file: None,
            source_line: None,
        }
    }

    fn kernel(&mut self, header: &str) -> Result<()> {
        self.cursor.expect(header)?;
        self.kernel.name = self.cursor.text()?;
        loop {
            self.cursor.end_line()?;
            let ends = [".version", GLOBAL_MARK].iter().any(|token| self.cursor.at(token));
            if ends || self.cursor.at_end() || header_at(self.cursor).is_some() {
                return self.end_scopes();
            }
            self.line()?;
        }
    }

    /// At most one statement, among any braces.
    fn line(&mut self) -> Result<()> {
        while self.brace()? {}
        if !self.cursor.at_line_end() {
            self.statement()?;
        }
        while self.brace()? {}
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        let start = self.cursor;
        self.statements += 1;
        limits::STATEMENTS.check(self.statements).or_else(|limit| start.error(limit))?;
        if start.at("(") {
            return self.instruction();
        }
        let word = self.cursor.word("an instruction or a directive", b".-$@?", Some)?;
        match word {
            _ if self.cursor.eat(":") => self.place_label(word),
            ".decl" => self.declaration()?,
            _ if self.is_inline && word.starts_with('.') && !matches!(word, ".file" | ".loc") => {
                return start.error(format!("inline assembly cannot have the directive '{word}'"));
            }
            ".kernel_attr" => self.attribute()?,
            ".funcdecl" => self.cursor.text().map(drop)?,
            ".function" => self.in_function_header = self.cursor.text().map(|_| true)?,
            "FILE" | ".file" => self.file = Some(self.cursor.text()?.into()),
            "LOC" | ".loc" => self.source_line = Some(self.cursor.integer()?),
            _ if word.starts_with('.') => match InputKind::from_name(word) {
                Some(kind) => self.input(kind)?,
                None if word.starts_with(".implicit") => {
                    return start.unsupported(format!("the simulator does not give the implicit argument '{word}'"));
                }
                None => return start.unsupported(format!("unsupported directive '{word}'")),
            },
            _ => {
                self.cursor = start;
                self.instruction()?;
            }
        }
        Ok(())
    }

    fn place_label(&mut self, name: &'a str) {
        let starts_function = std::mem::take(&mut self.in_function_header);
        // The first function is the kernel itself.
        if !starts_function || !self.kernel.instructions.is_empty() {
            let label = self.label_named(name);
            let operation = if starts_function { Operation::Subroutine(label) } else { Operation::Label(label) };
            let line = Some(self.cursor.line);
            self.kernel.instructions.push(Instruction { line, ..Instruction::new(Execution::SCALAR, operation) });
        }
    }

    fn label_named(&mut self, name: &'a str) -> Label {
        *self.labels.entry(name).or_insert_with(|| {
            if self.is_inline {
                return self.kernel.new_label();
            }
            self.kernel.labels.push(name.to_owned());
            Label(self.kernel.labels.len() as u32 - 1)
        })
    }

    fn label(&mut self) -> Result<Label> {
        let name = self.cursor.word("a label", LABEL_BYTES, Some)?;
        Ok(self.label_named(name))
    }

    fn instruction(&mut self) -> Result<()> {
        let line = Some(self.cursor.line);
        self.kernel.marks.extend(self.cursor.marks().map(|marks| (self.kernel.instructions.len(), marks)));
        let predicate = self.predicate()?;
        let (execution, operation) = self.operation()?;
        let location = self.file.clone().zip(self.source_line).map(|(file, line)| SourceLocation { file, line });
        self.kernel.instructions.push(Instruction { predicate, execution, operation, location, line });
        Ok(())
    }

    fn declaration(&mut self) -> Result<()> {
        let start = self.cursor;
        let name = self.cursor.word("a name", b"", Some)?;
        self.cursor.expect_key("v_type")?;
        let kind = if self.cursor.eat("G") {
            self.general_variable()?
        } else if self.cursor.eat("P") {
            VariableKind::Predicate { lanes: self.number("num_elts")? }
        } else if self.cursor.eat("A") {
            VariableKind::Address { elements: self.number("num_elts")? }
        } else if self.cursor.eat("T") {
            VariableKind::Surface { elements: self.number("num_elts")? }
        } else if self.cursor.eat("S") {
            VariableKind::Sampler { elements: self.number("num_elts")? }
        } else {
            return self.cursor.expected("a kind of variable: G, P, A, T or S");
        };
        if self.cursor.eat_key("v_name") {
            self.cursor.text()?;
        }
        let variable = self.declare(start, name, kind)?;
        self.variable_attributes(variable)
    }

    fn general_variable(&mut self) -> Result<VariableKind> {
        self.cursor.expect_key("type")?;
        let ty = self.ty()?;
        let elements = self.number("num_elts")?;
        let mut align = Align::Byte;
        if self.cursor.eat_key("align") {
            let read = |word| if word == "2GRF" { Some(Align::TwoGrfs) } else { Align::from_name(word) };
            align = self.cursor.word("an alignment", b"", read)?;
        }
        if !self.cursor.eat_key("alias") {
            return Ok(VariableKind::General { ty, elements, align });
        }
        self.cursor.expect("<")?;
        let (start, base, offset) = (self.cursor, self.variable()?, self.expression_after(",")?);
        let base_of = |&variable: &VarId| match self.kernel.variable(variable)?.kind {
            VariableKind::Alias { base, .. } => Some(base),
            _ => None,
        };
        limits::ALIAS_NESTING.check(successors(Some(base), base_of).count()).or_else(|limit| start.error(limit))?;
        self.cursor.expect(">")?;
        Ok(VariableKind::Alias { ty, elements, base, offset })
    }

    fn input(&mut self, kind: InputKind) -> Result<()> {
        let marks = self.cursor.marks();
        let input =
            Input { kind, variable: self.variable()?, offset: self.number("offset")?, bytes: self.number("size")? };
        self.kernel.inputs.push(input);
        self.kernel.input_marks.extend(marks.map(|marks| (input.variable, marks)));
        Ok(())
    }

    fn attribute(&mut self) -> Result<()> {
        if self.cursor.eat_key("SLMSize") {
            self.kernel.slm_bytes = 1024 * u32::from(self.cursor.integer::<u16>()?);
        } else if self.cursor.eat_key("SpillMemOffset") {
            self.kernel.private_bytes = self.cursor.integer()?;
        } else if self.cursor.eat_key("NBarrierCnt") {
            self.kernel.named_barriers = self.cursor.integer::<u8>()?.into();
        } else if self.cursor.eat_key("ArgSize") {
            self.registers.arguments = self.cursor.integer()?;
        } else if self.cursor.eat_key("RetValSize") {
            self.registers.results = self.cursor.integer()?;
        } else {
            self.other_attribute()?;
        }
        Ok(())
    }

    fn number(&mut self, key: &str) -> Result<u32> {
        self.cursor.expect_key(key)?;
        self.expression()
    }

    fn ty(&mut self) -> Result<Type> {
        let mut types = Type::ALL.iter().copied().filter(|&ty| ty != Type::Bool);
        self.cursor.word("a type", b"", |word| types.find(|ty| ty.name().eq_ignore_ascii_case(word)))
    }
}
