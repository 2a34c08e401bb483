//! The options that say how to make a device binary, which `genx-translate` and the Python package share.

use std::path::PathBuf;

use clap::Args;
use genx_driver::{Compiled, Ocloc};

use crate::{Result, files};

#[derive(Args)]
#[command(next_help_heading = "Intel's finalizer")]
pub struct Finishing {
    /// Intel's offline compiler [default: $GENX_OCLOC, or ocloc on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    ocloc: Option<PathBuf>,

    /// Kill ocloc if one run takes longer; 0 is no limit [default: $GENX_OCLOC_TIMEOUT, or 300]
    #[arg(long, value_name = "SECONDS")]
    ocloc_timeout: Option<u64>,

    /// Flags to pass on, apart by spaces; may be repeated
    #[arg(long, visible_alias = "Xfinalizer", value_name = "FLAGS", allow_hyphen_values = true)]
    pub(crate) finalizer_option: Vec<String>,

    /// Start each kernel with its id and a breakpoint, for a debugger
    #[arg(long)]
    pub(crate) debuggable: bool,

    /// Leave out the workaround for NoMask instructions in divergent code on fused EUs
    #[arg(long)]
    pub(crate) no_mask_workaround: bool,

    /// Let it widen byte variables even where registers are short
    #[arg(long)]
    no_widening_hints: bool,

    /// Show all the flags that it runs with; needs ocloc
    #[arg(long)]
    pub(crate) print_finalizer_options: bool,

    /// Keep its vISA, listing and other intermediate files here; needs ocloc
    #[arg(long, value_name = "FOLDER")]
    pub(crate) dump: Option<PathBuf>,
}

impl Finishing {
    pub fn ocloc(&self) -> Ocloc {
        let mut ocloc = Ocloc::find(self.ocloc.clone());
        self.ocloc_timeout.into_iter().for_each(|seconds| ocloc.set_timeout(seconds));
        self.dump.iter().for_each(|folder| ocloc.dump_to(folder.clone()));
        if self.no_mask_workaround {
            ocloc.drop_mask_workaround();
        }
        ocloc
    }

    pub fn apply(&self, compiled: &mut Compiled) -> Result {
        let debugging = self.debuggable.then_some("-addKernelID -setstartbp");
        let mut flags = debugging.into_iter().chain(self.finalizer_option.iter().map(String::as_str));
        flags.try_for_each(|flags| compiled.pass_to_finalizer(flags))?;
        if self.no_widening_hints {
            compiled.drop_widening_hints();
        }
        Ok(())
    }

    pub fn show_flags(&self, compiled: &Compiled) -> Result {
        if self.print_finalizer_options {
            let listing = String::from_utf8_lossy(&self.ocloc().listing(compiled)?).into_owned();
            let flags = listing.lines().find_map(|line| line.strip_prefix("//.full_options")).unwrap_or_default();
            files::say(format_args!("finalizer options: {}", flags.trim_matches([' ', '"'])));
        }
        Ok(())
    }
}
