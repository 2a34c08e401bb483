//! Kernels, and how the host passes their arguments.

use genx_dialects::Parameter;

use super::{
    common::{
        launch::{KernelSignature, reserve_barriers},
        subgroups::REQUIRED_LANES,
    },
    core::{Translator, argument_attribute, function_text, name_of, prelude::*, result_types},
    llvm, mlir,
};
use crate::OpLevel;

pub fn translate<'c>(translator: &Translator<'_, 'c>, source: Op<'c>) -> Result<'c> {
    translator.define(source, &translator.source.kernel_name(source), |kernel| {
        let (b, mut unit) = (translator.b, translator.kernel_unit(source, kernel)?);
        b.make_kernel(kernel, &[]);
        copy_resources(source, kernel, b).map_err(|refusal| source.error(refusal))?;
        describe_launch(source, kernel, translator.conventions.op_level, b).map_err(|refusal| source.error(refusal))?;
        let sources = Function(source).entry().arguments();
        limits::PARAMETERS.check(sources.len()).map_err(|limit| source.error(limit))?;

        let (mut frame, mut parameters, mut arguments) = (Frame::new(translator, &mut unit, 0), vec![], vec![]);
        for (index, argument) in sources.into_iter().enumerate() {
            let explain = |refusal: Refusal| refusal.about(format_args!("argument {index} of `{}`", name_of(source)));
            let mut signature = KernelSignature { s: &frame.site(source), parameters: &mut parameters };
            arguments.push(receive(&mut signature, index, argument).map_err(|refusal| source.error(explain(refusal)))?);
        }
        if !result_types(source).is_empty() {
            return Err(source.error("a kernel cannot return a value"));
        }
        llvm::composite::describe(source, &arguments, kernel, b)?;
        frame.unit.parameters = parameters;
        frame.translate_body(source, arguments.concat())?;
        b.op(Terminator::Return(vec![]));
        b.make_kernel(kernel, &unit.parameters);
        source_type(source).into_iter().for_each(|ty| b.set_attribute(kernel.0, Function::SOURCE_TYPE, ty));
        Ok(())
    })
}

/// Gives `kernel` the memory and the barriers that `source` asks for.
fn copy_resources<'c>(source: Op<'c>, kernel: Function<'c>, b: &Builder<'c>) -> Checked {
    let number = |name| {
        let ill_typed = || format!("`{name}` must be an integer from 0 to {}", u32::MAX);
        source.attribute::<Attr>(name).map(|given| given.get::<u32>().ok_or_else(ill_typed)).transpose()
    };
    for name in [Function::SLM_BYTES, Function::PRIVATE_BYTES] {
        number(name)?.into_iter().for_each(|bytes| b.set_attribute(kernel.0, name, bytes));
    }
    b.reserve(kernel, Function::SLM_BYTES, llvm::reserved_slm(source)?);
    reserve_barriers(kernel, llvm::named_barriers(source)?.max(number(Function::NAMED_BARRIERS)?.unwrap_or(0)), b)
}

/// Says whether `kernel` describes a work-item, and what `source` requires of its subgroups and its groups.
fn describe_launch<'c>(source: Op<'c>, kernel: Function<'c>, level: OpLevel, b: &Builder<'c>) -> Checked {
    let is_vector_code = ["VCFunction", "CMGenxMain"].iter().any(|key| function_text(source, key).is_some());
    let has_lanes = source.attribute::<Attr>(Function::LANES).is_some();
    // Vectorizing leaves no op that is yet to be imported. On any other kernel, the lanes are a request.
    let is_imported = |op: Op| ["genx.", "lsc.", "cf.", "func."].iter().any(|prefix| op.name().starts_with(prefix));
    let is_vectorized = has_lanes && is_imported(source) && source.descendants().into_iter().all(is_imported);
    let is_scalar = has_lanes || level == OpLevel::Lane && !is_vector_code;
    if Function(source).describes_work_item() || is_scalar && !is_vectorized {
        b.set_attribute(kernel.0, Function::WORK_ITEMS, ());
    } else if !is_vectorized {
        return Ok(());
    }
    if let Some(lanes) = [Function::LANES, REQUIRED_LANES].into_iter().find_map(|name| source.attribute::<Attr>(name)) {
        let fault = || Refusal::unsupported(format_args!("a subgroup has 8, 16 or 32 work-items, not {lanes}"));
        b.set_attribute(
            kernel.0,
            Function::LANES,
            lanes.get::<u32>().filter(|it| Function::LANE_COUNTS.contains(it)).ok_or_else(fault)?,
        );
    }
    let names = [Function::GROUP_SIZE, "reqd_work_group_size", "known_block_size", "gpu.known_block_size"];
    if let Some(size) = names.into_iter().find_map(|name| source.attribute::<Vec<i32>>(name)) {
        b.set_attribute(kernel.0, Function::GROUP_SIZE, size);
    }
    Ok(())
}

/// Adds the parameters that carry argument number `index`, and gives its parts.
fn receive<'c>(signature: &mut KernelSignature<'_, 'c>, index: usize, argument: Value<'c>) -> Checked<Vec<Value<'c>>> {
    if let Some(value) = llvm::receive_by_kind(signature, index, argument)? {
        return Ok(vec![value]);
    }
    match argument.ty().kind() {
        TypeKind::MemRef(memref) => mlir::receive_memref(signature, index, &memref),
        TypeKind::Pointer(space) => Ok(vec![llvm::receive_pointer(signature, index, space)?]),
        TypeKind::Struct(_) | TypeKind::Array(..) => llvm::receive_aggregate(signature, argument.ty()),
        _ => {
            let given = argument_attribute(signature.s.op, index, Function::PARAMETER);
            let parameter = given.map_or(Some(Parameter::VALUE), Attr::get);
            let parameter = parameter.ok_or("`genx.parameter` must be a `#genx.parameter<role = ...>`")?;
            let lanes = Lanes::of_any_width(argument.ty())?;
            Ok(vec![lanes.wrap(signature.s.b, signature.add(lanes.shape, parameter)?)])
        }
    }
}

/// What a launch checks its arrays against. A kernel that is imported again keeps it.
fn source_type(source: Op<'_>) -> Option<Type<'_>> {
    let is_memref = |ty: &Type| matches!(ty.kind(), TypeKind::MemRef(_));
    let takes_memref = |ty: &Type| ty.signature().is_some_and(|[inputs, _]| inputs.iter().any(is_memref));
    source.attribute("function_type").filter(takes_memref).or(source.attribute(Function::SOURCE_TYPE))
}
