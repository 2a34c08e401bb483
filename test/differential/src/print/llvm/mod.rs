//! A program as LLVM IR, as a front end for explicit SIMD would write it.

mod instruction;
mod memory;

use std::collections::{BTreeSet, HashMap};
use std::iter;

use itertools::Itertools;

use super::{Root, roots, shown};
use crate::meaning::Lane;
use crate::program::{Block, If, Jump, Loop, Program, Statement, Target, Value, WorkItems};
use crate::types::{Element, Space, Type};

pub fn print(program: &Program, name: &str, values: &[Vec<Lane>]) -> String {
    let (roots, blocks) = (roots(program), vec![BasicBlock::new("entry".into(), &[])]);
    let mut printer = Printer {
        values,
        roots,
        blocks,
        edges: HashMap::new(),
        names: HashMap::new(),
        heads: BTreeSet::new(),
        temporaries: 0,
    };
    printer.statements(&program.body.statements);
    printer.branch(Target::Return, &[]);
    printer.start(block_name(Target::Return), &[]);
    printer.line("ret void".into());

    let arguments = program.arguments.iter().map(|argument| {
        let Operand { ty, name } = printer.operand(argument.value);
        format!("\n    {ty} {}{name}", if argument.space.is_some() { "align 64 " } else { "" })
    });
    let body: String = printer.blocks.iter().map(|block| printer.text_of(block)).collect();
    let heads = printer.heads.iter().format("\n");
    let stated = program.work_items.iter().flat_map(|WorkItems { lanes, states_size }| {
        let size = format!(" !reqd_work_group_size !{{i32 {}}}", program.threads.iter().format(", i32 "));
        lanes
            .map(|lanes| format!(" !intel_reqd_sub_group_size !{{i32 {lanes}}}"))
            .into_iter()
            .chain(states_size.then_some(size))
    });
    let stated: String = stated.collect();
    format!("define dllexport spir_kernel void @{name}({}){stated} {{\n{body}}}\n\n{heads}\n", arguments.format(","))
}

/// An element, which may be one that programs lack, such as a pointer or an `i128`.
#[derive(Clone, PartialEq, Eq)]
struct IrType {
    element: String,
    /// `None` for a scalar.
    lanes: Option<u32>,
}

impl std::fmt::Display for IrType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "<{lanes} x {}>", self.element),
            None => f.write_str(&self.element),
        }
    }
}

const FLOATS: [(Element, &str); 4] =
    [(Element::F16, "half"), (Element::BF16, "bfloat"), (Element::F32, "float"), (Element::F64, "double")];

impl From<Type> for IrType {
    fn from(Type { element, lanes }: Type) -> Self {
        let float = FLOATS.iter().find(|float| float.0 == element);
        Self { element: float.map_or(element.to_string(), |float| float.1.into()), lanes: (lanes > 1).then_some(lanes) }
    }
}

impl IrType {
    fn of(&self, element: impl Into<String>) -> Self {
        Self { element: element.into(), lanes: self.lanes }
    }

    fn by(&self, lanes: Option<u32>) -> Self {
        Self { element: self.element.clone(), lanes }
    }

    fn named(&self, name: impl Into<String>) -> Operand {
        Operand { ty: self.clone(), name: name.into() }
    }

    /// The same number in each lane.
    fn splat(&self, number: impl std::fmt::Display) -> Operand {
        self.named(if self.lanes.is_some() { format!("splat ({} {number})", self.element) } else { number.to_string() })
    }

    /// As the name of an intrinsic has it.
    fn mangled(&self) -> String {
        let element =
            match (FLOATS.iter().find(|float| float.1 == self.element), self.element.strip_prefix("ptr addrspace(")) {
                (Some(float), _) => float.0.to_string(),
                (_, Some(space)) => format!("p{}", space.trim_end_matches(')')),
                _ => self.element.clone(),
            };
        self.lanes.map_or(element.clone(), |lanes| format!("v{lanes}{element}"))
    }
}

/// It prints with its type.
#[derive(Clone)]
struct Operand {
    ty: IrType,
    name: String,
}

impl std::fmt::Display for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

fn number(element: Element, number: impl std::fmt::Display) -> Operand {
    IrType::from(element.by(1)).splat(number)
}

struct BasicBlock {
    name: String,
    phis: Vec<Value>,
    lines: Vec<String>,
}

impl BasicBlock {
    fn new(name: String, phis: &[Value]) -> Self {
        Self { name, phis: phis.to_vec(), lines: Vec::new() }
    }
}

struct Printer<'a> {
    values: &'a [Vec<Lane>],
    roots: HashMap<usize, Root>,
    blocks: Vec<BasicBlock>,
    /// For each block, those that lead to it, with what they pass.
    edges: HashMap<String, Vec<(String, Vec<String>)>>,
    /// Of the results of instructions, which may be constants or other values.
    names: HashMap<usize, String>,
    /// The declarations and the globals.
    heads: BTreeSet<String>,
    temporaries: usize,
}

fn block_name(target: Target) -> String {
    match target {
        Target::End(label) => format!("end{label}"),
        Target::Repeat(label) => format!("loop{label}"),
        Target::Return => "return".into(),
    }
}

impl Printer<'_> {
    fn type_of(&self, value: Value) -> IrType {
        let space = self.roots.get(&value.id).map(|root| match root.space {
            Space::Private => 0,
            Space::Global => 1,
            Space::Constant => 2,
            Space::Slm => 3,
        });
        let ty = IrType::from(value.ty);
        space.map_or(ty.clone(), |space| ty.of(format!("ptr addrspace({space})")))
    }

    fn operand(&self, value: Value) -> Operand {
        self.type_of(value).named(self.names.get(&value.id).cloned().unwrap_or_else(|| format!("%v{}", value.id)))
    }

    fn line(&mut self, line: String) {
        self.blocks.last_mut().expect("there is an entry").lines.push(line);
    }

    fn fresh_name(&mut self) -> String {
        self.temporaries += 1;
        format!("t{}", self.temporaries)
    }

    /// Adds an instruction that has a result.
    fn emit(&mut self, ty: &IrType, text: String) -> Operand {
        let name = format!("%{}", self.fresh_name());
        self.line(format!("{name} = {text}"));
        ty.named(name)
    }

    /// Calls the intrinsic whose name ends in the `overloaded` types.
    fn call(&mut self, ty: &IrType, name: &str, overloaded: &[&IrType], arguments: &[Operand]) -> Operand {
        let name = iter::once(format!("@llvm.{name}")).chain(overloaded.iter().map(|ty| ty.mangled())).join(".");
        self.heads
            .insert(format!("declare {ty} {name}({})", arguments.iter().map(|argument| &argument.ty).format(", ")));
        let text = format!("call {ty} {name}({})", arguments.iter().format(", "));
        if ty.element != "void" {
            return self.emit(ty, text);
        }
        self.line(text);
        ty.named("")
    }

    fn call_void(&mut self, name: &str, overloaded: &[&IrType], arguments: &[Operand]) {
        self.call(&IrType { element: "void".into(), lanes: None }, name, overloaded, arguments);
    }

    fn start(&mut self, name: String, phis: &[Value]) {
        self.blocks.push(BasicBlock::new(name, phis));
    }

    fn branch(&mut self, target: Target, values: &[Value]) {
        let (from, to) = (self.blocks[self.blocks.len() - 1].name.clone(), block_name(target));
        let passed = values.iter().map(|&value| self.operand(value).name).collect();
        self.line(format!("br label %{to}"));
        self.edges.entry(to).or_default().push((from, passed));
    }

    /// Runs `block` and goes to `target` if the condition holds, and otherwise goes on in a new block.
    fn leave_if(&mut self, condition: Value, block: &Block, target: Target) {
        let [taken, other] = [(); 2].map(|()| self.fresh_name());
        self.line(format!("br {}, label %{taken}, label %{other}", self.operand(condition)));
        self.start(taken, &[]);
        self.statements(&block.statements);
        self.branch(target, &block.yields);
        self.start(other, &[]);
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Instruction(instruction) => {
                    let result = self.instruction(instruction);
                    self.names.extend(instruction.result.zip(result).map(|(value, result)| (value.id, result.name)));
                    shown(self.values, instruction.result)
                        .into_iter()
                        .for_each(|lanes| self.line(format!("  ; {lanes}")));
                }
                &Statement::If(If { label, condition, arms: [ref first, ref second], ref results }) => {
                    self.leave_if(condition, first, Target::End(label));
                    self.statements(&second.statements);
                    self.branch(Target::End(label), &second.yields);
                    self.start(block_name(Target::End(label)), results);
                }
                &Statement::Loop(Loop {
                    label,
                    ref initial,
                    ref carried,
                    ref head,
                    condition,
                    ref tail,
                    ref results,
                }) => {
                    self.branch(Target::Repeat(label), initial);
                    self.start(block_name(Target::Repeat(label)), carried);
                    self.statements(&head.statements);
                    self.leave_if(condition, tail, Target::Repeat(label));
                    self.branch(Target::End(label), &head.yields);
                    self.start(block_name(Target::End(label)), results);
                }
                Statement::Jump(Jump { condition, target, values }) => {
                    self.leave_if(*condition, &Block { statements: Vec::new(), yields: values.clone() }, *target);
                }
                Statement::Barrier => {
                    self.line("fence syncscope(\"workgroup\") acq_rel".into());
                    self.call_void("genx.barrier", &[], &[]);
                }
            }
        }
    }

    fn text_of(&self, BasicBlock { name, phis, lines }: &BasicBlock) -> String {
        let phis = phis.iter().enumerate().map(|(index, &phi)| {
            let incoming = self.edges[name].iter().map(|(from, passed)| format!("[{}, %{from}]", passed[index]));
            format!("%v{} = phi {} {}", phi.id, self.type_of(phi), incoming.format(", "))
        });
        iter::once(format!("{name}:\n"))
            .chain(phis.chain(lines.iter().cloned()).map(|line| format!("  {line}\n")))
            .collect()
    }
}
