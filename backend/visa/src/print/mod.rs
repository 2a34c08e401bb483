//! vISA assembly, in the syntax that every one of Intel's finalizers reads.

mod instruction;
mod operand;
mod program;
mod unit;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write, from_fn};

use crate::{Function, Instruction, Kernel, Label, Mark, Operation, Program, SourceLocation, VarId, VariableKind};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, ".version 3.6")?;
        self.globals.iter().try_for_each(|global| program::global(f, global))?;
        self.kernels.iter().try_for_each(|kernel| write!(f, "\n{kernel}"))?;
        let addressed: BTreeSet<_> = self.addressed().collect();
        for function in self.functions.iter().filter(|function| function.is_defined()) {
            writeln!(f)?;
            function.write(f, addressed.contains(&*function.body.name))?;
        }
        Ok(())
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

impl Function {
    fn write(&self, f: &mut Formatter<'_>, is_extern: bool) -> fmt::Result {
        self.body.write_header(f, ".global_function")?;
        if is_extern {
            writeln!(f, ".kernel_attr Extern")?;
        }
        writeln!(f, ".kernel_attr ArgSize={}", self.registers.arguments)?;
        writeln!(f, ".kernel_attr RetValSize={}", self.registers.results)?;
        self.body.attributes.fmt(f)?;
        writeln!(f, ".function \"function_entry\"\nfunction_entry:")?;
        self.body.display_body().fmt(f)
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_header(f, ".kernel")?;
        writeln!(f, ".kernel_attr SLMSize={}", self.slm_bytes.div_ceil(1024))?;
        if self.private_bytes > 0 {
            writeln!(f, ".kernel_attr SpillMemOffset={}", self.private_bytes)?;
        }
        if self.named_barriers > 0 {
            writeln!(f, ".kernel_attr NBarrierCnt={}", self.named_barriers)?;
        }
        self.attributes.fmt(f)?;
        // Outside a function, the finalizer would take `ret` for the end of a subroutine.
        writeln!(f, ".function \"kernel_entry\"\nkernel_entry:")?;
        self.display_body().fmt(f)
    }
}

impl Kernel {
    fn write_header(&self, f: &mut Formatter<'_>, directive: &str) -> fmt::Result {
        writeln!(f, "{directive} {}", quoted(&self.name))?;
        for function in self.named_functions().map(|(name, _)| name).collect::<BTreeSet<_>>() {
            writeln!(f, ".funcdecl {}", quoted(function))?;
        }
        self.display_declarations().fmt(f)?;
        for input in &self.inputs {
            let name = self.variable_name(input.variable);
            write!(f, "{} {name} offset={} size={}", input.kind, input.offset, input.bytes)?;
            end_line(f, self.input_marks.get(&input.variable))?;
        }
        writeln!(f, ".kernel_attr Target=\"cm\"")
    }

    /// The `.decl` lines.
    pub fn display_declarations(&self) -> impl Display {
        from_fn(move |f| {
            (0..).zip(&self.variables).try_for_each(|(index, variable)| {
                write!(f, ".decl {} v_type=", variable.name)?;
                match variable.kind {
                    VariableKind::General { ty, elements, align } => {
                        write!(f, "G type={ty} num_elts={elements} align={align}")
                    }
                    VariableKind::Alias { ty, elements, base, offset } => {
                        write!(f, "G type={ty} num_elts={elements} alias=<{}, {offset}>", self.variable_name(base))
                    }
                    VariableKind::Predicate { lanes } => write!(f, "P num_elts={lanes}"),
                    VariableKind::Address { elements } => write!(f, "A num_elts={elements}"),
                    VariableKind::Surface { elements } => write!(f, "T num_elts={elements}"),
                    VariableKind::Sampler { elements } => write!(f, "S num_elts={elements}"),
                }?;
                let id = VarId::Declared(index);
                let sharing = self.attributes.shared.get(&id).map(|sharing| sharing.name());
                let marks =
                    Vec::from_iter(sharing.into_iter().chain(self.unwidened.contains(&id).then_some("NoWidening")));
                if !marks.is_empty() {
                    write!(f, " attrs={{{}}}", marks.join(", "))?;
                }
                writeln!(f)
            })
        })
    }

    /// The instructions, a line each, with `FILE` and `LOC` lines. It has no `$`, so it can be inline assembly.
    pub fn display_body(&self) -> impl Display {
        from_fn(move |f| {
            let mut current = None;
            for (index, instruction) in self.instructions.iter().enumerate() {
                if matches!(instruction.operation, Operation::Label(_) | Operation::Subroutine(_)) {
                    writeln!(f, "{}", self.display_instruction(instruction))?;
                    continue;
                }
                if let Some(location) = &instruction.location {
                    write_location(f, location, current.replace(location))?;
                }
                write!(f, "    {}", self.display_instruction(instruction))?;
                end_line(f, self.marks.get(&index))?;
            }
            Ok(())
        })
    }

    /// One instruction, without its location.
    pub fn display_instruction(&self, instruction: &Instruction) -> impl Display {
        from_fn(move |f| instruction::write(f, self, instruction))
    }

    /// The name of a variable in the text.
    pub fn variable_name(&self, variable: VarId) -> &str {
        match variable {
            VarId::Predefined(predefined) => predefined.name(),
            VarId::Declared(_) => self.variable(variable).map_or("<undeclared>", |variable| &variable.name),
        }
    }

    /// The name of a label in the text.
    pub fn label_name(&self, label: Label) -> &str {
        self.labels.get(label.0 as usize).map_or("<undeclared>", String::as_str)
    }
}

fn end_line(f: &mut Formatter<'_>, marks: Option<&Vec<Mark>>) -> fmt::Result {
    marks.into_iter().flatten().try_for_each(|mark| write!(f, " {mark}"))?;
    writeln!(f)
}

fn write_location(f: &mut Formatter<'_>, location: &SourceLocation, previous: Option<&SourceLocation>) -> fmt::Result {
    if previous.is_none_or(|previous| previous.file != location.file) {
        writeln!(f, "    FILE {}", quoted(&*location.file))?;
    }
    if previous != Some(location) {
        writeln!(f, "    LOC {}", location.line)?;
    }
    Ok(())
}

/// A string literal. Whatever could end it, or mean something to inline assembly, is escaped.
fn quoted(text: &(impl AsRef<[u8]> + ?Sized)) -> impl Display {
    from_fn(move |f| {
        f.write_char('"')?;
        for &byte in text.as_ref() {
            if byte.is_ascii_alphanumeric() || b" _-+./:".contains(&byte) {
                f.write_char(byte.into())?;
            } else {
                write!(f, "\\x{byte:02x}")?;
            }
        }
        f.write_char('"')
    })
}
