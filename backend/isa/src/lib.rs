//! The machine code of Intel's GPUs, from Xe-LP on.
//!
//! ```
//! use genx_device::Device;
//! use genx_isa::Isa;
//!
//! let isa = Isa::of(Device::by_name("bmg")?).unwrap();
//! let bytes = 0x0000_0000_0010_0204_0105_0aa0_0010_0061_u128.to_le_bytes();
//! let instruction = isa.decode(&bytes)?;
//! assert_eq!(isa.display(&instruction, 0).to_string(), "mov (16|M0) r1.0<1>:f r2.0<1;1,0>:f");
//! assert_eq!(isa.encode(&instruction)?, bytes);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dependences;
mod encoding;
mod footprint;
mod isa;
pub mod message;
mod model;
mod pipe;
mod rules;
mod syntax;
pub mod timing;

pub use dependences::{Hazard, HazardKind, Scoreboard};
pub use encoding::{DecodeError, EncodeError};
pub use footprint::{AddressState, Elements, Footprint, Usage};
pub use isa::Isa;
pub use model::*;
pub use pipe::Pipe;
