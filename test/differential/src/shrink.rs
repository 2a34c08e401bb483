//! Makes a failing program small, one edit at a time.

use std::{iter, mem};

use crate::evaluate::{Evaluation, evaluate};
use crate::meaning::Lane;
use crate::program::{Access, Argument, Block, Instruction, Language, Op, Program, Statement, Target, Value};
use crate::types::{Element, Space};

/// The smallest program that edits of `program` lead to and that `still_fails`.
pub fn shrink(
    mut best: (Program, Evaluation),
    mut still_fails: impl FnMut(&Program, &Evaluation) -> bool,
) -> (Program, Evaluation) {
    let mut attempt = |best: &mut (Program, Evaluation), mut candidate: Program| {
        remove_dead_code(&mut candidate);
        let evaluation = evaluate(&candidate).ok().filter(|evaluation| still_fails(&candidate, evaluation));
        evaluation.map(|evaluation| *best = (candidate, evaluation)).is_some()
    };
    let mut has_shrunk = true;
    while mem::take(&mut has_shrunk) {
        if best.0.threads != [1; 3] {
            let alone = Program { groups: [1; 3], threads: [1; 3], ..best.0.clone() };
            has_shrunk |= attempt(&mut best, alone);
        }
        if best.0.language != Language::Genx {
            let ours = Program { language: Language::Genx, ..best.0.clone() };
            has_shrunk |= attempt(&mut best, ours);
        }
        for edit in EDITS {
            for place in places(&mut best.0).into_iter().rev() {
                for choice in 0..CHOICES {
                    if let Some(candidate) = edited(&best, place, *edit, choice) {
                        has_shrunk |= attempt(&mut best, candidate);
                    }
                }
            }
        }
    }
    best
}

/// The most arms, operands or carried values that an edit chooses among.
const CHOICES: usize = 8;

/// A statement, by the number of its block in [`Block::visit`]'s order and its index there.
type Place = (usize, usize);

/// Gives the statements that replace one, or nothing if it does not apply.
type Edit = fn(&mut Editor, Statement) -> Option<Vec<Statement>>;

const EDITS: &[Edit] = &[
    delete,
    flatten,
    store_earlier_value,
    freeze_as_constant,
    freeze_as_input,
    bypass,
    drop_result,
    drop_carried,
    simplify,
];

struct Editor<'a> {
    program: Program,
    evaluation: &'a Evaluation,
    choice: usize,
    /// Uses of the first become uses of the second.
    replacements: Vec<(Value, Value)>,
}

fn places(program: &mut Program) -> Vec<Place> {
    let mut lengths = Vec::new();
    program.body.visit(&mut |block| lengths.push(block.statements.len()));
    lengths.into_iter().enumerate().flat_map(|(block, length)| (0..length).map(move |index| (block, index))).collect()
}

fn with_block<T>(program: &mut Program, number: usize, action: impl FnOnce(&mut Block) -> Option<T>) -> Option<T> {
    let (mut numbers, mut action, mut result) = (0.., Some(action), None);
    program.body.visit(&mut |block| {
        if numbers.next() == Some(number) {
            result = action.take().and_then(|action| action(block));
        }
    });
    result
}

fn edited(best: &(Program, Evaluation), (block, index): Place, edit: Edit, choice: usize) -> Option<Program> {
    let mut editor = Editor { program: best.0.clone(), evaluation: &best.1, choice, replacements: Vec::new() };
    let statement = with_block(&mut editor.program, block, |block| block.statements.get(index).cloned())?;
    let statements = edit(&mut editor, statement)?;
    with_block(&mut editor.program, block, |block| block.statements.splice(index..=index, statements).next());
    for (old, new) in editor.replacements {
        editor.program.body.visit_uses(|value| *value = if *value == old { new } else { *value });
    }
    Some(editor.program)
}

impl Editor<'_> {
    /// For edits that have no choice to make.
    fn once(&self) -> Option<()> {
        (self.choice == 0).then_some(())
    }

    fn is_used(&mut self, value: Value) -> bool {
        uses(&mut self.program)[value.id]
    }

    fn is_argument(&self, value: Value) -> bool {
        self.program.arguments.iter().any(|argument| argument.value == value)
    }

    /// What `value` was, with zeros for unspecified lanes, unless it was an address.
    fn bits(&self, value: Value) -> Option<Vec<u64>> {
        let lanes = &self.evaluation.values[value.id];
        let bits = |lane: usize| match lanes.get(lane) {
            Some(Lane::Address { .. }) => None,
            Some(Lane::Nan) => Some(value.ty.element.wrap(-1)),
            other => Some(other.and_then(|lane| lane.bits()).unwrap_or(0)),
        };
        (0..value.ty.lanes as usize).map(bits).collect()
    }

    fn buffer(&mut self, bytes: Vec<u8>) -> Value {
        let value = self.program.new_value(Element::I64.by(1));
        self.program.arguments.push(Argument { value, space: Some(Space::Global), bytes });
        value
    }
}

const PLAIN: Access = Access { space: Space::Global, align: 64, volatile: false };

fn instruction(op: Op, inputs: &[Value], result: Option<Value>) -> Statement {
    Statement::Instruction(Instruction::new(op, inputs, result))
}

fn delete(editor: &mut Editor, statement: Statement) -> Option<Vec<Statement>> {
    editor.once()?;
    statement.results().iter().all(|&result| !editor.is_used(result)).then(Vec::new)
}

/// Keeps one arm of a branch, or one turn of a loop with or without its tail.
fn flatten(editor: &mut Editor, statement: Statement) -> Option<Vec<Statement>> {
    let results = statement.results().to_vec();
    let (label, block, starts) = match statement {
        Statement::If(branch) => (branch.label, branch.arms.into_iter().nth(editor.choice)?, Vec::new()),
        Statement::Loop(mut repeat) if editor.choice < 2 => {
            repeat.head.statements.extend(repeat.tail.statements.into_iter().filter(|_| editor.choice == 1));
            (repeat.label, repeat.head, iter::zip(repeat.carried, repeat.initial).collect())
        }
        _ => return None,
    };
    let jumps = block.jumps_to(Target::End(label)) || block.jumps_to(Target::Repeat(label));
    editor.replacements = iter::zip(results, block.yields).chain(starts).collect();
    (!jumps).then_some(block.statements)
}

/// Stores an operand of what a store's value was computed by, in place of that value.
fn store_earlier_value(editor: &mut Editor, statement: Statement) -> Option<Vec<Statement>> {
    let Statement::Instruction(Instruction { op: Op::Store(_), inputs, .. }) = statement else { return None };
    let mut operand = None;
    editor.program.body.visit(&mut |block| {
        if let Some(Statement::Instruction(maker)) = block.statements.iter().find(|it| it.results() == &inputs[1..]) {
            operand = maker.operands().nth(editor.choice);
        }
    });
    let operand = operand.filter(|&operand| editor.bits(operand).is_some())?;
    let buffer = editor.buffer(vec![0x55; operand.ty.bytes() as usize]);
    Some(vec![instruction(Op::Store(PLAIN), &[buffer, operand], None)])
}

fn freeze_as_constant(editor: &mut Editor, statement: Statement) -> Option<Vec<Statement>> {
    editor.once()?;
    if let Statement::Instruction(Instruction { op: Op::Constant(_), .. }) = statement {
        return None;
    }
    let constant = |&result| Some(instruction(Op::Constant(editor.bits(result)?), &[], Some(result)));
    statement.results().first()?;
    statement.results().iter().map(constant).collect()
}

/// Loads the results from new buffers, where folding cannot see them.
fn freeze_as_input(editor: &mut Editor, statement: Statement) -> Option<Vec<Statement>> {
    editor.once()?;
    if matches!(&statement, Statement::Instruction(it) if it.operands().all(|operand| editor.is_argument(operand))) {
        return None;
    }
    let load = |&result: &Value| {
        let size = result.ty.element.bytes() as usize;
        let bytes = editor.bits(result)?.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect();
        Some(instruction(Op::Load(PLAIN), &[editor.buffer(bytes)], Some(result)))
    };
    statement.results().first()?;
    statement.results().iter().map(load).collect()
}

/// Uses an instruction's input in place of its result.
fn bypass(editor: &mut Editor, statement: Statement) -> Option<Vec<Statement>> {
    let Statement::Instruction(Instruction { inputs, result: Some(result), .. }) = statement else { return None };
    let input = inputs.get(editor.choice).filter(|input| input.ty == result.ty)?;
    editor.replacements.push((result, *input));
    Some(Vec::new())
}

/// Removes the value at `position` from what each jump to `target` brings.
fn drop_from_jumps(statement: &mut Statement, target: Target, position: usize) {
    for block in statement.blocks_mut() {
        block.visit(&mut |block| {
            for statement in &mut block.statements {
                match statement {
                    Statement::Jump(jump) if jump.target == target => _ = jump.values.remove(position),
                    _ => {}
                }
            }
        });
    }
}

fn drop_result(editor: &mut Editor, mut statement: Statement) -> Option<Vec<Statement>> {
    let position = editor.choice;
    statement.results().get(position).filter(|&&result| !editor.is_used(result))?;
    let (label, lists) = match &mut statement {
        Statement::If(branch) => {
            (branch.label, branch.arms.iter_mut().map(|arm| &mut arm.yields).chain([&mut branch.results]).collect())
        }
        Statement::Loop(repeat) => (repeat.label, vec![&mut repeat.head.yields, &mut repeat.results]),
        _ => return None,
    };
    lists.into_iter().for_each(|list| _ = list.remove(position));
    drop_from_jumps(&mut statement, Target::End(label), position);
    Some(vec![statement])
}

/// Lets a carried value stay what it was at the start.
fn drop_carried(editor: &mut Editor, statement: Statement) -> Option<Vec<Statement>> {
    let (Statement::Loop(mut repeat), position) = (statement, editor.choice) else { return None };
    repeat.carried.get(position)?;
    repeat.tail.yields.remove(position);
    editor.replacements.push((repeat.carried.remove(position), repeat.initial.remove(position)));
    let (target, mut statement) = (Target::Repeat(repeat.label), Statement::Loop(repeat));
    drop_from_jumps(&mut statement, target, position);
    Some(vec![statement])
}

/// Removes an instruction's mask or index, or lets a store go to a buffer of its own.
fn simplify(editor: &mut Editor, statement: Statement) -> Option<Vec<Statement>> {
    let Statement::Instruction(mut it) = statement else { return None };
    match (editor.choice, &it.op) {
        (0, Op::Load(_)) => it.mask.take().map(|_| it.inputs.truncate(1))?,
        (0, _) => _ = it.mask.take()?,
        (1, Op::Read(_)) => _ = it.index.take()?,
        (1, Op::Write(_)) => _ = it.index.take().filter(|index| index.ty.lanes == 1)?,
        (1, Op::Store(_)) if !editor.is_argument(it.inputs[0]) => {
            (it.op, it.inputs[0]) = (Op::Store(PLAIN), editor.buffer(vec![0x55; it.inputs[1].ty.bytes() as usize]));
        }
        _ => return None,
    }
    Some(vec![Statement::Instruction(it)])
}

/// Whether each value is used, by id.
fn uses(program: &mut Program) -> Vec<bool> {
    let mut used = vec![false; program.values];
    program.body.visit_uses(|value| used[value.id] = true);
    used
}

fn remove_dead_code(program: &mut Program) {
    let mut has_removed = true;
    while mem::take(&mut has_removed) {
        let used = uses(program);
        program.arguments.retain(|argument| used[argument.value.id]);
        program.body.visit(&mut |block| {
            block.statements.retain(|statement| {
                let is_dead = matches!(statement, Statement::Instruction(Instruction { op, result: Some(result), .. })
                    if !used[result.id] && !matches!(op, Op::Atomic { .. }));
                has_removed |= is_dead;
                !is_dead
            });
        });
    }
}
