//! A program as text.

mod llvm;
mod mlir;

use std::collections::HashMap;
use std::iter;

use itertools::Itertools;

use crate::meaning::Lane;
use crate::program::{Block, Instruction, Language, Loop, Op, Program, Statement, Value};
use crate::types::Space;

/// How many lanes of a value a comment shows.
const SHOWN_LANES: usize = 40;

/// The text of `program`, whose kernel has that `name`. Each of the `values` that has lanes becomes a comment on its
/// instruction.
pub fn print(program: &Program, name: &str, values: &[Vec<Lane>]) -> String {
    match program.language {
        Language::Llvm => llvm::print(program, name, values),
        Language::Genx | Language::Upstream => mlir::print(program, name, values),
    }
}

fn shown(values: &[Vec<Lane>], value: Option<Value>) -> Option<String> {
    let lanes = values.get(value?.id).filter(|lanes| !lanes.is_empty())?;
    let shown = lanes.iter().take(SHOWN_LANES).map(|lane| match lane {
        Lane::Bits(bits) => format!("{bits:x}"),
        Lane::Nan => "nan".into(),
        Lane::Address { offset, .. } => format!("@{offset}"),
        Lane::Unspecified => "?".into(),
    });
    Some(format!("{}{}", shown.format(" "), if lanes.len() > SHOWN_LANES { " ..." } else { "" }))
}

/// The argument or the allocation that an address points into.
#[derive(Clone, Copy)]
struct Root {
    value: Value,
    space: Space,
    bytes: usize,
}

/// By the id of each value that is an address. None goes through memory, and a loop keeps each in its own root.
fn roots(program: &Program) -> HashMap<usize, Root> {
    let buffers = program
        .arguments
        .iter()
        .filter_map(|it| Some(Root { value: it.value, space: it.space?, bytes: it.bytes.len() }));
    let mut roots = buffers.map(|root| (root.value.id, root)).collect();
    find_roots(&program.body, &mut roots);
    roots
}

fn find_roots(block: &Block, roots: &mut HashMap<usize, Root>) {
    let pass_on = |from: &[Value], to: &[Value], roots: &mut HashMap<usize, Root>| {
        for (from, to) in iter::zip(from, to) {
            roots.extend(roots.get(&from.id).map(|&root| (to.id, root)));
        }
    };
    for statement in &block.statements {
        match statement {
            Statement::Instruction(Instruction { op, inputs, result: Some(value), .. }) => match *op {
                Op::Allocate { space, bytes, .. } => {
                    _ = roots.insert(value.id, Root { value: *value, space, bytes: bytes as usize })
                }
                Op::Integer(_) | Op::Select | Op::Read(_) | Op::Own { .. } => pass_on(inputs, &[*value; 3], roots),
                _ => {}
            },
            Statement::If(branch) => branch.arms.iter().for_each(|arm| find_roots(arm, roots)),
            Statement::Loop(Loop { initial, carried, head, tail, results, .. }) => {
                pass_on(initial, carried, roots);
                [head, tail].into_iter().for_each(|block| find_roots(block, roots));
                pass_on(&head.yields, results, roots);
            }
            _ => {}
        }
    }
}
