//! Why a launch stops.

use genx_diagnostics::{Diagnostics, ErrorKind, Position, Refusal, SourceLocation};

use crate::core::Note;
use crate::core::actor::Actor;

/// Why a launch did not run to its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Illegal(Box<IllegalCode>),
    /// The launch does not fit the kernel, the device or the simulator.
    #[error(transparent)]
    Launch(#[from] Refusal),
    #[error(transparent)]
    Fault(Box<Fault>),
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Illegal(illegal) => illegal.refusal.kind,
            Self::Launch(refusal) => refusal.kind,
            Self::Fault(fault) => match fault.kind {
                FaultKind::Unsupported => ErrorKind::Unsupported,
                FaultKind::CallDepth | FaultKind::StepLimit => ErrorKind::Limit,
                _ => ErrorKind::BadInput,
            },
        }
    }

    /// The line in the assembly of the instruction at fault, if there is one and it was parsed.
    pub fn line(&self) -> Option<u32> {
        match self {
            Self::Illegal(illegal) => illegal.line,
            Self::Launch(_) => None,
            Self::Fault(fault) => fault.line,
        }
    }

    /// The place in the user's source of the instruction at fault, if it has one.
    pub fn location(&self) -> Option<&SourceLocation> {
        match self {
            Self::Illegal(illegal) => illegal.location.as_ref(),
            Self::Launch(_) => None,
            Self::Fault(fault) => fault.location.as_ref(),
        }
    }

    /// Where each thread of the group stands, if some wait for others.
    pub fn notes(&self) -> &[Note] {
        if let Self::Fault(fault) = self { &fault.notes } else { &[] }
    }

    /// The error and its notes, at lines of `assembly_file`, or without one at those of the source.
    pub fn diagnostics(&self, assembly_file: Option<&str>) -> Diagnostics {
        let position = |line: Option<u32>, location: Option<&SourceLocation>| match assembly_file {
            Some(file) => line.map(|line| Position { file: file.to_owned(), line, column: 1 }),
            None => location.map(SourceLocation::position),
        };
        let refusal = Refusal { kind: self.kind(), message: self.to_string() };
        let mut diagnostics = Diagnostics::error_at(position(self.line(), self.location()), refusal);
        if let Some(location) = assembly_file.and(self.location()) {
            diagnostics = diagnostics.note(Some(location.position()), "the instruction comes from here");
        }
        let notes = self.notes().iter();
        notes.fold(diagnostics, |all, note| all.note(position(note.site.line, note.site.location.as_ref()), note))
    }
}

/// What the device cannot execute, as found before any thread starts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{refusal}")]
#[non_exhaustive]
pub struct IllegalCode {
    pub refusal: Refusal,
    pub line: Option<u32>,
    pub location: Option<SourceLocation>,
}

/// An instruction at which a thread had to stop.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}, in `{instruction}` ({})", Actor { group: *group, thread: *thread, lane: None, work_items: *work_items })]
#[non_exhaustive]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    /// The instruction's text.
    pub instruction: String,
    /// Its line in the assembly.
    pub line: Option<u32>,
    /// Its place in the user's source.
    pub location: Option<SourceLocation>,
    pub group: [u32; 3],
    pub thread: [u32; 3],
    /// If the thread's lanes run work-items: the first and the last of those that this may be about.
    pub work_items: Option<[[u32; 3]; 2]>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// An access outside a buffer, shared local memory, private memory, or the variable of an indirect region.
    OutOfBounds,
    /// An address that the instruction cannot take, or an indirect region over more than two registers.
    Misaligned,
    /// The surface of a 2D block breaks a rule of the hardware, or no buffer is bound to a surface.
    BadSurface,
    /// A thread waits at a barrier that another will never reach.
    Deadlock,
    /// Threads do not agree on a barrier, or use its halves out of order.
    BadBarrier,
    /// A switch or an indirect call has no such target, or lanes can never run again.
    BadBranch,
    /// Stack calls nest too deeply, or their variables take too much memory.
    CallDepth,
    StepLimit,
    /// A failed assertion, a trap, or code that the source calls unreachable.
    Failed,
    /// Bytes that are no instruction, or a message that its send has no room for.
    BadInstruction,
    /// Something that the simulator does not model.
    Unsupported,
}

/// A fault, before it is known where.
pub(crate) struct Trap {
    pub kind: FaultKind,
    pub message: String,
    /// The lane of a message whose address is at fault.
    pub lane: Option<u32>,
}

impl Trap {
    pub fn in_lane(self, lane: usize) -> Self {
        Self { lane: Some(lane as u32), ..self }
    }
}

impl FaultKind {
    pub(crate) fn trap(self, message: impl Into<String>) -> Trap {
        Trap { kind: self, message: message.into(), lane: None }
    }
}
