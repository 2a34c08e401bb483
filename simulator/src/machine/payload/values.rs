//! The values of the cross-thread data and of the implicit arguments.

use genx_diagnostics::{Checked, Refusal, require};
use genx_zebin::{AddressMode, AddressSpace, KernelInfo, PayloadArgument, PayloadKind};

use super::Layout;
use crate::core::load::LoadedGlobals;
use crate::core::memory::Bindings;
use crate::core::{Argument, Buffer, Launch, Memory};

const BINDING_TABLE_SIZE: u32 = 240;

/// All that the entries of the cross-thread data can ask for.
pub(super) struct Values<'a> {
    pub kernel: &'a KernelInfo,
    pub launch: &'a Launch,
    pub globals: &'a LoadedGlobals,
    pub memory: &'a Memory,
    pub bindings: Bindings,
    pub private: u64,
    pub print_buffer: u64,
    pub implicit_address: u64,
}

fn dwords(values: [u32; 3]) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

impl Values<'_> {
    fn global_sizes(&self) -> [u64; 3] {
        [0, 1, 2].map(|index| u64::from(self.launch.groups[index]) * u64::from(self.launch.threads[index]))
    }

    /// As Level Zero counts them.
    fn dimensions(&self) -> u8 {
        self.global_sizes().iter().rposition(|&size| size > 1).unwrap_or(0) as u8 + 1
    }

    pub fn cross_thread(&mut self, layout: &Layout) -> Checked<Vec<u8>> {
        for binding in &self.kernel.binding_table_indices {
            require!(binding.bti_value < BINDING_TABLE_SIZE, "the binding table has no index {}", binding.bti_value);
            if let Some(&Argument::Buffer(buffer)) = self.launch.arguments.get(binding.arg_index as usize) {
                self.bindings.bind(binding.bti_value as usize, buffer);
            }
        }
        let mut bytes = vec![0; layout.cross_thread_bytes as usize];
        // Shared arrays are placed in the order of the arguments.
        let mut entries: Vec<_> = self.kernel.payload_arguments.iter().collect();
        entries.sort_by_key(|entry| entry.arg_index);
        for entry in entries {
            let value = self.value(entry)?;
            bytes[entry.offset as usize..][..entry.size as usize]
                .iter_mut()
                .zip(value)
                .for_each(|(byte, value)| *byte = value);
        }
        Ok(bytes)
    }

    /// It is cut or padded to the entry's size.
    fn value(&mut self, entry: &PayloadArgument) -> Checked<Vec<u8>> {
        use PayloadKind::*;
        let index = entry.arg_index.map(|index| index as usize);
        let argument = index.map(|index| (index, &self.launch.arguments[index]));
        let buffer = if let Some((_, &Argument::Buffer(buffer))) = argument { Some(buffer) } else { None };
        let number = match (&entry.arg_type, argument) {
            (ByValue | ByPointer, Some((index, argument))) => return self.argument(entry, index, argument),
            (LocalSize | EnqueuedLocalSize, _) => return Ok(dwords(self.launch.threads)),
            (GroupCount, _) => return Ok(dwords(self.launch.groups)),
            (GlobalSize, _) => return Ok(dwords(self.global_sizes().map(|size| size as u32))),
            (WorkDimensions, _) => self.dimensions().into(),
            (GlobalIdOffset | BufferOffset | SyncBuffer | AssertBuffer | ScratchPointer | IndirectDataPointer, _) => 0,
            (PrivateBaseStateless, _) => self.private,
            (PrintfBuffer, _) => self.print_buffer,
            (ImplicitArgBuffer, _) => self.implicit_address,
            (BufferAddress, _) => buffer.map_or(0, Buffer::address),
            (BufferSize, _) => buffer.map_or(0, |buffer| self.memory.bytes(buffer).len() as u64),
            (ConstBase, _) => self.data_section(entry, ".data.const")?,
            (GlobalBase, _) => self.data_section(entry, ".data.global")?,
            (kind, _) => return Err(Refusal::unsupported(format!("the simulator can't give a kernel its {kind:?}"))),
        };
        Ok(number.to_le_bytes().into())
    }

    fn argument(&mut self, entry: &PayloadArgument, index: usize, argument: &Argument) -> Checked<Vec<u8>> {
        let (size, is_local) = (entry.size as usize, entry.addrspace == Some(AddressSpace::Local));
        let number = match *argument {
            _ if entry.addrspace == Some(AddressSpace::Sampler) => 0,
            Argument::Shared { bytes } if is_local || entry.arg_type == PayloadKind::ByValue => {
                self.bindings.add_shared_array(index, bytes).into()
            }
            Argument::Shared { .. } => return Err(format!("argument {index} takes no shared local memory").into()),
            Argument::Buffer(_) if is_local => return Err(format!("argument {index} takes shared local memory").into()),
            Argument::Buffer(_) if entry.addrmode == Some(AddressMode::Stateful) => {
                let mut bindings = self.kernel.binding_table_indices.iter();
                bindings.find(|it| it.arg_index as usize == index).map_or(0, |binding| binding.bti_value.into())
            }
            Argument::Buffer(buffer) if size == 4 => self.handle(buffer)?,
            Argument::Buffer(buffer) if size == 8 => buffer.address(),
            Argument::Buffer(_) => return Err(format!("argument {index} takes {size} bytes, and no buffer").into()),
            Argument::Value(_) if matches!(entry.addrmode, Some(AddressMode::Stateful | AddressMode::Bindless)) => {
                return Err(format!("argument {index} is a surface, and takes a buffer").into());
            }
            Argument::Value(ref bytes) => {
                // A structure comes in pieces, and its padding may be left out.
                let (start, given) = (entry.source_offset.unwrap_or(0) as usize, bytes.len());
                let fits = if entry.source_offset.is_some() { start + size <= given } else { size == given };
                require!(fits, "argument {index} takes {} bytes, and the value has {given}", start + size);
                return Ok(bytes[start..].to_vec());
            }
        };
        Ok(number.to_le_bytes().into())
    }

    /// Its 32-bit address, which is also the offset of its bindless surface state.
    fn handle(&mut self, buffer: Buffer) -> Checked<u64> {
        Ok(self
            .bindings
            .add_handle(buffer, self.memory)
            .ok_or("the buffers do not fit the first 4 GB of memory")?
            .into())
    }

    fn data_section(&mut self, entry: &PayloadArgument, name: &str) -> Checked<u64> {
        let Some(buffer) = self.globals.buffer(name) else { return Ok(0) };
        if let Some(index) = entry.bti_value.filter(|&index| index < BINDING_TABLE_SIZE) {
            self.bindings.bind(index as usize, buffer);
        }
        if entry.addrmode == Some(AddressMode::Bindless) { self.handle(buffer) } else { Ok(buffer.address()) }
    }

    /// What a function that is called by the stack can't get from the kernel's registers.
    pub fn implicit(&self, layout: &Layout) -> [u8; 192] {
        let (mut bytes, (version, size)) = ([0; 192], layout.implicit);
        let fields: [(usize, &[u8]); 7] = [
            (0, &[size, version, self.dimensions(), self.kernel.execution_env.simd_size as u8]),
            (4, &dwords(self.launch.threads)),
            (16, &self.global_sizes().map(u64::to_le_bytes).concat()),
            (40, &self.print_buffer.to_le_bytes()),
            (72, &(self.implicit_address + 192).to_le_bytes()),
            (80, &dwords(self.launch.groups)),
            (128, &dwords(self.launch.threads)),
        ];
        fields.into_iter().for_each(|(offset, value)| bytes[offset..][..value.len()].copy_from_slice(value));
        bytes
    }
}
