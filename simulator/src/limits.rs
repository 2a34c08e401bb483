//! What keeps a launch within the host's memory, and within a time that someone would wait for.

use genx_visa::Global;

use crate::Launch;
use crate::launch::volume;
use crate::layout::Layout;

/// For each thread. It is more than any device gives.
const MAX_PRIVATE_BYTES: u32 = 16 << 20;
/// For the threads of one group together, in all the calls that they are in.
pub(crate) const MAX_VARIABLE_BYTES: usize = 512 << 20;
const MAX_THREADS: u64 = 1 << 28;
/// For all the groups of a launch together, each of which starts by filling its variables and memory with garbage.
const MAX_FILLED_BYTES: u64 = 2 << 40;
const MAX_GLOBAL_BYTES: u64 = 2 << 30;
const MAX_PRINTED_BYTES: usize = 256 << 20;

pub(crate) fn check_launch(kernel: &Layout<'_>, private_bytes: u32, launch: &Launch) -> Result<(), String> {
    let (threads, device) = (launch.threads.into_iter().fold(1, u32::saturating_mul), kernel.device);
    let (groups, variables) = (volume(launch.groups), kernel.variable_bytes() as u64);
    let each_group = u64::from(threads).saturating_mul(variables + u64::from(private_bytes));
    let each_group = each_group.saturating_add(kernel.kernel.slm_bytes.into());
    let grid = format_args!("{:?} groups of {:?} threads", launch.groups, launch.threads);
    Err(if threads == 0 || groups == 0 {
        "the numbers of groups and threads must be at least 1".to_owned()
    } else if threads > device.max_threads_per_group {
        format!("a group on {} has at most {} threads, not {threads}", device.name, device.max_threads_per_group)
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
    })
}

pub(crate) fn check_globals(globals: &[Global]) -> Result<(), String> {
    let bytes: u64 = globals.iter().map(|global| u64::from(global.bytes)).sum();
    let refusal = || format!("the simulator holds at most {} GB of globals, not {bytes} bytes", MAX_GLOBAL_BYTES >> 30);
    (bytes <= MAX_GLOBAL_BYTES).then_some(()).ok_or_else(refusal)
}

pub(crate) fn check_printed(bytes: usize) -> Result<(), String> {
    let refusal = || format!("its text has more than {} MB", MAX_PRINTED_BYTES >> 20);
    (bytes <= MAX_PRINTED_BYTES).then_some(()).ok_or_else(refusal)
}
