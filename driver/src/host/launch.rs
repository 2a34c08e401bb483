//! What the runtime must know to read the parameters of a `gpu.launch_func`.

use genx_dialects::{
    Function, ParameterRole,
    ir::{Op, Type, TypeKind},
};
use genx_runtime::{HostArgument, KernelInterface};

use super::symbol;
use crate::{
    Compiled, Diagnostics, Refusal,
    signature::{self, Field},
};

/// The kernels of `module` that a host can launch.
pub fn describe(module: Op, compiled: &Compiled) -> Result<Vec<KernelInterface>, Diagnostics> {
    let lanes_per_thread = compiled.target.conventions.op_level.lanes_per_thread();
    let sources =
        compiled.kernels().filter_map(|(kernel, signature)| Some((kernel, signature, symbol(module, &kernel.name)?)));
    let kernels = sources.map(|(kernel, signature, source)| {
        // A `gpu.func`'s block also has an argument for each attribution.
        let mut declared = Function(source).entry().arguments();
        declared.truncate(source.attribute("function_type").and_then(Type::input_count).unwrap_or(declared.len()));
        let added = signature.arguments().nth(declared.len());
        let takes_shared_memory = added.is_some_and(|fields| signature::is_shared_address(fields[0].1));
        let declared = declared.into_iter().zip(signature.arguments());
        let arguments = declared.enumerate().map(|(index, (declared, fields))| {
            argument(declared.ty(), fields).ok_or_else(|| {
                let (name, what) = (&kernel.name, signature::describe(fields));
                let message = format!("argument {index} of `{name}` is {what}, which gpu.launch_func cannot pass");
                Diagnostics::error_at(source.location().position(), Refusal::unsupported(message))
            })
        });
        let arguments = arguments.collect::<Result<_, _>>()?;
        Ok(KernelInterface { name: kernel.name.clone(), lanes_per_thread, arguments, takes_shared_memory })
    });
    kernels.collect()
}

fn argument(ty: Type, fields: &[Field]) -> Option<HostArgument> {
    let (shape, parameter) = fields[0];
    let bits =
        |lane: Type| (if let TypeKind::Integer(bits) = lane.kind() { bits } else { shape.element.bits() }) as usize;
    match ty.kind() {
        TypeKind::MemRef(memref) => {
            Some(HostArgument::Memref { rank: memref.sizes.len(), takes_descriptor: fields.len() > 1 })
        }
        _ if signature::is_shared_address(parameter) => None,
        _ if !matches!(parameter.role, ParameterRole::Value | ParameterRole::Pointer) => None,
        TypeKind::Vector(_, lane) if bits(lane) > 64 => None,
        TypeKind::Vector(sizes, lane) => {
            let lanes = sizes.last().map_or(1, |&lanes| lanes as usize);
            Some(HostArgument::Value { rows: shape.lanes as usize / lanes, lanes, bits: bits(lane) })
        }
        // A complex number has two lanes, and a wide integer one for each 64 bits.
        _ => Some(HostArgument::Value { rows: 1, lanes: shape.lanes as usize, bits: bits(ty).min(64) }),
    }
}
