//! The jobs of `genx.compile`, and of a program's outputs.

use std::collections::BTreeMap;

use clap::Args;
use genx::{
    compiling::{Compiling, diagnostics_of},
    finishing::Finishing,
};
use genx_driver::{Compiled, Linking, NativeOrigin};
use genx_spirv::Pointee;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    keywords::Keywords,
    message::{Part, Parts},
    worker::{Failure, File, Result},
};

#[derive(Args)]
pub struct CompileOptions {
    #[command(flatten)]
    compiling: Compiling,
    #[command(flatten)]
    finishing: Finishing,
}

/// What Python keeps between jobs.
#[derive(Serialize, Deserialize)]
pub struct Program {
    pub compiled: Compiled,
    /// What the arguments of each kernel point to, which only SPIR-V says.
    pub pointees: BTreeMap<String, Vec<Option<Pointee>>>,
}

/// A zebin, and what its instructions come from.
pub type MachineCode = (Vec<u8>, Vec<NativeOrigin>);

#[derive(Deserialize)]
pub struct Compile {
    source: File,
    link: Vec<File>,
    options: Keywords,
}

impl Compile {
    pub fn work(self, mut request: Parts, reply: &mut Parts) -> Result {
        let CompileOptions { compiling, finishing } = self.options.parse()?;
        compiling.flags.check().map_err(Failure::of_argument)?;
        let source = self.source.take(&mut request)?;
        let linked = self.link.into_iter().map(|file| file.take(&mut request)).collect::<Result<Vec<_>>>()?;
        let target = compiling.target(&source)?;
        let target =
            target.ok_or_else(|| Failure::of_argument("device is required, since the source has no #xevm.target"))?;
        let built = compiling.compile(&source, linked.clone(), target, |it| finishing.apply(it).map(|()| None))?;
        let (diagnostics, compiled) = (compiling.wanted(&diagnostics_of(&built)), built.0);
        finishing.show_flags(&compiled)?;

        let mut spirv = Linking::default();
        spirv.modules = linked.into_iter().chain([source]).filter(|(_, bytes)| genx_spirv::is_spirv(bytes)).collect();
        let pointees = spirv.entry_points()?.into_iter().map(|entry| (entry.name, entry.pointees)).collect();
        Ok(json!({
            "diagnostics": diagnostics,
            "visa": reply.add(compiled.visa()),
            "report": compiled.report(None),
            "program": reply.add_opaque(&Program { compiled, pointees }),
        }))
    }
}

#[derive(Deserialize)]
pub struct Emit {
    program: Part,
    options: Keywords,
    output: Output,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Output {
    Spirv,
    Asm,
    Zebin,
    MachineCode,
}

impl Emit {
    pub fn work(self, mut request: Parts, reply: &mut Parts) -> Result {
        let ocloc = self.options.parse::<CompileOptions>()?.finishing.ocloc();
        let Program { compiled, .. } = request.take_opaque(self.program);
        let (output, zebin) = match self.output {
            Output::Spirv => (reply.add(compiled.spirv()?), None),
            Output::Asm => (reply.add(ocloc.listing(&compiled)?), None),
            Output::Zebin => ocloc.zebin(&compiled).map(|zebin| (reply.add(zebin.bytes()), Some(zebin)))?,
            Output::MachineCode => {
                let (zebin, origins) = ocloc.traced_zebin(&compiled)?;
                let code: MachineCode = (zebin.bytes().to_vec(), origins);
                (reply.add_opaque(&code), Some(zebin))
            }
        };
        Ok(json!({
            "output": output,
            "report": zebin.as_ref().map(|zebin| compiled.report(Some(zebin))),
            "diagnostics": zebin.map_or(vec![], |zebin| compiled.spill_warnings(Some(&zebin))),
        }))
    }
}
