//! What a thread has in its registers when it starts.

use super::branch::Divergence;
use super::code::Code;
use super::payload::Payload;
use super::registers::{ACCUMULATORS, CONTROL, EXPONENTS, GENERAL, STATE, TEMPORARIES, TIMESTAMP};
use super::thread::Thread;
use crate::core::Site;
use crate::core::dispatch::Dispatch;
use crate::core::garbage::Garbage;
use crate::core::interface::Executable;
use crate::core::log::RegisterFile;
use crate::core::thread::ThreadBase;
use crate::core::watch::undefined::Shadow;
use crate::send::SCRATCH_STATE;

/// The bit of `sr0` that tells the second of two fused EUs from the first.
const SECOND_EU_BIT: u32 = 7;

/// Starts the threads of one launch.
pub(super) struct Starter<'a> {
    pub code: &'a Code,
    pub payload: &'a Payload,
    pub fast_paths: bool,
    /// The garbage that every thread starts with, and where its further garbage comes from.
    registers: Vec<u8>,
    garbage: Garbage,
}

impl<'a> Starter<'a> {
    pub fn new(code: &'a Code, payload: &'a Payload, dispatch: &Dispatch<'_>) -> Self {
        let mut garbage = Garbage::new();
        let mut registers = garbage.bytes(code.register_bytes());
        registers[CONTROL..TIMESTAMP].fill(0);
        registers[EXPONENTS..TEMPORARIES].fill(0);
        Self { code, payload, fast_paths: dispatch.launch.fast_paths, registers, garbage }
    }

    fn threads(&self) -> usize {
        self.payload.dispatch_masks.len()
    }

    /// Threads are fused in the order of their indices, and an odd one is left alone.
    fn is_fused(&self, thread: usize) -> bool {
        self.payload.is_fused && thread ^ 1 < self.threads()
    }

    /// Each thread has its private memory to itself, so all can be the first of the GPU, or the one fused with it.
    fn state(&self, thread: usize) -> u32 {
        u32::from(self.is_fused(thread) && thread % 2 == 1) << SECOND_EU_BIT
    }
}

impl Executable for Starter<'_> {
    type Thread<'a>
        = Thread<'a>
    where
        Self: 'a;

    fn start<'a>(&'a self, base: ThreadBase<'a>, [x, y, z]: [u32; 3]) -> Thread<'a> {
        let (index, mut registers) = (base.index, self.registers.clone());
        let mut set = |at: usize, bytes: &[u8]| registers[at..][..bytes.len()].copy_from_slice(bytes);
        let (threads, mask) = (self.threads() as u32, self.payload.dispatch_masks[index]);
        // The payload is at address 0. On Xe-LP, the place of the number of threads has the id of the barrier.
        let header = [0, x, threads << 24 | index as u32, 0, 0, SCRATCH_STATE << 10, y, z];
        set(GENERAL, header.map(u32::to_le_bytes).as_flattened());
        set(GENERAL + self.code.isa.grf_bytes() as usize, &self.payload.registers[index]);
        set(STATE, [self.state(index), 0, mask, mask].map(u32::to_le_bytes).as_flattened());
        let base = ThreadBase { garbage: self.garbage.clone(), ..base };
        Thread::new(base, self, registers, Divergence::new(mask, self.is_fused(index)))
    }

    /// The code adds the size times its hardware id, whose bits it gathers from `sr0`.
    fn private_start(&self, thread: usize) -> u64 {
        let (state, (start, bytes)) = (self.state(thread), self.payload.private);
        let bits = self.code.device.hardware_id_bits.iter().flat_map(Clone::clone).zip(0..);
        start + u64::from(bytes) * bits.fold(0, |id, (from, to)| id | u64::from(state >> from & 1) << to)
    }

    fn shadow_at_start(&self) -> Shadow {
        let mut shadow =
            Shadow::undefined(RegisterFile { bytes: self.code.register_bytes(), ..RegisterFile::default() });
        let given = self.code.isa.grf_bytes() as usize + self.payload.registers[0].len();
        shadow.registers.define(CONTROL..ACCUMULATORS);
        shadow.registers.define(GENERAL..GENERAL + given);
        shadow
    }

    fn site(&self, number: u32) -> Site {
        self.code.site(number)
    }
}
