//! A program as MLIR text.

mod instruction;
mod memref;
mod upstream;

use std::collections::HashMap;
use std::iter;

use itertools::Itertools;

use super::{Root, roots, shown};
use crate::meaning::Lane;
use crate::program::{Argument, Block, If, Jump, Language, Loop, Program, Statement, Target, Value, WorkItems};
use crate::types::Space;

pub fn print(program: &Program, name: &str, values: &[Vec<Lane>]) -> String {
    let mut memrefs = roots(program);
    memrefs.retain(|_, root| program.language == Language::Upstream && root.space != Space::Constant);
    let mut printer =
        Printer { text: String::new(), program, values, memrefs, aliases: HashMap::new(), depth: 1, blocks: 0 };
    let arguments = program.arguments.iter().map(|argument| printer.argument(argument)).join(",");
    let offsets =
        program.arguments.iter().filter_map(|argument| Some(printer.memrefs.get(&argument.value.id)?.offset_zero()));
    offsets.collect::<Vec<_>>().into_iter().for_each(|line| printer.line(line));
    printer.statements(&program.body.statements);
    if program.body.jumps_to(Target::Return) {
        printer.line("cf.br ^return");
        printer.label("^return", &[]);
    }
    let stated = program.work_items.iter().flat_map(|WorkItems { lanes, states_size }| {
        let size = format!(", gpu.known_block_size = array<i32: {}>", program.threads.iter().format(", "));
        lanes
            .map(|lanes| format!(", intel_reqd_sub_group_size = {lanes} : i32"))
            .into_iter()
            .chain(states_size.then_some(size))
    });
    let stated: String = stated.collect();
    format!("func.func @{name}({arguments}) attributes {{genx.kernel{stated}}} {{\n{}  return\n}}\n", printer.text)
}

struct Printer<'a> {
    text: String,
    program: &'a Program,
    values: &'a [Vec<Lane>],
    /// The memref that each address lies in, by its id, where that is an offset into one.
    memrefs: HashMap<usize, Root>,
    /// The results of a `cf` loop with one exit are values of its head, used after the loop.
    aliases: HashMap<usize, String>,
    depth: usize,
    blocks: usize,
}

fn types(values: &[Value]) -> String {
    values.iter().map(|value| value.ty).join(", ")
}

fn block_name(target: Target) -> String {
    match target {
        Target::End(label) => format!("^end{label}"),
        Target::Repeat(label) => format!("^loop{label}"),
        Target::Return => "^return".into(),
    }
}

impl Printer<'_> {
    fn name(&self, value: Value) -> String {
        self.aliases.get(&value.id).cloned().unwrap_or_else(|| format!("%v{}", value.id))
    }

    fn names(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.name(value)).join(", ")
    }

    /// `%a, %b : A, B`, or nothing.
    fn typed(&self, values: &[Value]) -> String {
        if values.is_empty() { String::new() } else { format!("{} : {}", self.names(values), types(values)) }
    }

    fn argument(&self, argument: &Argument) -> String {
        if let Some(root) = self.memrefs.get(&argument.value.id) {
            return format!("\n    %m{}: {} {{llvm.align = 64}}", root.value.id, root.memref());
        }
        let parameter = argument
            .space
            .map(|space| format!(" {{genx.parameter = #genx.parameter<role = pointer, space = {space}, align = 64>}}"));
        format!("\n    {}: {}{}", self.name(argument.value), argument.value.ty, parameter.unwrap_or_default())
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(iter::repeat_n("  ", self.depth).chain([line.as_ref(), "\n"]));
    }

    fn label(&mut self, name: &str, arguments: &[Value]) {
        let arguments = arguments.iter().map(|&value| format!("{}: {}", self.name(value), value.ty)).join(", ");
        self.depth -= 1;
        self.line(if arguments.is_empty() { format!("{name}:") } else { format!("{name}({arguments}):") });
        self.depth += 1;
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Instruction(instruction) => {
                    if !self.through_memref(instruction) {
                        let upstream =
                            (self.program.language == Language::Upstream).then(|| self.upstream(instruction));
                        self.line(upstream.flatten().unwrap_or_else(|| self.instruction(instruction)));
                    }
                    shown(self.values, instruction.result)
                        .into_iter()
                        .for_each(|lanes| self.line(format!("  // {lanes}")));
                }
                Statement::If(branch) if self.program.structured => self.scf_if(branch),
                Statement::If(branch) => self.cf_if(branch),
                Statement::Loop(repeat) if self.program.structured => self.scf_while(repeat),
                Statement::Loop(repeat) => self.cf_loop(repeat),
                Statement::Jump(jump) => self.jump(jump),
                Statement::Barrier => {
                    self.line("genx.fence group");
                    self.line("genx.barrier");
                }
            }
        }
    }

    fn assignment(&self, results: &[Value]) -> String {
        if results.is_empty() { String::new() } else { format!("{} = ", self.names(results)) }
    }

    fn region(&mut self, arguments: &[Value], statements: &[Statement], terminator: String) {
        self.depth += 1;
        if !arguments.is_empty() {
            self.label("^tail", arguments);
        }
        self.statements(statements);
        self.line(terminator);
        self.depth -= 1;
    }

    fn scf_if(&mut self, If { condition, arms, results, .. }: &If) {
        let opening =
            format!("{}scf.if {} -> ({}) {{", self.assignment(results), self.name(*condition), types(results));
        for (opening, arm) in iter::zip([opening.as_str(), "} else {"], arms) {
            self.line(opening);
            self.region(&[], &arm.statements, format!("scf.yield {}", self.typed(&arm.yields)));
        }
        self.line("}");
    }

    /// The tail sees the head's values as arguments of the same names, which `scf.condition` also makes results.
    fn scf_while(&mut self, Loop { initial, carried, head, condition, tail, results, .. }: &Loop) {
        let mut used = Vec::new();
        tail.clone().visit_uses(|value| used.push(*value));
        let defined = carried.iter().chain(head.statements.iter().flat_map(Statement::results));
        let seen: Vec<_> = defined.filter(|value| used.contains(value)).copied().collect();
        let (passed, received) = ([&head.yields[..], &seen].concat(), [results, &seen[..]].concat());

        let starts = iter::zip(carried, initial).map(|(&to, &from)| format!("{} = {}", self.name(to), self.name(from)));
        let signature = format!("({}) : ({}) -> ({})", starts.format(", "), types(initial), types(&passed));
        let unused = seen.iter().map(|value| format!("%after{}_{}", self.blocks, value.id));
        let names = results.iter().map(|&value| self.name(value)).chain(unused).join(", ");
        self.blocks += 1;
        self.line(format!("{names}{}scf.while {signature} {{", if names.is_empty() { "" } else { " = " }));
        self.region(&[], &head.statements, format!("scf.condition({}) {}", self.name(*condition), self.typed(&passed)));
        self.line("} do {");
        self.region(&received, &tail.statements, format!("scf.yield {}", self.typed(&tail.yields)));
        self.line("}");
    }

    fn edge(&self, target: Target, values: &[Value]) -> String {
        if values.is_empty() { block_name(target) } else { format!("{}({})", block_name(target), self.typed(values)) }
    }

    /// Branches to each block, or straight to its target if it is empty, and prints those that are not.
    fn fork(&mut self, condition: Value, ways: [(&Block, Target); 2]) {
        self.blocks += 2;
        let names = [format!("^bb{}", self.blocks - 2), format!("^bb{}", self.blocks - 1)];
        let edges = iter::zip(&names, ways).map(|(name, (block, target))| {
            if block.statements.is_empty() { self.edge(target, &block.yields) } else { name.clone() }
        });
        self.line(format!("cf.cond_br {}, {}", self.name(condition), edges.format(", ")));
        for (name, (block, target)) in iter::zip(&names, ways).filter(|(_, way)| !way.0.statements.is_empty()) {
            self.label(name, &[]);
            self.statements(&block.statements);
            self.line(format!("cf.br {}", self.edge(target, &block.yields)));
        }
    }

    fn cf_if(&mut self, If { label, condition, arms, results }: &If) {
        let end = Target::End(*label);
        self.fork(*condition, arms.each_ref().map(|arm| (arm, end)));
        self.label(&block_name(end), results);
    }

    fn cf_loop(&mut self, Loop { label, initial, carried, head, condition, tail, results }: &Loop) {
        let (repeat, end) = (Target::Repeat(*label), Target::End(*label));
        self.line(format!("cf.br {}", self.edge(repeat, initial)));
        self.label(&block_name(repeat), carried);
        self.statements(&head.statements);
        let has_one_exit = !head.jumps_to(end) && !tail.jumps_to(end);
        let passed = if has_one_exit { 0 } else { results.len() };
        let exit = Block { statements: Vec::new(), yields: head.yields[..passed].to_vec() };
        self.fork(*condition, [(tail, repeat), (&exit, end)]);
        self.label(&block_name(end), &results[..passed]);
        for (result, &value) in iter::zip(results, &head.yields).skip(passed) {
            self.aliases.insert(result.id, self.name(value));
        }
    }

    fn jump(&mut self, Jump { condition, target, values }: &Jump) {
        let next = format!("^bb{}", self.blocks);
        self.blocks += 1;
        self.line(format!("cf.cond_br {}, {}, {next}", self.name(*condition), self.edge(*target, values)));
        self.label(&next, &[]);
    }
}
