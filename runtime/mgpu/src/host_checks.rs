//! The C functions that the compiler has host code call, when its kernels are for the simulator.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};

use genx_diagnostics::{Diagnostics, SourceLocation};
use genx_launch::Address;

use crate::{client::with_client, or_exit};

/// A line of 0 is unknown.
///
/// # Safety
/// `file` ends in a NUL.
unsafe fn location(file: *const c_char, line: u32) -> Option<SourceLocation> {
    // SAFETY: the caller promises that.
    (line > 0).then(|| SourceLocation { file: unsafe { CStr::from_ptr(file) }.to_string_lossy().into(), line })
}

/// Comes before an access to a memref that may be from `gpu.alloc`.
#[unsafe(no_mangle)]
unsafe extern "C" fn genxHostAccess(address: Address, file: *const c_char, line: u32) {
    // SAFETY: the compiler passes a constant that ends in a NUL.
    with_client(|client| client.check_host_access(address, || unsafe { location(file, line) }));
}

/// Stands for `cf.assert`, which would abort without a place, and lose what has been printed.
#[unsafe(no_mangle)]
unsafe extern "C" fn genxHostAssert(holds: u8, message: *const c_char, file: *const c_char, line: u32) {
    // Only the lowest bit of an `i1` is defined.
    if holds & 1 == 0 {
        // SAFETY: the compiler passes constants that end in a NUL.
        let (place, message) = unsafe { (location(file, line), CStr::from_ptr(message)) };
        or_exit(Err(Diagnostics::error_at(place.map(|place| place.position()), &*message.to_string_lossy())))
    }
}
