//! The Rust view of the dialects, as calls of the macros in `src/ir/generated.rs`.

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;

use crate::model::{Argument, Enum, Field, Model, Op};

fn join<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

/// An enum per set of keywords, and a struct per record.
pub fn attributes(model: &Model) -> String {
    let enums = join(model.enums.iter().filter(|set| !set.is_of_visa), |r#enum| {
        let cases = join(&r#enum.keywords, |keyword| format!("{} = {keyword:?},", keyword.to_upper_camel_case()));
        let Enum { name, summary, .. } = r#enum;
        format!("genx_device::keywords! {{ #[doc = {summary:?}] pub enum {name} {{ {cases} }} }}\nnumbered!({name});\n")
    });
    let records = join(model.records.iter().enumerate(), |(number, record)| {
        let fields = join(&record.fields, |Field { name, rust_type, .. }| {
            let is_optional = model.enums.iter().any(|set| set.is_optional && set.name == *rust_type);
            if is_optional { format!("{name}: Option<{rust_type}>,") } else { format!("{name}: {rust_type},") }
        });
        format!("record! {{ #[doc = {:?}] {} = {number} {{ {fields} }} }}\n", record.summary, record.name)
    });
    enums + &records
}

/// A module per dialect with a struct per op or family, and the enum of all those structs.
pub fn ops(model: &Model, dialects: &[&str]) -> String {
    let (mut modules, mut variants) = (String::new(), String::new());
    for dialect in dialects {
        let ops = model.ops_of(dialect);
        let mut views = String::new();
        for family in ops.chunk_by(|a, b| a.view == b.view) {
            views += &view(family);
            let names: Vec<_> = family.iter().map(|op| format!("\"{dialect}.{}\"", op.mnemonic)).collect();
            let lifetime = if has_operands(family[0]) { "<'c>" } else { "" };
            let name = &family[0].view;
            variants += &format!("{}({dialect}::{name}{lifetime}) = {},\n", variant(family[0]), names.join(" | "));
        }
        modules +=
            &format!("/// The ops of the `{dialect}` dialect.\npub mod {dialect} {{\nuse super::*;\n{views}}}\n");
    }
    format!("{modules}views! {{\n{variants}}}\n{}", lane_masks(model))
}

/// The way to the `mask` of each op that may have one with a lane for each of its own.
fn lane_masks(model: &Model) -> String {
    let is_lane_mask = |(name, argument, constraint): &(String, Argument, String)| {
        name == "mask" && matches!(argument, Argument::OptionalOperand) && constraint.contains("vector")
    };
    let masked = model.ops.iter().filter(|op| op.arguments.iter().any(is_lane_mask));
    let arms: BTreeSet<_> = masked.map(|op| format!("Self::{}(op) => Some(&mut op.mask),", variant(op))).collect();
    format!(
        "impl<'c> View<'c> {{
    /// The optional operand that enables each lane, if the op has one.
    pub fn mask_mut(&mut self) -> Option<&mut Option<Value<'c>>> {{ match self {{ {} _ => None }} }}
}}\n",
        String::from_iter(arms)
    )
}

/// The op's case of `View`.
fn variant(op: &Op) -> String {
    if op.dialect == "genx" { op.view.clone() } else { op.dialect.to_upper_camel_case() + &op.view }
}

fn has_operands(op: &Op) -> bool {
    op.arguments.iter().any(|(_, argument, _)| argument.is_operand())
}

fn view(family: &[&Op]) -> String {
    let op = family[0];
    let (mut fields, mut reads, mut writes) = (String::new(), String::new(), String::new());
    for (name, argument, _) in &op.arguments {
        let (ty, method) = match argument {
            Argument::Operand => ("Value<'c>".into(), "operand"),
            Argument::OptionalOperand => ("Option<Value<'c>>".into(), "optional_operand"),
            Argument::Operands => ("Vec<Value<'c>>".into(), "operands"),
            Argument::Attribute(ty) => (ty.clone(), "attribute"),
            Argument::OptionalAttribute(ty) => (format!("Option<{ty}>"), "optional_attribute"),
            Argument::DefaultedAttribute(ty) => (ty.clone(), "defaulted_attribute"),
            Argument::Unit => ("bool".into(), "unit"),
        };
        fields += &format!("pub {name}: {ty},");
        let key = if argument.is_operand() { String::new() } else { format!("{name:?},") };
        reads += &format!("{name}: reader.{method}({key}),");
        writes += &format!(".{method}({key} self.{name})");
    }

    let (kind_enum, summary, test, name);
    if let Some(kind) = &op.family_kind {
        kind_enum = kinds(kind, family);
        summary = format!("Any op of [`{kind}`]");
        test = format!("let kind = {kind}::from_name(op.name().strip_prefix(\"{}.\")?)?;", op.dialect);
        name = "self.kind.op_name()".to_owned();
        fields = format!("pub kind: {kind}, {fields}");
        reads = format!("kind, {reads}");
    } else {
        (kind_enum, summary, name) = (String::new(), op.summary.clone(), format!("\"{}.{}\"", op.dialect, op.mnemonic));
        test = format!("if op.name() != {name} {{ return None; }}");
    }

    let count = op.arguments.iter().filter(|(_, argument, _)| argument.is_operand()).count();
    let reader = if op.arguments.is_empty() {
        ""
    } else {
        &format!("let reader = OpReader::new(op, {count}, {});", op.has_segments)
    };
    let segments = if op.has_segments { ".with_segments()" } else { "" };
    let view = format!("{}{}", op.view, if has_operands(op) { "<'c>" } else { "" });
    format!(
        "{kind_enum}#[doc = {summary:?}] #[derive(Clone, Debug)] pub struct {view} {{ {fields} }}
impl<'c> Spec<'c> for {view} {{
    fn of(op: Op<'c>) -> Option<Self> {{ {test} {reader} Some(Self {{ {reads} }}) }}
    fn state(self, ir: Ir<'c>) -> OpState<'c> {{ OpState::new(ir, {name}){writes}{segments} }}
}}\n"
    )
}

fn kinds(name: &str, family: &[&Op]) -> String {
    let cases = join(family, |op| {
        let (variant, arity) = (op.mnemonic.to_upper_camel_case(), op.arity.unwrap_or(1));
        format!("#[doc = {:?}] {variant} = {:?}, {arity};", op.summary, op.mnemonic)
    });
    format!("family! {{ {name} in {:?} {{ {cases} }} }}\n", family[0].dialect)
}
