//! The options that say how to compile, which the programs and the Python package share.

use clap::Args;
use genx_dialects::Language;
use genx_driver::{Compiled, Diagnostic, Diagnostics, Linking, Severity, Target, Zebin};

use crate::{Result, argument, flags::TargetFlags};

/// The name of a file in messages, and its bytes.
pub type Named = (String, Vec<u8>);

/// What was compiled, and its binary if one was wanted.
pub type Built = (Compiled, Option<Zebin>);

#[derive(Args)]
pub struct Compiling {
    #[command(flatten)]
    pub flags: TargetFlags,

    /// The value of a specialization constant of SPIR-V, such as 3=i32:16 or 4=f32:0.5; may be repeated
    #[arg(long, value_name = "ID=TYPE:VALUE", value_parser = argument::specialization)]
    spec_constant: Vec<(u32, u64)>,
    /// Show the compiler's remarks, such as where each private array lives
    #[arg(long)]
    remarks: bool,
}

impl Compiling {
    /// What the options ask for. Without `--device`, it starts from what the source asks for, if that has a device.
    pub fn target(&self, (name, bytes): &Named) -> Result<Option<Target>> {
        let mut options = self.flags.given;
        if options.device.is_none() {
            let is_ir = !name.ends_with(".visaasm") && Language::of(bytes, name) != Language::Spirv;
            let declared = if is_ir { genx_driver::declared_target(bytes, name)? } else { None };
            let Some(declared) = declared else { return Ok(None) };
            options = options.or(declared.chosen());
        }
        options.target().map(Some).map_err(Diagnostics::error)
    }

    /// Compiles the source with the `linked` modules, and lets `finish` make the binary if one is wanted.
    pub fn compile(
        &self,
        (name, bytes): &Named,
        linked: Vec<Named>,
        target: Target,
        mut finish: impl FnMut(&mut Compiled) -> Result<Option<Zebin>>,
    ) -> Result<Built> {
        let mut linking = Linking::default();
        (linking.modules, linking.specialization) = (linked, self.spec_constant.iter().copied().collect());
        compile_with_room(target, self.flags.automatic_registers.is_some(), |target| {
            let mut compiled = genx_driver::compile_linked(bytes, name, &linking, target)?;
            let zebin = finish(&mut compiled).map_err(|it| Diagnostics([compiled.diagnostics(), &it.0].concat()))?;
            Ok((compiled, zebin))
        })
    }

    /// Those of `diagnostics` that the user is to see.
    pub fn wanted(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        if self.remarks { diagnostics.to_vec() } else { without_remarks(diagnostics) }
    }
}

/// If it `may_grow`, it starts again with more registers while a kernel spills.
pub(crate) fn compile_with_room(
    mut target: Target,
    may_grow: bool,
    mut compile: impl FnMut(Target) -> Result<Built>,
) -> Result<Built> {
    loop {
        let (compiled, zebin) = compile(target)?;
        match compiled.target().with_more_registers() {
            Some(larger) if may_grow && !compiled.spill_warnings(zebin.as_ref()).is_empty() => target = larger,
            _ => return Ok((compiled, zebin)),
        }
    }
}

/// What the compiler has said, and where kernels spill.
pub fn diagnostics_of((compiled, zebin): &Built) -> Vec<Diagnostic> {
    [compiled.diagnostics(), &compiled.spill_warnings(zebin.as_ref())].concat()
}

pub(crate) fn without_remarks(diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let with_notes = diagnostics.chunk_by(|_, next| next.severity == Severity::Note);
    with_notes.filter(|group| group[0].severity != Severity::Remark).flatten().cloned().collect()
}
