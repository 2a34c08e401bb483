//! One run of `ocloc`, and what it left.

use std::{
    cell::OnceCell,
    env,
    fs::{self, File},
    io::{self, ErrorKind, Read, Seek, SeekFrom},
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use genx_diagnostics::{Diagnostics, Refusal};
use genx_system::Temporary;
use genx_zebin::{MemoryKind, Zebin};

use crate::{Job, Ocloc, binary, job::EntryPoint, quirks::Quirks, spirv, tool::HOW_TO_GET, work_items};

/// ocloc's `INVALID_DEVICE`, -33, as an exit status.
const UNKNOWN_DEVICE: i32 = 223;

/// The environment in which ocloc leaves its intermediate files where it runs.
const DUMP: [(&str, &str); 2] = [("IGC_ShaderDumpEnable", "1"), ("IGC_DumpToCurrentDir", "1")];

const TIMEOUT_VARIABLE: &str = "GENX_OCLOC_TIMEOUT";
const DEFAULT_TIMEOUT_SECONDS: u64 = 300;

/// How much of the end of the log an error shows.
const LOG_BYTES: u64 = 64 << 10;

/// The runs for one result.
pub(crate) struct Runs<'a> {
    ocloc: &'a Ocloc,
    dumps: bool,
    /// After a run has hung, no other form of the input is tried.
    hang: OnceCell<Diagnostics>,
}

/// A run that succeeded.
pub(crate) struct Built {
    pub zebin: Zebin,
    pub folder: Temporary,
    pub log: String,
}

impl<'a> Runs<'a> {
    pub fn new(ocloc: &'a Ocloc, dumps: bool) -> Self {
        Self { ocloc, dumps, hang: OnceCell::new() }
    }

    /// The finalizer counts the offsets of spills from 64 KB, and takes a spill across that point not to overlap a fill
    /// below it. So a kernel that spills as much is built again, with no such offsets.
    pub fn wrap_and_build(&self, job: &Job, entries: &[EntryPoint]) -> Result<Built, Diagnostics> {
        const MIDDLE: u64 = 1 << 16;
        const ALL_BUT_SPILLS: [&str; 2] = ["-lscEnableImmOffsFor", "65598"];
        let built = self.with_either_print_buffer(job, entries)?;
        let mut kernels = entries.iter().filter_map(|entry| built.zebin.module().kernel(&entry.0.name));
        if !Quirks::of(job.device).has_offsets_in_spills
            || kernels.all(|it| it.thread_bytes(MemoryKind::Scratch) <= MIDDLE)
        {
            return Ok(built);
        }
        let finalizer_flags = &[job.finalizer_flags, &ALL_BUT_SPILLS.map(str::to_owned)].concat();
        self.with_either_print_buffer(&Job { finalizer_flags, ..job.clone() }, entries)
    }

    /// A kernel that prints may need two tries. The old name for the print buffer goes first: current compilers refuse
    /// it, whereas old ones take the current name for a function of another module.
    fn with_either_print_buffer(&self, job: &Job, entries: &[EntryPoint]) -> Result<Built, Diagnostics> {
        let wrap = |print_buffer| spirv::module(job, entries, print_buffer);
        let old = wrap(spirv::OLD_PRINT_BUFFER)?;
        self.build(job, &old).or_else(|failure| match wrap(spirv::PRINT_BUFFER)? {
            current if current == old => Err(failure),
            current => self.build(job, &current),
        })
    }

    /// Compiles `spirv` in a folder of its own, since ocloc and the finalizer leave files wherever they run.
    fn build(&self, job: &Job, spirv: &[u8]) -> Result<Built, Diagnostics> {
        self.hang.get().cloned().map_or(Ok(()), Err)?;
        let (ocloc, seconds) = (self.ocloc, self.timeout_seconds()?);
        let (folder, log) = Temporary::folder_with("in.spv", spirv)
            .and_then(|folder| Ok((folder, tempfile::tempfile()?)))
            .map_err(|error| Diagnostics::error(format_args!("cannot write a temporary file for ocloc: {error}")))?;
        let limit = if seconds == 0 { Duration::MAX } else { Duration::from_secs(seconds) };
        let run = |mut command| genx_system::run_within(limit, &mut command);
        let status = self.command(job, folder.path(), &log).and_then(run).map_err(|error| match error.kind() {
            ErrorKind::NotFound => ocloc.error("is not found, and native code needs it").note(None, HOW_TO_GET),
            _ => ocloc.error(format_args!("cannot be run: {error}")),
        })?;
        let log = end_of(log).unwrap_or_else(|error| format!("ocloc's log cannot be read: {error}"));
        let Some(status) = status else {
            let hang = Refusal::limit(ocloc.sentence(format_args!("timed out after {seconds} s, and was killed")));
            let advice = format!("--ocloc-timeout or {TIMEOUT_VARIABLE} sets another time limit");
            return Err(self.hang.get_or_init(|| Diagnostics::error(hang).note(None, log).note(None, advice)).clone());
        };
        if status.code() == Some(UNKNOWN_DEVICE) {
            let device = job.device.product_name();
            let fault = format!("does not know {device}: it is too old for that device, or has dropped it");
            return Err(ocloc.error(fault).note(None, HOW_TO_GET));
        }
        if !status.success() {
            // The finalizer's verifier leaves its complaints in a file.
            let complaints =
                read_one(&folder, "list of errors", |path| path.to_string_lossy().ends_with(".errors.txt"));
            let log =
                format!("{log}\n{}", String::from_utf8_lossy(&complaints.unwrap_or_default())).trim_end().to_owned();
            if work_items::is_refused_for_ids(job, &log) {
                let fault = "is too old for work-items whose ids fill more than one register of their thread";
                return Err(ocloc.error(fault).note(None, HOW_TO_GET));
            }
            let error = ocloc.error(format_args!("failed ({status})")).note(None, log);
            let has_named = job.program.kernels.iter().any(|kernel| kernel.barriers_in_use() > 1);
            let advice = "named barriers need a newer ocloc than Debian 12's";
            return Err(if has_named { error.note(None, advice) } else { error });
        }
        tracing::debug!("{log}");
        // Newer versions add a suffix although they are told not to.
        let written = read_one(&folder, "binary", |path| path.ends_with("out") || path.ends_with("out.bin"));
        // It is written last, so if it is whole, the disk had room for the listing too.
        match written.and_then(|bytes| binary::mend(bytes, job).map_err(|why| format!("wrote no valid zebin: {why}"))) {
            Ok(zebin) => Ok(Built { zebin, folder, log }),
            Err(fault) => Err(ocloc.error(fault).note(None, log)),
        }
    }

    fn timeout_seconds(&self) -> Result<u64, Diagnostics> {
        match (self.ocloc.timeout_seconds, env::var(TIMEOUT_VARIABLE).unwrap_or_default()) {
            (Some(seconds), _) => Ok(seconds),
            (None, text) if text.is_empty() => Ok(DEFAULT_TIMEOUT_SECONDS),
            (None, text) => text.parse().map_err(|_| {
                Diagnostics::error(format_args!("{TIMEOUT_VARIABLE} must be a whole number of seconds, not '{text}'"))
            }),
        }
    }

    fn command(&self, job: &Job, folder: &Path, log: &File) -> io::Result<Command> {
        let program = &self.ocloc.program;
        // A relative path would be looked up in the folder that ocloc runs in.
        let is_bare_name = program.components().count() == 1;
        let mut command = Command::new(if is_bare_name { program.clone() } else { path::absolute(program)? });
        command
            .args(["compile", "-spirv_input", "-file", "in.spv", "-device", job.device.product_name()])
            .args(["-options", &job.build_options()])
            .args(["--format", "zebin", "-output", "out", "-output_no_suffix"])
            .envs(DUMP.into_iter().filter(|_| self.dumps))
            .env("TMPDIR", folder)
            .env(crate::FINISHING_VARIABLE, "1")
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?);
        if !self.ocloc.has_mask_workaround {
            command.args(["-internal_options", "-llvm-options=-vc-cg-disable-no-mask-wa"]);
        }
        Ok(command)
    }
}

/// The files that ocloc left in `folder`, in the order of their names.
pub(crate) fn files_in(folder: &Temporary) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.path()).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    files
}

/// Reads the file that ocloc should have left in `folder`, or says what it did instead.
pub(crate) fn read_one(folder: &Temporary, what: &str, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<u8>, String> {
    let file = files_in(folder).into_iter().find(|file| is_wanted(file)).ok_or_else(|| format!("wrote no {what}"))?;
    fs::read(file).map_err(|error| format!("wrote a {what} that cannot be read: {error}"))
}

fn end_of(mut log: File) -> io::Result<String> {
    let (skipped, mut bytes) = (log.metadata()?.len().saturating_sub(LOG_BYTES), vec![]);
    log.seek(SeekFrom::Start(skipped))?;
    log.take(LOG_BYTES).read_to_end(&mut bytes)?;
    Ok(match String::from_utf8_lossy(&bytes).trim_end() {
        "" => "ocloc's log is empty".to_owned(),
        text if skipped > 0 => format!("the end of ocloc's log:\n{text}"),
        text => format!("ocloc's log:\n{text}"),
    })
}
