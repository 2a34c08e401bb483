//! The instructions that vISA has and the model lacks.

/// Each family, and its mnemonics. A `*` stands for any ending.
const FAMILIES: &[(&str, &str)] = &[
    ("a sampler instruction", "sample* load load_* resinfo"),
    ("a video instruction", "vme_*"),
    ("a raw send", "raw_send*"),
    ("a typed message", "typed_atomic lsc_read_state_info lsc_read_surface_info"),
    ("a graphics message", "rt_read* rt_write* urb_write*"),
    ("an obsolete message", "gather scatter"),
    (
        "a special LSC message",
        "lsc_load_status lsc_load_quad_* lsc_store_quad_* lsc_store_uncompressed lsc_ccs_update lsc_apndctr_* \
         lsc_extended_cache_ctrl",
    ),
    ("a debugger's instruction", "breakpoint"),
    ("an instruction of other devices", "tanh sigm asin acos atan shfl_idx4 lfsr bdpas dnscl lsc_atomic_bf*"),
];

/// What kind of instruction `mnemonic` is, if it is one of these.
pub(super) fn family(mnemonic: &str) -> Option<&'static str> {
    let mut parts = mnemonic.split('.');
    let name = parts.next()?;
    if name.starts_with("lsc_") && parts.next() == Some("tgm") {
        return Some("a typed message");
    }
    let matches = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
    FAMILIES.iter().find(|(_, patterns)| patterns.split(' ').any(matches)).map(|&(family, _)| family)
}
