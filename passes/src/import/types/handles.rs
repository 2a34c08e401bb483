//! The ways in which LLVM IR says that a value is a buffer, an image or a sampler.

use genx_dialects::{ParameterRole, SurfaceAccess, ir::Type};

pub type Handle = (ParameterRole, SurfaceAccess);

/// In SPIR-V's order, with the endings of OpenCL's type names.
const ACCESSES: [(SurfaceAccess, &str); 3] =
    [(SurfaceAccess::ReadOnly, "_ro"), (SurfaceAccess::WriteOnly, "_wo"), (SurfaceAccess::ReadWrite, "_rw")];
const SAMPLER: Handle = (ParameterRole::Sampler, SurfaceAccess::ReadWrite);

/// Reads a `VCArgumentDesc`, such as `image2d_t read_only`.
pub fn of_description(text: &str) -> Option<Handle> {
    let access = text.split_whitespace().find_map(SurfaceAccess::from_keyword);
    Some((
        text.split_whitespace().find_map(|word| role(word.strip_suffix("_t")?))?,
        access.unwrap_or(SurfaceAccess::ReadWrite),
    ))
}

/// Reads the name of what a typed pointer points to, such as `opencl.image2d_ro_t` or `spirv.Image._void_1_0_0_0_0_0_0`.
pub fn of_pointee(name: &str) -> Option<Handle> {
    let mut words = name.split('.');
    match (words.next()?, words.next()?) {
        ("spirv", kind) => of_spirv(kind, words.next().unwrap_or_default().split('_')),
        ("opencl" | "intel", name) => {
            let name = name.strip_suffix("_t")?;
            let qualified = ACCESSES.iter().find_map(|&(access, ending)| Some((name.strip_suffix(ending)?, access)));
            let (name, access) = qualified.unwrap_or((name, SurfaceAccess::ReadWrite));
            Some((role(name)?, access))
        }
        _ => None,
    }
}

/// Reads a target extension type, such as `target("spirv.BufferSurfaceINTEL", 2)`.
pub fn of_target_type(ty: Type) -> Option<Handle> {
    let text = ty.to_string();
    let (kind, parameters) = text.strip_prefix("!llvm.target<\"spirv.")?.split_once('"')?;
    of_spirv(kind, parameters.split([',', ' ', '>']))
}

fn role(name: &str) -> Option<ParameterRole> {
    ParameterRole::from_keyword(name).filter(|role| role.state().is_some())
}

/// The numbers among `operands` are those of the SPIR-V type.
fn of_spirv<'a>(kind: &str, operands: impl Iterator<Item = &'a str>) -> Option<Handle> {
    use ParameterRole::*;
    let numbers: Vec<usize> = operands.filter_map(|word| word.parse().ok()).collect();
    let access = |position: usize, default| Some(ACCESSES.get(numbers.get(position).copied().unwrap_or(default))?.0);
    let role = match (kind, &numbers[..]) {
        ("Sampler", _) => return Some(SAMPLER),
        ("BufferSurfaceINTEL", _) => return Some((Buffer, access(0, 2)?)),
        // The dimensionality, the depth, and whether it is an array.
        ("Image", [0, _, 0, ..]) => Image1d,
        ("Image", [0, _, 1, ..]) => Image1dArray,
        ("Image", [1, _, 0, ..]) => Image2d,
        ("Image", [1, _, 1, ..]) => Image2dArray,
        ("Image", [2, _, 0, ..]) => Image3d,
        ("Image", [5, _, 0, ..]) => Image1dBuffer,
        _ => return None,
    };
    Some((role, access(6, 0)?))
}
