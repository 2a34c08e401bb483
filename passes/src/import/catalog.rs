//! The state of each intrinsic, and the manual's page about them.

use std::{collections::BTreeMap, fmt::Write};

use super::{core::Rule, translate::RULES};

/// The intrinsics whose messages go to a fixed-function unit, by the starts of their names.
const NOT_SIMULATED: [&str; 6] = ["sample", "load", "3d.", "avs", "va.", "raw.send"];

/// The sections of the page: the start of a row's name, and how the source spells it.
const SECTIONS: [(&str, &str); 4] = [
    ("llvm.genx.", "llvm.genx."),
    ("llvm.intr.", "llvm."),
    ("llvm.vc.internal.", "llvm.vc.internal."),
    ("__spirv_", "__spirv_"),
];

/// `docs/reference/intrinsics.md`.
pub fn intrinsics_page() -> String {
    let state = |(name, rule): (&'static str, Rule)| {
        let own = name.strip_prefix("llvm.genx.").or(name.strip_prefix("llvm.vc.internal.")).unwrap_or_default();
        match rule {
            Rule::Refused(reason) => (name, format!("refused: {reason}")),
            _ if NOT_SIMULATED.iter().any(|start| own.starts_with(start)) => (name, "emitted".to_owned()),
            _ => (name, "emitted, simulated".to_owned()),
        }
    };
    let states: BTreeMap<_, _> = RULES.all().map(state).collect();
    let mut page = "# Intrinsics\n\n\
        <!-- Generated from the import tables. Refresh it with `GENX_UPDATE_DOCS=1 cargo test -p genx-tests manual`. -->\n\n\
        Each name is given without its types. *Emitted* means that it compiles for every device that has the feature, and\n\
        is a located error on the others. *Simulated* means that the [simulator](simulator.md) runs the result.\n\
        Every public `llvm.genx` intrinsic is listed; of the other kinds, what is not listed is refused.\n\
        [inputs.md](inputs.md) has the limits of single intrinsics.\n"
        .to_owned();
    for (start, spelling) in SECTIONS {
        _ = write!(page, "\n## `{spelling}*`\n\n| Name | State |\n|---|---|\n");
        for (name, state) in states.iter().filter_map(|(name, state)| Some((name.strip_prefix(start)?, state))) {
            _ = writeln!(page, "| `{spelling}{name}` | {state} |");
        }
    }
    page
}
