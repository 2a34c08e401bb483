//! The C++ classes of the ops, as a source file for each ODS file, so that they compile in parallel.

use std::collections::BTreeMap;

use crate::model::{Model, Op};

/// The name and text of each source file. `tblgen` runs mlir-tblgen with the given flags.
pub fn generate(model: &Model, tblgen: impl Fn(&[String]) -> Vec<u8>) -> Vec<(String, String)> {
    let mut groups: BTreeMap<_, Vec<&Op>> = BTreeMap::new();
    model.ops.iter().for_each(|op| groups.entry((&op.file, &op.dialect)).or_default().push(op));

    let (mut sources, mut declarations, mut calls) = (vec![], String::new(), String::new());
    for ((file, dialect), ops) in groups {
        let mnemonics: Vec<_> = ops.iter().map(|op| op.mnemonic.as_str()).collect();
        let filter = format!("--op-include-regex=^{dialect}[.]({})$", mnemonics.join("|"));
        let [classes, methods] = ["decls", "defs"]
            .map(|part| String::from_utf8_lossy(&tblgen(&[format!("--gen-op-{part}"), filter.clone()])).into_owned());
        let list: Vec<_> = ops.iter().map(|op| op.cpp_class.as_str()).collect();
        let add = format!("add_{dialect}_{file}");
        let text = format!(
            "#include \"operations.h\"\n#define GET_OP_CLASSES\n{classes}\n#define GET_OP_CLASSES\n{methods}\n\
             void {add}(mlir::Dialect &dialect) {{ genx::addEach<{}>(dialect); }}\n",
            list.join(", ")
        );
        sources.push((format!("{dialect}.{file}.cpp"), text));
        declarations += &format!("void {add}(mlir::Dialect &dialect);\n");
        calls += &format!("  if (dialect.getNamespace() == \"{dialect}\") {add}(dialect);\n");
    }
    let all = format!(
        "#include \"mlir/IR/Dialect.h\"\n{declarations}\
         namespace genx {{\nvoid addOperationsOf(mlir::Dialect &dialect) {{\n{calls}}}\n}}\n"
    );
    sources.push(("operations.cpp".into(), all));
    sources
}
