//! The state of each intrinsic, and the manual's page about them.

use std::{collections::BTreeMap, fmt::Write};

use super::rules::{self, expand};

/// Names as in a row, and why they have no rule. A rule wins over an entry here.
const REFUSED: &[(&str, &str)] = &[
    (
        "llvm.genx.{bdpas,lfsr,biased.rounding.hf8,4bit.downconvert,packed.4bit.upconvert.lut,raw.sendg} \
         llvm.genx.mxfp.{reduce.32x32,linearize}",
        "only devices after ptl have it",
    ),
    ("llvm.genx.{aaaabegin,zzzzend}", "it only marks an end of Intel's list"),
    (
        "llvm.genx.{alloca,jump.table,convert.addr,add.addr}",
        "only the late passes of Intel's compiler give it a meaning",
    ),
    ("llvm.genx.lane.id", "it belongs to CM's SIMD fork, which runs scalar code in each lane"),
    (
        "llvm.genx.get.scoreboard.{bti,deltas,depcnt}",
        "only the CM runtime has a scoreboard, and a device binary cannot ask for one",
    ),
    ("llvm.genx.transpose.ld", "vISA has no such instruction"),
    ("llvm.intr.{s,u}{mul,div}.fix{,.sat}", "fixed-point arithmetic must be expanded first"),
];

/// The intrinsics whose messages go to a fixed-function unit, by the starts of their names.
const NOT_SIMULATED: [&str; 6] = ["sample", "load", "3d.", "avs", "va.", "raw.send"];

fn refusals() -> impl Iterator<Item = (String, &'static str)> {
    REFUSED
        .iter()
        .flat_map(|&(names, reason)| names.split_whitespace().flat_map(expand).map(move |name| (name, reason)))
}

/// Why the op or intrinsic of this name is refused, if that is known.
pub fn refusal(name: &str) -> Option<&'static str> {
    refusals().find(|refusal| refusal.0 == name).map(|refusal| refusal.1)
}

/// The sections of the page: the start of a row's name, and how the source spells it.
const SECTIONS: [(&str, &str); 4] = [
    ("llvm.genx.", "llvm.genx."),
    ("llvm.intr.", "llvm."),
    ("llvm.vc.internal.", "llvm.vc.internal."),
    ("__spirv_", "__spirv_"),
];

/// `docs/intrinsics.md`.
pub fn intrinsics_page() -> String {
    let mut states: BTreeMap<_, _> = refusals().map(|(name, reason)| (name, format!("refused: {reason}"))).collect();
    for name in rules::names() {
        let own = name.strip_prefix("llvm.genx.").or(name.strip_prefix("llvm.vc.internal.")).unwrap_or_default();
        let is_simulated = !NOT_SIMULATED.iter().any(|start| own.starts_with(start));
        states.insert(name.to_owned(), if is_simulated { "emitted, simulated" } else { "emitted" }.to_owned());
    }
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
