//! The manual's table of messages is that of the code.

use std::fs;

use genx_visa::{FieldKind, PayloadList, UnitOp};

use crate::manual::{assert_generated, page};

const HEAD: &str = "| Opcodes | Fields | Inputs | Result |\n|---|---|---|---|\n";

fn columns(op: &UnitOp) -> String {
    let field = |(name, kind): &(String, FieldKind)| match kind {
        FieldKind::Keyword(spellings) if !spellings[0].is_empty() && !op.name.contains("fence") => {
            let known = (0..).zip(*spellings).filter(|&(number, _)| kind.allows(number));
            format!(
                "{name} ({})",
                known.map(|(number, text)| format!("{number} {text}")).collect::<Vec<_>>().join(", ")
            )
        }
        _ => name.clone(),
    };
    let list = op.list.map(|list| match list {
        PayloadList::Optional => "an optional payload",
        PayloadList::Parameters => "parameters",
        _ => "coordinates",
    });
    let inputs: Vec<_> = op.inputs.iter().map(|input| input.0.as_str()).chain(list).collect();
    let result = if !op.has_result() { "no" } else { ["yes", "optional"][usize::from(op.may_drop_result())] };
    format!("{} | {} | {result}", op.fields.iter().map(field).collect::<Vec<_>>().join(", "), inputs.join(", "))
}

#[test]
fn the_table_of_messages_is_up_to_date() {
    let mut rows: Vec<(Vec<String>, String)> = vec![];
    for op in UnitOp::all() {
        let (name, columns) = (format!("`{}`", op.name), columns(op));
        match rows.iter_mut().find(|row| row.1 == columns) {
            Some(row) => row.0.push(name),
            None => rows.push((vec![name], columns)),
        }
    }
    let table: String = rows.iter().map(|(names, columns)| format!("| {} | {columns} |\n", names.join(", "))).collect();
    let text = fs::read_to_string(page("reference/images.md")).unwrap();
    let (prose, _) = text.split_once(HEAD).unwrap();
    assert_generated("reference/images.md", &[prose, HEAD, &table].concat());
}
