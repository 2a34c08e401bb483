//! OpenCL's functions. Each takes the arguments of the C function in their order, without `errcode_ret`.

pub mod buffers;
pub mod contexts;
pub mod device;
pub mod events;
pub mod images;
pub mod kernels;
pub mod launch;
pub mod memory;
pub mod programs;
pub mod usm;

use self::prelude::*;
use crate::objects::Kind;

mod prelude {
    pub use opencl_sys::*;

    pub use crate::{
        abi::{Callback, Enqueuing, Handle, In, List, Listing, Notice, Out, Pointer, Query, Room, Text},
        driver::Driver,
        error::{Error, Result, error, lacks, require},
        objects::Context,
    };
}

pub fn check<T: Kind>(driver: &mut Driver, handle: Handle) -> Result {
    driver.objects.get::<T>(handle).map(drop)
}

pub fn retain<T: Kind>(driver: &mut Driver, handle: Handle) -> Result {
    driver.objects.entry::<T>(handle).map(|entry| entry.references += 1)
}

pub fn release<T: Kind>(driver: &mut Driver, handle: Handle) -> Result {
    check::<T>(driver, handle).map(|()| driver.objects.release(handle))
}

pub fn add_destructor<T: Kind>(driver: &mut Driver, handle: Handle, callback: Callback) -> Result {
    driver.objects.entry::<T>(handle).map(|entry| entry.destructors.push(callback))
}
