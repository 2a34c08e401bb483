//! The constraints of inline assembly, and the `$N` in its text.

use std::fmt;

use genx_diagnostics::{Checked, Refusal};

use crate::Shape;

/// What `$N` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraint {
    /// A variable with the region that covers it.
    Region,
    /// The bare name of a variable that starts a register.
    Name,
    /// The name of a predicate.
    Predicate,
    /// A typed immediate if the value can be one, and else as [`Self::Region`].
    Immediate,
    /// A constant in decimal.
    Number,
    /// The output with this number, which starts with the value.
    Tied(usize),
}

/// The first spelling of each is the one that is printed.
const CODES: [(&str, Constraint); 7] = [
    ("r", Constraint::Region),
    ("a", Constraint::Region),
    ("rw", Constraint::Name),
    ("cr", Constraint::Predicate),
    ("i", Constraint::Immediate),
    ("F", Constraint::Immediate),
    ("n", Constraint::Number),
];

/// The most lanes of a predicate variable.
const PREDICATE_LANES: u32 = 32;

/// A constraint for each operand. Clobbers are dropped: no register has a name, and memory always counts as changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraints {
    pub outputs: Vec<Constraint>,
    pub inputs: Vec<Constraint>,
}

impl Constraints {
    /// Reads LLVM's syntax, such as `=r,=&^cr,@2rw,0,~{memory}`.
    pub fn parse(text: &str) -> Checked<Self> {
        let mut parsed = Self::default();
        for item in text.split(',').map(str::trim).filter(|item| !text.is_empty() && !item.starts_with('~')) {
            let output = item.strip_prefix('=').map(|code| code.trim_start_matches('&'));
            let code = output.unwrap_or(item);
            let code = code.strip_prefix('^').or(code.strip_prefix("@2")).unwrap_or(code);
            let named = CODES.iter().find(|(known, _)| *known == code).map(|&(_, constraint)| constraint);
            let constraint = named.or(code.parse().ok().map(Constraint::Tied));
            let constraint = constraint
                .ok_or_else(|| Refusal::unsupported(format_args!("the constraint `{item}` is not supported")))?;
            let fault = match (constraint, output.is_some()) {
                (_, true) if !parsed.inputs.is_empty() => "follows an input",
                (Constraint::Immediate | Constraint::Number | Constraint::Tied(_), true) => "cannot be an output",
                (Constraint::Tied(number), _) if number >= parsed.outputs.len() => "names no output",
                (Constraint::Tied(_), _) if parsed.inputs.contains(&constraint) => "ties an output twice",
                (_, is_output) => {
                    if is_output { &mut parsed.outputs } else { &mut parsed.inputs }.push(constraint);
                    continue;
                }
            };
            return Err(format!("the constraint `{item}` {fault}").into());
        }
        Ok(parsed)
    }

    /// The constraints in the order of `$N`, with that of its output for each tied input.
    pub fn resolved(&self) -> impl Iterator<Item = Constraint> {
        self.outputs.iter().chain(&self.inputs).map(|&constraint| match constraint {
            Constraint::Tied(number) => self.outputs[number],
            _ => constraint,
        })
    }

    /// Checks that they suit operands of these shapes, and that `text` names no other.
    pub fn check(&self, text: &str, outputs: &[Shape], inputs: &[Shape]) -> Checked {
        let (wanted, given) = ((self.outputs.len(), self.inputs.len()), (outputs.len(), inputs.len()));
        if wanted != given {
            return Err(
                format!("the numbers of outputs and inputs are {given:?}, and the constraints say {wanted:?}").into()
            );
        }
        for (number, (constraint, shape)) in self.resolved().zip(outputs.iter().chain(inputs)).enumerate() {
            let fits = match constraint {
                Constraint::Predicate => shape.is_mask() && shape.lanes <= PREDICATE_LANES,
                Constraint::Number => shape.element.is_integer(),
                _ => !shape.is_mask(),
            };
            if !fits {
                return Err(format!("the constraint `{constraint}` of ${number} does not take a {shape}").into());
            }
        }
        for (&constraint, input) in self.inputs.iter().zip(inputs) {
            if let Constraint::Tied(number) = constraint
                && outputs[number].bits() != input.bits()
            {
                return Err(format!("a {input} is tied to ${number}, which is a {}", outputs[number]).into());
            }
        }
        substitute(text, &vec![String::new(); outputs.len() + inputs.len()]).map(drop)
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tied(number) => number.fmt(f),
            _ => CODES.iter().find(|(_, constraint)| constraint == self).map_or(Ok(()), |(code, _)| code.fmt(f)),
        }
    }
}

impl fmt::Display for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outputs = self.outputs.iter().map(|output| format!("={output}"));
        outputs.chain(self.inputs.iter().map(Constraint::to_string)).collect::<Vec<_>>().join(",").fmt(f)
    }
}

/// Replaces each `$N` and `${N}` with `operands[N]`. Labels are local to their text, so `${:uid}` can be any number.
pub fn substitute(text: &str, operands: &[String]) -> Checked<String> {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let name;
        (name, rest) = match after.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
            Some(enclosed) => enclosed,
            None if after.starts_with('$') => after.split_at(1),
            None => after.split_at(digits),
        };
        let replacement = match name {
            "$" => Some("$$"),
            ":uid" => Some("0"),
            _ => name.parse().ok().and_then(|number: usize| operands.get(number)).map(String::as_str),
        };
        result += before;
        result += replacement.ok_or_else(|| {
            format!("line {} of the assembly: `${name}` names no operand", result.matches('\n').count() + 1)
        })?;
    }
    Ok(result + rest)
}
