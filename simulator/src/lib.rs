//! Runs vISA programs and device binaries without a GPU, by Intel's specifications and with none of the compiler's logic.
//!
//! Put the buffers in a [`Memory`], describe the [`Launch`], [`run`] it, and read the buffers back.
//! [`run_observed`] also tells what the launch's [`Checks`] find. A [`LoadedBinary`] does the same for machine code.
//!
//! ```
//! use genx_simulator::{Argument, Launch, Memory};
//!
//! let program = genx_visa::parse(
//!     ".kernel store
//!     .decl to v_type=G type=uq num_elts=1 align=GRF
//!     .decl value v_type=G type=ud num_elts=1 align=GRF
//!     .input to offset=128 size=8
//!     mov (M1_NM, 1) value(0,0)<1> 7:ud
//!     lsc_store.ugm (M1_NM, 1) flat[to]:a64 value:d32
//!     ret (M1, 1)",
//! )?;
//! let mut memory = Memory::new();
//! let buffer = memory.add(&[0; 4]);
//! let launch = Launch::new("store", [1; 3], [1; 3], vec![Argument::Buffer(buffer)]);
//! let statistics = genx_simulator::run(&program, genx_visa::Device::by_name("pvc")?, &launch, &mut memory)?;
//! assert_eq!((memory.read(buffer), statistics.instructions), (vec![7, 0, 0, 0], 3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alu;
mod core;
mod machine;
mod profile;
mod send;
mod visa;

pub use genx_isa::timing::Stall;

pub use self::core::{
    Argument, Buffer, Checks, Console, Encoding, Error, FastPath, Fault, FaultKind, Finding, FindingKind, IllegalCode,
    Image, Launch, Memory, Note, Observer, Site, Statistics, Step, Traced,
};
pub use self::machine::{Binary, LoadedBinary};
pub use self::profile::*;
pub use self::visa::{LoadedProgram, run, run_observed};
