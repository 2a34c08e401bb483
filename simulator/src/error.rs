use genx_visa::{SourceLocation, VerifyError};

use crate::Note;

/// Why a launch did not run to its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program is not legal on the device.
    #[error(transparent)]
    Illegal(Box<VerifyError>),
    /// The launch does not fit the kernel or the device.
    #[error("{0}")]
    Launch(String),
    #[error(transparent)]
    Fault(Box<Fault>),
}

impl Error {
    /// The line in the vISA text of the instruction at fault, if there is one and it was parsed.
    pub fn line(&self) -> Option<u32> {
        match self {
            Self::Illegal(error) => error.line,
            Self::Launch(_) => None,
            Self::Fault(fault) => fault.line,
        }
    }

    /// The place in the user's source of the instruction at fault, if it has one.
    pub fn location(&self) -> Option<&SourceLocation> {
        match self {
            Self::Illegal(error) => error.location.as_ref(),
            Self::Launch(_) => None,
            Self::Fault(fault) => fault.location.as_ref(),
        }
    }

    /// Where each thread of the group stands, if some wait for others.
    pub fn notes(&self) -> &[Note] {
        if let Self::Fault(fault) = self { &fault.notes } else { &[] }
    }
}

/// An instruction at which a thread had to stop.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}, in `{instruction}` (group {group:?}, thread {thread:?})")]
#[non_exhaustive]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    /// The instruction's text.
    pub instruction: String,
    /// Its line in the vISA text.
    pub line: Option<u32>,
    /// Its place in the user's source.
    pub location: Option<SourceLocation>,
    pub group: [u32; 3],
    pub thread: [u32; 3],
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
    /// Something that the simulator does not model.
    Unsupported,
}

/// A fault, before it is known where.
pub(crate) struct Trap {
    pub kind: FaultKind,
    pub message: String,
}

impl FaultKind {
    pub(crate) fn trap(self, message: impl Into<String>) -> Trap {
        Trap { kind: self, message: message.into() }
    }
}
