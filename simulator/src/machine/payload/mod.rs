//! What the driver prepares for a launch by the kernel's `.ze_info`: arguments, local ids, and each thread's memory.

mod values;

use genx_diagnostics::{Checked, require};
use genx_zebin::{KernelInfo, MemoryKind, NoteKind, PayloadArgument, PayloadKind};

use self::values::Values;
use super::binary::Binary;
use super::code::Code;
use crate::core::dispatch::KernelNeeds;
use crate::core::launch::volume;
use crate::core::load::LoadedGlobals;
use crate::core::memory::{Bindings, private_start};
use crate::core::{Buffer, Launch, Memory};

/// More than any driver takes.
const MAX_ARGUMENT_BYTES: u64 = 64 << 10;
/// The finalizer rounds a fill up to a size that a message has, and so may read past the end of scratch memory.
const LONGEST_FILL: u32 = 512;
pub(super) const IMPLICIT_BYTES_SYMBOL: &str = "__INTEL_PATCH_CROSS_THREAD_OFFSET_OFF_R0";

/// In memory, the payload has the implicit arguments, then the cross-thread data that is not inline, then each thread's.
pub(super) struct Layout {
    /// The version of the implicit arguments, and their size.
    implicit: (u8, u8),
    /// Their room in the payload.
    pub implicit_bytes: u32,
    cross_thread_bytes: u32,
    /// So many of those arrive in a register instead.
    inline_bytes: u32,
    per_thread_bytes: u32,
}

impl Layout {
    pub fn of(binary: &Binary, kernel: &KernelInfo) -> Checked<Self> {
        let end = |offset: u32, size: u32| u64::from(offset) + u64::from(size);
        let cross = kernel.payload_arguments.iter().map(|it| end(it.offset, it.size)).max().unwrap_or(0);
        let per_thread =
            kernel.per_thread_payload_arguments.iter().map(|it| end(it.offset, it.size)).max().unwrap_or(0);
        let (environment, grf) = (&kernel.execution_env, binary.device.grf_bytes);
        require!(cross <= MAX_ARGUMENT_BYTES && per_thread <= 192, "its arguments take more room than a payload has");
        require!(environment.inline_data_payload_size <= grf, "its inline data does not fit a register");
        let version = binary.module.notes.iter().find(|note| note.kind == NoteKind::IndirectAccessBuffer);
        let (version, size, room) = match version.and_then(|note| note.bytes.first()) {
            None | Some(0) => (0, 112, 128),
            Some(_) => (1, 140, 192),
        };
        // Code that does not ask for their size does not expect them.
        let own = binary.module.sections.iter().filter(|section| section.kernel() == Some(&kernel.name));
        let mut symbols = own.flat_map(|section| &section.relocations).map(|it| &binary.module.symbols[it.symbol].name);
        let has_implicit = (environment.has_stack_calls || environment.require_iab)
            && symbols.any(|name| name == IMPLICIT_BYTES_SYMBOL);
        Ok(Self {
            implicit: (version, size),
            implicit_bytes: if has_implicit && binary.device.payload_in_memory { room } else { 0 },
            cross_thread_bytes: (cross as u32).next_multiple_of(32).max(environment.inline_data_payload_size),
            inline_bytes: environment.inline_data_payload_size,
            per_thread_bytes: (per_thread as u32).next_multiple_of(grf),
        })
    }

    pub fn loaded_cross_thread_bytes(&self) -> u32 {
        self.cross_thread_bytes - self.inline_bytes
    }
}

pub(super) struct Payload {
    /// It has the payload at offset 0.
    pub buffer: Buffer,
    /// For each thread, what the hardware puts into its registers from `r1` on.
    pub registers: Vec<Vec<u8>>,
    /// For each thread, the lanes that have a work-item.
    pub dispatch_masks: Vec<u32>,
    /// The address of private memory for the thread whose hardware id is 0, and the size of each thread's.
    pub private: (u64, u32),
    /// With its scratch memory.
    thread_bytes: u32,
    prints: bool,
    pub has_named_barriers: bool,
    pub is_fused: bool,
}

impl Payload {
    pub fn new(
        binary: &Binary,
        kernel: &KernelInfo,
        launch: &Launch,
        globals: &LoadedGlobals,
        memory: &mut Memory,
    ) -> Checked<(Self, Bindings)> {
        let (layout, environment) = (Layout::of(binary, kernel)?, &kernel.execution_env);
        binary.device.check_group(launch.threads, environment.simd_size, environment.grf_count)?;
        check_count(binary, kernel, launch.arguments.len())?;

        let mut bindings = Bindings::new(environment.slm_size);
        let [private_bytes, spill_bytes, stack_bytes] = thread_memory(kernel);
        let (spills_end, thread_bytes) = (private_bytes + spill_bytes, private_bytes + spill_bytes + stack_bytes);
        bindings.scratch = Some([private_bytes..spills_end, spills_end..thread_bytes]);
        let is_printing = |argument: &PayloadArgument| argument.arg_type == PayloadKind::PrintfBuffer;
        let prints = kernel.payload_arguments.iter().any(is_printing) || globals.buffer(".data.const.string").is_some();
        let print_buffer = if prints { memory.empty_print_buffer().address() } else { 0 };

        let ids = local_ids(kernel, launch.threads);
        let threads = ids.chunks(environment.simd_size as usize);
        let per_thread: Vec<_> =
            threads.clone().map(|ids| per_thread_data(kernel, &layout, ids, binary.device.grf_bytes)).collect();
        let (buffer, private) = (memory.payload_buffer(), private_start(0, private_bytes as usize));
        // Behind the payload, the implicit arguments come again for those who have their address, and then the local ids.
        let end = layout.implicit_bytes
            + layout.loaded_cross_thread_bytes()
            + per_thread.len() as u32 * layout.per_thread_bytes;
        let implicit_address = buffer.address() + u64::from(end.next_multiple_of(64));
        let mut values = Values { kernel, launch, globals, memory, bindings, private, print_buffer, implicit_address };
        let cross_thread = values.cross_thread(&layout)?;
        let (inline, loaded) = cross_thread.split_at(layout.inline_bytes as usize);
        let implicit = values.implicit(&layout);

        let mut bytes = [&implicit[..layout.implicit_bytes as usize], loaded, &per_thread.concat()].concat();
        bytes.resize(bytes.len().next_multiple_of(64), 0);
        bytes.extend(implicit.into_iter().chain(threads.clone().flat_map(|ids| id_table(ids, environment.simd_size))));
        let in_registers = |own: &Vec<u8>| {
            if binary.device.payload_in_memory { inline.to_vec() } else { [own, &cross_thread[..]].concat() }
        };
        let registers: Vec<_> = per_thread.iter().map(in_registers).collect();
        let room = (environment.grf_count - 1) * binary.device.grf_bytes;
        require!(registers.iter().all(|bytes| bytes.len() <= room as usize), "the arguments do not fit the registers");
        let bindings = values.bindings;
        memory.replace(buffer, bytes);

        let lanes = |ids: &[[u16; 3]]| if environment.simd_size == 1 { u32::MAX } else { u32::MAX >> (32 - ids.len()) };
        let (dispatch_masks, has_named_barriers) = (threads.map(lanes).collect(), environment.barrier_count > 1);
        let (private, is_fused) =
            ((private, private_bytes), binary.device.fused_eus && !environment.require_disable_eufusion);
        Ok((
            Self { buffer, registers, dispatch_masks, private, thread_bytes, prints, has_named_barriers, is_fused },
            bindings,
        ))
    }

    pub fn needs(&self, code: &Code) -> KernelNeeds {
        KernelNeeds {
            instructions: code.instructions.len(),
            private_bytes: self.thread_bytes,
            register_bytes: code.register_bytes(),
            call_bytes: 0,
            prints: self.prints,
            has_named_barriers: self.has_named_barriers,
        }
    }
}

/// A thread runs one work-item, or one in each lane.
pub(super) fn in_threads(kernel: &KernelInfo, launch: &Launch) -> Checked<Launch> {
    let (name, lanes) = (&kernel.name, kernel.execution_env.simd_size);
    require!([1, 8, 16, 32].contains(&lanes), "kernel '{name}' has a SIMD size of {lanes}");
    launch.in_threads(lanes, kernel.execution_env.required_work_group_size.filter(|&size| size != [0; 3]))
}

/// Arguments that the code does not use may be missing from the payload.
fn check_count(binary: &Binary, kernel: &KernelInfo, given: usize) -> Checked {
    let declared = binary.module.info.kernels_misc_info.iter().filter(|info| info.name == kernel.name);
    let declared = declared.flat_map(|info| &info.args_info).map(|argument| argument.index as usize + 1).max();
    let used = kernel.payload_arguments.iter().filter_map(|argument| Some(argument.arg_index? as usize + 1)).max();
    let count = declared.max(used).unwrap_or(0);
    require!(
        given == count || declared.is_none() && given > count,
        "kernel '{}' takes {count} arguments, not {given}",
        kernel.name
    );
    Ok(())
}

/// The bytes of private memory and of the two slots of scratch memory. Too many come out as more than the limit.
fn thread_memory(kernel: &KernelInfo) -> [u32; 3] {
    let bytes = |kind: MemoryKind, slot| {
        let buffers =
            kernel.per_thread_memory_buffers.iter().filter(|buffer| buffer.kind == kind && buffer.slot == slot);
        let lanes = u64::from(kernel.execution_env.simd_size);
        buffers.map(|it| u64::from(it.size) * if it.is_simt_thread { lanes } else { 1 }).sum::<u64>().min(1 << 28)
            as u32
    };
    // The hardware gives scratch memory in powers of two.
    let scratch = |slot| Some(bytes(MemoryKind::Scratch, slot)).filter(|&bytes| bytes > 0);
    let [spills, stack] =
        [0, 1].map(|slot| scratch(slot).map_or(0, |bytes| bytes.max(1024).next_power_of_two() + LONGEST_FILL));
    [bytes(MemoryKind::Global, 0), spills, stack]
}

/// In the order in which threads get them.
fn local_ids(kernel: &KernelInfo, sizes: [u32; 3]) -> Vec<[u16; 3]> {
    let is_order = |order: &[u32; 3]| (0..3).all(|dimension| order.contains(&dimension));
    let order = kernel.execution_env.work_group_walk_order_dimensions.filter(is_order).unwrap_or([0, 1, 2]);
    let id = |mut number: u32| {
        let mut id = [0; 3];
        for dimension in order.map(|dimension| dimension as usize) {
            (id[dimension], number) = ((number % sizes[dimension]) as u16, number / sizes[dimension]);
        }
        id
    };
    (0..volume(sizes) as u32).map(id).collect()
}

/// Packed ids are x, y and z of one work-item. Otherwise each dimension has whole registers, with a word for each lane.
fn per_thread_data(kernel: &KernelInfo, layout: &Layout, ids: &[[u16; 3]], grf_bytes: u32) -> Vec<u8> {
    let mut words = vec![0; layout.per_thread_bytes as usize / 2];
    let lanes = kernel.execution_env.simd_size;
    let pitch = if lanes == 1 { 1 } else { lanes.max(grf_bytes / 2) as usize };
    for argument in &kernel.per_thread_payload_arguments {
        let own = &mut words[argument.offset as usize / 2..][..argument.size as usize / 2];
        for (dimension, row) in own.chunks_mut(pitch).take(3).enumerate() {
            row.iter_mut().zip(ids).for_each(|(word, id)| *word = id[dimension]);
        }
    }
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}

/// A thread's part of the table in which functions look up local ids. It is the same for registers of any size.
fn id_table(ids: &[[u16; 3]], lanes: u32) -> impl Iterator<Item = u8> {
    let pitch = if lanes == 1 { 1 } else { lanes.max(16) as usize };
    let words = (0..3 * pitch).map(move |word| ids.get(word % pitch).map_or(0, |id| id[word / pitch]));
    words.flat_map(u16::to_le_bytes)
}
