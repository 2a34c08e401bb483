//! Launching a kernel.

use genx_diagnostics::Diagnostics;
use genx_environment::{LaunchProfile, note_fault, output};
use genx_launch::{KernelArgument, KernelLaunch};

use super::{kernels::Kernel, prelude::*};

/// The most work-items in a group whose size is left to us. Small groups keep the check for races quick.
const CHOSEN_GROUP_SIZE: u32 = 32;

pub fn enqueue(
    driver: &mut Driver,
    (queue, kernel): (Handle, Handle),
    dimensions: u32,
    offset: In<usize>,
    global: In<usize>,
    local: In<usize>,
    enqueuing: Enqueuing,
) -> Result {
    let kernel = driver.objects.get::<Kernel>(kernel)?.clone();
    let name = &kernel.interface.name;
    if let Some(reasons) = &kernel.left_out {
        return Err(fail(CL_INVALID_PROGRAM_EXECUTABLE, name, reasons));
    }
    require((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION, "a launch has 1 to 3 dimensions")?;
    let has_offset = !offset.is_null() && offset.read(dimensions as usize)?.iter().any(|&offset| offset != 0);
    require(!has_offset, CL_INVALID_GLOBAL_OFFSET, "the simulator has no global offsets")?;
    let sizes = |given: In<usize>, code| -> Result<[u32; 3]> {
        let given = given.read(dimensions as usize)?;
        let [x, y, z] = [0, 1, 2].map(|axis| u32::try_from(given.get(axis).copied().unwrap_or(1)).ok());
        x.zip(y).zip(z).map(|((x, y), z)| [x, y, z]).ok_or_else(|| error(code, format_args!("{given:?} is too large")))
    };
    let (global, most) = (sizes(global, CL_INVALID_GLOBAL_WORK_SIZE)?, kernel.max_group_size(driver.device));
    let threads = match (local.is_null(), kernel.interface.group_size) {
        (true, required) => required.unwrap_or_else(|| choose_group(global, most.min(CHOSEN_GROUP_SIZE))),
        (false, _) => sizes(local, CL_INVALID_WORK_GROUP_SIZE)?,
    };
    check_group(&kernel, global, threads, most)?;
    let groups = [0, 1, 2].map(|axis| global[axis] / threads[axis]);
    let count = kernel.arguments.keys().next_back().map_or(0, |last| last + 1).max(kernel.interface.parameters.len());
    let unset = |index| error(CL_INVALID_KERNEL_ARGS, format_args!("argument {index} of kernel '{name}' is not set"));
    let arguments = (0..count).map(|index| kernel.arguments.get(&index).cloned().ok_or_else(|| unset(index)));
    let arguments = arguments.collect::<Result<_>>()?;
    driver.enqueue((queue, false), CL_COMMAND_NDRANGE_KERNEL, enqueuing, move |driver| {
        run(driver, &kernel, [groups, threads], arguments)
            .map_err(|faults| fail(CL_OUT_OF_RESOURCES, &kernel.interface.name, &faults))
    })
}

fn choose_group([x, ..]: [u32; 3], most: u32) -> [u32; 3] {
    [(1..=most).rev().find(|&size| x.is_multiple_of(size)).unwrap_or(1), 1, 1]
}

fn check_group(kernel: &Kernel, global: [u32; 3], group: [u32; 3], most: u32) -> Result {
    let fault = match kernel.interface.group_size {
        Some(required) if required != group => format!("it needs groups of {required:?}"),
        _ if group.into_iter().fold(1, u32::saturating_mul) > most => {
            format!("a group of it has at most {most} work-items")
        }
        _ if (0..3).any(|axis| global[axis].checked_rem(group[axis]) != Some(0)) => {
            format!("they do not divide {global:?}")
        }
        _ => return Ok(()),
    };
    let name = &kernel.interface.name;
    Err(error(
        CL_INVALID_WORK_GROUP_SIZE,
        format_args!("kernel '{name}' cannot be launched in groups of {group:?}: {fault}"),
    ))
}

fn run(
    driver: &mut Driver,
    kernel: &Kernel,
    [groups, threads]: [[u32; 3]; 2],
    arguments: Vec<KernelArgument>,
) -> std::result::Result<(), Diagnostics> {
    let ((module, number), name) = (kernel.module, &kernel.interface.name);
    output::flush_host();
    let ran =
        driver.session.launch(KernelLaunch { module, kernel: name, groups, threads, arguments }, &mut driver.console);
    let checked = driver.console.end_launch();
    output::print(&driver.session.take_printed());
    if let Some(executed) = ran.map_err(|fault| fault.told_of("the launch"))? {
        LaunchProfile::record(number, name, executed)?;
    }
    Ok(checked?)
}

fn fail(code: cl_int, kernel: &str, faults: &Diagnostics) -> Error {
    output::flush_host();
    output::say(faults);
    note_fault();
    error(code, format_args!("kernel '{kernel}' has failed"))
}
