//! Strings across the C API. melior panics on one that is empty or no UTF-8, and drops a final NUL.

use std::{borrow::Cow, ffi::c_void};

use melior::ir::Identifier;
use mlir_sys::{MlirStringCallback, MlirStringRef};

pub fn to_ref(text: &(impl AsRef<[u8]> + ?Sized)) -> MlirStringRef {
    let bytes = text.as_ref();
    MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

/// # Safety
/// The bytes must live for `'a`.
pub unsafe fn bytes_of<'a>(text: MlirStringRef) -> &'a [u8] {
    // SAFETY: the caller vouches for the bytes, and only none may be at null.
    if text.length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(text.data.cast(), text.length) } }
}

/// # Safety
/// The bytes must live for `'a`.
pub unsafe fn from_ref<'a>(text: MlirStringRef) -> Cow<'a, str> {
    // SAFETY: the caller vouches for the bytes.
    String::from_utf8_lossy(unsafe { bytes_of(text) })
}

pub fn lossy(identifier: Identifier) -> String {
    // SAFETY: its context owns the bytes.
    unsafe { from_ref(identifier.as_string_ref().to_raw()) }.into()
}

/// Collects what one of MLIR's print functions writes.
pub fn written(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> Vec<u8> {
    unsafe extern "C" fn append(piece: MlirStringRef, buffer: *mut c_void) {
        // SAFETY: it is the buffer below, and the piece lasts for this call.
        unsafe { (*buffer.cast::<Vec<u8>>()).extend_from_slice(bytes_of(piece)) }
    }
    let mut buffer = Vec::<u8>::new();
    print(Some(append), (&raw mut buffer).cast());
    buffer
}
