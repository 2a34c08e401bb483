//! Intel's offline compiler, run as a subprocess: it holds the finalizer that turns vISA into native code.

use std::{
    env, fmt, fs,
    path::{Path, PathBuf},
};

use genx_diagnostics::{Diagnostics, Refusal};
use genx_system::{Staged, Temporary};
use genx_visa::NativeOrigin;
use genx_zebin::Zebin;

use crate::{
    Job, binary, origins,
    run::{self, Built, Runs},
};

pub(crate) const HOW_TO_GET: &str = "Debian 12's package intel-opencl-icd has an ocloc for skl, tgllp, dg2 and pvc. For a newer \
    one, run scripts/current-ocloc in genx's source, or install intel-ocloc from \
    https://github.com/intel/compute-runtime/releases. Name it with --ocloc or GENX_OCLOC";

/// Is set in `ocloc`'s environment, so that a `genx-ocloc` in its place does not call itself without end.
pub const FINISHING_VARIABLE: &str = "GENX_FINISHING";

/// The `ocloc` program.
#[derive(Clone, Debug)]
pub struct Ocloc {
    pub(crate) program: PathBuf,
    dump_folder: Option<PathBuf>,
    pub(crate) has_mask_workaround: bool,
    pub(crate) timeout_seconds: Option<u64>,
}

impl Ocloc {
    /// The program that is named, or else the one in `GENX_OCLOC`, or else Intel's `ocloc` on the `PATH`.
    pub fn find(named: Option<PathBuf>) -> Self {
        let from_environment = || env::var_os("GENX_OCLOC").filter(|path| !path.is_empty()).map(PathBuf::from);
        let program = named.or_else(from_environment).or_else(behind_ours).unwrap_or_else(|| "ocloc".into());
        Self { program, dump_folder: None, has_mask_workaround: true, timeout_seconds: None }
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    /// Kills each run that takes longer, and fails; 0 is no limit. The default is `GENX_OCLOC_TIMEOUT`, or else 300.
    pub fn set_timeout(&mut self, seconds: u64) {
        self.timeout_seconds = Some(seconds);
    }

    /// Has [`Self::zebin`] keep the intermediate files of Intel's compiler in `folder`.
    pub fn dump_to(&mut self, folder: PathBuf) {
        self.dump_folder = Some(folder);
    }

    /// Leaves out the finalizer's workaround for NoMask instructions in divergent code on fused EUs.
    pub fn drop_mask_workaround(&mut self) {
        self.has_mask_workaround = false;
    }

    /// The device binary with all kernels.
    pub fn zebin<'a>(&self, job: impl Into<Job<'a>>) -> Result<Zebin, Diagnostics> {
        self.build(&job.into(), self.dump_folder.is_some()).map(|built| built.zebin)
    }

    /// The same binary, and what its instructions were made from.
    pub fn traced_zebin<'a>(&self, job: impl Into<Job<'a>>) -> Result<(Zebin, Vec<NativeOrigin>), Diagnostics> {
        let job = job.into();
        let Built { zebin, folder, .. } = self.build(&job, true)?;
        let listings = run::files_in(&folder).into_iter().filter(|path| path.extension().is_some_and(|it| it == "asm"));
        let read = |path: &Path| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned());
        let program = job.readable()?;
        let found = listings.filter_map(|listing| origins::of_listing(&listing, &program, zebin.module(), read));
        let origins = found.flatten().collect();
        Ok((zebin, origins))
    }

    fn build(&self, job: &Job, dumps: bool) -> Result<Built, Diagnostics> {
        let runs = Runs::new(self, dumps);
        let Built { zebin, folder, log } =
            job.in_either_form(|job| runs.wrap_and_build(job, &Vec::from_iter(job.entries())))?;
        self.dump_folder.iter().try_for_each(|kept| self.copy_files(&folder, kept))?;
        for entry in job.entries() {
            let name = &entry.0.name;
            let built = zebin.module().kernel(name);
            let built = built.ok_or_else(|| self.error(format_args!("left out kernel '{name}'")).note(None, &log))?;
            if let Some(need) = binary::unmet_need(entry, built) {
                return Err(self
                    .error(format_args!("is too old for kernel '{name}', which {need}"))
                    .note(None, HOW_TO_GET));
            }
        }
        let built = zebin.module().globals()?;
        match job.program.globals.iter().find(|global| !binary::is_placed(global, &built)) {
            Some(global) => Err(self.error(format_args!("did not place the global '{}' as asked", global.name))),
            None => Ok(Built { zebin, folder, log }),
        }
    }

    /// The finalizer's listing of each kernel's native code.
    pub fn listing<'a>(&self, job: impl Into<Job<'a>>) -> Result<Vec<u8>, Diagnostics> {
        let runs = Runs::new(self, true);
        job.into().in_either_form(|job| {
            // One at a time, because kernels with similar names are dumped over one another.
            let listings = job.entries().map(|entry| {
                let Built { folder, log, .. } = runs.wrap_and_build(job, &[entry])?;
                run::read_one(&folder, "listing", |path| path.extension().is_some_and(|extension| extension == "asm"))
                    .map_err(|fault| self.error(fault).note(None, log))
            });
            Ok(listings.collect::<Result<Vec<_>, _>>()?.join(&b'\n'))
        })
    }

    fn copy_files(&self, from: &Temporary, to: &Path) -> Result<(), Diagnostics> {
        let mut staged = Staged::default();
        staged.add_folder(to)?;
        for file in run::files_in(from) {
            let unreadable = |error| self.error(format_args!("wrote a file that cannot be read: {error}"));
            staged.add(&to.join(file.file_name().unwrap_or_default()), &fs::read(&file).map_err(unreadable)?)?;
        }
        staged.commit()
    }

    /// The input is valid, and this `ocloc` is of no use for it.
    pub(crate) fn error(&self, fault: impl fmt::Display) -> Diagnostics {
        Refusal::unsupported(self.sentence(fault)).into()
    }

    pub(crate) fn sentence(&self, fault: impl fmt::Display) -> String {
        format!("ocloc ('{}') {fault}", self.program.display())
    }
}

/// For icpx, the first `ocloc` on the `PATH` may be a link to `genx-ocloc`. This is then the next.
fn behind_ours() -> Option<PathBuf> {
    let all = Vec::from_iter(env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join("ocloc")));
    let is_ours = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.ends_with("genx-ocloc"));
    let mut found = all.into_iter().filter(|path| path.is_file());
    found.next().filter(is_ours).and_then(|_| found.find(|path| !is_ours(path)))
}
