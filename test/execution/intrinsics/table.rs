//! Reads the rows in `calls/`, whose notation `calls/README.md` gives.

use std::{collections::HashSet, fs, path::PathBuf};

use fastrand::Rng;
use genx_driver::Element::{self, *};
use itertools::Itertools;

use crate::harness::{Device, device};

/// One call or program, for one device.
#[derive(Clone)]
pub struct Case {
    /// The row, with its variables replaced.
    pub text: String,
    pub device: &'static Device,
    pub subject: Subject,
    /// What Intel's compiler gets in place of the subject, which it lacks.
    pub twin: Option<Subject>,
    pub compared: Compared,
    pub in_threads: bool,
    pub exemption: Option<Exemption>,
}

#[derive(Clone)]
pub enum Subject {
    Call(Call),
    /// The intrinsics that a module is there for, and its text.
    Program(Vec<String>, String),
}

#[derive(Clone, Copy, Default)]
pub struct Compared {
    pub by: By,
    pub only_enabled_lanes: bool,
    /// So many bytes at the start of each group of so many.
    pub only_bytes: Option<(usize, usize)>,
    /// Relative.
    pub tolerance: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum By {
    #[default]
    Results,
    Message,
    /// Our fences must order all that Intel's do.
    Fences,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exemption {
    /// Intel's compiler gives no vISA that runs.
    Refused,
    Differs,
}

#[derive(Clone)]
pub struct Call {
    pub name: String,
    pub results: Vec<Type>,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    /// None for a scalar.
    pub length: Option<usize>,
}

#[derive(Clone)]
pub enum Operand {
    /// Read from memory, so that no compiler knows it.
    Loaded(Type, Values),
    /// The lanes, over and over.
    Constant(Type, Vec<f64>),
    /// A constant whose lanes are those of [`Values::Any`].
    Sampled(Type),
    Undef(Type),
    Memory(Memory),
}

#[derive(Clone, Copy)]
pub enum Values {
    Any,
    /// From the first number up to the second, times the third.
    Between(f64, f64, f64),
    /// Different places in the memory, which are multiples of this.
    Places(usize),
}

/// How an operand names the memory that a call works on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Base,
    Descriptor,
    Buffer,
    Shared(u32),
    Bindless,
    BindlessVariable,
    Image { channels: u64, is_bindless: bool },
}

fn folder(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "execution", "intrinsics", name].iter().collect()
}

/// Unless it `is_whole`, a row gives one call for each of its names and some of the others, each on one of its devices.
pub fn read(table: &str, is_whole: bool) -> Vec<Case> {
    let text = fs::read_to_string(folder("calls").join(table).with_extension("txt")).unwrap().replace("\n ", " ");
    let (mut defaults, mut cases) = (Vec::<&str>::new(), vec![]);
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with("on ") || variable(line).is_some() {
            defaults.insert(0, line);
            continue;
        }
        let (bindings, clauses): (Vec<_>, Vec<_>) =
            line.split('|').map(str::trim).partition(|it| variable(it).is_some());
        let variables: Vec<_> = bindings.iter().chain(&defaults).filter_map(|it| variable(it)).collect();
        let devices = clauses.iter().chain(&defaults).find_map(|it| it.strip_prefix("on ")).expect(line);
        let row = clauses.iter().filter(|it| !it.starts_with("on ")).join(" | ");
        let (mut rng, mut names) = (Rng::with_seed(0), HashSet::new());
        for row in instances(format!("{row} | on {devices}"), &variables) {
            let (row, devices) = row.rsplit_once(" | on ").unwrap();
            let mut each = devices.split_whitespace().map(|device| Case::parse(row, device)).collect_vec();
            if !is_whole {
                let is_taken = names.insert(each[0].intrinsics().to_vec()) || rng.u8(..5) < 2;
                each = rng.choice(each).filter(|_| is_taken).into_iter().collect();
            }
            cases.extend(each);
        }
    }
    cases
}

/// The names and the values of `A,B = a,b c,d`.
pub fn variable(clause: &str) -> Option<(&str, &str)> {
    clause.split_once(" = ").filter(|(names, _)| !names.contains(' '))
}

/// The row with each value of the variables that it uses, and with each choice in its braces.
pub fn instances(row: String, variables: &[(&str, &str)]) -> Vec<String> {
    let is_apart = |c: char| !c.is_alphanumeric();
    let is_used = |(names, _): &&(&str, &str)| row.split(is_apart).any(|word| names.split(',').contains(&word));
    let each: Vec<String> = if let Some((names, values)) = variables.iter().find(is_used) {
        let replace = |tuple: &str, piece: &str| {
            let word = piece.trim_end_matches(is_apart);
            let value = names.split(',').zip_eq(tuple.split(',')).find(|pair| pair.0 == word);
            value.map_or(word, |pair| pair.1).to_owned() + &piece[word.len()..]
        };
        let substitute = |tuple| row.split_inclusive(is_apart).map(|piece| replace(tuple, piece)).collect();
        values.split_whitespace().map(substitute).collect()
    } else if let Some((head, choices, tail)) = row.splitn(3, ['{', '}']).collect_tuple() {
        choices.split(',').map(|choice| [head, choice, tail].concat()).collect()
    } else {
        return vec![row];
    };
    each.into_iter().flat_map(|row| instances(row, variables)).collect()
}

impl Case {
    fn parse(row: &str, target: &str) -> Self {
        let mut clauses = row.split(" | ");
        let subject = Subject::parse(clauses.next().unwrap());
        let (mut compared, mut twin, mut in_threads, mut exemption) = (Compared::default(), None, false, None);
        for clause in clauses {
            match clause.split_once(' ').unwrap_or((clause, "")) {
                ("message", "") => compared.by = By::Message,
                ("fences", "") => compared.by = By::Fences,
                ("enabled", "lanes") => compared.only_enabled_lanes = true,
                ("bytes", part) => {
                    compared.only_bytes = part.split(" of ").map(|count| count.parse().expect(row)).collect_tuple();
                }
                ("within", tolerance) => compared.tolerance = tolerance.parse().expect(row),
                ("threads", "") => in_threads = true,
                ("like", other) => {
                    twin = Some(match &subject {
                        Subject::Call(call) if !other.contains(' ') => {
                            Subject::Call(Call { name: full_name(other), ..call.clone() })
                        }
                        _ => Subject::parse(other),
                    });
                }
                ("refused:", _) => exemption = Some(Exemption::Refused),
                ("differs:", _) => exemption = Some(Exemption::Differs),
                _ => panic!("no clause `{clause}`, in `{row}`"),
            }
        }
        let text = format!("{} | on {target}", row.split_whitespace().join(" "));
        Self { text, device: device(target), subject, twin, compared, in_threads, exemption }
    }

    pub fn intrinsics(&self) -> &[String] {
        match &self.subject {
            Subject::Call(call) => std::slice::from_ref(&call.name),
            Subject::Program(names, _) => names,
        }
    }
}

impl Subject {
    fn parse(text: &str) -> Self {
        let Some((names, file)) = text.split_once(" in ") else { return Self::Call(Call::parse(text)) };
        let (names, module) = (
            names.split_whitespace().map(full_name).collect_vec(),
            fs::read_to_string(folder("programs").join(file)).expect(text),
        );
        assert!(names.iter().all(|name| module.contains(name)), "a call is missing for `{text}`");
        Self::Program(names, module)
    }
}

fn full_name(name: &str) -> String {
    match name.strip_prefix("vc.") {
        Some(name) => format!("llvm.vc.internal.{name}"),
        None if name.starts_with("__") || name.starts_with("llvm.") => name.to_owned(),
        None => format!("llvm.genx.{name}"),
    }
}

impl Call {
    fn parse(text: &str) -> Self {
        let (head, operands) = text.trim_end_matches(')').split_once('(').expect(text);
        let mut head = head.split_whitespace();
        let name = full_name(head.next().expect(text));
        Self {
            name,
            results: head.map(Type::parse).collect(),
            operands: operands.split_whitespace().map(Operand::parse).collect(),
        }
    }

    pub fn memory(&self) -> Option<Memory> {
        self.operands
            .iter()
            .find_map(|operand| if let Operand::Memory(memory) = operand { Some(*memory) } else { None })
    }

    pub fn loaded(&self) -> impl Iterator<Item = (Type, Values)> {
        self.operands
            .iter()
            .filter_map(|it| if let Operand::Loaded(ty, values) = *it { Some((ty, values)) } else { None })
    }
}

impl Type {
    fn parse(word: &str) -> Self {
        let (element, length) =
            word.trim_end_matches(']').split_once('[').map_or((word, None), |it| (it.0, Some(it.1)));
        Self {
            element: [I1, I8, I16, I32, I64, F16, BF16, F32, F64]
                .into_iter()
                .find(|it| it.to_string() == element)
                .expect(word),
            length: length.map(|length| length.split('*').map(|factor| factor.parse::<usize>().expect(word)).product()),
        }
    }

    pub fn lanes(self) -> usize {
        self.length.unwrap_or(1)
    }
}

impl Operand {
    fn parse(word: &str) -> Self {
        let number = |text: &str| text.parse::<f64>().expect(word);
        let image = |channels, is_bindless| Self::Memory(Memory::Image { channels, is_bindless });
        match word.split_once(':').unwrap_or((word, "")) {
            ("base", "") => Self::Memory(Memory::Base),
            ("descriptor", "") => Self::Memory(Memory::Descriptor),
            ("buffer", "") => Self::Memory(Memory::Buffer),
            ("slm", index) => Self::Memory(Memory::Shared(number(index) as u32)),
            ("bindless", "") => Self::Memory(Memory::Bindless),
            ("bss", "") => Self::Memory(Memory::BindlessVariable),
            ("image", channels) => image(number(channels) as u64, false),
            ("bindless-image", channels) => image(number(channels) as u64, true),
            (ty, "") if ty.starts_with(char::is_alphabetic) => Self::Loaded(Type::parse(ty), Values::Any),
            (constant, "") => {
                let digits = constant.trim_end_matches(char::is_alphabetic);
                let types = [("", "i32"), ("b", "i8"), ("w", "i16"), ("q", "i64"), ("f", "f32")];
                let (_, ty) = types.iter().find(|it| it.0 == &constant[digits.len()..]).expect(word);
                Self::Constant(Type::parse(ty), vec![number(digits)])
            }
            (ty, "undef") => Self::Undef(Type::parse(ty)),
            (ty, "const") => Self::Sampled(Type::parse(ty)),
            (ty, values) => match (Type::parse(ty), values.strip_prefix('@'), values.split_once("..")) {
                (ty, Some(step), _) => Self::Loaded(ty, Values::Places(number(step) as usize)),
                (ty, _, Some((low, rest))) => {
                    let (high, step) = rest.split_once('*').unwrap_or((rest, "1"));
                    Self::Loaded(ty, Values::Between(number(low), number(high), number(step)))
                }
                (ty, ..) => Self::Constant(ty, values.split('/').map(number).collect()),
            },
        }
    }
}
