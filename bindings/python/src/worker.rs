//! One job, from standard input to standard output.

use std::{
    ffi::OsString,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    process::ExitCode,
};

use genx::{compiling::Named, files, interrupt};
use genx_driver::{Diagnostics, Refusal};
use rustix::process::{Signal, set_parent_process_death_signal};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    compile::{Compile, Emit},
    message::{Part, Parts},
    run::Run,
};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Job {
    Compile(Compile),
    Emit(Emit),
    Run(Run),
}

/// Each is a class of exception.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    Argument(Diagnostics),
    /// Of the job itself.
    Job(Diagnostics),
}

impl Failure {
    pub fn of_argument(refusal: impl Into<Refusal>) -> Self {
        Self::Argument(Diagnostics::error(refusal))
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Job(diagnostics)
    }
}

pub type Result<T = Value> = std::result::Result<T, Failure>;

#[derive(Deserialize)]
pub struct File {
    name: String,
    bytes: Part,
}

impl File {
    pub fn take(self, parts: &mut Parts) -> Result<Named> {
        let bytes = files::without_byte_order_mark(parts.take(self.bytes), self.name.as_ref())?;
        Ok((self.name, bytes))
    }
}

pub fn main(_: Vec<OsString>) -> ExitCode {
    // Had Python ended before this, it would have closed the pipe.
    _ = set_parent_process_death_signal(Some(Signal::TERM));
    let mut reply = Parts::default();
    let outcome = interrupt::guard(|| {
        catch_unwind(AssertUnwindSafe(|| work(&mut reply)))
            .map_err(|panic| Refusal::bug(genx_dialects::ir::cause_of(&*panic)).into())
    });
    let written = reply.write(&outcome.unwrap_or_else(|diagnostics| Err(diagnostics.into())), io::stdout().lock());
    if written.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn work(reply: &mut Parts) -> Result {
    let (job, request) = Parts::read(io::stdin().lock())
        .map_err(|error| Failure::of_argument(format_args!("cannot read the arguments: {error}")))?;
    match job {
        Job::Compile(job) => job.work(request, reply),
        Job::Emit(job) => job.work(request, reply),
        Job::Run(job) => job.work(request, reply),
    }
}
