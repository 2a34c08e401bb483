//! The SPIR-V that carries our vISA, as inline assembly, through Intel's vector compiler to its finalizer.
//!
//! That compiler does not look into the assembly. It derives the binary's `.ze_info` from the function around it, so
//! this wrapper must ask for exactly what the assembly uses.

mod assembly;
mod functions;
mod globals;
mod indirect;
mod name;
mod parameters;
mod refuse;
mod system;
mod writer;

pub(crate) use self::indirect::result_of;
use genx_diagnostics::Diagnostics;
use genx_visa::{Device, InputKind, Kernel, Operation};
use rspirv::{
    dr::Operand,
    spirv::{Decoration, ExecutionMode, ExecutionModel, FunctionControl, StorageClass, Word},
};

use crate::{Job, ParameterType, job::EntryPoint, work_items::added_arguments};
use assembly::Assembly;
use functions::Functions;
use writer::{Value, Writer, Written};

/// What [`InputKind::PrivateBase`] promises.
const PRIVATE_ALIGNMENT: u32 = 64;

/// The intrinsic for the print buffer, and what older compilers call it. None knows both names.
pub(crate) const PRINT_BUFFER: &str = "llvm.vc.internal.print.buffer";
pub(crate) const OLD_PRINT_BUFFER: &str = "llvm.genx.print.buffer";

impl Job<'_> {
    /// A SPIR-V module with all kernels. Build it with [`Self::build_options`].
    pub fn spirv(&self) -> Result<Vec<u8>, Diagnostics> {
        self.program.kernels.iter().try_for_each(refuse::work_items)?;
        let job = Job { program: &*self.readable()?, ..self.clone() };
        module(&job, &Vec::from_iter(job.entries()), PRINT_BUFFER)
    }
}

pub(crate) fn module(job: &Job, entries: &[EntryPoint], print_buffer: &str) -> Result<Vec<u8>, Diagnostics> {
    let (&Job { program, device, .. }, mut writer) = (job, Writer::new());
    let kernels = entries.iter().map(|&(kernel, _)| kernel);
    kernels.clone().try_for_each(|kernel| refuse::check(kernel, job))?;
    let strings = globals::declare(&mut writer, &program.globals)?;
    let functions = Functions::declare(&mut writer, program, kernels, device);
    functions.define(&mut writer, device).expect("the wrapper's blocks are well formed");
    for &entry in entries {
        name::check(entry.0)?;
        wrap(&mut writer, entry, &functions, job, print_buffer, strings).expect("the wrapper's blocks are well formed");
    }
    Ok(writer.finish())
}

fn wrap(
    writer: &mut Writer,
    (kernel, parameters): EntryPoint,
    functions: &Functions,
    job: &Job,
    print_buffer: &str,
    strings: Option<Word>,
) -> Written {
    let device = job.device;
    let (assembly, reached) = (Assembly::of(kernel, device), functions.program.reached_from(kernel));
    // A thread starts with denormals flushed, so that mode costs the wrapper least.
    let denormals =
        if assembly.needs_denormals { ExecutionMode::DenormPreserve } else { ExecutionMode::DenormFlushToZero };
    let added = added_arguments(kernel, device);
    let all = Vec::from_iter(added.iter().map(|added| added.ty.clone()).chain(parameters.iter().cloned()));
    let mut arguments = begin_kernel(writer, &reached, &all, denormals)?.into_iter();
    let given: Vec<_> = added
        .iter()
        .zip(&mut arguments)
        .filter_map(|(added, value)| Some((added.meaning.as_ref()?.0, value)))
        .collect();
    let given = |kind| given.iter().find(|given| given.0 == kind).map(|given| given.1);
    let private_base = private_base(writer, kernel, given(InputKind::PrivateBase))?;
    strings
        .filter(|_| kernel.takes(InputKind::PrintBuffer))
        .map_or(Ok(()), |function| globals::mention(writer, function))?;
    let mut inputs = vec![];
    for input in &kernel.inputs {
        inputs.push(match input.kind {
            InputKind::Argument => arguments.next().expect("there is a parameter for each argument"),
            InputKind::PrivateBase => private_base.expect("the kernel has that input"),
            kind if let Some(value) = given(kind) => value,
            // The assembly takes them from their registers.
            InputKind::LocalId if !added.is_empty() => {
                let ty = writer.integers(32, 1);
                writer.assembly("", Some(ty), &[])?
            }
            InputKind::ImplicitArguments => unreachable!("our stack calls pass what they need themselves"),
            InputKind::PrintBuffer => {
                let ty = writer.integers(64, 1);
                writer.intrinsic(print_buffer, Some(ty), &[])?
            }
            InputKind::Bound => unreachable!("only a kernel that is refused keeps these"),
            InputKind::LocalId => coordinates(writer, "local.id16", 16)?,
            InputKind::LocalSize => coordinates(writer, "local.size", 32)?,
            InputKind::GroupCount => coordinates(writer, "group.count", 32)?,
        });
    }
    writer.assembly(&register_size_guard(device), None, &[])?;
    writer.assembly(&assembly.operands, None, &inputs)?;
    for piece in &assembly.code {
        writer.assembly(piece, None, &[])?;
    }

    // Our code has ended the thread, so what follows shows in the metadata and makes no instruction.
    functions.mention_callees(writer, kernel)?;
    system::mention(writer, &reached)?;
    system::mention_width(writer, kernel)?;
    if indirect::has_indirect_access(job.written.kernel(&kernel.name).unwrap_or(kernel), parameters) {
        system::mention_indirect_access(writer)?;
    }
    if let Some(lanes) = device.dpas_lanes
        && has(&reached, |operation| matches!(operation, Operation::Dpas(_) | Operation::Dpasw(_)))
    {
        if must_not_fuse(&reached, device) {
            // One under a branch makes Intel's compiler turn fusion off.
            in_some_threads(writer, |writer| mention_dpas(writer, lanes))?;
        } else {
            mention_dpas(writer, lanes)?;
        }
    }
    for piece in &assembly.ending {
        writer.assembly(piece, None, &[])?;
    }
    writer.builder.ret()?;
    writer.builder.end_function()
}

/// Does not build for a device with registers of another size, on which every region would mean other elements.
fn register_size_guard(device: &Device) -> String {
    format!(".decl only_for_{} v_type=G type=ud num_elts=1 / (%sizeof GRF == {})\n", device.name, device.grf_bytes)
}

/// Fused EUs must reach a `dpas` together, and `dpasw` needs them fused. `reached` is a kernel with its functions.
pub(crate) fn must_not_fuse(reached: &[&Kernel], device: &Device) -> bool {
    device.fused_eus
        && has(reached, |operation| matches!(operation, Operation::Dpas(_)))
        && !has(reached, |operation| matches!(operation, Operation::Dpasw(_)))
        && has(reached, |operation| {
            matches!(operation, Operation::Jump(_) | Operation::Goto(_) | Operation::StackCall(..))
        })
}

fn has(bodies: &[&Kernel], is_wanted: impl Fn(&Operation) -> bool) -> bool {
    bodies.iter().flat_map(|body| &body.instructions).any(|instruction| is_wanted(&instruction.operation))
}

/// Opens the kernel's function and its first block, and returns its arguments.
fn begin_kernel(
    writer: &mut Writer,
    reached: &[&Kernel],
    parameters: &[ParameterType],
    denormals: ExecutionMode,
) -> Written<Vec<Value>> {
    let kernel = reached[0];
    let types: Vec<_> = parameters.iter().map(|parameter| parameters::ty(writer, parameter)).collect();
    let b = &mut writer.builder;
    let void = b.type_void();
    let function_type = b.type_function(void, types.iter().copied());
    let function = b.begin_function(void, None, FunctionControl::NONE, function_type)?;
    b.entry_point(ExecutionModel::Kernel, function, &kernel.name, []);
    b.decorate(function, Decoration::VectorComputeFunctionINTEL, []);
    b.execution_mode(function, ExecutionMode::SharedLocalMemorySizeINTEL, [kernel.slm_bytes.next_multiple_of(1024)]);
    for bits in [16, 32, 64] {
        b.execution_mode(function, denormals, [bits]);
    }
    system::declare_barriers(b, function, reached);
    let arguments = types.into_iter().map(|ty| Ok(Value { id: b.function_parameter(ty)?, ty }));
    let arguments = arguments.collect::<Written<Vec<_>>>()?;
    b.begin_block(None)?;
    arguments
        .into_iter()
        .zip(parameters)
        .map(|(argument, parameter)| parameters::operand(writer, argument, parameter))
        .collect()
}

fn coordinates(writer: &mut Writer, name: &str, bits: u32) -> Written<Value> {
    let ty = writer.integers(bits, 3);
    writer.intrinsic(&format!("llvm.genx.{name}.v3i{bits}"), Some(ty), &[])
}

/// The private memory that Intel's compiler must allow the kernel, with its own room for alignment.
pub(crate) fn stack_bytes(kernel: &Kernel) -> u32 {
    private_array_bytes(kernel) + PRIVATE_ALIGNMENT
}

pub(crate) fn private_array_bytes(kernel: &Kernel) -> u32 {
    kernel.private_bytes.max(1).next_multiple_of(PRIVATE_ALIGNMENT)
}

/// The address of the thread's private memory, if the kernel has any: a part of that of `all` threads, or a local array.
fn private_base(writer: &mut Writer, kernel: &Kernel, all: Option<Value>) -> Written<Option<Value>> {
    if !kernel.takes(InputKind::PrivateBase) {
        return Ok(None);
    }
    let (byte, address) = (writer.integers(8, 1), writer.integers(64, 1));
    let length = writer.constant(private_array_bytes(kernel));
    if let Some(all) = all {
        let thread = writer.intrinsic("llvm.genx.get.hwid", Some(length.ty), &[])?;
        let b = &mut writer.builder;
        let [thread, length] = [b.u_convert(address, None, thread.id)?, b.u_convert(address, None, length.id)?];
        let offset = b.i_mul(address, None, thread, length)?;
        return Ok(Some(Value { id: b.i_add(address, None, all.id, offset)?, ty: address }));
    }
    let b = &mut writer.builder;
    let array = b.type_array(byte, length.id);
    let pointer = b.type_pointer(None, StorageClass::Function, array);
    let variable = b.variable(pointer, None, StorageClass::Function, None);
    b.decorate(variable, Decoration::Alignment, [Operand::LiteralBit32(PRIVATE_ALIGNMENT)]);
    Ok(Some(Value { id: b.convert_ptr_to_u(address, None, variable)?, ty: address }))
}

/// One row of an 8-bit `dpas`. Its operands come from assembly and its result goes there, so that nothing folds it.
fn mention_dpas(writer: &mut Writer, lanes: u32) -> Written {
    const SIGNED_BYTES: u32 = 8;
    let sizes = [lanes, 8 * lanes, 8];
    let mut arguments = vec![];
    for size in sizes {
        let ty = writer.integers(32, size);
        arguments.push(writer.assembly("", Some(ty), &[])?);
    }
    let (depth, rows, signed) = (8, 1, 1);
    arguments.extend([SIGNED_BYTES, SIGNED_BYTES, depth, rows, signed, signed].map(|number| writer.constant(number)));
    let [c, b, a] = sizes;
    let name = format!("llvm.genx.dpas2.v{c}i32.v{c}i32.v{b}i32.v{a}i32");
    let result = writer.intrinsic(&name, Some(arguments[0].ty), &arguments)?;
    writer.assembly("", None, &[result]).map(drop)
}

/// Writes `body` under a branch on the group's id.
fn in_some_threads(writer: &mut Writer, body: impl FnOnce(&mut Writer) -> Written) -> Written {
    let zero = writer.constant(0);
    let group = writer.intrinsic("llvm.genx.group.id.x", Some(zero.ty), &[])?;
    let b = &mut writer.builder;
    let boolean = b.type_bool();
    let condition = b.i_equal(boolean, None, group.id, zero.id)?;
    let (taken, after) = (b.id(), b.id());
    b.branch_conditional(condition, taken, after, [])?;
    b.begin_block(Some(taken))?;
    body(writer)?;
    writer.builder.branch(after)?;
    writer.builder.begin_block(Some(after)).map(drop)
}
