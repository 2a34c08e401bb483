//! A launch from the moment that its kernel is decoded and its arguments are bound.

use genx_device::Device;
use genx_diagnostics::Checked;

use crate::core::garbage::Garbage;
use crate::core::group::Group;
use crate::core::interface::Executable;
use crate::core::launch::volume;
use crate::core::limits::{self, MAX_VARIABLE_BYTES};
use crate::core::load::LoadedGlobals;
use crate::core::memory::Bindings;
use crate::core::watch::Watcher;
use crate::core::{Buffer, Error, Launch, Memory, Observer, Statistics, schedule};

/// What a kernel needs.
#[derive(Clone, Copy)]
pub(crate) struct KernelNeeds {
    /// Those of the kernel and its functions.
    pub instructions: usize,
    /// For each thread.
    pub private_bytes: u32,
    /// The host's memory for the registers of a thread, and the most that one call adds to that.
    pub register_bytes: usize,
    pub call_bytes: usize,
    pub prints: bool,
    pub has_named_barriers: bool,
}

/// A launch that is within the limits.
pub(crate) struct Dispatch<'a> {
    pub launch: &'a Launch,
    pub needs: KernelNeeds,
    pub bindings: Bindings,
    pub print_buffer: Option<Buffer>,
    /// The garbage that every group and every thread starts with. A copy of it is much cheaper than making it.
    pub(super) shared: Vec<u8>,
    pub(super) private: Vec<u8>,
}

impl<'a> Dispatch<'a> {
    pub fn new(
        launch: &'a Launch,
        device: &Device,
        needs: KernelNeeds,
        bindings: Bindings,
        memory: &mut Memory,
    ) -> Checked<Self> {
        limits::check_launch(launch, device, needs, bindings.shared_bytes)?;
        let mut garbage = Garbage::new();
        let [shared, private] = [bindings.shared_bytes, needs.private_bytes].map(|bytes| garbage.bytes(bytes as usize));
        let print_buffer = needs.prints.then(|| memory.empty_print_buffer());
        Ok(Self { launch, needs, bindings, print_buffer, shared, private })
    }

    /// What is left for its calls of a thread's share of [`MAX_VARIABLE_BYTES`].
    pub fn room_for_calls(&self) -> usize {
        MAX_VARIABLE_BYTES / volume(self.launch.threads) as usize - self.needs.register_bytes
    }

    /// The most memory of the host that a group takes, apart from checks.
    pub(super) fn group_bytes(&self) -> usize {
        let calls = self.room_for_calls().min(self.needs.call_bytes * Launch::MAX_CALL_DEPTH);
        volume(self.launch.threads) as usize * (self.private.len() + self.needs.register_bytes + calls)
    }

    /// Runs every group. The strings that the kernel prints are among the `globals`.
    pub fn run(
        &self,
        code: &impl Executable,
        globals: &LoadedGlobals,
        memory: &mut Memory,
        observer: &mut dyn Observer,
    ) -> Result<Statistics, Error> {
        let (mut unwritten, site) = (memory.take_unwritten(), |number| code.site(number));
        let mut watcher = Watcher::new(self, || code.shadow_at_start(), &site, &mut unwritten, observer);
        let counts = schedule::run_groups(Group { code, dispatch: self, number: 0 }, memory, &mut watcher);
        let sample = watcher.take_sample();
        let has_seen_all = self.launch.checks.undefined && !watcher.has_skipped_groups;
        memory.return_unwritten(unwritten, has_seen_all);
        let printed = self.print_buffer.map_or(Ok(()), |buffer| {
            memory.lost_output(buffer, &self.launch.kernel).into_iter().for_each(|finding| observer.finding(finding));
            memory.decode_print_buffer(buffer, globals)
        });
        let per_instruction = counts?;
        printed?;
        Ok(Statistics { instructions: per_instruction.iter().sum(), per_instruction, sample })
    }
}
