//! From the C functions of OpenCL to those of [`api`](crate::api).
//!
//! Each argument of OpenCL is an integer or a pointer. A function of the API takes them as [`Parameter`]s, some of which
//! stand for several. OpenCL's caller answers for its pointers being null or valid, and only this module follows them.
#![allow(unsafe_code)]

mod parameters;
mod table;

use std::{
    ffi::c_void,
    mem,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use genx_environment::output;
use opencl_sys::*;

pub use self::{parameters::*, table::extension_function};
use crate::{
    driver::{Driver, with_driver},
    error::{Error, Result, error},
};

type Words<'a> = std::slice::Iter<'a, usize>;

/// A function of the API. Its result is the word that the call returns.
trait Function<Parameters> {
    /// # Safety
    /// The `words` are the arguments of a call that follows OpenCL's rules, and have the types of the parameters.
    unsafe fn call(self, driver: &mut Driver, words: &mut Words) -> Result<usize>;
}

/// What a function of the API gives.
trait Reply {
    fn word(self) -> usize;
}

impl Reply for () {
    fn word(self) -> usize {
        0
    }
}

impl Reply for usize {
    fn word(self) -> usize {
        self
    }
}

impl Reply for Handle {
    fn word(self) -> usize {
        bytemuck::cast(self)
    }
}

/// An entry of the table, as a type.
trait Entry {
    const NAME: &str;
    /// Whether its last argument is where the status goes.
    const CREATES: bool;

    /// # Safety
    /// As for [`Function::call`].
    unsafe fn call(driver: &mut Driver, words: &mut Words) -> Result<usize>;
}

/// The type of a C function.
trait Signature {
    fn of<E: Entry>() -> Self;
}

macro_rules! arities {
    () => {};
    ($first:ident $($rest:ident)*) => {
        arities!(@one $($rest)*);
        arities!($($rest)*);
    };
    (@one $($type:ident)*) => {
        #[allow(non_snake_case, unused_variables, unused_unsafe)]
        impl<F: FnOnce(&mut Driver, $($type),*) -> Result<R>, R: Reply, $($type: Parameter),*> Function<($($type,)*)> for F {
            unsafe fn call(self, driver: &mut Driver, words: &mut Words) -> Result<usize> {
                // SAFETY: the caller answers for the words.
                unsafe { self(driver, $($type::take(words)),*) }.map(Reply::word)
            }
        }

        #[allow(non_snake_case)]
        impl<R, $($type),*> Signature for Option<unsafe extern "C" fn($($type),*) -> R> {
            fn of<E: Entry>() -> Self {
                unsafe extern "C" fn enter<E: Entry, R, $($type),*>($($type: $type),*) -> R {
                    // SAFETY: OpenCL's caller answers for the arguments, and any bits are an integer or a pointer.
                    unsafe { mem::transmute_copy(&answer::<E>(&[$(word(&$type)),*], size_of::<R>() == size_of::<cl_int>())) }
                }
                Some(enter::<E, R, $($type),*>)
            }
        }
    };
}

arities!(T0 T1 T2 T3 T4 T5 T6 T7 T8 T9 T10 T11 T12 T13 T14);

fn word<T>(value: &T) -> usize {
    const { assert!(size_of::<T>() <= size_of::<usize>() && cfg!(target_endian = "little")) };
    let mut word = 0;
    // SAFETY: it fits, and integers and pointers have no padding.
    unsafe { ptr::copy_nonoverlapping(ptr::from_ref(value).cast::<u8>(), (&raw mut word).cast(), size_of::<T>()) };
    word
}

/// # Safety
/// As for [`Function::call`].
unsafe fn answer<E: Entry>(words: &[usize], returns_status: bool) -> usize {
    // SAFETY: the caller promises the same.
    let call = || with_driver(|driver| unsafe { E::call(driver, &mut words.iter()) });
    let outcome = catch_unwind(AssertUnwindSafe(call));
    let outcome = outcome.unwrap_or_else(|_| Err(error(CL_OUT_OF_RESOURCES, "internal error of the driver")));
    if let Err(Error { code, message }) = &outcome
        && !message.is_empty()
    {
        output::flush_host();
        output::say(format_args!("genx: {} fails with {code}: {message}", E::NAME));
    }
    let status = outcome.as_ref().map_or_else(|error| error.code, |_| CL_SUCCESS);
    if E::CREATES {
        // SAFETY: the last argument is `errcode_ret`.
        unsafe { Out::<cl_int>::take(&mut words[words.len() - 1..].iter()) }.set(status);
    }
    if returns_status { status as usize } else { outcome.unwrap_or(0) }
}

/// The loader finds all else through this.
///
/// # Safety
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetExtensionFunctionAddress(name: *const std::ffi::c_char) -> *mut c_void {
    // SAFETY: the caller vouches for it.
    extension_function(&unsafe { Text::take(&mut [name as usize].iter()) }.0) as *mut c_void
}
