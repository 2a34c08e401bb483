//! What keeps a launch within the host's memory, and within a time that someone would wait for.

use genx_abi::Global;
use genx_device::Device;
use genx_diagnostics::{Checked, Refusal, require};

use crate::core::Launch;
use crate::core::dispatch::KernelNeeds;
use crate::core::launch::volume;

/// For each thread. It is more than any device gives.
const MAX_PRIVATE_BYTES: u32 = 16 << 20;
/// For the threads of one group together, in all the calls that they are in.
pub(crate) const MAX_VARIABLE_BYTES: usize = 512 << 20;
const MAX_THREADS: u64 = 1 << 28;
/// For all the groups of a launch together, each of which starts by filling its variables and memory with garbage.
const MAX_FILLED_BYTES: u64 = 2 << 40;
const MAX_GLOBAL_BYTES: u64 = 2 << 30;
const MAX_PRINTED_BYTES: usize = 256 << 20;

pub(super) fn check_launch(launch: &Launch, device: &Device, needs: KernelNeeds, shared_bytes: u32) -> Checked {
    let (threads, groups) = (launch.threads.into_iter().fold(1, u32::saturating_mul), volume(launch.groups));
    require!(threads > 0 && groups > 0, "the numbers of groups and threads must be at least 1");
    let (variables, private_bytes) = (needs.register_bytes as u64, needs.private_bytes);
    let each_group = u64::from(threads).saturating_mul(variables + u64::from(private_bytes));
    let each_group = each_group.saturating_add(shared_bytes.into());
    let most_threads = device.max_threads_per_group;
    let grid = format_args!("{:?} groups of {:?} threads", launch.groups, launch.threads);
    Err(Refusal::limit(if shared_bytes > device.slm_bytes {
        let (kernel, name, most) = (&launch.kernel, device.name, device.slm_bytes);
        format!("kernel '{kernel}' needs {shared_bytes} bytes of shared local memory, and {name} has {most}")
    } else if threads > most_threads {
        format!("a group on {} has at most {most_threads} threads, not {threads}", device.name)
    } else if private_bytes > MAX_PRIVATE_BYTES {
        format!("a thread has at most {MAX_PRIVATE_BYTES} bytes of private memory, not {private_bytes}")
    } else if variables * u64::from(threads) > MAX_VARIABLE_BYTES as u64 {
        let most = MAX_VARIABLE_BYTES >> 20;
        format!("the variables of a group take at most {most} MB, not {variables} bytes in each of {threads} threads")
    } else if groups.saturating_mul(threads.into()) > MAX_THREADS {
        format!("the simulator runs at most {MAX_THREADS} threads in a launch, not {grid}")
    } else if groups.saturating_mul(each_group) > MAX_FILLED_BYTES {
        let most = MAX_FILLED_BYTES >> 40;
        format!("the simulator sets up at most {most} TB in a launch, not {each_group} bytes for each of {grid}")
    } else {
        return Ok(());
    }))
}

pub(super) fn check_globals(globals: &[Global]) -> Checked {
    let bytes: u64 = globals.iter().map(|global| u64::from(global.bytes)).sum();
    let refusal = || {
        Refusal::limit(format!(
            "the simulator holds at most {} GB of globals, not {bytes} bytes",
            MAX_GLOBAL_BYTES >> 30
        ))
    };
    (bytes <= MAX_GLOBAL_BYTES).then_some(()).ok_or_else(refusal)
}

pub(super) fn check_printed(bytes: usize) -> Checked {
    let refusal = || Refusal::limit(format!("its text has more than {} MB", MAX_PRINTED_BYTES >> 20));
    (bytes <= MAX_PRINTED_BYTES).then_some(()).ok_or_else(refusal)
}
