//! What a launch tells while it runs.

use std::{fmt, io};

use genx_device::Owners;
use genx_diagnostics::SourceLocation;

use crate::core::FastPath;
use crate::core::actor::Actor;

/// Hears of a launch while it runs, on the host thread that started it.
pub trait Observer {
    /// Comes once for each instruction, or pair of them, that a check objects to. The launch goes on.
    fn finding(&mut self, finding: Finding);

    /// Comes for each instruction of the [traced](crate::core::Launch::trace) threads. An error ends the trace.
    fn step(&mut self, _: &Step) -> io::Result<()> {
        Ok(())
    }

    /// Comes often: about `done` of the `groups` have ended, and the next one has executed `steps` instructions.
    fn progress(&mut self, done: u64, groups: u64, steps: u64) {
        let _ = (done, groups, steps);
    }

    /// Comes for each kind of fast path that the first group has taken.
    fn fast_path(&mut self, _: FastPath) {}
}

/// Collects the findings.
impl Observer for Vec<Finding> {
    fn finding(&mut self, finding: Finding) {
        self.push(finding);
    }
}

/// An instruction of the program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// Its text.
    pub instruction: String,
    /// Its line in the assembly.
    pub line: Option<u32>,
    /// Its place in the user's source.
    pub location: Option<SourceLocation>,
    pub(crate) owners: Option<Owners>,
}

/// Something that a thread did, and that may give other results on a GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    pub kind: FindingKind,
    pub message: String,
    pub site: Site,
    pub group: [u32; 3],
    pub thread: [u32; 3],
    /// In a message that moves one block, each element counts as a lane. 2D blocks have none.
    pub lane: Option<u32>,
    /// If the thread's lanes run work-items: the first and the last of those that this may be about.
    pub work_items: Option<[[u32; 3]; 2]>,
    /// The other access of a race, the source of an undefined value, or where each thread stands.
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    Undefined,
    Race,
    Barrier,
    /// No fault of the kernel: the checks have not seen all of the launch.
    Unchecked,
    /// An integer division by zero, whose result is used.
    Division,
    /// An access leaves the private or shared array that it is meant for.
    Overrun,
    /// An address lacks the alignment that the source claims for it.
    Alignment,
    /// The print buffer is full. It is found even without checks.
    LostOutput,
    /// Host code touches memory that only the device can reach.
    HostAccess,
    /// Machine code lacks a wait for an earlier instruction.
    Dependence,
    /// An instruction of machine code breaks a rule about its operands.
    Operand,
}

impl Finding {
    /// One that is about no instruction, and so names no thread.
    pub fn general(kind: FindingKind, message: String, location: Option<SourceLocation>) -> Self {
        let site = Site { instruction: String::new(), line: None, location, owners: None };
        Self { kind, message, site, group: [0; 3], thread: [0; 3], lane: None, work_items: None, notes: vec![] }
    }

    pub(crate) fn is_general(&self) -> bool {
        self.site.instruction.is_empty()
    }
}

/// More about a finding or a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    pub message: String,
    pub site: Site,
}

/// An instruction that a thread has executed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    pub site: Site,
    pub group: [u32; 3],
    pub thread: [u32; 3],
    /// If its lanes run work-items, the first and the last.
    pub work_items: Option<[[u32; 3]; 2]>,
    /// A line for each operand: `name = lanes` for what it read, and `name <- lanes` for what it wrote.
    pub values: Vec<String>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_general() {
            return f.write_str(&self.message);
        }
        let actor = Actor { group: self.group, thread: self.thread, lane: self.lane, work_items: self.work_items };
        write!(f, "{}, in `{}` ({actor})", self.message, self.site.instruction)
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, in `{}`", self.message, self.site.instruction)
    }
}
