//! What a program is built into.

use std::collections::BTreeMap;

use genx_diagnostics::{Checked, Diagnostics, limits, require};
use genx_launch::{ModuleCode, ModuleImage};
use genx_simulator::Binary;
use genx_visa::{Device, NativeOrigin};
use genx_zebin::{AddressMode, AddressSpace, KernelInfo, PayloadKind, Zebin};
use serde::{Deserialize, Serialize};

use crate::archive;

/// Starts every executable. The digit changes with the format.
const MAGIC: &[u8] = b"genxexe2";

/// The kernels of a program, as `genx-ocloc --format` writes them for the simulator.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Executable {
    pub visa: Option<VisaProgram>,
    /// These two are for a program without `visa`.
    pub zebin: Vec<u8>,
    pub origins: Vec<NativeOrigin>,
    /// The kernels that the device cannot run, each with the error that a launch of it is.
    pub left_out: BTreeMap<String, Diagnostics>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VisaProgram {
    pub device: String,
    pub text: String,
    pub kernels: Vec<KernelInterface>,
}

/// How a kernel is launched.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct KernelInterface {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// Otherwise more may follow, which it does not use.
    pub lists_all_parameters: bool,
    pub registers: u32,
    pub slm_bytes: u32,
    /// The work-items in a hardware thread.
    pub lanes: u32,
    /// The size of group that it must be launched in.
    pub group_size: Option<[u32; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parameter {
    /// With its size, unless it comes in pieces or is not used.
    Value(Option<u32>),
    /// A pointer to global memory, or the surface of a buffer.
    Memory,
    Image,
    Shared,
    Sampler,
}

impl Executable {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, MAGIC.to_vec()).expect("an executable is plain data")
    }

    /// `bytes`, or the member of that archive, if it is for `device`.
    pub(crate) fn choose<'a>(bytes: &'a [u8], device: &Device) -> Checked<&'a [u8]> {
        let check = |bytes: &'a [u8]| {
            let own = Self::from_bytes(bytes)?.image()?.0.device.name;
            require!(own == device.name, "it is for {own}, and the device is {}", device.name);
            Ok(bytes)
        };
        let Some(mut members) = archive::binaries(bytes) else { return check(bytes) };
        members.find(|member| check(member).is_ok()).ok_or_else(|| format!("it has no code for {}", device.name).into())
    }

    /// Takes a zebin too.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Checked<Self> {
        match bytes.strip_prefix(MAGIC) {
            Some(rest) => postcard::from_bytes(rest).map_err(|_| "it is damaged".into()),
            None => Ok(Self { zebin: bytes.to_vec(), ..Self::default() }),
        }
    }

    /// The message of a refusal calls the program "it".
    pub(crate) fn image(&self) -> Checked<(ModuleImage, Vec<KernelInterface>)> {
        let (device, code, kernels) = if let Some(VisaProgram { device, text, kernels }) = &self.visa {
            let program = genx_visa::parse(text).map_err(|error| format!("its vISA cannot be read: {error}"))?;
            (
                Device::by_name(device).map_err(|unknown| unknown.to_string())?,
                ModuleCode::Visa(program),
                kernels.clone(),
            )
        } else {
            let module = Zebin::read(self.zebin.clone())?.into_module();
            let declared = module.info.kernels_misc_info.iter().map(|info| (info.name.clone(), info.args_info.len()));
            let declared = BTreeMap::from_iter(declared);
            let binary = Binary::new(module)?.with_origins(self.origins.clone());
            let describe = |kernel: &KernelInfo| interface_of(kernel, declared.get(&kernel.name).copied().unwrap_or(0));
            let kernels = binary.kernels().map(describe).collect::<Checked<_>>()?;
            (binary.device(), ModuleCode::Simulated(binary.into()), kernels)
        };
        Ok((ModuleImage { device, registers: device.default_registers, code }, kernels))
    }
}

fn interface_of(kernel: &KernelInfo, declared: usize) -> Checked<KernelInterface> {
    let mut parameters = vec![Parameter::Value(None); declared];
    for entry in &kernel.payload_arguments {
        let Some(index) = entry.arg_index.map(|index| index as usize) else { continue };
        limits::PARAMETERS.check(index)?;
        parameters.resize(parameters.len().max(index + 1), Parameter::Value(None));
        parameters[index] = match (&entry.arg_type, &entry.addrspace) {
            (PayloadKind::ByValue, _) => Parameter::Value(entry.source_offset.is_none().then_some(entry.size)),
            (PayloadKind::ByPointer, Some(AddressSpace::Sampler)) => Parameter::Sampler,
            (PayloadKind::ByPointer, Some(AddressSpace::Image)) => Parameter::Image,
            (PayloadKind::ByPointer, _) if entry.addrmode == Some(AddressMode::Slm) => Parameter::Shared,
            (PayloadKind::ByPointer, _) => Parameter::Memory,
            _ => continue,
        };
    }
    let needs = &kernel.execution_env;
    Ok(KernelInterface {
        name: kernel.name.clone(),
        parameters,
        lists_all_parameters: declared > 0,
        registers: needs.grf_count,
        slm_bytes: needs.slm_size,
        lanes: needs.simd_size.clamp(1, 32),
        group_size: needs.required_work_group_size.filter(|&size| size != [0; 3]),
    })
}
