//! The fuzzer: it damages valid input, gives it to what reads a user's, and requires a result or a clear error.

mod corpus;
mod mutate;
mod shrink;
mod spirv;
mod targets;
mod tokens;

use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
};

use fastrand::Rng;

pub use corpus::repository;
use mutate::{Form, Mutator};
pub use shrink::shrink;
pub use targets::TARGETS;

/// How far an input got, or what it has found.
pub type Outcome = Result<&'static str, Finding>;

/// A fault of ours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What the findings of one fault have in common.
    pub cause: String,
    pub details: String,
}

impl Finding {
    /// The cause is the start of `message` without its numbers and quotations, which differ from input to input.
    pub fn new(kind: &str, message: &str) -> Self {
        let unquoted = message.lines().next().unwrap_or_default().split(['`', '"']).step_by(2).flat_map(str::chars);
        let gist: String = unquoted.filter(|letter| !letter.is_ascii_digit()).take(100).collect();
        Self { cause: format!("{kind}: {gist}"), details: message.to_owned() }
    }
}

/// Something that reads a user's input.
pub struct Target {
    pub name: &'static str,
    /// That of a saved input.
    pub extension: &'static str,
    /// How far an input can get, in order.
    pub stages: &'static [&'static str],
    samples: fn(&corpus::Corpus) -> Vec<Vec<u8>>,
    form: Form,
    /// The generator chooses all that is not in the input, such as the device.
    run: fn(&[u8], &mut Rng) -> Outcome,
}

impl Target {
    pub fn by_name(name: &str) -> Result<&'static Self, String> {
        let names = || TARGETS.iter().map(|target| target.name).collect::<Vec<_>>().join(", ");
        TARGETS.iter().find(|target| target.name == name).ok_or_else(|| format!("the targets are {}", names()))
    }

    /// Runs `input` in this process. A seed always chooses the same device and options.
    pub fn run(&self, seed: u64, input: &[u8]) -> Outcome {
        catch_unwind(AssertUnwindSafe(|| (self.run)(input, &mut Rng::with_seed(!seed))))
            .unwrap_or_else(|panic| Err(Finding::new("panic", genx_dialects::ir::cause_of(&*panic))))
    }
}

/// The inputs of one target.
pub struct Inputs {
    target: &'static Target,
    mutator: Mutator,
}

impl Inputs {
    /// Starts from the files within `folders`.
    pub fn new(target: &'static Target, folders: &[PathBuf]) -> io::Result<Self> {
        let samples = (target.samples)(&corpus::Corpus::read(folders)?);
        if samples.is_empty() {
            return Err(io::Error::other(format!("the corpus has nothing for the target `{}`", target.name)));
        }
        Ok(Self { target, mutator: Mutator::new(samples, target.form) })
    }

    /// A seed always gives the same input, until the corpus changes.
    pub fn get(&self, seed: u64) -> Vec<u8> {
        let rng = &mut Rng::with_seed(seed);
        match self.target.form {
            Form::Text => self.mutator.text(rng),
            Form::Spirv if rng.u8(..8) > 0 => spirv::mutate(self.mutator.sample(rng), rng),
            Form::Bytes | Form::Spirv => self.mutator.binary(rng),
        }
    }
}

fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}
