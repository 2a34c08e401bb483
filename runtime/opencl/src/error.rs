//! Why a call fails.

use std::fmt::Display;

use genx_diagnostics::Diagnostics;
use genx_launch::SessionError;
use opencl_sys::*;

#[derive(Clone, Debug)]
pub struct Error {
    pub code: cl_int,
    /// For standard error. It is empty where the code is an ordinary answer.
    pub message: String,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

pub fn error(code: cl_int, message: impl Display) -> Error {
    Error { code, message: message.to_string() }
}

pub fn require(holds: bool, code: cl_int, message: impl Display) -> Result {
    if holds { Ok(()) } else { Err(error(code, message)) }
}

pub fn lacks(feature: impl Display) -> Error {
    error(CL_INVALID_OPERATION, format_args!("the simulator has no {feature}"))
}

impl From<SessionError> for Error {
    fn from(fault: SessionError) -> Self {
        let Diagnostics(told) = fault.told_of("it");
        error(CL_INVALID_VALUE, told.first().map_or("", |first| &first.message))
    }
}
