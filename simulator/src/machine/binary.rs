//! From a device binary and a launch to a run of the core.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use genx_device::Device;
use genx_diagnostics::{Checked, Refusal};
use genx_isa::Isa;
use genx_visa::NativeOrigin;
use genx_zebin::{KernelInfo, NoteKind, ZeModule};

use super::code::Code;
use super::payload::{Payload, in_threads};
use super::start::Starter;
use super::{link, timing};
use crate::Profile;
use crate::core::dispatch::Dispatch;
use crate::core::load::LoadedGlobals;
use crate::core::{Error, Launch, Memory, Observer, Statistics};

/// Intel's compiler keeps the functions that are called by address in a kernel of this name.
pub(super) const FUNCTION_HOLDER: &str = "Intel_Symbol_Table_Void_Program";

/// The numbers of the devices in binaries that have no IP version.
const PRODUCT_FAMILIES: [(u32, &str); 6] =
    [(18, "skl"), (29, "tgllp"), (1210, "dg1"), (1270, "dg2"), (1271, "pvc"), (1272, "mtl")];
/// Debian 12's `ocloc` gives only the family of the core.
const CORE_FAMILIES: [(u32, &str); 4] = [(12, "skl"), (18, "tgllp"), (0xc07, "dg2"), (0xc08, "pvc")];

/// A device binary for a device whose machine code the simulator runs.
#[derive(Clone, Debug)]
pub struct Binary {
    pub(super) module: ZeModule,
    pub(super) device: &'static Device,
    pub(super) isa: Isa,
    /// By section and offset.
    pub(super) origins: HashMap<(usize, u32), NativeOrigin>,
}

impl Binary {
    /// The message of a refusal calls the binary "it".
    pub fn new(module: ZeModule) -> Checked<Self> {
        let device = device_of(&module)?;
        let too_old =
            || Refusal::unsupported(format!("the simulator runs no machine code for {}, only vISA", device.name));
        Ok(Self { isa: Isa::of(device).ok_or_else(too_old)?, module, device, origins: HashMap::new() })
    }

    /// Lets messages, checks and profiles know what the instructions were made from.
    pub fn with_origins(self, origins: Vec<NativeOrigin>) -> Self {
        Self { origins: origins.into_iter().map(|origin| ((origin.section, origin.offset), origin)).collect(), ..self }
    }

    pub fn device(&self) -> &'static Device {
        self.device
    }

    /// Those that can be launched.
    pub fn kernels(&self) -> impl Iterator<Item = &KernelInfo> {
        self.module.info.kernels.iter().filter(|kernel| kernel.name != FUNCTION_HOLDER)
    }
}

fn device_of(module: &ZeModule) -> Checked<&'static Device> {
    let note = |kind| {
        let note = module.notes.iter().find(|note| note.kind == kind)?;
        Some(u32::from_le_bytes(*note.bytes.first_chunk()?)).filter(|&number| number != 0)
    };
    let among = |families: &[(u32, &str)], family| {
        families.iter().find(|known| known.0 == family).and_then(|known| Device::by_name(known.1).ok())
    };
    let (device, name) = if let Some(version) = note(NoteKind::IpVersion) {
        let (architecture, release) = (version >> 22, version >> 14 & 0xff);
        (Device::by_ip_version(architecture, release), format!("IP version {architecture}.{release}"))
    } else if let Some(family) = note(NoteKind::ProductFamily) {
        (among(&PRODUCT_FAMILIES, family), format!("product family {family}"))
    } else if let Some(family) = note(NoteKind::CoreFamily) {
        (among(&CORE_FAMILIES, family), format!("core family {family}"))
    } else {
        return Err("it does not say which device it is for".into());
    };
    device.ok_or_else(|| Refusal::unsupported(format!("it is for a device of {name}, which genx does not know")))
}

/// A binary whose globals are in a [`Memory`], where they last from launch to launch.
#[derive(Clone, Debug)]
pub struct LoadedBinary<'a> {
    binary: Cow<'a, Binary>,
    globals: LoadedGlobals,
    /// For each kernel, once it has been launched.
    code: Vec<OnceLock<Checked<Code>>>,
}

impl<'a> LoadedBinary<'a> {
    pub fn new(binary: Cow<'a, Binary>, memory: &mut Memory) -> Result<Self, Error> {
        let globals = link::load_data(&binary.module, memory)?;
        Ok(Self { code: binary.kernels().map(|_| OnceLock::new()).collect(), binary, globals })
    }

    /// Runs a kernel on the memory that the binary was loaded into. The launch has one argument for each of the source's.
    pub fn run(&self, launch: &Launch, memory: &mut Memory, observer: &mut dyn Observer) -> Result<Statistics, Error> {
        let (kernel, code) = self.kernel(&launch.kernel)?;
        let in_threads = in_threads(kernel, launch)?;
        let (payload, bindings) = Payload::new(&self.binary, kernel, launch, &self.globals, memory)?;
        let dispatch = Dispatch::new(&in_threads, self.binary.device, payload.needs(code), bindings, memory)?;
        dispatch.run(&Starter::new(code, &payload, &dispatch), &self.globals, memory, observer)
    }

    /// What a launch has executed, and if it was timed, what that cost.
    pub fn profile(&self, launch: &Launch, statistics: &Statistics) -> Profile {
        let kernel = self.kernel(&launch.kernel);
        kernel.map(|(kernel, code)| timing::profile(kernel, code, launch, statistics)).unwrap_or_default()
    }

    fn kernel(&self, name: &str) -> Checked<(&KernelInfo, &Code)> {
        let (kernel, code) =
            self.binary.kernels().zip(&self.code).find(|(kernel, _)| kernel.name == name).ok_or_else(|| {
                let names: Vec<_> = self.binary.kernels().map(|kernel| kernel.name.as_str()).collect();
                format!("there is no kernel '{name}'; the kernels are: {}", names.join(", "))
            })?;
        let code =
            code.get_or_init(|| Code::new(&self.binary, kernel, link::code(&self.binary, kernel, &self.globals)?));
        Ok((
            kernel,
            code.as_ref().map_err(|refusal| refusal.clone().about(format_args!("cannot load kernel '{name}'")))?,
        ))
    }
}
