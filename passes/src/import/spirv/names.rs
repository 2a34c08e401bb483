//! From the name of a function to that of its rule.

use crate::import::core::Rules;

/// OpenCL C's functions that are SPIR-V's instructions with the same operands. Where there are three, they are for signed
/// integers, unsigned ones and floats.
#[rustfmt::skip]
const RENAMED: &[(&str, &[&str])] = &[
    ("get_global_id", &["BuiltInGlobalInvocationId"]), ("get_local_id", &["BuiltInLocalInvocationId"]),
    ("get_group_id", &["BuiltInWorkgroupId"]), ("get_global_size", &["BuiltInGlobalSize"]),
    ("get_local_size", &["BuiltInWorkgroupSize"]), ("get_enqueued_local_size", &["BuiltInWorkgroupSize"]),
    ("get_num_groups", &["BuiltInNumWorkgroups"]), ("get_global_offset", &["BuiltInGlobalOffset"]),
    ("get_global_linear_id", &["BuiltInGlobalLinearId"]), ("get_local_linear_id", &["BuiltInLocalInvocationIndex"]),
    ("get_sub_group_id", &["BuiltInSubgroupId"]), ("get_sub_group_local_id", &["BuiltInSubgroupLocalInvocationId"]),
    ("get_sub_group_size", &["BuiltInSubgroupSize"]), ("get_max_sub_group_size", &["BuiltInSubgroupMaxSize"]),
    ("get_num_sub_groups", &["BuiltInNumSubgroups"]), ("get_enqueued_num_sub_groups", &["BuiltInNumSubgroups"]),
    ("isnan", &["IsNan"]), ("isinf", &["IsInf"]), ("isfinite", &["IsFinite"]), ("isnormal", &["IsNormal"]),
    ("signbit", &["SignBitSet"]), ("isequal", &["FOrdEqual"]), ("isnotequal", &["FUnordNotEqual"]),
    ("isless", &["FOrdLessThan"]), ("islessequal", &["FOrdLessThanEqual"]), ("isgreater", &["FOrdGreaterThan"]),
    ("isgreaterequal", &["FOrdGreaterThanEqual"]), ("islessgreater", &["FOrdNotEqual"]), ("isordered", &["Ordered"]),
    ("isunordered", &["Unordered"]), ("any", &["Any"]), ("all", &["All"]), ("dot", &["Dot"]), ("bit_reverse", &["BitReverse"]),
    ("min", &["ocl_s_min", "ocl_u_min", "ocl_fmin"]), ("max", &["ocl_s_max", "ocl_u_max", "ocl_fmax"]),
    ("clamp", &["ocl_s_clamp", "ocl_u_clamp", "ocl_fclamp"]), ("read_imagef", &["ImageRead"]), ("read_imagei", &["ImageRead"]),
    ("read_imageui", &["ImageRead"]), ("write_imagef", &["ImageWrite"]), ("write_imagei", &["ImageWrite"]),
    ("write_imageui", &["ImageWrite"]),
];

/// The conversion from each kind of number to each other.
const CONVERSIONS: [[&str; 3]; 3] = [
    ["SConvert", "SatConvertSToU", "ConvertSToF"],
    ["SatConvertUToS", "UConvert", "ConvertUToF"],
    ["ConvertFToS", "ConvertFToU", "FConvert"],
];

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Signed,
    Unsigned,
    Float,
}

/// The name of a function as C++ mangles it, and the rest.
pub fn demangled(callee: &str) -> Option<(&str, &str)> {
    let rest = callee.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

/// What the first parameter holds or points to.
pub fn first_parameter(callee: &str) -> Option<Number> {
    let mut rest = demangled(callee)?.1;
    loop {
        rest = match rest.as_bytes() {
            [b'P' | b'K' | b'V', ..] => &rest[1..],
            [b'U', length @ b'1'..=b'9', ..] => rest.get(2 + usize::from(length - b'0')..)?,
            [b'D', b'v', ..] => rest.split_once('_')?.1,
            [b'c' | b'a' | b's' | b'i' | b'l' | b'x', ..] => return Some(Number::Signed),
            [b'h' | b't' | b'j' | b'm' | b'y' | b'b', ..] => return Some(Number::Unsigned),
            [b'f' | b'd' | b'D', ..] => return Some(Number::Float),
            _ => return None,
        };
    }
}

/// The row for a call of a builtin.
pub fn builtin_name(callee: &str, rules: &Rules) -> Option<String> {
    let name = demangled(callee).map(|(name, _)| name).or(callee.starts_with("__spirv_").then_some(callee))?;
    if name.starts_with("__spirv_") {
        // Some also name their result type.
        return name.split("_R").next().map(str::to_owned).filter(|name| name != "__spirv").or(Some(name.to_owned()));
    }
    // The rest names a scope, and the clock is the same for all.
    if name.starts_with("clock_read_") {
        return Some("__spirv_ReadClockKHR".into());
    }
    let kind = first_parameter(callee).unwrap_or(Number::Signed);
    if let Some((_, names)) = RENAMED.iter().find(|row| row.0 == name) {
        return Some(format!("__spirv_{}", names.get(kind as usize).unwrap_or(&names[0])));
    }
    if let Some(to) = name.strip_prefix("convert_") {
        let is_float = ["half", "float", "double"].iter().any(|float| to.starts_with(float));
        let to = if is_float {
            Number::Float
        } else if to.starts_with('u') {
            Number::Unsigned
        } else {
            Number::Signed
        };
        return Some(format!("__spirv_{}", CONVERSIONS[kind as usize][to as usize]));
    }
    let sign = if kind == Number::Signed { "s" } else { "u" };
    let sized = name.strip_suffix(|digit: char| digit.is_ascii_digit()).map(|stem| stem.trim_end_matches('1'));
    let candidates = [
        format!("__spirv_ocl_{name}"),
        format!("__spirv_ocl_{sign}_{name}"),
        format!("__spirv_ocl_{}n", sized.filter(|stem| stem.starts_with('v')).unwrap_or_default()),
        format!("opencl.{}", name.replace("atom_", "atomic_").trim_end_matches("_explicit")),
    ];
    candidates.into_iter().find(|name| rules.get(name).is_some())
}
