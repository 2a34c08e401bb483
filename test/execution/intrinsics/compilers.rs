//! Builds many cases as one module, since starting a compiler costs more than a kernel does.

use std::rc::Rc;

use genx_driver::{Simulation, Target};
use itertools::Itertools;

use super::{
    kernel::Module,
    table::{Case, Subject},
};
use crate::intel::{self, Release};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    Ours,
    Intels,
}

pub struct Built {
    /// Its vISA, as text and ready to run.
    pub module: Rc<(String, Simulation)>,
    pub kernel: String,
}

impl Built {
    /// The vISA of this kernel alone.
    pub fn listing(&self) -> String {
        let (visa, title) = (&self.module.0, format!(".kernel \"{}\"", self.kernel));
        let is_own = |line: &&str| *line == title || !line.starts_with(".kernel ") && !line.starts_with(".version");
        visa[visa.find(&title).unwrap()..].lines().take_while(is_own).join("\n")
    }
}

impl Compiler {
    pub fn source(self, cases: &[&Case]) -> String {
        let mut module = Module::default();
        for (index, case) in cases.iter().enumerate() {
            match case.twin.as_ref().filter(|_| self == Self::Intels).unwrap_or(&case.subject) {
                Subject::Program(_, text) => return intel::module(text),
                Subject::Call(call) => module.add(&format!("k{index}"), call, case),
            }
        }
        module.source()
    }

    /// Builds the cases as one module. If that fails, its halves show which of them is at fault.
    pub fn build(self, cases: &[&Case]) -> Vec<Result<Built, String>> {
        match self.compile(&self.source(cases), cases[0]).map(Rc::new) {
            Ok(module) => (0..cases.len())
                .map(|index| Ok(Built { module: Rc::clone(&module), kernel: format!("k{index}") }))
                .collect(),
            Err(log) if cases.len() == 1 => vec![Err(log)],
            Err(_) => cases.chunks(cases.len().div_ceil(2)).flat_map(|half| self.build(half)).collect(),
        }
    }

    fn compile(self, source: &str, &Case { device, .. }: &Case) -> Result<(String, Simulation), String> {
        let built = match self {
            Self::Ours => genx_driver::compile(source.as_bytes(), "source", Target::new(device))
                .and_then(|compiled| Ok((compiled.visa(), Simulation::of(&compiled)?))),
            Self::Intels => {
                let release = if device.name == "skl" { Release::Debian } else { Release::Current };
                let (visa, zebin) = release.build(source, device)?;
                // It clears a predicate with a type that vISA does not allow there.
                let visa = visa
                    .lines()
                    .map(|line| if line.contains(" setp ") { line.replace(":q", ":ud") } else { line.to_owned() })
                    .join("\n");
                Simulation::of_visa(&visa, "visa", device).and_then(|mut simulation| {
                    zebin.map(|zebin| simulation.take_globals(&zebin)).transpose()?;
                    Ok((visa, simulation))
                })
            }
        };
        built.map_err(|diagnostics| diagnostics.to_string())
    }
}
