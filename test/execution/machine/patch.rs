//! Binaries with one instruction changed.

use genx_driver::{Simulation, Zebin};
use genx_isa::{Instruction, Isa};
use genx_zebin::ZeModule;

use crate::harness::Device;

/// A kernel of a binary.
pub struct Patient {
    pub isa: Isa,
    module: ZeModule,
    section: usize,
}

impl Patient {
    pub fn new(zebin: Vec<u8>, kernel: &str, device: &Device) -> Self {
        let mut module = Zebin::read(zebin).unwrap().into_module();
        // The metadata of the others would only take time to write and read.
        module.info.kernels.retain(|each| each.name == kernel);
        let section = module.sections.iter().position(|section| section.kernel() == Some(kernel)).unwrap();
        Self { isa: Isa::of(device).unwrap(), module, section }
    }

    /// With their offsets.
    pub fn instructions(&self) -> impl Iterator<Item = (u32, Instruction)> {
        let code = without_padding(self.isa, &self.module.sections[self.section].bytes);
        self.isa.instructions(code).map(|(offset, instruction)| (offset, instruction.unwrap()))
    }

    pub fn unchanged(&self) -> Simulation {
        simulation(&self.module)
    }

    /// `None` if the instruction no longer has a compact form.
    pub fn with(&self, offset: u32, instruction: &Instruction) -> Option<Simulation> {
        let (mut module, bytes) = (self.module.clone(), self.isa.encode(instruction).ok()?);
        module.sections[self.section].bytes[offset as usize..][..bytes.len()].copy_from_slice(&bytes);
        Some(simulation(&module))
    }

    /// Changes the first instruction for which `edit` gives another.
    pub fn with_first(&self, edit: impl Fn(Instruction) -> Option<Instruction>) -> Simulation {
        let mut changed =
            self.instructions().filter_map(|(offset, instruction)| self.with(offset, &edit(instruction)?));
        changed.next().expect("the kernel has such an instruction")
    }
}

fn simulation(module: &ZeModule) -> Simulation {
    Simulation::of_zebin(Zebin::write(module).unwrap().bytes().to_vec(), "patched.zebin").unwrap()
}

/// Zeros follow a kernel's last instruction, and need not come to whole ones.
pub fn without_padding(isa: Isa, code: &[u8]) -> &[u8] {
    let used = code.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let mut starts = isa.instructions(code).map(|(offset, _)| offset as usize);
    &code[..starts.find(|&start| start >= used).unwrap_or(code.len())]
}
