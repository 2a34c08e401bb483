//! Child processes.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command, ExitStatus},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use rustix::{
    io::retry_on_intr,
    process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid},
};

use crate::leftovers;

/// A child that has not been reaped, so that its id is still its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Unreaped(Pid);

impl Unreaped {
    fn start(command: &mut Command) -> io::Result<(Self, Child)> {
        tracing::info!(?command, "running");
        let mut leftovers = leftovers();
        let child = command.spawn()?;
        Ok((*leftovers.children.push_mut(Self(Pid::from_child(&child))), child))
    }

    /// Also kills its group, if it leads one.
    fn kill(self) {
        let _ = (kill_process_group(self.0, Signal::KILL), kill_process(self.0, Signal::KILL));
    }

    fn wait(self, options: WaitIdOptions) {
        let _ = retry_on_intr(|| waitid(WaitId::Pid(self.0), WaitIdOptions::EXITED | options));
    }

    pub(crate) fn kill_and_reap(self) {
        self.kill();
        self.wait(WaitIdOptions::empty());
    }

    fn finish(self, mut child: Child) -> io::Result<ExitStatus> {
        let mut leftovers = leftovers();
        self.kill();
        leftovers.children.retain(|&other| other != self);
        child.wait()
    }
}

/// Runs a program that shares our terminal.
pub fn run(command: &mut Command) -> io::Result<ExitStatus> {
    let (running, child) = Unreaped::start(command)?;
    running.wait(WaitIdOptions::NOWAIT);
    running.finish(child)
}

/// Runs a program, and kills whatever it has started when it ends. Gives `None` if it was killed at the time limit.
pub fn run_within(limit: Duration, command: &mut Command) -> io::Result<Option<ExitStatus>> {
    let (running, child) = Unreaped::start(command.process_group(0))?;
    let (ended, end) = mpsc::channel::<()>();
    let watchdog = thread::Builder::new().spawn(move || {
        let is_late = end.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
        running.kill();
        is_late
    });
    let is_late = watchdog.map(|watchdog| {
        running.wait(WaitIdOptions::NOWAIT);
        drop(ended);
        watchdog.join().expect("the watchdog does not panic")
    });
    let status = running.finish(child)?;
    Ok((!is_late?).then_some(status))
}
