//! Mends and checks the binary that `ocloc` writes.

use genx_diagnostics::Checked;
use genx_isa::Isa;
use genx_visa::{Global, InputKind};
use genx_zebin::{AddressMode, AddressSpace, KernelInfo, MemoryKind, PayloadKind, SectionKind, Zebin};

use crate::{
    Job, ParameterType, job::EntryPoint, quirks::Quirks, spirv::must_not_fuse, waits::guard_addresses, work_items,
};

pub(crate) fn mend(bytes: Vec<u8>, Job { program, device, .. }: &Job) -> Checked<Zebin> {
    let mut module = Zebin::read(bytes)?.into_module();
    // On another GPU, the driver would build the kernels again from this, without a word.
    module.sections.iter_mut().filter(|section| section.kind == SectionKind::Spirv).for_each(|it| it.bytes.clear());
    // Older compilers cannot be made to ask for that.
    for KernelInfo { name, execution_env, .. } in &mut module.info.kernels {
        execution_env.require_disable_eufusion |=
            program.kernel(name).is_some_and(|kernel| must_not_fuse(&program.reached_from(kernel), device));
    }
    for built in &mut module.info.kernels {
        let declared = module.info.kernels_misc_info.iter_mut().find(|declared| declared.name == built.name);
        program
            .kernel(&built.name)
            .into_iter()
            .zip([declared])
            .for_each(|(kernel, declared)| work_items::describe(kernel, device, built, declared));
    }
    if let Some(isa) = Isa::of(device).filter(|_| Quirks::of(device).is_known_to_debian) {
        let mut code = module.sections.iter_mut().filter(|section| section.kernel().is_some());
        code.try_for_each(|section| guard_addresses(isa, &mut section.bytes))?;
    }
    Zebin::write(&module)
}

/// What the kernel needs and a runtime that believes the `built` one would not give it.
pub(crate) fn unmet_need((kernel, parameters): EntryPoint, built: &KernelInfo) -> Option<String> {
    let KernelInfo { execution_env, payload_arguments, .. } = built;
    let shared_pointers = payload_arguments.iter().filter(|each| each.addrmode == Some(AddressMode::Slm)).count();
    let has_print_buffer = payload_arguments.iter().any(|each| each.arg_type == PayloadKind::PrintfBuffer);
    if shared_pointers != parameters.iter().filter(|each| **each == ParameterType::Pointer(AddressSpace::Local)).count()
    {
        Some("takes a pointer to shared local memory".to_owned())
    } else if execution_env.slm_size < kernel.slm_bytes {
        Some(format!("needs {} bytes of shared local memory", kernel.slm_bytes))
    } else if kernel.takes(InputKind::PrivateBase)
        && built.thread_bytes(MemoryKind::Global) < kernel.private_bytes.into()
    {
        Some(format!("needs {} bytes of private memory", kernel.private_bytes))
    } else if execution_env.barrier_count < kernel.barriers_in_use() {
        Some(format!("needs {} barriers", kernel.barriers_in_use()))
    } else if kernel.takes(InputKind::PrintBuffer) && !has_print_buffer {
        Some("needs the print buffer".to_owned())
    } else {
        None
    }
}

/// Whether the `built` globals hold this one as the code expects.
pub(crate) fn is_placed(global: &Global, built: &[Global]) -> bool {
    built.iter().any(|other| {
        (&other.name, other.kind, &other.pointers) == (&global.name, global.kind, &global.pointers)
            && other.align >= global.align
            && other.image().starts_with(&global.image())
    })
}
