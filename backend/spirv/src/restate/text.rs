//! The LLVM IR that all modules write into, and the declarations and metadata that end it.

use std::fmt::{self, Display, Write};

use genx_diagnostics::{Checked, limits};
use rustc_hash::{FxHashMap, FxHashSet};

/// That of `spir64`, which also aligns a vector of three as one of four.
const DATA_LAYOUT: &str = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
/// The compile unit, and the type of every function.
const FIRST_NODES: &str = r#"
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "-", directory: ""))
!1 = !DISubroutineType(types: !{})
"#;

#[derive(Default)]
pub struct Text {
    lines: String,
    ending: String,
    pub kept_bytes: usize,
    /// The name of each struct by its members, so that all modules agree on it.
    structs: FxHashMap<String, String>,
    /// The name of each function that has been declared here, by the name that was asked for and its type.
    declarations: FxHashMap<(String, String), String>,
    taken: FxHashSet<String>,
    nodes: FxHashMap<String, usize>,
}

impl Text {
    pub fn reserve_names(&mut self, names: impl IntoIterator<Item = String>) {
        self.taken.extend(names);
    }

    pub fn add_line(&mut self, line: &str) -> Checked {
        limits::SOURCE_BYTES.check(self.lines.len() + self.ending.len() + line.len())?;
        self.lines.extend([line, "\n"]);
        Ok(())
    }

    /// The name of a struct, and its definition if it is new.
    pub fn name_struct(&mut self, members: String) -> (String, String) {
        if let Some(name) = self.structs.get(&members) {
            return (name.clone(), String::new());
        }
        let name = format!("%struct{}", self.structs.len());
        let definition = format!("{name} = type {members}");
        self.structs.insert(members, name.clone());
        (name, definition)
    }

    /// A function of this type that the importer takes for `name`. A builtin has a name for each type, as in C++.
    pub fn declare(&mut self, name: &str, result: &str, parameters: &str) -> String {
        let (key, number) = ((name.to_owned(), format!("{result}({parameters})")), self.declarations.len());
        let declare = || {
            let is_intrinsic = name.starts_with("llvm.");
            let mut own = if is_intrinsic { name.to_owned() } else { format!("_Z{}{name}.{number}", name.len()) };
            while !is_intrinsic && self.taken.contains(&own) {
                own.push('_');
            }
            if self.taken.insert(own.clone()) {
                _ = writeln!(self.ending, "declare {result} @{}({parameters})", Quoted(&own));
            }
            format!("@{}", Quoted(&own))
        };
        self.declarations.entry(key).or_insert_with(declare).clone()
    }

    /// The number of a node of metadata. `text` is given the number that it would have if it were new.
    pub fn node(&mut self, text: impl FnOnce(usize) -> String) -> usize {
        let number = self.nodes.len() + 2;
        *self.nodes.entry(text(number)).or_insert_with_key(|text| {
            _ = writeln!(self.ending, "!{number} = {text}");
            number
        })
    }

    pub fn finish(self) -> String {
        format!("target datalayout = \"{DATA_LAYOUT}\" {}{}{FIRST_NODES}", self.lines, self.ending)
    }
}

/// Any text as a string or a name.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('"')?;
        for byte in self.0.bytes() {
            let is_plain = (b' '..=b'~').contains(&byte) && !b"\"\\".contains(&byte);
            if is_plain { f.write_char(byte.into()) } else { write!(f, "\\{byte:02X}") }?;
        }
        f.write_char('"')
    }
}

/// A value with its type, as an operand is written.
#[derive(Clone)]
pub struct Typed {
    pub ty: String,
    pub value: String,
}

impl Typed {
    pub fn new(ty: impl Display, value: impl Display) -> Self {
        Self { ty: ty.to_string(), value: value.to_string() }
    }

    pub fn dword(number: impl Display) -> Self {
        Self::new("i32", number)
    }
}

impl Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.value)
    }
}

/// Items apart by commas, unless they are past the limit. Each may be as long as the whole module.
pub fn list<T: Display>(items: impl IntoIterator<Item = Checked<T>>) -> Checked<String> {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        _ = write!(text, "{}{}", if index == 0 { "" } else { ", " }, item?);
        limits::SOURCE_BYTES.check(text.len())?;
    }
    Ok(text)
}
