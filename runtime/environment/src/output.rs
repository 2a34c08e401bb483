//! The host program's output.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_void},
    fmt::Display,
    io::{self, Write},
    ptr,
};

unsafe extern "C" {
    fn fflush(stream: *mut c_void) -> c_int;
}

/// Host code prints through the C library, whose buffers must go out first.
pub fn flush_host() {
    // SAFETY: null stands for every stream, and the C library locks each.
    unsafe { fflush(ptr::null_mut()) };
}

/// Writes to standard output, in order with what the host has printed. As with `printf`, a closed pipe is no fault.
pub fn print(text: &[u8]) {
    flush_host();
    let mut output = io::stdout();
    let _ = output.write_all(text).and_then(|()| output.flush());
}

/// Writes a line to standard error, which may be closed.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
