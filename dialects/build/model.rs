//! The ODS definitions, read from TableGen's JSON dump.

use heck::ToUpperCamelCase;
use serde_json::Value;

pub struct Model {
    pub dialects: Vec<Dialect>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    pub ops: Vec<Op>,
}

pub struct Dialect {
    pub name: String,
    pub summary: String,
    pub description: String,
}

pub struct Enum {
    pub name: String,
    pub summary: String,
    pub keywords: Vec<String>,
    /// Whether Rust has it from the vISA model.
    pub is_of_visa: bool,
    /// Whether its first keyword is `None`.
    pub is_optional: bool,
}

pub struct Record {
    pub name: String,
    pub dialect: String,
    pub mnemonic: String,
    pub summary: String,
    pub description: String,
    pub format: String,
    pub cpp_class: String,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub rust_type: String,
    pub cpp_type: String,
    /// In C++, or empty.
    pub default: String,
}

pub struct Op {
    pub dialect: String,
    pub mnemonic: String,
    /// The name of the ODS file that defines it, without the extension.
    pub file: String,
    pub cpp_class: String,
    pub summary: String,
    pub description: String,
    pub format: String,
    /// The struct that presents the op: its own, or its family's.
    pub view: String,
    /// The enum that tells the ops of a family apart.
    pub family_kind: Option<String>,
    pub arity: Option<u64>,
    pub has_segments: bool,
    /// Each with its name and the summary of its constraint.
    pub arguments: Vec<(String, Argument, String)>,
}

pub enum Argument {
    Operand,
    OptionalOperand,
    Operands,
    Attribute(String),
    OptionalAttribute(String),
    DefaultedAttribute(String),
    Unit,
}

impl Argument {
    pub fn attribute_type(&self) -> Option<&str> {
        match self {
            Self::Attribute(ty) | Self::OptionalAttribute(ty) | Self::DefaultedAttribute(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn is_operand(&self) -> bool {
        matches!(self, Self::Operand | Self::OptionalOperand | Self::Operands)
    }
}

impl Model {
    pub fn read(definitions: &Value, dialects: &[&str]) -> Self {
        let root = Def { all: definitions, json: definitions };
        let instances = |class: &str| {
            let names = definitions["!instanceof"][class].as_array().into_iter().flatten();
            names.map(move |name| root.resolve(name))
        };
        Self {
            dialects: instances("Dialect")
                .map(read_dialect)
                .filter(|dialect| dialects.contains(&dialect.name.as_str()))
                .collect(),
            enums: instances("Keywords").map(read_enum).collect(),
            records: instances("Record").map(read_record).collect(),
            ops: instances("RustOp").map(read_op).filter(|op| dialects.contains(&op.dialect.as_str())).collect(),
        }
    }

    /// The ops of a dialect, with each family together.
    pub fn ops_of(&self, dialect: &str) -> Vec<&Op> {
        let mut ops: Vec<_> = self.ops.iter().filter(|op| op.dialect == dialect).collect();
        ops.sort_by_key(|op| &op.view);
        ops
    }
}

fn read_dialect(def: Def) -> Dialect {
    Dialect { name: def.text("name"), summary: def.text("summary"), description: def.text("description") }
}

fn read_enum(def: Def) -> Enum {
    let keywords = def.list("enumerants").map(|case| case.text("str")).collect();
    Enum {
        name: def.text("className"),
        summary: def.text("summary"),
        keywords,
        is_of_visa: def.is_a("VisaKeywords"),
        is_optional: def.json["isOptional"] == 1,
    }
}

fn read_record(def: Def) -> Record {
    let field = |(name, def): (String, Def)| Field {
        name,
        rust_type: def.text("rustType"),
        cpp_type: def.text("cppType"),
        default: def.text("defaultValue"),
    };
    Record {
        name: def.text("rustType"),
        dialect: def.get("dialect").text("name"),
        mnemonic: def.text("mnemonic"),
        summary: def.text("summary"),
        description: def.text("description"),
        format: def.text("assemblyFormat"),
        cpp_class: format!("{}::{}", def.get("dialect").text("cppNamespace"), def.text("cppClassName")),
        fields: def.dag("parameters").map(field).collect(),
    }
}

fn read_op(def: Def) -> Op {
    let (mnemonic, name) = (def.text("opName"), def.text("!name"));
    let (_, class) = name.split_once('_').expect("an op's definition starts with its dialect");
    let has_trait = |name: &str| def.list("traits").any(|r#trait| r#trait.json["!name"] == name);
    let is_shared = |name: &str| def.json["sharedArguments"].as_array().is_some_and(|all| all.contains(&name.into()));
    Op {
        dialect: def.get("opDialect").text("name"),
        file: def.file(),
        cpp_class: format!("{}::{class}", def.text("cppNamespace")),
        summary: def.text("summary"),
        description: def.text("description"),
        format: def.text("assemblyFormat"),
        view: def.json["family"].as_str().unwrap_or(&mnemonic).to_upper_camel_case(),
        family_kind: def.json["familyKind"].as_str().map(str::to_owned),
        arity: def.json["arity"].as_u64(),
        has_segments: has_trait("AttrSizedOperandSegments"),
        arguments: (def.dag("arguments").filter(|(name, _)| !is_shared(name)))
            .map(|(name, def)| (name, read_argument(def), def.text("summary")))
            .collect(),
        mnemonic,
    }
}

fn read_argument(def: Def) -> Argument {
    match def {
        _ if def.is_a("Variadic") => Argument::Operands,
        _ if def.is_a("Optional") => Argument::OptionalOperand,
        _ if def.is_a("TypeConstraint") => Argument::Operand,
        _ if def.json["!name"] == "UnitAttr" => Argument::Unit,
        _ if def.is_a("OptionalAttr") => Argument::OptionalAttribute(def.get("baseAttr").text("rustType")),
        _ if def.is_a("DefaultValuedAttr") => Argument::DefaultedAttribute(def.text("rustType")),
        _ => Argument::Attribute(def.text("rustType")),
    }
}

/// One TableGen definition.
#[derive(Clone, Copy)]
struct Def<'j> {
    all: &'j Value,
    json: &'j Value,
}

impl<'j> Def<'j> {
    /// Follows a name, or a reference to a definition.
    fn resolve(self, reference: &Value) -> Self {
        let name = reference.as_str().or(reference["def"].as_str()).expect("a reference to a definition");
        Self { json: &self.all[name], ..self }
    }

    fn get(self, field: &str) -> Self {
        self.resolve(&self.json[field])
    }

    /// Empty if the field is left unset.
    fn text(self, field: &str) -> String {
        let value = self.json.get(field).unwrap_or_else(|| panic!("{} has no {field}", self.json["!name"]));
        value.as_str().unwrap_or_default().to_owned()
    }

    fn file(self) -> String {
        let place = self.json["!locs"][0].as_str().expect("a definition has a place");
        place.split('.').next().unwrap_or_default().to_owned()
    }

    fn is_a(self, class: &str) -> bool {
        self.json["!superclasses"].as_array().is_some_and(|classes| classes.contains(&class.into()))
    }

    fn list(self, field: &str) -> impl Iterator<Item = Self> + use<'j> {
        self.json[field].as_array().into_iter().flatten().map(move |item| self.resolve(item))
    }

    fn dag(self, field: &str) -> impl Iterator<Item = (String, Self)> + use<'j> {
        let arguments = self.json[field]["args"].as_array().into_iter().flatten();
        arguments.map(move |pair| (pair[1].as_str().expect("a named argument").to_owned(), self.resolve(&pair[0])))
    }
}
