//! The table of what each op and intrinsic becomes.

use std::sync::LazyLock;

use genx_dialects::ir::{Op, Result, Value};
use rustc_hash::FxHashMap;

use super::{
    arithmetic, atomics, catalog, divergence, floats, integers, intrinsics, library, llvm, mlir, reductions,
    site::Site, xegpu,
};

/// Builds what an op does, and gives the parts of its results.
#[derive(Clone, Copy)]
pub enum Rule {
    One(for<'c> fn(&Site<'_, 'c>) -> Result<'c, Value<'c>>),
    Many(for<'c> fn(&Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>>),
    Effect(for<'c> fn(&Site<'_, 'c>) -> Result<'c>),
}

/// Names, apart by spaces, and their rule. `a.{b,c}` stands for `a.b` and `a.c`.
pub type Row = (&'static str, Rule);

static RULES: LazyLock<FxHashMap<String, Rule>> = LazyLock::new(|| {
    let shared = [arithmetic::ROWS, atomics::ROWS, divergence::ROWS, floats::ROWS, integers::ROWS, reductions::ROWS];
    let program = [super::composite::ROWS, super::printf::ROWS, super::traps::ROWS, super::assumptions::ROWS];
    let rows = [&shared, &program[..], intrinsics::TABLES, library::TABLES, llvm::TABLES, mlir::TABLES, xegpu::TABLES]
        .concat()
        .into_iter()
        .flatten();
    rows.flat_map(|&(names, rule)| names.split_whitespace().flat_map(expand).map(move |name| (name, rule))).collect()
});

/// Every name that has a rule, in no order.
pub fn names() -> impl Iterator<Item = &'static str> {
    RULES.keys().map(String::as_str)
}

pub fn exists(name: &str) -> bool {
    RULES.contains_key(name)
}

/// Whether `op` calls a builtin that has a rule.
pub fn is_builtin(op: Op) -> bool {
    intrinsics::builtin_name(op).is_some_and(|name| exists(&name))
}

pub fn expand(pattern: &str) -> Vec<String> {
    let Some((head, (choices, tail))) =
        pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)))
    else {
        return vec![pattern.to_owned()];
    };
    choices.split(',').flat_map(|choice| expand(&format!("{head}{choice}{tail}"))).collect()
}

/// The name of an op. A call of a standard intrinsic is named as the LLVM dialect names those that it has ops for.
pub fn name_of(op: Op) -> String {
    let Some(intrinsic) = (op.name() == "llvm.call_intrinsic").then(|| op.attribute::<String>("intrin")).flatten()
    else {
        return intrinsics::builtin_name(op)
            .or_else(|| library::function_name(op))
            .unwrap_or_else(|| op.name().to_owned());
    };
    let is_type = |word: &str| {
        let size = word.strip_prefix(['v', 'i', 'f', 'p']).or(word.strip_prefix("bf"));
        size.is_some_and(|size| size.starts_with(|digit: char| digit.is_ascii_digit())) || word.starts_with("sl_")
    };
    // A conversion may name a type itself, as `cast.to.bf16` does.
    let mut words: Vec<_> = intrinsic.split('.').skip(1).collect();
    let types = (1..words.len()).find(|&at| is_type(words[at]) && !matches!(words[at - 1], "to" | "from" | "rounding"));
    words.truncate(types.unwrap_or(words.len()));
    format!("llvm.{}{}", if matches!(words.first(), Some(&("genx" | "vc"))) { "" } else { "intr." }, words.join("."))
}

pub fn apply<'c>(s: Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let Some(rule) = RULES.get(&s.name) else {
        let reason = catalog::refusal(&s.name).map(|reason| format!(": {reason}")).unwrap_or_default();
        return Err(s
            .b
            .location()
            .error(format_args!("`{}` is not supported{reason}", s.name.replace("llvm.intr.", "llvm."))));
    };
    let declared = s.result_parts()?;
    // Some of these are unrolled here and now.
    if s.name.starts_with("llvm.genx.") {
        let operands = s.op.operands().into_iter().filter_map(|operand| operand.ty().shape());
        let bytes = operands.chain(declared.iter().map(|part| part.shape)).map(|shape| shape.bytes()).max();
        genx_diagnostics::limits::VALUE_BYTES.check(bytes.unwrap_or(0)).map_err(|limit| s.error(limit))?;
    }
    let results = match rule {
        Rule::One(rule) => vec![rule(&s)?],
        Rule::Many(rule) => rule(&s)?,
        Rule::Effect(rule) => rule(&s).map(|()| vec![])?,
    };
    // MLIR has verified the types of every other op.
    if s.is_call() {
        let agree = results.iter().map(|value| value.shape()).eq(declared.iter().map(|part| part.shape));
        s.require(agree, "the type of the result does not fit the arguments")?;
    }
    Ok(results)
}
