//! The C functions that the compiler has host code call, when its kernels are for the simulator.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};

use genx_visa::SourceLocation;

use crate::{Fault, backend::Address, mgpu::in_session, process::or_exit};

/// A line of 0 is unknown.
unsafe fn location(file: *const c_char, line: u32) -> Option<SourceLocation> {
    (line > 0).then(|| SourceLocation { file: unsafe { CStr::from_ptr(file) }.to_string_lossy().into(), line })
}

/// Comes before an access to a memref that may be from `gpu.alloc`.
#[unsafe(no_mangle)]
unsafe extern "C" fn genxHostAccess(address: Address, file: *const c_char, line: u32) {
    in_session(|session| session.backend.check_host_access(address, &|| unsafe { location(file, line) }));
}

/// Stands for `cf.assert`, which would abort without a place, and lose what has been printed.
#[unsafe(no_mangle)]
unsafe extern "C" fn genxHostAssert(holds: u8, message: *const c_char, file: *const c_char, line: u32) {
    // Only the lowest bit of an `i1` is defined.
    if holds & 1 == 0 {
        let place = unsafe { location(file, line) }.map(|at| format!("{}:{}:1", at.file, at.line));
        or_exit(Err(Fault { place, message: unsafe { CStr::from_ptr(message) }.to_string_lossy().into() }))
    }
}
