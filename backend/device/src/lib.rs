//! The facts of Intel's GPUs, and nothing about any compiler for them: what each [`Device`] can do, and the types and
//! messages that vISA and machine code have in common.
//!
//! ```
//! use genx_device::{Device, Int64Op};
//!
//! let device = Device::by_name("dg2-g10")?;
//! assert_eq!((device.name, device.grf_bytes), ("dg2", 32));
//! assert!(!device.int64.has(Int64Op::Add));
//! # Ok::<(), genx_device::UnknownDevice>(())
//! ```

mod device;
mod keyword;
mod message;
mod owners;
mod products;
mod table;
mod types;

pub use device::{CacheControls, Device, Fp64, Generation, Int64, Int64Op, UnknownDevice};
pub use message::*;
pub use owners::Owners;
pub use types::Type;
