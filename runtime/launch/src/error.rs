//! Why a session could not do what it was asked.

use genx_diagnostics::{Diagnostics, Refusal};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// What was asked cannot be done. The message lacks its subject, for which each client has its own word: "cannot
    /// allocate 8 bytes", or of a module "is built for pvc".
    #[error("the request {0}")]
    Request(Refusal),
    /// The device has no room for the threads of a group.
    #[error(transparent)]
    GroupSize(Refusal),
    /// The driver has failed, or the kernel has.
    #[error(transparent)]
    Failed(#[from] Diagnostics),
}

impl SessionError {
    /// The error for the user of a client, which calls the request or its module `subject`.
    pub fn told_of(self, subject: &str) -> Diagnostics {
        match self {
            Self::Request(Refusal { kind, message }) => {
                Refusal { kind, message: format!("{subject} {message}") }.into()
            }
            Self::GroupSize(refusal) => refusal.into(),
            Self::Failed(diagnostics) => diagnostics,
        }
    }

    pub(crate) fn request(refusal: impl Into<Refusal>) -> Self {
        Self::Request(refusal.into())
    }
}

impl From<Refusal> for SessionError {
    fn from(refusal: Refusal) -> Self {
        Self::Failed(refusal.into())
    }
}
