//! A page of the manual for each dialect.

use std::collections::BTreeSet;

use crate::model::{Argument, Dialect, Field, Model, Op, Record};

pub fn page(model: &Model, dialect: &Dialect) -> String {
    let Dialect { name, summary, description } = dialect;
    let mut page =
        "<!-- Generated from dialects/ods. See docs/internals/testing.md to bring it up to date. -->\n\n".to_owned();
    page += &format!("# The `{name}` dialect\n\n{summary}.\n\n{}## Ops\n\n", paragraphs(description));
    let ops = model.ops_of(name);
    ops.chunk_by(|a, b| a.view == b.view).for_each(|family| page += &op_section(family));

    let records: Vec<_> = model.records.iter().filter(|record| record.dialect == *name).collect();
    page += "## Attributes\n\n";
    records.iter().for_each(|record| page += &record_section(record));

    let of_ops = ops.iter().flat_map(|op| &op.arguments).filter_map(|(_, argument, _)| argument.attribute_type());
    let of_records = records.iter().flat_map(|record| &record.fields).map(|field| field.rust_type.as_str());
    let mentioned: BTreeSet<_> = of_ops.chain(of_records).collect();
    page += "## Keywords\n\n| Set | Meaning | Keywords |\n|---|---|---|\n";
    for set in model.enums.iter().filter(|set| mentioned.contains(set.name.as_str())) {
        page += &format!("| {} | {} | `{}` |\n", set.name, set.summary, set.keywords.join("`, `"));
    }
    page
}

fn op_section(family: &[&Op]) -> String {
    let op = family[0];
    let (title, name, about) = if op.family_kind.is_some() {
        let row =
            |op: &&Op| format!("| `{}.{}` | {} | {} |\n", op.dialect, op.mnemonic, op.arity.unwrap_or(1), op.summary);
        let table: String = family.iter().map(row).collect();
        (format!("{} ops", op.view), "OP", format!("| Op | Inputs | Result |\n|---|---|---|\n{table}\n"))
    } else {
        (
            format!("`{}.{}`", op.dialect, op.mnemonic),
            op.mnemonic.as_str(),
            format!("{}.\n\n{}", op.summary, paragraphs(&op.description)),
        )
    };
    let mut section = format!("### {title}\n\n```\n{}.{name}{}\n```\n\n{about}", op.dialect, syntax(&op.format));
    if op.family_kind.is_none() && !op.arguments.is_empty() {
        let describe = |(name, argument, summary): &(String, Argument, String)| {
            format!(
                "- `{name}`: {}\n",
                argument.attribute_type().filter(|ty| *ty != "u32" && summary != "string").unwrap_or(summary)
            )
        };
        section += &(op.arguments.iter().map(describe).collect::<String>() + "\n");
    }
    section
}

fn record_section(record: &Record) -> String {
    let field = |field: &Field| {
        let default = field.default.rsplit("k_").next().filter(|default| !default.is_empty());
        format!(
            "- `{}`: {}{}\n",
            field.name,
            field.rust_type,
            default.map_or(String::new(), |value| format!(", by default `{value}`"))
        )
    };
    let fields = if record.fields.is_empty() {
        String::new()
    } else {
        record.fields.iter().map(field).collect::<String>() + "\n"
    };
    let Record { name, dialect, mnemonic, summary, description, format, .. } = record;
    let syntax = syntax(&format.replace("struct(params)", "field = value, ..."));
    format!(
        "### {name}\n\n```\n#{dialect}.{mnemonic}{}\n```\n\n{summary}.\n\n{}{fields}",
        syntax.trim(),
        paragraphs(description)
    )
}

/// An assembly format as a reader would write it: `$name` is an argument, and `(...)?` is optional.
fn syntax(format: &str) -> String {
    let format = format.split_once("custom<Operands>").map_or(format.into(), |(head, _)| format!("{head} operands"));
    let plain = format
        .replace("functional-type(operands, results)", "(types) -> type")
        .replace("custom<Inputs>($inputs)", "$inputs")
        .replace("attr-dict", "")
        .replace(['`', '^'], "");
    plain.split_whitespace().map(|word| format!(" {word}")).collect::<String>().replace(" ,", ",")
}

/// ODS text without its indentation, followed by an empty line.
fn paragraphs(text: &str) -> String {
    let lines: Vec<_> = text.trim().lines().map(|line| line.strip_prefix("    ").unwrap_or(line)).collect();
    if lines.is_empty() { String::new() } else { lines.join("\n") + "\n\n" }
}
